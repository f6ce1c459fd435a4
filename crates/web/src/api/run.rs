//! What is said of a run.

use genomes::picture::{Branch, Picture};
use runs::MigrantRecord;
use serde::Serialize;
use serde_json::Value;
use train::{Generation, Verdict};

use super::game::Game;
use super::play::Position;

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
    /// Whether a process holds its lock, to train it or to test it.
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
    /// How many seats its game has, once it has a champion.
    pub seats: Option<usize>,
    /// A game's tests as the terminal tabulates them, after a header.
    pub verdict_rows: Vec<Vec<String>>,
    /// The verdict of any other objective, as the terminal prints it.
    pub verdict_text: Option<String>,
    /// What `resume --set` has changed, a sentence for each time.
    pub amendments: Vec<String>,
    /// The players and the genome that it names, each with what it is.
    pub terms: Vec<(String, String)>,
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
    Player {
        text: String,
        game: Box<Game>,
        position: Box<Position>,
        parts: Vec<Picture>,
        family: Option<Family>,
    },
    /// The champion of another objective, with the SVG file that its verdict left.
    Solution { text: String, chart: Option<String>, objective: &'static str, family: Option<Family> },
}

/// The answer of `/api/grid`: a round robin among a run's champions of several ages.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Grid {
    pub generations: Vec<u64>,
    /// How many games each pair played.
    pub games: u64,
    /// What a champion scores against its equal, which takes all the other seats.
    pub even: f64,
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

/// Where a champion came from.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Family {
    /// Whether the champion is a mean of many, so that `line` is that of the fittest of them.
    pub is_a_mean: bool,
    pub line: Descent,
    /// Its last few generations of ancestors, if any had two parents.
    pub pedigree: Option<Branch>,
    /// The lines of the best tuples that evolution found.
    pub tuples: Vec<Descent>,
}

/// A line of descent by first parents.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Descent {
    /// An even sample of it, the oldest first.
    pub ancestors: Vec<Ancestor>,
    pub length: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ancestor {
    pub name: String,
    pub generation: u64,
    /// How it was made from its parents.
    pub operator: String,
    pub parents: Vec<String>,
    pub fitness: Option<f64>,
    /// The cells that a tuple reads.
    pub cells: Vec<usize>,
}
