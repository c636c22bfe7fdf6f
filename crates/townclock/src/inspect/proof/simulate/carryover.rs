//! What an NPC carries over from the end of one day to the start of the next.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::simulator::{CompileInput, Simulator, TODAY};
use crate::content::{Beat, BeatId, Block, Content, Reserve, Schedule, Source, Speed, Timing};
use crate::inspect::scenario::{RelativeDay, Roll, Rolls};
use crate::plan::{self, Action, JourneyPart, Plan, RoamProgress, Step, Walk};
use crate::space::{Position, RoutingState};
use crate::state::{ActiveOverride, BlockInstance, Entity, EntityIx, Origin};
use crate::text::{Code, Name};
use crate::time::{DAY, DAY_MINUTES, Moment};

/// How she ends the day before [`TODAY`].
#[derive(Clone)]
pub(crate) struct Carryover {
    pub plan: Arc<Plan>,
    /// The beats' overrides that have time left, the one in force last.
    pub overrides: Vec<Arc<ActiveOverride>>,
    /// Choices made for blocks that go on, and the dice of tomorrow that she has looked ahead to.
    pub rolls: Rolls,
}

/// Identifies a node of the day graph: carryovers with equal keys lead to the same days. Times count from the
/// rollover, and blocks are compared by address.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct CarryoverKey {
    at: Option<Position>,
    pose: Option<u8>,
    walk: Option<(Position, i64, Speed, Arc<RoutingState>, bool)>,
    journey: Option<(JourneyPart, bool)>,
    instance: Option<(*const Block, u32, u8)>,
    seat: (Option<u32>, bool),
    round: Option<(u32, i64, Option<i64>)>,
    is_visible: bool,
    overrides: Vec<(*const Block, Option<i64>)>,
    rolls: Rolls,
    /// If it is set, `instance` is not.
    pub plain_night: Option<PlainNight>,
}

/// All that the next day can observe of a plain night block at which she has arrived. Most of her schedules end in
/// the same bed, and this lets them share one node.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PlainNight {
    place: Name,
    source: Source,
    walk_style: (Timing, Option<Speed>),
    /// What each of its hooks does to her visibility.
    shows: [Option<bool>; 3],
    may_share: bool,
}

impl PlainNight {
    /// Describes a schedule's night block, if it has just one and that is plain. Returns the minute at which it ends
    /// too.
    pub fn of(content: &Content, npc: &Entity, schedule: &Schedule) -> Option<(Self, u32)> {
        let mut nights = schedule.blocks.iter().filter(|block| block.lasts_to_dawn());
        let (block, None) = (nights.next()?, nights.next()) else { return None };
        let ([at], shows) = (&block.at[..], block.hooks().map(|hook| hook.visible)) else { return None };
        // Going from one such block to another must leave her as visible as staying in it does.
        let is_steady = shows[1].is_some() || shows == [None; 3];
        let is_plain = block.reserve == Reserve::None && block.roaming.is_none() && block.start < DAY_MINUTES;
        let allows = |span| content.allowances.covers(Code::SharedSpot, span);
        let plain_night = Self {
            source: schedule.source,
            place: npc.place(at)?.label.clone(),
            walk_style: (block.timing, block.speed),
            shows,
            may_share: allows(block.span) || allows(schedule.span),
        };
        (is_plain && is_steady && !schedule.open_ended && !schedule.partial)
            .then_some((plain_night, block.start + block.minutes))
    }
}

impl CarryoverKey {
    /// Leaves out how far she has got with a patrol that runs on from day to day.
    pub fn forget_lap(&mut self) {
        (self.at, self.pose, self.walk, self.journey, self.round) = (None, None, None, None, None);
    }
}

