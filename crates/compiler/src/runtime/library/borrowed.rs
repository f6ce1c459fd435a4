//! Calls of the interpreter's own library functions, on numbers and strings.
//!
//! Such a call is dear, but its answer depends only on its arguments, so answers are remembered.

use mlua::MultiValue;

use super::NEXT_MATCH;
use crate::runtime::arena::{COUNT, Region, VALUES, WORD};
use crate::runtime::heap::LIBRARY;
use crate::runtime::{Heap, Runtime};
use crate::trap::{Cause, Result};
use crate::value::{Table, Value};

/// What a call of the interpreter, and each value from it, counts for against the limit on work.
const INTERPRETER_STEPS: u32 = 16;
/// When so many answers are remembered, all are forgotten.
const MAX_ANSWERS: usize = 1 << 14;
/// Longer questions and answers are not remembered.
const MAX_VALUES: usize = 64;

/// What one of the interpreter's functions returned.
pub enum Answer {
    Values(Vec<Value>),
    /// The list from `string.split`.
    List(Vec<Value>),
    /// The captures of each match that the iterator from `string.gmatch` gives, and how many one match has.
    Matches(Vec<Value>, u32),
}

impl Runtime {
    /// Has the interpreter answer for a builtin, given the arguments that are being passed.
    pub(super) fn borrow_answer(&mut self, closure: Table) -> Result<Value> {
        let Self { heap, library, .. } = self;
        library.question.clear();
        library.question.push(heap.item(closure, 1));
        library.question.extend(heap.arena.all_passed());
        if let Some(answer) = library.answers.get(&library.question) {
            return heap.pass_answer(answer);
        }
        let answer = self.ask_interpreter(closure)?;
        let (Answer::Values(values) | Answer::List(values) | Answer::Matches(values, _)) = &answer;
        if self.library.answers.len() == MAX_ANSWERS {
            self.library.answers.clear();
        }
        let first = self.heap.pass_answer(&answer);
        if values.len().max(self.library.question.len()) <= MAX_VALUES {
            self.library.answers.insert(self.library.question.clone(), answer);
        }
        first
    }

    fn ask_interpreter(&mut self, closure: Table) -> Result<Answer> {
        let Self { heap, library, .. } = self;
        if !std::mem::replace(&mut library.has_asked_interpreter, true) {
            (library.restart_meter)();
        }
        let mut arguments = MultiValue::new();
        let mut steps = INTERPRETER_STEPS;
        for argument in heap.arena.all_passed() {
            arguments.push_back(if let Some(text) = heap.text(argument) {
                steps += text.len() as u32 / 64;
                mlua::Value::String(library.lua.create_string(text).map_err(|_| Cause::Memory)?)
            } else if let Some(number) = argument.as_number() {
                mlua::Value::Number(number)
            } else if argument.as_object().is_some() {
                return Err(Cause::Function.into());
            } else {
                argument.as_boolean().map_or(mlua::Value::Nil, mlua::Value::Boolean)
            });
        }
        heap.arena.charge(steps)?;
        let original = &library.originals[heap.item(closure, 1).0 as usize];
        let results: MultiValue = original.call(arguments).map_err(|_| Cause::Error)?;
        Ok(match results.front() {
            Some(mlua::Value::Table(list)) => {
                Answer::List(heap.import_all(list.sequence_values().flatten())?)
            }
            Some(mlua::Value::Function(next_match)) if results.len() == 1 => {
                let (mut all, mut width) = (Vec::new(), 1);
                loop {
                    let captures: MultiValue = next_match.call(()).map_err(|_| Cause::Error)?;
                    if captures.is_empty() {
                        break Answer::Matches(all, width);
                    }
                    width = captures.len() as u32;
                    all.extend(heap.import_all(captures)?);
                }
            }
            Some(mlua::Value::Function(_)) => return Err(Cause::Function.into()),
            _ => Answer::Values(heap.import_all(results)?),
        })
    }
}

impl Heap {
    /// What a value of the interpreter's is here, unless it is a table or a function.
    pub(crate) fn import_plain(&mut self, value: &mlua::Value) -> Result<Value> {
        match value {
            mlua::Value::Nil => Ok(Value::NIL),
            mlua::Value::Boolean(flag) => Ok(Value::boolean(*flag)),
            mlua::Value::Integer(number) => Value::number(*number as f64).ok_or(Cause::NotANumber.into()),
            mlua::Value::Number(number) => Value::number(*number).ok_or(Cause::NotANumber.into()),
            mlua::Value::String(text) => {
                self.arena.charge(text.as_bytes().len() as u32 / 64)?;
                self.strings.intern(&text.as_bytes())
            }
            _ => Err(Cause::Value.into()),
        }
    }

    fn import_all(&mut self, values: impl IntoIterator<Item = mlua::Value>) -> Result<Vec<Value>> {
        let import = |value| self.arena.charge(INTERPRETER_STEPS).and_then(|()| self.import_plain(&value));
        values.into_iter().map(import).collect()
    }

    fn pass_answer(&mut self, answer: &Answer) -> Result<Value> {
        match answer {
            Answer::Values(values) => self.arena.pass(values),
            Answer::Matches(captures, width) => self.give_matches(captures, *width),
            Answer::List(items) => {
                let list = self.new_table(Region::Work, LIBRARY, 0, 0)?;
                items.iter().try_for_each(|&item| self.append(list, item))?;
                self.give(list.into())
            }
        }
    }

    /// Gives the iterator of `string.gmatch`. It captures how many values it has given, this width, and all the values.
    pub(super) fn give_matches(&mut self, captures: &[Value], width: u32) -> Result<Value> {
        let iterator = self.new_closure(Region::Work, NEXT_MATCH, 2 + captures.len() as u32)?;
        for (key, &value) in (1..).zip([Value::count(0), Value::count(width)].iter().chain(captures)) {
            self.arena.set_value(self.item_at(iterator, key), value);
        }
        self.give(Value::function(iterator))
    }
}

pub fn next_match(Runtime { heap, .. }: &mut Runtime, iterator: Table) -> Result<Value> {
    let [given, width] = [1, 2].map(|key| heap.item(iterator, key).0 as u32);
    let width = width.min(heap.capacity(iterator) - 2 - given);
    heap.arena.set_value(heap.item_at(iterator, 1), Value::count(given + width));
    heap.arena.copy(heap.item_at(iterator, 3 + given), VALUES, width * WORD);
    heap.arena.set_field(COUNT, width);
    Ok(heap.argument(0))
}
