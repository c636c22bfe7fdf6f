//! Keeps out of the findings whatever a stand-in for a left-out schedule brings about.

use super::outcome::{DayFault, DayFaultKind, Time};
use super::simulator::Simulator;
use crate::content::Timing;
use crate::plan::Step;
use crate::state::{BlockInstance, EntityIx};
use crate::time::MINUTE;

/// For so long after a stand-in, she may still be on her way to the block that it has put her at.
const LONGEST_WALK: Time = 120 * MINUTE;

fn is_stand_in(instance: &BlockInstance) -> bool {
    instance.block().is_left_out()
}

impl DayFault {
    fn rests_on_a_stand_in(&self) -> bool {
        let beside = self.kind.trip().into_iter().flat_map(|trip| trip.before.iter().chain(&trip.after));
        let rival = if let DayFaultKind::KeptAway { by, .. } = &self.kind { Some(by) } else { None };
        self.instance.iter().chain(beside).chain(rival).any(is_stand_in)
    }
}

impl Simulator<'_> {
    /// Whether a fault of her day may go once her errors are mended.
    pub fn may_be_a_stand_ins(&self, npc: EntityIx, fault: &DayFault) -> bool {
        fault.rests_on_a_stand_in() || self.begins_at_a_guess(npc, fault)
    }

    fn begins_at_a_guess(&self, npc: EntityIx, fault: &DayFault) -> bool {
        let (Some(trip), plan) = (fault.kind.trip(), &self.plans[npc]) else { return false };
        let blocks =
            plan.steps.iter().filter_map(|step| Some((self.time(step.start), step.instance.as_ref()?)));
        let appearances = blocks.clone().zip(blocks.skip(1)).filter(|((_, before), _)| is_stand_in(before));
        let last_night = plan.picks.yesterday.iter().any(|schedule| schedule.is_left_out()).then_some(0);
        let freed = appearances
            .map(|(_, (time, _))| time)
            .take_while(|&time| time <= trip.leaves)
            .last()
            .or(last_night);
        // If she has had the whole of the block before, in the same schedule, then either she gets there or that is at fault.
        let is_as_written = |freed| {
            trip.before.as_ref().zip(fault.instance.as_ref()).is_some_and(|(before, own)| {
                let is_whole = self.time(before.start) >= freed && own.block().timing != Timing::Arrive;
                is_whole && std::ptr::eq(before.origin.blocks(), own.origin.blocks())
            })
        };
        freed.is_some_and(|freed| trip.leaves - freed < LONGEST_WALK && !is_as_written(freed))
    }

    /// Whether a stand-in has any of her day.
    pub fn has_stand_in(&self, npc: EntityIx) -> bool {
        self.plans[npc].steps.iter().flat_map(|step| &step.instance).any(is_stand_in)
    }

    /// Whether a step of hers comes just before or after a stand-in, so that it is not known when it begins or ends.
    pub fn is_beside_a_stand_in(&self, npc: EntityIx, step: &Step) -> bool {
        let steps = &self.plans[npc].steps;
        let index = steps.partition_point(|other| other.start < step.start);
        let before = steps[..index].iter().rev().find_map(|other| other.instance.as_ref());
        let mut later = steps[index..].iter().filter(|other| other.start > step.start);
        before.into_iter().chain(later.next().and_then(|next| next.instance.as_ref())).any(is_stand_in)
    }
}
