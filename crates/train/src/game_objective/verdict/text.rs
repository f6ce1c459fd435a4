//! The verdict on a game's champion, as people read it.

use base::text::{counted, grouped, table};
use search::Audit;

use crate::verdict::{Exploitability, Level, Test, Verdict};

/// The columns of the table that follow the scores.
const LAST_COLUMNS: [&str; 3] = ["games", "distinct", ""];

pub fn describe(verdict: &Verdict) -> String {
    let mut text = String::new();
    let rows = test_rows(verdict);
    if let Some(header) = rows.first() {
        text += &format!("{}\n", table(&rows, header.len() - LAST_COLUMNS.len()));
    }
    text += &format!("{}\n", verdict.summary);
    text.extend(findings(verdict).into_iter().map(|line| line + "\n"));
    text
}

/// A header and then a row for each test, if there are any. The last column has notes.
pub fn test_rows(verdict: &Verdict) -> Vec<Vec<String>> {
    let Some(first) = verdict.tests.first() else { return Vec::new() };
    let columns: &[&str] = match first.opponent_score {
        Some(_) => &["its own score", "champion (95% interval)", "difference"],
        None if first.start_score.is_some() => &["champion (95% interval)", "start"],
        None => &["champion (95% interval)"],
    };
    let header = [&["opponent"], columns, &LAST_COLUMNS].concat();
    let mut rows = vec![header.into_iter().map(str::to_owned).collect()];
    rows.extend(verdict.tests.iter().map(|test| row(test, first.start_score.is_some())));
    rows
}

/// What the verdict has found besides its summary, a line for each thing.
pub fn findings(verdict: &Verdict) -> Vec<String> {
    let lines = [
        verdict.nodes.map(|nodes| format!("The champion and the start played these tests at nodes={nodes}.")),
        verdict.heavy_tail.map(|tail| tail.to_string()),
        verdict.level_without_search.as_ref().map(|level| describe_level("Without search", level)),
        verdict.level_with_search.as_ref().map(|level| describe_level("With search", level)),
        verdict.exploitability.map(|exploitability| exploitability.to_string()),
        verdict.origin.clone(),
        verdict.audit.as_ref().map(describe_audit),
        verdict.search.as_ref().map(ToString::to_string),
    ];
    lines.into_iter().flatten().collect()
}

fn row(test: &Test, shows_start: bool) -> Vec<String> {
    let counts = test.result.counts;
    let mut notes = Vec::from_iter(test.amount.map(|amount| format!("wins {amount} a game")));
    if test.trained_against {
        notes.push("trained against".to_owned());
    }
    if let Some(plies) = test.added_opening {
        notes.push(format!("games repeated, so up to {plies} random plies open them"));
    }
    let faults = [
        (counts.capped, "capped"),
        (counts.forfeits[0], "forfeited"),
        (counts.forfeits[1], "forfeited by it"),
    ];
    notes.extend(
        faults.into_iter().filter(|&(count, _)| count > 0).map(|(count, what)| format!("{count} {what}")),
    );

    let mut row = vec![test.opponent.clone()];
    let score = test.result.estimate.to_string();
    match (test.opponent_score, test.difference) {
        (Some(own), Some(gain)) => row.extend([format!("{:.3}", own.score), score, gain.to_string()]),
        (_, gain) => {
            notes.extend(gain.map(|gain| format!("{gain} more than it")));
            row.push(score);
            row.extend(
                shows_start.then(|| test.start_score.map_or("-".to_owned(), |score| format!("{score:.3}"))),
            );
        }
    }
    row.extend([grouped(counts.games), grouped(test.result.distinct_games), notes.join(", ")]);
    row
}

fn describe_level(how: &str, level: &Level) -> String {
    let options = if level.options.is_empty() { String::new() } else { format!(" ({})", level.options) };
    let simulations = counted(level.sims.into(), "simulation");
    let games = counted(level.games, "game");
    match level.range.map(|range| range.map(|sims| grouped(sims.into()))) {
        Some(_) if level.sims == 1 => {
            format!(
                "{how}{options} it plays no better than tree search with {simulations} a move, which is random play."
            )
        }
        Some([low, high]) => {
            format!(
                "{how}{options} it plays like tree search with about {simulations} a move ({low} to {high}, from {games})."
            )
        }
        None => format!(
            "{how}{options} it plays like tree search with at least {simulations} a move (from {games}; higher was not tried)."
        ),
    }
}

impl std::fmt::Display for Exploitability {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { value, is_amount, .. } = self;
        let unit = if *is_amount { "a game" } else { "of a win" };
        let source = self.games.map_or("the opponent above that did best against it".to_owned(), |games| {
            format!("a player that was bred against it for {}", counted(games, "game"))
        });
        match self.range {
            None => write!(
                f,
                "Its exploitability is {value:.4} {unit}, exactly: half of what the seats together could gain by their best replies. An equilibrium has 0."
            ),
            Some([low, high]) => write!(
                f,
                "Its exploitability is at least {value:.3} ({low:.3} to {high:.3}) {unit}. That is a lower bound, from {source}; the true figure may be far higher."
            ),
        }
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
    let mut text = format!("{finding} {safety}");
    if audit.trusts_views {
        text += " This holds if positions that look alike play alike, as all that were tried did; implement `Game::key` to be sure.";
    }
    text
}
