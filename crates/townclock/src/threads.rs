//! Work on many items that are independent of each other.

use std::sync::Mutex;

/// Small enough to share the work out evenly, and large enough to be worth a thread.
const SHARE: usize = 128;

/// Does `work` to each item, on up to so many threads, the caller's included. None outlives the call.
/// `warm` sees each item of a share before any is worked on, and may fetch what it needs from memory.
pub(crate) fn for_each<T: Send>(
    items: &mut [T],
    threads: usize,
    warm: impl Fn(&T) + Sync,
    work: impl Fn(&mut T) + Sync,
) {
    let do_share = |share: &mut [T]| {
        share.iter().for_each(&warm);
        share.iter_mut().for_each(&work);
    };
    let helpers = threads.min(items.len() / SHARE).saturating_sub(1);
    if helpers == 0 {
        return items.chunks_mut(SHARE).for_each(do_share);
    }
    let shares = Mutex::new(items.chunks_mut(SHARE));
    let next_share = || shares.lock().ok()?.next();
    let labour = || std::iter::from_fn(next_share).for_each(do_share);
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            // Where no thread can be started, the caller does it all.
            _ = std::thread::Builder::new().spawn_scoped(scope, labour);
        }
        labour();
    });
}
