//! What can be true of story beats on one day, and from one day to the next.

use std::collections::BTreeSet;

use super::logic::{Asker, Logic};
use super::sets::{Overnight, Set};
use crate::content::{Beat, BeatId, Condition, Content, Subject};
use crate::state::Progress::{self, Active, Ended, Ends, Fires, Unfired};
use crate::state::turning_minutes;

pub(super) fn moves(beat: &Beat) -> Overnight {
    let bit = |progress: Progress, may: bool| u8::from(may) << progress as u8;
    let again = bit(Fires, beat.repeat);
    let once_fired =
        again | bit(Active, beat.days != Some(1)) | bit(Ends, beat.until.is_some() || beat.days.is_some());
    let once_over = again | bit(Ended, true);
    Overnight::Moves([bit(Unfired, true) | bit(Fires, true), once_fired, once_fired, once_over, once_over])
}

/// Adds the beats that a condition reads.
pub(super) fn note_beats(condition: &Condition, beats: &mut BTreeSet<BeatId>) {
    condition.for_each_leaf(&mut |leaf| {
        if let Condition::Test(Subject::BeatActive(beat) | Subject::BeatFired(beat), ..) = leaf {
            beats.insert(*beat);
        }
    });
}

/// These beats, and all that they wait for.
pub(super) fn with_forerunners(content: &Content, mut beats: BTreeSet<BeatId>) -> BTreeSet<BeatId> {
    let mut unread: Vec<BeatId> = beats.iter().copied().collect();
    while let Some(id) = unread.pop() {
        let (beat, mut read) = (&content.story[id.0 as usize], BTreeSet::new());
        beat.until.iter().chain([&beat.when]).for_each(|condition| note_beats(condition, &mut read));
        unread.extend(read.into_iter().filter(|&other| beats.insert(other)));
    }
    beats
}

impl Logic<'_> {
    /// The cases in which a beat's progress agrees with everything else.
    pub fn law(&mut self, id: BeatId) -> Set {
        let beat = &self.content.story[id.0 as usize];
        let [unfired, fires, active, ends, ended] =
            Progress::ALL.map(|own| self.beat_is(id, |other| other == own));
        let comes_true = self.at_some_minute(&beat.when);
        let mut may_fire = self.may_hold(&beat.when);
        for assignment in &beat.set {
            // Where beats disagree about a fact, either may have the last word.
            let Some((slot, value)) =
                self.target(assignment).filter(|(slot, _)| self.written[slot].len() == 1)
            else {
                continue;
            };
            let is_set = self.slot_is(slot, |other| other == value);
            may_fire = self.sets.and(may_fire, is_set);
        }
        let is_over = beat.until.as_ref().map_or(Set::NONE, |until| self.at_some_minute(until));
        let mut may_end = beat.until.as_ref().map_or(Set::NONE, |until| self.may_hold(until));
        let mut has_days_left = Set::ALL;
        if let Some(days) = beat.days {
            let runs_out = self.days_after(may_fire, days);
            (may_end, has_days_left) = (self.sets.or(may_end, runs_out), self.within_days_of(may_fire, days));
        }
        let active = self.sets.and(active, has_days_left);
        let allowed = [
            self.sets.minus(unfired, comes_true),
            self.sets.and(fires, may_fire),
            self.sets.minus(active, is_over),
            self.sets.and(ends, may_end),
            ended,
        ];
        self.sets.union(allowed)
    }

    pub fn at_some_minute(&mut self, condition: &Condition) -> Set {
        turning_minutes(condition).into_iter().fold(Set::NONE, |any, minute| {
            let then = self.holds(condition, Asker { minute, ..Asker::default() });
            self.sets.or(any, then)
        })
    }

    /// The cases in which it may have held for an instant, before the day's beats changed what it reads.
    fn may_hold(&mut self, condition: &Condition) -> Set {
        self.fold(condition, true, &mut |logic, leaf, is_even| {
            let unsure = match leaf {
                Condition::Time(..) => Set::ALL,
                Condition::Test(Subject::BeatActive(beat) | Subject::BeatFired(beat), ..) => {
                    logic.beat_is(*beat, |progress| matches!(progress, Fires | Ends))
                }
                Condition::Test(subject, ..) => {
                    let written = logic
                        .slot(subject, None)
                        .and_then(|slot| Some((slot, logic.written.get(&slot)?.clone())));
                    written.map_or(Set::NONE, |(slot, values)| {
                        logic.slot_is(slot, |value| values.contains(value))
                    })
                }
                _ => Set::NONE,
            };
            let at_rest = logic.leaf(leaf, Asker::default());
            if is_even { logic.sets.or(at_rest, unsure) } else { logic.sets.minus(at_rest, unsure) }
        })
    }

    fn days_after(&mut self, set: Set, days: u32) -> Set {
        let timeline = self.sets.timeline;
        self.sets.spend(timeline.places() as usize / 16);
        let places: Vec<u32> =
            self.sets.places_of(set).map(|place| timeline.place_of(place + 1 + days)).collect();
        self.sets.days(places)
    }

    /// The days that follow one of `set`'s by fewer than `days`.
    fn within_days_of(&mut self, set: Set, days: u32) -> Set {
        let mut within = Set::NONE;
        for later in 1..days {
            let then = self.days_after(set, later);
            let wider = self.sets.or(within, then);
            if std::mem::replace(&mut within, wider) == wider || self.sets.is_spent() {
                break;
            }
        }
        within
    }
}
