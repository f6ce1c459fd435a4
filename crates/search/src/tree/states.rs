//! The states of the nodes that simulations have lately passed, so that the next need not play their moves again.

use games::Game;

use super::nodes::Tree;

/// However long the search, no more states than this are held.
const MAX_STATES: usize = 4096;

/// A direct-mapped cache from nodes to their states.
pub struct States<S> {
    root: S,
    slots: Vec<Option<(usize, S)>>,
}

impl<S: Clone> States<S> {
    /// For a search of at most this many simulations.
    pub fn new(root: S, simulations: u32) -> Self {
        let slots = (simulations as usize).saturating_mul(4).clamp(1, MAX_STATES).next_power_of_two();
        Self { root, slots: vec![None; slots] }
    }

    #[inline(always)]
    fn slot(&self, node: usize) -> usize {
        node & (self.slots.len() - 1)
    }

    /// The state at the end of a path that begins at the root.
    #[inline(always)]
    pub fn at<G: Game<State = S>>(&mut self, game: &G, tree: &Tree, path: &[usize]) -> S {
        let known = (1..path.len()).rev().find_map(|depth| match &self.slots[self.slot(path[depth])] {
            Some((node, state)) if *node == path[depth] => Some((depth, state)),
            _ => None,
        });
        let (depth, state) = known.unwrap_or((0, &self.root));
        let mut state = state.clone();
        for &node in &path[depth + 1..] {
            game.play(&mut state, tree.nodes[node].chosen);
            let slot = self.slot(node);
            self.slots[slot] = Some((node, state.clone()));
        }
        state
    }
}
