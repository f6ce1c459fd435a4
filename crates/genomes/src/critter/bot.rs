//! A critter during one game. Its space and its tokens last until the game ends.

use std::cell::RefCell;

use base::{Result, Rng};
use funge::meter::Meter;
use funge::{Cell, Fenced, Halt, Machine, Space, Vector};
use search::{Bot, Observation};

use super::host::{CritterHost, NO_MOVE};
use super::observer::Observer;
use super::program::Critter;
use super::rules::Mode;
use super::sight::{Boards, Fact};
use crate::move_view::least_symmetry;

/// The most memory of one critter's stacks, in cells.
const MAX_CELLS: usize = 1 << 20;

pub struct CritterBot<'a, O> {
    critter: &'a Critter,
    seat: usize,
    machine: Machine<Fenced>,
    meter: Meter,
    /// The index of the legal move that each cell of the board stands for. It is empty when no move has a cell.
    move_at: Vec<u32>,
    /// A scorer's score for each legal move in the last turn.
    values: Vec<f64>,
    boards: Boards,
    /// How the last run ended.
    halt: Halt,
    observer: O,
}

impl<'a, O: Observer> CritterBot<'a, O> {
    pub fn new(critter: &'a Critter, seat: usize, observer: O) -> Self {
        let mut space = Fenced::new(critter.fence);
        for (row, &start) in critter.code.bytes.chunks(critter.code.side).zip(&critter.row_starts) {
            space.write_row(start, row.iter().map(|&byte| byte.into()));
        }
        let room = MAX_CELLS + space.footprint();
        let meter = Meter::new(critter.rules.prices(), critter.tokens_at_birth());
        let machine = Machine::new(space, critter.code.dimensions, room);
        Self {
            critter,
            seat,
            machine,
            meter,
            values: Vec::new(),
            move_at: Vec::new(),
            boards: Boards::default(),
            halt: Halt::Exhausted,
            observer,
        }
    }

    /// Writes these values at the origin of the critter's space, in rows of this width.
    fn write(&mut self, width: usize, count: usize, value: impl Fn(usize) -> Cell) {
        for (y, first) in (0..count).step_by(width).enumerate() {
            self.machine.space.write_row([0, y as Cell, 0, 0], (first..count.min(first + width)).map(&value));
        }
    }

    fn write_board(&mut self, cells: &[games::Cell]) {
        let (world, seat) = (&*self.critter.world, self.seat);
        self.write(world.width, cells.len(), world.shown(cells, seat));
    }

    /// Writes a move's view, and under it the facts about the move.
    fn write_view(&mut self, value: impl Fn(usize) -> Cell, fact: impl Fn(Fact) -> Cell) {
        let world = &*self.critter.world;
        self.write(world.view_width, world.views.places(), value);
        if self.critter.code.dimensions > 1 {
            self.machine.space.write_row([0, world.view_height() as Cell, 0, 0], Fact::ALL.map(fact));
        }
    }

    /// Runs the machine until it halts, and returns the move that the critter named.
    fn run(&mut self, legal_moves: usize, rng: &mut Rng) -> Option<usize> {
        let Self { critter, machine, meter, move_at, halt, observer, .. } = self;
        let patience = if critter.rules.patience == 0 { u64::MAX } else { critter.rules.patience };
        let observer = RefCell::new(observer);
        let mut host = CritterHost {
            critter,
            meter: meter.clone(),
            move_at,
            legal_moves,
            rng,
            patience,
            idle: 0,
            chosen: None,
            observer: &observer,
        };
        let before_each_step = |machine: &Machine<Fenced>| {
            if size_of::<O>() > 0 {
                observer.borrow_mut().step(machine);
            }
            true
        };
        *halt = machine.run_while(&mut host, before_each_step).unwrap_or(Halt::Exhausted);
        observer.borrow_mut().halt(*halt);
        *meter = host.meter;
        host.chosen
    }

    fn take_turn(&mut self, observation: &Observation<'_>, rng: &mut Rng) -> Option<usize> {
        let rules = &self.critter.rules;
        let mut boards = std::mem::take(&mut self.boards);
        boards.look(rules, observation);
        if !rules.has_move_views() {
            self.write_board(boards.of(0));
        }
        let chosen = match rules.mode {
            Mode::Mover => self.name_move(observation, rng),
            Mode::Scorer => Some(self.best_scored(observation, &boards, rng)),
        };
        self.boards = boards;
        chosen
    }

    /// Takes a turn on a board in which each place shows the cell `sources[place]`.
    fn take_turn_on(
        &mut self,
        sources: &[usize],
        observation: &Observation<'_>,
        rng: &mut Rng,
    ) -> Option<usize> {
        let cells: Vec<_> = sources.iter().map(|&source| observation.cells[source]).collect();
        let place_of = |cell: usize| sources.iter().position(|&source| source == cell);
        let targets: Vec<_> = observation.targets.iter().map(|target| target.and_then(place_of)).collect();
        self.take_turn(&Observation { cells: &cells, targets: &targets, ..*observation }, rng)
    }

    /// Fills `move_at`. Where several moves have one cell, it stands for the first.
    fn map_moves(&mut self, targets: &[Option<usize>]) {
        let world = &self.critter.world;
        self.move_at.clear();
        if targets.iter().any(Option::is_some) {
            self.move_at.resize(world.width * world.height, NO_MOVE);
        }
        for (index, &target) in targets.iter().enumerate().rev() {
            let Some(cell) = target else { continue };
            if world.has_gravity {
                for slot in self.move_at.iter_mut().skip(cell % world.width).step_by(world.width) {
                    *slot = index as u32;
                }
            } else {
                self.move_at[cell] = index as u32;
            }
        }
    }

