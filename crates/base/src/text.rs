//! Text as people save it.

use std::fmt;

/// Decodes UTF-8, UTF-16 (with a byte-order mark or without) or Windows-1252, with `\n` ending every line.
pub fn decode(bytes: &[u8]) -> String {
    let guess = match bytes {
        [1..=127, 0, 1..=127, 0, ..] => encoding_rs::UTF_16LE,
        [0, 1..=127, 0, 1..=127, ..] => encoding_rs::UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    };
    // A byte-order mark overrides the guess.
    let (text, _, _) = guess.decode(bytes);
    let text = text.trim_end_matches('\u{1a}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

/// A line and column, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        Self { line: before.matches('\n').count() + 1, column: last_line.chars().count() + 1 }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Text that stays text inside XML or HTML.
pub fn escape_xml(text: &str) -> String {
    let escape = |c: char| match c {
        '<' | '>' | '&' | '"' | '\'' => format!("&#{};", u32::from(c)),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// A count with commas between the thousands.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A count and its noun: "1 game", "2,000 games".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Rows in aligned columns: the first `labels` columns flush left, the others flush right.
pub fn table(rows: &[Vec<String>], labels: usize) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < labels { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16: Vec<u8> = "ab\r\né\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let marked = [&[0xff, 0xfe], &utf16[..]].concat();
        for bytes in [b"\xef\xbb\xbfab\r\xc3\xa9\n", &b"ab\n\xe9\n"[..], &utf16, &marked] {
            assert_eq!(decode(bytes), "ab\né\n");
        }
    }

    #[test]
    fn places_count_from_one() {
        assert_eq!(Place::of("ab\néx", 5), Place { line: 2, column: 2 });
    }

    #[test]
    fn counts_are_grouped() {
        assert_eq!(counted(1_002_030, "game"), "1,002,030 games");
    }
}
