//! Game trees, nodes and properties. Nothing here recurses, so variations may nest to any depth.

use std::fmt;

use base::{Error, Result, names};

use crate::record::Record;

/// Follows brackets through a game tree, a byte of UTF-8 at a time, to find where it ends.
#[derive(Default)]
pub struct Nesting {
    depth: usize,
    is_in_value: bool,
    is_escaped: bool,
}

impl Nesting {
    /// Takes the next byte, from the tree's `(` on, and returns whether it is the last.
    pub fn is_closed_by(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' if self.is_in_value => self.is_escaped = true,
            b']' => self.is_in_value = false,
            _ if self.is_in_value => {}
            b'[' => self.is_in_value = true,
            b'(' => self.depth += 1,
            b')' => self.depth -= 1,
            _ => {}
        }
        self.depth == 0
    }
}

/// The offset of the next `(` that begins a game, and not an aside or a smiley in the text around it.
pub fn next_game(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).find(|&offset| bytes[offset] == b'(' && begins_game(&bytes[offset + 1..]))
}

fn begins_game(after_bracket: &[u8]) -> bool {
    match after_bracket.trim_ascii_start() {
        [b';', node @ ..] => {
            let node = node.trim_ascii_start();
            let (name, rest) =
                node.split_at(node.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count());
            match rest.trim_ascii_start() {
                [] | [b'[' | b';', ..] => true,
                [b'(' | b')', ..] => name.is_empty(),
                [first, ..] => name.is_empty() && !first.is_ascii(),
            }
        }
        // Some old programs leave out the root's semicolon.
        [b'A'..=b'Z', b'A'..=b'Z', b'[', ..] => true,
        _ => false,
    }
}

/// The offset of the first game that is not within a `#` comment.
pub fn first_game(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let start = from + next_game(&text.as_bytes()[from..])?;
        if !text[..start].rsplit('\n').next()?.contains('#') {
            return Some(start);
        }
        from = start + text[start..].find('\n')?;
    }
}

/// Where each game of a collection begins.
pub fn starts(text: &str) -> Result<Vec<usize>> {
    let (bytes, mut starts, mut from) = (text.as_bytes(), Vec::new(), 0);
    while let Some(skipped) = next_game(&bytes[from..]) {
        let (start, mut nesting) = (from + skipped, Nesting::default());
        starts.push(start);
        let last = bytes[start..].iter().position(|&byte| nesting.is_closed_by(byte));
        from = last.map_or(bytes.len(), |last| start + last + 1);
    }
    if starts.is_empty() {
        return Err(Error::input("there is no game here; one begins with `(;`"));
    }
    Ok(starts)
}

pub struct Property {
    pub name: String,
    /// There is at least one.
    pub values: Vec<String>,
    /// Which node of the main line holds it.
    pub node: usize,
    /// From the start of the game.
    pub offset: usize,
}

impl Property {
    pub fn value(&self) -> &str {
        &self.values[0]
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", names::clip(&self.name), names::clip(self.value()))
    }
}

/// The main line of one game.
#[derive(Default)]
pub struct MainLine {
    pub properties: Vec<Property>,
    /// Signs that the file does not say what its writer meant.
    pub notes: Vec<String>,
}

impl MainLine {
    /// The first property of this name that is not empty. Game information need not be in the root.
    pub fn find(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name && !property.value().is_empty())
    }

    fn note_once(&mut self, note: &str) {
        if !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.to_owned());
        }
    }
}

struct Parser<'a> {
    record: &'a Record<'a>,
    rest: &'a str,
    main_line: MainLine,
}

pub fn parse(record: &Record<'_>) -> Result<MainLine> {
    let mut parser = Parser { record, rest: record.text(), main_line: MainLine::default() };
    parser.read_tree()?;
    if parser.rest.contains(";B[") || parser.rest.contains(";W[") {
        parser.main_line.note_once("Moves follow the `)` that ends the game, and are left out.");
    }
    Ok(parser.main_line)
}

