//! The proof's model of a story beat, which has one status for a whole day.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::content::{Beat, BeatOverride, Condition, Subject};
use crate::time::{DAY_MINUTES, Moment};

/// A beat's status on one day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BeatStatus {
    Unfired,
    Fires,
    Active,
    /// It was active until this dawn.
    Ends,
    Ended,
}

impl BeatStatus {
    pub const ALL: [Self; 5] = [Self::Unfired, Self::Fires, Self::Active, Self::Ends, Self::Ended];

    pub fn name(self) -> &'static str {
        ["unfired", "fires", "active", "ends", "ended"][self as usize]
    }

    pub fn is_active(self) -> bool {
        matches!(self, Self::Fires | Self::Active)
    }
}

impl Beat {
    /// The first minute of a day at which its `time` lets it fire. One that waits only for another beat fires with that.
    pub(crate) fn firing_minute(&self, story: &[Beat]) -> u32 {
        let when = &self.first_of_chain(story).when;
        let may_hold = |&minute: &u32| by_the_clock(when, minute) != Some(false);
        turning_minutes(when).into_iter().find(may_hold).unwrap_or(0)
    }

    /// Whether the calendar and the clock say at which minute it fires.
    pub(crate) fn is_foreseen(&self, story: &[Beat]) -> bool {
        self.first_of_chain(story).when.reads_only_the_time()
    }

    fn first_of_chain<'s>(&'s self, story: &'s [Beat]) -> &'s Self {
        let set_off_by = |beat: &&Self| match &beat.when {
            Condition::Test(Subject::BeatFired(other) | Subject::BeatActive(other), test, _)
                if test.passes(&true.into()) =>
            {
                story.get(other.0 as usize)
            }
            _ => None,
        };
        // A chain may be a circle.
        std::iter::successors(Some(self), set_off_by).take(story.len() + 1).last().unwrap_or(self)
    }

    /// Returns its `until`, if the result of that is the same all day. Where it holds, the beat ends in the instant
    /// that it fires.
    pub(crate) fn steady_end(&self) -> Option<&Condition> {
        let changes_in_the_day = |leaf: &Condition| {
            matches!(
                leaf,
                Condition::Time(..) | Condition::Test(Subject::BeatActive(_) | Subject::BeatFired(_), ..)
            )
        };
        self.until.as_ref().filter(|until| !until.has_leaf(changes_in_the_day))
    }

    /// How long an override lasts when its beat fires at `from`, as far as the clock alone decides.
    pub(crate) fn override_time(&self, given: &BeatOverride, from: Moment) -> Range<Moment> {
        let dawn = Moment::start_of_day(from.day());
        let by_minutes = given.minutes.map(|minutes| from.plus_minutes(minutes.into()));
        let by_days = self.days.map(|days| Moment::start_of_day(from.day().saturating_add(days)));
        let by_until = self.until.iter().flat_map(|until| {
            let sure = turning_minutes(until).into_iter().filter(|&m| by_the_clock(until, m) == Some(true));
            sure.flat_map(|minute| [minute, minute + DAY_MINUTES])
                .map(|minute| dawn.plus_minutes(minute.into()))
        });
        let ends = by_minutes.into_iter().chain(by_days).chain(by_until.filter(|&end| end > from));
        from..ends.min().unwrap_or(Moment::NEVER)
    }
}

impl Condition {
    pub(crate) fn reads_only_the_time(&self) -> bool {
        use Subject::{DayOfSeason, Season, Weekday, Year};
        !self.has_leaf(|leaf| matches!(leaf, Condition::Test(subject, ..) if !matches!(subject, Season | Weekday | DayOfSeason | Year)))
    }
}

/// Returns minute 0 and each minute at which a `time` test in the condition starts or stops holding.
pub(crate) fn turning_minutes(condition: &Condition) -> BTreeSet<u32> {
    let mut minutes = BTreeSet::from([0]);
    condition.for_each_leaf(&mut |leaf| {
        if let Condition::Time(from, to, _) = leaf {
            minutes.extend([*from, *to].into_iter().filter(|&minute| minute < DAY_MINUTES));
        }
    });
    minutes
}

/// Returns the condition's result at this minute, if its `time` tests alone decide it.
pub(crate) fn by_the_clock(condition: &Condition, minute: u32) -> Option<bool> {
    condition.settled_by(&|leaf| match leaf {
        Condition::Time(from, to, _) => Some((*from..*to).contains(&minute)),
        _ => None,
    })
}
