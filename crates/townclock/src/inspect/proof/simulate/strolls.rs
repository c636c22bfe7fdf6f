//! The strolls that matter to a wanderer's next walk: those that leave her farthest from its end, and nearest.
//!
//! She is given one stroll, timed so that she has just begun its last step as her block ends. She must finish that step.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::simulator::Simulator;
use crate::content::{Block, Roaming};
use crate::inspect::proof::explore::selections::Selections;
use crate::inspect::scenario::Roll;
use crate::plan::{Action, Pose, Step, Strolls};
use crate::space::{Length, Offsite, Position, RouteScope, RoutingState};
use crate::state::{BlockInstance, EntityIx};
use crate::time::{DAY_MINUTES, MINUTE, Moment};

/// The work that measuring one route counts for.
const WORK_A_ROUTE: usize = 2;

/// Caches what is known of wanderers' areas.
#[derive(Default)]
pub(crate) struct Areas {
    /// The positions of an area, with the length of the way to the end of a walk, farthest first.
    ranked: FxHashMap<(Area, Position), Ranking>,
    /// The length of the stroll from an area's centre to a position, less its last step.
    strolls: FxHashMap<(Area, Position), Option<Length>>,
    /// The routes that have been measured and not yet charged for.
    routes: usize,
}

/// A block that wanders, the position that it wanders round, and her doors.
type Area = (*const Block, Position, Arc<RoutingState>);

type Ranking = Arc<[(Length, Position)]>;

/// A stay in a block that wanders.
struct WanderStay<'a> {
    instance: &'a BlockInstance,
    at: &'a Position,
    /// The first moment at which she may set off today.
    free_from: Moment,
    ends: Moment,
    /// The block that follows, if that is known.
    next: Option<&'a BlockInstance>,
}

impl Areas {
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.routes) * WORK_A_ROUTE
    }
}

