//! What the user asks of an export.

use base::{Result, refuse};

use crate::code::Code;
use crate::language::Language;

pub const USUAL_TESTS: usize = 4;
const MAX_PREFIX_LENGTH: usize = 40;

pub struct Request<'a> {
    pub language: Language,
    /// The text in front of every name that the file defines.
    pub prefix: &'a str,
    /// How many cases the file's self-test holds.
    pub tests: usize,
}

impl Request<'_> {
    /// An empty file in the requested language. It is an error if the prefix cannot begin a name.
    pub fn code(&self) -> Result<Code> {
        let is_plain = self.prefix.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let starts_with_digit = self.prefix.starts_with(|c: char| c.is_ascii_digit());
        if !is_plain || starts_with_digit || self.prefix.len() > MAX_PREFIX_LENGTH {
            refuse!(
                "--prefix: use up to {MAX_PREFIX_LENGTH} ASCII letters, digits and underscores, and no digit first"
            );
        }
        Ok(Code::new(self.language, self.prefix))
    }
}
