//! Information-set tree search with a tree for each seat (MO-ISMCTS: Cowling, Powley and Whitehouse, 2012).
//!
//! Each simulation is played in one world that fits the searcher's trail. A seat's node is all that it has seen since
//! the root, so a sealed or hidden move cannot guide the answer to it. A move is chosen by UCB, among the times that it
//! was legal. The others' trees do not tell their hands apart, and the search never bluffs on purpose.
//!
//! With a bred policy the searcher chooses by PUCT, and the other seats and all playouts follow the policy.

use base::{Rng, mix};
use games::secrets::{Event, Knowledge, Survey, Trail, Worlds};
use games::{Game, MAX_SEATS, Move, Scores, Turn};
use rustc_hash::FxHashMap;

use super::softmax::{Softmax, place_of_draw};
use crate::evaluator::Evaluator;
use crate::meter::Meter;

/// The weights of exploration under UCB and PUCT, in standard deviations of a payoff.
const EXPLORATION: f64 = 1.4;
const GUIDED_EXPLORATION: f64 = 3.0;
/// This share of a prior is spread evenly, so that a move which the policy has written off is still tried.
const DOUBT: f64 = 0.1;
const MAX_EDGES: usize = 4_000_000;
const MAX_WORLDS: usize = 1024;

/// What the simulations have found of one move at one node.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub visits: u32,
    times_legal: u32,
    /// The sum of the mover's payoffs.
    pub total: f64,
}

struct Search<'a, G: Game> {
    game: &'a G,
    survey: &'a Survey,
    seat: usize,
    guide: Option<&'a dyn Evaluator>,
    meter: &'a mut Meter,
    rng: &'a mut Rng,
    edges: FxHashMap<u64, Edge>,
    /// The edges of one simulation, each with its mover.
    path: Vec<(u64, usize)>,
    moves: Vec<Move>,
    softmax: Softmax,
}

/// The edge of each legal move of the trail's seat, in their order. Empty if no world was found.
pub fn search<G: Game>(
    game: &G,
    trail: &Trail,
    guide: Option<&dyn Evaluator>,
    simulations: Option<u32>,
    meter: &mut Meter,
    rng: &mut Rng,
) -> Vec<Edge> {
    let mut must_stop = || {
        meter.look();
        meter.is_late()
    };
    let Some(mut sampler) = Worlds::find(game, trail, rng, &mut must_stop) else { return Vec::new() };
    let first = sampler.draw(rng);
    let plies_left = game.description().ply_cap.saturating_sub(first.moves.len());
    let mut worlds = vec![first.state];
    let (survey, seat) = (Survey::of(game), trail.seat);
    let (edges, path, moves, softmax) = Default::default();
    let mut search = Search { game, survey, seat, guide, meter, rng, edges, path, moves, softmax };
    let mut drawn: u64 = 1;
    for simulation in 0..u64::from(simulations.unwrap_or(u32::MAX)) {
        // A world may cost many playouts, so dear ones are used again.
        let mut world = search.rng.below(worlds.len());
        if drawn * drawn < 4 * simulation || sampler.work() < 2 * search.meter.judged() {
            let state = sampler.draw(search.rng).state;
            drawn += 1;
            if worlds.len() < MAX_WORLDS {
                world = worlds.len();
                worlds.push(state);
            } else {
                worlds[world] = state;
            }
            search.meter.look();
        }
        search.simulate(worlds[world].clone(), plies_left);
        if search.meter.is_spent() {
            break;
        }
    }
    let mut moves = Vec::new();
    game.moves(&worlds[0], &mut moves);
    let root = Knowledge::default().of(seat);
    let edge =
        |legal| search.edges.get(&mix(root, game.move_id(&worlds[0], legal))).copied().unwrap_or_default();
    moves.into_iter().map(edge).collect()
}

