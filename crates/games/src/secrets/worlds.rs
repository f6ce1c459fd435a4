//! Draws worlds that fit a seat's trail. It is given only the trail, so the true world is no likelier than its chance.
//!
//! The first world is found by local search: the unseen moves are guessed, and a guess is changed wherever the replay
//! parts from the trail. The others come from a Metropolis-Hastings chain that reshuffles or redraws some of them. In
//! the long run worlds come by their chance under random play. Nothing is inferred from how well the others play.

use base::Rng;

use super::audience::{Event, MoveId};
use super::replay::{Guess, Replay, Replayer};
use super::survey::Survey;
use super::trail::{Ply, Trail};
use crate::{Game, Move, Turn};

/// The search for the first world gives up after replaying this many plies.
const MAX_WORK: u64 = 1_000_000;
/// It begins afresh after this many tries for each unseen ply, and some more, that got it no further.
const PATIENCE: (usize, usize) = (20, 100);
/// The chance that it follows a hint where it has one, and that it keeps a change that set it back.
const HINT_CHANCE: f64 = 0.8;
const SETBACK_CHANCE: f64 = 0.002;
/// The chance that a change may touch the cards that the others are known to have held.
const UNPINNED_CHANCE: f64 = 0.15;
/// The steps of the chain before the first world, and between two worlds.
const BURN_IN: usize = 8;
const STEPS: usize = 3;

/// A game that the seat cannot tell from the true one.
pub struct World<S> {
    pub state: S,
    pub moves: Vec<Move>,
    pub events: Vec<Event>,
}

pub struct Worlds<'a, G: Game> {
    replayer: Replayer<'a, G>,
    survey: &'a Survey,
    unseen: Vec<usize>,
    /// Where the chain is.
    current: Replay<G::State>,
}

impl<'a, G: Game> Worlds<'a, G> {
    /// Finds a first world, unless that takes too long. `must_stop` is asked between tries.
    pub fn find(
        game: &'a G,
        trail: &'a Trail,
        rng: &mut Rng,
        must_stop: &mut dyn FnMut() -> bool,
    ) -> Option<Self> {
        let mut replayer = Replayer::new(game, trail, rng);
        let afresh = vec![Guess::Spare; trail.plies.len()];
        let current = replayer.replay(&afresh, rng);
        let mut worlds = Self { replayer, survey: Survey::of(game), unseen: trail.unseen(), current };
        let mut vain_tries = 0;
        while !worlds.replayer.fits(&worlds.current) {
            if worlds.replayer.work > MAX_WORK || must_stop() {
                return None;
            }
            let is_stuck = vain_tries > PATIENCE.0 * worlds.unseen.len() + PATIENCE.1;
            let guesses = if is_stuck { afresh.clone() } else { worlds.repair(rng) };
            let tried = worlds.replayer.replay(&guesses, rng);
            let gain = tried.progress().cmp(&worlds.current.progress());
            vain_tries = if is_stuck || gain.is_gt() { 0 } else { vain_tries + 1 };
            if is_stuck || gain.is_ge() || rng.chance(SETBACK_CHANCE) {
                worlds.current = tried;
            }
        }
        (0..BURN_IN).for_each(|_| worlds.step(rng));
        Some(worlds)
    }

    /// The next world. It may be much like the last.
    pub fn draw(&mut self, rng: &mut Rng) -> World<G::State> {
        (0..STEPS).for_each(|_| self.step(rng));
        let Replay { plies, state, .. } = &self.current;
        World {
            state: state.clone(),
            moves: plies.iter().map(|played| played.chosen).collect(),
            events: plies.iter().map(|played| played.event).collect(),
        }
    }

    /// How many plies it has replayed.
    pub fn work(&self) -> u64 {
        self.replayer.work
    }

    /// The guesses of the current replay, in a form that `keep` gives, and spare ones beyond its end.
    fn guesses(&self, keep: fn(MoveId) -> Guess) -> Vec<Guess> {
        let mut guesses: Vec<Guess> = self.current.plies.iter().map(|played| keep(played.event.id)).collect();
        guesses.resize(self.replayer.trail.plies.len(), Guess::Spare);
        guesses
    }

    /// The card that the move seen at a ply needs, with the other seat that made it.
    fn need(&self, ply: usize) -> Option<(MoveId, usize)> {
        let Trail { seat, plies, sightings } = self.replayer.trail;
        match (plies.get(ply)?, sightings[ply].turn) {
            (&Ply::Seen(id), Turn::Seat(mover)) if mover != *seat => Some((self.survey.need(id)?, mover)),
            _ => None,
        }
    }

    /// The unseen plies of the current replay, and mostly without those that deal a card which was later seen played.
    fn changeable(&self, rng: &mut Rng) -> Vec<usize> {
        let plies = &self.current.plies;
        let all: Vec<usize> = self.unseen.iter().copied().take_while(|&ply| ply < plies.len()).collect();
        if rng.chance(UNPINNED_CHANCE) {
            return all;
        }
        let mut free = all.clone();
        for ply in 0..plies.len() {
            let Some((card, mover)) = self.need(ply) else { continue };
            let deals_it = |&deal: &usize| {
                deal < ply && plies[deal].event.id == card && plies[deal].event.reaches(mover)
            };
            if let Some(place) = free.iter().position(deals_it) {
                free.remove(place);
            }
        }
        if free.is_empty() { all } else { free }
    }

