//! How often a node sends and reads. None of this depends on how many nodes there are.

use std::time::Duration;

const MIN_MIGRANT_INTERVAL: Duration = Duration::from_secs(2);
const MIGRANT_BYTES_PER_SECOND: f64 = 200e3;
/// Every migrant is stored, so each time that a session grows e times as old, only this many more bytes are sent.
const MIGRANT_BYTES_PER_AGE: f64 = 12e6;

const MIN_POOLING_INTERVAL: Duration = Duration::from_millis(100);
const POOLING_BYTES_PER_SECOND: f64 = 5e6;
/// What is stale by a small share of a run's age does little harm. But the others lack that much when a node is killed.
const POOLINGS_PER_AGE: u32 = 40;
const MAX_POOLING_INTERVAL: Duration = Duration::from_secs(60);

/// The time from a migrant of this size to the next, in a session of this age.
pub fn between_migrants(bytes: usize, age: Duration) -> Duration {
    let for_traffic = Duration::from_secs_f64(bytes as f64 / MIGRANT_BYTES_PER_SECOND);
    let for_storage = age.mul_f64((bytes as f64 / MIGRANT_BYTES_PER_AGE).min(0.5));
    MIN_MIGRANT_INTERVAL.max(for_traffic).max(for_storage)
}

/// The least and the usual time from a contribution of this size to the next.
pub fn between_contributions(bytes: usize, age: Duration) -> (Duration, Duration) {
    let least = MIN_POOLING_INTERVAL.max(Duration::from_secs_f64(bytes as f64 / POOLING_BYTES_PER_SECOND));
    (least, least.max(MAX_POOLING_INTERVAL.min(age / POOLINGS_PER_AGE)))
}
