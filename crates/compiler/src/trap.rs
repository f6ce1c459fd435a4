//! Why compiled code stopped, and what to tell the author when the interpreter must take over.

use crate::value::Table;

pub type Result<T> = std::result::Result<T, Trap>;

/// Why a call of compiled rules did not finish. All but the last two are mended, and the call is then made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trap {
    /// The code took a value to be a small whole number, a table or a plain list, and it is not.
    WrongGuess,
    /// The rules can see the order of a table from this origin, which was not kept.
    NeedsOrder(u32),
    /// The rules change a table that they made as they loaded, whose contents are built into the code.
    ChangesConstant(Table),
    /// Strings, or tables that the rules keep between calls, have filled their room.
    Crowded,
    /// The state holds a closure with this code, which was made in play. Only the interpreter can go on.
    FunctionInState(u32),
    /// Only the interpreter can go on.
    Uncovered(Cause),
}

/// What compiled code leaves to the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    Error,
    Print,
    Function,
    Value,
    NotANumber,
    Coercion,
    Holes,
    KeyedByTables,
    LoadedOrder,
    Metamethod,
    FunctionInState,
    TwinFunctions,
    ManyValues,
    Work,
    Depth,
    Memory,
    Size,
    Platform,
}

impl From<Cause> for Trap {
    fn from(cause: Cause) -> Self {
        Self::Uncovered(cause)
    }
}

impl Cause {
    /// What the rules do, and how to write them so that they compile.
    pub fn explain(self) -> (&'static str, &'static str) {
        match self {
            Self::Error => {
                ("an error is raised during play", "test for the case with `if`, not with `pcall`")
            }
            Self::Print => ("`print` is called during play", "remove it when you have finished debugging"),
            Self::Function => (
                "this call of the library is not compiled, as `gsub` with a table or a function is not",
                "write it as a loop, or call it while the file loads and keep the result",
            ),
            Self::Value => {
                ("a value is not a number, string, boolean, table or function", "use a table in its place")
            }
            Self::NotANumber => ("a calculation gives NaN, as 0/0 does", "test for that case first"),
            Self::Coercion => ("a string is used as a number", "convert it with `tonumber`"),
            Self::Holes => (
                "the length of a list with gaps is needed, which Luau leaves open",
                "fill the gaps with false or 0, or keep a count",
            ),
            Self::KeyedByTables => (
                "a loop goes over a table whose keys are tables or functions, in an order that Luau leaves open",
                "keep a list, or use numbers or strings as keys",
            ),
            Self::LoadedOrder => (
                "a loop goes over a table from the top level, or a `table.clone` of one, that has gained keys",
                "loop over a list of its keys, or write the table out in the function that needs it",
            ),
            Self::Metamethod => ("this use of a metamethod is not compiled", "call a function in its place"),
            Self::FunctionInState => (
                "this function is made during play and put in the state",
                "keep a name in the state, and look the function up by it",
            ),
            Self::TwinFunctions => (
                "this function is made both as the file loads and during play",
                "define it once, at the top level",
            ),
            Self::ManyValues => ("over 1,000 values are passed or returned at once", "pass them in a table"),
            Self::Work => ("one call makes over 20 million steps", "do less work in each call"),
            Self::Depth => ("calls nest thousands deep", "use a loop and a list in place of recursion"),
            Self::Memory => {
                ("one call makes over 32 MB of tables and strings", "make fewer, or use them again")
            }
            Self::Size => ("the rules and the tables that they load are too large", "load less than 32 MB"),
            Self::Platform => (
                "this computer cannot run code made at run time",
                "use a 64-bit x86 or ARM system that allows it",
            ),
        }
    }
}

/// What keeps rules from running as native code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The line of the rules file, where one is to blame.
    pub line: Option<u32>,
    pub cause: Cause,
}

impl From<Trap> for Obstacle {
    /// For a trap met while the rules are translated, when nothing can be mended.
    fn from(trap: Trap) -> Self {
        let cause = match trap {
            Trap::Uncovered(cause) if cause != Cause::Memory => cause,
            _ => Cause::Size,
        };
        Self { line: None, cause }
    }
}