    /// The current guesses with one change, which may take the replay further.
    fn repair(&self, rng: &mut Rng) -> Vec<Guess> {
        let mut guesses = self.guesses(Guess::Preferably);
        let changeable = self.changeable(rng);
        if changeable.is_empty()
            || rng.chance(HINT_CHANCE) && self.follow_hint(&mut guesses, &changeable, rng)
        {
            return guesses;
        }
        // What has just come to light was most often hidden just before.
        let recent = changeable.len().saturating_sub(1 + rng.bits().trailing_zeros() as usize);
        let ply = if rng.chance(0.3) { changeable[recent] } else { *rng.pick(&changeable) };
        let other = *rng.pick(&changeable);
        if other != ply && self.turn_at(other) == self.turn_at(ply) && rng.chance(0.6) {
            guesses.swap(ply, other);
        } else {
            guesses[ply] = Guess::Any;
        }
        guesses
    }

    /// Where the next move that was seen is not legal, puts the card that it needs in the right place, if it can.
    fn follow_hint(&self, guesses: &mut [Guess], changeable: &[usize], rng: &mut Rng) -> bool {
        let plies = &self.current.plies;
        let stuck_at = plies.len();
        let (0, Some(&Ply::Seen(id))) = (self.current.misfit, self.replayer.trail.plies.get(stuck_at)) else {
            return false;
        };
        let rolls_where = |holds: &dyn Fn(&Event) -> bool| -> Vec<usize> {
            let is_such = |&ply: &usize| plies[ply].event.turn == Turn::Chance && holds(&plies[ply].event);
            changeable.iter().copied().filter(is_such).collect()
        };
        if self.turn_at(stuck_at) == Turn::Chance {
            let takers = rolls_where(&|event| event.id == id);
            if !takers.is_empty() {
                guesses[*rng.pick(&takers)] = Guess::Spare;
            }
            return !takers.is_empty();
        }
        let Some((card, mover)) = self.need(stuck_at) else { return false };
        let deals = rolls_where(&|event| event.reaches(mover) && event.id != card);
        let elsewhere = rolls_where(&|event| !event.reaches(mover) && event.id == card);
        let has_it = !rolls_where(&|event| event.reaches(mover) && event.id == card).is_empty();
        if has_it && (rng.chance(0.7) || elsewhere.is_empty()) {
            // Another card must stand in its way, as one of the suit led does.
            let is_in_the_way = |event: &Event| {
                let needs_it = |&other: &MoveId| self.survey.need(other) == Some(event.id);
                event.reaches(mover) && self.current.alternatives.iter().any(needs_it)
            };
            let (in_the_way, others) =
                (rolls_where(&is_in_the_way), rolls_where(&|event| !event.reaches(mover)));
            if in_the_way.is_empty() {
                return false;
            }
            match others.get(rng.below(others.len() + 1)) {
                Some(&other) => guesses.swap(*rng.pick(&in_the_way), other),
                None => guesses[*rng.pick(&in_the_way)] = Guess::Spare,
            }
            return true;
        } else if deals.is_empty() {
            return false;
        }
        let deal = *rng.pick(&deals);
        if !elsewhere.is_empty() {
            guesses[*rng.pick(&elsewhere)] = guesses[deal];
        }
        guesses[deal] = Guess::Preferably(card);
        true
    }

    fn turn_at(&self, ply: usize) -> Turn {
        self.replayer.trail.sightings[ply].turn
    }

    /// One step of the chain. A reshuffle is its own reverse, and the chances of redrawn plies cancel out.
    fn step(&mut self, rng: &mut Rng) {
        let mut changed = self.changeable(rng);
        if changed.is_empty() {
            return;
        }
        rng.shuffle(&mut changed);
        // Large changes go further, and small ones fit more often, so each scale is as likely as any other.
        changed.truncate(libm::pow(2.0 * changed.len() as f64, rng.unit()) as usize + rng.below(2));
        let mut guesses = self.guesses(Guess::Exactly);
        let is_redraw = changed.len() < 2 || rng.chance(0.4);
        if is_redraw {
            changed.iter().for_each(|&ply| guesses[ply] = Guess::Likely);
        } else {
            let turn = self.turn_at(changed[0]);
            changed.retain(|&ply| self.turn_at(ply) == turn);
            for last in 1..changed.len() {
                guesses.swap(changed[last], changed[rng.below(last + 1)]);
            }
        }
        let tried = self.replayer.replay(&guesses, rng);
        let log_weight = |replay: &Replay<G::State>| -> f64 {
            let kept = replay.plies.iter().zip(&guesses).filter(|(_, guess)| **guess != Guess::Likely);
            kept.map(|(played, _)| played.log_chance).sum()
        };
        if self.replayer.fits(&tried) && rng.chance(libm::exp(log_weight(&tried) - log_weight(&self.current)))
        {
            self.current = tried;
        }
    }
}
