//! Keeps a game's secrets from the page, which holds the game so that the server need not.
//!
//! Every move that is not the viewer's own goes to the page as a token: a keyed hash of the move, its viewer and all
//! that came before. The server reads a token by trying each legal move. Its key also decides the dice and the players'
//! choices, which the page could otherwise work out from its seed.

use std::hash::{BuildHasher, RandomState};

/// No name of a move has this in it.
const MARK: char = '#';

/// The standard library's keyed hash, whose key comes from the system and is new each time that the server starts.
#[derive(Default)]
pub struct Veil(RandomState);

/// Where in which game a move is made, and for whose eyes.
#[derive(Clone, Copy, Hash)]
pub struct Place<'a> {
    /// The game and its options.
    pub game: (&'a str, &'a str),
    pub viewer: usize,
    /// The moves before it, as the page holds them.
    pub moves: &'a [String],
}

pub fn is_token(text: &str) -> bool {
    text.starts_with(MARK)
}

impl Veil {
    /// A seed that follows from the page's, and that the page cannot know.
    pub fn seed(&self, place: Place<'_>, seed: u64) -> u64 {
        self.0.hash_one(("seed", place, seed))
    }

    /// The token for a move. With a new `salt` the same move has another, so that two games cannot be compared.
    pub fn token(&self, place: Place<'_>, salt: u64, name: &str) -> String {
        format!("{MARK}{salt:x}-{:016x}", self.0.hash_one(("token", place, salt, name)))
    }

    pub fn stands_for(&self, place: Place<'_>, token: &str, name: &str) -> bool {
        let salt =
            token.strip_prefix(MARK).and_then(|rest| u64::from_str_radix(rest.split_once('-')?.0, 16).ok());
        salt.is_some_and(|salt| self.token(place, salt, name) == token)
    }
}
