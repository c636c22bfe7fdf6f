//! A position in a playthrough, which moves only forwards.

use std::collections::BTreeMap;
use std::sync::Arc;

use townclock::tools::describe;
use townclock::tools::protocol::Command;
use townclock::{Moment, Town};

use super::error::{Refusal, ViewResult};
use super::input::{Input, Inputs, command_of};
use super::layout::TownMap;
use super::overrides::OverrideTracker;
use super::person::Person;
use super::scenario::Scenario;

/// A town at one moment, with some of the inputs up to that moment applied.
#[derive(Clone)]
pub struct Cursor {
    pub town: Town,
    /// The index of each change that the library has refused, and the cause.
    pub refused: Vec<(usize, String)>,
    pub overrides: OverrideTracker,
    pub today: DayNotes,
    pub inputs_applied: usize,
    scenario: Arc<Scenario>,
}

/// What has happened since the day began, and the town no longer tells.
#[derive(Clone, Default)]
pub struct DayNotes {
    /// Each map other than its files' that the town has had, with the moment from which it did.
    pub built: Vec<(Moment, Arc<TownMap>)>,
    /// The NPCs who have been removed.
    pub gone: BTreeMap<String, Person>,
    /// Whether the game has placed anyone. Played steps then do not say exactly where escorts and held NPCs were.
    pub has_placed: bool,
}

impl Cursor {
    pub fn new(town: Town, scenario: Arc<Scenario>) -> Self {
        let (refused, overrides, today) = Default::default();
        let mut cursor = Self { town, refused, overrides, today, inputs_applied: 0, scenario };
        cursor.begin_day();
        cursor
    }

    /// Plays on to a moment, unless that has passed, with every input up to it.
    pub fn run_to(&mut self, inputs: &Inputs, to: Moment) -> ViewResult<()> {
        while let Some(input) = self.next_input(inputs, to) {
            self.apply(input)?;
        }
        self.move_clock(to)
    }

    pub fn next_input<'a>(&self, inputs: &'a Inputs, by: Moment) -> Option<&'a Input> {
        inputs.get(self.inputs_applied).filter(|input| input.at <= by.max(self.town.now()))
    }

    /// It must be the next input.
    pub fn apply(&mut self, input: &Input) -> ViewResult<()> {
        self.move_clock(input.at)?;
        self.inputs_applied += 1;
        let line = input.line();
        match command_of(&line, self.town.calendar()).and_then(|command| self.play(command)) {
            Ok(command) => {
                self.overrides.note_command(&mut self.town, &command, input.change);
                if matches!(command, Command::Load { .. }) {
                    self.scenario.fix_facts(&mut self.town)?;
                }
            }
            Err(Refusal(cause)) => self.refused.extend(input.change.map(|change| (change, cause))),
        }
        Ok(())
    }

    pub fn move_clock(&mut self, to: Moment) -> ViewResult<()> {
        let (day, to) = (self.town.now().day(), to.max(self.town.now()));
        // A jump is quicker over days, but ends by looking at everyone, and does not report the end of an override.
        let may_jump = to.day() != day && !self.overrides.has_any_in_force();
        if may_jump { self.town.jump(to) } else { self.town.advance(to) }?;
        self.town.take_events().for_each(|event| self.overrides.note_event(&event));
        if to.day() != day {
            self.begin_day();
        }
        Ok(())
    }

    fn play<'a>(&mut self, command: Command<'a>) -> ViewResult<Command<'a>> {
        let may_remove = match command {
            Command::Remove { id } => self.town.day(id).is_ok(),
            _ => matches!(command, Command::Patch { .. } | Command::Unpatch { .. }),
        };
        let (before, content) =
            (may_remove.then(|| Arc::new(self.town.clone())), self.town.content().clone());
        command.play(&mut self.town)?;
        let now = self.town.now();
        for (town, id) in before.iter().flat_map(|town| town.npcs().map(move |id| (town, id))) {
            if self.town.holds(id).is_err() {
                self.today
                    .gone
                    .insert(id.into(), Person { id: id.into(), town: town.clone(), removed: Some(now) });
            }
        }
        if !Arc::ptr_eq(&content, self.town.content()) {
            self.note_map(now);
        }
        self.today.has_placed |= matches!(command, Command::Place { .. });
        Ok(command)
    }

    fn begin_day(&mut self) {
        self.today = DayNotes::default();
        self.note_map(Moment::start_of_day(self.town.now().day()));
    }

    fn note_map(&mut self, since: Moment) {
        let (content, built) = (self.town.content(), &mut self.today.built);
        let is_known = match built.last() {
            Some((_, map)) => describe::has_same_map(&map.content, content),
            None => describe::has_own_map(content),
        };
        if !is_known {
            built.push((since, TownMap::new(content.clone()).into()));
        }
    }
}
