//! `gtp:COMMAND` as a player. Processes are kept between games, so there is one for each seat in play at once.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use arena::{Incident, Inquiry, Mind, Program, Situation};
use base::{Cancel, Error, Options, Result, Rng, names, refuse};
use games::position::Position;
use games::{Description, Turn, record};

use super::command_line;
use super::process::{CRASHED, Mishap, Process};
use crate::files;

const COLOURS: [&str; 2] = ["black", "white"];
/// An engine may take this long to load, however short its time for a move.
const START_UP: Duration = Duration::from_secs(5);
const RESIGNED: Mishap = "resigned";

pub struct Outsider {
    words: Vec<String>,
    /// For each command.
    limit: Duration,
    /// What it is told before each game, with whether it must agree.
    preamble: Vec<(String, bool)>,
    idle: Mutex<Vec<Process>>,
    incidents: Mutex<BTreeMap<Mishap, Incident>>,
}

impl Outsider {
    /// No process starts until the first game.
    pub fn new(command: &str, options: &mut Options, game: &Description) -> Result<Self> {
        let Some(words) = command_line::words(command).filter(|words| !words.is_empty()) else {
            refuse!("write a command line with its quotes closed, such as \"gtp:gnugo --mode gtp\"");
        };
        if game.seats.len() != 2 || game.has_dice {
            refuse!("GTP is for games with two seats and no dice");
        }
        // The program, its script and its network are inputs of this command too.
        words.iter().for_each(|word| files::note_input(Path::new(word)));
        let limit = options
            .take("timeout", 30.0, |text| crate::recipe::parse_time(text).map(|time| time.as_secs_f64()))?;
        let size = game
            .grid()
            .filter(|grid| grid.width == grid.height)
            .map(|grid| (format!("boardsize {}", grid.width), true));
        let komi = game.komi.map(|komi| (format!("komi {komi}"), true));
        let preamble = [("protocol_version".to_owned(), false)]
            .into_iter()
            .chain(size)
            .chain([("clear_board".to_owned(), true)])
            .chain(komi)
            .collect();
        Ok(Self {
            words,
            limit: Duration::from_secs_f64(limit),
            preamble,
            idle: Mutex::default(),
            incidents: Mutex::default(),
        })
    }

    /// Readies a process for a new game.
    fn prepare(&self, process: &mut Process, cancel: &Cancel) -> Result<(), String> {
        for (command, must_agree) in &self.preamble {
            match process.ask(command, self.limit.max(START_UP), cancel) {
                Ok(Err(reason)) if *must_agree => {
                    return Err(format!("it refused `{command}`: {}", names::clip(&reason)));
                }
                Ok(_) => {}
                Err(mishap) => {
                    return Err(format!("it {mishap} at `{command}`. Does it need a flag to speak GTP?"));
                }
            }
        }
        Ok(())
    }

    /// A process that is ready for a new game: one from an earlier game, or else a new one.
    fn ready_process(&self, cancel: &Cancel) -> Result<Process> {
        let kept = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        if let Some(mut process) = kept {
            if self.prepare(&mut process, cancel).is_ok() {
                return Ok(process);
            }
            cancel.check()?;
            self.count("had to be restarted between games", || process.last_words());
        }
        let cannot_start = |reason: String| {
            Error::fault(format!("the engine `{}` cannot start: {}", self.words[0], reason.trim()))
        };
        let mut process = Process::start(&self.words).map_err(|error| cannot_start(error.to_string()))?;
        match self.prepare(&mut process, cancel) {
            Ok(()) => Ok(process),
            Err(reason) => Err(cannot_start(format!("{reason} {}", process.last_words()))),
        }
    }

    fn count(&self, what: Mishap, detail: impl FnOnce() -> String) {
        let mut incidents = self.incidents.lock().unwrap_or_else(PoisonError::into_inner);
        incidents.entry(what).or_insert_with(|| Incident { what, count: 0, detail: detail() }).count += 1;
    }
}

impl Program for Outsider {
    fn begin(&self, seat: usize) -> Result<Box<dyn Mind + '_>> {
        Ok(Box::new(Sitting { engine: self, process: None, seat, told: 0 }))
    }

    fn incidents(&self) -> Vec<Incident> {
        self.incidents.lock().unwrap_or_else(PoisonError::into_inner).values().cloned().collect()
    }
}

struct Sitting<'a> {
    engine: &'a Outsider,
    /// Absent until its first move, and again once it has misbehaved.
    process: Option<Process>,
    seat: usize,
    /// How many moves of the game it knows.
    told: usize,
}

/// A mishap, with the exchange that shows it. Without one, the engine's last words are the evidence.
struct Failure(Mishap, Option<String>);

impl Failure {
    fn answer(mishap: Mishap, command: &str, answer: &str) -> Self {
        Self(mishap, Some(format!("It answered `{command}` with `{}`.", names::clip(answer))))
    }
}

