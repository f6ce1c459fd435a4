//! A Luau machine with no files, clock, network or randomness, and with limits on time and memory.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use base::{Error, Options, Result, names};
use cpu_time::ThreadTime;
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, LuaOptions, StdLib, Table, Value, Variadic, VmState};

const MEGABYTES: usize = 256;
/// For one call of the rules, in processor time, so that a busy or suspended machine does not use it up.
/// The clock can only ever cause a fault, never change a result.
const TIME_LIMIT: Duration = Duration::from_secs(3);
/// The clock is read once in this many loop turns and calls.
const TICKS: u32 = 256;
/// Reading the processor time is dear, so it is done only this often.
const READING_INTERVAL: Duration = Duration::from_millis(50);

/// Globals that are absent on purpose, and what to say to whoever reaches for them.
const ABSENT: [(&[&str], &str); 3] = [
    (
        &["os", "io", "debug", "coroutine", "collectgarbage", "gcinfo"],
        "rules have no files, clock or network",
    ),
    (&["require", "loadstring", "load", "dofile", "getfenv", "setfenv"], "all the rules go in the one file"),
    (&["math.random", "math.randomseed"], "chance must come from `dice` and `roll`"),
];

#[derive(Default)]
struct Meter {
    ticks: Cell<u32>,
    next_reading: Cell<Option<Instant>>,
    first_reading: Cell<Option<ThreadTime>>,
    limit: Cell<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loading {
    First,
    /// Rules that have loaded before print nothing, and do not fail for being a little slower than they were.
    Again,
}

/// The options of a file while it loads.
#[derive(Default)]
struct Reading {
    options: Options,
    /// What each option has been read as.
    values: HashMap<String, String>,
    /// A mistake of the user's, which the rules must not be able to catch.
    refusal: Option<Error>,
}

pub struct Sandbox {
    pub lua: Lua,
    file: String,
    meter: Rc<Meter>,
    is_quiet: Rc<Cell<bool>>,
}

impl Sandbox {
    /// Runs a rules file, which reads its options as it goes, and returns the value that it returns.
    pub fn load(file: &str, source: &str, options: &mut Options, loading: Loading) -> Result<(Self, Value)> {
        let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::BIT | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::default())
            .map_err(|error| Error::fault(error.to_string()))?;
        let sandbox = Self { lua, file: file.to_owned(), meter: Rc::default(), is_quiet: Rc::default() };
        sandbox.is_quiet.set(loading == Loading::Again);
        sandbox.meter.limit.set(if loading == Loading::Again { 10 * TIME_LIMIT } else { TIME_LIMIT });
        let shared =
            Rc::new(RefCell::new(Reading { options: std::mem::take(options), ..Reading::default() }));
        let returned = sandbox.furnish(shared.clone()).and_then(|()| {
            let chunk = sandbox.lua.load(source).set_name(format!("={file}")).set_mode(ChunkMode::Text);
            let returned = chunk.eval()?;
            sandbox.lua.globals().set_readonly(true);
            Ok(returned)
        });
        sandbox.is_quiet.set(false);
        sandbox.meter.limit.set(TIME_LIMIT);
        let reading = shared.take();
        *options = reading.options;
        match (reading.refusal, returned) {
            (Some(refusal), _) => Err(Error::at(refusal, file)),
            (None, Err(error)) => Err(Error::input(sandbox.explain(&error))),
            (None, Ok(returned)) => Ok((sandbox, returned)),
        }
    }

    fn furnish(&self, reading: Rc<RefCell<Reading>>) -> mlua::Result<()> {
        let (lua, globals) = (&self.lua, self.lua.globals());
        for (names, reason) in ABSENT {
            for &name in names {
                let refuse = lua.create_function(move |_, ()| -> mlua::Result<()> {
                    Err(mlua::Error::runtime(format!("`{name}` is not available: {reason}")))
                })?;
                match name.strip_prefix("math.") {
                    Some(function) => globals.get::<Table>("math")?.set(function, refuse)?,
                    None => {
                        let stand_in = lua.create_table()?;
                        stand_in.set_metatable(Some(
                            lua.create_table_from([("__index", &refuse), ("__call", &refuse)])?,
                        ))?;
                        globals.set(name, stand_in)?;
                    }
                }
            }
        }
        let option =
            move |lua: &Lua, (key, default, low, high): (String, Value, Option<f64>, Option<f64>)| {
                let Reading { options, values, refusal } = &mut *reading.borrow_mut();
                let value = read_option(lua, options, &key, default, low, high)?
                    .map_err(|error| mlua::Error::runtime(refusal.insert(error)))?;
                // A game's name holds one value for each option.
                let text = value.to_string()?;
                if values.insert(key.to_lowercase(), text.clone()).is_some_and(|earlier| earlier != text) {
                    return Err(mlua::Error::runtime(format!(
                        "the option `{key}` is read twice with different defaults; read it once"
                    )));
                }
                Ok(value)
            };
        globals.set("option", lua.create_function(option)?)?;
        let is_quiet = self.is_quiet.clone();
        let print = move |_: &Lua, values| if is_quiet.get() { Ok(()) } else { print(values) };
        globals.set("print", lua.create_function(print)?)?;
        lua.set_compiler(Compiler::new().set_optimization_level(2).set_debug_level(1));
        lua.sandbox(true)?;
        lua.set_memory_limit(MEGABYTES << 20)?;
        let meter = self.meter.clone();
        lua.set_interrupt(move |_| meter.tick());
        Ok(())
    }

