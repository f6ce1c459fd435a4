//! The verdict: the champion on games that played no part in breeding or picking it.

use std::fmt;

use arena::matches::{self, Gains, Summary, Tally};
use arena::stats::Estimate;
use arena::{Arena, Audit, Fixture, Player};
use base::text::{counted, grouped, table};
use base::{Cancel, Result};
use evolve::Genes;
use serde::{Deserialize, Serialize};

use crate::recipe::Tests;
use crate::run::{Play, Setup};

/// The best of generation 0, or the player that the run began from.
pub const START: &str = "start";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub improved: bool,
    /// The verdict in a sentence.
    pub summary: String,
    /// Whether it was stopped before all its games were played. Opponents who had none yet are left out.
    #[serde(default)]
    pub cut_short: bool,
    /// Against `start` first.
    pub tests: Vec<Test>,
    /// Present where the game is small enough to solve.
    pub audit: Option<Audit>,
    /// Present for a forecast.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub errors: Option<crate::forecast::Errors>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Test {
    pub opponent: String,
    pub trained_against: bool,
    #[serde(flatten)]
    pub result: Summary,
    /// With one seat: how much more the champion scores than this opponent does on the same dice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Estimate>,
}

/// The games against one opponent, which are played a part at a time.
struct Examination<'a> {
    opponent: &'a str,
    fixture: Fixture<'a>,
    sets: u64,
    played: u64,
    tally: Tally,
    /// With one seat.
    gains: Gains,
}

impl Examination<'_> {
    fn play_until(&mut self, arena: &dyn Arena, sets: u64) -> Result<()> {
        let seats = arena.description().seats.len();
        while self.played < sets {
            let trials = self.played..sets.min(self.played + matches::LARGEST_ROUND);
            let ours = matches::play_sets(arena, &self.fixture, trials.clone())?;
            if seats == 1 {
                let theirs = matches::play_sets(
                    arena,
                    &Fixture { a: self.fixture.b, ..self.fixture },
                    trials.clone(),
                )?;
                self.gains.add(&ours, &theirs, 1);
            }
            ours.chunks(seats).for_each(|set| self.tally.add(set));
            self.played = trials.end;
        }
        Ok(())
    }
}

/// Plays the same growing share of every opponent's games in turn, so that a stop leaves a fair part of each.
fn examine(arena: &dyn Arena, examinations: &mut [Examination<'_>]) -> Result<()> {
    let threads = rayon::current_num_threads() as u64;
    let shares = (2..24).rev().map(|halvings| 0.5f64.powi(halvings)).chain([0.375, 0.5, 0.75, 1.0]);
    for share in shares {
        for (index, examination) in examinations.iter_mut().enumerate() {
            // Nothing can be said without a game against the start.
            let fewest = u64::from(index == 0);
            let sets = ((examination.sets as f64 * share) as u64).max(fewest).next_multiple_of(threads);
            examination.play_until(arena, sets.min(examination.sets))?;
        }
    }
    Ok(())
}

pub(crate) fn judge(
    setup: &Setup,
    play: &Play,
    champion: &Genes,
    start: &Genes,
    cancel: &Cancel,
) -> Result<Verdict> {
    let (player, starter, seats) = (setup.player(champion), setup.player(start), play.seats());
    let examiners = play.examiners.iter().map(|examiner| (examiner.name.as_str(), &examiner.player));
    let mut examinations = Vec::new();
    for (index, (name, opponent)) in [(START, &starter)].into_iter().chain(examiners).enumerate() {
        let Tests { games, mcts_games, .. } = setup.recipe.verdict;
        let games = if matches!(opponent, Player::Mcts(_)) { mcts_games.min(games) } else { games };
        examinations.push(Examination {
            opponent: name,
            fixture: Fixture::new(&player, opponent, &play.testing, setup.stream("verdict", index as u64))
                .until(cancel),
            sets: games.div_ceil(seats as u64),
            played: 0,
            tally: Tally::new(seats),
            gains: Gains::default(),
        });
    }
    let audited = examine(&*play.arena, &mut examinations).and_then(|()| play.arena.audit(&player, cancel));
    let audit = cancel.unless_cancelled(audited)?;

    let test = |examination: Examination<'_>| Test {
        opponent: examination.opponent.to_owned(),
        trained_against: seats > 1 && play.trains_against(examination.opponent),
        result: examination.tally.summary(),
        difference: (seats == 1).then(|| examination.gains.estimate()),
    };
    let tests: Vec<Test> =
        examinations.into_iter().filter(|examination| examination.played > 0).map(test).collect();
    let (improved, mut summary) = match tests.first() {
        Some(against_start) => sum_up(against_start, seats, champion == start),
        None => {
            (false, "There is no evidence of improvement: no game against the start was finished.".to_owned())
        }
    };
    let cut_short = audit.is_none();
    if cut_short {
        summary += " The verdict was cut short.";
    }
    Ok(Verdict { improved, summary, cut_short, tests, audit: audit.flatten(), errors: None })
}

