//! Lines from standard input.

use std::io::{self, BufRead, Read};

use base::{Error, Result};

const LONGEST_LINE: u64 = 4096;

/// The next line, trimmed, or nothing at the end. What is beyond the longest line is dropped.
pub fn read_line() -> Result<Option<String>> {
    let (mut stdin, mut bytes) = (io::stdin().lock(), Vec::new());
    let mut read = || {
        let length = stdin.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
        if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            stdin.skip_until(b'\n').map(|_| length)
        } else {
            Ok(length)
        }
    };
    let length = read().map_err(|error| Error::fault(format!("cannot read the input: {error}")))?;
    Ok((length > 0).then(|| base::text::decode(&bytes).trim().to_owned()))
}
