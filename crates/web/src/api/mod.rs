//! The JSON that the server and the page exchange. `page/types.d.ts` is generated from these types.
//!
//! Released fields keep their names and meanings, so a change here may only add.

mod game;
mod play;
mod run;

use base::{Error, Result};
use serde::Serialize;
use serde_json::Value;

pub use game::*;
pub use play::*;
pub use run::*;

pub fn to_json(answer: &impl Serialize) -> Result<Value> {
    serde_json::to_value(answer).map_err(|error| Error::fault(format!("an answer has no JSON: {error}")))
}

/// The body of an answer whose status is an error.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refusal {
    pub error: String,
    /// The line of a served rules file that is to blame, after its number.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub line: Option<(usize, String)>,
}

/// The answer of `/api/index`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Index {
    pub runs: Vec<ListedRun>,
    pub games: Vec<ListedGame>,
    /// The built-in game that a newcomer is offered first.
    pub default_game: &'static str,
    /// The served folder, as the command line named it.
    pub folder: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum ListedRun {
    Readable(Box<RunSummary>),
    /// A run that cannot be read, and why not.
    Broken {
        name: String,
        broken: String,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedGame {
    /// A built-in name, `run:NAME` or `file:NAME`.
    pub id: String,
    pub name: String,
    /// The name with every option spelled out. A rules file has none, since listing does not load it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub spec: Option<String>,
}
