//! The first pass: which block is in force when. Priority between sources is settled here alone.

pub(super) mod daily;
pub(super) mod interval;
pub(super) mod opening;
pub(super) mod picks;
pub(super) mod reach;

use std::sync::Arc;

use smallvec::SmallVec;

use super::{BlockProgress, Context, Picks, Step};
use crate::content::{Location, Place, Schedule, Source, Timing};
use crate::plan::resolve::interval::{Interval, Intervals, clip, cut_out, overlay};
use crate::state::{ActiveOverride, BlockInstance, Dice, Entity, Origin};
use crate::time::Moment;

/// The schedules that apply on a day, and those that applied on the day before.
pub(super) type TwoDays<'a> = [&'a [Arc<Schedule>]; 2];

impl Context<'_> {
    /// Her block instances from now to the rollover, and then tomorrow's first if she may have to set off for it today.
    /// What lies between them is a gap.
    pub fn resolve(&self, npc: &Entity, picks: &Picks, current: &Step) -> Intervals {
        self.resolve_in_full(npc, picks, current).1
    }

    /// As [`resolve`](Self::resolve), but first returns the intervals that she has left early. She keeps her claims
    /// on their spots.
    pub(super) fn resolve_in_full(
        &self,
        npc: &Entity,
        picks: &Picks,
        current: &Step,
    ) -> (Intervals, Intervals) {
        let now = self.state.now;
        let mut day = self.intervals_from(npc, now, [&picks.today, &picks.yesterday]);
        // Last night's block keeps the start that yesterday's jitter gave it.
        if let Some(instance) =
            current.instance.as_ref().filter(|instance| instance.start < Moment::start_of_day(now.day()))
        {
            day.iter_mut()
                .filter(|interval| interval.instance == *instance)
                .for_each(|interval| interval.instance.start = instance.start);
        }
        if !picks.tomorrow.is_empty() || !npc.slots.is_empty() {
            let rollover = now.next_rollover();
            let tomorrow = self.intervals_from(npc, rollover, [&picks.tomorrow, &picks.today]);
            if current.instance.as_ref().is_some_and(|instance| instance.start >= rollover) {
                let mut both = [&day[..], &tomorrow].concat();
                if let Some(left) = keep_early_departure(&mut both, current, now) {
                    both.truncate(1);
                    return (left, both);
                }
            }
            day.extend(self.first_arrival(npc, day.last(), &tomorrow, rollover).cloned());
        }
        (keep_early_departure(&mut day, current, now).unwrap_or_default(), day)
    }

    /// The block instance that these schedules and her slots have for this instant, wherever she is.
    pub fn instance_due(&self, npc: &Entity, picked: [&[Arc<Schedule>]; 2]) -> Option<BlockInstance> {
        let first = self.intervals_from(npc, self.state.now, picked).into_iter().next()?;
        (first.from == self.state.now).then_some(first.instance)
    }

    /// Returns her intervals from a moment to the end of its day, with each source laid under the higher ones.
    pub(super) fn intervals_from(&self, npc: &Entity, from: Moment, picked: TwoDays) -> Intervals {
        let (day, mut all) = (from.day(), Intervals::new());
        let mut put_under = |mut layer: Intervals| {
            layer.retain(|interval| {
                !npc.skipped.contains(&interval.instance) && self.is_bound(npc, &interval.instance)
            });
            all = overlay(std::mem::take(&mut all), clip(layer, from, from.next_rollover()));
        };
        for source in Source::ALL {
            if !npc.slots.is_empty() {
                put_under(self.slot_intervals(npc, source, day));
            }
            for [today, yesterday] in by_rank(source, picked) {
                let [today, yesterday] =
                    [today, yesterday].map(|picked| picked.cloned().map(Origin::Schedule));
                put_under(self.daily_intervals(npc, day, today.as_ref(), yesterday.as_ref()));
            }
        }
        all
    }

    /// Returns one slot's intervals. Each override has its own time, less that of those which begin after it.
    fn slot_intervals(&self, npc: &Entity, source: Source, day: u32) -> Intervals {
        let (mut all, mut taken) = (Intervals::new(), Vec::<std::ops::Range<Moment>>::new());
        for active in npc.overrides(source).rev().filter(|active| active.from.day() <= day) {
            let replaced_at = taken.last().filter(|_| active.beat.is_none()).map(|next| next.start);
            let during = active.from..active.until.min(replaced_at.unwrap_or(Moment::NEVER));
            let own = clip(self.override_intervals(npc, active, day), during.start, during.end);
            all = overlay(all, taken.iter().fold(own, cut_out));
            taken.push(during);
        }
        all
    }

    fn override_intervals(&self, npc: &Entity, active: &Arc<ActiveOverride>, day: u32) -> Intervals {
        let origin = Origin::Override(active.clone());
        if active.what.daily {
            return self.daily_intervals(
                npc,
                day,
                Some(&origin),
                (active.from.day() < day).then_some(&origin),
            );
        }
        let instance = BlockInstance { origin, index: 0, day: active.from.day(), start: active.from };
        vec![Interval { from: active.from, to: active.until, instance }]
    }

    /// Finds the `arrive` block of the day that begins at `dawn`, if any, for which she is free to set off the day
    /// before. `last` is the last interval of the day before.
    pub(super) fn first_arrival<'s>(
        &self,
        npc: &Entity,
        last: Option<&Interval>,
        day: &'s [Interval],
        dawn: Moment,
    ) -> Option<&'s Interval> {
        let last = last.filter(|last| last.to == dawn).map(|last| &last.instance);
        let runs_on = |interval: &Interval| {
            last.is_some_and(|last| *last == interval.instance || interval.instance.succeeds(last))
        };
        let is_arrival = |interval: &Interval| {
            interval.instance.block().timing == Timing::Arrive
                && interval.from == interval.instance.start
                && !runs_on(interval)
        };
        let first = day.first().filter(|_| !self.content.resets_at_rollover)?;
        if is_arrival(first) {
            return Some(first);
        }
        let second = day.get(1).filter(|second| is_arrival(second) && first.from == dawn)?;
        // Many routines open with a block that only says where she already is.
        let stays_put =
            || last.is_some_and(|last| self.destination(npc, last) == self.destination(npc, &first.instance));
        let lets_her_go = match runs_on(first) {
            true => !first.instance.outranks(&second.instance),
            false => second.instance.outranks(&first.instance) && stays_put(),
        };
        lets_her_go.then_some(second)
    }

    pub(crate) fn own_dice(&self, npc: &Entity) -> Dice {
        Dice::of_npc(self.state.seed, npc.id())
    }

    /// The dice for one NPC's block on one day.
    pub(super) fn dice(&self, npc: &Entity, instance: &BlockInstance, purpose: &str) -> Dice {
        instance.dice(self.own_dice(npc), purpose)
    }

    /// Where a block instance sends her; none is `nowhere`, or beside a leader.
    pub(super) fn destination<'a>(
        &self,
        npc: &'a Entity,
        instance: &'a BlockInstance,
    ) -> Option<&'a Arc<Place>> {
        npc.place(self.location(npc, instance))
    }

    fn location<'a>(&self, npc: &Entity, instance: &'a BlockInstance) -> &'a Location {
        match &instance.block().at[..] {
            [only] => only,
            // No dice are rolled for what is over before the game begins.
            choices if instance.end() <= Moment::START => &choices[0],
            choices => match self.state.fixed_dice() {
                Some(dice) => &choices[dice.choice(self.state.now, npc.id(), instance)],
                None => &choices[self.dice(npc, instance, "one_of").below(choices.len() as u64) as usize],
            },
        }
    }

    /// A calendar event's block is skipped if it names a binding that the NPC lacks, as one made in play may,
    /// or has her follow herself.
    fn is_bound(&self, npc: &Entity, instance: &BlockInstance) -> bool {
        match self.location(npc, instance) {
            Location::Binding(name) => npc.binding(name).is_some(),
            Location::With(escort) => escort.leader != *npc.id(),
            Location::Place(_) | Location::Nowhere => true,
        }
    }
}