impl<G: Game> Search<'_, G> {
    fn simulate(&mut self, mut state: G::State, plies_left: usize) {
        let game = self.game;
        let mut knowledge = Knowledge::default();
        let mut is_in_tree = true;
        self.path.clear();
        for _ in 0..plies_left {
            let chosen = match game.turn(&state) {
                Turn::Over => break,
                _ if self.meter.is_late() => return,
                Turn::Chance => games::roll(game, &state, self.rng, &mut self.moves),
                Turn::Seat(seat) => {
                    let node = is_in_tree.then(|| knowledge.of(seat));
                    let (chosen, is_new) = self.choose(&state, seat, node);
                    is_in_tree &= !is_new;
                    chosen
                }
            };
            if is_in_tree {
                knowledge.note(&Event::of(game, &state, chosen));
            }
            game.play(&mut state, chosen);
            self.meter.count(1);
        }
        let payoffs = payoffs(game, &state);
        for &(key, seat) in &self.path {
            let edge = self.edges.entry(key).or_default();
            edge.visits += 1;
            edge.total += payoffs[seat];
        }
    }

    /// A seat's move, at a node if the simulation is still in the tree, and whether that leaves the tree.
    fn choose(&mut self, state: &G::State, seat: usize, node: Option<u64>) -> (Move, bool) {
        let Self { game, survey, moves, rng, edges, .. } = self;
        let node = node.filter(|_| (self.guide.is_none() || seat == self.seat) && edges.len() < MAX_EDGES);
        moves.clear();
        game.moves(state, moves);
        if moves.len() < 2 {
            // After a fault there may be no move.
            return (moves.first().copied().unwrap_or_default(), false);
        }
        let priors = self.guide.map(|guide| self.softmax.odds(*game, state, seat, moves, guide));
        self.meter.count(priors.map_or(0, |priors| priors.len() as u64));
        let Some(node) = node else {
            let place = priors.map_or(rng.below(moves.len()), |priors| place_of_draw(priors, rng.unit()));
            return (moves[place], false);
        };

        let mut candidates = Vec::with_capacity(moves.len());
        for &legal in &*moves {
            let key = mix(node, game.move_id(state, legal));
            let edge = edges.entry(key).or_default();
            edge.times_legal += 1;
            candidates.push((key, *edge));
        }
        let visits: u32 = candidates.iter().map(|(_, edge)| edge.visits).sum();
        let usual = candidates.iter().map(|(_, edge)| edge.total).sum::<f64>() / f64::from(visits.max(1));
        let urgency = |&place: &usize| {
            let (_, Edge { visits, times_legal, total }) = candidates[place];
            let [visits, times_legal] = [visits, times_legal].map(f64::from);
            match priors {
                Some(priors) => {
                    let prior = (1.0 - DOUBT) * priors[place] + DOUBT / priors.len() as f64;
                    let bonus = GUIDED_EXPLORATION * survey.payoff_spread * prior * times_legal.sqrt();
                    (usual + total + bonus) / (1.0 + visits)
                }
                None if visits == 0.0 => f64::INFINITY,
                None => {
                    total / visits
                        + EXPLORATION * survey.payoff_spread * (libm::log(times_legal) / visits).sqrt()
                }
            }
        };
        // Ties go by a random start.
        let start = rng.below(moves.len());
        let places = (0..moves.len()).map(|step| (start + step) % moves.len());
        let (place, _) = places
            .map(|place| (place, urgency(&place)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default();
        let (key, edge) = candidates[place];
        self.path.push((key, seat));
        (moves[place], edge.visits == 0)
    }
}

/// Each seat's payoff where a game has ended, or has been stopped.
pub fn payoffs<G: Game>(game: &G, state: &G::State) -> Scores {
    let about = game.description();
    let scores = &game.scores(state)[..about.seats.len()];
    let mut payoffs = [about.scoring.payoff_if_capped(scores); MAX_SEATS];
    if game.turn(state) == Turn::Over {
        (0..scores.len()).for_each(|seat| payoffs[seat] = about.scoring.payoff(scores, seat));
    }
    payoffs
}
