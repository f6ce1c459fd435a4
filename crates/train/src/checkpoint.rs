//! The checkpoint: all that a run has learned. With the recipe, it decides everything that follows.
//!
//! Its fields are stored by name, so a new one needs a default and a renamed one its old name.

use std::sync::Arc;

use base::Result;
use evolve::{Genes, Lineage};
use serde::{Deserialize, Serialize};

use crate::config::TrainConfig;
use crate::island::Island;
use crate::pooling::commons::Commons;

#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    /// How many generations have been scored.
    pub generations: u64,
    /// How many training games they took.
    pub games: u64,
    /// The best fitness of the last generation.
    pub(crate) fitness: Option<f64>,
    /// That candidate's fitness on fresh games, where that reached the budget's target.
    #[serde(default)]
    pub(crate) confirmed_fitness: Option<f64>,
    /// The restarts that have ended, where the recipe has them.
    #[serde(default, skip_serializing_if = "base::settings::is_default")]
    pub restarts: RestartCounts,
    pub(crate) islands: Vec<Island>,
    /// The start and the champion, once generation 0 is scored.
    pub(crate) leaders: Option<Leaders>,
    /// The weights that its islands have in common, if they pool outside a cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) commons: Option<Commons>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RestartCounts {
    pub ended: u64,
    /// Those among them that reached the target of fitness.
    pub good: u64,
    /// The generation in which the present one began.
    pub(crate) since: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Leaders {
    /// The player that the run began from, or else the best of generation 0.
    pub start: Arc<Genes>,
    pub champion: Champion,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Champion {
    pub genes: Arc<Genes>,
    /// The generation in which it won.
    pub generation: u64,
    /// Whether it is the player that the user started from.
    pub is_given: bool,
}

impl Checkpoint {
    /// The state before generation 0.
    pub(crate) fn new(config: &TrainConfig) -> Result<Self> {
        let numbers = 1..=config.migration.islands;
        let islands = numbers.map(|number| Island::new(config, number)).collect::<Result<_>>()?;
        Ok(Self {
            generations: 0,
            games: 0,
            fitness: None,
            confirmed_fitness: None,
            restarts: RestartCounts::default(),
            islands,
            leaders: None,
            commons: None,
        })
    }

    /// In how many generations learning has diverged, on all islands together.
    pub fn divergences(&self) -> u64 {
        self.islands.iter().map(|island| island.memory.divergences).sum()
    }

    /// How many games the weights have learned from, if some of that was pooled.
    pub fn pooled_games(&self) -> Option<u64> {
        self.islands.iter().filter_map(|island| island.share.pooled_games()).max()
    }

    /// Everyone whom the run may yet breed from or play against.
    pub fn individuals(&self, config: &TrainConfig) -> impl Iterator<Item = Arc<Genes>> {
        self.islands.iter().flat_map(move |island| island.individuals(config))
    }

    /// Begins each island's optimiser afresh under `new`, around the best that it had under `old`.
    pub fn restart_optimisers(&mut self, old: &TrainConfig, new: &TrainConfig) -> Result<()> {
        for island in &mut self.islands {
            let best = Genes { lineage: Lineage::default(), ..Genes::clone(&island.best(old)) };
            island.restart(new, Some(&best), self.generations)?;
        }
        Ok(())
    }
}
