//! Counting the leaves of the game tree, to check rules against published counts.

use base::Result;
use base::parallel;
use base::simd::Simd;
use games::position::{self, Line};
use games::{Game, Move, Turn};

/// Branches this close to the root go to different threads.
const SPLIT_PLIES: usize = 3;

/// A pass is a ply, and a game that ends early is one leaf.
pub fn leaves<G: Game>(game: &G, line: &Line, depth: u32) -> Result<u64> {
    let legal = position::open(game, line)?.legal()?;
    if line.moves.len() >= SPLIT_PLIES || depth == 0 || legal.is_empty() {
        let leaves = count(game, Simd::detect(), &line.state(game)?, depth, &mut Vec::new());
        return game.take_fault().map(|()| leaves);
    }
    let branch = |(chosen, _): (Move, String)| {
        let mut longer = line.clone();
        longer.moves.push(chosen);
        leaves(game, &longer, depth - 1)
    };
    parallel::map(legal, branch).into_iter().sum()
}

fn count<G: Game>(game: &G, simd: Simd, state: &G::State, depth: u32, moves: &mut Vec<Move>) -> u64 {
    if depth == 0 || game.turn(state) == Turn::Over {
        return 1;
    }
    simd.run(
        #[inline(always)]
        || {
            let first = moves.len();
            game.moves(state, moves);
            let mut leaves = 0;
            for index in first..moves.len() {
                leaves += if depth == 1 {
                    1
                } else {
                    let mut child = state.clone();
                    game.play(&mut child, moves[index]);
                    count(game, simd, &child, depth - 1, moves)
                };
            }
            moves.truncate(first);
            leaves
        },
    )
}
