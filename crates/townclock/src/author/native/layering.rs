//! Lays lists of blocks over each other, for a schedule that is made of fragments.

use std::collections::BTreeSet;

use super::block_layout::{BlockLayout, TimedBlock, minute_of_day};
use super::reader::ContentReader;
use crate::content::{Block, Hook, Timing};
use crate::text::{Name, Span};
use crate::time::{ClockTime, DAY_MINUTES};

impl ContentReader<'_> {
    /// Each minute goes to the first of `layers` that has a block for it. `span` is the schedule's.
    pub(super) fn layered(&mut self, mut layers: Vec<Vec<Block>>, span: Span) -> BlockLayout {
        let (mut is_taken, mut ids, mut parts) = ([false; DAY_MINUTES as usize], BTreeSet::new(), Vec::new());
        for index in 0..layers.len() {
            let mut layer = std::mem::take(&mut layers[index]);
            end_at_lower_layers(&mut layer, &layers[index + 1..]);
            for block in &layer {
                let runs = take_free_minutes(block, &mut is_taken);
                for (number, &run) in runs.iter().enumerate() {
                    let id = unique_id(block, &mut ids);
                    let block = Block { id, ..part_of(block, run, number == 0, number + 1 == runs.len()) };
                    parts.push(Some(TimedBlock { block, id_span: None }));
                }
            }
        }
        self.lay_out(parts, span)
    }

    /// Moves blocks by so many minutes. One that goes by its start time goes by the new one.
    pub(super) fn shifted(&self, blocks: &[Block], minutes: i32) -> Vec<Block> {
        let moved = |block: &Block| {
            let start = block.start.saturating_add_signed(minutes + DAY_MINUTES as i32);
            // A block that is pushed past the rollover stays in its own day's night.
            let start = if (2 * DAY_MINUTES..3 * DAY_MINUTES).contains(&start) {
                start - DAY_MINUTES
            } else {
                start % DAY_MINUTES
            };
            let is_unnamed = minutes != 0 && block.id.parse::<ClockTime>().is_ok();
            let id = if is_unnamed { self.clock(start).to_string().into() } else { block.id.clone() };
            Block { id, start, ..block.clone() }
        };
        blocks.iter().map(moved).collect()
    }
}

/// A layer's last block, if it has no `to`, would run round the clock to its first and hide all that lies below. So it
/// ends where a lower block next starts.
fn end_at_lower_layers(layer: &mut [Block], lower: &[Vec<Block>]) {
    let Some(last) = layer.last_mut().filter(|last| last.is_open) else { return };
    let minutes_until =
        |other: &Block| (minute_of_day(other) + DAY_MINUTES - minute_of_day(last)) % DAY_MINUTES;
    let starts = lower.iter().flatten().map(minutes_until).filter(|&minutes| minutes > 0);
    last.minutes = starts.fold(last.minutes, u32::min);
}

/// Returns each run of the block's minutes that was free, as its first and its length.
fn take_free_minutes(block: &Block, is_taken: &mut [bool]) -> Vec<(u32, u32)> {
    let mut runs = Vec::<(u32, u32)>::new();
    for minute in block.start..block.start + block.minutes {
        if !std::mem::replace(&mut is_taken[(minute % DAY_MINUTES) as usize], true) {
            match runs.last_mut().filter(|(start, minutes)| start + minutes == minute) {
                Some((_, minutes)) => *minutes += 1,
                None => runs.push((minute, 1)),
            }
        }
    }
    runs
}

/// Of a block that is cut into parts, each effect is still delivered once.
fn part_of(block: &Block, (start, minutes): (u32, u32), is_first: bool, is_last: bool) -> Block {
    let hook = |hook: &Hook, has_effects: bool| {
        let calls = hook.calls.iter().filter(|call| has_effects || !call.is_effect()).cloned().collect();
        Hook { calls, ..hook.clone() }.into()
    };
    let mut part = Block {
        start: if start < 2 * DAY_MINUTES { start } else { start - DAY_MINUTES },
        minutes,
        is_open: block.is_open && start + minutes == block.start + block.minutes,
        on_start: hook(&block.on_start, is_first),
        on_arrive: hook(&block.on_arrive, is_first),
        on_end: hook(&block.on_end, is_last),
        ..block.clone()
    };
    // She comes from the block that lay over it, and must not leave that early.
    if start != block.start {
        (part.jitter, part.walk_from) = (0, None);
        part.timing = if block.timing == Timing::Arrive { Timing::Depart } else { block.timing };
    }
    part
}

fn unique_id(block: &Block, taken: &mut BTreeSet<Name>) -> Name {
    let (mut id, mut number) = (block.id.clone(), 1);
    while !taken.insert(id.clone()) {
        number += 1;
        id = format!("{}/{number}", block.written_id()).into();
    }
    id
}
