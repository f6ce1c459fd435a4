//! One of our players as a GTP engine. It answers a line at a time, and reads only the files of `loadsgf`.

mod go;

use std::path::Path;
use std::sync::Arc;

use arena::{Arena, Player};
use base::{Error, Result, Rng, refuse};
use games::position::{Line, Position};
use games::record::Collection;
use games::{diagram, sgf};

use crate::players::Roster;
use crate::{Registry, files};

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

pub struct Server<'a> {
    registry: &'a Registry,
    player_spec: &'a str,
    arena: Arc<dyn Arena>,
    player: Player,
    rng: Rng,
    line: Line,
    /// How long the line was before each move.
    past: Vec<usize>,
    pub has_quit: bool,
    /// What a person should know of the last command, which GTP's fixed messages leave no room for.
    pub warnings: Vec<String>,
}

impl<'a> Server<'a> {
    pub fn new(
        registry: &'a Registry,
        arena: Arc<dyn Arena>,
        player_spec: &'a str,
        player: Player,
        rng: Rng,
    ) -> Result<Self> {
        if arena.description().seats.len() != 2 || arena.description().has_dice {
            refuse!("GTP is for games with two seats and no dice");
        }
        Ok(Self {
            registry,
            player_spec,
            arena,
            player,
            rng,
            line: Line::default(),
            past: Vec::new(),
            has_quit: false,
            warnings: Vec::new(),
        })
    }

    /// The whole response to a line. An empty line or a comment has none.
    pub fn respond(&mut self, line: &str) -> Option<String> {
        let is_kept = |&c: &char| c == '\t' || !c.is_control() && c != '\u{feff}';
        let line: String = line.chars().take_while(|&c| c != '#').filter(is_kept).collect();
        let words: Vec<&str> = line.split_whitespace().collect();
        let has_id = words.first()?.bytes().all(|byte| byte.is_ascii_digit());
        let (id, words) = words.split_at(usize::from(has_id));
        let (mark, text) = match self
            .obey(&words.first().unwrap_or(&"").to_lowercase(), words.get(1..).unwrap_or_default())
        {
            Ok(text) => ('=', text),
            Err(error) => ('?', error.to_string()),
        };
        // An empty line would end the response.
        Some(format!("{mark}{} {}\n\n", id.concat(), text.trim_end().replace("\n\n", "\n")))
    }

