//! A critter during one game. Its space and its tokens last until the game ends.

use arena::{Mind, Situation};
use base::{Result, Rng};
use funge::meter::Meter;
use funge::{Cell, Expense, Fenced, Halt, Host, Machine, Pointer, Space, Vector};

use super::Critter;
use super::rules::{Board, Mode};

/// The most memory of one critter's stacks, in cells.
const MOST_CELLS: usize = 1 << 20;
const NO_MOVE: u32 = u32::MAX;
const TRIED: u32 = NO_MOVE - 1;

/// Is told what a critter does. Breeding uses `()`, which costs nothing.
pub trait Observer {
    /// Comes before each instruction.
    #[inline(always)]
    fn step(&mut self, _machine: &Machine<Fenced>) {}

    #[inline(always)]
    fn spend(&mut self, _expense: Option<Expense>, _tokens: u64, _left: u64) {}

    #[inline(always)]
    fn halt(&mut self, _halt: Halt) {}
}

impl Observer for () {}

pub struct Life<'a, O> {
    critter: &'a Critter,
    seat: usize,
    machine: Machine<Fenced>,
    meter: Meter,
    /// The legal move that each cell of the board stands for.
    move_at: Vec<u32>,
    values: Vec<f64>,
    observer: O,
}

impl<'a, O: Observer> Life<'a, O> {
    pub fn new(critter: &'a Critter, seat: usize, observer: O) -> Self {
        let mut space = Fenced::new(critter.fence);
        for (row, &start) in critter.code.bytes.chunks(critter.code.side).zip(&critter.row_starts) {
            space.write_row(start, row.iter().map(|&byte| byte.into()));
        }
        let room = MOST_CELLS + space.footprint();
        let meter = Meter::new(critter.rules.prices(), critter.tokens_at_birth());
        Self {
            critter,
            seat,
            machine: Machine::new(space, critter.code.dimensions, room),
            meter,
            values: Vec::new(),
            move_at: Vec::new(),
            observer,
        }
    }

    fn write_board(&mut self, cells: &[games::Cell]) {
        let Critter { world, rules, .. } = self.critter;
        let mark = |content: games::Cell| {
            let (owner, kind) = ((content - 1) / world.kinds, (content - 1) % world.kinds);
            match rules.board {
                Board::Classic if content == 0 => b'.'.into(),
                Board::Classic => {
                    Cell::from(b"xoabcd"[(owner as usize + self.seat) % world.seats]) + 256 * kind
                }
                Board::Relative if content == 0 => 0,
                Board::Relative => (kind + 1) * if owner == 0 { 1 } else { -owner },
            }
        };
        let usual = [0, 1, 2].map(mark);
        for (y, row) in cells.chunks(world.width).enumerate() {
            let pieces = world.pieces.saturating_sub(y * world.width);
            let value = |(x, &content): (usize, &games::Cell)| match usual.get(content as usize) {
                _ if x >= pieces => content,
                Some(&usual) => usual,
                None => mark(content),
            };
            self.machine.space.write_row([0, y as Cell, 0, 0], row.iter().enumerate().map(value));
        }
    }

    fn run(&mut self, legal: usize, rng: &mut Rng) -> Option<usize> {
        let Self { critter, machine, meter, move_at, observer, .. } = self;
        let patience = if critter.rules.patience == 0 { u64::MAX } else { critter.rules.patience };
        let observer = std::cell::RefCell::new(observer);
        let mut keeper = Keeper {
            critter,
            meter: meter.clone(),
            move_at,
            legal,
            rng,
            patience,
            idle: 0,
            chosen: None,
            observer: &observer,
        };
        let watch = |machine: &Machine<Fenced>| {
            if size_of::<O>() > 0 {
                observer.borrow_mut().step(machine);
            }
            true
        };
        let halt = machine.run_while(&mut keeper, watch);
        observer.borrow_mut().halt(halt.unwrap_or(Halt::Exhausted));
        *meter = keeper.meter;
        keeper.chosen
    }

    fn take_turn(&mut self, situation: &Situation<'_>, rng: &mut Rng) -> Option<usize> {
        self.write_board(situation.cells);
        match self.critter.rules.mode {
            Mode::Mover => self.name_move(situation, rng),
            Mode::Scorer => Some(self.best_scored(situation, rng)),
        }
    }

    fn name_move(&mut self, situation: &Situation<'_>, rng: &mut Rng) -> Option<usize> {
        let world = &self.critter.world;
        self.move_at.clear();
        if situation.targets.iter().any(Option::is_some) {
            self.move_at.resize(world.width * world.height, NO_MOVE);
        }
        for (index, &target) in situation.targets.iter().enumerate().rev() {
            match target {
                Some(cell) if world.has_gravity => self
                    .move_at
                    .iter_mut()
                    .skip(cell % world.width)
                    .step_by(world.width)
                    .for_each(|slot| *slot = index as u32),
                Some(cell) => self.move_at[cell] = index as u32,
                None => {}
            }
        }
        self.machine.restart(self.critter.fence.least);
        self.machine.pointer.stack.extend(&self.critter.first_stack);
        self.run(situation.legal.len(), rng)
    }

