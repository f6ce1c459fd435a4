//! One position in the interpreter: its table, what has been asked of it, and the calls that may fail on it.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use base::{ErrorKind, names};
use games::drawing::{Colour, Shape};
use games::{Cell, Description, Move, Scores, Turn, conformance};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, LuaString, Table, Value, Variadic};

use crate::complaint::Complaint;
use crate::drawing::shapes;
use crate::history::History;
use crate::machine::{Machine, decode_turn};
use crate::reader::Reader;

/// The weights of die faces must be below this.
pub const MAX_WEIGHT: f64 = 1e15;

pub struct Node {
    /// The state that the rules work on. It is absent only when they have failed.
    pub table: Option<Table>,
    pub turn: Turn,
    history: History,
    choices: OnceCell<Option<Choices>>,
    /// The first seat's view, or empty if the rules have been called since it was read.
    cells: RefCell<Vec<Cell>>,
    // Last, because the tables above must be dropped before their machine.
    pub machine: Rc<Machine>,
}

/// The legal moves, or the faces of the dice.
struct Choices {
    list: Table,
    count: Move,
    /// The weight of each face. Empty when all are equally likely.
    weights: Vec<f64>,
}

impl Node {
    /// `turn` is as the driver gives it. Without one the rules have failed, and the game counts as over.
    fn new(machine: Rc<Machine>, table: Option<Table>, turn: Option<i32>, history: History) -> Self {
        let turn = turn.map_or(Turn::Over, decode_turn);
        Self { table, turn, history, choices: OnceCell::new(), cells: RefCell::default(), machine }
    }

    pub fn start(machine: Rc<Machine>) -> Rc<Self> {
        let before_start = Self::new(machine.clone(), None, None, History::default());
        let (table, turn) = before_start.call::<(Table, i32)>(&machine.start, ()).unzip();
        Rc::new(Self::new(machine, table, turn, History::default()))
    }

    /// This position with other contents in the cells of a board of this width.
    pub fn with_board(&self, cells: &[Cell], width: usize) -> Rc<Self> {
        let (table, turn) =
            self.call::<(Table, i32)>(&self.machine.with_board, (self.table.as_ref(), cells, width)).unzip();
        Rc::new(Self::new(self.machine.clone(), table, turn, self.history.clone()))
    }

    #[inline]
    fn is_dice(&self) -> bool {
        self.turn == Turn::Chance
    }

    /// Calls the driver, unless the rules have already failed. An error becomes the machine's fault.
    #[inline]
    fn call<R: FromLuaMulti>(&self, function: &Function, arguments: impl IntoLuaMulti) -> Option<R> {
        self.call_during(None, function, arguments)
    }

