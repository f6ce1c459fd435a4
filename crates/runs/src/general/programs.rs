//! The sections of `general` for a genome that is a program. They are those of the recipes for Othello and Go, sized to
//! the game.

use games::Description;
use games::profile::Profile;

/// The seconds of one core for a generation.
const GENERATION: f64 = 0.35;
/// About what a program takes to score one move.
const SECONDS_A_MOVE: f64 = 5e-8;
/// On a larger board of pieces a critter sees only as many cells around its move.
const MAX_WHOLE_BOARD: usize = 25;

#[derive(Clone, Copy)]
pub enum Program {
    Critter,
    Trees,
    Registers,
}

impl Program {
    pub fn of_kind(kind: &str) -> Option<Self> {
        match kind {
            "critter" => Some(Self::Critter),
            "trees" => Some(Self::Trees),
            "registers" => Some(Self::Registers),
            _ => None,
        }
    }

    /// All the sections from `[genome]` to `[optimiser]`. `openings` is the line for that key.
    pub fn sections(self, game: &Description, profile: &Profile, openings: &str) -> String {
        let (genome, size_penalty, [crossover, mutation]) = match self {
            Self::Critter => (critter(game), 0.0001, [0.2, 0.6]),
            Self::Trees => (trees(game), 0.0001, [0.15, 0.8]),
            Self::Registers => (registers(game), 0.002, [1.0, 0.7]),
        };
        let positions = if matches!(self, Self::Trees) { profile.outcomes } else { profile.afterstates };
        let games = (GENERATION / (profile.seconds_a_game(positions) + positions * SECONDS_A_MOVE)) as u64;
        let population = (games / 8).clamp(40, 200).next_multiple_of(2);
        let games_each = (games / population).clamp(2, 16);
        let noise =
            if game.has_dice { "" } else { "noise = 0.15  # mistakes, so that no fixed line of play wins\n" };
        let (signal, contest) = match game.seats.len() {
            1 => (String::new(), format!("kind = \"fixed\"\ngames = {games_each}")),
            _ => (
                format!(
                    "signal = \"margin\"  # a lead says more than a win\nmargin_scale = {}\n",
                    (2.0 * profile.final_lead).ceil().clamp(1.0, 1e6)
                ),
                format!("kind = \"pairs\"\nrounds = {}\nhall_of_fame = {}", games_each / 2, games_each / 8),
            ),
        };
        format!(
            "{genome}\n[training]\n{openings}{noise}{signal}size_penalty = {size_penalty}\n\n[contest]\n{contest}\n\n\
             [optimiser]\nkind = \"ga\"\npopulation = {population}\ntournament = 4\ncrossover = {crossover:?}\n\
             mutation = {mutation:?}\n"
        )
    }
}

fn critter(game: &Description) -> String {
    let is_large = game.grid().is_some() && game.contents.pieces > MAX_WHOLE_BOARD;
    format!(
        r#"# The code is a tape along a serpentine, and mutations are phrases that keep its stack balanced.
[genome]
kind = "critter"
phrases = true
dimensions = 2
side = 20

# `g` reads the position after each move, turned by the game's symmetries, and under it what the move adds to the lead.
[genome.rules]
mode = "scorer"
board = "relative"
after_move = true
turned = true
window = {}
gain = true
tokens = 100000
"#,
        if is_large { 2 } else { 0 }
    )
}

fn trees(game: &Description) -> String {
    let number = if game.clock.span > 0 { "combine = \"single\"" } else { "trees = 1" };
    format!(
        r#"# One expression over the game's cells and features. Most mutations add a term, drop one or change a number.
[genome]
kind = "trees"
{number}
cells = 0.6
initial_depth = 2
max_depth = 60
constants = 10
small_edits = 0.9
point_mutation = 0.3
"#
    )
}

fn registers(game: &Description) -> String {
    let table = if game.grid().is_some() && game.contents.pieces > 0 { "full" } else { "classic" };
    format!(
        r#"# A register program that begins with a few live atoms, and grows by small edits.
[genome]
kind = "registers"
table = "{table}"
landings = true  # a move's Coor is where it puts a piece
atoms = 80
live_atoms = 3
max_atoms = 80

[genome.rates]
copy = 0
one_point = 0
two_point = 0
uniform = 1
permute = 0
permute_substring = 0
point_mutation = 0
add = 4
drop = 2
nudge = 3
"#
    )
}
