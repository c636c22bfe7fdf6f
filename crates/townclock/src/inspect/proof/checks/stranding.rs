//! Beats that shut a door in mid-day. Days are compiled with their doors as they stand from dawn, so this
//! looks at her schedules alone: where one may have her as the door shuts, and where the next sends her.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::content::{Beat, BeatId, Block, Condition, Content, Place, Schedule, Subject, Timing, Value};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::logic::ConditionScope;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::explore::selections::ScheduleCases;
use crate::inspect::scenario::turning_minutes;
use crate::space::{PortalId, RouteScope, RoutingState};
use crate::state::EntityIx;
use crate::text::{Code, Finding};
use crate::time::{DAY_MINUTES, MINUTE};

/// A beat's firing or its end, where that can come after dawn and some door reads what it changes.
pub(crate) struct DoorEvent<'a> {
    id: BeatId,
    beat: &'a Beat,
    is_end: bool,
    trigger: &'a Condition,
    /// When in the day it can come.
    minutes: RangeInclusive<u32>,
    doors: Vec<PortalId>,
}

impl<'a> Prover<'a> {
    pub fn door_events(&self) -> Vec<DoorEvent<'a>> {
        let (content, mut door_events): (&'a Content, _) = (self.content, Vec::new());
        for (id, beat) in (0..).map(BeatId).zip(&content.story) {
            for (is_end, trigger) in
                [(false, &beat.when)].into_iter().chain(beat.until.iter().map(|until| (true, until)))
            {
                let mut event =
                    DoorEvent { id, beat, is_end, trigger, minutes: minutes_of(trigger), doors: Vec::new() };
                let reads_it = |door: &&PortalId| {
                    let when = &content.doors[door.0 as usize].when;
                    let may_change = |leaf: &Condition| match leaf {
                        Condition::Test(Subject::OwnField(_), ..) => !beat.set.is_empty(),
                        _ => self.test_after(&event, leaf, None).is_some(),
                    };
                    when.iter().any(|when| when.has_leaf(may_change))
                };
                event.doors = self.locked.iter().filter(reads_it).copied().collect();
                door_events.extend((*event.minutes.end() > 0 && !event.doors.is_empty()).then_some(event));
            }
        }
        door_events
    }

    /// Returns a test's result after the event, if the event decides it.
    fn test_after(&self, event: &DoorEvent, leaf: &Condition, who: Option<EntityIx>) -> Option<bool> {
        let Condition::Test(subject, test, _) = leaf else { return None };
        let value: Value = match subject {
            Subject::BeatActive(id) if *id == event.id => (!event.is_end).into(),
            Subject::BeatFired(id) if *id == event.id && !event.is_end => true.into(),
            _ if event.is_end => return None,
            _ => {
                let var_ref = self.logic.var_ref(subject, who)?;
                event
                    .beat
                    .set
                    .iter()
                    .filter_map(|set| self.logic.target(set))
                    .find(|set| set.0 == var_ref)?
                    .1
                    .clone()
            }
        };
        Some(test.passes(&value))
    }

    /// The cases, as they stand before the event, in which a condition holds after it.
    fn holds_after(&mut self, event: &DoorEvent, condition: &Condition, npc: EntityIx) -> Set {
        let mut outcomes = Vec::new();
        condition.for_each_leaf(&mut |leaf| {
            outcomes.extend(
                self.test_after(event, leaf, Some(npc)).map(|holds| (std::ptr::from_ref(leaf), holds)),
            );
        });
        self.logic.fold(condition, true, &mut |logic, leaf, _| match outcomes
            .iter()
            .find(|(other, _)| std::ptr::eq(*other, leaf))
        {
            Some((_, true)) => Set::ALL,
            Some((_, false)) => Set::NONE,
            None => logic.leaf(leaf, ConditionScope { who: Some(npc), ..ConditionScope::default() }),
        })
    }

