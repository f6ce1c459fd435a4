//! A register program, compiled and run as a bot.
//!
//! Programs have no branches, so the depth of the stack is known at each atom. So are the dead atoms (introns), which
//! a backward liveness analysis finds and a run skips.

use base::{Result, Rng};
use games::Description;
use search::{Bot, BotFactory, Observation};
use serde::{Deserialize, Serialize};

use super::function::{Function, Operands, StackEffect};
use super::globals::{Geometry, Globals};
use super::register::{ALL, COOR, Coor, FLOAT, Fields, Register, of_other};

pub const REGISTERS: [&str; 4] = ["alpha", "beta", "gamma", "stack"];
pub const MAX_ATOMS: usize = 2000;
/// The register that stands for the top of the stack.
const STACK: usize = 3;

/// How a program chooses its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// It runs once for each move, which is in alpha's Coor, and alpha's Float is the score.
    Scorer,
    /// It runs once, and the legal move nearest to alpha's Coor is played.
    Mover,
}

/// One instruction.
#[derive(Clone, Copy)]
pub struct Atom {
    pub function: &'static Function,
    pub registers: [usize; 2],
}

pub struct Program {
    pub mode: Mode,
    /// Whether a move's Coor is its [landing](games::landing).
    pub landings: bool,
    pub atoms: Vec<Atom>,
    /// Whether each atom can affect the result.
    pub is_live: Vec<bool>,
    pub geometry: Geometry,
    /// The live atoms, with each level of the stack as a register of its own.
    steps: Vec<Atom>,
    /// The registers that are read before they are written.
    fresh: Vec<usize>,
    register_count: usize,
}

/// The same atoms, with each level of the stack as a register of its own.
fn flatten_stack(atoms: &[Atom]) -> Vec<Atom> {
    let mut top = STACK;
    let mut flat = Vec::with_capacity(atoms.len());
    for &Atom { function, registers } in atoms {
        let [a, mut b] = registers.map(|register| if register == STACK { top } else { register });
        match function.stack_effect {
            StackEffect::None => {}
            StackEffect::Push => {
                top += 1;
                b = top;
            }
            StackEffect::Pop => {
                b = top;
                top = (top - 1).max(STACK);
            }
        }
        flat.push(Atom { function, registers: [a, b] });
    }
    flat
}

/// Whether each atom is live. `needed` holds each register's fields that are wanted after the last atom, and is left
/// with those that are wanted before the first.
fn find_live(atoms: &[Atom], needed: &mut [Fields]) -> Vec<bool> {
    let mut is_live = vec![false; atoms.len()];
    for (index, &Atom { function, registers: [a, b] }) in atoms.iter().enumerate().rev() {
        let reads = function.reads as Fields;
        let writes = function.writes;
        if needed[a] & writes & ALL != 0 || needed[b] & of_other(writes) != 0 {
            is_live[index] = true;
            needed[a] &= !(writes & ALL);
            needed[b] &= !of_other(writes);
            needed[a] |= reads & ALL;
            needed[b] |= of_other(reads);
        }
    }
    is_live
}

/// Whether each atom can affect the result, and which fields of each register are read before they are written.
pub fn liveness(mode: Mode, atoms: &[Atom]) -> (Vec<bool>, Vec<Fields>) {
    let flat = flatten_stack(atoms);
    let register_count = flat.iter().flat_map(|atom| atom.registers).fold(STACK, usize::max) + 1;
    let mut needed: Vec<Fields> = vec![0; register_count];
    needed[0] = if mode == Mode::Scorer { FLOAT } else { COOR };
    (find_live(&flat, &mut needed), needed)
}

impl Program {
    pub fn new(mode: Mode, landings: bool, atoms: Vec<Atom>, game: &Description) -> Self {
        let (is_live, needed) = liveness(mode, &atoms);
        let register_count = needed.len();
        let flat = flatten_stack(&atoms);
        let steps =
            flat.into_iter().zip(&is_live).filter_map(|(atom, &is_live)| is_live.then_some(atom)).collect();
        let fresh = (0..register_count).filter(|&register| needed[register] != 0).collect();
        Self { mode, landings, atoms, is_live, steps, fresh, register_count, geometry: Geometry::of(game) }
    }

    /// Runs the program once for each start, and returns each run's alpha. `registers` is room to work in.
    ///
    /// Every register begins with the start in its Coor, the box around that in its Rect, and zeros.
    pub(super) fn run<'a>(
        &self,
        registers: &'a mut Vec<Register>,
        starts: &[Coor],
        globals: &Globals<'_>,
    ) -> &'a [Register] {
        let runs = starts.len();
        if registers.len() < self.register_count * runs {
            registers.resize(self.register_count * runs, Register::default());
        }
        for &fresh in &self.fresh {
            for (register, &start) in registers[fresh * runs..].iter_mut().zip(starts) {
                register.reset(start);
            }
        }
        for atom in &self.steps {
            let operands = Operands { first: atom.registers.map(|register| register * runs), runs };
            (atom.function.run)(registers, operands, globals);
        }
        &registers[..runs]
    }
}