    /// The commands that suit the game.
    fn commands(&self) -> Vec<&'static str> {
        let game = self.arena.description();
        let mut commands = COMMANDS.to_vec();
        if sgf::check_game(game).is_ok() {
            commands.push("loadsgf");
        }
        if game.name == "go" {
            commands.extend(GO_COMMANDS);
        }
        commands
    }

    fn obey(&mut self, command: &str, arguments: &[&str]) -> Result<String> {
        if !self.commands().contains(&command) {
            refuse!("unknown command");
        }
        match (command, arguments) {
            ("protocol_version", _) => return Ok("2".to_owned()),
            ("name", _) => return Ok("playbreed".to_owned()),
            ("version", _) => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ("known_command", [name]) => return Ok(self.commands().contains(name).to_string()),
            ("list_commands", _) => return Ok(self.commands().join("\n")),
            ("list_games", _) => return Ok(self.game_title()),
            ("set_game", [_, ..]) if arguments.join(" ").eq_ignore_ascii_case(&self.game_title()) => {}
            ("set_game", [_, ..]) => refuse!("unsupported game"),
            ("fixed_handicap", [count]) => return self.fixed_handicap(count),
            ("place_free_handicap", [count]) => return self.place_free_handicap(count),
            ("set_free_handicap", _) => return self.set_free_handicap(arguments),
            ("final_status_list", [status]) => return self.final_status_list(status),
            ("loadsgf", [file]) => self.load_sgf(Path::new(file), usize::MAX)?,
            ("loadsgf", [file, number]) => {
                let number: usize = number.parse().map_err(|_| syntax_error())?;
                self.load_sgf(Path::new(file), number.saturating_sub(1))?;
            }
            // Our players pass only when their own eyes are all that is left, so they always clean up.
            ("genmove" | "kgs-genmove_cleanup", [colour]) => return self.generate(self.seat(colour)?, true),
            ("reg_genmove", [colour]) => return self.generate(self.seat(colour)?, false),
            ("all_legal", [colour]) => return self.all_legal(self.seat(colour)?),
            ("final_score", _) => return Ok(sgf::result(&self.arena.position(&self.line)?.scores()?)),
            ("showboard", _) => return Ok(format!("\n{}", diagram::of(&*self.arena.position(&self.line)?)?)),
            ("quit", _) => self.has_quit = true,
            ("clear_board", _) => self.clear(),
            ("boardsize", [size]) => self.resize(size.parse().map_err(|_| syntax_error())?)?,
            ("komi", [komi]) => {
                let komi: f64 = komi.parse().map_err(|_| syntax_error())?;
                if self.arena.description().komi.is_some() {
                    self.arena =
                        self.registry.game(&format!("{},komi={komi}", self.arena.description().spec))?;
                }
            }
            ("play", [colour, name]) => {
                let (seat, mut position) = (self.seat(colour)?, self.arena.position(&self.line)?);
                if !position.play_as(seat, name)? {
                    refuse!("illegal move");
                }
                advance(&mut self.line, &mut self.past, &*position);
            }
            ("undo", _) => {
                self.line.moves.truncate(self.past.pop().ok_or_else(|| Error::input("cannot undo"))?)
            }
            ("time_settings", [_, _, _]) | ("time_left", [_, _, _]) | ("kgs-time_settings", [_, ..]) => {}
            _ => return Err(syntax_error()),
        }
        Ok(String::new())
    }

    fn seat(&self, colour: &str) -> Result<usize> {
        match colour.to_lowercase().as_str() {
            "b" | "black" => Ok(0),
            "w" | "white" => Ok(1),
            other => self
                .arena
                .description()
                .seats
                .iter()
                .position(|seat| seat.eq_ignore_ascii_case(other))
                .ok_or_else(syntax_error),
        }
    }

    fn clear(&mut self) {
        (self.line, self.past) = (Line::default(), Vec::new());
    }

    /// The game's name as Quarry's `set_game` spells it: `Go`, `Othello`.
    fn game_title(&self) -> String {
        let mut letters = self.arena.description().name.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
    }

    /// Only Go has other sizes.
    fn resize(&mut self, size: usize) -> Result<()> {
        if self.arena.description().grid().is_some_and(|grid| grid.width != size) {
            (self.player, self.arena) =
                self.refit(&format!(",size={size}")).map_err(|_| Error::input("unacceptable size"))?;
        }
        self.clear();
        Ok(())
    }

    /// The player and the game with other options, each after a comma. Only some players fit other boards.
    fn refit(&self, options: &str) -> Result<(Player, Arc<dyn Arena>)> {
        let game = self.arena.description();
        let arena = self.registry.game(&format!("{}{options}", game.spec))?;
        if arena.description().grid() == game.grid() {
            return Ok((self.player.clone(), arena));
        }
        let player = Roster::new(self.registry, &*arena).find(self.player_spec)?.player;
        Ok((player, arena))
    }

    fn load_sgf(&mut self, path: &Path, most_moves: usize) -> Result<()> {
        self.load_first_game(path, most_moves).map_err(|cause| {
            self.warnings.push(format!("loadsgf {}: {cause}", path.display()));
            Error::input("cannot load file")
        })
    }

    /// Changes nothing unless it succeeds.
    fn load_first_game(&mut self, path: &Path, most_moves: usize) -> Result<()> {
        let collection = Collection::new(&files::read(path, files::RECORD_LIMIT)?, "sgf")?;
        let record = collection.record(0);
        let (player, arena) = self.refit(&record.options(&self.arena.description().name)?)?;
        let mut position = arena.position(&Line::default())?;
        let remarks = sgf::play(&record, &mut *position, most_moves)?;
        (self.line, self.past) = (position.line().clone(), remarks.line_lengths);
        (self.player, self.arena) = (player, arena.clone());
        self.warnings.extend(remarks.notes);
        Ok(())
    }

    /// As in GNU Go, it leaves out the pass.
    fn all_legal(&self, seat: usize) -> Result<String> {
        let mut position = self.arena.position(&self.line)?;
        let legal = if position.give_turn(seat)? { position.legal()? } else { Vec::new() };
        Ok(legal
            .into_iter()
            .map(|(_, name)| name)
            .filter(|name| name != games::record::PASS)
            .collect::<Vec<_>>()
            .join(" "))
    }

    fn generate(&mut self, seat: usize, is_played: bool) -> Result<String> {
        let mut position = self.arena.position(&self.line)?;
        if !position.give_turn(seat)? {
            if is_played {
                self.past.push(self.line.moves.len());
            }
            return Ok(games::record::PASS.to_owned());
        }
        let Some(chosen) = self.arena.choose(position.line(), &self.player, &mut self.rng)? else {
            return Ok("resign".to_owned());
        };
        position.play(chosen)?;
        if is_played {
            advance(&mut self.line, &mut self.past, &*position);
        }
        Ok(position.history().last().cloned().unwrap_or_default())
    }
}

fn syntax_error() -> Error {
    Error::input("syntax error")
}

fn advance(line: &mut Line, past: &mut Vec<usize>, position: &dyn Position) {
    past.push(line.moves.len());
    line.clone_from(position.line());
}
