//! Reads the table that a problem file returns.

use std::cell::RefCell;

use base::{Error, Result, Stream, names, refuse};
use mlua::{Function, Lua, Table, Value};

use crate::complaint::Complaint;
use crate::identifier::is_identifier;
use crate::sandbox::Sandbox;

const KEYS: [&str; 3] = ["inputs", "cases", "error"];
const MAX_INPUTS: usize = 256;
const MAX_CASES: usize = 100_000;
const MAX_INPUT_SIZE: f64 = 1e12;

/// What a problem file says.
pub struct Declared {
    pub inputs: Vec<String>,
    /// Each case as `error` is given it, and its values of the inputs.
    pub cases: Vec<Table>,
    pub values: Vec<Vec<f64>>,
    pub error: Function,
}

/// Whether a file's value has one of a problem's keys, and not the `moves` of a game.
pub fn is_meant(returned: &Value) -> bool {
    let has = |key: &str| {
        returned.as_table().is_some_and(|table| table.raw_get(key).is_ok_and(|value: Value| !value.is_nil()))
    };
    KEYS.into_iter().any(has) && !has("moves")
}

/// A number, or a boolean as 1 or 0.
pub fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Number(number) => Some(number),
        Value::Integer(number) => Some(number as f64),
        Value::Boolean(is_true) => Some(f64::from(is_true)),
        _ => None,
    }
}

/// Checks the value that a problem file returned, and makes its cases.
pub fn read(sandbox: &Sandbox, returned: &Value) -> Result<Declared> {
    let in_file = |error: Error| error.in_file(&sandbox.file);
    let [inputs, cases, error] = read_keys(returned).map_err(in_file)?;
    let inputs = read_inputs(&inputs).map_err(|error| in_file(error.under("inputs")))?;
    let Value::Function(error) = error else {
        return Err(in_file(Error::input("must be a function of an answer and a case").under("error")));
    };
    let cases = match cases {
        Value::Function(make) => random_function(&sandbox.lua)
            .and_then(|random| sandbox.call(&make, random))
            .map_err(|error| Complaint::explain(&error, &sandbox.file).into_error(&sandbox.file))?,
        list => list,
    };
    let (cases, values) = read_cases(&cases, &inputs).map_err(|error| in_file(error.under("cases")))?;
    Ok(Declared { inputs, cases, values, error })
}

fn read_keys(returned: &Value) -> Result<[Value; 3]> {
    let Value::Table(table) = returned else { refuse!("the file must end by returning its table") };
    let mut values = [const { Value::Nil }; 3];
    for (key, value) in table.pairs::<Value, Value>().flatten() {
        let key = key.as_string().map(mlua::LuaString::to_string_lossy).unwrap_or_default();
        match KEYS.iter().position(|known| *known == key) {
            Some(index) => values[index] = value,
            None => return Err(names::unknown("key", &key, &KEYS)),
        }
    }
    if let Some(missing) = values.iter().position(Value::is_nil) {
        refuse!(
            "the problem has no `{}`; `playbreed new --template problem` writes an example",
            KEYS[missing]
        );
    }
    Ok(values)
}

/// The items of a table that is a list with no gaps.
fn items(list: &Value) -> Option<Vec<Value>> {
    let table = list.as_table()?;
    let items: Vec<Value> = table.sequence_values().flatten().collect();
    (items.len() == table.pairs::<Value, Value>().count()).then_some(items)
}

fn read_inputs(list: &Value) -> Result<Vec<String>> {
    let name = |item: &Value| item.as_string().map(mlua::LuaString::to_string_lossy);
    let inputs = items(list).and_then(|items| items.iter().map(name).collect::<Option<Vec<_>>>());
    let Some(inputs) = inputs.filter(|inputs| (1..=MAX_INPUTS).contains(&inputs.len())) else {
        refuse!("give a list of 1 to {MAX_INPUTS} names, such as {{ \"x\", \"y\" }}");
    };
    for (index, input) in inputs.iter().enumerate() {
        if !is_identifier(input) || input.contains('-') {
            refuse!("`{}` is no name: use a letter, and then letters, digits or `_`", names::clip(input));
        }
        if names::find("", input, &inputs[..index]).is_ok() {
            refuse!(
                "`{input}` is there twice, or differs from another name only in its capitals; rename one"
            );
        }
    }
    Ok(inputs)
}

fn read_cases(list: &Value, inputs: &[String]) -> Result<(Vec<Table>, Vec<Vec<f64>>)> {
    let Some(items) = items(list).filter(|items| (1..=MAX_CASES).contains(&items.len())) else {
        let most = base::text::grouped(MAX_CASES as u64);
        refuse!("give a list of 1 to {most} cases with no gaps, or a function that returns one");
    };
    let mut cases = Vec::new();
    let mut values = Vec::new();
    for (item, place) in items.into_iter().zip(1..) {
        let Value::Table(case) = item else {
            refuse!(
                "case {place} must be a table, such as {{ {} = 1 }}, and not a {}",
                inputs[0],
                item.type_name()
            );
        };
        let value_of = |input: &String| {
            let value: Value = case.raw_get(input.as_str()).unwrap_or(Value::Nil);
            match number(&value) {
                Some(number) if number.abs() <= MAX_INPUT_SIZE => Ok(number),
                Some(number) => {
                    refuse!("case {place} has `{input}` = {number}; an input must be from -1e12 to 1e12")
                }
                None if value.is_nil() => {
                    refuse!("case {place} has no `{input}`; every case needs each of the inputs")
                }
                None => refuse!(
                    "case {place} has a {} for `{input}`; give a number, true or false",
                    value.type_name()
                ),
            }
        };
        values.push(inputs.iter().map(value_of).collect::<Result<_>>()?);
        case.set_readonly(true);
        cases.push(case);
    }
    Ok((cases, values))
}

/// `math.random` with a fixed seed, so that every machine makes the same cases.
fn random_function(lua: &Lua) -> mlua::Result<Function> {
    let rng = RefCell::new(Stream::new(0).purpose("cases").rng());
    lua.create_function(move |_, (first, second): (Option<f64>, Option<f64>)| {
        let unit = rng.borrow_mut().unit();
        let Some(first) = first else { return Ok(unit) };
        let (low, high) = second.map_or((1.0, first), |second| (first, second));
        if low.fract() != 0.0 || high.fract() != 0.0 || low > high {
            return Err(mlua::Error::runtime(
                "`random` takes whole numbers, the lower first; `random()` is from 0 to 1",
            ));
        }
        Ok(low + (unit * (high - low + 1.0)).floor())
    })
}
