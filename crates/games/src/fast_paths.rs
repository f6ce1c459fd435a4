//! Shortcuts that a bitboard game can offer search and the referee. They give the same games as the plain rules.

use crate::position::Line;
use crate::stones::{Lattice, StonesVisitor, Viewed};
use crate::{Game, Move, PlacementSink};

/// How many random games can be played side by side.
pub const LOCKSTEP: usize = 16;

/// The shortcuts of the game `G`. A game that has some implements this for itself; any other gets [`NoFastPaths`].
pub trait FastPaths<G: Game>: Send + Sync + 'static {
    /// Whether [`Self::play_in_lockstep`] is implemented.
    const HAS_LOCKSTEP: bool = false;

    /// Describes all the legal moves as placements and returns true, where they are of that kind.
    /// Moves that end the game need to be marked only when `endings` asks.
    #[inline(always)]
    fn placements(_game: &G, _state: &G::State, _endings: bool, _sink: &mut impl PlacementSink) -> bool {
        false
    }

    /// Plays games for two alternating seats to their ends, just as [`Game::random_move`] would, and returns
    /// their lengths. `random_bits` is told 0 for the seats that move first here, and 1 for the others.
    fn play_in_lockstep(
        _game: &G,
        _states: &mut [G::State; LOCKSTEP],
        _random_bits: impl FnMut(usize) -> [u32; LOCKSTEP],
        _moves: &mut Vec<[Move; LOCKSTEP]>,
    ) -> [usize; LOCKSTEP] {
        unreachable!("the game has no lockstep")
    }

    /// Shows a visitor the board of a state, which is the end of `line`. A game that has a board of its own names that
    /// board's tactics in its description.
    fn with_stones<'a, V: StonesVisitor<'a>>(
        game: &'a G,
        state: &G::State,
        line: &Line,
        lattice: &'a Lattice,
        visitor: V,
    ) -> V::Output {
        visitor.visit(Viewed::new(game, state, line, lattice))
    }
}

/// No shortcuts: everything goes through [`Game`].
pub struct NoFastPaths;

impl<G: Game> FastPaths<G> for NoFastPaths {}

#[cfg(test)]
mod tests {
    use base::Stream;
    use base::simd::Simd;

    use super::*;
    use crate::in_a_row::{ConnectFour, TicTacToe};
    use crate::othello::Othello;
    use crate::walk::view;
    use crate::{Placements, Turn, placements};

    /// Returns whether the position has placements.
    fn check_position<G: Game + FastPaths<G>>(game: &G, state: &G::State, seat: usize) -> bool {
        let mut listed = Placements::default();
        if !G::placements(game, state, true, &mut listed) {
            return false;
        }
        let mut moves = Vec::new();
        game.moves(state, &mut moves);
        assert_eq!(listed.moves[..listed.count], moves);
        for (index, (cell, turned)) in listed.iter().enumerate() {
            let mut next = state.clone();
            game.play(&mut next, moves[index]);
            let mut expected = vec![0; game.description().cells.len()];
            placements::spread(listed.mine | turned | 1 << cell, listed.theirs ^ turned, &mut expected);
            assert_eq!(view(game, &next, seat), expected);
            let ends = listed.endings >> index & 1 == 1;
            assert_eq!(game.turn(&next), if ends { Turn::Over } else { Turn::Seat(1 - seat) });
        }
        true
    }

    fn check_games<G: Game + FastPaths<G>>(game: &G) {
        let mut rng = Stream::new(1).rng();
        let mut checked = 0;
        for _ in 0..200 {
            let mut state = game.start();
            while let Turn::Seat(seat) = game.turn(&state) {
                checked += usize::from(check_position(game, &state, seat));
                let chosen = game.random_move(&state, rng.bits() as u32, &mut Vec::new());
                game.play(&mut state, chosen);
            }
        }
        assert!(checked > 1000);
    }

    #[test]
    fn placements_are_what_playing_the_moves_gives() {
        check_games(&Othello::new(Simd::detect()));
        check_games(&TicTacToe::default());
        check_games(&ConnectFour::default());
    }
}
