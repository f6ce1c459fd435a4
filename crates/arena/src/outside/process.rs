//! An outside program's process. Nothing that it does can block us for longer than its time limit.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, ExitStatus};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use base::Cancel;

use super::program::Program;

/// A longer line comes in pieces, and a player that answers with more is flooding.
const MAX_REPLY_BYTES: usize = 1 << 16;
/// More than this on the error stream during one command is a flood.
const MAX_STDERR_BYTES: u64 = 1 << 20;
/// How long a program gets to quit when it is told to, or to finish dying.
const GRACE: Duration = Duration::from_millis(200);
/// Many a bot never notices that its input has ended, and tuning starts one for every game.
const GRACE_AT_THE_END_OF_INPUT: Duration = Duration::from_millis(50);
/// How often a wait for the engine looks at the cancel token.
const POLL: Duration = Duration::from_millis(50);
/// So many of the last bytes of the error stream are kept, and so many of their lines are shown.
const LAST_BYTES: usize = 600;
const LAST_LINES: usize = 3;

/// The process groups of the engines that are running.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());
/// Is read by whoever starts or ends a process.
static GATE: RwLock<()> = RwLock::new(());

/// Ends every outside program, for a program that is about to exit without unwinding.
///
/// Work that uses one then blocks for ever, so that nothing starts another or records the kill as a crash.
pub fn kill_all() {
    std::mem::forget(GATE.write());
    for leader in RUNNING.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
        kill_group(leader);
    }
}

