//! Writes to facts and fields, and the story beats that they set off.

use super::{EntityIx, Situation, State};
use crate::content::{Assignment, Beat, BeatId, Content, FactId, Value};
use crate::{Error, ErrorKind};

/// A beat that fires this often within one instant is in a cycle.
const MOST_FIRINGS: u32 = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BeatState {
    /// The day on which it last fired.
    pub fired_on: Option<u32>,
    pub active: bool,
    /// Its condition held when last judged. A beat fires when it comes true, not while it stays so.
    pub held: bool,
}

/// A fact, or an entity's field by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Slot {
    Fact(FactId),
    Field(EntityIx, usize),
}

pub(crate) type Write = (Slot, Value);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Happening {
    Fired(BeatId),
    Ended(BeatId),
}

/// What came of some writes, once the story was at rest again.
#[derive(Debug, Default)]
pub(crate) struct Settled {
    /// Each write that changed something, with the value that it replaced.
    pub replaced: Vec<Write>,
    pub happenings: Vec<Happening>,
}

impl State {
    /// Makes the writes and runs the story until it rests. In a cycle, all is undone.
    pub fn settle(&mut self, content: &Content, writes: Vec<Write>) -> Result<Settled, Error> {
        let beats_before = self.beats.clone();
        let mut settled = Settled::default();
        for (slot, value) in writes {
            self.write(slot, value, &mut settled);
        }
        let firings = self.run_story(content, MOST_FIRINGS, &mut settled);
        if !firings.contains(&MOST_FIRINGS) {
            return Ok(settled);
        }
        self.beats = beats_before;
        for (slot, value) in settled.replaced.into_iter().rev() {
            *self.slot_mut(slot) = value;
        }
        let looping = content.story.iter().zip(firings).filter(|(_, count)| *count > 1);
        let names: Vec<String> = looping.map(|(beat, _)| format!("`{}`", beat.id)).collect();
        let message = format!("story beats set each other off without end: {}", names.join(", "));
        Err(Error::new(ErrorKind::StoryCycle, message))
    }

    /// Runs the story with no beat firing twice: how the clock gets past a cycle.
    pub fn settle_once(&mut self, content: &Content) -> Settled {
        let mut settled = Settled::default();
        self.run_story(content, 1, &mut settled);
        settled
    }

    /// Passes over the beats in authored order until none changes. Returns how often each fired.
    fn run_story(&mut self, content: &Content, most: u32, settled: &mut Settled) -> Vec<u32> {
        let mut firings = vec![0; content.story.len()];
        loop {
            let happened = settled.happenings.len();
            for (index, beat) in content.story.iter().enumerate() {
                let id = BeatId(index as u32);
                if self.is_over(content, beat, &self.beats[index]) {
                    self.beats[index].active = false;
                    settled.happenings.push(Happening::Ended(id));
                    self.note_lapses(content);
                }
                let holds = beat.when.holds(&Situation::of_town(content, self));
                let progress = &mut self.beats[index];
                let came_true = !std::mem::replace(&mut progress.held, holds) && holds;
                if came_true && may_fire(beat, progress) && firings[index] < most {
                    firings[index] += 1;
                    progress.active = true;
                    progress.fired_on = Some(self.now.day());
                    settled.happenings.push(Happening::Fired(id));
                    self.assign(&beat.set, settled);
                    self.note_lapses(content);
                }
            }
            if settled.happenings.len() == happened {
                return firings;
            }
        }
    }

    /// A condition that one beat makes false and the next makes true again has come true anew.
    fn note_lapses(&mut self, content: &Content) {
        for (index, beat) in content.story.iter().enumerate().filter(|(_, beat)| beat.repeat) {
            if self.beats[index].held && !beat.when.holds(&Situation::of_town(content, self)) {
                self.beats[index].held = false;
            }
        }
    }

    fn is_over(&self, content: &Content, beat: &Beat, progress: &BeatState) -> bool {
        let days_gone = progress.fired_on.map_or(0, |day| self.now.day().saturating_sub(day));
        progress.active
            && (beat.days.is_some_and(|days| days_gone >= days)
                || beat.until.as_ref().is_some_and(|until| until.holds(&Situation::of_town(content, self))))
    }

    fn assign(&mut self, assignments: &[Assignment], settled: &mut Settled) {
        for assignment in assignments {
            match assignment {
                Assignment::Fact(fact, value) => self.write(Slot::Fact(*fact), value.clone(), settled),
                Assignment::Field { entity, field, value } => {
                    // Play may have removed the entity, or made another of that id.
                    let Some(ix) = self.entities.find(entity) else { continue };
                    let def = &self.entities[ix].def;
                    if let Some(index) =
                        def.field_index(field).filter(|&i| def.fields[i].accepts(value).is_ok())
                    {
                        self.write(Slot::Field(ix, index), value.clone(), settled);
                    }
                }
            }
        }
    }

    pub fn read(&self, slot: Slot) -> &Value {
        match slot {
            Slot::Fact(fact) => &self.facts[fact.0 as usize],
            Slot::Field(ix, index) => &self.entities[ix].fields[index],
        }
    }

    /// Sets off no beat.
    pub fn write(&mut self, slot: Slot, value: Value, settled: &mut Settled) {
        let held = self.slot_mut(slot);
        if *held != value {
            settled.replaced.push((slot, std::mem::replace(held, value)));
        }
    }

    fn slot_mut(&mut self, slot: Slot) -> &mut Value {
        match slot {
            Slot::Fact(fact) => &mut self.facts[fact.0 as usize],
            Slot::Field(ix, index) => &mut self.entities[ix].fields[index],
        }
    }
}

/// A repeating beat waits for its own end, if it has one.
fn may_fire(beat: &Beat, progress: &BeatState) -> bool {
    let has_end = beat.until.is_some() || beat.days.is_some();
    progress.fired_on.is_none() || beat.repeat && !(progress.active && has_end)
}
