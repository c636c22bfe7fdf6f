//! The fields of each op in random play. A null field is left out.

use std::collections::BTreeSet;

use super::choices::Choices;
use crate::content::{Location, Source};
use crate::live::as_json::Fields;
use crate::state::Entity;
use crate::text::{Decimal, Json};
use crate::time::Moment;

/// Gives none if the op makes no sense at present.
type Move = fn(&mut Choices) -> Option<Fields>;

const HOLDS: [&str; 2] = ["talk", "fight"];
const OBSERVERS: [&str; 2] = ["player", "camera"];

/// Each op, and how likely it is. Those that undo outweigh those that do, so that the town keeps moving.
pub(super) const MOVES: &[(&str, usize, Move)] = &[
    ("advance", 30, |pick| Some(go_on(pick))),
    ("jump", 8, |pick| Some(go_on(pick))),
    ("where", 2, |pick| Some(vec![("id", pick.entity(|_| true)?.id().into())])),
    ("day", 1, an_npc),
    ("why", 1, an_npc),
    ("find", 1, |pick| Some(vec![("at", pick.location()?.into())])),
    ("get", 1, |pick| Some(vec![("id", pick.sometimes(2, Choices::npc))])),
    ("route", 1, |pick| {
        let npc = pick.sometimes(2, Choices::npc);
        Some(vec![("from", pick.location()?.into()), ("to", pick.location()?.into()), ("npc", npc)])
    }),
    ("set", 6, |pick| Some(vec![("values", pick.values(&pick.town.content.facts)?)])),
    ("set", 3, |pick| {
        let entity = pick.entity(|entity| !entity.fields.is_empty())?;
        Some(vec![("id", entity.id().into()), ("values", pick.values(&entity.def.fields)?)])
    }),
    ("override", 6, set_override),
    ("clear", 3, |pick| {
        let npc = pick.entity(|entity| !entity.slots.is_empty())?;
        Some(vec![("npc", npc.id().into()), ("source", pick.one_of(&npc.slots)?.source.name().into())])
    }),
    ("bind", 2, |pick| {
        let npc = pick.entity(Entity::is_npc)?;
        let name = pick.one_of(npc.bindings()).map_or("home", |(name, _)| name);
        Some(vec![("npc", npc.id().into()), ("name", name.into()), ("at", pick.location()?.into())])
    }),
    ("interrupt", 5, |pick| {
        Some(vec![
            ("npc", pick.npc()?.into()),
            ("hold", pick.one_of(HOLDS).into()),
            ("priority", pick.sometimes(4, |pick| pick.between(0, 5))),
            ("force", pick.sometimes(4, |_| true)),
        ])
    }),
    ("release", 8, |pick| {
        let npc = pick.entity(|entity| entity.holds.is_some())?;
        let hold = pick.one_of(&npc.holds.as_ref()?.names)?;
        let at = pick.sometimes(3, |pick| pick.location_near(npc.id()));
        Some(vec![("npc", npc.id().into()), ("hold", hold.into()), ("at", at)])
    }),
    ("resync", 2, |pick| {
        let npc = pick.npc()?;
        Some(vec![("npc", npc.into()), ("at", pick.location_near(npc)?.into())])
    }),
    ("block", 3, |pick| Some(vec![("at", pick.on_a_way().or_else(|| pick.location())?.into())])),
    ("unblock", 4, |pick| {
        let site = pick.one_of(pick.town.state.blocked.iter())?;
        Some(vec![("at", pick.written(site).into())])
    }),
    ("observe", 3, observe),
    ("unobserve", 1, |pick| Some(vec![("id", pick.one_of(OBSERVERS).into())])),
    ("follow", 1, an_npc),
    ("unfollow", 1, an_npc),
    ("puppets", 1, |_| Some(Vec::new())),
    ("create", 1, create_thing),
    ("create", 1, create_npc),
    ("remove", 2, |pick| {
        let spares_authored = !pick.one_in(8);
        Some(vec![("id", pick.entity(|entity| entity.created.is_some() || !spares_authored)?.id().into())])
    }),
    ("place", 3, |pick| {
        let held = pick.entity(|entity| entity.holds.is_some()).filter(|_| pick.one_in(2));
        let id = held.or_else(|| pick.entity(|_| true))?.id();
        Some(vec![("id", id.into()), ("at", pick.location_near(id)?.into())])
    }),
    ("give", 2, |pick| {
        let (thing, holder) = (pick.entity(|entity| !entity.is_npc())?, pick.entity(|_| true)?);
        Some(vec![("id", thing.id().into()), ("to", holder.id().into())])
    }),
    ("save", 2, |_| Some(Vec::new())),
    ("load", 1, |pick| Some(vec![("data", pick.saved?.clone())])),
    ("hash", 1, |_| Some(Vec::new())),
];

pub(super) fn go_on(pick: &mut Choices) -> Fields {
    vec![("to", pick.town.calendar().format_moment(pick.later(pick.town.now())).into())]
}

