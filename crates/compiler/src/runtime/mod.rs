//! One thread's compiled rules: their data, their code, and what has been learnt about them by running it.
//!
//! - `arena`, `heap`, `table`, `nodes`, `strings` and `collect` keep the data.
//! - `operators` and `loops` are what the language does beyond the common cases that native code has inline, and
//!   `helpers` is how native code asks for them.
//! - `library` has the library functions.

pub(crate) mod arena;
mod collect;
pub(crate) mod heap;
pub(crate) mod helpers;
pub(crate) mod library;
pub(crate) mod loops;
mod nodes;
pub(crate) mod operators;
mod strings;
mod table;

use rustc_hash::FxHashMap;

use self::arena::{COUNT, ENTRIES, FUEL, KEPT, STACK_LIMIT, TRAP_SITE, WORD};
pub use self::collect::{Image, Mark};
pub use self::heap::Heap;
use self::library::{BUILTINS, Library};
use crate::back::{self, Guesses};
use crate::front::{self, Loaded};
use crate::ir::Program;
use crate::native::{self, Code, Entry, IN_REGISTERS};
use crate::trap::{Cause, Obstacle, Result, Trap};
use crate::value::{Table, Value};

/// The loop turns and calls that one call of the rules may make. Beyond it the interpreter, which allows more, decides.
const MAX_STEPS: i64 = 20_000_000;
/// The native stack that one call may use. That is fewer frames than Luau allows.
const MAX_STACK: usize = 256 << 10;
/// How deep helpers may nest calls, which is less than Luau allows its library and metamethods.
const MAX_NESTING: u32 = 90;

/// Short work is over before tuning would pay.
const CALLS_BEFORE_TUNING: u64 = 10_000;

pub struct Runtime {
    pub heap: Heap,
    program: Program,
    code: Code,
    guesses: Guesses,
    pub(crate) library: Library,
    /// The values that [`Loaded::roots`] became.
    roots: Vec<Value>,
    /// The number of each loaded table and function in [`Loaded::constants`].
    numbers: FxHashMap<Table, u32>,
    /// The kept region as it was when the rules had loaded.
    loaded: Vec<u8>,
    /// For each site, a metatable that it has met and the field that it found through that.
    inherited: Vec<Option<(Table, Value)>>,
    /// Why native code is returning, unless that is a wrong guess.
    pub(crate) trap: Option<Trap>,
    nesting: u32,
    calls: u64,
}

impl Runtime {
    /// Translates the rules. Each function becomes native code when it is first called.
    pub fn new(loaded: Loaded) -> std::result::Result<Self, Obstacle> {
        let code = Code::new().ok_or(Obstacle { line: None, cause: Cause::Platform })?;
        let front::Translated { mut heap, program, library, roots, numbers } = front::translate(loaded)?;
        heap.strings.finish_loading();
        heap.loaded_end = heap.arena.kept_top;
        heap.shared_end = heap.shared_end.min(heap.loaded_end);
        let loaded = heap.arena.bytes(KEPT, heap.loaded_end - KEPT).to_vec();
        let guesses = Guesses::new(&program);
        let inherited = vec![None; program.sites.len()];
        let mut runtime = Self {
            heap,
            program,
            code,
            guesses,
            library,
            roots,
            numbers,
            loaded,
            inherited,
            trap: None,
            nesting: 0,
            calls: 0,
        };
        for code in 0..BUILTINS.len() {
            runtime.set_entry(code, helpers::call_builtin as Entry as usize);
        }
        runtime.forget_all_code();
        runtime.renew_allowance();
        Ok(runtime)
    }

    pub fn roots(&self) -> &[Value] {
        &self.roots
    }

    /// The number that [`Loaded::constants`] has for a table or a function, or 0.
    #[inline]
    pub fn constant_number(&self, value: Value) -> u32 {
        let loaded = value.as_object().filter(|object| object.0 < self.heap.loaded_end);
        loaded.and_then(|object| self.numbers.get(&object)).copied().unwrap_or(0)
    }

    /// Calls a function with a fresh allowance of work, and returns its first result. After a trap, nothing in the
    /// heap may be used until [`Self::recover`].
    #[inline(always)]
    pub fn call(&mut self, function: Value, arguments: &[Value]) -> Result<Value> {
        self.calls += 1;
        if self.calls == CALLS_BEFORE_TUNING {
            self.tune();
        }
        self.renew_allowance();
        self.call_within(function, arguments)
    }

    /// `value[key]`, with a fresh allowance of work for any metamethod.
    pub fn field(&mut self, value: Value, key: Value) -> Result<Value> {
        self.renew_allowance();
        self.index(value, key)
    }

    /// `value[key]` of a loaded table, if it will stay the same until [`Self::recover`].
    pub fn constant_field(&self, value: Value, key: Value) -> Option<Value> {
        let table = value
            .as_table()
            .filter(|&table| self.heap.metatable(table).is_none() && self.heap.build_in(table))?;
        Some(self.heap.get(table, key))
    }

    #[inline]
    fn renew_allowance(&mut self) {
        let on_stack = 0_u8;
        let here = &raw const on_stack as usize;
        self.heap.arena.set_value(STACK_LIMIT, Value(here.saturating_sub(MAX_STACK) as i64));
        self.heap.arena.set_value(FUEL, Value(MAX_STEPS));
        self.library.has_asked_interpreter = false;
    }

