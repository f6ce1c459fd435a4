//! Results go to standard output, and everything else to standard error.

use std::io::{self, Write};

use base::{Error, Result};

/// A reader that has gone away is not an error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::fault(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn note(line: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn warn(warning: &str) {
    note(&format!("warning: {warning}"));
}
