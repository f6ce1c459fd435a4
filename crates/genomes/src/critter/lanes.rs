//! A formula compiled to work on many moves at once, one in each vector lane.

use base::simd::Simd;
use funge::Cell;

use super::formula::{Formula, Operator, Term, TermId};
use super::sight::Fact;

pub const LANES: usize = 16;
pub type Lanes = [Cell; LANES];

/// One operation on registers. Its result goes to the next free register.
#[derive(Clone, Copy)]
enum Operation {
    Binary(Operator, u32, u32),
    /// The first register, plus the second times a number. Most of a bred formula is a sum of such terms.
    AddMultiple(u32, u32, Cell),
    Overflows(Operator, u32, u32),
    Not(u32),
    Choice(u32, u32, u32),
}

/// The registers hold the places that are read, then the facts, then the numbers, and then each operation's result.
pub struct LaneProgram {
    pub places: Vec<usize>,
    pub facts: Vec<Fact>,
    numbers: Vec<Cell>,
    operations: Vec<Operation>,
    /// The register of each root.
    pub results: Vec<usize>,
    simd: Simd,
}

impl LaneProgram {
    pub fn new(formula: &Formula, roots: &[TermId]) -> Self {
        let mut uses = formula.uses(roots);
        // A multiple that is only added to something needs no operation of its own.
        let mut fused = vec![None; uses.len()];
        for id in 0..uses.len() {
            if uses[id] > 0
                && let Term::Binary(operator @ (Operator::Add | Operator::Subtract), sum, product) =
                    formula.term(id)
                && let Term::Binary(Operator::Multiply, factor, number) = formula.term(product)
                && let Some(times) = formula.constant(number)
                && uses[product] == 1
            {
                uses[product] = 0;
                uses[number] -= 1;
                fused[id] =
                    Some((sum, factor, if operator == Operator::Add { times } else { times.wrapping_neg() }));
            }
        }
        let mut order: Vec<TermId> = (0..uses.len()).filter(|&id| uses[id] > 0).collect();
        order.sort_by_key(|&id| match formula.term(id) {
            Term::Place(_) => 0,
            Term::Fact(_) => 1,
            Term::Number(_) => 2,
            _ => 3,
        });
        let mut register = vec![0; uses.len()];
        for (index, &id) in order.iter().enumerate() {
            register[id] = index as u32;
        }
        let mut program = Self {
            places: Vec::new(),
            facts: Vec::new(),
            numbers: Vec::new(),
            operations: Vec::new(),
            results: roots.iter().map(|&root| register[root] as usize).collect(),
            simd: Simd::detect(),
        };
        for id in order {
            program.add(formula.term(id), fused[id], &register);
        }
        program
    }

    fn add(&mut self, term: Term, fused: Option<(TermId, TermId, Cell)>, register: &[u32]) {
        let operation = match (term, fused) {
            (Term::Place(place), _) => return self.places.push(place),
            (Term::Fact(fact), _) => return self.facts.push(fact),
            (Term::Number(number), _) => return self.numbers.push(number),
            (_, Some((sum, factor, times))) => Operation::AddMultiple(register[sum], register[factor], times),
            (Term::Binary(operator, left, right), _) => {
                Operation::Binary(operator, register[left], register[right])
            }
            (Term::Overflows(operator, left, right), _) => {
                Operation::Overflows(operator, register[left], register[right])
            }
            (Term::Not(operand), _) => Operation::Not(register[operand]),
            (Term::Choice(test, then, otherwise), _) => {
                Operation::Choice(register[test], register[then], register[otherwise])
            }
        };
        self.operations.push(operation);
    }

    /// Registers that have their numbers. The caller fills in the places and the facts before each run.
    pub fn registers(&self) -> Vec<Lanes> {
        let mut registers = vec![[0; LANES]; self.places.len() + self.facts.len()];
        registers.extend(self.numbers.iter().map(|&number| [number; LANES]));
        registers.resize(registers.len() + self.operations.len(), [0; LANES]);
        registers
    }

