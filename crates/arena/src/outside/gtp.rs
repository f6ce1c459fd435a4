//! `gtp:COMMAND` as a player, through version 2 of the Go Text Protocol.

use std::time::Duration;

use base::{Cancel, Options, Result, Rng, names, refuse};
use games::position::Position;
use games::{Description, Turn, record};
use search::{Bot, BotFactory, Incident, Observation, RulesQuery};

use super::command_line::take_time;
use super::incidents::Incidents;
use super::process::{CRASHED, EngineError, FLOODED_STDERR, Idle, Process};
use super::program::Program;

/// An engine's answer: `Ok` after `=`, and `Err` after `?`.
type Reply = Result<String, String>;

const COLOURS: [&str; 2] = ["black", "white"];
const USUAL_TIME: Duration = Duration::from_secs(30);
/// An engine may take this long to load, however short its time for a move.
const START_UP: Duration = Duration::from_secs(5);
pub const RESIGNED: EngineError = "resigned";

/// An outside engine, with its idle processes and a count of how it has misbehaved.
pub struct GtpEngine {
    program: Program,
    /// The time allowed for each command.
    limit: Duration,
    /// What the engine is told before each game, with whether it must agree.
    preamble: Vec<(String, bool)>,
    idle: Idle,
    incidents: Incidents,
}

impl GtpEngine {
    pub fn new(program: Program, options: &mut Options, about: &Description) -> Result<Self> {
        if about.seats.len() != 2 || about.has_dice {
            refuse!("GTP is for games with two seats and no dice; use `bot:`");
        }
        Ok(Self {
            program,
            limit: take_time(options, "timeout", USUAL_TIME)?,
            preamble: preamble(about),
            idle: Idle::default(),
            incidents: Incidents::default(),
        })
    }

    /// Readies a process for a new game.
    fn prepare(&self, process: &mut Process, cancel: &Cancel) -> Result<(), String> {
        for (command, must_agree) in &self.preamble {
            match ask(process, command, self.limit.max(START_UP), cancel) {
                Ok(Err(reason)) if *must_agree => {
                    return Err(format!("it refused `{command}`: {}", names::clip(&reason)));
                }
                Ok(_) => {}
                Err(failure) => {
                    return Err(format!("it {failure} at `{command}`. Does it need a flag to speak GTP?"));
                }
            }
        }
        Ok(())
    }

    /// A process that is ready for a new game: one from an earlier game, or else a new one.
    fn ready_process(&self, cancel: &Cancel) -> Result<Process> {
        if let Some(mut process) = self.idle.take() {
            if self.prepare(&mut process, cancel).is_ok() {
                return Ok(process);
            }
            cancel.check()?;
            self.incidents.count("had to be restarted between games", || process.last_words());
        }
        let mut process = Process::start(&self.program)?;
        process.farewell = Some("quit\n");
        match self.prepare(&mut process, cancel) {
            Ok(()) => Ok(process),
            Err(reason) => Err(self.program.cannot_start(&format!("{reason} {}", process.last_words()))),
        }
    }
}

/// Sends a command, reads up to the empty line that ends its reply, and keeps the first line. A banner is skipped.
fn ask(process: &mut Process, command: &str, limit: Duration, cancel: &Cancel) -> Result<Reply, EngineError> {
    process.ask(format!("{command}\n"), limit, cancel, |next_line| {
        let mut first = next_line()?;
        while !first.starts_with(['=', '?']) {
            first = next_line()?;
        }
        while !next_line()?.is_empty() {}
        let text = first[1..].trim().to_owned();
        Ok(if first.starts_with('=') { Ok(text) } else { Err(text) })
    })
}

/// The commands that begin a game, each with whether the engine must accept it.
fn preamble(about: &Description) -> Vec<(String, bool)> {
    let mut commands = vec![("protocol_version".to_owned(), false)];
    if let Some(grid) = about.grid()
        && grid.width == grid.height
    {
        commands.push((format!("boardsize {}", grid.width), true));
    }
    commands.push(("clear_board".to_owned(), true));
    if let Some(komi) = about.komi {
        commands.push((format!("komi {komi}"), true));
    }
    commands
}

impl BotFactory for GtpEngine {
    fn begin(&self, seat: usize) -> Result<Box<dyn Bot + '_>> {
        Ok(Box::new(GtpBot { engine: self, process: None, seat, told: 0 }))
    }

    fn incidents(&self) -> Vec<Incident> {
        self.incidents.list()
    }
}

