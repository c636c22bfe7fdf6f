//! A game that can be looked at on any day: how it opens, and its inputs in order of time.
//!
//! The clock never runs backwards, so an earlier moment is reached by playing on from a kept dawn.

use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Map, Value, json};
use townclock::{Example, Moment, Town, script};

use super::day::Day;
use super::edition::Edition;
use super::recent::Recent;
use super::recording::{Recording, Summary};
use super::{Abandoned, Answer, Refusal, Viewer, lock};

/// None of these touches a file.
const WHAT_IFS: [&str; 8] = ["set", "override", "clear", "bind", "block", "unblock", "interrupt", "release"];
/// The caches of one play hold about this many compiled days of one NPC.
const NPC_DAYS_KEPT: usize = 40_000;

/// The game that a page looks at.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// One of the check's examples, in place of a new game.
    pub example: Option<Value>,
    /// The key of an opened save or script, in place of a new game.
    pub file: Option<String>,
    pub changes: Vec<Change>,
}

/// One what-if.
#[derive(Clone, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// In milliseconds; none for as the game opens.
    pub from: Option<i64>,
    /// As in a script.
    pub line: Map<String, Value>,
}

#[derive(Clone)]
pub struct Input {
    pub at: Moment,
    pub line: Value,
    /// Its index among the scenario's changes, unless it is from a script.
    pub change: Option<usize>,
}

pub struct Play {
    pub opening: Town,
    pub inputs: Vec<Input>,
    /// What was in the opened file, if there is one.
    pub summary: Option<Summary>,
    dawns: Recent<u32, Cursor>,
    days: Recent<u32, Arc<Day>>,
    /// Held while days are played, so that questions that come together share the work.
    playing: Mutex<()>,
}

/// A play at one moment, with every input up to that moment made.
#[derive(Clone)]
pub struct Cursor {
    pub town: Town,
    inputs_made: usize,
    /// The changes that the library refused, and why.
    pub refused: Vec<(usize, String)>,
}

impl Play {
    pub fn of(
        viewer: &Viewer,
        edition: &Edition,
        scenario: &Scenario,
        abandoned: &Abandoned,
    ) -> Answer<Arc<Self>> {
        if let Some(play) = edition.plays.get(scenario) {
            return Ok(play);
        }
        let _turn = lock(&edition.setting_up);
        if let Some(play) = edition.plays.get(scenario) {
            return Ok(play);
        }
        abandoned.check()?;
        let play = Arc::new(Self::new(viewer, edition, scenario, abandoned)?);
        edition.plays.put(scenario.clone(), play.clone());
        Ok(play)
    }

    fn new(viewer: &Viewer, edition: &Edition, scenario: &Scenario, abandoned: &Abandoned) -> Answer<Self> {
        let mut changes: Vec<_> = scenario.changes.iter().enumerate().collect();
        if !changes.iter().all(|(_, change)| WHAT_IFS.contains(&change.op())) {
            return Err(Refusal(format!("a what-if is one of these ops: {}", WHAT_IFS.join(", "))));
        }
        let (opening, mut inputs, summary) = match (&scenario.file, &scenario.example) {
            (Some(key), _) => {
                let gone = || Refusal("that save or script is no longer open; open it again".into());
                let bytes = viewer.opened.get(key).ok_or_else(gone)?;
                let Recording { opening, inputs, summary } =
                    Recording::read(&edition.new_game, &bytes, abandoned)?;
                (opening, inputs, Some(summary))
            }
            (None, Some(example)) => {
                let example = Example::from_json(&example.to_string())?;
                super::recording::within_reach(Moment::START, Moment::start_of_day(example.day()))?;
                (Town::from_example(edition.content.clone(), &example)?, Vec::new(), None)
            }
            (None, None) => (new_game(edition, &mut changes), Vec::new(), None),
        };
        inputs.extend(changes.into_iter().map(|(index, change)| Input {
            at: change.from.map_or(Moment::START, Moment::from_millis).max(opening.now()),
            line: change.line.clone().into(),
            change: Some(index),
        }));
        inputs.sort_by_key(|input| input.at);
        let room = NPC_DAYS_KEPT / opening.npcs().count().max(1);
        let (dawns, days) = (Recent::new(room.clamp(3, 64)), Recent::new((room / 2).clamp(2, 16)));
        Ok(Self { opening, inputs, summary, dawns, days, playing: Mutex::default() })
    }

