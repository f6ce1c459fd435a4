//! Tracing: running a scorer once on unknown inputs, to find the formula that it computes.
//!
//! Where the way depends on an input, both ways are followed and their results joined. Code that writes to its space,
//! draws lots, reads a cell that it has computed from the board, or goes too many ways is left to the interpreter.

use funge::meter::Meter;
use funge::{BLANK, Cell, Expense};

use super::code::Code;
use super::formula::{ANY_CELL, Formula, Operator, Term, TermId};
use super::rules::{Mode, Rules};
use super::sight::Fact;
use super::world::World;

/// Tracing gives up after this many forks, or this many instructions on all ways together.
const MAX_FORKS: usize = 24;
const MAX_INSTRUCTIONS: usize = 8000;

/// What a run comes to, each as a term.
#[derive(Clone, Copy)]
pub struct Outcome {
    /// The top of the stack, however the run stops.
    pub score: TermId,
    /// The same as long as nothing overflows.
    pub usual_score: TermId,
    /// 1 if the run stops of its own accord, and 0 if it dies.
    pub finishes: TermId,
    pub tokens_spent: TermId,
}

pub struct Trace {
    pub formula: Formula,
    pub outcome: Outcome,
    /// Whether some way dies for want of tokens, or of an instruction.
    pub can_starve: bool,
}

