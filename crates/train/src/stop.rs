//! What stops a run, and how long it may then take to pick and test its champion.

use std::fmt;
use std::sync::OnceLock;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use base::Cancel;
use serde::Serialize;

/// A run with a limit on time gets that long again to finish, and at least this long.
pub const TIME_TO_FINISH: Duration = Duration::from_secs(10);

/// Why training stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StopReason {
    /// The limit on time was reached.
    Time,
    /// The limit on generations was reached.
    Generations,
    /// The limit on training games was reached.
    Games,
    /// The fitness target was reached, and fresh games confirmed it.
    Fitness,
    /// The run was cancelled, as by Ctrl-C.
    Interrupt,
    /// The process was asked to terminate.
    Terminate,
    /// The process's terminal was closed.
    Hangup,
    /// Enough restarts reached their target of fitness.
    GoodRuns,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "its limit on time",
            Self::Generations => "its limit on generations",
            Self::Games => "its limit on games",
            Self::Fitness => "its fitness target, which fresh games confirmed",
            Self::GoodRuns => "its number of good runs",
            Self::Interrupt => "Ctrl-C",
            Self::Terminate => "a request to terminate",
            Self::Hangup => "the closing of its terminal",
        })
    }
}

/// A request from outside a run that it stop.
pub struct Interrupt {
    cancel: Cancel,
    request: OnceLock<StopRequest>,
}

#[derive(Clone, Copy)]
pub struct StopRequest {
    pub reason: StopReason,
    /// How long a run that was still training may take to finish.
    pub grace: Duration,
}

impl Default for Interrupt {
    fn default() -> Self {
        Self { cancel: Cancel::never().child(), request: OnceLock::new() }
    }
}

impl Interrupt {
    /// Cancels the stage that the run is in. Only the first request counts.
    pub fn raise(&self, reason: StopReason, grace: Duration) {
        self.request.get_or_init(|| StopRequest { reason, grace });
        self.cancel.cancel();
    }

    /// The token that a request cancels.
    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    pub fn request(&self) -> Option<StopRequest> {
        self.request.get().copied()
    }
}

/// A cancel token that a timer sets, so that no search has to read the clock.
pub struct Deadline {
    pub cancel: Cancel,
    /// Dropping it ends the timer.
    _timer: Sender<()>,
}

impl Deadline {
    /// A token that is cancelled with `parent`, or when `limit` has passed.
    pub fn new(parent: &Cancel, limit: Option<Duration>) -> Self {
        let cancel = parent.child();
        let (timer, dropped) = channel();
        match limit {
            Some(Duration::ZERO) => cancel.cancel(),
            Some(limit) => {
                let cancel = cancel.clone();
                std::thread::spawn(move || {
                    if dropped.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                        cancel.cancel();
                    }
                });
            }
            None => {}
        }
        Self { cancel, _timer: timer }
    }
}
