//! The recipe `general`, which any game can have. It is written for one game from that game's description and from
//! counts of the work in a few random games, and never from its name.

mod discoveries;
mod genome;
mod patterns;
mod programs;
mod schedule;
mod tuples;
mod wishes;

use arena::AnyGame;
use base::Result;

use self::discoveries::Discoveries;
use self::genome::{Genome, Model};
use self::schedule::Schedule;
pub use self::wishes::Wishes;
use crate::registry::GENERAL_SUMMARY;

/// The game that it is written for when none is named.
pub const EXAMPLE_GAME: &str = "connect4";

/// The recipe as commented TOML. `spec` is the game as the user wrote it.
pub fn recipe(rules: &dyn AnyGame, spec: &str, wishes: &Wishes) -> Result<String> {
    let game = rules.description();
    let profile = rules.profile()?;
    let model = Model::choose(game, wishes);
    let discoveries =
        Discoveries::make(rules, &profile, model == Model::Tables && wishes.may_find_symmetries)?;
    let genome = Genome::new(model, game, &profile, &discoveries, wishes);
    let schedule = Schedule { game, profile, genome: &genome, wishes };
    let making = match wishes.program {
        _ if wishes.kind.as_deref() == Some(genomes::patterns::KIND.name) => {
            games::stones::check(game)?;
            patterns::sections(&profile, &schedule.openings())
        }
        Some(program) => format!(
            "{}\n{}",
            program.sections(game, &profile, &schedule.openings()),
            schedule.testing_sections()
        ),
        None => {
            format!("{}\n{}\n{}", genome.section(), schedule.training_sections(), schedule.testing_sections())
        }
    };
    Ok(format!(
        r#"# {GENERAL_SUMMARY}
# Its sizes suit the game below. `playbreed recipes FILE` writes it for a rules file.
game = {}

[budget]
time = "50s"

{making}"#,
        toml::Value::from(spec),
    ))
}
