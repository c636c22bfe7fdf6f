//! Blocks with other times than their files give, with which a remedy is tested before it is advised.

use std::sync::Arc;

use crate::author::TimeWriter;
use crate::content::{BeatOverride, Block, OverrideDef, Schedule};
use crate::state::{BlockInstance, Origin};
use crate::time::{DAY_MINUTES, MINUTE};

/// The lists of blocks that a remedy has changed.
#[derive(Default)]
pub(crate) struct Retiming(pub Vec<Retimed>);

/// One list of blocks. An override with no times keeps its `minutes` in its one block.
pub(crate) struct Retimed {
    /// Holds the blocks as they are written.
    pub origin: Origin,
    pub blocks: Arc<[Block]>,
}

impl Retimed {
    /// A command has no end of its own, so it must still last until the next.
    pub fn can_be_written(&self) -> bool {
        let meets_next = |block: &Block| self.blocks.iter().any(|next| room_between(block, next) == 0);
        !self.origin.is_open_ended() || self.blocks.iter().all(meets_next)
    }

    /// Asks for the edits that make this change. An error says why it must be made by hand.
    pub fn write(&self, writer: &mut TimeWriter) -> Result<(), String> {
        match &self.origin {
            Origin::Schedule(schedule) => writer.retime(Some(schedule.span), &schedule.blocks, &self.blocks),
            origin if is_timed(origin) => writer.retime(None, origin.blocks(), &self.blocks),
            _ => writer.set_number(self.blocks[0].span, "minutes", self.blocks[0].minutes),
        }
    }
}

impl Retiming {
    fn find(&self, blocks: &[Block]) -> Option<usize> {
        self.0
            .iter()
            .position(|one| [one.origin.blocks(), &one.blocks].iter().any(|&own| std::ptr::eq(own, blocks)))
    }

    pub fn schedule(&self, schedule: &Arc<Schedule>) -> Arc<Schedule> {
        let Some(index) = self.find(&schedule.blocks) else { return schedule.clone() };
        let (id, when, blocks) = (schedule.id.clone(), schedule.when.clone(), self.0[index].blocks.clone());
        Arc::new(Schedule { id, when, blocks, ..**schedule })
    }

    /// Returns the changed override, or `None` if it is as written.
    pub fn beat_override(&self, given: &BeatOverride) -> Option<BeatOverride> {
        let blocks = self.0[self.find(&given.what.blocks)?].blocks.clone();
        let OverrideDef { daily, ref json, .. } = *given.what;
        let minutes = if daily { given.minutes } else { Some(blocks[0].minutes) };
        let what = Arc::new(OverrideDef { blocks, daily, json: json.clone() });
        Some(BeatOverride { npc: given.npc.clone(), what, minutes })
    }

    /// Moves a block's start. The block before it is shortened to make room, or follows if the two touch. Returns
    /// `None` if a block would be left no time.
    pub fn move_start(&mut self, instance: &BlockInstance, by: i64) -> Option<()> {
        self.change(instance, |blocks, own| {
            is_timed(&instance.origin).then_some(())?;
            let before = nearest(blocks, own, |other| room_between(other, &blocks[own]));
            if let Some((room, before)) = before.filter(|&(room, _)| room == 0 || room + by < 0) {
                lengthen(&mut blocks[before], room + by)?;
            }
            postpone(&mut blocks[own], by)
        })
    }

    /// Moves a block's end. The block after it is shortened to make room.
    pub fn move_end(&mut self, instance: &BlockInstance, by: i64) -> Option<()> {
        self.change(instance, |blocks, own| {
            if let (Origin::Override(active), false) = (&instance.origin, is_timed(&instance.origin)) {
                let minutes = u32::try_from((active.until.0 - active.from.0) / MINUTE + by).ok();
                blocks[own].minutes = minutes.filter(|&minutes| minutes > 0)?;
                return Some(());
            }
            let after = nearest(blocks, own, |other| room_between(&blocks[own], other));
            if let Some((room, after)) = after.filter(|&(room, _)| room < by) {
                postpone(&mut blocks[after], by - room)?;
            }
            lengthen(&mut blocks[own], by)
        })
    }

    pub fn lower_jitter(&mut self, instance: &BlockInstance, by: i64) -> Option<()> {
        self.change(instance, |blocks, own| {
            is_timed(&instance.origin)
                .then(|| blocks[own].jitter = (i64::from(blocks[own].jitter) - by).max(0) as u32)
        })
    }

    fn change(
        &mut self,
        instance: &BlockInstance,
        edit: impl FnOnce(&mut [Block], usize) -> Option<()>,
    ) -> Option<()> {
        let known = self.find(instance.origin.blocks());
        let mut blocks = known.map_or(instance.origin.blocks(), |index| &self.0[index].blocks).to_vec();
        edit(&mut blocks, instance.index as usize)?;
        match known {
            Some(index) => self.0[index].blocks = blocks.into(),
            None => self.0.push(Retimed { origin: instance.origin.clone(), blocks: blocks.into() }),
        }
        Some(())
    }
}

/// Whether its blocks have times of their own.
pub(crate) fn is_timed(origin: &Origin) -> bool {
    !matches!(origin, Origin::Override(active) if !active.what.daily)
}

/// Returns the least `room` among the other blocks, and the index of that block.
fn nearest(blocks: &[Block], own: usize, room: impl Fn(&Block) -> i64) -> Option<(i64, usize)> {
    blocks.iter().map(room).zip(0..).filter(|&(_, index)| index != own).min()
}

fn room_between(first: &Block, second: &Block) -> i64 {
    (i64::from(second.start) - i64::from(first.start + first.minutes)).rem_euclid(DAY_MINUTES.into())
}

fn lengthen(block: &mut Block, by: i64) -> Option<()> {
    let minutes = u32::try_from(i64::from(block.minutes) + by).ok();
    block.minutes = minutes.filter(|minutes| (1..=DAY_MINUTES).contains(minutes))?;
    Some(())
}

/// Moves a block's start and keeps its end. It refuses to cross the rollover, since the block would then belong to
/// another day.
fn postpone(block: &mut Block, by: i64) -> Option<()> {
    let start = u32::try_from(i64::from(block.start) + by).ok();
    block.start = start.filter(|start| start / DAY_MINUTES == block.start / DAY_MINUTES)?;
    lengthen(block, -by)
}
