//! Arithmetic and comparisons.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder};

use super::emitter::{Emitter, Word};
use super::facts::{Fact, keeps_wholes};
use super::guesses::Choice;
use super::intrinsics::OfWholes;
use crate::ir::{Arithmetic, Operand, Register, Test};
use crate::runtime::helpers;
use crate::value::{RANGE, TABLES, Value, WHOLE_LIMIT};

impl Emitter<'_> {
    pub fn arithmetic(&mut self, to: Register, operator: Arithmetic, left: Operand, right: Operand) {
        let operands = [left, right].map(|operand| self.operand(operand));
        let on_wholes = |emitter: &mut Self, otherwise| {
            let result = emitter.on_wholes(operator, left, right, otherwise);
            emitter.assign(to, result);
        };
        let on_others = |emitter: &mut Self| {
            let result = emitter.help(helpers::arithmetic(operator), &operands);
            emitter.assign(to, result);
        };
        if !keeps_wholes(operator) || !self.facts.may_be(Fact::Whole, &[left, right]) {
            on_others(self);
        } else if self.facts.guesses_at(self.site) {
            let wrong = self.trap();
            on_wholes(self, wrong);
        } else {
            self.either(Choice::Help, on_wholes, on_others);
        }
    }

    /// The operand, which must be one of the `count` whole numbers from `first` on.
    fn within(&mut self, operand: Operand, first: i64, count: i64, otherwise: Block) -> Word {
        let word = self.operand(operand);
        if self.facts.constant(operand).is_none_or(|constant| !(first..first + count).contains(&constant.0)) {
            let is_within = self.is_within(word, first, count);
            self.require(is_within, otherwise);
        }
        word
    }

    fn require_whole(&mut self, word: Word, otherwise: Block) -> Word {
        let is_whole = self.is_whole(word);
        self.require(is_whole, otherwise);
        word
    }

    /// An operator on whole numbers, where that gives a whole number, which -0 is not.
    fn on_wholes(&mut self, operator: Arithmetic, left: Operand, right: Operand, otherwise: Block) -> Word {
        if matches!(operator, Arithmetic::FloorDivide | Arithmetic::Modulo) {
            let operands = [
                self.within(left, 0, WHOLE_LIMIT, otherwise),
                self.within(right, 1, WHOLE_LIMIT - 1, otherwise),
            ];
            // Division is quicker on 32 bits.
            let [left, right] = operands.map(|word| self.builder.ins().ireduce(I32, word));
            let builder = self.builder.ins();
            let result = if operator == Arithmetic::Modulo {
                builder.urem(left, right)
            } else {
                builder.udiv(left, right)
            };
            return self.builder.ins().uextend(I64, result);
        }
        let has_positive = [left, right]
            .iter()
            .any(|&operand| self.facts.constant(operand).is_some_and(|factor| factor.0 > 0));
        let (left, right) = (self.whole(left, otherwise), self.whole(right, otherwise));
        let result = match operator {
            Arithmetic::Add => self.builder.ins().iadd(left, right),
            Arithmetic::Subtract => self.builder.ins().isub(left, right),
            Arithmetic::Multiply => self.builder.ins().imul(left, right),
            _ => {
                self.require_not(left, Value(0), otherwise);
                self.builder.ins().ineg(left)
            }
        };
        if operator == Arithmetic::Multiply && !has_positive {
            let signs = self.builder.ins().bor(left, right);
            let (is_unsigned, is_nonzero) = (
                self.compare(IntCC::SignedGreaterThanOrEqual, signs, 0),
                self.compare(IntCC::NotEqual, result, 0),
            );
            let is_plain = self.builder.ins().bor(is_unsigned, is_nonzero);
            self.require(is_plain, otherwise);
        }
        self.require_whole(result, otherwise)
    }

    pub fn expect_number(&mut self, operand: Operand) {
        if self.facts.guesses(self.site, Fact::Whole, &[operand]) {
            let wrong = self.trap();
            self.whole(operand, wrong);
        } else {
            let word = self.operand(operand);
            self.either(
                Choice::Help,
                |emitter, other| _ = emitter.whole(operand, other),
                |emitter| _ = emitter.help(helpers::expect_number, &[word]),
            );
        }
    }

    /// A function of `math` or `bit32` on arguments that are guessed to be whole, and for `bit32` not negative.
    pub fn of_wholes(&mut self, function: OfWholes, arguments: &[Operand]) -> Word {
        let wrong = self.trap();
        let is_on_bits = !matches!(function, OfWholes::Min | OfWholes::Max | OfWholes::Abs | OfWholes::Round);
        let checked = |emitter: &mut Self, argument| match is_on_bits {
            true => emitter.within(argument, 0, WHOLE_LIMIT, wrong),
            false => emitter.whole(argument, wrong),
        };
        let mut result = checked(self, arguments[0]);
        for &argument in &arguments[1..] {
            let is_shift = matches!(function, OfWholes::ShiftLeft | OfWholes::ShiftRight);
            let next = if is_shift { self.within(argument, 0, 32, wrong) } else { checked(self, argument) };
            let builder = self.builder.ins();
            result = match function {
                OfWholes::Min => builder.smin(result, next),
                OfWholes::Max => builder.smax(result, next),
                OfWholes::Or => builder.bor(result, next),
                OfWholes::Xor => builder.bxor(result, next),
                OfWholes::ShiftLeft => builder.ishl(result, next),
                OfWholes::ShiftRight => builder.ushr(result, next),
                _ => builder.band(result, next),
            };
        }
        match function {
            OfWholes::Abs => {
                let size = self.builder.ins().iabs(result);
                self.require_whole(size, wrong)
            }
            OfWholes::ShiftLeft => self.require_whole(result, wrong),
            OfWholes::Test => {
                let has_any = self.compare(IntCC::NotEqual, result, 0);
                self.boolean(has_any)
            }
            _ => result,
        }
    }

    pub fn is_falsy(&mut self, operand: Operand) -> Word {
        let word = self.operand(operand);
        self.is_within(word, Value::NIL.0, 2)
    }

    pub fn branch(&mut self, test: Test, yes: Block, no: Block) {
        match test {
            Test::Truthy(operand) => {
                let is_falsy = self.is_falsy(operand);
                self.builder.ins().brif(is_falsy, no, &[], yes, &[]);
            }
            Test::Equal(left, right) => self.branch_if_equal([left, right], yes, no),
            Test::Less(left, right) => self.branch_if_less([left, right], false, yes, no),
            Test::LessOrEqual(left, right) => self.branch_if_less([left, right], true, yes, no),
        }
    }

    fn branch_on_help(&mut self, helper: helpers::Helper, arguments: &[Word], yes: Block, no: Block) {
        let answer = self.help(helper, arguments);
        let holds = self.compare(IntCC::Equal, answer, Value::TRUE.0);
        self.builder.ins().brif(holds, yes, &[], no, &[]);
    }

    fn branch_if_equal(&mut self, operands: [Operand; 2], yes: Block, no: Block) {
        let [left, right] = operands.map(|operand| self.operand(operand));
        if self.facts.heap.strings.eq.is_some() && self.facts.may_be(Fact::Table, &operands) {
            let (tables, others, is_table) =
                (self.cold_block(), self.builder.create_block(), self.is_within(left, TABLES, RANGE));
            self.builder.ins().brif(is_table, tables, &[], others, &[]);
            self.enter(tables);
            self.branch_on_help(helpers::equal, &[left, right], yes, no);
            self.enter(others);
        }
        let facts = operands.map(|operand| self.facts.of(operand));
        let is_zero = |fact: &Fact| matches!(fact, Fact::Constant(value) if value.equals(Value(0)));
        let is_nonzero =
            |fact: &Fact| *fact == Fact::Table || matches!(fact, Fact::Constant(_)) && !is_zero(fact);
        let are_equal = if facts.iter().any(is_nonzero) || facts.iter().all(|fact| fact.kind() == Fact::Whole)
        {
            self.builder.ins().icmp(IntCC::Equal, left, right)
        } else if let Some(zero) = facts.iter().position(is_zero) {
            let unsigned = self.builder.ins().band_imm_s([right, left][zero], !Value::NEGATIVE_ZERO.0);
            self.compare(IntCC::Equal, unsigned, 0)
        } else {
            self.require_that(IntCC::NotEqual, left, right, yes);
            let both = self.builder.ins().bor(left, right);
            self.compare(IntCC::Equal, both, Value::NEGATIVE_ZERO.0)
        };
        self.builder.ins().brif(are_equal, yes, &[], no, &[]);
    }

    fn branch_if_less(&mut self, operands: [Operand; 2], or_equal: bool, yes: Block, no: Block) {
        let is_guessed = self.facts.guesses(self.site, Fact::Whole, &operands);
        let other = if is_guessed { self.trap() } else { self.cold_block() };
        let [left, right] = operands.map(|operand| self.whole(operand, other));
        let condition = if or_equal { IntCC::SignedLessThanOrEqual } else { IntCC::SignedLessThan };
        let holds = self.builder.ins().icmp(condition, left, right);
        self.builder.ins().brif(holds, yes, &[], no, &[]);
        if !is_guessed {
            self.enter(other);
            let arguments = [operands[0], operands[1], Operand::Constant(Value::boolean(or_equal))]
                .map(|operand| self.operand(operand));
            self.branch_on_help(helpers::less, &arguments, yes, no);
        }
    }
}
