//! The front end: from rules that the interpreter has loaded to a heap and a program in the intermediate form.
//!
//! The top level of a file is never compiled. The interpreter runs it, so it may use all of Luau, and `snapshot` copies
//! what it made. Each function met in that copy is translated with the values that it has captured as constants.

mod bytecode;
mod flow;
mod snapshot;
mod translate;

use mlua::Lua;
use rustc_hash::FxHashMap;

use self::bytecode::Prototype;
use self::snapshot::Snapshot;
use crate::ir::{Function, Program};
use crate::runtime::Heap;
use crate::runtime::arena::{MAX_ENTRIES, MAX_SITES};
use crate::runtime::library::{BUILTINS, Library};
use crate::trap::{Cause, Obstacle, Result, Trap};
use crate::value::{Table, Value};

/// How many closures of one prototype get code of their own. Any more share code that reads their captures.
const MAX_SPECIALISED: usize = 8;

/// Rules that the interpreter has run the top level of.
pub struct Loaded {
    pub lua: Lua,
    /// The table of the standard library, and of the functions that playbreed adds to it.
    pub library: mlua::Table,
    /// The rules file first, and then any Luau of playbreed's own that it can call.
    pub chunks: Vec<Chunk>,
    /// What the caller needs. All that these can reach is copied.
    pub roots: Vec<mlua::Value>,
    /// The tables and functions that states may share, each with a number.
    pub constants: mlua::Table,
    /// Gives the interpreter a fresh allowance of work, for library functions that are left to it.
    pub restart_meter: Box<dyn Fn()>,
}

/// A piece of Luau, as the interpreter was given it.
#[derive(Clone)]
pub struct Chunk {
    pub name: String,
    pub bytecode: Vec<u8>,
}

pub struct Translated {
    pub heap: Heap,
    pub program: Program,
    pub library: Library,
    pub roots: Vec<Value>,
    pub numbers: FxHashMap<Table, u32>,
}

/// A prototype, and those of its captures that are known. One function of the program is made of each.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Instance {
    chunk: usize,
    prototype: usize,
    captures: Vec<Option<Value>>,
}

/// The instances that have been asked for, in the order of the program's functions.
#[derive(Default)]
struct Instances {
    all: Vec<Instance>,
    places: FxHashMap<Instance, usize>,
    counts: FxHashMap<(usize, usize), usize>,
}

impl Instances {
    /// The place in the program of the function for an instance.
    fn function_for(&mut self, mut instance: Instance) -> Result<usize> {
        let count = self.counts.entry((instance.chunk, instance.prototype)).or_default();
        if *count >= MAX_SPECIALISED && !self.places.contains_key(&instance) {
            instance.captures.fill(None);
        }
        let place = *self.places.entry(instance).or_insert_with_key(|instance| {
            *count += 1;
            self.all.push(instance.clone());
            self.all.len() - 1
        });
        if BUILTINS.len() + place < MAX_ENTRIES as usize { Ok(place) } else { Err(Cause::Size.into()) }
    }
}

pub fn translate(loaded: Loaded) -> std::result::Result<Translated, Obstacle> {
    let chunks: Option<Vec<Vec<Prototype>>> =
        loaded.chunks.iter().map(|chunk| bytecode::read(&chunk.bytecode)).collect();
    let chunks = chunks.ok_or(Trap::from(Cause::Value))?;
    let mut snapshot = Snapshot::new(&loaded, &chunks)?;
    let roots = loaded.roots.iter().map(|root| snapshot.import(root)).collect::<Result<Vec<Value>>>()?;
    let (string, pairs_next, ipairs_next) = snapshot.import_essentials()?;

    let mut program = Program::default();
    loop {
        snapshot.fill_all()?;
        let Some(instance) = snapshot.instances.all.get(program.functions.len()).cloned() else { break };
        let function: Function = translate::function(&mut snapshot, &instance, &mut program)?;
        program.functions.push(function);
    }
    if program.sites.len() > MAX_SITES as usize {
        return Err(Trap::from(Cause::Size).into());
    }
    let (heap, originals, numbers) = snapshot.finish();
    let Loaded { lua, restart_meter, .. } = loaded;
    let library = Library {
        lua,
        originals,
        restart_meter,
        has_asked_interpreter: false,
        answers: FxHashMap::default(),
        question: Vec::new(),
        string,
        pairs_next,
        ipairs_next,
    };
    Ok(Translated { heap, program, library, roots, numbers })
}
