//! Breeding register programs with four crossovers, three mutations and three small edits.
//!
//! A gene is a function's code and two registers.

use std::sync::Arc;

use base::{Result, Rng, settings, within};
use evolve::{Genes, Genome};
use games::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::function::Function;
use super::program::{Atom, MAX_ATOMS, Mode, Program};
use super::small_edits;
use super::table::{TABLE, by_code};
use crate::{Blueprint, Model, Representation};

/// The low bits of a gene hold its registers, two bits each.
const REGISTER_BITS: u32 = 4;
const REGISTER_MASK: u32 = (1 << REGISTER_BITS) - 1;

/// The first four share the crossovers, and the rest the mutations, in these proportions.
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
    insert: f64,
    delete: f64,
    nudge: f64,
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
            insert: 0.0,
            delete: 0.0,
            nudge: 0.0,
        }
    }
}

#[derive(Clone, Copy)]
enum Crossover {
    Copy,
    OnePoint,
    TwoPoint,
    Uniform,
}

#[derive(Clone, Copy)]
enum Mutation {
    Permute,
    PermuteSubstring,
    Point,
    Insert,
    Delete,
    Nudge,
}

/// Which functions new atoms are drawn from.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Table {
    Classic,
    /// Those, and the families that Go needs.
    Full,
}

impl Rates {
    fn crossovers(&self) -> [f64; 4] {
        [self.copy, self.one_point, self.two_point, self.uniform]
    }

    fn mutations(&self) -> [f64; 6] {
        [self.permute, self.permute_substring, self.point_mutation, self.insert, self.delete, self.nudge]
    }

    fn draw_crossover(&self, rng: &mut Rng) -> Crossover {
        let all = [Crossover::Copy, Crossover::OnePoint, Crossover::TwoPoint, Crossover::Uniform];
        all[rng.weighted(&self.crossovers())]
    }

    fn draw_mutation(&self, rng: &mut Rng) -> Mutation {
        use Mutation::{Delete, Insert, Nudge, Permute, PermuteSubstring, Point};
        let all = [Permute, PermuteSubstring, Point, Insert, Delete, Nudge];
        all[rng.weighted(&self.mutations())]
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    mode: Mode,
    table: Table,
    /// The length of a new program.
    atoms: usize,
    max_atoms: usize,
    /// How many parts of atoms a point mutation changes, on average.
    points: f64,
    rates: Rates,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::Scorer,
            table: Table::Classic,
            atoms: 40,
            max_atoms: 120,
            points: 4.0,
            rates: Rates::default(),
        }
    }
}

struct Programs {
    settings: Settings,
    game: Description,
    /// The functions of the table that suit the game, and their codes.
    functions: Vec<&'static Function>,
    codes: Vec<u32>,
    start: Option<Genes>,
}

pub fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Representation>> {
    let game = blueprint.game;
    let start = blueprint.own_start::<Program>()?;
    let mut settings: Settings = settings::decode(blueprint.settings.clone())?;
    if let Some(start) = start {
        settings.mode = start.mode;
        settings.max_atoms = settings.max_atoms.max(start.atoms.len());
    }
    within("max_atoms", settings.max_atoms, 1..=MAX_ATOMS)?;
    within("atoms", settings.atoms, 1..=settings.max_atoms)?;
    within("points", settings.points, 0.0..=1e4)?;
    for rate in settings.rates.crossovers().into_iter().chain(settings.rates.mutations()) {
        within("rates", rate, 0.0..=1e6)?;
    }
    let is_offered = |function: &&Function| function.is_classic || settings.table == Table::Full;
    let functions: Vec<&Function> =
        TABLE.iter().filter(is_offered).filter(|function| function.suits(game.grid().is_some())).collect();
    let codes = functions.iter().map(|function| function.code()).collect();
    let start = start.map(|start| Genes::from_code(start.atoms.iter().map(encode).collect()));
    Ok(Box::new(Programs { settings, game: game.clone(), functions, codes, start }))
}

fn encode(atom: &Atom) -> u32 {
    let [a, b] = atom.registers;
    atom.function.code() << REGISTER_BITS | (4 * a + b) as u32
}

