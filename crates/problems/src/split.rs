//! Which cases train, which pick the champion, and which are held out for the verdict.

use std::collections::HashMap;

use base::{Result, Stream, refuse};

/// Fewer than this many different cases in a part give no interval.
const MIN_PART: usize = 2;

/// The indices of the cases in each part.
pub struct Split {
    pub training: Vec<usize>,
    pub validation: Vec<usize>,
    pub test: Vec<usize>,
    /// If not, each part is all the cases.
    pub holds_out: bool,
}

impl Split {
    /// The split is random, but the same for every seed. Cases with the same inputs stay together, so that none that is
    /// held out has been seen in training.
    pub fn new(cases: &[Vec<f64>], held_out: f64) -> Result<Self> {
        if held_out == 0.0 {
            let all: Vec<usize> = (0..cases.len()).collect();
            return Ok(Self { training: all.clone(), validation: all.clone(), test: all, holds_out: false });
        }
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut group_of = HashMap::new();
        for (case, inputs) in cases.iter().enumerate() {
            let bits: Vec<u64> = inputs.iter().map(|input| (input + 0.0).to_bits()).collect();
            let group = *group_of.entry(bits).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push(case);
        }
        let part = (held_out * groups.len() as f64).round() as usize;
        if part < MIN_PART || groups.len() < 2 * part + MIN_PART {
            let count = groups.len();
            refuse!("{count} different cases are too few to hold this share out; give more, or set it to 0");
        }
        Stream::new(0).purpose("split").rng().shuffle(&mut groups);
        let [test, validation, training] =
            [0..part, part..2 * part, 2 * part..groups.len()].map(|range| groups[range].concat());
        Ok(Self { training, validation, test, holds_out: true })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_case_is_in_one_part_and_equal_inputs_are_in_the_same() {
        let cases: Vec<Vec<f64>> = (0..60).map(|case| vec![f64::from(case % 20)]).collect();
        let Split { training, validation, test, .. } = Split::new(&cases, 0.2).unwrap();
        assert_eq!([training.len(), validation.len(), test.len()], [36, 12, 12]);
        let mut all = [&training[..], &validation, &test].concat();
        all.sort_unstable();
        assert_eq!(all, (0..60).collect::<Vec<_>>());
        assert!(test.iter().all(|&case| test.contains(&((case + 20) % 60))));
        assert!(Split::new(&cases[..7], 0.2).is_err());
    }
}
