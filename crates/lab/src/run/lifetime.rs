//! Before it is scored, a candidate can learn from games of its own. Its children inherit what it learned,
//! and how it learns.

use std::sync::Arc;

use arena::{Conditions, Fixture, Lesson, Lookahead, Viewpoint};
use base::{Cancel, Result, Stream};
use evolve::{Candidate, Genes};
use genomes::learning::{Teaching, study};

use super::{Play, Setup};
use crate::contest::in_parallel;
use crate::recipe::Learning;

/// A habit can move this far, as a natural logarithm, from what the recipe says.
const MOST_DRIFT: f32 = 1.5;

pub struct School<'a> {
    pub setup: &'a Setup,
    pub play: &'a Play,
    pub learning: &'a Learning,
    pub generation: u64,
    pub cancel: &'a Cancel,
}

impl School<'_> {
    /// The candidates after their lessons.
    pub fn educate(&self, candidates: &[Candidate], stream: Stream) -> Result<Vec<Candidate>> {
        in_parallel(candidates.len(), |index| {
            let (Candidate { genes, group }, stream) = (&candidates[index], stream.at(index as u64));
            let mut rng = stream.purpose("habits").rng();
            let habits = genes.habits.map(|habit| {
                (habit + (self.learning.heredity * rng.normal()) as f32).clamp(-MOST_DRIFT, MOST_DRIFT)
            });
            let learned = Genes {
                habits,
                code: genes.code.clone(),
                lineage: genes.lineage.clone(),
                ..self.live(genes, habits, stream)?
            };
            Ok(Candidate { genes: Arc::new(learned), group: *group })
        })
    }

    fn live(&self, genes: &Genes, habits: [f32; 2], stream: Stream) -> Result<Genes> {
        let Self { setup, play, learning, .. } = self;
        let [eagerness, curiosity] = habits.map(|habit| libm::exp(habit.into()));
        let slowdown =
            if learning.decay == 0 { 1.0 } else { 1.0 + self.generation as f64 / learning.decay as f64 };
        let seats = play.seats();
        let teaching = Teaching {
            rate: eagerness * learning.rate / slowdown,
            lambda: learning.lambda,
            is_squashed: seats > 1,
        };
        let mut learner = setup.species.learner(genes).expect("checked when the run was set up");
        let lookahead = Lookahead { depth: learning.depth, ..setup.recipe.player };
        let mut conditions =
            Conditions { noise: (curiosity * play.training.noise).min(1.0), ..play.training.clone() };
        let (mut results, mut lesson, mut draws) =
            (Vec::new(), Lesson::default(), stream.purpose("sparring").rng());
        for trial in 0..learning.games {
            let partner = (!play.partners.is_empty() && draws.chance(learning.sparring))
                .then(|| &draws.pick(&play.partners).player);
            // Against itself, rotating the seats would only repeat the game.
            let seat = if partner.is_some() { draws.below(seats) } else { 0 };
            conditions.seat = Some(seat);
            let player = learner.player(lookahead);
            let fixture = Fixture {
                record: true,
                cancel: self.cancel,
                ..Fixture::new(&player, partner.unwrap_or(&player), &conditions, stream)
            };
            play.arena.play(&fixture, trial..trial + 1, &mut results)?;
            drop(player);
            if partner.is_some() && seats > 1 {
                let studies_a_win = stream.purpose("wins").at(trial).rng().chance(learning.wins_studied);
                results.retain(|game| game.share < 1.0 || studies_a_win);
            }
            // Unless each seat has its own view, one seat's views serve for both.
            let owners = if partner.is_none() && learner.inputs().viewpoint == Viewpoint::Own {
                0..seats
            } else {
                seat..seat + 1
            };
            for (game, owner) in
                results.iter().flat_map(|game| owners.clone().map(move |owner| (game, owner)))
            {
                let transcript = game.transcript.as_ref().expect("the fixture keeps moves");
                play.arena.review(transcript, learner.inputs(), owner, partner.is_some(), &mut lesson)?;
                let worth = setup.recipe.training.worth(game, owner, seats);
                study(
                    &mut *learner,
                    &lesson,
                    owner,
                    if teaching.is_squashed { 2.0 * worth - 1.0 } else { worth },
                    teaching,
                );
            }
            results.clear();
        }
        Ok(learner.into_genes())
    }
}
