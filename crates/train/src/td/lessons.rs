//! Learning one round of games with replay, as batches of lessons.

use std::sync::{Arc, OnceLock};

use arena::episode::Episode;
use base::{Result, Rng, parallel};
use genomes::learning::{BatchLearner, ValueFunction};
use search::{Batch, Examples};

use super::memory::ReplayBuffer;
use super::trainer::TdTrainer;
use super::{returns, tree};
use crate::settings::ReplaySettings;

/// Where examples are shuffled, a lesson has this many. Elsewhere it is one game's.
const SHUFFLED_LESSON: usize = 8;
/// Their targets are worked out for this many games at a time, for each lesson of a batch.
const GAMES_A_LESSON: usize = 4;
/// A batch of games is held in memory with every look-up, so it has fewer if they would have more examples than this.
const MAX_ROWS: usize = 50_000;
const FREED_AT_ONCE: usize = 16;

/// Games that wait to be learned from.
#[derive(Default)]
pub struct Round {
    /// How many were played without search.
    pub games: u64,
    pub episodes: Vec<Arc<Episode>>,
    pub trees: Vec<Examples>,
}

/// A position with its target, and the rate at which to learn it.
#[derive(Clone, Copy)]
struct Example<'a> {
    batch: &'a Batch,
    row: usize,
    target: f64,
    rate: f64,
}

/// What one game has to teach.
enum Source<'a> {
    Episode(&'a Episode),
    Tree(&'a Examples),
}

impl Source<'_> {
    fn rows(&self) -> usize {
        match self {
            Self::Episode(episode) => episode.steps.len(),
            Self::Tree(tree) => tree.targets.len(),
        }
    }
}

impl TdTrainer<'_> {
    /// Learns from a round's games, and from some episodes out of the buffer.
    pub(super) fn learn_round(
        &self,
        learner: &mut dyn BatchLearner,
        round: Round,
        buffer: &ReplayBuffer,
        rate: f64,
        rng: &mut Rng,
    ) -> Result<()> {
        self.learn_games(learner, &round, buffer, rate, rng)?;
        // Where games are short, even freeing them on one thread would hold up the others.
        let Round { mut episodes, .. } = round;
        parallel::map(episodes.chunks_mut(FREED_AT_ONCE), |episodes| {
            episodes.iter_mut().filter_map(Arc::get_mut).for_each(|episode| *episode = Episode::default());
        });
        Ok(())
    }

    fn learn_games(
        &self,
        learner: &mut dyn BatchLearner,
        round: &Round,
        buffer: &ReplayBuffer,
        rate: f64,
        rng: &mut Rng,
    ) -> Result<()> {
        let ReplaySettings { replay, batch, .. } = self.learning.replay_settings();
        let replayed = buffer.sample(round.games * replay, rng);
        let episodes = round.episodes.iter().chain(&replayed).map(|episode| Source::Episode(episode));
        let mut sources: Vec<Source<'_>> = episodes.chain(round.trees.iter().map(Source::Tree)).collect();
        if !learner.needs_shuffling() {
            let rows: usize = sources.iter().map(Source::rows).sum();
            let batch = batch.min(MAX_ROWS * sources.len() / rows.max(1)).max(1);
            return self.in_batches(learner, &sources, batch, |model, source| {
                self.for_each_example(model, source, rate, true, |model, example| {
                    self.learn_example(model, example)
                });
            });
        }
        if batch == 1 {
            return self.learn_shuffled(learner, &sources, rate, rng);
        }
        // A result travels back through a game only as fast as the targets are worked out afresh.
        rng.shuffle(&mut sources);
        evenly(&sources, GAMES_A_LESSON * batch)
            .try_for_each(|sources| self.learn_shuffled(learner, sources, rate, rng))
    }

    fn learn_example(
        &self,
        model: &mut dyn ValueFunction,
        Example { batch, row, target, rate }: Example<'_>,
    ) {
        tree::learn(model, batch, row, target, rate, self.game.description().seats.len());
    }

    /// Works out the targets of some games, and then learns them in random order.
    fn learn_shuffled(
        &self,
        learner: &mut dyn BatchLearner,
        sources: &[Source<'_>],
        rate: f64,
        rng: &mut Rng,
    ) -> Result<()> {
        let found: Vec<OnceLock<Vec<Example<'_>>>> = sources.iter().map(|_| OnceLock::new()).collect();
        learner.learn(sources.len(), &|index, model| {
            found[index].get_or_init(|| {
                let mut examples = Vec::new();
                self.for_each_example(model, &sources[index], rate, false, |_, example| {
                    examples.push(example)
                });
                examples
            });
            self.cancel.check()
        })?;
        let mut examples: Vec<&Example<'_>> = found.iter().flat_map(OnceLock::get).flatten().collect();
        rng.shuffle(&mut examples);
        let lessons: Vec<_> = examples.chunks(SHUFFLED_LESSON).collect();
        self.in_batches(learner, &lessons, self.learning.replay_settings().batch, |model, lesson| {
            lesson.iter().for_each(|&&example| self.learn_example(model, example));
        })
    }

    /// Teaches all the lessons in order, a batch at a time.
    fn in_batches<T: Sync>(
        &self,
        learner: &mut dyn BatchLearner,
        lessons: &[T],
        batch: usize,
        teach: impl Fn(&mut dyn ValueFunction, &T) + Sync,
    ) -> Result<()> {
        for batch in evenly(lessons, batch) {
            learner.learn(batch.len(), &|index, model| {
                teach(model, &batch[index]);
                self.cancel.check()
            })?;
        }
        Ok(())
    }

    /// Calls `visit` with each example of a game, under the model as it then is. `learns` says whether that takes a step.
    fn for_each_example<'a>(
        &self,
        model: &mut dyn ValueFunction,
        source: &Source<'a>,
        rate: f64,
        learns: bool,
        mut visit: impl FnMut(&mut dyn ValueFunction, Example<'a>),
    ) {
        let seats = self.game.description().seats.len();
        match *source {
            Source::Episode(episode) => {
                let batch = &episode.batch;
                let value_of = |model: &mut (dyn ValueFunction + '_), row, was_visited: bool| {
                    let output = if was_visited && learns {
                        model.evaluate_again(batch, row)
                    } else {
                        model.evaluate(batch, row)
                    };
                    model.inputs().value(batch, row, output, seats).get()
                };
                let lambda = self.learning.lambda;
                returns::for_each_example(model, value_of, episode, lambda, seats, |model, example| {
                    model.link(lambda * example.link, (1.0 - lambda) * example.link);
                    visit(model, Example { batch, row: example.row, target: example.target, rate });
                });
            }
            Source::Tree(Examples { batch, targets }) => {
                for &(row, target) in targets {
                    visit(model, Example { batch, row, target, rate: rate * self.rate_for_trees() });
                }
            }
        }
    }
}

/// A list in parts of nearly equal length, which is about `length` or more.
fn evenly<T>(list: &[T], length: usize) -> impl Iterator<Item = &[T]> {
    let parts = (list.len() / length).max(1);
    list.chunks(list.len().div_ceil(parts).max(1))
}