    /// Runs a scorer on a stack, and returns the top of what it leaves, however it stops.
    pub fn score(&mut self, stack: impl IntoIterator<Item = Cell>, offset: Vector, rng: &mut Rng) -> Cell {
        self.meter = Meter::new(self.critter.rules.prices(), self.critter.rules.tokens);
        self.machine.restart(self.critter.fence.least);
        self.machine.pointer.stack.extend(stack);
        self.machine.pointer.offset = offset;
        self.run(0, rng);
        self.machine.pointer.peek()
    }

    fn best_scored(&mut self, situation: &Situation<'_>, rng: &mut Rng) -> usize {
        let Critter { world, rules, .. } = self.critter;
        let luck = rng.bits() as u32;
        let scores = situation.targets.iter().enumerate().map(|(index, target)| {
            let (x, y) = target.map_or((index, 0), |cell| (cell % world.width, cell / world.width));
            let from_edge = |along: usize, side: usize| along.min(side - 1 - along) as Cell;
            let distances = match target {
                Some(_) if world.is_grid => [from_edge(x, world.width), from_edge(y, world.height)],
                _ => [y as Cell, x as Cell],
            };
            let gain = rules.gain.then(|| situation.rules.gain(situation.legal[index]) as Cell);
            let replies = rules.replies.then(|| situation.rules.replies(situation.legal[index]) as Cell);
            let offset = if rules.relative_reads { [x as Cell, y as Cell, 0, 0] } else { Vector::default() };
            f64::from(self.score(replies.into_iter().chain(gain).chain(distances), offset, rng))
        });
        self.values = scores.collect();
        arena::any_best(&self.values, luck)
    }
}

impl<O: Observer> Mind for Life<'_, O> {
    fn values(&self) -> &[f64] {
        &self.values
    }

    fn choose(&mut self, situation: &Situation<'_>, rng: &mut Rng) -> Result<Option<usize>> {
        let mode = self.critter.rules.mode;
        self.values.clear();
        // A forced pass is no move, and one move needs no score.
        if situation.legal.len() == 1 && (situation.targets[0].is_none() || mode == Mode::Scorer) {
            return Ok(Some(0));
        }
        if !self.critter.rules.mirrored {
            return Ok(self.take_turn(situation, rng));
        }
        let world = &self.critter.world;
        let cells: Vec<_> =
            (0..situation.cells.len()).map(|cell| situation.cells[world.mirror(cell)]).collect();
        let targets: Vec<_> =
            situation.targets.iter().map(|target| target.map(|cell| world.mirror(cell))).collect();
        Ok(self.take_turn(&Situation { cells: &cells, targets: &targets, ..*situation }, rng))
    }
}

/// The host of one run.
struct Keeper<'a, 'o, O> {
    critter: &'a Critter,
    meter: Meter,
    /// Empty when no move has a cell. Moves then go by their number among the legal ones.
    move_at: &'a mut [u32],
    legal: usize,
    rng: &'a mut Rng,
    patience: u64,
    /// Instructions since a new cell was tried.
    idle: u64,
    chosen: Option<usize>,
    observer: &'a std::cell::RefCell<&'o mut O>,
}

impl<O: Observer> Keeper<'_, '_, O> {
    fn try_move(&mut self, x: Cell, y: Cell) -> Option<usize> {
        let Critter { world, rules, .. } = self.critter;
        let place = |along: Cell, side: usize| match rules.wrap_moves {
            true => along.checked_rem_euclid(side as Cell).map(|along| along as usize),
            false => usize::try_from(along).ok().filter(|&along| along < side),
        };
        if self.move_at.is_empty() {
            return place(x, self.legal);
        }
        let slot = &mut self.move_at[place(y, world.height)? * world.width + place(x, world.width)?];
        if *slot == NO_MOVE {
            (*slot, self.idle) = (TRIED, 0);
        }
        (*slot != TRIED).then_some(*slot as usize)
    }

    /// Of equally near moves, the first.
    fn nearest_move(&self, x: Cell, y: Cell) -> usize {
        let super::model::World { width, height, .. } = self.critter.world;
        let (column, row) = (x.rem_euclid(width as Cell) as usize, y.rem_euclid(height as Cell) as usize);
        let legal = self.move_at.iter().enumerate().filter(|&(_, &index)| index < TRIED);
        let nearest = legal.min_by_key(|(cell, _)| {
            (cell % width).abs_diff(column).pow(2) + (cell / width).abs_diff(row).pow(2)
        });
        nearest.map_or(x.rem_euclid(self.legal as Cell) as usize, |(_, &index)| index as usize)
    }

