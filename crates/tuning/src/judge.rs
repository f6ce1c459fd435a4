//! Trying two sets of values against each other: in one of our games, by a referee, or by a command's score.

use std::path::Path;
use std::sync::Arc;

use arena::outside::{self, Caller, Referee, USUAL_CALL_TIME, seed_of};
use arena::{AnyGame, Ending, GameResult};
use base::{Cancel, Result, Stream, parallel, parse_time, refuse, under};
use games::Scoring;

use crate::command::Command;
use crate::game_venue::{GameVenue, MEND};
use crate::genome::Values;
use crate::parameter::Parameter;
use crate::section::Section;
use crate::trial::{Form, Sitting, Trial};

pub struct Judge {
    pub command: Command,
    pub form: Form,
    venue: Venue,
}

enum Venue {
    Game(Box<GameVenue>),
    Referee(Referee),
    Score(Caller),
}

impl Judge {
    /// `game` is the section's, if it names one. Errors blame a key of the section.
    pub fn new(section: &Section, game: Option<Arc<dyn AnyGame>>, parameters: &[Parameter]) -> Result<Self> {
        let folder = section.existing_folder().unwrap_or(Path::new(""));
        let timeout = section
            .timeout
            .as_ref()
            .map(|time| time.as_str().map_or_else(|| time.to_string(), str::to_owned));
        let timeout = timeout.map(|time| parse_time(&time)).transpose().map_err(under("timeout"))?;
        let caller = Caller::new(folder, timeout.unwrap_or(USUAL_CALL_TIME), MEND);
        if game.is_none() && (section.openings.is_some() || section.noise.is_some()) {
            refuse!("openings and noise are for one of playbreed's games; drop them");
        }
        match (game, &section.referee, &section.score, &section.bot) {
            (Some(game), None, None, Some(bot)) => {
                let (venue, line) = GameVenue::new(section, game, bot, timeout)?;
                let command = Command::new(line, parameters).map_err(under("bot"))?;
                Ok(Self { command, form: venue.form(), venue: Venue::Game(Box::new(venue)) })
            }
            (None, Some(referee), None, Some(bot)) => Ok(Self {
                command: Command::new(outside::bare_command(bot), parameters).map_err(under("bot"))?,
                form: Form::Duel { seats: 2 },
                venue: Venue::Referee(Referee::new(referee, caller).map_err(under("referee"))?),
            }),
            (None, None, Some(score), None) => Ok(Self {
                command: Command::new(score, parameters).map_err(under("score"))?,
                form: Form::Solo,
                venue: Venue::Score(caller),
            }),
            _ => refuse!("a tuning has a `game` and a `bot`, a `referee` and a `bot`, or a `score` alone"),
        }
    }

    pub fn game(&self) -> Option<&dyn AnyGame> {
        if let Venue::Game(venue) = &self.venue { Some(&*venue.game) } else { None }
    }

    /// Whether it is a referee that is given no seed.
    pub fn lacks_a_seed(&self) -> bool {
        matches!(&self.venue, Venue::Referee(referee) if !referee.takes_a_seed())
    }

    /// What one unit of its work is called.
    pub fn unit(&self) -> &'static str {
        if let Venue::Score(_) = self.venue { "call" } else { "game" }
    }

    /// Plays a trial for each two sets of values, on all threads. A call that fails leaves out its game.
    pub fn play(&self, trials: &[([&Values; 2], Stream)], cancel: &Cancel) -> Result<Vec<Trial>> {
        let games = self.form.games();
        let sitting = |&(values, stream)| Sitting::new(values, stream, games);
        let sittings: Vec<Sitting<'_>> = trials.iter().map(sitting).collect();
        let results = parallel::in_parallel(trials.len() * games, |index| {
            self.play_game(&sittings[index / games], self.form.place(index % games), cancel)
        })?;
        let trial = |results: &[Option<GameResult>]| {
            let mut trial = Trial::default();
            for (game, result) in results.iter().enumerate() {
                trial[self.form.place(game).0].extend(result.clone());
            }
            trial
        };
        Ok(results.chunks(games).map(trial).collect())
    }

    fn play_game(
        &self,
        trial: &Sitting<'_>,
        (side, seat): (usize, usize),
        cancel: &Cancel,
    ) -> Result<Option<GameResult>> {
        let values = [trial.values[side], trial.values[1 - side]];
        let seed = seed_of(&mut trial.stream.purpose("seed").rng());
        let lines = values.map(|values| self.command.line(values, &seed.to_string()));
        match &self.venue {
            Venue::Game(venue) => venue.play(lines, (side, seat), trial, cancel),
            Venue::Referee(referee) => referee.play([&lines[0], &lines[1]], seat, seed, cancel),
            Venue::Score(caller) => {
                // Two scores must have a difference that single precision can hold.
                let read = |line: &str| line.parse().ok().filter(|score: &f64| score.abs() < 1e37);
                let words = self.command.words(values[0], &seed.to_string());
                let score = caller.call(
                    words,
                    "a line that has one finite number, and nothing else",
                    read,
                    cancel,
                )?;
                Ok(score.map(|score| GameResult::reported(Scoring::default(), &[score], 0, Ending::Finished)))
            }
        }
    }

    /// A sentence or two for each way in which a program has misbehaved.
    pub fn incidents(&self) -> Vec<String> {
        let (name, incidents) = match &self.venue {
            Venue::Game(venue) => ("The bot", venue.incidents.list()),
            Venue::Referee(referee) => ("The referee", referee.incidents()),
            Venue::Score(caller) => ("The program", caller.incidents()),
        };
        train::incident_lines(name, incidents).collect()
    }
}
