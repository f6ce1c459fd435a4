//! An equilibrium of a small game by CFR+ (Tammelin, 2014): regret matching with regrets kept above 0, the seats
//! updated in turn, and the average strategy weighted by the iteration.
//!
//! It converges only with one seat, or with two of which one wins what the other loses, so other games are refused.

use base::text::grouped;
use base::{Cancel, Result, refuse};
use games::Game;
use games::position::Line;

use super::game_tree::{GameTree, Kind, MAX_POSITIONS};

/// It makes as many iterations as visit this many nodes, up to that number.
const MAX_VISITS: usize = 200_000_000;
const MAX_ITERATIONS: usize = 2000;

pub struct Equilibrium {
    tree: GameTree,
    strategy: Vec<f64>,
}

impl Equilibrium {
    pub fn of<G: Game>(game: &G, cancel: &Cancel) -> Result<Self> {
        let name = &game.description().name;
        if game.description().seats.len() > 2 {
            refuse!("with secrets, `perfect` is for one seat or two, and {name} has more; use `mcts`");
        }
        let Some(tree) = GameTree::of(game, cancel)? else {
            let most = grouped(MAX_POSITIONS as u64);
            refuse!(
                "with secrets, `perfect` is for a game of up to {most} positions, and {name} has more; use `mcts`"
            );
        };
        if tree.seats == 2 && !tree.is_constant_sum() {
            refuse!(
                "with secrets, `perfect` needs one seat to win what the other loses, and in {name} it does not; use `mcts`"
            );
        }
        let strategy = solve(&tree, (MAX_VISITS / tree.nodes.len()).min(MAX_ITERATIONS), cancel)?;
        Ok(Self { tree, strategy })
    }

    /// The chance of each legal move at the end of a line.
    pub fn odds<G: Game>(&self, game: &G, line: &Line) -> Result<&[f64]> {
        match self.tree.set_after(game, line) {
            Some(set) => Ok(&self.strategy[set.choices.clone()]),
            None => refuse!("`perfect` knows only the positions that moves lead to from the start"),
        }
    }
}

fn solve(tree: &GameTree, iterations: usize, cancel: &Cancel) -> Result<Vec<f64>> {
    let mut regrets = vec![0.0; tree.choices];
    let mut totals = vec![0.0; tree.choices];
    let mut strategy = in_proportion(tree, &regrets);
    let (mut reach, mut values) = (Vec::new(), Vec::new());
    let mut own_reach = vec![1.0; tree.nodes.len()];
    for iteration in 1..=iterations {
        cancel.check()?;
        for seat in 0..tree.seats {
            tree.reach_without(seat, &strategy, &mut reach);
            tree.values(seat, &strategy, &mut values);
            for (index, node) in tree.nodes.iter().enumerate() {
                let own = own_reach[index];
                own_reach[node.children.clone()].fill(own);
                let Kind::Decision(set) = node.kind else { continue };
                let set = &tree.sets[set];
                for (choice, child) in
                    set.choices.clone().zip(node.children.clone()).filter(|_| set.seat == seat)
                {
                    own_reach[child] *= strategy[choice];
                    regrets[choice] += reach[index] * (values[child] - values[index]);
                    // Each position of a set adds the same, which leaves the proportions as they are.
                    totals[choice] += iteration as f64 * own_reach[child];
                }
            }
            regrets.iter_mut().for_each(|regret| *regret = regret.max(0.0));
            strategy = in_proportion(tree, &regrets);
        }
    }
    Ok(in_proportion(tree, &totals))
}

/// The strategy that plays each move in proportion to its weight, or where a set has none, all alike.
fn in_proportion(tree: &GameTree, weights: &[f64]) -> Vec<f64> {
    let mut strategy = weights.to_vec();
    for set in &tree.sets {
        let chances = &mut strategy[set.choices.clone()];
        let total: f64 = chances.iter().sum();
        let even = 1.0 / chances.len() as f64;
        chances.iter_mut().for_each(|chance| *chance = if total > 0.0 { *chance / total } else { even });
    }
    strategy
}
