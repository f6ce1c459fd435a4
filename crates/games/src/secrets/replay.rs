//! Plays a game along a seat's trail, with a guess for each move that the seat has not seen, as far as it fits.

use base::Rng;

use super::audience::{Event, MoveId};
use super::knowledge::hash_of_choices;
use super::trail::{Ply, Sighting, Trail};
use crate::{Cell, Game, Move, Turn};

/// A face that later plies do not need is looked for with this many draws for each face.
const DRAWS_A_FACE: usize = 4;

/// What to play at a ply that the seat has not seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    /// This move, and the replay fails without it.
    Exactly(MoveId),
    /// This move if it is legal, and otherwise a spare one.
    Preferably(MoveId),
    /// A move by its chance, but if possible no card whose last copies are drawn later.
    Spare,
    /// A move by its chance.
    Likely,
    /// Any move, however unlikely.
    Any,
}

/// A ply as it was replayed.
#[derive(Clone, Copy)]
pub struct Played {
    pub chosen: Move,
    pub event: Event,
    /// The logarithm of its chance, if seats choose at random.
    pub log_chance: f64,
}

/// How a replay went.
#[derive(Clone)]
pub struct Replay<S> {
    /// The plies that could be made. The position after the last of them may not fit.
    pub plies: Vec<Played>,
    /// By how much that position differs from the one that the seat saw.
    pub misfit: u64,
    /// Where a seat's move that was seen could not be made next, the moves that could.
    pub alternatives: Vec<MoveId>,
    pub state: S,
}

impl<S> Replay<S> {
    /// The further a replay has got, the greater this is.
    pub fn progress(&self) -> (usize, std::cmp::Reverse<u64>) {
        (self.plies.len(), std::cmp::Reverse(self.misfit))
    }
}

pub struct Replayer<'a, G: Game> {
    game: &'a G,
    pub trail: &'a Trail,
    /// The game up to the first ply that is unseen, which all replays share.
    opening: Replay<G::State>,
    /// For each ply, the place among the legal moves where its move was last found.
    places: Vec<usize>,
    moves: Vec<Move>,
    cells: Vec<Cell>,
    /// How many plies have been replayed in all.
    pub work: u64,
}

impl<'a, G: Game> Replayer<'a, G> {
    pub fn new(game: &'a G, trail: &'a Trail, rng: &mut Rng) -> Self {
        let mut replayer = Self {
            game,
            trail,
            opening: Replay { plies: Vec::new(), misfit: 0, alternatives: Vec::new(), state: game.start() },
            places: vec![0; trail.plies.len()],
            moves: Vec::new(),
            cells: vec![0; game.description().cells.len()],
            work: 0,
        };
        let length = trail.unseen().first().copied().unwrap_or(trail.plies.len());
        replayer.opening = replayer.replay(&vec![Guess::Any; length], rng);
        replayer
    }

    pub fn fits(&self, replay: &Replay<G::State>) -> bool {
        replay.plies.len() == self.trail.plies.len() && replay.misfit == 0
    }

    /// Plays a ply for each guess. The guesses for plies that the seat has seen are not read.
    pub fn replay(&mut self, guesses: &[Guess], rng: &mut Rng) -> Replay<G::State> {
        let mut replay = self.opening.clone();
        self.work += 1;
        for ply in replay.plies.len()..guesses.len() {
            let Some(played) = self.choose(&replay.state, ply, guesses, rng) else {
                if matches!(self.game.turn(&replay.state), Turn::Seat(_)) {
                    replay
                        .alternatives
                        .extend(self.moves.iter().map(|&legal| self.game.move_id(&replay.state, legal)));
                }
                break;
            };
            self.game.play(&mut replay.state, played.chosen);
            self.work += 1;
            replay.plies.push(played);
            replay.misfit = self.misfit(&replay.state, &self.trail.sightings[ply + 1]);
            if replay.misfit > 0 {
                break;
            }
        }
        replay
    }

