//! The exploitability of a strategy: half the sum of what each seat would gain by its best response (NashConv).

use super::game_tree::{GameTree, Kind};

pub fn exploitability(tree: &GameTree, strategy: &[f64]) -> f64 {
    let mut values = Vec::new();
    let gain = |seat: usize| {
        tree.values(seat, strategy, &mut values);
        best_response(tree, strategy, seat) - values[0]
    };
    ((0..tree.seats).map(gain).sum::<f64>() / 2.0).max(0.0)
}

/// The most that `seat` can expect while the others keep to a strategy.
fn best_response(tree: &GameTree, strategy: &[f64], seat: usize) -> f64 {
    let mut reach = Vec::new();
    tree.reach_without(seat, strategy, &mut reach);
    let own_set = |index: usize| match tree.nodes[index].kind {
        Kind::Decision(set) => Some(&tree.sets[set]).filter(|set| set.seat == seat),
        _ => None,
    };
    let mut deepest_first: Vec<usize> = (0..tree.nodes.len()).collect();
    deepest_first.sort_by_key(|&index| std::cmp::Reverse(tree.nodes[index].depth));
    let mut values = vec![0.0; tree.nodes.len()];
    // For each move of each set, its value over the set's positions, weighted by how likely they are.
    let mut worths = vec![0.0; tree.choices];
    for level in deepest_first.chunk_by(|&a, &b| tree.nodes[a].depth == tree.nodes[b].depth) {
        for (index, set) in level.iter().filter_map(|&index| Some((index, own_set(index)?))) {
            for (choice, child) in set.choices.clone().zip(tree.nodes[index].children.clone()) {
                worths[choice] += reach[index] * values[child];
            }
        }
        for &index in level {
            let best = own_set(index).and_then(|set| {
                let children = set.choices.clone().zip(tree.nodes[index].children.clone());
                children.max_by(|a, b| worths[a.0].total_cmp(&worths[b.0]))
            });
            values[index] = match best {
                Some((_, child)) => values[child],
                None => tree.value_of(index, seat, strategy, &values),
            };
        }
    }
    values[0]
}
