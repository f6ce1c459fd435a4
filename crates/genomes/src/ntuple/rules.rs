//! A tuple's table in a few words: the short patterns that move its output most in play.
//!
//! This is subgroup discovery (Klösgen, 1996) by greedy search. A pattern grows by one condition at a time, for as long
//! as that raises its quality: its mean deviation squared, times the square root of how often it is met.

use games::Description;
use search::Batch;

use super::flags::Reading;
use super::network::Network;
use super::plan::{Digit, Plan, Tuple};

const MAX_CONDITIONS: usize = 5;
/// A pattern must be met this often in the sample, and by this share of the look-ups.
const MIN_MEETINGS: usize = 10;
const MIN_SHARE: f64 = 0.002;

/// One look-up of a table in play.
struct Lookup {
    /// The digits of the cells, and last the tuple's stage.
    digits: Vec<u32>,
    /// The entry's weight, less the mean over all look-ups.
    deviation: f64,
}

/// A pattern, and what the table adds where it holds.
struct Rule {
    /// Each condition is a place among a look-up's digits, and the value there.
    conditions: Vec<(usize, u32)>,
    worth: f64,
    quality: f64,
    share: f64,
}

/// A sentence on what the tuple with this index likes most, and one on what it dislikes most, the weightier first.
pub fn sentences(network: &Network, index: usize, sample: &Batch, game: &Description) -> Vec<String> {
    let tuple = &network.shape.plan.tuples[index];
    let lookups = lookups(network, index, sample);
    let mut rules: Vec<Rule> = [1.0, -1.0].into_iter().filter_map(|sign| best_rule(&lookups, sign)).collect();
    rules.sort_by(|a, b| b.quality.total_cmp(&a.quality));
    rules.iter().map(|rule| sentence(rule, tuple, &network.shape.plan, game)).collect()
}

fn lookups(network: &Network, index: usize, sample: &Batch) -> Vec<Lookup> {
    let shape = &network.shape;
    let plan = &shape.plan;
    let tuple = &plan.tuples[index];
    let mut lookups = Vec::new();
    for (view, &to_move) in sample.cells.chunks_exact(plan.cells).zip(&sample.to_move) {
        let reading = plan.read_clock(view);
        let moment = plan.moment(reading);
        let bank = plan.bank(|| reading, to_move) * shape.bank_size();
        let table = &network.weights()[bank + shape.offsets[index] + tuple.offset_at(moment)..];
        for image in &tuple.images {
            let mut digits: Vec<u32> =
                plan.readings(tuple, image).map(|reading| reading.of(view[reading.cell])).collect();
            let pattern = digits
                .iter()
                .zip(&tuple.digits)
                .fold(0, |pattern, (value, digit)| pattern * digit.base + value);
            digits.push(tuple.timing.stage(moment) as u32);
            lookups.push(Lookup { digits, deviation: f64::from(table[pattern as usize]) / network.scale });
        }
    }
    let mean = lookups.iter().map(|lookup| lookup.deviation).sum::<f64>() / lookups.len() as f64;
    lookups.iter_mut().for_each(|lookup| lookup.deviation -= mean);
    lookups
}

/// The best pattern whose worth has this sign.
fn best_rule(all: &[Lookup], sign: f64) -> Option<Rule> {
    let fewest = MIN_MEETINGS.max((MIN_SHARE * all.len() as f64) as usize);
    let mut matching: Vec<&Lookup> = all.iter().collect();
    let mut best: Option<Rule> = None;
    for _ in 0..MAX_CONDITIONS {
        let so_far = best.as_ref().map_or(&[][..], |rule| &rule.conditions);
        let extensions = totals(&matching)
            .filter(|&(_, count, sum)| (fewest..matching.len()).contains(&count) && sign * sum > 0.0);
        let extension = extensions
            .map(|(condition, count, sum)| {
                let worth = sum / count as f64;
                Rule {
                    conditions: [so_far, &[condition]].concat(),
                    worth,
                    quality: worth * worth * (count as f64).sqrt(),
                    share: count as f64 / all.len() as f64,
                }
            })
            .max_by(|a, b| a.quality.total_cmp(&b.quality));
        match extension {
            Some(rule) if best.as_ref().is_none_or(|best| rule.quality > best.quality) => {
                matching.retain(|lookup| {
                    rule.conditions.iter().all(|&(place, value)| lookup.digits[place] == value)
                });
                best = Some(rule);
            }
            _ => break,
        }
    }
    best
}

