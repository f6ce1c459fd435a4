//! What is known of each register at each point of a function, from constants and from guesses already checked.

use std::collections::BTreeSet;

use super::guesses::{Choice, Guesses};
use super::intrinsics::{self, Intrinsic, OfWholes};
use crate::ir::{
    Arithmetic, Call, Exit, Function, Instruction, Label, Operand, Program, Register, Results, SiteId, Test,
};
use crate::runtime::Heap;
use crate::runtime::heap::{flag, header};
use crate::runtime::library::{self, Library};
use crate::runtime::loops::{OVER_ALL, OVER_LIST};
use crate::runtime::operators::calculate;
use crate::value::{Table, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    Constant(Value),
    Whole,
    Table,
    Unknown,
}

impl Fact {
    /// Without the very value.
    pub fn kind(self) -> Self {
        match self {
            Self::Constant(value) if value.as_whole().is_some() => Self::Whole,
            Self::Constant(value) if value.as_table().is_some() => Self::Table,
            Self::Constant(_) => Self::Unknown,
            kind => kind,
        }
    }

    fn either(self, other: Self) -> Self {
        match (self.kind(), other.kind()) {
            _ if self == other => self,
            (kind, other_kind) if kind == other_kind => kind,
            _ => Self::Unknown,
        }
    }
}

/// What is known at one point.
#[derive(Clone)]
pub struct Facts<'a> {
    pub heap: &'a Heap,
    pub library: &'a Library,
    program: &'a Program,
    pub guesses: &'a Guesses,
    registers: Vec<Fact>,
}

impl<'a> Facts<'a> {
    /// What is known at the start of each block of a function, or nothing for one that is never reached.
    pub fn of_blocks(
        program: &'a Program,
        function: &Function,
        heap: &'a Heap,
        library: &'a Library,
        guesses: &'a Guesses,
    ) -> Vec<Option<Self>> {
        let mut at_start = vec![None; function.blocks.len()];
        at_start[0] = Some(Self {
            heap,
            library,
            program,
            guesses,
            registers: vec![Fact::Unknown; function.registers],
        });
        let mut waiting = BTreeSet::from([0]);
        while let Some(label) = waiting.pop_first() {
            let (block, mut facts) =
                (&function.blocks[label], at_start[label].clone().expect("it has been reached"));
            block.instructions.iter().for_each(|(site, instruction)| facts.apply(*site, instruction));
            for next in facts.apply_exit(block.exit.0, &block.exit.1) {
                let is_new = at_start[next].is_none();
                if at_start[next].get_or_insert_with(|| facts.clone()).weaken(&facts) || is_new {
                    waiting.insert(next);
                }
            }
        }
        at_start
    }

    /// Keeps only what also holds on another way to this point. Says whether anything was lost.
    fn weaken(&mut self, other: &Self) -> bool {
        let mut has_changed = false;
        for (fact, &other) in self.registers.iter_mut().zip(&other.registers) {
            has_changed |= std::mem::replace(fact, fact.either(other)) != *fact;
        }
        has_changed
    }

    pub fn of(&self, operand: Operand) -> Fact {
        match operand {
            Operand::Register(register) => self.registers[register],
            Operand::Constant(value) => Fact::Constant(value),
        }
    }

    pub fn constant(&self, operand: Operand) -> Option<Value> {
        if let Fact::Constant(value) = self.of(operand) { Some(value) } else { None }
    }

    /// A loaded table that nothing has changed. The code then relies on that.
    pub fn constant_table(&self, operand: Operand) -> Option<Table> {
        self.constant(operand)?.as_table().filter(|&table| self.heap.build_in(table))
    }

    pub fn guesses_at(&self, site: SiteId) -> bool {
        self.guesses.is_made_at(self.program, site)
    }

    pub fn is_tuned(&self, site: SiteId, choice: Choice) -> bool {
        self.guesses.is_tuned(self.program, &self.heap.arena, site, choice)
    }

    /// The kind that a site is tuned to find in the value that it reads.
    pub fn usual_kind(&self, site: SiteId) -> Fact {
        let kinds = [(Choice::Whole, Fact::Whole), (Choice::Table, Fact::Table)];
        kinds
            .into_iter()
            .find(|&(choice, _)| self.is_tuned(site, choice))
            .map_or(Fact::Unknown, |(_, kind)| kind)
    }

