//! A parallel `for_each` on scoped threads.

use std::sync::Mutex;

/// Threads take this many items at a time: few enough to spread the work evenly, and enough to be worth a
/// thread.
const BATCH: usize = 128;

/// Calls `work` on each item, using at most `threads` threads including the caller's. No thread outlives the
/// call. `warm` is first called on every item of a batch, so that it can prefetch memory.
pub(crate) fn for_each<T: Send>(
    items: &mut [T],
    threads: usize,
    warm: impl Fn(&T) + Sync,
    work: impl Fn(&mut T) + Sync,
) {
    let do_batch = |batch: &mut [T]| {
        batch.iter().for_each(&warm);
        batch.iter_mut().for_each(&work);
    };
    let extra_threads = threads.min(items.len() / BATCH).saturating_sub(1);
    if extra_threads == 0 {
        return items.chunks_mut(BATCH).for_each(do_batch);
    }
    let batches = Mutex::new(items.chunks_mut(BATCH));
    let next_batch = || batches.lock().ok()?.next();
    let work_until_done = || std::iter::from_fn(next_batch).for_each(do_batch);
    std::thread::scope(|scope| {
        for _ in 0..extra_threads {
            // Where no thread can be started, the caller does it all.
            _ = std::thread::Builder::new().spawn_scoped(scope, work_until_done);
        }
        work_until_done();
    });
}
