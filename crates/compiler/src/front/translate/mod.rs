//! Turns the bytecode of one function into the intermediate form.

mod calls;
mod control;
mod data;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Instance;
use super::bytecode::{Op, Prototype, Word};
use super::flow::{self, Shared};
use super::snapshot::Snapshot;
use crate::ir::{
    Arithmetic, Block, Exit, Function, Instruction, Label, Operand, Program, Register, Site, SiteId,
};
use crate::runtime::arena::Region;
use crate::runtime::heap::LIBRARY;
use crate::trap::{Cause, Obstacle, Result};
use crate::value::Value;

/// The key under which the table of a shared variable holds it.
const CONTENT: Operand = Operand::Constant(Value(1));

/// Translates the instance that is next in the program.
pub fn function(
    snapshot: &mut Snapshot,
    instance: &Instance,
    program: &mut Program,
) -> std::result::Result<Function, Obstacle> {
    let prototype = &snapshot.chunks[instance.chunk][instance.prototype];
    let starts = flow::blocks(prototype);
    let mut translator = Translator {
        snapshot,
        instance,
        prototype,
        function: program.functions.len(),
        sites: &mut program.sites,
        labels: starts.keys().copied().zip(1..).collect(),
        starts: &starts,
        blocks: BTreeMap::new(),
        block_count: 1 + starts.len(),
        label: 0,
        instructions: Vec::new(),
        shared: Shared::new(),
        place: 0,
        registers: 2 * prototype.registers + 2,
        open_values: None,
        constant_closures: FxHashMap::default(),
    };
    translator.all_blocks().map_err(|trap| Obstacle { line: translator.line(), ..trap.into() })?;
    Ok(Function {
        parameters: prototype.parameters,
        varargs: prototype.is_vararg.then_some(translator.varargs()),
        registers: translator.registers,
        blocks: translator.blocks.into_values().collect(),
    })
}

/// The registers are Luau's own, then one for the table of each while it is shared, two packs, and temporaries.
struct Translator<'a, 'b> {
    snapshot: &'a mut Snapshot<'b>,
    instance: &'a Instance,
    prototype: &'b Prototype,
    function: usize,
    sites: &'a mut Vec<Site>,
    /// The label of the block that starts at each place of the bytecode, and the registers that are shared there.
    labels: FxHashMap<usize, Label>,
    starts: &'a BTreeMap<usize, Shared>,
    blocks: BTreeMap<Label, Block>,
    block_count: usize,
    /// The block that is being written.
    label: Label,
    instructions: Vec<(SiteId, Instruction)>,
    shared: Shared,
    /// The place of the instruction that is being translated.
    place: usize,
    registers: usize,
    /// The register at which Luau has left any number of values for the next instruction, and their pack.
    open_values: Option<(Register, Register)>,
    /// The constant closure that each register last received.
    constant_closures: FxHashMap<Register, Value>,
}

impl Translator<'_, '_> {
    fn all_blocks(&mut self) -> Result<()> {
        self.end_block(Exit::Jump(1));
        for (&start, shared) in self.starts {
            (self.label, self.shared) = (self.labels[&start], shared.clone());
            for (place, word) in self.prototype.words_from(start) {
                self.place = place;
                self.translate(word)?;
                flow::apply(self.prototype, word, &mut self.shared);
                if word.is_last() || word.target.is_some() {
                    break;
                } else if self.labels.contains_key(&word.next) {
                    self.jump(word.next)?;
                    break;
                }
            }
        }
        Ok(())
    }

    fn line(&self) -> Option<u32> {
        Some(self.prototype.lines[self.place]).filter(|_| self.instance.chunk == 0)
    }

    fn site(&mut self) -> SiteId {
        self.sites.push(Site { function: self.function, line: self.line() });
        self.sites.len() - 1
    }

    fn emit(&mut self, instruction: Instruction) {
        let site = self.site();
        self.instructions.push((site, instruction));
    }

    fn end_block(&mut self, exit: Exit) {
        let block = Block { exit: (self.site(), exit), instructions: std::mem::take(&mut self.instructions) };
        self.blocks.insert(self.label, block);
    }

    fn new_label(&mut self) -> Label {
        self.block_count += 1;
        self.block_count - 1
    }

    fn table_of_shared(&self, register: Register) -> Register {
        self.prototype.registers + register
    }

    fn varargs(&self) -> Register {
        2 * self.prototype.registers
    }

    fn results_pack(&self) -> Register {
        2 * self.prototype.registers + 1
    }

    fn temporary(&mut self) -> Register {
        self.registers += 1;
        self.registers - 1
    }

    /// A register as an operand, brought up to date if closures share it.
    fn read(&mut self, register: Register) -> Operand {
        if self.shared.contains(&register) {
            let table = Operand::Register(self.table_of_shared(register));
            self.emit(Instruction::Get { to: register, table, key: CONTENT });
        }
        Operand::Register(register)
    }

