//! The pieces that every instruction is built from: operands, checks, memory, and calls of helpers.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, Block, InstBuilder, MemFlagsData, SigRef};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::facts::{Fact, Facts};
use super::guesses::Choice;
use crate::ir::{Operand, Register, SiteId};
use crate::runtime::arena::{COUNT, END, FUEL, TOP, VALUES, WORD};
use crate::runtime::heap::header;
use crate::runtime::helpers::{self, Helper};
use crate::value::{Address, RANGE, TABLES, Table, Value, WHOLE_LIMIT};

/// A value of Cranelift's: 64 bits, unless it is a condition.
pub type Word = clif::Value;

/// A table that has been checked to be one.
#[derive(Clone, Copy)]
pub struct Checked {
    pub address: Word,
    /// Which it is, if its header can be built into the code.
    pub constant: Option<Table>,
}

/// Writes one function.
pub struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    /// What is known before the instruction that is being written, and its site.
    pub facts: Facts<'a>,
    pub site: SiteId,
    pub variables: Vec<Variable>,
    /// The pointer to which addresses are added.
    pub base: Word,
    /// The running closure.
    pub closure: Word,
    pub entry_signature: SigRef,
    pub helper_signature: SigRef,
    /// The blocks that leave with a trap, which are written last: their site, and any helper that names the cause.
    pub traps: Vec<(Block, SiteId, Option<Helper>)>,
}

