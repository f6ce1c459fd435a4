//! Writes games to a file, in a form that `replay` reads.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use arena::{AnyGame, Ending};
use base::{Result, files};
use games::position::Position;
use games::{record, sgf};
use runs::outputs;

use crate::output;

/// A file of games. Each game is one write, so that a stopped match leaves whole games.
pub struct Recorder<'a> {
    path: &'a Path,
    /// The file is made at the first game, so that a match that cannot begin leaves an earlier one alone.
    file: Option<File>,
    is_sgf: bool,
    games_written: u64,
}

impl<'a> Recorder<'a> {
    /// Checks that the path may be written, and that its extension suits the game.
    pub fn new(path: &'a Path, game: &dyn AnyGame) -> Result<Self> {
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
        Ok(Self { path, file: None, is_sgf, games_written: 0 })
    }

    /// Appends the game that stopped in `position`. The first of the two players had `seat`, and its allies' seats.
    pub fn write(
        &mut self,
        position: &dyn Position,
        [a, b]: [&str; 2],
        seat: usize,
        ending: Ending,
    ) -> Result<()> {
        self.games_written += 1;
        let game = position.description();
        let name = |other| if game.scoring.are_allies(other, seat) { a } else { b };
        let names: Vec<&str> = (0..game.seats.len()).map(name).collect();
        let text = if self.is_sgf {
            sgf::write(position, &names, if let Ending::Forfeit(seat) = ending { Some(seat) } else { None })?
        } else {
            record::write(position, self.games_written, &names)?
        };
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(outputs::create(self.path)?),
        };
        file.write_all(text.as_bytes()).map_err(|error| files::cannot_write(self.path, error))
    }
}
