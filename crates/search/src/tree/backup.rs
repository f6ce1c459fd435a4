//! How a node's value follows from its children's, and which child is best.

use super::nodes::{Kind, Node, Tree};
use crate::dice::TRUST;

/// How far a node's value lies from the mean of its children's towards the best of them.
const GREED: f32 = 0.6;

/// Orders proven moves for the seat with this sign: by value, and then a sooner win or a later loss.
#[inline(always)]
fn certain_rank(child: &Node, sign: f32) -> (f32, i32) {
    let value = sign * child.value;
    let plies = i32::from(child.plies_to_end);
    (value, if value > 0.0 { -plies } else { plies })
}

impl Tree {
    /// Works out a node's value again. `win` is the value that nothing can better.
    #[inline(always)]
    pub fn back_up(&mut self, index: usize, win: f32) {
        let node = self.nodes[index];
        if node.children == 0 {
            return;
        }
        if node.kind == Kind::Chance {
            return self.back_up_chance(index);
        }
        let sign = node.sign();
        let mut best_open = f32::NEG_INFINITY;
        let mut best_proven: Option<&Node> = None;
        let mut total = 0.0;
        let mut visits = 0.0;
        for child in &self.nodes[node.range()] {
            if !child.is_proven {
                best_open = best_open.max(sign * child.value);
                total += sign * child.value * child.visits as f32;
                visits += child.visits as f32;
            } else if best_proven.is_none_or(|best| certain_rank(child, sign) > certain_rank(best, sign)) {
                best_proven = Some(child);
            }
        }
        let certain = best_proven.map_or(f32::NEG_INFINITY, |best| sign * best.value);
        if certain >= win || best_open == f32::NEG_INFINITY {
            let plies_to_end = best_proven.map_or(0, |best| best.plies_to_end.saturating_add(1));
            self.nodes[index] = Node { value: sign * certain, is_proven: true, plies_to_end, ..node };
            return;
        }
        // The visit that expanded the node counts for its best child.
        let mean = (best_open + total) / (1.0 + visits);
        self.nodes[index].value = sign * certain.max(mean + GREED * (best_open - mean));
    }

    fn back_up_chance(&mut self, index: usize) {
        let Node { estimate, .. } = self.nodes[index];
        let mut total = 0.0;
        let mut visits = 0.0;
        if !estimate.is_nan() {
            visits = TRUST as f32;
            total = estimate * visits;
        }
        for child in self.children(index).map(|child| &self.nodes[child]) {
            total += child.value * child.visits as f32;
            visits += child.visits as f32;
        }
        self.nodes[index].value = total / visits;
    }

    /// The move that a seat would make at a node. A value that has had n visits is marked down by `doubt` over the
    /// square root of 1 + n, beside that of the most visited move.
    pub fn best_child(&self, node: usize, doubt: f32, win: f32) -> Option<usize> {
        let parent = Some(&self.nodes[node]).filter(|parent| parent.kind != Kind::Chance)?;
        let sign = parent.sign();
        let most_visits = self.nodes[parent.range()].iter().map(|child| child.visits).max()?;
        let markdown = |visits: u32| doubt / ((1 + visits) as f32).sqrt();
        let rank = |child: usize| {
            let child = &self.nodes[child];
            let (value, haste) = certain_rank(child, sign);
            if child.is_proven {
                // No estimate, however it is marked down, passes a certain win or loss.
                (i32::from(value >= win) - i32::from(value <= -win), value, haste)
            } else {
                (0, value - markdown(child.visits) + markdown(most_visits), 0)
            }
        };
        parent.range().reduce(|best, child| if rank(child) > rank(best) { child } else { best })
    }
}