fn an_npc(pick: &mut Choices) -> Option<Fields> {
    Some(vec![("npc", pick.npc()?.into())])
}

fn set_override(pick: &mut Choices) -> Option<Fields> {
    let (now, calendar) = (pick.town.now(), pick.town.calendar());
    let from = pick.one_in(3).then(|| pick.later(now));
    let until = (!pick.one_in(4)).then(|| pick.later(from.unwrap_or(now).plus_minutes(1)));
    let written = |moment: Option<Moment>| moment.map(|moment| calendar.format_moment(moment)).into();
    let mut fields = vec![
        ("npc", pick.npc()?.into()),
        ("source", pick.one_of(Source::ALL)?.name().into()),
        ("from", written(from)),
        ("until", written(until)),
    ];
    fields.extend(if pick.one_in(4) { vec![("blocks", blocks(pick)?)] } else { block(pick)? });
    Some(fields)
}

/// Two blocks with gaps between them. The second runs past midnight.
fn blocks(pick: &mut Choices) -> Option<Json> {
    let mut timed = |from: i64, to: i64| {
        let times = [("from", from), ("to", to)].map(|(key, hour)| {
            (key, format!("{:02}:{:02}", hour + pick.between(0, 2), pick.between(0, 59)).into())
        });
        let fields = times.into_iter().chain(block(pick)?);
        Some(Json::object(fields.filter(|(_, value)| !value.is_null())))
    };
    [timed(7, 12), timed(19, 1)].into_iter().collect()
}

fn block(pick: &mut Choices) -> Option<Fields> {
    let reserve = pick.one_of([None, None, Some("shared"), Some("exclusive")])?;
    let call =
        Json::object([("group", "errands".into()), ("method", pick.one_of(["begin", "finish"]).into())]);
    Some(vec![
        ("at", pick.location()?.into()),
        ("activity", "errand".into()),
        ("timing", pick.sometimes(4, |_| "arrive")),
        ("interrupt", pick.sometimes(4, |pick| pick.one_of(["skip", "never"]))),
        ("priority", pick.sometimes(4, |pick| pick.between(0, 5))),
        ("reserve", reserve.into()),
        ("else", pick.sometimes(2, |pick| reserve.and_then(|_| pick.location()))),
        ("wander", pick.sometimes(6, |pick| pick.between(1, 4))),
        ("on_arrive", pick.sometimes(3, |_| Json::object([("animation", "wave".into()), ("call", call)]))),
    ])
}

fn observe(pick: &mut Choices) -> Option<Fields> {
    let (town, id) = (pick.town, pick.one_of(OBSERVERS).into());
    let near = pick.one_of(town.state.entities.npcs()).and_then(|npc| town.whereabouts(npc));
    let Some((world, centre)) = near.filter(|_| pick.one_in(2)) else {
        return Some(vec![("id", id), ("world", (&town.content.world(pick.world()?).id).into())]);
    };
    Some(vec![
        ("id", id),
        ("world", (&town.content.world(world).id).into()),
        ("position", [centre.x, centre.y, centre.z].into_iter().map(Decimal).collect()),
        ("radius", pick.between(1, 15).into()),
    ])
}

fn create_thing(pick: &mut Choices) -> Option<Fields> {
    let unsaved = Json::object([("default", 0.into()), ("saved", false.into())]);
    let state = Json::object([("wear", 0.into()), ("glow", unsaved)]);
    let holder = pick.entity(|_| true).filter(|_| pick.one_in(3));
    let placement =
        holder.map_or_else(|| ("at", pick.location().into()), |holder| ("to", holder.id().into()));
    Some(vec![("state", state), placement])
}

/// She has every binding that a routine or an event uses, since any of them may come to apply to her.
fn create_npc(pick: &mut Choices) -> Option<Fields> {
    let content = &pick.town.content;
    let schedules = content.routines.values().chain(content.events.iter().map(|event| &event.schedule));
    let locations = schedules.flat_map(|schedule| &schedule.blocks[..]).flat_map(|block| block.locations());
    let names: BTreeSet<_> =
        locations.filter_map(|at| if let Location::Binding(name) = at { Some(name) } else { None }).collect();
    let bindings = names.into_iter().map(|name| Some((name.clone(), pick.location()?.into())));
    let bindings = Json::object(bindings.collect::<Option<Vec<_>>>()?);
    let day = match pick.one_of(content.routines.keys()) {
        Some(routine) => ("routine", routine.into()),
        None => ("schedules", vec![Json::object([("blocks", blocks(pick)?)])].into()),
    };
    let tags = pick.entity(Entity::is_npc).map(|npc| npc.def.tags.iter().collect::<Json>());
    Some(vec![
        day,
        ("bindings", bindings),
        ("tags", tags.into()),
        ("at", pick.sometimes(2, Choices::location)),
    ])
}