/// A program during one game. It remembers nothing from one run to the next.
struct ProgramBot<'a> {
    program: &'a Program,
    registers: Vec<Register>,
    /// The value of each legal move in the last turn.
    values: Vec<f64>,
}

impl BotFactory for Program {
    fn predict(&self, rows: &[&[f64]]) -> Vec<f64> {
        let mut registers = Vec::new();
        let mut inputs = Vec::new();
        let answer = |features: &&[f64]| {
            inputs.clear();
            inputs.extend(features.iter().map(|&feature| feature.clamp(-1e12, 1e12) as f32));
            let globals = Globals::new(self.geometry, &[], &inputs, &Vec::new);
            f64::from(self.run(&mut registers, &[Coor::default()], &globals)[0].float)
        };
        rows.iter().map(answer).collect()
    }

    fn scores_moves(&self) -> bool {
        self.mode == Mode::Scorer
    }

    fn begin(&self, _: usize) -> Result<Box<dyn Bot + '_>> {
        Ok(Box::new(ProgramBot { program: self, registers: Vec::new(), values: Vec::new() }))
    }
}

impl Bot for ProgramBot<'_> {
    fn wants_landings(&self) -> bool {
        self.program.landings
    }

    fn values(&self) -> &[f64] {
        if self.program.mode == Mode::Scorer { &self.values } else { &[] }
    }

    fn choose(&mut self, observation: &Observation<'_>, rng: &mut Rng) -> Result<Option<usize>> {
        let Self { program, registers, values } = self;
        let has_grid = program.geometry.grid.cells() > 0;
        let inputs: Vec<f32> =
            if has_grid { Vec::new() } else { observation.cells.iter().map(|&cell| cell as f32).collect() };
        let history = || observation.rules.log();
        let globals = Globals::new(program.geometry, observation.cells, &inputs, &history);
        // A move with no place on a grid is known by its number, in a row that is not the grid's.
        let spare_row = if has_grid { -1 } else { 0 };
        let places = observation.targets.iter().enumerate().map(|(index, &target)| match target {
            Some(cell) if has_grid => program.geometry.coor(cell),
            _ => Coor(target.unwrap_or(index).min(127) as i8, spare_row),
        });
        let places: Vec<Coor> = places.collect();
        values.clear();
        match program.mode {
            Mode::Scorer => {
                values.extend(
                    program.run(registers, &places, &globals).iter().map(|alpha| f64::from(alpha.float)),
                );
            }
            Mode::Mover => {
                let wanted = program.run(registers, &[Coor::default()], &globals)[0].coor;
                values.extend(places.iter().map(|place| -f64::from(place.distance(wanted))));
            }
        }
        Ok(Some(search::any_best(values, rng.bits() as u32)))
    }
}

#[cfg(test)]
mod tests {
    use games::Game;
    use games::go::{Rules, SmallGo};

    use super::super::register::Rect;
    use super::super::table::TABLE;
    use super::*;

    /// Runs every atom, with a real stack.
    fn plain_float(atoms: &[Atom], start: Coor, globals: &Globals<'_>) -> f32 {
        let mut registers =
            vec![Register { coor: start, rect: Rect::around(start, 1), ..Register::default() }; 4];
        for atom in atoms {
            let top = registers.len() - 1;
            let [a, b] = atom.registers.map(|register| if register == STACK { top } else { register });
            match atom.function.stack_effect {
                StackEffect::None => {
                    (atom.function.run)(&mut registers, Operands { first: [a, b], runs: 1 }, globals)
                }
                StackEffect::Push => registers.push(registers[a]),
                StackEffect::Pop => {
                    registers[a] = registers[top];
                    registers.truncate(top.max(4));
                }
            }
        }
        registers[0].float
    }

    #[test]
    fn skipping_dead_atoms_changes_nothing() {
        let game = SmallGo::new(Rules { size: 5, komi: 0.5 });
        let mut rng = base::Stream::new(1).rng();
        let transfers: Vec<_> =
            TABLE.iter().filter(|function| function.family.starts_with("Registers")).collect();
        for _ in 0..2000 {
            let atom = |_| {
                let function = if rng.chance(0.2) { *rng.pick(&transfers) } else { rng.pick(&TABLE) };
                Atom { function, registers: [rng.below(4), rng.below(4)] }
            };
            let program = Program::new(Mode::Scorer, false, (0..60).map(atom).collect(), game.description());
            let cells: [i32; 25] = std::array::from_fn(|_| rng.below(3) as i32);
            let mut registers = Vec::new();
            let globals = Globals::new(program.geometry, &cells, &[1.5, -2.0], &Vec::new);
            for starts in [&[Coor(0, 0), Coor(2, 3), Coor(4, 1)][..], &[Coor(1, 1), Coor(0, -1)]] {
                for (alpha, &start) in program.run(&mut registers, starts, &globals).iter().zip(starts) {
                    assert_eq!(alpha.float, plain_float(&program.atoms, start, &globals));
                }
            }
        }
    }
}
