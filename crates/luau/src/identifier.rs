//! The names that rules may give to options, counts, features and players.

const MAX_LENGTH: usize = 40;

/// Whether a text is a letter and then letters, digits, `-` or `_`, and so is safe in a recipe or a game's spec.
pub fn is_identifier(text: &str) -> bool {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    is_plain && text.len() <= MAX_LENGTH && text.starts_with(|c: char| c.is_ascii_alphabetic())
}

/// The name of a move without the spaces and commas by which records separate moves.
pub fn fit_for_records(name: &str) -> String {
    base::names::clip(name.trim()).replace(|c: char| c.is_whitespace() || ",;#\"".contains(c), "-")
}
