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
    add: f64,
    drop: f64,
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
            add: 0.0,
            drop: 0.0,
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
    Add,
    Drop,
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
        [self.permute, self.permute_substring, self.point_mutation, self.add, self.drop, self.nudge]
    }

    /// Whether programs grow by small edits, and no operator moves an atom.
    fn keep_alignment(&self) -> bool {
        self.add > 0.0 && [self.one_point, self.two_point, self.permute, self.permute_substring] == [0.0; 4]
    }

    fn draw_crossover(&self, rng: &mut Rng) -> Crossover {
        let all = [Crossover::Copy, Crossover::OnePoint, Crossover::TwoPoint, Crossover::Uniform];
        all[rng.weighted(&self.crossovers())]
    }

    fn draw_mutation(&self, rng: &mut Rng) -> Mutation {
        use Mutation::{Add, Drop, Nudge, Permute, PermuteSubstring, Point};
        let all = [Permute, PermuteSubstring, Point, Add, Drop, Nudge];
        all[rng.weighted(&self.mutations())]
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    mode: Mode,
    table: Table,
    /// Whether a move's Coor is where it puts a piece, if it is not named after a cell.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    landings: bool,
    /// The length of a new program.
    atoms: usize,
    /// If given, a new program has about this many live atoms at most, and the rest is room to grow.
    #[serde(skip_serializing_if = "Option::is_none")]
    live_atoms: Option<usize>,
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
            landings: false,
            atoms: 40,
            live_atoms: None,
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
        settings.landings = start.landings;
        settings.max_atoms = settings.max_atoms.max(start.atoms.len());
    }
    within("max_atoms", settings.max_atoms, 1..=MAX_ATOMS)?;
    within("atoms", settings.atoms, 1..=settings.max_atoms)?;
    within("live_atoms", settings.live_atoms.unwrap_or(1), 1..=MAX_ATOMS)?;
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

pub fn encode(atom: &Atom) -> u32 {
    let [a, b] = atom.registers;
    atom.function.code() << REGISTER_BITS | (4 * a + b) as u32
}

/// The atom that a gene stands for, if its function exists.
fn decode(gene: u32) -> Option<Atom> {
    let pair = (gene & REGISTER_MASK) as usize;
    Some(Atom { function: by_code(gene >> REGISTER_BITS)?, registers: [pair / 4, pair % 4] })
}

pub fn atoms_of(code: &[u32]) -> Vec<Atom> {
    code.iter().copied().filter_map(decode).collect()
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

    fn edit(
        &self,
        code: &mut Vec<u32>,
        edit: fn(&mut [Atom], Mode, &[&'static Function], &mut Rng),
        rng: &mut Rng,
    ) {
        let mut atoms = atoms_of(code);
        if !atoms.is_empty() {
            edit(&mut atoms, self.settings.mode, &self.functions, rng);
            *code = atoms.iter().map(encode).collect();
        }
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
        let code: Vec<u32> = (0..self.settings.atoms).map(|_| self.any_gene(rng)).collect();
        let Some(most) = self.settings.live_atoms else { return Genes::from_code(code) };
        let mut atoms = atoms_of(&code);
        small_edits::thin(&mut atoms, most, self.settings.mode, &self.functions, rng);
        Genes::from_code(atoms.iter().map(encode).collect())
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
        let code = &mut genes.code;
        match self.settings.rates.draw_mutation(rng) {
            Mutation::Permute => rng.shuffle(code),
            Mutation::PermuteSubstring => {
                let shuffled = stretch(code.len(), rng);
                rng.shuffle(&mut code[shuffled]);
            }
            Mutation::Point => self.mutate_points(code, rng),
            Mutation::Add => self.edit(code, small_edits::add, rng),
            Mutation::Drop => self.edit(code, small_edits::drop, rng),
            Mutation::Nudge => self.edit(code, small_edits::nudge, rng),
        }
    }

    /// Where programs stay aligned, the commonest atom in each place. It has what selection has spread, and none of the
    /// fresh mutations that the luckiest member carries.
    fn typical(&self, population: &[&Genes]) -> Option<Genes> {
        let length = population.first()?.code.len();
        if !self.settings.rates.keep_alignment() || population.iter().any(|genes| genes.code.len() != length)
        {
            return None;
        }
        let commonest = |at: usize| {
            let mut genes: Vec<u32> = population.iter().map(|genes| genes.code[at]).collect();
            genes.sort_unstable();
            let runs = genes.chunk_by(|one, other| one == other);
            runs.max_by_key(|run| run.len()).map(|run| run[0])
        };
        Some(Genes::from_code((0..length).map(commonest).collect::<Option<_>>()?))
    }

    fn admits(&self, genes: &Genes) -> bool {
        (1..=self.settings.max_atoms).contains(&genes.code.len())
            && genes.code.iter().all(|&gene| decode(gene).is_some())
    }

    /// Its atoms. Where small edits keep dead ones as room to grow, only those that are live.
    fn size(&self, genes: &Genes) -> f64 {
        if self.settings.rates.add == 0.0 {
            return genes.code.len() as f64;
        }
        small_edits::count_live(&atoms_of(&genes.code), self.settings.mode) as f64
    }
}

impl Representation for Programs {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        match self.settings.landings {
            true => settings::encode(&(self.settings.mode, "landings")),
            false => settings::encode(&self.settings.mode),
        }
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        let Settings { mode, landings, .. } = self.settings;
        Arc::new(Program::new(mode, landings, atoms_of(&genes.code), &self.game))
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }
}
