//! The structs and enums that declared calls take, and how each is read.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use townclock::{Hold, Observer, Source};

use crate::arguments::{self, Growing, check_unset, choice, optional_text, text};
use crate::result::{Failure, Outcome};
use crate::types::TownclockSource;

/// A request to interrupt an NPC.
#[repr(C)]
pub struct TownclockHold {
    pub size: u32,
    pub priority: u32,
    /// What `townclock_release` takes to end it; by default "default".
    pub name: *const c_char,
    /// Whether a block of a higher priority than `priority` may refuse.
    pub has_priority: bool,
    /// Interrupts her whatever her block's policy and priority.
    pub force: bool,
    /// Marks it as one that `townclock_end_transient_holds` ends, such as a talk.
    pub transient: bool,
    pub reserved: u8,
    /// The game minutes after which it ends by itself; 0 for never.
    pub minutes: u32,
}

impl Growing for TownclockHold {}

impl TownclockHold {
    pub unsafe fn read(given: *const Self) -> Outcome<Hold> {
        let given = arguments::sized_or_default(given, "hold")?;
        check_unset(!given.has_priority && given.priority != 0, "hold.priority", "`has_priority` is not")?;
        let mut hold = Hold::named(optional_text(given.name, "hold")?.unwrap_or(Hold::DEFAULT_NAME));
        if given.has_priority {
            hold = hold.priority(given.priority);
        }
        if given.minutes > 0 {
            hold = hold.minutes(given.minutes);
        }
        if given.transient {
            hold = hold.transient();
        }
        Ok(if given.force { hold.force() } else { hold })
    }
}

/// A world that you draw, or a part of one. Entities within it get puppets.
#[repr(C)]
pub struct TownclockObserver {
    pub size: u32,
    /// Whether it covers only what is within `radius` of `position`.
    pub has_radius: bool,
    pub reserved: [u8; 3],
    pub world: *const c_char,
    pub position: [f64; 3],
    pub radius: f64,
}

impl Growing for TownclockObserver {}

impl TownclockObserver {
    pub unsafe fn read<'a>(given: *const Self) -> Outcome<Observer<'a>> {
        let given = arguments::sized(given, "observer")?;
        check_unset(!given.has_radius && given.radius != 0.0, "observer.radius", "`has_radius` is not")?;
        let whole = Observer::of(text(given.world, "observer.world")?);
        Ok(if given.has_radius { whole.within(given.position, given.radius) } else { whole })
    }
}

impl TownclockSource {
    pub unsafe fn read(given: MaybeUninit<Self>) -> Outcome<Source> {
        let source =
            choice(given, 1..=Source::ALL.len() as u32).map(|source| Source::ALL[source as usize - 1]);
        source.map_err(|number| Failure::bad_value(format!("{number} is not a source")))
    }
}
