//! Work on many items that are independent of each other.

use std::sync::Mutex;

/// Small enough to share the work out evenly, and large enough to be worth a thread.
const SHARE: usize = 128;

/// Does `work` to each item, on up to so many threads, the caller's included. None outlives the call.
pub(crate) fn for_each<T: Send>(items: &mut [T], threads: usize, work: impl Fn(&mut T) + Sync) {
    let helpers = threads.min(items.len() / SHARE).saturating_sub(1);
    if helpers == 0 {
        return items.iter_mut().for_each(work);
    }
    let shares = Mutex::new(items.chunks_mut(SHARE));
    let next_share = || shares.lock().ok()?.next();
    let labour = || std::iter::from_fn(next_share).flatten().for_each(&work);
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            // Where no thread can be started, the caller does it all.
            _ = std::thread::Builder::new().spawn_scoped(scope, labour);
        }
        labour();
    });
}
