//! Lists of moves: spaced or run together, in either case, numbered or not, with passes or without.

use std::ops::Range;

use base::text::Place;
use base::{Error, Result, names};

use crate::position::Position;
use crate::{Layout, Move, Turn};

pub const PASS: &str = "pass";
const PASS_SPELLINGS: [&str; 4] = [PASS, "pa", "ps", "--"];
const MOST_LEGAL_LISTED: usize = 40;
/// Stands between a move's name and its place among the legal moves, where the name alone would not do.
const PLACE_MARK: char = '~';

/// Plays the moves in `text`. A `#` starts a comment. The error names the first move that is not legal.
pub fn play_moves(position: &mut dyn Position, text: &str) -> Result<()> {
    MoveReader::default().play(position, text, 0..text.len())
}

/// Reads the moves of one game, which may come in several pieces.
#[derive(Default)]
pub(super) struct MoveReader {
    moves_read: usize,
    /// The first move settles this. Otherwise `44 edge` would be six moves of Connect Four.
    uses_aliases: bool,
}

impl MoveReader {
    /// Plays the moves in a part of `file`.
    pub fn play(&mut self, position: &mut dyn Position, file: &str, part: Range<usize>) -> Result<()> {
        let mut rest = skip_filler(&file[part.clone()]);
        while !rest.is_empty() {
            let legal = position.legal()?;
            let length = if let Some((chosen, length)) = self.read(position, rest, &legal) {
                position.play(chosen)?;
                self.moves_read += 1;
                length
            } else if let Some(length) = move_number_length(rest) {
                length
            } else if position.turn() == Turn::Over && is_pass(first_word(rest)) {
                // Some programs end a game by passing for both sides.
                first_word(rest).len()
            } else if let [(forced, name)] = legal.as_slice()
                && name == PASS
                && position.history().len() < position.description().ply_cap
            {
                position.play(*forced)?;
                0
            } else {
                let error = illegal(position, &legal, self.moves_read + 1, rest);
                let place = Place::of(file, part.end - rest.len());
                return Err(if file.contains('\n') { error.at(place) } else { error });
            };
            rest = skip_filler(&rest[length..]);
        }
        Ok(())
    }

    fn read(
        &mut self,
        position: &dyn Position,
        text: &str,
        legal: &[(Move, String)],
    ) -> Option<(Move, usize)> {
        let by_name = if self.uses_aliases { None } else { read_move(text, legal) };
        if by_name.is_some() || self.moves_read > 0 && !self.uses_aliases {
            return by_name;
        }
        let by_alias = read_move(text, &aliases(position, legal));
        self.uses_aliases |= by_alias.is_some();
        by_alias
    }
}

fn aliases(position: &dyn Position, legal: &[(Move, String)]) -> Vec<(Move, String)> {
    let of_move = |chosen: Move| position.aliases(chosen).into_iter().map(move |alias| (chosen, alias));
    legal.iter().flat_map(|&(chosen, _)| of_move(chosen)).collect()
}

/// The legal move that `text` begins with, and how many bytes name it.
pub fn read_move(text: &str, legal: &[(Move, String)]) -> Option<(Move, usize)> {
    if let Some(found) = read_word(text, legal) {
        return Some(found);
    }
    if move_number_length(text).is_some() {
        return None;
    }
    let spelled = |name: &str| {
        let fits = text.get(..name.len()).is_some_and(|front| front.eq_ignore_ascii_case(name));
        // `a1` must not be taken from the front of `a10`.
        let cuts_a_number = !is_number(name) && text.get(name.len()..).is_some_and(starts_with_digit);
        (fits && !name.is_empty() && !cuts_a_number).then_some(name.len())
    };
    // Where some numbered moves have two digits, moves cannot be run together.
    let whole_words = legal.iter().any(|(_, name)| name.len() > 1 && is_number(name));
    let candidates = legal.iter().filter_map(|(candidate, name)| {
        let length = if name == PASS { PASS_SPELLINGS.into_iter().find_map(spelled) } else { spelled(name) }?;
        let has_same_case = text.starts_with(name.as_str());
        (!whole_words || length == first_word(text).len()).then_some((length, has_same_case, *candidate))
    });
    let (length, _, chosen) = candidates.max_by_key(|&(length, has_same_case, _)| (length, has_same_case))?;
    Some((chosen, length))
}

