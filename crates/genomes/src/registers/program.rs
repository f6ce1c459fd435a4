//! The finished player. Programs have no branches, so the depth of the stack and the dead atoms are known beforehand.

use std::sync::Arc;

use arena::{Lookahead, Mind, Player, Program, Situation};
use base::text::{counted, table};
use base::{Error, Result, Rng, names, refuse, settings, within};
use games::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::globals::{Geometry, Globals};
use super::locals::{ALL, COOR, Coor, FLOAT, Fields, Rect, Register};
use super::table::{Function, Shift, TABLE};
use crate::Model;
use crate::picture::{Picture, View};

pub const REGISTERS: [&str; 4] = ["alpha", "beta", "gamma", "stack"];
pub const MOST_ATOMS: usize = 2000;
const STACK: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// It runs once for each move, which is in alpha's Coor, and alpha's Float is the score.
    Scorer,
    /// It runs once, and the legal move nearest to alpha's Coor is played.
    Mover,
}

#[derive(Clone, Copy)]
pub struct Atom {
    pub function: &'static Function,
    pub registers: [usize; 2],
}

pub struct Listing {
    pub(super) mode: Mode,
    pub(super) atoms: Vec<Atom>,
    is_live: Vec<bool>,
    /// The live atoms, with each level of the stack as a register of its own.
    steps: Vec<Atom>,
    /// The registers that are read before they are written.
    fresh: Vec<usize>,
    register_count: usize,
    geometry: Geometry,
}

impl Listing {
    pub(super) fn new(mode: Mode, atoms: Vec<Atom>, game: &Description) -> Self {
        let mut top = STACK;
        let place = |&Atom { function, registers }: &Atom| {
            let [a, b] = registers.map(|register| if register == STACK { top } else { register });
            let (b, next_top) = match function.shift {
                Shift::None => (b, top),
                Shift::Push => (top + 1, top + 1),
                Shift::Pop => (top, (top - 1).max(STACK)),
            };
            top = next_top;
            Atom { function, registers: [a, b] }
        };
        let placed: Vec<Atom> = atoms.iter().map(place).collect();
        let register_count = placed.iter().flat_map(|atom| atom.registers).fold(STACK, usize::max) + 1;

        let mut needed: Vec<Fields> = vec![0; register_count];
        needed[0] = if mode == Mode::Scorer { FLOAT } else { COOR };
        let mut is_live = vec![false; atoms.len()];
        for (&Atom { function, registers: [a, b] }, is_live) in placed.iter().zip(&mut is_live).rev() {
            let (reads, writes) = (function.reads as Fields, function.writes);
            *is_live = needed[a] & writes & ALL != 0 || needed[b] & writes >> 8 != 0;
            if *is_live {
                needed[a] &= !(writes & ALL);
                needed[b] &= !(writes >> 8);
                needed[a] |= reads & ALL;
                needed[b] |= reads >> 8;
            }
        }
        let steps =
            placed.into_iter().zip(&is_live).filter_map(|(atom, &is_live)| is_live.then_some(atom)).collect();
        let fresh = (0..register_count).filter(|&register| needed[register] != 0).collect();
        Self { mode, atoms, is_live, steps, fresh, register_count, geometry: Geometry::of(game) }
    }

    /// Every register begins with `start` in its Coor, the box around that in its Rect, and zeros.
    #[inline]
    fn run<'a>(&self, registers: &'a mut [Register], start: Coor, globals: &Globals<'_>) -> &'a Register {
        for &register in &self.fresh {
            registers[register] =
                Register { coor: start, rect: Rect::around(start, 1), ..Register::default() };
        }
        for &Atom { function, registers: [a, b] } in &self.steps {
            (function.run)(registers, a, b, globals);
        }
        &registers[0]
    }

    fn registers(&self) -> Vec<Register> {
        vec![Register::default(); self.register_count]
    }

    /// Each atom in words, and whether it can affect the result.
    fn lines(&self) -> impl Iterator<Item = (String, &'static str, bool)> {
        let line = |(atom, &is_live): (&Atom, &bool)| {
            let [a, b] = atom.registers.map(|register| REGISTERS[register]);
            (format!("{a}, {b}"), atom.function.name.as_str(), is_live)
        };
        self.atoms.iter().zip(&self.is_live).map(line)
    }
}

struct Running<'a> {
    listing: &'a Listing,
    registers: Vec<Register>,
    values: Vec<f64>,
}

impl Program for Listing {
    fn appraise(&self, features: &[f64]) -> f64 {
        let inputs: Vec<f32> = features.iter().map(|&feature| feature.clamp(-1e12, 1e12) as f32).collect();
        self.run(
            &mut self.registers(),
            Coor::default(),
            &Globals::new(self.geometry, &[], &inputs, &Vec::new),
        )
        .float
        .into()
    }

    fn begin(&self, _: usize) -> Result<Box<dyn Mind + '_>> {
        Ok(Box::new(Running { listing: self, registers: self.registers(), values: Vec::new() }))
    }
}

