//! Where an NPC will be around a key, as that could be foreseen just before the key that precedes it.
//!
//! A key begins to count at that earlier one. So a call that changes her plans does not change a key that already counts.

use super::crowd::Track;
use crate::live::Town;
use crate::plan::{Action, Plan, Step};
use crate::space::{Point, Terrain, UNIT, WorldId};
use crate::state::EntityIx;
use crate::time::Moment;

/// Someone who is farther off than this at the next key has gone through a portal, or is too quick to make way for.
const LONGEST_MOVE: u64 = 4 * UNIT as u64;
/// How far each row of a file is behind the one before.
const ROW_SPACING: u64 = 720_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sighting {
    /// In plan, at the key before, this key and the next.
    pub points: [Point; 3],
    pub manner: Manner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    Stands {
        is_on_own_spot: bool,
        since: Moment,
    },
    Walks {
        /// The milliseconds by which each row of her file lags.
        row_lag: i64,
    },
    /// She follows a leader whom the game moves, in any world. She has no points.
    Companion,
}

pub(super) struct Key<'a> {
    town: &'a Town,
    terrain: &'a Terrain,
    world: WorldId,
    time: Moment,
    interval: i64,
    known: Moment,
}

impl Sighting {
    pub fn track(&self) -> Track {
        Track::new(self.points)
    }
}

impl<'a> Key<'a> {
    pub fn new(town: &'a Town, world: WorldId, time: Moment, interval: i64) -> Self {
        let known = time.plus_millis(-interval - 1).max(Moment::START);
        Self { town, terrain: town.content.atlas.terrain(world), world, time, interval, known }
    }

    pub fn id(&self, ix: EntityIx) -> &'a str {
        self.town.state.entities[ix].id()
    }

    /// Returns `None` if she is elsewhere, hidden or in a portal.
    pub fn sighting(&self, ix: EntityIx) -> Option<Sighting> {
        let plan = self.town.plans.get(ix)?;
        let current = plan.index_at(self.known);
        let index = plan.foreseen((self.known, current), self.time);
        let (step, last_walk) = (&plan.steps[index], last_walk(plan, index));
        // A call may yet stop her short of a place at which a hook hides her.
        let is_visible = plan.steps[last_walk.unwrap_or(0).max(current)].look.visible;
        let is_yet_to_be_made = plan.steps[0].start > self.known && plan.steps[0].walk().is_none();
        (is_visible && !is_yet_to_be_made).then_some(())?;
        let is_companion = |step: &Step| {
            step.escort().is_some()
                && !step.is_held()
                && self.town.plans.is_led_by_host(self.town.context(), step, self.known)
        };
        if is_companion(&plan.steps[current]) || is_companion(step) {
            return Some(Sighting { points: Default::default(), manner: Manner::Companion });
        }
        let at = match &step.action {
            Action::Walk(walk) if self.time < walk.arrival() => {
                let points = self.points(plan, current, self.time)?;
                let row_lag = walk.speed.time_for(self.terrain.scale * ROW_SPACING / UNIT as u64);
                let manner = Manner::Walks { row_lag: row_lag.min(8 * self.interval) };
                return (points[0] != points[1] || points[1] != points[2])
                    .then_some(Sighting { points, manner });
            }
            Action::Walk(walk) => &walk.to,
            Action::Stay(at, _) | Action::Wait(at, _) => at,
            Action::Absent => return None,
        };
        let since = match step.walk() {
            Some(walk) => walk.arrival(),
            None => last_walk.map_or(Moment::START, |walk| plan.steps[walk + 1].start),
        };
        let spot =
            step.place.as_ref().zip(step.spot).and_then(|(place, spot)| place.spots.get(spot as usize));
        let point = self.in_plan(self.town.content.atlas.whereabouts(at))?;
        Some(Sighting {
            points: [point; 3],
            manner: Manner::Stands { is_on_own_spot: spot == Some(at), since },
        })
    }

    /// As a sighting's points, but so many milliseconds earlier.
    pub fn lagging_points(&self, ix: EntityIx, lag: i64) -> Option<[Point; 3]> {
        let plan = self.town.plans.get(ix)?;
        self.points(plan, plan.index_at(self.known), self.time.plus_millis(-lag))
    }

    /// The direction, in plan, from where she stands back along the walk that brought her.
    pub fn way_back(&self, ix: EntityIx, since: Moment) -> Option<Point> {
        let plan = self.town.plans.get(ix)?;
        let index = plan.foreseen((self.known, plan.index_at(self.known)), self.time);
        let heading =
            self.town.context().heading(&plan.steps[last_walk(plan, index)?], since.plus_millis(-1))?;
        // A heading is already drawn, so only its axes may need to be swapped.
        Some(Point::default().minus(if self.terrain.tiling().is_some() {
            heading
        } else {
            self.terrain.in_plan(heading)
        }))
    }

    fn points(&self, plan: &Plan, current: usize, time: Moment) -> Option<[Point; 3]> {
        let at = |time| {
            let step = &plan.steps[plan.foreseen((self.known, current), time)];
            self.in_plan(self.town.context().point(step, time)?)
        };
        let middle = at(time)?;
        let [before, after] = [-self.interval, self.interval]
            .map(|millis| at(time.plus_millis(millis)).filter(|point| point.is_within(middle, LONGEST_MOVE)));
        Some([before.unwrap_or(middle), middle, after.unwrap_or(middle)])
    }

    fn in_plan(&self, (world, point): (WorldId, Point)) -> Option<Point> {
        (world == self.world).then(|| self.terrain.in_plan(point))
    }
}

fn last_walk(plan: &Plan, index: usize) -> Option<usize> {
    plan.steps[..=index].iter().rposition(|step| step.walk().is_some())
}
