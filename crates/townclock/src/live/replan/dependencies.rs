//! An index from each fact, beat and field to what reads it, so that a change looks only at the NPCs whom it may
//! affect.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use crate::content::{
    Beat, BeatId, CalendarEvent, Condition, Content, Door, EntityDef, SharedWhereTest, Subject,
};
use crate::plan::ConditionInput;
use crate::state::{Entities, GameState};
use crate::text::Name;
use crate::time::{DAY_MINUTES, Moment};

#[derive(Clone, Debug, Default)]
pub(crate) struct DependencyIndex {
    /// The NPCs whose own schedules read any subject, grouped by all that they read. One that has been removed may linger here.
    groups: IndexMap<BTreeSet<Subject>, BTreeSet<Name>>,
    /// The indexes of the groups that read each subject.
    npcs: BTreeMap<Subject, Vec<usize>>,
    events: BTreeSet<Subject>,
    /// The subjects that locks and walls read.
    doors: BTreeSet<Subject>,
    /// Those of them whose change cannot be taken in as a detour.
    without_detours: BTreeSet<Subject>,
    /// The subjects that portals' hours read.
    hours: BTreeSet<Subject>,
    hours_read_own_fields: bool,
    beats: BTreeSet<Subject>,
    /// By the id of the entity that they ask after.
    where_tests: BTreeMap<Name, BTreeSet<SharedWhereTest>>,
    /// By minute of the day, the beats that have a `time` which starts or stops holding then.
    timed_beats: BTreeMap<u32, Vec<BeatId>>,
}

impl DependencyIndex {
    pub fn new(content: &Content, entities: &Entities) -> Self {
        let mut dependencies = Self::default();
        entities.iter().for_each(|(_, entity)| dependencies.add(&entity.def));
        dependencies.events = subjects(content.events.iter().flat_map(CalendarEvent::conditions));
        let doors = || content.doors.iter().map(Door::traits);
        let walls = || content.walls.iter().map(|wall| &wall.when);
        dependencies.doors = subjects(doors().filter_map(|door| door.lock).chain(walls()));
        dependencies.without_detours = subjects(
            doors().filter(|door| !door.allows_detours()).filter_map(|door| door.lock).chain(walls()),
        );
        let hours = || content.doors.iter().flat_map(|door| &door.timetable).flat_map(|own| own.conditions());
        dependencies.hours = subjects(hours());
        hours().for_each(|condition| {
            condition.for_each_input(&mut |input| {
                dependencies.hours_read_own_fields |= input == ConditionInput::OwnField
            });
        });
        dependencies.beats = subjects(content.story.iter().flat_map(conditions_of));
        let shared = [&dependencies.events, &dependencies.doors, &dependencies.hours, &dependencies.beats];
        dependencies.add_where_tests(&shared.into_iter().flatten().cloned().collect());
        for (id, beat) in (0..).map(BeatId).zip(&content.story) {
            let mut note = |leaf: &Condition| {
                if let Condition::Time(from, to, _) = *leaf {
                    [from, to]
                        .into_iter()
                        .for_each(|minute| dependencies.timed_beats.entry(minute).or_default().push(id));
                }
            };
            conditions_of(beat).for_each(|condition| condition.for_each_leaf(&mut note));
        }
        dependencies
    }

    pub fn add(&mut self, def: &EntityDef) {
        let schedules = def.npc.iter().flat_map(|npc| npc.schedules.iter());
        let read = subjects(schedules.filter_map(|schedule| schedule.traits().condition));
        if read.is_empty() {
            return;
        }
        if !self.groups.contains_key(&read) {
            self.add_where_tests(&read);
            read.iter()
                .for_each(|subject| self.npcs.entry(subject.clone()).or_default().push(self.groups.len()));
        }
        self.groups.entry(read).or_default().insert(def.id.clone());
    }

