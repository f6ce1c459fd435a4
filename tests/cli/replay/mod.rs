//! Reading records, with `replay`, `match --openings` and the engine's `loadsgf`.

mod lists;
mod openings;
mod othello;
mod round_trip;
mod sgf;

use serde_json::Value;

use crate::sandbox::{Sandbox, copy_in};

/// A sandbox that holds the sample records.
pub fn with_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "tests/cases/records", ".");
    sandbox
}

/// The moves that `replay` reports, with spaces between them.
fn moves(report: &Value) -> String {
    let names: Vec<&str> =
        report["moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
    names.join(" ")
}
