//! A register program as the adviser of a pattern policy, for which it ranks the moves.

use base::Result;
use games::Description;
use search::patterns::{Adviser, Scene};
use serde_json::json;

use super::globals::Globals;
use super::program::{Mode, Program};
use super::register::Coor;
use super::representation::{atoms_of, build};
use crate::{Blueprint, Representation};

/// How advisers are bred: they begin with a few live atoms, and grow by small edits.
pub fn advisers(game: &Description) -> Result<Box<dyn Representation>> {
    let rates = json!({
        "copy": 0, "one_point": 0, "two_point": 0, "uniform": 1,
        "permute": 0, "permute_substring": 0, "point_mutation": 0, "add": 4, "drop": 2, "nudge": 3,
    });
    let settings = json!({ "table": "full", "atoms": 80, "live_atoms": 3, "max_atoms": super::program::MAX_ATOMS, "rates": rates });
    build(Blueprint { game, settings, start: None })
}

/// The program that these genes stand for.
pub fn adviser(code: &[u32], game: &Description) -> Program {
    Program::new(Mode::Scorer, true, atoms_of(code), game)
}

impl Program {
    /// Each program's score for each move. They share the work on the board, so they must be for one game.
    pub fn scores_of_all(programs: &[Self], scene: &Scene) -> Vec<Vec<f32>> {
        let Some(Self { geometry, .. }) = programs.first() else { return Vec::new() };
        let history = || scene.log.to_vec();
        let globals = Globals::new(*geometry, &scene.cells, &[], &history);
        let places: Vec<Coor> = scene.targets.iter().map(|&cell| geometry.coor(cell)).collect();
        let mut registers = Vec::new();
        let scores = |program: &Self| {
            program.run(&mut registers, &places, &globals).iter().map(|alpha| alpha.float).collect()
        };
        programs.iter().map(scores).collect()
    }
}

impl Adviser for Program {
    fn scores(&self, scene: &Scene) -> Vec<f32> {
        Self::scores_of_all(std::slice::from_ref(self), scene).concat()
    }
}
