//! The genome of `general`: tables for a board of many kinds of tile, and a neural network for most else.

use games::profile::{Profile, RunningScore};
use games::{Description, Grid};

use super::wishes::Wishes;

/// A table may have about this many entries that play commonly reaches,
const MAX_COMMON_ENTRIES: f64 = 2000.0;
/// and this many in all.
const MAX_ENTRIES: f64 = 100_000.0;
/// But a whole position of up to this many possibilities can be learned outright.
const MAX_WHOLE: f64 = 60_000.0;
const BANDS: usize = 10;
/// About what one core takes, in seconds, to look up one tuple, and to score a position with one hidden unit.
const LOOKUP_SECONDS: f64 = 4e-9;
const UNIT_SECONDS: f64 = 2e-9;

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
            None if game.grid().is_some() => Model::Tables,
            None => Model::Network,
        };
        // Any other kind takes the place of this section, and has no such setting.
        let has_the_setting = matches!(wishes.kind.as_deref(), None | Some("ntuple" | "network"));
        let suits_afterstates = !needs_dice_rolled && (game.has_dice || game.seats.len() == 1);
        let afterstates = wishes.afterstates.unwrap_or(suits_afterstates && has_the_setting);
        let mut genome = match model {
            Model::Tables => tables(game, profile),
            Model::Network => network(game, wishes.breeding.is_none()),
        };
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
                genome.lines.push(format!("tally = {length}  # the running score is the number of pieces"));
            }
            _ => {}
        }
        if game.seats.len() == 1 {
            genome.lines.push("variation.limit = 1e9  # weights are in points".to_owned());
        }
        genome
    }

    pub fn section(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }
}

fn network(game: &Description, learns: bool) -> Genome {
    // Breeding has one number for each game to go by, where learning has one for each move.
    let hidden = if learns { 128 } else { 16 };
    let steps = (2048 / game.contents.usual.len().max(1)).clamp(1, 16);
    let mut lines = vec![
        "# A perceptron with one hidden layer. It sees a count as a thermometer, and so learns from its neighbours too.".to_owned(),
        "[genome]".to_owned(),
        "kind = \"network\"".to_owned(),
        format!("hidden = {hidden}"),
        format!("steps = {steps}"),
    ];
    if learns {
        lines.push("blank = true  # it begins knowing nothing".to_owned());
    }
    Genome { model: Model::Network, rolls_no_dice: true, seconds: f64::from(hidden) * UNIT_SECONDS, lines }
}

fn tables(game: &Description, profile: &Profile) -> Genome {
    let (families, lookups) = families(game, profile);
    let tilings = if game.cells.len() <= 6 { 8 } else { 2 };
    let lines = vec![
        "# Each tuple is a table over a few cells. Counts are put in staggered bands.".to_owned(),
        "[genome]".to_owned(),
        "kind = \"ntuple\"".to_owned(),
        format!("tuples = {}", toml::Value::from(families)),
        format!("bands = {BANDS}"),
        format!("tilings = {tilings}"),
        "variation.spread = 0.0  # it begins knowing nothing".to_owned(),
    ];
    Genome { model: Model::Tables, rolls_no_dice: true, seconds: lookups as f64 * LOOKUP_SECONDS, lines }
}

/// How many values a table tells apart in a cell.
fn digits(game: &Description, cell: usize) -> f64 {
    let most = if game.contents.holds_piece(cell) { usize::MAX } else { BANDS + 1 };
    game.levels(cell).min(most) as f64
}

/// The families of tuples that suit the layout, and roughly how many look-ups they make.
fn families(game: &Description, profile: &Profile) -> (Vec<String>, usize) {
    let cells = game.cells.len();
    let mut families = vec!["cells".to_owned()];
    let mut lookups = cells;
    if let Some(grid) = game.grid() {
        let on_the_board = families_on_the_board(game, grid, profile);
        lookups += 2 * on_the_board.len() * grid.cells();
        families.extend(on_the_board);
    }
    let counts = cells - game.grid().map_or(0, Grid::cells);
    if cells > 1 && (1..=4000).contains(&(counts * cells)) {
        families.push("crossed".to_owned());
        lookups += counts * cells;
    }
    if (3..=12).contains(&cells) && (0..cells).map(|cell| digits(game, cell)).product::<f64>() <= MAX_WHOLE {
        families.push("all".to_owned());
    } else if game.grid().is_none() && (4..=6).contains(&cells) {
        families.push("subsets 3".to_owned());
    }
    (families, lookups)
}

fn families_on_the_board(game: &Description, grid: Grid, profile: &Profile) -> Vec<String> {
    let longest_within =
        |entries: f64, values: f64| (libm::log(entries) / libm::log(values.max(2.0))) as usize;
    let longest = longest_within(MAX_ENTRIES, digits(game, 0));
    let length = longest_within(MAX_COMMON_ENTRIES, profile.variety).min(longest).max(2);
    let topology = &game.topology;
    let mut families = Vec::new();
    if !topology.regions.is_empty() && topology.regions.iter().all(|region| region.len() <= longest.min(16)) {
        families.push("regions".to_owned());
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
    families.push(format!("lines {}", length.min(4).min(grid.width.max(grid.height))));
    let blocks = [(2, 3), (3, 2), (2, 2)].into_iter().filter(|&(across, down)| {
        across * down <= length
            && (length < 6 || across != down)
            && across <= grid.width
            && down <= grid.height
    });
    families.extend(blocks.map(|(across, down)| format!("blocks {across}x{down}")));
    families
}
