//! `greedy` in a game with secrets: the lead after each move, on average over worlds that fit.

use base::{Cancel, Rng, Stream};
use games::secrets::{Event, Trail, Worlds};
use games::{Game, Move, Turn};

pub const USUAL_WORLDS: u32 = 16;
/// No more rolls and other seats' simultaneous moves than this are waited for.
const MAX_PLIES: usize = 64;

/// The mean lead after each legal move of the trail's seat, in their order. Empty if no world was found.
pub fn mean_leads<G: Game>(game: &G, trail: &Trail, worlds: u32, rng: &mut Rng, cancel: &Cancel) -> Vec<f64> {
    let Some(mut sampler) = Worlds::find(game, trail, rng, &mut || cancel.is_cancelled()) else {
        return Vec::new();
    };
    let mut leads = Vec::new();
    let mut moves = Vec::new();
    for _ in (0..worlds).take_while(|_| !cancel.is_cancelled()) {
        let world = sampler.draw(rng).state;
        // Rival moves meet the same luck.
        let luck = Stream::new(rng.bits());
        moves.clear();
        game.moves(&world, &mut moves);
        leads.resize(moves.len(), 0.0);
        for (mean, &legal) in leads.iter_mut().zip(&moves) {
            *mean += lead_after(game, world.clone(), trail.seat, legal, &mut luck.rng()) / f64::from(worlds);
        }
    }
    leads
}

fn lead_after<G: Game>(game: &G, mut state: G::State, seat: usize, mut chosen: Move, rng: &mut Rng) -> f64 {
    for _ in 0..MAX_PLIES {
        let is_sealed = Event::with_id(game, &state, chosen, 0).is_sealed();
        game.play(&mut state, chosen);
        match game.turn(&state) {
            Turn::Seat(_) if !is_sealed => break,
            Turn::Over => break,
            _ => chosen = games::any_move(game, &state, rng),
        }
    }
    let about = game.description();
    about.scoring.lead(&game.standing(&state)[..about.seats.len()], seat)
}
