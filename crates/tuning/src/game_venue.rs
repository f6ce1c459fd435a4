//! Trials in one of our games.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use arena::outside::{self, Incidents, Patience, Protocol};
use arena::{AnyGame, Conditions, Ending, GameResult, MatchConfig};
use base::{Cancel, Options, Result, under, within};
use search::{Agent, Incident};

use crate::section::Section;
use crate::trial::{Form, Sitting};

/// What to do about a program that keeps failing.
pub const MEND: &str = "If only some values fail, keep them out of the ranges";

/// The random plies that open a game unless the user says. Bots that never vary would otherwise be tuned to, and tested
/// on, the same few games.
pub fn usual_openings(game: &dyn AnyGame) -> Result<usize> {
    let about = game.description();
    let for_variety = if about.has_dice { 0 } else { (game.profile()?.plies / 4.0).min(4.0) as usize };
    Ok(about.opening_plies.max(for_variety))
}

pub struct GameVenue {
    pub game: Arc<dyn AnyGame>,
    conditions: Conditions,
    protocol: Protocol,
    /// The bot's options, each after a comma.
    options: String,
    folder: PathBuf,
    pub incidents: Incidents,
    patience: Patience,
}

impl GameVenue {
    /// The venue, and the command line in `bot` without its protocol and its options.
    pub fn new<'a>(
        section: &Section,
        game: Arc<dyn AnyGame>,
        bot: &'a str,
        timeout: Option<Duration>,
    ) -> Result<(Self, &'a str)> {
        let plies = section.openings.unwrap_or(0);
        let conditions = Conditions::new(section.noise.unwrap_or(0.0), plies);
        within("noise", conditions.noise, 0.0..=1.0)?;
        within("openings", plies, 0..=game.description().ply_cap - 1)?;
        let (protocol, line) = outside::command_of(bot).unwrap_or((Protocol::Lines, bot));
        let (line, options) = outside::split_options(protocol, line);
        let timeout = timeout.map(|time| format!(",timeout={}", time.as_secs_f64())).unwrap_or_default();
        let venue = Self {
            game,
            conditions,
            protocol,
            options: format!("{options}{timeout}"),
            folder: section.existing_folder().map(Path::to_owned).unwrap_or_default(),
            incidents: Incidents::default(),
            patience: Patience::new(MEND),
        };
        // No process starts yet.
        venue.agent(line).map_err(under("bot"))?;
        Ok((venue, line))
    }

    pub fn form(&self) -> Form {
        let about = self.game.description();
        match about.seats.len() {
            1 => Form::Solo,
            seats if about.scoring.sides(seats) > 2 => Form::Crowd { seats },
            seats => Form::Duel { seats },
        }
    }

    fn agent(&self, command: &str) -> Result<Agent> {
        let (_, mut options) = Options::split(&self.options);
        outside::player(self.protocol, command, &mut options, self.game.description(), &self.folder)
    }

    /// Plays one game of a trial, with the first command in a seat. `side` is whose command that is.
    pub fn play(
        &self,
        commands: [String; 2],
        (side, seat): (usize, usize),
        trial: &Sitting<'_>,
        cancel: &Cancel,
    ) -> Result<Option<GameResult>> {
        cancel.check()?;
        self.patience.check()?;
        let agents = match trial.take_bots(side) {
            Some(agents) => agents,
            None => [self.agent(&commands[0])?, self.agent(&commands[1])?],
        };
        let conditions = Conditions { seat: Some(seat), ..self.conditions.clone() };
        let mut results = Vec::new();
        self.game.play(
            &MatchConfig::new(&agents[0], &agents[1], &conditions, trial.stream).until(cancel),
            0..1,
            &mut results,
        )?;
        let result = results.swap_remove(0);

        let mut failure = None;
        for (agent, command) in agents.iter().zip(&commands) {
            for incident in
                agent.incidents().into_iter().filter(|incident| incident.what != outside::RESIGNED)
            {
                let detail =
                    format!("The command was `{command}`. {}", incident.detail).trim_end().to_owned();
                failure = Some(format!("the program {}. {detail}", incident.what));
                self.incidents.add(Incident { detail, ..incident });
            }
        }
        if failure.is_none() {
            trial.leave_bots(side, agents);
        }
        let failure = failure.filter(|_| matches!(result.ending, Ending::Forfeit(_)));
        self.patience.note("games", failure.as_deref())?;
        // With nobody to lose to, a forfeit has no score.
        Ok((failure.is_none() || self.game.description().seats.len() > 1).then_some(result))
    }
}
