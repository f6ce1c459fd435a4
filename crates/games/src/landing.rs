//! Where a move lands: the cell around which a program that is shown each move should look.

use crate::{Cell, Contents, Game, Move, RulesLanguage, child};

/// The cell of the mover's view that a move is played on, or that it puts a piece of the mover's on.
///
/// `before` is that view, and `after` is room to work in.
#[inline]
pub fn landing<G: Game>(
    game: &G,
    state: &G::State,
    (seat, chosen): (usize, Move),
    before: &[Cell],
    after: &mut Vec<Cell>,
) -> Option<usize> {
    let about = game.description();
    let mut by_change = || {
        if about.contents.pieces == 0 {
            return None;
        }
        after.resize(before.len(), 0);
        game.view(&child(game, state, chosen), seat, after);
        new_piece(&about.contents, before, after)
    };
    match about.language {
        RulesLanguage::Rust => game.target(state, chosen).or_else(by_change),
        // A rules file has a target only by a move's name, which is slow to ask for, and is in the first seat's view.
        RulesLanguage::Luau => by_change().or_else(|| {
            let named = game.target(state, chosen)?;
            match about.sources.get(seat) {
                Some(sources) => sources.iter().position(|&source| source == named),
                None => Some(named),
            }
        }),
    }
}

/// The first empty cell that has gained a piece of the viewer's, and failing that the first other one.
fn new_piece(contents: &Contents, before: &[Cell], after: &[Cell]) -> Option<usize> {
    let own = 1..=contents.kinds as Cell;
    let gained =
        (0..contents.pieces).filter(|&cell| after[cell] != before[cell] && own.contains(&after[cell]));
    gained.min_by_key(|&cell| before[cell] != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_lands_where_it_is_put_and_not_where_it_turns_others() {
        let landing =
            |before: [Cell; 3], after: [Cell; 3]| new_piece(&Contents::pieces(3, 1), &before, &after);
        assert_eq!(landing([1, 2, 0], [1, 1, 1]), Some(2));
        assert_eq!(landing([1, 2, 0], [0, 1, 0]), Some(1));
        assert_eq!(landing([1, 2, 0], [1, 0, 0]), None);
    }
}
