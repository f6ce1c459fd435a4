//! Writes a match's games to a file, in a form that `replay` reads.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use arena::{AnyGame, Ending, GameResult};
use base::{Result, files};
use games::{record, sgf};
use runs::outputs;

use crate::output;

/// A file of games. Each game is one write, so that a stopped match leaves whole games.
pub struct Recorder<'a> {
    path: &'a Path,
    game: &'a dyn AnyGame,
    /// The names of A and B.
    players: [&'a str; 2],
    /// The file is made at the first game, so that a match that cannot begin leaves an earlier one alone.
    file: Option<File>,
    is_sgf: bool,
    games_written: u64,
}

impl<'a> Recorder<'a> {
    /// Checks that the path may be written, and that its extension suits the game.
    pub fn new(path: &'a Path, game: &'a dyn AnyGame, players: [&'a str; 2]) -> Result<Self> {
        let extension = files::extension(path);
        let is_sgf = extension == "sgf";
        if is_sgf {
            sgf::check_game(game.description())?;
        }
        if extension == "pgn" || extension == "ggf" {
            output::warn(&format!(
                "{} will hold the plain record; SGF is the only other format that is written",
                path.display()
            ));
        }
        outputs::check(path)?;
        Ok(Self { path, game, players, file: None, is_sgf, games_written: 0 })
    }

    /// Appends a game, which must have been played with `MatchConfig::record`.
    pub fn write(&mut self, result: &GameResult) -> Result<()> {
        self.games_written += 1;
        let text = self.text_of(result)?;
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(outputs::create(self.path)?),
        };
        file.write_all(text.as_bytes()).map_err(|error| files::cannot_write(self.path, error))
    }

    fn text_of(&self, result: &GameResult) -> Result<String> {
        let transcript = result.transcript.as_ref().expect("the config keeps moves");
        let position = self.game.position(&transcript.line)?;
        let [a, b] = self.players;
        let name = |seat| if result.scoring.are_allies(seat, result.seat) { a } else { b };
        let names: Vec<&str> = (0..self.game.description().seats.len()).map(name).collect();
        if self.is_sgf {
            let forfeit = if let Ending::Forfeit(seat) = result.ending { Some(seat) } else { None };
            sgf::write(&*position, &names, forfeit)
        } else {
            record::write(&*position, self.games_written, &names)
        }
    }
}
