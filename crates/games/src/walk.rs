//! Steps through the tree of any game: looking at a state, listing its children, and moving at random.

use base::Rng;

use crate::{Cell, Game, Move, Turn};

/// The cells as `seat` sees them. One that the rules fail to fill in holds `Cell::MIN`, which checks notice.
pub fn view<G: Game>(game: &G, state: &G::State, seat: usize) -> Vec<Cell> {
    let mut cells = vec![Cell::MIN; game.description().cells.len()];
    game.view(state, seat, &mut cells);
    cells
}

/// The value of every feature for `seat`, in the description's order.
pub(crate) fn all_features<G: Game>(game: &G, state: &G::State, seat: usize) -> Vec<f64> {
    let wanted: Vec<usize> = (0..game.description().features.len()).collect();
    let mut values = Vec::new();
    game.features(state, seat, &wanted, &mut values);
    values
}

/// A hash of all that shows in a position in which `seat` is to move: its view and the scores.
pub fn fingerprint<G: Game + ?Sized>(game: &G, state: &G::State, seat: usize) -> u64 {
    let mut cells = vec![0; game.description().cells.len()];
    game.view(state, seat, &mut cells);
    let cells = cells.into_iter().map(|cell| cell as u64);
    let scores = game.scores(state).map(f64::to_bits);
    cells.chain(scores).fold(seat as u64, base::mix)
}

/// Rolls the dice of a chance turn, with exactly one draw from `dice`. `spare` is left as it was.
pub fn roll<G: Game>(game: &G, state: &G::State, dice: &mut Rng, spare: &mut Vec<Move>) -> Move {
    game.random_face(state, dice.unit(), spare)
}

/// The place of the face that a draw from 0 to 1 falls on, given their weights and the total of those.
#[doc(hidden)]
#[inline]
pub fn place_of_draw(draw: f64, total_weight: f64, mut weights: impl ExactSizeIterator<Item = f64>) -> usize {
    // Rounding may leave a little over, which goes to the last face.
    let last = weights.len().saturating_sub(1);
    let mut left = draw * total_weight;
    let reaches_draw = |weight| {
        left -= weight;
        left < 0.0
    };
    weights.position(reaches_draw).unwrap_or(last)
}

/// A random move, or a roll of the dice, in a game that is not over.
pub fn any_move<G: Game>(game: &G, state: &G::State, rng: &mut Rng) -> Move {
    match game.turn(state) {
        Turn::Chance => roll(game, state, rng, &mut Vec::new()),
        _ => game.random_move(state, rng.bits() as u32, &mut Vec::new()),
    }
}

/// The state that a move leads to.
#[inline(always)]
pub fn child<G: Game>(game: &G, state: &G::State, chosen: Move) -> G::State {
    let mut child = state.clone();
    game.play(&mut child, chosen);
    child
}

/// Every legal move, with the state that it leads to.
pub(crate) fn children<G: Game>(game: &G, state: &G::State) -> Vec<(Move, G::State)> {
    let mut moves = Vec::new();
    if game.turn(state) != Turn::Over {
        game.moves(state, &mut moves);
    }
    moves.into_iter().map(|chosen| (chosen, child(game, state, chosen))).collect()
}

/// Says where in a game something happened, from the names of the moves that led there.
pub fn after(moves: &[String]) -> String {
    after_at_most(moves, 200)
}

/// The same, with only the last `max_named` of them named.
pub(crate) fn after_at_most(moves: &[String], max_named: usize) -> String {
    match moves.len() {
        0 => "at the start".to_owned(),
        count if count <= max_named => format!("after the moves {}", moves.join(" ")),
        count => format!("after {count} moves that end {}", moves[count - max_named..].join(" ")),
    }
}
