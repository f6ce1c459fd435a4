//! Breeding networks: their weights as a vector of reals, and with `reshape` their cells too.

use std::sync::Arc;

use base::{Error, Result, Rng, names, settings, within};
use evolve::vector::{Space, Variation};
use evolve::{Genes, Genome};
use games::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::batch::TableBatches;
use super::coherence::CoherenceLearner;
use super::evolution::{self, TupleEvolution};
use super::families;
use super::flags::{self, Flag};
use super::geometry::Geometry;
use super::learner::TdLearner;
use super::network::Network;
use super::plan::{Digit, Plan, Tuple};
use super::reshaping::{self, Reshaping};
use super::shape::Shape;
use super::undeclared::Undeclared;
use crate::learning::{BatchLearner, Learner, StepHistory};
use crate::weights::{Linear, Over};
use crate::{Blueprint, Model, Representation, perspective};

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// Families or lists of cells. With none, pairs of neighbours on a grid and single cells elsewhere.
    tuples: Vec<String>,
    /// Cells that the families leave out, though the game does not declare them unused. `cells` still reads them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unused: Vec<String>,
    /// Whether a tuple's symmetric images share its table.
    symmetric: bool,
    /// Symmetries of the grid that the game does not declare. Tuples that lie wholly on the grid share by these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    board_symmetries: Vec<String>,
    /// Counts that such a tuple may read too: those that stay as they are, and those that turn as a grid.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    symmetric_counts: Vec<String>,
    phases: usize,
    /// Whether odd and even readings of the clock have weights of their own. Where each move adds a piece, that
    /// tells who began.
    #[serde(skip_serializing_if = "settings::is_default")]
    parity: bool,
    /// Whether a clock that goes by the cells that are not 0 leaves out the counts beside a board of pieces.
    #[serde(skip_serializing_if = "settings::is_default")]
    clock_by_pieces: bool,
    /// Each side's number of pieces has a table of this length. Tuples are local, and cannot tell that a side is nearly gone.
    tally: usize,
    /// The most bands that a count is divided into.
    bands: usize,
    /// How many copies of a tuple of counts there are, with their bands staggered.
    tilings: usize,
    /// Tuples, named as `show` lists them, whose weights stay as the starting player has them.
    freeze: Vec<String>,
    /// The chance that a mutation moves one cell of one tuple.
    reshape: f64,
    /// Whether it scores positions before their dice, and with one seat the score still to come.
    #[serde(skip_serializing_if = "settings::is_default")]
    afterstates: bool,
    /// If above 0, the lead in the running score has a table, whose bands reach out to this.
    #[serde(skip_serializing_if = "settings::is_default")]
    lead: f64,
    /// Whether a new network gives every position an even share, and so prefers no move.
    #[serde(skip_serializing_if = "settings::is_default")]
    blank: bool,
    variation: Variation,
    /// If given, the tuples above are only the first, and others are bred beside learning.
    #[serde(skip_serializing_if = "Option::is_none")]
    evolution: Option<evolution::Settings>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tuples: Vec::new(),
            unused: Vec::new(),
            symmetric: true,
            board_symmetries: Vec::new(),
            symmetric_counts: Vec::new(),
            phases: 1,
            parity: false,
            clock_by_pieces: false,
            tally: 0,
            bands: 16,
            tilings: 1,
            freeze: Vec::new(),
            reshape: 0.0,
            afterstates: false,
            lead: 0.0,
            blank: false,
            variation: Variation::default(),
            evolution: None,
        }
    }
}

struct Networks {
    settings: Settings,
    shape: Arc<Shape>,
    reshaping: Option<Reshaping>,
    evolution: Option<TupleEvolution>,
    /// The code of a new individual, which is empty without reshaping.
    code: Vec<u32>,
    space: Space,
    seats: usize,
    even_output: f32,
    start: Option<Genes>,
}

