//! Lays out a schedule's blocks over a day that wraps round, and finds overlaps and gaps.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::reader::{ContentReader, Gaps};
use crate::content::{Block, Schedule, Source};
use crate::text::{Code, Finding, Name, Severity, Span};
use crate::time::{ClockTime, DAY_MINUTES, MINUTE};

/// A block with its start time. Its `minutes` is 0 if it runs to the next block.
pub(super) struct TimedBlock {
    pub block: Block,
    /// Where its id is written. It is `None` if the id is made from the start time.
    pub id_span: Option<Span>,
}

/// The blocks of one schedule.
#[derive(Clone, Default)]
pub(super) struct BlockLayout {
    pub blocks: Arc<[Block]>,
    /// What is left uncovered, if anything is and every block's times could be read.
    pub gap: Option<Gaps>,
}

impl ContentReader<'_> {
    pub(super) fn since_day_start(&self, time: ClockTime) -> u32 {
        (time.since(self.town.calendar.day_start) / MINUTE) as u32
    }

    /// Gives a block its times as a clock shows them. With no `to` it runs to the next.
    pub(super) fn with_times(
        &mut self,
        mut block: Block,
        id: Option<(Name, Span)>,
        from: ClockTime,
        to: Option<(ClockTime, Span)>,
    ) -> Option<TimedBlock> {
        let id_span = id.as_ref().map(|(_, span)| *span);
        block.id = id.map_or_else(|| from.to_string().into(), |(id, _)| id);
        (block.start, block.is_open) = (self.since_day_start(from), to.is_none());
        if let Some((to, span)) = to {
            (block.start, block.minutes) = self.part_of_day(from, to, span)?;
        }
        Some(TimedBlock { block, id_span })
    }

    /// Returns the start, in minutes after the game day begins, and the length of a time that may wrap past midnight.
    pub(super) fn part_of_day(&mut self, from: ClockTime, to: ClockTime, span: Span) -> Option<(u32, u32)> {
        let (minutes, day) = ((to.0 - from.0) / MINUTE, i64::from(DAY_MINUTES));
        if minutes > day {
            return self.report.bad_value(span, format!("from {from} to {to} is longer than a day"));
        }
        match if minutes < 0 { minutes.rem_euclid(day) } else { minutes } as u32 {
            0 => {
                let finding =
                    Finding::new(Code::EmptyBlock, span, format!("from {from} to {to} is no time at all"));
                self.report.fail(finding.help("a whole day is 00:00 to 24:00".to_owned()))
            }
            DAY_MINUTES if from.0 == 0 => Some((0, DAY_MINUTES)),
            minutes => Some((self.since_day_start(from), minutes)),
        }
    }

    /// Sorts the blocks and gives each its length. An item is `None` if its times could not be read. `span`
    /// is the schedule's.
    pub(super) fn lay_out(&mut self, timed_blocks: Vec<Option<TimedBlock>>, span: Span) -> BlockLayout {
        let is_whole = timed_blocks.iter().all(Option::is_some);
        let timed_blocks: Vec<TimedBlock> = timed_blocks.into_iter().flatten().collect();
        self.check_block_ids(&timed_blocks);
        let mut blocks: Vec<Block> = timed_blocks.into_iter().map(|timed| timed.block).collect();
        blocks.sort_by_key(minute_of_day);
        let starts: Vec<u32> = blocks.iter().map(minute_of_day).collect();
        for block in blocks.iter_mut().filter(|block| block.minutes == 0) {
            let next = starts.get(starts.partition_point(|&start| start <= minute_of_day(block)));
            block.minutes = next.map_or(starts[0] + DAY_MINUTES, |&next| next) - minute_of_day(block);
        }
        let ranges = self.sweep(&blocks);
        let gap = (is_whole && !ranges.is_empty()).then_some(Gaps { span, ranges, shared_owner: None });
        blocks.sort_by_key(|block| block.start);
        BlockLayout { blocks: blocks.into(), gap }
    }

    /// Two blocks with the same start time overlap, and that is reported in place of their ids.
    fn check_block_ids(&mut self, timed_blocks: &[TimedBlock]) {
        let mut ids: BTreeSet<&Name> = timed_blocks
            .iter()
            .filter(|timed| timed.id_span.is_none())
            .map(|timed| &timed.block.id)
            .collect();
        for TimedBlock { block, id_span } in timed_blocks {
            if let Some(span) = id_span.filter(|_| !ids.insert(&block.id)) {
                self.report.duplicate(span, "block of this schedule", &block.id);
            }
        }
    }

    /// Reports overlaps and returns gaps, by a sweep over the sorted blocks. Times are shifted by one day, so
    /// that a block which runs on from yesterday has a positive start.
    fn sweep(&mut self, blocks: &[Block]) -> Vec<(Range<u32>, bool)> {
        let end = |block: &Block| minute_of_day(block) + block.minutes;
        let Some(mut furthest) = blocks.iter().max_by_key(|block| end(block)) else {
            return vec![(0..DAY_MINUTES, false)];
        };
        let (mut covered, mut gaps, mut clashes) = (end(furthest), Vec::new(), BTreeSet::new());
        for block in blocks {
            let (start, until) = (minute_of_day(block) + DAY_MINUTES, end(block) + DAY_MINUTES);
            if start > covered {
                let allows = |block: &Block| self.report.allowances.covers(Code::Gap, block.span);
                gaps.push((covered..start, allows(furthest) || allows(block)));
            } else if start < covered
                && clashes.insert((block.span.min(furthest.span), block.span.max(furthest.span)))
            {
                let range = self.describe_range(start, covered.min(until));
                let message = format!("blocks `{}` and `{}` both cover {range}", furthest.id, block.id);
                let help = if minute_of_day(furthest) == minute_of_day(block) {
                    "start one of them at another time, or move it to a schedule of a higher source".into()
                } else {
                    format!("end `{}` at {}, or leave out its `to`", furthest.id, self.clock(start))
                };
                self.report.add(Finding::new(Code::Overlap, block.span, message).help(help));
            }
            if until > covered {
                (covered, furthest) = (until, block);
            }
        }
        gaps
    }

    fn describe_range(&self, from: u32, to: u32) -> String {
        if to - from == DAY_MINUTES {
            return "the whole day".into();
        }
        format!("{} to {}", self.clock(from), self.clock(to))
    }

    pub(super) fn clock(&self, minute: u32) -> ClockTime {
        ClockTime::from_minutes((minute + (self.town.calendar.day_start.0 / MINUTE) as u32) % DAY_MINUTES)
    }

    /// Reports gaps as an error, for a schedule with `full_day`. `owner` names the schedule.
    pub(super) fn refuse_gaps(&mut self, gaps: &Gaps, owner: &str) {
        let ranges: Vec<_> = gaps.ranges.iter().map(|(range, _)| range.clone()).collect();
        let mut finding = self.gap_finding(gaps.span, &ranges, owner);
        finding.message += ", but the schedule must cover the full day";
        self.report.add(Finding { severity: Severity::Error, ..finding });
    }

    /// Warns of gaps, except those that are allowed or that a higher source in `npc_schedules` always fills.
    pub(super) fn warn_of_gaps(&mut self, gaps: &Gaps, owner: &str, npc_schedules: &[Arc<Schedule>]) {
        let is_reported = |(range, is_allowed): &&(Range<u32>, bool)| {
            !is_allowed && !range.clone().all(|minute| is_always_filled(minute, npc_schedules))
        };
        let reported: Vec<_> =
            gaps.ranges.iter().filter(is_reported).map(|(range, _)| range.clone()).collect();
        if !reported.is_empty() {
            let finding = self.gap_finding(gaps.span, &reported, owner);
            self.report.add(finding);
        }
    }

    fn gap_finding(&self, span: Span, ranges: &[Range<u32>], owner: &str) -> Finding {
        let minutes: usize = ranges.iter().map(Range::len).sum();
        let times: Vec<String> = ranges.iter().map(|gap| self.describe_range(gap.start, gap.end)).collect();
        let unit = if minutes == 1 { "minute" } else { "minutes" };
        let message = format!("no block covers {} ({minutes} {unit}) in {owner}", times.join(" or "));
        Finding::new(Code::Gap, span, message)
            .at_time(self.clock(ranges.first().map_or(0, |gap| gap.start)).to_string())
            .help("add a block, or leave out a `to` so that its block runs to the next".to_owned())
    }
}

/// Whether, on every day, some schedule that goes before the routine has this minute.
fn is_always_filled(minute: u32, schedules: &[Arc<Schedule>]) -> bool {
    let has_it = |block: &Block| (minute + DAY_MINUTES - minute_of_day(block)) % DAY_MINUTES < block.minutes;
    let covers = |schedule: &Schedule| schedule.blocks.iter().any(has_it);
    Source::AUTHORED.into_iter().any(|source| {
        let own = schedules.iter().filter(|schedule| schedule.source == source);
        let mut tried =
            own.take_while(|schedule| schedule.partial || source != Source::Routine && covers(schedule));
        tried.any(|schedule| schedule.when.is_none() && covers(schedule))
    })
}

pub(super) fn minute_of_day(block: &Block) -> u32 {
    block.start % DAY_MINUTES
}