impl Mind for Running<'_> {
    fn values(&self) -> &[f64] {
        if self.listing.mode == Mode::Scorer { &self.values } else { &[] }
    }

    fn choose(&mut self, situation: &Situation<'_>, rng: &mut Rng) -> Result<Option<usize>> {
        let Self { listing, registers, values } = self;
        let has_grid = listing.geometry.grid.cells() > 0;
        let inputs: Vec<f32> =
            situation.cells.iter().filter(|_| !has_grid).map(|&cell| cell as f32).collect();
        let history = || situation.rules.log();
        let globals = Globals::new(listing.geometry, situation.cells, &inputs, &history);
        // A move with no place on a grid is known by its number.
        let places = situation.targets.iter().enumerate().map(|(index, &target)| match target {
            Some(cell) if has_grid => listing.geometry.coor(cell),
            _ => Coor(target.unwrap_or(index).min(127) as i8, -i8::from(has_grid)),
        });
        values.clear();
        match listing.mode {
            Mode::Scorer => {
                values.extend(places.map(|place| f64::from(listing.run(registers, place, &globals).float)))
            }
            Mode::Mover => {
                let wanted = listing.run(registers, Coor::default(), &globals).coor;
                values.extend(places.map(|place| -f64::from(place.distance(wanted))));
            }
        }
        Ok(Some(arena::any_best(values, rng.bits() as u32)))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    mode: Mode,
    /// Such as `alpha, beta: add other Float to Float`.
    atoms: Vec<String>,
}

fn read_atom(line: &str) -> Result<Atom> {
    let Some(((a, b), name)) =
        line.split_once(':').and_then(|(pair, name)| Some((pair.split_once(',')?, name)))
    else {
        refuse!(
            "write an atom as two registers and a function, such as `alpha, beta: add other Float to Float`"
        );
    };
    let known: Vec<&str> = TABLE.iter().map(|function| function.name.as_str()).collect();
    let registers = [names::find("register", a, &REGISTERS)?, names::find("register", b, &REGISTERS)?];
    Ok(Atom { function: &TABLE[names::find("function", name, &known)?], registers })
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let Saved { mode, atoms } = settings::decode(saved)?;
    within("atoms", atoms.len(), 0..=MOST_ATOMS)?;
    let atom = |(index, line): (usize, &String)| {
        read_atom(line).map_err(|error: Error| error.under(&format!("atoms.{index}")))
    };
    Ok(Arc::new(Listing::new(mode, atoms.iter().enumerate().map(atom).collect::<Result<_>>()?, game)))
}

impl Model for Listing {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn player(self: Arc<Self>, _: Lookahead) -> Player {
        Player::Program(self)
    }

    fn inside(&self, arena: &dyn arena::Arena, sample: &games::position::Line) -> Result<Vec<Picture>> {
        let mut pictures = vec![View::Listing { lines: self.lines().collect() }.titled("The program")];
        if self.geometry.grid.cells() > 0 {
            let values = Globals::new(self.geometry, &arena.position(sample)?.cells(0)?, &[], &Vec::new)
                .field()
                .to_vec();
            pictures.push(View::Field { values }.titled("The influence field that it can read"));
        }
        Ok(pictures)
    }

    fn save(&self, _: &Description) -> Value {
        settings::encode(&Saved {
            mode: self.mode,
            atoms: self.lines().map(|(registers, name, _)| format!("{registers}: {name}")).collect(),
        })
    }

    fn describe(&self, _: &Description) -> String {
        let role = match self.mode {
            Mode::Scorer => {
                "It runs once for each move, which is in every Coor, and alpha's Float is the score."
            }
            Mode::Mover => "It runs once, and the legal move nearest to alpha's Coor is played.",
        };
        let row = |(registers, name, is_live): (String, &str, bool)| {
            vec![if is_live { "" } else { "dead" }.to_owned(), registers, name.to_owned()]
        };
        format!(
            "A register program of {}, of which {} can affect the result.\n{role}\n\n{}",
            counted(self.atoms.len() as u64, "atom"),
            self.steps.len(),
            table(&self.lines().map(row).collect::<Vec<_>>(), 3)
        )
    }
}

#[cfg(test)]
mod tests {
    use games::Game;
    use games::go::{Rules, SmallGo};

    use super::*;

    /// Runs every atom, with a real stack.
    fn plain_float(atoms: &[Atom], start: Coor, globals: &Globals<'_>) -> f32 {
        let mut registers =
            vec![Register { coor: start, rect: Rect::around(start, 1), ..Register::default() }; 4];
        for atom in atoms {
            let top = registers.len() - 1;
            let [a, b] = atom.registers.map(|register| if register == STACK { top } else { register });
            match atom.function.shift {
                Shift::None => (atom.function.run)(&mut registers, a, b, globals),
                Shift::Push => registers.push(registers[a]),
                Shift::Pop => {
                    registers[a] = registers[top];
                    registers.truncate(top.max(4));
                }
            }
        }
        registers[0].float
    }

    #[test]
    fn skipping_dead_atoms_changes_nothing() {
        let (game, mut rng) = (SmallGo::new(Rules { size: 5, komi: 0.5 }), base::Stream::new(1).rng());
        for _ in 0..2000 {
            let atom = |_| {
                let from = if rng.chance(0.2) { &TABLE[TABLE.len() - 12..] } else { &TABLE[..] };
                Atom { function: rng.pick(from), registers: [rng.below(4), rng.below(4)] }
            };
            let listing = Listing::new(Mode::Scorer, (0..60).map(atom).collect(), game.description());
            let (cells, mut registers) = ([(); 25].map(|()| rng.below(3) as i32), listing.registers());
            let globals = Globals::new(listing.geometry, &cells, &[1.5, -2.0], &Vec::new);
            for start in [Coor(0, 0), Coor(2, 3)] {
                assert_eq!(
                    listing.run(&mut registers, start, &globals).float,
                    plain_float(&listing.atoms, start, &globals)
                );
            }
        }
    }
}
