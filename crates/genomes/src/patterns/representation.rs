//! Breeding players of patterns. Optimisers see only the tuning, and knowledge is added to what they breed.

use std::ops::Range;
use std::sync::Arc;

use base::{Error, Result, Rng, Stream, settings, under, within};
use evolve::vector::{Space, Variation};
use evolve::{Genes, Genome, MethodState};
use games::Description;
use search::patterns::Vocabulary;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fitting::{Fitting, Lesson};
use super::knowledge::{Knowledge, MAX_LARGE_SHAPES};
use super::model::PatternModel;
use super::{advisers, growth, tuning};
use crate::{Blueprint, Model, Representation, registers};

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// Whether the 3x3 shapes are learned, and whether the other features are.
    shapes: bool,
    features: bool,
    /// The most large shapes that may be grown.
    large_shapes: usize,
    /// Whether a register program is bred, whose ranking of the moves is one more feature.
    program: bool,
    variation: Variation,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shapes: true,
            features: true,
            large_shapes: 200,
            program: false,
            variation: Variation::default(),
        }
    }
}

pub struct Patterns {
    settings: Settings,
    game: Description,
    vocabulary: Arc<Vocabulary>,
    /// That of the tuning.
    space: Space,
    programs: Box<dyn Representation>,
    start: Option<Genes>,
}

pub fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Representation>> {
    let game = blueprint.game;
    let vocabulary = Arc::new(Vocabulary::of(game).map_err(under("kind"))?);
    let start = blueprint.own_start::<PatternModel>()?;
    let mut given = blueprint.settings.clone();
    // Unlike other real genes, these begin at 0 and have a narrow range, even where other keys of theirs are given.
    if let Some(table) = given.as_object_mut().map(|table| table.entry("variation").or_insert(json!({})))
        && let Some(variation) = table.as_object_mut()
    {
        variation.entry("spread").or_insert(0.0.into());
        variation.entry("limit").or_insert(8.0.into());
    }
    let settings: Settings = settings::decode(given)?;
    within("large_shapes", settings.large_shapes, 0..=MAX_LARGE_SHAPES)?;
    if start.is_some_and(|start| !start.knowledge.program.is_empty()) && !settings.program {
        return Err(Error::input("the starting player has a program; set this to true").under("program"));
    }
    let space = Space::new(tuning::parts(&vocabulary).len(), settings.variation.clone())
        .map_err(under("variation"))?;
    let start = start.map(|start| start.knowledge.to_genes(&space.genes(tuning::genes(&start.tuning)).reals));
    let programs = registers::advisers(game)?;
    Ok(Box::new(Patterns { settings, game: game.clone(), vocabulary, space, programs, start }))
}

impl Patterns {
    fn tuned(&self) -> usize {
        self.space.dimensions()
    }

    fn tuning_of(&self, genes: &Genes) -> Genes {
        Genes::from_reals(genes.reals[..self.tuned()].to_vec())
    }

    /// What genes know, which is nothing unless knowledge has been added to them.
    pub fn knowledge_of(&self, genes: Option<&Genes>) -> Knowledge {
        let known = genes.and_then(|genes| Knowledge::of_genes(genes, self.tuned(), &self.vocabulary));
        known.unwrap_or_else(|| Knowledge::blank(&self.vocabulary))
    }

    /// The same individual, with this knowledge in place of any that it had.
    pub fn with_knowledge(&self, genes: &Genes, knowledge: &Knowledge) -> Genes {
        Genes { lineage: genes.lineage.clone(), ..knowledge.to_genes(&genes.reals[..self.tuned()]) }
    }

    /// The features whose weights are not learned.
    fn fixed_features(&self) -> Vec<Range<usize>> {
        let Vocabulary { advice, .. } = &*self.vocabulary;
        let parts = [
            (self.settings.features, 0..advice.start),
            (self.settings.shapes, self.vocabulary.shape_features()),
        ];
        parts.into_iter().filter(|(is_learned, _)| !is_learned).map(|(_, features)| features).collect()
    }

    /// What is known after these lessons, whose features are those of `knowledge`. `programs` is the population of
    /// programs, where there is one.
    pub fn imitate(
        &self,
        knowledge: &Knowledge,
        lessons: &[Lesson],
        fitting: Fitting,
        programs: &mut Option<MethodState>,
        stream: Stream,
    ) -> Result<Knowledge> {
        let mut knowledge = knowledge.clone();
        if lessons.is_empty() {
            return Ok(knowledge);
        }
        fitting.fit(&mut knowledge.weights, lessons, &self.fixed_features(), stream.purpose("fitting"));
        if self.settings.program {
            let breeder = advisers::Breeder {
                game: &self.game,
                vocabulary: &self.vocabulary,
                programs: &*self.programs,
            };
            breeder.breed(&mut knowledge, lessons, programs, stream.purpose("programs"))?;
        }
        if self.settings.large_shapes > 0 {
            growth::grow(
                &mut knowledge,
                lessons,
                &self.vocabulary,
                self.settings.large_shapes,
                stream.purpose("growth"),
            )?;
        }
        Ok(knowledge)
    }
}

impl Genome for Patterns {
    fn random(&self, rng: &mut Rng) -> Genes {
        self.space.random(rng)
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        self.space.cross(&self.tuning_of(first), &self.tuning_of(second), rng)
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        self.space.mutate(genes, rng);
    }

    fn space(&self) -> Option<&Space> {
        Some(&self.space)
    }

    fn admits(&self, genes: &Genes) -> bool {
        let is_bare = genes.reals.len() == self.tuned() && genes.code.is_empty();
        let is_safe = |knowledge: Knowledge| {
            knowledge.program.is_empty() || self.programs.admits(&Genes::from_code(knowledge.program))
        };
        (is_bare || Knowledge::of_genes(genes, self.tuned(), &self.vocabulary).is_some_and(is_safe))
            && self.space.admits(&self.tuning_of(genes))
    }

    fn max_genes(&self) -> usize {
        let large_shapes =
            self.settings.large_shapes.max(self.knowledge_of(self.start.as_ref()).large_shapes.len());
        self.tuned() + self.vocabulary.shape_features().end + 1 + 5 * large_shapes + self.programs.max_genes()
    }

    /// Its large shapes.
    fn size(&self, genes: &Genes) -> f64 {
        genes.code.first().copied().unwrap_or(0).into()
    }
}

impl Representation for Patterns {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        let Settings { shapes, features, program, .. } = self.settings;
        settings::encode(&(shapes, features, program))
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        let tuning = tuning::values(&genes.reals[..self.tuned()]);
        Arc::new(PatternModel::new(
            self.vocabulary.clone(),
            tuning,
            self.knowledge_of(Some(genes)),
            &self.game,
        ))
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }

    fn patterns(&self) -> Option<&Patterns> {
        Some(self)
    }
}
