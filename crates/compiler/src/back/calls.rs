//! Closures, calls and returns.
//!
//! The first arguments and the first result go in registers. The others, and the number of all, go through the arena.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::I64;

use super::emitter::{Checked, Emitter, Word};
use super::guesses::Choice;
use super::intrinsics::Intrinsic;
use crate::ir::{Call, Operand, Register, Results, Values};
use crate::native::IN_REGISTERS;
use crate::runtime::arena::{ENTRIES, VALUES, WORD};
use crate::runtime::heap::header;
use crate::runtime::helpers;
use crate::runtime::library::BUILTINS;
use crate::value::{FUNCTIONS, RANGE, Value};

impl Emitter<'_> {
    pub fn new_closure(&mut self, to: Register, function: usize, captures: &[Operand]) {
        let mut fields = [0; 8];
        fields[header::CAPACITY as usize / 4] = captures.len() as u32;
        fields[header::CODE as usize / 4] = (BUILTINS.len() + function) as u32;
        let address = self.new_object(fields, (captures.len() as u32 + 1) * WORD, 0);
        let closure = self.plus(address, -RANGE);
        for (key, &capture) in (0..).zip([Operand::Constant(Value::NIL)].iter().chain(captures)) {
            let word = if capture == Operand::Register(to) { closure } else { self.operand(capture) };
            self.store(address, header::SIZE + key * WORD, word);
        }
        self.assign(to, closure);
    }

    fn header_of(&mut self, function: Word) -> Checked {
        Checked { address: self.plus(function, RANGE), constant: None }
    }

    pub fn captured(&mut self, to: Register, index: usize) {
        let closure = self.header_of(self.closure);
        let items = self.field(closure, header::ITEMS);
        let capture = self.load(items, (index as u32 + 1) * WORD);
        self.assign(to, capture);
    }

    fn fixed(&mut self, values: &Values) -> Vec<Word> {
        values.fixed.iter().map(|&value| self.operand(value)).collect()
    }

    /// Passes all the values through the arena.
    pub fn pass_all(&mut self, values: &Values) {
        let fixed = self.fixed(values);
        self.pass(&fixed, 0);
        if let Some(pack) = values.pack {
            let pack = self.operand(Operand::Register(pack));
            self.help(helpers::spread, &[pack]);
        }
    }

    /// Passes the values, and returns the first so many, filled up with nil, which the caller must pass in registers.
    fn pass_after(&mut self, values: &Values, in_registers: u32) -> Vec<Word> {
        if values.pack.is_some() {
            self.pass_all(values);
            return (0..in_registers).map(|index| self.load_fixed(VALUES + index * WORD)).collect();
        }
        let (mut fixed, nil) = (self.fixed(values), self.constant(Value::NIL));
        self.pass(&fixed, in_registers);
        fixed.resize(in_registers as usize, nil);
        fixed
    }

    pub fn return_values(&mut self, values: &Values) {
        let first = self.pass_after(values, 1);
        self.builder.ins().return_(&first);
    }

    /// Makes a call, and returns its first result.
    pub fn call(&mut self, call: &Call) -> Word {
        let function = self.operand(call.function);
        if let Some(closure) = self.facts.constant(call.function).and_then(Value::as_closure) {
            let code = self.number(self.facts.heap.field(closure, header::CODE));
            return self.call_code(code, function, &call.arguments);
        }
        let call_closure = |emitter: &mut Self, otherwise| {
            let is_function = emitter.is_within(function, FUNCTIONS, RANGE);
            emitter.require(is_function, otherwise);
            let closure = emitter.header_of(function);
            let code = emitter.field(closure, header::CODE);
            emitter.call_code(code, function, &call.arguments)
        };
        if self.facts.guesses_at(self.site) {
            let wrong = self.trap();
            return call_closure(self, wrong);
        }
        let result = self.builder.declare_var(I64);
        let call_other = |emitter: &mut Self| {
            emitter.pass_all(&call.arguments);
            let first = emitter.help(helpers::call_other, &[function]);
            emitter.builder.def_var(result, first);
        };
        let common = |emitter: &mut Self, otherwise| {
            let first = call_closure(emitter, otherwise);
            emitter.builder.def_var(result, first);
        };
        self.either(Choice::Help, common, call_other);
        self.builder.use_var(result)
    }

    fn call_code(&mut self, code: Word, function: Word, arguments: &Values) -> Word {
        let arguments = [vec![self.base, function], self.pass_after(arguments, IN_REGISTERS)].concat();
        let offset = self.builder.ins().ishl_imm_u(code, 3);
        let entry = self.load(offset, ENTRIES);
        let call = self.builder.ins().call_indirect(self.entry_signature, entry, &arguments);
        let (first, trap) = (self.builder.inst_results(call)[0], self.trap());
        self.require_not(first, Value::TRAPPED, trap);
        first
    }

    /// Makes a call, or does its work inline, and puts its results in their registers.
    pub fn call_for(&mut self, call: &Call, results: Results) {
        let general = |emitter: &mut Self| {
            let first = emitter.call(call);
            emitter.receive(first, results);
        };
        let arguments = &call.arguments.fixed;
        match (self.facts.intrinsic(self.site, call, results), results) {
            (Some(Intrinsic::Push), _) => self.push(arguments[0], arguments[1]),
            (Some(Intrinsic::Pop), _) => {
                let pop = |emitter: &mut Self, otherwise| {
                    let last = emitter.pop(arguments[0], otherwise);
                    emitter.receive(last, results);
                };
                self.either(Choice::Beyond, pop, general);
            }
            (Some(Intrinsic::SetMetatable), _) => {
                let table = self.set_metatable(arguments[0], arguments[1]);
                self.receive(table, results);
            }
            (Some(Intrinsic::Create), _) => {
                let list = self.create(arguments[0], arguments.get(1).copied());
                self.receive(list, results);
            }
            (Some(Intrinsic::OfWholes(function)), _) => {
                let result = self.of_wholes(function, arguments);
                self.receive(result, results);
            }
            (Some(kind), Results::Fixed { first, .. }) => {
                let (library, wrong) = (self.facts.library, self.trap());
                let (iterator, control) = if kind == Intrinsic::Pairs {
                    (library.pairs_next, Value::NIL)
                } else {
                    (library.ipairs_next, Value(0))
                };
                let words = [
                    self.constant(iterator),
                    self.table(arguments[0], wrong).address,
                    self.constant(control),
                ];
                (first..).zip(words).for_each(|(register, word)| self.assign(register, word));
            }
            _ => general(self),
        }
    }

    fn receive(&mut self, first_result: Word, results: Results) {
        match results {
            Results::Fixed { first, count } => {
                for index in 0..count {
                    let result = if index == 0 { first_result } else { self.passed(index as u32) };
                    self.assign(first + index, result);
                }
            }
            Results::Packed(register) => {
                self.store_fixed(VALUES, first_result);
                let skipped = self.number(0);
                let pack = self.help(helpers::pack, &[skipped]);
                self.assign(register, pack);
            }
        }
    }
}
