//! A league's folder: `league.json` has its charter, and `games.jsonl` a line for each game.
//!
//! A game is one write at the end of the file, so a kill loses only the games in play, and at worst half a line.

use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use base::{Error, Result, files, refuse, settings};
use serde_json::{Value, json};

use super::charter::Charter;
use super::played::{Played, StoredGames};

const CHARTER_FILE: &str = "league.json";
const GAMES_FILE: &str = "games.jsonl";
const FORMAT: &str = "playbreed-league";
const VERSION: u64 = 1;

/// A league's folder, which this process alone may write to.
pub struct LeagueFolder {
    path: PathBuf,
    games: File,
}

impl LeagueFolder {
    /// Takes a league's folder, or a new or empty one.
    pub fn open(path: &Path) -> Result<Self> {
        let games_path = path.join(GAMES_FILE);
        let is_ours =
            path.join(CHARTER_FILE).is_file() || fs::metadata(&games_path).is_ok_and(|file| file.len() == 0);
        if !is_ours
            && (path.is_file() || fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some()))
        {
            refuse!(
                "{} exists, and is neither a league nor an empty folder; choose another --out",
                path.display()
            );
        }
        fs::create_dir_all(path).map_err(|error| files::cannot_write(path, error))?;
        let games = File::options().create(true).read(true).append(true).open(&games_path);
        let games = games.map_err(|error| files::cannot_write(&games_path, error))?;
        // No other output of the command may replace its files.
        files::note_input(&games_path);
        match games.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), games }),
            Err(TryLockError::WouldBlock) => {
                refuse!(
                    "another playbreed process is writing to {}; wait for it, or stop it first",
                    path.display()
                )
            }
            Err(TryLockError::Error(error)) => Err(files::cannot_write(&games_path, error)),
        }
    }

    /// The stored charter. A league that has no game yet is bound by none, so that a mistake in its first command
    /// does not stand in the way of the next.
    pub fn charter(&self) -> Result<Option<Charter>> {
        if self.games.metadata().is_ok_and(|file| file.len() == 0) {
            return Ok(None);
        }
        let path = self.path.join(CHARTER_FILE);
        let read = || {
            let text = files::read_text(&path, files::MAX_FILE_BYTES)?;
            let mut stored: Value = serde_json::from_str(&text)
                .map_err(|error| Error::input(format!("it is damaged: {error}")))?;
            if stored["format"] != FORMAT {
                refuse!("this is not a league: it lacks \"format\": \"{FORMAT}\"");
            }
            settings::check_version("league", stored["version"].as_u64().unwrap_or(VERSION), VERSION)?;
            let charter: Charter = settings::decode(stored["league"].take())?;
            if !charter.is_sound() {
                refuse!("it is damaged: its pairings or its games do not fit its members");
            }
            Ok(Some(charter))
        };
        read().map_err(|error| error.in_file(&path))
    }

    pub(super) fn set_charter(&self, charter: &Charter) -> Result<()> {
        let path = self.path.join(CHARTER_FILE);
        let stored = json!({"format": FORMAT, "version": VERSION, "league": charter});
        files::write(&path, format!("{stored:#}\n").as_bytes())?;
        files::note_input(&path);
        Ok(())
    }

    /// The stored games, each once. A last line that was cut short is removed, and its game will be played again.
    pub fn games(&self, seats: usize, pairings: usize) -> Result<StoredGames> {
        let path = self.path.join(GAMES_FILE);
        let cannot = |error| files::cannot_write(&path, error);
        let mut reader = BufReader::new(&self.games);
        let mut games = StoredGames::new();
        let mut line = Vec::new();
        let mut length = 0;
        for number in 1.. {
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(cannot)?;
            let text = base::text::decode(&line);
            let game =
                serde_json::from_str(&text).ok().filter(|game: &Played| game.is_sound(seats, pairings));
            let is_last = !line.ends_with(b"\n");
            match game {
                Some(game) => {
                    games.entry(game.place()).or_insert(game);
                    if is_last {
                        (&self.games).write_all(b"\n").map_err(cannot)?;
                    }
                }
                // A file that is in another encoding has not been cut short.
                None if is_last && (line.is_empty() || line.starts_with(b"{")) => {
                    // A file that is open for appending cannot be shortened on Windows.
                    File::options()
                        .write(true)
                        .open(&path)
                        .and_then(|file| file.set_len(length))
                        .map_err(cannot)?;
                }
                None if text.trim().is_empty() => {}
                None => {
                    let error = Error::input(
                        "this is not a game of the league; delete the line, and it is played again",
                    );
                    return Err(error.at(format!("line {number}")).with_line(number, None).in_file(&path));
                }
            }
            if is_last {
                break;
            }
            length += line.len() as u64;
        }
        Ok(games)
    }

    pub(super) fn add(&self, game: &Played) -> Result<()> {
        let line = format!("{}\n", settings::encode(game));
        (&self.games)
            .write_all(line.as_bytes())
            .map_err(|error| files::cannot_write(&self.path.join(GAMES_FILE), error))
    }
}
