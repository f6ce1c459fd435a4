//! Copies the interpreter's tables and closures into the kept region.

use std::ffi::c_void;

use mlua::{Function, LightUserData, Lua};
use rustc_hash::FxHashMap;

use super::bytecode::Prototype;
use super::{Instance, Instances, Loaded};
use crate::native;
use crate::runtime::Heap;
use crate::runtime::arena::{FUEL, Region};
use crate::runtime::heap::{Origin, flag, header};
use crate::runtime::library::{self, BUILTINS, NEXT, NEXT_ITEM};
use crate::trap::{Cause, Result, Trap};
use crate::value::{Table, Value};

impl From<mlua::Error> for Trap {
    /// Only a lack of memory makes the interpreter fail here.
    fn from(_: mlua::Error) -> Self {
        Cause::Size.into()
    }
}

pub struct Snapshot<'a> {
    loaded: &'a Loaded,
    pub chunks: &'a [Vec<Prototype>],
    pub heap: Heap,
    pub instances: Instances,
    /// The copy of each table and function, by its address in the interpreter.
    copies: FxHashMap<*const c_void, Value>,
    /// Those whose copies are still empty.
    unfilled: Vec<(mlua::Value, Table)>,
    /// The code of each library function, by its address.
    builtins: FxHashMap<*const c_void, u32>,
    originals: Vec<Function>,
    numbers: FxHashMap<Table, u32>,
    /// The globals of each chunk that has been met.
    globals: FxHashMap<usize, mlua::Table>,
    /// A closure for each instance whose captures are all known, by the prototype that makes it. Loaded ones have none.
    closures: FxHashMap<(Option<usize>, Instance), Table>,
    /// The origin for each order of keys. That of lists is under no keys.
    origins: FxHashMap<Vec<Value>, u32>,
    markers: Markers<'a>,
}

/// The shared variables that hold a marker for now, and what to put back however the copying ends.
struct Markers<'a>(&'a Lua, Vec<(Function, usize, mlua::Value)>);

impl<'a> Snapshot<'a> {
    pub fn new(loaded: &'a Loaded, chunks: &'a [Vec<Prototype>]) -> Result<Self> {
        let mut builtins = FxHashMap::default();
        library::for_each_function(&loaded.library, |name, address| {
            builtins.insert(address, library::code_of(&name));
        })?;
        let mut heap = Heap::new();
        // The limit on memory bounds this work.
        heap.arena.set_value(FUEL, Value(i64::MAX));
        Ok(Self {
            loaded,
            chunks,
            heap,
            instances: Instances::default(),
            copies: FxHashMap::default(),
            unfilled: Vec::new(),
            builtins,
            originals: Vec::new(),
            numbers: FxHashMap::default(),
            globals: FxHashMap::default(),
            closures: FxHashMap::default(),
            origins: FxHashMap::default(),
            markers: Markers(&loaded.lua, Vec::new()),
        })
    }

    /// What any rules may need without naming it: the table `string`, and what `pairs` and `ipairs` return.
    pub fn import_essentials(&mut self) -> Result<(Table, Value, Value)> {
        let Loaded { lua, library, .. } = self.loaded;
        let mut iterator = |name: &str, code: u32| {
            let iterator: mlua::Value = library.get::<Function>(name)?.call(lua.create_table()?)?;
            self.builtins.insert(iterator.to_pointer(), code);
            self.import(&iterator)
        };
        let (pairs_next, ipairs_next) = (iterator("pairs", NEXT)?, iterator("ipairs", NEXT_ITEM)?);
        let string = self.import(&library.get("string")?)?.as_table().ok_or(Cause::Value)?;
        Ok((string, pairs_next, ipairs_next))
    }

    /// The value of a global. Globals cannot change once the rules have loaded.
    pub fn global(&mut self, chunk: usize, name: &[u8]) -> Result<Value> {
        let value = self.globals[&chunk].get(self.loaded.lua.create_string(name)?)?;
        self.import(&value)
    }

    /// The copy of a value. That of a table or function is empty until [`Self::fill_all`].
    pub fn import(&mut self, value: &mlua::Value) -> Result<Value> {
        if !value.is_table() && !value.is_function() {
            return self.heap.import_plain(value);
        } else if let Some(&copy) = self.copies.get(&value.to_pointer()) {
            return Ok(copy);
        }
        let object = self.heap.new_table(Region::Kept, 0, 0, 0)?;
        match self.loaded.constants.raw_get::<Option<u32>>(value)? {
            Some(number) => {
                self.heap.mark(object, flag::SHARED | flag::FIXED);
                self.numbers.insert(object, number);
            }
            None => self.heap.shared_end = self.heap.shared_end.min(object.0),
        }
        let copy = if value.is_table() { object.into() } else { Value::function(object) };
        self.copies.insert(value.to_pointer(), copy);
        self.unfilled.push((value.clone(), object));
        Ok(copy)
    }