    /// A result of the last call, counted from 0.
    #[inline]
    pub fn result(&self, index: u32) -> Value {
        self.heap.arena.passed(index)
    }

    /// Calls a function as a part of the call that is running.
    #[inline(always)]
    pub(crate) fn call_within(&mut self, function: Value, arguments: &[Value]) -> Result<Value> {
        let (Some(closure), ..=IN_REGISTERS) = (function.as_closure(), arguments.len() as u32) else {
            self.heap.arena.pass(arguments)?;
            return self.call_with_passed(function);
        };
        let mut in_registers = [Value::NIL; IN_REGISTERS as usize];
        in_registers[..arguments.len()].copy_from_slice(arguments);
        self.heap.arena.set_field(COUNT, arguments.len() as u32);
        self.enter(closure, in_registers)
    }

    pub(crate) fn call_with_passed(&mut self, function: Value) -> Result<Value> {
        let closure = match function.as_closure() {
            Some(closure) => closure,
            None => self.pass_to_call_handler(function)?,
        };
        self.enter(closure, std::array::from_fn(|index| self.heap.arena.passed(index as u32)))
    }

    #[inline(always)]
    fn enter(&mut self, closure: Table, in_registers: [Value; IN_REGISTERS as usize]) -> Result<Value> {
        if self.nesting == MAX_NESTING {
            return Err(Cause::Depth.into());
        }
        self.nesting += 1;
        let result = native::enter(self, closure, in_registers);
        self.nesting -= 1;
        result
    }

    /// Makes native code of every function that has none yet.
    pub fn compile_all(&mut self) -> Result<()> {
        (0..self.program.functions.len())
            .try_for_each(|function| if self.has_code(function) { Ok(()) } else { self.compile(function) })
    }

    pub(crate) fn compile(&mut self, function: usize) -> Result<()> {
        let mut context =
            back::emit(&self.program, function, &self.heap, &self.library, &self.guesses, self.code.isa());
        let entry = self.code.add(&mut context).ok_or(Cause::Platform)?;
        self.set_entry(BUILTINS.len() + function, entry);
        Ok(())
    }

    fn set_entry(&mut self, code: usize, entry: usize) {
        self.heap.arena.set_value(ENTRIES + code as u32 * WORD, Value(entry as i64));
    }

    fn has_code(&self, function: usize) -> bool {
        let entry = self.heap.arena.value(ENTRIES + (BUILTINS.len() + function) as u32 * WORD);
        entry.0 as usize != helpers::compile_and_call as Entry as usize
    }

    fn forget_code(&mut self, function: usize) {
        self.set_entry(BUILTINS.len() + function, helpers::compile_and_call as Entry as usize);
    }

    fn forget_tuned_code(&mut self) {
        if !self.guesses.is_counting {
            self.forget_all_code();
        }
    }

    /// Has each function compiled again, to suit what it has counted, when it is next called.
    #[cold]
    pub fn tune(&mut self) {
        self.guesses.is_counting = false;
        self.forget_all_code();
    }

    fn forget_all_code(&mut self) {
        (0..self.program.functions.len()).for_each(|function| self.forget_code(function));
    }

    /// Learns from a trap so that it does not recur, and puts the heap back as it was when the rules had loaded. All
    /// values from before are then void, save the roots. The error says why only the interpreter can go on.
    pub fn recover(&mut self, trap: Trap) -> std::result::Result<(), Obstacle> {
        let site = (self.heap.arena.field(TRAP_SITE) as usize).checked_sub(1);
        let line = site.and_then(|site| self.program.sites[site].line);
        self.reset();
        match (trap, site) {
            (Trap::WrongGuess, Some(site)) if self.guesses.take_back(&self.program, site) => {
                self.forget_code(self.program.sites[site].function);
            }
            (Trap::WrongGuess, _) => return Err(Obstacle { line, cause: Cause::Error }),
            (Trap::NeedsOrder(origin), _) => {
                self.heap.origins[origin as usize].is_exact = true;
                self.forget_tuned_code();
            }
            (Trap::ChangesConstant(table), _) => {
                self.heap.changing.insert(table);
                self.heap.built_in.get_mut().clear();
                self.forget_all_code();
            }
            (Trap::Crowded, _) => {}
            (Trap::FunctionInState(code), _) => {
                let function = (code as usize).checked_sub(BUILTINS.len());
                let line = self
                    .program
                    .sites
                    .iter()
                    .find(|site| Some(site.function) == function)
                    .and_then(|site| site.line);
                return Err(Obstacle { line, cause: Cause::FunctionInState });
            }
            (Trap::Uncovered(cause), _) => return Err(Obstacle { line, cause }),
        }
        Ok(())
    }

    fn reset(&mut self) {
        let heap = &mut self.heap;
        heap.arena.bytes_mut(KEPT, self.loaded.len() as u32).copy_from_slice(&self.loaded);
        heap.arena.kept_top = heap.loaded_end;
        heap.arena.set_field(TRAP_SITE, 0);
        heap.clear_work();
        heap.dirty.clear();
        heap.strings.reset();
        self.library.answers.clear();
        self.inherited.fill(None);
    }
}
