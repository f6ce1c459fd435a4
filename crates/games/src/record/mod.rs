//! Records of games: lists of moves, SGF, GGF and PGN.
//!
//! A [`Collection`] only finds where each game of a file begins. A game is parsed when it is played.

mod moves;
mod opening;
mod pgn;
mod plain;
pub mod sgf;

use std::ops::Range;

use base::text::Place;
use base::{Error, Result};

pub use moves::{PASS, list, play_moves, read_move};
pub use opening::{is_table_header, play_opening};
pub use plain::{heading, setup_line, write};

use crate::position::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Lists of moves, with or without the headings that [`write`] gives them.
    Plain,
    /// SGF, or GGF, which has the same syntax.
    Sgf,
    Pgn,
}

impl Format {
    /// `extension` is the file's, in lower case, or empty.
    pub fn of(text: &str, extension: &str) -> Self {
        let first_line = text.trim_start().lines().next().unwrap_or_default();
        match extension {
            "sgf" => Self::Sgf,
            // `match --record` writes a plain record under any other name.
            _ if heading(first_line).is_some() => Self::Plain,
            "ggf" => Self::Sgf,
            "pgn" => Self::Pgn,
            _ => match (sgf::first_game(text), pgn::first_tag(text)) {
                (Some(game), Some(tag)) if game < tag => Self::Sgf,
                (_, Some(_)) => Self::Pgn,
                (Some(_), None) => Self::Sgf,
                (None, None) => Self::Plain,
            },
        }
    }
}

/// The games of one file. There is at least one.
pub struct Collection {
    text: String,
    format: Format,
    spans: Vec<Range<usize>>,
}

impl Collection {
    /// `extension` is the file's, in lower case, or empty.
    pub fn new(bytes: &[u8], extension: &str) -> Result<Self> {
        let text = sgf::decode(bytes);
        let format = Format::of(&text, extension);
        let starts = match format {
            Format::Plain => plain::starts(&text),
            Format::Sgf => sgf::starts(&text)?,
            Format::Pgn => pgn::starts(&text)?,
        };
        let ends = starts.iter().skip(1).copied().chain([text.len()]);
        let spans = starts.iter().zip(ends).map(|(&start, end)| start..end).collect();
        Ok(Self { text, format, spans })
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// The game at `index`, from 0, which must be below the count.
    pub fn record(&self, index: usize) -> Record<'_> {
        Record { file: &self.text, span: self.spans[index].clone(), format: self.format }
    }

    /// Refuses a file whose last game is never closed, since more games may be hidden in it.
    pub fn check_end(&self) -> Result<()> {
        match self.format {
            Format::Sgf => sgf::check_syntax(&self.record(self.count() - 1)),
            Format::Plain | Format::Pgn => Ok(()),
        }
    }
}

/// One game of a file, and any text between it and the next.
pub struct Record<'a> {
    file: &'a str,
    span: Range<usize>,
    format: Format,
}

/// What a record says besides its moves.
#[derive(Debug, Default)]
pub struct Remarks {
    /// The result, in the record's own words.
    pub result: Option<String>,
    /// Whose territory the record marks each cell as. Empty if it marks none.
    pub territory: Vec<Option<usize>>,
    /// Moves that our rules forbid, and whatever else in the record could mislead.
    pub notes: Vec<String>,
    /// Whether the position came about by more than legal moves from a start or a set-up.
    pub is_irregular: bool,
    /// For each move of an SGF record, how long the line was before it.
    pub line_lengths: Vec<usize>,
}

impl<'a> Record<'a> {
    /// The options that the record gives the game called `name`, each after a comma.
    pub fn options(&self, name: &str) -> Result<String> {
        match self.format {
            Format::Plain => Ok(plain::options(self, name)),
            Format::Sgf => sgf::options(self, name),
            Format::Pgn => Ok(String::new()),
        }
    }

    /// Plays the game on `position`, which must be at the start.
    pub fn play(&self, position: &mut dyn Position) -> Result<Remarks> {
        match self.format {
            Format::Plain => plain::play(self, position),
            Format::Sgf => sgf::play(self, position, usize::MAX),
            Format::Pgn => pgn::play(self, position),
        }
    }

    fn text(&self) -> &'a str {
        &self.file[self.span.clone()]
    }

    /// Puts the line and column of `offset`, which counts from the start of the game, before an error.
    fn locate(&self, error: Error, offset: usize) -> Error {
        error.at(Place::of(self.file, self.span.start + offset))
    }
}

/// Each line of `text` with the offset of its start.
fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let offset = *next;
        *next += line.len();
        Some((offset, line))
    })
}
