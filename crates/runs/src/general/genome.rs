//! The genome of `general`: tables for a board or a very small game, and a neural network for counts.

use games::profile::{Profile, RunningScore};
use games::{Description, Grid};

use super::wishes::Wishes;

/// A table may have about this many entries that play commonly reaches,
const MAX_COMMON_ENTRIES: f64 = 2000.0;
/// and this many in all.
const MAX_ENTRIES: f64 = 100_000.0;
/// A game with no more views than this is learned outright, in one table.
const MAX_VIEWS: f64 = 60_000.0;
/// Dice make every entry noisy, so that fewer can be learned in the same time.
const MAX_VIEWS_WITH_DICE: f64 = 5000.0;
/// A board of counts with no more values than this is a board of tiles. Other counts are put in this many bands.
const MAX_TILES: usize = 18;
const BANDS: usize = 10;
/// Where cells commonly take this many values, long tuples fill slowly, and short ones must fill in for them.
const MANY_VALUES: f64 = 4.0;
/// Each count is crossed with every cell only up to this many pairs.
const MAX_CROSSED: usize = 4000;
/// About what one core takes, in seconds, to look up one tuple, and to score a position with one hidden unit.
const LOOKUP_SECONDS: f64 = 2e-9;
const UNIT_SECONDS: f64 = 3e-9;

pub struct Genome {
    pub model: Model,
    /// Whether choosing a move rolls no dice.
    pub rolls_no_dice: bool,
    /// About what it takes to score a position.
    pub seconds: f64,
    /// The lines of its section.
    lines: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Model {
    Tables,
    Network,
}

impl Genome {
    pub fn choose(game: &Description, profile: &Profile, needs_dice_rolled: bool, wishes: &Wishes) -> Self {
        let model = match wishes.kind.as_deref() {
            Some("network") => Model::Network,
            Some(_) => Model::Tables,
            None if suits_tables(game) => Model::Tables,
            None => Model::Network,
        };
        let suits_afterstates = !needs_dice_rolled && (game.has_dice || game.seats.len() == 1);
        let afterstates = wishes.afterstates.unwrap_or(suits_afterstates && wishes.keeps_the_genome());
        let mut genome = match model {
            Model::Tables => tables(game, profile),
            Model::Network => network(game, wishes.breeding.is_none()),
        };
        if wishes.begins_blank && (model == Model::Tables || wishes.breeding.is_none()) {
            genome.lines.push("blank = true  # it begins knowing nothing".to_owned());
        }
        genome.rolls_no_dice = afterstates || !game.has_dice;
        if game.has_dice || game.seats.len() == 1 {
            let why = if needs_dice_rolled {
                "some moves differ only in what the dice do next"
            } else {
                "it scores a move before any dice, and with one seat by the score still to come"
            };
            genome.lines.push(format!("afterstates = {afterstates}  # {why}"));
        }
        match profile.running_score {
            RunningScore::Hidden(lead) => {
                genome
                    .lines
                    .push(format!("lead = {lead:?}  # the running score is an input, up to about this lead"));
            }
            RunningScore::Pieces if model == Model::Tables => {
                let length = game.contents.pieces + 1;
                genome.lines.push(format!(
                    "tally = {length}  # the running score follows from the numbers of pieces"
                ));
            }
            _ => {}
        }
        if game.seats.len() == 1 {
            genome.lines.push("variation.limit = 1e9  # weights are in points".to_owned());
        }
        genome
    }

    /// Has the tables of the board shared among these symmetries of it.
    pub fn share_by(&mut self, symmetries: Vec<&str>) {
        if !symmetries.is_empty() {
            self.lines.push("# These are not declared, but held in random games.".to_owned());
            self.lines.push(format!("board_symmetries = {}", toml::Value::from(symmetries)));
        }
    }

