//! How large a bot will be, and the rounding that makes it fit.

use std::sync::Arc;

use arena::AnyGame;
use base::text::grouped;
use base::{Error, Result};
use export::{Bot, LEVELS, Request, Rounded};
use genomes::Model;

/// What the sentences on measurements may add to a file, beyond those of an unmeasured bot.
const ROOM_FOR_FINDINGS: usize = 900;

/// How far a bot's weights may be rounded.
#[derive(Clone, Copy)]
pub struct Size {
    pub is_exact: bool,
    pub max_bytes: Option<usize>,
}

/// Refuses what cannot be exported, or cannot fit, before any game is played.
pub fn round(
    game: &dyn AnyGame,
    model: &Arc<dyn Model>,
    request: &Request<'_>,
    size: Size,
) -> Result<Rounded> {
    let about = game.description();
    let exact = Rounded::exact(model);
    let usual = if size.is_exact { exact.clone() } else { exact.usual(about) };
    let bytes = most_bytes(game, &usual.model, request)?;
    let Some(max_bytes) = size.max_bytes.filter(|&max_bytes| bytes > max_bytes) else { return Ok(usual) };
    let other_bytes = bytes - usual.characters;
    let smaller =
        if size.is_exact { usual } else { exact.within(max_bytes.saturating_sub(other_bytes), about) };
    if other_bytes + smaller.characters <= max_bytes {
        return Ok(smaller);
    }
    Err(Error::fault(format!(
        "this bot needs --max-bytes {} or more, which is over the {} given. For a smaller one, breed with `playbreed \
         evolve --max-bytes`",
        other_bytes + smaller.characters,
        grouped(max_bytes as u64)
    )))
}

/// The most that a bot of this model takes, whatever is measured of it.
pub fn most_bytes(game: &dyn AnyGame, model: &Arc<dyn Model>, request: &Request<'_>) -> Result<usize> {
    let level = export::Level { mistakes: 50, depth: Some(1), finding: String::new() };
    let levels = &std::array::from_fn::<_, LEVELS, _>(|_| level.clone());
    Ok(Bot { arena: game, model, levels, rounding: "" }.source_code(request)?.len() + ROOM_FOR_FINDINGS)
}