    /// Whether all the operands may be of this kind.
    pub fn may_be(&self, kind: Fact, operands: &[Operand]) -> bool {
        operands
            .iter()
            .map(|&operand| self.of(operand))
            .all(|fact| fact == Fact::Unknown || fact.kind() == kind)
    }

    /// Whether a site guesses that all the operands are of this kind.
    pub fn guesses(&self, site: SiteId, kind: Fact, operands: &[Operand]) -> bool {
        self.guesses_at(site) && self.may_be(kind, operands)
    }

    /// Whether a key names a method of strings. What it is read from is then not guessed to be a table.
    pub fn is_string_method(&self, key: Operand) -> bool {
        self.constant(key).is_some_and(|key| !self.heap.get(self.library.string, key).is_nil())
    }

    /// The register that an instruction sets and its value, where that is always the same.
    pub fn fold(&self, instruction: &Instruction) -> Option<(Register, Value)> {
        let number = |operand| self.constant(operand)?.as_number();
        Some(match *instruction {
            Instruction::Copy { to, from } => (to, self.constant(from)?),
            Instruction::Not { to, of } => (to, Value::boolean(!self.constant(of)?.is_truthy())),
            Instruction::Arithmetic { to, operator, left, right } => {
                (to, Value::number(calculate(operator, number(left)?, number(right)?))?)
            }
            Instruction::Length { to, of } => {
                let list = self
                    .constant_table(of)
                    .filter(|&list| !self.heap.has(list, flag::SCATTERED | flag::HAS_METATABLE));
                (to, Value::count(self.heap.field(list?, header::LENGTH)))
            }
            Instruction::Get { to, table, key } => {
                let (key, table) = (self.constant(key)?, self.constant_table(table)?);
                let found = self.heap.get(table, key);
                (
                    to,
                    Some(found)
                        .filter(|found| !found.is_nil() || !self.heap.has(table, flag::HAS_METATABLE))?,
                )
            }
            _ => return None,
        })
    }

    /// How a test always comes out, if it does.
    pub fn decide(&self, test: Test) -> Option<bool> {
        let number = |operand| self.constant(operand)?.as_number();
        match test {
            Test::Truthy(operand) => match self.of(operand) {
                Fact::Constant(value) => Some(value.is_truthy()),
                fact => (fact != Fact::Unknown).then_some(true),
            },
            Test::Equal(left, right) => {
                let left = self.constant(left).filter(|left| left.as_table().is_none())?;
                Some(left.equals(self.constant(right)?))
            }
            Test::Less(left, right) => Some(number(left)? < number(right)?),
            Test::LessOrEqual(left, right) => Some(number(left)? <= number(right)?),
        }
    }

    pub fn intrinsic(&self, site: SiteId, call: &Call, results: Results) -> Option<Intrinsic> {
        let name = library::name_of(self.heap, self.constant(call.function)?)?;
        intrinsics::find(name, call, results).filter(|intrinsic| match intrinsic {
            Intrinsic::OfWholes(_) => self.guesses(site, Fact::Whole, &call.arguments.fixed),
            Intrinsic::Create => {
                let count = self.constant(call.arguments.fixed[0]);
                self.guesses_at(site)
                    && count.is_some_and(|count| (1..=intrinsics::MAX_CREATED).contains(&count.0))
            }
            _ => self.guesses(site, Fact::Table, &call.arguments.fixed[..1]),
        })
    }

    /// The kind that a loop is guessed to have, and the register that then holds its table.
    pub fn guessed_loop(&self, site: SiteId, state: Register) -> Option<(Value, Operand)> {
        let [first, second, third] = [0, 1, 2].map(|offset| Operand::Register(state + offset));
        let guess = match (self.constant(first), self.constant(third)) {
            (Some(function), Some(Value::NIL)) if self.library.is_next(self.heap, function) => {
                (OVER_ALL, second)
            }
            (Some(function), Some(Value(0))) if function == self.library.ipairs_next => (OVER_LIST, second),
            _ => (OVER_ALL, first),
        };
        self.guesses(site, Fact::Table, &[guess.1]).then_some(guess)
    }

    /// Notes that the operands are of this kind, if the site guesses so. Says whether it does.
    fn check(&mut self, site: SiteId, kind: Fact, operands: &[Operand]) -> bool {
        let is_guessed = self.guesses(site, kind, operands);
        for &operand in operands.iter().filter(|_| is_guessed) {
            if let Operand::Register(register) = operand
                && self.registers[register] == Fact::Unknown
            {
                self.registers[register] = kind;
            }
        }
        is_guessed
    }

