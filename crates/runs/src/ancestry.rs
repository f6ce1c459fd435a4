//! The individuals that a run remembers. Beyond a limit it forgets all but the latest, the lines of descent that lead
//! to them, and a sample of older generations.
//!
//! What is forgotten follows from the births alone, and never from when the run was saved.

use std::collections::{HashMap, HashSet};

use evolve::{Birth, Subject};

const MAX_INDIVIDUALS: usize = 60_000;
/// Each of the four kinds that are kept then has at most this many.
const QUOTA: usize = MAX_INDIVIDUALS / 6;

#[derive(Default)]
pub struct Ancestry {
    /// The oldest first.
    individuals: Vec<Birth>,
    /// How many of the first are in the store.
    stored: usize,
}

impl Ancestry {
    /// The ancestry that a store holds.
    pub fn new(individuals: Vec<Birth>) -> Self {
        Self { stored: individuals.len(), individuals }
    }

    /// Adds a generation's births. `champion` is a name whose line must be kept.
    pub(crate) fn extend(&mut self, births: Vec<Birth>, champion: Option<&str>) {
        self.individuals.extend(births);
        if self.individuals.len() > MAX_INDIVIDUALS {
            let kept = self.worth_keeping(champion);
            let mut places = 0..;
            self.individuals.retain(|_| places.next().is_some_and(|place| kept.contains(&place)));
            self.stored = 0;
        }
    }

    /// How many of the first rows of the store still hold, and the rows that follow them. It must then be saved.
    pub(crate) fn take_unsaved(&mut self) -> (usize, &[Birth]) {
        let stored = std::mem::replace(&mut self.stored, self.individuals.len());
        (stored, &self.individuals[stored..])
    }

    pub fn individuals(&self) -> &[Birth] {
        &self.individuals
    }

    /// An individual and its first parents as far back as they are known, the oldest first.
    pub fn line_of(&self, name: &str) -> Vec<&Birth> {
        let mut line = self.lines(&[name], MAX_INDIVIDUALS);
        line.reverse();
        line.into_iter().map(|place| &self.individuals[place]).collect()
    }

    /// The places of these individuals and of their first parents, the latest first, as far as there is `room`.
    fn lines(&self, names: &[&str], room: usize) -> Vec<usize> {
        let mut sought: HashSet<&str> = names.iter().copied().collect();
        let mut line = Vec::new();
        // A parent is always born before its child.
        for (place, individual) in self.individuals.iter().enumerate().rev() {
            if line.len() < room && sought.remove(individual.name.as_str()) {
                sought.extend(individual.parents.first().map(String::as_str));
                line.push(place);
            }
        }
        line
    }

    fn worth_keeping(&self, champion: Option<&str>) -> HashSet<usize> {
        let all = &self.individuals;
        let (players, tuples): (Vec<usize>, Vec<usize>) =
            (0..all.len()).partition(|&place| all[place].subject == Subject::Player);
        let (older, latest) = players.split_at(players.len().saturating_sub(QUOTA));

        let mut sizes: HashMap<u64, usize> = HashMap::new();
        for &place in older {
            *sizes.entry(all[place].generation).or_default() += 1;
        }
        let size_of_sample = |stride: u64| -> usize {
            sizes
                .iter()
                .filter(|(generation, _)| generation.is_multiple_of(stride))
                .map(|(_, size)| size)
                .sum()
        };
        let stride = (0..63)
            .map(|power| 1 << power)
            .find(|&stride| size_of_sample(stride) <= QUOTA)
            .unwrap_or(1 << 63);
        let sample = older.iter().filter(|&&place| all[place].generation.is_multiple_of(stride)).take(QUOTA);

        let newest = all.last().map_or(0, |individual| individual.generation);
        let living =
            latest.iter().map(|&place| &all[place]).filter(|individual| individual.generation == newest);
        let ends: Vec<&str> = living.map(|individual| individual.name.as_str()).chain(champion).collect();
        let ancestors = self.lines(&ends, MAX_INDIVIDUALS);
        let older_ancestors =
            ancestors.iter().filter(|place| latest.binary_search(place).is_err()).take(QUOTA);

        sample.chain(older_ancestors).chain(latest).chain(tuples.iter().rev().take(QUOTA)).copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A hundred in each generation, all children of the seventh of the one before.
    fn generation(generation: u64) -> Vec<Birth> {
        let birth = |number: u64| Birth {
            subject: Subject::Player,
            generation,
            name: format!("{generation}.{number}"),
            parents: generation.checked_sub(1).map(|earlier| format!("{earlier}.7")).into_iter().collect(),
            operator: "mutation".to_owned(),
            fitness: None,
            size: 1.0,
            genes: None,
        };
        (0..100).map(birth).collect()
    }

    #[test]
    fn a_long_run_keeps_its_lines_of_descent_and_an_even_sample() {
        let mut ancestry = Ancestry::default();
        for number in 0..3000 {
            ancestry.extend(generation(number), Some("501.3"));
            assert!(ancestry.individuals().len() <= MAX_INDIVIDUALS);
        }
        assert_eq!(ancestry.line_of("2999.50").len(), 3000);
        assert_eq!(ancestry.line_of("501.3").len(), 502);
        let whole = ancestry.individuals().iter().filter(|birth| birth.name.ends_with(".0"));
        let older: Vec<u64> =
            whole.map(|birth| birth.generation).take_while(|&number| number < 2400).collect();
        assert_eq!(older, (0..2400).step_by(32).collect::<Vec<_>>());
    }
}
