//! `bot:COMMAND` as a player, through the line protocol: it is told what happened, and answers `legal` with a move.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use base::{Cancel, Error, Options, Result, Rng, names};
use games::record;
use search::{Bot, BotFactory, Incident, Observation, RulesQuery};

use super::command_line::take_time;
use super::incidents::Incidents;
use super::messages::{self, Messenger};
use super::process::{CRASHED, EngineError, FLOODED_STDERR, Idle, OUT_OF_TIME, Process};
use super::program::Program;
use super::template::seed_of;

const USUAL_TIME: Duration = Duration::from_secs(10);
/// By default a first move gets this much longer, for the program to load.
const START_UP: Duration = Duration::from_secs(5);
/// A bot that loses this many games in a row on time, and has been waited for this long in them, is given up.
const MAX_LATE_GAMES: u32 = 4;
const MAX_WASTED: Duration = Duration::from_secs(60);

pub struct LineBot {
    program: Program,
    limit: Duration,
    first_limit: Duration,
    idle: Idle,
    incidents: Incidents,
    /// How many games in a row it has lost on time, and how long it was waited for in them.
    lateness: Mutex<(u32, Duration)>,
}

impl LineBot {
    pub fn new(program: Program, options: &mut Options) -> Result<Self> {
        let limit = take_time(options, "timeout", USUAL_TIME)?;
        Ok(Self {
            program,
            limit,
            first_limit: take_time(options, "first_move", limit + START_UP)?,
            idle: Idle::default(),
            incidents: Incidents::default(),
            lateness: Mutex::default(),
        })
    }

    /// Notes a game that was lost after waiting this long.
    fn note_lateness(&self, limit: Duration, detail: &str) -> Result<()> {
        let (games, wasted) = &mut *self.lateness.lock().unwrap_or_else(PoisonError::into_inner);
        *games += 1;
        *wasted += limit;
        if *games >= MAX_LATE_GAMES && *wasted >= MAX_WASTED {
            let program = &self.program;
            return Err(Error::fault(format!(
                "it stopped, because `{program}` {OUT_OF_TIME} in {games} games in a row. {detail}"
            )));
        }
        Ok(())
    }
}

impl BotFactory for LineBot {
    fn begin(&self, seat: usize) -> Result<Box<dyn Bot + '_>> {
        Ok(Box::new(SeatedBot { bot: self, seat, process: None, messenger: Messenger::new(seat) }))
    }

    fn keeps_secrets(&self) -> bool {
        true
    }

    fn incidents(&self) -> Vec<Incident> {
        self.incidents.list()
    }
}

/// A bot in one seat of one game.
struct SeatedBot<'a> {
    bot: &'a LineBot,
    seat: usize,
    /// The process is absent until the first move, and again once it has misbehaved.
    process: Option<Process>,
    messenger: Messenger,
}

/// The first line of a bot's answer that is not empty.
fn ask(process: &mut Process, text: &str, limit: Duration, cancel: &Cancel) -> Result<String, EngineError> {
    process.ask(text.to_owned(), limit, cancel, |next_line| {
        loop {
            let line = next_line()?;
            if !line.is_empty() {
                return Ok(line);
            }
        }
    })
}

impl SeatedBot<'_> {
    /// Puts a game's first question to a process from an earlier game, or else to a new one.
    fn ask_first(&self, text: &str, cancel: &Cancel) -> Result<(Process, Result<String, EngineError>)> {
        let limit = self.bot.first_limit;
        if let Some(mut process) = self.bot.idle.take() {
            let answer = ask(&mut process, text, limit, cancel);
            if answer != Err(CRASHED) {
                return Ok((process, answer));
            }
            // A bot may quit after each game.
            if !process.has_quit() {
                self.bot.incidents.count("had to be restarted between games", || process.last_words());
            }
        }
        let mut process = Process::start(&self.bot.program)?;
        let answer = ask(&mut process, text, limit, cancel);
        Ok((process, answer))
    }
}

impl Bot for SeatedBot<'_> {
    fn choose(&mut self, observation: &Observation<'_>, rng: &mut Rng) -> Result<Option<usize>> {
        let position = observation.rules.position()?;
        let cancel = observation.rules.cancel();
        let legal = position.legal()?;
        let words = messages::legal_words(&legal);
        let is_first = !self.messenger.has_begun();
        let mut text =
            if is_first { self.messenger.heading(&*position, seed_of(rng))? } else { String::new() };
        text += &self.messenger.news(&*position, observation.cells);
        text += &messages::question(&words);

        let limit = if is_first { self.bot.first_limit } else { self.bot.limit };
        let (mut process, answer) = match self.process.take() {
            Some(mut process) => {
                let answer = ask(&mut process, &text, limit, cancel);
                (process, answer)
            }
            None => self.ask_first(&text, cancel)?,
        };
        // A wait that we broke off is not the bot's fault.
        cancel.check()?;
        let incidents = &self.bot.incidents;
        if std::mem::take(&mut process.has_flooded) {
            incidents.count(FLOODED_STDERR, String::new);
        }
        match answer {
            Ok(answer) => {
                let exactly = words.iter().position(|word| *word == answer);
                if let Some(index) =
                    exactly.or_else(|| words.iter().position(|word| word.eq_ignore_ascii_case(&answer)))
                {
                    self.process = Some(process);
                    return Ok(Some(index));
                }
                incidents.count("played an illegal move", || {
                    let legal: Vec<_> = legal.iter().map(|&(chosen, _)| chosen).zip(words).collect();
                    format!(
                        "It answered `{}`, where the legal moves were {}. Anything but a move belongs on its error stream. {}",
                        names::clip(&answer),
                        record::list(&legal),
                        process.last_words()
                    )
                });
            }
            Err(OUT_OF_TIME) => {
                let option = if is_first { "first_move" } else { "timeout" };
                let detail = format!(
                    "It had {} s. It must flush its output after a move, and `,{option}=TIME` gives it longer. {}",
                    limit.as_secs_f64(),
                    process.last_words()
                );
                incidents.count(OUT_OF_TIME, || detail.clone());
                self.bot.note_lateness(limit, detail.trim_end())?;
            }
            Err(error) => incidents.count(error, || process.last_words()),
        }
        Ok(None)
    }

    fn finish(&mut self, rules: &dyn RulesQuery) -> Result<()> {
        let Some(process) = &self.process else { return Ok(()) };
        let position = rules.position()?;
        let news = self.messenger.news(&*position, &position.cells(self.seat)?);
        // If it has gone, that shows at its next game.
        let _ = process.tell(news + &messages::ending(&position.scores()?));
        Ok(())
    }

    fn wants_every_move(&self) -> bool {
        true
    }
}

impl Drop for SeatedBot<'_> {
    fn drop(&mut self) {
        if self.process.is_some() {
            *self.bot.lateness.lock().unwrap_or_else(PoisonError::into_inner) = Default::default();
        }
        self.bot.idle.keep(self.process.take());
    }
}