/// An engine in one seat of one game.
struct GtpBot<'a> {
    engine: &'a GtpEngine,
    /// The process is absent until the first move, and again once it has misbehaved.
    process: Option<Process>,
    seat: usize,
    /// How many moves of the game the engine knows.
    told: usize,
}

/// Why an engine gave no usable answer.
struct Failure {
    error: EngineError,
    /// The exchange that shows the error. Without one, the engine's last words are the evidence.
    evidence: Option<String>,
}

impl Failure {
    fn silent(error: EngineError) -> Self {
        Self { error, evidence: None }
    }

    fn answer(error: EngineError, command: &str, answer: &str) -> Self {
        let evidence = format!("It answered `{command}` with `{}`.", names::clip(answer));
        Self { error, evidence: Some(evidence) }
    }
}

impl GtpBot<'_> {
    fn ask(&mut self, command: &str, cancel: &Cancel) -> Result<Reply, Failure> {
        let process = self.process.as_mut().ok_or(Failure::silent(CRASHED))?;
        let reply = ask(process, command, self.engine.limit, cancel);
        if std::mem::take(&mut process.has_flooded) {
            self.engine.incidents.count(FLOODED_STDERR, String::new);
        }
        reply.map_err(Failure::silent)
    }

    /// Tells the engine the moves that it does not know yet.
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

    /// The engine's move, as an index into `legal`.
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
            Ok(name) if name.eq_ignore_ascii_case("resign") => {
                Err(Failure { error: RESIGNED, evidence: Some(String::new()) })
            }
            Ok(name) => legal
                .iter()
                .position(|(_, legal)| legal.eq_ignore_ascii_case(&name))
                .ok_or_else(|| Failure::answer("played an illegal move", &command, &name)),
        }
    }

    /// Counts a failure, and ends a process that can no longer be trusted.
    fn settle<T>(&mut self, outcome: Result<T, Failure>, cancel: &Cancel) -> Result<Option<T>> {
        let Failure { error, evidence } = match outcome {
            Ok(answer) => return Ok(Some(answer)),
            Err(failure) => failure,
        };
        let mut ended = if error == RESIGNED { None } else { self.process.take() };
        // A wait that we broke off is not the engine's fault.
        cancel.check()?;
        self.engine.incidents.count(error, || {
            evidence.or_else(|| ended.as_mut().map(Process::last_words)).unwrap_or_default()
        });
        Ok(None)
    }
}

impl Bot for GtpBot<'_> {
    fn choose(&mut self, observation: &Observation<'_>, _: &mut Rng) -> Result<Option<usize>> {
        let position = observation.rules.position()?;
        let cancel = observation.rules.cancel();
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

    /// Compares the engine's count with ours.
    ///
    /// An engine that takes stones for dead passes without capturing them, and can lose a game that it has won.
    fn finish(&mut self, rules: &dyn RulesQuery) -> Result<()> {
        let position = rules.position()?;
        let cancel = rules.cancel();
        if self.process.is_none() || position.territory().is_empty() {
            return Ok(());
        }
        let reply = self.catch_up(&*position, cancel).and_then(|()| self.ask("final_score", cancel));
        // An engine need not know the command.
        let Some(Ok(theirs)) = self.settle(reply, cancel)? else { return Ok(()) };
        let ours = games::sgf::result(&position.scores()?);
        if winner(&theirs).is_some_and(|theirs| Some(theirs) != winner(&ours)) {
            self.engine.incidents.count("would score the game otherwise", || {
                format!(
                    "It scored {} a game that counts as {ours} here, where every stone on the board is alive. \
                     Make it capture dead stones before it passes: for GNU Go, add --chinese-rules --capture-all-dead.",
                    names::clip(&theirs)
                )
            });
        }
        Ok(())
    }

    fn wants_every_move(&self) -> bool {
        true
    }
}

/// `B`, `W` or `0`, from a score such as `B+3.5`.
fn winner(score: &str) -> Option<char> {
    score.chars().next().map(|first| first.to_ascii_uppercase()).filter(|first| "BW0".contains(*first))
}

impl Drop for GtpBot<'_> {
    fn drop(&mut self) {
        self.engine.idle.keep(self.process.take());
    }
}
