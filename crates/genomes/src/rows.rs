//! A network's weights in a player file, as rows of text. A JSON number for each would take 72 bytes in memory.

use std::fmt::Write;

use base::{Error, Result, names};

const WEIGHTS_PER_ROW: usize = 27;

pub fn write(weights: &[i16]) -> Vec<String> {
    weights.chunks(WEIGHTS_PER_ROW).map(write_row).collect()
}

fn write_row(weights: &[i16]) -> String {
    let mut text = String::new();
    for weight in weights {
        write!(text, "{weight} ").expect("writing to memory cannot fail");
    }
    text.trim_end().to_owned()
}

/// The inverse of [`write()`], for rows of any length.
fn read(rows: &[String]) -> Result<Vec<i16>> {
    let mut weights = Vec::new();
    for (row, text) in rows.iter().enumerate() {
        for word in text.split_whitespace() {
            let Ok(weight) = word.parse() else {
                let message =
                    format!("expected a whole number from -32768 to 32767, found `{}`", names::clip(word));
                return Err(Error::input(message).under(&row.to_string()));
            };
            weights.push(weight);
        }
    }
    Ok(weights)
}

/// The same, where a shape needs this many.
pub fn read_exactly(rows: &[String], count: usize) -> Result<Vec<i16>> {
    let weights = read(rows)?;
    if weights.len() != count {
        return Err(Error::input(format!("there are {}, and the shape needs {count}", weights.len())));
    }
    Ok(weights)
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
