//! Counts what this thread allocates. Counters shared among threads would slow the row that uses two.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Counting;

#[global_allocator]
static HEAP: Counting = Counting;

thread_local! {
    static BYTES: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

pub fn bytes_in_use() -> isize {
    BYTES.get()
}

/// Also returns the most bytes that were in use at once, beyond those at the start.
pub fn with_peak<T>(work: impl FnOnce() -> T) -> (T, isize) {
    let before = BYTES.get();
    PEAK.set(before);
    (work(), PEAK.get() - before)
}

pub fn allocations() -> usize {
    ALLOCATIONS.get()
}

fn count(more_bytes: isize, allocations: usize) {
    BYTES.set(BYTES.get().wrapping_add(more_bytes));
    PEAK.set(PEAK.get().max(BYTES.get()));
    ALLOCATIONS.set(ALLOCATIONS.get().wrapping_add(allocations));
}

// SAFETY: each call goes to `System` unchanged. The counters need no allocation and no destructor, and cannot panic.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize, 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize, 1);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize, 1);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize), 0);
        unsafe { System.dealloc(block, layout) }
    }
}
