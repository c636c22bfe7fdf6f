//! A time in which an entity stands still, or moves evenly along one line, and when two such are near each other.

use std::ops::Range;

use crate::content::Placement;
use crate::plan::{Context, LinearMotion, Plans};
use crate::space::{Point, Terrain, WorldId};
use crate::state::EntityIx;
use crate::time::Moment;

/// Points are rounded, so two who keep exactly a distance apart would otherwise seem to cross it.
const ROUNDING: u64 = 10;

#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    pub during: Range<Moment>,
    /// Where it begins, unless the entity is in no world.
    start: Option<(WorldId, Point)>,
    /// None for what no schedule moves.
    motion: Option<LinearMotion>,
}

impl Stretch {
    /// The one that begins at `moment`.
    pub fn new(plans: &Plans, context: Context, ix: EntityIx, moment: Moment) -> Self {
        let Some((motion, step)) = LinearMotion::new(plans, context, ix, moment) else {
            return Self { during: moment..Moment::NEVER, start: placed_at(context, ix), motion: None };
        };
        let departure = step.walk().map(|walk| walk.depart).filter(|&depart| depart > moment);
        let end = departure.unwrap_or(Moment::NEVER).min(motion.end()).max(moment.plus_millis(1));
        Self { during: moment..end, start: context.point(step, moment), motion: Some(motion) }
    }

    /// Whether it is still true of the entity at `moment`.
    #[inline]
    pub fn holds(&self, plans: &Plans, context: Context, ix: EntityIx, moment: Moment) -> bool {
        self.during.contains(&moment)
            && match &self.motion {
                Some(motion) => motion.holds(plans, ix, moment),
                None => self.start == placed_at(context, ix),
            }
    }

    pub fn world(&self) -> Option<WorldId> {
        self.start.map(|(world, _)| world)
    }

    pub fn is_still(&self) -> bool {
        self.motion.as_ref().is_none_or(LinearMotion::is_still)
    }

    /// In its world's own coordinates.
    #[inline]
    pub fn point(&self, moment: Moment) -> Point {
        let moved = self.motion.as_ref().and_then(|motion| motion.point(moment));
        moved.unwrap_or_else(|| self.start.unwrap_or_default().1)
    }

    /// The time from `from` on in which both last, and are within `distance` of each other. `terrain` is this one's.
    pub fn time_within(
        &self,
        other: &Self,
        terrain: &Terrain,
        from: Moment,
        distance: u64,
    ) -> Option<Range<Moment>> {
        let end = self.during.end.min(other.during.end);
        (from < end && self.world().is_some() && self.world() == other.world()).then_some(())?;
        let apart =
            |time| terrain.drawn(self.point(Moment(time))).minus(terrain.drawn(other.point(Moment(time))));
        let is_short = |gap: Point| gap.is_within(Point::default(), distance + ROUNDING);
        let (first, last) = (from.0, end.0 - 1);
        let (at_first, at_last) = (apart(first), apart(last));
        let is_near = |time| is_short(apart(time));
        // The distance falls and then rises, so they are near for one unbroken time, if at all.
        let near = match (is_short(at_first), is_short(at_last)) {
            (true, _) => first,
            (_, true) => last,
            _ => {
                let closest = first + closest_part(at_first, at_last, last - first)?;
                [closest, closest + 1].into_iter().find(|&time| is_near(time))?
            }
        };
        let begins = if is_short(at_first) { first } else { first_of(first, near, is_near) };
        let ends = if is_short(at_last) { end.0 } else { first_of(near, last, |time| !is_near(time)) };
        Some(Moment(begins)..Moment(ends))
    }
}

fn placed_at(context: Context, ix: EntityIx) -> Option<(WorldId, Point)> {
    let Placement::At(world, point) = context.state.entities.get(ix)?.placement else { return None };
    Some((world, point))
}

/// How much of `whole` passes until a point that goes from `first` to `last` is nearest to the origin, unless that is at an end.
fn closest_part(first: Point, last: Point, whole: i64) -> Option<i64> {
    let change = last.minus(first);
    let (part, all) = (-first.dot(change), change.dot(change));
    (0 < part && part < all).then(|| (part * i128::from(whole) / all) as i64)
}

/// A binary search for the time at which `holds` comes true. It is false at `before` and true at `after`.
fn first_of(mut before: i64, mut after: i64, holds: impl Fn(i64) -> bool) -> i64 {
    while after - before > 1 {
        let middle = before.midpoint(after);
        *(if holds(middle) { &mut after } else { &mut before }) = middle;
    }
    after
}
