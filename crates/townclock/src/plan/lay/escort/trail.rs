//! Keeping up with a leader who walks.
//!
//! Two routes between different ends may part where several ways are equally short. So an escort joins her leader's own
//! route as early as she can, and takes a copy of that walk with a later departure.

use std::sync::Arc;

use super::{Decision, FAR, Nearness, Pursuit, ROUNDING};
use crate::content::Speed;
use crate::plan::lay::StepBuilder;
use crate::plan::{Action, JourneyPart, Pose, Walk};
use crate::space::{Length, Offsite, Position, Route, UNIT};
use crate::time::{DAY, MINUTE, Moment};

/// A leader's walk, as her escort sees it.
struct Trail<'w> {
    walk: &'w Arc<Walk>,
    route: &'w Route,
    /// The same walk, as far behind as the escort is to keep.
    in_step: Walk,
    /// How much of it the leader will walk.
    end: Length,
    /// How far the clock's rounding can put either of them out.
    slop: Length,
}

impl Walk {
    /// The same way at another time and pace.
    fn retimed(&self, depart: Moment, speed: Speed) -> Self {
        let journey = self.journey.as_ref().map(|part| {
            let ends = if part.is_ride { part.ends } else { depart.plus_millis(speed.time_for(self.length)) };
            Arc::new(JourneyPart { to: self.to.clone(), arrives: ends, ends, ..**part })
        });
        Self { depart, speed, journey, ..self.clone() }
    }

    fn has_route_of(&self, other: &Self) -> bool {
        (&self.from, &self.to, &self.routing, self.roam)
            == (&other.from, &other.to, &other.routing, other.roam)
    }

    /// When it is so far behind `other`. The two must differ in speed.
    fn moment_behind(&self, other: &Self, length: i128) -> Moment {
        let (own, others) = (i128::from(self.speed.0), i128::from(other.speed.0));
        let head_start = others * i128::from(other.depart.0) - own * i128::from(self.depart.0);
        let (lead, pace) =
            ((length * i128::from(MINUTE) + head_start) * (others - own).signum(), (others - own).abs());
        i64::try_from((lead + pace - 1).div_euclid(pace)).map_or(Moment::NEVER, Moment)
    }
}

