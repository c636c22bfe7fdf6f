//! The ops that random play makes up.

use std::collections::BTreeSet;

use super::choices::Choices;
use super::patches;
use crate::content::{Block, Facing, Source};
use crate::live::{Object, to_floats};
use crate::protocol::{Command, Op, Query};
use crate::state::Entity;
use crate::text::Json;

/// Makes a line, or none if its op makes no sense at present.
pub(super) type Move = fn(&mut Choices) -> Option<Object>;

/// Writes an op as a line. It is a macro so that the op may both use the dice and borrow from temporaries.
macro_rules! as_line {
    ($pick:ident, $op:expr) => {
        Some(Op::from($op).to_line($pick.town.calendar()))
    };
}

/// A null field is left out.
type Fields = Vec<(&'static str, Json)>;

const HOLDS: [&str; 2] = ["talk", "fight"];
const OBSERVERS: [&str; 2] = ["player", "camera"];

/// Each move, and how likely it is. Those that undo outweigh those that do, so that the town keeps moving.
/// A test fails until every op has one.
pub(super) const MOVES: &[(usize, Move)] = &[
    (30, advance),
    (8, |pick| as_line!(pick, Command::Jump { to: pick.later(pick.town.now()) })),
    (2, |pick| as_line!(pick, Query::Where { id: pick.entity(|_| true)?.id() })),
    (1, |pick| as_line!(pick, Query::Day { npc: pick.npc()? })),
    (1, |pick| as_line!(pick, Query::Why { npc: pick.npc()?, time: None })),
    (1, |pick| {
        let (npc, meets, distance, staffed, activity, from, to) = Default::default();
        as_line!(
            pick,
            Query::Find { at: Some(&pick.location()?), npc, meets, distance, staffed, activity, from, to }
        )
    }),
    (1, |pick| as_line!(pick, Query::Get { id: pick.maybe(2, Choices::npc) })),
    (1, |pick| {
        let (from, to) = (pick.location()?, pick.location()?);
        let (npc, time) =
            (pick.maybe(2, Choices::npc), pick.maybe(2, |pick| Some(pick.later(pick.town.now()))));
        as_line!(pick, Query::Route { from: (&from).into(), to: (&to).into(), npc, time })
    }),
    (1, |pick| {
        let id = pick.one_of(&pick.town.content.doors).map_or("gate", |door| &door.id);
        as_line!(pick, Query::Portal { id, npc: pick.maybe(2, Choices::npc) })
    }),
    (1, |pick| as_line!(pick, Query::Tags { id: pick.maybe(2, Choices::npc) })),
    (1, |pick| {
        as_line!(pick, Query::Tagged { tag: pick.one_of(pick.town.tags(None).ok()?).unwrap_or("guard") })
    }),
    (1, |pick| as_line!(pick, Query::Worlds)),
    (1, |pick| as_line!(pick, Query::Places { world: pick.maybe(2, Choices::world_name) })),
    (1, |pick| as_line!(pick, Query::Spots { at: (&pick.location()?).into() })),
    (1, |pick| {
        as_line!(
            pick,
            Query::Portals { world: pick.maybe(2, Choices::world_name), npc: pick.maybe(2, Choices::npc) }
        )
    }),
    (1, |pick| as_line!(pick, Query::BlockedCells { world: pick.maybe(2, Choices::world_name) })),
    (1, |pick| {
        as_line!(pick, Query::CanStand { at: (&pick.on_a_way().or_else(|| pick.location())?).into() })
    }),
    (6, |pick| as_line!(pick, Command::Set { values: pick.values(&pick.town.content.facts)?, id: None })),
    (3, |pick| {
        let entity = pick.entity(|entity| !entity.def.fields.is_empty())?;
        as_line!(pick, Command::Set { values: pick.values(&entity.def.fields)?, id: Some(entity.id()) })
    }),
    (6, set_override),
    (3, |pick| {
        let npc = pick.entity(|entity| !entity.slots.is_empty())?;
        as_line!(pick, Command::Clear { npc: npc.id(), source: pick.one_of(&npc.slots)?.source })
    }),
    (2, |pick| {
        let npc = pick.entity(Entity::is_npc)?;
        let name = pick.one_of(npc.bindings()).map_or("home", |(name, _)| name);
        as_line!(pick, Command::Bind { npc: npc.id(), name, at: (&pick.location()?).into() })
    }),
    (5, |pick| {
        let (npc, hold) = (pick.npc()?, pick.one_of(HOLDS));
        let (priority, minutes) =
            (pick.maybe(4, |pick| pick.one_of(0..6)), pick.maybe(3, |pick| pick.one_of(1..600)));
        as_line!(
            pick,
            Command::Interrupt {
                npc,
                hold,
                priority,
                force: pick.one_in(4),
                minutes,
                transient: pick.one_in(4)
            }
        )
    }),
    (8, |pick| {
        let npc = pick.entity(|entity| entity.holds.is_some())?;
        let (hold, at) = (pick.one_of(npc.hold_names())?, pick.maybe(3, |pick| pick.location_near(npc.id())));
        as_line!(pick, Command::Release { npc: npc.id(), hold: Some(hold), at: at.as_ref().map(Into::into) })
    }),
    (1, |pick| as_line!(pick, Command::EndTransientHolds)),
    (2, |pick| {
        let npc = pick.entity(|entity| entity.holds.is_some())?.id();
        let toward = pick.maybe(2, |pick| pick.entity(|_| true)).map(|other| &**other.id());
        as_line!(
            pick,
            Command::Face { npc, toward, facing: pick.one_of(Facing::ALL).filter(|_| toward.is_none()) }
        )
    }),
    (1, |pick| as_line!(pick, Query::Appearances { minutes: pick.one_of(1..600)? })),
    (2, follow_someone),
    (2, |pick| {
        let npc = pick.npc()?;
        as_line!(pick, Command::Resync { npc, at: (&pick.location_near(npc)?).into() })
    }),
    (3, |pick| as_line!(pick, Command::Block { at: (&pick.on_a_way().or_else(|| pick.location())?).into() })),
    (4, |pick| {
        as_line!(
            pick,
            Command::Unblock { at: (&pick.one_of(pick.town.blocked_cells(None).ok()?)?.at).into() }
        )
    }),
    (4, |pick| {
        let id = pick.one_of(patches::IDS)?;
        as_line!(pick, Command::Patch { id, fields: object(vec![("content", patches::content(pick, id)?)]) })
    }),
    (3, |pick| as_line!(pick, Command::Unpatch { id: pick.one_of(pick.town.patches())? })),
    (1, |pick| as_line!(pick, Query::Patches)),
    (1, |pick| as_line!(pick, Query::PatchContent { id: pick.one_of(pick.town.patches())? })),
    (3, observe),
    (1, |pick| as_line!(pick, Command::Unobserve { id: pick.one_of(OBSERVERS)? })),
    (1, |pick| as_line!(pick, Command::Follow { npc: pick.npc()? })),
    (1, |pick| as_line!(pick, Command::Unfollow { npc: pick.npc()? })),
    (1, |pick| as_line!(pick, Command::SpacePuppets { is_spaced: pick.one_of([true, true, false])? })),
    (1, |pick| as_line!(pick, Query::Puppets)),
    (1, create_thing),
    (1, create_npc),
    (2, |pick| {
        let spares_authored = !pick.one_in(8);
        as_line!(
            pick,
            Command::Remove { id: pick.entity(|entity| entity.created.is_some() || !spares_authored)?.id() }
        )
    }),
    (3, |pick| {
        let held = pick.entity(|entity| entity.holds.is_some()).filter(|_| pick.one_in(2));
        let id = held.or_else(|| pick.entity(|_| true))?.id();
        as_line!(pick, Command::Place { id, at: (&pick.location_near(id)?).into() })
    }),
    (2, |pick| {
        let (thing, holder) = (pick.entity(|entity| !entity.is_npc())?, pick.entity(|_| true)?);
        as_line!(pick, Command::Give { id: thing.id(), to: holder.id() })
    }),
    (2, |pick| as_line!(pick, Query::Save { path: None })),
    (1, |pick| as_line!(pick, Command::Load { path: None, data: Some(pick.saved?.into()) })),
    (1, |pick| as_line!(pick, Query::Hash)),
];

pub(super) fn advance(pick: &mut Choices) -> Option<Object> {
    as_line!(pick, Command::Advance { to: pick.later(pick.town.now()) })
}

fn object(fields: Fields) -> Object {
    Object(Json::object(fields.into_iter().filter(|(_, value)| !value.is_null())))
}

fn set_override(pick: &mut Choices) -> Option<Object> {
    let now = pick.town.now();
    let from = pick.one_in(3).then(|| pick.later(now));
    let until = (!pick.one_in(4)).then(|| pick.later(from.unwrap_or(now).plus_minutes(1)));
    let what = object(if pick.one_in(4) { vec![("blocks", blocks(pick)?)] } else { block(pick)? });
    as_line!(
        pick,
        Command::Override { npc: pick.npc()?, source: pick.one_of(Source::ALL)?, from, until, what }
    )
}

/// Two blocks with gaps between them. The second runs past midnight.
fn blocks(pick: &mut Choices) -> Option<Json> {
    let mut timed = |from: i64, to: i64| {
        let times = [("from", from), ("to", to)].map(|(key, hour)| {
            (key, format!("{:02}:{:02}", hour + pick.between(0, 2), pick.between(0, 59)).into())
        });
        Some(object(times.into_iter().chain(block(pick)?).collect()).0)
    };
    [timed(7, 12), timed(19, 1)].into_iter().collect()
}

fn block(pick: &mut Choices) -> Option<Fields> {
    let reserve = pick.one_of([None, None, Some("shared"), Some("exclusive")])?;
    let once = pick.one_of([false.into(), false.into(), true.into(), Json::from("ever")]);
    let call = Json::object([
        ("group", "errands".into()),
        ("method", pick.one_of(["begin", "finish"]).into()),
        ("once", once?),
    ]);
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

fn follow_someone(pick: &mut Choices) -> Option<Object> {
    let (npc, leader) = (pick.npc()?, pick.entity(|_| true)?.id());
    let at = Json::object([("with", leader.into()), ("distance", pick.one_of(1_u32..4)?.into())]);
    let until = pick.maybe(2, |pick| Some(pick.later(pick.town.now())));
    as_line!(
        pick,
        Command::Override { npc, source: Source::Quest, from: None, until, what: object(vec![("at", at)]) }
    )
}

fn observe(pick: &mut Choices) -> Option<Object> {
    let (town, id) = (pick.town, pick.one_of(OBSERVERS)?);
    let near = pick.one_of(town.state.entities.npcs()).and_then(|npc| town.whereabouts(npc));
    let (world, position, radius) = match near.filter(|_| pick.one_in(2)) {
        Some((world, centre)) => (world, Some(to_floats(centre)), Some(pick.between(1, 15) as f64)),
        None => (pick.world()?, None, None),
    };
    as_line!(pick, Command::Observe { id, world: &town.content.world(world).id, position, radius })
}

fn create_thing(pick: &mut Choices) -> Option<Object> {
    let unsaved = Json::object([("default", 0.into()), ("saved", false.into())]);
    let state = Json::object([("wear", 0.into()), ("glow", unsaved)]);
    let to = pick.maybe(3, |pick| pick.entity(|_| true)).map(|holder| &**holder.id());
    let at = to.is_none().then(|| pick.location());
    as_line!(pick, Command::Create { to, entity: object(vec![("state", state), ("at", at.into())]) })
}

/// She has every binding that a routine or an event uses, since any of them may come to apply to her.
fn create_npc(pick: &mut Choices) -> Option<Object> {
    let content = &pick.town.content;
    let schedules = content.routines.values().chain(content.events.iter().map(|event| &event.schedule));
    let names: BTreeSet<_> =
        schedules.flat_map(|schedule| &schedule.blocks[..]).flat_map(Block::bindings).collect();
    let bindings = names.into_iter().map(|name| Some((name.clone(), pick.location()?.into())));
    let bindings = Json::object(bindings.collect::<Option<Vec<_>>>()?);
    let day = match pick.one_of(content.routines.keys()) {
        Some(routine) => ("routine", routine.into()),
        None => ("schedules", vec![Json::object([("blocks", blocks(pick)?)])].into()),
    };
    let tags = pick.entity(Entity::is_npc).map(|npc| npc.def.tags.iter().collect::<Json>());
    let at = pick.sometimes(2, Choices::location);
    let entity = object(vec![day, ("bindings", bindings), ("tags", tags.into()), ("at", at)]);
    as_line!(pick, Command::Create { to: None, entity })
}
