//! Problems, as recipes and player files name them.

use std::any::Any;

use base::{Result, settings};
use genomes::critter::Critter;
use genomes::{Kind, PlayerFile};
use train::{InputKey, Objective, ObjectiveKind, ObjectiveRequest, Solution};

use crate::encoding::GAME;
use crate::objective::{LABELS, ProblemObjective};
use crate::problem::{Problem, Section};
use crate::report::Report;
use crate::solution::Answerer;
use crate::source_code;

pub const KIND: ObjectiveKind = ObjectiveKind {
    name: GAME,
    section: "problem",
    input: InputKey::File("file"),
    own_genome: None,
    artifacts: &[],
    labels: LABELS,
    not_a_player: "it answers a problem, and plays no game; use `playbreed show` or `playbreed export`",
    build,
    load,
    describe: Report::describe,
};

fn build(request: ObjectiveRequest<'_>) -> Result<Box<dyn Objective>> {
    let mut section: Section = settings::decode(request.section.take())?;
    let problem = Problem::of_section(&mut section, request.home)?;
    *request.section = settings::encode(&section);
    let kind = request.genome["kind"].as_str().unwrap_or_default().trim().to_lowercase();
    Ok(Box::new(ProblemObjective::new(problem, &kind, section.sample)))
}

fn load(file: PlayerFile, kinds: &[Kind]) -> Result<Box<dyn Solution>> {
    Ok(Box::new(Answerer::load(file, kinds)?))
}

impl Solution for Answerer {
    fn kind(&self) -> &'static str {
        self.model.kind()
    }

    fn describe(&self) -> String {
        let critter = (&*self.model as &dyn Any).downcast_ref::<Critter>();
        let has_formula = self.model.formula(&self.encoding.description()).is_some();
        match critter.filter(|_| has_formula) {
            Some(critter) => format!("{}\n{}", critter.drawing(), self.text()),
            None => self.text(),
        }
    }

    fn export(&self, request: &export::Request<'_>) -> Result<String> {
        source_code::write(self, request)
    }
}
