//! Bringing a network back within its limits, with the least change to its values.

use std::cmp::Reverse;
use std::ops::Range;

use base::parallel::in_parallel;
use base::{Cancel, Result};

use super::draft::{Draft, Member};
use super::sample::Sample;
use super::settings::Limits;
use crate::ntuple::plan::{MOMENTS, Tuple};

/// What a tuple knew is handed over to this many others.
const HEIRS: usize = 5;
/// Its output has no noise, so an entry that is met a few times can be trusted.
const SHRINKAGE: f32 = 3.0;
/// A newcomer's table has yet to learn, so it counts as this many times what it holds. With no limit on that, each
/// round would throw out tuples that are better than their successors.
const PROMISE: f64 = 40.0;
/// The positions by which the loss of each tuple is estimated.
const TRIAL_POSITIONS: usize = 12_000;

/// Merges and drops tuples until the network is within its limits.
pub fn prune(draft: &mut Draft<'_>, sample: &Sample, limits: Limits, cancel: &Cancel) -> Result<()> {
    // For each member, what would be lost with it for what it costs, once that has been asked.
    let mut merits: Vec<f64> = Vec::new();
    while draft.members.len() > 1 && (draft.lookups() > limits.lookups || draft.weights() > limits.weights) {
        cancel.check()?;
        let lacks_room = draft.weights() > limits.weights;
        if merits.is_empty() && merge_a_subset(&mut draft.members, sample.banks, lacks_room) {
            continue;
        }
        let members = &mut draft.members;
        let merit = |members: &[Member], place: usize| {
            let Member { tuple, old_place, .. } = &members[place];
            let grace = if old_place.is_none() { PROMISE } else { 1.0 };
            grace * loss_without(members, place, sample) / limits.cost(tuple, sample.banks)
        };
        if merits.is_empty() {
            merits = in_parallel(members.len(), |place| cancel.check().map(|()| merit(members, place)))?;
        }
        // Dropping one tuple can only make another more needed, so only the least need be asked again.
        let least =
            |merits: &[f64]| (0..merits.len()).min_by(|&a, &b| merits[a].total_cmp(&merits[b])).unwrap_or(0);
        let mut asked = Vec::new();
        let mut weakest = least(&merits);
        while !asked.contains(&weakest) {
            merits[weakest] = merit(members, weakest);
            asked.push(weakest);
            weakest = least(&merits);
        }
        for (heir, legacy) in hand_over(members, weakest, sample, sample.all(), sample.all()).legacies {
            members[heir].table.iter_mut().zip(legacy).for_each(|(weight, part)| *weight += part);
        }
        members.remove(weakest);
        merits.remove(weakest);
    }
    Ok(())
}

/// Adds one tuple's table to that of another which reads all its cells. The network's values stay as they are.
///
/// A small tuple learns quickly what a large one needs many games for, but says least. So the smallest goes first,
/// unless the network `lacks_room` for its weights.
fn merge_a_subset(members: &mut Vec<Member>, banks: usize, lacks_room: bool) -> bool {
    let mut order: Vec<usize> = (0..members.len()).collect();
    order.sort_by_key(|&place| members[place].table.len());
    let mut parts = order.clone();
    if lacks_room {
        parts.reverse();
    }
    let pairs = parts.iter().flat_map(|&part| order.iter().map(move |&whole| (part, whole)));
    let Some((part, whole, places)) =
        pairs.filter(|(part, whole)| part != whole).find_map(|(part, whole)| {
            Some((part, whole, places_within(&members[part].tuple, &members[whole].tuple)?))
        })
    else {
        return false;
    };
    let Member { tuple: small, table: small_table, .. } = members.remove(part);
    let Member { tuple: large, table, .. } = &mut members[whole - usize::from(part < whole)];
    let share = small.images.len() as f32 / large.images.len() as f32;
    let small_patterns = project(large, &places);
    let mut stages: Vec<(usize, usize)> =
        (0..MOMENTS).map(|moment| (large.offset_at(moment), small.offset_at(moment))).collect();
    stages.sort_unstable();
    stages.dedup();
    for bank in 0..banks {
        for &(large_offset, small_offset) in &stages {
            let from = &small_table[bank * small.entries() + small_offset..];
            let weights = &mut table[bank * large.entries() + large_offset..];
            for (weight, &pattern) in weights.iter_mut().zip(&small_patterns) {
                *weight += share * from[pattern];
            }
        }
    }
    if let (Some(origin), Some(absorbed)) = (&mut large.origin, small.origin) {
        origin.explains += (1.0 - origin.explains) * absorbed.explains;
    }
    true
}

