//! The threads that the library works on. Search needs more stack than a caller's threads may have.

use std::sync::LazyLock;

use base::Result;
use base::parallel::thread_pool;
use rayon::ThreadPool;

/// For short work. The threads are kept, since each must load a game's Luau rules before it can play.
pub fn on_shared_workers<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    static POOL: LazyLock<Result<ThreadPool>> = LazyLock::new(|| thread_pool(0));
    POOL.as_ref().map_err(Clone::clone)?.install(work)
}

/// For long work, which must not hold up the short. With 0 threads there is one for each core.
pub fn on_own_workers<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread_pool(threads)?.install(work)
}
