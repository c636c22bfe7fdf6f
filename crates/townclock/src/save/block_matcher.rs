//! Matches an NPC's saved blocks and schedules to those of content that a patch may have changed.
//!
//! An id alone is not enough. An unnamed block's id is its start time and an unnamed schedule's is its index,
//! so a harmless edit changes them, and may even give them to another. The matching is therefore greedy: pairs
//! are scored by what they have in common, the best are taken first, and no block is matched twice.

use std::cmp::Reverse;
use std::sync::Arc;

use super::fingerprint;
use super::records::{SavedInstance, SavedNpc, SavedSchedule};
use crate::content::{Block, Content, Schedule, Source};
use crate::plan::{ScheduleCandidate, candidates};
use crate::state::Entity;
use crate::time::{ClockTime, MINUTE, Moment};

/// A block, by its schedule and its index there.
pub(super) type BlockRef<'a> = (&'a Arc<Schedule>, u32);

pub(super) struct BlockMatcher<'a> {
    npc: &'a Entity,
    candidates: Vec<ScheduleCandidate<'a>>,
    saved: &'a SavedNpc,
    content_changed: bool,
    /// The match of each saved block instance.
    found: Vec<Option<BlockMatch<'a>>>,
}

#[derive(Clone, Copy)]
pub(super) struct BlockMatch<'a> {
    pub block: BlockRef<'a>,
    /// Whether its ids, places, activity and calls are all unchanged.
    pub is_intact: bool,
}

impl<'a> BlockMatcher<'a> {
    pub fn new(content: &'a Content, npc: &'a Entity, saved: &'a SavedNpc, content_changed: bool) -> Self {
        let mut own = Self {
            npc,
            candidates: candidates(content, npc).collect(),
            saved,
            content_changed,
            found: Vec::new(),
        };
        own.found = saved.instances.iter().map(|instance| own.intact(instance)).collect();
        if content_changed {
            own.pair_the_rest();
        }
        own
    }

