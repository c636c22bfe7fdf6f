//! The state as a condition sees it.

use super::{Dice, Entity, GameState};
use crate::content::{BeatId, Content, Scope, Subject, Value};
use crate::space::UNIT;
use crate::text::Name;

#[derive(Clone, Copy)]
pub(crate) struct ConditionContext<'a> {
    pub content: &'a Content,
    pub state: &'a GameState,
    /// Whose tags and fields `tag` and `self.` mean.
    pub who: Option<&'a Entity>,
    /// Whether she rolls chances for herself, or the town rolls once for all.
    rolls_per_npc: bool,
    /// The day whose date and dice count. Facts and fields are always as they are now.
    day: i64,
}

impl<'a> ConditionContext<'a> {
    pub fn of_town(content: &'a Content, state: &'a GameState) -> Self {
        Self { content, state, who: None, rolls_per_npc: false, day: state.now.day().into() }
    }

    pub fn of_npc(content: &'a Content, state: &'a GameState, npc: &'a Entity) -> Self {
        Self { who: Some(npc), rolls_per_npc: true, ..Self::of_town(content, state) }
    }

    /// Makes a chance come out the same for everyone, as it must for a fair that is either on or not.
    pub fn with_shared_roll(self) -> Self {
        Self { rolls_per_npc: false, ..self }
    }

    /// Uses the date and the dice of a day so many days later.
    pub fn days_later(self, days: i64) -> Self {
        Self { day: self.day + days, ..self }
    }

    /// Whether a beat is active, and whether it has fired.
    fn beat(&self, beat: BeatId) -> (bool, bool) {
        let beat = &self.state.beats[beat.0 as usize];
        match beat.at_day_end.filter(|day_end| self.day <= day_end.day.into()) {
            Some(day_end) => (day_end.active, day_end.has_fired),
            None => (beat.active, beat.fired_on.is_some()),
        }
    }
}

impl Scope for ConditionContext<'_> {
    fn value(&self, subject: &Subject) -> Option<Value> {
        match subject {
            Subject::Season | Subject::Weekday | Subject::DayOfSeason | Subject::Year => {
                subject.on_day(&self.content.calendar, self.day)
            }
            Subject::Fact(fact) => Some(self.state.facts[fact.0 as usize].clone()),
            Subject::BeatActive(beat) => Some(self.beat(*beat).0.into()),
            Subject::BeatFired(beat) => Some(self.beat(*beat).1.into()),
            Subject::Where(test) => Some(self.state.holding_where.contains(&test.text).into()),
            Subject::OwnField(field) => self.who?.field(field).cloned(),
            Subject::Field { entity, field } => {
                self.state.entities[self.state.entities.find(entity)?].field(field).cloned()
            }
        }
    }

    fn has_tag(&self, tag: &str) -> bool {
        self.who.is_some_and(|who| who.def.tags.iter().any(|own| **own == *tag))
    }

    fn id(&self) -> Option<&Name> {
        self.who.map(Entity::id)
    }

    fn minute_of_day(&self) -> u32 {
        self.state.now.minute_of_day()
    }

    fn is_lucky(&self, odds: u32, salt: u64) -> bool {
        let roller = self.who.filter(|_| self.rolls_per_npc).map_or("", |who| who.id());
        if let Some(dice) = self.state.fixed_dice() {
            return dice.is_lucky(self.state.now, self.day, roller, odds, salt);
        }
        let dice = Dice::new(self.state.seed).name(roller).number(self.day.cast_unsigned()).number(salt);
        dice.below(UNIT as u64) < u64::from(odds)
    }
}
