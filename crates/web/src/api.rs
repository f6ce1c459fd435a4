//! The JSON that the server and the page exchange. `page/types.d.ts` is generated from these types.
//!
//! Released fields keep their names and meanings, so a change here may only add.

use base::{Error, Result};
use games::secrets::Entry;
use games::{Appearance, Cell};
use genomes::picture::Picture;
use runs::MigrantRecord;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use train::{Generation, Verdict};

pub fn to_json(answer: &impl Serialize) -> Result<Value> {
    serde_json::to_value(answer).map_err(|error| Error::fault(format!("an answer has no JSON: {error}")))
}

/// The body of an answer whose status is an error.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refusal {
    pub error: String,
}

/// The answer of `/api/index`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Index {
    pub runs: Vec<ListedRun>,
    pub games: Vec<ListedGame>,
    /// The built-in game that a newcomer is offered first.
    pub default_game: &'static str,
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

/// Enough of a run for its entry in the list.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunSummary {
    pub name: String,
    /// The run's game, or else the name of its objective.
    pub game: Option<String>,
    /// Whether the champion plays a game.
    pub playable: bool,
    /// The recipe's name.
    pub recipe: Option<String>,
    /// The kind of genome.
    pub kind: Option<String>,
    /// The seed, as the recipe writes it.
    pub seed: Value,
    /// What progress is measured against.
    pub yardstick: Option<String>,
    /// Whether the run is still training.
    pub live: bool,
    pub last: Option<Generation>,
    pub verdict: Option<Verdict>,
    /// What the verdict has found besides its summary, a sentence for each thing.
    pub findings: Vec<String>,
    /// The generations that have a stored champion.
    pub champions: Vec<u64>,
    pub labels: RunLabels,
}

/// The words for a run's work and its result, which depend on its objective.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunLabels {
    /// One unit of work, such as "training game".
    pub work: &'static str,
    /// The unit in a speed, such as "games".
    pub speed: &'static str,
    /// What a test of the verdict measures, such as "score".
    pub score: &'static str,
}

/// The answer of `/api/run`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Run {
    #[serde(flatten)]
    pub summary: RunSummary,
    /// An even sample of the generations.
    pub history: Vec<Generation>,
    pub migrants: Migrants,
    pub charts: Charts,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Migrants {
    pub received: usize,
    pub dropped: u64,
    /// The last few migrants, the newest first.
    pub latest: Vec<MigrantRecord>,
}

/// A run's charts as SVG. A chart is absent until it has a point.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Charts {
    pub strength: Option<String>,
    /// The chart of strength again, at a phone's width.
    pub narrow_strength: Option<String>,
    pub diversity: Option<String>,
    pub size: Option<String>,
    pub speed: Option<String>,
}

/// The answer of `/api/inside`: what a run's champion is made of.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Inside {
    /// A game's player, with a position to see it work on.
    Player { text: String, game: Box<Game>, position: Box<Position>, parts: Vec<Picture> },
    /// The champion of another objective, with the SVG file that its verdict left.
    Solution { text: String, chart: Option<String>, objective: &'static str },
}

/// The answer of `/api/grid`: a round robin among a run's champions of several ages.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Grid {
    pub generations: Vec<u64>,
    /// How many games each pair played.
    pub games: u64,
    /// Each champion's score against each other.
    pub scores: Vec<Vec<Option<f64>>>,
}

/// What `report.html` holds in place of asking a server.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReportData {
    pub run: Run,
    pub inside: Inside,
    pub grid: Option<Grid>,
}

/// The answer of `/api/game`: a game, with everyone who can play it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offer {
    pub game: Game,
    pub players: Vec<OfferedPlayer>,
    /// The deepest search that a request may ask for.
    #[serde(rename = "deepest")]
    pub max_depth: u32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OfferedPlayer {
    /// A built-in name, `run:NAME` or `file:NAME`.
    pub id: String,
    pub name: String,
    /// For a run, the generations that have a stored champion.
    pub generations: Vec<u64>,
}