    pub fn report_stranding(&mut self, graph: &DayGraph, event: &DoorEvent) {
        let (npc, content) = (graph.npc, self.content);
        let dates = self.logic.at_some_minute(event.trigger);
        let dates = self.logic.sets.days_of(dates);
        let (mut shut, mut before, mut after) = (Vec::new(), Set::NONE, dates);
        for &door in &event.doors {
            let Some(when) = &content.doors[door.0 as usize].when else { continue };
            let (open, still_open) = (self.logic.is_open(door, npc), self.holds_after(event, when, npc));
            let sets = &mut self.logic.sets;
            let shuts = sets.minus(open, still_open);
            let shuts = sets.and(shuts, dates);
            if !shuts.is_empty() {
                shut.push(door);
                (before, after) = (sets.or(before, shuts), sets.minus(after, open));
            }
        }
        if shut.is_empty() {
            return;
        }
        let [earlier, later] = [before, after].map(|set| {
            let applies = |one: &&ScheduleCases| !self.logic.sets.and(one.would_win, set).is_empty();
            graph.selections.candidates.iter().filter(applies).map(|one| &*one.schedule).collect::<Vec<_>>()
        });
        let never_open = |door: &PortalId| self.logic.is_open(*door, npc).is_empty();
        let barred: Vec<PortalId> = self.locked.iter().copied().filter(never_open).collect();
        let closed = barred.iter().chain(&shut).copied().collect::<BTreeSet<_>>().into_iter().collect();
        let routing =
            [barred.into(), closed].map(|closed| RoutingState { closed, ..RoutingState::default() });
        // A schedule that holds with the door shut too has been compiled that way.
        let unproved = earlier.iter().filter(|one| !later.iter().any(|other| std::ptr::eq(**one, *other)));
        let found =
            unproved.into_iter().find_map(|schedule| self.cut_off(npc, event, schedule, &later, &routing));
        let (key, id) = ((Code::Stranded, event.beat.span, None), self.logic.entities[npc].id());
        let Some([from, to]) = found.filter(|_| self.causes.is_worst(&key, id, 0)) else { return };
        shut.retain(|&door| {
            self.simulator.router.portals(&from.at, &to.at, &routing[0]).any(|used| used == door)
        });
        let time = match event.minutes.clone().into_inner() {
            (first, last) if first == last => format!("at {}", self.clock(i64::from(first) * MINUTE)),
            _ => "in mid-day".into(),
        };
        let message = format!(
            "{}beat `{}` can shut {} {time}, and leave {} at {} with no way to {}",
            if event.is_end { "the end of " } else { "" },
            event.beat.id,
            self.portal_words(&shut),
            self.name(npc),
            from.label,
            to.label
        );
        let help = "add another way back, have it happen when nobody is there, or put `\"allow\": \"stranded\"` on the beat";
        let finding = Finding::new(key.0, key.1, message).help(help.to_owned());
        self.causes.tell(key, Finding { npc: Some(id.clone()), ..finding }, None, 0);
    }

    /// Finds a place where a schedule may have her at the event, and one that she then needs and can no longer reach.
    fn cut_off(
        &self,
        npc: EntityIx,
        event: &DoorEvent,
        schedule: &Schedule,
        later: &[&Schedule],
        [open, shut]: &[RoutingState; 2],
    ) -> Option<[Arc<Place>; 2]> {
        let (entity, router) = (&self.logic.entities[npc], &self.simulator.router);
        let allows = |span| self.is_allowed(Code::Stranded, span, npc, None);
        let pace =
            entity.def.npc.as_ref().filter(|_| !allows(event.beat.span) && !allows(schedule.span))?.speed;
        let next = later.iter().copied().chain(schedule.at_dawn.then_some(schedule));
        let needed: Vec<_> = next.flat_map(|one| one.blocks.iter()).flat_map(Block::locations).collect();
        for block in schedule.blocks.iter().filter(|block| !allows(block.span)) {
            for from in block.locations().filter_map(|at| entity.place(at)) {
                let is_lost = |to: &&Arc<Place>| {
                    !router.reaches(&from.at, &to.at, shut)
                        && router.length(&from.at, &to.at, open, RouteScope::Anywhere).is_some_and(|length| {
                            let walk = block.speed.unwrap_or(pace).time_for(length) / MINUTE + 1;
                            is_about(block, walk, &event.minutes)
                        })
                };
                if let Some(to) = needed.iter().filter_map(|at| entity.place(at)).find(is_lost) {
                    return Some([from.clone(), to.clone()]);
                }
            }
        }
        None
    }
}

/// Whether a block, with the walks to it and from it, takes any of these minutes.
fn is_about(block: &Block, walk: i64, minutes: &RangeInclusive<u32>) -> bool {
    let early = i64::from(block.jitter) + if block.timing == Timing::Arrive { walk } else { 0 };
    let (from, to) = (i64::from(block.start) - early, i64::from(block.start + block.minutes) + walk);
    let shifts = [-1, 0, 1].map(|days| days * i64::from(DAY_MINUTES));
    shifts
        .iter()
        .any(|shift| from < i64::from(*minutes.end()) + shift && i64::from(*minutes.start()) + shift < to)
}

/// Returns the minutes at which a condition can come true. One that reads only the calendar and the clock does so at
/// its first minute. Any other may at any minute that the clock allows.
fn minutes_of(trigger: &Condition) -> RangeInclusive<u32> {
    let may_hold = |minute: u32| {
        let by_the_clock = |leaf: &Condition| match leaf {
            Condition::Time(from, to, _) => Some((*from..*to).contains(&minute)),
            _ => None,
        };
        trigger.settled_by(&by_the_clock) != Some(false)
    };
    let turning = turning_minutes(trigger);
    let first = turning.iter().copied().find(|&minute| may_hold(minute)).unwrap_or(0);
    let is_foreseen = !trigger.has_leaf(|leaf| {
        use Subject::{DayOfSeason, Season, Weekday, Year};
        matches!(leaf, Condition::Test(subject, ..) if !matches!(subject, Season | Weekday | DayOfSeason | Year))
    });
    let ends = turning.iter().skip(1).chain([&DAY_MINUTES]);
    let last = turning.iter().zip(ends).filter(|(from, _)| may_hold(**from)).map(|(_, to)| to - 1).last();
    first..=last.filter(|_| !is_foreseen).unwrap_or(first)
}
