//! The two built-in games of poker, which are rules files.
//!
//! Saved players hold the text of those files, and would take any change for an edit. So their hints are here.

use std::sync::Arc;

use base::{Options, Result};
use games::drawing::{CountHints, CountStyle, Drawing};
use games::{Description, Game};
use luau::LuauGame;

use crate::any_game::{AnyGame, any_game_described_as};

pub fn kuhn(options: &mut Options) -> Result<Arc<dyn AnyGame>> {
    let drawing = Drawing {
        title: "Kuhn poker".to_owned(),
        rules: "Each seat antes 1 and is dealt a jack, a queen or a king. Pass, or bet 1. To pass after a bet is to \
                fold. If neither folds, the higher card takes the pot."
            .to_owned(),
        ..Drawing::default()
    };
    load("kuhn", include_str!("../../../examples/kuhn.luau"), drawing, options)
}

pub fn leduc(options: &mut Options) -> Result<Arc<dyn AnyGame>> {
    let cards = ["Js", "Jh", "Qs", "Qh", "Ks", "Kh"];
    let styled =
        |name: &str, style| (name.to_owned(), CountHints { style: Some(style), ..CountHints::default() });
    let drawing = Drawing {
        title: "Leduc poker".to_owned(),
        rules: "The pack is two jacks, two queens and two kings. Each seat antes 1 and is dealt a card. After a round \
                of betting one card is turned up, and there is a second round. A raise is 2 in the first round and 4 \
                in the second, and a round has two at most. A pair wins, or else the higher card."
            .to_owned(),
        faces: cards.map(|card| (card.to_owned(), card.replace('s', "♠").replace('h', "♥"))).into(),
        counts: [
            styled("face_up", CountStyle::Pile),
            styled("raised", CountStyle::Hidden),
            styled("raised_last", CountStyle::Hidden),
        ]
        .into(),
        ..Drawing::default()
    };
    load("leduc", include_str!("../../../examples/leduc.luau"), drawing, options)
}

fn load(name: &str, rules: &str, drawing: Drawing, options: &mut Options) -> Result<Arc<dyn AnyGame>> {
    let game = LuauGame::new(name, rules, options)?;
    let description = Description { drawing, ..game.description().clone() };
    Ok(any_game_described_as(game, description))
}