    /// The move for a ply, if there is one that the seat would have seen just as it did.
    fn choose(&mut self, state: &G::State, ply: usize, guesses: &[Guess], rng: &mut Rng) -> Option<Played> {
        let game = self.game;
        self.moves.clear();
        if game.turn(state) != Turn::Over {
            game.moves(state, &mut self.moves);
        }
        // After a fault there may be no move.
        self.moves.first()?;
        let (chosen, id) = match (self.trail.plies[ply], guesses[ply]) {
            (Ply::Seen(id), _) | (_, Guess::Exactly(id)) => (self.find(state, ply, id)?, id),
            (_, Guess::Preferably(id)) => match self.find(state, ply, id) {
                Some(chosen) => (chosen, id),
                None => self.draw_spare(state, ply, guesses, rng),
            },
            (_, Guess::Spare) => self.draw_spare(state, ply, guesses, rng),
            (_, Guess::Likely) => self.draw(state, rng),
            (_, Guess::Any) => {
                let chosen = *rng.pick(&self.moves);
                (chosen, game.move_id(state, chosen))
            }
        };
        let event = Event::with_id(game, state, chosen, id);
        let is_seen_alike = match self.trail.plies[ply] {
            Ply::Seen(_) => event.reaches(self.trail.seat),
            Ply::Unseen => !event.reaches(self.trail.seat),
            Ply::Sealed => event.is_sealed(),
        };
        let chance = match event.turn {
            Turn::Chance => {
                game.odds(state, chosen) / self.moves.iter().map(|&face| game.odds(state, face)).sum::<f64>()
            }
            _ => 1.0 / self.moves.len() as f64,
        };
        is_seen_alike.then(|| Played { chosen, event, log_chance: libm::log(chance) })
    }

    /// The legal move with this identity. It is looked for outwards from where it was last time.
    fn find(&mut self, state: &G::State, ply: usize, id: MoveId) -> Option<Move> {
        let count = self.moves.len();
        let last = self.places[ply].min(count - 1);
        let outwards = |step: usize| {
            if step.is_multiple_of(2) {
                (last + step / 2) % count
            } else {
                (last + count - 1 - step / 2) % count
            }
        };
        let place =
            (0..count).map(outwards).find(|&place| self.game.move_id(state, self.moves[place]) == id)?;
        self.places[ply] = place;
        Some(self.moves[place])
    }

    fn draw(&mut self, state: &G::State, rng: &mut Rng) -> (Move, MoveId) {
        let chosen = match self.game.turn(state) {
            Turn::Chance => crate::roll(self.game, state, rng, &mut self.moves),
            _ => *rng.pick(&self.moves),
        };
        (chosen, self.game.move_id(state, chosen))
    }

    /// A face's weight is taken for its number of copies. Where it is not, this only biases the first world.
    fn draw_spare(
        &mut self,
        state: &G::State,
        ply: usize,
        guesses: &[Guess],
        rng: &mut Rng,
    ) -> (Move, MoveId) {
        let Trail { plies, sightings, .. } = self.trail;
        let drawn_later = |id: MoveId| {
            let draws_it = |&later: &usize| match plies[later] {
                Ply::Seen(seen) => seen == id,
                _ => guesses[later] == Guess::Preferably(id),
            };
            (ply + 1..guesses.len())
                .filter(|&later| sightings[later].turn == Turn::Chance)
                .filter(draws_it)
                .count()
        };
        let mut drawn = self.draw(state, rng);
        if sightings[ply].turn == Turn::Chance {
            for _ in 0..DRAWS_A_FACE * self.moves.len() {
                if self.game.odds(state, drawn.0) > drawn_later(drawn.1) as f64 {
                    break;
                }
                drawn = self.draw(state, rng);
            }
        }
        drawn
    }

    /// How far a position is from what the seat saw. A measure gives the search for a world a slope to follow.
    fn misfit(&mut self, state: &G::State, seen: &Sighting) -> u64 {
        let game = self.game;
        let is_same_turn = game.turn(state) == seen.turn;
        let mut misfit = u64::from(!is_same_turn);
        if let Some(view) = &seen.view {
            game.view(state, self.trail.seat, &mut self.cells);
            misfit += view.iter().zip(&self.cells).filter(|(seen, cell)| seen != cell).count() as u64;
        }
        if let Some(choices) = seen.choices.filter(|_| is_same_turn) {
            self.moves.clear();
            game.moves(state, &mut self.moves);
            misfit += u64::from(hash_of_choices(game, state, &self.moves) != choices);
        }
        misfit
    }
}
