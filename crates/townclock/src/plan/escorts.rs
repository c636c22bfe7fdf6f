//! Who follows whom, so that a change to a leader's day reaches her escorts and nobody else.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Context, Plan, Plans, Pose, Step, candidate_blocks};
use crate::content::{Block, Escort, Placement};
use crate::space::{Point, Position, WorldId};
use crate::state::{Entity, EntityIx};
use crate::text::Name;
use crate::time::Moment;

/// An escort of an escort of the player is paced as the first is, up to this many in a line.
const LONGEST_LINE: usize = 64;
/// How many played steps a day keeps of one spell of following a leader whom the host moves.
const MOST_PURSUIT_STEPS: usize = 6;

/// By the id of each leader, those whose days have had a step that follows it since the rollover.
#[derive(Clone, Debug, Default)]
pub(super) struct EscortIndex(Arc<BTreeMap<Name, BTreeSet<EntityIx>>>);

pub(super) enum Leader<'a> {
    Npc(&'a Plan),
    /// An entity that the host moves.
    At(WorldId, Point),
    /// The escort carries it.
    Herself,
    Nowhere,
    /// An NPC whose day is not at hand, as when the proof compiles her escort alone.
    Uncompiled,
}

impl EscortIndex {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn note(&mut self, npc: EntityIx, plan: &Plan) {
        for Escort { leader, .. } in plan.steps.iter().filter_map(Step::escort) {
            if !self.0.get(leader).is_some_and(|escorts| escorts.contains(&npc)) {
                Arc::make_mut(&mut self.0).entry(leader.clone()).or_default().insert(npc);
            }
        }
    }
}

impl Plan {
    /// The leaders of the step that she was in just before `now`, and of those that follow.
    pub(super) fn leaders(&self, now: Moment) -> impl Iterator<Item = &Name> {
        let left = &self.steps[self.index_at(now.plus_millis(-1))..];
        left.iter().filter_map(Step::escort).map(|escort| &escort.leader)
    }
}

impl Context<'_> {
    /// The entity that she follows in a block: the one that it names, or whoever holds that. It is `None` if that holder
    /// may be following her, since no call can be refused for such a circle.
    pub(super) fn leader_of(&self, npc: &Entity, escort: &Escort) -> Option<EntityIx> {
        let entities = &self.state.entities;
        let carrier = entities.carrier(&escort.leader)?;
        let is_holder = ![&escort.leader, npc.id()].contains(&entities[carrier].id());
        let follows_her = || self.with_leaders([carrier]).iter().any(|&ix| entities[ix].id() == npc.id());
        (!(is_holder && follows_her())).then_some(carrier)
    }

    /// The NPCs among these entities, with every NPC whom they may follow, directly or not.
    pub fn with_leaders(&self, entities: impl IntoIterator<Item = EntityIx>) -> BTreeSet<EntityIx> {
        let (mut left, mut all) = (Vec::from_iter(entities), BTreeSet::new());
        while let Some(ix) = left.pop() {
            let npc = &self.state.entities[ix];
            if npc.is_npc() && all.insert(ix) {
                let overridden = npc.slots.iter().flat_map(|active| active.what.blocks.iter());
                let escorts = candidate_blocks(self.content, npc).chain(overridden).filter_map(Block::escort);
                left.extend(escorts.filter_map(|escort| self.state.entities.carrier(&escort.leader)));
            }
        }
        all
    }
}

impl Plans {
    /// Whether anyone may be following anyone today.
    pub fn has_escorts(&self) -> bool {
        !self.escorts.is_empty()
    }

    /// Those who are yet to follow an entity, or anything that it holds. One may come twice.
    pub fn escorts_of(&self, Context { state, .. }: Context, leader: EntityIx) -> Vec<EntityIx> {
        let (mut escorts, mut carried, mut next) = (Vec::new(), Vec::new(), Some(leader));
        while let Some(entity) = next.filter(|_| self.has_escorts()).and_then(|ix| state.entities.get(ix)) {
            let follows = |npc: &&EntityIx| {
                self.day(**npc).is_some_and(|day| day.plan().leaders(state.now).any(|id| id == entity.id()))
            };
            escorts.extend(self.escorts.0.get(entity.id()).into_iter().flatten().filter(follows));
            carried.extend(entity.inventory.values().filter_map(|id| state.entities.find(id)));
            next = carried.pop();
        }
        escorts
    }

