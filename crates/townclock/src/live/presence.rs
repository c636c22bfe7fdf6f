//! Who has a puppet.
//!
//! Nobody is polled. Each entity has an appointment: the earliest instant at which her own walking
//! could take her across an observer's edge, and the least that observers must move to do the same.

use std::collections::BTreeMap;

use super::timetable::Timetable;
use super::{EventKind, Spawn, Town};
use crate::content::Placement;
use crate::plan::DayRef;
use crate::space::{Point, UNIT, WorldId};
use crate::state::EntityIx;
use crate::text::Name;
use crate::time::{MINUTE, Moment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct View {
    pub world: WorldId,
    pub circle: Option<Circle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Circle {
    pub centre: Point,
    pub radius: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Watch {
    pub views: BTreeMap<Name, View>,
    /// Those of the views, sorted.
    worlds: Vec<WorldId>,
    /// With the id that the host knows each by, and the world that it was spawned in.
    pub puppets: BTreeMap<EntityIx, (Name, WorldId)>,
    drifts: BTreeMap<EntityIx, Point>,
    pub by_time: Timetable<Moment>,
    by_travel: Timetable<u64>,
    /// How far all observers have moved in all.
    travelled: u64,
}

/// How an entity stands to the observers.
#[derive(Default)]
struct Sighting {
    is_covered: bool,
    /// How far she and the observers may each move before that can change.
    leeway: Option<u64>,
}

impl Watch {
    pub fn has_observers(&self) -> bool {
        !self.views.is_empty()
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
    pub fn set_view(&mut self, id: &str, view: View, due: &mut Vec<EntityIx>) -> bool {
        let Some(held) = self.views.get_mut(id).filter(|held| held.world == view.world) else {
            self.views.insert(id.into(), view);
            self.list_worlds();
            return false;
        };
        let moved = match (std::mem::replace(held, view).circle, view.circle) {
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

    pub fn remove_view(&mut self, id: &str) -> Option<View> {
        self.views.remove(id).inspect(|_| self.list_worlds())
    }

    fn list_worlds(&mut self) {
        self.worlds = self.views.values().map(|view| view.world).collect();
        self.worlds.sort_unstable();
        self.worlds.dedup();
    }

    pub fn next_appointment(&self) -> Option<Moment> {
        self.by_time.next()
    }

    fn make_appointment(&mut self, ix: EntityIx, time: Option<Moment>, leeway: Option<u64>) {
        self.by_time.set(ix, time);
        self.by_travel.set(ix, leeway.map(|leeway| self.travelled.saturating_add(leeway)));
    }

    pub fn forget_appointments(&mut self) {
        (self.by_time, self.by_travel, self.travelled) = Default::default();
        self.drifts.clear();
    }

    pub fn drift(&self, npc: EntityIx) -> Option<Point> {
        self.drifts.get(&npc).copied()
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

    fn sight(&self, world: WorldId, point: Point, has_puppet: bool) -> Sighting {
        let mut sighting = Sighting::default();
        for view in self.views.values().filter(|view| view.world == world) {
            let Some(Circle { centre, radius }) = view.circle else {
                return Sighting { is_covered: true, leeway: None };
            };
            let (distance, outer) = (centre.distance(point), radius + (radius / 10).max(UNIT as u64));
            sighting.is_covered |= distance <= if has_puppet { outer } else { radius };
            // Gaining or losing the puppet moves the edge that matters, so both count.
            let leeway = distance.abs_diff(radius).min(distance.abs_diff(outer)) / 2;
            sighting.leeway = Some(sighting.leeway.map_or(leeway, |least| least.min(leeway)));
        }
        sighting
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

    /// Brings these entities' puppets up to date.
    pub(super) fn look_at(&mut self, entities: &[EntityIx]) {
        let mut leaving = std::mem::take(&mut self.scratch.to_watch);
        leaving.extend(entities);
        self.spawn_covered(&mut leaving);
        self.despawn(leaving.drain(..));
        self.scratch.to_watch = leaving;
        entities.iter().for_each(|&ix| self.put_on_agenda(ix));
    }

    /// Puppets go before others come, as a host changing scenes needs.
    pub(super) fn look_at_everyone(&mut self) {
        let is_gone = |(&ix, &(_, world)): (&EntityIx, &(Name, WorldId))| {
            let stays = self
                .whereabouts(ix)
                .is_some_and(|(own, point)| own == world && self.watch.sight(own, point, true).is_covered);
            (!stays).then_some(ix)
        };
        self.despawn(Vec::from_iter(self.watch.puppets.iter().filter_map(is_gone)));
        self.look_at(&self.state.entities.iter().map(|(ix, _)| ix).collect::<Vec<_>>());
    }

    /// Spawns those of `entities` who are now covered, and keeps in the list those whose puppets are to go.
    pub(super) fn spawn_covered(&mut self, entities: &mut Vec<EntityIx>) {
        entities.sort_unstable();
        entities.dedup();
        entities.retain(|&ix| {
            let shown_in = self.watch.puppets.get(&ix).map(|&(_, world)| world);
            let soonest = self.first_in_an_observed_world(ix);
            if soonest != Some(self.now()) {
                self.watch.make_appointment(ix, soonest, None);
                return shown_in.is_some();
            }
            let whereabouts = self.whereabouts(ix);
            let sighting = whereabouts.map_or_else(Sighting::default, |(world, point)| {
                self.watch.sight(world, point, shown_in == Some(world))
            });
            self.watch.make_appointment(ix, self.next_possible_change(ix, sighting.leeway), sighting.leeway);
            match whereabouts.filter(|_| sighting.is_covered) {
                Some((world, _)) if shown_in != Some(world) => self.spawn(ix, world),
                Some(_) => {}
                None => return shown_in.is_some(),
            }
            false
        });
    }

    /// No sooner than this can it be in one, today.
    fn first_in_an_observed_world(&self, ix: EntityIx) -> Option<Moment> {
        let now = self.watch.has_observers().then(|| self.now())?;
        self.plans.day(ix).map_or(Some(now), |day| day.first_in(self.context(), self.watch.worlds(), now))
    }

    fn spawn(&mut self, ix: EntityIx, world: WorldId) {
        // Each world is a scene of its own, so a puppet does not follow her into the next.
        self.despawn([ix]);
        // A puppet is read every frame.
        self.plans.day(ix).map(DayRef::open);
        self.spare_time.route_later(ix);
        let (def, status) = (self.state.entities[ix].def.clone(), self.status_of(ix));
        let spawn = Spawn {
            world: self.content.world(world).id.clone(),
            position: status.exact.map_or([0.0; 3], |at| at.position),
            dimensions: self.content.dimensions(world),
            state: status.state,
            facing: status.facing,
            animation: status.animation.map(Name::from),
            visible: status.visible,
            activity: status.activity.map(Name::from),
            name: status.name.into(),
            meta: def.meta.clone(),
        };
        self.watch.puppets.insert(ix, (def.id.clone(), world));
        self.emit(&def.id, EventKind::Spawn(Box::new(spawn)));
    }

    pub(super) fn despawn(&mut self, entities: impl IntoIterator<Item = EntityIx>) {
        for ix in entities {
            if let Some((id, _)) = self.watch.puppets.remove(&ix) {
                self.watch.forget_drift(ix);
                self.emit(&id, EventKind::Despawn);
            }
        }
    }

    /// Her next step, her next portal, or the time that she takes to walk `leeway`.
    fn next_possible_change(&self, npc: EntityIx, leeway: Option<u64>) -> Option<Moment> {
        let (day, now) = (self.plans.day(npc)?, self.now());
        let (step, next_step) = (day.step_at(now), day.next_step(now));
        let Some((walk, route)) = step.walk().and_then(|walk| Some((walk, walk.route(&self.router)?))) else {
            return next_step;
        };
        let (walked, next_leg) = (walk.walked(now), route.next_leg_at(walk.walked(now)));
        let portal = next_leg.map(|length| walk.depart.plus_millis(walk.speed.time_for(length)));
        let is_crossing = next_leg.is_some_and(|length| route.sample(length - 1) == route.sample(walked));
        let edge = leeway.filter(|_| !is_crossing).map(|leeway| {
            let scale = self.content.atlas.terrain(route.sample(walked).0).scale;
            let millis = u128::from(leeway) * u128::from(scale) / UNIT as u128 * MINUTE as u128
                / u128::from(walk.speed.0);
            now.plus_millis(i64::try_from(millis).unwrap_or(i64::MAX))
        });
        [next_step, portal, edge].into_iter().flatten().min().map(|time| time.max(now.plus_millis(1)))
    }
}
