//! A small game as a policy meets it, so that the policy's gradient can be worked out over every way that it may go.

use std::ops::Range;

use base::{Cancel, Result};
use games::Game;
use games::secrets::Survey;
use rustc_hash::FxHashMap;

use super::game_tree::{GameTree, Kind};
use crate::evaluator::Batch;

pub struct WholeGame {
    tree: GameTree,
    /// The cells of a row for each legal move of each different decision. Information sets that look alike are one.
    pub rows: Batch,
    pub decisions: Vec<Range<usize>>,
    /// For each move of each information set, its row.
    row_of_choice: Vec<usize>,
}

impl WholeGame {
    /// The whole game, if it is small.
    pub fn of<G: Game>(game: &G, cancel: &Cancel) -> Result<Option<Self>> {
        let Some(tree) = GameTree::of(game, cancel)? else { return Ok(None) };
        let (mut rows, mut decisions, mut row_of_choice) = (Batch::default(), Vec::new(), Vec::new());
        let mut known = FxHashMap::default();
        for set in &tree.sets {
            cancel.check()?;
            let state = set.line.state(game)?;
            let (mut moves, mut cells) = (Vec::new(), Vec::new());
            game.moves(&state, &mut moves);
            Survey::of(game).write_rows(game, &state, set.seat, &moves, &mut cells);
            let own: &mut Range<usize> = known.entry(cells).or_insert_with_key(|cells| {
                let own = rows.rows()..rows.rows() + moves.len();
                rows.cells.extend_from_slice(cells);
                rows.to_move.resize(own.end, 0);
                decisions.push(own.clone());
                own
            });
            row_of_choice.extend(own.clone());
        }
        rows.clocks.resize(rows.rows(), 0);
        game.take_fault().map(|()| Some(Self { tree, rows, decisions, row_of_choice }))
    }

    /// In how many ways it can go.
    pub fn games(&self) -> u64 {
        self.tree.nodes.iter().filter(|node| node.children.is_empty()).count() as u64
    }

    pub fn positions(&self) -> usize {
        self.tree.nodes.len()
    }

    /// Given the chance of each row's move: the payoff that its mover can expect of it, and the first seat's in all.
    pub fn move_values(&self, odds: &[f64]) -> (Vec<f64>, f64) {
        let tree = &self.tree;
        let strategy: Vec<f64> = self.row_of_choice.iter().map(|&row| odds[row]).collect();
        let (mut reach, mut values) = (Vec::new(), Vec::new());
        tree.reach_without(tree.seats, &strategy, &mut reach);
        let mut totals = vec![(0.0, 0.0); odds.len()];
        for seat in (0..tree.seats).rev() {
            tree.values(seat, &strategy, &mut values);
            for (node, &reach) in tree.nodes.iter().zip(&reach) {
                let Kind::Decision(set) = node.kind else { continue };
                let set = &tree.sets[set];
                for (choice, child) in
                    set.choices.clone().zip(node.children.clone()).filter(|_| set.seat == seat)
                {
                    let (total, weight) = &mut totals[self.row_of_choice[choice]];
                    *total += reach * values[child];
                    *weight += reach;
                }
            }
        }
        (
            totals
                .into_iter()
                .map(|(total, weight): (f64, f64)| total / weight.max(f64::MIN_POSITIVE))
                .collect(),
            values[0],
        )
    }
}
