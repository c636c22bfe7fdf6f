//! The records of a compact day. A field's number and meaning never change.

use crate::save::records::*;
use crate::save::show::{Bytes, Millionths, Show, record};
use crate::text::Json;
use crate::time::MINUTE;

/// A row of one of the [`Tables`].
pub(super) type Row = u64;

/// A time after another: twice the minutes if those are whole, and otherwise twice the milliseconds and one.
pub(super) type Offset = i64;

pub(super) fn offset(time: i64, base: i64) -> Offset {
    let millis = time.wrapping_sub(base);
    if millis % MINUTE == 0 { millis / MINUTE * 2 } else { millis.wrapping_mul(2) | 1 }
}

pub(super) fn time(offset: Offset, base: i64) -> i64 {
    base.saturating_add(if offset & 1 == 0 { (offset >> 1).saturating_mul(MINUTE) } else { offset >> 1 })
}

record!(Tables {
    0 positions: Vec<SavedPosition>,
    1 places: Vec<String>,
    2 schedules: Vec<SavedSchedule>,
    3 blocks: Vec<TableBlock>,
    /// Each holds rows of `schedules`, in five lists: today's, yesterday's, tomorrow's, and those decided at this dawn and
    /// at the last.
    4 picks: Vec<Vec<Vec<Row>>>,
    5 manners: Vec<Manner>,
});

record!(
    /// A [`SavedInstance`] without its time.
    TableBlock {
        0 id: String,
        1 day: u32,
        2 likeness: u32,
        3 schedule: Option<Row>,
        4 override_serial: Option<u64>,
    }
);

record!(
    /// What many steps have in common.
    Manner {
        0 state: SavedState,
        1 stage: SavedBlockProgress,
        2 turned_away: bool,
        3 look: SavedLook,
        4 pace: Option<Pace>,
        /// If it is given, a walk stands for the stay that it ends in too, which has this look.
        5 arrival: Option<SavedLook>,
        6 look_unless_held: Option<SavedLook>,
        7 is_behind: Option<bool>,
    }
);

record!(Pace {
    0 speed: Millionths,
    /// A row of the save's `routing`.
    1 routing: Row,
    2 keeps_to_its_world: bool,
});

record!(CompactDay {
    0 picks: Row,
    1 instances: Vec<CompactInstance>,
    2 steps: Vec<CompactStep>,
    3 claims: Vec<CompactClaim>,
    4 history: Option<SavedHistory>,
});

record!(CompactInstance {
    0 block: Row,
    /// After today's dawn.
    1 due: Offset,
});

record!(CompactStep {
    0 manner: Row,
    /// After its block instance is due, or else after dawn.
    1 start: Offset,
    2 instance: Option<u32>,
    3 place: Option<Row>,
    /// Where she stays, or where her walk ends.
    4 at: Option<Row>,
    5 length: Option<Millionths>,
    6 spot: Option<u32>,
    7 details: Option<Box<StepDetails>>,
});

record!(
    /// What few steps have.
    StepDetails {
        /// Where her walk begins, unless that is the `at` of the step before.
        0 from: Option<Row>,
        1 round: Option<CompactRound>,
        /// The stops that follow it, unless they are `strolls`.
        2 stops: Option<Box<CompactStops>>,
        /// As in [`SavedWalk`].
        3 route: Option<u32>,
        /// When her walk began, after its start, unless that is at once.
        4 depart: Option<Offset>,
        5 journey: Option<Box<SavedJourneyPart>>,
        6 strolls: Option<Box<SavedStrolls>>,
    }
);

record!(
    /// A [`SavedRoamProgress`], with its times after the start of its step.
    CompactRound {
        0 stop: u32,
        1 lap_start: Offset,
        2 leaves: Option<Offset>,
    }
);

record!(
    /// See [`Stops`](crate::plan::Stops).
    CompactStops {
        0 places: Vec<Row>,
        1 lengths: Vec<Millionths>,
        2 listed: Bytes,
        3 lap: u32,
        4 count: u32,
        5 pace: Option<Pace>,
        /// As in [`SavedWalk`], if she is on one of these walks.
        6 route: Option<u32>,
    }
);

record!(
    /// Its times are after its block instance is due.
    CompactClaim {
        0 instance: u32,
        1 from: Offset,
        2 to: Offset,
        3 place: Row,
        /// The spot that she holds for all that time.
        4 spot: Option<u32>,
        5 fallback: Option<Row>,
        6 fallback_spot: Option<u32>,
        /// Any other holdings.
        7 holdings: Option<Vec<SavedSpotGrant>>,
        8 out_of_reach: Option<Vec<u32>>,
        9 out_of_reach_of_fallback: Option<Vec<u32>>,
        10 nearest_first: Option<Vec<u32>>,
        11 nearest_first_of_fallback: Option<Vec<u32>>,
    }
);
