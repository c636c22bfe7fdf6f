//! Who has a puppet.
//!
//! Nobody is polled. Each entity has an appointment: the earliest instant at which her own walking
//! could take her across an observer's edge, and the least that observers must move to do the same.

mod encounters;
pub(super) mod spacing;
pub(super) mod troupe;

use std::collections::{BTreeMap, BTreeSet};

use self::encounters::Encounters;
use self::spacing::Spacing;
use super::queue::EntityQueue;
use super::{EventKind, Spawn, Town};
use crate::content::{Content, Placement};
use crate::plan::DayRef;
use crate::space::{Point, UNIT, WorldId};
use crate::state::EntityIx;
use crate::text::Name;
use crate::time::{MINUTE, Moment};

const NO_WORLD: WorldId = WorldId(u32::MAX);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ObservedArea {
    pub world: WorldId,
    pub circle: Option<Circle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Circle {
    pub centre: Point,
    pub radius: u64,
}

/// What the host is looking at, and who has a puppet for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct PresenceTracker {
    pub observers: BTreeMap<Name, ObservedArea>,
    /// Those of the views, sorted.
    worlds: Vec<WorldId>,
    /// With the id that the host knows each by, and the world that it was spawned in.
    pub puppets: BTreeMap<EntityIx, (Name, WorldId)>,
    /// The NPCs whose events are all reported, puppet or not.
    pub followed: BTreeSet<Name>,
    drifts: BTreeMap<EntityIx, Point>,
    pub(super) by_time: EntityQueue<Moment>,
    by_travel: EntityQueue<u64>,
    /// How far all observers have moved in all.
    travelled: u64,
    pub encounters: Encounters,
    pub spacing: Spacing,
}

/// How an entity stands to the observers.
#[derive(Default)]
struct ObservedCoverage {
    is_covered: bool,
    /// How far she and the observers may each move before that can change.
    leeway: Option<u64>,
}

impl PresenceTracker {
    pub fn has_observers(&self) -> bool {
        !self.observers.is_empty()
    }

    pub fn observes(&self, world: WorldId) -> bool {
        self.worlds.contains(&world)
    }

    pub fn worlds(&self) -> &[WorldId] {
        &self.worlds
    }

    pub fn has_puppet(&self, ix: EntityIx) -> bool {
        self.puppets.contains_key(&ix)
    }

    /// Lists in `due` those whom the change may affect. Returns false if that may be anyone.
    pub fn set_observer(&mut self, id: &str, area: ObservedArea, due: &mut Vec<EntityIx>) -> bool {
        let Some(held) = self.observers.get_mut(id).filter(|held| held.world == area.world) else {
            self.observers.insert(id.into(), area);
            self.list_worlds();
            return false;
        };
        let moved = match (std::mem::replace(held, area).circle, area.circle) {
            (Some(old), Some(new)) => {
                old.centre.distance(new.centre) + 2 * old.radius.abs_diff(new.radius) + 1
            }
            (None, None) => 0,
            _ => return false,
        };
        self.travelled = self.travelled.saturating_add(moved);
        due.extend(self.by_travel.take_due(self.travelled));
        true
    }

    pub fn remove_observer(&mut self, id: &str) -> Option<ObservedArea> {
        self.observers.remove(id).inspect(|_| self.list_worlds())
    }

    /// Follows the worlds into other content. The observers of a world that has gone end, and its puppets are left in none.
    pub fn renumber_worlds(&mut self, old: &Content, new: &Content) {
        let renumber = |world: &mut WorldId| {
            *world = new.world_ids.get(&old.world(*world).id).copied().unwrap_or(NO_WORLD);
            *world != NO_WORLD
        };
        self.observers.retain(|_, area| renumber(&mut area.world));
        self.puppets.values_mut().for_each(|(_, world)| _ = renumber(world));
        self.list_worlds();
    }

    fn list_worlds(&mut self) {
        self.worlds = self.observers.values().map(|area| area.world).collect();
        self.worlds.sort_unstable();
        self.worlds.dedup();
    }

    pub fn next_appointment(&self) -> Option<Moment> {
        self.by_time.next().into_iter().chain(self.encounters.next_appointment()).min()
    }

