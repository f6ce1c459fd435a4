//! Breeding register programs with the seven operators. A gene is a function's code and two registers.

use std::sync::Arc;

use base::{Result, Rng, settings, within};
use evolve::{Genes, Genome};
use games::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::program::{Atom, Listing, MOST_ATOMS, Mode};
use super::table::{TABLE, by_code};
use crate::{Blueprint, Model, Species};

const REGISTER_BITS: u32 = 4;
const REGISTER_MASK: u32 = (1 << REGISTER_BITS) - 1;

/// The first four share the crossovers, and the last three the mutations, in these proportions.
#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Rates {
    copy: f64,
    one_point: f64,
    two_point: f64,
    uniform: f64,
    permute: f64,
    permute_substring: f64,
    point_mutation: f64,
}

impl Default for Rates {
    fn default() -> Self {
        Self {
            copy: 1.0,
            one_point: 2.0,
            two_point: 4.0,
            uniform: 1.0,
            permute: 0.1,
            permute_substring: 1.0,
            point_mutation: 9.0,
        }
    }
}

impl Rates {
    fn all(&self) -> [f64; 7] {
        [
            self.copy,
            self.one_point,
            self.two_point,
            self.uniform,
            self.permute,
            self.permute_substring,
            self.point_mutation,
        ]
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    mode: Mode,
    /// Of a new program.
    atoms: usize,
    max_atoms: usize,
    /// How many parts of atoms a point mutation changes, on average.
    points: f64,
    rates: Rates,
}

impl Default for Settings {
    fn default() -> Self {
        Self { mode: Mode::Scorer, atoms: 40, max_atoms: 120, points: 4.0, rates: Rates::default() }
    }
}

struct Programs {
    settings: Settings,
    game: Description,
    /// Of the functions that suit the game.
    codes: Vec<u32>,
    start: Option<Genes>,
}

pub fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Species>> {
    let (game, start) = (blueprint.game, blueprint.own_start::<Listing>()?);
    let mut settings: Settings = settings::decode(blueprint.settings.clone())?;
    if let Some(start) = start {
        (settings.mode, settings.max_atoms) = (start.mode, settings.max_atoms.max(start.atoms.len()));
    }
    within("max_atoms", settings.max_atoms, 1..=MOST_ATOMS)?;
    within("atoms", settings.atoms, 1..=settings.max_atoms)?;
    within("points", settings.points, 0.0..=1e4)?;
    settings.rates.all().into_iter().try_for_each(|rate| within("rates", rate, 0.0..=1e6))?;
    let codes = TABLE
        .iter()
        .filter(|function| function.suits(game.grid().is_some()))
        .map(|function| function.code())
        .collect();
    let gene =
        |&Atom { function, registers: [a, b] }: &Atom| function.code() << REGISTER_BITS | (4 * a + b) as u32;
    let start = start.map(|start| Genes::from_code(start.atoms.iter().map(gene).collect()));
    Ok(Box::new(Programs { settings, game: game.clone(), codes, start }))
}

/// A stretch of a program, which may be empty.
fn stretch(length: usize, rng: &mut Rng) -> std::ops::Range<usize> {
    let (one, other) = (rng.between(0, length), rng.between(0, length));
    one.min(other)..one.max(other)
}

impl Programs {
    fn any_gene(&self, rng: &mut Rng) -> u32 {
        rng.pick(&self.codes) << REGISTER_BITS | rng.below(16) as u32
    }
}

impl Genome for Programs {
    fn random(&self, rng: &mut Rng) -> Genes {
        Genes::from_code((0..self.settings.atoms).map(|_| self.any_gene(rng)).collect())
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        let (first, second) = (&first.code, &second.code);
        let child = match rng.weighted(&self.settings.rates.all()[..4]) {
            0 => first.clone(),
            1 => [&first[..rng.between(0, first.len())], &second[rng.between(0, second.len())..]].concat(),
            2 => {
                let replaced = stretch(first.len(), rng);
                [&first[..replaced.start], &second[stretch(second.len(), rng)], &first[replaced.end..]]
                    .concat()
            }
            _ => (0..first.len().max(second.len()))
                .filter_map(|at| rng.pick(&[first, second]).get(at).copied())
                .collect(),
        };
        Genes::from_code(if (1..=self.settings.max_atoms).contains(&child.len()) {
            child
        } else {
            first.clone()
        })
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        let code = &mut genes.code;
        match rng.weighted(&self.settings.rates.all()[4..]) {
            0 => rng.shuffle(code),
            1 => {
                let shuffled = stretch(code.len(), rng);
                rng.shuffle(&mut code[shuffled]);
            }
            _ => {
                let chance = self.settings.points / (2 * code.len()) as f64;
                for gene in code {
                    for part in [REGISTER_MASK, !REGISTER_MASK] {
                        if rng.chance(chance) {
                            *gene = *gene & !part | self.any_gene(rng) & part;
                        }
                    }
                }
            }
        }
    }

    fn admits(&self, genes: &Genes) -> bool {
        (1..=self.settings.max_atoms).contains(&genes.code.len())
            && genes.code.iter().all(|gene| by_code(gene >> REGISTER_BITS).is_some())
    }
}

impl Species for Programs {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        settings::encode(&self.settings.mode)
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        let atom = |&gene: &u32| {
            Some(Atom {
                function: by_code(gene >> REGISTER_BITS)?,
                registers: [gene as usize >> 2 & 3, gene as usize & 3],
            })
        };
        Arc::new(Listing::new(self.settings.mode, genes.code.iter().filter_map(atom).collect(), &self.game))
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }
}
