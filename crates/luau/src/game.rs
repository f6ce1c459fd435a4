//! The [`Game`] that a rules file defines. Each thread plays it on a machine of its own.
//!
//! A move is its position in the list that the rules return, so authors can use any value as a move.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use base::{Error, ErrorKind, Options, Result, names};
use games::{Cell, Description, Feature, Game, Move, Phase, RulesLanguage, Scores, Turn, conformance};
use mlua::{LuaString, Table, Variadic};

use crate::machine::Machine;
use crate::node::Node;
use crate::reader::Reader;
use crate::sandbox::Loading;
use crate::seat_field::SeatField;
use crate::{layout, survey, templates};

/// About how many times slower than a built-in game Luau rules are.
const SLOWNESS: u64 = 200;

thread_local! {
    /// This thread's machine for each game that is still in use, by the game's source.
    static MACHINES: RefCell<Vec<(Weak<str>, Rc<Machine>)>> = const { RefCell::new(Vec::new()) };
}

/// A game whose rules are a Luau file.
pub struct LuauGame {
    description: Description,
    /// The text of the rules. Its address also tells this game's machines from others'.
    source: Arc<str>,
    reader: Reader,
    seat_field: Option<SeatField>,
}

/// A position. Clones share one table until one of them moves.
#[derive(Clone)]
pub struct State(Rc<Node>);

impl State {
    /// The state that the rules work on, unless they have failed.
    pub(crate) fn table(&self) -> Option<&Table> {
        self.0.table.as_ref()
    }
}

impl LuauGame {
    /// Loads rules. `file` is the name of their file without its folder.
    pub fn new(file: &str, source: &str, options: &mut Options) -> Result<Self> {
        let (machine, declared) = templates::load(file, source, options, Loading::First)?;
        let mut description = layout::describe(file, &declared).map_err(|error| error.in_file(file))?;
        let reader = Reader::new(&declared);
        finish_options(options, declared.seats.len()).map_err(|error| error.in_file(file))?;
        for name in declared.features {
            description.features.retain(|derived| !derived.name.eq_ignore_ascii_case(&name));
            description.features.push(Feature::computed(name));
        }
        let source: Arc<str> = source.into();
        description.spec = options.spell(file);
        description.source = Some(source.clone());
        description.language = RulesLanguage::Luau;
        description.slowness = SLOWNESS;
        description.yardsticks = vec!["greedy".to_owned()];
        description.yardsticks.extend_from_slice(&declared.players);
        description.players = declared.players;
        MACHINES.with_borrow_mut(|machines| machines.push((Arc::downgrade(&source), Rc::new(machine))));
        let mut game = Self { description, source, reader, seat_field: None };
        game.description.clock = game.guess_phase();
        game.take_fault()?;
        if game.description.has_dice && game.description.seats.len() > 1 {
            game.seat_field = game.machine().sandbox.quietly(|| SeatField::find(&game));
            game.description.roller_name =
                game.seat_field.as_ref().map(|field| format!("state.{}", field.name));
            // An error in the rules is reported where a game meets it.
            let _ = game.take_fault();
        }
        Ok(game)
    }

    /// Refuses rules that trial games show cannot give sound results.
    pub fn survey(&self) -> Result<()> {
        survey::check(|| self.load_again()).map_err(|error| error.in_file(&self.description.name))
    }

    fn load_again(&self) -> Result<Machine> {
        let (_, mut options) = Options::split(&self.description.spec);
        let (machine, _) =
            templates::load(&self.description.name, &self.source, &mut options, Loading::Again)?;
        Ok(machine)
    }

    /// A board that starts nearly empty is taken to fill up, and any other to lose half of its pieces.
    fn guess_phase(&self) -> Phase {
        let cells = conformance::view(self, &self.start(), 0);
        let pieces = Phase::default().read(&cells) as i32;
        let room = self.description.grid().map_or(0, |grid| grid.cells() as i32);
        let span = if 4 * pieces <= room { room - pieces } else { -pieces.min(room) / 2 };
        Phase { cells: Vec::new(), first: pieces, span }
    }

    /// This thread's machine, which is loaded when it is first needed.
    fn machine(&self) -> Rc<Machine> {
        MACHINES.with_borrow_mut(|machines| {
            machines.retain(|(owner, _)| owner.strong_count() > 0);
            for (owner, machine) in machines.iter() {
                if std::ptr::addr_eq(owner.as_ptr(), Arc::as_ptr(&self.source)) {
                    return machine.clone();
                }
            }
            let machine = Rc::new(self.load_again().unwrap_or_else(|error| {
                let fault = Error::fault(format!("the rules loaded once, but not again: {error}"));
                Machine::broken(fault.with_kind(ErrorKind::Rules).with_file(&self.description.name))
            }));
            machines.push((Arc::downgrade(&self.source), machine.clone()));
            machine
        })
    }

