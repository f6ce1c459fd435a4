//! One run of a critter, step by step.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arena::AnyGame;
use base::{Result, Stream};
use funge::{Expense, Fenced, Halt, Machine, Pointer, Space};
use games::position::Line;
use search::{Agent, Bot, BotFactory};

use super::bot::CritterBot;
use super::observer::{Observer, describe_halt};
use super::program::Critter;
use crate::picture::{Arrow, Frame, Picture, View};

const MAX_FRAMES: usize = 1200;
/// The most pointers, and the most cells of the stack, in a frame.
const MAX_SHOWN: usize = 16;

#[derive(Default)]
struct Recording {
    frames: Vec<Frame>,
    /// How many tokens the critter has left.
    tokens: u64,
    /// How the run ended, once it has.
    ending: Option<&'static str>,
}

/// Gives a bot whose first run is recorded.
struct Recorder {
    critter: Critter,
    recording: Mutex<Recording>,
}

impl Recorder {
    fn recording(&self) -> MutexGuard<'_, Recording> {
        self.recording.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the recording unless it has ended. A scorer runs many times in a turn, and only its first run is kept.
    fn record(&self, change: impl FnOnce(&mut Recording)) {
        let mut recording = self.recording();
        if recording.ending.is_none() {
            change(&mut recording);
        }
    }

    fn frame(&self, machine: &Machine<Fenced>, tokens: u64) -> Frame {
        let pointers = std::iter::once(&machine.pointer).chain(&machine.waiting).take(MAX_SHOWN);
        let arrow =
            |pointer: &Pointer| Arrow { cell: self.critter.cell_at(pointer.position), delta: pointer.delta };
        let instruction = machine.space.get(machine.pointer.position);
        Frame {
            pointers: pointers.map(arrow).collect(),
            stack: machine.pointer.stack.iter().rev().take(MAX_SHOWN).copied().collect(),
            tokens,
            instruction: u8::try_from(instruction).map_or('?', char::from),
        }
    }
}

impl BotFactory for Recorder {
    fn begin(&self, seat: usize) -> Result<Box<dyn Bot + '_>> {
        Ok(Box::new(CritterBot::new(&self.critter, seat, self)))
    }
}

impl Observer for &Recorder {
    fn step(&mut self, machine: &Machine<Fenced>) {
        self.record(|recording| {
            recording.frames.push(self.frame(machine, recording.tokens));
            if recording.frames.len() == MAX_FRAMES {
                recording.ending = Some("went on");
            }
        });
    }

    fn spend(&mut self, _: Option<Expense>, _: u64, left: u64) {
        self.record(|recording| recording.tokens = left);
    }

    fn halt(&mut self, halt: Halt) {
        self.record(|recording| recording.ending = Some(describe_halt(halt)));
    }
}

/// The critter's first run in the position at the end of `line`.
pub fn picture(critter: &Critter, arena: &dyn AnyGame, line: &Line) -> Result<Picture> {
    let recording = Recording { tokens: critter.tokens_at_birth(), ..Recording::default() };
    let recorder = Arc::new(Recorder { critter: critter.clone(), recording: Mutex::new(recording) });
    let choice = arena.choose(line, &Agent::bot(recorder.clone()), &mut Stream::new(1).rng())?;
    let Recording { frames, ending, .. } = std::mem::take(&mut *recorder.recording());
    let chosen = arena.position(line)?.legal()?.into_iter().find(|&(legal, _)| Some(legal) == choice);
    let view = View::Critter {
        side: critter.code.side,
        code: critter.code.rows().concat(),
        frames,
        ending: ending.unwrap_or("had no choice"),
        chosen: chosen.map(|(_, name)| name),
    };
    Ok(view.titled("One run of the critter, on the position beside it"))
}
