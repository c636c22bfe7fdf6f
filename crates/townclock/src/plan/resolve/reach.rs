//! Making claims. Each is judged from where she will be when she sets off.
//!
//! That is forecast before seats are settled, and checked once her steps are laid. The forecast is wrong only
//! where a way cannot be walked back, and a seat or the clock decides whether she takes it; or where it
//! matters just where she is, as after following someone or for the nearest spot.

use std::ops::Range;
use std::sync::Arc;

use crate::content::{Block, Place, Reserve, Timing};
use crate::plan::reserve::claim::SpotGrants;
use crate::plan::resolve::interval::Interval;
use crate::plan::{Action, Claim, Context, Plan, Pose, Request, Step};
use crate::space::{Position, RouteScope, RoutingState};
use crate::state::{BlockInstance, Entity};
use crate::time::Moment;

impl Context<'_> {
    /// Her claims, with nothing granted yet. `here` gives none if she is absent.
    pub(in crate::plan) fn claims(
        &self,
        npc: &Entity,
        intervals: &[Interval],
        here: impl FnOnce() -> Option<Position>,
        routing: &RoutingState,
    ) -> Vec<Claim> {
        let reserves = |interval: &Interval| interval.instance.block().reserve != Reserve::None;
        let Some(last) = intervals.iter().rposition(reserves) else { return Vec::new() };
        let (mut claims, mut here) =
            (Vec::with_capacity(intervals.iter().filter(|one| reserves(one)).count()), here());
        let picks_nearest = intervals.iter().any(|interval| interval.instance.block().picks_nearest);
        for interval @ Interval { instance, .. } in &intervals[..=last] {
            let Some(place) = self.destination(npc, instance) else {
                here = None;
                continue;
            };
            let mut to = &place.at;
            if reserves(interval) {
                // Whoever leaves early claims her spot for no longer than the block.
                let during = interval.from.max(instance.start)..interval.to;
                let request = |place| self.request(npc, (instance, &during), place, here.as_ref(), routing);
                let (first_choice, otherwise) = (request(place), instance.block().otherwise.as_ref());
                to =
                    first_choice.reachable_spots().next().map_or(to, |(spot, _)| &place.spots[spot as usize]);
                claims.push(Claim {
                    instance: instance.clone(),
                    from: during.start,
                    to: during.end,
                    first_choice,
                    fallback: otherwise.and_then(|location| npc.place(location)).map(request),
                    holdings: SpotGrants::new(),
                    spare: None,
                });
            }
            // Where every way can be walked back at any hour, she reaches from the new place what she did from the old.
            let will_do = |here: &Position| {
                let may_be_cut_off = self.router.has_one_ways()
                    || self.router.has_timed_links()
                    || routing.blocked.contains(here.site)
// A seat may be entered from two parts of a town.
|| [here, to].iter().any(|end| self.content.atlas.is_solid(end.site));
                !(leaps(instance.block())
                    || picks_nearest
                    || may_be_cut_off && self.router.reaches(here, to, routing))
            };
            here = here.filter(will_do).or_else(|| Some(to.clone()));
        }
        claims
    }

    fn request(
        &self,
        npc: &Entity,
        (instance, during): (&BlockInstance, &Range<Moment>),
        place: &Arc<Place>,
        from: Option<&Position>,
        routing: &RoutingState,
    ) -> Request {
        let from = from.filter(|_| instance.block().timing != Timing::Appear);
        let nearest_first = from
            .filter(|_| instance.block().picks_nearest)
            .map(|from| self.by_nearness(from, place, routing));
        let out_of_reach = from.map(|from| self.router.out_of_reach(from, &place.spots, routing));
        let (out_of_reach, nearest_first) =
            (out_of_reach.unwrap_or_default(), nearest_first.unwrap_or_default());
        let request = Request { place: place.clone(), out_of_reach, nearest_first };
        // One whom a timetable keeps away for the whole block must not keep a spot from others.
        let is_kept_away = |(from, (_, spot)): (&Position, (u32, &Position))| {
            let (block, now) = (instance.block(), self.state.now);
            let leaves = if block.timing == Timing::Arrive && during.start == instance.start {
                now
            } else {
                during.start
            };
            let traveller = self.traveller(npc, routing, self.speed(npc, Some(block)), now.day());
            !traveller.has_way([from, spot], leaves.max(now), instance.deadline().max(during.end))
        };
        if self.router.has_timed_links()
            && from.zip(request.reachable_spots().next()).is_some_and(is_kept_away)
        {
            return Request {
                out_of_reach: (0..place.spots.len() as u32).collect(),
                nearest_first: Vec::new(),
                ..request
            };
        }
        request
    }

    /// The spots that she has a way to, the one with the shortest first.
    fn by_nearness(&self, from: &Position, place: &Place, routing: &RoutingState) -> Vec<u32> {
        let way = |(spot, at)| Some((self.router.length(from, at, routing, RouteScope::Anywhere)?, spot));
        let mut ways = Vec::from_iter((0..).zip(&place.spots).filter_map(way));
        ways.sort_unstable();
        ways.into_iter().map(|(_, spot)| spot).collect()
    }

    /// Where her steps have her as she sets off for a claim, or now if she has. None if she is absent then.
    pub fn setting_off(&self, plan: &Plan, claim: &Claim) -> Option<Position> {
        let now = self.state.now;
        let to_come = &plan.steps[plan.index_at(now)..=plan.index_at(claim.from.max(now))];
        let on_it =
            to_come.iter().rev().take_while(|step| step.instance.as_ref() == Some(&claim.instance)).count();
        match to_come.split_at(to_come.len() - on_it) {
            ([.., before], [first, ..]) => self.position(before, first.start),
            ([.., last], []) => self.position(last, claim.from.min(now.next_rollover()).max(now)),
            ([], _) => self.position(&to_come[0], now),
        }
    }

    /// Works out again which spots she can reach, from her laid steps and under `routing`. Returns the claim, with
    /// nothing granted, if that differs.
    pub(in crate::plan) fn judged_again(
        &self,
        npc: &Entity,
        plan: &Plan,
        claim: &Claim,
        routing: &RoutingState,
    ) -> Option<Claim> {
        let from = self.setting_off(plan, claim);
        let during = claim.from..claim.to;
        let again = |request: &Request| {
            self.request(npc, (&claim.instance, &during), &request.place, from.as_ref(), routing)
        };
        let (first_choice, fallback) = (again(&claim.first_choice), claim.fallback.as_ref().map(again));
        let differs = (&first_choice, &fallback) != (&claim.first_choice, &claim.fallback);
        differs.then(|| Claim {
            first_choice,
            fallback,
            holdings: SpotGrants::new(),
            spare: None,
            ..claim.clone()
        })
    }

    /// All her claims, if the steps just laid show that the forecast for any was wrong.
    pub(in crate::plan) fn corrected_claims(&self, npc: &Entity, plan: &Plan) -> Option<Vec<Claim>> {
        let may_surprise = |step: &Step| {
            matches!(step.action, Action::Absent)
                || step
                    .block()
                    .is_some_and(|block| leaps(block) || block.picks_nearest || block.escort().is_some())
        };
        let may_stop_short =
            |step: &Step| step.journey().is_some() || step.turned_away || step.pose() == Some(Pose::Blocked);
        let is_sure = || {
            !(self.router.has_one_ways()
                || self.router.has_solids()
                || !plan.routing.blocked.is_empty()
                || plan.steps.iter().any(may_surprise)
                || self.router.has_timed_links() && plan.steps.iter().any(may_stop_short))
        };
        if plan.claims.is_empty() || is_sure() {
            return None;
        }
        let corrected = |claim: &Claim| {
            (claim.from > self.state.now)
                .then(|| self.judged_again(npc, plan, claim, &plan.routing))
                .flatten()
        };
        let all = Vec::from_iter(plan.claims.iter().map(corrected));
        let or_as_it_is = |(new, old): (&Option<Claim>, &Claim)| new.as_ref().unwrap_or(old).clone();
        all.iter().any(Option::is_some).then(|| all.iter().zip(&plan.claims).map(or_as_it_is).collect())
    }
}

fn leaps(block: &Block) -> bool {
    block.timing == Timing::Appear || block.walk_from.is_some()
}
