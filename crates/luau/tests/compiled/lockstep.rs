//! Plays the same rules compiled and interpreted, side by side, and compares all that can be asked of them.

use base::{Options, Stream};
use games::{Game, Move, Turn, conformance};
use playbreed_luau::{LuauGame, State};

/// The line on which [`rules`] puts its piece of `play`.
pub const LINE_OF_PLAY: u32 = 9;

/// A game of 20 moves around one line of the top level and one of `play`. What that passes to `see` stays in the state.
pub fn rules(top: &str, play: &str) -> String {
    format!(
        "local game = {{ seats = 1, counts = {{ {{ name = 'n', max = 20 }} }} }}
{top}
function game.start() return {{ n = 0, seen = {{}} }} end
function game.turn(state) return if state.n == 20 then 'over' else 1 end
function game.moves() return {{ 1, 2 }} end
function game.play(state, move)
local n = state.n state.n += 1 state.seen = {{}}
local function see(...) table.insert(state.seen, table.pack(...)) end
{play}
end
function game.scores(state) return {{ #state.seen }} end
return game"
    )
}

pub struct Pair {
    pub compiled: LuauGame,
    pub interpreted: LuauGame,
}

impl Pair {
    pub fn new(source: &str) -> Self {
        let load = |compiles| LuauGame::load("test.luau", source, &mut Options::default(), compiles);
        let [compiled, interpreted] =
            [true, false].map(|compiles| load(compiles).unwrap_or_else(|error| panic!("{error}\n{source}")));
        Self { compiled, interpreted }
    }

    /// Makes so many moves, some on copies and some from earlier positions, as search does. Returns the fault that
    /// ended both games, if one did. The error is the first difference.
    pub fn compare(&self, seed: u64, plies: usize) -> Result<Option<String>, String> {
        let games = [&self.compiled, &self.interpreted];
        let mut rng = Stream::new(seed).rng();
        let mut states = games.map(Game::start);
        let mut earlier = Vec::new();
        for ply in 0..plies {
            let (pick, draw) = (rng.below(1 << 32) as u32, rng.unit());
            let [ours, theirs] = [0, 1].map(|side| observe(games[side], &states[side], pick, draw));
            if ours != theirs {
                return Err(format!("at ply {ply}, compiled {ours:?}\nbut interpreted {theirs:?}"));
            }
            let (_, chosen, fault) = ours;
            if fault.is_some() {
                return Ok(fault);
            }
            let Some(chosen) = chosen else {
                (states, earlier) = (games.map(Game::start), Vec::new());
                continue;
            };
            if rng.below(3) == 0 {
                earlier.push(states.clone());
            }
            games.iter().zip(&mut states).for_each(|(game, state)| game.play(state, chosen));
            if rng.below(8) == 0
                && games.iter().zip(&states).all(|(game, state)| game.turn(state) != Turn::Over)
            {
                states = earlier.pop().unwrap_or(states);
            }
        }
        Ok(None)
    }
}

/// All that shows in a position, a random move, and any fault.
fn observe(game: &LuauGame, state: &State, pick: u32, draw: f64) -> (String, Option<Move>, Option<String>) {
    let (about, turn) = (game.description(), game.turn(state));
    let views: Vec<_> = (0..about.seats.len()).map(|seat| conformance::view(game, state, seat)).collect();
    let mut seen =
        format!("{turn:?} {views:?} {:?} {:?} {:?}", game.scores(state), game.key(state), game.roller(state));
    let chosen = match turn {
        Turn::Over => None,
        Turn::Chance => Some(game.random_face(state, draw, &mut Vec::new())),
        Turn::Seat(seat) => {
            let mut features = Vec::new();
            game.features(state, seat, &Vec::from_iter(0..about.features.len()), &mut features);
            let scripted: Vec<Move> =
                (0..about.players.len()).map(|player| game.scripted_move(state, player)).collect();
            seen += &format!(" {features:?} {scripted:?}");
            Some(game.random_move(state, pick, &mut Vec::new()))
        }
    };
    if let Some(chosen) = chosen {
        seen += &format!(" {} {}", game.move_name(state, chosen), game.odds(state, chosen));
    }
    (seen, chosen, game.take_fault().err().map(|fault| fault.to_string()))
}
