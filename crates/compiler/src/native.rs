//! All the compiler's `unsafe` code: entering native code, being called back by it, and two looks into Luau's closures.
//!
//! Running the code is sound because `back` emits only these ways to reach memory:
//!
//! - the fields at the head of the arena, at fixed addresses;
//! - the header of a value that it has checked to be a table or a function;
//! - an item whose index it has checked against that header, or a node whose offset it has masked by it;
//! - room that it has taken from the top of the work region and checked against the arena's end;
//! - its own stack frames, whose depth it checks before it calls.
//!
//! Rules cannot forge an address, since every number is made by [`Value::number`] or checked to be small. Headers are
//! written only by the runtime and by copying a template, and [`crate::Heap`] drops nothing that is still referred to.
//! The rest of the runtime is safe Rust, which checks each access against the arena's bounds.
#![allow(unsafe_code)]

use std::ffi::c_int;

use cranelift_codegen::Context;
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use mlua::{Function, Lua, ffi};

use crate::runtime::Runtime;
use crate::runtime::arena::{ENTRIES, RUNTIME, VALUES, WORD};
use crate::runtime::heap::header;
use crate::trap::Result;
use crate::value::{Table, Value};

/// How many arguments go in registers. Any more are in the arena.
pub const IN_REGISTERS: u32 = 4;

/// How every function and builtin is called: with its closure and its first arguments. It returns its first result.
pub type Entry = extern "C" fn(Caller, Value, Value, Value, Value, Value) -> Value;

/// The base of the arena, which native code passes to every helper. Only [`enter`] makes one.
#[repr(transparent)]
pub struct Caller(*mut u8);

impl Caller {
    /// Does a helper's work, and turns a trap into the value that makes native code return.
    #[inline(always)]
    pub fn serve(self, work: impl FnOnce(&mut Runtime) -> Result<Value>) -> Value {
        // SAFETY: the innermost `enter` stored this pointer, from a borrow that it does not use until the code returns.
        let runtime =
            unsafe { &mut *self.0.wrapping_add(RUNTIME as usize).cast::<*mut Runtime>().read_unaligned() };
        work(runtime).unwrap_or_else(|trap| {
            runtime.trap = Some(trap);
            Value::TRAPPED
        })
    }
}

/// Calls a closure with these first arguments, and any others that are being passed. Its results are then being passed.
#[inline(always)]
pub fn enter(
    runtime: &mut Runtime,
    closure: Table,
    [first, second, third, fourth]: [Value; 4],
) -> Result<Value> {
    let arena = &runtime.heap.arena;
    let entry = arena.value(ENTRIES + runtime.heap.field(closure, header::CODE) * WORD).0 as usize;
    let pointer = &raw mut *runtime;
    // SAFETY: the entry of every closure's code is an `Entry` in Rust, or was compiled with that signature and lives
    // as long as the runtime. The pointer's place is in the arena, and is put back for any helper further out.
    let result = unsafe {
        let base = (*pointer).heap.arena.base();
        let place = base.wrapping_add(RUNTIME as usize).cast::<*mut Runtime>();
        let outer = place.read_unaligned();
        place.write_unaligned(pointer);
        let entry = std::mem::transmute::<usize, Entry>(entry);
        let result = entry(Caller(base), Value::function(closure), first, second, third, fourth);
        place.write_unaligned(outer);
        result
    };
    if result == Value::TRAPPED {
        return Err(runtime.trap.take().unwrap_or(crate::Trap::WrongGuess));
    }
    runtime.heap.arena.set_value(VALUES, result);
    Ok(result)
}

/// Executable memory, which lives as long as its runtime.
pub struct Code(Option<JITModule>);

impl Code {
    /// Nothing on a processor that Cranelift does not know, or where an address has fewer than 64 bits.
    pub fn new() -> Option<Self> {
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok()?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        flags.set("unwind_info", "false").ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let is_supported = isa.pointer_bits() == 64 && cfg!(target_endian = "little");
        is_supported.then(|| Self(Some(JITModule::new(JITBuilder::with_isa(isa, default_libcall_names())))))
    }

    pub fn isa(&self) -> &dyn TargetIsa {
        self.0.as_ref().expect("it is taken only when dropped").isa()
    }

    /// Compiles a function, and returns the address of its entry.
    pub fn add(&mut self, context: &mut Context) -> Option<usize> {
        let module = self.0.as_mut()?;
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        module.define_function(id, context).ok()?;
        module.finalize_definitions().ok()?;
        Some(module.get_finalized_function(id) as usize)
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: code runs only while its runtime is borrowed, and the runtime is being dropped.
            unsafe { module.free_memory() }
        }
    }
}

/// The place of a Luau function among those of its bytecode. Nothing for one that is written in C or Rust.
pub fn prototype_of(lua: &Lua, function: &Function) -> mlua::Result<Option<usize>> {
    // SAFETY: slot 1 is a function, and a `lua_Debug` of zeros is valid.
    let place: c_int = unsafe {
        lua.exec_raw(function, |state| {
            let mut about: ffi::lua_Debug = std::mem::zeroed();
            ffi::lua_getinfo(state, -1, c"p".as_ptr(), &mut about);
            ffi::lua_settop(state, 0);
            ffi::lua_pushinteger(state, about.bytecodeid.into());
        })
    }?;
    Ok(usize::try_from(place).ok())
}

/// What a Luau function has captured at a place from 0. With a replacement, the variable then holds that.
pub fn capture_of(
    lua: &Lua,
    function: &Function,
    place: usize,
    replacement: Option<&mlua::Value>,
) -> mlua::Result<mlua::Value> {
    // SAFETY: slot 1 is a function and slot 2 any value. Luau itself refuses a place that the function lacks.
    unsafe {
        lua.exec_raw((function, replacement), |state| {
            let number = place as c_int + 1;
            if !ffi::lua_getupvalue(state, 1, number).is_null() && replacement.is_some() {
                ffi::lua_pushvalue(state, 2);
                ffi::lua_setupvalue(state, 1, number);
            }
            ffi::lua_settop(state, 3);
            ffi::lua_replace(state, 1);
            ffi::lua_settop(state, 1);
        })
    }
}