/// Whether the champion has improved, and the sentence that says so.
fn sum_up(against_start: &Test, seats: usize, is_the_start: bool) -> (bool, String) {
    let Summary { estimate, distinct_games, counts } = against_start.result;
    let even = 1.0 / seats as f64;
    let (is_ahead, score) = match against_start.difference {
        Some(gain) => {
            (gain.low > 0.0, format!("the champion scores {gain} more than the start on the same dice"))
        }
        None => (
            estimate.low > even,
            format!("the champion scores {estimate} against the start, where an equal would score {even:.3}"),
        ),
    };
    let improved = is_ahead && !is_the_start;
    let summary = match improved {
        true => format!("Improved: {score}."),
        false if is_the_start => {
            "There is no evidence of improvement: nothing beat the start, so it is kept.".to_owned()
        }
        false if distinct_games * 20 < counts.games => {
            format!(
                "There is no evidence of improvement: {score}, and only {distinct_games} of the games were different."
            )
        }
        false => format!("There is no evidence of improvement: {score}."),
    };
    (improved, summary)
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(errors) = &self.errors {
            return errors.fmt(f);
        }
        let mut rows =
            vec![["opponent", "score (95% interval)", "games", "distinct", ""].map(str::to_owned).to_vec()];
        for Test { opponent, trained_against, result, difference } in &self.tests {
            let mut notes = Vec::from_iter(trained_against.then(|| "trained against".to_owned()));
            notes.extend((result.counts.capped > 0).then(|| format!("{} capped", result.counts.capped)));
            notes.extend(
                (result.counts.forfeits[0] > 0).then(|| format!("{} forfeited", result.counts.forfeits[0])),
            );
            notes.extend(
                (result.counts.forfeits[1] > 0)
                    .then(|| format!("{} forfeited by it", result.counts.forfeits[1])),
            );
            notes.extend(difference.map(|gain| format!("{gain} more than it")));
            let [games, distinct] = [result.counts.games, result.distinct_games].map(grouped);
            rows.push(vec![opponent.clone(), result.estimate.to_string(), games, distinct, notes.join(", ")]);
        }
        if !self.tests.is_empty() {
            writeln!(f, "{}", table(&rows, 2))?;
        }
        writeln!(f, "{}", self.summary)?;
        self.audit.as_ref().map_or(Ok(()), |audit| writeln!(f, "{}", describe_audit(audit)))
    }
}

fn describe_audit(audit: &Audit) -> String {
    let positions = counted(audit.positions, "position");
    let finding = match &audit.example {
        None => format!(
            "It plays perfectly: no move that it might make lowers the game's value, in any of the {positions} that it can reach."
        ),
        Some(game) => format!(
            "It does not play perfectly: it might lower the game's value in {} of the {positions} that it can reach, as with the last move of `{game}`.",
            grouped(audit.mistakes)
        ),
    };
    let safety = match audit.can_lose {
        [false, false] => "It cannot be beaten from either seat.",
        [false, true] => "It cannot be beaten when it moves first.",
        [true, false] => "It cannot be beaten when it moves second.",
        [true, true] => "It can be beaten from either seat.",
    };
    let proviso = match audit.trusts_views {
        true => {
            " This holds if positions that look alike play alike, as all that were tried did; implement `Game::key` to be sure."
        }
        false => "",
    };
    format!("{finding} {safety}{proviso}")
}
