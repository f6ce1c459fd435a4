//! Calls of the interpreter's own library functions, on numbers and strings.
//!
//! Such a call is dear, but its answer depends only on its arguments, so answers are remembered.

use mlua::MultiValue;

use super::NEXT_MATCH;
use crate::runtime::arena::Region;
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
    /// The captures of each match that the iterator from `string.gmatch` gives.
    Matches(Vec<Vec<Value>>),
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
        let length = match &answer {
            Answer::Values(values) | Answer::List(values) => values.len(),
            Answer::Matches(matches) => matches.len(),
        };
        if self.library.answers.len() == MAX_ANSWERS {
            self.library.answers.clear();
        }
        let first = self.heap.pass_answer(&answer);
        if length.max(self.library.question.len()) <= MAX_VALUES {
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
                let mut matches = Vec::new();
                while let Some(captures) = Some(next_match.call::<MultiValue>(()).map_err(|_| Cause::Error)?)
                    .filter(|captures| !captures.is_empty())
                {
                    matches.push(heap.import_all(captures)?);
                }
                Answer::Matches(matches)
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

    fn list_of(&mut self, items: &[Value]) -> Result<Value> {
        let list = self.new_table(Region::Work, LIBRARY, 0, 0)?;
        items.iter().try_for_each(|&item| self.append(list, item))?;
        Ok(list.into())
    }

    fn pass_answer(&mut self, answer: &Answer) -> Result<Value> {
        let result = match answer {
            Answer::Values(values) => return self.arena.pass(values),
            Answer::List(items) => self.list_of(items)?,
            Answer::Matches(matches) => {
                let lists: Vec<Value> =
                    matches.iter().map(|captures| self.list_of(captures)).collect::<Result<_>>()?;
                let (lists, iterator) =
                    (self.list_of(&lists)?, self.new_closure(Region::Work, NEXT_MATCH, 2)?);
                self.set_item(iterator, 1, lists);
                self.set_item(iterator, 2, Value::count(0));
                Value::function(iterator)
            }
        };
        self.give(result)
    }
}

/// The iterator of `string.gmatch`. It has captured a list of the matches, and how many of them it has given.
pub fn next_match(Runtime { heap, .. }: &mut Runtime, iterator: Table) -> Result<Value> {
    let (matches, given) = (heap.item(iterator, 1).as_table().ok_or(Cause::Error)?, heap.item(iterator, 2));
    let next = Value(given.0 + 1);
    let Some(captures) = heap.get(matches, next).as_table() else { return heap.arena.pass(&[]) };
    heap.set_item(iterator, 2, next);
    let captures: Vec<Value> = heap.list(captures).collect();
    heap.arena.pass(&captures)
}
