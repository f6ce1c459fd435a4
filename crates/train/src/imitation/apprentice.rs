//! An island's knowledge, and one generation of adding to it.

use std::collections::VecDeque;
use std::sync::Arc;

use base::parallel::in_parallel;
use base::{Result, Stream};
use evolve::{Genes, MethodState};
use genomes::Representation;
use genomes::patterns::{Fitting, Knowledge};
use search::Lookahead;
use serde::{Deserialize, Serialize};

use super::self_play::{Demonstration, Imitator};
use crate::settings::Imitation;

/// However long the run, no more games than this are kept.
const MAX_GAMES: usize = 5000;

/// What an island keeps from one generation to the next. Checkpoints store its fields by name.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Apprentice {
    /// Until there is any, its individuals have that of the run's start.
    knowledge: Option<Arc<Knowledge>>,
    /// The newest games, the oldest first, and how many there have been.
    games: VecDeque<Arc<Demonstration>>,
    played: u64,
    /// The population of register programs, where those are bred.
    programs: Option<MethodState>,
}

impl Apprentice {
    /// The same individual with the island's knowledge, if the genome has such a thing.
    pub fn inform(&self, representation: &dyn Representation, genes: Arc<Genes>) -> Arc<Genes> {
        let Some(patterns) = representation.patterns() else { return genes };
        Arc::new(match &self.knowledge {
            Some(knowledge) => patterns.with_knowledge(&genes, knowledge),
            None => patterns.with_knowledge(&genes, &patterns.knowledge_of(representation.start())),
        })
    }

    /// Goes on from what these genes know, or without any from nothing.
    pub fn adopt(&mut self, representation: &dyn Representation, genes: Option<&Genes>) {
        self.knowledge = representation.patterns().map(|patterns| Arc::new(patterns.knowledge_of(genes)));
    }
}

impl Imitator<'_> {
    /// The apprentice after one generation in which `best` searches. Its genome must be of patterns.
    pub fn imitate(
        &self,
        apprentice: &Apprentice,
        representation: &dyn Representation,
        best: &Genes,
        stream: Stream,
    ) -> Result<Apprentice> {
        let patterns = representation.patterns().expect("checked when the run was set up");
        let agent = genomes::agent(&representation.express(best), Lookahead::default());
        let policy = agent.patterns().expect("the genome is of patterns");
        let Imitation { games, positions, rate, passes, .. } = *self.settings;
        let played = in_parallel(games as usize, |trial| {
            self.demonstrate(policy, stream.purpose("games").at(trial as u64))
        })?;

        let mut next = apprentice.clone();
        next.played += games;
        next.games.extend(played.into_iter().map(Arc::new));
        let kept = (next.played.div_ceil(2).max(2 * games) as usize).min(MAX_GAMES);
        next.games.drain(..next.games.len().saturating_sub(kept));

        let mut drawn: Vec<&Demonstration> = next.games.iter().map(|game| &**game).collect();
        stream.purpose("drawing").rng().shuffle(&mut drawn);
        let mut room = positions;
        drawn.retain(|game| {
            let has_room = room > 0;
            room = room.saturating_sub(game.length());
            has_room
        });
        let lessons = in_parallel(drawn.len(), |index| {
            self.cancel.check()?;
            drawn[index].lessons(self.game, policy)
        })?;
        let lessons: Vec<_> = lessons.into_iter().flatten().collect();
        let known = patterns.knowledge_of(Some(best));
        let learned =
            patterns.imitate(&known, &lessons, Fitting { rate, passes }, &mut next.programs, stream)?;
        next.knowledge = Some(Arc::new(learned));
        Ok(next)
    }
}
