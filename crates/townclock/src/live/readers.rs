//! Who reads what, so that a change looks only at those whom it may affect.

use std::collections::{BTreeMap, BTreeSet};

use crate::content::{Condition, Content, EntityDef, Subject};
use crate::state::Entities;
use crate::text::Name;
use crate::time::{DAY_MINUTES, Moment};

#[derive(Clone, Debug, Default)]
pub(super) struct Readers {
    /// The NPCs whose own schedules read each subject. One that has been removed may linger here.
    npcs: BTreeMap<Subject, BTreeSet<Name>>,
    events: BTreeSet<Subject>,
    doors: BTreeSet<Subject>,
    /// What is read by the locks that also look at the walker.
    personal_doors: BTreeSet<Subject>,
    beats: BTreeSet<Subject>,
    /// The minutes of the day at which a beat's `time` starts or stops holding.
    story_minutes: BTreeSet<u32>,
}

impl Readers {
    pub fn new(content: &Content, entities: &Entities) -> Self {
        let mut readers = Self::default();
        entities.iter().for_each(|(_, entity)| readers.add(&entity.def));
        let events = content.events.iter().flat_map(|event| event.schedule.when.iter().chain(&event.who));
        readers.events = subjects(events);
        let locks = || content.doors.iter().flat_map(|door| &door.when);
        readers.doors = subjects(locks());
        readers.personal_doors = subjects(locks().filter(|when| when.looks_at_walker()));
        let story = || content.story.iter().flat_map(|beat| std::iter::once(&beat.when).chain(&beat.until));
        readers.beats = subjects(story());
        for condition in story() {
            condition.for_each_leaf(&mut |leaf| {
                if let Condition::Time(from, to, _) = leaf {
                    readers.story_minutes.extend([*from, *to]);
                }
            });
        }
        readers
    }

    pub fn add(&mut self, def: &EntityDef) {
        let conditions = def.npc.iter().flat_map(|npc| &npc.schedules).flat_map(|schedule| &schedule.when);
        for subject in subjects(conditions) {
            // The calendar changes only at a rollover, and her own fields affect only her.
            if matches!(
                subject,
                Subject::Fact(_) | Subject::BeatActive(_) | Subject::BeatFired(_) | Subject::Field { .. }
            ) {
                self.npcs.entry(subject).or_default().insert(def.id.clone());
            }
        }
    }

    pub fn npcs_reading(&self, subject: &Subject) -> impl Iterator<Item = &Name> {
        self.npcs.get(subject).into_iter().flatten()
    }

    pub fn an_event_reads(&self, subject: &Subject) -> bool {
        self.events.contains(subject)
    }

    pub fn a_door_reads(&self, subject: &Subject) -> bool {
        self.doors.contains(subject)
    }

    pub fn a_personal_door_reads(&self, subject: &Subject) -> bool {
        self.personal_doors.contains(subject)
    }

    /// Whether anyone's day may depend on it.
    pub fn a_day_reads(&self, subject: &Subject) -> bool {
        self.npcs.contains_key(subject) || self.an_event_reads(subject) || self.a_door_reads(subject)
    }

    pub fn a_beat_reads(&self, subject: &Subject) -> bool {
        self.beats.contains(subject)
    }

    /// The next instant at which the clock alone can change a beat's condition: the rollover at latest.
    pub fn next_story_time(&self, now: Moment) -> Moment {
        let minute = self
            .story_minutes
            .range(now.minute_of_day() + 1..)
            .next()
            .map_or(DAY_MINUTES, |&minute| minute.min(DAY_MINUTES));
        Moment::start_of_day(now.day()).plus_minutes(minute.into())
    }
}

fn subjects<'a>(conditions: impl Iterator<Item = &'a Condition>) -> BTreeSet<Subject> {
    let mut subjects = BTreeSet::new();
    for condition in conditions {
        condition.for_each_leaf(&mut |leaf| {
            if let Condition::Test(subject, ..) = leaf {
                subjects.insert(subject.clone());
            }
        });
    }
    subjects
}
