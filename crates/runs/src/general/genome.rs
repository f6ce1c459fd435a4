//! The genome of `general`: tables for a board or a very small game, and a neural network for counts.

use games::Description;
use games::profile::{Profile, RunningScore};
use genomes::ntuple::MAX_IMAGES;

use super::discoveries::Discoveries;
use super::tuples::{Families, MAX_CROSSED, MAX_VIEWS};
use super::wishes::Wishes;

/// Dice make every entry noisy, so that fewer views can be learned outright in the same time.
const MAX_VIEWS_WITH_DICE: f64 = 5000.0;
/// A board of counts with no more values than this is a board of tiles. Other counts are put in this many bands.
const MAX_TILES: usize = 18;
const BANDS: usize = 10;
/// About what one core takes, in seconds, to look up one tuple, and to score a position with one hidden unit.
const LOOKUP_SECONDS: f64 = 2e-9;
const UNIT_SECONDS: f64 = 3e-9;
/// Rules are cheap if a position takes no longer than this.
const CHEAP_POSITION: f64 = 1e-7;
/// Evolution may use this many look-ups where the rules are cheap, and elsewhere this many more than it begins with.
const CHEAP_LOOKUPS: usize = 320;
const MORE_LOOKUPS: usize = 360;

pub struct Genome {
    pub model: Model,
    /// Whether choosing a move rolls no dice.
    pub rolls_no_dice: bool,
    /// About what it takes to score a position.
    pub seconds: f64,
    /// Whether it has tables that take long to copy.
    pub has_large_tables: bool,
    /// The most look-ups that its tuples may come to, if they evolve.
    pub max_lookups: Option<usize>,
    /// The lines of its section.
    lines: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Model {
    Tables,
    Network,
}

impl Model {
    pub fn choose(game: &Description, wishes: &Wishes) -> Self {
        match wishes.kind.as_deref() {
            Some("network") => Self::Network,
            Some(_) => Self::Tables,
            None if suits_tables(game) => Self::Tables,
            None => Self::Network,
        }
    }
}

impl Genome {
    pub fn new(
        model: Model,
        game: &Description,
        profile: &Profile,
        discoveries: &Discoveries,
        wishes: &Wishes,
    ) -> Self {
        let needs_dice_rolled = discoveries.needs_dice_rolled;
        let suits_afterstates = !needs_dice_rolled && (game.has_dice || game.seats.len() == 1);
        let afterstates = wishes.afterstates.unwrap_or(suits_afterstates && wishes.keeps_the_genome());
        let mut genome = match model {
            Model::Tables => tables(game, profile, discoveries, wishes),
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

    pub fn section(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }
}

fn network(game: &Description, learns: bool) -> Genome {
    // Breeding has one number for each game to go by, where learning has one for each move.
    let hidden = if learns { 128 } else { 16 };
    let steps = genomes::network::steps_for(game);
    let lines = vec![
        "# A perceptron with one hidden layer. It sees a count as a thermometer, and so learns from its neighbours too.".to_owned(),
        "[genome]".to_owned(),
        "kind = \"network\"".to_owned(),
        format!("hidden = {hidden}"),
        format!("steps = {steps}"),
    ];
    Genome {
        model: Model::Network,
        rolls_no_dice: true,
        seconds: f64::from(hidden) * UNIT_SECONDS,
        has_large_tables: false,
        max_lookups: None,
        lines,
    }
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

fn tables(game: &Description, profile: &Profile, discoveries: &Discoveries, wishes: &Wishes) -> Genome {
    let Discoveries { layout, symmetries, symmetric_counts, .. } = discoveries;
    let bands = match game.grid() {
        _ if is_very_small(game) => 1024,
        Some(_) if game.contents.pieces == 0 && game.levels(0) <= MAX_TILES => game.levels(0).max(BANDS),
        _ => BANDS,
    };
    let evolves = wishes.may_evolve && wishes.keeps_the_genome() && !is_very_small(game);
    // With games to spare, what evolution finds from nothing is better than what it makes of the usual families.
    let has_games_to_spare = has_cheap_games(game, profile);
    let Families { entries, lookups } = if evolves && (has_games_to_spare || wishes.limits_size) {
        Families { entries: vec!["cells".to_owned()], lookups: CHEAP_LOOKUPS }
    } else {
        Families::choose(game, profile, discoveries, bands, evolves)
    };
    let max_lookups =
        if has_games_to_spare { CHEAP_LOOKUPS.max(2 * game.cells.len()) } else { lookups + MORE_LOOKUPS };
    let tilings = if game.cells.len() <= 6 { 8 } else { 2 };
    let mut lines = vec![
        "# Each tuple is a table over a few cells. Larger counts are put in staggered bands.".to_owned(),
        "[genome]".to_owned(),
        "kind = \"ntuple\"".to_owned(),
        format!("tuples = {}", toml::Value::from(entries)),
        format!("bands = {bands}"),
        format!("tilings = {tilings}"),
    ];
    if evolves && game.counts_in_clock() > 0 {
        lines.push("clock_by_pieces = true  # phases and parity do not go by the counts".to_owned());
    }
    if !layout.unused.is_empty() {
        let names: Vec<&str> = layout.unused.iter().map(|&cell| game.cells[cell].as_str()).collect();
        lines.push("# These are not declared unused, but stayed empty in random games.".to_owned());
        lines.push(format!("unused = {}", toml::Value::from(names)));
    }
    if !symmetries.is_empty() {
        lines.push("# These are not declared, but held in random games.".to_owned());
        lines.push(format!("board_symmetries = {}", toml::Value::from(symmetries.clone())));
    }
    if !symmetric_counts.is_empty() {
        lines.push(format!("symmetric_counts = {}", toml::Value::from(symmetric_counts.clone())));
    }
    Genome {
        model: Model::Tables,
        rolls_no_dice: true,
        seconds: lookups as f64 * LOOKUP_SECONDS,
        has_large_tables: !is_very_small(game),
        max_lookups: evolves.then_some(max_lookups.min(MAX_IMAGES)),
        lines,
    }
}

/// Whether playing a new game costs less than learning an old one again, so that time goes on look-ups and not on rules.
pub fn has_cheap_games(game: &Description, profile: &Profile) -> bool {
    game.seats.len() == 2 && !game.has_dice && profile.position_seconds <= CHEAP_POSITION
}
