//! A move as cells, so that any genome that reads cells can read it. Its name is all that is known of it.
//!
//! A name is words with `-` between them. Each place has a flag for each word that was met there, and one count for a
//! whole number. Moves that share a word thus share what is learned of it. Where there are few names, each also has a
//! flag of its own.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::audience::MoveId;
use crate::{Cell, Game, Move};

pub const MAX_PLACES: usize = 8;
/// The commonest words get flags, up to this many.
const MAX_WORDS: usize = 512;
const MAX_WHOLE_NAMES: usize = 128;
pub const MAX_NUMBER: Cell = 1_000_000;

/// What one cell says of a move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// It has this name.
    Name(String),
    /// It has this word at this place.
    Word(usize, String),
    /// One more than the number at this place, or 0 without one.
    Number(usize),
}

#[derive(Debug)]
pub struct Vocabulary {
    /// The sign of each cell in order, with the most that it held.
    signs: Vec<(Sign, Cell)>,
    /// The cells that are not 0, for each move that was met.
    known: FxHashMap<MoveId, Vec<(usize, Cell)>>,
    /// The name of each move that was met.
    pub names: Vec<(MoveId, String)>,
}

fn signs_of(name: &str) -> Vec<(Sign, Cell)> {
    let mut signs = vec![(Sign::Name(name.to_owned()), 1)];
    for (place, word) in name.split('-').enumerate().take(MAX_PLACES) {
        match word.parse() {
            Ok(number @ 0..MAX_NUMBER) if !word.starts_with('+') => {
                signs.push((Sign::Number(place), number + 1))
            }
            _ => signs.push((Sign::Word(place, word.to_owned()), 1)),
        }
    }
    signs
}

impl Vocabulary {
    /// `moves` has the name of each move that was met, and how often.
    pub fn new(moves: &BTreeMap<MoveId, (String, u64)>) -> Self {
        let mut met: BTreeMap<Sign, (Cell, u64)> = BTreeMap::new();
        for (name, times) in moves.values() {
            for (sign, content) in signs_of(name) {
                let (most, total) = met.entry(sign).or_default();
                *most = content.max(*most);
                *total += times;
            }
        }
        let is_one_word = |name: &str| met.contains_key(&Sign::Word(0, name.to_owned()));
        let is_wanted = |sign: &Sign| match sign {
            Sign::Name(name) => moves.len() <= MAX_WHOLE_NAMES && !is_one_word(name),
            _ => true,
        };
        let mut wanted: Vec<_> = met.iter().filter(|(sign, _)| is_wanted(sign)).collect();
        wanted.sort_by_key(|(_, (_, times))| std::cmp::Reverse(*times));
        wanted.truncate(MAX_WORDS);
        wanted.sort();
        let signs = wanted.into_iter().map(|(sign, &(most, _))| (sign.clone(), most)).collect();
        let names = moves.iter().map(|(&id, (name, _))| (id, name.clone())).collect();
        let mut vocabulary = Self { signs, known: FxHashMap::default(), names };
        vocabulary.known = moves.iter().map(|(&id, (name, _))| (id, vocabulary.spell(name))).collect();
        vocabulary
    }

    /// The sign of each cell.
    pub fn signs(&self) -> impl Iterator<Item = &Sign> {
        self.signs.iter().map(|(sign, _)| sign)
    }

    /// The name of each cell, and the most that it commonly holds.
    pub fn cells(&self) -> impl Iterator<Item = (String, Cell)> {
        self.signs.iter().map(|(sign, most)| {
            let name = match sign {
                Sign::Name(name) => format!("move_is_{name}"),
                Sign::Word(place, word) => format!("move_{}_{word}", place + 1),
                Sign::Number(place) => format!("move_{}", place + 1),
            };
            // A saved tree could not name a cell with a bracket.
            (name.replace(['(', ')'], "_"), *most)
        })
    }

    fn spell(&self, name: &str) -> Vec<(usize, Cell)> {
        let cell_of = |sign: &Sign| self.signs.binary_search_by(|(known, _)| known.cmp(sign)).ok();
        signs_of(name).into_iter().filter_map(|(sign, content)| Some((cell_of(&sign)?, content))).collect()
    }

    /// Writes a legal move into cells that hold 0.
    pub fn write<G: Game>(&self, game: &G, state: &G::State, chosen: Move, cells: &mut [Cell]) {
        let mut write =
            |spelling: &[(usize, Cell)]| spelling.iter().for_each(|&(cell, content)| cells[cell] = content);
        match self.known.get(&game.move_id(state, chosen)) {
            Some(spelling) => write(spelling),
            None => write(&self.spell(&game.move_name(state, chosen))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_share_their_words_and_an_unmet_move_is_read_by_those() {
        let names = ["fold", "bid-2-hearts", "bid-5-clubs"];
        let vocabulary = Vocabulary::new(&(0..).zip(names.map(|name| (name.to_owned(), 1))).collect());
        let cells: Vec<(String, Cell)> = vocabulary.cells().collect();
        let read = |name: &str| -> Vec<(&str, Cell)> {
            vocabulary
                .spell(name)
                .into_iter()
                .map(|(cell, content)| (cells[cell].0.as_str(), content))
                .collect()
        };
        assert_eq!(read("fold"), [("move_1_fold", 1)]);
        assert_eq!(
            read("bid-2-hearts"),
            [("move_is_bid-2-hearts", 1), ("move_1_bid", 1), ("move_2", 3), ("move_3_hearts", 1)]
        );
        assert_eq!(read("bid-0-spades"), [("move_1_bid", 1), ("move_2", 1)]);
    }
}