impl Emitter<'_> {
    pub fn number(&mut self, number: impl Into<i64>) -> Word {
        self.builder.ins().iconst(I64, number.into())
    }

    pub fn constant(&mut self, value: Value) -> Word {
        self.number(value.0)
    }

    pub fn operand(&mut self, operand: Operand) -> Word {
        match (self.facts.constant(operand), operand) {
            (Some(value), _) | (_, Operand::Constant(value)) => self.constant(value),
            (None, Operand::Register(register)) => self.builder.use_var(self.variables[register]),
        }
    }

    pub fn assign(&mut self, register: Register, word: Word) {
        self.builder.def_var(self.variables[register], word);
    }

    pub fn plus(&mut self, word: Word, number: impl Into<i64>) -> Word {
        self.builder.ins().iadd_imm_s(word, number.into())
    }

    pub fn compare(&mut self, condition: IntCC, word: Word, number: impl Into<i64>) -> Word {
        self.builder.ins().icmp_imm_s(condition, word, number.into())
    }

    /// Whether a word is one of the `count` numbers from `first` on.
    pub fn is_within(&mut self, word: Word, first: i64, count: i64) -> Word {
        let offset = self.plus(word, -first);
        self.compare(IntCC::UnsignedLessThanOrEqual, offset, count - 1)
    }

    pub fn is_whole(&mut self, word: Word) -> Word {
        self.is_within(word, -WHOLE_LIMIT, 2 * WHOLE_LIMIT)
    }

    pub fn boolean(&mut self, condition: Word) -> Word {
        let bit = self.builder.ins().uextend(I64, condition);
        self.plus(bit, Value::FALSE.0)
    }

    /// Goes on only if the condition holds.
    pub fn require(&mut self, condition: Word, otherwise: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, next, &[], otherwise, &[]);
        self.enter(next);
    }

    pub fn require_that(&mut self, condition: IntCC, left: Word, right: Word, otherwise: Block) {
        let holds = self.builder.ins().icmp(condition, left, right);
        self.require(holds, otherwise);
    }

    pub fn require_not(&mut self, word: Word, unwanted: Value, otherwise: Block) {
        let differs = self.compare(IntCC::NotEqual, word, unwanted.0);
        self.require(differs, otherwise);
    }

    /// The operand, which must not be nil.
    pub fn present(&mut self, operand: Operand, otherwise: Block) -> Word {
        let word = self.operand(operand);
        if matches!(self.facts.of(operand), Fact::Unknown | Fact::Constant(Value::NIL)) {
            self.require_not(word, Value::NIL, otherwise);
        }
        word
    }

    /// The operand, which must be a whole number.
    pub fn whole(&mut self, operand: Operand, otherwise: Block) -> Word {
        let word = self.operand(operand);
        if self.facts.of(operand).kind() != Fact::Whole {
            let is_whole = self.is_whole(word);
            self.require(is_whole, otherwise);
        }
        word
    }

    /// The operand, which must be a table.
    pub fn table(&mut self, operand: Operand, otherwise: Block) -> Checked {
        let address = self.operand(operand);
        if self.facts.of(operand).kind() != Fact::Table {
            let is_table = self.is_within(address, TABLES, RANGE);
            self.require(is_table, otherwise);
        }
        Checked { address, constant: self.facts.constant_table(operand) }
    }

    /// Goes on writing in a block that nothing more will jump to.
    pub fn enter(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// Writes the common case, which jumps to the block that it is given when it does not apply, and then the rest.
    pub fn either(
        &mut self,
        choice: Choice,
        common: impl FnOnce(&mut Self, Block),
        rest: impl FnOnce(&mut Self),
    ) {
        if self.facts.is_tuned(self.site, choice) {
            let wrong = self.trap();
            return common(self, wrong);
        }
        let (other, done) = (self.cold_block(), self.builder.create_block());
        common(self, other);
        self.count(choice.counter(self.site));
        self.builder.ins().jump(done, &[]);
        self.enter(other);
        self.count(choice.counter(self.site) + 4);
        rest(self);
        self.builder.ins().jump(done, &[]);
        self.enter(done);
    }

    /// Counts the kind of a value that has been read, or checks that it is the usual one.
    pub fn expect_usual_kind(&mut self, word: Word) {
        for (choice, kind) in [(Choice::Whole, Fact::Whole), (Choice::Table, Fact::Table)] {
            let is_counting = self.facts.guesses.is_counting;
            if !is_counting && self.facts.usual_kind(self.site) != kind {
                continue;
            }
            let is_of_kind =
                if kind == Fact::Whole { self.is_whole(word) } else { self.is_within(word, TABLES, RANGE) };
            if is_counting {
                // The two counts lie side by side.
                let [common, rest] = [1_i64, 1 << 32].map(|step| self.number(step));
                let (counts, step) = (
                    self.load_fixed(choice.counter(self.site)),
                    self.builder.ins().select(is_of_kind, common, rest),
                );
                let counts = self.builder.ins().iadd(counts, step);
                self.store_fixed(choice.counter(self.site), counts);
            } else {
                let wrong = self.trap();
                self.require(is_of_kind, wrong);
            }
        }
    }

    /// Goes on only if a value that has been read is not nil, unless the check of its kind will trap just the same.
    pub fn require_found(&mut self, word: Word, otherwise: Block) {
        if self.facts.usual_kind(self.site) == Fact::Unknown || otherwise != self.trap() {
            self.require_not(word, Value::NIL, otherwise);
        }
    }

    /// Adds one to a counter, unless the code is tuned.
    pub fn count(&mut self, counter: Address) {
        if self.facts.guesses.is_counting {
            let count = self.load_fixed_field(counter);
            let count = self.plus(count, 1);
            self.store_fixed_field(counter, count);
        }
    }

    /// The block that leaves with a trap at this site: a wrong guess, or what a helper has just reported.
    pub fn trap(&mut self) -> Block {
        let at_site = self.traps.iter().rev().take_while(|(_, site, _)| *site == self.site);
        match at_site.copied().find(|(.., cause)| cause.is_none()) {
            Some((block, ..)) => block,
            None => self.trap_for(None),
        }
    }

    pub fn trap_for(&mut self, cause: Option<Helper>) -> Block {
        let block = self.cold_block();
        self.traps.push((block, self.site, cause));
        block
    }

    /// Calls a helper, without a look at what it returns.
    pub fn call_helper(&mut self, helper: Helper, arguments: &[Word]) -> Word {
        // What stands in for a missing argument is never read.
        let mut all = [self.base; 4];
        all[1..=arguments.len()].copy_from_slice(arguments);
        let address = self.number(helper as usize as i64);
        let call = self.builder.ins().call_indirect(self.helper_signature, address, &all);
        self.builder.inst_results(call)[0]
    }

    pub fn help(&mut self, helper: Helper, arguments: &[Word]) -> Word {
        let result = self.call_helper(helper, arguments);
        let trap = self.trap();
        self.require_not(result, Value::TRAPPED, trap);
        result
    }

    /// The value at an offset from an address.
    pub fn load(&mut self, address: Word, offset: u32) -> Word {
        let pointer = self.builder.ins().iadd(self.base, address);
        self.builder.ins().load(I64, MemFlagsData::trusted(), pointer, offset as i32)
    }

    pub fn store(&mut self, address: Word, offset: u32, word: Word) {
        let pointer = self.builder.ins().iadd(self.base, address);
        self.builder.ins().store(MemFlagsData::trusted(), word, pointer, offset as i32);
    }

    pub fn load_fixed(&mut self, at: Address) -> Word {
        self.builder.ins().load(I64, MemFlagsData::trusted(), self.base, at as i32)
    }

    pub fn store_fixed(&mut self, at: Address, word: Word) {
        self.builder.ins().store(MemFlagsData::trusted(), word, self.base, at as i32);
    }

    pub fn load_fixed_field(&mut self, at: Address) -> Word {
        self.builder.ins().uload32(MemFlagsData::trusted(), self.base, at as i32)
    }

    pub fn store_fixed_field(&mut self, at: Address, word: Word) {
        self.builder.ins().istore32(MemFlagsData::trusted(), word, self.base, at as i32);
    }

    /// A field of a table's header.
    pub fn field(&mut self, table: Checked, field: u32) -> Word {
        if let Some(constant) = table.constant {
            return self.number(self.facts.heap.field(constant, field));
        }
        let pointer = self.builder.ins().iadd(self.base, table.address);
        self.builder.ins().uload32(MemFlagsData::trusted(), pointer, field as i32)
    }

    pub fn set_field(&mut self, table: Checked, field: u32, word: Word) {
        let pointer = self.builder.ins().iadd(self.base, table.address);
        self.builder.ins().istore32(MemFlagsData::trusted(), word, pointer, field as i32);
    }

    /// Goes on only if a table has none of these flags.
    pub fn require_lack(&mut self, table: Checked, flags: u32, otherwise: Block) {
        if table.constant.is_none_or(|constant| self.facts.heap.has(constant, flags)) {
            let pointer = self.builder.ins().iadd(self.base, table.address);
            let all = self.builder.ins().load(I32, MemFlagsData::trusted(), pointer, header::FLAGS as i32);
            let found = self.builder.ins().band_imm_u(all, i64::from(flags));
            let has_none = self.compare(IntCC::Equal, found, 0);
            self.require(has_none, otherwise);
        }
    }

    /// The address of the item for a key that has been checked against the capacity.
    pub fn item_at(&mut self, table: Checked, key: Word) -> Word {
        let (items, offset) = (self.field(table, header::ITEMS), self.builder.ins().ishl_imm_u(key, 3));
        self.builder.ins().iadd(items, offset)
    }

    /// The address of new room in the work region.
    pub fn allocate(&mut self, size: u32) -> Word {
        let (start, full) = (self.load_fixed_field(TOP), self.trap_for(Some(helpers::out_of_memory)));
        let end = self.plus(start, size);
        let fits = self.compare(IntCC::UnsignedLessThanOrEqual, end, END);
        self.require(fits, full);
        self.store_fixed_field(TOP, end);
        start
    }

    /// Counts steps against the limit on work.
    pub fn charge(&mut self, steps: Word) {
        let (fuel, spent) = (self.load_fixed(FUEL), self.trap_for(Some(helpers::out_of_fuel)));
        let left = self.builder.ins().isub(fuel, steps);
        self.store_fixed(FUEL, left);
        let is_enough = self.compare(IntCC::SignedGreaterThanOrEqual, left, 0);
        self.require(is_enough, spent);
    }

    /// Passes values through the arena, save the first few, which go another way.
    pub fn pass(&mut self, values: &[Word], skipped: u32) {
        for (index, &value) in (0..).zip(values).skip(skipped as usize) {
            self.store_fixed(VALUES + index * WORD, value);
        }
        let count = self.number(values.len() as i64);
        self.store_fixed_field(COUNT, count);
    }

    /// One of the values that are being passed through the arena, or nil beyond them.
    pub fn passed(&mut self, index: u32) -> Word {
        let (count, value) = (self.load_fixed_field(COUNT), self.load_fixed(VALUES + index * WORD));
        let (is_there, nil) =
            (self.compare(IntCC::UnsignedGreaterThan, count, index), self.constant(Value::NIL));
        self.builder.ins().select(is_there, value, nil)
    }
}