    /// Runs a mover once. `None` is a forfeit.
    fn name_move(&mut self, observation: &Observation<'_>, rng: &mut Rng) -> Option<usize> {
        self.map_moves(observation.targets);
        self.machine.restart(self.critter.fence.least);
        self.machine.pointer.stack.extend(&self.critter.first_stack);
        self.run(observation.legal.len(), rng)
    }

    /// Runs a scorer on a stack, and returns the top of what it leaves, however it stops.
    fn score(&mut self, stack: impl IntoIterator<Item = Cell>, offset: Vector, rng: &mut Rng) -> Cell {
        self.meter = Meter::new(self.critter.rules.prices(), self.critter.rules.tokens);
        self.machine.restart(self.critter.fence.least);
        self.machine.pointer.stack.extend(stack);
        self.machine.pointer.offset = offset;
        self.run(0, rng);
        self.machine.pointer.peek()
    }

    /// Its answer to these inputs, as [`super::answers::of`] describes it.
    pub fn answer(&mut self, inputs: &[Cell], rng: &mut Rng) -> Option<Cell> {
        let rules = &self.critter.rules;
        if !rules.has_move_views() {
            return Some(self.score(inputs.iter().rev().copied(), Vector::default(), rng));
        }
        self.write_view(|place| inputs[place], |_| 0);
        let top = self.score(Fact::on_stack(rules).map(|_| 0), Vector::default(), rng);
        matches!(self.halt, Halt::Quit(_) | Halt::Answered).then_some(top)
    }

    /// Runs a scorer on the legal move with this index.
    #[inline]
    fn score_move(
        &mut self,
        observation: &Observation<'_>,
        boards: &Boards,
        index: usize,
        rng: &mut Rng,
    ) -> Cell {
        let Critter { world, rules, .. } = self.critter;
        let target = observation.targets[index];
        let fact = |fact: Fact| if fact.is_told(rules) { fact.of(world, observation, index) } else { 0 };
        if rules.has_move_views() {
            let (sources, shown) = (world.views.sources(target), world.shown(boards.of(index), self.seat));
            self.write_view(|place| shown(sources[place].into()), fact);
        }
        let offset = match target.map(|cell| world.views.turned_cell(cell)) {
            _ if !rules.relative_reads => [0, 0],
            _ if rules.window > 0 => [rules.window; 2],
            Some(cell) => [cell % world.width, cell / world.width],
            None => [index, 0],
        };
        self.score(Fact::on_stack(rules).map(fact), [offset[0] as Cell, offset[1] as Cell, 0, 0], rng)
    }

    fn best_scored(&mut self, observation: &Observation<'_>, boards: &Boards, rng: &mut Rng) -> usize {
        let random_bits = rng.bits() as u32;
        self.values.clear();
        for index in 0..observation.targets.len() {
            let score = self.score_move(observation, boards, index, rng);
            self.values.push(score.into());
        }
        search::any_best(&self.values, random_bits)
    }
}

impl<O: Observer> Bot for CritterBot<'_, O> {
    fn wants_landings(&self) -> bool {
        self.critter.rules.has_move_views()
    }

    fn values(&self) -> &[f64] {
        &self.values
    }

    fn choose(&mut self, observation: &Observation<'_>, rng: &mut Rng) -> Result<Option<usize>> {
        let Critter { world, rules, .. } = self.critter;
        self.values.clear();
        // A forced pass is no move, and one move needs no score.
        if observation.legal.len() == 1 && (observation.targets[0].is_none() || rules.mode == Mode::Scorer) {
            return Ok(Some(0));
        }
        Ok(if rules.mirrored {
            let sources: Vec<usize> = (0..world.cells).map(|cell| world.mirror(cell)).collect();
            self.take_turn_on(&sources, observation, rng)
        } else if world.mover_symmetries.is_empty() || rules.blind {
            self.take_turn(observation, rng)
        } else {
            self.take_turn_on(least_symmetry(&world.mover_symmetries, observation.cells), observation, rng)
        })
    }
}

#[cfg(test)]
mod tests {
    use base::Stream;
    use games::Game;
    use games::in_a_row::TicTacToe;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::code::Code;
    use super::super::rules::Rules;
    use super::*;

    /// The tokens left and the stack after one run. As in the original's tests, the code is a single row.
    fn run(text: &str, rules: Rules) -> (u64, Vec<Cell>) {
        let side = text.len();
        let code =
            Code::from_fn(2, side, |[x, y, ..]| if y == 0 { text.as_bytes()[x as usize] } else { b' ' });
        let critter = Critter::new(code, rules, TicTacToe::default().description()).unwrap();
        let mut bot = CritterBot::new(&critter, 0, ());
        bot.meter.tokens = rules.tokens - side as u64;
        bot.machine.restart(critter.fence.least);
        bot.machine.pointer.stack.extend(&critter.first_stack);
        bot.run(1, &mut Stream::new(1).rng());
        (bot.meter.tokens, bot.machine.pointer.stack)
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
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(500) })]

        #[test]
        fn free_pushes_and_repeats_cannot_hang_it(text in "([ -~]|ff\\*:\\*|[kt{}ujx]){1,10}") {
            let rules = Rules { tokens: 500, push_cost: 0, repeat_cost: 0, thread_cost: 0, ..Rules::default() };
            let (tokens, stack) = run(&text, rules);
            prop_assert!(tokens < 500 && stack.len() <= 2 * MAX_CELLS);
        }
    }
}