/// What the page needs to draw a game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Game {
    pub name: String,
    pub spec: String,
    pub seats: Vec<String>,
    /// The names of the cells.
    pub cells: Vec<String>,
    /// What a drawn position calls the cells.
    pub labels: Vec<String>,
    /// The grid's width, or 0 without a grid.
    pub width: usize,
    /// The grid's height, or 0 without a grid.
    pub height: usize,
    /// How many pits each seat has, or 0 without pits.
    pub pits: usize,
    /// The names of the columns, where they are not the letters of the cells' names.
    pub columns: Vec<String>,
    /// How many of the first cells hold pieces. The rest hold counts.
    pub pieces: usize,
    /// How many kinds of piece each seat has. Pieces that are numbered after all those belong to nobody.
    pub kinds: usize,
    /// The cells of the grid that are no part of the board.
    pub unused: Vec<usize>,
    /// Whether a move is a choice of column.
    pub has_gravity: bool,
    pub appearance: Appearance,
    /// Whether a seat sees only part of the game. A request then names its viewer.
    pub has_secrets: bool,
    /// Whether chance deals cards.
    pub has_cards: bool,
}

/// A position, as the first seat sees it. With secrets it has only what its viewer has seen, until the game is over.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Position {
    /// With secrets, only those of the grid.
    pub cells: Vec<Cell>,
    /// With secrets, the hands and the other counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub entries: Option<Vec<Entry>>,
    /// With secrets, the result in a sentence once there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub outcome: Option<String>,
    /// With secrets, 0 until the game is over.
    pub scores: Vec<f64>,
    pub over: bool,
    /// Whether the game is over because it reached its limit on length.
    pub capped: bool,
    /// The seat to move, unless the dice roll or the game has ended.
    pub seat: Option<usize>,
    pub legal: Vec<LegalMove>,
    pub history: Vec<PlayedMove>,
    /// Once the game has ended, the seat that owns each cell, in a game that has territory.
    pub territory: Vec<Option<usize>>,
    /// Once a game of Go has ended with `etiquette`, the cells of the stones that its scores count as dead.
    pub dead: Vec<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LegalMove {
    pub name: String,
    /// The cell that the move is played on, if there is one.
    pub cell: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayedMove {
    pub name: String,
    /// The seat that moved, unless the dice did.
    pub seat: Option<usize>,
}

/// The body of a request to `/api/position` or `/api/move`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TableRequest"))]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub game: String,
    /// The names of all the moves so far, or with secrets the tokens that the server gave for some.
    pub moves: Vec<String>,
    /// With secrets, the seat whose view is wanted. It is the first by default, and cannot change during a game.
    #[cfg_attr(test, ts(optional))]
    pub viewer: Option<usize>,
    #[cfg_attr(test, ts(optional))]
    pub player: Option<Choice>,
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<u64>", optional))]
    pub seed: u64,
    /// Whether a player of patterns ends a game of Go as people do. It then also counts the finished game.
    #[cfg_attr(test, ts(optional))]
    pub etiquette: Option<bool>,
}

/// The player that a request names.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// A built-in name, `run:NAME` or `file:NAME`.
    pub id: String,
    /// For a run, the generation of a past champion.
    pub generation: Option<u64>,
    pub depth: Option<u32>,
    /// Whether a bred player that is given no depth thinks for a moment.
    pub think: Option<bool>,
}

/// The answer of `/api/position`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TablePosition {
    #[serde(flatten)]
    pub position: Position,
    /// The cell of the last move, if it has one.
    pub last: Option<usize>,
    pub record: GameRecord,
}

/// The game so far, as a file to download.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameRecord {
    pub extension: &'static str,
    pub text: String,
}

/// The answer of `/api/move`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Advice {
    /// The player's move, or the roll of the dice. A player that has none forfeits. With secrets it is a token, unless
    /// the move is the viewer's.
    #[serde(rename = "move")]
    pub chosen: Option<String>,
    /// Whether it has no move because it resigns.
    pub resigns: bool,
    /// The player's score for each move, the best first, if it scores moves.
    pub values: Vec<MoveValue>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MoveValue {
    pub name: Option<String>,
    /// The move's score, unless it is not finite.
    pub value: Option<f64>,
}
