//! Writing a script's lines, and what it expects of them.

use serde_json::{Value, json};
use townclock::tools::protocol::{Command, Line, Op, Query};
use townclock::{At, Moment, Town};

use crate::viewer::answers::context::{query_json, values};
use crate::viewer::error::ViewResult;
use crate::viewer::input::{Input, command_of};
use crate::viewer::loaded_town::LoadedTown;

const WHEREABOUTS: [&str; 7] = ["state", "world", "position", "place", "activity", "source", "schedule"];

/// Plays each line as it writes it, and leaves out what is refused.
#[derive(Clone)]
pub struct ScriptWriter<'a> {
    loaded: &'a LoadedTown,
    pub town: Town,
    pub lines: Vec<String>,
}

impl<'a> ScriptWriter<'a> {
    pub fn new(loaded: &'a LoadedTown) -> ViewResult<Self> {
        Ok(Self { loaded, town: Town::new(loaded.content.clone())?, lines: Vec::new() })
    }

    /// Writes a command's line if the library accepts the command, and says whether it did.
    fn write(&mut self, line: &Line, command: &Command) -> bool {
        let is_accepted = command.play(&mut self.town).is_ok();
        self.town.take_events().for_each(drop);
        self.lines.extend(is_accepted.then(|| line.to_object().to_string()));
        is_accepted
    }

    pub fn write_command(&mut self, command: Command) {
        self.write(&Line::of(&command.clone().into(), self.town.calendar()), &command);
    }

    pub fn skip_to(&mut self, to: Moment) {
        if to > self.town.now() {
            self.write_command(Command::Jump { to });
        }
    }

    pub fn apply(&mut self, input: &Input) {
        self.skip_to(input.at);
        let line = input.line();
        let Ok(command) = command_of(&line, self.town.calendar()) else { return };
        match input.change {
            Some(_) => self.what_if(&line, &command),
            None => _ = self.write(&line, &command),
        }
    }

    /// Writes a command's line, and after it an expectation that fails without it.
    pub fn what_if(&mut self, line: &Line, command: &Command) {
        use Command::{Bind, Block, Clear, Interrupt, Override, Release, Set, Unblock};
        if let Set { ref values, id } = *command {
            self.set(line, command, values, id);
        } else if let Block { at } | Unblock { at } = *command {
            self.block(line, command, at);
        } else if self.write(line, command)
            && let Override { npc, .. }
            | Clear { npc, .. }
            | Bind { npc, .. }
            | Interrupt { npc, .. }
            | Release { npc, .. } = *command
        {
            self.expect_whereabouts(npc);
        }
    }

    pub fn expect_whereabouts(&mut self, id: &str) {
        let query = Query::Where { id };
        let Ok(mut answer) = query_json(&self.town, &query) else { return };
        if let Some(position) = answer["position"].as_array_mut() {
            // A script compares numbers to a hundredth.
            *position = position.iter().flat_map(Value::as_f64).map(to_hundredths).collect();
        }
        self.expect(query, WHEREABOUTS.into_iter().map(|key| (key, answer[key].take())).collect());
    }

    /// Writes a `set` unless it changes nothing, and expects the values that it leaves.
    fn set(&mut self, line: &Line, command: &Command, given: &[(&str, townclock::Value)], id: Option<&str>) {
        let current = |name| id.map_or_else(|| self.town.fact(name), |id| self.town.field(id, name));
        if given.iter().any(|(name, value)| current(name) != Ok(value)) && self.write(line, command) {
            let mut after = values(&self.town, id).unwrap_or_default();
            let expected: Value = given.iter().map(|&(name, _)| (name, after[name].take())).collect();
            self.expect(Query::Get { id }, json!({"values": expected}));
        }
    }

    /// Writes a `block` or an `unblock`, and expects the cost of the first route into the cell that it changes.
    fn block(&mut self, line: &Line, command: &Command, to: At) {
        let before = self.town.clone();
        if !self.write(line, command) {
            return;
        }
        for from in self.starts_near(&to.to_string()) {
            let query = Query::Route { from: (&from).into(), to, npc: None, time: None };
            let cost = |town| query_json(town, &query).map(|mut answer| answer["cost"].take());
            if let (Ok(old), Ok(new)) = (cost(&before), cost(&self.town))
                && old != new
            {
                return self.expect(query, json!({"cost": new}));
            }
        }
    }

    /// The cells beside a location, and then the places of its world and of the rest.
    fn starts_near(&self, at: &str) -> impl Iterator<Item = String> + use<'a> {
        let leg = self.town.route(at, at).ok().flatten().and_then(|route| route.legs.into_iter().next());
        let cells = leg.filter(|leg| leg.dimensions == 2).into_iter().flat_map(|leg| {
            let [x, y, _] = leg.points[0];
            [(x - 1.0, y), (x + 1.0, y), (x, y - 1.0), (x, y + 1.0)]
                .map(|(x, y)| format!("{}/{x},{y}", leg.world))
        });
        let mut worlds = Vec::from_iter(&self.loaded.map.layout().worlds);
        worlds.sort_by_key(|world| at.split('/').next() != Some(&world.id));
        cells.chain(worlds.into_iter().flat_map(|world| world.places.iter().map(|place| world.label(place))))
    }

    fn expect(&mut self, query: Query, expected: Value) {
        let mut line = json!(Op::from(query).to_line(self.town.calendar()));
        line["expect"] = expected;
        self.lines.push(line.to_string());
    }
}

fn to_hundredths(number: f64) -> Value {
    crate::words::number(number).parse().unwrap_or_default()
}
