//! Whether a critter reads the board: how often it chooses otherwise when the board is hidden from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use arena::{AnyGame, Conditions, MatchConfig, matches};
use base::text::{counted, percent};
use base::{Result, Rng, Stream};
use search::{Agent, Bot, BotFactory, Observation};

use super::program::Critter;
use super::rules::Rules;

const GAMES: u64 = 40;

pub fn blinded(critter: &Critter) -> Critter {
    let rules = Rules { blind: true, ..critter.rules };
    Critter::in_world(critter.code.clone(), rules, critter.world.clone()).expect("it fits where it did")
}

/// Gives bots that play as the critter does, and count where its blinded twin would not.
struct Comparison {
    sighted: Critter,
    blind: Critter,
    choices: AtomicU64,
    changes: AtomicU64,
}

struct Twins<'a> {
    comparison: &'a Comparison,
    sighted: Box<dyn Bot + 'a>,
    blind: Box<dyn Bot + 'a>,
}

impl BotFactory for Comparison {
    fn begin(&self, seat: usize) -> Result<Box<dyn Bot + '_>> {
        Ok(Box::new(Twins {
            comparison: self,
            sighted: self.sighted.begin(seat)?,
            blind: self.blind.begin(seat)?,
        }))
    }
}

impl Bot for Twins<'_> {
    fn wants_landings(&self) -> bool {
        self.sighted.wants_landings()
    }

    fn choose(&mut self, observation: &Observation<'_>, rng: &mut Rng) -> Result<Option<usize>> {
        // With the same lots, only the board can part them.
        let unseen = self.blind.choose(observation, &mut rng.clone())?;
        let chosen = self.sighted.choose(observation, rng)?;
        if observation.legal.len() > 1 {
            self.comparison.choices.fetch_add(1, Ordering::Relaxed);
            self.comparison.changes.fetch_add(u64::from(chosen != unseen), Ordering::Relaxed);
        }
        Ok(chosen)
    }
}

/// A sentence on whether the board matters to the critter, from games against a random player.
pub fn describe(critter: &Critter, arena: &dyn AnyGame) -> Result<String> {
    let (choices, changes) = Default::default();
    let comparison =
        Arc::new(Comparison { sighted: critter.clone(), blind: blinded(critter), choices, changes });
    let agent = Agent::bot(comparison.clone());
    let conditions = Conditions::new(0.0, 0);
    matches::play(arena, &MatchConfig::new(&agent, Agent::random(), &conditions, Stream::new(1)), GAMES)?;
    let [choices, changes] =
        [&comparison.choices, &comparison.changes].map(|count| count.load(Ordering::Relaxed));
    let sample = counted(choices, "choice");
    Ok(if changes == 0 {
        let reads_no_cell = critter.lanes().is_some_and(|program| program.places.is_empty());
        let limit = if reads_no_cell { "" } else { " to any effect that was seen" };
        format!(
            "It does not read the board{limit}: hiding the board changed none of {sample} against random.\n"
        )
    } else {
        let share = percent(changes as f64 / choices as f64);
        format!("It reads the board: hiding the board changed {share} of {sample} against random.\n")
    })
}
