//! Answers and events as JSON.

use crate::Error;
use crate::content::{Content, Facing, Source, Value};
use crate::live::as_json::{Fields, position};
use crate::live::{Coordinates, Event, EventKind, HookEvent, Phase, Spawn, Step, Town};
use crate::text::Json;
use crate::time::Calendar;

pub(crate) fn whereabouts(town: &Town, id: &str) -> Result<Fields, Error> {
    let status = town.status(id)?;
    let mut fields = vec![("id", status.id.into()), ("name", status.name.into())];
    fields.extend(located(status.exact));
    fields.extend([
        ("state", status.state.name().into()),
        ("presence", status.presence.name().into()),
        ("source", status.source.map(Source::name).into()),
        ("schedule", status.schedule.into()),
        ("block", status.block.into()),
        ("place", status.place.into()),
        ("spot", status.spot.into()),
        ("activity", status.activity.into()),
        ("tag", status.tag.into()),
        ("tags", status.tags.iter().collect()),
        ("behavior", status.behavior.into()),
        ("interaction", status.interaction.into()),
        ("dialogue", status.dialogue.into()),
        ("visible", status.visible.into()),
        ("animation", status.animation.into()),
        ("facing", status.facing.map(Facing::name).into()),
        ("in", status.in_inventory_of.into()),
        ("inventory", town.inventory(id)?.collect()),
        ("holds", town.holds(id).into_iter().flatten().collect()),
        ("drift", drift(town, id).into()),
        ("meta", meta(status.meta)),
    ]);
    Ok(fields)
}

pub(super) fn drift(town: &Town, id: &str) -> Option<Json> {
    Some(position(town.drift(id).ok()??, town.status(id).ok()?.exact?.dimensions))
}

pub(super) fn puppets(town: &Town) -> Fields {
    let named = |id: &str, at| [("id", id.into())].into_iter().chain(located(Some(at)));
    let puppets = town.puppets().map(|puppet| {
        Json::object(named(puppet.id, puppet.at).chain([
            ("state", puppet.state.name().into()),
            ("facing", puppet.facing.map(Facing::name).into()),
            ("animation", puppet.animation.into()),
            ("visible", puppet.visible.into()),
        ]))
    });
    vec![
        ("puppets", puppets.collect()),
        ("dots", town.dots().map(|(id, at)| Json::object(named(id, at))).collect()),
    ]
}

pub(super) fn step(calendar: &Calendar, step: &Step) -> Json {
    let [from, to] = [step.from(), step.to()].map(|at| at.map(|at| Json::object(located(Some(at)))).into());
    Json::object([
        ("start", calendar.format_moment(step.start()).into()),
        ("end", calendar.format_moment(step.end()).into()),
        ("state", step.state().name().into()),
        ("source", step.source().map(Source::name).into()),
        ("schedule", step.schedule().into()),
        ("block", step.block().into()),
        ("activity", step.activity().into()),
        ("place", step.place().into()),
        ("spot", step.spot().into()),
        ("lost_seat", step.lost_seat().into()),
        ("roaming", step.roaming().into()),
        ("from", from),
        ("to", to),
    ])
}

pub(super) fn values<'a>(values: impl Iterator<Item = (&'a str, &'a Value)>) -> Json {
    Json::object(values.map(|(name, value)| (name, value.into())))
}

pub(super) fn event(content: &Content, event: &Event) -> Json {
    let calendar = &content.calendar;
    let fields = match &event.kind {
        EventKind::Spawn(spawn) => spawn_fields(spawn),
        EventKind::Despawn | EventKind::StoryEnded => vec![],
        EventKind::Hook(hook) => hook_fields(hook),
        EventKind::Block { on, block, source } => {
            vec![("on", on.name().into()), ("block", block.into()), ("source", source.name().into())]
        }
        EventKind::Blocked { block } | EventKind::LostSeat { block } => vec![("block", block.into())],
        EventKind::Story { say } => vec![("say", say.as_ref().into())],
        EventKind::StoryCycle { message } => vec![("message", message.as_str().into())],
        EventKind::OverrideReplaced { source, until } => {
            vec![
                ("source", source.name().into()),
                ("until", until.map(|until| calendar.format_moment(until)).into()),
            ]
        }
        EventKind::OverrideExpired { source } => vec![("source", source.name().into())],
    };
    let common = [
        ("type", event.kind.name().into()),
        ("time", calendar.format_moment(event.time).into()),
        ("id", (&event.id).into()),
    ];
    Json::object(common.into_iter().chain(fields.into_iter().filter(|(_, value)| !value.is_null())))
}

fn hook_fields(hook: &HookEvent) -> Fields {
    vec![
        ("on", hook.on.map(Phase::name).into()),
        ("block", hook.block.as_ref().into()),
        ("animation", hook.animation.as_ref().into()),
        ("visible", hook.visible.into()),
        ("say", hook.say.as_ref().into()),
        ("group", hook.group.as_ref().into()),
        ("method", hook.method.as_ref().into()),
        ("catch_up", hook.catch_up.into()),
    ]
}

fn spawn_fields(spawn: &Spawn) -> Fields {
    vec![
        ("name", (&spawn.name).into()),
        ("world", (&spawn.world).into()),
        ("position", position(spawn.position, spawn.dimensions)),
        ("state", spawn.state.name().into()),
        ("activity", spawn.activity.as_ref().into()),
        ("facing", spawn.facing.map(Facing::name).into()),
        ("animation", spawn.animation.as_ref().into()),
        ("visible", spawn.visible.into()),
        ("meta", meta(spawn.meta.as_deref())),
    ]
}

fn located(at: Option<Coordinates>) -> [(&'static str, Json); 2] {
    [
        ("world", at.map(|at| at.world).into()),
        ("position", at.map(|at| position(at.position, at.dimensions)).into()),
    ]
}

fn meta(json: Option<&str>) -> Json {
    json.and_then(|json| Json::parse(json).ok()).into()
}
