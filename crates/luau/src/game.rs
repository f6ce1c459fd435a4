//! The [`Game`] that a rules file defines. Each thread plays it on a machine of its own.
//!
//! A move is its position in the list that the rules return, so authors can use any value as a move.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::{Arc, OnceLock, Weak};

use base::{Error, ErrorKind, Options, Result};
use compiler::{Cause, Obstacle};
use games::drawing::Shape;
use games::secrets::{MoveId, id_of_name};
use games::{
    Audience, Cell, Description, Feature, Game, Move, NotCompiled, Phase, RulesLanguage, Scores, Turn,
    conformance,
};

use crate::compiled::{self, Engine, Position};
use crate::identifier::fit_for_records;
use crate::machine::Machine;
use crate::node::Node;
use crate::reader::Reader;
use crate::sandbox::Loading;
use crate::seat_field::SeatField;
use crate::state::State;
use crate::trace::Trial;
use crate::{layout, survey, templates};

/// About how many times slower than a built-in game interpreted rules are. The solver's limits follow from it, so it
/// is the same for compiled rules, which must give the same results.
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
    pub(crate) reader: Reader,
    /// With secrets, for each seat, where each cell of its view is among those that are read from a state.
    pub(crate) own_cells: Vec<Vec<usize>>,
    pub(crate) seat_field: Option<SeatField>,
    /// Whether compiled code is wanted.
    compiles: bool,
    /// The first thing that kept a machine from running it.
    obstacle: Arc<OnceLock<Obstacle>>,
    /// What the compiler's trial games met, once they have been played.
    trial: OnceLock<Option<Obstacle>>,
}

impl LuauGame {
    /// Loads rules. `file` is the name of their file without its folder.
    pub fn new(file: &str, source: &str, options: &mut Options) -> Result<Self> {
        Self::load(file, source, options, !compiled::is_turned_off())
    }

