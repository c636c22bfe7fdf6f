//! Running a town whose story a [`Scenario`] may script.

use std::sync::Arc;

use super::Jobs;
use super::dependencies::DependencyIndex;
use crate::Error;
use crate::live::{EventKind, Town};
use crate::state::{Scenario, ScriptedBeat, StoryOutcome};

impl Town {
    /// Starts a new game in a town that is [`unopened`](Self::unopened).
    pub(crate) fn open_with_scenario(&mut self, scenario: Arc<dyn Scenario>) -> Result<(), Error> {
        self.dependencies = Arc::new(DependencyIndex::new(&self.content, &self.state.entities));
        self.state.scenario = Some(scenario);
        self.foresee_where_tests(&[]);
        if self.follow_scenario(&mut Jobs::new()).is_none() {
            let unfired = self.state.beats.clone();
            let settled = self.state.settle(&self.content, Vec::new())?;
            self.state.note_day_end(&unfired);
            self.tell_story(&settled, &mut Jobs::new());
        }
        self.open_day_one();
        Ok(())
    }

    /// Lets the scenario, if there is one, act at this instant. Returns its writes, if it took the story's place.
    pub(in crate::live) fn follow_scenario(&mut self, jobs: &mut Jobs) -> Option<StoryOutcome> {
        let (scenario, content) = (self.state.scenario.clone()?, self.content.clone());
        let (changes, written) = scenario.run_story(&content, &mut self.state)?;
        for change in changes {
            match change {
                ScriptedBeat::Ended(beat) => self.end(&content.story[beat.0 as usize], jobs),
                ScriptedBeat::Fired(beat, times) => {
                    let beat = &content.story[beat.0 as usize];
                    self.emit(&beat.id, EventKind::Story { say: beat.hook.say.clone() });
                    self.give_overrides(beat, times, jobs);
                }
            }
        }
        Some(written)
    }
}
