//! A register program as a model: how it is saved, loaded and shown.

use std::any::Any;
use std::sync::Arc;

use arena::AnyGame;
use base::text::{counted, table};
use base::{Result, names, refuse, settings, within};
use games::Description;
use games::position::Line;
use search::Policy;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::globals::Globals;
use super::program::{Atom, MAX_ATOMS, Mode, Program, REGISTERS};
use super::table::TABLE;
use crate::Model;
use crate::picture::{Picture, View};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    mode: Mode,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    landings: bool,
    /// Such as `alpha, beta: add other Float to Float`.
    atoms: Vec<String>,
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let saved: Saved = settings::decode(saved)?;
    Ok(Arc::new(Program::new(saved.mode, saved.landings, read_atoms(&saved.atoms, "atoms")?, game)))
}

/// The atoms of the list that a player file has at `key`.
fn read_atoms(lines: &[String], key: &str) -> Result<Vec<Atom>> {
    within(key, lines.len(), 0..=MAX_ATOMS)?;
    let read = |(index, line): (usize, &String)| {
        read_atom(line).map_err(|error| error.under(&format!("{key}.{index}")))
    };
    lines.iter().enumerate().map(read).collect()
}

/// The same as genes.
pub fn read_genes(lines: &[String], key: &str) -> Result<Vec<u32>> {
    Ok(read_atoms(lines, key)?.iter().map(super::representation::encode).collect())
}

fn read_atom(line: &str) -> Result<Atom> {
    if let Some((pair, name)) = line.split_once(':')
        && let Some((a, b)) = pair.split_once(',')
    {
        let registers = [names::find("register", a, &REGISTERS)?, names::find("register", b, &REGISTERS)?];
        let known: Vec<&str> = TABLE.iter().map(|function| function.name.as_str()).collect();
        return Ok(Atom { function: &TABLE[names::find("function", name, &known)?], registers });
    }
    refuse!("write an atom as two registers and a function, such as `alpha, beta: add other Float to Float`");
}

/// Each atom's registers and function in words, and whether it can affect the result.
fn lines(program: &Program) -> Vec<(String, &'static str, bool)> {
    let mut lines = Vec::new();
    for (atom, &is_live) in program.atoms.iter().zip(&program.is_live) {
        let [a, b] = atom.registers.map(|register| REGISTERS[register]);
        lines.push((format!("{a}, {b}"), atom.function.name.as_str(), is_live));
    }
    lines
}

/// If the model is a register program, its live atoms, with the features of `game` in place of the inputs' numbers.
pub fn answer_listing(model: &dyn Model, game: &Description) -> Option<String> {
    let program: &Program = (model as &dyn Any).downcast_ref()?;
    let inputs = game.feature_names();
    Some(program.live_listing(|function| {
        let Some((before, rest)) = function.split_once("input ") else { return function.to_owned() };
        let (number, after) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));
        match number.parse::<usize>() {
            Ok(number) => format!("{before}`{}`{after}", inputs[(number - 1) % inputs.len()]),
            Err(_) => function.to_owned(),
        }
    }))
}

impl Program {
    /// Its live atoms as a table, in which `name` words each function.
    pub fn live_listing(&self, name: impl Fn(&str) -> String) -> String {
        let live = lines(self).into_iter().filter(|&(.., is_live)| is_live);
        table(&live.map(|(registers, function, _)| vec![registers, name(function)]).collect::<Vec<_>>(), 2)
    }

    /// Its atoms as a player file has them.
    pub fn written_atoms(&self) -> Vec<String> {
        lines(self).iter().map(|(registers, name, _)| format!("{registers}: {name}")).collect()
    }
}

impl Model for Program {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn policy(self: Arc<Self>) -> Policy {
        Policy::from_bot(self)
    }

    fn save(&self, _: &Description) -> Value {
        settings::encode(&Saved { mode: self.mode, landings: self.landings, atoms: self.written_atoms() })
    }

    fn describe(&self, _: &Description) -> String {
        let role = match self.mode {
            Mode::Scorer => {
                "It runs once for each move, which is in every Coor, and alpha's Float is the score."
            }
            Mode::Mover => "It runs once, and the legal move nearest to alpha's Coor is played.",
        };
        let mut rows = Vec::new();
        for (registers, name, is_live) in lines(self) {
            let mark = if is_live { "" } else { "dead" };
            rows.push(vec![mark.to_owned(), registers, name.to_owned()]);
        }
        format!(
            "A register program of {}, of which {} can affect the result.\n{role}\n\n{}",
            counted(self.atoms.len() as u64, "atom"),
            self.is_live.iter().filter(|&&is_live| is_live).count(),
            table(&rows, 3)
        )
    }

    fn inside(&self, arena: &dyn AnyGame, sample: &Line) -> Result<Vec<Picture>> {
        let mut pictures = vec![View::Listing { lines: lines(self) }.titled("The program")];
        if self.geometry.grid.cells() > 0 {
            let cells = arena.position(sample)?.cells(0)?;
            let values = Globals::new(self.geometry, &cells, &[], &Vec::new).field().to_vec();
            pictures.push(View::Field { values }.titled("The influence field that it can read"));
        }
        Ok(pictures)
    }
}
