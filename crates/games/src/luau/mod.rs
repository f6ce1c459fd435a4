//! Games whose rules are a Luau file.
//!
//! A move is its position in the list that the rules return, so authors can use any value as a move.

mod declaration;
mod layout;
mod machine;
mod native;
mod sandbox;
mod survey;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};

use base::{Error, Options, Result, names};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Table, Variadic};

use crate::{Cell, Clock, Description, Feature, Game, Move, Scores, Turn, conformance};
use machine::Machine;
use sandbox::Loading;

/// About how many times slower than a built-in game these are.
const SLOWNESS: u64 = 200;

thread_local! {
    /// This thread's machine for each game that is still in use.
    static MACHINES: RefCell<Vec<(Weak<str>, Rc<Machine>)>> = const { RefCell::new(Vec::new()) };
}

fn is_name(text: &str) -> bool {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    is_plain && text.len() <= 40 && text.starts_with(|c: char| c.is_ascii_alphabetic())
}

pub struct LuauGame {
    description: Description,
    /// Its address also tells this game's machines from others'.
    source: Arc<str>,
    reader: layout::Reader,
}

/// Clones share one table until one of them moves.
#[derive(Clone)]
pub struct State(Rc<Node>);

struct Node {
    /// Absent only when the rules could not even start.
    table: Option<Table>,
    turn: Turn,
    /// For error messages.
    history: Vec<Move>,
    choices: OnceCell<Option<Choices>>,
    cells: OnceCell<Vec<Cell>>,
    // Last, because the tables above must be dropped before their machine.
    machine: Rc<Machine>,
}

struct Choices {
    list: Table,
    count: Move,
    /// Empty when all faces are equally likely.
    weights: Vec<f64>,
}

impl Node {
    fn new(machine: Rc<Machine>, table: Option<Table>, turn: Option<i32>, history: Vec<Move>) -> Self {
        let turn = match turn {
            Some(seat @ 1..) => Turn::Seat(seat as usize - 1),
            Some(0) => Turn::Chance,
            _ => Turn::Over,
        };
        Self { table, turn, history, choices: OnceCell::new(), cells: OnceCell::new(), machine }
    }
}

impl LuauGame {
    /// `file` is the name of the file without its folder.
    pub fn new(file: &str, source: &str, options: &mut Options) -> Result<Self> {
        let (machine, declared) = Machine::new(file, source, options, Loading::First)?;
        let (mut description, reader) = layout::describe(file, &declared).map_err(|error| error.at(file))?;
        let seats = description.seats.len();
        options
            .number("seats", seats, seats..=seats)
            .and_then(|_| options.finish())
            .map_err(|error| error.at(file))?;
        for name in declared.features {
            description.features.retain(|derived| !derived.name.eq_ignore_ascii_case(&name));
            description.features.push(Feature { name, formula: None, classic_name: None });
        }
        let source: Arc<str> = source.into();
        description.spec = options.spell(file);
        (description.source, description.slowness) = (Some(source.clone()), SLOWNESS);
        description.yardsticks =
            std::iter::once("greedy".to_owned()).chain(declared.players.iter().cloned()).collect();
        description.players = declared.players;
        MACHINES.with_borrow_mut(|machines| machines.push((Arc::downgrade(&source), Rc::new(machine))));
        let mut game = Self { description, source, reader };
        game.description.clock = game.clock();
        game.take_fault().map(|()| game)
    }

    /// Refuses rules that trial games show cannot give sound results.
    pub fn survey(&self) -> Result<()> {
        survey::check(|| self.load_again()).map_err(|error| error.at(&self.description.name))
    }

    fn load_again(&self) -> Result<Machine> {
        let mut options = Options::split(&self.description.spec).1;
        Ok(Machine::new(&self.description.name, &self.source, &mut options, Loading::Again)?.0)
    }

    /// A board that starts nearly empty is taken to fill up, and any other to thin out.
    fn clock(&self) -> Clock {
        let cells = conformance::view(self, &self.start(), 0);
        let (pieces, room) = (
            Clock::default().read(&cells) as i32,
            self.description.grid().map_or(0, |grid| grid.cells() as i32),
        );
        Clock {
            cells: Vec::new(),
            first: pieces,
            span: if 4 * pieces <= room { room - pieces } else { -pieces.min(room) / 2 },
        }
    }