impl Simulator<'_> {
    /// Lists the strolls to try in the day last compiled, in which she takes none. Each is a roll with its outcome.
    pub fn strolls(&self, npc: EntityIx, selections: &Selections, areas: &mut Areas) -> Vec<(Roll, u32)> {
        let (steps, mut rolls) = (&self.plans[npc].steps, Vec::new());
        for (index, step) in steps.iter().enumerate() {
            let later = &steps[index + 1..];
            let Some(stay) = self.wander_stay(step, later) else { continue };
            let goals = match later.iter().find(|next| next.instance.is_some()) {
                Some(next) => Vec::from_iter(destination(next).cloned()),
                None => self.first_goals_of_tomorrow(npc, selections, stay.instance),
            };
            goals.iter().for_each(|goal| rolls.extend(self.extreme_strolls(npc, &stay, goal, areas)));
        }
        rolls.sort();
        rolls.dedup();
        rolls
    }

    fn wander_stay<'s>(&self, step: &'s Step, later: &'s [Step]) -> Option<WanderStay<'s>> {
        let instance = step.instance.as_ref().filter(|_| step.round.is_none())?;
        let Action::Stay(at, Pose::Performing) = &step.action else { return None };
        let (Roaming::Radius { wait, .. } | Roaming::Box { wait, .. }) = instance.block().roaming.as_ref()?
        else {
            return None;
        };
        let free_from = step.start.plus_millis(wait / 2).max(self.dawn().plus_millis(1));
        let next = later.iter().find_map(|next| next.instance.as_ref());
        let ends = later.first().map_or(self.dawn().next_rollover(), |next| next.start);
        (free_from < ends).then_some(WanderStay { instance, at, free_from, ends, next })
    }

    /// Where her schedules may send her first after a block that ends her day. If the block goes on for long, it is
    /// tomorrow's strolls that count, and there are none.
    fn first_goals_of_tomorrow(
        &self,
        npc: EntityIx,
        selections: &Selections,
        instance: &BlockInstance,
    ) -> Vec<Position> {
        let rollover = self.dawn().next_rollover();
        if instance.end().0 - rollover.0 > (rollover.0 - instance.start.0).max(MINUTE) {
            return Vec::new();
        }
        let schedules = selections.candidates.iter().filter(|one| !one.wins.is_empty());
        let firsts = schedules
            .filter_map(|one| one.schedule.blocks.iter().min_by_key(|block| block.start % DAY_MINUTES));
        let places = firsts.flat_map(|block| &block.at).filter_map(|at| self.state.entities[npc].place(at));
        places.map(|place| place.at.clone()).collect()
    }

    /// Of the strolls that she has time for, returns those that end farthest from `goal` and nearest to it. If the farthest
    /// leaves her too little time, it adds the farthest that does not, since that holds up the walk after it most.
    fn extreme_strolls(
        &self,
        npc: EntityIx,
        stay: &WanderStay,
        goal: &Position,
        areas: &mut Areas,
    ) -> Vec<(Roll, u32)> {
        let (entity, block, context) = (&self.state.entities[npc], stay.instance.block(), self.context());
        let Some(strolls) = Strolls::new(&self.router, context.own_dice(entity), stay.instance, stay.at)
        else {
            return Vec::new();
        };
        let routing = self.routing_at(npc, stay.ends.plus_millis(-1));
        let area: Area = (std::ptr::from_ref(block), stay.at.clone(), routing.clone());
        let ranked = areas.ranked.entry((area.clone(), goal.clone())).or_insert_with(|| {
            let way = |from: Position| {
                (self.router.length(&from, goal, routing, RouteScope::Anywhere).unwrap_or(Length::MAX), from)
            };
            let mut all = Vec::from_iter(strolls.survey(stay.at).into_iter().map(way));
            areas.routes += all.len();
            all.sort_by_key(|&(length, _)| Reverse(length));
            all.into()
        });
        let ranked = ranked.clone();
        let mut roll = |(_, to): &(Length, Position)| {
            let length = *areas.strolls.entry((area.clone(), to.clone())).or_insert_with(|| {
                areas.routes += 1;
                self.length_before_last_step(&strolls, [stay.at, to], routing)
            });
            let time = context.speed(entity, Some(block)).time_for(length?);
            let leaves = Some(stay.ends.plus_millis(-time - 1)).filter(|&leaves| leaves >= stay.free_from)?;
            let to = self.router.atlas().whereabouts(to).1;
            Some((
                Roll::Stroll { npc: entity.id().clone(), block: block.id.clone(), to },
                self.time(leaves) as u32,
            ))
        };
        let is_elsewhere = |(_, to): &&(Length, Position)| to != stay.at;
        let is_too_far = |&&(length, _): &&(Length, Position)| {
            let arrives = |next: &BlockInstance| {
                next.start
                    .max(stay.ends)
                    .0
                    .saturating_add(context.speed(entity, Some(next.block())).time_for(length))
            };
            stay.next.is_some_and(|next| length == Length::MAX || arrives(next) >= next.end().0)
        };
        let farthest = ranked.iter().filter(is_elsewhere).find_map(&mut roll);
        let has_any_too_far = ranked.first().is_some_and(|first| is_too_far(&first));
        let mut in_time =
            ranked.iter().skip_while(is_too_far).take_while(|one| has_any_too_far && is_elsewhere(one));
        let in_time = in_time.find_map(&mut roll);
        let nearest = ranked.iter().rev().take_while(is_elsewhere).find_map(&mut roll);
        // For these two she has the last step behind her.
        let ended =
            in_time.into_iter().chain(nearest).map(|(roll, _)| (roll, self.time(stay.free_from) as u32));
        farthest.into_iter().chain(ended).collect()
    }

    fn length_before_last_step(
        &self,
        strolls: &Strolls,
        [from, to]: [&Position; 2],
        routing: &RoutingState,
    ) -> Option<Length> {
        let (length, atlas) = (strolls.length(from, to, routing)?, self.router.atlas());
        let route = self.router.route(from, to, routing, RouteScope::OwnWorld)?;
        let last_step = match route.position_at(atlas, length.saturating_sub(1)).off.as_deref() {
            Some(&Offsite::Edge { from, .. }) => {
                atlas.terrain(from.world).length_between(atlas.point(from), atlas.whereabouts(to).1)
            }
            _ => 0,
        };
        Some(length.saturating_sub(last_step))
    }
}

/// Where a step's block sends her.
fn destination(step: &Step) -> Option<&Position> {
    let place = step.place.as_ref()?;
    Some(step.spot.map_or(&place.at, |spot| &place.spots[spot as usize]))
}