    /// Like [`Self::call`]. `last` is the move being made, if one is.
    #[inline]
    fn call_during<R: FromLuaMulti>(
        &self,
        last: Option<Move>,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Option<R> {
        if self.machine.has_failed() {
            return None;
        }
        self.cells.borrow_mut().clear();
        let sandbox = &self.machine.sandbox;
        match sandbox.call(function, arguments) {
            Ok(returned) => Some(returned),
            Err(error) => {
                self.fail_during(last, Complaint::explain(&error, &sandbox.file));
                None
            }
        }
    }

    /// Notes a fault of the rules in this position.
    #[cold]
    fn fail(&self, message: &str) {
        self.fail_during(None, Complaint::new(message));
    }

    #[cold]
    fn fail_during(&self, last: Option<Move>, mut problem: Complaint) {
        let machine = &self.machine;
        // Runaway rules leave no memory for naming the moves.
        let _ = machine.sandbox.lua.gc_collect();
        let moves: Vec<Move> = self.history.to_vec().into_iter().chain(last).collect();
        let mut names = Vec::new();
        if !moves.is_empty() && name_moves(machine, &moves, &mut names).is_err() {
            names.resize(moves.len(), "?".to_owned());
        }
        problem.message += &format!(" ({})", conformance::after(&names));
        machine.note_fault(problem.into_error(&machine.sandbox.file).with_kind(ErrorKind::Rules));
    }

    /// The moves, which the rules are asked for only once. Nothing after a fault.
    fn choices(&self) -> Option<&Choices> {
        self.choices.get_or_init(|| self.ask_for_choices()).as_ref()
    }

    fn ask_for_choices(&self) -> Option<Choices> {
        let (list, count, weights): (Table, Move, Value) =
            self.call(&self.machine.moves, (self.table.as_ref(), self.is_dice()))?;
        let are_sound = |weights: &[f64]| {
            weights.len() == count as usize
                && weights.iter().all(|&weight| weight > 0.0 && weight < MAX_WEIGHT)
        };
        let weights = match self.machine.sandbox.lua.unpack::<Option<Vec<f64>>>(weights) {
            Ok(None) => Vec::new(),
            Ok(Some(weights)) if are_sound(&weights) => weights,
            _ => {
                self.fail("`dice` must give one positive weight for each face");
                return None;
            }
        };
        Some(Choices { list, count, weights })
    }

    pub fn count(&self) -> Move {
        self.choices().map_or(0, |choices| choices.count)
    }

    pub fn odds(&self, face: Move) -> f64 {
        self.choices().and_then(|choices| choices.weights.get(face as usize)).copied().unwrap_or(1.0)
    }

    pub fn random_face(&self, draw: f64) -> Move {
        let weights = (0..self.count()).map(|face| self.odds(face));
        games::place_of_draw(draw, weights.clone().sum(), weights) as Move
    }

    /// Makes a move, on a copy of the table if the node has another holder.
    pub fn play(self: &mut Rc<Self>, chosen: Move) {
        let (copy, turn) = self.ask_to_play(chosen, Rc::strong_count(self) > 1).unzip();
        let (machine, mut history) = (self.machine.clone(), self.history.clone());
        history.push(chosen);
        match Rc::get_mut(self) {
            Some(only) => *only = Self::new(machine, only.table.take(), turn, history),
            None => *self = Rc::new(Self::new(machine, copy.flatten(), turn, history)),
        }
    }

    /// Returns any copy of the table, and the next turn.
    fn ask_to_play(&self, chosen: Move, is_shared: bool) -> Option<(Option<Table>, i32)> {
        let choices = self.choices()?;
        if chosen >= choices.count {
            self.fail("a move that was legal is gone; do the rules keep something outside the state?");
        }
        let arguments = (self.table.as_ref(), &choices.list, chosen + 1, self.is_dice(), is_shared);
        self.call_during(Some(chosen), &self.machine.play, arguments)
    }

    pub fn scores(&self) -> Scores {
        let given: Variadic<f64> = self.call(&self.machine.scores, self.table.as_ref()).unwrap_or_default();
        let mut scores = Scores::default();
        for (score, given) in scores.iter_mut().zip(given) {
            *score = given;
        }
        scores
    }

    /// What the rules call a move, before it is made fit for a record.
    pub fn name(&self, named: Move) -> Option<Vec<u8>> {
        let arguments = (self.table.as_ref(), &self.choices()?.list, named + 1, self.is_dice());
        Some(self.call::<LuaString>(&self.machine.name, arguments)?.as_bytes().to_vec())
    }

    /// Who sees a move, as [`games::Audience::from_bits`] reads it.
    pub fn audience(&self, chosen: Move) -> u8 {
        let Some(choices) = self.choices() else { return 0 };
        self.call(&self.machine.audience, (self.table.as_ref(), &choices.list, chosen + 1)).unwrap_or(0)
    }

    /// The name of each field of the state, in order, with a hash of what it holds.
    pub fn fields(&self) -> BTreeMap<String, u64> {
        let fields = self.table.iter().flat_map(|table| table.pairs::<LuaString, Value>().flatten());
        fields
            .map(|(name, value)| (names::clip(&name.to_string_lossy()), self.machine.key_of(value)))
            .collect()
    }

    pub fn feature(&self, seat: usize, name: &str) -> f64 {
        self.call(&self.machine.feature, (self.table.as_ref(), seat + 1, name)).unwrap_or(0.0)
    }

    pub fn scripted_move(&self, name: &str) -> Move {
        let Some(choices) = self.choices() else { return 0 };
        let arguments = (self.table.as_ref(), &choices.list, name);
        self.call::<Move>(&self.machine.scripted_move, arguments).map_or(0, |place| place - 1)
    }

    /// What `draw` gives for a seat. `colours` are the seats'. Nothing after a fault.
    pub fn shapes(&self, seat: usize, colours: &[Colour]) -> Vec<Shape> {
        let returned: Option<Value> = self.call(&self.machine.shapes, (self.table.as_ref(), seat + 1));
        let read =
            |returned| shapes::read(&returned, colours).map_err(|error| self.fail(&error.to_string())).ok();
        returned.and_then(read).unwrap_or_default()
    }

    /// Shows the cells as the first seat sees them. After a fault they are all 0.
    pub fn with_first_view<T>(
        &self,
        reader: &Reader,
        game: &Description,
        look: impl FnOnce(&[Cell]) -> T,
    ) -> T {
        let mut cells = self.cells.take();
        if cells.is_empty() {
            let table = self.table.as_ref().filter(|_| !self.machine.has_failed());
            let read = table.map(|table| reader.read_table(table, game, &mut cells));
            if read.and_then(|read| read.map_err(|problem| self.fail(&problem)).ok()).is_none() {
                return look(&vec![0; game.cells.len()]);
            }
        }
        let seen = look(&cells);
        self.cells.replace(cells);
        seen
    }

    /// A field of the state, if it is a whole number.
    pub fn whole_field(&self, name: &str) -> Option<i64> {
        self.table.as_ref()?.raw_get::<Value>(name).ok()?.as_i64()
    }

    pub fn key(&self) -> u64 {
        self.table.as_ref().filter(|_| !self.machine.has_failed()).map_or(0, |table| self.machine.key(table))
    }
}

/// Plays moves from the start to append their names. The last is not made, since it may be the one that fails.
fn name_moves(machine: &Machine, moves: &[Move], names: &mut Vec<String>) -> mlua::Result<()> {
    let sandbox = &machine.sandbox;
    let (state, mut turn): (Table, i32) = sandbox.call(&machine.start, ())?;
    for (ply, &chosen) in moves.iter().enumerate() {
        let is_dice = decode_turn(turn) == Turn::Chance;
        let list: Table = sandbox.call(&machine.moves, (&state, is_dice))?;
        let name: String = sandbox.call(&machine.name, (&state, &list, chosen + 1, is_dice))?;
        names.push(names::clip(&name));
        if ply + 1 < moves.len() {
            let (_, next_turn): (Value, i32) =
                sandbox.call(&machine.play, (&state, &list, chosen + 1, is_dice, false))?;
            turn = next_turn;
        }
    }
    Ok(())
}
