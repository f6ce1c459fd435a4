//! The recipe `general`, which any game can have. It is written for one game from that game's description and from
//! counts of the work in a few random games, and never from its name.

mod genome;
mod schedule;
mod tuples;
mod wishes;

use arena::AnyGame;
use base::Result;

use self::genome::{Genome, Model};
use self::schedule::Schedule;
pub use self::wishes::Wishes;
use crate::registry::GENERAL_SUMMARY;

/// The game that it is written for when none is named.
pub const EXAMPLE_GAME: &str = "connect4";
/// Moves that look alike are looked for in this many games.
const CONFUSION_GAMES: u64 = 4;
/// Undeclared symmetries are looked for in the games that fit in about this time, and in this many at most.
const SYMMETRY_SECONDS: f64 = 0.5;
const MAX_SYMMETRY_GAMES: u64 = 10;
/// So are unused cells and regions.
const LAYOUT_SECONDS: f64 = 0.2;
const MAX_LAYOUT_GAMES: u64 = 600;

/// The recipe as commented TOML. `spec` is the game as the user wrote it.
pub fn recipe(rules: &dyn AnyGame, spec: &str, wishes: &Wishes) -> Result<String> {
    let game = rules.description();
    let profile = rules.profile()?;
    let needs_dice_rolled =
        game.has_dice && rules.confusions(CONFUSION_GAMES)?.iter().any(|confusion| confusion.is_told_by_dice);
    let layout_games = (LAYOUT_SECONDS / profile.seconds_a_game(profile.plies)) as u64;
    let layout = rules.undeclared_layout(layout_games.min(MAX_LAYOUT_GAMES))?;
    let mut genome = Genome::choose(game, &profile, &layout, needs_dice_rolled, wishes);
    if genome.model == Model::Tables && wishes.may_find_symmetries {
        // Each game is played twice over, trying every move and every face, for each of seven symmetries.
        let games =
            (SYMMETRY_SECONDS / (14.0 * profile.seconds_a_game(profile.afterstates + profile.faces))) as u64;
        if games > 0 {
            genome.share_by(rules.undeclared_symmetries(games.clamp(2, MAX_SYMMETRY_GAMES))?);
        }
    }
    let schedule = Schedule { game, profile, genome: &genome, wishes };
    Ok(format!(
        r#"# {GENERAL_SUMMARY}
# Its sizes suit the game below. `playbreed recipes FILE` writes it for a rules file.
game = {}

[budget]
time = "50s"

{}
{}
{}"#,
        toml::Value::from(spec),
        genome.section(),
        schedule.training_sections(),
        schedule.testing_sections(),
    ))
}
