//! NPCs, blocks and times in a designer's words.

use std::sync::Arc;

use crate::content::Schedule;
use crate::inspect::proof::Prover;
use crate::inspect::proof::simulate::outcome::Time;
use crate::state::{BlockInstance, EntityIx, Origin};
use crate::time::{DAY, MINUTE, Moment};

impl Prover<'_> {
    pub fn name(&self, npc: EntityIx) -> &str {
        let def = &self.logic.entities[npc].def;
        def.name.as_ref().unwrap_or(&def.id)
    }

    pub fn clock(&self, time: Time) -> String {
        self.content.calendar.format_time(Moment(time.rem_euclid(DAY) / MINUTE * MINUTE))
    }

    /// As [`clock`](Self::clock), but says so if the time is on another game day.
    pub fn day_and_clock(&self, time: Time) -> String {
        let day = match time {
            ..0 => " the day before",
            DAY.. => " the next day",
            _ => "",
        };
        self.clock(time) + day
    }

    /// The time at which a schedule's first block starts.
    pub fn start_of(&self, schedule: &Schedule) -> String {
        self.clock(schedule.blocks.first().map_or(0, |block| Time::from(block.start) * MINUTE))
    }

    /// Names the schedule, the event or the beat that a block of hers belongs to.
    pub fn origin_words(&self, npc: EntityIx, instance: &BlockInstance) -> String {
        let schedule = match &instance.origin {
            Origin::Schedule(schedule) => schedule,
            Origin::Override(active) => {
                return format!("beat `{}`", active.beat.as_deref().unwrap_or_default());
            }
        };
        let own = self.logic.entities[npc].def.npc.as_ref().map_or(&[][..], |npc| &npc.schedules);
        let has_its_blocks = |other: &&Arc<Schedule>| Arc::ptr_eq(&other.blocks, &schedule.blocks);
        // Her schedules that `use` one routine are proved as one.
        let is_shared = own.iter().filter(has_its_blocks).count() > 1;
        match self.content.routines.values().filter(|_| is_shared).find(has_its_blocks) {
            Some(routine) => format!("routine `{}`", routine.id),
            None if schedule.is_meeting() => format!("meeting `{}`", schedule.id),
            None if own.iter().any(|other| other.span == schedule.span) => {
                format!("schedule `{}`", schedule.id)
            }
            None => format!("event `{}`", schedule.id),
        }
    }
}

/// Names a block as `day` does, by its schedule or its beat and its own id.
pub(crate) fn block_label(instance: &BlockInstance) -> String {
    let owner = match &instance.origin {
        Origin::Schedule(schedule) => Some(&schedule.id),
        Origin::Override(active) => active.beat.as_ref(),
    };
    let id = Some(&instance.block().id).filter(|id| !id.is_empty() && instance.block().meeting.is_none());
    Vec::from_iter(owner.into_iter().chain(id).map(|id| &**id)).join("/")
}