    pub fn day(&self, number: u32, abandoned: &Abandoned) -> Answer<Arc<Day>> {
        if let Some(day) = self.days.get(&number) {
            return Ok(day);
        }
        let _turn = lock(&self.playing);
        if let Some(day) = self.days.get(&number) {
            return Ok(day);
        }
        let day = Arc::new(Day::play(self, self.dawn(number, abandoned)?)?);
        self.days.put(number, day.clone());
        Ok(day)
    }

    fn dawn(&self, number: u32, abandoned: &Abandoned) -> Answer<Cursor> {
        let first = self.opening.now().day();
        if number < first {
            return Err(Refusal(format!(
                "this game opens on day {first}, and holds nothing of day {number}"
            )));
        }
        // The library knows which is the last day.
        self.opening.calendar().parse_day(&number.to_string())?;
        let opening = || Cursor { town: self.opening.clone(), inputs_made: 0, refused: Vec::new() };
        let mut cursor = self.dawns.at_most(number).unwrap_or_else(opening);
        for day in cursor.town.now().day()..=number {
            abandoned.check()?;
            cursor.run_to(self, Moment::start_of_day(day), |_, _| {})?;
            // Ever sparser further back, so that stepping back a day at a time stays cheap.
            if day == number || (number - day).is_power_of_two() {
                self.dawns.put(day, cursor.clone());
            }
        }
        Ok(cursor)
    }
}

impl Change {
    fn op(&self) -> &str {
        self.line.get("op").and_then(Value::as_str).unwrap_or_default()
    }

    /// The facts that it sets as the game opens, if that is all that it does.
    pub fn opening_facts(&self) -> Option<&Map<String, Value>> {
        let is_for_facts = self.from.is_none() && self.op() == "set" && self.line.len() == 2;
        self.line.get("values")?.as_object().filter(|_| is_for_facts)
    }
}

/// Takes out of `changes` the facts that hold from the very start, as `--set` has them. If the library refuses one, all
/// stay among the changes, where each is answered by itself.
fn new_game(edition: &Edition, changes: &mut Vec<(usize, &Change)>) -> Town {
    let mut facts = changes.iter().filter_map(|(_, change)| change.opening_facts()).flatten().peekable();
    let options = facts.peek().is_some().then(|| {
        facts.try_fold(edition.options.clone(), |options, (name, value)| match value {
            Value::Bool(flag) => Some(options.fact(name, *flag)),
            Value::Number(number) => Some(options.fact(name, number.as_f64()?)),
            Value::String(text) => Some(options.fact(name, text.as_str())),
            _ => None,
        })
    });
    match options.flatten().and_then(|options| Town::with_options(edition.content.clone(), &options).ok()) {
        Some(town) => {
            changes.retain(|(_, change)| change.opening_facts().is_none());
            town
        }
        None => edition.new_game.clone(),
    }
}

impl Cursor {
    /// Stays where it is if that is later. `before` sees the town just before each input.
    pub fn run_to(&mut self, play: &Play, to: Moment, mut before: impl FnMut(&Town, &Input)) -> Answer<()> {
        let to = to.max(self.town.now());
        while let Some(input) = play.inputs.get(self.inputs_made).filter(|input| input.at <= to) {
            self.town.jump(input.at)?;
            before(&self.town, input);
            if let (Err(Refusal(cause)), Some(change)) = (run(&mut self.town, &input.line), input.change) {
                self.refused.push((change, cause));
            }
            self.inputs_made += 1;
        }
        self.town.jump(to)?;
        self.town.take_events().for_each(drop);
        Ok(())
    }
}

/// Plays one line, and returns its answer. Every line comes through here or [`run_expecting`].
pub fn run(town: &mut Town, line: &Value) -> Answer<Value> {
    let (answer, _) = run_expecting(town, line)?;
    answer["error"].as_str().map(|cause| Refusal(cause.into())).map_or(Ok(answer), Err)
}

/// The answer to a line, and why the line counts as failed. No line may name a file.
pub fn run_expecting(town: &mut Town, line: &Value) -> Answer<(Value, Option<String>)> {
    if line.get("path").is_some() {
        return Ok((
            json!({"error": "the viewer takes no `path`"}),
            Some("the viewer takes no `path`".into()),
        ));
    }
    let answer =
        script::run_line(town, &line.to_string()).ok_or_else(|| Refusal("the line is blank".into()))?;
    Ok((serde_json::from_str(&answer.json)?, answer.failure))
}
