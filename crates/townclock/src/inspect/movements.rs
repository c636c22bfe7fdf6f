//! What `why` and `find` need to know of a compiled day. Nothing else there reads its steps.

use std::ops::Range;
use std::sync::Arc;

use super::why::{self, Seat};
use crate::content::Place;
use crate::live::{Route, Town};
use crate::plan::{Action, DayRef, Pose, Stage, Step, Walk};
use crate::space::{PortalId, Position, Ways, WorldId};
use crate::state::{Duty, EntityIx};
use crate::time::Moment;

/// A time that she spends in one world, in one step.
pub(super) struct Sojourn<'a> {
    pub during: Range<Moment>,
    pub world: WorldId,
    /// Where she stands, unless she walks.
    pub at: Option<&'a Position>,
    /// The place of her block, once she has come to it. She may roam about it.
    pub place: Option<&'a Arc<Place>>,
    pub duty: Option<&'a Duty>,
}

impl Town {
    /// In order, within a window of today.
    pub(super) fn sojourns(&self, npc: EntityIx, window: &Range<Moment>) -> Vec<Sojourn<'_>> {
        let (steps, mut sojourns) = (&self.plans[npc].steps, Vec::new());
        let ends = steps[1..].iter().map(|next| next.start).chain([window.end]);
        for (step, end) in steps.iter().zip(ends) {
            let (mut from, to) = (step.start.max(window.start), end.min(window.end));
            let has_arrived = step.stage == Stage::Arrived && step.pose() != Some(Pose::Held);
            let (place, duty) = (step.place.as_ref().filter(|_| has_arrived), step.duty.as_ref());
            while let Some((world, _)) = (from < to).then(|| self.context().point(step, from)).flatten() {
                let until =
                    step.walk().and_then(|walk| self.next_portal(walk, from)).map_or(to, |then| then.min(to));
                let at = if let Action::Stay(at, _) = &step.action { Some(at) } else { None };
                sojourns.push(Sojourn { during: from..until, world, at, place, duty });
                from = until;
            }
        }
        sojourns
    }

    fn next_portal(&self, walk: &Walk, after: Moment) -> Option<Moment> {
        let length = walk.route(&self.router)?.next_leg_at(walk.walked(after))?;
        Some(walk.depart.plus_millis(walk.speed.time_for(length)))
    }

    fn current_step(&self, npc: EntityIx) -> &Step {
        self.plans[npc].step_at(self.now())
    }

    pub(super) fn current_duty(&self, npc: EntityIx) -> Option<&Duty> {
        self.current_step(npc).duty.as_ref()
    }

    /// The walk that she is on, or else the one that brought her to her block today.
    pub(super) fn latest_walk(&self, npc: EntityIx) -> Option<why::Walk> {
        let (plan, current) = (&self.plans[npc], self.current_step(npc));
        let so_far = plan.steps[..=plan.index_at(self.now())].iter().rev();
        let walk = so_far.take_while(|step| step.duty == current.duty).find_map(Step::walk)?;
        let route = Route::new(&self.content, walk.route(&self.router)?);
        Some(why::Walk { route, leaves: walk.depart, arrives: walk.arrival(), speed: walk.speed })
    }

    pub(super) fn seat(&self, npc: EntityIx) -> Option<Seat> {
        let (step, now) = (self.current_step(npc), self.now());
        let claim = self.plans[npc]
            .claims
            .iter()
            .find(|claim| Some(&claim.duty) == step.duty.as_ref() && claim.to > now)?;
        let place = &claim.wish.place;
        let holds_one = |&other: &EntityIx| {
            self.plans.day(other).map(DayRef::claims).unwrap_or_default().iter().any(|theirs| {
                let mut held = theirs.holdings.iter().filter(|held| held.to > now && held.from < claim.to);
                other != npc
                    && held.any(|held| place.spots.contains(&theirs.wish.place.spots[held.spot as usize]))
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

    /// If she is blocked, the shut doors on the way that she would take.
    pub(super) fn doors_in_her_way(&self, npc: EntityIx) -> Vec<PortalId> {
        let step = self.current_step(npc);
        let (Action::Stay(at, Pose::Blocked), Some(place)) = (&step.action, &step.place) else {
            return Vec::new();
        };
        let closed = &self.plans[npc].ways.closed;
        self.router.portals(at, &place.at, &Ways::default()).filter(|door| closed.contains(door)).collect()
    }
}
