//! The library functions.
//!
//! Those that take tables or functions are written here in full. Those on numbers and strings are written here only
//! for their common cases. For the rest, `borrowed` asks the interpreter's own function, so the result is the same.

mod basic;
mod borrowed;
mod lists;
mod numbers;
mod sort;
mod text;

use std::ffi::c_void;

use mlua::{Function, Lua};
use rustc_hash::FxHashMap;

use self::Body::{Common, Full};
use super::Runtime;
use super::arena::COUNT;
use super::heap::{Heap, header};
use crate::trap::{Cause, Result};
use crate::value::{Table, Value};

#[derive(Clone, Copy)]
pub enum Body {
    /// It gets its closure, and passes its results.
    Full(fn(&mut Runtime, Table) -> Result<Value>),
    /// It gives the only result, or nothing where the interpreter's function must be asked.
    Common(fn(&mut Heap) -> Option<Value>),
}

/// A builtin's place here is the number of its code. Its closure's first capture is a place in [`Library::originals`].
pub const BUILTINS: &[(&str, Body)] = &[
    ("any other", Common(|_| None)),
    ("the iterator of gmatch", Full(borrowed::next_match)),
    ("the iterator of ipairs", Full(basic::next_item)),
    ("next", Full(basic::next)),
    ("assert", Full(basic::assert)),
    ("error", Full(|_, _| Err(Cause::Error.into()))),
    ("getmetatable", Full(basic::getmetatable)),
    ("ipairs", Full(basic::ipairs)),
    ("option", Full(|_, _| Err(Cause::Function.into()))),
    ("pairs", Full(basic::pairs)),
    ("pcall", Full(|runtime, _| basic::protected_call(runtime, 1))),
    ("print", Full(|_, _| Err(Cause::Print.into()))),
    ("rawequal", Full(basic::rawequal)),
    ("rawget", Full(basic::rawget)),
    ("rawlen", Full(basic::rawlen)),
    ("rawset", Full(basic::rawset)),
    ("select", Full(basic::select)),
    ("setmetatable", Full(basic::setmetatable)),
    ("tonumber", Common(text::tonumber)),
    ("tostring", Full(text::tostring)),
    ("type", Common(basic::type_of)),
    ("typeof", Common(basic::type_of)),
    ("unpack", Full(lists::unpack)),
    ("xpcall", Full(|runtime, _| basic::protected_call(runtime, 2))),
    ("table.clear", Full(lists::clear)),
    ("table.clone", Full(lists::clone)),
    ("table.concat", Full(lists::concat)),
    ("table.create", Full(lists::create)),
    ("table.find", Full(lists::find)),
    ("table.freeze", Full(lists::freeze)),
    ("table.getn", Full(lists::getn)),
    ("table.insert", Full(lists::insert)),
    ("table.isfrozen", Full(lists::isfrozen)),
    ("table.maxn", Full(lists::maxn)),
    ("table.move", Full(lists::move_items)),
    ("table.pack", Full(lists::pack)),
    ("table.remove", Full(lists::remove)),
    ("table.sort", Full(sort::sort)),
    ("table.unpack", Full(lists::unpack)),
    ("math.abs", Common(|heap| numbers::of_one(heap, f64::abs))),
    ("math.ceil", Common(|heap| numbers::of_one(heap, f64::ceil))),
    ("math.clamp", Common(numbers::clamp)),
    ("math.cos", Common(|heap| numbers::of_one(heap, f64::cos))),
    ("math.exp", Common(|heap| numbers::of_one(heap, f64::exp))),
    ("math.floor", Common(|heap| numbers::of_one(heap, f64::floor))),
    ("math.fmod", Common(|heap| numbers::of_two(heap, |left, right| left % right))),
    ("math.log", Common(|heap| numbers::of_one(heap, f64::ln))),
    ("math.max", Common(|heap| numbers::extreme(heap, |new, best| new > best))),
    ("math.min", Common(|heap| numbers::extreme(heap, |new, best| new < best))),
    ("math.pow", Common(|heap| numbers::of_two(heap, f64::powf))),
    ("math.round", Common(|heap| numbers::of_one(heap, f64::round))),
    (
        "math.sign",
        Common(|heap| numbers::of_one(heap, |number| if number == 0.0 { 0.0 } else { number.signum() })),
    ),
    ("math.sin", Common(|heap| numbers::of_one(heap, f64::sin))),
    ("math.sqrt", Common(|heap| numbers::of_one(heap, f64::sqrt))),
    ("math.tanh", Common(|heap| numbers::of_one(heap, f64::tanh))),
    ("bit32.band", Common(|heap| numbers::of_all_bits(heap, !0, |all, bits| all & bits))),
    ("bit32.bnot", Common(|heap| numbers::of_bits(heap, |bits| !bits))),
    ("bit32.bor", Common(|heap| numbers::of_all_bits(heap, 0, |all, bits| all | bits))),
    ("bit32.btest", Common(numbers::btest)),
    ("bit32.bxor", Common(|heap| numbers::of_all_bits(heap, 0, |all, bits| all ^ bits))),
    ("bit32.countlz", Common(|heap| numbers::of_bits(heap, u32::leading_zeros))),
    ("bit32.countrz", Common(|heap| numbers::of_bits(heap, u32::trailing_zeros))),
    ("bit32.extract", Common(numbers::extract)),
    ("bit32.lshift", Common(|heap| numbers::shift(heap, u32::checked_shl))),
    ("bit32.replace", Common(numbers::replace)),
    ("bit32.rshift", Common(|heap| numbers::shift(heap, u32::checked_shr))),
    ("string.byte", Common(text::byte)),
    ("string.char", Common(text::char)),
    ("string.find", Full(text::find)),
    ("string.format", Common(text::format)),
    ("string.gmatch", Full(text::gmatch)),
    ("string.len", Common(text::len)),
    ("string.lower", Common(|heap| text::map(heap, <[u8]>::make_ascii_lowercase))),
    ("string.rep", Common(text::rep)),
    ("string.reverse", Common(|heap| text::map(heap, <[u8]>::reverse))),
    ("string.sub", Common(text::sub)),
    ("string.upper", Common(|heap| text::map(heap, <[u8]>::make_ascii_uppercase))),
];

