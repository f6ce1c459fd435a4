//! Ctrl-C, requests to terminate, and the closing of the terminal.

use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use base::{Error, Result};
use train::{Interrupt, StopReason, TIME_TO_FINISH};

use crate::output;

/// Whoever sends a signal other than Ctrl-C is not at the keyboard, and may soon kill the program.
const TIME_TO_TERMINATE: Duration = Duration::from_secs(1);
/// Programs such as `timeout` send one signal twice: to the process, and to its group.
const ECHO: Duration = Duration::from_millis(50);

/// What the first signal lets a command finish. Without any, a signal ends the program at once.
#[derive(Clone, Copy)]
pub enum Work {
    Run,
    Experiment,
}

static WORK: OnceLock<Work> = OnceLock::new();
static INTERRUPT: LazyLock<Interrupt> = LazyLock::new(Interrupt::default);
static FIRST_SIGNAL: Mutex<Option<Instant>> = Mutex::new(None);

/// Catches the signals for the rest of the process.
pub fn install() -> Result<()> {
    let cannot = |error: &dyn std::fmt::Display| Error::fault(format!("cannot catch signals: {error}"));
    ctrlc::set_handler(|| handle(StopReason::Interrupt)).map_err(|error| cannot(&error))?;
    #[cfg(unix)]
    catch_termination().map_err(|error| cannot(&error))?;
    Ok(())
}

/// From now on the first signal only raises this interrupt, so that the work can end cleanly.
pub fn stop_cleanly(work: Work) -> &'static Interrupt {
    WORK.get_or_init(|| work);
    &INTERRUPT
}

fn handle(reason: StopReason) {
    let mut first_signal = FIRST_SIGNAL.lock().unwrap_or_else(PoisonError::into_inner);
    if first_signal.is_none()
        && let Some(&work) = WORK.get()
    {
        *first_signal = Some(Instant::now());
        begin_stopping(work, reason);
        return;
    }
    let is_echo = first_signal.is_some_and(|first| first.elapsed() < ECHO);
    if !is_echo {
        arena::outside::kill_all();
        std::process::exit(130);
    }
}

/// Says what will still be finished, and raises the interrupt.
fn begin_stopping(work: Work, reason: StopReason) {
    let grace = match work {
        Work::Run if reason == StopReason::Interrupt => TIME_TO_FINISH,
        Work::Run => TIME_TO_TERMINATE,
        Work::Experiment => Duration::ZERO,
    };
    let finishing = match work {
        Work::Run => format!("saving the run and finishing its verdict, for at most {} s", grace.as_secs()),
        Work::Experiment => "saving the runs that are going on".to_owned(),
    };
    output::note(&format!("Stopping: {finishing}. A second Ctrl-C quits at once."));
    INTERRUPT.raise(reason, grace);
}

#[cfg(unix)]
fn catch_termination() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGTERM};
    let mut caught = vec![SIGTERM];
    // `nohup` protects a program by having it ignore the hangup, and a handler would undo that.
    if !is_ignored(SIGHUP) {
        caught.push(SIGHUP);
    }
    let mut signals = signal_hook::iterator::Signals::new(caught)?;
    std::thread::spawn(move || {
        for signal in &mut signals {
            handle(if signal == SIGHUP { StopReason::Hangup } else { StopReason::Terminate });
        }
    });
    Ok(())
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills in the current one.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
