//! Finds the field in which a state keeps whose turn it is. `turn` does not say that while dice are next.

use base::Stream;
use games::{Game, Turn, conformance};
use mlua::{LuaString, Table, Value};
use serde::Serialize;

use crate::game::LuauGame;
use crate::state::State;

/// Saved players depend on which field is found, so these trial games must never change.
const TRIAL_GAMES: u64 = 2;
const MAX_PLIES: usize = 200;

/// A field of the state that holds a seat.
#[derive(Serialize)]
pub struct SeatField {
    pub name: String,
    /// The number that it holds for the first seat: 1 or 0.
    first: i64,
}

impl SeatField {
    /// The first field by name that held the seat to move at every move of some trial games.
    pub fn find(game: &LuauGame) -> Option<Self> {
        let mut fields = candidates(game.interpreted_start().table.as_ref()?);
        let mut has_left_the_first_seat = false;
        for trial in 0..TRIAL_GAMES {
            let mut rng = Stream::new(trial).purpose("seat field").rng();
            let mut state: State = game.start();
            for _ in 0..MAX_PLIES {
                match game.turn(&state) {
                    Turn::Over => break,
                    Turn::Chance => {}
                    Turn::Seat(seat) => {
                        has_left_the_first_seat |= seat > 0;
                        fields.retain(|field| field.read(&state) == Some(seat));
                    }
                }
                let chosen = conformance::any_move(game, &state, &mut rng);
                game.play(&mut state, chosen);
            }
        }
        fields.into_iter().next().filter(|_| has_left_the_first_seat)
    }

    pub fn read(&self, state: &State) -> Option<usize> {
        usize::try_from(state.whole_field(&self.name)?.checked_sub(self.first)?).ok()
    }
}

fn candidates(start: &Table) -> Vec<SeatField> {
    let keys = start.pairs::<LuaString, Value>().flatten();
    let mut names: Vec<String> = keys.map(|(name, _)| name.to_string_lossy()).collect();
    names.sort();
    names.into_iter().flat_map(|name| [1, 0].map(|first| SeatField { name: name.clone(), first })).collect()
}
