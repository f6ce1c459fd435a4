//! A player that has been found by its name.

use std::sync::Arc;
use std::time::Duration;

use arena::outside;
use base::text::counted;
use base::{Options, Result, refuse};
use genomes::Model;
use search::{Agent, Effort, Incident};

/// Why no recipe may have a player think by the clock while it trains.
pub const NO_CLOCK_IN_TRAINING: &str = "`time` cannot be used in training: moves would depend on the machine's speed, so the run could not be repeated or resumed exactly";

/// How long a bred player thinks against a person, unless it is told.
const A_MOMENT: Duration = Duration::from_millis(300);
/// Where its moves must be repeatable it judges this many positions instead, unless the rules are too slow for that.
const A_MOMENT_IN_NODES: u64 = 100_000;
const LONGEST_MOMENT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Contestant {
    /// The name as the user wrote it.
    pub name: String,
    pub agent: Agent,
    /// The genome, for a player that has one.
    pub model: Option<Arc<dyn Model>>,
    pub warning: Option<String>,
    /// The name of a saved individual, and then its parents'.
    pub lineage: Vec<String>,
    /// Whether it is a bred player or `mcts`, and nothing says how far it searches. Against a person or a clock it then
    /// thinks for as long as suits.
    pub may_think: bool,
}

impl Contestant {
    /// The same player against a person: a bred one thinks for a moment, unless something says how far it searches.
    #[must_use]
    pub fn against_a_person(mut self, is_repeatable: bool) -> Self {
        if self.may_think && self.model.is_some() {
            let effort = match is_repeatable {
                true => Effort::nodes(A_MOMENT_IN_NODES).within(LONGEST_MOMENT),
                false => Effort::time(A_MOMENT),
            };
            self.agent = self.agent.with_effort(effort);
        }
        self
    }

    pub fn incident_lines(&self) -> impl Iterator<Item = String> {
        incident_lines(&self.name, self.agent.incidents())
    }
}

/// Finds the players that a recipe names, for one game.
pub trait FindPlayer {
    fn find(&self, spec: &str) -> Result<Contestant>;

    /// Like [`Self::find`], but a player that cannot make a first move is refused now.
    fn find_ready(&self, spec: &str) -> Result<Contestant>;

    /// Like [`Self::find_ready`], for a player whose games decide what is bred.
    fn find_for_training(&self, spec: &str) -> Result<Contestant> {
        let contestant = self.find_ready(spec)?;
        if contestant.agent.reads_the_clock() {
            refuse!("{NO_CLOCK_IN_TRAINING}; use `nodes` or `sims`");
        }
        Ok(contestant)
    }
}

/// A sentence or two for each way in which a player has misbehaved.
pub fn incident_lines(name: &str, incidents: Vec<Incident>) -> impl Iterator<Item = String> {
    incidents.into_iter().map(move |Incident { what, count, detail }| {
        format!("{name} {what} {}. {detail}", counted(count, "time")).trim_end().to_owned()
    })
}

/// A player's name and its options. The commas in an engine's command line are the engine's.
pub fn split_player(spec: &str) -> (&str, Options) {
    let Some((protocol, _)) = outside::command_of(spec) else { return Options::split(spec) };
    let (name, options) = outside::split_options(protocol, spec);
    (name, Options::split(options).1)
}