    /// Emits an instruction that sets a register, and tells any closures that share it.
    fn write(&mut self, register: Register, instruction: Instruction) {
        self.emit(instruction);
        self.wrote(register);
    }

    fn wrote(&mut self, register: Register) {
        if self.shared.contains(&register) {
            let table = Operand::Register(self.table_of_shared(register));
            self.emit(Instruction::Set { table, key: CONTENT, value: Operand::Register(register) });
        }
    }

    fn copy(&mut self, to: Register, from: Operand) {
        self.write(to, Instruction::Copy { to, from });
    }

    /// Moves the variable in a register into a table of its own.
    fn share(&mut self, register: Register) -> Result<()> {
        let (to, template) =
            (self.table_of_shared(register), self.snapshot.heap.new_table(Region::Kept, LIBRARY, 1, 0)?);
        self.emit(Instruction::NewTable { to, template });
        self.emit(Instruction::Set {
            table: Operand::Register(to),
            key: CONTENT,
            value: Operand::Register(register),
        });
        Ok(())
    }

    fn translate(&mut self, word: Word) -> Result<()> {
        let Word { op, a, b, c, d, aux, .. } = word;
        match op {
            // The general call that follows a fast call does the same.
            Op::FastCall | Op::FastCall1 | Op::FastCall2 | Op::FastCall2K | Op::FastCall3 => {}
            Op::Nop | Op::PrepVarargs | Op::Capture => {}
            Op::LoadNil => self.copy(a, Operand::Constant(Value::NIL)),
            Op::LoadN => self.copy(a, Operand::Constant(Value(d.into()))),
            Op::LoadB => {
                self.copy(a, Operand::Constant(Value::boolean(b != 0)));
                word.target.map_or(Ok(()), |target| self.jump(target))?;
            }
            Op::LoadK | Op::LoadKx => {
                let from = self.constant_operand(if op == Op::LoadK { d as usize } else { aux as usize })?;
                self.copy(a, from);
            }
            Op::Move => {
                let from = self.read(b);
                self.copy(a, from);
            }
            Op::Not | Op::Length | Op::Minus => {
                let (to, of) = (a, self.read(b));
                let negate =
                    Instruction::Arithmetic { to, operator: Arithmetic::Negate, left: of, right: of };
                let other =
                    if op == Op::Not { Instruction::Not { to, of } } else { Instruction::Length { to, of } };
                self.write(a, if op == Op::Minus { negate } else { other });
            }
            Op::Concat => {
                let parts = (b..=c).map(|register| self.read(register)).collect();
                self.write(a, Instruction::Concat { to: a, parts });
            }
            Op::And | Op::Or | Op::AndK | Op::OrK => self.choose(word)?,
            Op::GetGlobal | Op::SetGlobal | Op::GetImport | Op::GetUpval | Op::SetUpval | Op::CloseUpvals => {
                self.variable(word)?;
            }
            Op::GetTable | Op::GetTableKs | Op::GetTableN | Op::NameCall => {
                let (table, key) = (self.read(b), self.key(word)?);
                if op == Op::NameCall {
                    self.copy(a + 1, table);
                }
                self.write(a, Instruction::Get { to: a, table, key });
            }
            Op::SetTable | Op::SetTableKs | Op::SetTableN => {
                let (table, key, value) = (self.read(b), self.key(word)?, self.read(a));
                self.emit(Instruction::Set { table, key, value });
            }
            Op::NewTable | Op::DupTable => {
                let template = self.template(word)?;
                self.write(a, Instruction::NewTable { to: a, template });
            }
            Op::SetList => {
                self.read(a);
                let values = self.values(b, c)?;
                self.emit(Instruction::SetList { table: a, first: aux, values });
            }
            Op::NewClosure | Op::DupClosure => self.closure(word)?,
            Op::Call | Op::Return | Op::GetVarargs => self.pass(word)?,
            Op::Jump | Op::JumpBack | Op::JumpX => self.jump(word.target.ok_or(Cause::Value)?)?,
            Op::ForNPrep | Op::ForNLoop => self.numeric_loop(word)?,
            Op::ForGPrep | Op::ForGPrepNext | Op::ForGPrepINext => {
                self.emit(Instruction::BeginLoop(a));
                self.jump(word.target.ok_or(Cause::Value)?)?;
            }
            Op::ForGLoop => {
                // Its turns are counted when it begins.
                let (body, done) =
                    (self.edge(word.target.ok_or(Cause::Value)?, false)?, self.edge(word.next, false)?);
                self.end_block(Exit::Next { state: a, variables: (aux & 0xff) as usize, body, done });
            }
            _ if word.target.is_some() => self.comparison(word)?,
            _ => self.arithmetic(word)?,
        }
        Ok(())
    }
}
