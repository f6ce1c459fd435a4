//! Breeding the weights of networks that share one shape.

use std::sync::Arc;

use arena::Viewpoint;
use base::{Error, Result, Rng, settings, within};
use evolve::vector::{Space, Variation};
use evolve::{Genes, Genome};
use games::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Network;
use super::families::{self, Banding};
use super::learner::Student;
use super::reshaping::{self, Reshaping};
use super::shape::{Digit, Plan, Shape, Tuple};
use crate::learning::Learner;
use crate::species::frozen_genes;
use crate::weights::{Linear, Over};
use crate::{Blueprint, Model, Species};

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// Families or lists of cells. With none, pairs of neighbours on a grid and single cells elsewhere.
    tuples: Vec<String>,
    /// Whether a tuple's symmetric images share its table.
    symmetric: bool,
    phases: usize,
    /// Each side's number of pieces has a table of this length. Tuples are local, and cannot tell that a side is nearly gone.
    tally: usize,
    /// The most bands that a count is divided into.
    bands: usize,
    tilings: usize,
    /// Tuples, named as `show` lists them, whose weights stay as the starting player has them.
    freeze: Vec<String>,
    /// The chance that a mutation moves one cell of one tuple.
    reshape: f64,
    variation: Variation,
}

impl Default for Settings {
    fn default() -> Self {
        let variation = Variation::default();
        Self {
            tuples: Vec::new(),
            symmetric: true,
            phases: 1,
            tally: 0,
            bands: 16,
            tilings: 1,
            freeze: Vec::new(),
            reshape: 0.0,
            variation,
        }
    }
}

struct Networks {
    settings: Settings,
    shape: Arc<Shape>,
    reshaping: Option<Reshaping>,
    /// That of a new individual.
    code: Vec<u32>,
    space: Space,
    start: Option<Genes>,
}

pub fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Species>> {
    let game = blueprint.game;
    let mut settings: Settings = settings::decode(blueprint.settings.clone())?;
    if settings.tuples.is_empty() {
        settings.tuples = vec![if game.grid().is_some() { "pairs" } else { "cells" }.to_owned()];
    }
    let plan = plan(&settings, game)?;
    let holds_pieces = game.contents.usual.is_empty();
    let squares =
        blueprint.start_as::<Linear>().filter(|linear| holds_pieces && *linear.over() == Over::Cells);
    let (shape, start) = if let Some(squares) = squares {
        let (shape, weights) = around_squares(plan, squares, game)?;
        (Arc::new(shape), Some(weights))
    } else if let Some(network) = blueprint.own_start::<Network>()? {
        // A starting network brings its own shape.
        (network.shape.clone(), Some(network.reals()))
    } else {
        (Arc::new(Shape::new(plan, game)?), None)
    };
    let start = start.map(Genes::from_reals);
    let mut space =
        Space::new(shape.weights(), settings.variation.clone()).map_err(|error| error.under("variation"))?;
    let names: Vec<String> = shape.plan.tuples.iter().map(|tuple| tuple.name(game)).collect();
    let frozen = frozen_genes(&settings.freeze, &names, start.as_ref())?;
    if let Some(start) = &start {
        let tuple_of =
            |gene: usize| shape.offsets.partition_point(|&offset| offset <= gene % shape.bank_size()) - 1;
        space.begin_at(&start.reals, |gene| {
            frozen.iter().any(|&tuple| names.get(tuple) == names.get(tuple_of(gene)))
        })?;
    }
    within("reshape", settings.reshape, 0.0..=1.0)?;
    if settings.reshape > 0.0 && !frozen.is_empty() {
        return Err(Error::input("frozen tuples cannot be reshaped; drop one of the two").under("reshape"));
    }
    let reshaping = (settings.reshape > 0.0)
        .then(|| Reshaping::new(&shape, settings.symmetric, game))
        .transpose()
        .map_err(|error| error.under("reshape"))?;
    let code = if reshaping.is_some() { reshaping::code_of(&shape) } else { Vec::new() };
    let start = start.map(|start| Genes { code: code.clone(), ..start });
    Ok(Box::new(Networks { settings, shape, space, reshaping, code, start }))
}

