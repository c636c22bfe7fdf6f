//! Beats that shut a door or raise a wall in mid-day. Days are compiled with their doors as they stand from dawn, so this
//! looks at her schedules alone: where one may have her as the door shuts, and where the next sends her.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::content::{Beat, BeatId, Block, Condition, Content, Place, Schedule, Subject, Timing, Value};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::locks::Gate;
use crate::inspect::proof::cases::logic::ConditionScope;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::explore::selections::ScheduleCases;
use crate::inspect::scenario::turning_minutes;
use crate::space::{PortalId, RouteScope, RoutingState};
use crate::state::{EntityIx, HoursId};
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
    shutters: &'a [Shutter],
    /// The indexes of those that read it.
    readers: Vec<usize>,
}

/// A door or a wall, with the condition under which she can get past it at some hour.
pub(crate) struct Shutter {
    gate: Gate,
    open: Condition,
}

impl Shutter {
    pub fn all(content: &Content) -> Vec<Self> {
        let doors = (0..).map(PortalId).zip(content.doors.iter().zip(content.atlas.portals())).filter_map(
            |(id, (door, portal))| {
                // Hours that leave the way back open strand nobody.
                let timetable =
                    door.timetable.as_ref().filter(|timetable| portal.one_way || timetable.locks_in);
                let entries = timetable.and_then(|own| {
                    own.hours.iter().map(|entry| entry.when.clone()).collect::<Option<Vec<_>>>()
                });
                let parts = Vec::from_iter(
                    door.when
                        .clone()
                        .into_iter()
                        .chain(entries.filter(|all| !all.is_empty()).map(Condition::Any)),
                );
                (!parts.is_empty()).then_some(Self { gate: Gate::Door(id), open: Condition::All(parts) })
            },
        );
        let walls = content.walls.iter().enumerate();
        doors
            .chain(walls.map(|(index, wall)| Self {
                gate: Gate::Wall(index),
                open: Condition::Not(wall.when.clone().into()),
            }))
            .collect()
    }
}

impl<'a> Prover<'a> {
    pub fn door_events<'s>(&self, shutters: &'s [Shutter]) -> Vec<DoorEvent<'s>>
    where
        'a: 's,
    {
        let (content, mut door_events): (&'a Content, _) = (self.content, Vec::new());
        for (id, beat) in (0..).map(BeatId).zip(&content.story) {
            for (is_end, trigger) in
                [(false, &beat.when)].into_iter().chain(beat.until.iter().map(|until| (true, until)))
            {
                let mut event = DoorEvent {
                    id,
                    beat,
                    is_end,
                    trigger,
                    minutes: minutes_of(trigger),
                    shutters,
                    readers: Vec::new(),
                };
                let may_change = |leaf: &Condition| match leaf {
                    Condition::Test(Subject::OwnField(_), ..) => !beat.set.is_empty(),
                    _ => self.test_after(&event, leaf, None).is_some(),
                };
                event.readers =
                    (0..shutters.len()).filter(|&index| shutters[index].open.has_leaf(may_change)).collect();
                door_events.extend((*event.minutes.end() > 0 && !event.readers.is_empty()).then_some(event));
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
            // Days are compiled through each change of these.
            Subject::Fact(fact) if self.logic.clock_facts.0.contains_key(fact) => return None,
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
        let scope = ConditionScope { who: Some(npc), ..ConditionScope::default() };
        for Shutter { gate, open: when } in event.readers.iter().map(|&index| &event.shutters[index]) {
            let (open, still_open) = (self.logic.holds(when, scope), self.holds_after(event, when, npc));
            let sets = &mut self.logic.sets;
            let shuts = sets.minus(open, still_open);
            let shuts = sets.and(shuts, dates);
            if !shuts.is_empty() {
                shut.push(*gate);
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
        let never_open =
            event.shutters.iter().filter(|shutter| self.logic.holds(&shutter.open, scope).is_empty());
        let barred = BTreeSet::from_iter(never_open.map(|shutter| shutter.gate));
        let closed = barred.iter().chain(&shut).copied().collect();
        let routing = [barred, closed].map(|gates| Gate::routing(content, gates.into_iter()));
        // A schedule that holds with the door shut too has been compiled that way.
        let unproved = earlier.iter().filter(|one| !later.iter().any(|other| std::ptr::eq(**one, *other)));
        let found =
            unproved.into_iter().find_map(|schedule| self.cut_off(npc, event, schedule, &later, &routing));
        let (key, id) = ((Code::Stranded, event.beat.span, None), self.logic.entities[npc].id());
        let Some([from, to]) = found.filter(|_| self.causes.is_worst(&key, id, 0)) else { return };
        let mut on_her_way = Vec::new();
        self.simulator.note_gates([&from.at, &to.at], &routing[0], RouteScope::Anywhere, &mut on_her_way);
        shut.retain(|gate| on_her_way.contains(gate));
        let time = match event.minutes.clone().into_inner() {
            (first, last) if first == last => format!("at {}", self.clock(i64::from(first) * MINUTE)),
            _ => "in mid-day".into(),
        };
        let message = format!(
            "{}beat `{}` can {} {time}, and leave {} at {} with no way to {}",
            if event.is_end { "the end of " } else { "" },
            event.beat.id,
            self.shutting_words(&shut),
            self.name(npc),
            from.label,
            to.label
        );
        let help = "add another way back, have it happen when nobody is there, or put `\"allow\": \"stranded\"` on the beat";
        let finding = Finding::new(key.0, key.1, message).help(help.to_owned());
        self.causes.tell(key, Finding { npc: Some(id.clone()), ..finding }, None, 0);
    }

    fn shutting_words(&self, gates: &[Gate]) -> String {
        let (mut doors, mut walls) = (Vec::new(), Vec::new());
        for gate in gates {
            match *gate {
                Gate::Door(portal) | Gate::Hours(HoursId { portal, .. }) => doors.push(portal),
                Gate::Wall(wall) => walls.push(wall),
            }
        }
        let shuts = (!doors.is_empty()).then(|| format!("shut {}", self.portal_words(&doors)));
        let raises = (!walls.is_empty()).then(|| format!("raise {}", self.wall_words(&walls)));
        Vec::from_iter(shuts.into_iter().chain(raises)).join(" and ")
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