impl StepBuilder<'_> {
    /// Follows a walk that the leader is on until `until`. If they are `in_a_hurry`, she keeps abreast all the way.
    pub(super) fn trail(
        &self,
        walk: &Arc<Walk>,
        until: Moment,
        in_a_hurry: bool,
        pursuit: Pursuit,
    ) -> Decision {
        let Some(route) = walk.route(self.context.router) else { return self.idle(pursuit) };
        let is_short = walk.journey.is_none() && walk.length <= pursuit.distance;
        if self.last().pose() == Some(Pose::Performing)
            && let Some(here) = self.near_enough(&walk.to, pursuit.distance, pursuit).filter(|_| is_short)
        {
            return Decision::beside(here);
        }
        // A portal with a timetable lets two through only at the same moment.
        let doorway = walk
            .journey
            .as_ref()
            .and_then(|part| part.portal)
            .map(|_| route.next_leg_at(0).unwrap_or(walk.length));
        let through = doorway
            .map(|length| walk.depart.plus_millis(walk.speed.time_for(length)))
            .filter(|&through| through > pursuit.moment && !walk.is_ride());
        let is_abreast = in_a_hurry || walk.is_ride() || through.is_some();
        let pursuit = Pursuit { distance: if is_abreast { 0 } else { pursuit.distance }, ..pursuit };
        let lag = walk.speed.time_for(pursuit.distance);
        let fastest = Speed(pursuit.speed.0.max(walk.speed.0));
        let trail = Trail {
            walk,
            route,
            in_step: walk.retimed(walk.depart.plus_millis(lag), walk.speed),
            end: walk.walked(until),
            slop: ROUNDING + fastest.length_between(Moment::START, Moment::START.plus_millis(3)),
        };
        let joined = self.length_along(&trail, pursuit);
        joined
            .and_then(|walked| self.keep_up(&trail, walked, pursuit))
            .or_else(|| self.join(&trail, joined.is_none(), pursuit))
            .unwrap_or_else(|| self.wait_at_door(&trail, pursuit))
            .until(through.unwrap_or(until))
    }

    /// How far along the trail she is, if she is on it and not well ahead of her leader.
    fn length_along(&self, trail: &Trail, pursuit: Pursuit) -> Option<Length> {
        let (Trail { walk, .. }, moment) = (trail, pursuit.moment);
        let here = self.here(moment)?;
        let own = self.last().walk().filter(|own| self.moved_to.is_none() && own.has_route_of(walk));
        let walked = match (own, walk.journey.as_ref().and_then(|part| part.portal)) {
            (Some(own), _) => own.walked(moment),
            (_, Some(portal)) if moment == walk.depart => {
                let link = self.context.content.atlas.link_from(portal, here.site);
                let is_at_door = here.off.is_none() && (link.from, link.to) == (here.site, walk.from.site);
                let may_start = !self.routing.is_closed(portal)
                    && self.traveller(pursuit.speed).next_start(&link, moment) == Some(moment);
                (is_at_door && may_start).then_some(0)?
            }
            // She may have come into town with a leader who is on board.
            _ if walk.is_ride() => {
                self.moved_to.as_ref().filter(|at| at.off.is_some()).map(|_| walk.walked(moment))?
            }
            // In mid-walk the clock's rounding would make her jump onto it, unless she stops for a leader who turns back.
            _ if self.moved_to.is_none()
                && moment > walk.depart
                && self.last().walk().is_some_and(|own| moment < own.arrival()) =>
            {
                return None;
            }
            _ => self.length_to(trail, &here)?,
        };
        (walked <= walk.walked(moment) + pursuit.distance + UNIT as u64).then_some(walked)
    }

    /// The length at which the trail passes a position, if it does.
    fn length_to(&self, Trail { walk, route, slop, .. }: &Trail, at: &Position) -> Option<Length> {
        let (atlas, router) = (&self.context.content.atlas, self.context.router);
        if *at == walk.from {
            return Some(0);
        }
        let (to, rest) = match at.off.as_deref() {
            None | Some(Offsite::Within { .. }) => (at.clone(), 0),
            Some(off) => (at.site.into(), off.length()),
        };
        let length = router.length(&walk.from, &to, &walk.routing, walk.roam)?;
        let is_there = |&walked: &Length| {
            let gap = atlas.straight_length(route.sample(walked), atlas.whereabouts(at));
            walked <= walk.length && gap.is_some_and(|gap| gap <= *slop)
        };
        [length.checked_sub(rest), Some(length + rest)].into_iter().flatten().find(is_there)
    }

    /// Goes on along the trail from `walked`. Returns `None` if the rest of it is shut to her.
    fn keep_up(&self, trail: &Trail, walked: Length, pursuit: Pursuit) -> Option<Decision> {
        let (Trail { walk, in_step, slop, .. }, Pursuit { moment, speed, .. }) = (trail, pursuit);
        let due = in_step.walked(moment);
        if walk.is_ride() {
            return Some(Decision::new(Action::Walk(in_step.clone().into()), Nearness::Beside));
        } else if moment < in_step.depart || walked > due + slop {
            let passed = in_step.depart.plus_millis(in_step.speed.time_for(walked));
            return Some(Decision::beside(self.here(moment)?).until(passed));
        }
        let own = match self.last().walk().filter(|own| self.moved_to.is_none() && own.has_route_of(walk)) {
            _ if walked + slop >= due && speed.0 >= walk.speed.0 => in_step.clone(),
            Some(own) if own.speed == speed => Walk::clone(own),
            _ => walk.retimed(moment.plus_millis(-speed.time_for(walked)), speed),
        };
        // A save holds no time before the eve of the game.
        (own.depart.0 >= -DAY && self.may_take(&own, moment)).then_some(())?;
        let gap = due.saturating_sub(walked);
        let (nearness, until) = match own.speed.0.cmp(&walk.speed.0) {
            std::cmp::Ordering::Greater if gap > FAR => (Nearness::Far, own.moment_behind(in_step, 0)),
            std::cmp::Ordering::Greater => (Nearness::Between, own.moment_behind(in_step, 0)),
            _ if gap >= FAR => (Nearness::Far, Moment::NEVER),
            order => {
                let nearness = if gap <= UNIT as u64 { Nearness::Beside } else { Nearness::Between };
                let is_far = || own.moment_behind(in_step, (FAR + slop).into());
                (nearness, if order.is_lt() { is_far() } else { Moment::NEVER })
            }
        };

        let decision = self.stop_short(own.into(), pursuit.distance, moment);
        let is_walking = matches!(decision.action, Action::Walk(_));
        Some(if is_walking { Decision { nearness, ..decision }.until(until) } else { decision })
    }

    /// Takes her own way to the first point of the trail that she can reach in time, or else to its end. Returns `None`
    /// if she has no way.
    fn join(&self, trail: &Trail, may_trail: bool, pursuit: Pursuit) -> Option<Decision> {
        let Pursuit { moment, speed, .. } = pursuit;
        let is_in_time = |walked: Length, arrival: Moment, behind: Length| {
            arrival <= trail.in_step.depart.plus_millis(trail.walk.speed.time_for(walked + behind))
        };
        let here = self.here(moment)?;
        let reaches = |walked: Length, behind: Length| {
            let (to, walked) = self.waypoint(trail, walked);
            let length = self.length_from(&here, &to);
            length
                .is_some_and(|length| is_in_time(walked, moment.plus_millis(speed.time_for(length)), behind))
        };
        let first_reached = |behind: Length| {
            let bounds = [0, trail.walk.walked(moment), trail.end];
            let (mut missed, mut reached) = (0, bounds.into_iter().find(|&walked| reaches(walked, behind))?);
            while reached - missed > UNIT as u64 / 2 {
                let middle = missed.midpoint(reached);
                *(if reaches(middle, behind) { &mut reached } else { &mut missed }) = middle;
            }
            Some(self.waypoint(trail, reached))
        };
        let under_way = || {
            let own =
                self.walk_under_way(pursuit).filter(|own| moment < own.arrival() && own.speed == speed)?;
            let walked = self.length_to(trail, &own.to).filter(|&walked| walked <= trail.end)?;
            is_in_time(walked, own.arrival(), trail.slop).then(|| (own.to.clone(), walked))
        };
        let joins = (may_trail && !trail.walk.is_ride())
            .then(|| under_way().or_else(|| first_reached(trail.slop)).or_else(|| first_reached(FAR)))
            .flatten();
        let is_too_late = joins.is_none() && may_trail;
        let (to, walked) = joins.unwrap_or_else(|| self.waypoint(trail, trail.end));
        let passed = trail.in_step.depart.plus_millis(trail.walk.speed.time_for(walked));
        // One who is near already lets the gap open first, and so walks with no break.
        if self.last().pose() == Some(Pose::Performing)
            && pursuit.has_arrived
            && may_trail
            && !is_too_late
            && let Some(length) = self.length_from(&here, &to).filter(|&length| length <= pursuit.distance)
            && let leaves = passed.plus_millis(-speed.time_for(length))
            && moment < leaves
        {
            return Some(Decision::beside(here).until(leaves));
        }
        // With another way than her leader's, she must not get there first.
        let pace = if may_trail { speed } else { Speed(speed.0.min(trail.walk.speed.0)) };
        Some(match self.own_way(&to, Pursuit { speed: pace, ..pursuit })? {
            Action::Stay(at, _) => {
                let pose = if pursuit.has_arrived { Pose::Performing } else { Pose::Idle };
                let until = if passed > moment { passed } else { Moment::NEVER };
                Decision::new(Action::Stay(at, pose), Nearness::Between).until(until)
            }

            action => Decision::new(action, if is_too_late { Nearness::Far } else { Nearness::Between }),
        })
    }

    /// The first position from `walked` on that a route can end at, and the length to it.
    fn waypoint(&self, Trail { walk, route, .. }: &Trail, walked: Length) -> (Position, Length) {
        let atlas = &self.context.content.atlas;
        let at = route.position_at(atlas, walked);
        match at.off.as_deref() {
            _ if walked >= walk.length => (walk.to.clone(), walk.length),
            Some(Offsite::Leaving { .. }) => (walk.to.clone(), walk.length),
            // She does not walk over the chair that her leader has left.
            None if walked == 0 && atlas.is_solid(at.site) => {
                let next = route.position_at(atlas, 1);
                (next.site.into(), 1 + next.off.as_deref().map_or(0, Offsite::length))
            }
            None | Some(Offsite::Within { .. }) => (at, walked),
            Some(off) => (at.site.into(), walked + off.length()),
        }
    }

    /// With no way to where her leader goes, she comes along as far as the door that stops her.
    fn wait_at_door(&self, Trail { walk, route, .. }: &Trail, pursuit: Pursuit) -> Decision {
        let stops_her = |&(portal, _): &_| {
            self.routing.is_closed(portal) || self.context.content.door(portal).timetable.is_some()
        };
        let pace = Pursuit { speed: Speed(pursuit.speed.0.min(walk.speed.0)), ..pursuit };
        let door = route.portals().filter(stops_her).filter_map(|(_, near)| self.own_way(&near.into(), pace));
        match door.last().filter(|_| self.last().pose() != Some(Pose::Blocked)) {
            Some(action @ (Action::Walk(_) | Action::Wait(..))) => Decision::new(action, Nearness::Between),
            _ => self.blocked(pursuit),
        }
    }
}
