//! The one interface through which a tool decides what the game would otherwise decide for itself.
//!
//! The proof uses it to compile a day under chosen dice, schedules and doors. `Town::from_example` and
//! `tools::fix_facts` use it to replay a case. Every implementation is in `inspect`, and an ordinary game has none.

use std::any::Any;
use std::fmt::Debug;
use std::ops::{Range, RangeInclusive};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::{BlockInstance, EntityIx, GameState, Picks, StoryOutcome, VariableRef};
use crate::content::{BeatId, Content, Value};
use crate::space::{Point, PortalId, RoutingState};
use crate::text::Name;
use crate::time::Moment;

/// Each method returns `None` to leave that decision to the game.
pub(crate) trait Scenario: Any + Debug + Send + Sync + RefUnwindSafe {
    /// The dice that replace the seeded ones at `now`.
    fn dice(&self, now: Moment) -> Option<&dyn FixedDice>;

    /// The schedules that apply to an NPC, whatever their conditions say.
    fn picks(&self, _npc: EntityIx) -> Option<&Picks> {
        None
    }

    /// The doors that are shut to an NPC, whatever their conditions say.
    fn routing(&self, _npc: EntityIx) -> Option<&Arc<RoutingState>> {
        None
    }

    /// Whether an entry of a portal's hours applies to an NPC, whatever its condition says.
    fn hours_hold(&self, _npc: &Name, _hours: HoursId) -> Option<bool> {
        None
    }

    /// Whether a `where` test holds at `now`, wherever its NPC is.
    fn where_holds(&self, _now: Moment, _test: &Name) -> Option<bool> {
        None
    }

    /// The value that a fact or a field keeps, whatever is written to it.
    fn fixed_value(&self, _variable: VariableRef) -> Option<&Value> {
        None
    }

    /// The next moment in mid-day at which it changes facts or beats, and so must run the story.
    fn next_change(&self, _now: Moment) -> Option<Moment> {
        None
    }

    /// Is called whenever the clock would run the story, and may write to `state`. Returns the beats that end and
    /// fire at this instant, in place of those that the story's conditions would give, and the writes that days must follow.
    fn run_story(
        &self,
        _content: &Content,
        _state: &mut GameState,
    ) -> Option<(Vec<ScriptedBeat>, StoryOutcome)> {
        None
    }
}

/// An entry of a portal's hours, on one day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct HoursId {
    pub portal: PortalId,
    pub entry: u32,
    /// The day, counted from the present one.
    pub days_later: i64,
}

/// The outcome of every random choice. While dice are fixed a wanderer takes only the stroll that they give her, but
/// patrols go on.
pub(crate) trait FixedDice {
    /// Whether a `chance` condition holds on `day`. `roller` is an NPC's id, or empty for the town.
    fn is_lucky(&self, now: Moment, day: i64, roller: &str, odds: u32, salt: u64) -> bool;

    /// The index of the location that she takes, among a block's `one_of`.
    fn choice(&self, now: Moment, npc: &Name, instance: &BlockInstance) -> usize;

    /// The minutes by which the start of a block moves on `day`.
    fn jitter(&self, now: Moment, day: u32, npc: &Name, block: &Name, range: RangeInclusive<i64>) -> i64;

    /// Where she strolls to today in a block that wanders, and when she sets off.
    fn stroll(&self, now: Moment, npc: &Name, block: &Name) -> Option<(Point, Moment)>;
}

/// What a scenario has done to a beat, for the town to report and act on.
pub(crate) enum ScriptedBeat {
    /// It holds the time for which each of the beat's overrides is given, or none if the beat is over at once.
    Fired(BeatId, Vec<Range<Moment>>),
    Ended(BeatId),
}

impl GameState {
    /// Returns `None` where the seed decides.
    pub fn fixed_dice(&self) -> Option<&dyn FixedDice> {
        self.scenario.as_ref()?.dice(self.now)
    }
}
