//! An NPC's compiled day.

use std::ffi::c_char;

use townclock::Moment;

use crate::clock::TownclockMoment;
use crate::input::{Growing, text};
use crate::output::List;
use crate::presence::TownclockCoordinates;
use crate::result::{TownclockError, TownclockResult};
use crate::status::spot;
use crate::town::{TownclockTown, ask};
use crate::words::{TownclockSource, TownclockState};

/// One walk, stay or absence of a compiled day. Its texts may be NULL.
#[repr(C)]
pub struct TownclockStep {
    pub start: TownclockMoment,
    pub end: TownclockMoment,
    /// When its block is due to start, after jitter. It means nothing where `block` is NULL.
    pub due: TownclockMoment,
    pub from: TownclockCoordinates,
    pub to: TownclockCoordinates,
    pub schedule: *const c_char,
    pub block: *const c_char,
    pub activity: *const c_char,
    pub place: *const c_char,
    /// The index of the spot that she has at that place, or -1.
    pub spot: i32,
    pub state: TownclockState,
    pub source: TownclockSource,
    /// She got no spot, so that the place is the block's `else`, or none.
    pub lost_seat: bool,
    /// She has already arrived, and this is part of wandering or patrolling.
    pub roaming: bool,
    pub reserved: [u8; 2],
}

impl Growing for TownclockStep {}

/// An NPC's steps from the start of today to the rollover. Those to come are what will happen if nothing else does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_day(
    town: *const TownclockTown,
    npc: *const c_char,
    steps: *mut TownclockStep,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let (list, texts) = (List::sized(steps, item_size, capacity, count)?, &mut texts.lock());
        list.fill(town.day(text(npc, "npc")?)?.map(|step| TownclockStep {
            start: step.start().millis(),
            end: step.end().millis(),
            due: step.due().map_or(0, Moment::millis),
            from: TownclockCoordinates::new(step.from(), texts),
            to: TownclockCoordinates::new(step.to(), texts),
            schedule: texts.optional(step.schedule()),
            block: texts.optional(step.block()),
            activity: texts.optional(step.activity()),
            place: texts.optional(step.place()),
            spot: spot(step.spot()),
            state: step.state().into(),
            source: step.source().into(),
            lost_seat: step.lost_seat(),
            roaming: step.roaming(),
            reserved: [0; _],
        }))
    })
}
