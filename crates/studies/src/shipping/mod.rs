//! A champion as a bot that is ready to ship: rounded to its size, with what that cost and its levels measured.

mod cost;
pub mod fitting;
mod ladder;
mod measuring;
mod size;

use std::sync::Arc;

use arena::AnyGame;
use base::Result;
use export::{Bot, Request, Rounded};
use genomes::Model;

pub use self::cost::Cost;
pub use self::ladder::Rung;
use self::measuring::Measuring;
pub use self::size::Size;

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
    let rounded = size::round(game, model, request, size)?;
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
