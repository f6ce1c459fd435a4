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
        "chance must come from `dice` and `roll` or from `deal`, or in a problem from the `random` that `cases` is given",
    ),
];

/// The name and the text of each file of helpers. The compiler tells chunks apart by their names.
const HELPERS: [(&str, &str); 2] =
    [("playbreed", include_str!("dice.luau")), ("playbreed cards", include_str!("cards.luau"))];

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
    /// The bytecode of the rules, of `dice.luau` and of `cards.luau`.
    pub chunks: Vec<Chunk>,
    /// What `cards.luau` wraps rules that have secrets with.
    pub wrapper: Option<Function>,
}

impl Sandbox {
    /// Runs a rules file, which reads its options as it goes, and returns the value that it returns.
    pub fn load(file: &str, source: &str, options: &mut Options, loading: Loading) -> Result<(Self, Value)> {
        let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::BIT | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::default())
            .map_err(|error| Error::fault(error.to_string()))?;
        let (file_name, chunks) = (file.to_owned(), Vec::new());
        let mut sandbox = Self { lua, file: file_name, meter: Rc::default(), chunks, wrapper: None };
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
        self.add_globals(reader)?;
        self.lock_down()?;
        let name = format!("={}", self.file);
        let compiler = Compiler::new().set_optimization_level(2).set_debug_level(1);
        self.lua.set_compiler(compiler.clone());
        let returned = self.lua.load(source).set_name(&name).set_mode(ChunkMode::Text).eval()?;
        self.lua.globals().set_readonly(true);
        // `eval` takes a file that is one expression as if it returned that.
        let bytecode = compiler.compile(format!("return {source}")).or_else(|_| compiler.compile(source))?;
        self.chunks.insert(0, Chunk { name, bytecode });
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

    /// Adds `option`, `print` and the [`HELPERS`].
    fn add_globals(&mut self, reader: Rc<RefCell<OptionReader>>) -> mlua::Result<()> {
        let globals = self.lua.globals();
        let option = move |lua: &Lua, arguments| reader.borrow_mut().read(lua, arguments);
        globals.set("option", self.lua.create_function(option)?)?;
        for (name, text) in HELPERS {
            let chunk = Chunk { name: format!("={name}"), bytecode: Compiler::new().compile(text)? };
            let helpers: Table;
            (helpers, self.wrapper) = self.lua.load(&chunk.bytecode).set_name(&chunk.name).eval()?;
            helpers.for_each(|name: String, helper: Function| globals.set(name, helper))?;
            self.chunks.push(chunk);
        }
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
    let is_a_helpers = |place: &str| HELPERS.iter().any(|(name, _)| place.starts_with(&format!("{name}:")));
    place.flatten().filter(|place| !is_a_helpers(place)).unwrap_or_default() + &message
}

/// The rules' `print`, for debugging. It goes to standard error, where it cannot spoil a result.
fn print(values: Variadic<Value>) -> mlua::Result<()> {
    let words = values.iter().map(Value::to_string).collect::<mlua::Result<Vec<_>>>()?;
    let _ = writeln!(std::io::stderr(), "{}", words.join("\t"));
    Ok(())
}
