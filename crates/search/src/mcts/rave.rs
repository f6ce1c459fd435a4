//! Tree search under a pattern policy, with rapid action value estimation (RAVE: Gelly and Silver, 2011).
//!
//! Besides its own n visits and w wins, a move counts the r simulations through its parent in which its seat was the
//! first to play on its point, and their v wins. Those counts begin at the tuning's `rave_visits` and `rave_value`.
//! A simulation descends to the child with the highest
//!
//! (v + k w) / (r + k n) + exploration P sqrt(N + 1) / (1 + n) + bias sqrt(P / (1 + n / 10)),
//!
//! where k = 1 + r / `rave_equivalence`, P is the policy's prior and N the parent's visits.

use std::hint::select_unpredictable;

use games::stones::{Choice, NOWHERE, Stones};
use games::{Move, Scores, Turn};

use super::tree::{Node, Simulator, Tree};
use crate::patterns::{Detail, PatternPolicy, Playout, Tuning};

/// A node's priors are worked out again in full after this many visits. Few nodes have so many, so it costs little.
const VISITS_FOR_DETAIL: u32 = 10;
const MAX_RESERVED_SIMULATIONS: u32 = 4000;
/// The RAVE counts of a move whose result is known, and its value if that is a win.
const CERTAIN_VISITS: f32 = 1e6;
const CERTAIN_WIN: f32 = 10.0;
/// Breaks ties between moves.
const JITTER: f32 = 1e-4;
/// With fewer simulations than this the priors decide nearly every move, and games repeat.
pub const LEAST_SIMULATIONS: u32 = 16;
/// Marks a point that nobody has played on.
const UNPLAYED: u8 = u8::MAX;
/// In a game of stones, a playout is won by a lead of this share of the board, and at least of so many stones.
const MERCY_SHARE: f32 = 0.3;
const LEAST_MERCY: f32 = 25.0;

/// The lead in stones that wins a playout, on a board of this many cells.
pub fn mercy(cells: usize) -> f32 {
    (MERCY_SHARE * cells as f32).max(LEAST_MERCY)
}

/// What the search knows of the move that leads to a node.
#[derive(Clone, Copy, Default)]
struct Edge {
    point: u16,
    rave_visits: f32,
    rave_wins: f32,
    /// The two terms that follow from the prior, the first without the factor that the siblings share.
    exploration: f32,
    bias: f32,
    jitter: f32,
}

impl Edge {
    #[inline(always)]
    fn follow(&mut self, node: &Node, tuning: &Tuning) {
        let visits = node.visits as f32;
        self.exploration = node.prior / (1.0 + visits);
        self.bias = tuning.bias * (node.prior / (1.0 + 0.1 * visits)).sqrt() + self.jitter;
    }
}

pub struct Rave<'a, S> {
    policy: &'a PatternPolicy,
    root: &'a Playout<S>,
    /// The moves that the rules allow at the root, if those may be fewer than the board knows of.
    legal: Option<&'a [Move]>,
    /// What is added to the first seat's lead before the winner is decided.
    handicap: f32,
    mercy: f32,
    /// The first seat's lead in each playout so far, without the handicap.
    pub leads: Vec<f32>,
    /// One for each node.
    edges: Vec<Edge>,
    /// The seat that was the first to play on each point in this simulation.
    first_players: Vec<u8>,
    choices: Vec<Choice>,
    priors: Vec<f32>,
}

impl<'a, S: Stones> Rave<'a, S> {
    pub fn new(
        policy: &'a PatternPolicy,
        root: &'a Playout<S>,
        legal: Option<&'a [Move]>,
        handicap: f32,
    ) -> Self {
        let lattice = &policy.vocabulary.lattice;
        let mercy = mercy(lattice.grid.cells());
        // From a position that is already lopsided, mercy would end every playout before it had shown anything.
        let is_close = root.board.lead_in_stones().is_some_and(|lead| (lead + handicap).abs() < mercy / 2.0);
        Self {
            policy,
            root,
            legal,
            handicap,
            mercy: if is_close { mercy } else { f32::INFINITY },
            leads: Vec::new(),
            edges: vec![Edge::default()],
            first_players: vec![UNPLAYED; lattice.points],
            choices: Vec::new(),
            priors: Vec::new(),
        }
    }

    /// Gives the nodes from `first` on, whose moves are `self.choices`, their priors.
    #[inline(always)]
    fn set_priors(&mut self, tree: &mut Tree<'_>, first: usize, state: &Playout<S>, detail: Detail) {
        self.policy.priors(&state.board, &self.choices, detail, &mut self.priors);
        for ((node, edge), &prior) in
            tree.nodes[first..].iter_mut().zip(&mut self.edges[first..]).zip(&self.priors)
        {
            node.prior = prior;
            edge.follow(node, &self.policy.tuning);
        }
    }

    #[inline(never)]
    fn look_closer(&mut self, tree: &mut Tree<'_>, node: usize, state: &mut Playout<S>) {
        let children = tree.nodes[node].range();
        let choice =
            |child: usize| Choice { chosen: tree.nodes[child].chosen, point: self.edges[child].point };
        self.choices.clear();
        self.choices.extend(children.clone().map(choice));
        state.refresh(self.policy);
        self.set_priors(tree, children.start, state, Detail::Full);
    }
}

