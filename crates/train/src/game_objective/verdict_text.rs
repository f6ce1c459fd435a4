//! The verdict on a game's champion, as people read it.

use base::text::{counted, grouped, table};
use search::Audit;

use crate::verdict::{Test, Verdict};

pub fn describe(verdict: &Verdict) -> String {
    let mut text = String::new();
    if !verdict.tests.is_empty() {
        let header = ["opponent", "score (95% interval)", "games", "distinct", ""].map(str::to_owned);
        let mut rows = vec![header.to_vec()];
        rows.extend(verdict.tests.iter().map(row));
        text += &format!("{}\n", table(&rows, 2));
    }
    text += &format!("{}\n", verdict.summary);
    if let Some(audit) = &verdict.audit {
        text += &format!("{}\n", describe_audit(audit));
    }
    if let Some(trial) = &verdict.search {
        text += &format!("{trial}\n");
    }
    text
}

fn row(test: &Test) -> Vec<String> {
    let counts = test.result.counts;
    let mut notes = Vec::new();
    if test.trained_against {
        notes.push("trained against".to_owned());
    }
    let faults = [
        (counts.capped, "capped"),
        (counts.forfeits[0], "forfeited"),
        (counts.forfeits[1], "forfeited by it"),
    ];
    for (count, what) in faults {
        if count > 0 {
            notes.push(format!("{count} {what}"));
        }
    }
    if let Some(gain) = test.difference {
        notes.push(format!("{gain} more than it"));
    }
    vec![
        test.opponent.clone(),
        test.result.estimate.to_string(),
        grouped(counts.games),
        grouped(test.result.distinct_games),
        notes.join(", "),
    ]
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
