//! What `why`, `find` and promises need to know of a compiled day. Nothing else there reads its steps.

use std::ops::Range;
use std::sync::Arc;

use super::why::{self, Seat};
use crate::content::{Place, Wall};
use crate::live::{Route, Town};
use crate::plan::{Action, BlockProgress, Context, DayRef, Pose, Step, Walk};
use crate::space::{PortalId, Position, RouteScope, RoutingState, UNIT, WorldId};
use crate::state::{BlockInstance, ConditionContext, EntityIx};
use crate::time::{MINUTE, Moment};

/// A time that she spends in one world, in one step.
pub(super) struct WorldInterval<'a> {
    pub during: Range<Moment>,
    pub world: WorldId,
    /// Where she stands, unless she walks.
    pub at: Option<&'a Position>,
    /// The place of her block, once she has come to it. She may roam about it.
    pub place: Option<&'a Arc<Place>>,
    pub instance: Option<&'a BlockInstance>,
    pub activity: Option<&'a str>,
    /// Whom she follows, if she is beside them.
    pub leader: Option<&'a str>,
}

impl<'a> WorldInterval<'a> {
    /// Lists where a day's steps have her during a window of it, in order.
    pub fn all(steps: &'a [Step], context: Context, window: &Range<Moment>) -> Vec<Self> {
        let mut world_intervals = Vec::new();
        let ends = steps[1..].iter().map(|next| next.start).chain([window.end]);
        for (step, end) in steps.iter().zip(ends) {
            let (mut from, to) = (step.start.max(window.start), end.min(window.end));
            let has_arrived = step.stage == BlockProgress::Arrived && step.pose() != Some(Pose::Held);
            let (place, instance) = (step.place.as_ref().filter(|_| has_arrived), step.instance.as_ref());
            let is_beside = has_arrived
                && !step.is_behind
                && (step.walk().is_some() || step.pose() == Some(Pose::Performing));
            let leader = step.escort().filter(|_| is_beside).map(|escort| &*escort.leader);
            while let Some((world, _)) = (from < to).then(|| context.point(step, from)).flatten() {
                let until = step
                    .walk()
                    .and_then(|walk| next_portal(context, walk, from))
                    .map_or(to, |then| then.min(to));
                let at = if let Action::Stay(at, _) | Action::Wait(at, _) = &step.action {
                    Some(at)
                } else {
                    None
                };
                world_intervals.push(WorldInterval {
                    during: from..until,
                    world,
                    at,
                    place,
                    instance,
                    activity: step.activity().map(|activity| &**activity),
                    leader,
                });
                from = until;
            }
        }
        world_intervals
    }
}

impl Town {
    pub(super) fn world_intervals(&self, npc: EntityIx, window: &Range<Moment>) -> Vec<WorldInterval<'_>> {
        WorldInterval::all(&self.plans[npc].steps, self.context(), window)
    }

    pub(super) fn current_instance(&self, npc: EntityIx) -> Option<&BlockInstance> {
        current_step(self, npc).instance.as_ref()
    }

    /// The walk that she is on, or else the one that brought her to her block today.
    pub(super) fn latest_walk(&self, npc: EntityIx) -> Option<why::Walk> {
        let (plan, current) = (&self.plans[npc], current_step(self, npc));
        let so_far = plan.steps[..=plan.index_at(self.now())].iter().rev();
        let walk = so_far.take_while(|step| step.instance == current.instance).find_map(Step::walk)?;
        let route = Route::new(&self.content, walk.route(&self.router)?);
        let minutes = match walk.is_ride() {
            true => (walk.arrival().0 - walk.depart.0) as f64 / MINUTE as f64,
            false => route.length / (walk.speed.0 as f64 / UNIT as f64),
        };
        Some(why::Walk { route, leaves: walk.depart, arrives: walk.arrival(), minutes })
    }

    pub(super) fn wait(&self, npc: EntityIx) -> Option<why::Wait> {
        let Action::Wait(_, part) = &current_step(self, npc).action else { return None };
        let portal = self.content.door(part.portal?).id.to_string();
        Some(why::Wait { portal, until: part.ends, arrives: part.arrives })
    }

    pub(super) fn seat(&self, npc: EntityIx) -> Option<Seat> {
        let (step, now) = (current_step(self, npc), self.now());
        let claim = self.plans[npc]
            .claims
            .iter()
            .find(|claim| Some(&claim.instance) == step.instance.as_ref() && claim.to > now)?;
        let place = &claim.first_choice.place;
        let holds_one = |&other: &EntityIx| {
            self.plans.day(other).map(DayRef::claims).unwrap_or_default().iter().any(|theirs| {
                let mut held = theirs.holdings.iter().filter(|held| held.to > now && held.from < claim.to);
                other != npc
                    && held.any(|held| {
                        place.spots.contains(&theirs.first_choice.place.spots[held.spot as usize])
                    })
            })
        };
        let others = self.state.entities.npcs().filter(holds_one);
        Some(Seat {
            place: place.label.to_string(),
            spots: place.spots.len(),
            spot: step.spot.filter(|_| !step.turned_away),
            free_at: claim.holdings.iter().map(|held| held.from).find(|&from| step.turned_away && from > now),
            others: others.map(|other| self.state.entities[other].id().to_string()).collect(),
        })
    }

    /// If she is blocked, returns the locked doors on the route that she would take. If locks are not what stops her,
    /// it returns the timed portals on her route.
    pub(super) fn doors_in_her_way(&self, npc: EntityIx) -> Vec<PortalId> {
        let Some((at, to)) = self.blocked_way(npc) else { return Vec::new() };
        let routing = &self.plans[npc].routing;
        if let Some(best) = self.router.timed_links(at, &to, routing) {
            return best.links.iter().map(|(link, _)| link.passage.portal).collect();
        }
        let closed = &routing.closed;
        self.router.portals(at, &to, &RoutingState::default()).filter(|door| closed.contains(door)).collect()
    }

    /// If she is blocked: where she stands, and where she cannot get.
    fn blocked_way(&self, npc: EntityIx) -> Option<(&Position, Position)> {
        let step = current_step(self, npc);
        let Action::Stay(at, Pose::Blocked) = &step.action else { return None };
        Some((at, self.plans.goal_of(self.context(), &self.state.entities[npc], step, self.now())?))
    }

    /// If she is blocked, returns the standing walls on the route that she would take.
    pub(super) fn walls_in_her_way(&self, npc: EntityIx) -> Vec<&Wall> {
        let Some((at, to)) = self.blocked_way(npc) else { return Vec::new() };
        let routing = &self.plans[npc].routing;
        let unwalled = RoutingState { closed: routing.closed.clone(), blocked: self.state.blocked.clone() };
        let route = self.router.route(at, &to, &unwalled, RouteScope::Anywhere);
        let scope = ConditionContext::of_town(&self.content, &self.state);
        let walls = route
            .filter(|_| !self.router.reaches(at, &to, routing))
            .map(|route| self.content.walls_on(&route));
        walls
            .into_iter()
            .flatten()
            .map(|wall| &self.content.walls[wall])
            .filter(|wall| wall.when.holds(&scope))
            .collect()
    }
}

fn next_portal(context: Context, walk: &Walk, after: Moment) -> Option<Moment> {
    let length = walk.route(context.router)?.next_leg_at(walk.walked(after))?;
    Some(walk.depart.plus_millis(walk.speed.time_for(length)))
}

fn current_step(town: &Town, npc: EntityIx) -> &Step {
    town.plans[npc].step_at(town.now())
}