    fn machine(&self) -> Rc<Machine> {
        MACHINES.with_borrow_mut(|machines| {
            machines.retain(|(owner, _)| owner.strong_count() > 0);
            let known = machines
                .iter()
                .find(|(owner, _)| std::ptr::addr_eq(owner.as_ptr(), Arc::as_ptr(&self.source)));
            known.map(|(_, machine)| machine.clone()).unwrap_or_else(|| {
                let again = |error| Error::fault(format!("the rules loaded once, but not again: {error}"));
                let machine = Rc::new(self.load_again().map_err(again).unwrap_or_else(Machine::broken));
                machines.push((Arc::downgrade(&self.source), machine.clone()));
                machine
            })
        })
    }

    /// Calls the driver, unless the rules have already failed. `last` is the move being made, if one is.
    #[inline]
    fn call<R: FromLuaMulti>(
        &self,
        node: &Node,
        last: Option<Move>,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Option<R> {
        if node.machine.has_failed() {
            return None;
        }
        let sandbox = &node.machine.sandbox;
        sandbox
            .call(function, arguments)
            .map_err(|error| self.fail(node, last, &sandbox.explain(&error)))
            .ok()
    }

    #[cold]
    fn fail(&self, node: &Node, last: Option<Move>, message: &str) {
        let machine = &node.machine;
        // Runaway rules leave no memory for the replay below.
        let _ = machine.sandbox.lua.gc_collect();
        let moves: Vec<Move> = node.history.iter().copied().chain(last).collect();
        let fault =
            Error::fault(format!("{message} ({})", conformance::after(&self.names_of(machine, &moves))));
        machine.note_fault(fault);
    }

    /// Replays moves for their names, without making the last, which may be the one that fails.
    fn names_of(&self, machine: &Machine, moves: &[Move]) -> Vec<String> {
        let (sandbox, mut names) = (&machine.sandbox, Vec::new());
        let mut replay = || -> mlua::Result<()> {
            let (state, mut turn): (Table, i32) = sandbox.call(&machine.start, ())?;
            for (ply, &chosen) in moves.iter().enumerate() {
                let list: Table = sandbox.call(&machine.moves, (&state, turn == 0))?;
                names.push(names::clip(
                    &sandbox.call::<String>(&machine.name, (&state, &list, chosen + 1, turn == 0))?,
                ));
                if ply + 1 < moves.len() {
                    (_, turn) = sandbox.call::<(mlua::Value, i32)>(
                        &machine.play,
                        (&state, &list, chosen + 1, turn == 0, false),
                    )?;
                }
            }
            Ok(())
        };
        if !moves.is_empty() && replay().is_err() {
            names.resize(moves.len(), "?".to_owned());
        }
        names
    }

    fn choices<'a>(&self, node: &'a Node) -> Option<&'a Choices> {
        let list = || {
            let arguments = (node.table.as_ref(), node.turn == Turn::Chance);
            let (list, count, weights): (Table, Move, mlua::Value) =
                self.call(node, None, &node.machine.moves, arguments)?;
            let weights = match node.machine.sandbox.lua.unpack::<Option<Vec<f64>>>(weights) {
                Ok(None) => Vec::new(),
                Ok(Some(weights))
                    if weights.len() == count as usize && weights.iter().all(|w| *w > 0.0 && *w < 1e15) =>
                {
                    weights
                }
                _ => {
                    self.fail(
                        node,
                        None,
                        &format!(
                            "{}: `dice` must give one positive weight for each face",
                            self.description.name
                        ),
                    );
                    return None;
                }
            };
            Some(Choices { list, count, weights })
        };
        node.choices.get_or_init(list).as_ref()
    }

    fn first_view<'a>(&self, node: &'a Node) -> &'a [Cell] {
        node.cells.get_or_init(|| {
            let cells = node.table.as_ref().filter(|_| !node.machine.has_failed()).and_then(|table| {
                let read = self.reader.read(table, &self.description);
                read.map_err(|problem| {
                    self.fail(node, None, &format!("{}: {problem}", self.description.name))
                })
                .ok()
            });
            cells.unwrap_or_else(|| vec![0; self.description.cells.len()])
        })
    }
}

impl Game for LuauGame {
    type State = State;

    fn description(&self) -> &Description {
        &self.description
    }

    fn start(&self) -> State {
        let unborn = Node::new(self.machine(), None, None, Vec::new());
        let (table, turn) = self.call::<(Table, i32)>(&unborn, None, &unborn.machine.start, ()).unzip();
        State(Rc::new(Node::new(unborn.machine.clone(), table, turn, Vec::new())))
    }