impl<S: Stones> Simulator for Rave<'_, S> {
    type State = Playout<S>;

    const BYTES_FOR_A_NODE: usize = size_of::<Edge>();
    const STOPS_WHEN_DECIDED: bool = true;
    const LEAST_SIMULATIONS: u32 = LEAST_SIMULATIONS;

    fn seats(&self) -> usize {
        2
    }

    fn reserve(&mut self, tree: &mut Tree<'_>, simulations: u32) {
        // About two simulations in three expand a node.
        let nodes = (simulations.min(MAX_RESERVED_SIMULATIONS) as usize * self.root.board.room() * 2 / 3)
            .min(tree.max_nodes);
        tree.nodes.reserve(nodes);
        self.edges.reserve(nodes);
    }

    #[inline(always)]
    fn start(&self) -> Playout<S> {
        self.root.clone()
    }

    #[inline(always)]
    fn turn(&self, state: &Playout<S>) -> Turn {
        state.board.mover().map_or(Turn::Over, Turn::Seat)
    }

    #[inline(always)]
    fn expand(&mut self, tree: &mut Tree<'_>, state: &mut Playout<S>) {
        let is_root = tree.path.is_empty();
        state.refresh(self.policy);
        state.list(self.legal.filter(|_| is_root), &mut self.choices);
        let Tuning { rave_visits, rave_value, .. } = self.policy.tuning;
        let first = tree.nodes.len();
        for &Choice { chosen, point } in &self.choices {
            let jitter = JITTER * tree.rng.unit() as f32;
            tree.nodes.push(Node { chosen, ..Node::default() });
            self.edges.push(Edge {
                point,
                rave_visits,
                rave_wins: rave_visits * rave_value,
                jitter,
                ..Edge::default()
            });
        }
        if let (Some(lead), Some(seat)) = (state.board.lead_after_passing(), state.board.mover()) {
            // No playout passes early, so only this shows what a pass risks. A certain win goes before any likely one.
            let share = games::share(&[f64::from(lead + self.handicap), 0.0], seat) as f32;
            for pass in self.edges[first..].iter_mut().filter(|edge| usize::from(edge.point) == NOWHERE) {
                pass.rave_visits = CERTAIN_VISITS;
                pass.rave_wins = CERTAIN_VISITS * if share == 1.0 { CERTAIN_WIN } else { share };
            }
        }
        self.set_priors(tree, first, state, if is_root { Detail::Full } else { Detail::Quick });
    }

    #[inline(always)]
    fn select(
        &mut self,
        tree: &mut Tree<'_>,
        node: usize,
        state: &mut Playout<S>,
        turn: Turn,
    ) -> Option<(usize, usize)> {
        let Turn::Seat(seat) = turn else { return None };
        let parent = tree.nodes[node];
        if parent.visits == VISITS_FOR_DETAIL && node != 0 {
            self.look_closer(tree, node, state);
        }
        let tuning = &self.policy.tuning;
        let exploration = tuning.exploration * (parent.visits as f32 + 1.0).sqrt();
        let per_equivalence = 1.0 / tuning.rave_equivalence;
        let mut best = (f32::NEG_INFINITY, parent.range().next()?);
        for ((child, node), edge) in
            parent.range().zip(&tree.nodes[parent.range()]).zip(&self.edges[parent.range()])
        {
            let weight = 1.0 + edge.rave_visits * per_equivalence;
            let mean = (edge.rave_wins + weight * node.total as f32)
                / (edge.rave_visits + weight * node.visits as f32);
            let urgency = mean + exploration * edge.exploration + edge.bias;
            best = select_unpredictable(urgency > best.0, (urgency, child), best);
        }
        Some((best.1, seat))
    }

    #[inline(always)]
    fn play(&self, tree: &Tree<'_>, child: usize, state: &mut Playout<S>) {
        state.play(Choice { chosen: tree.nodes[child].chosen, point: self.edges[child].point });
    }

    #[inline(always)]
    fn play_out(&mut self, tree: &mut Tree<'_>, mut state: Playout<S>) -> Scores {
        self.first_players.fill(UNPLAYED);
        let mut merciful_lead = None;
        for _ in 0..self.policy.vocabulary.ply_cap {
            let Some(seat) = state.board.mover().filter(|_| !tree.meter.is_late()) else { break };
            let first = &mut self.first_players[state.step(self.policy, tree.rng.bits())];
            *first = select_unpredictable(*first == UNPLAYED, seat as u8, *first);
            tree.meter.count(1);
            merciful_lead =
                state.board.lead_in_stones().filter(|lead| (lead + self.handicap).abs() > self.mercy);
            if merciful_lead.is_some() {
                break;
            }
        }
        let lead = match merciful_lead {
            Some(lead) => lead,
            None => state.board.lead(),
        };
        if self.leads.len() < self.leads.capacity() {
            self.leads.push(lead);
        }
        let share = games::share(&[f64::from(lead + self.handicap), 0.0], 0);
        [share, 1.0 - share, 0.0, 0.0, 0.0, 0.0]
    }

    #[inline(always)]
    fn back_up(&mut self, tree: &Tree<'_>, shares: &Scores) {
        for (depth, &(child, seat)) in tree.path.iter().enumerate().rev() {
            self.edges[child].follow(&tree.nodes[child], &self.policy.tuning);
            self.first_players[usize::from(self.edges[child].point)] = seat as u8;
            // A pass is played in every playout, so it begins as good as the mean of the other moves.
            self.first_players[NOWHERE] = seat as u8;
            let parent = depth.checked_sub(1).map_or(0, |above| tree.path[above].0);
            let share = shares[seat] as f32;
            for edge in &mut self.edges[tree.nodes[parent].range()] {
                let counts = f32::from(self.first_players[usize::from(edge.point)] == seat as u8);
                edge.rave_visits += counts;
                edge.rave_wins += counts * share;
            }
        }
    }
}