    /// Brings the facts past an instruction.
    pub fn apply(&mut self, site: SiteId, instruction: &Instruction) {
        if let Some((to, value)) = self.fold(instruction) {
            self.registers[to] = Fact::Constant(value);
            return;
        }
        let whole_if = |is_whole: bool| if is_whole { Fact::Whole } else { Fact::Unknown };
        match *instruction {
            Instruction::Copy { to, from } => self.registers[to] = self.of(from),
            Instruction::Arithmetic { to, operator, left, right } => {
                self.registers[to] =
                    whole_if(keeps_wholes(operator) && self.check(site, Fact::Whole, &[left, right]));
            }
            Instruction::ExpectNumber(register) => {
                self.check(site, Fact::Whole, &[Operand::Register(register)]);
            }
            Instruction::Length { to, of } => {
                self.registers[to] = whole_if(self.check(site, Fact::Table, &[of]))
            }
            Instruction::Get { to, table, key } => {
                if !self.is_string_method(key) {
                    self.check(site, Fact::Table, &[table]);
                }
                self.registers[to] = self.usual_kind(site);
            }
            Instruction::Set { table, .. } => _ = self.check(site, Fact::Table, &[table]),
            Instruction::NewTable { to, .. } => self.registers[to] = Fact::Table,
            Instruction::Not { to, .. }
            | Instruction::Concat { to, .. }
            | Instruction::NewClosure { to, .. }
            | Instruction::Captured { to, .. } => self.registers[to] = Fact::Unknown,
            Instruction::Call { ref call, results } => self.apply_call(site, call, results),
            Instruction::BeginLoop(state) => {
                let (kind, table) = match self.guessed_loop(site, state) {
                    Some((kind, table)) => {
                        (Fact::Constant(kind), self.constant(table).map_or(Fact::Table, Fact::Constant))
                    }
                    None => (Fact::Unknown, Fact::Table),
                };
                self.registers[state..state + 3].copy_from_slice(&[kind, table, Fact::Whole]);
            }
            Instruction::SetList { .. } | Instruction::Tick => {}
        }
    }

    fn apply_call(&mut self, site: SiteId, call: &Call, results: Results) {
        let (first, count) = match results {
            Results::Fixed { first, count } => (first, count),
            Results::Packed(pack) => (pack, 1),
        };
        let intrinsic = self.intrinsic(site, call, results);
        let table = call
            .arguments
            .fixed
            .first()
            .and_then(|&table| self.constant(table))
            .map_or(Fact::Table, Fact::Constant);
        let known: &[Fact] = match intrinsic {
            Some(Intrinsic::Pairs) => {
                &[Fact::Constant(self.library.pairs_next), table, Fact::Constant(Value::NIL)]
            }
            Some(Intrinsic::Ipairs) => {
                &[Fact::Constant(self.library.ipairs_next), table, Fact::Constant(Value(0))]
            }
            Some(Intrinsic::Create) => &[Fact::Table],
            Some(Intrinsic::OfWholes(function)) if function != OfWholes::Test => &[Fact::Whole],
            _ => &[],
        };
        self.registers[first..first + count].fill(Fact::Unknown);
        self.registers[first..first + known.len()].copy_from_slice(known);
    }

    /// Brings the facts past the end of a block, and returns the blocks that may follow.
    fn apply_exit(&mut self, site: SiteId, exit: &Exit) -> Vec<Label> {
        match *exit {
            Exit::Jump(next) => vec![next],
            Exit::Branch { test, yes, no } => {
                if let Some(outcome) = self.decide(test) {
                    return vec![if outcome { yes } else { no }];
                } else if let Test::Less(left, right) | Test::LessOrEqual(left, right) = test {
                    self.check(site, Fact::Whole, &[left, right]);
                }
                vec![yes, no]
            }
            Exit::Next { state, variables, body, done } => {
                self.registers[state + 3..state + 3 + variables].fill(Fact::Unknown);
                if self.guesses_at(site) {
                    self.registers[state + 3] = Fact::Whole;
                    if variables > 1 {
                        self.registers[state + 4] = self.usual_kind(site);
                    }
                }
                vec![body, done]
            }
            Exit::Return(_) | Exit::ReturnCall(_) => Vec::new(),
        }
    }
}

/// Whether an operator on whole numbers nearly always gives one.
pub fn keeps_wholes(operator: Arithmetic) -> bool {
    !matches!(operator, Arithmetic::Divide | Arithmetic::Power | Arithmetic::ConstantPower)
}
