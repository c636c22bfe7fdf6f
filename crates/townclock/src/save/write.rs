//! Turns a running town into a save's records.

use super::compact::{DayWriter, Purpose, TableWriter};
use super::encoded::Encoded;
use super::records::*;
use super::show::Millionths;
use crate::content::{Content, Phase, Placement, Source, Value, ValueKind};
use crate::live::{EventKind, Town};
use crate::plan::DayRef;
use crate::space::{Length, Obstacles, Offsite, Point, Position, ROUTING_VERSION, RoutingState, Site};
use crate::state::{BeatAtDayEnd, DICE_VERSION, Entity, EntityIx};
use crate::time::Moment;

pub(super) fn town(town: &Town, purpose: Purpose) -> SavedTown {
    let (mut saved, mut tables) = (all_but_entities(town), TableWriter::new(&town.content, purpose));
    saved.known.entities.reserve_exact(town.state.entities.row_count());
    for (ix, _) in town.state.entities.iter() {
        town.plans.prefetch_after(town.context(), ix);
        saved.known.entities.push(entity(town, ix, &mut tables));
    }
    let (tables, routing) = tables.finish();
    SavedTown { routing, tables: Some(tables), ..saved }
}

pub(super) fn all_but_entities(town: &Town) -> SavedTown {
    let (content, state) = (&*town.content, &town.state);
    let beats = content.story.iter().zip(&state.beats).map(|(beat, progress)| SavedBeat {
        id: beat.id.to_string(),
        active: progress.active,
        condition_held: progress.held,
        fired_on_day: progress.fired_on,
        at_dusk: progress.at_day_end.map(|BeatAtDayEnd { day, active, has_fired }| SavedDusk {
            day,
            active,
            has_fired,
        }),
    });
    let calls = state.calls.in_order().into_iter().map(|standing| SavedCall {
        is_from_host: standing.is_from_host.then_some(true),
        ..call(&standing.caller, &standing.group, &standing.method)
    });
    let ever = state.calls.delivered_ever.iter().map(|[caller, group, method]| call(caller, group, method));
    SavedTown {
        now: state.now.0,
        day_start: content.calendar.day_start.0,
        seed: state.seed,
        routing_version: ROUTING_VERSION,
        dice_version: DICE_VERSION,
        known: NamedState {
            facts: town.facts().map(|(name, held)| value(name, held)).collect(),
            beats: beats.collect(),
            entities: Vec::new(),
            fields: Vec::new(),
            former_selves: None,
            patches: if_any(content.patches().iter().map(|patch| SavedPatch {
                id: patch.id.to_string(),
                json: patch.text.to_string(),
                follows: None,
            })),
        },
        carried: minicbor::decode(&state.orphaned.encoded).unwrap_or_default(),
        removed: state.removed.iter().map(|id| id.to_string()).collect(),
        blocked: obstacles(content, &state.blocked),
        calls: calls.collect(),
        overrides_given: state.overrides_given,
        ids_generated: state.ids_generated,
        routing: Vec::new(),
        tables: None,
        date: Some(content.calendar.date(state.now.day()).to_string()),
        delivered_ever: if_any(ever),
        waiting_effects: None,
        waiting_days: None,
    }
}

pub(super) fn waiting_effects(town: &Town) -> Option<Vec<SavedEffect>> {
    if_any(town.waiting_effects().filter_map(|event| {
        let EventKind::Hook(hook) = &event.kind else { return None };
        Some(SavedEffect {
            time: event.time.0,
            call: call(&event.id, hook.group.as_ref()?, hook.method.as_ref()?),
            on: hook.on.map(phase),
            block: hook.block.as_deref().map(String::from),
        })
    }))
}

pub(super) fn entity(town: &Town, ix: EntityIx, tables: &mut TableWriter) -> SavedEntity {
    let entity = &town.state.entities[ix];
    let fields = entity.def.fields.iter().zip(entity.values()).filter(|(field, _)| field.saved);
    let (at, held_by) = match &entity.placement {
        Placement::Nowhere => (None, None),
        Placement::At(world, at) => (
            Some(SavedSite {
                world: town.content.world(*world).id.to_string(),
                point: point(*at),
                node: None,
            }),
            None,
        ),
        Placement::In(holder) => (None, Some(holder.to_string())),
    };
    SavedEntity {
        id: entity.id().to_string(),
        fields: fields.map(|(field, held)| value(&field.name, held)).collect(),
        inventory: entity.inventory.values().map(|id| id.to_string()).collect(),
        at,
        held_by,
        created: entity.created.as_deref().map(String::from),
        npc: town.plans.day(ix).map(|day| Encoded::new(&npc(town, entity, day, tables))),
    }
}

