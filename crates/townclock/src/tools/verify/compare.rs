//! What must be the same in two ways of playing, and where it first is not.

use super::replay::{Replay, Way, is_about_watching};
use crate::live::{Presence, Status, Town};
use crate::save::show_save;
use crate::script::answers;
use crate::text::Json;

/// Fields of answers that depend on what the host watches, and on how long it has.
const PRESENCE_FIELDS: [&str; 4] = ["presence", "drift", "puppets", "dots"];
const LONGEST_QUOTE: usize = 200;

/// Each way's value is ready to quote.
pub(super) struct Difference {
    pub id: Option<String>,
    pub field: String,
    pub written: String,
    pub other: String,
}

/// A line that has been played as written.
pub(super) struct Played<'a> {
    town: &'a Town,
    save: Vec<u8>,
    line: &'a Json,
    answer: &'a Json,
}

impl<'a> Played<'a> {
    pub fn new(town: &'a Town, line: &'a Json, answer: &'a Json) -> Self {
        Self { town, save: town.save(), line, answer }
    }

    /// Plays the line in another way too.
    pub fn differs_from(&self, other: &mut Replay) -> Option<Difference> {
        let is_replaced = other.way.has_own_view() && is_about_watching(self.line);
        if is_replaced && self.answer.get("error").is_some() {
            return None;
        }
        let answer = match other.follow(self.line) {
            Ok(answer) => answer,
            Err(error) => return first_difference("error", &Json::NULL, &error.to_string().into()),
        };
        self.statuses(&other.town).or_else(|| self.saves(&other.town)).or_else(|| {
            let [written, own] =
                [self.answer, &answer].map(|answer| promised(answer, other.way, is_replaced));
            first_difference("", &written, &own)
        })
    }

    fn statuses(&self, other: &Town) -> Option<Difference> {
        let id = self.town.entities().find(|id| unwatched(self.town, id) != unwatched(other, id))?;
        let [written, other] = [self.town, other].map(|town| {
            let fields = answers::whereabouts(town, id).unwrap_or_default();
            Json::object(fields.into_iter().filter(|(key, _)| !PRESENCE_FIELDS.contains(key)))
        });
        first_difference("", &written, &other)
    }

    fn saves(&self, other: &Town) -> Option<Difference> {
        let save = Some(other.save()).filter(|save| *save != self.save)?;
        let [written, shown] = [&self.save, &save]
            .map(|save| show_save(save).and_then(|text| Json::parse(&text)).unwrap_or_default());
        let hashes = || [self.town, other].map(|town| Json::from(format!("{:016x}", town.hash())));
        first_difference("save", &written, &shown)
            .or_else(|| first_difference("hash", &hashes()[0], &hashes()[1]))
    }
}

fn unwatched<'a>(town: &'a Town, id: &str) -> Option<Status<'a>> {
    town.status(id).ok().map(|status| Status { presence: Presence::Absent, ..status })
}

/// The part of an answer that is the same in this way as when played as written.
fn promised(answer: &Json, way: Way, only_events: bool) -> Json {
    if !way.has_own_view() && !way.swaps_jumps() {
        return answer.clone();
    }
    let events = answer.get("events").and_then(Json::as_list).unwrap_or_default();
    let events = events.iter().filter_map(|event| promised_event(event, way)).collect();
    let fields = answer.members().iter().filter(|member| {
        !only_events && &*member.key != "events" && !PRESENCE_FIELDS.contains(&&*member.key)
    });
    Json::object(
        fields.map(|member| (member.key.clone(), member.value.clone())).chain([("events".into(), events)]),
    )
}

fn promised_event(event: &Json, way: Way) -> Option<Json> {
    let is_promised = match event.get("type")?.as_str()? {
        "story" | "story-ended" | "story-cycle" => true,
        _ if way.swaps_jumps() => false,
        "spawn" | "despawn" | "block" => false,
        "hook" => event.get("group").is_some() && event.get("catch_up")?.as_bool() == Some(false),
        _ => true,
    };
    let mut event = is_promised.then(|| event.clone())?;
    if event.get("group").is_some() {
        ["animation", "visible", "say"].into_iter().for_each(|key| _ = event.remove(key));
    }
    Some(event)
}

/// Its `id` is that of the innermost object around it that has one.
fn first_difference(path: &str, written: &Json, other: &Json) -> Option<Difference> {
    if written == other {
        return None;
    }
    let within = |path: String, written: Option<&Json>, other: Option<&Json>| {
        first_difference(
            path.trim_start_matches('.'),
            written.unwrap_or(&Json::NULL),
            other.unwrap_or(&Json::NULL),
        )
    };
    let inner = match (written.as_list(), other.as_list()) {
        (Some(written), Some(other)) => (0..written.len().max(other.len()))
            .find_map(|index| within(format!("{path}[{index}]"), written.get(index), other.get(index))),
        _ if written.is_object() && other.is_object() => (written.members().iter().chain(other.members()))
            .find_map(|member| {
                within(format!("{path}.{}", member.key), written.get(&member.key), other.get(&member.key))
            }),
        _ => None,
    };
    let mut difference = inner.unwrap_or_else(|| Difference {
        id: None,
        field: path.into(),
        written: quote(written),
        other: quote(other),
    });
    difference.id = difference.id.or_else(|| Some(written.get("id").or(other.get("id"))?.as_str()?.into()));
    Some(difference)
}

fn quote(json: &Json) -> String {
    let text = json.to_string();
    text.char_indices().nth(LONGEST_QUOTE).map_or(text.clone(), |(cut, _)| format!("{}...", &text[..cut]))
}
