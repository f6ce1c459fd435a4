//! Ctrl-C and requests to terminate.

use std::sync::atomic::{AtomicBool, Ordering};

use base::{Error, Result};

/// While this is set, a signal ends the program at once.
static STOP: AtomicBool = AtomicBool::new(true);

pub fn install() -> Result<()> {
    let handler = || {
        if STOP.swap(true, Ordering::Relaxed) {
            lab::gtp::kill_all();
            std::process::exit(130);
        }
    };
    ctrlc::set_handler(handler).map_err(|error| Error::fault(format!("cannot catch Ctrl-C: {error}")))
}

/// From now on the first signal only sets this flag, so that a run can end cleanly.
pub fn stop_flag() -> &'static AtomicBool {
    STOP.store(false, Ordering::Relaxed);
    &STOP
}