    pub fn fill_all(&mut self) -> Result<()> {
        while let Some((original, copy)) = self.unfilled.pop() {
            match original {
                mlua::Value::Table(original) => self.fill_table(&original, copy)?,
                mlua::Value::Function(original) => self.fill_closure(original, copy)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn fill_table(&mut self, original: &mlua::Table, copy: Table) -> Result<()> {
        let (mut entries, mut is_complete) = (Vec::new(), true);
        for entry in original.pairs::<mlua::Value, mlua::Value>() {
            let (key, value) = entry?;
            // Rules that could ask for `math.nan` are refused when the name is met.
            if key.as_string().is_some_and(|name| name == "nan")
                && *original == self.loaded.library.get::<mlua::Table>("math")?
            {
                is_complete = false;
                continue;
            }
            entries.push((self.import(&key)?, self.import(&value)?));
        }
        let in_list =
            (1..).zip(&entries).take_while(|(index, (key, _))| Value::count(*index) == *key).count();
        let order =
            if in_list == entries.len() { Vec::new() } else { entries.iter().map(|(key, _)| *key).collect() };
        let is_listed = is_complete && !order.is_empty();
        let origin = match self.origins.get(&order) {
            Some(&origin) => origin,
            None => {
                let listed = is_listed.then(|| order.as_slice().into());
                let origin =
                    self.heap.add_origin(Origin { is_loaded: true, order: listed, ..Origin::default() })?;
                *self.origins.entry(order).or_insert(origin)
            }
        };
        self.heap.mark(copy, origin << flag::ORIGIN_SHIFT | flag::LOOSE);
        self.heap.reserve(copy, in_list as u32)?;
        for (key, value) in entries {
            self.heap.store(copy, key, value)?;
        }
        if let Some(metatable) = original.metatable() {
            let metatable = self.import(&mlua::Value::Table(metatable))?;
            self.heap.set_metatable(copy, metatable.as_table());
        }
        self.heap.mark(copy, if is_listed { flag::LISTED } else { 0 });
        self.heap.mark(copy, if original.is_readonly() { flag::FROZEN } else { 0 });
        Ok(())
    }

    fn fill_closure(&mut self, original: Function, copy: Table) -> Result<()> {
        let Some(prototype) = native::prototype_of(&self.loaded.lua, &original)? else {
            // One that the library does not name, such as a running iterator, may have a state of its own.
            let code =
                self.builtins.get(&original.to_pointer()).copied().unwrap_or(library::code_of("option"));
            self.originals.push(original);
            return self.complete(copy, code, &[Value::count(self.originals.len() as u32 - 1)]);
        };
        let source = original.info().source;
        let chunk = self.loaded.chunks.iter().position(|chunk| Some(&chunk.name) == source.as_ref());
        let chunk = chunk.ok_or(Cause::Value)?;
        self.globals.insert(chunk, original.environment().ok_or(Cause::Value)?);
        let shares = &self.chunks[chunk].get(prototype).ok_or(Cause::Value)?.shares;
        let captures =
            shares.iter().enumerate().map(|(place, &is_shared)| self.capture(&original, place, is_shared));
        let captures: Vec<Value> = captures.collect::<Result<_>>()?;
        let instance = Instance { chunk, prototype, captures: captures.iter().copied().map(Some).collect() };
        self.closures.entry((None, instance.clone())).or_insert(copy);
        let function = self.instances.function_for(instance)?;
        self.complete(copy, (BUILTINS.len() + function) as u32, &captures)
    }

    fn complete(&mut self, closure: Table, code: u32, captures: &[Value]) -> Result<()> {
        self.heap.resize_items(closure, captures.len() as u32)?;
        self.heap.set_field(closure, header::CODE, code);
        for (key, &capture) in (1..).zip(captures) {
            self.heap.set_item(closure, key, capture);
        }
        Ok(())
    }

    /// What a closure has captured: a value, or the table that stands for a shared variable.
    ///
    /// Luau does not say which closures share a variable. So the first to meet it leaves a marker in it for the others.
    fn capture(&mut self, function: &Function, place: usize, is_shared: bool) -> Result<Value> {
        let lua = &self.loaded.lua;
        let value = native::capture_of(lua, function, place, None)?;
        if let mlua::Value::LightUserData(LightUserData(marker)) = value {
            return Ok(Table(marker.addr() as u32).into());
        }
        let copy = self.import(&value)?;
        if !is_shared {
            return Ok(copy);
        }
        let variable = self.heap.new_table(Region::Kept, 0, 1, 0)?;
        self.heap.set_item(variable, 1, copy);
        let marker =
            mlua::Value::LightUserData(LightUserData(std::ptr::without_provenance_mut(variable.0 as usize)));
        self.markers.1.push((function.clone(), place, value));
        native::capture_of(lua, function, place, Some(&marker))?;
        Ok(variable.into())
    }

    /// The one closure that a prototype makes of a function whose captures are always the same. Among them, nothing
    /// stands for the closure itself.
    pub fn constant_closure(&mut self, maker: usize, instance: Instance) -> Result<Value> {
        if let Some(&closure) = self.closures.get(&(Some(maker), instance.clone())) {
            return Ok(Value::function(closure));
        } else if let Some(&loaded) = self.closures.get(&(None, instance.clone())) {
            // Where Luau has inlined the maker, any of the copies may have made the loaded one.
            let makers = self.chunks[instance.chunk]
                .iter()
                .filter(|other| other.children.contains(&instance.prototype));
            return if makers.count() == 1 {
                Ok(Value::function(loaded))
            } else {
                Err(Cause::TwinFunctions.into())
            };
        }
        let closure = self.heap.new_table(Region::Kept, 0, 0, 0)?;
        self.heap.mark(closure, flag::SHARED | flag::FIXED);
        self.closures.insert((Some(maker), instance.clone()), closure);
        let itself = Value::function(closure);
        let captures: Vec<Value> =
            instance.captures.iter().map(|capture| capture.unwrap_or(itself)).collect();
        let instance = Instance { captures: captures.iter().copied().map(Some).collect(), ..instance };
        let function = self.instances.function_for(instance)?;
        self.complete(closure, (BUILTINS.len() + function) as u32, &captures)?;
        Ok(itself)
    }

    pub fn finish(self) -> (Heap, Vec<Function>, FxHashMap<Table, u32>) {
        (self.heap, self.originals, self.numbers)
    }
}

impl Drop for Markers<'_> {
    fn drop(&mut self) {
        for (function, place, value) in &self.1 {
            let _ = native::capture_of(self.0, function, *place, Some(value));
        }
    }
}
