//! The method `replay`: one learner with adaptive steps, fed by games on all threads and by experience replay
//! (Lin, 1992).
//!
//! Games come in rounds. While one round is played with a copy of the weights, the round before it is learned, so
//! the result does not depend on the threads.

use base::{Result, Stream, parallel};
use evolve::Genes;

use super::errors::ErrorSampler;
use super::lessons::Round;
use super::memory::Memento;
use super::self_play::Played;
use super::trainer::{Experience, Rates, TdTrainer, Trained};

impl TdTrainer<'_> {
    pub(super) fn learn_with_replay(
        &self,
        genes: &Genes,
        rates: Rates,
        mut sampler: Option<&mut ErrorSampler>,
        stream: Stream,
    ) -> Result<Trained> {
        let learning = self.learning;
        let settings = learning.replay_settings();
        let mut learner = self.batch_learner(genes, settings.batch > 1);
        let rate = rates.learning * learning.rate / (1.0 + 3.0 * self.decay()).sqrt();
        let mut buffer = self.memory.buffer.clone();
        let mut rng = stream.purpose("replay").rng();

        let mut waiting = Round::default();
        let mut experience = Experience { episodes: Vec::new(), score: 0.0, critic: None };
        let mut largest_result: f64 = 0.0;
        let mut games = 0;
        let mut plies = 0;
        loop {
            let trials = if games < learning.games && plies < settings.plies {
                games..learning.games.min(games + settings.round)
            } else if sampler.as_ref().is_some_and(|sampler| sampler.needs_games_now()) {
                // These games are needed anyway, and may as well be learned from.
                games..games + settings.round
            } else {
                break;
            };
            games = trials.end;
            let agent = self.agent(learner.policy());
            let epsilon = rates.epsilon * self.epsilon(&buffer);
            // Epsilon follows from the length of the episodes, so there must be some first.
            let may_search = buffer.mean_length().is_some();
            let (learned, played) = parallel::join(
                || self.learn_round(&mut *learner, std::mem::take(&mut waiting), &buffer, rate, &mut rng),
                || -> Result<_> {
                    let played = self.play_round(&agent, epsilon, may_search, trials, stream)?;
                    sampler.as_mut().map_or(Ok(()), |sampler| sampler.observe(&played))?;
                    Ok(played)
                },
            );
            for Played { share, plies: played_plies, worth, episodes, trees } in played? {
                // Each position that a search expands costs what a ply does without search.
                plies += trees.iter().map(|tree| tree.batch.rows()).sum::<usize>().max(played_plies) as u64;
                largest_result = largest_result.max(share.abs());
                experience.score += worth;
                waiting.games += u64::from(trees.is_empty());
                waiting.episodes.extend(episodes);
                waiting.trees.extend(trees);
            }
            learned?;
            for episode in &waiting.episodes {
                let memento = Memento {
                    length: episode.steps.len(),
                    episode: (settings.replay > 0).then(|| episode.clone()),
                };
                buffer.add(memento.clone());
                experience.episodes.push(memento);
            }
        }
        self.learn_round(&mut *learner, waiting, &buffer, rate, &mut rng)?;
        experience.score /= games as f64;
        Ok(Trained { learned: learner.finish(), games, largest_result, experience: Some(experience) })
    }
}