/// Steps east, south, west and north. A right turn is the next.
const HEADINGS: [[isize; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
const EAST: usize = 0;
const SOUTH: usize = 1;
const WEST: usize = 2;
const NORTH: usize = 3;

/// The pointer on one way through the code.
#[derive(Clone)]
struct Way {
    position: [isize; 2],
    heading: usize,
    stack: Vec<TermId>,
    meter: Meter,
    instructions: u64,
}

/// What an instruction leads to.
enum Step {
    Onward,
    /// The run dies here if this term is not 0, with that outcome.
    Hazard(TermId, Outcome),
    End(Outcome),
}

struct Tracer<'a> {
    code: &'a Code,
    rules: &'a Rules,
    world: &'a World,
    /// How far the fence is from the origin, on each axis.
    reach: [Cell; 2],
    formula: Formula,
    forks: usize,
    instructions: usize,
    can_starve: bool,
}

impl Trace {
    /// The trace of a scorer in two dimensions, if it has one.
    pub(super) fn of(code: &Code, rules: &Rules, world: &World, reach: [Cell; 2]) -> Option<Self> {
        if rules.mode != Mode::Scorer || code.dimensions != 2 || rules.mirrored {
            return None;
        }
        let formula = Formula::with_capacity(code.bytes.iter().filter(|&&byte| byte != b' ').count());
        let mut tracer =
            Tracer { code, rules, world, reach, formula, forks: 0, instructions: 0, can_starve: false };
        let stack = Fact::on_stack(rules).map(|fact| tracer.fact(fact)).collect();
        let meter = Meter::new(rules.prices(), rules.tokens);
        let outcome =
            tracer.follow(Way { position: [0, 0], heading: EAST, stack, meter, instructions: 0 })?;
        Some(Self { formula: tracer.formula, outcome, can_starve: tracer.can_starve })
    }
}

impl Way {
    fn turn(&mut self, right_turns: usize) {
        self.heading = (self.heading + right_turns) % 4;
    }

    /// The next position, which may be beyond the code.
    fn ahead(&self) -> [isize; 2] {
        [0, 1].map(|axis| self.position[axis] + HEADINGS[self.heading][axis])
    }

    /// Moves one cell. All is blank between the code's far end and its near one, so the pointer wraps within it.
    fn advance(&mut self, side: isize) {
        self.position = self.ahead().map(|along| (along + side) % side);
    }

    /// Pushes terms if they can be paid for, and otherwise reflects.
    fn push<const N: usize>(&mut self, terms: [TermId; N]) {
        if self.meter.afford(Expense::Push(N as u64)) == Ok(true) {
            self.stack.extend(terms);
        } else {
            self.turn(2);
        }
    }
}

impl Tracer<'_> {
    fn follow(&mut self, mut way: Way) -> Option<Outcome> {
        let side = self.code.side as isize;
        let mut hazards = Vec::new();
        let mut blanks = 0;
        let end = loop {
            let instruction = self.code.bytes[(way.position[1] * side + way.position[0]) as usize];
            if instruction == b' ' {
                blanks += 1;
                if blanks > side {
                    break self.starve(&way);
                }
            } else {
                blanks = 0;
                self.instructions += 1;
                if self.instructions > MAX_INSTRUCTIONS {
                    return None;
                }
                way.instructions += 1;
                let is_impatient = self.rules.patience > 0 && way.instructions > self.rules.patience;
                if is_impatient || way.meter.tick().is_err() {
                    break self.starve(&way);
                }
                match self.execute(instruction, &mut way)? {
                    Step::Onward => {}
                    Step::Hazard(test, outcome) => hazards.push((test, outcome)),
                    Step::End(outcome) => break outcome,
                }
            }
            way.advance(side);
        };
        let join = |later: Outcome, (test, death): (TermId, Outcome)| Outcome {
            usual_score: later.usual_score,
            ..self.join(test, Outcome { usual_score: later.usual_score, ..death }, later)
        };
        Some(hazards.into_iter().rev().fold(end, join))
    }

    /// `None` if the instruction cannot be traced.
    fn execute(&mut self, instruction: u8, way: &mut Way) -> Option<Step> {
        if let Some(operator) = Operator::of_instruction(instruction) {
            return Some(self.calculate(operator, way));
        }
        match instruction {
            b'0'..=b'9' | b'a'..=b'f' => {
                way.push([self.formula.number(char::from(instruction).to_digit(16)? as Cell)]);
            }
            b'T' => way.push([self.formula.number(way.meter.tokens as Cell)]),
            b'!' => {
                let top = self.pop(way);
                way.push([self.formula.not(top)]);
            }
            b':' => {
                let top = self.pop(way);
                way.push([top, top]);
            }
            b'\\' => {
                let swapped = [self.pop(way), self.pop(way)];
                way.push(swapped);
            }
            b'g' => {
                let [y, x] = [self.pop(way), self.pop(way)].map(|term| self.formula.constant(term));
                way.push([self.read(x?, y?)?]);
            }
            b'$' => _ = way.stack.pop(),
            b'n' => way.stack.clear(),
            b'z' => {}
            b'>' => way.heading = EAST,
            b'v' => way.heading = SOUTH,
            b'<' => way.heading = WEST,
            b'^' => way.heading = NORTH,
            b']' => way.turn(1),
            b'r' => way.turn(2),
            b'[' => way.turn(3),
            b'#' => {
                // At the edge of the code it jumps over a blank.
                if way.ahead().iter().all(|along| (0..self.code.side as isize).contains(along)) {
                    way.position = way.ahead();
                }
            }
            b'_' | b'|' => {
                let headings = if instruction == b'_' { [WEST, EAST] } else { [NORTH, SOUTH] };
                let test = self.pop(way);
                return self.branch(way, &[(test, headings[0])], headings[1]);
            }
            b'w' => {
                let [right, left] = [self.pop(way), self.pop(way)];
                let is_greater = self.formula.binary(Operator::Greater, left, right);
                let is_less = self.formula.binary(Operator::Greater, right, left);
                let turns = [(is_greater, (way.heading + 1) % 4), (is_less, (way.heading + 3) % 4)];
                return self.branch(way, &turns, way.heading);
            }
            b'@' | b'M' => return Some(Step::End(self.stop(way, true))),
            _ => return None,
        }
        Some(Step::Onward)
    }

    fn calculate(&mut self, operator: Operator, way: &mut Way) -> Step {
        let [right, left] = [self.pop(way), self.pop(way)];
        let step = if self.formula.may_overflow(operator, left, right) {
            Step::Hazard(
                self.formula.add(Term::Overflows(operator, left, right), [0, 1]),
                self.stop(way, false),
            )
        } else {
            Step::Onward
        };
        way.push([self.formula.binary(operator, left, right)]);
        step
    }

    /// Takes the heading of the first test that is not 0, and failing that `otherwise`.
    fn branch(&mut self, way: &mut Way, tests: &[(TermId, usize)], otherwise: usize) -> Option<Step> {
        let mut open = Vec::new();
        way.heading = otherwise;
        for &(test, heading) in tests {
            match self.formula.range(test) {
                [0, 0] => {}
                [low, high] if low > 0 || high < 0 => {
                    way.heading = heading;
                    break;
                }
                _ => open.push((test, heading)),
            }
        }
        if open.is_empty() {
            return Some(Step::Onward);
        }
        self.forks += open.len();
        if self.forks > MAX_FORKS {
            return None;
        }
        let mut outcome = self.follow_heading(way, way.heading)?;
        for (test, heading) in open {
            let taken = self.follow_heading(way, heading)?;
            outcome = self.join(test, taken, outcome);
        }
        Some(Step::End(outcome))
    }

    fn follow_heading(&mut self, from: &Way, heading: usize) -> Option<Outcome> {
        let mut way = Way { heading, ..from.clone() };
        way.advance(self.code.side as isize);
        self.follow(way)
    }

    fn join(&mut self, test: TermId, then: Outcome, otherwise: Outcome) -> Outcome {
        let mut choose = |part: fn(Outcome) -> TermId| self.formula.choice(test, part(then), part(otherwise));
        Outcome {
            score: choose(|outcome| outcome.score),
            usual_score: choose(|outcome| outcome.usual_score),
            finishes: choose(|outcome| outcome.finishes),
            tokens_spent: choose(|outcome| outcome.tokens_spent),
        }
    }

    fn stop(&mut self, way: &Way, finishes: bool) -> Outcome {
        let score = way.stack.last().copied().unwrap_or_else(|| self.formula.number(0));
        Outcome {
            score,
            usual_score: score,
            finishes: self.formula.number(finishes.into()),
            tokens_spent: self.formula.number((self.rules.tokens - way.meter.tokens) as Cell),
        }
    }

    fn starve(&mut self, way: &Way) -> Outcome {
        self.can_starve = true;
        self.stop(way, false)
    }

    fn pop(&mut self, way: &mut Way) -> TermId {
        way.stack.pop().unwrap_or_else(|| self.formula.number(0))
    }

    fn fact(&mut self, fact: Fact) -> TermId {
        let range = match fact {
            Fact::Place(0) if self.world.is_grid => [0, self.world.width as i64],
            // A move without a cell is known by its index.
            Fact::Place(_) | Fact::Replies => [0, u16::MAX.into()],
            Fact::Gain => ANY_CELL,
        };
        self.formula.add(Term::Fact(fact), range)
    }

    /// What `g` finds at a position.
    fn read(&mut self, x: Cell, y: Cell) -> Option<TermId> {
        if self.rules.relative_reads {
            return None;
        }
        let world = self.world;
        if x < 0 || y < 0 {
            let in_code =
                self.code.get([x.saturating_add(self.reach[0]), y.saturating_add(self.reach[1]), 0, 0]);
            return Some(self.formula.number(in_code.map_or(BLANK, Cell::from)));
        }
        let (column, row) = (x as usize, y as usize);
        let place = row * world.view_width + column;
        if column < world.view_width && place < world.views.places() {
            return Some(self.formula.add(Term::Place(place), self.range_of_place(place)));
        }
        let is_in_row_of_facts =
            self.rules.has_move_views() && row == world.view_height() && x <= self.reach[0];
        Some(match Fact::ALL.get(column).filter(|_| is_in_row_of_facts) {
            Some(&fact) if fact.is_told(self.rules) => self.fact(fact),
            Some(_) => self.formula.number(0),
            None => self.formula.number(BLANK),
        })
    }

    fn range_of_place(&self, place: usize) -> [i64; 2] {
        let world = self.world;
        let may_be_a_count =
            if self.rules.window > 0 { world.pieces < world.cells } else { place >= world.pieces };
        if may_be_a_count {
            return ANY_CELL;
        }
        let symbols =
            world.symbols.iter().flatten().chain((self.rules.window > 0).then_some(&world.off_board));
        symbols.fold([i64::MAX, i64::MIN], |[low, high], &symbol| {
            [low.min(symbol.into()), high.max(symbol.into())]
        })
    }
}