    fn turn(&self, State(node): &State) -> Turn {
        if node.machine.has_failed() { Turn::Over } else { node.turn }
    }

    fn moves(&self, State(node): &State, moves: &mut Vec<Move>) {
        moves.extend(0..self.choices(node).map_or(0, |choices| choices.count));
    }

    fn play(&self, state: &mut State, chosen: Move) {
        let (node, is_shared) = (&*state.0, Rc::strong_count(&state.0) > 1);
        let played = self.choices(node).and_then(|choices| {
            if chosen >= choices.count {
                let message = "a move that was legal is gone; do the rules keep something outside the state?";
                self.fail(node, None, &format!("{}: {message}", self.description.name));
            }
            let arguments =
                (node.table.as_ref(), &choices.list, chosen + 1, node.turn == Turn::Chance, is_shared);
            self.call::<(Option<Table>, i32)>(node, Some(chosen), &node.machine.play, arguments)
        });
        let (copy, turn) = played.unzip();
        let machine = node.machine.clone();
        if let Some(node) = Rc::get_mut(&mut state.0) {
            node.history.push(chosen);
            *node = Node::new(machine, node.table.take(), turn, std::mem::take(&mut node.history));
        } else {
            state.0 =
                Rc::new(Node::new(machine, copy.flatten(), turn, [&state.0.history[..], &[chosen]].concat()));
        }
    }

    fn scores(&self, State(node): &State) -> Scores {
        let mut scores = Scores::default();
        let given: Variadic<f64> =
            self.call(node, None, &node.machine.scores, node.table.as_ref()).unwrap_or_default();
        scores.iter_mut().zip(given).for_each(|(score, given)| *score = given);
        scores
    }

    fn view(&self, State(node): &State, seat: usize, cells: &mut [Cell]) {
        self.description.view_from(self.first_view(node), seat, cells);
    }

    fn move_name(&self, State(node): &State, named: Move) -> String {
        let name = self.choices(node).and_then(|choices| {
            let arguments = (node.table.as_ref(), &choices.list, named + 1, node.turn == Turn::Chance);
            self.call::<mlua::LuaString>(node, None, &node.machine.name, arguments)
        });
        // Records separate moves by spaces and commas.
        let name = names::clip(name.map(|name| name.to_string_lossy()).unwrap_or_default().trim());
        name.replace(|c: char| c.is_whitespace() || ",;#\"".contains(c), "-")
    }

    fn features(&self, state: &State, seat: usize, wanted: &[usize], values: &mut Vec<f64>) {
        let (State(node), cells) = (state, conformance::view(self, state, seat));
        values.extend(wanted.iter().map(|&feature| {
            match &self.description.features[feature] {
                Feature { formula: Some(formula), .. } => formula.value(&cells, &[]),
                Feature { name, .. } => self
                    .call(node, None, &node.machine.feature, (node.table.as_ref(), seat + 1, name.as_str()))
                    .unwrap_or(0.0),
            }
        }));
    }

    fn odds(&self, State(node): &State, face: Move) -> f64 {
        self.choices(node).and_then(|choices| choices.weights.get(face as usize)).copied().unwrap_or(1.0)
    }

    fn key(&self, State(node): &State) -> Option<u64> {
        let spelled = self.call(node, None, &node.machine.spell, node.table.as_ref());
        Some(spelled.as_ref().map_or(0, Machine::hash))
    }

    fn with_board(&self, State(node): &State, cells: &[Cell]) -> Option<State> {
        let arguments = (node.table.as_ref(), cells, self.description.grid()?.width);
        let (table, turn) =
            self.call::<(Table, i32)>(node, None, &node.machine.with_board, arguments).unzip();
        Some(State(Rc::new(Node::new(node.machine.clone(), table, turn, node.history.clone()))))
    }

    fn advice(&self, State(node): &State, player: usize) -> Move {
        let index = self.choices(node).and_then(|choices| {
            let arguments = (node.table.as_ref(), &choices.list, self.description.players[player].as_str());
            self.call::<Move>(node, None, &node.machine.advise, arguments)
        });
        index.map_or(0, |index| index - 1)
    }

    fn take_fault(&self) -> Result<()> {
        self.machine().take_fault().map_or(Ok(()), Err)
    }
}
