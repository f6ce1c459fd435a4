//! The interpreter's host during one run of a critter: it charges tokens, and adds three instructions.
//!
//! `M` pops a row and a column and plays there, or reflects if that is not legal. `N` plays the nearest legal move.
//! `T` pushes the number of tokens left.

use std::cell::RefCell;

use base::Rng;
use funge::meter::Meter;
use funge::{Cell, Expense, Halt, Host, Pointer};

use super::observer::Observer;
use super::program::Critter;
use super::rules::Mode;
use super::world::World;

/// In `move_at`, a cell on which no legal move is played.
pub const NO_MOVE: u32 = u32::MAX;
/// In `move_at`, such a cell that the critter has tried in this run.
const TRIED: u32 = NO_MOVE - 1;

pub struct CritterHost<'a, 'o, O> {
    pub critter: &'a Critter,
    pub meter: Meter,
    /// The index of the legal move that each cell stands for. If this is empty, the critter names that index itself.
    pub move_at: &'a mut [u32],
    pub legal_moves: usize,
    pub rng: &'a mut Rng,
    /// The limit on `idle`.
    pub patience: u64,
    /// How many instructions have run since a new cell was tried.
    pub idle: u64,
    /// The index of the legal move that the critter has named.
    pub chosen: Option<usize>,
    pub observer: &'a RefCell<&'o mut O>,
}

impl<O: Observer> CritterHost<'_, '_, O> {
    /// The legal move at these coordinates, if there is one.
    fn try_move(&mut self, x: Cell, y: Cell) -> Option<usize> {
        let Critter { world, rules, .. } = self.critter;
        let place = |along: Cell, side: usize| {
            if rules.wrap_moves {
                along.checked_rem_euclid(side as Cell).map(|along| along as usize)
            } else {
                usize::try_from(along).ok().filter(|&along| along < side)
            }
        };
        if self.move_at.is_empty() {
            return place(x, self.legal_moves);
        }
        let cell = place(y, world.height)? * world.width + place(x, world.width)?;
        match self.move_at[cell] {
            NO_MOVE => {
                self.move_at[cell] = TRIED;
                self.idle = 0;
                None
            }
            TRIED => None,
            index => Some(index as usize),
        }
    }

    /// The legal move nearest to these coordinates, taken modulo the board. Of equally near moves it is the first.
    fn nearest_move(&self, x: Cell, y: Cell) -> usize {
        let World { width, height, .. } = *self.critter.world;
        let column = x.rem_euclid(width as Cell) as usize;
        let row = y.rem_euclid(height as Cell) as usize;
        let squared_distance =
            |cell: usize| (cell % width).abs_diff(column).pow(2) + (cell / width).abs_diff(row).pow(2);
        let legal = self.move_at.iter().enumerate().filter(|&(_, &index)| index < TRIED);
        match legal.min_by_key(|&(cell, _)| squared_distance(cell)) {
            Some((_, &index)) => index as usize,
            None => x.rem_euclid(self.legal_moves as Cell) as usize,
        }
    }

    /// Tells the observer what has been paid since the meter stood at `before`.
    #[inline(always)]
    fn report(&self, expense: Option<Expense>, before: u64) {
        // Without an observer, not even the cell is borrowed.
        if size_of::<O>() > 0 {
            self.observer.borrow_mut().spend(expense, before - self.meter.tokens, self.meter.tokens);
        }
    }
}

impl<O: Observer> Host for CritterHost<'_, '_, O> {
    const WRAPS: bool = false;

    #[inline(always)]
    fn tick(&mut self, _: &Pointer) -> Result<(), Halt> {
        self.idle += 1;
        if self.idle > self.patience {
            return Err(Halt::Exhausted);
        }
        let before = self.meter.tokens;
        self.meter.tick()?;
        self.report(None, before);
        Ok(())
    }

    #[inline(always)]
    fn afford(&mut self, expense: Expense) -> Result<bool, Halt> {
        let before = self.meter.tokens;
        let is_paid = self.meter.afford(expense)?;
        self.report(Some(expense), before);
        Ok(is_paid)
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
                let y = pointer.pop();
                let x = pointer.pop();
                self.chosen = self.try_move(x, y);
                if self.chosen.is_some() { Err(Halt::Answered) } else { Ok(false) }
            }
            b'N' if self.critter.rules.nearest_moves && self.legal_moves > 0 => {
                let y = pointer.pop();
                let x = pointer.pop();
                self.chosen = Some(self.nearest_move(x, y));
                Err(Halt::Answered)
            }
            b'T' => {
                let tokens = self.meter.tokens as Cell;
                let is_paid = self.afford(Expense::Push(1))?;
                if is_paid {
                    pointer.stack.push(tokens);
                }
                Ok(is_paid)
            }
            _ => Ok(false),
        }
    }
}
