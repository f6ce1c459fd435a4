//! The GTP commands that we know, and what each does.

use std::path::Path;

use arena::etiquette::Manners;
use base::{Error, Result, refuse};
use games::{StandardGame, scene, sgf};

use crate::gtp_server::clock::TimeControl;
use crate::gtp_server::go;
use crate::gtp_server::protocol::{Request, number, syntax_error};
use crate::gtp_server::state::GameState;

const COMMANDS: [&str; 21] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "reg_genmove",
    "all_legal",
    "undo",
    "final_score",
    "showboard",
    "time_settings",
    "time_left",
    "kgs-time_settings",
    "list_games",
    "set_game",
];
const GO_COMMANDS: [&str; 5] = [
    "fixed_handicap",
    "place_free_handicap",
    "set_free_handicap",
    "final_status_list",
    "kgs-genmove_cleanup",
];

/// The engine's side of a GTP connection.
pub struct Server<'a> {
    state: GameState<'a>,
    manners: Manners,
    pub has_quit: bool,
    /// What a person should know of the last command, which GTP's fixed messages leave no room for.
    pub warnings: Vec<String>,
}

impl<'a> Server<'a> {
    pub fn new(state: GameState<'a>, manners: Manners) -> Self {
        Self { state, manners, has_quit: false, warnings: Vec::new() }
    }

    /// The whole response to a line. An empty line or a comment has none.
    pub fn respond(&mut self, line: &str) -> Option<String> {
        let request = Request::parse(line)?;
        let arguments: Vec<&str> = request.arguments.iter().map(String::as_str).collect();
        Some(request.response(self.answer(&request.command, &arguments)))
    }

    /// The commands that suit the game.
    fn commands(&self) -> Vec<&'static str> {
        let about = self.state.description();
        let mut commands = COMMANDS.to_vec();
        if sgf::check_game(about).is_ok() {
            commands.push("loadsgf");
        }
        if about.standard_game == Some(StandardGame::Go) {
            commands.extend(GO_COMMANDS);
        }
        commands
    }

    /// Carries out any command, and returns the text of its response.
    fn answer(&mut self, command: &str, arguments: &[&str]) -> Result<String> {
        if !self.commands().contains(&command) {
            refuse!("unknown command");
        }
        match (command, arguments) {
            ("protocol_version", _) => Ok("2".to_owned()),
            ("name", _) => Ok("playbreed".to_owned()),
            ("version", _) => Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ("known_command", [name]) => Ok(self.commands().contains(name).to_string()),
            ("list_commands", _) => Ok(self.commands().join("\n")),
            ("list_games", _) => Ok(self.game_title()),
            ("fixed_handicap", [count]) => go::fixed_handicap(&mut self.state, number(count)?),
            ("place_free_handicap", [count]) => go::place_free_handicap(&mut self.state, number(count)?),
            ("final_status_list", [status]) => go::final_status_list(&self.state, status),
            ("genmove", [colour]) => self.state.generate_move(self.seat(colour)?, self.manners),
            ("kgs-genmove_cleanup", [colour]) => self
                .state
                .generate_move(self.seat(colour)?, Manners { captures_all_dead: true, ..self.manners }),
            ("reg_genmove", [colour]) => self.state.suggest_move(self.seat(colour)?, self.manners),
            ("all_legal", [colour]) => Ok(self.state.legal_moves(self.seat(colour)?)?.join(" ")),
            ("final_score", _) => Ok(sgf::result(&self.state.scores()?)),
            ("showboard", _) => Ok(format!("\n{}", scene::of(&*self.state.position()?)?)),
            _ => {
                self.obey(command, arguments)?;
                Ok(String::new())
            }
        }
    }

    /// Carries out a command whose response has no text.
    fn obey(&mut self, command: &str, arguments: &[&str]) -> Result<()> {
        match (command, arguments) {
            ("set_game", [_, ..]) => {
                if !arguments.join(" ").eq_ignore_ascii_case(&self.game_title()) {
                    refuse!("unsupported game");
                }
            }
            ("set_free_handicap", _) => go::set_free_handicap(&mut self.state, arguments)?,
            ("loadsgf", [file]) => self.load_sgf(Path::new(file), usize::MAX)?,
            ("loadsgf", [file, move_number]) => {
                let move_number: usize = number(move_number)?;
                self.load_sgf(Path::new(file), move_number.saturating_sub(1))?;
            }
            ("quit", _) => self.has_quit = true,
            ("clear_board", _) => self.state.clear(),
            ("boardsize", [size]) => self.state.resize(number(size)?)?,
            ("komi", [komi]) => self.state.set_komi(number(komi)?)?,
            ("play", [colour, name]) => self.state.play(self.seat(colour)?, name)?,
            ("undo", _) => self.state.undo()?,
            ("time_settings", [main, period, stones]) => {
                self.state.set_time_control(TimeControl::parse(main, period, stones)?)?;
            }
            ("kgs-time_settings", _) => self.state.set_time_control(TimeControl::parse_kgs(arguments)?)?,
            ("time_left", [colour, time, stones]) => {
                self.state.set_time_left(self.seat(colour)?, time, stones)?
            }
            _ => return Err(syntax_error()),
        }
        Ok(())
    }

    /// The seat that a colour stands for. The game's own names for its seats will also do.
    fn seat(&self, colour: &str) -> Result<usize> {
        let seats = &self.state.description().seats;
        match colour.to_lowercase().as_str() {
            "b" | "black" => Ok(0),
            "w" | "white" => Ok(1),
            other => seats.iter().position(|seat| seat.eq_ignore_ascii_case(other)).ok_or_else(syntax_error),
        }
    }

    /// The game's name as Quarry's `set_game` spells it: `Go`, `Othello`.
    fn game_title(&self) -> String {
        let mut title = self.state.description().name.clone();
        if let Some(first) = title.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        title
    }

    fn load_sgf(&mut self, path: &Path, max_moves: usize) -> Result<()> {
        match self.state.load_sgf(path, max_moves) {
            Ok(notes) => {
                self.warnings.extend(notes);
                Ok(())
            }
            Err(cause) => {
                self.warnings.push(format!("loadsgf {}: {cause}", path.display()));
                Err(Error::input("cannot load file"))
            }
        }
    }
}