    fn add_where_tests(&mut self, subjects: &BTreeSet<Subject>) {
        for subject in subjects {
            if let Subject::Where(test) = subject {
                self.where_tests.entry(test.npc.clone()).or_default().insert(test.clone());
            }
        }
    }

    pub fn has_where_tests(&self) -> bool {
        !self.where_tests.is_empty()
    }

    /// The ids of the entities that `where` tests ask after.
    pub fn asked_after(&self) -> impl Iterator<Item = &Name> {
        self.where_tests.keys()
    }

    pub fn asks_after(&self, id: &str) -> bool {
        self.where_tests.contains_key(id)
    }

    pub fn where_tests_of(&self, id: &str) -> impl Iterator<Item = &SharedWhereTest> {
        self.where_tests.get(id).into_iter().flatten()
    }

    /// The ids of the NPCs whom `where` tests ask after or who ask. It is `None` if an event, a door or a beat asks.
    pub fn joined_by_where_tests(&self) -> Option<Vec<&Name>> {
        let mut ids = Vec::from_iter(self.asked_after());
        for subject in self.where_tests.values().flatten().cloned().map(Subject::Where) {
            let shared = [&self.events, &self.doors, &self.hours, &self.beats];
            (!shared.iter().any(|read| read.contains(&subject))).then_some(())?;
            ids.extend(self.npcs_reading(&subject));
        }
        Some(ids)
    }

    pub fn npcs_reading(&self, subject: &Subject) -> impl Iterator<Item = &Name> + use<'_> {
        self.npcs.get(subject).into_iter().flatten().flat_map(|&group| &self.groups[group])
    }

    pub fn an_event_reads(&self, subject: &Subject) -> bool {
        self.events.contains(subject)
    }

    pub fn a_door_reads(&self, subject: &Subject) -> bool {
        self.doors.contains(subject)
    }

    pub fn rules_out_detours(&self, subject: &Subject) -> bool {
        self.without_detours.contains(subject)
    }

    pub fn hours_read(&self, subject: &Subject) -> bool {
        self.hours.contains(subject)
    }

    pub fn hours_read_own_fields(&self) -> bool {
        self.hours_read_own_fields
    }

    /// Whether anyone's day may depend on it.
    pub fn a_day_reads(&self, subject: &Subject) -> bool {
        self.npcs.contains_key(subject)
            || self.an_event_reads(subject)
            || self.a_door_reads(subject)
            || self.hours_read(subject)
    }

    pub fn a_beat_reads(&self, subject: &Subject) -> bool {
        self.beats.contains(subject)
    }

    /// The next instant at which the clock alone can change a beat's condition: the rollover at latest.
    pub fn next_story_time(&self, now: Moment) -> Moment {
        let minute = self
            .timed_beats
            .range(now.minute_of_day() + 1..)
            .next()
            .map_or(DAY_MINUTES, |(&minute, _)| minute.min(DAY_MINUTES));
        Moment::start_of_day(now.day()).plus_minutes(minute.into())
    }

    /// Whether the clock, in reaching the present instant, may have given the story anything to do.
    pub fn is_story_due(&self, content: &Content, state: &GameState) -> bool {
        let mut timed = self.timed_beats.get(&state.now.minute_of_day()).into_iter().flatten();
        state.now == Moment::start_of_day(state.now.day())
            || state.scenario.is_some()
            || timed.any(|&beat| !state.is_at_rest(content, beat))
    }
}

fn conditions_of(beat: &Beat) -> impl Iterator<Item = &Condition> {
    std::iter::once(&beat.when).chain(&beat.until)
}

/// The shared subjects that they read. The date changes only at a rollover, and an NPC's own fields affect only her.
fn subjects<'a>(conditions: impl Iterator<Item = &'a Condition>) -> BTreeSet<Subject> {
    let mut subjects = BTreeSet::new();
    for condition in conditions {
        condition.for_each_input(&mut |input| {
            if let ConditionInput::Shared(subject) = input {
                subjects.insert(subject.clone());
            }
        });
    }
    subjects
}
