//! A rules file in forms that run without playbreed.
//!
//! - `luau` puts the file itself beside `adapter.luau` and `copies.luau`.
//! - `javascript` puts the compiler's program beside a driver.

mod javascript;
mod luau;

use base::{Error, Options, Result, refuse};
use games::Description;
use serde::Serialize;

pub use self::javascript::rules_as_javascript;
pub use self::luau::rules_as_luau;
use crate::complaint::Complaint;
use crate::declaration::Declaration;
use crate::game::LuauGame;
use crate::machine::Machine;
use crate::reader::Field;
use crate::sandbox::Loading;
use crate::seat_field::SeatField;
use crate::templates;

/// The rules of a description, loaded afresh.
struct Reloaded {
    game: LuauGame,
    /// One on which only the trial games that settle templates have been played.
    machine: Machine,
    declared: Declaration,
    options: Options,
}

/// Where a state keeps what players see.
#[derive(Serialize)]
struct Layout<'a> {
    seats: usize,
    /// The fields that hold cells, in the order of the cells.
    fields: Vec<Field<'a>>,
    /// With secrets, for each seat, where each cell of its view is among those. Otherwise empty.
    views: &'a [Vec<usize>],
    /// How many of the first cells hold pieces, and how many kinds of piece each seat has.
    pieces: usize,
    kinds: usize,
    roller: Option<&'a SeatField>,
}

impl Reloaded {
    fn new(about: &Description) -> Result<Self> {
        let Some(source) = &about.source else {
            refuse!(
                "{} is built into playbreed, so it has no rules file to export. Write its rules in Luau, \
                 from `playbreed new` or one of the examples, and breed a player on that file",
                about.name
            );
        };
        let given = || Options::split(&about.spec).1;
        let game = games::quiet::quietly(|| LuauGame::load(&about.name, source, &mut given(), false))?;
        let mut options = given();
        let (machine, declared) = templates::load(&about.name, source, &mut options, Loading::Again)?;
        Ok(Self { game, machine, declared, options })
    }

    fn layout(&self) -> Layout<'_> {
        let about = games::Game::description(&self.game);
        Layout {
            seats: about.seats.len(),
            fields: self.game.reader.used_fields(about),
            views: &self.game.own_cells,
            pieces: about.contents.pieces,
            kinds: about.contents.kinds,
            roller: self.game.seat_field.as_ref(),
        }
    }

    /// An error of the interpreter's, which has loaded these rules before.
    fn fault(&self, error: &mlua::Error) -> Error {
        let file = &self.machine.sandbox.file;
        Complaint::explain(error, file).into_error(file)
    }
}
