//! Counts a search's work against its effort.

use std::time::{Duration, Instant};

use base::Cancel;

use crate::effort::Effort;

/// The most positions between two looks at the clock.
const MAX_STRIDE: u64 = 128;
/// With no clock there is no telling how slow the rules are, but a look at the cancel token alone costs little.
const UNTIMED_STRIDE: u64 = 16;
/// The clock is read about this often, however slow the rules are.
const CLOCK_INTERVAL: Duration = Duration::from_micros(50);
/// The share of its time that a search may use. The rest is for answering, and for freeing its memory.
const USABLE_TIME: f64 = 0.98;

pub struct Meter {
    cancel: Cancel,
    effort: Effort,
    judged: u64,
    limit: u64,
    next_look: u64,
    clock: Option<Clock>,
    /// Whether the time is up or the search is cancelled.
    is_late: bool,
}

struct Clock {
    began: Instant,
    deadline: Instant,
    last_read: Instant,
    stride: u64,
}

impl Meter {
    /// Starts the clock, if the effort has a time.
    pub fn start(effort: Effort, cancel: &Cancel) -> Self {
        let clock = effort.time.map(|time| {
            let now = Instant::now();
            Clock { began: now, deadline: now + time.mul_f64(USABLE_TIME), last_read: now, stride: 1 }
        });
        let limit = effort.nodes.unwrap_or(u64::MAX);
        Self { cancel: cancel.clone(), effort, judged: 0, limit, next_look: 0, clock, is_late: false }
    }

    /// Lets the work go on until these shares of the effort's nodes and time are spent, counting from the start.
    pub fn allow(&mut self, share_of_nodes: f64, share_of_time: f64) {
        self.limit = self.effort.nodes.map_or(u64::MAX, |nodes| (nodes as f64 * share_of_nodes) as u64);
        if let (Some(clock), Some(time)) = (&mut self.clock, self.effort.time) {
            clock.deadline = clock.began + time.mul_f64(USABLE_TIME * share_of_time);
        }
        self.is_late = false;
        self.look();
    }

    #[inline(always)]
    pub fn count(&mut self, positions: u64) {
        self.judged += positions;
        if self.judged >= self.next_look {
            self.look();
        }
    }

    /// The positions counted so far.
    pub fn judged(&self) -> u64 {
        self.judged
    }

    /// Whether the search must stop at once, even within the moves of one position.
    #[inline(always)]
    pub fn is_late(&self) -> bool {
        self.is_late
    }

    /// Whether the search must go on to no further position.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.is_late || self.judged >= self.limit
    }

    /// Looks at the clock and the cancel token now.
    #[inline(never)]
    pub fn look(&mut self) {
        self.is_late |= self.cancel.is_cancelled();
        let mut stride = UNTIMED_STRIDE;
        if let Some(clock) = &mut self.clock {
            let now = Instant::now();
            self.is_late |= now >= clock.deadline;
            let is_soon = now - clock.last_read < CLOCK_INTERVAL;
            clock.stride = if is_soon { clock.stride * 2 } else { clock.stride / 2 }.clamp(1, MAX_STRIDE);
            clock.last_read = now;
            stride = clock.stride;
        }
        self.next_look = self.judged + stride;
    }
}