impl Simulator<'_> {
    /// Returns the key of the state in which the day last compiled leaves her.
    pub fn carryover_key(&self, npc: EntityIx) -> CarryoverKey {
        let (plan, rollover) = (&self.plans[npc], self.state.now.next_rollover());
        let (step, since) = (plan.step_at(rollover), |moment: Moment| moment.0 - rollover.0);
        let set_off_in_time =
            step.instance.as_ref().is_some_and(|instance| self.set_off(npc) <= instance.start);
        let plain_night = self.plain_night(npc);
        CarryoverKey {
            at: match &step.action {
                Action::Walk(walk) => Some(walk.to.clone()),
                Action::Stay(at, _) | Action::Wait(at, _) => Some(at.clone()),
                Action::Absent => None,
            },
            pose: step.pose().map(|pose| pose as u8),
            walk: step.walk().map(|walk| {
                (walk.from.clone(), since(walk.depart), walk.speed, walk.routing.clone(), set_off_in_time)
            }),
            instance: step.instance.as_ref().filter(|_| plain_night.is_none()).map(|instance| {
                let age = if instance.is_daily() { rollover.day() - instance.day } else { 0 };
                (std::ptr::from_ref(instance.block()), age, step.stage as u8)
            }),
            journey: step.journey().map(|part| (part.shifted(-rollover.0), set_off_in_time)),
            seat: (step.spot, step.turned_away),
            round: patrol_round(step)
                .map(|round| (round.stop, since(round.lap_start), round.leaves.map(since))),
            is_visible: step.own_look().visible,
            overrides: Vec::from_iter(self.lasting_overrides(npc).map(|active| {
                (active.what.blocks.as_ptr(), (active.until != Moment::NEVER).then(|| since(active.until)))
            })),
            rolls: self.lasting_rolls(npc),
            plain_night,
        }
    }

    /// When the step that ends her day began or, if that is a part of a journey, when she set off on that.
    fn set_off(&self, npc: EntityIx) -> Moment {
        let steps = &self.plans[npc].steps;
        let last = &steps[steps.len() - 1];
        // The walk from a ferry is no part of a journey if her block changed on board.
        let is_part = |step: &&Step| {
            let has_set_off = step.is_travelling() && step.stage == plan::BlockProgress::Begun;
            (has_set_off || step.journey().is_some()) && step.round.is_none() && step.carries_on(last)
        };
        steps.iter().rev().take_while(is_part).last().unwrap_or(last).start
    }

    fn plain_night(&self, npc: EntityIx) -> Option<PlainNight> {
        let plan = &self.plans[npc];
        let step = plan.step_at(self.state.now.next_rollover());
        let instance = step.instance.as_ref().filter(|instance| instance.day == self.state.now.day())?;
        let Origin::Schedule(schedule) = &instance.origin else { return None };
        let (plain_night, _) = PlainNight::of(self.content, &self.state.entities[npc], schedule)?;
        (instance.block().lasts_to_dawn() && step.stage == plan::BlockProgress::Arrived)
            .then_some(plain_night)
    }

    /// Whether she ends the day part-way through a patrol that fills the whole day.
    pub fn is_on_endless_patrol(&self, npc: EntityIx) -> bool {
        let step = self.plans[npc].step_at(self.state.now.next_rollover());
        patrol_round(step).is_some()
            && step.instance.as_ref().is_some_and(|instance| instance.block().is_round_the_clock())
    }

    /// Returns the end of the day last compiled, shifted to the day before [`TODAY`].
    pub fn carryover(&self, npc: EntityIx) -> Carryover {
        let days = i64::from(TODAY) - 1 - i64::from(self.state.now.day());
        let shift =
            |moment: Moment| if moment == Moment::NEVER { moment } else { moment.plus_millis(days * DAY) };
        let shift_override = |active: &ActiveOverride| {
            let (from, until) = (shift(active.from).max(Moment::START), shift(active.until));
            Arc::new(ActiveOverride {
                from,
                until,
                what: active.what.clone(),
                beat: active.beat.clone(),
                ..*active
            })
        };
        let plan = &self.plans[npc];
        let mut step = plan.step_at(self.state.now.next_rollover()).clone();
        step.start = shift(self.set_off(npc));
        match &mut step.action {
            Action::Walk(walk) => {
                let journey = walk.journey.as_ref().map(|part| part.shifted(days * DAY).into());
                *walk = Arc::new(Walk { depart: shift(walk.depart), journey, ..Walk::clone(walk) });
            }
            Action::Wait(_, part) => *part = part.shifted(days * DAY).into(),
            Action::Stay(..) | Action::Absent => {}
        }
        if let Some(round) = &mut step.round {
            (round.lap_start, round.leaves) = (shift(round.lap_start), round.leaves.map(shift));
        }
        if let Some(instance) = &mut step.instance {
            instance.day = (i64::from(instance.day) + days).max(1) as u32;
            instance.start = shift(instance.start);
            if let Origin::Override(active) = &mut instance.origin {
                *active = shift_override(active);
            }
        }
        let plan = Plan {
            steps: vec![step],
            claims: Vec::new(),
            picks: plan.picks.clone(),
            routing: plan.routing.clone(),
        };
        Carryover {
            plan: Arc::new(plan),
            overrides: self.lasting_overrides(npc).map(shift_override).collect(),
            rolls: self.lasting_rolls(npc),
        }
    }

    /// Gives each NPC who carries a spot over a different one. Each was compiled alone yesterday, so all hold their
    /// place's first spot.
    pub fn give_separate_spots(&mut self, inputs: &[CompileInput]) {
        let mut taken = BTreeSet::new();
        for input in inputs.iter().filter(|input| input.after.is_some()) {
            let step = &self.plans[input.npc].steps[0];
            let (Some(place), Some(own)) = (&step.place, step.spot) else { continue };
            let mut spots = std::iter::once(own).chain(0..place.spots.len() as u32);
            if let Some(spot) = spots.find(|&spot| taken.insert(place.spots[spot as usize].clone())) {
                self.plans[input.npc].steps[0].spot = Some(spot);
            }
        }
    }

    /// Returns her overrides that may be in force after the rollover. If many beats override her it keeps only the
    /// latest few, or her graph would grow too large.
    fn lasting_overrides(&self, npc: EntityIx) -> impl Iterator<Item = &ActiveOverride> {
        let (entity, mut lasting) = (&self.state.entities[npc], Vec::new());
        let mut covered = self.state.now.next_rollover();
        for active in entity.slots.iter().rev().filter(|active| active.until > self.state.now.next_rollover())
        {
            lasting.extend((active.until > covered).then_some(&**active));
            if self.beat_of(active).is_some_and(|beat| self.content.story[beat.0 as usize].until.is_none()) {
                covered = covered.max(active.until);
            }
        }
        if lasting.len() > 1 {
            let overrides_her = |beat: &&Beat| beat.overrides.iter().any(|given| given.npc == *entity.id());
            lasting.truncate(match self.content.story.iter().filter(overrides_her).count() {
                ..=3 => 3,
                4..=6 => 2,
                _ => 1,
            });
        }
        lasting.into_iter().rev()
    }

    pub fn beat_of(&self, active: &ActiveOverride) -> Option<BeatId> {
        self.content.beat_ids.get(active.beat.as_ref()?).copied()
    }

    fn lasting_rolls(&self, npc: EntityIx) -> Rolls {
        let (id, now) = (self.state.entities[npc].id(), self.state.now);
        let goes_on = |instance: &&BlockInstance| {
            instance.block().at.len() > 1
                && (!instance.is_daily() || instance.day == now.day() && instance.block().lasts_to_dawn())
        };
        let instances = self.plans[npc].steps.iter().flat_map(|step| &step.instance).filter(goes_on);
        let outcome = |instance| self.fixed.rolls.get(&Roll::choice(id, instance, now));
        let rolls = self.fixed.rolls.0.iter();
        let is_hers =
            |roll: &Roll| matches!(roll, Roll::Choice { npc, .. } | Roll::Jitter { npc, .. } if npc == id);
        let foreseen = rolls.filter(|(roll, _)| roll.day() == RelativeDay::Tomorrow && is_hers(roll));
        let foreseen = foreseen.map(|(roll, &outcome)| (roll.clone().on(RelativeDay::Today), outcome));
        Rolls(
            instances
                .map(|instance| (Roll::choice(id, instance, now.next_rollover()), outcome(instance)))
                .chain(foreseen)
                .collect(),
        )
    }
}

/// A wanderer takes only one stroll in the proof, so her round has no bearing on the next day.
fn patrol_round(step: &Step) -> Option<RoamProgress> {
    step.round.filter(|_| step.instance.as_ref().is_none_or(|instance| !instance.block().wanders()))
}