    /// Calls into the rules with a fresh allowance of time.
    #[inline]
    pub fn call<R: mlua::FromLuaMulti>(
        &self,
        function: &Function,
        arguments: impl mlua::IntoLuaMulti,
    ) -> mlua::Result<R> {
        self.meter.ticks.set(0);
        self.meter.next_reading.set(None);
        self.meter.first_reading.set(None);
        function.call(arguments)
    }

    /// Does work that the user did not ask for, and so should not see the rules print in.
    pub fn quietly<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_quiet = self.is_quiet.replace(true);
        let result = work();
        self.is_quiet.set(was_quiet);
        result
    }

    /// The error with its file and line in front, and without the machine's own details.
    pub fn explain(&self, error: &mlua::Error) -> String {
        let (mut cause, full) = (error, error.to_string());
        while let mlua::Error::CallbackError { cause: inner, .. } = cause {
            cause = inner;
        }
        let message = match cause {
            mlua::Error::MemoryError(_) => {
                format!("the rules used over {MEGABYTES} MB of memory; does a table grow without end?")
            }
            mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => message.clone(),
            other => other.to_string(),
        };
        let message = message.split("\nstack traceback:").next().unwrap_or_default();
        let mend = match message {
            _ if message.contains("modify a readonly table") => {
                ". Rules cannot set globals or change constants: declare it `local`, or make it in `start`"
            }
            _ if message.contains("stack overflow") => ". Does a function call itself without end?",
            _ => "",
        };
        let prefix = format!("{}:", self.file);
        let place = |text: &str| {
            let after = text.split_once(&prefix)?.1;
            let (line, rest) =
                after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
            (!line.is_empty()).then(|| {
                (format!("{}, line {line}", self.file), rest.trim_start_matches([':', ' ']).to_owned())
            })
        };
        let (place, message) = match (place(message), place(&full)) {
            (Some(found), _) => found,
            (None, Some((traced, _))) => (traced, message.to_owned()),
            (None, None) => (self.file.clone(), message.to_owned()),
        };
        format!("{place}: {}{mend}", message.chars().take(400).collect::<String>())
    }
}

impl Meter {
    #[inline]
    fn tick(&self) -> mlua::Result<VmState> {
        let ticks = self.ticks.get() + 1;
        self.ticks.set(ticks);
        if ticks < TICKS {
            return Ok(VmState::Continue);
        }
        let now = Instant::now();
        let next_reading = self.next_reading.get().unwrap_or(now + READING_INTERVAL);
        self.next_reading.set(Some(next_reading));
        if now >= next_reading {
            let first = self.first_reading.get().unwrap_or_else(ThreadTime::now);
            self.first_reading.set(Some(first));
            if first.elapsed() > self.limit.get() {
                // The count stays up, so that every further tick fails too and `pcall` cannot carry on.
                let seconds = self.limit.get().as_secs();
                return Err(mlua::Error::runtime(format!(
                    "this ran for over {seconds} seconds; is it an endless loop?"
                )));
            }
            self.next_reading.set(Some(now + READING_INTERVAL));
        }
        self.ticks.set(0);
        Ok(VmState::Continue)
    }
}

/// `option(name, default)`: a number with an optional range, true or false, or a list of words.
/// The inner error is the user's, and the outer one the author's.
fn read_option(
    lua: &Lua,
    options: &mut Options,
    key: &str,
    default: Value,
    low: Option<f64>,
    high: Option<f64>,
) -> mlua::Result<Result<Value>> {
    if !super::is_name(key) {
        return Err(mlua::Error::runtime(format!(
            "the option name `{}` may hold only letters, digits, - and _",
            names::clip(key)
        )));
    }
    let number = default.as_f64().or(default.as_integer().map(|whole| whole as f64)).unwrap_or(0.0);
    let range = low.unwrap_or(number.min(-1e9))..=high.unwrap_or(number.max(1e9));
    if (default.is_number() || default.is_integer()) && !range.contains(&number) && !options.has(key) {
        return Err(mlua::Error::runtime(format!(
            "the default of the option `{key}` is {number}, outside its range of {} to {}; change one or the other",
            range.start(),
            range.end()
        )));
    }
    Ok(match default {
        Value::Boolean(default) => options.flag(key, default).map(Value::Boolean),
        Value::Integer(default) => {
            let whole =
                options.number(key, default, range.start().ceil() as i64..=range.end().floor() as i64);
            whole.map(Value::Integer).map_err(|error| {
                base::Error::input(format!("{error}. Its default is a whole number, so it must be one too"))
            })
        }
        Value::Number(default) => options.number(key, default, range).map(Value::Number),
        Value::Table(choices) if choices.raw_len() > 0 => {
            let choices = choices.sequence_values().collect::<mlua::Result<Vec<String>>>()?;
            if !choices.iter().all(|choice| super::is_name(choice)) {
                return Err(mlua::Error::runtime(
                    "an option's choices may hold only letters, digits, - and _",
                ));
            }
            match options.choice(key, &choices.iter().map(String::as_str).collect::<Vec<_>>()) {
                Ok(choice) => Ok(Value::String(lua.create_string(choice)?)),
                Err(error) => Err(error),
            }
        }
        _ => {
            return Err(mlua::Error::runtime(
                "an option needs a default: a number, true or false, or a list of words",
            ));
        }
    })
}

/// For debugging. It goes to standard error, where it cannot spoil a result.
fn print(values: Variadic<Value>) -> mlua::Result<()> {
    use std::io::Write;
    let words = values.iter().map(Value::to_string).collect::<mlua::Result<Vec<_>>>()?;
    let _ = writeln!(std::io::stderr(), "{}", words.join("\t"));
    Ok(())
}
