//! One run of a critter, step by step.

use std::sync::{Arc, Mutex, PoisonError};

use arena::{Arena, Mind, Player, Program};
use base::{Result, Stream};
use funge::{Expense, Fenced, Halt, Machine, Space};
use games::position::Line;

use super::Critter;
use super::life::{Life, Observer};
use crate::picture::{Arrow, Frame, Picture, View};

const MOST_FRAMES: usize = 400;
const MOST_SHOWN: usize = 16;

#[derive(Default)]
struct Trace {
    frames: Vec<Frame>,
    tokens: u64,
    ending: Option<&'static str>,
}

struct Traced {
    critter: Critter,
    trace: Mutex<Trace>,
}

impl Traced {
    /// A scorer runs many times in a turn, and only its first run is kept.
    fn record(&self, change: impl FnOnce(&mut Trace)) {
        let mut trace = self.trace.lock().unwrap_or_else(PoisonError::into_inner);
        if trace.ending.is_none() {
            change(&mut trace);
        }
    }
}

impl Program for Traced {
    fn begin(&self, seat: usize) -> Result<Box<dyn Mind + '_>> {
        Ok(Box::new(Life::new(&self.critter, seat, self)))
    }
}

impl Observer for &Traced {
    fn step(&mut self, machine: &Machine<Fenced>) {
        self.record(|trace| {
            let pointers = [&machine.pointer].into_iter().chain(&machine.waiting).take(MOST_SHOWN);
            trace.frames.push(Frame {
                pointers: pointers
                    .map(|pointer| Arrow {
                        cell: self.critter.cell_at(pointer.position),
                        delta: pointer.delta,
                    })
                    .collect(),
                stack: machine.pointer.stack.iter().rev().take(MOST_SHOWN).copied().collect(),
                tokens: trace.tokens,
                instruction: u8::try_from(machine.space.get(machine.pointer.position))
                    .map_or('?', char::from),
            });
            trace.ending = (trace.frames.len() == MOST_FRAMES).then_some("went on");
        });
    }

    fn spend(&mut self, _: Option<Expense>, _: u64, left: u64) {
        self.record(|trace| trace.tokens = left);
    }

    fn halt(&mut self, halt: Halt) {
        self.record(|trace| trace.ending = Some(super::study::ending(halt)));
    }
}

pub fn picture(critter: &Critter, arena: &dyn Arena, line: &Line) -> Result<Picture> {
    let trace = Mutex::new(Trace { tokens: critter.tokens_at_birth(), ..Trace::default() });
    let traced = Arc::new(Traced { critter: critter.clone(), trace });
    arena.choose(line, &Player::Program(traced.clone()), &mut Stream::new(1).rng())?;
    let Trace { frames, ending, .. } =
        std::mem::take(&mut *traced.trace.lock().unwrap_or_else(PoisonError::into_inner));
    let view = View::Critter {
        side: critter.code.side,
        code: critter.code.rows().concat(),
        frames,
        ending: ending.unwrap_or("had no choice"),
    };
    Ok(view.titled("One run of the critter, on the position beside it"))
}
