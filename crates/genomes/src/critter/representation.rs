//! Critters as a genome: each gene is a cell of the code.

use std::sync::Arc;

use base::{Error, Result, Rng, refuse, settings};
use evolve::{Genes, Genome};
use serde_json::Value;

use super::boxes::Boxes;
use super::code::{Code, MAX_SIDE};
use super::program::Critter;
use super::rules::Mode;
use super::settings::Settings;
use super::tapes::{Tapes, serpentine};
use super::variation::Variation;
use super::world::World;
use crate::{Blueprint, Model, Representation};

struct Critters {
    settings: Settings,
    world: Arc<World>,
    variation: Box<dyn Variation>,
    start: Option<Genes>,
    /// Whether phrases were asked for, and the code cannot be a tape.
    lacks_phrases: bool,
}

/// The side of a tape for which none is given. The classic one is too short.
const SIDE_OF_TAPE: usize = 16;

pub fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Representation>> {
    let start = blueprint.own_start::<Critter>()?;
    let mut settings: Settings = settings::decode(blueprint.settings.clone())?;
    let wants_phrases = settings.phrases;
    for (key, setting, of_tape) in
        [("dimensions", &mut settings.dimensions, 2), ("side", &mut settings.side, SIDE_OF_TAPE)]
    {
        if wants_phrases && blueprint.settings.get(key).is_none() {
            *setting = of_tape;
        }
    }
    if let Some(start) = start {
        follow_start(&mut settings, start);
    }
    let serpentine =
        serpentine(settings.dimensions, settings.side, settings.rules.mode).filter(|_| settings.phrases);
    // A recipe of tapes must still take any `dimensions` and `side`.
    settings.phrases = serpentine.is_some();
    settings.rules.nearest_moves |= settings.phrases && settings.rules.mode == Mode::Mover;
    settings.check()?;
    let world =
        World::new(blueprint.game, &settings.rules).map_err(|error: Error| error.under("rules.window"))?;
    let world = Arc::new(world);
    check_side(&settings, settings.side, &world).map_err(|error| error.under("side"))?;
    let variation: Box<dyn Variation> = match serpentine {
        Some(serpentine) => Box::new(Tapes::new(serpentine, &settings, world.clone())),
        None => {
            let fits = |side: &usize| check_side(&settings, *side, &world).is_ok();
            let max_side = (settings.side..=MAX_SIDE).take_while(fits).last().unwrap_or(settings.side);
            Box::new(Boxes::new(&settings, max_side)?)
        }
    };
    let start = start.map(|start| encode(&start.code));
    let lacks_phrases = wants_phrases && !settings.phrases;
    Ok(Box::new(Critters { settings, world, variation, start, lacks_phrases }))
}

/// A start brings its own size. One that is no tape is bred by boxes, and under its own rules, since those of a tape
/// would make nonsense of it.
fn follow_start(settings: &mut Settings, start: &Critter) {
    let Code { dimensions, side, .. } = start.code;
    settings.dimensions = dimensions;
    settings.side = side;
    let tape = serpentine(dimensions, side, settings.rules.mode)
        .and_then(|serpentine| serpentine.unfold(&start.code));
    if settings.phrases && tape.is_none() {
        settings.phrases = false;
        settings.rules = start.rules;
    }
    settings.rules.mirrored |= start.rules.mirrored;
}

/// Refuses a side with which a critter would not fit its space, or could not pay for its code.
fn check_side(settings: &Settings, side: usize, world: &Arc<World>) -> Result<()> {
    let blank = Code::from_fn(settings.dimensions, side, |_| b' ');
    if Critter::in_world(blank, settings.rules, world.clone())?.tokens_at_birth() == 0 {
        refuse!("the code would take all its tokens at birth");
    }
    Ok(())
}

fn encode(code: &Code) -> Genes {
    Genes::from_code(code.bytes.iter().map(|&byte| byte.into()).collect())
}

impl Critters {
    /// The code that genes stand for, if they are a hypercube of bytes.
    fn try_decode(&self, genes: &Genes) -> Option<Code> {
        let bytes = genes.code.iter().map(|&byte| u8::try_from(byte).ok()).collect::<Option<_>>()?;
        Code::new(self.settings.dimensions, bytes).ok()
    }

    fn decode(&self, genes: &Genes) -> Code {
        self.try_decode(genes).expect("genes are a hypercube")
    }
}

impl Genome for Critters {
    fn random(&self, rng: &mut Rng) -> Genes {
        encode(&self.variation.random(rng))
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        encode(&self.variation.cross(self.decode(first), &self.decode(second), rng))
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        *genes = encode(&self.variation.mutate(self.decode(genes), rng));
    }

    fn admits(&self, genes: &Genes) -> bool {
        self.try_decode(genes).is_some_and(|code| self.variation.admits(&code))
    }

    fn size(&self, genes: &Genes) -> f64 {
        self.variation.size(&self.decode(genes)) as f64
    }
}

impl Representation for Critters {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        settings::encode(&(self.settings.dimensions, self.settings.rules))
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        let critter = Critter::in_world(self.decode(genes), self.settings.rules, self.world.clone());
        Arc::new(critter.expect("every side that can be bred has been checked"))
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }

    fn warnings(&self) -> Vec<String> {
        let warning = "the critters are bred by boxes, because `genome.phrases` needs 2 `dimensions`, a `side` of 6 or \
                       more, and no `start` but a tape";
        self.lacks_phrases.then(|| warning.to_owned()).into_iter().collect()
    }
}
