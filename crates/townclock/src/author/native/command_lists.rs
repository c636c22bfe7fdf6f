//! Command lists, as Godot games write them: each command holds until the next.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::block_errors::marked;
use super::block_layout::TimedBlock;
use super::comparisons::{is_true, joined};
use super::reader::ContentReader;
use crate::author::formats::spelling::{find, is_same_name, respell};
use crate::author::formats::{is_command_list, is_set, selector_words};
use crate::author::report::{Report, keys};
use crate::author::schema::fields;
use crate::content::{
    Block, Call, Condition, Hook, Location, Once, Rank, Schedule, Source, Subject, Timing, Unknown,
};
use crate::space::WorldId;
use crate::text::{Json, JsonKind, Name};
use crate::time::ClockTime;

/// The fields of a native NPC that this format has too, in any spelling.
const NATIVE_KEYS: &[&str] = &["id", "name", "speed", "schedules"];
/// The keys that go into `meta`, and their names there.
const META_KEYS: [(&str, &str); 3] =
    [("portrait", "portrait"), ("dialogue_file", "dialogue"), ("base_npc_scene", "scene")];

#[derive(Clone, Copy, PartialEq)]
enum CommandKind {
    Go,
    Spawn,
    Remove,
}

const COMMANDS: [(&str, CommandKind); 3] = [
    ("GO_TO_LOCATION", CommandKind::Go),
    ("SPAWN_ME", CommandKind::Spawn),
    ("REMOVE_ME", CommandKind::Remove),
];

/// Converts the top-level keys of an NPC with command lists to native ones. Any other NPC stays as it is.
pub(super) fn respell_command_npc(npc: &mut Json) {
    let schedules = find(npc, "schedules").and_then(Json::as_list).unwrap_or_default();
    let has_own_keys = schedules.is_empty() && META_KEYS.iter().any(|(key, _)| find(npc, key).is_some());
    if !has_own_keys && !schedules.iter().any(is_command_list) {
        return;
    }
    respell(npc, &[NATIVE_KEYS, fields::COMMAND_NPC]);
    let mut meta = npc.given("meta").cloned().unwrap_or_else(Json::empty_object);
    for (key, name) in META_KEYS {
        if meta.is_object()
            && meta.get(name).is_none()
            && let Some(value) = npc.remove(key)
        {
            meta.push(name, value);
        }
    }
    if !meta.members().is_empty() {
        npc.remove("meta");
        npc.push("meta", meta);
    }
}