    /// The cells as the first seat sees them. After a fault they are all 0.
    fn first_view<'a>(&self, node: &'a Node) -> &'a [Cell] {
        node.cells.get_or_init(|| {
            if let Some(table) = &node.table
                && !node.machine.has_failed()
            {
                match self.reader.read(table, &self.description) {
                    Ok(cells) => return cells,
                    Err(problem) => node.fail(&problem),
                }
            }
            vec![0; self.description.cells.len()]
        })
    }
}

/// Refuses any option that the rules did not read. Every game has `seats`, with only the one value.
fn finish_options(options: &mut Options, seats: usize) -> Result<()> {
    options.number("seats", seats, seats..=seats)?;
    options.finish()
}

impl Game for LuauGame {
    type State = State;

    fn description(&self) -> &Description {
        &self.description
    }

    fn start(&self) -> State {
        let before_start = Node::new(self.machine(), None, None, Vec::new());
        let machine = &before_start.machine;
        let (table, turn) = before_start.call::<(Table, i32)>(&machine.start, ()).unzip();
        State(Rc::new(Node::new(machine.clone(), table, turn, Vec::new())))
    }

    fn turn(&self, State(node): &State) -> Turn {
        if node.machine.has_failed() { Turn::Over } else { node.turn }
    }

    fn moves(&self, State(node): &State, moves: &mut Vec<Move>) {
        if let Some(choices) = node.choices() {
            moves.extend(0..choices.count);
        }
    }

    fn play(&self, State(node): &mut State, chosen: Move) {
        let is_shared = Rc::strong_count(node) > 1;
        let (copy, turn) = node.play(chosen, is_shared).unzip();
        let machine = node.machine.clone();
        if let Some(only) = Rc::get_mut(node) {
            let mut history = std::mem::take(&mut only.history);
            history.push(chosen);
            *only = Node::new(machine, only.table.take(), turn, history);
        } else {
            let history = [&node.history[..], &[chosen]].concat();
            *node = Rc::new(Node::new(machine, copy.flatten(), turn, history));
        }
    }

    fn scores(&self, State(node): &State) -> Scores {
        let given: Variadic<f64> = node.call(&node.machine.scores, node.table.as_ref()).unwrap_or_default();
        let mut scores = Scores::default();
        for (score, given) in scores.iter_mut().zip(given) {
            *score = given;
        }
        scores
    }

    fn view(&self, State(node): &State, seat: usize, cells: &mut [Cell]) {
        self.description.view_from(self.first_view(node), seat, cells);
    }

    fn move_name(&self, State(node): &State, named: Move) -> String {
        let Some(choices) = node.choices() else { return String::new() };
        let arguments = (node.table.as_ref(), &choices.list, named + 1, node.is_dice());
        let Some(name) = node.call::<LuaString>(&node.machine.name, arguments) else { return String::new() };
        // Records separate moves by spaces and commas.
        names::clip(name.to_string_lossy().trim())
            .replace(|c: char| c.is_whitespace() || ",;#\"".contains(c), "-")
    }

    fn features(&self, state: &State, seat: usize, wanted: &[usize], values: &mut Vec<f64>) {
        let State(node) = state;
        let cells = conformance::view(self, state, seat);
        for &index in wanted {
            let feature = &self.description.features[index];
            values.push(match &feature.formula {
                Some(formula) => formula.value(&cells, &[]),
                None => {
                    let arguments = (node.table.as_ref(), seat + 1, feature.name.as_str());
                    node.call(&node.machine.feature, arguments).unwrap_or(0.0)
                }
            });
        }
    }

    fn odds(&self, State(node): &State, face: Move) -> f64 {
        node.choices().and_then(|choices| choices.weights.get(face as usize)).copied().unwrap_or(1.0)
    }

    fn roller(&self, state: &State) -> Option<usize> {
        self.seat_field.as_ref()?.read(state).filter(|&seat| seat < self.description.seats.len())
    }

    fn key(&self, State(node): &State) -> Option<u64> {
        let spelled = node.call(&node.machine.spell, node.table.as_ref());
        Some(spelled.as_ref().map_or(0, Machine::hash))
    }

    fn with_board(&self, State(node): &State, cells: &[Cell]) -> Option<State> {
        let arguments = (node.table.as_ref(), cells, self.description.grid()?.width);
        let (table, turn) = node.call::<(Table, i32)>(&node.machine.with_board, arguments).unzip();
        Some(State(Rc::new(Node::new(node.machine.clone(), table, turn, node.history.clone()))))
    }

    fn scripted_move(&self, State(node): &State, player: usize) -> Move {
        let Some(choices) = node.choices() else { return 0 };
        let arguments = (node.table.as_ref(), &choices.list, self.description.players[player].as_str());
        node.call::<Move>(&node.machine.scripted_move, arguments).map_or(0, |place| place - 1)
    }

    fn interpreted_steps(&self) -> u64 {
        self.machine().sandbox.meter.steps()
    }

    fn take_fault(&self) -> Result<()> {
        match self.machine().take_fault() {
            Some(fault) => Err(fault),
            None => Ok(()),
        }
    }
}