/// The atom that a gene stands for, if its function exists.
fn decode(gene: u32) -> Option<Atom> {
    let pair = (gene & REGISTER_MASK) as usize;
    Some(Atom { function: by_code(gene >> REGISTER_BITS)?, registers: [pair / 4, pair % 4] })
}

/// A stretch of a program, which may be empty.
fn stretch(length: usize, rng: &mut Rng) -> std::ops::Range<usize> {
    let one = rng.between(0, length);
    let other = rng.between(0, length);
    one.min(other)..one.max(other)
}

impl Programs {
    fn any_gene(&self, rng: &mut Rng) -> u32 {
        rng.pick(&self.codes) << REGISTER_BITS | rng.below(16) as u32
    }

    /// Edits genes as atoms.
    fn edit(code: &mut Vec<u32>, edit: impl FnOnce(&mut Vec<Atom>)) {
        let mut atoms = code.iter().copied().filter_map(decode).collect();
        edit(&mut atoms);
        *code = atoms.iter().map(encode).collect();
    }

    /// Redraws each atom's registers, and its function, with a small chance.
    fn mutate_points(&self, code: &mut [u32], rng: &mut Rng) {
        let chance = self.settings.points / (2 * code.len()) as f64;
        for gene in code {
            for part in [REGISTER_MASK, !REGISTER_MASK] {
                if rng.chance(chance) {
                    *gene = (*gene & !part) | (self.any_gene(rng) & part);
                }
            }
        }
    }
}

impl Genome for Programs {
    fn random(&self, rng: &mut Rng) -> Genes {
        Genes::from_code((0..self.settings.atoms).map(|_| self.any_gene(rng)).collect())
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        let first = &first.code;
        let second = &second.code;
        let child = match self.settings.rates.draw_crossover(rng) {
            Crossover::Copy => first.clone(),
            Crossover::OnePoint => {
                let head = &first[..rng.between(0, first.len())];
                let tail = &second[rng.between(0, second.len())..];
                [head, tail].concat()
            }
            Crossover::TwoPoint => {
                let replaced = stretch(first.len(), rng);
                let inserted = stretch(second.len(), rng);
                [&first[..replaced.start], &second[inserted], &first[replaced.end..]].concat()
            }
            Crossover::Uniform => (0..first.len().max(second.len()))
                .filter_map(|at| rng.pick(&[first, second]).get(at).copied())
                .collect(),
        };
        let is_allowed = (1..=self.settings.max_atoms).contains(&child.len());
        Genes::from_code(if is_allowed { child } else { first.clone() })
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        let Settings { mode, max_atoms, .. } = self.settings;
        let code = &mut genes.code;
        match self.settings.rates.draw_mutation(rng) {
            Mutation::Permute => rng.shuffle(code),
            Mutation::PermuteSubstring => {
                let shuffled = stretch(code.len(), rng);
                rng.shuffle(&mut code[shuffled]);
            }
            Mutation::Point => self.mutate_points(code, rng),
            Mutation::Insert => {
                if code.len() == max_atoms {
                    code.remove(rng.below(code.len()));
                }
                Self::edit(code, |atoms| small_edits::insert(atoms, mode, &self.functions, rng));
                if code.is_empty() {
                    code.push(self.any_gene(rng));
                }
            }
            Mutation::Delete if code.len() > 1 => _ = code.remove(rng.below(code.len())),
            Mutation::Delete => {}
            Mutation::Nudge => {
                Self::edit(code, |atoms| small_edits::nudge(atoms, mode, &self.functions, rng))
            }
        }
    }

    fn admits(&self, genes: &Genes) -> bool {
        (1..=self.settings.max_atoms).contains(&genes.code.len())
            && genes.code.iter().all(|&gene| decode(gene).is_some())
    }
}

impl Representation for Programs {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        settings::encode(&self.settings.mode)
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        let atoms = genes.code.iter().copied().filter_map(decode).collect();
        Arc::new(Program::new(self.settings.mode, atoms, &self.game))
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }
}
