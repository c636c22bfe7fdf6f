//! From the end of one day to the start of the next.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::stage::{Part, Stage, TODAY};
use crate::content::{Block, Reserve, Source, Speed, Timing};
use crate::plan::{self, Action, Plan, Walk};
use crate::space::{Position, Ways};
use crate::state::{Duty, EntityIx, Order, Origin, Roll, Rolls};
use crate::text::{Code, Name};
use crate::time::{DAY, DAY_MINUTES, Moment};

/// How she ends the day before [`TODAY`].
#[derive(Clone)]
pub(super) struct Handover {
    pub plan: Arc<Plan>,
    pub order: Option<Arc<Order>>,
    /// Choices made for blocks that go on.
    pub rolls: Rolls,
}

/// Equal for hand-overs after which every day goes alike. Times count from the rollover, and
/// addresses stand for lists of blocks.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Likeness {
    at: Option<Position>,
    pose: Option<u8>,
    walk: Option<(Position, i64, Speed, Arc<Ways>, bool)>,
    duty: Option<(*const Block, u32, u8)>,
    seat: (Option<u32>, bool),
    round: Option<(u32, i64, Option<i64>)>,
    is_visible: bool,
    nights: [Option<*const Block>; 3],
    order: Option<(*const Block, Option<i64>)>,
    rolls: Rolls,
    /// In place of `duty` and `nights`.
    rest: Option<Rest>,
}

/// All that tomorrow can tell of a plain night block at which she has arrived. Most schedules end
/// in bed until the same hour, and so lead to one dawn.
#[derive(PartialEq, Eq, Hash)]
struct Rest {
    source: Source,
    place: Name,
    until: u32,
    gait: (Timing, Option<Speed>),
    is_visible_after: Option<bool>,
    may_share: bool,
}

