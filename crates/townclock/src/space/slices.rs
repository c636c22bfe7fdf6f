//! Long work that can be done a slice at a time. It is written as an `async` function that pauses between slices, so
//! that the compiler keeps its place. There is no runtime, and nothing ever waits.

use std::ops::Range;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// About how many nodes a slice covers, which takes some tens of microseconds.
pub(super) const SLICE: usize = 1024;

/// About how many bytes a slice frees.
const FREED_BYTES: usize = 1 << 20;

/// Work that has yet to end.
pub(super) struct Task<T>(Pin<Box<dyn Future<Output = T> + Send>>);

impl<T> Task<T> {
    pub(super) fn new(work: impl Future<Output = T> + Send + 'static) -> Task<T> {
        Task(Box::pin(work))
    }

    /// Does one slice. After the last it returns the result, and must not be called again.
    pub(super) fn advance(&mut self) -> Option<T> {
        advance(self.0.as_mut())
    }
}

impl<T> std::fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Task")
    }
}

/// Does all the slices now.
pub(super) fn at_once<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(result) = advance(work.as_mut()) {
            return result;
        }
    }
}

/// Ends a slice.
pub(super) async fn pause() {
    let mut has_paused = false;
    let poll = |_: &mut Context| match std::mem::replace(&mut has_paused, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    };
    std::future::poll_fn(poll).await;
}

/// Visits the numbers below `count` in order, and pauses after each slice of them.
pub(super) async fn for_each(count: usize, mut visit: impl FnMut(u32)) {
    for_ranges(count, |range| range.for_each(|index| visit(index as u32))).await;
}

/// As [`for_each`], for the items of a list.
pub(super) async fn for_items<T>(items: &[T], mut visit: impl FnMut(&T)) {
    for_ranges(items.len(), |range| items[range].iter().for_each(&mut visit)).await;
}

/// As [`for_each`], with a whole slice in each call.
pub(super) async fn for_ranges(count: usize, mut visit: impl FnMut(Range<usize>)) {
    for start in (0..count).step_by(4 * SLICE) {
        visit(start..count.min(start + 4 * SLICE));
        pause().await;
    }
}

/// Returns what `item` gives for each number below `count`.
pub(super) async fn collect<T>(count: usize, mut item: impl FnMut(usize) -> T) -> Vec<T> {
    let mut items = Vec::with_capacity(count);
    for_ranges(count, |range| items.extend(range.map(&mut item))).await;
    items
}

/// Calls `step` until it gives `None`, and pauses whenever the nodes that it reports make a slice.
pub(super) async fn repeat(mut step: impl FnMut() -> Option<usize>) {
    let mut done = 0;
    while let Some(nodes) = step() {
        done += nodes;
        if done >= SLICE {
            done = 0;
            pause().await;
        }
    }
}

/// Frees a large list a part at a time, since the system is slow to take back many pages.
pub(super) async fn discard<T>(mut items: Vec<T>) {
    let part = (FREED_BYTES / size_of::<T>()).max(items.len() / 64);
    while items.len() > part {
        items.truncate(items.len() - part);
        items.shrink_to_fit();
        pause().await;
    }
}

fn advance<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}
