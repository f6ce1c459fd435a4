//! The errors that a network makes in fresh games, which are the fitness cases of evolving tuples.
//!
//! The games must be fresh: in those that it has learned from, its own tuples have already taken up the noise.

use base::parallel::in_parallel;
use base::{Result, Stream};
use evolve::Genes;
use genomes::ntuple::evolution::{Errors, Settings};
use search::{Agent, Batch, Examples, Value};

use super::returns;
use super::self_play::Played;
use super::trainer::TdTrainer;
use crate::settings::LearningMethod;

/// Games that are played only for their errors are played this many at a time.
const GAMES_AT_ONCE: u64 = 16;
/// The positions are from at least about this many games, since those of one game tell much the same story.
const MIN_GAMES: usize = 64;

/// Collects one network's errors in the games that it is shown.
#[derive(Clone)]
pub struct ErrorSampler {
    network: Agent,
    wanted: usize,
    lambda: f64,
    seats: usize,
    stream: Stream,
    /// How many games it has been shown.
    games: u64,
    errors: Errors,
    /// Whether it may take several generations to fill. Otherwise its generation goes on until it is full.
    can_wait: bool,
}

/// A row with its value, and the value that it should have had.
struct Miss<'a> {
    batch: &'a Batch,
    row: usize,
    value: Value,
    target: f64,
}

impl ErrorSampler {
    /// Whether it has enough positions. Rules in which games end at once would never give enough, so games count too.
    pub fn is_full(&self) -> bool {
        self.errors.positions() >= self.wanted || self.games >= self.wanted as u64
    }

    pub fn errors(&self) -> &Errors {
        &self.errors
    }

    pub(super) fn needs_games_now(&self) -> bool {
        !self.can_wait && !self.is_full()
    }

    pub(super) fn observe(&mut self, games: &[Played]) -> Result<()> {
        if self.is_full() {
            return Ok(());
        }
        let of_games = in_parallel(games.len(), |index| {
            let game = self.games + index as u64;
            let misses = self.misses(&games[index]);
            let stride = 1 + misses.len() * MIN_GAMES / self.wanted;
            let skipped = self.stream.at(game).rng().below(stride);
            let mut errors = Errors::default();
            for &Miss { batch, row, value, target } in misses.iter().skip(skipped).step_by(stride) {
                errors.push(game, batch, row, value, target, self.seats);
            }
            Ok(errors)
        })?;
        self.errors.append(of_games);
        self.games += games.len() as u64;
        Ok(())
    }

    fn misses<'a>(&self, game: &'a Played) -> Vec<Miss<'a>> {
        let mut misses = Vec::new();
        for episode in &game.episodes {
            let batch = &episode.batch;
            let value_of = |values: &mut Vec<Value>, row: usize, _| values[row].get();
            returns::for_each_example(
                &mut self.values(batch),
                value_of,
                episode,
                self.lambda,
                self.seats,
                |values, example| {
                    misses.push(Miss {
                        batch,
                        row: example.row,
                        value: values[example.row],
                        target: example.target,
                    });
                },
            );
        }
        for Examples { batch, targets } in &game.trees {
            let values = self.values(batch);
            misses.extend(targets.iter().map(|&(row, target)| Miss {
                batch,
                row,
                value: values[row],
                target,
            }));
        }
        misses
    }

    fn values(&self, batch: &Batch) -> Vec<Value> {
        let evaluator = self.network.evaluator().expect("a learner has an evaluator");
        let mut outputs = Vec::new();
        evaluator.score(batch, &mut outputs);
        let value = |(row, output): (usize, f64)| {
            evaluator.inputs().value(batch, row, output / evaluator.unit(), self.seats)
        };
        outputs.into_iter().enumerate().map(value).collect()
    }
}

impl TdTrainer<'_> {
    /// A sampler for the network with these genes, which must not have learned from the games to come.
    ///
    /// If it `may_wait`, it lengthens no generation.
    pub fn error_sampler(
        &self,
        genes: &Genes,
        settings: &Settings,
        may_wait: bool,
        stream: Stream,
    ) -> ErrorSampler {
        ErrorSampler {
            network: self.agent(self.representation.express(genes).policy()),
            wanted: settings.positions_in(self.generation),
            lambda: settings.lambda,
            seats: self.game.description().seats.len(),
            stream,
            games: 0,
            errors: Errors::default(),
            // Only replay shows it the games that are learned from.
            can_wait: may_wait && self.learning.method == LearningMethod::Replay,
        }
    }

    /// Plays the games that a sampler still needs in this generation, and returns how many. With replay there are none.
    pub fn finish_sampling(&self, sampler: &mut ErrorSampler) -> Result<u64> {
        let epsilon = self.epsilon(&self.memory.buffer);
        let stream = sampler.stream.purpose("games");
        let mut games = 0;
        while sampler.needs_games_now() {
            let played =
                self.play_round(&sampler.network, epsilon, true, games..games + GAMES_AT_ONCE, stream)?;
            sampler.observe(&played)?;
            games += GAMES_AT_ONCE;
        }
        Ok(games)
    }
}