/// Pairs each of a source's schedules today with yesterday's schedule whose night it follows, in the order in which
/// they win. A partial schedule follows only its own night.
fn by_rank<'s>(source: Source, picked: TwoDays<'s>) -> SmallVec<[[Option<&'s Arc<Schedule>>; 2]; 2]> {
    let [today, yesterday] = picked.map(|all| all.iter().filter(move |schedule| schedule.source == source));
    let mut pairs: SmallVec<[_; 2]> = today.map(|schedule| [Some(schedule), None]).collect();
    for night in yesterday {
        let is_followed_by = |schedule: &Arc<Schedule>| match night.partial {
            true => schedule.partial && Arc::ptr_eq(&schedule.blocks, &night.blocks),
            false => !schedule.partial,
        };
        match pairs.iter_mut().find(|[today, _]| today.is_some_and(is_followed_by)) {
            Some([_, yesterday]) => *yesterday = Some(night),
            None if night.has_night_block() => pairs.push([None, Some(night)]),
            None => {}
        }
    }
    pairs.sort_by_key(|&[today, yesterday]| today.or(yesterday).map(|schedule| schedule.rank));
    pairs
}

/// Keeps her on an `arrive` block that she has left for, unless a higher source comes first. If it does so, it
/// removes and returns the intervals before that block.
fn keep_early_departure(day: &mut Intervals, current: &Step, now: Moment) -> Option<Intervals> {
    let instance = current
        .instance
        .as_ref()
        .filter(|instance| instance.start > now && current.stage >= BlockProgress::Begun)?;
    let index = day.iter().position(|interval| interval.instance == *instance)?;
    let is_kept = day[index].from == day[index].instance.start
        && !day[..index].iter().any(|before| before.instance.outranks(instance));
    is_kept.then(|| {
        day[index].from = now;
        day.drain(..index).collect()
    })
}