/// Kills an engine, and any programs that it started.
#[cfg_attr(not(unix), expect(unused_variables))]
fn kill_group(leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(leader as i32) {
        // It may have gone already.
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

/// What went wrong, as the end of a sentence about the engine.
pub type EngineError = &'static str;

pub const CRASHED: EngineError = "crashed";
pub const OUT_OF_TIME: EngineError = "ran out of time";
pub const FLOODED_STDERR: EngineError = "flooded its error stream";
const FLOODED: EngineError = "flooded its output";

/// A running program. Each of its three streams has a thread, so that none can block the caller.
pub struct Process {
    child: Child,
    /// Its input, until that is closed.
    commands: Option<SyncSender<String>>,
    lines: Receiver<String>,
    stderr: Arc<StderrLog>,
    /// The thread that fills `stderr`. It ends when the error stream does.
    listener: JoinHandle<()>,
    /// Whether the engine has flooded its error stream since this was last cleared.
    pub has_flooded: bool,
    /// What it is told before its input is closed.
    pub farewell: Option<&'static str>,
}

/// A player's processes between games. So it has as many as it has ever had seats in play at once.
#[derive(Default)]
pub struct Idle(Mutex<Vec<Process>>);

impl Idle {
    pub fn take(&self) -> Option<Process> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    pub fn keep(&self, process: Option<Process>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(process);
    }
}

/// What an engine has written to its error stream.
#[derive(Default)]
struct StderrLog {
    length: AtomicU64,
    tail: Mutex<Vec<u8>>,
}

impl StderrLog {
    /// Reads the stream to its end, and keeps only the last bytes.
    fn follow(&self, mut stream: ChildStderr) {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = stream.read(&mut buffer) {
            self.length.fetch_add(length as u64, Ordering::Relaxed);
            let mut tail = self.tail.lock().unwrap_or_else(PoisonError::into_inner);
            tail.extend(&buffer[length.saturating_sub(LAST_BYTES)..length]);
            let excess = tail.len().saturating_sub(LAST_BYTES);
            tail.drain(..excess);
        }
    }

    fn length(&self) -> u64 {
        self.length.load(Ordering::Relaxed)
    }

    /// The last few lines, joined into one.
    fn last_lines(&self) -> String {
        let tail = base::text::decode(&self.tail.lock().unwrap_or_else(PoisonError::into_inner));
        let lines: Vec<&str> = tail.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines[lines.len().saturating_sub(LAST_LINES)..].join(" / ").replace(char::is_control, " ")
    }
}

/// Starts a thread that writes to the engine whatever is sent on the returned channel.
fn spawn_writer(mut stdin: ChildStdin) -> SyncSender<String> {
    let (sender, receiver) = sync_channel::<String>(4);
    std::thread::spawn(move || {
        for line in receiver {
            if stdin.write_all(line.as_bytes()).is_err() {
                break;
            }
        }
    });
    sender
}

/// Starts a thread that sends the engine's lines, trimmed, on the returned channel.
fn spawn_reader(stdout: ChildStdout) -> Receiver<String> {
    let (sender, receiver) = sync_channel(64);
    std::thread::spawn(move || {
        let mut stdout = BufReader::new(stdout);
        let mut line = Vec::new();
        while let Ok(1..) = stdout.by_ref().take(MAX_REPLY_BYTES as u64).read_until(b'\n', &mut line) {
            if sender.send(String::from_utf8_lossy(&line).trim().to_owned()).is_err() {
                break;
            }
            line.clear();
        }
    });
    receiver
}

impl Process {
    pub fn start(program: &Program) -> base::Result<Self> {
        let _gate = GATE.read();
        let mut child = program.spawn().map_err(|error| program.cannot_start(&error.to_string()))?;
        RUNNING.lock().unwrap_or_else(PoisonError::into_inner).push(child.id());
        let commands = spawn_writer(child.stdin.take().expect("the input is piped"));
        let lines = spawn_reader(child.stdout.take().expect("the output is piped"));
        let error_stream = child.stderr.take().expect("the error stream is piped");
        let stderr = Arc::new(StderrLog::default());
        let log = Arc::clone(&stderr);
        let listener = std::thread::spawn(move || log.follow(error_stream));
        Ok(Self {
            child,
            commands: Some(commands),
            lines,
            stderr,
            listener,
            has_flooded: false,
            farewell: None,
        })
    }

    /// Sentences that say how the engine ended, if it has, and what it last wrote to its error stream.
    pub fn last_words(&mut self) -> String {
        // An engine's output closes a moment before its error stream has been read and its status is known.
        let deadline = Instant::now() + GRACE;
        let mut status = self.child.try_wait().ok().flatten();
        while !(status.is_some() && self.listener.is_finished()) && Instant::now() < deadline {
            std::thread::sleep(GRACE / 50);
            status = self.child.try_wait().ok().flatten();
        }
        let mut sentences = Vec::new();
        if let Some(status) = status {
            sentences.push(format!("It ended with {status}."));
        }
        let words = self.stderr.last_lines();
        if !words.is_empty() {
            sentences.push(format!("Its last words: {words}"));
        }
        sentences.join(" ")
    }

    /// Writes to the program, and does not wait for it to read.
    pub fn tell(&self, text: String) -> Result<(), EngineError> {
        self.commands.as_ref().and_then(|commands| commands.try_send(text).ok()).ok_or(CRASHED)
    }

    /// Writes to the program, and has `read` take its answer from its lines within `limit`.
    pub fn ask<T>(
        &mut self,
        text: String,
        limit: Duration,
        cancel: &Cancel,
        read: impl FnOnce(&mut dyn FnMut() -> Result<String, EngineError>) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        let deadline = Instant::now() + limit;
        let stderr_before = self.stderr.length();
        self.tell(text)?;
        let mut length = 0;
        let answer = read(&mut || {
            let line = self.read_line(deadline, cancel)?;
            length += line.len() + 1;
            if length > MAX_REPLY_BYTES { Err(FLOODED) } else { Ok(line) }
        });
        self.has_flooded |= self.stderr.length() - stderr_before > MAX_STDERR_BYTES;
        answer
    }

    fn read_line(&self, deadline: Instant, cancel: &Cancel) -> Result<String, EngineError> {
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.lines.recv_timeout(left.min(POLL)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) if left > POLL && !cancel.is_cancelled() => {}
                Err(RecvTimeoutError::Timeout) => return Err(OUT_OF_TIME),
                Err(RecvTimeoutError::Disconnected) => return Err(CRASHED),
            }
        }
    }

    /// The program's exit status, if it ends by the deadline.
    fn wait(&mut self, deadline: Instant, cancel: &Cancel) -> Option<ExitStatus> {
        let mut pause = Duration::from_micros(20);
        loop {
            let status = self.child.try_wait().ok().flatten();
            if status.is_some() || Instant::now() >= deadline || cancel.is_cancelled() {
                return status;
            }
            std::thread::sleep(pause);
            pause = POLL.min(2 * pause);
        }
    }

    /// Whether a program whose output has closed has ended of its own accord.
    pub fn has_quit(&mut self) -> bool {
        self.wait(Instant::now() + GRACE, Cancel::never()).is_some_and(|status| status.success())
    }

    /// Waits for a program that reads nothing to end well. `last` gets its last line that is not empty.
    pub fn run_to_end(
        &mut self,
        last: &mut String,
        limit: Duration,
        cancel: &Cancel,
    ) -> Result<(), EngineError> {
        const MAX_OUTPUT_BYTES: usize = 64 << 20;
        const MAX_OUTPUT_LINES: usize = 1 << 20;
        self.commands = None;
        let deadline = Instant::now() + limit;
        let mut bytes = 0;
        let mut lines = 0;
        let mut has_ended = false;
        let mut next_look = Instant::now() + POLL;
        loop {
            match self.lines.recv_timeout(POLL.min(limit)) {
                Ok(line) => {
                    bytes += line.len();
                    lines += 1;
                    if !line.is_empty() {
                        *last = line;
                    }
                }
                Err(RecvTimeoutError::Disconnected) => break,
                // A program that has left its group is holding the output open.
                Err(RecvTimeoutError::Timeout) if has_ended => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if !has_ended && Instant::now() >= next_look {
                next_look = Instant::now() + POLL;
                has_ended = matches!(self.child.try_wait(), Ok(Some(_)));
                if has_ended {
                    // The programs that it started may be holding its output open.
                    kill_group(self.child.id());
                }
            }
            if bytes > MAX_OUTPUT_BYTES || lines > MAX_OUTPUT_LINES {
                return Err(FLOODED);
            } else if Instant::now() >= deadline && !has_ended || cancel.is_cancelled() {
                return Err(OUT_OF_TIME);
            }
        }
        let status = self.wait(deadline, cancel).ok_or(OUT_OF_TIME)?;
        if status.success() { Ok(()) } else { Err(CRASHED) }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Whatever it does, it is about to be killed.
        let is_told = self.farewell.is_some_and(|farewell| self.tell(farewell.to_owned()).is_ok());
        self.commands = None;
        self.wait(Instant::now() + if is_told { GRACE } else { GRACE_AT_THE_END_OF_INPUT }, Cancel::never());
        let _gate = GATE.read();
        kill_group(self.child.id());
        RUNNING.lock().unwrap_or_else(PoisonError::into_inner).retain(|&leader| leader != self.child.id());
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
