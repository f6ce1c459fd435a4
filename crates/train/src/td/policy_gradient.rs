//! The method `policy-gradient`: one generation of it, at the rates of that generation.

use base::{Result, Stream, refuse};
use evolve::Genes;
use games::secrets::Survey;

use super::trainer::{Experience, Rates, TdTrainer, Trained};
use crate::policy_gradient::{Course, Critic, CriticState, Steps, learn_exactly};
use crate::settings::NOT_SMALL;

impl TdTrainer<'_> {
    pub(super) fn learn_by_policy_gradient(
        &self,
        genes: &Genes,
        rates: Rates,
        stream: Stream,
    ) -> Result<Trained> {
        let settings = self.learning.gradient_settings();
        let survey = self.game.description().survey.get().expect("checked when the run was set up");
        let age = 1.0 + self.decay();
        // Only a sampled gradient has noise for smaller steps to even out.
        let slowing = if settings.exact { 1.0 } else { age.sqrt() };
        let steps = Steps {
            round: settings.round,
            rate: rates.learning * self.learning.rate / slowing,
            critic_rate: 1.0 / slowing,
            lambda: self.learning.lambda,
            entropy: settings.entropy / libm::pow(age, settings.cooling),
            magnet: settings.magnet,
            epsilon: (rates.epsilon * self.conditions.noise).min(1.0),
        };
        if settings.exact {
            return self.learn_over_whole_game(genes, survey, &steps);
        }
        let critic = Critic::new(survey, settings.critic)?;
        let mut critic = critic.learner(&self.memory.critic, stream.purpose("critic"));
        let mut policy = self.batch_learner(genes, true);
        let course = Course {
            game: self.game,
            survey,
            partner: &|trial| self.draw_partner(&mut stream.purpose("sparring").at(trial).rng()),
            openings: &self.conditions.openings,
            steps,
            stream,
            cancel: self.cancel,
        };
        let totals = course.teach(&mut *policy, &mut *critic, 0..self.learning.games, settings.plies)?;
        let score = totals.payoff / totals.games as f64;
        let experience = Experience { episodes: Vec::new(), score, critic: Some(CriticState::of(critic)) };
        Ok(Trained {
            learned: policy.finish(),
            games: totals.games,
            largest_result: 1.0,
            experience: Some(experience),
        })
    }

    /// A step goes through every game that there can be, and counts as so many.
    fn learn_over_whole_game(&self, genes: &Genes, survey: &Survey, steps: &Steps) -> Result<Trained> {
        let Some(whole) = self.game.whole_game(self.cancel)? else { refuse!("{NOT_SMALL}") };
        let mut policy = self.representation.learner(genes).expect("checked when the run was set up");
        let count = self.learning.games.div_ceil(whole.games());
        let score = learn_exactly(whole, survey, &mut *policy, steps, count, self.cancel)?;
        let experience = Some(Experience { episodes: Vec::new(), score, critic: None });
        Ok(Trained {
            learned: policy.finish(),
            games: count * whole.games(),
            largest_result: 1.0,
            experience,
        })
    }
}
