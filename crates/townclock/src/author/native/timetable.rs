//! Lays blocks on the circle of a day's minutes, and finds overlaps and gaps.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Reader;
use crate::content::Block;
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
    pub gap: Option<Finding>,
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
        let gaps = self.sweep(&blocks);
        let gap = (is_whole && !gaps.is_empty()).then(|| {
            let minutes: u32 = gaps.iter().map(|(from, to)| to - from).sum();
            let stretches: Vec<String> = gaps.iter().map(|&(from, to)| self.stretch(from, to)).collect();
            let unit = if minutes == 1 { "minute" } else { "minutes" };
            let message = format!("no block covers {} ({minutes} {unit})", stretches.join(" or "));
            Finding::new(Code::Gap, span, message)
                .help("add a block, or leave out a `to` so that its block runs to the next".to_owned())
        });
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
    fn sweep(&mut self, blocks: &[Block]) -> Vec<(u32, u32)> {
        let end = |block: &Block| on_circle(block) + block.minutes;
        let Some(mut furthest) = blocks.iter().max_by_key(|block| end(block)) else {
            return vec![(0, DAY_MINUTES)];
        };
        let (mut covered, mut gaps, mut clashes) = (end(furthest), Vec::new(), BTreeSet::new());
        for block in blocks {
            let (start, until) = (on_circle(block) + DAY_MINUTES, end(block) + DAY_MINUTES);
            if start > covered {
                gaps.push((covered, start));
            } else if start < covered
                && clashes.insert((block.span.min(furthest.span), block.span.max(furthest.span)))
            {
                let stretch = self.stretch(start, covered.min(until));
                let message = format!("blocks `{}` and `{}` both cover {stretch}", furthest.id, block.id);
                self.report.add(Finding::new(Code::Overlap, block.span, message));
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
        let day_start = (self.town.calendar.day_start.0 / MINUTE) as u32;
        let clock = |minute: u32| ClockTime::from_minutes((minute + day_start) % DAY_MINUTES);
        format!("{} to {}", clock(from), clock(to))
    }

    /// A gap is an error where the whole day was promised.
    pub fn report_gap(&mut self, gap: Option<&Finding>, is_full_day: bool) {
        let Some(mut gap) = gap.cloned() else { return };
        if is_full_day {
            gap.severity = Severity::Error;
            gap.message += ", but the schedule must cover the full day";
        }
        self.report.add(gap);
    }
}

fn on_circle(block: &Block) -> u32 {
    block.start % DAY_MINUTES
}
