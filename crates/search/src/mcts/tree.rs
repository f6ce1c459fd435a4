//! The tree, and the simulations that grow it.

use std::ops::Range;

use base::simd::Simd;
use base::{Cancel, Rng};
use games::{Move, Scores, Turn};

use crate::analysis::{Analysis, RatedMove};
use crate::effort::Effort;
use crate::meter::Meter;
use crate::value::Value;

/// A search by the clock adds no more nodes to a tree of this size.
const MAX_MEGABYTES: usize = 256;
/// Whether the choice is already certain is asked after every so many simulations.
const SIMULATIONS_BETWEEN_LOOKS: u32 = 8;

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The move that leads here.
    pub chosen: Move,
    /// Its children are side by side. There are none until it is visited a second time.
    pub first_child: u32,
    pub children: u32,
    pub visits: u32,
    pub prior: f32,
    /// The sum of the mover's results.
    pub total: f64,
}

impl Node {
    #[inline(always)]
    pub fn range(&self) -> Range<usize> {
        self.first_child as usize..(self.first_child + self.children) as usize
    }
}

/// The part of a simulation that differs from one kind of tree search to another.
pub trait Simulator {
    type State;

    /// The memory that it keeps for each node, beside the tree's own.
    const BYTES_FOR_A_NODE: usize = 0;
    /// Whether a search ends once no other move could overtake the most visited.
    const STOPS_WHEN_DECIDED: bool = false;
    /// A limit on nodes leaves a search this many simulations.
    const LEAST_SIMULATIONS: u32 = 0;

    fn seats(&self) -> usize;