    /// Returns the match of a saved block instance, or `None` if it has none or belongs to an override.
    pub fn block(&self, instance: usize) -> Option<BlockMatch<'a>> {
        self.found[instance]
    }

    /// Returns the schedule that now holds the saved one's blocks, or else the one with its id or fingerprint.
    pub fn schedule(&self, saved: &SavedSchedule) -> Option<&'a Arc<Schedule>> {
        let mut found = self.saved.instances.iter().zip(&self.found);
        let by_blocks =
            found.find_map(|(instance, found)| found.filter(|_| instance.schedule.as_deref() == Some(saved)));
        by_blocks.map(|found| found.block.0).or_else(|| self.same_schedule(saved))
    }

    /// Returns every block that could be this instance's. A block may have copies in schedules that do not
    /// apply today, and the save does not say which of them will apply.
    pub fn possible_matches(&self, instance: usize) -> impl Iterator<Item = BlockRef<'a>> {
        let own = self.found[instance];
        let is_copy = move |(schedule, index): BlockRef| {
            own.is_some_and(|BlockMatch { block: (own_schedule, own_index), .. }| {
                let [one, other] =
                    [&schedule.blocks[index as usize], &own_schedule.blocks[own_index as usize]];
                let overlaps =
                    one.start < other.start + other.minutes && other.start < one.start + one.minutes;
                overlaps && !Arc::ptr_eq(schedule, own_schedule)
            })
        };
        let may_match = move |&block: &BlockRef| match own {
            Some(own) if is_same(own.block, block) => true,
            Some(own) if own.is_intact => is_copy(block) && !self.is_taken(block),
            _ => !self.is_taken(block),
        };
        self.blocks().filter(may_match)
    }

    fn blocks(&self) -> impl Iterator<Item = BlockRef<'a>> {
        self.candidates
            .iter()
            .flat_map(|one| (0..one.schedule.blocks.len() as u32).map(|index| (one.schedule, index)))
    }

    fn is_taken(&self, block: BlockRef) -> bool {
        self.found.iter().flatten().any(|found| is_same(found.block, block))
    }

    fn of_its_kind(&self, saved: &SavedSchedule) -> impl Iterator<Item = &'a Arc<Schedule>> + Clone {
        let kind = (saved.is_event, Source::ALL[saved.source as usize]);
        self.candidates
            .iter()
            .filter(move |one| (one.is_event, one.schedule.source) == kind)
            .map(|one| one.schedule)
    }

    /// Finds a schedule by both id and fingerprint, or else by fingerprint, or else by id.
    fn same_schedule(&self, saved: &SavedSchedule) -> Option<&'a Arc<Schedule>> {
        let has_its_fingerprint = |schedule: &&Arc<Schedule>| {
            !self.content_changed || fingerprint::of_schedule(schedule) == saved.likeness
        };
        let by_id = self.of_its_kind(saved).find(|schedule| *schedule.id == saved.id);
        let by_fingerprint =
            || self.of_its_kind(saved).filter(|_| self.content_changed).find(has_its_fingerprint);
        by_id.filter(has_its_fingerprint).or_else(by_fingerprint).or(by_id)
    }

    fn intact(&self, instance: &SavedInstance) -> Option<BlockMatch<'a>> {
        let saved = instance.schedule.as_ref()?;
        let schedule = self.same_schedule(saved).filter(|schedule| *schedule.id == saved.id)?;
        let index = schedule.blocks.iter().position(|block| *block.id == **instance.block)?;
        let is_intact =
            !self.content_changed || fingerprint::of_block(&schedule.blocks[index]) == instance.likeness;
        is_intact.then_some(BlockMatch { block: (schedule, index as u32), is_intact })
    }

    /// Matches the instances whose block has changed, best score first.
    fn pair_the_rest(&mut self) {
        let (instances, mut pairs) = (&self.saved.instances, Vec::new());
        for instance in (0..instances.len()).filter(|&instance| self.found[instance].is_none()) {
            let Some(schedule) = &instances[instance].schedule else { continue };
            let same_schedule = self.same_schedule(schedule);
            pairs
                .extend(self.blocks().filter_map(|block| {
                    Some((self.score(instance, same_schedule, block)?, instance, block))
                }));
        }
        pairs.sort_by_key(|&(score, ..)| Reverse(score));
        for (_, instance, block) in pairs {
            if self.found[instance].is_none() && !self.is_taken(block) {
                let of_that_block = instances
                    .iter()
                    .zip(&mut self.found)
                    .filter(|(other, _)| is_of_one_block(other, &instances[instance]));
                of_that_block.for_each(|(_, found)| *found = Some(BlockMatch { block, is_intact: false }));
            }
        }
    }

    /// Lists what a block has in common with a saved one, most important first. Returns `None` if that is too
    /// little.
    fn score(
        &self,
        instance: usize,
        same_schedule: Option<&Arc<Schedule>>,
        (schedule, index): BlockRef,
    ) -> Option<[bool; 10]> {
        let (saved, block) = (&self.saved.instances[instance], &schedule.blocks[index as usize]);
        let is_in_same_schedule =
            same_schedule.is_some_and(|same_schedule| Arc::ptr_eq(same_schedule, schedule));
        let (has_its_id, has_its_fingerprint) =
            (*block.id == **saved.block, fingerprint::of_block(block) == saved.likeness);
        let has_its_name = has_its_id && is_in_same_schedule && saved.block.parse::<ClockTime>().is_err();
        let has_activity_or_calls = block.activity.is_some() || block.calls().next().is_some();
        let does_the_same =
            has_activity_or_calls && (has_its_fingerprint || self.has_only_moved(instance, block));
        let has_its_effect = self.has_its_effect(instance, block);
        let is_in_its_place = is_in_same_schedule
            && has_its_id
            && self.places(instance).any(|label| {
                block
                    .at
                    .iter()
                    .filter_map(|location| self.npc.place(location))
                    .any(|place| *place.label == *label)
            });
        let has_its_source =
            saved.schedule.as_ref().is_some_and(|own| Source::ALL[own.source as usize] == schedule.source);
        let due = Moment::start_of_day(saved.day).0 + i64::from(block.start) * MINUTE;
        let has_its_start = due.abs_diff(saved.due) <= u64::from(block.jitter) * MINUTE as u64;
        (does_the_same || has_its_effect || is_in_same_schedule && (has_its_id || has_its_fingerprint))
            .then_some([
                has_its_name,
                has_activity_or_calls && has_its_fingerprint,
                is_in_its_place,
                does_the_same,
                has_its_effect,
                is_in_same_schedule,
                has_its_source,
                has_its_fingerprint,
                has_its_id,
                has_its_start,
            ])
    }

    /// Whether the block would have the saved fingerprint if it were at the saved place.
    fn has_only_moved(&self, instance: usize, block: &Block) -> bool {
        self.places(instance).any(|place| {
            fingerprint::of_block_at(block, [place].into_iter()) == self.saved.instances[instance].likeness
        })
    }

    /// Returns the places to which a saved block instance sent the NPC.
    fn places(&self, instance: usize) -> impl Iterator<Item = &'a str> {
        let steps = self.saved.day.iter().flat_map(|day| &day.steps);
        steps
            .filter(move |step| step.instance == Some(instance as u32))
            .filter_map(|step| step.place.as_ref().map(|label| label.as_str()))
    }

    fn has_its_effect(&self, instance: usize, block: &Block) -> bool {
        let mut delivered =
            self.saved.delivered.iter().flatten().filter(|done| done.instance as usize == instance);
        delivered.any(|done| {
            block.calls().any(|call| (&*call.group, &*call.method) == (&done.group, &done.method))
        })
    }
}

fn is_same((one, index): BlockRef, (other, other_index): BlockRef) -> bool {
    Arc::ptr_eq(one, other) && index == other_index
}

fn is_of_one_block(one: &SavedInstance, other: &SavedInstance) -> bool {
    (&one.schedule, &one.block) == (&other.schedule, &other.block)
}
