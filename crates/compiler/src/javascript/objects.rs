//! The constants of a program as JavaScript. Only what is asked for is written, with all that it holds.
//!
//! A table or a closure is `o` and a number, a constructor's template `t`, and the maker of a function's closures `f`.

use std::collections::hash_map::Entry;
use std::ffi::c_void;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Refusal;
use crate::front::Translated;
use crate::ir::Instruction;
use crate::runtime::heap::{flag, header};
use crate::runtime::library::{self, BUILTINS, NEXT, NEXT_ITEM};
use crate::trap::Trap;
use crate::value::{Table, Value};

/// The library functions that work in the interpreter and that the runtime does not have.
const LACKING: [&str; 6] =
    ["math.noise", "newproxy", "option", "string.pack", "string.packsize", "string.unpack"];

/// The name of each library function, by its address in the interpreter.
pub type Names = FxHashMap<*const c_void, String>;

pub fn library_names(library: &mlua::Table) -> Result<Names, Trap> {
    let mut names = Names::default();
    library::for_each_function(library, |name, address| drop(names.insert(address, name)))?;
    Ok(names)
}

pub struct Objects<'a> {
    translated: &'a Translated,
    names: Names,
    numbers: FxHashMap<Table, usize>,
    /// Those that have a name, and are still to be written.
    unwritten: Vec<Value>,
    functions: FxHashSet<usize>,
    unwritten_functions: Vec<usize>,
    /// Everything is made empty before anything is filled, since tables may hold one another.
    making: String,
    filling: String,
    shared: Vec<String>,
}

impl<'a> Objects<'a> {
    pub fn new(translated: &'a Translated, names: Names) -> Self {
        Self {
            translated,
            names,
            numbers: FxHashMap::default(),
            unwritten: Vec::new(),
            functions: FxHashSet::default(),
            unwritten_functions: Vec::new(),
            making: String::new(),
            filling: String::new(),
            shared: Vec::new(),
        }
    }

    /// An expression for a value that the rules use on this line.
    pub fn value(&mut self, value: Value, line: Option<u32>) -> Result<String, Refusal> {
        match self.builtin_name(value) {
            Some(name) if LACKING.contains(&name) => {
                Err(Refusal::Lacking { function: name.to_owned(), line })
            }
            _ => Ok(self.expression(value)),
        }
    }

    fn expression(&mut self, value: Value) -> String {
        if let Some(object) = value.as_object() {
            let next = self.numbers.len();
            if let Entry::Vacant(entry) = self.numbers.entry(object) {
                entry.insert(next);
                self.unwritten.push(value);
            }
            format!("o{}", self.numbers[&object])
        } else if let Some(text) = self.translated.heap.text(value) {
            quoted(text)
        } else if let Some(number) = value.as_number() {
            let digits = format!("{:?}", number.abs()).replace("inf", "Infinity");
            let digits = digits.strip_suffix(".0").unwrap_or(&digits);
            if number.is_sign_negative() { format!("(-{digits})") } else { digits.to_owned() }
        } else {
            value.as_boolean().map_or("undefined".to_owned(), |flag| flag.to_string())
        }
    }

    fn builtin_name(&self, value: Value) -> Option<&str> {
        let Translated { heap, library, .. } = self.translated;
        let closure = value.as_closure()?;
        let code = heap.field(closure, header::CODE);
        let (known, _) = BUILTINS.get(code as usize)?;
        if code == NEXT || code == NEXT_ITEM {
            return Some(known);
        }
        let original = &library.originals[heap.item(closure, 1).0 as usize];
        Some(self.names.get(&original.to_pointer()).map_or("this function", String::as_str))
    }

    /// The name of what makes closures of a function, given an array that holds or will hold their captures.
    pub fn maker(&mut self, function: usize) -> String {
        if self.functions.insert(function) {
            self.unwritten_functions.push(function);
        }
        format!("f{function}")
    }