    pub fn run(&self, registers: &mut [Lanes]) {
        let first = registers.len() - self.operations.len();
        self.simd.run(
            #[inline(always)]
            || {
                for (index, &operation) in self.operations.iter().enumerate() {
                    registers[first + index] = apply(operation, registers);
                }
            },
        );
    }
}

#[inline(always)]
fn each_lane(left: &Lanes, right: &Lanes, operation: impl Fn(Cell, Cell) -> Cell) -> Lanes {
    let mut result = [0; LANES];
    for lane in 0..LANES {
        result[lane] = operation(left[lane], right[lane]);
    }
    result
}

/// Funge's division. Reals divide in vectors, as whole numbers do not, and hold the quotient of two cells well enough.
#[inline(always)]
fn divide(left: Cell, right: Cell) -> Cell {
    /// Adding this leaves a whole number in the low bits. A cast would saturate, one lane at a time.
    const SHIFT: f64 = (3u64 << 51) as f64;
    let quotient = (f64::from(left) / f64::from(right | Cell::from(right == 0))).trunc();
    (quotient + SHIFT).to_bits() as Cell & -Cell::from(right != 0)
}

#[inline(always)]
fn apply(operation: Operation, registers: &[Lanes]) -> Lanes {
    let at = |register: u32| &registers[register as usize];
    match operation {
        Operation::AddMultiple(sum, factor, times) => {
            each_lane(at(sum), at(factor), |sum, factor| sum.wrapping_add(factor.wrapping_mul(times)))
        }
        Operation::Binary(operator, left, right) => {
            let (left, right) = (at(left), at(right));
            match operator {
                Operator::Add => each_lane(left, right, Cell::wrapping_add),
                Operator::Subtract => each_lane(left, right, Cell::wrapping_sub),
                Operator::Multiply => each_lane(left, right, Cell::wrapping_mul),
                Operator::Divide => each_lane(left, right, divide),
                Operator::Remainder => each_lane(left, right, |a, b| {
                    a.wrapping_sub(divide(a, b).wrapping_mul(b)) & -Cell::from(b != 0)
                }),
                Operator::Greater => each_lane(left, right, |a, b| Cell::from(a > b)),
            }
        }
        Operation::Overflows(operator, left, right) => {
            let (left, right) = (at(left), at(right));
            let is_too_large = |exact: i64| Cell::from(exact != i64::from(exact as Cell));
            match operator {
                Operator::Add => each_lane(left, right, |a, b| is_too_large(i64::from(a) + i64::from(b))),
                Operator::Subtract => {
                    each_lane(left, right, |a, b| is_too_large(i64::from(a) - i64::from(b)))
                }
                Operator::Multiply => {
                    each_lane(left, right, |a, b| is_too_large(i64::from(a) * i64::from(b)))
                }
                Operator::Divide => each_lane(left, right, |a, b| Cell::from((a == Cell::MIN) & (b == -1))),
                Operator::Remainder | Operator::Greater => [0; LANES],
            }
        }
        Operation::Not(operand) => each_lane(at(operand), at(operand), |a, _| Cell::from(a == 0)),
        Operation::Choice(test, then, otherwise) => {
            let taken = each_lane(at(test), at(then), |test, then| then & -Cell::from(test != 0));
            let left =
                each_lane(at(test), at(otherwise), |test, otherwise| otherwise & -Cell::from(test == 0));
            each_lane(&taken, &left, |taken, left| taken | left)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_in_reals_is_that_of_whole_numbers() {
        let cells =
            [Cell::MIN, Cell::MIN + 1, -46_341, -7, -2, -1, 0, 1, 2, 3, 46_340, Cell::MAX - 1, Cell::MAX];
        for left in cells {
            for right in cells {
                let expected = if right == 0 { 0 } else { left.wrapping_div(right) };
                assert_eq!(divide(left, right), expected, "{left} / {right}");
            }
        }
    }
}
