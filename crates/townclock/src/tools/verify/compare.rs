//! What must be the same in two ways of playing, and where it first is not.

use super::replay::{Replay, Way, is_about_watching};
use crate::live::{Event, EventKind, Object, Presence, Status, Town};
use crate::protocol::{Op, Query};
use crate::save::show_save;
use crate::script::Reply;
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
    op: &'a Op<'a>,
    reply: &'a Reply,
}

impl<'a> Played<'a> {
    pub fn new(town: &'a Town, op: &'a Op<'a>, reply: &'a Reply) -> Self {
        Self { town, save: town.save(), op, reply }
    }

    /// Plays the line in another way too.
    pub fn differs_from(&self, other: &mut Replay) -> Option<Difference> {
        let is_replaced = other.way.has_own_view() && is_about_watching(self.op);
        if is_replaced && matches!(self.reply, Reply::Refused(_)) {
            return None;
        }
        let reply = match other.follow(self.op) {
            Ok(reply) => reply,
            Err(error) => return first_difference("error", &Json::NULL, &error.to_string().into()),
        };
        self.statuses(&other.town).or_else(|| self.saves(&other.town)).or_else(|| {
            let [written, own] = [self.reply, &reply]
                .map(|reply| promised(reply, other.way, is_replaced).json(self.town.calendar()));
            first_difference("", &written, &own)
        })
    }

    fn statuses(&self, other: &Town) -> Option<Difference> {
        let id = self.town.entities().find(|id| unwatched(self.town, id) != unwatched(other, id))?;
        let [written, other] = [self.town, other].map(|town| {
            Query::Where { id }.fields(town).map(|fields| without_presence(fields).0).unwrap_or_default()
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

fn without_presence(Object(mut fields): Object) -> Object {
    PRESENCE_FIELDS.into_iter().for_each(|key| _ = fields.remove(key));
    Object(fields)
}

/// The part of a reply that is the same in this way as when played as written.
fn promised(reply: &Reply, way: Way, only_events: bool) -> Reply {
    match reply {
        Reply::Done { fields, events } if way.has_own_view() || way.swaps_jumps() => Reply::Done {
            fields: if only_events { Object(Json::empty_object()) } else { without_presence(fields.clone()) },
            events: events.iter().filter_map(|event| promised_event(event.clone(), way)).collect(),
        },
        Reply::Done { .. } | Reply::Refused(_) => reply.clone(),
    }
}

fn promised_event(mut event: Event, way: Way) -> Option<Event> {
    use EventKind as Kind;
    let is_promised = match &mut event.kind {
        Kind::Story { .. }
        | Kind::StoryEnded
        | Kind::StoryCycle { .. }
        | Kind::HoldExpired { .. }
        | Kind::DayChanged => true,
        Kind::Spawn(_) | Kind::Despawn | Kind::Block { .. } | Kind::Displaced { .. } => false,
        Kind::Met { .. } | Kind::Parted { .. } => false,
        Kind::Hook(hook) => {
            // What a hook does to her body is reported only while she is watched.
            (hook.animation, hook.visible, hook.say) = (None, None, None);
            hook.once || hook.group.is_some() && !hook.catch_up && !way.swaps_jumps()
        }
        Kind::Blocked { .. }
        | Kind::LostSeat { .. }
        | Kind::FellBehind { .. }
        | Kind::OverrideReplaced { .. }
        | Kind::OverrideExpired { .. }
        | Kind::Held { .. }
        | Kind::GroupReset { .. } => !way.swaps_jumps(),
    };
    is_promised.then_some(event)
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