fn npc(town: &Town, npc: &Entity, day: DayRef, tables: &mut TableWriter) -> SavedNpc {
    let mut day = DayWriter::new(tables, town.context(), npc, day);
    day.overrides.extend(npc.slots.iter().map(|active| (active.serial, active.clone())));
    let skipped = npc.skipped.iter().map(|instance| day.instance(instance)).collect();
    let skips_on_release =
        npc.holds.as_ref().and_then(|holds| holds.skips.as_ref()).map(|instance| day.instance(instance));
    let delivered = if_any(npc.delivered.iter().map(|done| SavedDelivery {
        instance: day.instance(&done.instance),
        on: phase(done.phase),
        group: done.group.to_string(),
        method: done.method.to_string(),
    }));
    let holds = npc.holds.iter().flat_map(|holds| &holds.list);
    let ends = holds.clone().map(|hold| end(hold.until));
    let overrides = day.overrides.values().map(|active| SavedOverride {
        serial: active.serial,
        source: source(active.source),
        in_slot: npc.slots.iter().any(|held| held.serial == active.serial),
        json: active.what.json.to_string(),
        from: active.from.0,
        until: end(active.until),
        beat: active.beat.as_deref().map(String::from),
    });
    SavedNpc {
        bindings: npc
            .rebound
            .iter()
            .map(|(name, place)| SavedBinding { name: name.to_string(), at: place.label.to_string() })
            .collect(),
        overrides: overrides.collect(),
        instances: Vec::new(),
        holds: npc.hold_names().map(|name| name.to_string()).collect(),
        skipped,
        skips_on_release,
        day: None,
        holds_until: if_any(ends).filter(|ends| ends.iter().any(Option::is_some)),
        delivered,
        held_at: None,
        faces: npc.holds.as_ref().and_then(|holds| holds.facing.as_ref()).map(|(text, _)| text.to_string()),
        transient_holds: if_any(holds.filter(|hold| hold.is_transient).map(|hold| hold.name.to_string())),
        compact: Some(day.finish(npc.history.as_deref().map(super::history::write))),
    }
}

pub(super) fn routing(content: &Content, routing: &RoutingState) -> SavedRouting {
    SavedRouting {
        closed: routing.closed.iter().map(|portal| content.doors[portal.0 as usize].id.to_string()).collect(),
        blocked: obstacles(content, &routing.blocked),
    }
}

pub(super) fn position(content: &Content, position: &Position) -> SavedPosition {
    let off = position.off.as_deref().map(|off| {
        let (kind, from, toward) = match *off {
            Offsite::Free { .. } | Offsite::Within { .. } => (OffsiteKind::Free, None, None),
            Offsite::Edge { from, .. } => (OffsiteKind::Edge, Some(from), None),
            Offsite::Crossing { near, .. } => (OffsiteKind::Crossing, Some(near), None),
            Offsite::Leaving { toward, .. } => (OffsiteKind::Leaving, None, Some(toward)),
        };
        let (_, at) = content.atlas.whereabouts(position);
        SavedOffsite {
            kind,
            length: length(off.length()),
            point: point(at),
            from: from.map(|at| site(content, at)),
            toward: toward.map(point),
        }
    });
    SavedPosition { site: site(content, position.site), off }
}

fn obstacles(content: &Content, blocked: &Obstacles) -> Vec<SavedSite> {
    blocked.iter().filter(|&at| !content.atlas.follows_its_area(at)).map(|at| site(content, at)).collect()
}

fn site(content: &Content, site: Site) -> SavedSite {
    let world = content.world(site.world);
    let node = world.nodes.get(site.node as usize).map(|name| name.to_string());
    SavedSite { world: world.id.to_string(), point: point(content.atlas.point(site)), node }
}

fn call(caller: &str, group: &str, method: &str) -> SavedCall {
    SavedCall { group: group.into(), method: method.into(), caller: caller.into(), is_from_host: None }
}

fn phase(phase: Phase) -> SavedPhase {
    [SavedPhase::Start, SavedPhase::Arrive, SavedPhase::End][phase as usize]
}

fn end(until: Moment) -> Option<i64> {
    (until != Moment::NEVER).then_some(until.0)
}

fn value(name: &str, value: &Value) -> SavedValue {
    let number =
        if let ValueKind::Number(millionths) = value.0 { Some(Millionths(millionths)) } else { None };
    SavedValue { name: name.into(), bool: value.as_bool(), number, text: value.as_text().map(String::from) }
}

pub(super) fn point(point: Point) -> SavedPoint {
    SavedPoint {
        x: Millionths(point.x),
        y: Millionths(point.y),
        z: (point.z != 0).then_some(Millionths(point.z)),
    }
}

/// The reader reverses this cast, so even a length above `i64::MAX` survives.
pub(super) fn length(length: Length) -> Millionths {
    Millionths(length.cast_signed())
}

pub(super) fn source(source: Source) -> SavedSource {
    match source {
        Source::Story => SavedSource::Story,
        Source::Quest => SavedSource::Quest,
        Source::Calendar => SavedSource::Calendar,
        Source::Work => SavedSource::Work,
        Source::Routine => SavedSource::Routine,
    }
}
