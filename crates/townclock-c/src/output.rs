//! Writing into the caller's memory. Each target is checked as it is made, before the town is changed.

use std::ffi::c_char;
use std::ptr;

use crate::arguments::{Growing, check_buffer};
use crate::result::{Failure, Outcome, TownclockResult};

/// Room for one value, which may be of another version's size.
pub struct Out<T> {
    start: *mut T,
    size: usize,
}

impl<T> Out<T> {
    pub unsafe fn new(start: *mut T, name: &str) -> Outcome<Self> {
        Self::optional(start).ok_or_else(|| Failure::null(name))
    }

    pub unsafe fn optional(start: *mut T) -> Option<Self> {
        (!start.is_null()).then_some(Self { start, size: size_of::<T>() })
    }

    pub unsafe fn sized(start: *mut T, size: usize, name: &str) -> Outcome<Self>
    where
        T: Growing,
    {
        T::check_size(size, name)?;
        check_buffer(start.is_null(), 1, size, name).map(|()| Self { start, size })
    }

    /// Fields that only the caller knows become zero.
    pub fn put(&self, value: T) {
        let known = self.size.min(size_of::<T>());
        // SAFETY: whoever made it vouched for `size` bytes.
        unsafe {
            self.start.cast::<u8>().copy_from_nonoverlapping((&raw const value).cast(), known);
            self.start.cast::<u8>().add(known).write_bytes(0, self.size - known);
        }
    }
}

/// Room for a new handle. It holds null until the call succeeds, so the caller may always free it.
pub struct NewHandle<T>(Option<Out<*mut T>>);

impl<T> NewHandle<T> {
    pub unsafe fn new(start: *mut *mut T, name: &str) -> Outcome<Self> {
        Out::new(start, name).map(|_| Self::optional(start))
    }

    pub unsafe fn optional(start: *mut *mut T) -> Self {
        Self(Out::optional(start).inspect(|out| out.put(ptr::null_mut())))
    }

    pub fn put(self, value: T) {
        if let Some(out) = self.0 {
            out.put(Box::into_raw(Box::new(value)));
        }
    }
}

/// Room for some items, and for how many there are.
pub struct List<T> {
    first: Out<T>,
    capacity: usize,
    count: Out<usize>,
}

impl<T> List<T> {
    pub unsafe fn new(items: *mut T, capacity: usize, count: *mut usize) -> Outcome<Self> {
        Self::strided(Out { start: items, size: size_of::<T>() }, capacity, Out::new(count, "count")?)
    }

    pub unsafe fn sized(items: *mut T, size: usize, capacity: usize, count: *mut usize) -> Outcome<Self>
    where
        T: Growing,
    {
        let list = Self::strided(Out { start: items, size }, capacity, Out::new(count, "count")?)?;
        T::check_size(size, "item_size").map(|()| list)
    }

    unsafe fn strided(first: Out<T>, capacity: usize, count: Out<usize>) -> Outcome<Self> {
        count.put(0);
        check_buffer(first.start.is_null(), capacity, first.size, "buffer")?;
        Ok(Self { first, capacity, count })
    }

    pub fn fill(self, items: impl IntoIterator<Item = T>) -> Outcome {
        let mut count = 0;
        for item in items {
            if count < self.capacity {
                Out { start: self.first.start.wrapping_byte_add(count * self.first.size), ..self.first }
                    .put(item);
            }
            count += 1;
        }
        self.count.put(count);
        self.check_room(count)
    }

    fn check_room(&self, needed: usize) -> Outcome {
        if needed <= self.capacity {
            return Ok(());
        }
        let message =
            format!("the answer needs a capacity of {needed}, and the buffer has {}", self.capacity);
        Err(Failure(TownclockResult::ShortBuffer, message))
    }
}

impl List<u8> {
    pub unsafe fn for_bytes(start: *mut u8, capacity: usize, length: *mut usize) -> Outcome<Self> {
        Self::strided(Out { start, size: 1 }, capacity, Out::new(length, "length")?)
    }

    /// Holds an empty text until it is given another.
    pub unsafe fn for_text(text: *mut c_char, capacity: usize, length: *mut usize) -> Outcome<Self> {
        Self::for_bytes(text.cast(), capacity, length).inspect(|list| _ = list.copy(b"\0"))
    }

    pub fn put_bytes(self, bytes: &[u8]) -> Outcome {
        self.count.put(bytes.len());
        self.copy(bytes)
    }

    pub fn put_text(self, text: String) -> Outcome {
        self.count.put(text.len());
        self.copy((text + "\0").as_bytes())
    }

    fn copy(&self, bytes: &[u8]) -> Outcome {
        self.check_room(bytes.len())?;
        // SAFETY: whoever made the list vouched for `capacity` bytes.
        unsafe { self.first.start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }
}
