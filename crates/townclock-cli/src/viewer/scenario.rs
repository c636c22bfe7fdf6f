//! The game that a page looks at, and how it opens.

use std::hash::{Hash, Hasher};

use serde::Deserialize;
use serde_json::{Map, Value};
use townclock::tools::protocol::{Command, Line, Op};
use townclock::{Calendar, Example, Moment, Town, tools};

use super::error::{Refusal, ViewResult};
use super::input::check_skip;
use super::loaded_town::LoadedTown;

/// The ops that a what-if may have. They go by name, so that a what-if with a wrong field is refused by itself.
const WHAT_IFS: [&str; 8] = ["set", "override", "clear", "bind", "block", "unblock", "interrupt", "release"];

#[derive(Clone, Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// One of the check's examples, in place of a new game.
    pub example: Option<Map<String, Value>>,
    /// The key of an opened save or script, in place of a new game.
    pub file: Option<String>,
    /// The running game, in place of a new one.
    pub game: Option<GameKey>,
    pub changes: Vec<Change>,
    /// Facts that keep these values from the start, whatever a script, a beat or a what-if sets.
    pub fixed: Map<String, Value>,
}

/// Which state of the running game a page means.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, Hash)]
#[serde(deny_unknown_fields)]
pub struct GameKey {
    pub epoch: u64,
    /// The version at which the page's what-ifs were made. It keeps them apart from the same ones made earlier.
    pub version: u64,
}

/// One what-if.
#[derive(Clone, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// When it is made, in milliseconds. With none, it is made as the game opens.
    pub from: Option<i64>,
    pub line: Line,
}

impl Scenario {
    pub fn check(&self) -> ViewResult<()> {
        if !self
            .changes
            .iter()
            .all(|change| change.line.op_name().is_some_and(|name| WHAT_IFS.contains(&name)))
        {
            return Err(Refusal(format!("a what-if is one of these ops: {}", WHAT_IFS.join(", "))));
        }
        Ok(())
    }

    pub fn without_changes(&self) -> Self {
        Self { changes: Vec::new(), ..self.clone() }
    }

    /// A new game with the facts that hold from the very start, as `--set` has them. It is none if there are no such
    /// facts, or if the library refuses one.
    pub fn new_game(&self, loaded: &LoadedTown) -> Option<Town> {
        let given = self.changes.iter().filter_map(|change| change.opening_facts(loaded.content.calendar()));
        let facts = Vec::from_iter(given.flatten().chain(fact_values(&self.fixed).ok()?));
        if facts.is_empty() {
            return None;
        }
        let options = facts
            .into_iter()
            .fold(loaded.options.clone(), |options, (name, value)| options.fact(name, value));
        Town::with_options(loaded.content.clone(), &options).ok()
    }

    /// The example's game, at the start of its day.
    pub fn example_game(&self, loaded: &LoadedTown) -> ViewResult<Option<Town>> {
        let Some(mut example) = self.example.clone() else { return Ok(None) };
        if let Value::Object(facts) = example.entry("facts").or_insert(Map::new().into()) {
            facts.extend(self.fixed.clone());
        }
        let example = Example::from_json(&Value::from(example).to_string())?;
        check_skip(Moment::START, Moment::start_of_day(example.day()))?;
        Ok(Some(Town::from_example(loaded.content.clone(), &example)?))
    }

    pub fn fix_facts(&self, town: &mut Town) -> ViewResult<()> {
        if !self.fixed.is_empty() {
            tools::fix_facts(town, fact_values(&self.fixed)?)?;
        }
        Ok(())
    }
}

impl Change {
    /// The facts that it sets as the game opens, if that is all that it does.
    pub fn opening_facts(&self, calendar: &Calendar) -> Option<Vec<(&str, townclock::Value)>> {
        let Ok(Op::Command(Command::Set { values, id: None })) = self.line.op(calendar) else { return None };
        self.from.is_none().then_some(values)
    }
}

impl Eq for Change {}

/// This hashes only a part of the line, which is enough for a cache of a few scenarios.
impl Hash for Change {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.from, self.line.op_name()).hash(state);
    }
}

fn fact_values(facts: &Map<String, Value>) -> ViewResult<Vec<(&str, townclock::Value)>> {
    let values = facts.iter().map(|(name, value)| {
        let read = (value.as_bool().map(Into::into))
            .or_else(|| value.as_f64().map(Into::into))
            .or_else(|| value.as_str().map(Into::into));
        Ok((&**name, read.ok_or_else(|| Refusal(format!("`{name}` cannot hold {value}")))?))
    });
    values.collect()
}
