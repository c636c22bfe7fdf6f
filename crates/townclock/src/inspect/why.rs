//! The parts of an explanation.

use crate::content::{Source, Value};
use crate::live::Route;
use crate::time::{Calendar, Moment};

/// Why an NPC is doing what she is at one instant. It displays as a page of text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Why {
    /// Her id.
    pub npc: String,
    /// The instant.
    pub time: Moment,
    /// What she is doing, in a sentence.
    pub summary: String,
    /// The source that won; none in a gap.
    pub source: Option<Source>,
    /// All that could fill her five slots, highest first. At most one has won.
    pub contenders: Vec<Contender>,
    /// Present if her block reserves a spot.
    pub seat: Option<Seat>,
    /// The walk that she is on, or that brought her to her block today.
    pub walk: Option<Walk>,
    /// Present while she waits for a portal.
    pub wait: Option<Wait>,
    /// If she is blocked by portals, those in her way.
    pub shut_portals: Vec<ShutPortal>,
    pub(crate) calendar: Calendar,
}

/// An override, a schedule, an event or a story beat, and how it stands with one NPC.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contender {
    /// The slot that it would fill.
    pub source: Source,
    /// `override`, `schedule`, `event` or `beat`.
    pub kind: &'static str,
    /// Its id. The host's override has its first block's.
    pub id: String,
    /// Whether it won, and if not, why not.
    pub standing: Standing,
    /// The same in words.
    pub reason: String,
    /// Its block for this instant, if it applies and has one.
    pub block: Option<String>,
    /// The parts of its condition that do not hold.
    pub failing: Vec<Failing>,
    /// Where that block is written, or else where it is. Empty for the host's override.
    pub file: String,
    /// Counts from 1. It is 0 where `file` is empty.
    pub line: u32,
    /// The id of the mod that wrote or changed it.
    pub mod_id: Option<String>,
}

/// How a [`Contender`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standing {
    /// Its block is the one in force.
    Won,
    /// It has a block for this instant, but another goes before it.
    Outranked,
    /// It applies, but has no block for this instant.
    NoBlock,
    /// Its condition holds, but so does that of an earlier one of its source.
    NotFirst,
    /// Its condition does not hold, or did not when it was judged.
    Unmet,
}

/// A part of a condition that does not hold. It displays as `weekday is Mon, and must be Sat or Sun`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failing {
    /// What it asks about, such as `weekday` or `self.hearts`.
    pub subject: String,
    /// The value that this has; none for a field that she lacks.
    pub actual: Option<Value>,
    /// What it asks for, such as `must be at least 5`.
    pub need: String,
    /// Counts from 0. Changing all the parts with one number would be enough, so an `any` gives several numbers.
    pub alternative: u32,
    /// Where it is written.
    pub file: String,
    /// Counts from 1.
    pub line: u32,
    /// The id of the mod that wrote it.
    pub mod_id: Option<String>,
}

/// How an NPC's claim on a place has fared.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seat {
    /// The place that she asked for.
    pub place: String,
    /// How many spots it has.
    pub spots: usize,
    /// The index of hers; none if she was turned away.
    pub spot: Option<u32>,
    /// If she was turned away, when she gets one after all.
    pub free_at: Option<Moment>,
    /// The others who have one of its spots during the rest of her block.
    pub others: Vec<String>,
}

/// One of an NPC's walks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walk {
    /// The whole of its way.
    pub route: Route,
    /// When she sets off.
    pub leaves: Moment,
    /// When she is there.
    pub arrives: Moment,
    pub(crate) minutes: f64,
}

/// What an NPC is waiting for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wait {
    /// The portal's id.
    pub portal: String,
    /// When it opens or departs.
    pub until: Moment,
    /// When she will be at her block's place.
    pub arrives: Moment,
}

/// A portal that is shut to an NPC.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShutPortal {
    /// Its id.
    pub id: String,
    /// The parts of its condition that do not hold.
    pub failing: Vec<Failing>,
    /// If it is its timetable that keeps her out: that timetable, in words.
    pub timetable: Option<String>,
}
