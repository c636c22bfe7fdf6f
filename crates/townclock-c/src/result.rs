//! How a call ends, and the guard that keeps panics on this side.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use townclock::ErrorKind;

/// How a call ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TownclockResult {
    Ok = 0,
    /// A pointer that is needed is NULL.
    NullPointer = 1,
    /// A text is not UTF-8.
    BadUtf8 = 2,
    /// The answer does not fit. The count or the length says what would.
    ShortBuffer = 3,
    /// A struct's size is too small, or it sets a field that this version of the library lacks.
    BadSize = 4,
    /// No entity, world, place, fact, field, hold or observer has that name.
    UnknownName = 5,
    /// An argument is malformed, of the wrong type or out of range.
    BadValue = 6,
    /// The moment lies before the town's clock, which never runs backwards.
    Past = 7,
    /// The arguments are fine, but the town's present state does not allow the call.
    Refused = 8,
    /// Story beats would set each other off without end.
    StoryCycle = 9,
    /// The bytes are not a whole save that this version can read.
    BadSave = 10,
    /// The town's files have errors, or cannot be read.
    BadContent = 11,
    /// A fault in Townclock: please report it. A town that was being changed can then only be freed.
    Internal = 12,
}

/// Why a call failed. A call that succeeds leaves it alone.
#[repr(C)]
pub struct TownclockError {
    /// What the call returned.
    pub result: TownclockResult,
    /// The cause, in a sentence, or each error in a town's files on its own line. It is cut to fit, between characters.
    pub message: [c_char; 1020],
}

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Failure(pub TownclockResult, pub String);

impl Failure {
    pub fn null(name: &str) -> Self {
        Self(TownclockResult::NullPointer, format!("`{name}` is NULL"))
    }

    pub fn bad_value(message: impl Into<String>) -> Self {
        Self(TownclockResult::BadValue, message.into())
    }
}

impl From<townclock::Error> for Failure {
    fn from(error: townclock::Error) -> Self {
        let result = match error.kind() {
            ErrorKind::UnknownName => TownclockResult::UnknownName,
            ErrorKind::BadValue => TownclockResult::BadValue,
            ErrorKind::Past => TownclockResult::Past,
            ErrorKind::StoryCycle => TownclockResult::StoryCycle,
            ErrorKind::BadSave => TownclockResult::BadSave,
            ErrorKind::Refused | ErrorKind::File => TownclockResult::Refused,
        };
        Self(result, error.to_string())
    }
}

/// Runs the body of an exported function.
pub unsafe fn guard(error: *mut TownclockError, call: impl FnOnce() -> Outcome) -> TownclockResult {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure(
            TownclockResult::Internal,
            format!("a fault in Townclock: {}", cause.unwrap_or("a panic")),
        ))
    });
    let Err(Failure(result, message)) = outcome else { return TownclockResult::Ok };
    if !error.is_null() {
        let mut told = TownclockError { result, message: [0; _] };
        let kept = &message[..message.floor_char_boundary(told.message.len() - 1)];
        told.message.iter_mut().zip(kept.bytes()).for_each(|(letter, byte)| *letter = byte as c_char);
        error.write(told);
    }
    result
}