impl Parser<'_> {
    fn offset(&self) -> usize {
        self.record.text().len() - self.rest.len()
    }

    fn error(&self, offset: usize, problem: &str) -> Error {
        self.record.locate(Error::input(problem), offset)
    }

    fn read_tree(&mut self) -> Result<()> {
        // The main line ends at the first `)`, since it takes the first variation at every branch.
        let (mut depth, mut node, mut is_main_line, mut previous) = (0, 0, true, '(');
        loop {
            self.rest = self.rest.trim_start();
            let Some(next) = self.rest.chars().next() else {
                return Err(self.error(self.offset(), "a `)` is missing; is the file cut short?"));
            };
            match next {
                '(' => depth += 1,
                ')' => (depth, is_main_line) = (depth - 1, false),
                ';' if previous == ')' => self.main_line.note_once(
                    "A node follows a variation without a `(` of its own, and is left out of the main line.",
                ),
                ';' => node += 1,
                _ if next.is_ascii_alphabetic() => {
                    let property = self.read_property(node)?;
                    if is_main_line {
                        self.main_line.properties.push(property);
                    }
                    previous = ']';
                    continue;
                }
                _ => {
                    let stray = next.escape_debug();
                    let problem = format!("`{stray}` does not belong here; {BRACKET_MEND}");
                    return Err(self.error(self.offset(), &problem));
                }
            }
            (self.rest, previous) = (&self.rest[1..], next);
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn read_property(&mut self, node: usize) -> Result<Property> {
        let offset = self.offset();
        let length = self.rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(self.rest.len());
        let (name, after_name) = self.rest.split_at(length);
        let mut values = Vec::new();
        self.rest = after_name.trim_start();
        while self.rest.starts_with('[') {
            values.push(self.read_value()?);
            self.rest = self.rest.trim_start();
        }
        if values.is_empty() {
            let problem =
                format!("this property needs a value in square brackets; if it is text, {BRACKET_MEND}");
            return Err(self.error(offset, &problem));
        }
        Ok(Property { name: short_name(name), values, node, offset })
    }

    /// Reads from a `[` to its `]`, without the escapes and soft line breaks.
    fn read_value(&mut self) -> Result<String> {
        let (text, mut value) = (self.rest, String::new());
        let mut characters = text.char_indices().skip(1);
        while let Some((offset, character)) = characters.next() {
            match character {
                ']' => {
                    self.rest = &text[offset + 1..];
                    return Ok(value.trim().to_owned());
                }
                '\\' => {
                    if is_half_a_character(&text[..offset], &text[offset + 1..]) {
                        self.main_line.note_once(
                            "A `\\]` may be the end of a character and of its value, so that a property is lost. \
                             Name the file's encoding after the first `(;`, as in CA[Shift_JIS].",
                        );
                    }
                    value.extend(characters.next().map(|(_, escaped)| escaped).filter(|&c| c != '\n'));
                }
                other => value.push(other),
            }
        }
        Err(self.error(self.offset(), "this `[` is never closed; is the file cut short?"))
    }
}

const BRACKET_MEND: &str = "a `]` in a value is written `\\]`, and an encoding is named as in CA[Shift_JIS]";

/// Whether a `\` stands between a character beyond ASCII and a `]` that has a property after it.
fn is_half_a_character(before: &str, after: &str) -> bool {
    let Some(next) = after.strip_prefix(']').filter(|_| before.ends_with(|c: char| !c.is_ascii())) else {
        return false;
    };
    let name = next.trim_start_matches(|c: char| c.is_whitespace() || ";()".contains(c));
    let after_name = name.trim_start_matches(|c: char| c.is_ascii_uppercase());
    after_name.len() < name.len() && after_name.starts_with('[')
}

/// Before FF[4], names may be spelled out, as in `AddBlack`, and the small letters do not count.
fn short_name(name: &str) -> String {
    if !name.contains(|c: char| c.is_ascii_uppercase()) {
        return name.to_ascii_uppercase();
    }
    name.replace(|c: char| c.is_ascii_lowercase(), "")
}
