//! An engine's process. Nothing that it does can block us for longer than its time limit.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use base::Cancel;

const LONGEST_REPLY: usize = 1 << 16;
/// So much on the error stream during one command is a flood.
const FLOOD: u64 = 1 << 20;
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
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner).drain(..).for_each(kill_group);
}

/// With the engine go any programs that it started.
fn kill_group(leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(leader as i32) {
        // It may have gone already.
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

/// What went wrong, as the end of a sentence about the engine.
pub type Mishap = &'static str;

pub const CRASHED: Mishap = "crashed";

pub struct Process {
    child: Child,
    commands: SyncSender<String>,
    lines: Receiver<String>,
    /// How much it has written to its error stream, and the last of that.
    noise: Arc<(AtomicU64, Mutex<Vec<u8>>)>,
    /// It ends when the error stream does.
    listener: JoinHandle<()>,
    pub has_flooded: bool,
}

impl Process {
    pub fn start(words: &[String]) -> std::io::Result<Self> {
        // Debian keeps games out of the path of scripts and of root.
        let in_games = Path::new("/usr/games").join(&words[0]);
        let spawn = |program: &Path| {
            let mut command = Command::new(program);
            command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            command.spawn()
        };
        let mut child = spawn(Path::new(&words[0])).or_else(|error| spawn(&in_games).map_err(|_| error))?;
        RUNNING.lock().unwrap_or_else(PoisonError::into_inner).push(child.id());
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams are piped")
        };
        let ((commands, outbox), (inbox, lines)) = (sync_channel::<String>(4), sync_channel(64));
        std::thread::spawn(move || outbox.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        std::thread::spawn(move || {
            let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
            while stdout
                .by_ref()
                .take(LONGEST_REPLY as u64)
                .read_until(b'\n', &mut line)
                .is_ok_and(|length| length > 0)
                && inbox.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        });
        let noise = Arc::new((AtomicU64::new(0), Mutex::new(Vec::new())));
        let heard = Arc::clone(&noise);
        let listener = std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = stderr.read(&mut buffer) {
                heard.0.fetch_add(length as u64, Ordering::Relaxed);
                let mut tail = heard.1.lock().unwrap_or_else(PoisonError::into_inner);
                tail.extend(&buffer[length.saturating_sub(LAST_BYTES)..length]);
                let excess = tail.len().saturating_sub(LAST_BYTES);
                tail.drain(..excess);
            }
        });
        Ok(Self { child, commands, lines, noise, listener, has_flooded: false })
    }

    /// Sentences that say how it ended, if it has, and what it last wrote to its error stream.
    pub fn last_words(&mut self) -> String {
        // An engine's output closes a moment before its error stream has been read and its status is known.
        let deadline = Instant::now() + GRACE;
        let mut status = None;
        while !(status.is_some() && self.listener.is_finished()) && Instant::now() < deadline {
            std::thread::sleep(GRACE / 50);
            status = self.child.try_wait().ok().flatten();
        }
        let tail = base::text::decode(&self.noise.1.lock().unwrap_or_else(PoisonError::into_inner));
        let lines: Vec<&str> = tail.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let words =
            lines[lines.len().saturating_sub(LAST_LINES)..].join(" / ").replace(char::is_control, " ");
        let ending = status.map(|status| format!("It ended with {status}."));
        let words = (!words.is_empty()).then(|| format!("Its last words: {words}"));
        ending.into_iter().chain(words).collect::<Vec<_>>().join(" ")
    }

    /// The reply to a command: `Ok` after `=`, and `Err` after `?`. A banner before it is skipped.
    pub fn ask(
        &mut self,
        command: &str,
        limit: Duration,
        cancel: &Cancel,
    ) -> Result<Result<String, String>, Mishap> {
        let (deadline, noise_before) = (Instant::now() + limit, self.noise.0.load(Ordering::Relaxed));
        self.commands.try_send(format!("{command}\n")).map_err(|_| CRASHED)?;
        let (mut reply, mut length) = (None::<String>, 0);
        let outcome = loop {
            let left = deadline.saturating_duration_since(Instant::now());
            let line = match self.lines.recv_timeout(left.min(POLL)) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) if left > POLL && !cancel.is_cancelled() => continue,
                Err(RecvTimeoutError::Timeout) => break Err("ran out of time"),
                Err(RecvTimeoutError::Disconnected) => break Err(CRASHED),
            };
            length += line.len() + 1;
            match &reply {
                _ if length > LONGEST_REPLY => break Err("flooded its output"),
                None if line.starts_with(['=', '?']) => reply = Some(line),
                Some(reply) if line.is_empty() => {
                    let text = reply[1..].trim().to_owned();
                    break Ok(if reply.starts_with('=') { Ok(text) } else { Err(text) });
                }
                _ => {}
            }
        };
        self.has_flooded |= self.noise.0.load(Ordering::Relaxed) - noise_before > FLOOD;
        outcome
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
