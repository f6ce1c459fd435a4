//! The moves that led to a position. They name the place of an error, and let the interpreter take over a game.

use std::rc::Rc;

use games::Move;

/// How many moves a history holds itself.
const RECENT: usize = 13;

/// A list of moves whose copies share all but the last few, so that search copies next to nothing.
#[derive(Clone, Default)]
pub struct History {
    earlier: Option<Rc<History>>,
    recent: [Move; RECENT],
    count: u32,
}

impl History {
    #[inline]
    pub fn push(&mut self, chosen: Move) {
        if self.count as usize == RECENT {
            self.earlier = Some(Rc::new(std::mem::take(self)));
        }
        self.recent[self.count as usize] = chosen;
        self.count += 1;
    }

    pub fn to_vec(&self) -> Vec<Move> {
        let parts = std::iter::successors(Some(self), |part| part.earlier.as_deref());
        let mut moves: Vec<Move> =
            parts.flat_map(|part| part.recent[..part.count as usize].iter().rev()).copied().collect();
        moves.reverse();
        moves
    }
}

impl Drop for History {
    /// Goes back by a loop, since recursion would overflow the stack in a long game.
    #[inline]
    fn drop(&mut self) {
        while let Some(mut earlier) = self.earlier.take().and_then(Rc::into_inner) {
            self.earlier = earlier.earlier.take();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_goes_its_own_way_however_long_the_game() {
        let mut history = History::default();
        (0..2_000_000).for_each(|chosen| history.push(chosen));
        let mut copy = history.clone();
        (0..20).for_each(|_| copy.push(7));
        assert!(history.to_vec().into_iter().eq(0..2_000_000));
        assert!(copy.to_vec().into_iter().eq((0..2_000_000).chain([7; 20])));
    }
}
