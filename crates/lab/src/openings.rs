//! Files of opening positions.

use std::path::Path;
use std::sync::Arc;

use arena::Arena;
use base::{Result, refuse};
use games::position::Line;
use games::{Turn, record};

use crate::files;

/// One position a line: the moves that lead to it, or the game's own notation. `#` starts a comment.
pub fn read_book(arena: &dyn Arena, path: &Path) -> Result<Arc<[Line]>> {
    let text = files::read_text(path, 64 * files::MIB)?;
    let entries = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim()).zip(1..);
    let opening = |(entry, number)| {
        opening(arena, entry).map_err(|error| error.at(format!("{}, line {number}", path.display())))
    };
    let lines: Arc<[Line]> =
        entries.filter(|(entry, _)| !entry.is_empty()).map(opening).collect::<Result<_>>()?;
    if lines.is_empty() {
        refuse!("{} holds no position; write one on each line", path.display());
    }
    Ok(lines)
}

fn opening(arena: &dyn Arena, entry: &str) -> Result<Line> {
    let position = match arena.position(&Line { setup: Some(entry.to_owned()), moves: Vec::new() }) {
        Ok(position) => position,
        // Move lists start with a letter or a digit, so this was meant as a diagram.
        Err(error) if entry.starts_with(['-', '.', '*']) => return Err(error),
        Err(_) => {
            let mut position = arena.position(&Line::default())?;
            record::play_moves(&mut *position, entry)?;
            position
        }
    };
    if position.turn() == Turn::Over {
        refuse!("the game is already over in this position");
    }
    Ok(position.line().clone())
}
