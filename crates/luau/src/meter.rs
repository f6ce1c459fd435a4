//! The limits on the work and memory that interpreted rules may use.

use std::cell::Cell;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use mlua::VmState;

/// The memory of one machine.
pub const MAX_MEGABYTES: usize = 256;
/// The loop turns and calls that one call of the rules may make.
const MAX_STEPS: u64 = 250_000_000;
/// One step may be a library call that takes any time, so processor time is limited too. A busy or suspended computer
/// does not use it up, and it can only ever cause a fault, never change a result.
pub const MAX_TIME: Duration = Duration::from_secs(6);
/// The clock is read once in this many loop turns and calls.
const TICKS: u32 = 256;
/// Reading the processor time is dear, so it is done only this often.
const READING_INTERVAL: Duration = Duration::from_millis(50);

/// Measures one call of the rules.
#[derive(Default)]
pub struct Meter {
    /// Loop turns and calls since the clock was last read.
    ticks: Cell<u32>,
    /// All those before them.
    earlier_ticks: Cell<u64>,
    /// All those before this call of the rules.
    steps_at_start: Cell<u64>,
    /// When to read the processor time next.
    next_reading: Cell<Option<Instant>>,
    first_reading: Cell<Option<ThreadTime>>,
    pub limit: Cell<Duration>,
}

impl Meter {
    /// Gives the next call a fresh allowance.
    #[inline]
    pub fn restart(&self) {
        self.bank_ticks();
        self.steps_at_start.set(self.steps());
        self.next_reading.set(None);
        self.first_reading.set(None);
    }

    /// Luau's interrupt, which it calls at every loop turn and call. Fails once the allowance is used up.
    #[inline]
    pub fn tick(&self) -> Result<VmState, String> {
        let ticks = self.ticks.get() + 1;
        self.ticks.set(ticks);
        if ticks < TICKS {
            return Ok(VmState::Continue);
        }
        // After a failure the count stays up, so that every further tick fails too and `pcall` cannot carry on.
        if self.steps() - self.steps_at_start.get() > MAX_STEPS {
            let millions = MAX_STEPS / 1_000_000;
            return Err(format!("this made over {millions} million steps; is it an endless loop?"));
        }
        let now = Instant::now();
        let next_reading = self.next_reading.get().unwrap_or(now + READING_INTERVAL);
        self.next_reading.set(Some(next_reading));
        if now >= next_reading {
            let first = self.first_reading.get().unwrap_or_else(ThreadTime::now);
            self.first_reading.set(Some(first));
            if first.elapsed() > self.limit.get() {
                let seconds = self.limit.get().as_secs();
                return Err(format!("this ran for over {seconds} seconds; is it an endless loop?"));
            }
            self.next_reading.set(Some(now + READING_INTERVAL));
        }
        self.bank_ticks();
        Ok(VmState::Continue)
    }

    /// The loop turns and calls so far, in all calls of the rules.
    pub fn steps(&self) -> u64 {
        self.earlier_ticks.get() + u64::from(self.ticks.get())
    }

    #[inline]
    fn bank_ticks(&self) {
        self.earlier_ticks.set(self.steps());
        self.ticks.set(0);
    }
}
