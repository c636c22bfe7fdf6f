//! From a running town to records.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::encoded::Encoded;
use super::likeness;
use super::records::*;
use super::show::Millionths;
use crate::content::{Content, Kind, Placement, Schedule, Source, Value};
use crate::live::Town;
use crate::plan::{Action, Claim, DayRef, Plan, Pose, Request, Stage, Step, Walk};
use crate::space::{Length, Offsite, Point, Position, ROUTING_VERSION, Roam, Site, Ways};
use crate::state::{DICE_VERSION, Duty, Entity, Order, Origin};
use crate::time::Moment;

pub(super) fn town(town: &Town) -> SavedTown {
    let (content, state) = (&*town.content, &town.state);
    let mut writer = Writer { content, ways: BTreeMap::new() };
    let entities = state
        .entities
        .iter()
        .map(|(ix, entity)| writer.entity(entity, town.plans.day(ix).map(DayRef::plan).as_deref()))
        .collect();
    let beats = content.story.iter().zip(&state.beats).map(|(beat, progress)| SavedBeat {
        id: beat.id.to_string(),
        active: progress.active,
        condition_held: progress.held,
        fired_on_day: progress.fired_on,
    });
    let mut calls: Vec<_> = state.calls.iter().collect();
    calls.sort_by_key(|(_, call)| call.rank);
    let mut ways: Vec<_> = writer.ways.iter().collect();
    ways.sort_by_key(|(_, index)| **index);
    SavedTown {
        now: state.now.0,
        day_start: content.calendar.day_start.0,
        seed: state.seed,
        routing_version: ROUTING_VERSION,
        dice_version: DICE_VERSION,
        known: Belongings {
            facts: town.facts().map(|(name, held)| value(name, held)).collect(),
            beats: beats.collect(),
            entities,
            fields: Vec::new(),
        },
        carried: minicbor::decode(&state.strangers.encoded).unwrap_or_default(),
        removed: state.removed.iter().map(|id| id.to_string()).collect(),
        blocked: state.blocked.iter().map(|site| writer.site(site)).collect(),
        calls: calls
            .into_iter()
            .map(|(group, call)| SavedCall {
                group: group.to_string(),
                method: call.method.to_string(),
                caller: call.caller.to_string(),
            })
            .collect(),
        overrides_given: state.orders_given,
        ids_generated: state.ids_generated,
        ways: ways.into_iter().map(|(ways, _)| writer.ways(ways)).collect(),
    }
}

struct Writer<'c> {
    content: &'c Content,
    /// Each routing state met so far, with its index in the save.
    ways: BTreeMap<Arc<Ways>, u32>,
}