    #[inline(always)]
    fn note(&self, expense: Option<Expense>, before: u64) {
        if size_of::<O>() > 0 {
            self.observer.borrow_mut().spend(expense, before - self.meter.tokens, self.meter.tokens);
        }
    }
}

impl<O: Observer> Host for Keeper<'_, '_, O> {
    const WRAPS: bool = false;

    #[inline(always)]
    fn tick(&mut self, _: &Pointer) -> Result<(), Halt> {
        self.idle += 1;
        if self.idle > self.patience {
            return Err(Halt::Exhausted);
        }
        let before = self.meter.tokens;
        self.meter.tick().map(|()| self.note(None, before))
    }

    #[inline(always)]
    fn afford(&mut self, expense: Expense) -> Result<bool, Halt> {
        let before = self.meter.tokens;
        self.meter.afford(expense).inspect(|_| self.note(Some(expense), before))
    }

    fn wander(&mut self, _: u64) -> Result<(), Halt> {
        Err(Halt::Lost)
    }

    #[inline(always)]
    fn draw(&mut self, count: usize) -> usize {
        self.rng.below(count)
    }

    #[inline(always)]
    fn perform(&mut self, instruction: u8, pointer: &mut Pointer) -> Result<bool, Halt> {
        match instruction {
            b'M' if self.critter.rules.mode == Mode::Scorer => Err(Halt::Answered),
            b'M' => {
                let (y, x) = (pointer.pop(), pointer.pop());
                self.chosen = self.try_move(x, y);
                self.chosen.map_or(Ok(false), |_| Err(Halt::Answered))
            }
            b'N' if self.critter.rules.nearest_moves && self.legal > 0 => {
                let (y, x) = (pointer.pop(), pointer.pop());
                self.chosen = Some(self.nearest_move(x, y));
                Err(Halt::Answered)
            }
            b'T' => {
                let tokens = self.meter.tokens as Cell;
                self.afford(Expense::Push(1))
                    .inspect(|&is_paid| pointer.stack.extend(is_paid.then_some(tokens)))
            }
            _ => Ok(false),
        }
    }
}

#[cfg(test)]
mod tests {
    use base::Stream;
    use games::Game;
    use games::in_a_row::TicTacToe;
    use proptest::prelude::*;

    use super::super::code::Code;
    use super::super::rules::Rules;
    use super::*;

    /// The tokens left and the stack after one run. As in the original's tests, the code is a single row.
    fn run(text: &str, rules: Rules) -> (u64, Vec<Cell>) {
        let side = text.len();
        let code =
            Code::from_fn(2, side, |[x, y, ..]| if y == 0 { text.as_bytes()[x as usize] } else { b' ' });
        let critter = Critter::new(code, rules, TicTacToe::default().description()).unwrap();
        let mut life = Life::new(&critter, 0, ());
        life.meter.tokens = rules.tokens - side as u64;
        life.machine.restart(critter.fence.least);
        life.machine.pointer.stack.extend(&critter.first_stack);
        life.run(1, &mut Stream::new(1).rng());
        (life.meter.tokens, life.machine.pointer.stack)
    }

    #[test]
    fn the_published_token_counts_hold() {
        let rules = Rules { push_cost: 2, ..Rules::default() };
        assert_eq!(run("1jzq", Rules { tokens: 250, repeat_cost: 200, ..rules }).0, 38);
        assert_eq!(run("ak1q", Rules { tokens: 150, repeat_cost: 10, ..rules }).0, 14);
    }

    #[test]
    fn the_first_stack_tells_of_the_world() {
        let (_, stack) = run("z@", Rules::default());
        assert_eq!(stack, [3, 3, 3, 3, 2, 2, 10, 1, 1, 2, 1996, 2, 84]);
    }

    #[test]
    fn a_write_beyond_the_fence_and_an_overflow_kill() {
        for fatal in ["1ffp", ":*:*:*"] {
            assert!(run(fatal, Rules::default()).0 > 1950, "{fatal}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(500) })]

        #[test]
        fn free_pushes_and_repeats_cannot_hang_it(text in "([ -~]|ff\\*:\\*|[kt{}ujx]){1,10}") {
            let rules = Rules { tokens: 500, push_cost: 0, repeat_cost: 0, thread_cost: 0, ..Rules::default() };
            let (tokens, stack) = run(&text, rules);
            prop_assert!(tokens < 500 && stack.len() <= 2 * MOST_CELLS);
        }
    }
}
