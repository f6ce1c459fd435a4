//! Breeding critters, by copying and refilling boxes of code.

use std::sync::Arc;

use base::{Error, Result, Rng, settings, within};
use evolve::{Genes, Genome};
use funge::{Bounds, Cell, MOST_DIMENSIONS};
use games::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Critter;
use super::code::{Code, LONGEST_SIDE};
use super::rules::Rules;
use crate::{Blueprint, Model, Species};

/// Every instruction that does more than reflect.
const CLASSIC: &str = "0123456789abcdef+-*/%!`:\\$n><^v?_|[]wrxz#;jk@q\"'sgp{}utyhlmMT";
const NOT_LEAN: &str = "jknpqrstuxyz{};@\"'";

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    dimensions: usize,
    /// At first.
    side: usize,
    /// The chance that a mutation adds a layer, and again that it removes one.
    resize: f64,
    /// `classic`, `lean`, or the instructions themselves, each as often as it should be drawn.
    alphabet: String,
    /// The share of cells that are not spaces in new code, and in a mutation.
    fill: f64,
    mutation_fill: f64,
    /// The longest side of a mutated box.
    mutation_side: usize,
    rules: Rules,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dimensions: 3,
            side: 4,
            resize: 0.1,
            alphabet: "classic".to_owned(),
            fill: 0.9,
            mutation_fill: 0.7,
            mutation_side: LONGEST_SIDE,
            rules: Rules::default(),
        }
    }
}

struct Critters {
    settings: Settings,
    game: Description,
    alphabet: Vec<u8>,
    longest_side: usize,
    start: Option<Genes>,
}

pub fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Species>> {
    let (game, start) = (blueprint.game, blueprint.own_start::<Critter>()?);
    let mut settings: Settings = settings::decode(blueprint.settings.clone())?;
    if let Some(start) = start {
        (settings.dimensions, settings.side) = (start.code.dimensions, start.code.side);
        settings.rules.mirrored |= start.rules.mirrored;
    }
    let Settings { dimensions, side, rules, .. } = settings;
    within("dimensions", dimensions, 1..=MOST_DIMENSIONS)?;
    within("side", side, 1..=LONGEST_SIDE)?;
    within("mutation_side", settings.mutation_side, 1..=LONGEST_SIDE)?;
    within("resize", settings.resize, 0.0..=0.5)?;
    within("fill", settings.fill, 0.0..=1.0)?;
    within("mutation_fill", settings.mutation_fill, 0.0..=1.0)?;
    rules.check().map_err(|error| error.under("rules"))?;
    let viable = |side: usize| match Critter::new(Code::from_fn(dimensions, side, |_| b' '), rules, game)? {
        critter if critter.tokens_at_birth() == 0 => {
            Err(Error::input("the code would take all its tokens at birth"))
        }
        _ => Ok(()),
    };
    viable(side).map_err(|error| error.under("side"))?;
    let longest_side = (side..=LONGEST_SIDE).take_while(|&side| viable(side).is_ok()).last().unwrap_or(side);
    let alphabet = alphabet(&settings.alphabet, dimensions, rules.nearest_moves)
        .map_err(|error| error.under("alphabet"))?;
    let start = start.map(|start| encode(&start.code));
    Ok(Box::new(Critters { settings, game: game.clone(), alphabet, longest_side, start }))
}

fn alphabet(name: &str, dimensions: usize, has_n: bool) -> Result<Vec<u8>> {
    let classic = CLASSIC
        .chars()
        .filter(|&instruction| dimensions > 2 || !"hlm".contains(instruction))
        .chain(has_n.then_some('N'));
    let instructions: String = match name.to_lowercase().as_str() {
        "classic" => classic.collect(),
        "lean" => {
            classic.filter(|&instruction| !NOT_LEAN.contains(instruction)).chain("MM??".chars()).collect()
        }
        _ => name.to_owned(),
    };
    if instructions.is_empty() || !instructions.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        base::refuse!("write `classic`, `lean`, or instructions in printable ASCII");
    }
    Ok(instructions.into_bytes())
}

fn encode(code: &Code) -> Genes {
    Genes::from_code(code.bytes.iter().map(|&byte| byte.into()).collect())
}

impl Critters {
    fn decode(&self, genes: &Genes) -> Code {
        Code::new(self.settings.dimensions, genes.code.iter().map(|&byte| byte as u8).collect())
            .expect("genes are a hypercube")
    }

    fn instruction(&self, fill: f64, rng: &mut Rng) -> u8 {
        if rng.chance(fill) { *rng.pick(&self.alphabet) } else { b' ' }
    }

    /// A box within a cube of this side.
    fn random_box(&self, side: usize, longest: usize, rng: &mut Rng) -> Bounds {
        let mut bounds = Bounds::default();
        for axis in 0..self.settings.dimensions {
            let length = rng.between(1, side.min(longest));
            let first = rng.between(0, side - length);
            (bounds.least[axis], bounds.greatest[axis]) = (first as Cell, (first + length - 1) as Cell);
        }
        bounds
    }
}

fn overwrite(code: &mut Code, area: Bounds, mut byte: impl FnMut(funge::Vector) -> u8) {
    for at in area.positions() {
        code.index(at).into_iter().for_each(|index| code.bytes[index] = byte(at));
    }
}

impl Genome for Critters {
    fn random(&self, rng: &mut Rng) -> Genes {
        encode(&Code::from_fn(self.settings.dimensions, self.settings.side, |_| {
            self.instruction(self.settings.fill, rng)
        }))
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        let (mut child, donor) = (self.decode(first), self.decode(second));
        let area = self.random_box(child.side.min(donor.side), LONGEST_SIDE, rng);
        overwrite(&mut child, area, |at| donor.get(at).unwrap_or(b' '));
        encode(&child)
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        let (mut code, Settings { resize, mutation_fill, mutation_side, .. }) =
            (self.decode(genes), &self.settings);
        let side = match rng.unit() {
            luck if luck < *resize => (code.side + 1).min(self.longest_side),
            luck if luck < 2.0 * resize => (code.side - 1).max(1),
            _ => code.side,
        };
        if side != code.side {
            code = Code::from_fn(code.dimensions, side, |at| {
                code.get(at).unwrap_or_else(|| self.instruction(*mutation_fill, rng))
            });
        }
        let area = self.random_box(side, *mutation_side, rng);
        overwrite(&mut code, area, |_| self.instruction(*mutation_fill, rng));
        *genes = encode(&code);
    }

    fn admits(&self, genes: &Genes) -> bool {
        let is_cube = |side: usize| side.pow(self.settings.dimensions as u32) == genes.code.len();
        (1..=self.longest_side).any(is_cube) && genes.code.iter().all(|&byte| byte < 256)
    }
}

impl Species for Critters {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        settings::encode(&(self.settings.dimensions, self.settings.rules))
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        Arc::new(
            Critter::new(self.decode(genes), self.settings.rules, &self.game).expect("no side is too long"),
        )
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }
}
