//! A formula in whole numbers, as a list of terms in which each refers only to earlier ones.
//!
//! Equal terms are kept once, and what is known beforehand is folded. Each term carries the range of its values, from
//! which most arithmetic is known not to overflow.

use funge::Cell;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::sight::Fact;

/// The index of a term in its formula.
pub type TermId = usize;

/// The least and the greatest value that a term can have.
pub type Range = [i64; 2];
pub const ANY_CELL: Range = [Cell::MIN as i64, Cell::MAX as i64];

/// Funge's instructions on two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// It rounds towards 0, and x / 0 is 0.
    Divide,
    /// It has the sign of its left side, and x % 0 is 0.
    Remainder,
    Greater,
}

impl Operator {
    pub fn of_instruction(instruction: u8) -> Option<Self> {
        Some(match instruction {
            b'+' => Self::Add,
            b'-' => Self::Subtract,
            b'*' => Self::Multiply,
            b'/' => Self::Divide,
            b'%' => Self::Remainder,
            b'`' => Self::Greater,
            _ => return None,
        })
    }

    /// The result, whether or not it fits in a cell.
    #[inline(always)]
    pub fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left.checked_div(right).unwrap_or(0),
            Self::Remainder => left.checked_rem(right).unwrap_or(0),
            Self::Greater => i64::from(left > right),
        }
    }

    fn range(self, [low, high]: Range, [least, most]: Range) -> Range {
        let largest = low.abs().max(high.abs());
        match self {
            _ if low == high && least == most => [self.apply(low, least); 2],
            Self::Add => [low + least, high + most],
            Self::Subtract => [low - most, high - least],
            Self::Multiply => {
                let corners = [low * least, low * most, high * least, high * most];
                [corners.into_iter().fold(i64::MAX, i64::min), corners.into_iter().fold(i64::MIN, i64::max)]
            }
            Self::Divide if [least, most] == [0, 0] => [0, 0],
            Self::Divide => {
                let smallest_divisor = if least > 0 { least } else { (-most).max(1) };
                [-largest / smallest_divisor, largest / smallest_divisor]
            }
            Self::Remainder => {
                let bound = largest.min((least.abs().max(most.abs()) - 1).max(0));
                [if low < 0 { -bound } else { 0 }, if high > 0 { bound } else { 0 }]
            }
            Self::Greater => [i64::from(low > most), i64::from(high > least)],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Number(Cell),
    /// What the view shows at this place.
    Place(usize),
    Fact(Fact),
    /// Its value means nothing where it overflows.
    Binary(Operator, TermId, TermId),
    /// 1 if the operation's result does not fit in a cell, and otherwise 0.
    Overflows(Operator, TermId, TermId),
    Not(TermId),
    /// The second term if the first is not 0, and otherwise the third.
    Choice(TermId, TermId, TermId),
}

impl Term {
    pub fn operands(self) -> impl Iterator<Item = TermId> {
        let (operands, count) = match self {
            Self::Number(_) | Self::Place(_) | Self::Fact(_) => ([0; 3], 0),
            Self::Not(operand) => ([operand; 3], 1),
            Self::Binary(_, left, right) | Self::Overflows(_, left, right) => ([left, right, 0], 2),
            Self::Choice(test, then, otherwise) => ([test, then, otherwise], 3),
        };
        operands.into_iter().take(count)
    }
}

#[derive(Clone)]
pub struct Formula {
    terms: Vec<Term>,
    ranges: Vec<Range>,
    known: FxHashMap<Term, TermId>,
}

impl Formula {
    /// An empty formula with room for this many terms.
    pub(super) fn with_capacity(terms: usize) -> Self {
        let known = FxHashMap::with_capacity_and_hasher(terms, FxBuildHasher);
        Self { terms: Vec::with_capacity(terms), ranges: Vec::with_capacity(terms), known }
    }

    pub fn term(&self, id: TermId) -> Term {
        self.terms[id]
    }

    pub fn range(&self, id: TermId) -> Range {
        self.ranges[id]
    }

    /// The term's value, if it has only one.
    pub fn constant(&self, id: TermId) -> Option<Cell> {
        if let Term::Number(number) = self.terms[id] { Some(number) } else { None }
    }

    /// Adds a term whose values lie in `range`, unless it is there already.
    pub(super) fn add(&mut self, term: Term, range: Range) -> TermId {
        let term = if range[0] == range[1] { Term::Number(range[0] as Cell) } else { term };
        *self.known.entry(term).or_insert_with(|| {
            self.terms.push(term);
            self.ranges.push(range);
            self.terms.len() - 1
        })
    }

    pub(super) fn number(&mut self, number: Cell) -> TermId {
        self.add(Term::Number(number), [number.into(); 2])
    }

    pub(super) fn binary(&mut self, operator: Operator, left: TermId, right: TermId) -> TermId {
        match (operator, self.constant(left), self.constant(right)) {
            (Operator::Add | Operator::Subtract, _, Some(0))
            | (Operator::Multiply | Operator::Divide, _, Some(1)) => left,
            (Operator::Add, Some(0), _) | (Operator::Multiply, Some(1), _) => right,
            (Operator::Subtract | Operator::Remainder | Operator::Greater, ..) if left == right => {
                self.number(0)
            }
            _ => {
                let range = operator.range(self.ranges[left], self.ranges[right]);
                self.add(
                    Term::Binary(operator, left, right),
                    range.map(|end| end.clamp(ANY_CELL[0], ANY_CELL[1])),
                )
            }
        }
    }

    /// Whether the result of an operation can be too large for a cell.
    pub fn may_overflow(&self, operator: Operator, left: TermId, right: TermId) -> bool {
        let [low, high] = operator.range(self.ranges[left], self.ranges[right]);
        low < ANY_CELL[0] || high > ANY_CELL[1]
    }

    pub(super) fn not(&mut self, operand: TermId) -> TermId {
        let [low, high] = self.ranges[operand];
        self.add(Term::Not(operand), [i64::from(low == 0 && high == 0), i64::from(low <= 0 && high >= 0)])
    }

    pub(super) fn choice(&mut self, test: TermId, then: TermId, otherwise: TermId) -> TermId {
        if then == otherwise {
            return then;
        }
        let [[low, high], [least, most]] = [self.ranges[then], self.ranges[otherwise]];
        self.add(Term::Choice(test, then, otherwise), [low.min(least), high.max(most)])
    }

    /// How often each term is used in working out the roots. Each root counts once for itself.
    pub fn uses(&self, roots: &[TermId]) -> Vec<usize> {
        let mut uses = vec![0; self.terms.len()];
        for &root in roots {
            uses[root] += 1;
        }
        for (id, term) in self.terms.iter().enumerate().rev() {
            if uses[id] > 0 {
                term.operands().for_each(|operand| uses[operand] += 1);
            }
        }
        uses
    }

    /// The terms that a root depends on, itself included, in the order in which they can be worked out.
    pub fn live(&self, root: TermId) -> impl Iterator<Item = (TermId, Term)> {
        let uses = self.uses(&[root]);
        self.terms.iter().copied().enumerate().filter(move |&(id, _)| uses[id] > 0)
    }
}
