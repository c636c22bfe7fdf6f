//! What a save holds. This file is the format: a field's number and meaning never change, and a new
//! field takes a new number and is optional. Times are milliseconds since day 1 began.

use super::encoded::Encoded;
use super::show::{Millionths, Show, choice, record};
use crate::text::Json;

record!(SavedTown {
    0 now: i64,
    1 seed: u64,
    2 routing_version: u32,
    3 dice_version: u32,
    4 known: Belongings,
    /// What the content had no use for when an earlier save was loaded.
    5 carried: Belongings,
    /// Authored entities that play has removed.
    6 removed: Vec<String>,
    7 blocked: Vec<SavedSite>,
    /// Oldest first.
    8 calls: Vec<SavedCall>,
    9 overrides_given: u64,
    10 ids_generated: u64,
    /// The routing states that walks began under.
    11 ways: Vec<SavedWays>,
    /// Milliseconds after midnight.
    12 day_start: i64,
});

record!(
    /// State that belongs to something that the content names.
    Belongings {
        0 facts: Vec<SavedValue>,
        1 beats: Vec<SavedBeat>,
        2 entities: Vec<SavedEntity>,
        /// Only among what is carried: fields that a known entity no longer declares.
        3 fields: Vec<LooseField>,
    }
);

record!(
    /// Exactly one of the three values is given.
    SavedValue {
        0 name: String,
        1 bool: Option<bool>,
        2 number: Option<Millionths>,
        3 text: Option<String>,
    }
);

record!(LooseField {
    0 entity: String,
    1 field: SavedValue,
});

record!(SavedBeat {
    0 id: String,
    1 active: bool,
    2 condition_held: bool,
    3 fired_on_day: Option<u32>,
});

record!(SavedCall {
    0 group: String,
    1 method: String,
    2 caller: String,
});

record!(SavedEntity {
    0 id: String,
    1 fields: Vec<SavedValue>,
    2 inventory: Vec<String>,
    /// Never given for an NPC.
    3 at: Option<SavedSite>,
    4 held_by: Option<String>,
    /// The JSON that it was created from, if it is not authored.
    5 created: Option<String>,
    6 npc: Option<Encoded<SavedNpc>>,
});

record!(SavedNpc {
    /// Only those made in play.
    0 bindings: Vec<SavedBinding>,
    /// Those in her slots, and those that her day still refers to.
    1 overrides: Vec<SavedOverride>,
    /// Referred to by index, from here down.
    2 duties: Vec<SavedDuty>,
    3 holds: Vec<String>,
    4 skipped: Vec<u32>,
    5 skips_on_release: Option<u32>,
    6 day: Option<SavedDay>,
});

record!(SavedBinding {
    0 name: String,
    1 at: String,
});

choice!(SavedSource { Story, 1 Quest, 2 Calendar, 3 Work, 4 Routine, });

record!(SavedOverride {
    0 serial: u64,
    1 source: SavedSource,
    2 in_slot: bool,
    /// As in a script.
    3 json: String,
    4 from: i64,
    5 until: Option<i64>,
    6 beat: Option<String>,
});

record!(SavedSchedule {
    0 id: String,
    1 is_event: bool,
    2 source: SavedSource,
    /// Finds it again if its id has changed, as the id of an unnamed one does when another is put above it.
    3 likeness: u32,
});

record!(
    /// A block on one day, from a schedule or else from the override of that serial.
    SavedDuty {
        0 block: String,
        1 day: u32,
        2 due: i64,
        3 schedule: Option<SavedSchedule>,
        4 override_serial: Option<u64>,
        /// Finds the block again if its id has changed, as the id of an unnamed one does with its start.
        5 likeness: u32,
    }
);

record!(SavedDay {
    0 today: Vec<SavedSchedule>,
    1 yesterday: Vec<SavedSchedule>,
    2 decided_at_dawn: Vec<SavedSchedule>,
    3 walks: Vec<SavedWalk>,
    4 steps: Vec<SavedStep>,
    5 claims: Vec<SavedClaim>,
});

record!(SavedWalk {
    0 from: SavedPosition,
    1 to: SavedPosition,
    2 depart: i64,
    3 speed: Millionths,
    4 length: Millionths,
    5 ways: u32,
    6 keeps_to_its_world: bool,
});

record!(SavedWays {
    0 closed: Vec<String>,
    1 blocked: Vec<SavedSite>,
});

choice!(SavedState { Absent, 1 Walking, 2 Performing, 3 Idle, 4 Blocked, 5 Interrupted, });
choice!(SavedStage { Waiting, 1 Begun, 2 Arrived, });

record!(SavedStep {
    0 start: i64,
    1 state: SavedState,
    2 stage: SavedStage,
    3 visible: bool,
    4 turned_away: bool,
    5 duty: Option<u32>,
    6 walk: Option<u32>,
    7 at: Option<SavedPosition>,
    8 place: Option<String>,
    9 animation: Option<String>,
    10 spot: Option<u32>,
    11 round: Option<SavedRound>,
});

record!(SavedRound {
    0 stop: u32,
    1 lap_start: i64,
    2 leaves: Option<i64>,
});

record!(SavedClaim {
    0 duty: u32,
    1 from: i64,
    2 to: i64,
    3 wish: SavedRequest,
    4 holdings: Vec<SavedHolding>,
    5 fallback: Option<SavedRequest>,
    6 fallback_spot: Option<u32>,
});

record!(SavedRequest {
    0 place: String,
    1 out_of_reach: Vec<u32>,
});

record!(SavedHolding {
    0 spot: u32,
    1 from: i64,
    2 to: i64,
});

record!(
    /// A cell by its coordinates, or a node by its name too.
    SavedSite {
        0 world: String,
        1 point: SavedPoint,
        2 node: Option<String>,
    }
);

record!(SavedPoint {
    0 x: Millionths,
    1 y: Millionths,
    2 z: Option<Millionths>,
});

record!(SavedPosition {
    0 site: SavedSite,
    1 off: Option<SavedOffsite>,
});

choice!(OffsiteKind { Free, 1 Edge, 2 Crossing, 3 Leaving, });

record!(
    /// How she stands to a site that she is not on.
    SavedOffsite {
        0 kind: OffsiteKind,
        1 length: Millionths,
        2 point: SavedPoint,
        /// The start of the edge, or the near end of the portal.
        3 from: Option<SavedSite>,
        4 toward: Option<SavedPoint>,
    }
);
