//! How commands that play matches show forfeits, capped games and engines' incidents beside their scores.

use base::text::counted;
use search::Incident;
use serde_json::{Map, Value};

/// How often a program misbehaved in each way.
pub fn incidents(incidents: &[Incident]) -> Map<String, Value> {
    incidents.iter().map(|incident| (incident.what.clone(), incident.count.into())).collect()
}

/// What it said on the first such occasion, and the mend, where there is any.
pub fn incident_details(incidents: &[Incident]) -> Map<String, Value> {
    let explained = incidents.iter().filter(|incident| !incident.detail.is_empty());
    explained.map(|incident| (incident.what.clone(), incident.detail.clone().into())).collect()
}

/// A line about them, if there were any.
pub fn of_capped_games(capped: u64) -> String {
    match capped {
        0 => String::new(),
        _ => format!("{} hit the limit on length and counted as drawn.\n", counted(capped, "game")),
    }
}

/// A line for each kind of fault of one program.
pub fn of_player(name: &str, forfeits: u64, incidents: Vec<Incident>) -> String {
    let forfeited = (forfeits > 0).then(|| format!("{name} forfeited {}.", counted(forfeits, "game")));
    forfeited.into_iter().chain(train::incident_lines(name, incidents)).map(|line| line + "\n").collect()
}
