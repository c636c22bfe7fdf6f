//! Events, steps, routes and reports as dictionaries, with the names that scripts give them.

use godot::prelude::*;
use townclock::{Event, EventKind, Facing, Issue, LoadReport, Moment, Phase, Route, Source, Spell, Step};

use crate::convert::{from_json, record, text, texts, vector};

fn word(name: Option<&str>) -> Variant {
    text(name).to_variant()
}

/// An event with no fields of its own.
pub fn plain_event(kind: &str, time: Moment, id: &str) -> VarDictionary {
    record([("type", kind.to_variant()), ("time", time.millis().to_variant()), ("id", id.to_variant())])
}

pub fn event(event: &Event) -> VarDictionary {
    let block_field = |block: &str| ("block", block.to_variant());
    let source_field = |source: &Source| ("source", source.name().to_variant());
    let fields = match &event.kind {
        EventKind::Spawn(spawn) => vec![
            ("name", word(Some(&spawn.name))),
            ("world", word(Some(&spawn.world))),
            ("position", vector(spawn.position).to_variant()),
            ("state", spawn.state.name().to_variant()),
            ("activity", word(spawn.activity.as_deref())),
            ("facing", word(spawn.facing.map(Facing::name))),
            ("animation", word(spawn.animation.as_deref())),
            ("visible", spawn.visible.to_variant()),
            ("meta", spawn.meta.as_deref().map(from_json).unwrap_or_default().to_variant()),
        ],
        EventKind::Hook(hook) => vec![
            ("on", word(hook.on.map(Phase::name))),
            ("block", word(hook.block.as_deref())),
            ("animation", hook.animation.as_deref().map(Variant::from).unwrap_or_default()),
            ("visible", hook.visible.map(Variant::from).unwrap_or_default()),
            ("say", word(hook.say.as_deref())),
            ("group", word(hook.group.as_deref())),
            ("method", word(hook.method.as_deref())),
            ("catch_up", hook.catch_up.to_variant()),
        ],
        EventKind::Block { on, block, source, .. } => {
            vec![("on", on.name().to_variant()), block_field(block), source_field(source)]
        }
        EventKind::Blocked { block, .. } | EventKind::LostSeat { block, .. } => vec![block_field(block)],
        EventKind::Story { say, .. } => vec![("say", word(say.as_deref()))],
        EventKind::StoryCycle { message, .. } => vec![("message", word(Some(message)))],
        EventKind::OverrideReplaced { source, until, .. } => {
            let until = until.map(|until| until.millis().to_variant()).unwrap_or_default();
            vec![source_field(source), ("until", until)]
        }
        EventKind::OverrideExpired { source, .. } => vec![source_field(source)],
        _ => vec![],
    };
    let mut common = plain_event(event.kind.name(), event.time, &event.id);
    common.extend_dictionary(&record(fields), true);
    common
}

pub fn step(step: &Step) -> VarDictionary {
    let [from, to] = [step.from(), step.to()].map(|at| {
        let fields =
            at.map(|at| [("world", at.world.to_variant()), ("position", vector(at.position).to_variant())]);
        record(fields.into_iter().flatten()).to_variant()
    });
    record([
        ("start", step.start().millis().to_variant()),
        ("end", step.end().millis().to_variant()),
        ("state", step.state().name().to_variant()),
        ("source", word(step.source().map(Source::name))),
        ("schedule", word(step.schedule())),
        ("block", word(step.block())),
        ("activity", word(step.activity())),
        ("place", word(step.place())),
        ("spot", step.spot().map_or(-1, i64::from).to_variant()),
        ("lost_seat", step.lost_seat().to_variant()),
        ("roaming", step.roaming().to_variant()),
        ("from", from),
        ("to", to),
    ])
}

pub fn route(route: &Route) -> VarDictionary {
    let legs = route.legs.iter().map(|leg| {
        let points = leg.points.iter().filter(|_| leg.dimensions > 0).copied().map(vector);
        record([
            ("world", word(Some(&leg.world))),
            ("points", points.collect::<PackedVector3Array>().to_variant()),
        ])
    });
    record([
        ("cost", route.cost.to_variant()),
        ("length", route.length.to_variant()),
        ("legs", legs.collect::<Array<_>>().to_variant()),
    ])
}

pub fn spell(spell: &Spell) -> VarDictionary {
    record([
        ("from", spell.from.millis().to_variant()),
        ("to", spell.to.millis().to_variant()),
        ("at", word(Some(&spell.at))),
        ("npcs", texts(spell.npcs.iter().map(|npc| &**npc)).to_variant()),
    ])
}

pub fn load_report(report: &LoadReport) -> VarDictionary {
    let notes = report.notes.iter().map(|note| {
        record([
            ("kind", note.kind.name().to_variant()),
            ("id", word(Some(&note.id))),
            ("message", word(Some(&note.message))),
        ])
    });
    record([
        ("content_changed", report.content_changed.to_variant()),
        ("notes", notes.collect::<Array<_>>().to_variant()),
    ])
}

pub fn issue(issue: &Issue) -> VarDictionary {
    let mut fields = from_json(&issue.to_json());
    // Godot's JSON reads every number as a float.
    fields.set("line", issue.line);
    fields.set("column", issue.column);
    fields.set("text", issue.to_string().as_str());
    fields
}