pub fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Representation>> {
    let game = blueprint.game;
    let mut settings: Settings = settings::decode(blueprint.settings.clone())?;
    if settings.tuples.is_empty() {
        let family = if game.grid().is_some() { "pairs" } else { "cells" };
        settings.tuples = vec![family.to_owned()];
    }
    let undeclared = Undeclared::new(&settings.board_symmetries, &settings.symmetric_counts, game)?;
    let mut geometry = geometry(&settings, &undeclared, game)?;
    let plan = plan(&settings, &geometry, &undeclared.flags, game)?;
    let (shape, start_weights) = shape_and_start(&blueprint, plan)?;
    if shape.plan.flags != undeclared.flags {
        geometry.take_flags(&shape.plan.flags, game);
    }
    let mut space = Space::new(shape.weight_count(), settings.variation.clone())
        .map_err(|error| error.under("variation"))?;
    let names: Vec<String> = shape.plan.tuples.iter().map(|tuple| tuple.name(&geometry.game)).collect();
    let frozen = blueprint.frozen_parts(&settings.freeze, &names)?;
    if let Some(weights) = &start_weights {
        // Names are compared, so that all the tilings of a tuple freeze together. A tally has no name.
        let name_of = |gene: usize| {
            let tuple = shape.offsets.partition_point(|&offset| offset <= gene % shape.bank_size()) - 1;
            names.get(tuple)
        };
        space.begin_at(weights, |gene| frozen.iter().any(|&tuple| names.get(tuple) == name_of(gene)))?;
    }
    let reshaping = reshaping_for(&settings, &shape, game)?;
    let code = if reshaping.is_some() { reshaping::code_of(&shape) } else { Vec::new() };
    let start = start_weights.map(|weights| Genes { code: code.clone(), ..Genes::from_reals(weights) });
    let even_output = perspective::even_output(game);
    // Tuples that are frozen must stay, and those that are reshaped are bred in another way.
    settings.evolution.take_if(|_| reshaping.is_some() || !settings.freeze.is_empty());
    let evolution =
        settings.evolution.map(|settings| TupleEvolution::new(settings, game, geometry, shape.clone()));
    let evolution = evolution.transpose().map_err(|error| error.under("evolution"))?;
    Ok(Box::new(Networks {
        settings,
        seats: game.seats.len(),
        even_output,
        shape,
        space,
        reshaping,
        evolution,
        code,
        start,
    }))
}

/// The shape to breed, and the weights of the starting player if there is one.
fn shape_and_start(blueprint: &Blueprint<'_>, plan: Plan) -> Result<(Arc<Shape>, Option<Vec<f32>>)> {
    let game = blueprint.game;
    let holds_only_pieces = game.contents.usual.is_empty();
    if let Some(linear) = blueprint.start_as::<Linear>()
        && holds_only_pieces
        && *linear.over() == Over::Cells
    {
        let (shape, weights) = around_squares(plan, linear, game)?;
        return Ok((Arc::new(shape), Some(weights)));
    }
    match blueprint.own_start::<Network>()? {
        // A starting network brings its own shape.
        Some(network) => Ok((network.shape.clone(), Some(network.reals()))),
        None => Ok((Arc::new(Shape::new(plan, game)?), None)),
    }
}

fn reshaping_for(settings: &Settings, shape: &Shape, game: &Description) -> Result<Option<Reshaping>> {
    within("reshape", settings.reshape, 0.0..=1.0)?;
    if settings.reshape == 0.0 {
        return Ok(None);
    }
    if !settings.freeze.is_empty() {
        return Err(Error::input("frozen tuples cannot be reshaped; drop one of the two").under("reshape"));
    }
    let reshaping =
        Reshaping::new(shape, settings.symmetric, game).map_err(|error| error.under("reshape"))?;
    Ok(Some(reshaping))
}

fn geometry(settings: &Settings, undeclared: &Undeclared, game: &Description) -> Result<Geometry> {
    within("bands", settings.bands, 2..=1024)?;
    within("tilings", settings.tilings, 1..=32)?;
    let unused = settings.unused.iter().map(|name| names::find("cell", name, &game.cells));
    let unused: Vec<usize> = unused.collect::<Result<_>>().map_err(|error| error.under("unused"))?;
    let game = flags::game_with(&undeclared.flags, game).into_owned();
    let symmetries = if settings.symmetric { &game.symmetries[..] } else { &game.symmetries[..1] }.to_vec();
    let others = undeclared.symmetries.iter().filter(|_| settings.symmetric);
    Ok(Geometry {
        game,
        unused,
        board_symmetries: symmetries.iter().chain(others).cloned().collect(),
        symmetries,
        follows_board: undeclared.follows.clone(),
        bands: settings.bands,
        tilings: settings.tilings,
    })
}