    /// Like [`Self::new`], with the choice of compiled code that is otherwise the environment's.
    pub fn load(file: &str, source: &str, options: &mut Options, compiles: bool) -> Result<Self> {
        let (machine, declared) = templates::load(file, source, options, Loading::First)?;
        let mut description = layout::describe(file, &declared).map_err(|error| error.in_file(file))?;
        let reader = Reader::new(&declared, &description);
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
        let (obstacle, trial) = Default::default();
        let own_cells =
            if declared.has_secrets { std::mem::take(&mut description.sources) } else { Vec::new() };
        let mut game =
            Self { description, source, reader, own_cells, seat_field: None, compiles, obstacle, trial };
        MACHINES
            .with_borrow_mut(|machines| machines.push((Arc::downgrade(&game.source), game.equip(machine))));
        game.description.clock = game.guess_phase();
        game.take_fault()?;
        if game.description.has_dice && game.description.seats.len() > 1 && !declared.has_secrets {
            game.seat_field = games::quiet::quietly(|| SeatField::find(&game));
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
            let machine = self.equip(self.load_again().unwrap_or_else(|error| {
                let fault = Error::fault(format!("the rules loaded once, but not again: {error}"));
                Machine::broken(fault.with_kind(ErrorKind::Rules).with_file(&self.description.name))
            }));
            machines.push((Arc::downgrade(&self.source), machine.clone()));
            machine
        })
    }

    /// Makes a newly loaded machine one of this game's, with compiled rules if they are wanted and can be had.
    fn equip(&self, mut machine: Machine) -> Rc<Machine> {
        machine.obstacle = self.obstacle.clone();
        if self.compiles && !machine.has_failed() {
            self.compile(&machine);
        }
        Rc::new(machine)
    }

    fn compile(&self, machine: &Machine) {
        match Engine::new(machine, &self.reader, self.description.seats.len()) {
            Ok(engine) => *machine.engine.borrow_mut() = Some(engine),
            Err(obstacle) => _ = machine.obstacle.set(obstacle),
        }
    }

    /// What the compiler meets in a few games on a machine of their own. It does not depend on what else has been played.
    fn trial(&self) -> Option<Obstacle> {
        *self.trial.get_or_init(|| self.obstacle_in(compiled::USUAL_TRIAL))
    }

    pub(crate) fn obstacle_in(&self, trial: Trial) -> Option<Obstacle> {
        let machine = Rc::new(self.load_again().ok()?);
        self.compile(&machine);
        compiled::trial(&machine, &self.description, &self.reader, trial)
    }

    pub(crate) fn interpreted_start(&self) -> Rc<Node> {
        Node::start(self.machine())
    }

    /// Shows the cells as the first seat sees them, with the private ones of every seat. After a fault they are all 0.
    #[inline]
    fn with_first_view<T>(&self, state: &State, mut look: impl FnMut(&[Cell]) -> T) -> T {
        let (reader, game) = (&self.reader, &self.description);
        let compiled = state.ask_compiled(|driver| driver.first_view(reader, game).map(&mut look));
        compiled.unwrap_or_else(|| state.node().with_first_view(reader, game, look))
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
        let machine = self.machine();
        Position::start(&machine).map_or_else(|| Node::start(machine).into(), State::from)
    }

    #[inline]
    fn turn(&self, state: &State) -> Turn {
        state.turn()
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves.extend(0..state.count());
    }

    #[inline]
    fn random_move(&self, state: &State, random_bits: u32, _spare: &mut Vec<Move>) -> Move {
        ((u64::from(random_bits) * u64::from(state.count())) >> 32) as Move
    }

    #[inline]
    fn play(&self, state: &mut State, chosen: Move) {
        state.play(chosen);
    }

    fn scores(&self, state: &State) -> Scores {
        let scores = state.ask(|driver| driver.scores(), Node::scores);
        // Amounts are often written as x and -x, and adding 0 keeps a -0 from showing.
        if self.description.has_secrets() { scores.map(|score| score + 0.0) } else { scores }
    }

    fn view(&self, state: &State, seat: usize, cells: &mut [Cell]) {
        let Some(own_cells) = self.own_cells.get(seat) else {
            return self
                .with_first_view(state, |first_view| self.description.view_from(first_view, seat, cells));
        };
        self.with_first_view(state, |all| {
            for (cell, &source) in cells.iter_mut().zip(own_cells) {
                *cell = all.get(source).copied().unwrap_or(0);
            }
        });
        self.description.renumber_pieces(cells, seat);
    }

    fn audience(&self, state: &State, chosen: Move) -> Audience {
        if !self.description.has_secrets() {
            return Audience::ALL;
        }
        Audience::from_bits(state.ask(|driver| driver.audience(chosen), |node| node.audience(chosen)))
    }

    fn move_id(&self, state: &State, named: Move) -> MoveId {
        state.ask(|driver| driver.move_id(named), |node| id_of_name(&node.name(named).unwrap_or_default()))
    }

    fn differing_fields(&self, one: &State, other: &State) -> Vec<String> {
        let [one, other] = [one, other].map(|state| state.node().fields());
        let names: BTreeSet<&String> = one.keys().chain(other.keys()).collect();
        names.into_iter().filter(|&name| one.get(name) != other.get(name)).cloned().collect()
    }

    fn clock(&self, state: &State, _spare: &mut Vec<Cell>) -> i64 {
        if self.description.has_secrets() {
            return self.description.clock.read(&conformance::view(self, state, 0));
        }
        self.with_first_view(state, |first_view| self.description.clock.read(first_view))
    }

    fn move_name(&self, state: &State, named: Move) -> String {
        let name = state.ask(|driver| driver.name(named), |node| node.name(named).unwrap_or_default());
        fit_for_records(&String::from_utf8_lossy(&name))
    }

    fn features(&self, state: &State, seat: usize, wanted: &[usize], values: &mut Vec<f64>) {
        let cells = conformance::view(self, state, seat);
        for &index in wanted {
            let Feature { formula, name, .. } = &self.description.features[index];
            values.push(match formula {
                Some(formula) => formula.value(&cells, &[]),
                None => state.ask(|driver| driver.feature(seat, name), |node| node.feature(seat, name)),
            });
        }
    }

    fn odds(&self, state: &State, face: Move) -> f64 {
        state.ask(|driver| driver.odds(face), |node| node.odds(face))
    }

    fn random_face(&self, state: &State, draw: f64, _spare: &mut Vec<Move>) -> Move {
        state.ask(|driver| driver.random_face(draw), |node| node.random_face(draw))
    }

    fn roller(&self, state: &State) -> Option<usize> {
        self.seat_field.as_ref()?.read(state).filter(|&seat| seat < self.description.seats.len())
    }

    fn key(&self, state: &State) -> Option<u64> {
        Some(state.ask(|driver| Ok(driver.key()), Node::key))
    }

    /// No moves lead to such a position, so it could not be played again after a trap, and is interpreted.
    fn with_board(&self, state: &State, cells: &[Cell]) -> Option<State> {
        Some(state.node().with_board(cells, self.description.grid()?.width).into())
    }

    fn scripted_move(&self, state: &State, player: usize) -> Move {
        let name = &self.description.players[player];
        state.ask(|driver| driver.scripted_move(name), |node| node.scripted_move(name))
    }

    fn shapes(&self, state: &State, seat: usize) -> Result<Vec<Shape>> {
        if !self.description.drawing.has_shapes {
            return Ok(Vec::new());
        }
        let shapes = state.node().shapes(seat, &self.description.drawing.colours);
        self.take_fault().map(|()| shapes)
    }

    fn start_interpreted(&self) -> State {
        self.interpreted_start().into()
    }

    fn can_be_compiled(&self) -> bool {
        self.trial().is_none_or(|obstacle| obstacle.cause == Cause::Platform)
    }

    fn not_compiled(&self) -> Option<NotCompiled> {
        if !self.compiles {
            return Some(NotCompiled::new(None, "PLAYBREED_COMPILE is off", "unset it"));
        }
        let Obstacle { line, cause, .. } = self.obstacle.get().copied().or_else(|| self.trial())?;
        let (cause, mend) = cause.explain();
        Some(NotCompiled::new(line, cause, mend))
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
