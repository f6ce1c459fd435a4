//! Runs a whole program with input and output, within limits on steps and memory.

use std::io::{self, BufRead, Write};

use base::Rng;

use crate::{Cell, Expense, Halt, Host, Machine, Pointer, Unbounded, source};

/// The host of a stand-alone program.
pub struct Sandbox<I, O> {
    pub input: I,
    pub output: O,
    pub rng: Rng,
    /// How many steps are left. Each repeat, and each cell that is copied or searched, is one too.
    pub steps: u64,
    pub arguments: Vec<String>,
    /// The date and time, as [`Host::clock`] gives them.
    pub clock: fn() -> [Cell; 2],
    /// Why the output ended. The machine then halts with [`Halt::Answered`].
    pub failure: Option<io::Error>,
}

impl<I: BufRead, O: Write> Sandbox<I, O> {
    /// Runs a source file. Returns why the program stopped, and the pointer that ran last.
    pub fn run(&mut self, program: &[u8], dimensions: usize, max_bytes: usize) -> (Halt, Pointer) {
        let space = Unbounded::new(&source::read(program, dimensions));
        let mut machine = Machine::new(space, dimensions, max_bytes / size_of::<Cell>());
        let halt = machine.run(self);
        let halt = self.flush().err().unwrap_or(halt);
        (halt, machine.pointer)
    }

    fn flush(&mut self) -> Result<(), Halt> {
        let flushed = self.output.flush();
        self.check(flushed)
    }

    /// Halts the machine if a write has failed, and keeps the reason.
    fn check(&mut self, written: io::Result<()>) -> Result<(), Halt> {
        if let Err(error) = written {
            self.failure = Some(error);
            return Err(Halt::Answered);
        }
        Ok(())
    }

    #[inline(always)]
    fn spend(&mut self, steps: u64) -> Result<(), Halt> {
        self.steps = self.steps.checked_sub(steps).ok_or(Halt::Exhausted)?;
        Ok(())
    }

    fn take_byte_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let byte = self.input.fill_buf().ok()?.first().copied().filter(|&byte| wanted(byte))?;
        self.input.consume(1);
        Some(byte)
    }

    /// Skips to the next digits, and takes as many as fit in a cell.
    fn read_number(&mut self) -> Result<Option<Cell>, Halt> {
        while self.take_byte_if(|byte| !byte.is_ascii_digit()).is_some() {
            self.spend(1)?;
        }
        let longer = |number: Option<Cell>, digit: u8| {
            number.unwrap_or(0).checked_mul(10)?.checked_add(char::from(digit).to_digit(10)? as Cell)
        };
        let mut number = None;
        while let Some(digit) = self.take_byte_if(|byte| longer(number, byte).is_some()) {
            number = longer(number, digit);
            self.spend(1)?;
        }
        Ok(number)
    }
}

impl<I: BufRead, O: Write> Host for Sandbox<I, O> {
    const WRAPS: bool = true;

    #[inline(always)]
    fn tick(&mut self, _: &Pointer) -> Result<(), Halt> {
        self.spend(1)
    }

    #[inline(always)]
    fn afford(&mut self, expense: Expense) -> Result<bool, Halt> {
        match expense {
            Expense::Push(..=2) | Expense::Jump(_) => {}
            Expense::Push(steps) | Expense::Repeat(steps) | Expense::Thread(steps) => self.spend(steps)?,
        }
        Ok(true)
    }

    fn wander(&mut self, cells: u64) -> Result<(), Halt> {
        self.spend(cells)
    }

    fn draw(&mut self, count: usize) -> usize {
        self.rng.below(count)
    }

    fn perform(&mut self, instruction: u8, pointer: &mut Pointer) -> Result<bool, Halt> {
        let written = match instruction {
            b',' => self.output.write_all(&[pointer.pop() as u8]),
            b'.' => write!(self.output, "{} ", pointer.pop()),
            b'&' | b'~' => {
                // A prompt must show before the program waits.
                self.flush()?;
                let read = if instruction == b'&' {
                    self.read_number()?
                } else {
                    self.take_byte_if(|_| true).map(Cell::from)
                };
                pointer.stack.extend(read);
                return Ok(read.is_some());
            }
            b'(' | b')' => {
                // No fingerprint is known, but its name is taken from the stack all the same.
                let length = pointer.pop().max(0) as usize;
                pointer.stack.truncate(pointer.stack.len().saturating_sub(length));
                return Ok(false);
            }
            _ => return Ok(false),
        };
        self.check(written)?;
        Ok(true)
    }

    fn clock(&self) -> [Cell; 2] {
        (self.clock)()
    }

    fn arguments(&self) -> &[String] {
        &self.arguments
    }
}
