//! The conditions that open and shut an NPC's way, as the proof splits cases by them.

use std::collections::BTreeSet;

use super::logic::{ConditionScope, Logic};
use super::sets::Set;
use crate::content::{Condition, Content};
use crate::inspect::scenario::{ClockFacts, RelativeDay};
use crate::plan::ConditionInput;
use crate::space::{PortalId, RoutingState};
use crate::state::{EntityIx, HoursId};
use crate::time::DAY_MINUTES;

/// Something that a condition can put in her way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Gate {
    Door(PortalId),
    /// It is shut while the wall of this index stands.
    Wall(usize),
    Hours(HoursId),
}

/// A gate during a part of the day in which it cannot change. That is the whole day, unless it reads a clock fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lock {
    pub gate: Gate,
    pub from: u32,
    pub to: u32,
}

impl Gate {
    /// Lists a town's gates in order.
    pub fn all(content: &Content) -> impl Iterator<Item = Self> {
        let doors = || (0..).map(PortalId).zip(&content.doors);
        let hours = doors().flat_map(|(portal, door)| {
            let entries = 0..door.timetable.as_ref().map_or(0, |timetable| timetable.hours.len() as u32);
            entries.flat_map(move |entry| {
                [-1, 0, 1].map(|days_later| Self::Hours(HoursId { portal, entry, days_later }))
            })
        });
        let all = doors()
            .map(|(portal, _)| Self::Door(portal))
            .chain((0..content.walls.len()).map(Self::Wall))
            .chain(hours);
        all.filter(|gate| gate.condition(content).is_some())
    }

    pub fn condition(self, content: &Content) -> Option<&Condition> {
        match self {
            Self::Door(portal) => content.door(portal).when.as_ref(),
            Self::Wall(wall) => Some(&content.walls[wall].when),
            Self::Hours(HoursId { portal, entry, .. }) => {
                content.door(portal).timetable.as_ref()?.hours[entry as usize].when.as_ref()
            }
        }
    }

    /// Its locks through the day. It has none if it has no condition.
    pub fn locks(self, content: &Content, clock_facts: &ClockFacts) -> Vec<Lock> {
        let minutes =
            self.condition(content).map_or_else(BTreeSet::new, |when| clock_facts.turning_minutes(when));
        let ends = minutes.iter().skip(1).chain([&DAY_MINUTES]);
        minutes.iter().zip(ends).map(|(&from, &to)| Lock { gate: self, from, to }).collect()
    }

    /// The routing state in which every door and wall is shut that can be for a whole day, by its lock or its hours.
    pub fn tightest_routing(content: &Content) -> RoutingState {
        Self::routing(content, BTreeSet::from_iter(Self::all(content).map(Self::whole_door)).into_iter())
    }

    /// The door, in place of an entry of its hours.
    pub fn whole_door(self) -> Self {
        if let Self::Hours(hours) = self { Self::Door(hours.portal) } else { self }
    }

    /// The routing state in which just these gates, which are in order, are shut.
    pub fn routing(content: &Content, shut: impl Iterator<Item = Self>) -> RoutingState {
        let (mut closed, mut blocked) = (Vec::new(), Vec::new());
        for gate in shut {
            match gate {
                Self::Door(portal) => closed.push(portal),
                Self::Wall(wall) => blocked.extend(&content.walls[wall].sites),
                Self::Hours(_) => {}
            }
        }
        RoutingState { closed: closed.into(), blocked: blocked.into_iter().collect() }
    }
}

impl Lock {
    /// Makes one day of the locks that are shut before a minute, and those that are shut from then on.
    pub fn joined_at(minute: u32, [before, after]: [&[Self]; 2]) -> Vec<Self> {
        let before = before.iter().map(|lock| Self { to: lock.to.min(minute), ..*lock });
        let after = after.iter().map(|lock| Self { from: lock.from.max(minute), ..*lock });
        let mut all = Vec::from_iter(before.chain(after).filter(|lock| lock.from < lock.to));
        all.sort();
        all
    }

    pub fn is_all_day(&self) -> bool {
        (self.from, self.to) == (0, DAY_MINUTES)
    }
}

impl Logic<'_> {
    /// The cases in which a lock lets her through.
    pub fn is_open(&mut self, lock: Lock, npc: EntityIx) -> Set {
        let Some(when) = lock.gate.condition(self.content) else { return Set::ALL };
        if let Some(&open) = self.open_locks.get(&lock) {
            return open;
        }
        let day = match lock.gate {
            Gate::Hours(HoursId { days_later: ..=-1, .. }) => RelativeDay::Yesterday,
            Gate::Hours(HoursId { days_later: 1.., .. }) => RelativeDay::Tomorrow,
            _ => RelativeDay::Today,
        };
        let scope = ConditionScope {
            who: Some(npc),
            minute: lock.from,
            day,
            knows_clock_facts: true,
            has_own_luck: false,
        };
        let holds = self.holds(when, scope);
        let open = if matches!(lock.gate, Gate::Wall(_)) { self.sets.not(holds) } else { holds };
        let mut is_personal = false;
        when.for_each_input(&mut |input| {
            is_personal |= matches!(input, ConditionInput::OwnTag | ConditionInput::OwnField)
        });
        if !is_personal && !self.sets.is_spent() {
            self.open_locks.insert(lock, open);
        }
        open
    }
}
