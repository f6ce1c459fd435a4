//! Writes a function: its entry, its blocks, their branches and loops, and its ways out.

use cranelift_codegen::Context;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, Signature};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::emitter::{Checked, Emitter, Word};
use super::facts::Facts;
use super::guesses::Guesses;
use crate::ir::{Exit, Function, Instruction, Operand, Program, Register};
use crate::native::IN_REGISTERS;
use crate::runtime::Heap;
use crate::runtime::arena::{STACK_LIMIT, TRAP_SITE, VALUES, WORD};
use crate::runtime::heap::{flag, header};
use crate::runtime::helpers;
use crate::runtime::library::Library;
use crate::runtime::loops::{NOT_ONLY_A_LIST, OVER_LIST};
use crate::value::Value;

/// One function of the program, ready for Cranelift to compile.
pub fn emit(
    program: &Program,
    place: usize,
    heap: &Heap,
    library: &Library,
    guesses: &Guesses,
    isa: &dyn TargetIsa,
) -> Context {
    let function = &program.functions[place];
    let at_start = Facts::of_blocks(program, function, heap, library, guesses);
    let signature = |parameters: usize| Signature {
        params: vec![AbiParam::new(I64); parameters],
        returns: vec![AbiParam::new(I64)],
        call_conv: isa.default_call_conv(),
    };
    let (mut context, mut scratch) = (Context::new(), FunctionBuilderContext::new());
    context.func.signature = signature(2 + IN_REGISTERS as usize);
    let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    let parameters = builder.block_params(entry).to_vec();
    let blocks: Vec<Block> = function.blocks.iter().map(|_| builder.create_block()).collect();
    let mut emitter = Emitter {
        facts: at_start[0].clone().expect("the entry is reached"),
        site: function.blocks[0].exit.0,
        variables: (0..function.registers).map(|_| builder.declare_var(I64)).collect(),
        base: parameters[0],
        closure: parameters[1],
        entry_signature: builder.import_signature(signature(parameters.len())),
        helper_signature: builder.import_signature(signature(4)),
        traps: Vec::new(),
        builder,
    };
    emitter.enter(entry);
    emitter.prologue(function, &parameters[2..]);
    emitter.builder.ins().jump(blocks[0], &[]);
    for ((block, facts), &label) in function.blocks.iter().zip(at_start).zip(&blocks) {
        let Some(facts) = facts else { continue };
        emitter.builder.switch_to_block(label);
        emitter.facts = facts;
        for (site, instruction) in &block.instructions {
            emitter.site = *site;
            emitter.instruction(instruction);
            emitter.facts.apply(*site, instruction);
        }
        emitter.site = block.exit.0;
        emitter.exit(&block.exit.1, &blocks);
    }
    emitter.write_traps();
    emitter.builder.seal_all_blocks();
    emitter.builder.finalize(isa.frontend_config());
    context
}