impl Sitting<'_> {
    fn ask(&mut self, command: &str, cancel: &Cancel) -> Result<Result<String, String>, Failure> {
        let process = self.process.as_mut().ok_or(Failure(CRASHED, None))?;
        let reply = process.ask(command, self.engine.limit, cancel);
        if std::mem::take(&mut process.has_flooded) {
            self.engine.count("flooded its error stream", String::new);
        }
        reply.map_err(|mishap| Failure(mishap, None))
    }

    /// Tells it the moves that it does not know yet.
    fn catch_up(&mut self, position: &dyn Position, cancel: &Cancel) -> Result<(), Failure> {
        for (name, mover) in position.history().iter().zip(position.movers()).skip(self.told) {
            let command = format!("play {} {name}", COLOURS[usize::from(*mover == Turn::Seat(1))]);
            // Some Othello engines pass by themselves, and refuse to be told.
            if let Err(reason) = self.ask(&command, cancel)?
                && name != record::PASS
            {
                return Err(Failure::answer("refused a legal move", &command, &reason));
            }
        }
        Ok(())
    }

    fn ask_for_move(
        &mut self,
        position: &dyn Position,
        legal: &[(games::Move, String)],
        cancel: &Cancel,
    ) -> Result<usize, Failure> {
        self.catch_up(position, cancel)?;
        self.told = position.history().len() + 1;
        let command = format!("genmove {}", COLOURS[self.seat]);
        match self.ask(&command, cancel)? {
            Err(reason) => Err(Failure::answer("gave no move", &command, &reason)),
            Ok(name) if name.eq_ignore_ascii_case("resign") => Err(Failure(RESIGNED, Some(String::new()))),
            Ok(name) => legal
                .iter()
                .position(|(_, legal)| legal.eq_ignore_ascii_case(&name))
                .ok_or_else(|| Failure::answer("played an illegal move", &command, &name)),
        }
    }

    /// Counts a failure, and ends a process that can no longer be trusted.
    fn settle<T>(&mut self, outcome: Result<T, Failure>, cancel: &Cancel) -> Result<Option<T>> {
        let Failure(mishap, evidence) = match outcome {
            Ok(answer) => return Ok(Some(answer)),
            Err(failure) => failure,
        };
        let mut process = self.process.take_if(|_| mishap != RESIGNED);
        // A wait that we broke off is not the engine's fault.
        cancel.check()?;
        self.engine
            .count(mishap, || evidence.or_else(|| Some(process.as_mut()?.last_words())).unwrap_or_default());
        Ok(None)
    }
}

impl Mind for Sitting<'_> {
    fn choose(&mut self, situation: &Situation<'_>, _: &mut Rng) -> Result<Option<usize>> {
        let (position, cancel) = (situation.rules.position()?, situation.rules.cancel());
        if position.line().setup.is_some() || position.line().moves.len() != position.history().len() {
            refuse!("an engine cannot be given a set-up position; use openings that are lists of moves");
        }
        let legal = position.legal()?;
        if record::list(&legal) == record::PASS {
            return Ok(Some(0));
        }
        if self.process.is_none() {
            self.process = Some(self.engine.ready_process(cancel)?);
        }
        let answer = self.ask_for_move(&*position, &legal, cancel);
        self.settle(answer, cancel)
    }

    /// An engine that takes stones for dead passes without capturing them, and can lose a game that it has won.
    fn finish(&mut self, rules: &dyn Inquiry) -> Result<()> {
        let (position, cancel) = (rules.position()?, rules.cancel());
        if self.process.is_none() || position.territory().is_empty() {
            return Ok(());
        }
        let reply = self.catch_up(&*position, cancel).and_then(|()| self.ask("final_score", cancel));
        // An engine need not know the command.
        let Some(Ok(theirs)) = self.settle(reply, cancel)? else { return Ok(()) };
        let ours = games::sgf::result(&position.scores()?);
        if winner(&theirs).is_some_and(|theirs| Some(theirs) != winner(&ours)) {
            self.engine.count("would score the game otherwise", || {
                format!(
                    "It scored {} a game that counts as {ours} here, where every stone on the board is alive. \
                     Make it capture dead stones before it passes: for GNU Go, add --chinese-rules --capture-all-dead.",
                    names::clip(&theirs)
                )
            });
        }
        Ok(())
    }

    fn is_outsider(&self) -> bool {
        true
    }
}

/// `B`, `W` or `0`, from a score such as `B+3.5`.
fn winner(score: &str) -> Option<char> {
    score.chars().next().map(|first| first.to_ascii_uppercase()).filter(|first| "BW0".contains(*first))
}

impl Drop for Sitting<'_> {
    fn drop(&mut self) {
        self.engine.idle.lock().unwrap_or_else(PoisonError::into_inner).extend(self.process.take());
    }
}
