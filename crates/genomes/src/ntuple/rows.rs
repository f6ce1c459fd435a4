//! A network's weights in a player file, as rows of text. A JSON number for each would take 72 bytes in memory.

use std::fmt::Write;

use base::{Error, Result, names};

const ROW: usize = 27;

pub fn write(weights: &[i16]) -> Vec<String> {
    let row = |weights: &[i16]| {
        let mut text = String::new();
        weights.iter().for_each(|weight| write!(text, "{weight} ").expect("writing to memory cannot fail"));
        text.trim_end().to_owned()
    };
    weights.chunks(ROW).map(row).collect()
}

/// Rows may be of any length.
pub fn read(rows: &[String]) -> Result<Vec<i16>> {
    let words =
        rows.iter().enumerate().flat_map(|(row, text)| text.split_whitespace().map(move |word| (row, word)));
    let weight = |(row, word): (usize, &str)| {
        word.parse().map_err(|_| {
            let complaint =
                format!("expected a whole number from -32768 to 32767, found `{}`", names::clip(word));
            Error::input(complaint).under(&row.to_string())
        })
    };
    words.map(weight).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_weight_comes_back() {
        let weights: Vec<i16> = (i16::MIN..=i16::MAX).collect();
        assert_eq!(read(&write(&weights)), Ok(weights));
    }

    #[test]
    fn a_bad_weight_gets_its_row() {
        let complaint = read(&["1 2".to_owned(), "3 40000".to_owned()]).unwrap_err().to_string();
        assert!(complaint.starts_with("1: ") && complaint.contains("`40000`"), "{complaint}");
    }
}
