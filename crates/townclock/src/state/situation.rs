//! The state as a condition sees it.

use super::{Dice, Entity, Roll, State};
use crate::content::{Content, Scope, Subject, Value};
use crate::space::UNIT;

#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub content: &'a Content,
    pub state: &'a State,
    /// Whose tags and fields `tag` and `self.` mean.
    pub who: Option<&'a Entity>,
    /// Whether she rolls chances for herself, or the town rolls once for all.
    own_luck: bool,
}

impl<'a> Situation<'a> {
    pub fn of_town(content: &'a Content, state: &'a State) -> Self {
        Self { content, state, who: None, own_luck: false }
    }

    pub fn of_npc(content: &'a Content, state: &'a State, npc: &'a Entity) -> Self {
        Self { content, state, who: Some(npc), own_luck: true }
    }

    /// The same, but a chance comes out alike for everyone: the fair is on, or it is not.
    pub fn with_town_luck(self) -> Self {
        Self { own_luck: false, ..self }
    }
}

impl Scope for Situation<'_> {
    fn value(&self, subject: &Subject) -> Option<Value> {
        match subject {
            Subject::Season | Subject::Weekday | Subject::DayOfSeason | Subject::Year => {
                subject.on_day(&self.content.calendar, self.state.now.day())
            }
            Subject::Fact(fact) => Some(self.state.facts[fact.0 as usize].clone()),
            Subject::BeatActive(beat) => Some(self.state.beats[beat.0 as usize].active.into()),
            Subject::BeatFired(beat) => Some(self.state.beats[beat.0 as usize].fired_on.is_some().into()),
            Subject::OwnField(field) => self.who?.field(field).cloned(),
            Subject::Field { entity, field } => {
                self.state.entities[self.state.entities.find(entity)?].field(field).cloned()
            }
        }
    }

    fn has_tag(&self, tag: &str) -> bool {
        self.who.is_some_and(|who| who.def.tags.iter().any(|own| **own == *tag))
    }

    fn minute_of_day(&self) -> u32 {
        self.state.now.minute_of_day()
    }

    fn is_lucky(&self, odds: u32, salt: u64) -> bool {
        let roller = self.who.filter(|_| self.own_luck).map_or("", |who| who.id());
        if let Some(rolls) = &self.state.rolls {
            let is_sure = i64::from(odds) >= UNIT;
            return is_sure || odds > 0 && rolls.get(&Roll::Chance { roller: roller.into(), salt }) == 1;
        }
        let dice = Dice::new(self.state.seed).name(roller).number(self.state.now.day()).number(salt);
        dice.below(UNIT as u64) < u64::from(odds)
    }
}
