//! The flags of the commands that play matches.

use std::path::Path;

use arena::{AnyGame, Conditions, Openings, openings};
use base::{Result, Stream, within};

/// The flags that vary a match's games.
#[derive(clap::Args)]
pub struct ConditionArgs {
    /// Each side's chance of a random move
    #[arg(long, value_name = "P", default_value_t = 0.0, allow_negative_numbers = true)]
    noise: f64,
    /// A number of random plies to open with, or a file of positions [default: depends on the game]
    #[arg(long, value_name = "PLIES|FILE", allow_negative_numbers = true)]
    openings: Option<String>,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    pub seed: u64,
}

impl ConditionArgs {
    /// The conditions that the flags ask for, checked against the game.
    pub fn conditions(&self, game: &dyn AnyGame) -> Result<Conditions> {
        within("--noise", self.noise, 0.0..=1.0)?;
        let mut conditions = Conditions::new(self.noise, game.description().opening_plies);
        if let Some(text) = &self.openings {
            conditions.openings = read_openings(game, text)?;
        }
        Ok(conditions)
    }

    pub fn stream(&self) -> Stream {
        Stream::new(self.seed).purpose("match")
    }
}

/// The value of `--openings`: a number of plies, or else the path of a book.
fn read_openings(game: &dyn AnyGame, text: &str) -> Result<Openings> {
    let Ok(plies) = text.trim().parse::<i64>() else {
        return Ok(Openings::Book(openings::read_book(game, Path::new(text))?));
    };
    within("--openings", plies, 0..=game.description().ply_cap as i64 - 1)?;
    Ok(Openings::Plies(plies as usize..=plies as usize))
}