/// What one NPC's records refer to.
#[derive(Default)]
struct Tables<'a> {
    orders: BTreeMap<u64, &'a Order>,
    duties: Vec<SavedDuty>,
    /// The latest duty met, with its index. Several steps in a row share one.
    latest: Option<(&'a Duty, u32)>,
    schedules: Vec<(&'a Arc<Schedule>, SavedSchedule)>,
    walks: Vec<&'a Arc<Walk>>,
}

impl Writer<'_> {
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
            inventory: entity.inventory.iter().map(|id| id.to_string()).collect(),
            at,
            held_by,
            created: entity.created.as_deref().map(String::from),
            npc: plan.map(|plan| Encoded::new(&self.npc(entity, plan))),
        }
    }

    fn npc<'a>(&mut self, npc: &'a Entity, plan: &'a Plan) -> SavedNpc {
        let mut tables = Tables::default();
        tables.orders.extend(npc.slots.iter().map(|order| (order.serial, &**order)));
        let day = self.day(plan, &mut tables);
        let skipped = npc.skipped.iter().map(|duty| self.duty(duty, &mut tables)).collect();
        let skips_on_release = npc
            .holds
            .as_ref()
            .and_then(|holds| holds.skips.as_ref())
            .map(|duty| self.duty(duty, &mut tables));
        let overrides = tables.orders.values().map(|order| SavedOverride {
            serial: order.serial,
            source: source(order.source),
            in_slot: npc.slots.iter().any(|held| held.serial == order.serial),
            json: order.what.json.to_string(),
            from: order.from.0,
            until: (order.until != Moment::NEVER).then_some(order.until.0),
            beat: order.beat.as_deref().map(String::from),
        });
        SavedNpc {
            bindings: npc
                .rebound
                .iter()
                .map(|(name, place)| SavedBinding { name: name.to_string(), at: place.label.to_string() })
                .collect(),
            overrides: overrides.collect(),
            duties: tables.duties,
            holds: npc.holds.iter().flat_map(|holds| &holds.names).map(|name| name.to_string()).collect(),
            skipped,
            skips_on_release,
            day: Some(day),
        }
    }

    fn day<'a>(&mut self, plan: &'a Plan, tables: &mut Tables<'a>) -> SavedDay {
        let [today, yesterday, decided_at_dawn] =
            [&plan.picks.today, &plan.picks.yesterday, &plan.picks.at_dawn].map(|picked| {
                picked.iter().flatten().map(|schedule| self.schedule(schedule, tables)).collect()
            });
        let steps = plan.steps.iter().map(|step| self.step(step, tables)).collect();
        let claims = plan.claims.iter().map(|claim| self.claim(claim, tables)).collect();
        let walks = tables.walks.iter().map(|walk| self.walk(walk)).collect();
        SavedDay { today, yesterday, decided_at_dawn, walks, steps, claims }
    }

    fn step<'a>(&self, step: &'a Step, tables: &mut Tables<'a>) -> SavedStep {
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
                Action::Stay(_, Pose::Performing) => SavedState::Performing,
                Action::Stay(_, Pose::Idle) => SavedState::Idle,
                Action::Stay(_, Pose::Blocked) => SavedState::Blocked,
                Action::Stay(_, Pose::Held) => SavedState::Interrupted,
            },
            stage: match step.stage {
                Stage::Waiting => SavedStage::Waiting,
                Stage::Begun => SavedStage::Begun,
                Stage::Arrived => SavedStage::Arrived,
            },
            visible: step.look.visible,
            turned_away: step.turned_away,
            duty: step.duty.as_ref().map(|duty| self.duty(duty, tables)),
            walk: step.walk().map(|_| tables.walks.len() as u32 - 1),
            at: if let Action::Stay(at, _) = &step.action { Some(self.position(at)) } else { None },
            place: step.place.as_ref().map(|place| place.label.to_string()),
            animation: step.look.animation.as_deref().map(String::from),
            spot: step.spot,
            round: step.round.map(|round| SavedRound {
                stop: round.stop,
                lap_start: round.lap_start.0,
                leaves: round.leaves.map(Moment::millis),
            }),
        }
    }

    fn claim<'a>(&self, claim: &'a Claim, tables: &mut Tables<'a>) -> SavedClaim {
        let request = |request: &Request| SavedRequest {
            place: request.place.label.to_string(),
            out_of_reach: request.out_of_reach.clone(),
        };
        SavedClaim {
            duty: self.duty(&claim.duty, tables),
            from: claim.from.0,
            to: claim.to.0,
            wish: request(&claim.wish),
            holdings: claim
                .holdings
                .iter()
                .map(|held| SavedHolding { spot: held.spot, from: held.from.0, to: held.to.0 })
                .collect(),
            fallback: claim.fallback.as_ref().map(request),
            fallback_spot: claim.spare,
        }
    }

    fn duty<'a>(&self, duty: &'a Duty, tables: &mut Tables<'a>) -> u32 {
        let is_same = |(latest, _): &(&Duty, u32)| {
            let is_of_one_schedule = match (&latest.origin, &duty.origin) {
                (Origin::Schedule(one), Origin::Schedule(other)) => Arc::ptr_eq(one, other),
                _ => false,
            };
            is_of_one_schedule && *latest == duty && latest.start == duty.start
        };
        if let Some((_, index)) = tables.latest.filter(is_same) {
            return index;
        }
        let mut saved = SavedDuty {
            block: duty.block().id.to_string(),
            day: duty.day,
            due: duty.start.0,
            likeness: likeness::of_block(duty.block()),
            ..SavedDuty::default()
        };
        match &duty.origin {
            Origin::Schedule(schedule) => saved.schedule = Some(self.schedule(schedule, tables)),
            Origin::Order(order) => {
                saved.override_serial = Some(order.serial);
                tables.orders.insert(order.serial, order);
            }
        }
        let index = tables.duties.iter().rposition(|known| *known == saved).unwrap_or_else(|| {
            tables.duties.push(saved);
            tables.duties.len() - 1
        });
        tables.latest = Some((duty, index as u32));
        index as u32
    }

    fn schedule<'a>(&self, schedule: &'a Arc<Schedule>, tables: &mut Tables<'a>) -> SavedSchedule {
        if let Some((_, saved)) = tables.schedules.iter().find(|(known, _)| Arc::ptr_eq(known, schedule)) {
            return saved.clone();
        }
        let is_event = schedule.source == Source::Calendar
            && self.content.events.iter().any(|event| Arc::ptr_eq(&event.schedule, schedule));
        let saved = SavedSchedule {
            id: schedule.id.to_string(),
            is_event,
            source: source(schedule.source),
            likeness: likeness::of_schedule(schedule),
        };
        tables.schedules.push((schedule, saved.clone()));
        saved
    }

    fn walk(&mut self, walk: &Walk) -> SavedWalk {
        let next = self.ways.len() as u32;
        SavedWalk {
            from: self.position(&walk.from),
            to: self.position(&walk.to),
            depart: walk.depart.0,
            speed: length(walk.speed.0),
            length: length(walk.length),
            ways: *self.ways.entry(walk.ways.clone()).or_insert(next),
            keeps_to_its_world: walk.roam == Roam::OwnWorld,
        }
    }

    fn ways(&self, ways: &Ways) -> SavedWays {
        SavedWays {
            closed: ways
                .closed
                .iter()
                .map(|portal| self.content.doors[portal.0 as usize].id.to_string())
                .collect(),
            blocked: ways.blocked.iter().map(|site| self.site(site)).collect(),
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

fn value(name: &str, value: &Value) -> SavedValue {
    let number = if let Kind::Number(millionths) = value.0 { Some(Millionths(millionths)) } else { None };
    SavedValue { name: name.into(), bool: value.as_bool(), number, text: value.as_text().map(String::from) }
}

fn point(point: Point) -> SavedPoint {
    SavedPoint {
        x: Millionths(point.x),
        y: Millionths(point.y),
        z: (point.z != 0).then_some(Millionths(point.z)),
    }
}

/// Read back with the same cast, so even a length too long to walk survives.
fn length(length: Length) -> Millionths {
    Millionths(length.cast_signed())
}

fn source(source: Source) -> SavedSource {
    match source {
        Source::Story => SavedSource::Story,
        Source::Quest => SavedSource::Quest,
        Source::Calendar => SavedSource::Calendar,
        Source::Work => SavedSource::Work,
        Source::Routine => SavedSource::Routine,
    }
}