    /// An expression for a new table from a constructor's template.
    pub fn new_table(&mut self, template: Table) -> String {
        let heap = &self.translated.heap;
        let (capacity, node_count) = (heap.capacity(template), heap.node_count(template));
        if !heap.has(template, flag::KEYED) {
            return format!("Table.empty({capacity}, {node_count})");
        }
        let node = |node| {
            let (key, value) = heap.node(template, node);
            let link = heap.next_node(template, node).map_or("undefined".to_owned(), |next| next.to_string());
            format!("[{}, {}, {link}]", self.expression(key), self.expression(value))
        };
        let nodes: Vec<String> = (0..node_count).map(node).collect();
        let (name, free) = (format!("t{:x}", template.0), heap.field(template, header::FREE));
        self.making += &format!("const {name} = template({capacity}, [{}], {free});\n", nodes.join(", "));
        format!("{name}.clone()")
    }

    /// Writes the constants that have been named, and gives a function that has been named and is still to be written.
    pub fn next_function(&mut self) -> Result<Option<usize>, Refusal> {
        while let Some(value) = self.unwritten.pop() {
            let name = self.expression(value);
            let object = value.as_object().expect("only tables and closures have names");
            if self.translated.heap.has(object, flag::SHARED) {
                self.shared.push(name.clone());
            }
            if let Some(builtin) = self.builtin_name(value).map(str::as_bytes).map(quoted) {
                self.making += &format!("const {name} = builtin({builtin});\n");
            } else if value.as_closure().is_some() {
                self.write_closure(&name, object)?;
            } else {
                self.write_table(&name, object)?;
            }
        }
        Ok(self.unwritten_functions.pop())
    }

    fn write_closure(&mut self, name: &str, closure: Table) -> Result<(), Refusal> {
        let Translated { heap, program, .. } = self.translated;
        let function = heap.field(closure, header::CODE) as usize - BUILTINS.len();
        let maker = self.maker(function);
        let mut instructions =
            program.functions[function].blocks.iter().flat_map(|block| &block.instructions);
        // Most have their captures built in.
        if !instructions.any(|(_, instruction)| matches!(instruction, Instruction::Captured { .. })) {
            self.making += &format!("const {name} = {maker}();\n");
            return Ok(());
        }
        let captures = (1..=heap.capacity(closure)).map(|key| self.value(heap.item(closure, key), None));
        let captures = captures.collect::<Result<Vec<_>, _>>()?.join(", ");
        self.making += &format!("const {name}captures = [], {name} = {maker}({name}captures);\n");
        self.filling += &format!("{name}captures.push({captures});\n");
        Ok(())
    }

    fn write_table(&mut self, name: &str, table: Table) -> Result<(), Refusal> {
        let heap = &self.translated.heap;
        let entries: Vec<(Value, Value)> = match heap.listed_order(table) {
            Some(order) => order.iter().map(|&key| (key, heap.get(table, key))).collect(),
            None => heap.entries(table).collect(),
        };
        let is_frozen = heap.has(table, flag::FROZEN);
        let (mut items, mut others) = (Vec::new(), Vec::new());
        for (key, value) in entries {
            // The library's own tables hold every function, used or not.
            let member = self.builtin_name(value).and_then(|name| name.rsplit('.').next());
            let is_in_library =
                is_frozen && member.is_some_and(|member| heap.find_string(member) == Some(key));
            let value = if is_in_library { self.expression(value) } else { self.value(value, None)? };
            if others.is_empty() && key == Value::count(items.len() as u32 + 1) {
                items.push(value);
            } else {
                others.extend([self.value(key, None)?, value]);
            }
        }
        let metatable = self.expression(heap.metatable(table).map_or(Value::NIL, Value::from));
        self.making += &format!("const {name} = Table.empty();\n");
        self.filling += &format!(
            "fill({name}, [{}], [{}], {metatable}, {is_frozen});\n",
            items.join(","),
            others.join(",")
        );
        Ok(())
    }

    pub fn finish(self) -> String {
        format!("{}{}share([{}]);\n", self.making, self.filling, self.shared.join(","))
    }
}

/// A string with one character for each byte. It is ASCII, and has nothing that could end an element of HTML.
fn quoted(bytes: &[u8]) -> String {
    let escaped = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\<".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    format!("\"{}\"", bytes.iter().map(escaped).collect::<String>())
}
