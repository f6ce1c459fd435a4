//! One thread's copy of the rules.

use std::cell::RefCell;

use base::{Error, Options, Result};
use mlua::{Function, Table, Value};

use super::declaration::{self, Declaration};
use super::sandbox::{Loading, Sandbox};
use super::{native, survey};

/// The rules of a machine whose own did not load. They are never called.
const STAND_IN: &str = "return { start = print, turn = print, moves = print, play = print, scores = print }";

pub struct Machine {
    pub sandbox: Sandbox,
    /// The entries of `driver.luau`.
    pub start: Function,
    pub with_board: Function,
    pub moves: Function,
    pub play: Function,
    pub scores: Function,
    pub name: Function,
    pub feature: Function,
    pub advise: Function,
    /// What `state.luau` returns, and the entry of it that is called often.
    pub states: Table,
    pub spell: Function,
    /// Whether a copy of the first state plays as the one that `start` returns does.
    pub can_copy_start: bool,
    /// The first fault since one was last taken.
    fault: RefCell<Option<Error>>,
    is_stand_in: bool,
}

impl Machine {
    pub fn new(
        file: &str,
        source: &str,
        options: &mut Options,
        loading: Loading,
    ) -> Result<(Self, Declaration)> {
        let (mut machine, declared) = Self::load(file, source, options, loading)?;
        machine.can_copy_start = survey::find_templates(&machine);
        Ok((machine, declared))
    }

    /// A machine that has failed for good, so that every state is over and every result is this error.
    pub fn broken(error: Error) -> Self {
        let loaded = Self::load("playbreed", STAND_IN, &mut Options::default(), Loading::Again);
        Self { fault: Some(error).into(), is_stand_in: true, ..loaded.expect("the stand-in is sound").0 }
    }

    fn load(
        file: &str,
        source: &str,
        options: &mut Options,
        loading: Loading,
    ) -> Result<(Self, Declaration)> {
        let (sandbox, rules) = Sandbox::load(file, source, options, loading)?;
        let declared = declaration::read(&rules).map_err(|error| error.at(file))?;
        let machine = Self::drive(sandbox, rules, declared.seats.len())
            .map_err(|error| Error::input(error.to_string()).at(file))?;
        Ok((machine, declared))
    }

    fn drive(sandbox: Sandbox, rules: Value, seats: usize) -> mlua::Result<Self> {
        let lua = &sandbox.lua;
        // Its own globals, so that the rules cannot change the library under it.
        let library: Table =
            lua.globals().metatable().map_or(Ok(lua.globals()), |proxy| proxy.get("__index"))?;
        let chunk =
            |text| lua.load(text).set_name("=playbreed").set_environment(library.clone()).into_function();
        let (upvalues, copy) = native::functions(lua)?;
        let states: Table =
            sandbox.call(&chunk(include_str!("state.luau"))?, (&rules, lua.globals(), upvalues, copy))?;
        let driver: Table = sandbox.call(&chunk(include_str!("driver.luau"))?, (rules, seats, &states))?;
        Ok(Self {
            start: driver.get("start")?,
            with_board: driver.get("with_board")?,
            moves: driver.get("moves")?,
            play: driver.get("play")?,
            scores: driver.get("scores")?,
            name: driver.get("name")?,
            feature: driver.get("feature")?,
            advise: driver.get("advise")?,
            spell: states.get("spell")?,
            states,
            can_copy_start: true,
            fault: RefCell::default(),
            is_stand_in: false,
            sandbox,
        })
    }

    pub fn has_failed(&self) -> bool {
        self.fault.borrow().is_some()
    }

    /// Keeps only the first fault, since the others follow from it.
    pub fn note_fault(&self, fault: Error) {
        self.fault.borrow_mut().get_or_insert(fault);
    }

    pub fn take_fault(&self) -> Option<Error> {
        if self.is_stand_in { self.fault.borrow().clone() } else { self.fault.take() }
    }

    /// Equal for equal states, on every machine.
    pub fn hash(spelled: &mlua::LuaString) -> u64 {
        spelled.as_bytes().iter().map(|&byte| byte.into()).fold(0, base::mix)
    }
}
