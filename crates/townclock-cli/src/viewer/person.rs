//! One NPC's steps on one day, up to her removal if the game removes her.

use std::sync::Arc;

use townclock::{Coordinates, Moment, Step, Town};

#[derive(Clone)]
pub struct Person {
    pub id: String,
    /// The last state of the town on that day that has her in it.
    pub town: Arc<Town>,
    pub removed: Option<Moment>,
}

impl Person {
    pub fn name(&self) -> &str {
        self.town.status(&self.id).map_or(&self.id, |status| status.name)
    }

    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        let steps = self.town.day(&self.id).into_iter().flatten();
        steps.take_while(|step| self.removed.is_none_or(|then| step.start() < then))
    }

    pub fn position(&self, moment: Moment) -> Option<Coordinates<'_>> {
        self.steps().find(|step| moment < self.end_of(step))?.at(moment)
    }

    /// Returns the end of a step, or the moment of her removal if that is sooner.
    pub fn end_of(&self, step: &Step) -> Moment {
        self.removed.map_or(step.end(), |then| then.min(step.end()))
    }
}
