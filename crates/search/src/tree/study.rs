//! Learning from the tree: every position that a game's searches expand becomes an example, with its value in the
//! tree as the target (TreeStrap: Veness and others, 2009).

use base::{Rng, Stream};
use games::position::Line;
use games::{FastPaths, Game, Move};

use super::nodes::Tree;
use super::search::TreeSearch;
use crate::evaluator::Batch;
use crate::expansion::Expander;

/// Positions, and the value that each should have for its viewer.
#[derive(Clone, Default)]
pub struct Examples {
    pub batch: Batch,
    /// Rows of the batch with their targets, the last that was expanded first.
    pub targets: Vec<(usize, f64)>,
}

/// One owner's tree over a whole game of two seats without dice.
pub struct Study {
    simulations: u32,
    tree: Tree,
    batch: Batch,
    /// For each row of the batch, its node, and whether it shows the owner's view.
    rows: Vec<(usize, bool)>,
    /// Each root in turn, and the child that it found best.
    roots: Vec<(usize, Option<usize>)>,
}

impl Study {
    /// A study of this many simulations for each move.
    pub fn new(simulations: u32) -> Self {
        Self {
            simulations,
            tree: Tree::default(),
            batch: Batch::default(),
            rows: Vec::new(),
            roots: Vec::new(),
        }
    }

    /// Searches the position at the end of `line`, and returns the best move. `worth` is the value of a finished game.
    pub(crate) fn search<G: Game, F: FastPaths<G>>(
        &mut self,
        expander: Expander<'_, G, F>,
        state: &G::State,
        line: &Line,
        worth: &dyn Fn(&G::State) -> f64,
        rng: &mut Rng,
    ) -> Option<Move> {
        let Self { simulations, tree, batch, rows, roots } = self;
        let Expander { game, owner, guide, .. } = expander;
        tree.move_to(line, owner);
        let mut keep = |node: usize, state: &G::State| {
            let viewer = guide.inputs.viewer(game, state, owner, owner);
            batch.push(game, state, viewer, guide.inputs);
            rows.push((node, viewer == owner));
        };
        let mut search = TreeSearch::new(expander, tree, Stream::new(0), Some(rng)).with_worth(worth);
        search.grow(state, *simulations, true, &mut keep);
        let best = search.best_move();
        roots.push((tree.root, best.and_then(|best| tree.child(tree.root, best))));
        best
    }

    /// The examples of the whole game: the positions that have had `least_visits`, or are proven. A position of the
    /// game itself takes the share `lambda` of its target from the next, wherever the best move was played.
    pub fn finish(self, least_visits: u32, lambda: f64) -> Examples {
        let Self { mut tree, batch, rows, roots, .. } = self;
        for pair in roots.windows(2).rev() {
            let &[(root, best), (next, _)] = pair else { continue };
            if best == Some(next) && !tree.nodes[root].is_proven {
                let later = tree.nodes[next].value;
                let value = &mut tree.nodes[root].value;
                *value += lambda as f32 * (later - *value);
            }
        }
        let mut targets = Vec::with_capacity(rows.len());
        for (row, &(node, is_own)) in rows.iter().enumerate().rev() {
            let value = f64::from(tree.nodes[node].value);
            if tree.nodes[node].visits >= least_visits || tree.nodes[node].is_proven {
                targets.push((row, if is_own { value } else { -value }));
            }
        }
        Examples { batch, targets }
    }
}
