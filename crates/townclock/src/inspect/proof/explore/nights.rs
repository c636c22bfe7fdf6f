//! Which of yesterday's schedules run on into today. They are judged by today's facts, so they need not be the ones
//! that she followed yesterday.

use std::sync::Arc;

use super::selections::{ScheduleLists, Selections, add_list, give_same_day};
use crate::content::Schedule;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::simulate::carryover::PlainNight;
use crate::inspect::proof::simulate::simulator::are_alike;
use crate::inspect::scenario::RelativeDay;
use crate::plan::Picked;
use crate::state::EntityIx;

/// The lists of yesterday's schedules that can go with each node. Most of an NPC's nodes share them.
#[derive(Default)]
pub(crate) struct Nights {
    /// For each of her schedules, the cases in which it holds for yesterday.
    holding: Vec<Set>,
    /// For each of them, its plain night block and when that ends.
    plain: Vec<Option<(PlainNight, u32)>>,
    /// Caches an index in `lists`, by the schedules picked at yesterday's dawn and her night block.
    known: Vec<(Picked, Option<PlainNight>, usize)>,
    pub lists: Vec<ScheduleLists>,
}

impl Prover<'_> {
    /// The first lists are a new game's, whose yesterday is the day before day 1.
    pub fn nights(&mut self, npc: EntityIx, selections: &Selections) -> Nights {
        let (content, holding) = (self.content, self.holding_at(npc, RelativeDay::Yesterday, 0));
        let listed = Vec::from_iter(
            selections.candidates.iter().map(|one| &one.schedule).zip(holding.iter().copied()),
        );
        let opening = self.lists(&listed, Set::ALL, |one, other| give_same_day(content, one, other));
        let entity = &self.logic.entities[npc];
        let plain =
            selections.candidates.iter().map(|one| PlainNight::of(content, entity, &one.schedule)).collect();
        Nights { holding, plain, known: Vec::new(), lists: vec![opening] }
    }

    /// Returns the index of the lists that can follow the day last compiled.
    pub fn nights_after(
        &mut self,
        npc: EntityIx,
        selections: &Selections,
        nights: &mut Nights,
        plain_night: Option<&PlainNight>,
    ) -> usize {
        // A night block that only one schedule has makes no two lists alike.
        let is_shared = |own: &&PlainNight| {
            nights.plain.iter().flatten().filter(|(other, _)| other == *own).nth(1).is_some()
        };
        let (decided, plain_night) =
            (&self.simulator.plans[npc].picks.at_dawn, plain_night.filter(is_shared));
        let is_known = |(other, its_night, _): &&(Picked, Option<PlainNight>, usize)| {
            its_night.as_ref() == plain_night && are_alike(other, decided, |_, _| false)
        };
        if let Some(&(_, _, index)) = nights.known.iter().find(is_known) {
            return index;
        }
        let (content, entity, decided) = (self.content, self.logic.entities[npc].clone(), decided.clone());
        let listed =
            selections.candidates.iter().zip(&nights.holding).map(|(one, &holds)| match &one.schedule {
                schedule if !schedule.at_dawn => (schedule, holds),
                schedule if decided.iter().any(|other| Arc::ptr_eq(other, schedule)) => (schedule, Set::ALL),
                schedule => (schedule, Set::NONE),
            });
        let has_a_say =
            |(schedule, _): &(&Arc<Schedule>, Set)| !schedule.partial || schedule.has_night_block();
        let listed = Vec::from_iter(listed.filter(has_a_say));
        // Night blocks that keep her where she is differ only in how long they last.
        let as_plain_night = |schedule: &Schedule| {
            PlainNight::of(content, &entity, schedule).filter(|(own, _)| Some(own) == plain_night)
        };
        let alike = |one: &Schedule, other: &Schedule| {
            give_same_day(content, one, other)
                || !one.has_night_block() && !other.has_night_block()
                || as_plain_night(one).is_some_and(|own| Some(own) == as_plain_night(other))
        };
        let mut lists = ScheduleLists::new();
        for (mut list, set) in self.lists(&listed, Set::ALL, alike) {
            list.retain(|schedule| schedule.has_night_block());
            add_list(&mut self.logic.sets, &mut lists, (list, set), alike);
        }
        let is_same = |other: &ScheduleLists| {
            other.len() == lists.len()
                && other.iter().zip(&lists).all(|(a, b)| a.1 == b.1 && are_alike(&a.0, &b.0, alike))
        };
        let of_this_night = nights.known.iter().filter(|(_, its_night, _)| its_night.as_ref() == plain_night);
        let index = of_this_night
            .map(|known| known.2)
            .find(|&index| is_same(&nights.lists[index]))
            .unwrap_or(nights.lists.len());
        nights.lists.extend((index == nights.lists.len()).then_some(lists));
        nights.known.push((decided, plain_night.cloned(), index));
        index
    }
}
