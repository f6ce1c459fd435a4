//! A rules file as Luau statements that need nothing of playbreed.

use std::collections::HashSet;
use std::ffi::c_void;

use base::{Domain, Options, Result};
use games::Description;
use mlua::chunk::Compiler;
use mlua::{Table, Value};
use serde_json::{Value as Json, json};

use super::Reloaded;
use crate::machine::Machine;
use crate::secrets;

const DICE_HELPERS: [&str; 2] = ["dice_throws", "dice_sums"];
const CARD_HELPERS: [&str; 3] = ["deal", "cards_in", "move_cards"];

/// Statements that define one local, `rules`, with the callbacks of `adapter.luau`.
///
/// They hold the rules file as it is written, so they are ASCII only if that is. Put them before any other local, which
/// the file could otherwise reach by its name.
pub fn rules_as_luau(game: &Description) -> Result<String> {
    let rules = Reloaded::new(game)?;
    let source = game.source.as_deref().unwrap_or_default();
    let words: HashSet<&str> = source.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    let names_any = |names: &[&str]| names.iter().any(|name| words.contains(name));

    let mut code = "local rules = (function()\n".to_owned();
    if words.contains("option") {
        code += &option_function(&rules.options);
    }
    if names_any(&DICE_HELPERS) {
        code += &format!("local dice_helpers = {}()\n", chunk(include_str!("../dice.luau")));
        code += &unpacked(&DICE_HELPERS, "dice_helpers");
    }
    if rules.declared.has_secrets || names_any(&CARD_HELPERS) {
        code += &format!("local card_helpers, with_secrets = {}()\n", chunk(include_str!("../cards.luau")));
        code += &unpacked(&CARD_HELPERS, "card_helpers");
    }
    let globals = globals_as_locals(&rules.machine).map_err(|error| rules.fault(&error))?;
    let is_expression = Compiler::new().compile(format!("return {source}")).is_ok();
    let body = chunk(&format!("{}{source}", if is_expression { "return " } else { "" }));
    code += &format!("-- The rules file.\nlocal game = (function()\n{globals}return {body}()\nend)()\n\n");
    if rules.declared.has_secrets {
        code += &format!("game = with_secrets(game, {})\n", literal(&json!(secrets::piles(&rules.declared))));
    }
    let mut layout = json!(rules.layout());
    layout["templates"] = templates(&rules.machine).map_err(|error| rules.fault(&error))?.into();
    code += &format!("local layout = {}\n", literal(&layout));
    code += &format!("local copies = {}()\n\n", chunk(include_str!("copies.luau")));
    code += &format!("return {}(game, copies, layout)\nend)()\n", chunk(include_str!("adapter.luau")));
    Ok(code)
}

/// The text of a file as a function. A mode may be set only at the top of a file.
fn chunk(text: &str) -> String {
    format!("(function(...)\n{}\nend)", text.strip_prefix("--!strict\n").unwrap_or(text).trim_end())
}

fn unpacked(names: &[&str], table: &str) -> String {
    let fields: Vec<String> = names.iter().map(|name| format!("{table}.{name}")).collect();
    format!("local {} = {}\n\n", names.join(", "), fields.join(", "))
}

fn option_function(options: &Options) -> String {
    let mut code = "local function option(name: string, ...: any): any\n\tlocal values = {\n".to_owned();
    for (name, value, domain) in options.settings() {
        let value = if matches!(domain, Domain::Choice(_)) { quoted(value) } else { value.to_owned() };
        code += &format!("\t\t[{}] = {value},\n", quoted(name));
    }
    code + "\t}\n\treturn values[name]\nend\n\n"
}

/// A declaration of the globals that the rules have set, so that they set none where they are put.
fn globals_as_locals(machine: &Machine) -> mlua::Result<String> {
    let library = machine.sandbox.library()?;
    let globals = machine.sandbox.lua.globals();
    let mut names: Vec<String> = globals.pairs::<String, Value>().flatten().map(|(name, _)| name).collect();
    names.sort();
    let mut code = String::new();
    for name in names {
        let is_inherited = library.contains_key(name.as_str())?;
        code += &if is_inherited { format!("local {name} = {name}\n") } else { format!("local {name}\n") };
    }
    Ok(code)
}

/// The keys that lead from the first state to each template in it.
fn templates(machine: &Machine) -> mlua::Result<Vec<Json>> {
    let start = || games::quiet::quietly(|| machine.sandbox.call::<Table>(&machine.start, true));
    let constants: Table = machine.states.get("constants")?;
    let mut seen: HashSet<*const c_void> = HashSet::new();
    let mut waiting = vec![(start()?, start()?, Vec::new())];
    let mut paths = Vec::new();
    while let Some((one, other, path)) = waiting.pop() {
        if !seen.insert(one.to_pointer()) || !constants.raw_get::<Value>(&one)?.is_nil() {
            continue;
        }
        for entry in one.pairs::<Value, Value>() {
            let (key, part) = entry?;
            let step = match &key {
                Value::Boolean(flag) => json!(flag),
                Value::Integer(number) => json!(number),
                Value::Number(number) => json!(number),
                Value::String(name) => json!(name.to_string_lossy()),
                _ => continue,
            };
            if let (Value::Table(part), Value::Table(counterpart)) = (part, other.raw_get(key)?) {
                waiting.push((part, counterpart, [&path[..], &[step]].concat()));
            }
        }
        // A table that two first states share was there before either.
        if one.to_pointer() == other.to_pointer() {
            paths.push(path.into());
        }
    }
    Ok(paths)
}

/// Data whose keys are all Luau names, as an expression.
fn literal(data: &Json) -> String {
    let braced = |parts: Vec<String>| format!("{{ {} }}", parts.join(", "));
    match data {
        Json::Null => "nil".to_owned(),
        Json::String(text) => quoted(text),
        Json::Array(items) => braced(items.iter().map(literal).collect()),
        Json::Object(fields) => {
            braced(fields.iter().map(|(name, value)| format!("{name} = {}", literal(value))).collect())
        }
        Json::Bool(_) | Json::Number(_) => data.to_string(),
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.as_bytes().escape_ascii())
}
