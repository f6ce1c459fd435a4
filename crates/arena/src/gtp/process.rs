//! An engine's process. Nothing that it does can block us for longer than its time limit.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use base::Cancel;

const MAX_REPLY_BYTES: usize = 1 << 16;
/// More than this on the error stream during one command is a flood.
const MAX_STDERR_BYTES: u64 = 1 << 20;
/// How long an engine gets to quit, or to finish dying.
const GRACE: Duration = Duration::from_millis(200);
/// How often a wait for the engine looks at the cancel token.
const POLL: Duration = Duration::from_millis(50);
/// So many of the last bytes of the error stream are kept, and so many of their lines are shown.
const LAST_BYTES: usize = 600;
const LAST_LINES: usize = 3;

/// The process groups of the engines that are running.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// Ends every engine, for a program that is about to exit without unwinding.
pub fn kill_all() {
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

/// An engine's answer: `Ok` after `=`, and `Err` after `?`.
pub type Reply = Result<String, String>;

/// A running engine. Each of its three streams has a thread, so that none can block the caller.
pub struct Process {
    child: Child,
    commands: SyncSender<String>,
    lines: Receiver<String>,
    stderr: Arc<StderrLog>,
    /// The thread that fills `stderr`. It ends when the error stream does.
    listener: JoinHandle<()>,
    /// Whether the engine has flooded its error stream since this was last cleared.
    pub has_flooded: bool,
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

/// Starts a program with piped streams, as the leader of a new process group.
fn spawn(program: &Path, arguments: &[String]) -> io::Result<Child> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn()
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
    /// Starts the program that the first word names, with the rest as its arguments.
    pub fn start(words: &[String]) -> io::Result<Self> {
        let program = Path::new(&words[0]);
        let arguments = &words[1..];
        let mut child = match spawn(program, arguments) {
            Ok(child) => child,
            // Debian keeps games out of the path of scripts and of root.
            Err(error) => spawn(&Path::new("/usr/games").join(program), arguments).map_err(|_| error)?,
        };
        RUNNING.lock().unwrap_or_else(PoisonError::into_inner).push(child.id());
        let commands = spawn_writer(child.stdin.take().expect("the input is piped"));
        let lines = spawn_reader(child.stdout.take().expect("the output is piped"));
        let error_stream = child.stderr.take().expect("the error stream is piped");
        let stderr = Arc::new(StderrLog::default());
        let log = Arc::clone(&stderr);
        let listener = std::thread::spawn(move || log.follow(error_stream));
        Ok(Self { child, commands, lines, stderr, listener, has_flooded: false })
    }

    /// Sentences that say how the engine ended, if it has, and what it last wrote to its error stream.
    pub fn last_words(&mut self) -> String {
        // An engine's output closes a moment before its error stream has been read and its status is known.
        let deadline = Instant::now() + GRACE;
        let mut status = None;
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

    /// Sends a command, and waits at most `limit` for the reply.
    pub fn ask(&mut self, command: &str, limit: Duration, cancel: &Cancel) -> Result<Reply, EngineError> {
        let deadline = Instant::now() + limit;
        let stderr_before = self.stderr.length();
        self.commands.try_send(format!("{command}\n")).map_err(|_| CRASHED)?;
        let reply = self.read_reply(deadline, cancel);
        self.has_flooded |= self.stderr.length() - stderr_before > MAX_STDERR_BYTES;
        reply
    }

    /// Reads up to the empty line that ends a reply, and keeps its first line. A banner before it is skipped.
    fn read_reply(&self, deadline: Instant, cancel: &Cancel) -> Result<Reply, EngineError> {
        let mut length = 0;
        let mut next_line = || {
            let line = self.read_line(deadline, cancel)?;
            length += line.len() + 1;
            if length > MAX_REPLY_BYTES { Err("flooded its output") } else { Ok(line) }
        };
        let mut first = next_line()?;
        while !first.starts_with(['=', '?']) {
            first = next_line()?;
        }
        while !next_line()?.is_empty() {}
        let text = first[1..].trim().to_owned();
        Ok(if first.starts_with('=') { Ok(text) } else { Err(text) })
    }

    fn read_line(&self, deadline: Instant, cancel: &Cancel) -> Result<String, EngineError> {
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.lines.recv_timeout(left.min(POLL)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) if left > POLL && !cancel.is_cancelled() => {}
                Err(RecvTimeoutError::Timeout) => return Err("ran out of time"),
                Err(RecvTimeoutError::Disconnected) => return Err(CRASHED),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Whatever it answers, it is about to be killed.
        let _ = self.ask("quit", GRACE, Cancel::never());
        kill_group(self.child.id());
        RUNNING.lock().unwrap_or_else(PoisonError::into_inner).retain(|&leader| leader != self.child.id());
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
