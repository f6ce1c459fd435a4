//! The lines that a bot is sent. They hold only what its seat has seen.

use base::{Result, refuse};
use games::position::Position;
use games::{Cell, Move, Turn};

/// Stands for a move or a roll that the seat has not seen.
const UNSEEN: &str = "?";

/// A name with no space in it.
fn word(name: &str) -> String {
    if name.is_empty() {
        "-".to_owned()
    } else {
        name.replace(|c: char| c.is_whitespace() || c.is_control(), "-")
    }
}

fn line<T: ToString>(keyword: &str, items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().fold(keyword.to_owned(), |line, item| line + " " + &item.to_string()) + "\n"
}

/// The word for each legal move. Where several have one name, the later ones are numbered.
pub fn legal_words(legal: &[(Move, String)]) -> Vec<String> {
    let mut namesakes = std::collections::HashMap::new();
    let numbered = |(_, name): &(Move, String)| match namesakes
        .entry(word(name))
        .and_modify(|count| *count += 1)
        .or_insert(1)
    {
        1 => word(name),
        count => format!("{}~{count}", word(name)),
    };
    legal.iter().map(numbered).collect()
}

/// What one seat has been told of one game.
pub struct Messenger {
    seat: usize,
    /// For each move or roll that it has been told of, whether it was told which it was. Absent before the game's heading.
    told: Option<Vec<bool>>,
}

impl Messenger {
    pub fn new(seat: usize) -> Self {
        Self { seat, told: None }
    }

    pub fn has_begun(&self) -> bool {
        self.told.is_some()
    }

    /// The lines that begin a game.
    pub fn heading(&self, position: &dyn Position, seed: u32) -> Result<String> {
        let game = position.description();
        let mut text = line(
            "game",
            [word(&game.spec), game.seats.len().to_string(), self.seat.to_string(), seed.to_string()],
        );
        text += &line("cells", game.cells.iter().map(|name| word(name)));
        if let Some(setup) = &position.line().setup {
            if game.has_secrets() {
                refuse!(
                    "a position that is set up does not say who has seen what; use openings that are lists of moves"
                );
            }
            text += &line("setup", [setup.replace(char::is_control, " ")]);
        }
        Ok(text)
    }

    /// What has happened since it was last told, and its view.
    pub fn news(&mut self, position: &dyn Position, cells: &[Cell]) -> String {
        let told = self.told.get_or_insert_default();
        let mut text = String::new();
        for (ply, is_seen) in position.seen_moves(self.seat).into_iter().enumerate() {
            let name = if is_seen { word(&position.history()[ply]) } else { UNSEEN.to_owned() };
            match (told.get(ply), position.movers()[ply]) {
                (Some(false), _) if is_seen => text += &line("shown", [ply.to_string(), name]),
                (Some(_), _) => continue,
                (None, Turn::Seat(seat)) => text += &line("move", [seat.to_string(), name]),
                (None, _) => text += &line("roll", [name]),
            }
            told.resize(told.len().max(ply + 1), false);
            told[ply] = is_seen;
        }
        text + &line("view", cells)
    }
}

pub fn question(legal: &[String]) -> String {
    line("legal", legal)
}

pub fn ending(scores: &[f64]) -> String {
    line("end", scores)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_legal_move_is_one_word_of_its_own() {
        let legal: Vec<(Move, String)> =
            (0..).zip(["take 2", "a", "take 2", ""].map(str::to_owned)).collect();
        assert_eq!(question(&legal_words(&legal)), "legal take-2 a take-2~2 -\n");
    }
}
