//! A champion as a bot that is ready to ship: rounded to its size, with what that cost and its levels measured.

mod cost;
pub mod fitting;
mod ladder;
mod measuring;

use std::sync::Arc;

use arena::AnyGame;
use base::text::grouped;
use base::{Error, Result};
use export::{Bot, LEVELS, Request, Rounded};
use genomes::Model;

pub use self::cost::Cost;
pub use self::ladder::Rung;
use self::measuring::Measuring;

/// What the sentences on measurements may add to a file, beyond those of an unmeasured bot.
const ROOM_FOR_FINDINGS: usize = 900;

/// How far a bot's weights may be rounded.
#[derive(Clone, Copy)]
pub struct Size {
    pub is_exact: bool,
    pub max_bytes: Option<usize>,
}

pub struct Shipment {
    pub code: String,
    pub rounded: Rounded,
    /// An exact bot has none.
    pub cost: Option<Cost>,
    pub levels: Vec<Rung>,
}

/// The same arguments always give the same bot. Without a number of `games`, each match is sized to the game.
pub fn ship(
    game: &dyn AnyGame,
    model: &Arc<dyn Model>,
    request: &Request<'_>,
    size: Size,
    games: Option<u64>,
) -> Result<Shipment> {
    let rounded = round(game, model, request, size)?;
    let measuring = &Measuring::new(game, games)?;
    let cost = (!rounded.is_exact).then(|| Cost::measure(measuring, model, &rounded.model)).transpose()?;
    let levels = ladder::measure(measuring, &rounded.model)?;
    let rounding = match &cost {
        Some(cost) => format!("Its weights are rounded. {}", cost.sentence(game.description())),
        None => "It has playbreed's own weights.".to_owned(),
    };
    let described = std::array::from_fn(|level| levels[level].for_export(game.description()));
    let code = Bot { arena: game, model: &rounded.model, levels: &described, rounding: &rounding }
        .source_code(request)?;
    Ok(Shipment { code, rounded, cost, levels })
}

/// Refuses what cannot be exported, or cannot fit, before any game is played.
fn round(game: &dyn AnyGame, model: &Arc<dyn Model>, request: &Request<'_>, size: Size) -> Result<Rounded> {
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
fn most_bytes(game: &dyn AnyGame, model: &Arc<dyn Model>, request: &Request<'_>) -> Result<usize> {
    let level = export::Level { mistakes: 50, depth: Some(1), finding: String::new() };
    let levels = &std::array::from_fn::<_, LEVELS, _>(|_| level.clone());
    Ok(Bot { arena: game, model, levels, rounding: "" }.source_code(request)?.len() + ROOM_FOR_FINDINGS)
}
