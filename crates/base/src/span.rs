//! Work and span (Blumofe and Leiserson, 1999): the time that some work takes on one core, and the longest chain of
//! its jobs that must wait for one another. Their ratio is the most cores that the work can keep busy.
//!
//! While it is measured, all jobs run one after another on the measuring thread, so any machine can tell.

use std::cell::RefCell;
use std::time::{Duration, Instant};

/// Work that is divided by the number of threads is measured as it would be divided for this many.
pub const CORES: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub work: Duration,
    pub chain: Duration,
}

/// The timing of some work, and of its named stages in the order in which they first ended.
pub struct Measurement {
    pub whole: Timing,
    pub stages: Vec<(&'static str, Timing)>,
}

#[derive(Default)]
struct Meter {
    /// How much of the time so far was spent beside the longest chain.
    beside: Duration,
    stages: Vec<(&'static str, Timing)>,
}

thread_local! {
    static METER: RefCell<Option<Meter>> = const { RefCell::new(None) };
}

pub(crate) fn is_measuring() -> bool {
    METER.with_borrow(Option::is_some)
}

fn with_meter<T>(use_it: impl FnOnce(&mut Meter) -> T) -> T {
    METER.with_borrow_mut(|meter| use_it(meter.as_mut().expect("jobs are timed only while measuring")))
}

fn time<T>(job: impl FnOnce() -> T) -> (T, Timing) {
    let beside_before = with_meter(|meter| meter.beside);
    let began = Instant::now();
    let result = job();
    let work = began.elapsed();
    let beside = with_meter(|meter| meter.beside) - beside_before;
    (result, Timing { work, chain: work.saturating_sub(beside) })
}

/// Runs `work` on this thread alone, and times every job that it forks.
pub fn measure<T>(work: impl FnOnce() -> T) -> (T, Measurement) {
    METER.set(Some(Meter::default()));
    let (result, whole) = time(work);
    let stages = METER.take().map(|meter| meter.stages).unwrap_or_default();
    (result, Measurement { whole, stages })
}

/// Runs a stage of some work, which a measurement reports by this name.
pub fn stage<T>(name: &'static str, work: impl FnOnce() -> T) -> T {
    if !is_measuring() {
        return work();
    }
    let (result, timing) = time(work);
    with_meter(|Meter { stages, .. }| match stages.iter_mut().find(|(known, _)| *known == name) {
        Some((_, total)) => {
            total.work += timing.work;
            total.chain += timing.chain;
        }
        None => stages.push((name, timing)),
    });
    result
}

/// Jobs that could run side by side. Only the longest chain among them counts.
#[derive(Default)]
pub(crate) struct Fork {
    longest: Duration,
}

impl Fork {
    pub fn run<T>(&mut self, job: impl FnOnce() -> T) -> T {
        let (result, Timing { chain, .. }) = time(job);
        self.note(chain);
        result
    }

    fn note(&mut self, chain: Duration) {
        with_meter(|meter| meter.beside += chain.min(self.longest));
        self.longest = self.longest.max(chain);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parallel;

    #[test]
    fn all_of_a_fork_but_its_longest_job_is_beside_the_chain() {
        let (beside, _) = measure(|| {
            let mut fork = Fork::default();
            [2, 7, 1, 4].into_iter().for_each(|seconds| fork.note(Duration::from_secs(seconds)));
            with_meter(|meter| meter.beside)
        });
        assert_eq!(beside, Duration::from_secs(2 + 1 + 4));
    }

    #[test]
    fn measured_jobs_stay_on_one_thread_and_give_the_same_results() {
        let here = std::thread::current().id();
        let square = |number: u64| stage("squaring", || (number * number, std::thread::current().id()));
        let (results, measurement) = measure(|| parallel::join(|| parallel::map(0..3, square), || square(3)));
        assert_eq!(results, (vec![(0, here), (1, here), (4, here)], (9, here)));
        assert_eq!(measurement.stages.len(), 1);
        assert!(measurement.whole.chain <= measurement.whole.work && !is_measuring());
    }
}
