//! The test of the values that were found against the start, on fresh games. It stops once the answer is clear.

use std::time::Instant;

use arena::stats::{Estimate, Moments, mean_interval, share_interval};
use arena::{Counts, Evidence, Summary, Tally};
use base::Result;
use base::text::counted;
use train::{Examination, Outcome, Pacing, START, Test, Thoroughness};

use crate::genome::Values;
use crate::judge::Judge;
use crate::trial::{Form, Trial};

/// It may play as many games as tuning did, or this many if that is more.
const LEAST_LIMIT: u64 = 200;
/// The result is looked at after this many games, or half the limit, and then whenever they have doubled.
const FIRST_LOOK: u64 = 200;
/// The lead that is needed, in standard errors. Values that are no better than the start pass about once in 70 times.
const EARLY_PROOF: f64 = 3.0;
const LAST_PROOF: f64 = 2.33;
/// Fewer trials prove nothing, however alike they are. So many are played even when the time is up.
const LEAST_TRIALS: u64 = 10;

/// The trials so far.
pub struct Bout {
    form: Form,
    /// All that were played, with or without a result.
    pub games: u64,
    pub is_cut_short: bool,
    pub outcome: Outcome,
    /// The fitness of the values and of the start, and the difference.
    scores: [Moments; 2],
    leads: Moments,
    evidence: Evidence,
    /// Whether a referee has turned out to play the same trial every time.
    is_one_trial: bool,
    tallies: [Tally; 2],
}

impl Bout {
    pub fn play(
        judge: &Judge,
        values: [&Values; 2],
        most: Option<u64>,
        examination: &Examination<'_>,
    ) -> Result<Self> {
        let began = Instant::now();
        let (limit, time) = match examination.pacing {
            Pacing::Counts { training_games, .. } => (most.unwrap_or(training_games.max(LEAST_LIMIT)), None),
            Pacing::Clock(_) if most.is_some() && examination.thoroughness != Thoroughness::InTime => {
                (most.unwrap_or(0), None)
            }
            Pacing::Clock(time) => (most.unwrap_or(u64::MAX), Some(time)),
        };
        let mut bout = Self::new(judge.form);
        let size = judge.form.games() as u64;
        let mut next_look = FIRST_LOOK.min(limit / 2).max(LEAST_TRIALS * size);
        let is_in_time =
            |bout: &Self| bout.games < LEAST_TRIALS * size || time.is_none_or(|time| began.elapsed() < time);
        while bout.games < limit && is_in_time(&bout) {
            let first = bout.games / size;
            let last = next_look.min(limit).div_ceil(size).min(first + 2 * base::parallel::threads() as u64);
            let trials: Vec<_> = (first..last).map(|trial| (values, examination.stream.at(trial))).collect();
            let Some(trials) =
                examination.cancel.unless_cancelled(judge.play(&trials, examination.cancel))?
            else {
                bout.is_cut_short = true;
                break;
            };
            bout.games = last * size;
            trials.iter().filter(|trial| judge.form.is_whole(trial)).for_each(|trial| bout.add(trial));
            (examination.progress)(&format!("{} against the start", counted(bout.games, judge.unit())));
            if bout.games >= next_look {
                next_look = 2 * bout.games;
                // Values that are not ahead by half way will hardly be proved in the rest.
                let is_hopeless = bout.games >= limit / 2 && bout.lead() <= 0.0;
                let is_settled = bout.lead().abs() >= EARLY_PROOF || bout.leads.variance() == 0.0;
                if is_settled || is_hopeless {
                    break;
                }
            }
        }
        if judge.lacks_a_seed() && bout.leads.variance() == 0.0 && bout.lead() != 0.0 {
            bout.is_one_trial = bout.repeats_itself(judge, values[1], examination)?;
        }
        bout.outcome = match bout.lead() {
            LAST_PROOF.. => Outcome::Improved,
            lead if lead <= -LAST_PROOF => Outcome::Worse,
            _ => Outcome::NoEvidence,
        };
        Ok(bout)
    }

    /// Whether the start always gets the same against itself. A referee then has no chance in it, where otherwise
    /// trials that all went one way show a great lead.
    fn repeats_itself(
        &mut self,
        judge: &Judge,
        start: &Values,
        examination: &Examination<'_>,
    ) -> Result<bool> {
        let trials = [([start; 2], examination.stream); LEAST_TRIALS as usize];
        let trials =
            examination.cancel.unless_cancelled(judge.play(&trials, examination.cancel))?.unwrap_or_default();
        self.games += (trials.len() * self.form.games()) as u64;
        let firsts: Moments = trials
            .iter()
            .filter_map(|[games, _]| games.iter().find(|game| game.seat == 0))
            .map(|game| game.share)
            .collect();
        Ok(firsts.variance() == 0.0)
    }

    /// How many of the trials are independent.
    fn evidence(&self) -> u64 {
        if self.is_one_trial { 1 } else { self.evidence.count() }
    }

    fn new(form: Form) -> Self {
        let seats = if let Form::Duel { seats } | Form::Crowd { seats } = form { seats } else { 1 };
        Self {
            form,
            games: 0,
            is_cut_short: false,
            outcome: Outcome::NoEvidence,
            scores: Default::default(),
            leads: Moments::default(),
            evidence: Evidence::default(),
            is_one_trial: false,
            tallies: [Tally::new(seats), Tally::new(seats)],
        }
    }

    fn add(&mut self, trial: &Trial) {
        let fitness = self.form.fitness(trial);
        for side in 0..2 {
            self.scores[side].add(fitness[side]);
            if !trial[side].is_empty() {
                self.tallies[side].add(&trial[side]);
            }
        }
        self.leads.add(fitness[0] - fitness[1]);
        self.evidence.add(&[&trial[0], &trial[1]]);
    }

    /// How far the values are ahead of the start, in standard errors.
    fn lead(&self) -> f64 {
        let (estimate, even) = match self.form {
            Form::Solo => (mean_interval(&self.leads, self.evidence()), 0.0),
            _ => (self.score(0), 0.5),
        };
        if self.leads.count() < LEAST_TRIALS || estimate.score == even {
            0.0
        } else {
            (estimate.score - even) / estimate.error()
        }
    }

    fn score(&self, side: usize) -> Estimate {
        match self.form {
            Form::Solo => mean_interval(&self.scores[side], self.evidence()),
            _ => share_interval(&self.scores[side], self.evidence()),
        }
    }

    /// Whether most of its games only repeated others.
    pub fn has_repeats(&self) -> bool {
        2 * self.evidence() < self.leads.count()
    }

    /// The bout as a test of a verdict, unless no trial had a result.
    pub fn test(&self) -> Option<Test> {
        let [own, other] = self.tallies.clone().map(Tally::summary);
        let counts = Counts {
            games: own.counts.games + other.counts.games,
            wins: own.counts.wins + other.counts.losses,
            draws: own.counts.draws + other.counts.draws,
            losses: own.counts.losses + other.counts.wins,
            capped: own.counts.capped + other.counts.capped,
            forfeits: [0, 1].map(|side| own.counts.forfeits[side] + other.counts.forfeits[1 - side]),
        };
        let distinct_games = own.distinct_games + other.distinct_games;
        let summary =
            Summary { counts, distinct_games, independent_games: distinct_games, estimate: self.score(0) };
        let is_solo = self.form == Form::Solo;
        (counts.games > 0).then(|| Test {
            difference: is_solo.then(|| mean_interval(&self.leads, self.evidence())),
            opponent_score: is_solo.then(|| self.score(1)),
            ..Test::new(START, summary)
        })
    }
}
