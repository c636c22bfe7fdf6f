//! Intervals of time with a block instance in force, and lists of them laid over each other.

use std::ops::Range;

use crate::state::BlockInstance;
use crate::time::Moment;

#[derive(Clone, Debug)]
pub(crate) struct Interval {
    pub from: Moment,
    pub to: Moment,
    pub instance: BlockInstance,
}

/// They are in order, and none overlaps another.
pub(crate) type Intervals = Vec<Interval>;

pub(super) fn clip(mut intervals: Intervals, from: Moment, to: Moment) -> Intervals {
    intervals.retain_mut(|interval| {
        (interval.from, interval.to) = (interval.from.max(from), interval.to.min(to));
        interval.from < interval.to
    });
    intervals
}

pub(super) fn cut_out(intervals: Intervals, hole: &Range<Moment>) -> Intervals {
    let before = clip(intervals.clone(), Moment(i64::MIN), hole.start);
    [before, clip(intervals, hole.end, Moment::NEVER)].concat()
}

/// Returns `upper`, with the parts of `lower` that it does not cover.
pub(super) fn overlay(mut upper: Intervals, lower: Intervals) -> Intervals {
    if upper.is_empty() {
        return lower;
    }
    let mut showing = Intervals::new();
    for interval in lower {
        let mut from = interval.from;
        for cover in upper.iter().filter(|cover| cover.to > interval.from && cover.from < interval.to) {
            if from < cover.from {
                showing.push(Interval { from, to: cover.from, instance: interval.instance.clone() });
            }
            from = cover.to;
        }
        if from < interval.to {
            showing.push(Interval { from, ..interval });
        }
    }
    upper.append(&mut showing);
    upper.sort_by_key(|interval| interval.from);
    upper
}
