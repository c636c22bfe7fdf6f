//! Writes to facts and fields, and the story beats that they set off.

use super::{ConditionContext, EntityIx, GameState};
use crate::content::{Beat, BeatId, BeatWrite, Content, FactId, Value};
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
    /// It is set if the beat last fired or ended at a rollover, or began its `days`. That change belongs to the new
    /// day, so the night blocks of the old day read this instead.
    pub at_day_end: Option<BeatAtDayEnd>,
}

/// How a beat stood as a day ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BeatAtDayEnd {
    pub day: u32,
    pub active: bool,
    pub has_fired: bool,
}

/// A fact, or an entity's field by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum VariableRef {
    Fact(FactId),
    Field(EntityIx, usize),
}

pub(crate) type Write = (VariableRef, Value);

#[derive(Clone, Copy, Debug)]
pub(crate) enum BeatChange {
    Fired(BeatId),
    Ended(BeatId),
}

/// What came of some writes, once the story was at rest again.
#[derive(Debug, Default)]
pub(crate) struct StoryOutcome {
    /// Each write that changed something, with the value that it replaced.
    pub replaced: Vec<Write>,
    pub beat_changes: Vec<BeatChange>,
}

impl GameState {
    /// Makes the writes and runs the story until it rests. In a cycle, all is undone.
    pub fn settle(&mut self, content: &Content, writes: Vec<Write>) -> Result<StoryOutcome, Error> {
        let beats_before = self.beats.clone();
        let mut outcome = StoryOutcome::default();
        for (variable, value) in writes {
            self.write(variable, value, &mut outcome);
        }
        let firings = self.run_story(content, MOST_FIRINGS, &mut outcome);
        if !firings.contains(&MOST_FIRINGS) {
            return Ok(outcome);
        }
        self.beats = beats_before;
        for (variable, value) in outcome.replaced.into_iter().rev() {
            *self.variable_mut(variable) = value;
        }
        let looping = content.story.iter().zip(firings).filter(|(_, count)| *count > 1);
        let names: Vec<String> = looping.map(|(beat, _)| format!("`{}`", beat.id)).collect();
        let message = format!("story beats set each other off without end: {}", names.join(", "));
        Err(Error::new(ErrorKind::StoryCycle, message))
    }

    /// Runs the story with no beat firing twice, which is how the clock gets past a cycle.
    pub fn settle_once(&mut self, content: &Content) -> StoryOutcome {
        let mut outcome = StoryOutcome::default();
        self.run_story(content, 1, &mut outcome);
        outcome
    }

    /// Records how each beat stood `before` the story ran at a rollover, if that changed it.
    pub fn note_day_end(&mut self, before: &[BeatState]) {
        let day = self.now.day() - 1;
        for (beat, before) in self.beats.iter_mut().zip(before) {
            let (active, has_fired) = (before.active, before.fired_on.is_some());
            if (active, before.fired_on) != (beat.active, beat.fired_on) {
                beat.at_day_end = Some(BeatAtDayEnd { day, active, has_fired });
            }
        }
    }

    /// Passes over the beats in authored order until none changes. Returns how often each fired.
    fn run_story(&mut self, content: &Content, most: u32, outcome: &mut StoryOutcome) -> Vec<u32> {
        let mut firings = vec![0; content.story.len()];
        loop {
            let happened = outcome.beat_changes.len();
            for (index, beat) in content.story.iter().enumerate() {
                let id = BeatId(index as u32);
                if self.is_over(content, beat, &self.beats[index]) {
                    self.beats[index].active = false;
                    self.beats[index].at_day_end = None;
                    outcome.beat_changes.push(BeatChange::Ended(id));
                    self.note_lapses(content);
                }
                let holds = beat.when.holds(&ConditionContext::of_town(content, self));
                let progress = &mut self.beats[index];
                let came_true = !std::mem::replace(&mut progress.held, holds) && holds;
                if came_true && may_fire(beat, progress) && firings[index] < most {
                    firings[index] += 1;
                    // A beat that lasts so many days is not active on the one before them.
                    let (day, has_fired) = (self.now.day() - 1, progress.fired_on.is_some());
                    let last_day_end = progress.at_day_end.filter(|day_end| day_end.day == day);
                    progress.at_day_end = beat.days.map(|_| {
                        last_day_end.unwrap_or(BeatAtDayEnd { day, active: progress.active, has_fired })
                    });
                    progress.active = true;
                    progress.fired_on = Some(self.now.day());
                    outcome.beat_changes.push(BeatChange::Fired(id));
                    self.assign(&beat.set, outcome);
                    self.note_lapses(content);
                }
            }
            if outcome.beat_changes.len() == happened {
                return firings;
            }
        }
    }

