//! A position in a playthrough, which moves only forwards.

use std::sync::Arc;

use townclock::tools::protocol::Command;
use townclock::{Moment, Town};

use super::error::{Refusal, ViewResult};
use super::input::Input;
use super::overrides::OverrideTracker;
use super::scenario::Scenario;

/// A town at one moment, with every input up to that moment applied.
#[derive(Clone)]
pub struct Cursor {
    pub town: Town,
    /// The index of each change that the library has refused, and the cause.
    pub refused: Vec<(usize, String)>,
    pub overrides: OverrideTracker,
    scenario: Arc<Scenario>,
    inputs: Arc<[Input]>,
    inputs_applied: usize,
}

impl Cursor {
    /// The inputs must be in order of time.
    pub fn new(town: Town, scenario: Arc<Scenario>, inputs: Arc<[Input]>) -> Self {
        Self {
            town,
            refused: Vec::new(),
            overrides: OverrideTracker::default(),
            scenario,
            inputs,
            inputs_applied: 0,
        }
    }

    /// Plays on to a moment, unless that has passed. `before` sees the town just before each command.
    pub fn run_to(&mut self, to: Moment, mut before: impl FnMut(&Town, &Command)) -> ViewResult<()> {
        let (to, inputs) = (to.max(self.town.now()), self.inputs.clone());
        for input in inputs[self.inputs_applied..].iter().take_while(|input| input.at <= to) {
            self.move_clock(input.at)?;
            let applied = input.command(self.town.calendar()).and_then(|command| {
                before(&self.town, &command);
                command.play(&mut self.town)?;
                Ok(command)
            });
            match applied {
                Ok(command) => {
                    self.overrides.note_command(&mut self.town, &command, input.change);
                    if matches!(command, Command::Load { .. }) {
                        self.scenario.fix_facts(&mut self.town)?;
                    }
                }
                Err(Refusal(cause)) => self.refused.extend(input.change.map(|change| (change, cause))),
            }
            self.inputs_applied += 1;
        }
        self.move_clock(to)
    }

    fn move_clock(&mut self, to: Moment) -> ViewResult<()> {
        // A jump is quicker, but does not report the end of an override.
        if self.overrides.has_any_in_force() { self.town.advance(to) } else { self.town.jump(to) }?;
        self.town.take_events().for_each(|event| self.overrides.note_event(&event));
        Ok(())
    }
}
