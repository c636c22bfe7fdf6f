//! What a save holds. This file and `compact/records.rs` are the format:
//! a field's number and meaning never change, and a new
//! field takes a new number and is optional. Times are milliseconds since day 1 began.

use super::compact::{CompactDay, Tables};
use super::encoded::Encoded;
use super::shared::Shared;
use super::show::{Millionths, Show, choice, record};
use crate::text::Json;

record!(SavedTown {
    0 now: i64,
    1 seed: u64,
    2 routing_version: u32,
    3 dice_version: u32,
    4 known: NamedState,
    /// State that the content had no use for when an earlier save was loaded.
    5 carried: NamedState,
    /// Authored entities that play has removed.
    6 removed: Vec<String>,
    7 blocked: Vec<SavedSite>,
    /// The state calls that catch-up repeats, oldest first.
    8 calls: Vec<SavedCall>,
    9 overrides_given: u64,
    10 ids_generated: u64,
    /// The routing states that walks began under.
    11 routing: Vec<SavedRouting>,
    /// When a game day begins, in milliseconds after midnight.
    12 day_start: i64,
    /// Today's date as text, by which a load notices a changed calendar.
    13 date: Option<String>,
    /// Each `"once": "ever"` that has been delivered.
    14 delivered_ever: Option<Vec<SavedCall>>,
    /// The effects that the host had not taken. The hash leaves them out.
    15 waiting_effects: Option<Vec<SavedEffect>>,
    /// How many of the latest days the host had not been told of. The hash leaves it out.
    16 waiting_days: Option<u32>,
    /// What compact days refer to.
    17 tables: Option<Tables>,
});

record!(
    /// State that belongs to something that the content names.
    NamedState {
        0 facts: Vec<SavedValue>,
        1 beats: Vec<SavedBeat>,
        2 entities: Vec<SavedEntity>,
        /// Only in `carried`: the fields that a known entity no longer declares.
        3 fields: Vec<OrphanedField>,
        /// Only in `carried`: the earlier state of NPCs that are now plain entities, and the reverse.
        4 former_selves: Option<Vec<SavedEntity>>,
        /// The patches made in play, in order. Those in `carried` did not fit the content.
        5 patches: Option<Vec<SavedPatch>>,
    }
);

record!(SavedPatch {
    0 id: String,
    1 json: String,
    /// Only in `carried`: the ids of the patches that applied before it.
    2 follows: Option<Vec<String>>,
});

record!(
    /// Exactly one of the three values is given.
    SavedValue {
        0 name: String,
        1 bool: Option<bool>,
        2 number: Option<Millionths>,
        3 text: Option<String>,
    }
);

record!(OrphanedField {
    0 entity: String,
    1 field: SavedValue,
});

record!(SavedBeat {
    0 id: String,
    1 active: bool,
    2 condition_held: bool,
    3 fired_on_day: Option<u32>,
    4 at_dusk: Option<SavedDusk>,
});

record!(
    /// A beat's state at the end of a day, if the rollover changed it.
    SavedDusk {
        0 day: u32,
        1 active: bool,
        2 has_fired: bool,
    }
);

record!(SavedCall {
    0 group: String,
    1 method: String,
    2 caller: String,
    /// Whether its hook came from the host, and not from the content.
    3 is_from_host: Option<bool>,
});

choice!(SavedPhase { Start, 1 Arrive, 2 End, });

record!(SavedEffect {
    0 time: i64,
    1 call: SavedCall,
    2 on: Option<SavedPhase>,
    3 block: Option<String>,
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
    /// The bindings made in play.
    0 bindings: Vec<SavedBinding>,
    /// The overrides in the NPC's slots, and those that the day still refers to.
    1 overrides: Vec<SavedOverride>,
    /// The block instances, which the fields below refer to by index.
    2 instances: Vec<SavedInstance>,
    3 holds: Vec<String>,
    4 skipped: Vec<u32>,
    5 skips_on_release: Option<u32>,
    6 day: Option<SavedDay>,
    /// When each of `holds` runs out, if any of them does.
    7 holds_until: Option<Vec<Option<i64>>>,
    8 delivered: Option<Vec<SavedDelivery>>,
    /// The position of a held NPC that is carried along, and so has no `day`.
    9 held_at: Option<SavedPosition>,
    /// Those of `holds` that are transient.
    10 transient_holds: Option<Vec<String>>,
    /// From format 3 on, this stands for `instances` and `day`.
    11 compact: Option<CompactDay>,
    /// What the host has turned a held NPC to, as a script names it.
    12 faces: Option<String>,
});

record!(
    /// An effect that a block instance has delivered.
    SavedDelivery {
        0 instance: u32,
        1 on: SavedPhase,
        2 group: String,
        3 method: String,
    }
);

record!(SavedBinding {
    0 name: String,
    1 at: String,
});

choice!(SavedSource { Story, 1 Quest, 2 Calendar, 3 Work, 4 Routine, });

record!(SavedOverride {
    0 serial: u64,
    1 source: SavedSource,
    2 in_slot: bool,
    /// The override, written as in a script.
    3 json: String,
    4 from: i64,
    5 until: Option<i64>,
    6 beat: Option<String>,
});

record!(SavedSchedule {
    0 id: String,
    1 is_event: bool,
    2 source: SavedSource,
    /// Its fingerprint. That finds it if its id has changed, as an unnamed schedule's does when another is put
    /// above it.
    3 likeness: u32,
});