fn plan(settings: &Settings, game: &Description) -> Result<Plan> {
    within("bands", settings.bands, 2..=1024)?;
    within("tilings", settings.tilings, 1..=32)?;
    let expand = |(index, entry): (usize, &String)| {
        families::expand(entry, game).map_err(|error: Error| error.under(&format!("tuples.{index}")))
    };
    let lists = settings.tuples.iter().enumerate().map(expand).collect::<Result<Vec<_>>>()?.concat();
    let symmetries = if settings.symmetric { &game.symmetries[..] } else { &game.symmetries[..1] };
    let banding = Banding { bands: settings.bands, tilings: settings.tilings };
    let (viewpoint, turns) = match game.seats.len() {
        2 => (Viewpoint::Waiting, 1),
        seats => (Viewpoint::Own, seats),
    };
    let tuples = families::tuples(lists, symmetries, banding, game);
    Ok(Plan {
        viewpoint,
        phases: settings.phases,
        tally: settings.tally,
        turns,
        clock: game.clock.clone(),
        cells: game.cells.len(),
        tuples,
    })
}

/// A network that plays as `linear` does: a table for each cell holds its weight, and the others are 0.
fn around_squares(mut plan: Plan, linear: &Linear, game: &Description) -> Result<(Shape, Vec<f32>)> {
    let (squares, levels) = (linear.reals(), game.levels(0));
    let mut singles: Vec<Tuple> = Vec::new();
    for cell in 0..squares.len() {
        let is_twin = |tuple: &&mut Tuple| {
            let first = tuple.images[0][0];
            squares[first] == squares[cell] && game.symmetries.iter().any(|to| to[first] == cell)
        };
        match singles.iter_mut().find(is_twin) {
            Some(tuple) => tuple.images.push(vec![cell]),
            None => singles.push(Tuple { images: vec![vec![cell]], digits: vec![Digit::plain(levels)] }),
        }
    }
    let table = |tuple: &Tuple| {
        let weight = squares[tuple.images[0][0]];
        (0..levels).map(move |content| weight * linear.amount(0, content as games::Cell) as f32)
    };
    let mut bank: Vec<f32> = singles.iter().flat_map(table).collect();
    singles.extend(plan.tuples.into_iter().filter(|tuple| tuple.digits.len() > 1));
    plan.tuples = singles;
    let shape = Shape::new(plan, game)?;
    bank.resize(shape.bank_size(), 0.0);
    let weights = bank.repeat(shape.weights() / bank.len());
    Ok((shape, weights))
}

impl Networks {
    fn shape_of(&self, genes: &Genes) -> Arc<Shape> {
        self.reshaping.as_ref().map_or_else(
            || self.shape.clone(),
            |reshaping| Arc::new(reshaping.shape(&self.shape, &genes.code)),
        )
    }
}

impl Genome for Networks {
    fn random(&self, rng: &mut Rng) -> Genes {
        Genes { code: self.code.clone(), ..self.space.random(rng) }
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        if self.reshaping.is_some() {
            reshaping::cross(&self.shape, first, second, rng)
        } else {
            self.space.cross(first, second, rng)
        }
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        self.space.mutate(genes, rng);
        if let Some(reshaping) = &self.reshaping
            && rng.chance(self.settings.reshape)
        {
            reshaping.mutate(&self.shape, genes, rng);
        }
    }

    fn space(&self) -> Option<&Space> {
        self.reshaping.is_none().then_some(&self.space)
    }

    fn admits(&self, genes: &Genes) -> bool {
        self.space.admits(genes)
            && genes.code.len() == self.code.len()
            && self.reshaping.iter().all(|reshaping| reshaping.admits(&genes.code))
    }
}

impl Species for Networks {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        settings::encode(&(&self.shape.plan, &self.code))
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        Arc::new(Network::new(self.shape_of(genes), &genes.reals))
    }

    fn has_phases(&self) -> bool {
        self.shape.plan.phases > 1
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }

    fn learner(&self, genes: &Genes) -> Option<Box<dyn Learner + '_>> {
        Some(Box::new(Student::new(self.shape_of(genes), &self.space, genes)))
    }
}
