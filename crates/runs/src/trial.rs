//! Tries out what a user wrote, a game or a genome, before a new run spends its time on it.
//!
//! Mistakes in Rust code get only warnings, since programs that have them must keep running.

use arena::AnyGame;
use base::{Options, Result, Stream, names, refuse};
use games::RulesLanguage;
use games::position::Line;
use genomes::PlayerFile;

use crate::registry::Registry;
use crate::setup::Setup;

/// Rules are tried on this many random games.
const RULES_TRIAL_GAMES: u64 = 10;

/// Refuses what would waste the run, and returns warnings of the rest.
pub fn warnings(registry: &Registry, setup: &Setup) -> Result<Vec<String>> {
    let mut warnings: Vec<String> = setup.omissions.iter().map(ToString::to_string).collect();
    warnings.extend(setup.config.representation.warnings());
    let Some(objective) = setup.game() else { return Ok(warnings) };
    warnings.extend(try_rules(registry, &*objective.game)?);
    if !genomes::KINDS.iter().any(|kind| kind.name == setup.config.kind) {
        warnings.extend(ignored_settings(setup));
        warnings.extend(try_model(registry, setup, &*objective.game)?);
    }
    Ok(warnings)
}

fn try_rules(registry: &Registry, game: &dyn AnyGame) -> Result<Vec<String>> {
    let about = game.description();
    let is_luau = about.language == RulesLanguage::Luau;
    if !is_luau {
        // The stored recipe and the champion find their game again by the names in its description.
        for name in [&about.name, Options::split(&about.spec).0] {
            if names::find("game", name, &registry.games.names()).is_err() {
                refuse!(
                    "the game's description calls it `{name}`, but it was added under another name; give `with_game` the same one"
                );
            }
        }
        if !registry.games.is_added(&about.name) {
            return Ok(Vec::new());
        }
    }
    let findings = game.inspect(RULES_TRIAL_GAMES);
    if is_luau && let Some(fault) = findings.problems.iter().find(|problem| problem.is_fault()) {
        return Err(fault.clone());
    }
    Ok(findings.problems.iter().map(ToString::to_string).chain(findings.warnings).collect())
}

/// A warning for each part of the recipe that a genome from outside leaves unused.
fn ignored_settings(setup: &Setup) -> Vec<String> {
    let kind = setup.config.kind;
    let mut warnings = Vec::new();
    for key in &setup.unreported_genome_keys {
        warnings.push(format!(
            "genome.{key} has no effect: a run keeps only the settings that `Representation::settings` reports, and that of `{kind}` leaves it out"
        ));
    }
    if setup.recipe.start.is_some() && setup.config.representation.start().is_none() {
        warnings.push(format!(
            "`start` has no effect: the genome `{kind}` must give that player's genes in `Representation::start`"
        ));
    }
    warnings
}

/// A warning for each way in which a random model fails: in scoring a position, or in being saved and loaded.
fn try_model(registry: &Registry, setup: &Setup, game: &dyn AnyGame) -> Result<Vec<String>> {
    let config = &setup.config;
    let kind = config.kind;
    let genes = config.representation.random(&mut Stream::new(0).rng());
    let mut warnings = Vec::new();

    let output = game.static_eval(&Line::default(), &config.agent(&genes), 0)?;
    if output.is_some_and(|output| output.abs() >= search::MAX_EVAL) {
        warnings.push(format!(
            "a player of kind `{kind}` gives no finite value for the first position. `Evaluator::score` must append one for each row, and gets only what `Evaluator::inputs` asks for"
        ));
    }

    let text = config.player_file(&genes).into_json();
    let loaded =
        PlayerFile::parse(&text).and_then(|file| file.load_model(&registry.genomes, game.description()));
    if let Err(error) = loaded {
        warnings.push(format!(
            "the champion will not load, because `Kind::load` cannot read what a model of kind `{kind}` saves: {error}"
        ));
    }
    Ok(warnings)
}
