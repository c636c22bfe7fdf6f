//! One list of blocks on one day: the night that runs into it, and jitter.

use crate::content::{Block, Source};
use crate::plan::Context;
use crate::plan::resolve::interval::{Interval, Intervals, overlay};
use crate::state::{BlockInstance, Entity, Origin};
use crate::time::{MINUTE, Moment};

impl Context<'_> {
    /// Returns one list's intervals for a day. Its own blocks win over last night's, and those over the morning that
    /// a routine's own night block fills. Day 0 has only its own blocks, with no jitter.
    pub(super) fn daily_intervals(
        &self,
        npc: &Entity,
        day: u32,
        today: Option<&Origin>,
        yesterday: Option<&Origin>,
    ) -> Intervals {
        let (dawn, rollover) = (Moment::start_of_day(day), Moment::start_of_day(day + 1));
        let mut own = Intervals::with_capacity(today.map_or(0, |origin| origin.blocks().len() + 2));
        own.extend(today.iter().flat_map(|origin| runs(origin, day)).filter(|run| run.from < rollover));
        if day == 0 {
            return own;
        }
        let mut night = yesterday.map(|origin| last_runs(origin, day - 1)).unwrap_or_default();
        if let Some(last) = night.last_mut().filter(|last| last.instance.origin.is_open_ended()) {
            last.to = rollover;
        }
        // A block that ends just at dawn is kept, since jitter may stretch it.
        night.retain_mut(|run| {
            let cut = own.iter().find(|next| next.to > run.from).map_or(Moment::NEVER, |next| next.from);
            run.to = run.to.min(cut);
            run.to >= dawn && run.to > run.from
        });
        let mut intervals = overlay(own, night);
        let fills_morning = |origin: &&Origin| {
            let is_partial = matches!(origin, Origin::Schedule(schedule) if schedule.partial);
            origin.source() == Source::Routine && !is_partial && (day == 1 || !origin.is_open_ended())
        };
        if let Some(origin) = today.filter(fills_morning) {
            let mut morning = last_runs(origin, day - 1);
            morning.retain(|run| run.to >= dawn);
            intervals = overlay(intervals, morning);
        }
        self.jitter(npc, &mut intervals, dawn, rollover);
        intervals
    }

    /// Moves starts. A block that ended at the old start ends at the new, so no gap opens, and each
    /// block keeps at least a minute.
    fn jitter(&self, npc: &Entity, intervals: &mut Intervals, dawn: Moment, rollover: Moment) {
        for index in 0..intervals.len() {
            let (earlier, [run, ..]) = intervals.split_at_mut(index) else { return };
            let most = i64::from(run.instance.block().jitter);
            if most == 0 || run.from != run.instance.start || run.from < dawn {
                continue;
            }
            let previous = earlier.last_mut();
            let earliest = previous.as_ref().map_or(dawn, |previous| {
                if previous.to == run.from { previous.from.plus_minutes(1) } else { previous.to }
            });
            let minutes_to = |moment: Moment| (moment.0 - run.from.0) / MINUTE;
            let (low, high) = (minutes_to(earliest.max(dawn)), minutes_to(run.to.min(rollover)) - 1);
            let (low, high) = (low.max(-most), high.min(most));
            let shift = match self.state.fixed_dice() {
                Some(dice) => {
                    dice.jitter(self.state.now, dawn.day(), npc.id(), &run.instance.block().id, low..=high)
                }
                None => self.dice(npc, &run.instance, "jitter").between(low, high),
            };
            let start = run.from.plus_minutes(shift);
            if let Some(previous) = previous.filter(|previous| previous.to == run.from) {
                previous.to = start;
            }
            (run.from, run.instance.start) = (start, start);
        }
    }
}

/// Each of a day's blocks at its authored time.
fn runs(origin: &Origin, day: u32) -> impl Iterator<Item = Interval> {
    (0..).zip(origin.blocks()).map(move |(index, block)| run(origin, day, index, block))
}

/// Returns those of a day's blocks that can last into the next.
fn last_runs(origin: &Origin, day: u32) -> Intervals {
    let blocks = origin.blocks();
    let lasts = |&(index, block): &(u32, &Block)| {
        block.lasts_to_dawn() || origin.is_open_ended() && index as usize + 1 == blocks.len()
    };
    (0..).zip(blocks).filter(lasts).map(|(index, block)| run(origin, day, index, block)).collect()
}

fn run(origin: &Origin, day: u32, index: u32, block: &Block) -> Interval {
    let from = Moment::start_of_day(day).plus_minutes(block.start.into());
    let instance = BlockInstance { origin: origin.clone(), index, day, start: from };
    Interval { from, to: from.plus_minutes(block.minutes.into()), instance }
}
