//! Text as people save it, and as they read it: encodings, places in a file, counts and tables.

use std::fmt;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use thousands::Separable;
use unicode_width::UnicodeWidthStr;

use crate::{Result, refuse};

/// How much the detector sees, from the first byte that is not ASCII. It is made for prose, and given a long
/// column of `£` or `°` it comes to take them for Japanese.
const MAX_SAMPLE_BYTES: usize = 128;
/// The detector settles doubts by a web site's country. This one stands for Windows-1252.
const WESTERN_DOMAIN: &[u8] = b"fr";
/// DOS ends a text file with this character.
const END_OF_FILE: char = '\u{1a}';
/// How far into a text [`check_is_text`] looks.
const MAX_CHECKED_CHARACTERS: usize = 64;

/// The text of some bytes, with `\n` ending every line.
///
/// They may be UTF-8, UTF-16 with a byte-order mark, or in an older encoding such as Windows-1252 or Shift_JIS,
/// which `chardetng` detects. UTF-16 with no mark is not read: see [`check_is_text`].
pub fn decode(bytes: &[u8]) -> String {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { legacy_encoding(bytes) };
    // A byte-order mark overrides the encoding.
    let (text, _, _) = encoding.decode(bytes);
    let text = text.trim_end_matches(END_OF_FILE);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + MAX_SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny)
}

/// Like [`decode`], for bytes that must be text.
pub fn read(bytes: &[u8]) -> Result<String> {
    let text = decode(bytes);
    check_is_text(&text)?;
    Ok(text)
}

/// Refuses what [`decode`] makes of a binary file, or of UTF-16 with no byte-order mark.
pub fn check_is_text(decoded: &str) -> Result<()> {
    if decoded.chars().take(MAX_CHECKED_CHARACTERS).any(|character| character == '\0') {
        refuse!(
            "the file holds zero bytes, so it is either not text or UTF-16 with no byte-order mark; save it as UTF-8 text"
        );
    }
    Ok(())
}

/// A line and column, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

impl LineColumn {
    /// The place of the byte at `offset`. Columns count characters.
    pub fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        Self { line: before.matches('\n').count() + 1, column: last_line.chars().count() + 1 }
    }
}

impl fmt::Display for LineColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Text that stays text inside XML or HTML. Control characters, most of which XML forbids, become spaces.
pub fn escape_xml(text: &str) -> String {
    askama_escape::escape(&text.replace(char::is_control, " "), askama_escape::Html).to_string()
}

/// A count with commas between the thousands.
pub fn grouped(count: u64) -> String {
    count.separate_with_commas()
}

/// A count and its noun: "1 game", "2,000 games".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A share as a whole number of per cent.
pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// Writes a number with four significant digits, or more before the point.
pub fn rounded(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e12 => format!("{number:.*}", (3.0 - libm::log10(number.abs()).floor()).max(0.0) as usize),
        _ => format!("{number:.3e}"),
    }
}

/// Items as in a sentence: "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Rows in aligned columns: the first `labels` columns flush left, the others flush right.
pub fn table(rows: &[Vec<String>], labels: usize) -> String {
    let widest = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
    let widths: Vec<usize> = (0..).map_while(widest).collect();
    let mut table = String::new();
    for row in rows {
        let mut cells = Vec::new();
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column] - cell.width());
            cells.push(if column < labels { format!("{cell}{padding}") } else { format!("{padding}{cell}") });
        }
        table += cells.join("  ").trim_end();
        table.push('\n');
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    fn utf16(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        for bytes in [b"\xef\xbb\xbfab\r\xc3\xa9\n", &b"ab\n\xe9\n\x1a"[..], &utf16("\u{feff}ab\r\né\r\n")] {
            assert_eq!(decode(bytes), "ab\né\n");
        }
    }

    #[test]
    fn western_text_is_read_however_short_or_repetitive() {
        for word in
            ["Température", "°C", "°", "€", "£", "Größe", "“so”", "don’t", "µg/m³", "Año", "½", "«oui»"]
        {
            for text in [word.to_owned(), format!("date,{word}\n"), format!("5{word}\n").repeat(500)] {
                assert_eq!(decode(&WINDOWS_1252.encode(&text).0), text);
            }
        }
    }

    #[test]
    fn other_scripts_are_detected() {
        for (encoding, text) in
            [(WINDOWS_1251, "дата,температура\n"), (SHIFT_JIS, "日付,気温\n"), (GBK, "日期,温度\n")]
        {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn utf16_with_no_mark_is_refused() {
        for text in ["date,value\n", "été,hiver\n", "日付,気温\n"] {
            assert!(check_is_text(&decode(&utf16(text))).is_err(), "{text}");
            assert_eq!(check_is_text(&decode(&utf16(&format!("\u{feff}{text}")))), Ok(()));
        }
    }

    #[test]
    fn columns_line_up_on_a_terminal() {
        let rows = [["気温", "1"], ["e\u{301}", "22"]].map(|row| row.map(str::to_owned).to_vec());
        assert_eq!(table(&rows, 1), "気温   1\ne\u{301}     22\n");
    }

    #[test]
    fn markup_is_escaped() {
        assert_eq!(escape_xml("<a b='c'>\n\"&é"), "&#60;a b=&#39;c&#39;&#62; &#34;&#38;é");
    }

    #[test]
    fn places_count_from_one() {
        assert_eq!(LineColumn::of("ab\néx", 5), LineColumn { line: 2, column: 2 });
    }

    #[test]
    fn counts_are_grouped() {
        assert_eq!(counted(1_002_030, "game"), "1,002,030 games");
    }
}
