//! The recipe `general`, which any game can have. It is written for one game from that game's description and from
//! counts of the work in a few random games, and never from its name.

mod discoveries;
mod genome;
mod patterns;
mod programs;
mod schedule;
mod secrets;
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
    let making = if rules.description().has_secrets() {
        with_secrets(rules, wishes)?
    } else {
        without_secrets(rules, wishes)?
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

/// The sections from `[genome]` on.
fn without_secrets(rules: &dyn AnyGame, wishes: &Wishes) -> Result<String> {
    let game = rules.description();
    let profile = rules.profile()?;
    let model = Model::choose(game, wishes);
    let discoveries =
        Discoveries::make(rules, &profile, model == Model::Tables && wishes.may_find_symmetries)?;
    let genome = Genome::new(model, game, &profile, &discoveries, wishes);
    let schedule = Schedule { game, profile, genome: &genome, wishes };
    Ok(match wishes.program {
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
    })
}

fn with_secrets(rules: &dyn AnyGame, wishes: &Wishes) -> Result<String> {
    let game = rules.description();
    let profile = &rules.profile()?;
    let making = match (wishes.program, &wishes.breeding) {
        (Some(program), _) => program.sections(game.for_players(), profile, ""),
        (None, Some(optimiser)) => {
            let genome = secrets::genome(game, wishes);
            let is_network = wishes.kind.as_deref().is_none_or(|kind| kind == "network");
            let games = secrets::games_in(schedule::BREEDING_GENERATION, profile);
            format!("{genome}\n{}", schedule::breeding(game, wishes, optimiser, games, is_network))
        }
        (None, None) => secrets::learning(rules, profile, wishes)?,
    };
    Ok(format!("{making}\n{}", secrets::testing(game, profile, wishes)))
}
