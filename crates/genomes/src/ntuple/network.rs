//! The finished player: a shape and its integer weights.

use std::sync::Arc;

use arena::ranker::{Ranker, Squares};
use arena::{Batch, Evaluator, Inputs, Lookahead, Player};
use base::text::{counted, table};
use base::{Error, Result, settings};
use games::{Description, Placements, diagram};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::rows;
use super::shape::{Plan, Shape, Shortcut};
use crate::Model;
use crate::export::Export;
use crate::numbers::{check_scale, quantise, readable, to_real};
use crate::picture::{Map, Picture, View};

const MOST_TUPLES_LISTED: usize = 64;
const MOST_TUPLES_DRAWN: usize = 36;

pub struct Network {
    pub(super) shape: Arc<Shape>,
    /// A spare weight, which the gather kernel needs, and then bank after bank.
    pub(super) padded: Vec<i16>,
    pub(super) scale: f64,
    /// One for each phase, or none.
    rankers: Vec<Ranker>,
}

impl Network {
    pub(super) fn new(shape: Arc<Shape>, weights: &[f32]) -> Self {
        let (weights, scale) = quantise(weights);
        Self::from_integers(shape, &weights, scale)
    }

    fn from_integers(shape: Arc<Shape>, weights: &[i16], scale: f64) -> Self {
        let ranker = |bank: &[i16]| match shape.shortcut {
            Shortcut::Squares => Some(Ranker::Squares(Box::new(squares(&shape, bank)))),
            Shortcut::Pairs(width) => Some(Ranker::Pairs(super::pairs::compile(&shape, bank, width))),
            Shortcut::None => None,
        };
        let rankers = weights.chunks(shape.bank_size()).filter_map(ranker).collect();
        Self { rankers, ..Self::changeable(shape, weights.iter().copied(), scale) }
    }

    /// A network with no tables derived from its weights, so that they can be changed in place.
    pub(super) fn changeable(shape: Arc<Shape>, weights: impl Iterator<Item = i16>, scale: f64) -> Self {
        Self { shape, padded: std::iter::once(0).chain(weights).collect(), scale, rankers: Vec::new() }
    }

    fn weights(&self) -> &[i16] {
        &self.padded[1..]
    }

    pub(super) fn reals(&self) -> Vec<f32> {
        self.weights().iter().map(|&weight| to_real(weight, self.scale)).collect()
    }

    /// How much more one tuple likes a cell to hold my piece than theirs, or more than less, on average.
    fn effect(&self, bank: &[i16], index: usize, place: usize, game: &Description) -> f64 {
        let (tuple, offset) = (&self.shape.plan.tuples[index], self.shape.offsets[index]);
        let (base, stride) = (
            tuple.digits[place].base as usize,
            tuple.digits[place + 1..].iter().map(|digit| digit.base as usize).product(),
        );
        let is_contested = game.contents.holds_piece(tuple.images[0][place]) && game.seats.len() > 1;
        let (liked, unliked) = if is_contested { (1, 1 + game.contents.kinds) } else { (base - 1, 0) };
        let sum = |content: usize| {
            bank[offset..offset + tuple.entries()]
                .chunks(stride)
                .skip(content)
                .step_by(base)
                .flatten()
                .map(|&weight| f64::from(weight))
                .sum::<f64>()
        };
        (sum(liked) - sum(unliked)) / (tuple.entries() / base) as f64 / self.scale
    }

    /// The same for the whole network, cell by cell.
    fn cell_effects(&self, bank: &[i16], game: &Description) -> Vec<f64> {
        let mut effects = vec![0.0; game.cells.len()];
        for (index, tuple) in self.shape.plan.tuples.iter().enumerate() {
            for place in 0..tuple.digits.len() {
                let effect = self.effect(bank, index, place, game);
                tuple.images.iter().for_each(|image| effects[image[place]] += effect);
            }
        }
        effects
    }
}

fn meaning(game: &Description) -> &'static str {
    if game.contents.pieces > 0 && game.seats.len() > 1 {
        "my piece over theirs"
    } else {
        "a full cell over an empty one"
    }
}

fn squares(shape: &Shape, bank: &[i16]) -> Squares {
    let mut cells = [[0; 3]; 64];
    for (tuple, &offset) in shape.plan.tuples.iter().zip(&shape.offsets) {
        for image in &tuple.images {
            cells[image[0]]
                .iter_mut()
                .zip(&bank[offset..])
                .for_each(|(sum, &weight)| *sum += i32::from(weight));
        }
    }
    Squares::new(cells.into_iter())
}

impl Evaluator for Network {
    fn inputs(&self) -> &Inputs {
        &self.shape.inputs
    }

    fn score(&self, batch: &Batch, values: &mut Vec<f64>) {
        let weights = self.weights();
        for (cells, &to_move) in batch.cells.chunks_exact(self.shape.plan.cells).zip(&batch.to_move) {
            let mut sum = 0;
            self.shape.visit(cells, to_move, |index| sum += i32::from(weights[index]));
            values.push(sum.into());
        }
    }

