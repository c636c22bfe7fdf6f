//! Reading and playing one of the proof's examples.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::changes::Jobs;
use super::readers::Readers;
use super::{EventKind, Options, Town};
use crate::Error;
use crate::content::{Content, Source, Value};
use crate::state::{Act, BeatState, Progress, Roll, Rolls, Settled, Situation, Slot, Staging, Write};
use crate::text::{Example, Json, Member};
use crate::time::{LAST_DAY, Moment};

const KEYS: [&str; 6] = ["day", "facts", "fields", "story", "rolls", "earlier"];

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
        town.readers = Arc::new(Readers::new(&town.content, &town.state.entities));
        town.state.staging = Some(Arc::new(town.read_staging(example)?));
        if !town.follow_staging(&mut Jobs::new()) {
            let settled = town.state.settle(&town.content, Vec::new())?;
            town.tell_story(&settled, &mut Jobs::new());
        }
        town.open_day_one();
        town.jump(Moment::start_of_day(example.day()))?;
        Ok(town)
    }

    /// Does what an example says for this instant. Returns whether it holds the story still.
    pub(super) fn follow_staging(&mut self, jobs: &mut Jobs) -> bool {
        let (now, content) = (self.now(), self.content.clone());
        let Some(staging) = self.state.staging.clone().filter(|staging| now.day() <= staging.last_day) else {
            (self.state.staging, self.state.rolls) = (None, None);
            return false;
        };
        let act = &staging.acts[staging.acts.partition_point(|act| act.first_day <= now.day()) - 1];
        if now == Moment::start_of_day(act.first_day) {
            self.state.rolls = act.rolls.clone();
            for (slot, value) in &act.writes {
                self.state.write(*slot, value.clone(), &mut Settled::default());
            }
        }
        let Some(story) = &act.story else { return false };
        for (index, (beat, &progress)) in content.story.iter().zip(story).enumerate() {
            let situation = Situation::of_town(&content, &self.state);
            let is_cut_short =
                progress == Progress::Fires && beat.steady_end().is_some_and(|until| until.holds(&situation));
            let state = &mut self.state.beats[index];
            let fired_on = state.fired_on.filter(|_| progress != Progress::Fires).or(Some(now.day()));
            let (active, has_fired) = (progress.is_active() && !is_cut_short, progress != Progress::Unfired);
            let was = std::mem::replace(
                state,
                BeatState { fired_on: fired_on.filter(|_| has_fired), active, held: has_fired },
            );
            if was.active && !active && beat.until.is_some() {
                self.end(beat, jobs);
            }
        }
        for (index, (beat, &progress)) in content.story.iter().zip(story).enumerate() {
            if progress == Progress::Fires && beat.firing_minute() == now.minute_of_day() {
                self.emit(&beat.id, EventKind::Story { say: beat.hook.say.clone() });
                let lasts = self.state.beats[index].active;
                for given in beat.overrides.iter().filter(|_| lasts) {
                    let Ok(npc) = self.state.entities.npc_named(&given.npc) else { continue };
                    let during = beat.override_time(given, now);
                    self.fill_slot(npc, Source::Story, given.what.clone(), during, Some(beat.id.clone()));
                    jobs.entry(npc).or_default();
                }
            }
        }
        true
    }

    fn read_staging(&self, example: &Example) -> Result<Staging, Error> {
        let earlier = example.json.given("earlier").map_or(&[][..], Json::one_or_many);
        let mut acts: Vec<Act> = earlier
            .iter()
            .chain([&example.json])
            .map(|json| self.read_act(json))
            .collect::<Result<_, _>>()?;
        if !acts.is_sorted_by(|a, b| a.first_day < b.first_day) {
            return Err(Error::bad_value("an example's `earlier` days come in order, before its own"));
        }
        acts[0].first_day = 1;
        // What one act sets and the next leaves out goes back to its default.
        let mut defaults = BTreeMap::new();
        for act in &mut acts {
            let own: Vec<_> =
                act.writes.iter().map(|&(slot, _)| (slot, self.state.read(slot).clone())).collect();
            act.writes.splice(..0, std::mem::replace(&mut defaults, own.into_iter().collect()));
        }
        Ok(Staging { acts, last_day: example.day() })
    }

    fn read_act(&self, json: &Json) -> Result<Act, Error> {
        if let Some(stray) = json.members().iter().find(|member| !KEYS.contains(&&*member.key)) {
            return Err(Error::unknown("part of an example:", &stray.key, KEYS));
        }
        let mut writes: Vec<Write> = self.fact_writes(values(json.given("facts"))?.into_iter())?;
        for Member { key, value, .. } in table(json.given("fields"))? {
            let ix = self.state.entities.named(key)?;
            for (name, value) in values(Some(value))? {
                let (index, field) = self.field_named(ix, name)?;
                field.accepts(&value)?;
                writes.push((Slot::Field(ix, index), value));
            }
        }
        let rolls = json.given("rolls").map(|rolls| {
            rolls
                .one_or_many()
                .iter()
                .map(read_roll)
                .collect::<Result<_, _>>()
                .map(|all| Arc::new(Rolls(all)))
        });
        Ok(Act {
            first_day: Example::day_in(json)?,
            writes,
            story: json.given("story").map(|story| self.read_story(story)).transpose()?,
            rolls: rolls.transpose()?,
        })
    }

    fn read_story(&self, json: &Json) -> Result<Vec<Progress>, Error> {
        let (ids, mut story) = (&self.content.beat_ids, vec![Progress::Unfired; self.content.story.len()]);
        for Member { key, value, .. } in table(Some(json))? {
            let beat = ids.get(key).ok_or_else(|| Error::unknown("beat", key, ids.keys().map(|id| &**id)))?;
            let known = Progress::ALL.into_iter().find(|progress| Some(progress.name()) == value.as_str());
            story[beat.0 as usize] = known.ok_or_else(|| {
                let names = Progress::ALL.map(Progress::name).join(", ");
                Error::bad_value(format!("a beat in an example is one of {names}, not {}", value.describe()))
            })?;
        }
        Ok(story)
    }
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
