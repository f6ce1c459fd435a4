//! Reading move lists: spaced or run together, in either case, numbered or not, with passes or without.

use base::text::Place;
use base::{Error, Result, names};

use crate::position::Position;
use crate::{Move, Turn};

pub const PASS: &str = "pass";
const PASS_SPELLINGS: [&str; 4] = [PASS, "pa", "ps", "--"];
const MOST_LEGAL_LISTED: usize = 40;

/// Plays the moves in `text`. A `#` starts a comment. The error names the first move that is not legal.
pub fn play_moves(position: &mut dyn Position, text: &str) -> Result<()> {
    let mut rest = skip_filler(text);
    let mut written = 0;
    while !rest.is_empty() {
        let legal = position.legal()?;
        match (read_move(rest, &legal), legal.as_slice()) {
            (Some((chosen, length)), _) => {
                position.play(chosen)?;
                rest = skip_filler(&rest[length..]);
                written += 1;
            }
            (None, [(forced, name)])
                if name == PASS && position.history().len() < position.description().ply_cap =>
            {
                position.play(*forced)?;
            }
            (None, _) => {
                let error = illegal(position, &legal, written + 1, rest);
                let place = Place::of(text, text.len() - rest.len());
                return Err(if text.contains('\n') { error.at(place) } else { error });
            }
        }
    }
    Ok(())
}

/// The legal move that `text` begins with, and how many bytes name it.
pub fn read_move(text: &str, legal: &[(Move, String)]) -> Option<(Move, usize)> {
    let spelled = |name: &str| {
        let fits = text.get(..name.len()).is_some_and(|front| front.eq_ignore_ascii_case(name));
        // `a1` must not be taken from the front of `a10`.
        let cuts_a_number = !is_number(name) && text.get(name.len()..).is_some_and(starts_with_digit);
        (fits && !name.is_empty() && !cuts_a_number).then_some(name.len())
    };
    let word = text.split(is_separator).next().unwrap_or_default();
    // Where some numbered moves have two digits, moves cannot be run together.
    let whole_words = legal.iter().any(|(_, name)| name.len() > 1 && is_number(name));
    let lengths = legal.iter().filter_map(|(candidate, name)| {
        let length = if name == PASS { PASS_SPELLINGS.into_iter().find_map(spelled) } else { spelled(name) };
        length.filter(|&length| !whole_words || length == word.len()).map(|length| (*candidate, length))
    });
    lengths.max_by_key(|&(_, length)| length)
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || [',', ';', '"', '\u{feff}'].contains(&c)
}

/// Skips separators, comments and move numbers such as `12.`.
fn skip_filler(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_separator);
        let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
        if text.starts_with('#') {
            text = text.split_once('\n').map_or("", |(_, rest)| rest);
        } else if starts_with_digit(text) && after_digits.starts_with('.') {
            text = after_digits.trim_start_matches('.');
        } else {
            return text;
        }
    }
}

fn illegal(position: &dyn Position, legal: &[(Move, String)], number: usize, rest: &str) -> Error {
    let word = rest.split(is_separator).next().unwrap_or_default();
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
    Error::input(format!("{culprit} is illegal. {who}: {}", list(legal)))
}

/// The names of the moves, cut short when there are many.
pub fn list(legal: &[(Move, String)]) -> String {
    let names: Vec<&str> = legal.iter().take(MOST_LEGAL_LISTED).map(|(_, name)| name.as_str()).collect();
    names.join(" ") + if legal.len() > MOST_LEGAL_LISTED { " ..." } else { "" }
}

const GAME_HEADER: &str = "# game ";
const SETUP_HEADER: &str = "# from ";

/// Game `number` of a file: a comment that says who played and how it ended, then the moves on one line.
pub fn write(position: &dyn Position, number: u64, players: &[&str]) -> Result<String> {
    let seats = position.description().seats.iter().zip(players).zip(position.scores()?);
    let results: Vec<String> =
        seats.map(|((seat, player), score)| format!("{seat} ({}) {score}", names::clip(player))).collect();
    let setup =
        position.line().setup.as_ref().map(|setup| format!("{SETUP_HEADER}{setup}\n")).unwrap_or_default();
    Ok(format!("{GAME_HEADER}{number}: {}\n{setup}{}\n", results.join(", "), position.history().join(" ")))
}

/// One game of a file.
pub struct Entry<'a> {
    /// How many lines of the file come before it.
    pub lines_before: usize,
    pub setup: Option<&'a str>,
    pub text: &'a str,
}

/// The games in a file that [`write`] made. Any other text is one game.
pub fn entries(text: &str) -> Vec<Entry<'_>> {
    fn after<'a>(line: &'a str, header: &str) -> Option<&'a str> {
        let (front, rest) = line.trim().split_at_checked(header.len())?;
        front.eq_ignore_ascii_case(header).then_some(rest)
    }
    let (mut starts, mut offset) = (Vec::new(), 0);
    for (number, line) in text.split_inclusive('\n').enumerate() {
        if after(line, GAME_HEADER).is_some_and(starts_with_digit) {
            starts.push(if starts.is_empty() { (0, 0) } else { (number, offset) });
        }
        offset += line.len();
    }
    let has_headers = !starts.is_empty();
    starts.resize(starts.len().max(1), (0, 0));
    let entry = |(index, &(lines_before, first)): (usize, &(usize, usize))| {
        let text = &text[first..starts.get(index + 1).map_or(text.len(), |next| next.1)];
        Entry {
            lines_before,
            setup: text.lines().find_map(|line| after(line, SETUP_HEADER)).filter(|_| has_headers),
            text,
        }
    };
    starts.iter().enumerate().map(entry).collect()
}