/// The plan that a recipe asks for.
fn plan(settings: &Settings, geometry: &Geometry, flags: &[Flag], game: &Description) -> Result<Plan> {
    let mut lists = Vec::new();
    for (index, entry) in settings.tuples.iter().enumerate() {
        // A family over all the flags would be many times as large as one over their count.
        let reads_flags = entry.trim() == "cells" || entry.contains('=');
        let family =
            families::expand(entry, if reads_flags { &geometry.game } else { game }, &geometry.unused);
        lists.extend(family.map_err(|error| error.under(&format!("tuples.{index}")))?);
    }
    Ok(Plan {
        viewpoint: perspective::viewpoint(game),
        phases: settings.phases,
        parity: settings.parity,
        tally: settings.tally,
        turns: perspective::turns(game, settings.afterstates),
        afterstates: settings.afterstates,
        lead: settings.lead,
        clock: game.clock.clone(),
        unclocked: if settings.clock_by_pieces { game.counts_in_clock() } else { 0 },
        cells: game.cells.len(),
        flags: flags.to_vec(),
        tuples: geometry.tuples(lists),
    })
}

/// A network that plays as `linear` does: a table for each cell holds its weight, and the others are 0.
fn around_squares(mut plan: Plan, linear: &Linear, game: &Description) -> Result<(Shape, Vec<f32>)> {
    let squares = linear.reals();
    let levels = game.levels(0);
    let mut singles: Vec<Tuple> = Vec::new();
    for cell in 0..squares.len() {
        // Symmetric cells share a table, if their weights agree.
        let is_twin = |tuple: &&mut Tuple| {
            let first = tuple.images[0][0];
            squares[first] == squares[cell] && game.symmetries.iter().any(|to| to[first] == cell)
        };
        match singles.iter_mut().find(is_twin) {
            Some(tuple) => tuple.images.push(vec![cell]),
            None => singles.push(Tuple::new(vec![vec![cell]], vec![Digit::plain(levels)])),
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
    let weights = bank.repeat(shape.weight_count() / bank.len());
    Ok((shape, weights))
}

impl Networks {
    fn shape_of(&self, genes: &Genes) -> Arc<Shape> {
        match (&self.reshaping, &self.evolution) {
            (Some(reshaping), _) => Arc::new(reshaping.shape(&self.shape, &genes.code)),
            (_, Some(evolution)) => evolution.shape(genes).expect("these genes were admitted"),
            _ => self.shape.clone(),
        }
    }
}

impl Genome for Networks {
    fn random(&self, rng: &mut Rng) -> Genes {
        let mut genes = Genes { code: self.code.clone(), ..self.space.random(rng) };
        if self.settings.blank {
            genes.reals.fill(self.even_output / self.shape.active_weights as f32);
        }
        genes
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
        if let Some(evolution) = &self.evolution {
            let limit = self.settings.variation.limit as f32;
            return evolution.admits(genes) && genes.reals.iter().all(|gene| gene.abs() <= limit);
        }
        self.space.admits(genes)
            && genes.code.len() == self.code.len()
            && self.reshaping.as_ref().is_none_or(|reshaping| reshaping.admits(&genes.code))
    }

    fn max_genes(&self) -> usize {
        self.evolution
            .as_ref()
            .map_or(self.shape.weight_count() + self.code.len(), TupleEvolution::max_weights)
    }

    fn size(&self, genes: &Genes) -> f64 {
        // The code of evolved tuples is their text, whose length says nothing.
        (genes.reals.len() + self.code.len()) as f64
    }
}

impl Representation for Networks {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        match self.evolution {
            Some(_) => settings::encode(&(&self.shape.plan, "evolution")),
            None => settings::encode(&(&self.shape.plan, &self.code)),
        }
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        Arc::new(Network::new(self.shape_of(genes), &genes.reals))
    }

    fn has_phases(&self) -> bool {
        self.shape.plan.phases > 1
    }

    fn tuple_evolution(&self) -> Option<&TupleEvolution> {
        self.evolution.as_ref()
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }

    fn learner(&self, genes: &Genes) -> Option<Box<dyn Learner + '_>> {
        Some(Box::new(TdLearner::new(self.shape_of(genes), &self.space, genes)))
    }

    fn adaptive_learner(&self, genes: &Genes, history: &StepHistory) -> Option<Box<dyn Learner + '_>> {
        Some(Box::new(CoherenceLearner::new(self.shape_of(genes), &self.space, genes, history)))
    }

    fn batch_learner(&self, genes: &Genes, history: &StepHistory) -> Option<Box<dyn BatchLearner + '_>> {
        Some(Box::new(TableBatches::new(self.shape_of(genes), &self.space, self.seats, genes, history)))
    }
}
