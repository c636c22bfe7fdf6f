//! A stretch of a day in which nothing about her changes but her point on one straight line.

use std::ops::Range;

use super::StoredDay;
use crate::content::Speed;
use crate::plan::{Context, Plans, Step};
use crate::space::{Point, RouteSegment};
use crate::state::EntityIx;
use crate::time::Moment;

/// A copy of one straight stretch, which can be sampled and checked without reading the day or the route that it
/// comes from.
#[derive(Clone, Debug)]
pub(crate) struct LinearMotion {
    /// A shared day is never written to, so the motion is valid for as long as this very day is hers.
    day: StoredDay,
    during: Range<Moment>,
    /// The line, with her walk's departure and speed. It is `None` if she stands.
    line: Option<(RouteSegment, Moment, Speed)>,
}

impl LinearMotion {
    /// Returns her motion from `moment` on, and the step that it is part of. Returns `None` for an entity that is not
    /// an NPC.
    pub fn new<'a>(
        plans: &'a Plans,
        context: Context,
        npc: EntityIx,
        moment: Moment,
    ) -> Option<(Self, &'a Step)> {
        let day = plans.stored(npc)?;
        let plan = day.read(&plans.events).open();
        let index = plan.index_at(moment);
        let mut end = plan.steps.get(index + 1).map_or(moment.next_rollover(), |next| next.start);
        let line = plan.steps[index].walk().and_then(|walk| {
            let straight = walk.route(context.router)?.straight(walk.walked(moment))?;
            end = end.min(walk.depart.plus_millis(walk.speed.time_for(straight.walked.end.min(walk.length))));
            Some((straight, walk.depart, walk.speed))
        });
        Some((Self { day: day.clone(), during: moment..end, line }, &plan.steps[index]))
    }

    #[inline]
    pub fn holds(&self, plans: &Plans, npc: EntityIx, moment: Moment) -> bool {
        self.during.contains(&moment) && plans.stored(npc).is_some_and(|day| day.is_clone_of(&self.day))
    }

    pub fn end(&self) -> Moment {
        self.during.end
    }

    pub fn is_still(&self) -> bool {
        self.line.is_none()
    }

    /// Returns her point, or `None` if she stands.
    #[inline]
    pub fn point(&self, moment: Moment) -> Option<Point> {
        let (straight, depart, speed) = self.line.as_ref()?;
        Some(straight.point(speed.length_between(*depart, moment)))
    }
}
