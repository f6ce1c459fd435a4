//! A player or a forecaster as one file of source code, with a test of itself.

mod forecaster;
mod player;

use base::{Result, refuse};
pub use genomes::export::Language;
use genomes::export::{Code, Type};

pub use forecaster::forecaster;
pub use player::player;

pub struct Request<'a> {
    pub language: Language,
    /// Goes in front of every name.
    pub prefix: &'a str,
    /// How many cases its test holds.
    pub tests: usize,
}

impl Request<'_> {
    fn code(&self) -> Result<Code> {
        let is_plain = self.prefix.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_plain || self.prefix.starts_with(|c: char| c.is_ascii_digit()) || self.prefix.len() > 40 {
            refuse!("--prefix: use up to 40 ASCII letters, digits and underscores, and no digit first");
        }
        Ok(Code::new(self.language, self.prefix))
    }
}

/// Defines `self_test`. `call` gives the value of the case numbered `test`, which may be off by `tolerance` of its size.
fn write_self_test(code: &mut Code, expected: &[f64], tolerance: f64, call: &str) -> Result<String> {
    let language = code.language;
    let values = code.table(
        "test_values",
        Type::Reals,
        "What playbreed gives for each case.",
        expected.iter().map(|value| format!("{value:?}")),
    );
    code.function(("self_test", true), &[], Type::Int, |code| {
        code.set("failures", Type::Int, &expected.len().to_string());
        code.count("test", 0, expected.len());
        let (expected, found) = (
            code.set("expected", Type::Real, &language.at(&values, "test")),
            code.set("found", Type::Real, call),
        );
        let is_right = match tolerance {
            0.0 => format!("{found} == {expected}"),
            _ => format!(
                "(found - expected) * (found - expected) <= {:?} * (1.0 + expected * expected)",
                tolerance * tolerance
            ),
        };
        code.when(&is_right, "failures -= 1");
        code.close();
        Ok("failures".to_owned())
    })
}

/// Words in lines that fit a comment.
fn wrapped(text: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 105 => *line += &format!("{word} "),
            _ => lines.push(format!("{word} ")),
        }
    }
    lines
}
