//! Breeding perceptrons: their weights as a vector of reals.

use std::sync::Arc;

use base::{Result, Rng, settings, under};
use evolve::vector::{Space, Variation};
use evolve::{Genes, Genome};
use games::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::batch::NetworkBatches;
use super::learner::NetworkLearner;
use super::perceptron::Perceptron;
use super::shape::{Plan, Shape};
use super::trainee::Trainee;
use crate::learning::{BatchLearner, Learner, StepHistory};
use crate::{Blueprint, Model, Representation, perspective};

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    hidden: usize,
    /// The most steps in the thermometer of a count.
    steps: u32,
    /// Whether it scores positions before their dice, and with one seat the score still to come. By default it does
    /// wherever there are dice or there is one seat.
    afterstates: Option<bool>,
    /// If above 0, the lead in the running score is an input, whose bands reach out to this.
    lead: f64,
    /// Whether it learns from the symmetric images of positions too.
    symmetric: bool,
    /// Whether a new network gives every position an even share, and so prefers no move.
    blank: bool,
    variation: Variation,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            hidden: 128,
            steps: 16,
            afterstates: None,
            lead: 0.0,
            symmetric: true,
            blank: false,
            variation: Variation::default().with_spread(0.1),
        }
    }
}

struct Perceptrons {
    settings: Settings,
    shape: Arc<Shape>,
    space: Space,
    symmetries: Vec<Vec<usize>>,
    has_one_seat: bool,
    even_output: f32,
    start: Option<Genes>,
}

pub fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Representation>> {
    let game = blueprint.game;
    let has_one_seat = game.seats.len() == 1;
    let mut given = blueprint.settings.clone();
    // A `variation` that sets other keys must not bring back the spread that suits the other genomes.
    if let Some(variation) = given.get_mut("variation").and_then(Value::as_object_mut) {
        variation.entry("spread").or_insert(Settings::default().variation.spread.into());
    }
    let mut settings: Settings = settings::decode(given)?;
    let afterstates = *settings.afterstates.get_or_insert(game.has_dice || has_one_seat);
    let planned = Arc::new(Shape::new(plan(&settings, afterstates, game), game)?);
    let starter = blueprint.own_start::<Perceptron>()?;
    // A starting network brings its own shape.
    let shape = starter.map_or(planned, |starter| starter.shape.clone());
    let mut space =
        Space::new(shape.weight_count(), settings.variation.clone()).map_err(under("variation"))?;
    let start = starter.map(|starter| Genes::from_reals(starter.reals()));
    if let Some(start) = &start {
        space.begin_at(&start.reals, |_| false)?;
    }
    let symmetries = if settings.symmetric { &game.symmetries[..] } else { &game.symmetries[..1] };
    let even_output = perspective::even_output(game);
    Ok(Box::new(Perceptrons {
        symmetries: symmetries.to_vec(),
        even_output,
        settings,
        shape,
        space,
        has_one_seat,
        start,
    }))
}

fn plan(settings: &Settings, afterstates: bool, game: &Description) -> Plan {
    let is_read = |cell: usize| game.topology.is_used(cell) && !game.hash_cells.contains(&cell);
    let highest = |cell: usize| if is_read(cell) { game.levels(cell) as u32 - 1 } else { 0 };
    Plan {
        hidden: settings.hidden,
        viewpoint: perspective::viewpoint(game),
        afterstates,
        turns: perspective::turns(game, afterstates),
        lead: settings.lead,
        steps: settings.steps,
        pieces: game.contents.pieces,
        highest: (0..game.cells.len()).map(highest).collect(),
    }
}

impl Perceptrons {
    fn trainee(&self, genes: &Genes, history: &StepHistory) -> Trainee<'_> {
        Trainee::new(self.shape.clone(), &self.space, &self.symmetries, self.has_one_seat, genes, history)
    }
}

impl Genome for Perceptrons {
    fn random(&self, rng: &mut Rng) -> Genes {
        let mut genes = self.space.random(rng);
        if self.settings.blank {
            genes.reals[self.shape.first_layer()..].fill(0.0);
            genes.reals[self.shape.weight_count() - 1] = self.even_output;
        }
        genes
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

impl Representation for Perceptrons {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        settings::encode(&self.shape.plan)
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        Arc::new(Perceptron::new(self.shape.clone(), &genes.reals))
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }

    fn learner(&self, genes: &Genes) -> Option<Box<dyn Learner + '_>> {
        self.adaptive_learner(genes, &StepHistory::default())
    }

    fn adaptive_learner(&self, genes: &Genes, history: &StepHistory) -> Option<Box<dyn Learner + '_>> {
        Some(Box::new(NetworkLearner::new(self.trainee(genes, history))))
    }

    fn batch_learner(&self, genes: &Genes, history: &StepHistory) -> Option<Box<dyn BatchLearner + '_>> {
        Some(Box::new(NetworkBatches::new(self.trainee(genes, history))))
    }
}
