//! Lays blocks on the circle of a day's minutes, and finds overlaps and gaps.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::Reader;
use crate::content::{Block, Schedule, Source};
use crate::text::{Code, Finding, Name, Severity, Span};
use crate::time::{ClockTime, DAY_MINUTES, MINUTE};

/// A block whose `minutes` is 0 if it runs to the next.
pub(in crate::author) struct Slot {
    pub block: Block,
    /// Where its id is written, unless that is its start time.
    pub id_span: Option<Span>,
}

/// The blocks of one schedule.
#[derive(Clone, Default)]
pub(in crate::author) struct Timetable {
    pub blocks: Arc<[Block]>,
    /// What is left uncovered, if anything is and every block's times could be read.
    pub gap: Option<Gaps>,
}

/// The minutes that a schedule leaves uncovered.
#[derive(Clone)]
pub(in crate::author) struct Gaps {
    span: Span,
    /// Each with whether a block beside it allows it.
    stretches: Vec<(Range<u32>, bool)>,
}

impl Reader<'_> {
    pub fn since_day_start(&self, time: ClockTime) -> u32 {
        (time.since(self.town.calendar.day_start) / MINUTE) as u32
    }

    /// Gives a block its times as a clock shows them. With no `to` it runs to the next.
    pub fn slot(
        &mut self,
        mut block: Block,
        id: Option<(Name, Span)>,
        from: ClockTime,
        to: Option<(ClockTime, Span)>,
    ) -> Option<Slot> {
        let id_span = id.as_ref().map(|(_, span)| *span);
        block.id = id.map_or_else(|| from.to_string().into(), |(id, _)| id);
        block.start = self.since_day_start(from);
        if let Some((to, span)) = to {
            let (minutes, day) = ((to.0 - from.0) / MINUTE, i64::from(DAY_MINUTES));
            if minutes > day {
                return self.report.bad_value(span, format!("from {from} to {to} is longer than a day"));
            }
            block.minutes = if minutes < 0 { minutes.rem_euclid(day) } else { minutes } as u32;
            if block.minutes == 0 {
                let finding =
                    Finding::new(Code::EmptyBlock, span, format!("from {from} to {to} is no time at all"));
                return self.report.fail(finding.help("a whole day is 00:00 to 24:00".to_owned()));
            }
            if from.0 == 0 && block.minutes == DAY_MINUTES {
                block.start = 0;
            }
        }
        Some(Slot { block, id_span })
    }

    /// A slot is `None` if its times could not be read. `span` is the schedule's.
    pub fn timetable(&mut self, slots: Vec<Option<Slot>>, span: Span) -> Timetable {
        let is_whole = slots.iter().all(Option::is_some);
        let slots: Vec<Slot> = slots.into_iter().flatten().collect();
        self.check_block_ids(&slots);
        let mut blocks: Vec<Block> = slots.into_iter().map(|slot| slot.block).collect();
        blocks.sort_by_key(on_circle);
        let starts: Vec<u32> = blocks.iter().map(on_circle).collect();
        for block in blocks.iter_mut().filter(|block| block.minutes == 0) {
            let next = starts.get(starts.partition_point(|&start| start <= on_circle(block)));
            block.minutes = next.map_or(starts[0] + DAY_MINUTES, |&next| next) - on_circle(block);
        }
        let stretches = self.sweep(&blocks);
        let gap = (is_whole && !stretches.is_empty()).then_some(Gaps { span, stretches });
        blocks.sort_by_key(|block| block.start);
        Timetable { blocks: blocks.into(), gap }
    }

    /// Two blocks with the same start time overlap, and that is reported in place of their ids.
    fn check_block_ids(&mut self, slots: &[Slot]) {
        let mut ids: BTreeSet<&Name> =
            slots.iter().filter(|slot| slot.id_span.is_none()).map(|slot| &slot.block.id).collect();
        for Slot { block, id_span } in slots {
            if let Some(span) = id_span.filter(|_| !ids.insert(&block.id)) {
                self.report.duplicate(span, "block of this schedule", &block.id);
            }
        }
    }

    /// Reports overlaps and gives gaps. It goes round from a day on, so that yesterday's end is a number too.
    fn sweep(&mut self, blocks: &[Block]) -> Vec<(Range<u32>, bool)> {
        let end = |block: &Block| on_circle(block) + block.minutes;
        let Some(mut furthest) = blocks.iter().max_by_key(|block| end(block)) else {
            return vec![(0..DAY_MINUTES, false)];
        };
        let (mut covered, mut gaps, mut clashes) = (end(furthest), Vec::new(), BTreeSet::new());
        for block in blocks {
            let (start, until) = (on_circle(block) + DAY_MINUTES, end(block) + DAY_MINUTES);
            if start > covered {
                let allows = |block: &Block| self.report.allowances.covers(Code::Gap, block.span);
                gaps.push((covered..start, allows(furthest) || allows(block)));
            } else if start < covered
                && clashes.insert((block.span.min(furthest.span), block.span.max(furthest.span)))
            {
                let stretch = self.stretch(start, covered.min(until));
                let message = format!("blocks `{}` and `{}` both cover {stretch}", furthest.id, block.id);
                let help = if on_circle(furthest) == on_circle(block) {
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

    fn stretch(&self, from: u32, to: u32) -> String {
        if to - from == DAY_MINUTES {
            return "the whole day".into();
        }
        format!("{} to {}", self.clock(from), self.clock(to))
    }

    fn clock(&self, minute: u32) -> ClockTime {
        ClockTime::from_minutes((minute + (self.town.calendar.day_start.0 / MINUTE) as u32) % DAY_MINUTES)
    }

    /// A gap is an error where the whole day was promised. `owner` names the schedule.
    pub fn refuse_gaps(&mut self, gaps: &Gaps, owner: &str) {
        let stretches: Vec<_> = gaps.stretches.iter().map(|(stretch, _)| stretch.clone()).collect();
        let mut finding = self.gap_finding(gaps.span, &stretches, owner);
        finding.message += ", but the schedule must cover the full day";
        self.report.add(Finding { severity: Severity::Error, ..finding });
    }

    /// Leaves out those that are allowed, and those that a higher source among `hers` always fills.
    pub fn warn_of_gaps(&mut self, gaps: &Gaps, owner: &str, hers: &[Arc<Schedule>]) {
        let is_felt = |(stretch, is_allowed): &&(Range<u32>, bool)| {
            !is_allowed && !stretch.clone().all(|minute| is_always_filled(minute, hers))
        };
        let felt: Vec<_> =
            gaps.stretches.iter().filter(is_felt).map(|(stretch, _)| stretch.clone()).collect();
        if !felt.is_empty() {
            let finding = self.gap_finding(gaps.span, &felt, owner);
            self.report.add(finding);
        }
    }

    fn gap_finding(&self, span: Span, stretches: &[Range<u32>], owner: &str) -> Finding {
        let minutes: usize = stretches.iter().map(Range::len).sum();
        let times: Vec<String> = stretches.iter().map(|gap| self.stretch(gap.start, gap.end)).collect();
        let unit = if minutes == 1 { "minute" } else { "minutes" };
        let message = format!("no block covers {} ({minutes} {unit}) in {owner}", times.join(" or "));
        Finding::new(Code::Gap, span, message)
            .help("add a block, or leave out a `to` so that its block runs to the next".to_owned())
    }
}

/// Whether some source above the routine has a schedule for every day, and each of them has this minute.
fn is_always_filled(minute: u32, schedules: &[Arc<Schedule>]) -> bool {
    let has_it = |block: &Block| (minute + DAY_MINUTES - on_circle(block)) % DAY_MINUTES < block.minutes;
    [Source::Calendar, Source::Work].into_iter().any(|source| {
        let own = schedules.iter().filter(|schedule| schedule.source == source);
        own.take_while(|schedule| schedule.blocks.iter().any(has_it)).any(|schedule| schedule.when.is_none())
    })
}

fn on_circle(block: &Block) -> u32 {
    block.start % DAY_MINUTES
}