/// Each condition that some look-ups meet, with their number and the sum of their deviations.
fn totals(lookups: &[&Lookup]) -> impl Iterator<Item = ((usize, u32), usize, f64)> + use<> {
    let mut by_place: Vec<Vec<(usize, f64)>> =
        vec![Vec::new(); lookups.first().map_or(0, |lookup| lookup.digits.len())];
    for lookup in lookups {
        for (by_value, &value) in by_place.iter_mut().zip(&lookup.digits) {
            by_value.resize(by_value.len().max(value as usize + 1), (0, 0.0));
            let (count, sum) = &mut by_value[value as usize];
            *count += 1;
            *sum += lookup.deviation;
        }
    }
    by_place.into_iter().enumerate().flat_map(|(place, by_value)| {
        by_value.into_iter().zip(0..).map(move |((count, sum), value)| ((place, value), count, sum))
    })
}

fn sentence(rule: &Rule, tuple: &Tuple, plan: &Plan, game: &Description) -> String {
    let mut conditions = rule.conditions.clone();
    conditions.sort_unstable();
    let stage = conditions.pop_if(|&mut (place, _)| place == tuple.digits.len());
    // Pieces come before empty cells, and counts last.
    let mut groups: Vec<(u32, String, Vec<&str>)> = Vec::new();
    for (place, value) in conditions {
        let Reading { cell, digit, flagged } = plan.reading(tuple.images[0][place], tuple.digits[place]);
        let (rank, words) = match (game.contents.holds_piece(cell), flagged) {
            (true, _) if value == 0 => (u32::MAX - 1, "{} empty".to_owned()),
            (true, _) => (value, format!("{} on {{}}", piece(value as usize, game))),
            (_, Some(count)) if value == 0 => (u32::MAX, format!("{{}} not at {count}")),
            (_, Some(count)) => (u32::MAX, format!("{{}} at {count}")),
            (_, None) => (u32::MAX, format!("{{}} at {}", band(digit, value))),
        };
        match groups.iter_mut().find(|(_, known, _)| *known == words) {
            Some((_, _, cells)) => cells.push(&game.cells[cell]),
            None => groups.push((rank, words, vec![&game.cells[cell]])),
        }
    }
    groups.sort_by_key(|&(rank, ..)| rank);
    let mut parts: Vec<String> =
        groups.iter().map(|(_, words, cells)| words.replace("{}", &listed(cells))).collect();
    parts.extend(stage.map(|(_, stage)| when(tuple, stage as usize)));
    let decimals = if rule.worth.abs() < 0.0095 {
        3
    } else if rule.worth.abs() < 10.0 {
        2
    } else {
        0
    };
    format!("{:+.decimals$} for {} ({:.1}% of the time)", rule.worth, parts.join("; "), 100.0 * rule.share)
}

/// What a view's number for a piece stands for.
fn piece(content: usize, game: &Description) -> String {
    let kinds = game.contents.kinds;
    let owned = game.owned_kinds() as usize;
    let (owner, kind, kinds) = match ((content - 1) / kinds.max(1), game.seats.len()) {
        _ if content > owned => ("a neutral piece".to_owned(), content - owned, game.neutral_kinds),
        (_, 1) => ("a piece".to_owned(), content, kinds),
        (0, _) => ("mine".to_owned(), content, kinds),
        (_, 2) => ("theirs".to_owned(), content - kinds, kinds),
        (after, _) => (format!("a piece of the seat {after} after me"), content - after * kinds, kinds),
    };
    if kinds > 1 { format!("{owner} of kind {kind}") } else { owner }
}

/// The counts that a digit reads as this value.
fn band(digit: Digit, value: u32) -> String {
    let first_of =
        |value: u32| (u64::from(value) * u64::from(digit.width)).saturating_sub(digit.shift.into());
    let lowest = first_of(value);
    let highest = first_of(value + 1).saturating_sub(1);
    match highest > lowest {
        true if value + 1 == digit.base => format!("{lowest} or more"),
        true => format!("{lowest} to {highest}"),
        false => lowest.to_string(),
    }
}

fn when(tuple: &Tuple, stage: usize) -> String {
    let timing = tuple.timing;
    let phase = (timing.phases > 1)
        .then(|| format!("in phase {} of {}", 1 + (stage >> usize::from(timing.parity)), timing.phases));
    let parity = timing.parity.then(|| format!("at {} parity", ["even", "odd"][stage % 2]));
    phase.into_iter().chain(parity).collect::<Vec<_>>().join(" ")
}

fn listed(names: &[&str]) -> String {
    match names {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => names.concat(),
    }
}
