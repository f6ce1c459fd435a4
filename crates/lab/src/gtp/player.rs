//! `gtp:COMMAND` as a player. Processes are kept between games, so there is one for each seat in play at once.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use arena::{Mind, Program, Situation};
use base::{Error, Options, Result, Rng, names, refuse};
use games::position::Position;
use games::{Description, Turn, record};

use super::process::{Mishap, Process};

const COLOURS: [&str; 2] = ["black", "white"];
/// An engine may take this long to load, however short its time for a move.
const START_UP: Duration = Duration::from_secs(5);

/// The command line in the name of an outside engine.
pub fn command_of(name: &str) -> Option<&str> {
    let (scheme, command) = name.trim().split_once(':')?;
    scheme.eq_ignore_ascii_case("gtp").then_some(command)
}

pub struct Outsider {
    words: Vec<String>,
    /// For each command.
    limit: Duration,
    /// What it is told before each game, with whether it must agree.
    preamble: Vec<(String, bool)>,
    idle: Mutex<Vec<Process>>,
    incidents: Mutex<BTreeMap<Mishap, u64>>,
}

impl Outsider {
    /// No process starts until the first game.
    pub fn new(command: &str, options: &mut Options, game: &Description) -> Result<Self> {
        let Some(words) = shlex::split(command).filter(|words| !words.is_empty()) else {
            refuse!("write a command line with its quotes closed, such as \"gtp:gnugo --mode gtp\"");
        };
        if game.seats.len() != 2 || game.has_dice {
            refuse!("GTP is for games with two seats and no dice");
        }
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

    fn prepare(&self, process: &mut Process) -> Result<(), String> {
        for (command, must_agree) in &self.preamble {
            match process.ask(command, self.limit.max(START_UP)) {
                Ok(Err(reason)) if *must_agree => {
                    return Err(format!("it refused `{command}`: {}", names::clip(&reason)));
                }
                Ok(_) => {}
                Err(mishap) => {
                    let words = names::clip(&process.last_words());
                    return Err(format!(
                        "it {mishap} at `{command}`. Does it need a flag to speak GTP? {words}"
                    ));
                }
            }
        }
        Ok(())
    }

    fn count(&self, mishap: Mishap) {
        *self.incidents.lock().unwrap_or_else(PoisonError::into_inner).entry(mishap).or_default() += 1;
    }
}

impl Program for Outsider {
    fn begin(&self, seat: usize) -> Result<Box<dyn Mind + '_>> {
        let kept = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let fresh = || {
            let mut process = Process::start(&self.words).map_err(|error| error.to_string())?;
            self.prepare(&mut process).map(|()| process)
        };
        let process = kept
            .and_then(|mut process| self.prepare(&mut process).ok().map(|()| process))
            .map_or_else(fresh, Ok);
        let process = process.map_err(|reason: String| {
            Error::fault(format!("the engine `{}` cannot start: {}", self.words[0], reason.trim()))
        })?;
        Ok(Box::new(Sitting { engine: self, process: Some(process), seat, told: 0 }))
    }

    fn incidents(&self) -> Vec<(&'static str, u64)> {
        self.incidents.lock().unwrap_or_else(PoisonError::into_inner).clone().into_iter().collect()
    }
}

struct Sitting<'a> {
    engine: &'a Outsider,
    /// Gone once it has misbehaved.
    process: Option<Process>,
    seat: usize,
    /// How many moves of the game it knows.
    told: usize,
}

impl Sitting<'_> {
    fn ask_for_move(
        &mut self,
        position: &dyn Position,
        legal: &[(games::Move, String)],
    ) -> Result<usize, Mishap> {
        let (process, limit) = (self.process.as_mut().ok_or("crashed")?, self.engine.limit);
        for (name, mover) in position.history().iter().zip(position.movers()).skip(self.told) {
            let reply = process
                .ask(&format!("play {} {name}", COLOURS[usize::from(*mover == Turn::Seat(1))]), limit)?;
            // Some Othello engines pass by themselves, and refuse to be told.
            if reply.is_err() && name != record::PASS {
                return Err("refused a legal move");
            }
        }
        self.told = position.history().len() + 1;
        match process.ask(&format!("genmove {}", COLOURS[self.seat]), limit)? {
            Err(_) => Err("gave no move"),
            Ok(name) if name.eq_ignore_ascii_case("resign") => Err("resigned"),
            Ok(name) => legal
                .iter()
                .position(|(_, legal)| legal.eq_ignore_ascii_case(&name))
                .ok_or("played an illegal move"),
        }
    }
}

impl Mind for Sitting<'_> {
    fn choose(&mut self, situation: &Situation<'_>, _: &mut Rng) -> Result<Option<usize>> {
        let position = situation.rules.position()?;
        if position.line().setup.is_some() || position.line().moves.len() != position.history().len() {
            refuse!("an engine cannot be given a set-up position; use openings that are lists of moves");
        }
        let legal = position.legal()?;
        if record::list(&legal) == record::PASS {
            return Ok(Some(0));
        }
        let answer = self.ask_for_move(&*position, &legal);
        if self.process.as_mut().is_some_and(|process| std::mem::take(&mut process.has_flooded)) {
            self.engine.count("flooded its error stream");
        }
        Ok(answer
            .inspect_err(|&mishap| {
                self.engine.count(mishap);
                self.process.take_if(|_| mishap != "resigned");
            })
            .ok())
    }

    fn is_outsider(&self) -> bool {
        true
    }
}

impl Drop for Sitting<'_> {
    fn drop(&mut self) {
        self.engine.idle.lock().unwrap_or_else(PoisonError::into_inner).extend(self.process.take());
    }
}
