//! A command line with `{name}` in the places of values.

use base::{Result, Rng, names, refuse};

use super::command_line::checked_words;

/// A seed for an outside program. It is positive, and fits a 32-bit integer.
pub fn seed_of(rng: &mut Rng) -> u32 {
    rng.between(1, i32::MAX as usize) as u32
}

#[derive(Clone, Debug)]
pub struct Template(String);

enum Piece<'a> {
    Text(&'a str),
    Name(&'a str),
}

/// Cuts a text at each `{name}`. Other braces, such as those of JSON, are text, and so is the inside of `{{name}}`.
fn pieces(mut rest: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some(open) = rest.find('{') {
        let name =
            rest[open + 1..].split_once('}').map(|(name, _)| name).filter(|name| Template::is_name(name));
        let Some(name) = name else {
            pieces.push(Piece::Text(&rest[..=open]));
            rest = &rest[open + 1..];
            continue;
        };
        let after = &rest[open + name.len() + 2..];
        let follows_a_brace =
            open == 0 && matches!(pieces.last(), Some(Piece::Text(text)) if text.ends_with('{'));
        let is_doubled = follows_a_brace && after.starts_with('}');
        pieces.push(Piece::Text(&rest[..open]));
        pieces.push(if is_doubled { Piece::Text(name) } else { Piece::Name(name) });
        rest = after;
    }
    pieces.push(Piece::Text(rest));
    pieces
}

fn fill(text: &str, value_of: &dyn Fn(&str) -> String) -> String {
    let filled = |piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Name(name) => value_of(name),
    };
    pieces(text).into_iter().map(filled).collect()
}

impl Template {
    /// Checks that a command line is whole, and has no `{name}` but those that are known.
    pub fn new(command: &str, known: &[&str]) -> Result<Self> {
        checked_words(command)?;
        let template = Self(command.trim().to_owned());
        if let Some(name) = template.names().find(|name| !known.contains(name)) {
            let mend = match names::nearest(name, known) {
                Some(nearest) => format!("Did you mean {{{nearest}}}?"),
                None => format!("It may have {{{}}}.", names::clip(&known.join("}, {"))),
            };
            let name = names::clip(name);
            refuse!("{{{name}}} is unknown. {mend} For the braces themselves, write {{{{{name}}}}}");
        }
        Ok(template)
    }

    /// Whether a text can stand between braces. It then needs no quotes in a command line.
    pub fn is_name(text: &str) -> bool {
        text.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && text.chars().all(|c| c.is_alphanumeric() || "_-.[]".contains(c))
    }

    /// The name in each pair of braces, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        pieces(&self.0).into_iter().filter_map(|piece| match piece {
            Piece::Name(name) => Some(name),
            Piece::Text(_) => None,
        })
    }

    /// The words with their values. A value stays within its word, whatever it holds.
    pub fn words(&self, value_of: &dyn Fn(&str) -> String) -> Vec<String> {
        let words = checked_words(&self.0).expect("checked when it was made");
        words.iter().map(|word| fill(word, value_of)).collect()
    }

    /// The whole line as it was written, for values that need no quotes.
    pub fn line(&self, value_of: &dyn Fn(&str) -> String) -> String {
        fill(&self.0, value_of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_in_its_word_and_other_braces_stay_as_they_are() {
        let template = Template::new(r#"go -p={a} '{"x": {x}}' {{x}} {} {x}{x}"#, &["a", "x"]).unwrap();
        let words = template.words(&|name| if name == "a" { "my 'bot' {x}; rm" } else { "1" }.to_owned());
        assert_eq!(words, ["go", "-p=my 'bot' {x}; rm", r#"{"x": 1}"#, "{x}", "{}", "11"]);
    }

    #[test]
    fn an_unknown_name_gets_the_nearest() {
        let error = Template::new("go {center}", &["centre"]).unwrap_err().to_string();
        assert!(
            error.contains("{center} is unknown. Did you mean {centre}?") && error.contains("{{center}}"),
            "{error}"
        );
    }
}
