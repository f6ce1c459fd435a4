//! Rounds of games, each of which gives the policy and the critic one step.
//!
//! While one round is played with a copy of the weights, the round before it is learned, so the result does not depend
//! on the threads.

use std::ops::Range;

use arena::{AnyGame, Openings, Rollouts};
use base::parallel::{self, in_parallel};
use base::{Cancel, Result, Stream};
use games::secrets::Survey;
use genomes::learning::BatchLearner;
use search::{Agent, Evaluator, Lookahead};

use super::gradient::Lesson;
use super::steps::{MAGNET_STEPS, Steps};

/// A round is played and learned in about this many parts.
const PARTS: u64 = 16;

pub struct Course<'a> {
    pub game: &'a dyn AnyGame,
    pub survey: &'a Survey,
    /// For a trial, the learner's one seat and who takes the others, unless it is self-play.
    pub partner: &'a (dyn Fn(u64) -> Option<(usize, &'a Agent)> + Sync),
    pub openings: &'a Openings,
    pub steps: Steps,
    pub stream: Stream,
    pub cancel: &'a Cancel,
}

/// What some games came to.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub games: u64,
    pub plies: u64,
    /// The sum of the learner's payoffs, in its first seat.
    pub payoff: f64,
}

impl Course<'_> {
    /// Plays these trials, and learns from them. It ends early with the round that reaches `max_plies`.
    pub fn teach(
        &self,
        policy: &mut dyn BatchLearner,
        critic: &mut dyn BatchLearner,
        trials: Range<u64>,
        max_plies: u64,
    ) -> Result<Totals> {
        let mut totals = Totals::default();
        let mut waiting = Vec::new();
        let agent = |learner: &dyn BatchLearner| Agent::new(learner.policy(), Lookahead::default());
        let mut magnet = Agent::random().clone();
        while trials.start + totals.games < trials.end && totals.plies < max_plies {
            let first = trials.start + totals.games;
            let round = first..trials.end.min(first + self.steps.round);
            let [current, judge] = [agent(policy), agent(critic)];
            if totals.games.is_multiple_of(MAGNET_STEPS * self.steps.round) {
                magnet = current.clone();
            }
            let evaluators = [&current, &judge, &magnet]
                .map(|agent| agent.evaluator().expect("a learner has an evaluator"));
            let (learned, played) =
                parallel::join(|| self.learn(policy, critic, &waiting), || self.play(evaluators, round));
            learned?;
            waiting = played?;
            for game in waiting.iter().flat_map(|lesson: &Lesson| &lesson.experience.games) {
                let seat = (self.partner)(trials.start + totals.games).map_or(0, |(seat, _)| seat);
                totals.games += 1;
                totals.plies += game.plies as u64;
                totals.payoff += game.payoffs[seat];
            }
        }
        self.learn(policy, critic, &waiting).map(|()| totals)
    }

    fn play(&self, [policy, critic, magnet]: [&dyn Evaluator; 3], trials: Range<u64>) -> Result<Vec<Lesson>> {
        let length = (trials.end - trials.start).div_ceil(PARTS);
        in_parallel((trials.end - trials.start).div_ceil(length) as usize, |part| {
            let first = trials.start + part as u64 * length;
            let experience = self.game.roll_out(&Rollouts {
                policy,
                critic: Some(critic),
                partner: &|trial| (self.partner)(trial),
                openings: self.openings,
                epsilon: self.steps.epsilon,
                stream: self.stream,
                trials: first..trials.end.min(first + length),
                cancel: self.cancel,
            })?;
            Ok(Lesson::new(experience, self.survey, &self.steps, magnet))
        })
    }

    fn learn(
        &self,
        policy: &mut dyn BatchLearner,
        critic: &mut dyn BatchLearner,
        lessons: &[Lesson],
    ) -> Result<()> {
        policy.learn(lessons.len(), &|index, model| {
            let Lesson { experience, errors, .. } = &lessons[index];
            for rows in experience.choices.iter().map(|choice| choice.rows.clone()) {
                model.backward_siblings(&experience.rows, rows.start, &errors[rows], self.steps.rate);
            }
            self.cancel.check()
        })?;
        critic.learn(lessons.len(), &|index, model| {
            let Lesson { experience, returns, .. } = &lessons[index];
            for (row, result) in
                returns.iter().enumerate().filter_map(|(row, result)| Some((row, (*result)?)))
            {
                let value = model.forward(&experience.critic_rows, row);
                model.backward(result - value, self.steps.critic_rate);
            }
            self.cancel.check()
        })
    }
}
