//! A league's table, as text and as JSON.

use std::process::ExitCode;

use arena::MoveTimes;
use base::Result;
use base::text::{self, counted, grouped};
use search::Incident;
use serde_json::json;
use studies::league::{Charter, Record, Table};
use studies::rating::Standings;

use crate::commands::shared::context::Context;
use crate::commands::shared::faults;

fn mean(times: MoveTimes) -> f64 {
    times.total / times.moves.max(1) as f64
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.*}", if seconds < 0.01 { 2 } else { 0 }, 1000.0 * seconds)
}

/// Reports the players from the strongest down, each with its record and its score against every other.
pub fn report(
    table: &Table,
    charter: &Charter,
    of_referee: Vec<Incident>,
    context: &Context,
) -> Result<ExitCode> {
    let Standings { scores, ratings, forfeits, capped } = &table.standings;
    let order = table.standings.order();
    let mut header = ["", "player", "Elo (95% interval)", "won", "drawn", "lost"].map(str::to_owned).to_vec();
    if table.records.iter().any(|record| record.times.is_some()) {
        header.extend(["ms a move", "longest", "first"].map(str::to_owned));
    }
    header.extend((1..=order.len()).map(|rank| format!("vs {rank}")));
    let mut rows = vec![header];
    let mut listed = Vec::new();
    let mut remarks = faults::of_capped_games(*capped);
    for (rank, &player) in order.iter().enumerate() {
        let &Record { member, wins, draws, losses, times, ref incidents } = &table.records[player];
        let member = &charter.members[member];
        let name = member.name.replace(char::is_control, "?");
        let rating = ratings[player];
        let against: Vec<Option<f64>> = order.iter().map(|&other| scores[player][other]).collect();
        let mut row = vec![
            (rank + 1).to_string(),
            name.clone(),
            if wins + draws + losses > 0 { format!("{rating:.0}") } else { "-".to_owned() },
        ];
        row.extend([wins, draws, losses].map(grouped));
        row.extend(
            times
                .into_iter()
                .flat_map(|times| [mean(times), times.longest, times.longest_first].map(milliseconds)),
        );
        row.extend(against.iter().map(|score| score.map_or("-".to_owned(), |score| format!("{score:.3}"))));
        rows.push(row);
        remarks += &faults::of_player(&name, forfeits[player], incidents.clone());
        listed.push(json!({
            "name": member.name,
            "player": member.player,
            "elo": rating.score,
            "low": rating.low,
            "high": rating.high,
            "scores": against,
            "games": wins + draws + losses,
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "move_seconds": times.map(|times| {
                json!({"mean": mean(times), "longest": times.longest, "longest_first": times.longest_first})
            }),
            "forfeits": forfeits[player],
            "incidents": faults::incidents(incidents),
            "incident_details": faults::incident_details(incidents),
        }));
    }
    let fields = json!({
        "players": listed,
        "capped": capped,
        "games": table.games,
        "stored_games": table.stored_games,
        "uncounted": table.uncounted,
        "incidents": faults::incidents(&of_referee),
        "incident_details": faults::incident_details(&of_referee),
    });
    remarks += &faults::of_player("The referee", 0, of_referee);
    if table.uncounted > 0 {
        remarks += &format!(
            "It lacks {}, since a game counts only once it has been played in every seat.\n",
            counted(table.uncounted, "game")
        );
    }
    if table.surplus > 0 {
        remarks += &format!(
            "The folder has {} more, which a higher --games would count.\n",
            counted(table.surplus, "game")
        );
    }
    if table.stored_games > 0 {
        remarks += &format!(
            "Of {}, {} had been played before.\n",
            counted(table.games, "game"),
            grouped(table.stored_games)
        );
    }
    context.report(&fields, &(text::table(&rows, 2) + &remarks))
}