    fn make_appointment(&mut self, ix: EntityIx, time: Option<Moment>, leeway: Option<u64>) {
        self.by_time.set(ix, time);
        self.by_travel.set(ix, leeway.map(|leeway| self.travelled.saturating_add(leeway)));
    }

    pub fn forget_appointments(&mut self) {
        (self.by_time, self.by_travel, self.travelled) = Default::default();
        self.drifts.clear();
        self.encounters.forget_courses();
        self.spacing.forget();
    }

    pub fn drift(&self, npc: EntityIx) -> Option<Point> {
        self.drifts.get(&npc).copied()
    }

    #[allow(dead_code, reason = "a release build does not serve the viewer")]
    pub fn drifts(&self) -> impl ExactSizeIterator<Item = (EntityIx, Point)> {
        self.drifts.iter().map(|(&npc, &drift)| (npc, drift))
    }

    pub fn note_drift(
        &mut self,
        npc: EntityIx,
        (world, reported): (WorldId, Point),
        sampled: Option<(WorldId, Point)>,
    ) {
        match sampled.filter(|&(own, _)| own == world) {
            Some((_, point)) => self.drifts.insert(npc, reported.minus(point)),
            None => self.drifts.remove(&npc),
        };
    }

    pub fn forget_drift(&mut self, npc: EntityIx) {
        self.drifts.remove(&npc);
    }

    fn coverage_at(&self, world: WorldId, point: Point, has_puppet: bool) -> ObservedCoverage {
        let mut coverage = ObservedCoverage::default();
        for area in self.observers.values().filter(|area| area.world == world) {
            let Some(Circle { centre, radius }) = area.circle else {
                return ObservedCoverage { is_covered: true, leeway: None };
            };
            let (distance, outer) = (centre.distance(point), radius + (radius / 10).max(UNIT as u64));
            coverage.is_covered |= distance <= if has_puppet { outer } else { radius };
            // Gaining or losing the puppet moves the edge that matters, so both count.
            let leeway = distance.abs_diff(radius).min(distance.abs_diff(outer)) / 2;
            coverage.leeway = Some(coverage.leeway.map_or(leeway, |least| least.min(leeway)));
        }
        coverage
    }
}

impl Town {
    /// Where an entity is drawn now, unless it is absent or in an inventory.
    pub(crate) fn whereabouts(&self, ix: EntityIx) -> Option<(WorldId, Point)> {
        match (self.plans.day(ix), &self.state.entities.get(ix)?.placement) {
            (Some(day), _) => day.point(self.context(), self.now()),
            (None, &Placement::At(world, point)) => Some((world, point)),
            (None, _) => None,
        }
    }

    fn coverage_at(&self, world: WorldId, point: Point, has_puppet: bool) -> ObservedCoverage {
        self.presence.coverage_at(world, self.content.atlas.terrain(world).drawn(point), has_puppet)
    }

    /// Brings these entities' puppets up to date.
    pub(super) fn look_at(&mut self, entities: &[EntityIx]) {
        let mut leaving = std::mem::take(&mut self.scratch.to_watch);
        leaving.extend(entities);
        self.spawn_covered(&mut leaving);
        self.despawn(leaving.drain(..));
        self.scratch.to_watch = leaving;
        self.report_encounters();
        entities.iter().for_each(|&ix| self.put_on_agenda(ix));
    }

    /// Puppets go before others come, as a host changing scenes needs.
    pub(super) fn look_at_everyone(&mut self) {
        let is_gone = |(&ix, &(_, world)): (&EntityIx, &(Name, WorldId))| {
            let stays = self
                .whereabouts(ix)
                .is_some_and(|(own, point)| own == world && self.coverage_at(own, point, true).is_covered);
            (!stays).then_some(ix)
        };
        self.despawn(Vec::from_iter(self.presence.puppets.iter().filter_map(is_gone)));
        self.look_at(&self.state.entities.iter().map(|(ix, _)| ix).collect::<Vec<_>>());
    }

