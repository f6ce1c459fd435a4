//! The verdict: the champion on games that played no part in breeding or picking it.

use std::fmt;

use arena::matches::{self, Summary};
use arena::stats::Estimate;
use arena::{Audit, Fixture, Player};
use base::Result;
use base::text::{counted, grouped, table};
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

pub(crate) fn judge(setup: &Setup, play: &Play, champion: &Genes, start: &Genes) -> Result<Verdict> {
    let (player, seats) = (setup.player(champion), play.arena.description().seats.len());
    let test = |(index, (name, opponent)): (usize, (&str, &Player))| {
        let fixture = Fixture::new(&player, opponent, &play.testing, setup.stream("verdict", index as u64));
        let Tests { games, mcts_games, .. } = setup.recipe.verdict;
        let games = if matches!(opponent, Player::Mcts(_)) { mcts_games.min(games) } else { games };
        let result = matches::play(&*play.arena, &fixture, games)?.summary();
        let difference =
            (seats == 1).then(|| matches::difference(&*play.arena, &fixture, games)).transpose()?;
        Ok(Test {
            opponent: name.to_owned(),
            trained_against: seats > 1 && play.trains_against(name),
            result,
            difference,
        })
    };
    let starter = setup.player(start);
    let examiners = play.examiners.iter().map(|examiner| (examiner.name.as_str(), &examiner.player));
    let tests: Vec<Test> =
        [(START, &starter)].into_iter().chain(examiners).enumerate().map(test).collect::<Result<_>>()?;

    let Summary { estimate, distinct_games, counts } = tests[0].result;
    let even = 1.0 / seats as f64;
    let (is_ahead, score) = match tests[0].difference {
        Some(gain) => {
            (gain.low > 0.0, format!("the champion scores {gain} more than the start on the same dice"))
        }
        None => (
            estimate.low > even,
            format!("the champion scores {estimate} against the start, where an equal would score {even:.3}"),
        ),
    };
    let improved = is_ahead && champion != start;
    let summary = match improved {
        true => format!("Improved: {score}."),
        false if champion == start => {
            "There is no evidence of improvement: nothing beat the start, so it is kept.".to_owned()
        }
        false if distinct_games * 20 < counts.games => {
            format!(
                "There is no evidence of improvement: {score}, and only {distinct_games} of the games were different."
            )
        }
        false => format!("There is no evidence of improvement: {score}."),
    };
    Ok(Verdict { improved, errors: None, summary, tests, audit: play.arena.audit(&player)? })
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
            notes.extend(difference.map(|gain| format!("{gain} more than it")));
            let [games, distinct] = [result.counts.games, result.distinct_games].map(grouped);
            rows.push(vec![opponent.clone(), result.estimate.to_string(), games, distinct, notes.join(", ")]);
        }
        write!(f, "{}\n{}\n", table(&rows, 2), self.summary)?;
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
    format!("{finding} {safety}")
}