    /// Puts these escorts in an order in which each comes after her leaders. `leaders` gives hers.
    pub(super) fn leaders_first(
        escorts: &BTreeSet<EntityIx>,
        leaders: impl Fn(EntityIx) -> Vec<EntityIx>,
    ) -> Vec<EntityIx> {
        let (mut order, mut reached, mut path) = (Vec::new(), BTreeSet::new(), Vec::new());
        for &first in escorts {
            path.extend(reached.insert(first).then(|| (first, leaders(first))));
            while let Some((npc, left)) = path.last_mut() {
                match left.pop() {
                    Some(next) if escorts.contains(&next) && reached.insert(next) => {
                        path.push((next, leaders(next)));
                    }
                    Some(_) => {}
                    None => {
                        order.push(*npc);
                        path.pop();
                    }
                }
            }
        }
        order
    }

    pub(super) fn leader(&self, context: Context, npc: &Entity, escort: &Escort) -> Leader<'_> {
        let Some(ix) = context.leader_of(npc, escort) else { return Leader::Nowhere };
        match &context.state.entities[ix] {
            leader if leader.id() == npc.id() => Leader::Herself,
            leader if leader.is_npc() => self.get(ix).map_or(Leader::Uncompiled, Leader::Npc),
            leader => match leader.placement {
                Placement::At(world, point) => Leader::At(world, point),
                Placement::Nowhere | Placement::In(_) => Leader::Nowhere,
            },
        }
    }

    /// Where a step leads her: to its place, or to where its leader is going.
    pub fn goal_of(&self, context: Context, npc: &Entity, step: &Step, moment: Moment) -> Option<Position> {
        let Some(escort) = step.escort() else { return Some(step.place.as_ref()?.at.clone()) };
        match self.leader(context, npc, escort) {
            Leader::Npc(plan) => match plan.step_at(moment).heading_for() {
                Some((to, ..)) => Some(to.clone()),
                None => Some(context.position(plan.step_at(moment), moment)?.site.into()),
            },
            Leader::At(world, point) => context.content.atlas.nearest(world, point),
            Leader::Herself | Leader::Nowhere | Leader::Uncompiled => None,
        }
    }

    /// Whether the host moves the NPC who is in this step, or a leader of hers.
    pub fn is_led_by_host<'a>(&'a self, context: Context, mut step: &'a Step, moment: Moment) -> bool {
        for _ in 0..LONGEST_LINE {
            let Some(leader) =
                step.escort().and_then(|escort| context.state.entities.carrier(&escort.leader))
            else {
                break;
            };
            match self.get(leader) {
                _ if step.is_held() => break,
                Some(plan) => step = plan.step_at(moment),
                None => return !context.state.entities[leader].is_npc(),
            }
        }
        step.is_held()
    }

    /// Joins played steps of an escort that no event tells apart: a walk to the one that it has just turned off, and all but
    /// the latest few of the rest. The host may move her leader in every frame, and that must not make her day grow.
    pub fn merge_pursuit(&mut self, npc: EntityIx, now: Moment) {
        let is_plain = |step: &Step| {
            step.escort().is_some()
                && (step.is_travelling() && !step.is_riding() || step.pose() == Some(Pose::Performing))
        };
        let (steps, current) = (&self[npc].steps, self[npc].index_at(now));
        let step = &steps[current];
        let is_alike = |earlier: &&Step| {
            is_plain(step)
                && is_plain(earlier)
                && step.has_aim_of(earlier)
                && (step.stage, &step.look) == (earlier.stage, &earlier.look)
        };
        let alike = steps[..current].iter().skip(1).rev().take_while(is_alike).count();
        let has_turned = alike > 0 && step.is_travelling() && steps[current - 1].is_travelling();
        let merged = match has_turned {
            true => current - 1..current,
            false => current - alike..current - alike.min(MOST_PURSUIT_STEPS),
        };
        if !merged.is_empty() {
            let steps = &mut self[npc].steps;
            steps[merged.end].start = steps[merged.start].start;
            steps.drain(merged);
        }
    }
}
