//! `run_luau FILE` runs a file in plain Luau, with none of playbreed's globals, for checking exports.
//!
//! `load_module(PATH)` stands for `require`, and `read_file(PATH)` gives a file's text.

use mlua::{Lua, Value};

fn run(lua: &Lua, path: String) -> mlua::Result<Value> {
    lua.load(std::fs::read(&path)?).set_name(format!("={path}")).call(())
}

fn main() -> mlua::Result<()> {
    let path = std::env::args().nth(1).ok_or(mlua::Error::runtime("usage: run_luau FILE"))?;
    let lua = Lua::new();
    lua.globals().set("load_module", lua.create_function(run)?)?;
    let read_file = lua.create_function(|_, path: String| Ok(std::fs::read_to_string(path)?))?;
    lua.globals().set("read_file", read_file)?;
    lua.sandbox(true)?;
    run(&lua, path).map(drop)
}