    /// Spawns those of `entities` who are now covered, and keeps in the list those whose puppets are to go.
    pub(super) fn spawn_covered(&mut self, entities: &mut Vec<EntityIx>) {
        entities.sort_unstable();
        entities.dedup();
        self.presence.spacing.touch(entities);
        self.touch_encounters(entities);
        entities.retain(|&ix| {
            let shown_in = self.presence.puppets.get(&ix).map(|&(_, world)| world);
            let soonest = first_in_an_observed_world(self, ix);
            if soonest != Some(self.now()) {
                self.presence.make_appointment(ix, soonest, None);
                return shown_in.is_some();
            }
            let whereabouts = self.whereabouts(ix);
            let coverage = whereabouts.map_or_else(ObservedCoverage::default, |(world, point)| {
                self.coverage_at(world, point, shown_in == Some(world))
            });
            self.presence.make_appointment(
                ix,
                next_possible_change(self, ix, coverage.leeway),
                coverage.leeway,
            );
            match whereabouts.filter(|_| coverage.is_covered) {
                Some((world, _)) if shown_in != Some(world) => spawn(self, ix, world),
                Some(_) => {}
                None => return shown_in.is_some(),
            }
            false
        });
    }

    pub(super) fn despawn(&mut self, entities: impl IntoIterator<Item = EntityIx>) {
        for ix in entities {
            if let Some((id, _)) = self.presence.puppets.remove(&ix) {
                self.presence.forget_drift(ix);
                self.presence.spacing.touch(&[ix]);
                self.end_encounters(ix, &id);
                self.emit(&id, EventKind::Despawn);
            }
        }
    }
}

/// No sooner than this can it be in one, today.
fn first_in_an_observed_world(town: &Town, ix: EntityIx) -> Option<Moment> {
    let now = town.presence.has_observers().then(|| town.now())?;
    town.plans.day(ix).map_or(Some(now), |day| day.first_in(town.context(), town.presence.worlds(), now))
}

fn spawn(town: &mut Town, ix: EntityIx, world: WorldId) {
    // Each world is a scene of its own, so a puppet does not follow her into the next.
    town.despawn([ix]);
    // A puppet is read every frame.
    town.plans.day(ix).map(DayRef::open);
    town.shortcuts.spare_time.route_later(ix);
    let (def, status) = (town.state.entities[ix].def.clone(), town.status_of(ix));
    let spawn = Spawn {
        world: town.content.world(world).id.clone(),
        position: status.exact.map_or([0.0; 3], |at| at.position),
        dimensions: town.content.dimensions(world),
        state: status.state,
        facing: status.facing,
        animation: status.animation.map(Name::from),
        visible: status.visible,
        activity: status.activity.map(Name::from),
        name: status.name.into(),
        meta: def.meta.clone(),
    };
    town.presence.puppets.insert(ix, (def.id.clone(), world));
    town.emit(&def.id, EventKind::Spawn(Box::new(spawn)));
}

/// Her next step, her next portal, or the time that she takes to walk `leeway`.
fn next_possible_change(town: &Town, npc: EntityIx, leeway: Option<u64>) -> Option<Moment> {
    let (day, now) = (town.plans.day(npc)?, town.now());
    let (step, next_step) = (day.step_at(now), day.next_step(now));
    let Some((walk, route)) = step.walk().and_then(|walk| Some((walk, walk.route(&town.router)?))) else {
        return next_step;
    };
    let (walked, next_leg) = (walk.walked(now), route.next_leg_at(walk.walked(now)));
    let portal = next_leg.map(|length| walk.depart.plus_millis(walk.speed.time_for(length)));
    let is_crossing = next_leg.is_some_and(|length| route.sample(length - 1) == route.sample(walked));
    let edge = leeway.filter(|_| !is_crossing).map(|leeway| {
        let scale = town.content.atlas.terrain(route.sample(walked).0).scale;
        let millis =
            u128::from(leeway) * u128::from(scale) / UNIT as u128 * MINUTE as u128 / u128::from(walk.speed.0);
        now.plus_millis(i64::try_from(millis).unwrap_or(i64::MAX))
    });
    [next_step, portal, edge].into_iter().flatten().min().map(|time| time.max(now.plus_millis(1)))
}
