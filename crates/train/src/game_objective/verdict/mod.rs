//! The verdict on a game's champion: fresh games against the start and the test opponents, and then its level.

mod allowance;
mod bout;
mod exploitability;
mod level;
mod outcome;
mod text;

use std::sync::Arc;

use arena::{AnyGame, Conditions, MatchConfig, matches};
use base::Result;
use base::text::grouped;
use genomes::Model;
use search::{Agent, Effort, Lookahead};

use self::allowance::Allowance;
use self::bout::{Bout, Programme};
use self::exploitability::Exploiter;
use self::level::{FIRST_SIMULATIONS, Ladder};
use self::outcome::{NO_EVIDENCE, sum_up};
pub use self::text::{describe, findings, test_rows};
use crate::objective::{Examination, Thoroughness};
use crate::settings::VerdictSettings;
use crate::verdict::{Level, Outcome, Test, Verdict};

/// The verdict's name for the best of generation 0, or the player that the run began from.
pub const START: &str = "start";

/// A limit on plies leaves a verdict at least this many games against each opponent.
const MIN_GAMES: u64 = 30;
/// Settings that allow `mcts` fewer games than this ask for no level.
const MIN_GAMES_FOR_LEVEL: u64 = 10;
/// The shares of the allowance for the champion's matches and the start's, where a level is sought with the rest.
const CHAMPIONS_SHARE: f64 = 0.2;
const STARTS_SHARE: f64 = 0.05;
/// Where none is, they get this many times as much.
const GAIN_WITHOUT_LEVEL: f64 = 3.3;
/// The match against the start decides the outcome, so it weighs this many of the others.
const WEIGHT_OF_START: f64 = 3.0;
/// The level of the player as it is saved gets this share of what is left, and its other level the rest.
const FIRST_LEVELS_SHARE: f64 = 0.74;
/// A perfect player's level says little, and gets only this share of that.
const SHARE_IF_PERFECT: f64 = 0.05;
/// A player that does not search is also tried with the most of these nodes that is not too dear.
const NODES_TO_TRY: [u64; 3] = [10_000, 1000, 100];

pub struct Judge<'a> {
    pub game: &'a dyn AnyGame,
    pub conditions: &'a Conditions,
    pub settings: &'a VerdictSettings,
    /// The test opponents, the start first.
    pub opponents: &'a [Opponent<'a>],
    pub examination: &'a Examination<'a>,
    /// The models of the champion and of the start.
    pub models: [&'a Arc<dyn Model>; 2],
}

pub struct Opponent<'a> {
    pub name: &'a str,
    pub agent: &'a Agent,
    pub trained_against: bool,
}

