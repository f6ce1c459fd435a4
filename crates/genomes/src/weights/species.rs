//! Breeding weights.

use std::sync::Arc;

use base::{Error, Result, Rng, settings};
use evolve::vector::{Space, Variation};
use evolve::{Genes, Genome};
use games::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Linear, Over};
use crate::species::frozen_genes;
use crate::{Blueprint, Model, Species};

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// With none, there is a weight for each cell.
    features: Vec<String>,
    /// Whether cells that the game's symmetries exchange share a weight.
    symmetric: bool,
    /// Cells or features whose weights stay as the starting player has them.
    freeze: Vec<String>,
    variation: Variation,
}

impl Default for Settings {
    fn default() -> Self {
        Self { features: Vec::new(), symmetric: true, freeze: Vec::new(), variation: Variation::default() }
    }
}

pub struct Weights {
    settings: Settings,
    game: Description,
    over: Over,
    /// The gene that each weight comes from.
    pub(super) gene_of: Vec<usize>,
    pub(super) space: Space,
    start: Option<Genes>,
}

pub fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Species>> {
    let game = blueprint.game;
    let mut settings: Settings = settings::decode(blueprint.settings.clone())?;
    let mut over = Over::from_names(&settings.features, game)?;
    // The starting player decides what is weighed, and whether symmetrically.
    let start = blueprint.own_start::<Linear>()?.map(|start| {
        let weights = start.reals();
        over = start.over().clone();
        settings.symmetric &= over != Over::Cells
            || game.symmetries.iter().all(|to| (0..to.len()).all(|cell| weights[to[cell]] == weights[cell]));
        weights
    });
    settings.features = over.feature_names(game);
    let names = over.names(game);
    let leader = |weight: usize| match over {
        Over::Cells if settings.symmetric => {
            game.symmetries.iter().map(|to| to[weight]).min().unwrap_or(weight)
        }
        _ => weight,
    };
    let leaders: Vec<usize> = (0..names.len()).filter(|&weight| leader(weight) == weight).collect();
    let gene_of: Vec<usize> =
        (0..names.len()).map(|weight| leaders.partition_point(|&l| l < leader(weight))).collect();
    let start =
        start.map(|weights| Genes::from_reals(leaders.iter().map(|&weight| weights[weight]).collect()));

    let mut space = Space::new(leaders.len(), settings.variation.clone())
        .map_err(|error: Error| error.under("variation"))?;
    let frozen = frozen_genes(&settings.freeze, &names, start.as_ref())?;
    if let Some(start) = &start {
        space.begin_at(&start.reals, |gene| frozen.iter().any(|&weight| gene_of[weight] == gene))?;
    }
    Ok(Box::new(Weights { settings, game: game.clone(), over, gene_of, space, start }))
}

impl Weights {
    pub(super) fn linear(&self, genes: &[f32]) -> Linear {
        Linear::new(
            &self.game,
            self.over.clone(),
            &self.gene_of.iter().map(|&gene| genes[gene]).collect::<Vec<_>>(),
        )
    }
}

impl Genome for Weights {
    fn random(&self, rng: &mut Rng) -> Genes {
        self.space.random(rng)
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        self.space.cross(first, second, rng)
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        self.space.mutate(genes, rng);
    }

    fn space(&self) -> Option<&Space> {
        Some(&self.space)
    }
}

impl Species for Weights {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        settings::encode(&(&self.settings.features, &self.gene_of))
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        Arc::new(self.linear(&genes.reals))
    }

    fn learner(&self, genes: &Genes) -> Option<Box<dyn crate::learning::Learner + '_>> {
        Some(Box::new(super::learner::Student::new(self, genes)))
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }
}
