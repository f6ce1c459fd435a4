//! A race among several starts of one optimiser, by successive halving (Jamieson and Talwalkar, 2016).
//!
//! Where a start decides which peak is climbed, more time on one start cannot make up for it. So each start runs a short
//! heat, the fittest of every few goes on to a longer one, and the last one left runs for good. A later heat is held as
//! soon as it has its field, so a run that is stopped early has still taken some start a long way.

use serde::{Deserialize, Serialize};

/// How many entrants are compared at a time.
const FIELD: usize = 4;
/// Each heat ends when its entrant is this many times as old as after the heat before.
const LENGTHENING: u64 = 3;
/// An entrant is still climbing, so it is judged by one part in this many of its generations, the latest.
const JUDGED_PARTS: u64 = 5;

/// Checkpoints store its fields by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Race<T> {
    /// The starts that have yet to run, the next last.
    waiting: Vec<T>,
    /// Those that wait for their field to fill, the oldest first.
    finishers: Vec<Finisher<T>>,
    /// The generations of a first heat.
    first_heat: u64,
    /// The age at which the running entrant's heat ends, and the sum of its fitness in the judged generations.
    finish: u64,
    fitness: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Finisher<T> {
    entrant: T,
    age: u64,
    fitness: f64,
}

impl<T: Clone> Race<T> {
    /// A race of the entrant that is about to run against these others.
    pub fn new(mut others: Vec<T>, first_heat: u64) -> Self {
        others.reverse();
        Self { waiting: others, finishers: Vec::new(), first_heat, finish: first_heat, fitness: 0.0 }
    }

    /// Takes in the generation that brought the running entrant to this age, and returns the race unless it is over.
    /// At the end of a heat, `running` becomes whoever runs next.
    pub fn advance(mut self, running: &mut T, age: u64, fitness: f64) -> Option<Self> {
        if self.finish - age < self.finish.div_ceil(JUDGED_PARTS) {
            self.fitness += fitness;
        }
        if age < self.finish {
            return Some(self);
        }
        let fitness = std::mem::take(&mut self.fitness);
        self.finishers.push(Finisher { entrant: running.clone(), age, fitness });
        let first = self.finishers.partition_point(|finisher| finisher.age > age);
        if self.finishers.len() - first < FIELD
            && let Some(next) = self.waiting.pop()
        {
            *running = next;
            self.finish = self.first_heat;
            return Some(self);
        }
        let field = self.finishers.split_off(first);
        running.clone_from(&foremost(&field).expect("one has just finished").entrant);
        self.finish = age * LENGTHENING;
        (!self.waiting.is_empty() || !self.finishers.is_empty()).then_some(self)
    }

    /// The entrant that has come furthest, where the running one has this age.
    pub fn leader<'a>(&'a self, running: &'a T, age: u64) -> &'a T {
        foremost(&self.finishers)
            .filter(|finisher| finisher.age >= age)
            .map_or(running, |first| &first.entrant)
    }
}

/// The fittest of the oldest.
fn foremost<T>(finishers: &[Finisher<T>]) -> Option<&Finisher<T>> {
    finishers.iter().max_by(|a, b| a.age.cmp(&b.age).then(a.fitness.total_cmp(&b.fitness)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Races entrants whose fitness is their name. Returns each heat's entrant and last age, and the winner.
    fn heats(names: &[u8]) -> (Vec<(u8, u64)>, u8) {
        let mut running = (names[0], 0);
        let mut race = Some(Race::new(names[1..].iter().map(|&name| (name, 0)).collect(), 2));
        let mut heats = Vec::new();
        while let Some(unfinished) = race {
            running.1 += 1;
            let (name, age) = running;
            if age == unfinished.finish {
                heats.push(running);
            }
            race = unfinished.advance(&mut running, age, name.into());
        }
        (heats, running.0)
    }

    #[test]
    fn a_later_heat_is_held_as_soon_as_its_field_is_full() {
        let expected = vec![(3, 2), (7, 2), (1, 2), (2, 2), (7, 6), (9, 2), (4, 2), (9, 6)];
        assert_eq!(heats(&[3, 7, 1, 2, 9, 4]), (expected, 9));
    }

    #[test]
    fn the_fittest_wins_from_any_place_in_any_field() {
        for starts in 2..40 {
            for place in 0..starts {
                let mut names: Vec<u8> = (0..starts).collect();
                names[usize::from(place)] = 100;
                assert_eq!(heats(&names).1, 100, "{names:?}");
            }
        }
    }
}
