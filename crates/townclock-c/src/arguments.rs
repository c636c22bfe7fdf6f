//! Reading the caller's arguments.

use std::ffi::{CStr, c_char};
use std::mem::{self, MaybeUninit, transmute_copy};
use std::ops::RangeInclusive;
use std::slice;

use townclock::At;

use crate::result::{Failure, Outcome, TownclockResult};

/// A struct that later versions may lengthen.
pub trait Growing: Sized {
    /// The least that a caller may have been compiled with. Write the number out before adding a field.
    const FIRST_SIZE: usize = size_of::<Self>();

    fn check_size(size: usize, name: &str) -> Outcome {
        if size >= Self::FIRST_SIZE {
            return Ok(());
        }
        let message = format!("the size given for `{name}` is {size}; its sizeof is {}", size_of::<Self>());
        Err(Failure(TownclockResult::BadSize, message))
    }
}

/// A location: either `location`, or `world` and `position`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TownclockAt {
    /// As in town files: "town/bench", "town/3,4", or an NPC's "@home".
    pub location: *const c_char,
    pub world: *const c_char,
    pub position: [f64; 3],
}

impl TownclockAt {
    pub unsafe fn read<'a>(self, name: &str) -> Outcome<At<'a>> {
        match (optional_text(self.location, name)?, optional_text(self.world, name)?) {
            (Some(location), None) => {
                check_unset(self.position != [0.0; 3], "position", "it goes with `world`, not `location`")?;
                Ok(location.into())
            }
            (None, Some(world)) => Ok((world, self.position).into()),
            (None, None) => Err(Failure::null(&format!("{name}.location"))),
            _ => Err(Failure::bad_value(format!("`{name}` has both a `location` and a `world`"))),
        }
    }
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Outcome<&'a str> {
    optional_text(text, name)?.ok_or_else(|| Failure::null(name))
}

pub unsafe fn optional_text<'a>(text: *const c_char, name: &str) -> Outcome<Option<&'a str>> {
    let read = (!text.is_null()).then(|| CStr::from_ptr(text).to_str()).transpose();
    read.map_err(|error| {
        Failure(TownclockResult::BadUtf8, format!("`{name}` is not UTF-8 at byte {}", error.valid_up_to()))
    })
}

/// A field that is set and would not be read is a slip, which must not pass for a call that worked.
pub fn check_unset(is_set: bool, name: &str, cause: &str) -> Outcome {
    if is_set { Err(Failure::bad_value(format!("`{name}` is set, but {cause}"))) } else { Ok(()) }
}

pub unsafe fn handle<'a, T>(handle: *const T, name: &str) -> Outcome<&'a T> {
    handle.as_ref().ok_or_else(|| Failure::null(name))
}

pub unsafe fn items<'a, T>(items: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    check_buffer(items.is_null(), count, size_of::<T>(), name)?;
    Ok(if count == 0 { &[] } else { slice::from_raw_parts(items, count) })
}

pub unsafe fn items_mut<'a, T>(items: *mut T, count: usize, name: &str) -> Outcome<&'a mut [MaybeUninit<T>]> {
    check_buffer(items.is_null(), count, size_of::<T>(), name)?;
    Ok(if count == 0 { &mut [] } else { slice::from_raw_parts_mut(items.cast(), count) })
}

/// A negative number that was cast to `size_t` ends here.
pub fn check_buffer(is_null: bool, count: usize, item_size: usize, name: &str) -> Outcome {
    if is_null && count > 0 {
        return Err(Failure::null(name));
    }
    match count.checked_mul(item_size).map(isize::try_from) {
        Some(Ok(_)) => Ok(()),
        _ => Err(Failure::bad_value(format!("`{name}` cannot have {count} items of {item_size} bytes"))),
    }
}

/// Reads a struct that opens with its `size`, and for which all zero is the default.
/// A caller from the future is served unless it asks for more.
pub unsafe fn sized<T: Growing>(given: *const T, name: &str) -> Outcome<T> {
    if given.is_null() {
        return Err(Failure::null(name));
    }
    let size = given.cast::<u32>().read() as usize;
    T::check_size(size, name)?;
    let known = size.min(size_of::<T>());
    // A size that was never set must not send us reading far past the struct.
    let is_plausible = size <= 1024;
    if !is_plausible
        || slice::from_raw_parts(given.cast::<u8>().add(known), size - known).iter().any(|&byte| byte != 0)
    {
        let message =
            format!("`{name}` has a size of {size}, and this version knows only its first {known} bytes");
        return Err(Failure(TownclockResult::BadSize, message));
    }
    let mut value: T = mem::zeroed();
    (&raw mut value).cast::<u8>().copy_from_nonoverlapping(given.cast(), known);
    Ok(value)
}

pub unsafe fn sized_or_default<T: Growing>(given: *const T, name: &str) -> Outcome<T> {
    if given.is_null() { Ok(mem::zeroed()) } else { sized(given, name) }
}

pub unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(Box::from_raw(handle));
    }
}

/// C may put any number in an enum, so one that comes in is a `MaybeUninit` until it has come through here.
/// This checks a `repr(u32)` enum, of which each number in `valid` must be a variant.
pub unsafe fn choice<T>(given: MaybeUninit<T>, valid: RangeInclusive<u32>) -> Result<T, u32> {
    let number: u32 = transmute_copy(&given);
    if valid.contains(&number) { Ok(given.assume_init()) } else { Err(number) }
}

/// `words` are those of the variants from 1 on. Any other number gives an empty text.
pub unsafe fn enum_name<T>(given: MaybeUninit<T>, words: &[&'static CStr]) -> *const c_char {
    let index = transmute_copy::<_, u32>(&given).checked_sub(1);
    index.and_then(|index| words.get(index as usize)).unwrap_or(&c"").as_ptr()
}
