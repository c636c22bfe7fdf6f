//! What a search of the future asks, and what it finds.

pub use crate::live::Spell;
use crate::time::{Calendar, Moment};

/// The most days ahead that a search may end, since it compiles each.
pub(super) const HORIZON: u32 = 10_000;

/// What [`Town::find`](crate::Town::find) looks for. `at` is a world's id or a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Search<'a>(pub(super) Question<'a>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question<'a> {
    Visitors {
        at: &'a str,
    },
    NextVisit {
        npc: &'a str,
        at: &'a str,
    },
    NextMeeting {
        npc: &'a str,
        meets: &'a str,
    },
    /// The distance is an `f64`'s bits, so that a search is `Eq`.
    NextMeetingWithin {
        npc: &'a str,
        meets: &'a str,
        distance: u64,
    },
    Staffed {
        at: &'a str,
        activity: Option<&'a str>,
    },
}

impl<'a> Search<'a> {
    /// Every spell that any NPC spends at a place, or in a world, where passing through counts.
    pub fn visitors(at: &'a str) -> Self {
        Self(Question::Visitors { at })
    }

    /// The first such spell of one NPC.
    pub fn next_visit(npc: &'a str, at: &'a str) -> Self {
        Self(Question::NextVisit { npc, at })
    }

    /// The first spell that two NPCs spend at one place. Passing in the street does not count.
    pub fn next_meeting(npc: &'a str, meets: &'a str) -> Self {
        Self(Question::NextMeeting { npc, meets })
    }

    /// The first spell in which two NPCs are within a distance of each other, in cells or units, walking or standing.
    /// Its `at` is their world.
    pub fn next_meeting_within(npc: &'a str, meets: &'a str, distance: f64) -> Self {
        Self(Question::NextMeetingWithin { npc, meets, distance: distance.to_bits() })
    }

    /// The spells in which anybody is there for a block with this `activity`. With none given, that is a
    /// block of the work source or one whose activity is `work`.
    pub fn staffed(at: &'a str, activity: Option<&'a str>) -> Self {
        Self(Question::Staffed { at, activity })
    }

    pub(crate) fn usual_end(self, calendar: &Calendar, from: Moment) -> Moment {
        let days = if self.wants_first() { calendar.days_in_year().min(HORIZON / 2) } else { 0 };
        Moment::start_of_day(from.day().saturating_add(1 + days)).min(Moment::LAST)
    }

    pub(super) fn wants_first(self) -> bool {
        matches!(
            self.0,
            Question::NextVisit { .. } | Question::NextMeeting { .. } | Question::NextMeetingWithin { .. }
        )
    }
}
