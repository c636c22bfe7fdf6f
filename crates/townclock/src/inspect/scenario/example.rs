//! Reading one of the proof's examples, and starting a town from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::playback::{DaySetup, Playback};
use super::{BeatStatus, ClockFacts, Roll, Rolls};
use crate::Error;
use crate::content::{Content, Value};
use crate::live::{Options, Town};
use crate::state::{VariableRef, Write};
use crate::text::{Example, Json, Member};
use crate::time::{LAST_DAY, Moment};

const KEYS: [&str; 8] = ["day", "facts", "fields", "where", "story", "rolls", "earlier", "later"];
const LATER_KEYS: [&str; 4] = ["time", "facts", "fields", "story"];

impl Example {
    /// Reads what [`to_json`](Self::to_json) writes. The names in it are checked when it is played.
    ///
    /// # Errors
    /// If the text is not a JSON object with a `day`.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let json = Json::parse(text)?;
        Ok(Self::new(Self::day_in(&json)?, json))
    }

    fn day_in(json: &Json) -> Result<u32, Error> {
        let day = json.get("day").and_then(Json::as_integer).and_then(|day| u32::try_from(day).ok());
        day.filter(|day| (1..=LAST_DAY).contains(day)).ok_or_else(|| {
            Error::bad_value(format!(
                r#"an example needs a `day` from 1 to {LAST_DAY}, as in {{"day": 3, "facts": {{}}}}"#
            ))
        })
    }
}

impl Town {
    /// Plays a new game up to the start of an example's day.
    ///
    /// Until that day is over, the example says at each dawn what the facts and fields are and, if it
    /// has `story` and `rolls`, where each beat stands and how the dice fall. A save does not keep that.
    ///
    /// # Errors
    /// If the example names what the town does not have, or story beats set each other off without end.
    pub fn from_example(content: impl Into<Arc<Content>>, example: &Example) -> Result<Self, Error> {
        let mut town = Self::unopened(content.into(), &Options::new());
        town.open_with_scenario(Arc::new(read_playback(&town, example)?))?;
        town.jump(Moment::start_of_day(example.day()))?;
        Ok(town)
    }
}

fn read_playback(town: &Town, example: &Example) -> Result<Playback, Error> {
    let earlier = example.json.given("earlier").map_or(&[][..], Json::one_or_many);
    let mut setups: Vec<DaySetup> =
        earlier.iter().chain([&example.json]).map(|json| read_day(town, json)).collect::<Result<_, _>>()?;
    if !setups.is_sorted_by(|a, b| a.from < b.from) {
        return Err(Error::bad_value("an example's `earlier` days come in order, before its own"));
    }
    if let Some(later) = example.json.given("later") {
        setups.push(read_later(town, later, &setups[setups.len() - 1])?);
    }
    setups[0].from = Moment::START;
    // What one setup sets and the next leaves out goes back to its default.
    let mut defaults = BTreeMap::new();
    for setup in &mut setups {
        let own: Vec<_> =
            setup.writes.iter().map(|&(variable, _)| (variable, town.state.read(variable).clone())).collect();
        setup.writes.splice(..0, std::mem::replace(&mut defaults, own.into_iter().collect()));
    }
    let clock_facts = ClockFacts::new(&town.content, example.day());
    Ok(Playback { setups, last_day: example.day(), fixed: Vec::new(), clock_facts })
}

fn read_day(town: &Town, json: &Json) -> Result<DaySetup, Error> {
    read_setup(town, json, &KEYS, Moment::start_of_day(Example::day_in(json)?))
}

/// The dice and the `where` tests stay as they are for the day.
fn read_later(town: &Town, json: &Json, day: &DaySetup) -> Result<DaySetup, Error> {
    let time = json.get("time").and_then(Json::as_str);
    let from = time.and_then(|time| town.calendar().parse_moment(&format!("{} {time}", day.from.day())).ok());
    let from = from.filter(|&from| from > day.from && from < day.from.next_rollover()).ok_or_else(|| {
        Error::bad_value(
            r#"an example's `later` needs a `time` after the start of its day, as in {"time": "14:00"}"#,
        )
    })?;
    let DaySetup { writes, story, .. } = read_setup(town, json, &LATER_KEYS, from)?;
    Ok(DaySetup { from, writes, story, ..day.clone() })
}

fn read_setup(town: &Town, json: &Json, keys: &[&str], from: Moment) -> Result<DaySetup, Error> {
    if let Some(stray) = json.members().iter().find(|member| !keys.contains(&&*member.key)) {
        return Err(Error::unknown("part of an example:", &stray.key, keys.iter().copied()));
    }
    let mut writes: Vec<Write> = town.named_writes(values(json.given("facts"))?.into_iter())?;
    for Member { key, value, .. } in table(json.given("fields"))? {
        let ix = town.state.entities.named(key)?;
        for (name, value) in values(Some(value))? {
            let (index, field) = town.field_named(ix, name)?;
            field.accepts(&value)?;
            writes.push((VariableRef::Field(ix, index), value));
        }
    }
    let rolls = json
        .given("rolls")
        .map(|rolls| rolls.one_or_many().iter().map(read_roll).collect::<Result<_, _>>().map(Rolls));
    Ok(DaySetup {
        from,
        writes,
        holding_where: json
            .given("where")
            .map(|tests| tests.one_or_many().iter().filter_map(Json::as_name).cloned().collect()),
        story: json.given("story").map(|story| read_story(town, story)).transpose()?,
        rolls: rolls.transpose()?,
    })
}

fn read_story(town: &Town, json: &Json) -> Result<Vec<BeatStatus>, Error> {
    let (ids, mut story) = (&town.content.beat_ids, vec![BeatStatus::Unfired; town.content.story.len()]);
    for Member { key, value, .. } in table(Some(json))? {
        let beat = ids.get(key).ok_or_else(|| Error::unknown("beat", key, ids.keys().map(|id| &**id)))?;
        let known = BeatStatus::ALL.into_iter().find(|status| Some(status.name()) == value.as_str());
        story[beat.0 as usize] = known.ok_or_else(|| {
            let names = BeatStatus::ALL.map(BeatStatus::name).join(", ");
            Error::bad_value(format!("a beat in an example is one of {names}, not {}", value.describe()))
        })?;
    }
    Ok(story)
}

fn table(json: Option<&Json>) -> Result<&[Member], Error> {
    match json {
        Some(json) if !json.is_object() => {
            Err(Error::bad_value(format!("the example has {} where it needs an object", json.describe())))
        }
        _ => Ok(json.map_or(&[], Json::members)),
    }
}

fn values(json: Option<&Json>) -> Result<Vec<(&str, Value)>, Error> {
    let pairs = table(json)?.iter().map(|Member { key, value, .. }| {
        let wrong = || Error::bad_value(format!("`{key}` cannot hold {}", value.describe()));
        Ok((&**key, value.to_value().ok_or_else(wrong)?))
    });
    pairs.collect()
}

fn read_roll(json: &Json) -> Result<(Roll, u32), Error> {
    Roll::from_json(json)
        .ok_or_else(|| Error::bad_value(format!("{json} is not a roll that the check writes")))
}
