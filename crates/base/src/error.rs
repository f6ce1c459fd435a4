//! The one error type: a message for a person, and whether the input or the run was at fault.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    is_fault: bool,
    key: String,
    message: String,
}

impl Error {
    /// Something that the user gave us is wrong. The message should say how to mend it.
    pub fn input(message: impl Into<String>) -> Self {
        Self { is_fault: false, key: String::new(), message: message.into() }
    }

    /// Something broke while running: the disk, the rules, an outside engine.
    pub fn fault(message: impl Into<String>) -> Self {
        Self { is_fault: true, ..Self::input(message) }
    }

    pub fn is_fault(&self) -> bool {
        self.is_fault
    }

    /// The dotted path of the setting at fault, or nothing.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Blames a setting. Callers further out add the sections around it.
    #[must_use]
    pub fn under(mut self, key: &str) -> Self {
        self.key = match (key, self.key.as_str()) {
            (only, "") | ("", only) => only.to_owned(),
            (outer, inner) => format!("{outer}.{inner}"),
        };
        self
    }

    #[must_use]
    pub fn without_key(self) -> Self {
        Self { key: String::new(), ..self }
    }

    /// Puts a place, such as a file and line, in front of the message.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { is_fault: self.is_fault, key: String::new(), message: format!("{place}: {self}") }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.key.is_empty() {
            write!(f, "{}: ", self.key)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns an input error with a formatted message.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::input(format!($($message)*)))
    };
}