    /// Notes which repeating beats' conditions have stopped holding, so that one fires again if a later beat makes
    /// its condition true.
    fn note_lapses(&mut self, content: &Content) {
        for (index, beat) in content.story.iter().enumerate().filter(|(_, beat)| beat.repeat) {
            if self.beats[index].held && !beat.when.holds(&ConditionContext::of_town(content, self)) {
                self.beats[index].held = false;
            }
        }
    }

    /// Whether running the story would leave a beat as it is, if no other changes.
    pub fn is_at_rest(&self, content: &Content, BeatId(index): BeatId) -> bool {
        let (beat, progress) = (&content.story[index as usize], &self.beats[index as usize]);
        !self.is_over(content, beat, progress)
            && progress.held == beat.when.holds(&ConditionContext::of_town(content, self))
    }

    fn is_over(&self, content: &Content, beat: &Beat, progress: &BeatState) -> bool {
        let days_gone = progress.fired_on.map_or(0, |day| self.now.day().saturating_sub(day));
        progress.active
            && (beat.days.is_some_and(|days| days_gone >= days)
                || beat
                    .until
                    .as_ref()
                    .is_some_and(|until| until.holds(&ConditionContext::of_town(content, self))))
    }

    fn assign(&mut self, assignments: &[BeatWrite], outcome: &mut StoryOutcome) {
        for assignment in assignments {
            match assignment {
                BeatWrite::Fact(fact, value) => self.write(VariableRef::Fact(*fact), value.clone(), outcome),
                BeatWrite::Field { entity, field, value } => {
                    // Play may have removed the entity, or made another of that id.
                    let Some(ix) = self.entities.find(entity) else { continue };
                    let def = &self.entities[ix].def;
                    if let Some(index) =
                        def.field_index(field).filter(|&i| def.fields[i].accepts(value).is_ok())
                    {
                        self.write(VariableRef::Field(ix, index), value.clone(), outcome);
                    }
                }
            }
        }
    }

    pub fn read(&self, variable: VariableRef) -> &Value {
        match variable {
            VariableRef::Fact(fact) => &self.facts[fact.0 as usize],
            VariableRef::Field(ix, index) => self.entities[ix].value(index),
        }
    }

    /// Writes one variable, and does not run the story.
    pub fn write(&mut self, variable: VariableRef, value: Value, outcome: &mut StoryOutcome) {
        let fixed = self.scenario.as_ref().and_then(|scenario| scenario.fixed_value(variable));
        let value = fixed.cloned().unwrap_or(value);
        let held = self.variable_mut(variable);
        if *held != value {
            outcome.replaced.push((variable, std::mem::replace(held, value)));
        }
    }

    fn variable_mut(&mut self, variable: VariableRef) -> &mut Value {
        match variable {
            VariableRef::Fact(fact) => &mut self.facts[fact.0 as usize],
            VariableRef::Field(ix, index) => self.entities[ix].value_mut(index),
        }
    }
}

/// A repeating beat waits for its own end, if it has one.
fn may_fire(beat: &Beat, progress: &BeatState) -> bool {
    let has_end = beat.until.is_some() || beat.days.is_some();
    progress.fired_on.is_none() || beat.repeat && !(progress.active && has_end)
}