const NEXT_MATCH: u32 = 1;
pub const NEXT_ITEM: u32 = 2;
pub const NEXT: u32 = 3;

/// The tables of the library whose functions are known by name.
const MODULES: [&str; 5] = ["table", "math", "bit32", "string", "utf8"];

/// Gives the name of each entry of the interpreter's library, such as `table.insert`, and its address there.
pub fn for_each_function(
    library: &mlua::Table,
    mut visit: impl FnMut(String, *const c_void),
) -> mlua::Result<()> {
    for module in [None].into_iter().chain(MODULES.map(Some)) {
        let table = module.map_or_else(|| Ok(library.clone()), |module| library.get(module))?;
        table.for_each(|name: String, value: mlua::Value| {
            visit(
                module.map_or_else(|| name.clone(), |module| format!("{module}.{name}")),
                value.to_pointer(),
            );
            Ok(())
        })?;
    }
    Ok(())
}

/// The number of the code for the library function of this name.
pub fn code_of(name: &str) -> u32 {
    BUILTINS.iter().position(|(builtin, _)| *builtin == name).unwrap_or(0) as u32
}

/// The name of a builtin, such as `table.insert`.
pub fn name_of(heap: &Heap, function: Value) -> Option<&'static str> {
    Some(BUILTINS.get(heap.field(function.as_closure()?, header::CODE) as usize)?.0)
}

/// What builtins need besides the heap.
pub struct Library {
    pub lua: Lua,
    /// The interpreter's own function behind each builtin closure.
    pub originals: Vec<Function>,
    /// Gives the interpreter a fresh allowance of work.
    pub restart_meter: Box<dyn Fn()>,
    /// Whether it has had one for the running call.
    pub has_asked_interpreter: bool,
    /// What it has answered to a place in the originals and arguments, and room for such a question.
    pub answers: FxHashMap<Vec<Value>, borrowed::Answer>,
    pub question: Vec<Value>,
    /// The table `string`, in which a string finds its methods.
    pub string: Table,
    /// The functions that `pairs` and `ipairs` return.
    pub pairs_next: Value,
    pub ipairs_next: Value,
}

impl Library {
    pub fn is_next(&self, heap: &Heap, function: Value) -> bool {
        function.as_closure().is_some_and(|closure| heap.field(closure, header::CODE) == NEXT)
    }

    /// A number as Luau writes it.
    pub fn write_number(&self, number: f64) -> Result<Vec<u8>> {
        let written = self.lua.coerce_string(mlua::Value::Number(number)).ok().flatten();
        Ok(written.ok_or(Cause::Memory)?.as_bytes().to_vec())
    }
}

impl Heap {
    /// An argument, counted from 0.
    #[inline]
    fn argument(&self, index: u32) -> Value {
        self.arena.passed(index)
    }

    /// An argument that must be there, if only as nil.
    #[inline]
    fn given(&self, index: u32) -> Result<Value> {
        if index < self.arena.passed_count() { Ok(self.argument(index)) } else { Err(Cause::Error.into()) }
    }

    #[inline]
    fn table_argument(&self, index: u32) -> Result<Table> {
        self.argument(index).as_table().ok_or(Cause::Error.into())
    }

    /// An argument as a whole number, without any fraction. Nil gives the default, if there is one.
    #[inline]
    fn whole_argument(&self, index: u32, default: Option<i32>) -> Result<i32> {
        let argument = self.argument(index);
        let rounded = || Value(argument.as_number()? as i64).as_whole();
        let whole = if argument.is_nil() { default } else { argument.as_whole().or_else(rounded) };
        whole.ok_or(Cause::Function.into())
    }

    /// The value as the only result.
    #[inline]
    fn give(&mut self, result: Value) -> Result<Value> {
        self.arena.set_field(COUNT, 1);
        Ok(result)
    }
}

impl Runtime {
    #[inline]
    pub(crate) fn call_builtin(&mut self, code: usize, closure: Table) -> Result<Value> {
        self.heap.arena.charge(1)?;
        match BUILTINS[code].1 {
            Full(body) => body(self, closure),
            Common(body) => match body(&mut self.heap) {
                Some(result) => self.heap.give(result),
                None => self.borrow_answer(closure),
            },
        }
    }
}
