//! Searches of the future.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ops::Bound;

use townclock::Search;

use crate::arguments::{self, Growing, choice, optional_text};
use crate::output::List;
use crate::result::{Failure, Outcome, TownclockError, TownclockResult};
use crate::town::{TownclockTown, ask};
use crate::types::TownclockSpell;
use crate::values::{TownclockMoment, unless_zero};

/// The kinds of search, each with the fields that it reads. The other texts must be NULL.
#[repr(u32)]
#[derive(Clone, Copy)]
#[expect(dead_code, reason = "only C makes these")]
pub enum TownclockSearchKind {
    /// Every spell that any NPC spends `at` a place, or in a world.
    Visitors = 0,
    /// The first such spell of one `npc`.
    NextVisit = 1,
    /// The first spell that `npc` and `meets` spend at one place, or within a `distance` of each other.
    NextMeeting = 2,
    /// The spells in which anybody is `at` a place for a block with this `activity`, or if that is NULL, for work.
    Staffed = 3,
}

/// What `townclock_find` looks for.
#[repr(C)]
pub struct TownclockSearch {
    pub size: u32,
    pub kind: MaybeUninit<TownclockSearchKind>,
    /// By default, now.
    pub from: TownclockMoment,
    /// By default, a year on for the next of something, and else the rollover.
    pub to: TownclockMoment,
    /// A world's id, or a location.
    pub at: *const c_char,
    pub npc: *const c_char,
    pub meets: *const c_char,
    pub activity: *const c_char,
    /// For a meeting: how near counts, in cells or units, walking or standing. With 0 they must be at one place.
    pub distance: f64,
}

impl Growing for TownclockSearch {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, activity) + size_of::<*const c_char>();
}

impl TownclockSearch {
    unsafe fn read(&self) -> Outcome<Search<'_>> {
        use TownclockSearchKind::{NextMeeting, NextVisit, Staffed, Visitors};
        let kind = choice(self.kind, 0..=3)
            .map_err(|number| Failure::bad_value(format!("{number} is not a kind of search")))?;
        for (field, name, is_read) in [
            (self.at, "search.at", !matches!(kind, NextMeeting)),
            (self.npc, "search.npc", matches!(kind, NextVisit | NextMeeting)),
            (self.meets, "search.meets", matches!(kind, NextMeeting)),
            (self.activity, "search.activity", matches!(kind, Staffed)),
        ] {
            arguments::check_unset(
                !is_read && !field.is_null(),
                name,
                "this `kind` of search does not read it",
            )?;
        }
        let is_unread = self.distance != 0.0 && !matches!(kind, NextMeeting);
        arguments::check_unset(is_unread, "search.distance", "this `kind` of search does not read it")?;
        let meets = arguments::text(self.meets, "search.meets");
        let (at, npc) = (arguments::text(self.at, "search.at"), arguments::text(self.npc, "search.npc"));
        Ok(match kind {
            Visitors => Search::visitors(at?),
            NextVisit => Search::next_visit(npc?, at?),
            NextMeeting if self.distance == 0.0 => Search::next_meeting(npc?, meets?),
            NextMeeting => Search::next_meeting_within(npc?, meets?, self.distance),
            Staffed => Search::staffed(at?, optional_text(self.activity, "search.activity")?),
        })
    }
}

/// Searches a time to come, as it will be if you do nothing until then. It costs a jump through that time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_find(
    town: *const TownclockTown,
    search: *const TownclockSearch,
    spells: *mut TownclockSpell,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let (list, given) =
            (List::sized(spells, item_size, capacity, count)?, arguments::sized(search, "search")?);
        let from = unless_zero(given.from).map_or(Bound::Unbounded, Bound::Included);
        let to = unless_zero(given.to).map_or(Bound::Unbounded, Bound::Excluded);
        let (found, mut texts) = (town.find(given.read()?, (from, to))?, texts.lock());
        list.fill(found.iter().map(|spell| TownclockSpell::new(spell, &mut texts)))
    })
}