impl Stage<'_> {
    /// How the day just played leaves her.
    pub fn likeness(&self, npc: EntityIx) -> Likeness {
        let (plan, rollover) = (&self.plans[npc], self.state.now.next_rollover());
        let (step, since) = (plan.step_at(rollover), |moment: Moment| moment.0 - rollover.0);
        let set_off_in_time = step.duty.as_ref().is_some_and(|duty| step.start <= duty.start);
        let rest = self.rest(npc);
        Likeness {
            at: match &step.action {
                Action::Walk(walk) => Some(walk.to.clone()),
                Action::Stay(at, _) => Some(at.clone()),
                Action::Absent => None,
            },
            pose: step.pose().map(|pose| pose as u8),
            walk: step.walk().map(|walk| {
                (walk.from.clone(), since(walk.depart), walk.speed, walk.ways.clone(), set_off_in_time)
            }),
            duty: step.duty.as_ref().filter(|_| rest.is_none()).map(|duty| {
                let age = if is_daily(duty) { rollover.day() - duty.day } else { 0 };
                (std::ptr::from_ref(duty.block()), age, step.stage as u8)
            }),
            seat: (step.spot, step.turned_away),
            round: step.round.map(|round| (round.stop, since(round.lap_start), round.leaves.map(since))),
            is_visible: step.look.visible,
            nights: plan.picks.today.each_ref().map(|picked| {
                let runs_on = picked
                    .as_ref()
                    .filter(|picked| picked.open_ended || picked.blocks.iter().any(lasts_to_dawn));
                runs_on.filter(|_| rest.is_none()).map(|schedule| schedule.blocks.as_ptr())
            }),
            order: self.lasting_order(npc).map(|order| {
                (order.what.blocks.as_ptr(), (order.until != Moment::NEVER).then(|| since(order.until)))
            }),
            rolls: self.lasting_rolls(npc),
            rest,
        }
    }

    fn rest(&self, npc: EntityIx) -> Option<Rest> {
        let plan = &self.plans[npc];
        let step = plan.step_at(self.state.now.next_rollover());
        let duty = step.duty.as_ref().filter(|duty| duty.day == self.state.now.day())?;
        let (Origin::Schedule(schedule), block) = (&duty.origin, duty.block()) else { return None };
        let is_plain = block.at.len() == 1 && block.reserve == Reserve::None && block.roaming.is_none();
        let mut picked = plan.picks.today.iter().flatten();
        let is_alone = picked.all(|one| {
            !one.open_ended
                && one.blocks.iter().all(|other| lasts_to_dawn(other) == std::ptr::eq(other, block))
        });
        let allows = |span| self.content.allowances.covers(Code::SharedSpot, span);
        (is_plain && is_alone && step.stage == plan::Stage::Arrived).then_some(Rest {
            source: schedule.source,
            place: step.place.as_ref()?.label.clone(),
            until: block.start + block.minutes,
            gait: (block.timing, block.speed),
            is_visible_after: block.on_end.visible,
            may_share: allows(block.span) || allows(schedule.span),
        })
    }

    /// The end of the day just played, moved to the day before [`TODAY`].
    pub fn handover(&self, npc: EntityIx) -> Handover {
        let days = i64::from(TODAY) - 1 - i64::from(self.state.now.day());
        let shift =
            |moment: Moment| if moment == Moment::NEVER { moment } else { moment.plus_millis(days * DAY) };
        let shift_order = |order: &Order| {
            let (from, until) = (shift(order.from).max(Moment::START), shift(order.until));
            Arc::new(Order { from, until, what: order.what.clone(), beat: order.beat.clone(), ..*order })
        };
        let plan = &self.plans[npc];
        let mut step = plan.step_at(self.state.now.next_rollover()).clone();
        step.start = shift(step.start);
        if let Action::Walk(walk) = &mut step.action {
            let (from, to, ways) = (walk.from.clone(), walk.to.clone(), walk.ways.clone());
            *walk = Arc::new(Walk {
                from,
                to,
                ways,
                depart: shift(walk.depart),
                route: OnceLock::new(),
                ..**walk
            });
        }
        if let Some(round) = &mut step.round {
            (round.lap_start, round.leaves) = (shift(round.lap_start), round.leaves.map(shift));
        }
        if let Some(duty) = &mut step.duty {
            duty.day = (i64::from(duty.day) + days).max(1) as u32;
            duty.start = shift(duty.start);
            if let Origin::Order(order) = &mut duty.origin {
                *order = shift_order(order);
            }
        }
        let plan = Plan {
            steps: vec![step],
            claims: Vec::new(),
            picks: plan.picks.clone(),
            ways: plan.ways.clone(),
        };
        Handover {
            plan: Arc::new(plan),
            order: self.lasting_order(npc).map(shift_order),
            rolls: self.lasting_rolls(npc),
        }
    }

    /// Each ended yesterday alone, and so on her place's first spot. Together they would have had one each.
    pub fn spread_sitters(&mut self, parts: &[Part]) {
        let mut taken = BTreeSet::new();
        for part in parts.iter().filter(|part| part.after.is_some()) {
            let step = &self.plans[part.npc].steps[0];
            let (Some(place), Some(own)) = (&step.place, step.spot) else { continue };
            let mut spots = std::iter::once(own).chain(0..place.spots.len() as u32);
            if let Some(spot) = spots.find(|&spot| taken.insert(place.spots[spot as usize].clone())) {
                self.plans[part.npc].steps[0].spot = Some(spot);
            }
        }
    }

    fn lasting_order(&self, npc: EntityIx) -> Option<&Order> {
        let order = self.state.entities[npc].slot(Source::Story)?;
        (order.until > self.state.now.next_rollover()).then_some(order)
    }

    fn lasting_rolls(&self, npc: EntityIx) -> Rolls {
        let (id, now) = (self.state.entities[npc].id(), self.state.now);
        let goes_on = |duty: &&Duty| {
            duty.block().at.len() > 1
                && (!is_daily(duty) || duty.day == now.day() && lasts_to_dawn(duty.block()))
        };
        let duties = self.plans[npc].steps.iter().flat_map(|step| &step.duty).filter(goes_on);
        let outcome =
            |duty| self.state.rolls.as_ref().map_or(0, |rolls| rolls.get(&Roll::choice(id, duty, now)));
        Rolls(duties.map(|duty| (Roll::choice(id, duty, now.next_rollover()), outcome(duty))).collect())
    }
}

fn is_daily(duty: &Duty) -> bool {
    !matches!(&duty.origin, Origin::Order(order) if !order.what.daily)
}

fn lasts_to_dawn(block: &Block) -> bool {
    block.start + block.minutes >= DAY_MINUTES
}