    /// Makes room for a search of this many simulations, so that its memory need not grow.
    fn reserve(&mut self, _tree: &mut Tree<'_>, _simulations: u32) {}

    /// The state at the root.
    fn start(&self) -> Self::State;

    fn turn(&self, state: &Self::State) -> Turn;

    /// Appends to the tree a node for each move of a state, which is at the end of the tree's path.
    fn expand(&mut self, tree: &mut Tree<'_>, state: &mut Self::State);

    /// The child that a simulation goes on to, and the seat that chooses it.
    fn select(
        &mut self,
        tree: &mut Tree<'_>,
        node: usize,
        state: &mut Self::State,
        turn: Turn,
    ) -> Option<(usize, usize)>;

    fn play(&self, tree: &Tree<'_>, child: usize, state: &mut Self::State);

    /// Each seat's share after playing to the end.
    fn play_out(&mut self, tree: &mut Tree<'_>, state: Self::State) -> Scores;

    /// Learns from a simulation, which the nodes of the tree's path have already counted.
    fn back_up(&mut self, tree: &Tree<'_>, shares: &Scores);
}

pub struct Tree<'a> {
    pub rng: &'a mut Rng,
    pub meter: Meter,
    pub max_nodes: usize,
    pub nodes: Vec<Node>,
    /// The nodes of one simulation, each with the seat that chose it.
    pub path: Vec<(usize, usize)>,
}

/// The most visited move once the effort is spent, and its mean result. With `rates_moves`, also that of each move.
pub fn choose<S: Simulator>(
    simulator: &mut S,
    effort: Effort,
    rates_moves: bool,
    rng: &mut Rng,
    cancel: &Cancel,
) -> (Analysis, Option<Value>) {
    let bytes = size_of::<Node>() + S::BYTES_FOR_A_NODE;
    // However many simulations a guided search is given, its wide nodes must not use up the memory.
    let is_bounded = effort.time.is_some() || S::BYTES_FOR_A_NODE > 0;
    let max_nodes = if is_bounded { (MAX_MEGABYTES << 20) / bytes } else { usize::MAX };
    let meter = Meter::start(effort, cancel);
    let mut tree = Tree { rng, meter, max_nodes, nodes: vec![Node::default()], path: Vec::new() };
    simulator.reserve(&mut tree, effort.simulations.unwrap_or(0));
    tree.expand(simulator, 0, &mut simulator.start());
    if tree.nodes[0].children > 1 {
        let may_stop = S::STOPS_WHEN_DECIDED && !rates_moves;
        Simd::detect().run(
            #[inline(always)]
            || {
                for left in (0..effort.simulations.unwrap_or(u32::MAX)).rev() {
                    if tree.meter.is_late()
                        || tree.meter.is_spent() && tree.nodes[0].visits >= S::LEAST_SIMULATIONS
                    {
                        break;
                    }
                    tree.simulate(simulator);
                    if may_stop
                        && left.is_multiple_of(SIMULATIONS_BETWEEN_LOOKS)
                        && tree.lead_in_visits() > left
                    {
                        break;
                    }
                }
            },
        );
    }
    let seats = simulator.seats();
    let value = |child: &Node| {
        (child.visits > 0).then(|| Value::of_result(child.total / f64::from(child.visits), seats))
    };
    let best = tree.most_visited(0).map(|best| &tree.nodes[best]);
    let mut analysis = Analysis::of_choice(Some(best.map_or(0, |best| best.chosen)));
    if rates_moves {
        analysis.line = tree.expected_line(simulator);
        let rate = |child: &Node| RatedMove {
            chosen: child.chosen,
            rank: child.visits.into(),
            value: value(child),
            visits: Some(child.visits),
        };
        analysis.moves = tree.nodes[tree.nodes[0].range()].iter().map(rate).collect();
    }
    (analysis, best.and_then(value))
}

impl Tree<'_> {
    fn most_visited(&self, node: usize) -> Option<usize> {
        self.nodes[node].range().max_by(|&a, &b| {
            let [a, b] = [&self.nodes[a], &self.nodes[b]];
            a.visits.cmp(&b.visits).then(a.total.total_cmp(&b.total))
        })
    }

    /// By how many visits the root's most visited move leads the next.
    #[inline(always)]
    fn lead_in_visits(&self) -> u32 {
        let visits = self.nodes[self.nodes[0].range()].iter().map(|child| child.visits);
        let (most, next) =
            visits.fold((0, 0), |(most, next), visits| (visits.max(most), visits.min(most).max(next)));
        most - next
    }

    /// The most visited moves from the root, up to any dice.
    fn expected_line<S: Simulator>(&self, simulator: &S) -> Vec<Move> {
        let mut state = simulator.start();
        let mut line = Vec::new();
        let mut node = 0;
        while matches!(simulator.turn(&state), Turn::Seat(_))
            && let Some(best) =
                self.most_visited(node).filter(|&best| self.nodes[best].visits > 1 || line.is_empty())
        {
            line.push(self.nodes[best].chosen);
            simulator.play(self, best, &mut state);
            node = best;
        }
        line
    }

    #[inline(always)]
    fn expand<S: Simulator>(&mut self, simulator: &mut S, node: usize, state: &mut S::State) {
        let first = self.nodes.len();
        simulator.expand(self, state);
        self.nodes[node].first_child = first as u32;
        self.nodes[node].children = (self.nodes.len() - first) as u32;
    }

    #[inline(always)]
    fn simulate<S: Simulator>(&mut self, simulator: &mut S) {
        let mut state = simulator.start();
        let mut node = 0;
        self.path.clear();
        while node == 0 || self.nodes[node].visits > 0 {
            let turn = simulator.turn(&state);
            if turn == Turn::Over {
                break;
            }
            if self.nodes[node].children == 0 {
                if self.nodes.len() >= self.max_nodes {
                    break;
                }
                self.expand(simulator, node, &mut state);
            }
            let Some((child, seat)) = simulator.select(self, node, &mut state, turn) else { break };
            simulator.play(self, child, &mut state);
            self.path.push((child, seat));
            node = child;
        }
        let shares = simulator.play_out(self, state);
        self.meter.count(self.path.len() as u64);
        if self.meter.is_late() {
            return;
        }
        self.nodes[0].visits += 1;
        for &(node, seat) in &self.path {
            self.nodes[node].visits += 1;
            self.nodes[node].total += shares[seat];
        }
        simulator.back_up(self, &shares);
    }
}
