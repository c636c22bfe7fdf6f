//! One NPC's records: her slots, holds and compiled day.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::records::*;
use super::report::LoadNoteKind::{Dropped, Moved};
use super::{LoadReport, damaged, likeness, read_space};
use crate::Error;
use crate::content::{Content, Schedule, Source, Speed};
use crate::plan::{
    Action, Claim, Holding, Look, Picks, Plan, Pose, Request, Round, Stage, Step, Walk, candidates,
};
use crate::space::{Roam, Router, Ways};
use crate::state::{Duty, Entity, Holds, Order, Origin};
use crate::text::{Json, Name};
use crate::time::{DAY, Moment};

pub(super) struct NpcReader<'a> {
    pub content: &'a Content,
    pub router: &'a Router,
    pub now: Moment,
    pub ways: &'a [Arc<Ways>],
    /// Walks are measured again, and whatever has gone is dropped. Otherwise all must be as saved.
    pub content_changed: bool,
    pub report: &'a mut LoadReport,
}

/// An action, and whether she is where it had her when it was saved.
type Restored = Option<(Action, bool)>;

impl NpcReader<'_> {
    /// Fills in `npc`, and returns her day unless too little of it is left to go on from.
    pub fn read(&mut self, npc: &mut Entity, saved: &SavedNpc) -> Result<Option<Plan>, Error> {
        let id = npc.id().clone();
        for SavedBinding { name, at } in &saved.bindings {
            match read_space::place(self.content, at) {
                Some(place) => npc.bind(name.as_str().into(), place),
                None => self.report.note(
                    Dropped,
                    &id,
                    format!("`{id}` had `{name}` bound to {at}, which is gone"),
                ),
            }
        }
        let orders = self.orders(npc, &saved.overrides)?;
        let duties =
            saved.duties.iter().map(|duty| self.duty(npc, &orders, duty)).collect::<Result<Vec<_>, _>>()?;
        let duty = |index: u32| {
            duties
                .get(index as usize)
                .cloned()
                .ok_or_else(|| damaged(format_args!("`{id}` has no duty {index}")))
        };
        for &index in &saved.skipped {
            npc.skipped.extend(duty(index)?);
        }
        let Some(day) = &saved.day else { return Ok(None) };
        if !saved.holds.is_empty() {
            let names = saved.holds.iter().map(|name| name.as_str().into()).collect();
            npc.holds = Some(Box::new(Holds {
                names,
                skips: saved.skips_on_release.map(duty).transpose()?.flatten(),
            }));
        }
        let Some(steps) = self.steps(&id, day, duty)? else { return Ok(None) };
        let mut claims = Vec::new();
        // With changed content every seat is settled anew. Whoever has set off keeps hers by her step.
        for claim in day.claims.iter().filter(|_| !self.content_changed) {
            let read = duty(claim.duty)?.and_then(|duty| self.claim(duty, claim));
            claims.push(read.ok_or_else(|| damaged(format_args!("`{id}` has an impossible claim")))?);
        }
        let [today, yesterday, at_dawn] = [&day.today, &day.yesterday, &day.decided_at_dawn].map(|picked| {
            let schedules: Vec<_> = picked.iter().filter_map(|saved| self.schedule(npc, saved)).collect();
            Source::AUTHORED
                .map(|source| schedules.iter().find(|schedule| schedule.source == source).cloned())
        });
        Ok(Some(Plan { steps, claims, picks: Picks { today, yesterday, at_dawn }, ways: Arc::default() }))
    }

    fn orders(
        &mut self,
        npc: &mut Entity,
        saved: &[SavedOverride],
    ) -> Result<BTreeMap<u64, Arc<Order>>, Error> {
        let mut orders = BTreeMap::new();
        for given in saved {
            let source = Source::ALL[given.source as usize];
            let (from, until) = (moment(given.from)?, given.until.map_or(Ok(Moment::NEVER), moment)?);
            let is_live = given.in_slot && until > self.now;
            let what = match given.beat.as_deref().filter(|beat| !self.content.beat_ids.contains_key(*beat)) {
                // Nothing else would ever take it back.
                Some(beat) => Err(Error::unknown("beat", beat, [])),
                None => Json::parse(&given.json)
                    .and_then(|json| crate::author::read_override(self.content, &json)),
            };
            match what {
                Ok(what) => {
                    let beat = given.beat.as_deref().map(Name::from);
                    let order = Arc::new(Order {
                        serial: given.serial,
                        source,
                        what: Arc::new(what),
                        from,
                        until,
                        beat,
                    });
                    if is_live {
                        npc.fill_slot(order.clone());
                    }
                    orders.insert(given.serial, order);
                }
                Err(error) if is_live => {
                    self.report.note(
                        Dropped,
                        npc.id(),
                        format!("the {} override of `{}` no longer fits: {error}", source.name(), npc.id()),
                    );
                }
                Err(_) => {}
            }
        }
        Ok(orders)
    }

    fn duty(
        &self,
        npc: &Entity,
        orders: &BTreeMap<u64, Arc<Order>>,
        saved: &SavedDuty,
    ) -> Result<Option<Duty>, Error> {
        let (start, day) = (moment(saved.due)?, saved.day);
        let origin = match &saved.schedule {
            Some(schedule) => self.schedule(npc, schedule).map(Origin::Schedule),
            None => saved.override_serial.and_then(|serial| orders.get(&serial)).cloned().map(Origin::Order),
        };
        let duty = origin.filter(|_| day <= Moment::LAST.day() + 2).and_then(|origin| {
            let by_id = origin.blocks().iter().position(|block| *block.id == saved.block);
            let by_likeness =
                || origin.blocks().iter().position(|block| likeness::of_block(block) == saved.likeness);
            let index = by_id.or_else(by_likeness)? as u32;
            Some(Duty { origin, index, day, start })
        });
        if duty.is_none() && !self.content_changed {
            return Err(damaged(format_args!("`{}` has no block `{}`", npc.id(), saved.block)));
        }
        Ok(duty)
    }

    fn schedule(&self, npc: &Entity, saved: &SavedSchedule) -> Option<Arc<Schedule>> {
        let source = Source::ALL[saved.source as usize];
        let of_its_kind = || {
            let all = candidates(self.content, npc).filter(|found| found.is_event == saved.is_event);
            all.map(|found| found.schedule).filter(|schedule| schedule.source == source)
        };
        let is_alike = |schedule: &&Arc<Schedule>| {
            !self.content_changed || likeness::of_schedule(schedule) == saved.likeness
        };
        let by_id = of_its_kind().find(|schedule| *schedule.id == saved.id);
        let by_likeness = || of_its_kind().filter(|_| self.content_changed).find(is_alike);
        by_id.filter(is_alike).or_else(by_likeness).or(by_id).cloned()
    }

    fn steps(
        &mut self,
        id: &str,
        day: &SavedDay,
        duty: impl Fn(u32) -> Result<Option<Duty>, Error>,
    ) -> Result<Option<Vec<Step>>, Error> {
        let played = day.steps.partition_point(|step| step.start <= self.now.0);
        let is_within_day = day.steps.last().is_some_and(|last| last.start < self.now.next_rollover().0);
        if played == 0 || !is_within_day || !day.steps.is_sorted_by_key(|step| step.start) {
            return Err(damaged(format_args!("the steps of `{id}` are out of order")));
        }
        let walks = day.walks.iter().map(|walk| self.walk(walk)).collect::<Result<Vec<_>, _>>()?;
        let mut steps = Vec::with_capacity(day.steps.len());
        for (index, saved) in day.steps.iter().enumerate() {
            let action = self.action(saved, &walks);
            let is_intact = action.as_ref().is_some_and(|(_, is_intact)| *is_intact);
            if !is_intact && !self.content_changed {
                return Err(damaged(format_args!("`{id}` has a step that is off the map")));
            }
            if !is_intact && index + 1 == played {
                let remedy = match (&action, saved.state) {
                    (None, _) => "she starts afresh where her day has her",
                    (Some((Action::Walk(_), _)), _) => "her walk now takes another way from its start",
                    (_, SavedState::Walking) => "her walk has no way now, so she is back at its start",
                    _ => "she is at the nearest place to stand",
                };
                self.report.note(Moved, id, format!("the map has changed under `{id}`: {remedy}"));
                if action.is_none() {
                    return Ok(None);
                }
            }
            let action = action.map_or(Action::Absent, |(action, _)| action);
            steps.push(self.step(saved, action, saved.duty.map(&duty).transpose()?.flatten())?);
        }
        Ok(Some(steps))
    }

    fn step(&self, saved: &SavedStep, action: Action, duty: Option<Duty>) -> Result<Step, Error> {
        let place = saved
            .place
            .as_deref()
            .filter(|_| duty.is_some())
            .and_then(|label| read_space::place(self.content, label));
        let round =
            saved.round.as_ref().filter(|_| duty.as_ref().is_some_and(|duty| duty.block().roaming.is_some()));
        let stage = match saved.stage {
            SavedStage::Begun if duty.is_some() => Stage::Begun,
            SavedStage::Arrived if duty.is_some() => Stage::Arrived,
            _ => Stage::Waiting,
        };
        Ok(Step {
            start: moment(saved.start)?,
            action,
            duty,
            stage,
            spot: saved
                .spot
                .filter(|&spot| place.as_ref().is_some_and(|place| (spot as usize) < place.spots.len())),
            place,
            turned_away: saved.turned_away,
            round: round.map(|round| Round {
                stop: round.stop.min(u32::MAX / 2),
                lap_start: Moment(round.lap_start),
                leaves: round.leaves.map(Moment),
            }),
            look: Look { animation: saved.animation.as_deref().map(Name::from), visible: saved.visible },
        })
    }

    fn action(&self, saved: &SavedStep, walks: &[Restored]) -> Restored {
        let pose = match saved.state {
            SavedState::Absent => return Some((Action::Absent, true)),
            SavedState::Walking => return walks.get(saved.walk? as usize)?.clone(),
            SavedState::Performing => Pose::Performing,
            SavedState::Idle => Pose::Idle,
            SavedState::Blocked => Pose::Blocked,
            SavedState::Interrupted => Pose::Held,
        };
        let at = read_space::position(self.content, saved.at.as_ref()?)?;
        Some((Action::Stay(at.it, pose), at.is_intact))
    }

    fn walk(&self, saved: &SavedWalk) -> Result<Restored, Error> {
        let ways = self
            .ways
            .get(saved.ways as usize)
            .filter(|_| saved.speed.0 > 0)
            .ok_or_else(|| damaged("it has an impossible walk"))?;
        let (depart, speed) = (moment(saved.depart)?, Speed(saved.speed.0.cast_unsigned()));
        let roam = if saved.keeps_to_its_world { Roam::OwnWorld } else { Roam::Anywhere };
        let Some(from) = read_space::position(self.content, &saved.from) else { return Ok(None) };
        let saved_length = saved.length.0.cast_unsigned();
        let way = read_space::position(self.content, &saved.to).and_then(|to| {
            let length = if self.content_changed {
                self.router.measure(&from.it, &to.it, ways, roam)?.length
            } else {
                saved_length
            };
            Some((to, length))
        });
        let Some((to, length)) = way else { return Ok(Some((Action::Stay(from.it, Pose::Idle), false))) };
        let is_intact = from.is_intact && to.is_intact && length == saved_length;
        let walk = Walk {
            from: from.it,
            to: to.it,
            depart,
            speed,
            ways: ways.clone(),
            roam,
            length,
            route: OnceLock::new(),
        };
        Ok(Some((Action::Walk(Arc::new(walk)), is_intact)))
    }

    fn claim(&self, duty: Duty, saved: &SavedClaim) -> Option<Claim> {
        let request = |saved: &SavedRequest| {
            Some(Request {
                place: read_space::place(self.content, &saved.place)?,
                out_of_reach: saved.out_of_reach.clone(),
            })
        };
        let (wish, fallback) = (
            request(&saved.wish)?,
            saved.fallback.as_ref().map_or(Some(None), |saved| request(saved).map(Some))?,
        );
        let has_spot = |request: &Request, spot: u32| (spot as usize) < request.place.spots.len();
        let times = saved.holdings.iter().flat_map(|held| [held.from, held.to]);
        let is_sound = saved.from < saved.to
            && std::iter::once(saved.from)
                .chain(times)
                .chain([saved.to, self.now.next_rollover().0])
                .is_sorted()
            && saved.holdings.iter().all(|held| held.from < held.to && has_spot(&wish, held.spot))
            && saved
                .fallback_spot
                .is_none_or(|spot| fallback.as_ref().is_some_and(|fallback| has_spot(fallback, spot)));
        let holdings = saved.holdings.iter().map(|held| Holding {
            spot: held.spot,
            from: Moment(held.from),
            to: Moment(held.to),
        });
        let (from, to) = (Moment(saved.from), Moment(saved.to));
        is_sound.then(|| Claim {
            duty,
            from,
            to,
            wish,
            fallback,
            holdings: holdings.collect(),
            spare: saved.fallback_spot,
        })
    }
}

/// A block may be due the day before day 1, and a beat's override may end long after the last day.
fn moment(millis: i64) -> Result<Moment, Error> {
    if (-DAY..i64::MAX / 2).contains(&millis) {
        Ok(Moment(millis))
    } else {
        Err(damaged(format_args!("{millis} is not a time")))
    }
}