impl Emitter<'_> {
    fn prologue(&mut self, function: &Function, in_registers: &[Word]) {
        if function.makes_calls() {
            let (pointer, limit) = (self.builder.ins().get_stack_pointer(I64), self.load_fixed(STACK_LIMIT));
            let too_deep = self.trap_for(Some(helpers::out_of_stack));
            self.require_that(IntCC::UnsignedGreaterThan, pointer, limit, too_deep);
        }
        self.instruction(&Instruction::Tick);
        let nil = self.constant(Value::NIL);
        (0..function.registers).for_each(|register| self.assign(register, nil));
        for register in 0..function.parameters {
            let argument =
                in_registers.get(register).copied().unwrap_or_else(|| self.passed(register as u32));
            self.assign(register, argument);
        }
        if let Some(varargs) = function.varargs {
            (0..).zip(in_registers).for_each(|(index, &word)| self.store_fixed(VALUES + index * WORD, word));
            let skipped = self.number(function.parameters as i64);
            let pack = self.help(helpers::pack, &[skipped]);
            self.assign(varargs, pack);
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        if let Some((to, value)) = self.facts.fold(instruction) {
            let word = self.constant(value);
            return self.assign(to, word);
        }
        match *instruction {
            Instruction::Copy { to, from } => {
                let word = self.operand(from);
                self.assign(to, word);
            }
            Instruction::Not { to, of } => {
                let is_falsy = self.is_falsy(of);
                let word = self.boolean(is_falsy);
                self.assign(to, word);
            }
            Instruction::Concat { to, ref parts } => {
                let parts: Vec<Word> = parts.iter().map(|&part| self.operand(part)).collect();
                self.pass(&parts, 0);
                let joined = self.help(helpers::concat, &[]);
                self.assign(to, joined);
            }
            Instruction::Tick => {
                let step = self.number(1);
                self.charge(step);
            }
            Instruction::Arithmetic { to, operator, left, right } => {
                self.arithmetic(to, operator, left, right)
            }
            Instruction::ExpectNumber(register) => self.expect_number(Operand::Register(register)),
            Instruction::Length { to, of } => self.length(to, of),
            Instruction::NewTable { to, template } => self.new_table(to, template),
            Instruction::Get { to, table, key } => self.get(to, table, key),
            Instruction::Set { table, key, value } => self.set(table, key, value),
            Instruction::SetList { table, first, ref values } => {
                self.set_list(Operand::Register(table), first, values)
            }
            Instruction::NewClosure { to, function, ref captures } => {
                self.new_closure(to, function, captures)
            }
            Instruction::Captured { to, index } => self.captured(to, index),
            Instruction::Call { ref call, results } => self.call_for(call, results),
            Instruction::BeginLoop(state) => self.begin_loop(state),
        }
    }

    fn exit(&mut self, exit: &Exit, blocks: &[Block]) {
        match *exit {
            Exit::Jump(next) => drop(self.builder.ins().jump(blocks[next], &[])),
            Exit::Branch { test, yes, no } => match self.facts.decide(test) {
                Some(outcome) => drop(self.builder.ins().jump(blocks[if outcome { yes } else { no }], &[])),
                None => self.branch(test, blocks[yes], blocks[no]),
            },
            Exit::Next { state, variables, body, done } => {
                self.next(state, variables, blocks[body], blocks[done])
            }
            Exit::Return(ref values) => self.return_values(values),
            Exit::ReturnCall(ref call) => {
                let first = self.call(call);
                self.builder.ins().return_(&[first]);
            }
        }
    }

    fn begin_loop(&mut self, state: Register) {
        let (kind, table) = match self.facts.guessed_loop(self.site, state) {
            Some((kind, operand)) => {
                let wrong = self.trap();
                let table = self.table(operand, wrong);
                if operand == Operand::Register(state) {
                    self.require_lack(table, flag::HAS_METATABLE, wrong);
                }
                (self.constant(kind), table)
            }
            None => {
                let values = [0, 1, 2].map(|offset| self.operand(Operand::Register(state + offset)));
                let address = self.help(helpers::begin_loop, &values);
                (self.load_fixed(VALUES), Checked { address, constant: None })
            }
        };
        // Its turns are paid for at once. The list may grow on the way, and beyond its room that uses up memory.
        let (length, capacity) = (self.field(table, header::LENGTH), self.field(table, header::CAPACITY));
        let for_growth = self.builder.ins().ushr_imm_u(capacity, 3);
        let (turns, none) = (self.builder.ins().iadd(length, for_growth), self.number(0));
        self.charge(turns);
        (state..).zip([kind, table.address, none]).for_each(|(register, word)| self.assign(register, word));
    }

    fn next(&mut self, state: Register, variables: usize, body: Block, done: Block) {
        let [kind, table, passed] = [0, 1, 2].map(|offset| Operand::Register(state + offset));
        let (beyond, wrong) = (self.builder.create_block(), self.trap());
        let (table, passed) = (self.table(table, wrong), self.operand(passed));
        let length = self.field(table, header::LENGTH);
        self.require_that(IntCC::UnsignedLessThan, passed, length, beyond);
        let key = self.plus(passed, 1);
        let (at, nil) = (self.item_at(table, passed), self.constant(Value::NIL));
        let value = if variables > 1 { self.load(at, WORD) } else { nil };
        if variables > 1 && self.facts.guesses_at(self.site) {
            self.expect_usual_kind(value);
        }
        let words = [key, key, value].into_iter().chain(std::iter::repeat(nil));
        (state + 2..state + 3 + variables)
            .zip(words)
            .for_each(|(register, word)| self.assign(register, word));
        self.builder.ins().jump(body, &[]);

        self.enter(beyond);
        let other = if self.facts.guesses_at(self.site) { wrong } else { self.cold_block() };
        let is_over_list = self.facts.constant(kind) == Some(OVER_LIST);
        self.require_lack(table, if is_over_list { flag::SCATTERED } else { NOT_ONLY_A_LIST }, other);
        self.builder.ins().jump(done, &[]);
        if other != wrong {
            self.enter(other);
            let kind = self.operand(kind);
            let passed = self.help(helpers::step_loop, &[kind, table.address, passed]);
            self.require_not(passed, Value::NIL, done);
            self.assign(state + 2, passed);
            for index in 0..variables {
                let word = self.passed(index as u32);
                self.assign(state + 3 + index, word);
            }
            self.builder.ins().jump(body, &[]);
        }
    }

    /// Each trap notes its site, unless one further in has, and returns the value that makes every caller return.
    fn write_traps(&mut self) {
        let leave = self.cold_block();
        let site = self.builder.append_block_param(leave, I64);
        for (block, site, cause) in std::mem::take(&mut self.traps) {
            self.enter(block);
            if let Some(cause) = cause {
                self.call_helper(cause, &[]);
            }
            let site = self.number(site as i64 + 1);
            self.builder.ins().jump(leave, &[site.into()]);
        }
        self.enter(leave);
        let inner = self.load_fixed_field(TRAP_SITE);
        let innermost = self.builder.ins().select(inner, inner, site);
        self.store_fixed_field(TRAP_SITE, innermost);
        let trapped = self.constant(Value::TRAPPED);
        self.builder.ins().return_(&[trapped]);
    }
}
