//! Bit strings, for games whose position is one count, such as Nim's pile.
//!
//! Bit n is 1 when the player believes that whoever must move from a count of n loses. It moves to such
//! a count when it can.

use std::sync::Arc;

use arena::{Batch, Evaluator, Inputs, Lookahead, Player, Viewpoint};
use base::{Error, Result, Rng, refuse, settings, within};
use evolve::vector::Crossover;
use evolve::{Genes, Genome};
use games::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::export::{Export, Type};
use crate::picture::{Picture, View};
use crate::{Blueprint, Kind, Model, Species};

pub const KIND: Kind = Kind::new("bits", build, load);

/// A gene is undecided until this share of the population agrees on it.
const AGREEMENT: f64 = 0.9;

fn length_for(game: &Description) -> Result<usize> {
    match game.contents.usual[..] {
        [usual] if game.cells.len() == 1 && game.seats.len() == 2 => Ok(usual.max(1) as usize),
        _ => refuse!(
            "bit strings need a game for two seats whose position is one count, and {} is not one",
            game.name
        ),
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    crossover: Crossover,
    /// The chance that a mutation flips each bit.
    rate: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { crossover: Crossover::OnePoint, rate: 0.002 }
    }
}

struct BitStrings {
    settings: Settings,
    length: usize,
    start: Option<Genes>,
}

fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Species>> {
    let settings: Settings = settings::decode(blueprint.settings.clone())?;
    within("rate", settings.rate, 0.0..=1.0)?;
    let length = length_for(blueprint.game).map_err(|error| error.under("kind"))?;
    let start = blueprint.own_start::<Marks>()?.map(|start| Genes::from_code(start.bits[..length].to_vec()));
    Ok(Box::new(BitStrings { settings, length, start }))
}

/// The share of the population that has each bit set.
fn shares(population: &[&Genes]) -> impl Iterator<Item = f64> {
    let ones = |gene: usize| population.iter().map(|genes| genes.code[gene]).sum::<u32>();
    (0..population[0].code.len()).map(move |gene| f64::from(ones(gene)) / population.len() as f64)
}

impl Genome for BitStrings {
    fn random(&self, rng: &mut Rng) -> Genes {
        Genes::from_code((0..self.length).map(|_| rng.chance(0.5).into()).collect())
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        Genes::from_code(self.settings.crossover.apply(&first.code, &second.code, rng, |a, b| a & b))
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        genes.code.iter_mut().for_each(|bit| *bit ^= u32::from(rng.chance(self.settings.rate)));
    }

    fn admits(&self, genes: &Genes) -> bool {
        genes.code.len() == self.length && genes.code.iter().all(|&bit| bit <= 1)
    }

    fn typical(&self, population: &[&Genes]) -> Option<Genes> {
        Some(Genes::from_code(shares(population).map(|share| (share > 0.5).into()).collect()))
    }
}

impl Species for BitStrings {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        settings::encode(&self.length)
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        Arc::new(Marks::new(genes.code.clone()))
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }

    fn consensus(&self, population: &[&Genes]) -> Option<String> {
        let letter = |share: f64| match share {
            AGREEMENT.. => '1',
            _ if 1.0 - share >= AGREEMENT => '0',
            _ => 'X',
        };
        Some(shares(population).map(letter).collect())
    }
}

struct Marks {
    /// From a count of 1.
    bits: Vec<u32>,
    inputs: Inputs,
}

impl Marks {
    fn new(bits: Vec<u32>) -> Self {
        Self {
            bits,
            inputs: Inputs { viewpoint: Viewpoint::Waiting, cells: true, lead: true, ..Inputs::default() },
        }
    }

    fn text(&self) -> String {
        self.bits.iter().map(u32::to_string).collect()
    }
}

impl Evaluator for Marks {
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    fn score(&self, batch: &Batch, values: &mut Vec<f64>) {
        // A count of 0 has no gene. The rules say whether it is good to leave.
        let is_marked = |(&count, &lead): (&games::Cell, &f64)| match count {
            ..=0 => lead > 0.0,
            _ => self.bits.get(count as usize - 1) == Some(&1),
        };
        values.extend(
            batch.cells.iter().zip(&batch.leads).map(is_marked).map(|marked| if marked { 1.0 } else { -1.0 }),
        );
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    bits: String,
}

fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let (Saved { bits }, needed) = (settings::decode(saved)?, length_for(game)?);
    match bits.chars().map(|bit| bit.to_digit(2)).collect::<Option<Vec<u32>>>() {
        Some(bits) if bits.len() >= needed => Ok(Arc::new(Marks::new(bits))),
        Some(bits) => {
            Err(Error::input(format!("there are {}, and {needed} are needed", bits.len())).under("bits"))
        }
        None => Err(Error::input("write only 0 and 1").under("bits")),
    }
}

impl Model for Marks {
    fn kind(&self) -> &'static str {
        KIND.name
    }

    fn player(self: Arc<Self>, lookahead: Lookahead) -> Player {
        Player::Search(self, lookahead)
    }

    fn inside(&self, _: &dyn arena::Arena, _: &games::position::Line) -> Result<Vec<Picture>> {
        Ok(vec![View::Bits { bits: self.text() }.titled("The counts that it tries to leave, from 1")])
    }

    fn export(&self, export: &mut Export<'_>) -> Result<String> {
        let language = export.code.language;
        let marks = [u32::from(export.last_mover_wins)].into_iter().chain(self.bits.iter().copied());
        let bits =
            export.code.table("bits", Type::Ints, "1 for each count, from 0, that is good to leave.", marks);
        let count = language.at("view", "0");
        Ok(language.choose(
            &language.both(
                &format!("{count} <= {}", self.bits.len()),
                &format!("{} == 1", language.at(&bits, &count)),
            ),
            "1.0",
            "-1.0",
        ))
    }

    fn save(&self, _: &Description) -> Value {
        settings::encode(&Saved { bits: self.text() })
    }

    fn describe(&self, game: &Description) -> String {
        let marked: Vec<String> = (1..)
            .zip(&self.bits)
            .filter(|&(_, &bit)| bit == 1)
            .map(|(count, _)| format!(" {count}"))
            .collect();
        let belief = if marked.is_empty() { " never".to_owned() } else { marked.concat() };
        format!("{}\n\nIt tries to leave the {} at:{belief}\n", self.text(), game.cells[0])
    }
}
