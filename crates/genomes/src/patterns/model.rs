//! A player of patterns as a model: how it is saved and loaded. Features go by name, so a file fits any board that has them.

use std::sync::Arc;

use arena::AnyGame;
use base::{Error, Result, names, refuse, settings, under, within};
use games::Description;
use games::position::Line;
use search::Policy;
use search::patterns::{Adviser, PatternPolicy, Vocabulary};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::knowledge::{Knowledge, MAX_LARGE_SHAPES, MAX_WEIGHT, rounded};
use super::{describe, notation, tuning};
use crate::Model;
use crate::picture::Picture;
use crate::registers::{self, Program};

pub struct PatternModel {
    /// A value for each of [`tuning::parts`].
    pub(super) tuning: Vec<f32>,
    pub(super) knowledge: Knowledge,
    pub(super) program: Option<Arc<Program>>,
    pub(super) policy: Arc<PatternPolicy>,
}

/// Each table has a number for each name or shape. A weight that is left out is 0.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Saved {
    tuning: Map<String, Value>,
    features: Map<String, Value>,
    large_shapes: Map<String, Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    program: Vec<String>,
    shapes: Map<String, Value>,
}

impl PatternModel {
    pub(super) fn new(
        vocabulary: Arc<Vocabulary>,
        tuning: Vec<f32>,
        mut knowledge: Knowledge,
        game: &Description,
    ) -> Self {
        knowledge.weights.iter_mut().for_each(|weight| *weight = rounded(*weight) as f32);
        let Knowledge { weights, large_shapes, program } = knowledge.clone();
        let program = (!program.is_empty()).then(|| Arc::new(registers::adviser(&program, game)));
        let adviser = program.clone().map(|program| program as Arc<dyn Adviser>);
        let policy =
            Arc::new(PatternPolicy::new(vocabulary, weights, large_shapes, adviser, tuning::tuning(&tuning)));
        Self { tuning, knowledge, program, policy }
    }

    /// How many large shapes it has, and whether it has a program.
    pub fn evolved_parts(&self) -> (usize, bool) {
        (self.knowledge.large_shapes.len(), self.program.is_some())
    }

    /// Each feature that has a name and a weight.
    pub(super) fn features(&self) -> impl Iterator<Item = (String, f32)> {
        let named = self.policy.vocabulary.names.iter().cloned().zip(self.knowledge.weights.iter().copied());
        named.filter(|&(_, weight)| weight != 0.0)
    }

    pub(super) fn large_shapes(&self) -> impl Iterator<Item = (String, f32)> {
        let weights = &self.knowledge.weights[self.policy.vocabulary.shape_features().end..];
        self.knowledge
            .large_shapes
            .iter()
            .map(|&shape| notation::write_large(shape))
            .zip(weights.iter().copied())
    }

    pub(super) fn named_tuning(&self) -> impl Iterator<Item = (String, f32)> {
        tuning::parts(&self.policy.vocabulary)
            .into_iter()
            .map(|(name, _)| name.to_owned())
            .zip(self.tuning.iter().copied())
    }
}

fn to_table(numbers: impl Iterator<Item = (String, f32)>) -> Map<String, Value> {
    numbers.map(|(name, number)| (name, rounded(number).into())).collect()
}

/// Gives `take` each name of a table with its number.
fn read_table(table: &Map<String, Value>, mut take: impl FnMut(&str, f64) -> Result<()>) -> Result<()> {
    for (name, value) in table {
        let Some(number) = value.as_f64() else { refuse!("`{}` must have a number", names::clip(name)) };
        take(name, number)?;
    }
    Ok(())
}

fn weight(name: &str, number: f64) -> Result<f32> {
    let limit = f64::from(MAX_WEIGHT);
    within(&names::clip(name), number, -limit..=limit).map(|()| number as f32)
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let saved: Saved = settings::decode(saved)?;
    let vocabulary = Arc::new(Vocabulary::of(game)?);

    let parts = tuning::parts(&vocabulary);
    let known: Vec<&str> = parts.iter().map(|&(name, _)| name).collect();
    let mut values = tuning::values(&vec![0.0; parts.len()]);
    read_table(&saved.tuning, |name, number| {
        let index = names::find("name", name, &known)?;
        values[index] = number as f32;
        within(known[index], number, parts[index].1.clone())
    })
    .map_err(under("tuning"))?;

    let mut knowledge = Knowledge::blank(&vocabulary);
    let Knowledge { weights, large_shapes, program } = &mut knowledge;
    read_table(&saved.features, |name, number| {
        weights[1 + names::find("feature", name, &vocabulary.names[1..])?] = weight(name, number)?;
        Ok(())
    })
    .map_err(under("features"))?;
    read_table(&saved.shapes, |text, number| {
        let Some(shape) = vocabulary.shapes.find(notation::read_small(text)?) else {
            refuse!("{} cannot have the shape `{}`; remove it", game.name, names::clip(text));
        };
        if std::mem::replace(&mut weights[vocabulary.names.len() + shape], weight(text, number)?) != 0.0 {
            refuse!(
                "the shape `{}` is an earlier one, turned or mirrored; keep one of them",
                names::clip(text)
            );
        }
        Ok(())
    })
    .map_err(under("shapes"))?;
    if saved.large_shapes.len() > MAX_LARGE_SHAPES {
        return Err(Error::input(format!("there may be {MAX_LARGE_SHAPES} at most")).under("large_shapes"));
    }
    read_table(&saved.large_shapes, |text, number| {
        large_shapes.push(notation::read_large(text)?);
        weights.push(weight(text, number)?);
        Ok(())
    })
    .map_err(under("large_shapes"))?;
    *program = registers::read_genes(&saved.program, "program")?;
    Ok(Arc::new(PatternModel::new(vocabulary, values, knowledge, game)))
}

impl Model for PatternModel {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn policy(self: Arc<Self>) -> Policy {
        Policy::from_patterns(self.policy.clone())
    }

    fn save(&self, _: &Description) -> Value {
        let vocabulary = &self.policy.vocabulary;
        let shapes =
            vocabulary.shapes.examples.iter().zip(&self.knowledge.weights[vocabulary.shape_features()]);
        let shapes = shapes
            .filter(|&(_, &weight)| weight != 0.0)
            .map(|(&shape, &weight)| (notation::write_small(shape), weight));
        settings::encode(&Saved {
            tuning: to_table(self.named_tuning()),
            features: to_table(self.features()),
            large_shapes: to_table(self.large_shapes()),
            program: self.program.as_deref().map_or_else(Vec::new, Program::written_atoms),
            shapes: to_table(shapes),
        })
    }

    /// Its integers are its weights in thousandths, as a player file has them.
    fn rounded(&self, step: i32, game: &Description) -> Option<Arc<dyn Model>> {
        let mut knowledge = self.knowledge.clone();
        let step = step as f32 / 1000.0;
        knowledge.weights.iter_mut().for_each(|weight| *weight = (*weight / step).round() * step);
        Some(Arc::new(Self::new(self.policy.vocabulary.clone(), self.tuning.clone(), knowledge, game)))
    }

    fn describe(&self, game: &Description) -> String {
        describe::text(self, game)
    }

    fn describe_in_play(&self, arena: &dyn AnyGame) -> Result<String> {
        Ok(format!("{}\n{}", self.describe(arena.description()), describe::policy_in_play(self, arena)?))
    }

    fn inside(&self, arena: &dyn AnyGame, sample: &Line) -> Result<Vec<Picture>> {
        describe::pictures(self, arena, sample)
    }
}
