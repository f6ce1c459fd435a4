//! Work on all threads, with results that do not depend on how many there are.
//!
//! All of training forks here, so that [`span::measure`] sees every job.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use crate::span;

/// A long list of weights is worked on in chunks of this many, one chunk to a job.
pub const CHUNK: usize = 1 << 14;
/// Search and the solver recurse once for each ply, which takes more stack than threads usually have.
const STACK_BYTES: usize = 32 << 20;

fn pool_builder(threads: usize) -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES)
}

fn cannot_start(error: rayon::ThreadPoolBuildError) -> Error {
    Error::fault(format!("cannot start threads: {error}"))
}

/// A pool of this many threads, or with 0 one for each core.
pub fn thread_pool(threads: usize) -> Result<ThreadPool> {
    pool_builder(threads).build().map_err(cannot_start)
}

/// Makes such a pool the one that the whole process uses.
pub fn start_global_pool(threads: usize) -> Result<()> {
    pool_builder(threads).build_global().map_err(cannot_start)
}

/// How many threads work should be divided for.
pub fn threads() -> usize {
    if span::is_measuring() { span::CORES } else { rayon::current_num_threads() }
}

/// Runs a job for each item on all threads. The results are in order.
pub fn map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    job: impl Fn(I) -> T + Sync + Send,
) -> Vec<T> {
    let items: Vec<I> = items.into_iter().collect();
    if span::is_measuring() {
        let mut fork = span::Fork::default();
        return items.into_iter().map(|item| fork.run(|| job(item))).collect();
    }
    // Short runs of jobs keep the wait at the end short.
    let max_together = items.len() / (64 * rayon::current_num_threads()) + 1;
    items.into_par_iter().with_max_len(max_together).map(job).collect()
}

/// Runs `count` jobs on all threads. The results are in order, and the error is that of the first job to have one.
pub fn in_parallel<T: Send>(count: usize, job: impl Fn(usize) -> Result<T> + Sync + Send) -> Result<Vec<T>> {
    map(0..count, job).into_iter().collect()
}

/// Runs two jobs side by side.
pub fn join<A: Send, B: Send>(one: impl FnOnce() -> A + Send, other: impl FnOnce() -> B + Send) -> (A, B) {
    if span::is_measuring() {
        let mut fork = span::Fork::default();
        return (fork.run(one), fork.run(other));
    }
    rayon::join(one, other)
}

/// Calls `job` with each [`CHUNK`] of a list, after the place where it begins.
pub fn for_each_chunk<T: Send>(list: &mut [T], job: impl Fn(usize, &mut [T]) + Sync + Send) {
    if list.len() <= CHUNK {
        return job(0, list);
    }
    map((0..).step_by(CHUNK).zip(list.chunks_mut(CHUNK)), |(first, chunk)| job(first, chunk));
}

/// A copy of a long list.
pub fn copy<T: Copy + Default + Send + Sync>(list: &[T]) -> Vec<T> {
    let mut copy = vec![T::default(); list.len()];
    for_each_chunk(&mut copy, |first, chunk| chunk.copy_from_slice(&list[first..][..chunk.len()]));
    copy
}
