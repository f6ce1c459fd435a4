//! What went wrong in a rules file, in words for its author.

use base::Error;

use crate::meter::MAX_MEGABYTES;

const MAX_MESSAGE_CHARS: usize = 400;

/// A message about the rules, and the line to blame if that is known.
pub struct Complaint {
    /// The line's number, as Luau wrote it.
    line: Option<String>,
    pub message: String,
}

impl Complaint {
    pub fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    pub fn on_line(line: Option<u32>, message: String) -> Self {
        Self { line: line.map(|line| line.to_string()), message }
    }

    /// Explains an error from the rules in `file`, without the machine's own details.
    pub fn explain(error: &mlua::Error, file: &str) -> Self {
        let cause = innermost_message(error);
        let cause = cause.split("\nstack traceback:").next().unwrap_or_default();
        let with_traceback = error.to_string();
        let (line, message) = match split_line(cause, file) {
            Some((line, rest)) => (Some(line), rest),
            None => (split_line(&with_traceback, file).map(|(line, _)| line), cause),
        };
        let clipped: String = message.chars().take(MAX_MESSAGE_CHARS).collect();
        Self { line: line.map(str::to_owned), message: clipped + mend(cause) }
    }

    /// An input error, with the file and the line in front of its message and as its place.
    pub fn into_error(self, file: &str) -> Error {
        let error = Error::input(self.message);
        let Some(line) = self.line else { return error.in_file(file) };
        let mut error = error.at(format!("{file}, line {line}"));
        if let Ok(number) = line.parse() {
            error = error.with_line(number, None);
        }
        error.with_file(file)
    }
}

fn innermost_message(mut error: &mlua::Error) -> String {
    while let mlua::Error::CallbackError { cause, .. } = error {
        error = cause;
    }
    match error {
        mlua::Error::MemoryError(_) => {
            format!("the rules used over {MAX_MEGABYTES} MB of memory; does a table grow without end?")
        }
        mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => message.clone(),
        other => other.to_string(),
    }
}

/// The digits of the first `file:12:` in a text, and what follows it.
fn split_line<'a>(text: &'a str, file: &str) -> Option<(&'a str, &'a str)> {
    let (_, after_file) = text.split_once(&format!("{file}:"))?;
    let digits = after_file.find(|c: char| !c.is_ascii_digit()).unwrap_or(after_file.len());
    let (line, rest) = after_file.split_at(digits);
    (digits > 0).then(|| (line, rest.trim_start_matches([':', ' '])))
}

/// Advice to add to those of Luau's messages that do not say what to change.
fn mend(message: &str) -> &'static str {
    if message.contains("modify a readonly table") {
        ". Rules cannot set globals or change constants: declare it `local`, or make it in `start`, or change a `table.clone` of it"
    } else if message.contains("stack overflow") {
        ". Does a function call itself without end?"
    } else {
        ""
    }
}