/// Where each digit of `part` is among those of `whole`, if the images of `whole` hold each of its images equally often.
fn places_within(part: &Tuple, whole: &Tuple) -> Option<Vec<usize>> {
    if part.digits.len() > whole.digits.len() || !whole.timing.refines(part.timing) {
        return None;
    }
    let place_of =
        |(cell, digit)| whole.images[0].iter().zip(&whole.digits).position(|own| own == (cell, digit));
    let places = part
        .images
        .iter()
        .find_map(|image| image.iter().zip(&part.digits).map(place_of).collect::<Option<Vec<_>>>())?;
    let times_held = |image: &Vec<usize>| {
        whole.images.iter().filter(|own| places.iter().map(|&place| &own[place]).eq(image)).count()
    };
    part.images
        .iter()
        .all(|image| times_held(image) * part.images.len() == whole.images.len())
        .then_some(places)
}

/// For each pattern of a tuple, the pattern that its digits at these places make.
fn project(tuple: &Tuple, places: &[usize]) -> Vec<usize> {
    let base = |place: usize| tuple.digits[place].base as usize;
    let mut place_values = vec![0; tuple.digits.len()];
    let mut place_value = 1;
    for &place in places.iter().rev() {
        place_values[place] += place_value;
        place_value *= base(place);
    }
    place_values.iter().enumerate().fold(vec![0], |patterns, (place, &value)| {
        patterns
            .iter()
            .flat_map(|&pattern| (0..base(place)).map(move |digit| pattern + digit * value))
            .collect()
    })
}

/// The loss in what the others cannot take over from one member, in positions that they were not fitted to.
fn loss_without(members: &[Member], place: usize, sample: &Sample) -> f64 {
    let rows = TRIAL_POSITIONS.min(sample.all().end);
    let fitted = 2 * rows / 3;
    let remainder = hand_over(members, place, sample, 0..fitted, 0..rows).remainder;
    (fitted..rows).map(|row| f64::from(remainder[row]).powi(2) / f64::from(sample.slopes[row])).sum()
}

struct Handover {
    /// What to add to the table of each heir.
    legacies: Vec<(usize, Vec<f32>)>,
    /// The errors that the network then has for lack of the member.
    remainder: Vec<f32>,
}

/// Fits the members that overlap one most to its output. `fitted` is the first part of `rows`, which begin at 0.
fn hand_over(
    members: &[Member],
    place: usize,
    sample: &Sample,
    fitted: Range<usize>,
    rows: Range<usize>,
) -> Handover {
    let Member { tuple, table, .. } = &members[place];
    let outputs = sample.predict(tuple, table, rows.clone());
    let mut remainder: Vec<f32> =
        outputs.iter().zip(&sample.slopes).map(|(output, slope)| output * slope).collect();
    let mut constant = sample.centre(&mut remainder, rows.clone());

    let mut heirs: Vec<usize> = (0..members.len()).filter(|&other| other != place).collect();
    heirs.sort_by_cached_key(|&other| {
        let other = &members[other].tuple;
        let shared = |image: &Vec<usize>| image.iter().filter(|cell| tuple.images[0].contains(cell)).count();
        Reverse((
            other.images.iter().map(shared).max(),
            other.timing.refines(tuple.timing),
            other.digits.len(),
        ))
    });
    let mut legacies = Vec::new();
    for &heir in heirs.iter().take(HEIRS) {
        let heirs_tuple = &members[heir].tuple;
        let mut legacy = sample.fit(heirs_tuple, &remainder, fitted.clone(), SHRINKAGE);
        let predictions = sample.predict(heirs_tuple, &legacy, rows.clone());
        let factor = sample.agreement(&predictions, &remainder, fitted.clone()).factor();
        sample.correct(&predictions, factor, &mut remainder, rows.clone());
        let for_each_image = std::mem::take(&mut constant) / heirs_tuple.images.len() as f32;
        legacy.iter_mut().for_each(|weight| *weight = factor * *weight + for_each_image);
        legacies.push((heir, legacy));
    }
    Handover { legacies, remainder }
}