/// The move that the first word of `text` spells exactly as [`spell`] would.
fn read_word(text: &str, legal: &[(Move, String)]) -> Option<(Move, usize)> {
    let word = first_word(text);
    let by_place = word.rsplit_once(PLACE_MARK).and_then(|(front, place)| {
        let found = legal.get(place.parse::<usize>().ok()?.checked_sub(1)?)?;
        (as_one_word(&found.1) == front).then_some(found)
    });
    let (chosen, _) = by_place.or_else(|| legal.iter().find(|(_, name)| name == word && !word.is_empty()))?;
    Some((*chosen, word.len()))
}

/// A word that is read back as the legal move at `index`, whatever the rules call it and the others.
pub(super) fn spell(legal: &[(Move, String)], index: usize) -> String {
    let (chosen, name) = &legal[index];
    if read_word(name, legal) == Some((*chosen, name.len())) {
        return name.clone();
    }
    format!("{}{PLACE_MARK}{}", as_one_word(name), index + 1)
}

fn as_one_word(name: &str) -> String {
    name.replace(ends_a_word, "-")
}

fn first_word(text: &str) -> &str {
    text.split(ends_a_word).next().unwrap_or_default()
}

fn ends_a_word(c: char) -> bool {
    is_separator(c) || c == '#'
}

pub(super) fn is_pass(word: &str) -> bool {
    PASS_SPELLINGS.iter().any(|spelling| spelling.eq_ignore_ascii_case(word))
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` begins as `f5` and `Q16` do.
pub(super) fn starts_with_square(text: &str) -> bool {
    text.strip_prefix(|c: char| c.is_ascii_alphabetic()).is_some_and(starts_with_digit)
}

pub(super) fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || [',', ';', '"', '\u{feff}'].contains(&c)
}

/// The length of the move number, such as `12.` or `12...`, that `text` begins with.
pub(super) fn move_number_length(text: &str) -> Option<usize> {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = starts_with_digit(text) && after_digits.starts_with('.');
    is_numbered.then(|| text.len() - after_digits.trim_start_matches('.').len())
}

/// Skips separators and comments.
fn skip_filler(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_separator);
        if !text.starts_with('#') {
            return text;
        }
        text = text.split_once('\n').map_or("", |(_, rest)| rest);
    }
}

fn illegal(position: &dyn Position, legal: &[(Move, String)], number: usize, rest: &str) -> Error {
    let word = first_word(rest);
    let digits_end =
        |from: usize| word[from..].find(|c: char| !c.is_ascii_digit()).map_or(word.len(), |n| from + n);
    let length = match word.find(|c: char| c.is_ascii_digit()) {
        Some(0) if legal.iter().all(|(_, name)| name.len() == 1) => 1,
        Some(first_digit @ 0..=1) => digits_end(first_digit),
        _ => word.len(),
    };
    let culprit = format!("move {number}, `{}`,", names::clip(&word[..length]));
    let who = match position.turn() {
        Turn::Over => return Error::input(format!("{culprit} is illegal: the game is already over")),
        Turn::Chance => "The dice can show".to_owned(),
        Turn::Seat(seat) => format!("{} can play", position.description().seats[seat]),
    };
    let game = position.description();
    let hint = match &word[..length] {
        "0" if !game.column_names.is_empty() => ": columns count from 1, so add 1 to each move",
        "0" if matches!(game.layout, Layout::Pits(_)) => ": pits count from 1, so add 1 to each move",
        _ => "",
    };
    let mut message = format!("{culprit} is illegal{hint}. {who}: {}", list(legal));
    let first_aliases: Vec<String> =
        legal.iter().filter_map(|&(chosen, _)| position.aliases(chosen).into_iter().next()).collect();
    if !first_aliases.is_empty() {
        message += &format!(", or in a record that uses letters throughout: {}", first_aliases.join(" "));
    }
    Error::input(message)
}

/// The names of the moves, cut short when there are many.
pub fn list(legal: &[(Move, String)]) -> String {
    let names: Vec<&str> = legal.iter().take(MOST_LEGAL_LISTED).map(|(_, name)| name.as_str()).collect();
    names.join(" ") + if legal.len() > MOST_LEGAL_LISTED { " ..." } else { "" }
}
