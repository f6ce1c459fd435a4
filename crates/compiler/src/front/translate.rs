//! Turns the bytecode of one function into the intermediate form.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Instance;
use super::bytecode::{BY_REFERENCE, BY_VALUE, Constant, Op, Prototype, Word};
use super::flow::{self, Shared};
use super::snapshot::Snapshot;
use crate::ir::{
    Arithmetic, Block, Call, Exit, Function, Instruction, Label, Operand, Program, Register, Results, Site,
    SiteId, Test, Values,
};
use crate::runtime::arena::Region;
use crate::runtime::heap::{LIBRARY, Origin};
use crate::trap::{Cause, Obstacle, Result};
use crate::value::{Table, Value};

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

    /// The label by which to go on at a place, through a block of its own if something must happen on the way.
    fn edge(&mut self, target: usize, counts_turn: bool) -> Result<Label> {
        let newly_shared: Vec<Register> = self.starts[&target].difference(&self.shared).copied().collect();
        let ticks = counts_turn && target <= self.place;
        if newly_shared.is_empty() && !ticks {
            return Ok(self.labels[&target]);
        }
        let label = self.new_label();
        let interrupted = (std::mem::replace(&mut self.label, label), std::mem::take(&mut self.instructions));
        newly_shared.into_iter().try_for_each(|register| self.share(register))?;
        if ticks {
            self.emit(Instruction::Tick);
        }
        self.end_block(Exit::Jump(self.labels[&target]));
        (self.label, self.instructions) = interrupted;
        Ok(label)
    }

    fn jump(&mut self, target: usize) -> Result<()> {
        let label = self.edge(target, true)?;
        self.end_block(Exit::Jump(label));
        Ok(())
    }

    /// Jumps if the test comes out as `jumps_if`.
    fn branch(&mut self, word: Word, test: Test, jumps_if: bool) -> Result<()> {
        let (jump, on) = (self.edge(word.target.ok_or(Cause::Value)?, true)?, self.edge(word.next, true)?);
        let (yes, no) = if jumps_if { (jump, on) } else { (on, jump) };
        self.end_block(Exit::Branch { test, yes, no });
        Ok(())
    }

    fn constant(&mut self, place: usize) -> Result<Value> {
        match &self.prototype.constants[place] {
            Constant::Nil => Ok(Value::NIL),
            Constant::Boolean(flag) => Ok(Value::boolean(*flag)),
            Constant::Number(number) => Value::number(*number).ok_or(Cause::NotANumber.into()),
            Constant::String(text) => self.snapshot.heap.strings.intern(text),
            _ => Err(Cause::Value.into()),
        }
    }

    fn constant_operand(&mut self, place: usize) -> Result<Operand> {
        self.constant(place).map(Operand::Constant)
    }

    fn global(&mut self, place: usize) -> Result<Operand> {
        match &self.prototype.constants[place] {
            // What is played again would be printed again.
            Constant::String(name) if name == b"print" => Err(Cause::Print.into()),
            Constant::String(name) => self.snapshot.global(self.instance.chunk, name).map(Operand::Constant),
            _ => Err(Cause::Value.into()),
        }
    }

    /// One of the function's own captures.
    fn captured(&mut self, index: usize) -> Operand {
        self.instance.captures[index].map_or_else(
            || {
                let to = self.temporary();
                self.emit(Instruction::Captured { to, index });
                Operand::Register(to)
            },
            Operand::Constant,
        )
    }

    /// The values from a register on. Luau gives one more than their number, or 0 if they run into the open values.
    fn values(&mut self, first: Register, count_and_one: usize) -> Result<Values> {
        let (end, pack) = match count_and_one.checked_sub(1) {
            Some(count) => (first + count, None),
            None => self.open_values.take().map(|(end, pack)| (end, Some(pack))).ok_or(Cause::Value)?,
        };
        Ok(Values { fixed: (first..end).map(|register| self.read(register)).collect(), pack })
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

    fn key(&mut self, word: Word) -> Result<Operand> {
        match word.op {
            Op::GetTable | Op::SetTable => Ok(self.read(word.c)),
            Op::GetTableN | Op::SetTableN => Ok(Operand::Constant(Value::count(word.c as u32 + 1))),
            _ => self.constant_operand(word.aux as usize),
        }
    }

    fn arithmetic(&mut self, Word { op, a, b, c, .. }: Word) -> Result<()> {
        let operator = match op {
            Op::Add | Op::AddK => Arithmetic::Add,
            Op::Sub | Op::SubK | Op::SubRk => Arithmetic::Subtract,
            Op::Mul | Op::MulK => Arithmetic::Multiply,
            Op::Div | Op::DivK | Op::DivRk => Arithmetic::Divide,
            Op::IDiv | Op::IDivK => Arithmetic::FloorDivide,
            Op::Mod | Op::ModK => Arithmetic::Modulo,
            Op::Pow => Arithmetic::Power,
            Op::PowK => Arithmetic::ConstantPower,
            _ => return Err(Cause::Value.into()),
        };
        let left = if matches!(op, Op::SubRk | Op::DivRk) { self.constant_operand(b)? } else { self.read(b) };
        let ends_in_constant =
            matches!(op, Op::AddK | Op::SubK | Op::MulK | Op::DivK | Op::IDivK | Op::ModK | Op::PowK);
        let right = if ends_in_constant { self.constant_operand(c)? } else { self.read(c) };
        self.write(a, Instruction::Arithmetic { to: a, operator, left, right });
        Ok(())
    }

    fn comparison(&mut self, word: Word) -> Result<()> {
        let (left, other) = (self.read(word.a), (word.aux & 0xff_ffff) as usize);
        let (test, jumps_if) = match word.op {
            Op::JumpIf | Op::JumpIfNot => (Test::Truthy(left), word.op == Op::JumpIf),
            Op::JumpIfEq | Op::JumpIfNotEq => (Test::Equal(left, self.read(other)), word.op == Op::JumpIfEq),
            Op::JumpIfLt | Op::JumpIfNotLt => (Test::Less(left, self.read(other)), word.op == Op::JumpIfLt),
            Op::JumpIfLe | Op::JumpIfNotLe => {
                (Test::LessOrEqual(left, self.read(other)), word.op == Op::JumpIfLe)
            }
            op => {
                let constant = match op {
                    Op::JumpXEqKNil => Value::NIL,
                    Op::JumpXEqKB => Value::boolean(other & 1 != 0),
                    _ => self.constant(other)?,
                };
                (Test::Equal(left, Operand::Constant(constant)), word.aux >> 31 == 0)
            }
        };
        self.branch(word, test, jumps_if)
    }

    /// `and` and `or` of values that are at hand.
    fn choose(&mut self, Word { op, a, b, c, .. }: Word) -> Result<()> {
        let left = self.read(b);
        let right = if matches!(op, Op::And | Op::Or) { self.read(c) } else { self.constant_operand(c)? };
        let [yes, no, after] = [(); 3].map(|()| self.new_label());
        self.end_block(Exit::Branch { test: Test::Truthy(left), yes, no });
        let choices = if matches!(op, Op::And | Op::AndK) { [right, left] } else { [left, right] };
        for (label, from) in [yes, no].into_iter().zip(choices) {
            self.label = label;
            self.copy(a, from);
            self.end_block(Exit::Jump(after));
        }
        self.label = after;
        Ok(())
    }

    fn numeric_loop(&mut self, word: Word) -> Result<()> {
        let [limit, step, index] = [0, 1, 2].map(|offset| Operand::Register(word.a + offset));
        let jump = self.edge(word.target.ok_or(Cause::Value)?, true)?;
        let on = self.edge(word.next, true)?;
        let (yes, no) = if word.op == Op::ForNPrep { (on, jump) } else { (jump, on) };
        if word.op == Op::ForNPrep {
            (word.a..word.a + 3).for_each(|register| self.emit(Instruction::ExpectNumber(register)));
        } else {
            self.emit(Instruction::Arithmetic {
                to: word.a + 2,
                operator: Arithmetic::Add,
                left: index,
                right: step,
            });
        }
        let [upwards, downwards] = [(); 2].map(|()| self.new_label());
        self.end_block(Exit::Branch {
            test: Test::Less(Operand::Constant(Value(0)), step),
            yes: upwards,
            no: downwards,
        });
        for (label, test) in
            [(upwards, Test::LessOrEqual(index, limit)), (downwards, Test::LessOrEqual(limit, index))]
        {
            self.label = label;
            self.end_block(Exit::Branch { test, yes, no });
        }
        Ok(())
    }

    /// Reads or writes a variable that is not in a register.
    fn variable(&mut self, word: Word) -> Result<()> {
        let Word { op, a, b, aux, .. } = word;
        match op {
            Op::GetGlobal => {
                let from = self.global(aux as usize)?;
                self.copy(a, from);
            }
            Op::GetImport => {
                // Up to three names of ten bits each, after their number.
                let [first, fields @ ..] = [20, 10, 0].map(|shift| (aux >> shift & 0x3ff) as usize);
                let from = self.global(first)?;
                self.emit(Instruction::Copy { to: a, from });
                for &field in &fields[..(aux >> 30) as usize - 1] {
                    let key = self.constant_operand(field)?;
                    self.emit(Instruction::Get { to: a, table: Operand::Register(a), key });
                }
                self.wrote(a);
            }
            Op::GetUpval => match (self.captured(b), self.prototype.shares[b]) {
                (table, true) => self.write(a, Instruction::Get { to: a, table, key: CONTENT }),
                (from, false) => self.copy(a, from),
            },
            Op::SetUpval => {
                let (table, value) = (self.captured(b), self.read(a));
                self.emit(Instruction::Set { table, key: CONTENT, value });
            }
            // The globals are frozen, so this is an error, as it is to index nil.
            Op::SetGlobal => self.emit(Instruction::Set {
                table: Operand::Constant(Value::NIL),
                key: CONTENT,
                value: CONTENT,
            }),
            _ => {
                let mut still_shared = self.shared.clone();
                flow::apply(self.prototype, word, &mut still_shared);
                for register in &self.shared - &still_shared {
                    self.read(register);
                }
            }
        }
        Ok(())
    }

    /// The table that a constructor starts from, laid out as Luau does it.
    fn template(&mut self, word: Word) -> Result<Table> {
        let origin = self.snapshot.heap.add_origin(Origin::default())?;
        if word.op == Op::NewTable {
            let keys = word.b.checked_sub(1).map_or(0, |power| 1 << power);
            return self.snapshot.heap.new_table(Region::Kept, origin, word.aux, keys);
        }
        let Constant::Record(fields) = &self.prototype.constants[word.d as usize] else {
            return Err(Cause::Value.into());
        };
        let template = self.snapshot.heap.new_table(Region::Kept, origin, 0, fields.len() as u32)?;
        let mut absent = Vec::new();
        for &(key, value) in fields {
            let (key, value) =
                (self.constant(key)?, value.map_or(Ok(Value(0)), |value| self.constant(value))?);
            absent.extend(value.is_nil().then_some(key));
            self.snapshot.heap.store(template, key, if value.is_nil() { Value(0) } else { value })?;
        }
        absent.into_iter().try_for_each(|key| self.snapshot.heap.store(template, key, Value::NIL))?;
        Ok(template)
    }

    fn closure(&mut self, word: Word) -> Result<()> {
        let (chunk, prototype) =
            (self.instance.chunk, self.prototype.child_made_by(word).ok_or(Cause::Value)?);
        let captures: Vec<Word> = self.prototype.captures_after(word).collect();
        let is_itself = |capture: &Word| capture.a == BY_VALUE && capture.b == word.a;
        let known = |capture: &Word| match capture.a {
            BY_VALUE if word.op == Op::DupClosure && !is_itself(capture) => {
                self.constant_closures.get(&capture.b).copied()
            }
            BY_VALUE | BY_REFERENCE => None,
            _ => self.instance.captures[capture.b],
        };
        let instance = Instance { chunk, prototype, captures: captures.iter().map(known).collect() };
        let is_constant = captures
            .iter()
            .zip(&instance.captures)
            .all(|(capture, known)| known.is_some() || is_itself(capture));
        if word.op == Op::DupClosure && is_constant {
            let closure = self.snapshot.constant_closure(instance)?;
            self.constant_closures.insert(word.a, closure);
            self.copy(word.a, Operand::Constant(closure));
            return Ok(());
        }
        self.constant_closures.remove(&word.a);
        let mut operands = Vec::new();
        for capture in captures {
            operands.push(match capture.a {
                BY_VALUE => Operand::Register(capture.b),
                BY_REFERENCE => {
                    if self.shared.insert(capture.b) {
                        self.share(capture.b)?;
                    }
                    Operand::Register(self.table_of_shared(capture.b))
                }
                _ => self.captured(capture.b),
            });
        }
        let function = self.snapshot.instances.function_for(instance)?;
        self.write(word.a, Instruction::NewClosure { to: word.a, function, captures: operands });
        Ok(())
    }

    /// Calls, returns, or reads `...`.
    fn pass(&mut self, Word { op, a, b, c, .. }: Word) -> Result<()> {
        match (op, b.checked_sub(1)) {
            (Op::GetVarargs, None) => self.open_values = Some((a, self.varargs())),
            (Op::GetVarargs, Some(count)) => {
                for (to, index) in (a..a + count).zip(1..) {
                    let (table, key) =
                        (Operand::Register(self.varargs()), Operand::Constant(Value::count(index)));
                    self.write(to, Instruction::Get { to, table, key });
                }
            }
            (Op::Call, _) => {
                let call = Call { function: self.read(a), arguments: self.values(a + 1, b)? };
                let Some(count) = c.checked_sub(1) else {
                    self.open_values = Some((a, self.results_pack()));
                    self.emit(Instruction::Call { call, results: Results::Packed(self.results_pack()) });
                    return Ok(());
                };
                self.emit(Instruction::Call { call, results: Results::Fixed { first: a, count } });
                (a..a + count).for_each(|register| self.wrote(register));
            }
            _ => {
                let values = self.values(a, b)?;
                let only_results = values.fixed.is_empty() && values.pack == Some(self.results_pack());
                match self
                    .instructions
                    .pop_if(|(_, last)| only_results && matches!(last, Instruction::Call { .. }))
                {
                    Some((_, Instruction::Call { call, .. })) => self.end_block(Exit::ReturnCall(call)),
                    _ => self.end_block(Exit::Return(values)),
                }
            }
        }
        Ok(())
    }
}
