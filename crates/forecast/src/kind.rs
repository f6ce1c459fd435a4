//! Forecasts, as recipes and player files name them.

use base::{Result, settings};
use genomes::{Kind, PlayerFile};
use train::{InputKey, Objective, ObjectiveKind, ObjectiveRequest, Solution};

use crate::chart::CHART_FILE;
use crate::design::GAME;
use crate::forecaster::Forecaster;
use crate::objective::{ForecastObjective, LABELS};
use crate::recipe::Data;
use crate::report::Errors;
use crate::source_code;

pub const KIND: ObjectiveKind = ObjectiveKind {
    name: GAME,
    section: "data",
    input: InputKey::File("file"),
    own_genome: None,
    artifacts: &[CHART_FILE],
    labels: LABELS,
    not_a_player: "it is a forecaster, which plays no game; use `playbreed forecast --with`",
    build,
    load,
    describe: Errors::describe,
};

fn build(request: ObjectiveRequest<'_>) -> Result<Box<dyn Objective>> {
    let mut data: Data = settings::decode(request.section.take())?;
    data.check()?;
    let is_trees =
        request.genome["kind"].as_str().is_some_and(|kind| kind.trim().eq_ignore_ascii_case("trees"));
    let is_scaled = *data.scaled.get_or_insert(!is_trees);
    let objective = ForecastObjective::new(&mut data, is_scaled, request.home, request.stored_champion)?;
    *request.section = settings::encode(&data);
    Ok(Box::new(objective))
}

fn load(file: PlayerFile, kinds: &[Kind]) -> Result<Box<dyn Solution>> {
    Ok(Box::new(Forecaster::load(file, kinds)?))
}

impl Solution for Forecaster {
    fn kind(&self) -> &'static str {
        self.model.kind()
    }

    fn describe(&self) -> String {
        Forecaster::describe(self)
    }

    fn export(&self, request: &export::Request<'_>) -> Result<String> {
        source_code::forecaster(self, request)
    }
}