record!(
    /// A block on one day, from a schedule or else from the override of that serial.
    SavedInstance {
        0 block: Shared<String>,
        1 day: u32,
        2 due: i64,
        3 schedule: Option<Shared<SavedSchedule>>,
        4 override_serial: Option<u64>,
        /// The block's fingerprint. That finds it if its id has changed, as an unnamed block's does with its
        /// start.
        5 likeness: u32,
    }
);

record!(SavedDay {
    0 today: Vec<Shared<SavedSchedule>>,
    1 yesterday: Vec<Shared<SavedSchedule>>,
    2 decided_at_dawn: Vec<Shared<SavedSchedule>>,
    3 walks: Vec<SavedWalk>,
    4 steps: Vec<SavedStep>,
    5 claims: Vec<SavedClaim>,
    6 tomorrow: Option<Vec<Shared<SavedSchedule>>>,
    7 decided_at_last_dawn: Option<Vec<Shared<SavedSchedule>>>,
    8 history: Option<SavedHistory>,
});

record!(
    /// The steps that were played before a patch, if `steps` no longer tell them as they were.
    SavedHistory {
        0 steps: Vec<SavedPastStep>,
        1 until: i64,
    }
);

choice!(SavedTiming { Depart, 1 Arrive, 2 Appear, 3 After, });

record!(SavedPastStep {
    0 start: i64,
    1 state: SavedState,
    2 legs: Vec<SavedLeg>,
    3 lost_seat: bool,
    4 roaming: bool,
    5 source: Option<SavedSource>,
    6 schedule: Option<String>,
    7 block: Option<String>,
    8 activity: Option<String>,
    9 due: Option<i64>,
    10 timing: Option<SavedTiming>,
    11 place: Option<String>,
    12 walk: Option<SavedPastWalk>,
    13 spot: Option<u32>,
    14 portal: Option<String>,
    15 leader: Option<String>,
});

record!(SavedLeg {
    0 world: String,
    1 dimensions: u32,
    2 corners: Vec<SavedCorner>,
});

record!(SavedCorner {
    0 walked: Millionths,
    1 point: SavedPoint,
});

record!(SavedPastWalk {
    0 depart: i64,
    1 arrival: i64,
    2 speed: Millionths,
    3 length: Millionths,
    4 cost: Millionths,
});

record!(SavedWalk {
    0 from: Shared<SavedPosition>,
    1 to: Shared<SavedPosition>,
    2 depart: i64,
    3 speed: Millionths,
    4 length: Millionths,
    5 routing: u32,
    6 keeps_to_its_world: bool,
    /// The fingerprint of the route, by which a load notices a changed map. Only the current walk has one.
    7 route: Option<u32>,
    /// A walk that has this takes no timed portal, but for one that it begins in.
    8 journey: Option<Box<SavedJourneyPart>>,
});

record!(
    /// What a walk or a wait knows of the journey through timed portals that it is a part of.
    SavedJourneyPart {
        0 to: SavedPosition,
        1 arrives: i64,
        2 speed: Millionths,
        3 portal: Option<String>,
        4 is_ride: bool,
        5 ends: i64,
    }
);

record!(SavedRouting {
    0 closed: Vec<String>,
    1 blocked: Vec<SavedSite>,
});

choice!(SavedState { Absent, 1 Walking, 2 Performing, 3 Idle, 4 Blocked, 5 Interrupted, 6 Waiting, });
choice!(SavedBlockProgress { Waiting, 1 Begun, 2 Arrived, });

record!(SavedStep {
    0 start: i64,
    1 state: SavedState,
    2 stage: SavedBlockProgress,
    3 visible: bool,
    4 turned_away: bool,
    5 instance: Option<u32>,
    6 walk: Option<u32>,
    7 at: Option<Shared<SavedPosition>>,
    8 place: Option<Shared<String>>,
    9 animation: Option<String>,
    10 spot: Option<u32>,
    11 round: Option<Box<SavedRoamProgress>>,
    12 look_unless_held: Option<Box<SavedLook>>,
    /// Only for a wait.
    13 journey: Option<Box<SavedJourneyPart>>,
    /// The strolls that follow a stay.
    14 strolls: Option<Box<SavedStrolls>>,
    15 is_behind: Option<bool>,
});

record!(
    /// Strolls that a load works out again from the dice. The one that she has got to is never among them.
    SavedStrolls {
        0 count: u32,
        /// From the start of the stay until she leaves the last. If they take another time, the content has changed.
        1 millis: i64,
        2 speed: Millionths,
        3 routing: u64,
    }
);

record!(SavedLook {
    0 visible: bool,
    1 animation: Option<String>,
});

record!(SavedRoamProgress {
    0 stop: u32,
    1 lap_start: i64,
    2 leaves: Option<i64>,
});

record!(SavedClaim {
    0 instance: u32,
    1 from: i64,
    2 to: i64,
    3 wish: SavedRequest,
    4 holdings: Vec<SavedSpotGrant>,
    5 fallback: Option<SavedRequest>,
    6 fallback_spot: Option<u32>,
});

record!(SavedRequest {
    0 place: Shared<String>,
    1 out_of_reach: Vec<u32>,
    2 nearest_first: Option<Vec<u32>>,
});

record!(SavedSpotGrant {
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
    /// Where an NPC is when not exactly on a site.
    SavedOffsite {
        0 kind: OffsiteKind,
        1 length: Millionths,
        2 point: SavedPoint,
        /// The start of the edge, or the near end of the portal.
        3 from: Option<SavedSite>,
        4 toward: Option<SavedPoint>,
    }
);

/// Returns `None` for an empty list, so that an optional field is left out.
pub(super) fn if_any<T>(items: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
    Some(Vec::from_iter(items)).filter(|items| !items.is_empty())
}