    fn score_placements(&self, placements: &Placements, values: &mut [i32; 64]) {
        let Plan { phases, clock, .. } = &self.shape.plan;
        let pieces = || i64::from((placements.mine | placements.theirs).count_ones()) + 1;
        let phase = if *phases == 1 { 0 } else { clock.phase(pieces(), *phases) };
        match self.rankers.get(phase) {
            Some(Ranker::Squares(squares)) => squares.score(placements, values),

            _ => {
                let (patterns, size) = (self.shape.patterns.as_ref(), self.shape.bank_size());
                let bank = &self.padded[phase * size..=(phase + 1) * size];
                patterns.expect("the inputs offer placements").score(bank, placements, values);
                if self.shape.plan.tally > 0 {
                    let [mine, theirs] =
                        [placements.mine, placements.theirs].map(|pieces| pieces.count_ones() as usize);
                    for (value, (_, turned)) in values.iter_mut().zip(placements.iter()) {
                        let turned = turned.count_ones() as usize;
                        *value += self
                            .shape
                            .tallied(mine + turned + 1, theirs - turned)
                            .map(|index| i32::from(bank[index + 1]))
                            .iter()
                            .sum::<i32>();
                    }
                }
            }
        }
    }

    fn ranker(&self, reading: i64) -> Option<&Ranker> {
        self.rankers.get(if self.rankers.len() > 1 {
            self.shape.plan.clock.phase(reading, self.rankers.len())
        } else {
            0
        })
    }

    fn unit(&self) -> f64 {
        self.scale
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    shape: Plan,
    scale: f64,
    weights: Vec<String>,
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let Saved { shape, scale, weights } = settings::decode(saved)?;
    let weights = rows::read(&weights).map_err(|error| error.under("weights"))?;
    check_scale(scale)?;
    let shape = Shape::new(shape, game).map_err(|error| error.under("shape"))?;
    if weights.len() != shape.weights() {
        let mismatch = format!("there are {}, and the shape needs {}", weights.len(), shape.weights());
        return Err(Error::input(mismatch).under("weights"));
    }
    Ok(Arc::new(Network::from_integers(Arc::new(shape), &weights, scale)))
}

impl Model for Network {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn player(self: Arc<Self>, lookahead: Lookahead) -> Player {
        Player::Search(self, lookahead)
    }

    fn inside(&self, arena: &dyn arena::Arena, _: &games::position::Line) -> Result<Vec<Picture>> {
        let (game, Plan { phases, turns, tuples, .. }) = (arena.description(), &self.shape.plan);
        let banks = || self.weights().chunks(self.shape.bank_size()).step_by(*turns);
        let phase = |(bank, phase): (&[i16], usize)| Map {
            title: if *phases == 1 { String::new() } else { format!("Phase {phase}") },
            values: self.cell_effects(bank, game).into_iter().map(Some).collect(),
        };
        // Staggered tilings share their cells, and one stands for them all.
        let distinct =
            (0..tuples.len()).filter(|&index| index == 0 || tuples[index].images != tuples[index - 1].images);
        let tuple = |index: usize| {
            let mut values = vec![None; game.cells.len()];
            for (place, &cell) in tuples[index].images[0].iter().enumerate() {
                values[cell] = Some(
                    banks().map(|bank| self.effect(bank, index, place, game)).sum::<f64>() / *phases as f64,
                );
            }
            Map { title: counted(tuples[index].images.len() as u64, "placing"), values }
        };
        Ok(vec![
            View::Heat { maps: banks().zip(1..).map(phase).collect() }
                .titled(format!("The average worth of {}", meaning(game))),
            View::Heat { maps: distinct.take(MOST_TUPLES_DRAWN).map(tuple).collect() }
                .titled("The same, tuple by tuple"),
        ])
    }

    fn export(&self, export: &mut Export<'_>) -> Result<String> {
        Ok(super::export::write(self, export))
    }

    fn save(&self, _: &Description) -> Value {
        settings::encode(&Saved {
            shape: self.shape.plan.clone(),
            scale: self.scale,
            weights: rows::write(self.weights()),
        })
    }

    fn describe(&self, game: &Description) -> String {
        let Plan { phases, turns, tuples, .. } = &self.shape.plan;
        let banks = || self.weights().chunks(self.shape.bank_size());
        let mut rows = vec![["tuple", "placings", "lowest", "highest"].map(str::to_owned).to_vec()];
        for (tuple, &offset) in tuples.iter().zip(&self.shape.offsets).take(MOST_TUPLES_LISTED) {
            let weights = || banks().flat_map(|bank| &bank[offset..offset + tuple.entries()]).copied();
            let [lowest, highest] =
                [weights().min(), weights().max()].map(|w| readable(w.unwrap_or(0), self.scale));
            rows.push(vec![tuple.name(game), tuple.images.len().to_string(), lowest, highest]);
        }
        if tuples.len() > MOST_TUPLES_LISTED {
            rows.push(vec![format!("and {} more", tuples.len() - MOST_TUPLES_LISTED)]);
        }
        let mut text = format!(
            "An n-tuple network of {}, {} and {}.\n\n{}",
            counted(tuples.len() as u64, "tuple"),
            counted(*phases as u64, "phase"),
            counted(self.weights().len() as u64, "weight"),
            table(&rows, 1),
        );
        let meaning = meaning(game);
        for (phase, bank) in banks().step_by(*turns).enumerate() {
            let effects = self.cell_effects(bank, game);
            let when =
                if *phases == 1 { String::new() } else { format!(", in phase {} of {phases}", phase + 1) };
            let largest = effects.iter().fold(1e-9, |largest: f64, effect| largest.max(effect.abs()));
            let board =
                diagram::draw(game, |cell| ((100.0 * effects[cell] / largest).round() as i32).to_string());
            text += &format!("\nThe average worth of {meaning}{when} (the largest is 100):\n{board}");
        }
        text
    }
}
