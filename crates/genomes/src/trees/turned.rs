//! Trees that see the board turned to suit each move. They score moves and not positions, so alpha-beta cannot use them.

use std::sync::Arc;

use base::{Result, Rng};
use games::{Cell, Description};
use search::{Batch, Bot, BotFactory, Evaluator, Observation};

use super::forest::Forest;
use crate::move_view::MoveViews;

pub fn turned_views(is_turned: bool, game: &Description) -> Result<Option<Arc<MoveViews>>> {
    (is_turned && !game.cells.is_empty()).then(|| MoveViews::new(game, true, 0).map(Arc::new)).transpose()
}

struct TurnedBot<'a> {
    forest: &'a Forest,
    batch: Batch,
    unturned: Vec<Cell>,
    values: Vec<f64>,
}

impl BotFactory for Forest {
    fn begin(&self, _: usize) -> Result<Box<dyn Bot + '_>> {
        Ok(Box::new(TurnedBot {
            forest: self,
            batch: Batch::default(),
            unturned: Vec::new(),
            values: Vec::new(),
        }))
    }

    fn scores_moves(&self) -> bool {
        true
    }

    fn scores_by_position(&self) -> bool {
        !self.inputs().luck
    }
}

impl Bot for TurnedBot<'_> {
    fn wants_landings(&self) -> bool {
        true
    }

    fn values(&self) -> &[f64] {
        &self.values
    }

    fn choose(&mut self, observation: &Observation<'_>, rng: &mut Rng) -> Result<Option<usize>> {
        let Self { forest, batch, unturned, values } = self;
        let random_bits = rng.bits();
        observation.rules.afterstates(observation.legal, forest.inputs(), batch);
        batch.luck = (random_bits >> 32) as u32;
        if let Some(views) = forest.views() {
            unturned.clone_from(&batch.cells);
            let width = views.places().max(1);
            let boards = batch.cells.chunks_exact_mut(width).zip(unturned.chunks_exact(width));
            for ((turned, board), &target) in boards.zip(observation.targets) {
                for (place, &source) in turned.iter_mut().zip(views.sources(target)) {
                    *place = board[usize::from(source)];
                }
            }
        }
        values.clear();
        forest.score(batch, values);
        Ok(Some(search::any_best(values, random_bits as u32)))
    }
}