impl ContentReader<'_> {
    /// Returns the schedules with the most specific first. `taken` holds the ids that this NPC's schedules
    /// already have.
    pub fn command_lists(&mut self, listed: &[&Json], taken: &mut BTreeSet<Name>) -> Vec<Arc<Schedule>> {
        let mut ranked = Vec::new();
        for &json in listed {
            let (mut json, mark) = (json.clone(), self.report.mark());
            respell(&mut json, &[fields::COMMAND_LIST, fields::COMMAND_SELECTORS]);
            for key in fields::COMMAND_SELECTORS {
                if json.get(key).is_some_and(|value| !is_set(key, value)) {
                    json.remove(key);
                }
            }
            self.report.object(&json, "a command list", &[fields::COMMAND_LIST, fields::COMMAND_SELECTORS]);
            let is_default = self.report.flag(json.get("is_default")).unwrap_or(false);
            let rank = (
                Vec::from_iter(fields::COMMAND_SELECTORS.iter().map(|key| json.get(key).is_some())),
                is_default,
            );
            let id = self.command_list_id(&json, taken);
            let mut list = self.command_list(&json, id);
            list.blocks = marked(list.blocks, self.report.catch_since(mark, Unknown::Times));
            ranked.push((Reverse(rank), Arc::new(list)));
        }
        ranked.sort_by(|(one, _), (other, _)| one.cmp(other));
        ranked.into_iter().map(|(_, schedule)| schedule).collect()
    }

    /// Its `id` or `name`, or else what selects it.
    fn command_list_id(&mut self, json: &Json, taken: &mut BTreeSet<Name>) -> Name {
        let given = self.report.id(json.get("id")).or_else(|| self.report.text(json.get("name")));
        let mut id = given.unwrap_or_else(|| selector_words(json).into());
        while !taken.insert(id.clone()) {
            id = format!("{id} {}", taken.len() + 1).into();
        }
        id
    }

    fn command_list(&mut self, json: &Json, id: Name) -> Schedule {
        let calendar =
            [("date", Subject::DayOfSeason), ("day_of_week", Subject::Weekday), ("season", Subject::Season)];
        let mark = self.report.mark();
        let mut parts = Vec::from_iter(json.get("story_event").and_then(|json| self.story_event(json)));
        parts.retain(|_| self.report.mark() == mark);
        for (key, subject) in calendar {
            parts.extend(json.get(key).and_then(|json| self.calendar_test(subject, json, json.span)));
        }
        let errors = self.report.catch_since(mark, Unknown::Days);
        self.report.raise(errors);
        let mut by_minute: BTreeMap<u32, TimedBlock> = BTreeMap::new();
        for json in self.report.list(json.get("commands")).unwrap_or_default() {
            let Some(mut timed) = self.command(json) else { continue };
            if let Some(TimedBlock { block: earlier, .. }) = by_minute.remove(&timed.block.start) {
                timed.block.add_errors(earlier.errors.to_vec());
                timed.block.on_start =
                    followed_by(&followed_by(&earlier.on_start, &earlier.on_arrive), &timed.block.on_start)
                        .into();
            }
            by_minute.insert(timed.block.start, timed);
        }
        Schedule {
            id,
            source: Source::Routine,
            when: (!parts.is_empty()).then(|| joined(parts, Condition::All)),
            at_dawn: false,
            partial: false,
            rank: Rank::LAST,
            open_ended: true,
            blocks: self.lay_out(by_minute.into_values().map(Some).collect(), json.span).blocks,
            span: json.span,
        }
    }

    /// An active beat, or a true fact.
    fn story_event(&mut self, json: &Json) -> Option<Condition> {
        let (name, town) = (self.report.text(json)?, self.town);
        let beat = town.beat_ids.get(&name).map(|&beat| Subject::BeatActive(beat));
        let fact = town.fact_id(&name).filter(|fact| {
            let variable = &town.facts[fact.0 as usize];
            variable.default.as_bool().is_some()
                || (beat.is_none() && self.report.check_value(variable, &true.into(), json.span))
        });
        let parts: Vec<_> = beat
            .into_iter()
            .chain(fact.map(Subject::Fact))
            .map(|subject| is_true(subject, json.span))
            .collect();
        if parts.is_empty()
            && town.fact_id(&name).is_none()
            && !self.report.is_incomplete("beat")
            && !self.report.is_incomplete("fact")
        {
            let known = keys(&town.beat_ids).chain(town.facts.iter().map(|fact| &*fact.name));
            return self.report.not_among(
                json.span,
                format!("`{name}` is neither a story beat nor a fact"),
                &name,
                known,
            );
        }
        Some(joined(parts, Condition::Any))
    }

    fn command(&mut self, json: &Json) -> Option<TimedBlock> {
        let (mut json, known) = (json.clone(), [fields::COMMAND, fields::START_HOOK, fields::END_HOOK]);
        respell(&mut json, &known);
        let report = &mut *self.report;
        let json = report.object(&json, "a command", &known)?;
        let command = report.required(json, "a command", "command").and_then(|json| {
            let respelt =
                COMMANDS.iter().find(|(name, _)| json.as_str().is_some_and(|text| is_same_name(text, name)));
            respelt.map(|&(_, command)| command).or_else(|| report.choice(json, &COMMANDS))
        });
        let hour = report.required(json, "a command", "start_hour");
        let hour = report.whole(hour, 0..=47);
        let minute = json.get("start_minute").map_or(Some(0), |json| report.whole(json, 0..=59));
        let [on_start, on_arrive] =
            [fields::START_HOOK, fields::END_HOOK].map(|keys| hook(json, keys, report).into());
        let activity = report.text(json.get("activity"));
        let mut block = Block { on_start, on_arrive, activity, span: json.span, ..Block::default() };
        let command = command?;
        let ((), errors) =
            self.catch(Unknown::Places, |reader| reader.set_destination(&mut block, command, json));
        let Some((hour, minute)) = hour.zip(minute) else { return self.report.raise_at(json.span, &errors) };
        block.add_errors(errors);
        self.with_times(block, None, ClockTime::from_minutes(hour * 60 + minute), None)
    }

    /// Sets a block's location and timing from its command.
    fn set_destination(&mut self, block: &mut Block, command: CommandKind, json: &Json) {
        if let Some(at) = json.get("at") {
            block.at.extend(self.location(at));
            block.timing = if command == CommandKind::Go { Timing::Depart } else { Timing::Appear };
            return;
        }
        let map = if command == CommandKind::Remove {
            json.get("map_name")
        } else {
            self.report.required(json, "this command", "map_name")
        };
        let world = map.and_then(|map| {
            let name = self.report.text(map)?;
            self.world_id(&name, map.span)
        });
        let mut location = |key| {
            let json = self.report.required(json, "this command", key)?;
            self.map_location(world?, json)
        };
        match command {
            CommandKind::Go => {
                (block.walk_from, block.at) =
                    (location("start_location"), Vec::from_iter(location("end_location")))
            }
            CommandKind::Spawn => {
                let has_only_end = json.get("start_location").is_none() && json.get("end_location").is_some();
                block.at.extend(location(if has_only_end { "end_location" } else { "start_location" }));
                block.timing = Timing::Appear;
            }
            CommandKind::Remove => (block.at, block.timing) = (vec![Location::Nowhere], Timing::Appear),
        }
    }

    /// A place's name or `[x, y]`, or a vector as Godot writes one: `"(3, 4)"` or `{"x": 3, "y": 4}`.
    fn map_location(&mut self, world: WorldId, json: &Json) -> Option<Location> {
        let point = match &json.kind {
            JsonKind::Text(text) => {
                let is_named = crate::text::find_id(&self.town.world(world).places, text).is_some();
                let vector =
                    text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).filter(|_| !is_named);
                return self.place_in(world, vector.unwrap_or(text), json.span).map(Location::Place);
            }
            JsonKind::Object(_) if find(json, "x").and(find(json, "y")).is_some() => {
                let axes: Vec<Json> =
                    ["x", "y", "z"].iter().filter_map(|axis| find(json, axis)).cloned().collect();
                self.report.point_of(&axes, json.span)?
            }
            JsonKind::List(_) => self.report.point(json)?,
            _ => return self.report.expected(json, "a place's name, or coordinates such as [3, 4]"),
        };
        self.place_at(world, point, json.span).map(Location::Place)
    }
}

fn hook(json: &Json, keys: &[&str], report: &mut Report) -> Hook {
    let [animation, visibility, dialogue, group, method] = std::array::from_fn(|index| keys[index]);
    let call = json.get(group).or(json.get(method)).and_then(|_| {
        let [group, method] = [group, method].map(|key| {
            let name = report.required(json, "a group call", key);
            report.text(name)
        });
        Some(Call { group: group?, method: method?, once: Once::No })
    });
    Hook {
        animation: report.text(json.get(animation)),
        visible: report.flag(json.get(visibility)),
        say: report.text(json.get(dialogue)),
        calls: Vec::from_iter(call),
    }
}

/// Merges two hooks into one that has the effect of running both in order.
fn followed_by(first: &Hook, second: &Hook) -> Hook {
    Hook {
        animation: second.animation.as_ref().or(first.animation.as_ref()).cloned(),
        visible: second.visible.or(first.visible),
        say: second.say.as_ref().or(first.say.as_ref()).cloned(),
        calls: [&first.calls[..], &second.calls].concat(),
    }
}
