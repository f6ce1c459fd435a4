//! How outside programs have misbehaved, and when that has gone on for too long.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, PoisonError};

use base::{Error, Result};
use search::Incident;

/// Work stops when so many tries fail from the first on, or in a row, or among the latest hundred.
const AT_FIRST: usize = 6;
const IN_A_ROW: usize = 16;
const IN_A_HUNDRED: usize = 60;

/// A count of each kind of incident. Only the first of a kind keeps its detail.
#[derive(Default)]
pub struct Incidents(Mutex<BTreeMap<String, Incident>>);

impl Incidents {
    pub(super) fn count(&self, what: &str, detail: impl FnOnce() -> String) {
        let is_known = self.0.lock().unwrap_or_else(PoisonError::into_inner).contains_key(what);
        let detail = if is_known { String::new() } else { detail() };
        self.add(Incident { what: what.to_owned(), count: 1, detail });
    }

    pub fn add(&self, incident: Incident) {
        let mut incidents = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = incident.count;
        incidents.entry(incident.what.clone()).or_insert(Incident { count: 0, ..incident }).count += count;
    }

    pub fn list(&self) -> Vec<Incident> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).values().cloned().collect()
    }
}

/// Lets work go on through a failure now and then, and stops it when failures are the rule.
pub struct Patience {
    tries: Mutex<Tries>,
    /// What the user might do about it, as a sentence without its stop.
    mend: &'static str,
}

#[derive(Default)]
struct Tries {
    /// Whether each of the latest tries failed, the last one first.
    latest: VecDeque<bool>,
    end: Option<Error>,
}

impl Patience {
    pub fn new(mend: &'static str) -> Self {
        Self { tries: Mutex::default(), mend }
    }

    /// Fails once patience has run out.
    pub fn check(&self) -> Result<()> {
        self.tries.lock().unwrap_or_else(PoisonError::into_inner).end.clone().map_or(Ok(()), Err)
    }

    /// Notes one try, with the story of its failure if it failed. `tries` is what they are called, such as "games".
    pub fn note(&self, tries: &str, failure: Option<&str>) -> Result<()> {
        let mut state = self.tries.lock().unwrap_or_else(PoisonError::into_inner);
        let Tries { latest, end } = &mut *state;
        latest.push_front(failure.is_some());
        latest.truncate(100);
        let in_a_row = latest.iter().take_while(|&&has_failed| has_failed).count();
        let failures = latest.iter().filter(|&&has_failed| has_failed).count();
        let how_many = if in_a_row >= IN_A_ROW || in_a_row >= AT_FIRST && in_a_row == latest.len() {
            Some(format!("{in_a_row} {tries} in a row"))
        } else {
            (failures >= IN_A_HUNDRED).then(|| format!("{failures} of the last {} {tries}", latest.len()))
        };
        if let Some((how_many, failure)) = how_many.zip(failure) {
            end.get_or_insert(Error::fault(format!(
                "it stopped, because {how_many} failed. In the last, {failure}\n{}",
                self.mend
            )));
        }
        end.clone().map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tries_until_the_stop(fails: impl Fn(usize) -> bool) -> Option<usize> {
        let patience = Patience::new("");
        (1..1000).find(|&index| patience.note("calls", fails(index).then_some("it broke.")).is_err())
    }

    #[test]
    fn only_failures_that_keep_happening_stop_the_work() {
        assert_eq!(tries_until_the_stop(|_| true), Some(6));
        assert_eq!(tries_until_the_stop(|index| index > 200), Some(216));
        assert_eq!(tries_until_the_stop(|index| index % 4 != 0), Some(79));
        assert_eq!(tries_until_the_stop(|index| index % 2 == 1), None);
    }
}
