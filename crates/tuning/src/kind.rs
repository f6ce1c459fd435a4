//! Tunings, as recipes and champions' files name them.

use std::path::Path;
use std::sync::Arc;

use base::{Result, refuse, settings, under, within};
use genomes::{Kind, Model, PlayerFile};
use train::{InputKey, Objective, ObjectiveKind, ObjectiveRequest, Solution};

use crate::game_venue::usual_openings;
use crate::genome::{GENOME, parameters_of};
use crate::judge::Judge;
use crate::objective::{CHART_FILE, LABELS, NAME, Tuning, description};
use crate::report::Report;
use crate::section::Section;

const NOT_A_PLAYER: &str = "it holds the values of an outside program; `playbreed show` prints the command line, which `bot:` or `gtp:` makes a player";

pub const KIND: ObjectiveKind = ObjectiveKind {
    name: NAME,
    section: "tune",
    input: InputKey::Game("game"),
    own_genome: Some((GENOME, "surrogate")),
    artifacts: &[CHART_FILE],
    labels: LABELS,
    not_a_player: NOT_A_PLAYER,
    build,
    load,
    describe: Report::describe,
};

fn build(request: ObjectiveRequest<'_>) -> Result<Box<dyn Objective>> {
    let mut section: Section = settings::decode(request.section.take())?;
    let parameters = parameters_of(request.genome)
        .map_err(|error| error.without_key().at("the parameters of [genome]"))?;
    let game = section.game.as_deref().map(request.find_game).transpose().map_err(under("game"))?;
    if let (Some(game), None) = (&game, section.openings) {
        section.openings = Some(usual_openings(&**game)?);
    }
    within("verdict_games", section.verdict_games.unwrap_or(2), 2..=1_000_000_000)?;

    let folder =
        std::path::absolute(Path::new(".").join(request.home).join(&section.folder)).unwrap_or_default();
    section.folder = folder.components().as_path().to_string_lossy().into_owned();
    let judge = Judge::new(&section, game, &parameters)?;
    for (key, command) in [("referee", &section.referee), ("score", &section.score), ("bot", &section.bot)] {
        command.as_deref().map_or(Ok(()), request.permit).map_err(under(key))?;
    }
    *request.section = settings::encode(&section);
    Ok(Box::new(Tuning::new(section, parameters, judge, request.is_only_read)))
}

/// A tuning's champion, apart from its run.
struct Tuned {
    values: Arc<dyn Model>,
    command: String,
}

fn load(file: PlayerFile, _: &[Kind]) -> Result<Box<dyn Solution>> {
    let command = file.fitting.as_ref().and_then(|fitting| fitting["command"].as_str()).unwrap_or_default();
    let command = command.replace(char::is_control, "?");
    let (values, _) = file.load_model(&[GENOME], &description())?;
    Ok(Box::new(Tuned { values, command }))
}

impl Solution for Tuned {
    fn kind(&self) -> &'static str {
        GENOME.name
    }

    fn describe(&self) -> String {
        format!("{}\n{}\n", self.values.describe(&description()), self.command)
    }

    fn export(&self, _: &export::Request<'_>) -> Result<String> {
        refuse!("a tuning has no source code; `playbreed show` prints its values")
    }
}