impl Judge<'_> {
    /// The verdict on `champion`, as it is tested. `saved` is the champion and the start as their files would play.
    pub fn verdict(&self, champion: &Agent, saved: [&Agent; 2], is_the_start: bool) -> Result<Verdict> {
        let Examination { pacing, cancel, .. } = *self.examination;
        let allowance = &Allowance::new(pacing, self.game.profile()?, saved[0], cancel);
        let (bouts, starts_bouts, mut spent) = self.play_bouts(champion, is_the_start, allowance)?;

        let about = self.game.description();
        let seats = about.seats.len();
        let mut tests = Vec::new();
        let mut start_scores = Vec::new();
        for (index, bout) in bouts.iter().enumerate().filter(|(_, bout)| bout.played > 0) {
            let starts = index
                .checked_sub(1)
                .and_then(|index| starts_bouts.get(index))
                .filter(|starts| starts.played > 0);
            let mut test = self.test(&self.opponents[index], bout);
            test.start_score = match starts {
                Some(starts) => Some(starts.tally.estimate().score),
                None if seats == 1 => {
                    (bouts[0].played > 0).then(|| bouts[0].opponents_tally.estimate().score)
                }
                None if index == 0 => Some(about.even_share()),
                None => is_the_start.then_some(test.result.estimate.score),
            };
            tests.push(test);
            // Scores from other openings cannot be compared.
            start_scores.push(
                starts
                    .filter(|starts| starts.added_opening == bout.added_opening)
                    .map(|starts| starts.tally.estimate()),
            );
        }
        let (outcome, summary) = match bouts[0].played {
            0 => (Outcome::NoEvidence, format!("{NO_EVIDENCE}: no game against the start was finished.")),
            _ => sum_up(
                &tests.iter().zip(start_scores).collect::<Vec<_>>(),
                about.scoring.sides(seats),
                is_the_start,
            ),
        };
        let mut verdict = Verdict::new(outcome, summary, tests);
        if bouts[0].played > 0 {
            let tail = |cancel: &_| matches::heavy_tail(self.game, bouts[0].tally.sets(), cancel);
            verdict.heavy_tail = allowance.within(None, tail)?.flatten();
        }

        let [kept, tested] = if outcome == Outcome::Worse {
            [saved[1], self.opponents[0].agent]
        } else {
            [saved[0], champion]
        };
        (self.examination.progress)("looking for mistakes");
        let share = (!self.is_in_full()).then_some(0.5);
        verdict.audit = allowance.within(share, |cancel| self.game.audit(tested, cancel))?.flatten();
        if about.has_secrets() {
            (self.examination.progress)("seeking a way to exploit it");
            let exploiter = Exploiter {
                game: self.game,
                model: self.models[usize::from(outcome == Outcome::Worse)],
                champion: kept,
                allowance,
                stream: self.examination.stream.purpose("exploiter"),
            };
            verdict.exploitability = exploiter.measure(share)?;
            if outcome != Outcome::Worse && self.conditions.is_the_plain_game() {
                verdict.exploitability =
                    verdict.exploitability.map(|found| exploitability::raise(found, &verdict.tests, about));
            }
            if verdict.exploitability.is_some_and(|found| !found.exact) {
                spent += exploitability::SHARE * allowance.seconds;
            }
        }
        // Near an equilibrium a player scores about evenly against every search, so no level would be true of it.
        if self.seeks_level() && !verdict.exploitability.is_some_and(|found| found.exact) {
            let share = if verdict.audit.as_ref().is_some_and(|audit| audit.perfect) {
                SHARE_IF_PERFECT
            } else {
                1.0
            };
            self.find_levels(&mut verdict, kept, allowance, spent, share)?;
        }

        verdict.cut_short = allowance.is_cancelled() || bouts.iter().any(|bout| bout.played == 0);
        if verdict.cut_short {
            verdict.summary += " The verdict was cut short.";
        }
        Ok(verdict)
    }

    fn is_in_full(&self) -> bool {
        self.settings.in_full || self.examination.thoroughness != Thoroughness::InTime
    }

    fn seeks_level(&self) -> bool {
        // The staircase reads a score as a chance of winning, which a share of the stakes is not.
        self.game.description().scoring.stakes().is_none()
            && self.settings.sims > 0
            && self.settings.games.min(self.settings.mcts_games) >= MIN_GAMES_FOR_LEVEL
    }

    /// The champion's bout with each opponent, the start's with each but itself, and what they took of the allowance.
    fn play_bouts<'b>(
        &'b self,
        champion: &'b Agent,
        is_the_start: bool,
        allowance: &Allowance<'_>,
    ) -> Result<(Vec<Bout<'b>>, Vec<Bout<'b>>, f64)> {
        let Examination { stream, thoroughness, progress, .. } = *self.examination;
        let VerdictSettings { games, plies, mcts_games, .. } = *self.settings;
        let pilot = MatchConfig::new(champion, champion, self.conditions, stream);
        let share = (!self.is_in_full()).then_some(0.25);
        let affordable = allowance
            .within(share, |cancel| matches::affordable(self.game, &pilot.until(cancel), games, plies))?;
        let games = games.min(affordable.unwrap_or(0).max(MIN_GAMES));
        let bout = |player: &'b Agent, index: usize| {
            let opponent = self.opponents[index].agent;
            let config = MatchConfig::new(player, opponent, self.conditions, stream.at(index as u64));
            let games = if opponent.effort().is_some() { games.min(mcts_games) } else { games };
            Bout::new(self.game, &config, games, if index == 0 { WEIGHT_OF_START } else { 1.0 })
        };
        let mut bouts: Vec<Bout<'b>> = (0..self.opponents.len()).map(|index| bout(champion, index)).collect();
        let is_comparison = thoroughness == Thoroughness::ForComparison;
        let mut starts_bouts = Vec::new();
        if self.game.description().seats.len() > 1 && !is_the_start && !is_comparison {
            starts_bouts.extend((1..self.opponents.len()).map(|index| bout(self.opponents[0].agent, index)));
        }

        let for_exploiter = if self.game.description().has_secrets() { exploitability::SHARE } else { 0.0 };
        let gain = if self.seeks_level() { 1.0 } else { GAIN_WITHOUT_LEVEL * (1.0 - for_exploiter) };
        let seconds = allowance.seconds * gain;
        let report = &|index: usize| progress(&format!("against {}", self.opponents[index].name));
        let programme =
            Programme { game: self.game, allowance, adds_openings: !is_comparison, progress: report };
        let mut spent = 0.0;
        if self.is_in_full() {
            programme.play_in_full(&mut bouts)?;
            allowance.keep_at_least(0.5);
        } else {
            spent += programme.play_within(&mut bouts, CHAMPIONS_SHARE * seconds)?;
        }
        let report =
            &|index: usize| progress(&format!("the start against {}", self.opponents[index + 1].name));
        for (starts, bout) in starts_bouts.iter_mut().zip(&bouts[1..]) {
            // An opponent too slow for the champion would be too slow for the start.
            starts.is_given_up = bout.is_given_up;
        }
        spent += Programme { progress: report, ..programme }
            .play_within(&mut starts_bouts, STARTS_SHARE * seconds)?;
        Ok((bouts, starts_bouts, spent))
    }

    fn test(&self, opponent: &Opponent<'_>, bout: &Bout<'_>) -> Test {
        let has_one_seat = self.game.description().seats.len() == 1;
        Test {
            trained_against: opponent.trained_against && !has_one_seat,
            difference: has_one_seat.then(|| bout.gains.estimate()),
            opponent_score: has_one_seat.then(|| bout.opponents_tally.estimate()),
            added_opening: bout.added_opening,
            amount: matches::amount(self.game.description(), bout.summary().estimate),
            ..Test::new(opponent.name, bout.summary())
        }
    }

    /// Finds the level of a player as it is, and then with search if it has none, or without if it has.
    fn find_levels(
        &self,
        verdict: &mut Verdict,
        player: &Agent,
        allowance: &Allowance<'_>,
        spent: f64,
        share: f64,
    ) -> Result<()> {
        let progress = &|sims: u32| {
            (self.examination.progress)(&format!("seeking its level, at mcts,sims={}", grouped(sims.into())))
        };
        let stream = self.examination.stream.purpose("level");
        let ladder = Ladder { game: self.game, allowance, stream, progress };
        let seconds = share * allowance.left(spent);

        let searches =
            player.effort().is_some() || player.lookahead().is_some_and(|lookahead| lookahead.depth > 1);
        // A player that searches by default is far too slow for a staircase, so it is measured as it was tested.
        let nodes = self.settings.nodes.filter(|_| player.effort().is_some());
        let player = &player.clone().with_search(player.method(), nodes);
        let own_options = nodes.map_or(String::new(), |nodes| format!("nodes={nodes}"));
        let other = if searches {
            Some((player.clone().with_lookahead(Lookahead::default()), "depth=1".to_owned()))
        } else if self.game.description().has_secrets() {
            // A search gives up the mixing that it was bred for.
            None
        } else {
            let profile = &allowance.profile;
            let thinking = |nodes| player.clone().with_effort(Effort::nodes(nodes));
            let is_cheap =
                |&nodes: &u64| 100.0 * profile.decisions * thinking(nodes).seconds_a_move(profile) <= seconds;
            let nodes =
                self.settings.nodes.or(NODES_TO_TRY.into_iter().find(is_cheap)).unwrap_or(NODES_TO_TRY[2]);
            Some((thinking(nodes), format!("nodes={nodes}"))).filter(|(agent, _)| agent.effort().is_some())
        };
        let own_share = if other.is_some() { FIRST_LEVELS_SHARE } else { 1.0 };
        let (level, used) = ladder.climb(player, &own_options, FIRST_SIMULATIONS, own_share * seconds)?;
        let mut other_level = None;
        if let Some((agent, options)) = other {
            // Search should do no harm, so there is no need to begin from the bottom.
            let first = level.as_ref().filter(|_| !searches).map_or(0, |level: &Level| level.sims);
            let seconds = (share * allowance.left(spent + used)).min(seconds - used);
            (other_level, _) = ladder.climb(&agent, &options, first.max(FIRST_SIMULATIONS), seconds)?;
        }
        verdict.level.clone_from(&level);
        (verdict.level_without_search, verdict.level_with_search) =
            if searches { (other_level, level) } else { (level, other_level) };
        Ok(())
    }
}
