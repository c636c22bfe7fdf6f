//! Turns a running town into a save's records.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::encoded::Encoded;
use super::fingerprint;
use super::records::*;
use super::show::Millionths;
use crate::content::{Content, Phase, Placement, Schedule, Source, Value, ValueKind};
use crate::live::{EventKind, Town};
use crate::plan::{Action, BlockProgress, Claim, JourneyPart, Plan, Pose, Request, Step, Walk};
use crate::space::{
    Length, Offsite, Point, Position, ROUTING_VERSION, RouteScope, Router, RoutingState, Site,
};
use crate::state::{ActiveOverride, BeatAtDayEnd, BlockInstance, DICE_VERSION, Entity, Origin};
use crate::time::Moment;

pub(super) fn town(town: &Town) -> SavedTown {
    let (content, state) = (&*town.content, &town.state);
    let mut writer = SaveWriter { content, router: &town.router, now: state.now, routing: BTreeMap::new() };
    let entities = state
        .entities
        .iter()
        .map(|(ix, entity)| {
            writer.entity(
                entity,
                town.plans.day(ix).map(|day| Plan::as_remembered(day.plan(), state.now)).as_deref(),
            )
        })
        .collect();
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
    let mut routing: Vec<_> = writer.routing.iter().collect();
    routing.sort_by_key(|(_, index)| **index);
    SavedTown {
        now: state.now.0,
        day_start: content.calendar.day_start.0,
        seed: state.seed,
        routing_version: ROUTING_VERSION,
        dice_version: DICE_VERSION,
        known: NamedState {
            facts: town.facts().map(|(name, held)| value(name, held)).collect(),
            beats: beats.collect(),
            entities,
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
        blocked: state.blocked.iter().map(|site| writer.site(site)).collect(),
        calls: calls.collect(),
        overrides_given: state.overrides_given,
        ids_generated: state.ids_generated,
        routing: routing.into_iter().map(|(routing, _)| writer.routing(routing)).collect(),
        date: Some(content.calendar.date(state.now.day()).to_string()),
        delivered_ever: if_any(ever),
        waiting_effects: None,
        waiting_days: None,
    }
}

pub(super) fn position(town: &Town, position: &Position) -> SavedPosition {
    SaveWriter { content: &town.content, router: &town.router, now: town.now(), routing: BTreeMap::new() }
        .position(position)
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

struct SaveWriter<'c> {
    content: &'c Content,
    router: &'c Router,
    now: Moment,
    /// Each routing state met so far, with its index in the save.
    routing: BTreeMap<Arc<RoutingState>, u32>,
}

/// The tables that one NPC's records refer to by index or serial.
#[derive(Default)]
struct NpcTables<'a> {
    overrides: BTreeMap<u64, &'a ActiveOverride>,
    instances: Vec<SavedInstance>,
    /// The latest block instance met, with its index. Several steps in a row share one.
    latest: Option<(&'a BlockInstance, u32)>,
    schedules: Vec<(&'a Arc<Schedule>, SavedSchedule)>,
    walks: Vec<&'a Arc<Walk>>,
}

impl SaveWriter<'_> {
    fn entity<'a>(&mut self, entity: &'a Entity, plan: Option<&'a Plan>) -> SavedEntity {
        let fields = entity.def.fields.iter().zip(&entity.fields).filter(|(field, _)| field.saved);
        let (at, held_by) = match &entity.placement {
            Placement::Nowhere => (None, None),
            Placement::At(world, at) => (
                Some(SavedSite {
                    world: self.content.world(*world).id.to_string(),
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
            npc: plan.map(|plan| Encoded::new(&self.npc(entity, plan))),
        }
    }

    fn npc<'a>(&mut self, npc: &'a Entity, plan: &'a Plan) -> SavedNpc {
        let mut tables = NpcTables::default();
        tables.overrides.extend(npc.slots.iter().map(|active| (active.serial, &**active)));
        let day = SavedDay {
            history: npc.history.as_deref().map(super::history::write),
            ..self.day(plan, &mut tables)
        };
        let skipped = npc.skipped.iter().map(|instance| self.instance(instance, &mut tables)).collect();
        let skips_on_release = npc
            .holds
            .as_ref()
            .and_then(|holds| holds.skips.as_ref())
            .map(|instance| self.instance(instance, &mut tables));
        let delivered = if_any(npc.delivered.iter().map(|done| SavedDelivery {
            instance: self.instance(&done.instance, &mut tables),
            on: phase(done.phase),
            group: done.group.to_string(),
            method: done.method.to_string(),
        }));
        let holds = npc.holds.iter().flat_map(|holds| &holds.list);
        let ends = holds.clone().map(|hold| end(hold.until));
        let overrides = tables.overrides.values().map(|active| SavedOverride {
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
            instances: tables.instances,
            holds: npc.hold_names().map(|name| name.to_string()).collect(),
            skipped,
            skips_on_release,
            day: Some(day),
            holds_until: if_any(ends).filter(|ends| ends.iter().any(Option::is_some)),
            delivered,
            held_at: None,
            transient_holds: if_any(holds.filter(|hold| hold.is_transient).map(|hold| hold.name.to_string())),
        }
    }

    fn day<'a>(&mut self, plan: &'a Plan, tables: &mut NpcTables<'a>) -> SavedDay {
        let [today, yesterday, tomorrow, decided_at_dawn, last_dawn]: [Vec<_>; 5] = plan
            .picks
            .lists()
            .map(|picked| picked.iter().map(|schedule| self.schedule(schedule, tables)).collect());
        let steps = plan.steps.iter().map(|step| self.step(step, tables)).collect();
        let now = self.now;
        let claims = plan
            .claims
            .iter()
            .filter(|claim| claim.to > now)
            .map(|claim| self.claim(claim, tables))
            .collect();
        let under_way = plan.step_at(self.now).walk().map(|walk| (&walk.from, &walk.to, walk.depart));
        let walks = tables
            .walks
            .iter()
            .map(|walk| self.walk(walk, under_way == Some((&walk.from, &walk.to, walk.depart))))
            .collect();
        let (tomorrow, decided_at_last_dawn) = (if_any(tomorrow), if_any(last_dawn));
        SavedDay {
            today,
            yesterday,
            decided_at_dawn,
            walks,
            steps,
            claims,
            tomorrow,
            decided_at_last_dawn,
            history: None,
        }
    }

    fn step<'a>(&self, step: &'a Step, tables: &mut NpcTables<'a>) -> SavedStep {
        if let Some(walk) =
            step.walk().filter(|walk| tables.walks.last().is_none_or(|last| !Arc::ptr_eq(last, walk)))
        {
            tables.walks.push(walk);
        }
        SavedStep {
            start: step.start.0,
            state: match step.action {
                Action::Absent => SavedState::Absent,
                Action::Walk(_) => SavedState::Walking,
                Action::Wait(..) => SavedState::Waiting,
                Action::Stay(_, Pose::Performing) => SavedState::Performing,
                Action::Stay(_, Pose::Idle) => SavedState::Idle,
                Action::Stay(_, Pose::Blocked) => SavedState::Blocked,
                Action::Stay(_, Pose::Held) => SavedState::Interrupted,
            },
            stage: match step.stage {
                BlockProgress::Waiting => SavedBlockProgress::Waiting,
                BlockProgress::Begun => SavedBlockProgress::Begun,
                BlockProgress::Arrived => SavedBlockProgress::Arrived,
            },
            visible: step.look.visible,
            turned_away: step.turned_away,
            instance: step.instance.as_ref().map(|instance| self.instance(instance, tables)),
            walk: step.walk().map(|_| tables.walks.len() as u32 - 1),
            at: match &step.action {
                Action::Stay(at, _) | Action::Wait(at, _) => Some(self.position(at)),
                Action::Walk(_) | Action::Absent => None,
            },
            journey: step.journey().filter(|_| step.walk().is_none()).map(|part| self.journey(part)),
            place: step.place.as_ref().map(|place| place.label.to_string()),
            animation: step.look.animation.as_deref().map(String::from),
            spot: step.spot,
            round: step.round.map(|round| SavedRoamProgress {
                stop: round.stop,
                lap_start: round.lap_start.0,
                leaves: round.leaves.map(Moment::millis),
            }),
            look_unless_held: step.look_unless_held.as_ref().map(|look| SavedLook {
                visible: look.visible,
                animation: look.animation.as_deref().map(String::from),
            }),
        }
    }

    fn claim<'a>(&self, claim: &'a Claim, tables: &mut NpcTables<'a>) -> SavedClaim {
        let request = |request: &Request| SavedRequest {
            place: request.place.label.to_string(),
            out_of_reach: request.out_of_reach.clone(),
        };
        SavedClaim {
            instance: self.instance(&claim.instance, tables),
            from: claim.from.0,
            to: claim.to.0,
            wish: request(&claim.first_choice),
            holdings: claim
                .holdings
                .iter()
                .map(|held| SavedSpotGrant { spot: held.spot, from: held.from.0, to: held.to.0 })
                .collect(),
            fallback: claim.fallback.as_ref().map(request),
            fallback_spot: claim.spare,
        }
    }

    fn instance<'a>(&self, instance: &'a BlockInstance, tables: &mut NpcTables<'a>) -> u32 {
        let is_same = |(latest, _): &(&BlockInstance, u32)| {
            let is_of_one_schedule = match (&latest.origin, &instance.origin) {
                (Origin::Schedule(one), Origin::Schedule(other)) => Arc::ptr_eq(one, other),
                _ => false,
            };
            is_of_one_schedule && *latest == instance && latest.start == instance.start
        };
        if let Some((_, index)) = tables.latest.filter(is_same) {
            return index;
        }
        let mut saved = SavedInstance {
            block: instance.block().id.to_string(),
            day: instance.day,
            due: instance.start.0,
            likeness: fingerprint::of_block(instance.block()),
            ..SavedInstance::default()
        };
        match &instance.origin {
            Origin::Schedule(schedule) => saved.schedule = Some(self.schedule(schedule, tables)),
            Origin::Override(active) => {
                saved.override_serial = Some(active.serial);
                tables.overrides.insert(active.serial, active);
            }
        }
        let index = tables.instances.iter().rposition(|known| *known == saved).unwrap_or_else(|| {
            tables.instances.push(saved);
            tables.instances.len() - 1
        });
        tables.latest = Some((instance, index as u32));
        index as u32
    }

    fn schedule<'a>(&self, schedule: &'a Arc<Schedule>, tables: &mut NpcTables<'a>) -> SavedSchedule {
        if let Some((_, saved)) = tables.schedules.iter().find(|(known, _)| Arc::ptr_eq(known, schedule)) {
            return saved.clone();
        }
        let is_event = schedule.source == Source::Calendar
            && self.content.events.iter().any(|event| Arc::ptr_eq(&event.schedule, schedule));
        let saved = SavedSchedule {
            id: schedule.id.to_string(),
            is_event,
            source: source(schedule.source),
            likeness: fingerprint::of_schedule(schedule),
        };
        tables.schedules.push((schedule, saved.clone()));
        saved
    }

    fn walk(&mut self, walk: &Walk, is_under_way: bool) -> SavedWalk {
        let route = is_under_way.then(|| walk.route(self.router)).flatten();
        let next = self.routing.len() as u32;
        SavedWalk {
            from: self.position(&walk.from),
            to: self.position(&walk.to),
            depart: walk.depart.0,
            speed: length(walk.speed.0),
            length: length(walk.length),
            routing: *self.routing.entry(walk.routing.clone()).or_insert(next),
            keeps_to_its_world: walk.roam == RouteScope::OwnWorld,
            route: route.map(|route| fingerprint::of_route(self.content, route)),
            journey: walk.journey.as_ref().map(|part| self.journey(part)),
        }
    }

    fn journey(&self, part: &JourneyPart) -> SavedJourneyPart {
        SavedJourneyPart {
            to: self.position(&part.to),
            arrives: part.arrives.0,
            speed: length(part.speed.0),
            portal: part.portal.map(|portal| self.content.door(portal).id.to_string()),
            is_ride: part.is_ride,
            ends: part.ends.0,
        }
    }

    fn routing(&self, routing: &RoutingState) -> SavedRouting {
        SavedRouting {
            closed: routing
                .closed
                .iter()
                .map(|portal| self.content.doors[portal.0 as usize].id.to_string())
                .collect(),
            blocked: routing.blocked.iter().map(|site| self.site(site)).collect(),
        }
    }

    fn position(&self, position: &Position) -> SavedPosition {
        let off = position.off.as_deref().map(|off| {
            let (kind, from, toward) = match *off {
                Offsite::Free { .. } => (OffsiteKind::Free, None, None),
                Offsite::Edge { from, .. } => (OffsiteKind::Edge, Some(from), None),
                Offsite::Crossing { near, .. } => (OffsiteKind::Crossing, Some(near), None),
                Offsite::Leaving { toward, .. } => (OffsiteKind::Leaving, None, Some(toward)),
            };
            let (_, at) = self.content.atlas.whereabouts(position);
            SavedOffsite {
                kind,
                length: length(off.length()),
                point: point(at),
                from: from.map(|site| self.site(site)),
                toward: toward.map(point),
            }
        });
        SavedPosition { site: self.site(position.site), off }
    }

    fn site(&self, site: Site) -> SavedSite {
        let world = self.content.world(site.world);
        let node = world.nodes.get(site.node as usize).map(|name| name.to_string());
        SavedSite { world: world.id.to_string(), point: point(self.content.atlas.point(site)), node }
    }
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
