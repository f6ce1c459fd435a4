//! One thread's copy of the rules.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, OnceLock};

use base::{Error, Options, Result};
use compiler::{Loaded, Obstacle};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Table, Value};

use games::Turn;

use crate::compiled::Engine;
use crate::declaration::{self, Declaration};
use crate::sandbox::{Loading, Sandbox};
use crate::{key, native, secrets};

/// The rules of a machine whose own did not load. They are never called.
const STAND_IN: &str = "return { start = print, turn = print, moves = print, play = print, scores = print }";

/// The rules in a sandbox, with the functions through which they are called.
pub struct Machine {
    pub sandbox: Sandbox,
    /// The entries of `driver.luau`.
    pub start: Function,
    pub with_board: Function,
    pub moves: Function,
    pub play: Function,
    pub scores: Function,
    pub name: Function,
    pub audience: Function,
    pub feature: Function,
    pub scripted_move: Function,
    pub shapes: Function,
    /// What `state.luau` returns, and its numbers for the tables and functions that states share.
    pub states: Table,
    constants: Table,
    /// Whether a constant or a state has been seen to have a table or a function as a key.
    pub has_met_table_keys: Cell<bool>,
    rules: Value,
    /// The same rules as native code, for as long as they can run so.
    pub engine: RefCell<Option<Engine>>,
    /// What has kept them from it, on this machine or on another with the same game.
    pub obstacle: Arc<OnceLock<Obstacle>>,
    /// Whether a copy of the first state plays as the one that `start` returns does.
    pub can_copy_start: bool,
    /// The first fault since one was last taken.
    fault: RefCell<Option<Error>>,
    is_stand_in: bool,
}

impl Machine {
    /// A machine that has failed for good, so that every state is over and every result is this error.
    pub fn broken(error: Error) -> Self {
        let loaded = Self::load("playbreed", STAND_IN, &mut Options::default(), Loading::Again);
        let (stand_in, _) = loaded.expect("the stand-in is sound");
        Self { fault: Some(error).into(), is_stand_in: true, ..stand_in }
    }

    /// Loads rules whose templates are not yet settled. Play needs [`crate::templates::load`].
    pub fn load(
        file: &str,
        source: &str,
        options: &mut Options,
        loading: Loading,
    ) -> Result<(Self, Declaration)> {
        let (sandbox, rules) = Sandbox::load(file, source, options, loading)?;
        let declared = declaration::read(&rules).map_err(|error| error.in_file(file))?;
        let machine = Self::drive(sandbox, rules, &declared)
            .map_err(|error| Error::input(error.to_string()).in_file(file))?;
        Ok((machine, declared))
    }

    /// Loads playbreed's own Luau beside the rules.
    fn drive(sandbox: Sandbox, rules: Value, declared: &Declaration) -> mlua::Result<Self> {
        let rules = if declared.has_secrets { secrets::wrap(&sandbox, rules, declared)? } else { rules };
        let seats = declared.seats.len();
        let lua = &sandbox.lua;
        // The driver has the frozen library as its globals, so that the rules cannot change them under it.
        let library = sandbox.library()?;
        let chunk =
            |text| lua.load(text).set_name("=playbreed").set_environment(library.clone()).into_function();
        let (upvalues, copy) = native::functions(lua)?;
        let states: Table =
            sandbox.call(&chunk(include_str!("state.luau"))?, (&rules, lua.globals(), upvalues, copy))?;
        let driver: Table = sandbox.call(&chunk(include_str!("driver.luau"))?, (&rules, seats, &states))?;
        Ok(Self {
            start: driver.get("start")?,
            with_board: driver.get("with_board")?,
            moves: driver.get("moves")?,
            play: driver.get("play")?,
            scores: driver.get("scores")?,
            name: driver.get("name")?,
            audience: driver.get("audience")?,
            feature: driver.get("feature")?,
            scripted_move: driver.get("scripted_move")?,
            shapes: driver.get("shapes")?,
            constants: states.get("constants")?,
            has_met_table_keys: Cell::new(states.get("has_met_table_keys")?),
            rules,
            engine: RefCell::default(),
            obstacle: Arc::default(),
            states,
            can_copy_start: true,
            fault: RefCell::default(),
            is_stand_in: false,
            sandbox,
        })
    }

    /// Calls an entry of `state.luau`.
    pub fn call_states<R: FromLuaMulti>(&self, name: &str, arguments: impl IntoLuaMulti) -> mlua::Result<R> {
        self.sandbox.call(&self.states.get::<Function>(name)?, arguments)
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.fault.borrow().is_some()
    }

    /// Keeps only the first fault, since the others follow from it.
    pub fn note_fault(&self, fault: Error) {
        self.fault.borrow_mut().get_or_insert(fault);
    }

    /// Takes the fault, if there is one. That of a stand-in stays for good.
    pub fn take_fault(&self) -> Option<Error> {
        if self.is_stand_in { self.fault.borrow().clone() } else { self.fault.take() }
    }

    pub fn key(&self, state: &Table) -> u64 {
        self.key_of(Value::Table(state.clone()))
    }

    /// The hash of a state, or of a part of one.
    pub fn key_of(&self, value: Value) -> u64 {
        let values =
            key::Interpreted { constants: &self.constants, has_met_table_keys: &self.has_met_table_keys };
        key::of(&values, value)
    }

    /// What the compiler starts from. Its roots are the rules, and then these strings.
    pub fn for_compiler(&self, names: &[&str]) -> mlua::Result<Loaded> {
        let Sandbox { lua, meter, .. } = &self.sandbox;
        let names = names.iter().map(|name| lua.create_string(name).map(Value::String));
        let meter = meter.clone();
        Ok(Loaded {
            lua: lua.clone(),
            library: self.sandbox.library()?,
            chunks: self.sandbox.chunks.clone(),
            roots: [Ok(self.rules.clone())].into_iter().chain(names).collect::<mlua::Result<_>>()?,
            constants: self.constants.clone(),
            restart_meter: Box::new(move || meter.restart()),
        })
    }
}

pub const DICE: i32 = 0;
pub const OVER: i32 = -1;

/// The turn that a driver gives as a number: a seat from 1, [`DICE`] or [`OVER`].
#[inline]
pub fn decode_turn(number: i32) -> Turn {
    match number {
        1.. => Turn::Seat(number as usize - 1),
        DICE => Turn::Chance,
        _ => Turn::Over,
    }
}