    pub fn section(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }
}

fn network(game: &Description, learns: bool) -> Genome {
    // Breeding has one number for each game to go by, where learning has one for each move.
    let hidden = if learns { 128 } else { 16 };
    let steps = (2048 / game.contents.usual.len().max(1)).clamp(1, 16);
    let lines = vec![
        "# A perceptron with one hidden layer. It sees a count as a thermometer, and so learns from its neighbours too.".to_owned(),
        "[genome]".to_owned(),
        "kind = \"network\"".to_owned(),
        format!("hidden = {hidden}"),
        format!("steps = {steps}"),
    ];
    Genome { model: Model::Network, rolls_no_dice: true, seconds: f64::from(hidden) * UNIT_SECONDS, lines }
}

fn suits_tables(game: &Description) -> bool {
    let Some(grid) = game.grid() else { return is_very_small(game) };
    let counts = game.cells.len() - grid.cells();
    let has_patterns =
        game.contents.pieces > 0 || (game.levels(0) <= MAX_TILES && grid.width.min(grid.height) > 2);
    is_very_small(game)
        || (has_patterns && counts <= grid.cells() && counts * game.cells.len() <= MAX_CROSSED)
}

fn is_very_small(game: &Description) -> bool {
    let levels = || (0..game.cells.len()).map(|cell| game.levels(cell));
    let views: f64 = levels().map(|levels| levels as f64).product();
    views <= if game.has_dice { MAX_VIEWS_WITH_DICE } else { MAX_VIEWS }
        && levels().all(|levels| levels <= 1024)
}

fn tables(game: &Description, profile: &Profile) -> Genome {
    let bands = match game.grid() {
        _ if is_very_small(game) => 1024,
        Some(_) if game.contents.pieces == 0 && game.levels(0) <= MAX_TILES => game.levels(0).max(BANDS),
        _ => BANDS,
    };
    let (families, lookups) = families(game, profile, bands);
    let tilings = if game.cells.len() <= 6 { 8 } else { 2 };
    let lines = vec![
        "# Each tuple is a table over a few cells. Larger counts are put in staggered bands.".to_owned(),
        "[genome]".to_owned(),
        "kind = \"ntuple\"".to_owned(),
        format!("tuples = {}", toml::Value::from(families)),
        format!("bands = {bands}"),
        format!("tilings = {tilings}"),
    ];
    Genome { model: Model::Tables, rolls_no_dice: true, seconds: lookups as f64 * LOOKUP_SECONDS, lines }
}

/// The families of tuples that suit the layout, and roughly how many look-ups they make.
fn families(game: &Description, profile: &Profile, bands: usize) -> (Vec<String>, usize) {
    // How many values a table tells apart in a cell.
    let digits = |cell: usize| {
        let most = if game.contents.holds_piece(cell) { usize::MAX } else { bands + 1 };
        game.levels(cell).min(most) as f64
    };
    let cells = game.cells.len();
    let counts = cells - game.grid().map_or(0, Grid::cells);
    let mut families = Vec::new();
    if let Some(grid) = game.grid() {
        families = families_on_the_board(game, grid, profile, digits(0));
    }
    let mut lookups = cells + 2 * families.len() * cells;
    // Pairs of cells with many values say all that single ones do, and learn better without them.
    if counts > 0 || families.first().is_none_or(|first| first != "pairs") {
        families.insert(0, "cells".to_owned());
    }
    if cells > 1 && (1..=MAX_CROSSED).contains(&(counts * cells)) {
        families.push("crossed".to_owned());
        lookups += counts * cells;
    }
    if (3..=16).contains(&cells) && (0..cells).map(digits).product::<f64>() <= MAX_VIEWS {
        families.push("all".to_owned());
    } else if game.grid().is_none() && (4..=6).contains(&cells) {
        families.push("subsets 3".to_owned());
    }
    (families, lookups)
}

fn families_on_the_board(game: &Description, grid: Grid, profile: &Profile, digits: f64) -> Vec<String> {
    let longest_within =
        |entries: f64, values: f64| (libm::log(entries) / libm::log(values.max(2.0))) as usize;
    let longest = longest_within(MAX_ENTRIES, digits);
    let length = longest_within(MAX_COMMON_ENTRIES, profile.variety).min(longest).max(2);
    let topology = &game.topology;
    let mut families = Vec::new();
    let has_many_values = profile.variety >= MANY_VALUES && length > 2;
    if has_many_values {
        families.push("pairs".to_owned());
    }
    let regions: Vec<_> = topology.regions.iter().filter(|region| region.len() <= longest.min(16)).collect();
    if !regions.is_empty() && regions.len() == topology.regions.len() {
        families.push("regions".to_owned());
    } else {
        let by_name = |region: &Vec<usize>| {
            region.iter().map(|&cell| game.cells[cell].as_str()).collect::<Vec<_>>().join(" ")
        };
        families.extend(regions.into_iter().map(by_name));
    }
    if !topology.neighbours.is_empty() {
        let most_neighbours =
            (0..grid.cells()).map(|cell| topology.around(grid, cell).len()).max().unwrap_or(0);
        let fits = |&size: &usize| {
            topology.connected_sets(grid, size, 12 * grid.cells()).is_some_and(|sets| !sets.is_empty())
        };
        families.extend((2..=length.min(3)).rfind(fits).map(|size| format!("connected {size}")));
        if most_neighbours < (length + 2).min(longest) {
            families.push("stars".to_owned());
        }
        return families;
    }
    let line = length.min(4).min(grid.width.max(grid.height));
    if has_many_values && line > 3 {
        families.push("lines 3".to_owned());
    }
    families.push(format!("lines {line}"));
    let blocks = [(2, 3), (3, 2), (2, 2)].into_iter().filter(|&(across, down)| {
        across * down <= length
            && (length < 6 || across != down)
            && across <= grid.width
            && down <= grid.height
    });
    families.extend(blocks.map(|(across, down)| format!("blocks {across}x{down}")));
    families
}
