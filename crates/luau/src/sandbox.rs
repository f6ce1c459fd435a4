//! A Luau machine with no files, clock, network or randomness, and with limits on time and memory.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;

use base::{Error, Options, Result};
use compiler::Chunk;
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, Value, Variadic};

use crate::complaint::Complaint;
use crate::meter::{MAX_MEGABYTES, MAX_TIME, Meter};
use crate::options::OptionReader;

/// Globals that are absent on purpose, and what to say to whoever reaches for them.
const ABSENT: [(&[&str], &str); 3] = [
    (
        &["os", "io", "debug", "coroutine", "collectgarbage", "gcinfo"],
        "rules have no files, clock or network",
    ),
    (&["require", "loadstring", "load", "dofile", "getfenv", "setfenv"], "all the rules go in the one file"),
    (
        &["math.random", "math.randomseed"],
        "chance must come from `dice` and `roll`, or in a problem from the `random` that `cases` is given",
    ),
];

/// Whether rules are being loaded for the first time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loading {
    First,
    /// Rules that have loaded before print nothing, and do not fail for being a little slower than they were.
    Again,
}

/// A Luau machine that has run one rules file.
pub struct Sandbox {
    pub lua: Lua,
    /// The name of the rules file, without its folder.
    pub file: String,
    pub meter: Rc<Meter>,
    /// The bytecode of the rules and of `dice.luau`.
    pub chunks: Vec<Chunk>,
}

impl Sandbox {
    /// Runs a rules file, which reads its options as it goes, and returns the value that it returns.
    pub fn load(file: &str, source: &str, options: &mut Options, loading: Loading) -> Result<(Self, Value)> {
        let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::BIT | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::default())
            .map_err(|error| Error::fault(error.to_string()))?;
        let (file_name, chunks) = (file.to_owned(), Vec::new());
        let mut sandbox = Self { lua, file: file_name, meter: Rc::default(), chunks };
        let shared_reader = Rc::new(RefCell::new(OptionReader::new(std::mem::take(options))));

        sandbox.meter.limit.set(if loading == Loading::Again { 10 * MAX_TIME } else { MAX_TIME });
        let mut run = || sandbox.run(source, shared_reader.clone());
        let returned = if loading == Loading::Again { games::quiet::quietly(run) } else { run() };
        sandbox.meter.limit.set(MAX_TIME);

        let reader = shared_reader.take();
        *options = reader.options;
        if let Some(refusal) = reader.refusal {
            return Err(refusal.in_file(file));
        }
        let returned = returned.map_err(|error| Complaint::explain(&error, file).into_error(file))?;
        Ok((sandbox, returned))
    }

    fn run(&mut self, source: &str, reader: Rc<RefCell<OptionReader>>) -> mlua::Result<Value> {
        self.replace_absent_globals()?;
        let dice = Chunk {
            name: "=playbreed".to_owned(),
            bytecode: Compiler::new().compile(include_str!("dice.luau"))?,
        };
        self.add_globals(&dice, reader)?;
        self.lock_down()?;
        let name = format!("={}", self.file);
        let compiler = Compiler::new().set_optimization_level(2).set_debug_level(1);
        self.lua.set_compiler(compiler.clone());
        let returned = self.lua.load(source).set_name(&name).set_mode(ChunkMode::Text).eval()?;
        self.lua.globals().set_readonly(true);
        // `eval` takes a file that is one expression as if it returned that.
        let bytecode = compiler.compile(format!("return {source}")).or_else(|_| compiler.compile(source))?;
        self.chunks = vec![Chunk { name, bytecode }, dice];
        Ok(returned)
    }

    /// The frozen library, without the globals that the rules have set.
    pub fn library(&self) -> mlua::Result<Table> {
        match self.lua.globals().metatable() {
            Some(proxy) => proxy.get("__index"),
            None => Ok(self.lua.globals()),
        }
    }

    /// Makes each of [`ABSENT`] fail with its reason when it is called or indexed.
    fn replace_absent_globals(&self) -> mlua::Result<()> {
        let lua = &self.lua;
        let globals = lua.globals();
        for (names, reason) in ABSENT {
            for &name in names {
                let refuse = lua.create_function(move |_, ()| -> mlua::Result<()> {
                    Err(mlua::Error::runtime(format!("`{name}` is not available: {reason}")))
                })?;
                if let Some(function) = name.strip_prefix("math.") {
                    globals.get::<Table>("math")?.set(function, refuse)?;
                } else {
                    let stand_in = lua.create_table()?;
                    let metatable = lua.create_table_from([("__index", &refuse), ("__call", &refuse)])?;
                    stand_in.set_metatable(Some(metatable))?;
                    globals.set(name, stand_in)?;
                }
            }
        }
        Ok(())
    }

    /// Adds `option`, `print` and the helpers of `dice.luau`.
    fn add_globals(&self, dice: &Chunk, reader: Rc<RefCell<OptionReader>>) -> mlua::Result<()> {
        let globals = self.lua.globals();
        let option = move |lua: &Lua, arguments| reader.borrow_mut().read(lua, arguments);
        globals.set("option", self.lua.create_function(option)?)?;
        let helpers: Table = self.lua.load(&dice.bytecode).set_name(&dice.name).eval()?;
        helpers.for_each(|name: String, helper: Function| globals.set(name, helper))?;
        let print = |_: &Lua, values| if games::quiet::is_quiet() { Ok(()) } else { print(values) };
        globals.set("print", self.lua.create_function(print)?)
    }

    /// Freezes the libraries, and sets the limits on memory and time.
    fn lock_down(&self) -> mlua::Result<()> {
        self.lua.sandbox(true)?;
        self.lua.set_memory_limit(MAX_MEGABYTES << 20)?;
        let meter = self.meter.clone();
        self.lua.set_interrupt(move |lua| {
            meter.tick().map_err(|limit| mlua::Error::runtime(at_running_line(lua, limit)))
        });
        Ok(())
    }

    /// Calls into the rules with a fresh allowance of time.
    #[inline]
    pub fn call<R: FromLuaMulti>(
        &self,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> mlua::Result<R> {
        self.meter.restart();
        function.call(arguments)
    }
}

/// A message with the file and line that are running in front of it, as Luau writes its own.
#[cold]
fn at_running_line(lua: &Lua, message: String) -> String {
    let place = lua.inspect_stack(0, |running| {
        Some(format!("{}:{}: ", running.source().short_src?, running.current_line()?))
    });
    place.flatten().filter(|place| !place.starts_with("playbreed:")).unwrap_or_default() + &message
}

/// The rules' `print`, for debugging. It goes to standard error, where it cannot spoil a result.
fn print(values: Variadic<Value>) -> mlua::Result<()> {
    let words = values.iter().map(Value::to_string).collect::<mlua::Result<Vec<_>>>()?;
    let _ = writeln!(std::io::stderr(), "{}", words.join("\t"));
    Ok(())
}
