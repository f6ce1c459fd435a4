//! One thread's copy of the rules.

use std::cell::RefCell;

use base::{Error, Options, Result};
use mlua::{Function, Table, Value};

use super::declaration::{self, Declaration};
use super::sandbox::Sandbox;

pub struct Machine {
    pub sandbox: Sandbox,
    /// The entries of `driver.luau`.
    pub start: Function,
    pub moves: Function,
    pub play: Function,
    pub scores: Function,
    pub name: Function,
    pub spell: Function,
    pub feature: Function,
    pub advise: Function,
    /// The first fault since one was last taken.
    pub fault: RefCell<Option<Error>>,
}

impl Machine {
    pub fn new(file: &str, source: &str, options: &mut Options) -> Result<(Self, Declaration)> {
        let (sandbox, rules) = Sandbox::load(file, source, options)?;
        let declared = declaration::read(&rules).map_err(|error| error.at(file))?;
        let machine = Self::drive(sandbox, rules, declared.seats.len())
            .map_err(|error| Error::input(error.to_string()).at(file))?;
        Ok((machine, declared))
    }

    fn drive(sandbox: Sandbox, rules: Value, seats: usize) -> mlua::Result<Self> {
        // Its own globals, so that the rules cannot change the library under it.
        let globals = sandbox
            .lua
            .globals()
            .metatable()
            .map_or(Ok(sandbox.lua.globals()), |proxy| proxy.get("__index"))?;
        let chunk =
            sandbox.lua.load(include_str!("driver.luau")).set_name("=playbreed").set_environment(globals);
        let driver: Table = sandbox.call(&chunk.into_function()?, (rules, seats))?;
        Ok(Self {
            start: driver.get("start")?,
            moves: driver.get("moves")?,
            play: driver.get("play")?,
            scores: driver.get("scores")?,
            name: driver.get("name")?,
            spell: driver.get("spell")?,
            feature: driver.get("feature")?,
            advise: driver.get("advise")?,
            fault: RefCell::default(),
            sandbox,
        })
    }

    pub fn has_failed(&self) -> bool {
        self.fault.borrow().is_some()
    }
}
