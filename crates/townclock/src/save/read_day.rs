//! Reads one NPC's records: override slots, holds and the compiled day.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::block_matcher::BlockMatcher;
use super::read_space::TableRows;
use super::records::*;
use super::report::LoadNoteKind::{Dropped, Moved};
use super::{LoadReport, damaged, fingerprint, read_space};
use crate::Error;
use crate::content::{Content, OverrideDef, Phase, Source, Speed};
use crate::plan::{
    Action, BlockProgress, Claim, JourneyPart, Look, Picked, Picks, Plan, Pose, Request, RoamProgress,
    Rounds, SpotGrant, Step, Strolls, Trigger, Walk,
};
use crate::space::{PortalId, Position, RouteScope, Router, RoutingState};
use crate::state::{ActiveOverride, BlockInstance, Delivery, Dice, Entity, Holds, NamedHold, Origin};
use crate::text::{Json, Name};
use crate::time::{DAY, DAY_MINUTES, LAST_DAY, Moment};

pub(super) struct NpcReader<'a> {
    pub content: &'a Content,
    pub router: &'a Arc<Router>,
    pub seed: u64,
    pub now: Moment,
    pub routing: &'a [Arc<RoutingState>],
    pub rows: &'a TableRows<'a>,
    /// If set, whatever has gone is dropped. If not, any mismatch means a damaged save.
    pub content_changed: bool,
    /// If set, walks are measured again.
    pub ground_changed: bool,
    /// Whether the save lists the effects that have been delivered. Format 1 does not.
    pub lists_effects: bool,
    /// The caller puts right an NPC whose ground has gone, so her day is kept.
    pub is_for_patch: bool,
    pub beats: [&'a [SavedBeat]; 2],
    pub report: &'a mut LoadReport,
}

/// What a save provides of an NPC's day.
pub(super) enum LoadedDay {
    /// The saved plan, and whether its current block or a later one has been edited.
    AsSaved(Box<Plan>, bool),
    /// The day must be compiled anew. The NPC starts at this position, or else where the new day puts her.
    Recompile(Option<Position>),
}

/// An action and whether its position is unchanged, or `None` if it cannot be placed on the map.
type LoadedAction = Option<(Action, bool)>;

impl NpcReader<'_> {
    /// Restores the saved state into `npc`, and returns her day.
    pub fn read(&mut self, npc: &mut Entity, saved: &SavedNpc) -> Result<LoadedDay, Error> {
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
        let overrides = self.overrides(npc, &saved.overrides)?;
        let as_authored = Entity::new(npc.def.clone(), None);
        let blocks = BlockMatcher::new(self.content, &as_authored, saved, self.content_changed);
        let instances = saved.instances.iter().enumerate().map(|(index, instance)| {
            let origin =
                blocks.block(index).map(|found| (Origin::Schedule(found.block.0.clone()), found.block.1));
            self.instance(&id, origin.or_else(|| block_of_override(&overrides, instance)), instance)
        });
        let instances = instances.collect::<Result<Vec<_>, _>>()?;
        let instance = |index: u32| {
            instances
                .get(index as usize)
                .cloned()
                .ok_or_else(|| damaged(format_args!("`{id}` has no block instance {index}")))
        };
        for &index in &saved.skipped {
            npc.skipped.extend(instance(index)?);
        }
        for done in saved.delivered.iter().flatten() {
            let own = instance(done.instance)?;
            npc.delivered.extend(self.deliveries(
                done,
                own,
                &saved.instances[done.instance as usize],
                &blocks,
            )?);
        }
        if let Some(list) = if_any(self.holds(saved)) {
            npc.holds = Some(Box::new(Holds {
                list,
                skips: saved.skips_on_release.map(instance).transpose()?.flatten(),
                facing: saved
                    .faces
                    .as_deref()
                    .and_then(|text| Some((text.into(), self.content.facing_target(text).ok()?))),
            }));
        }
        let held_at = saved.held_at.as_ref().filter(|_| npc.holds.is_some());
        let held_at = held_at.and_then(|at| read_space::position(self.content, at)).map(|at| at.value);
        let Some(day) = &saved.day else { return Ok(LoadedDay::Recompile(held_at)) };
        let Some(steps) = self.steps(&id, day, instance)? else { return Ok(LoadedDay::Recompile(None)) };
        if let Some(history) = &day.history {
            npc.history = Some(super::history::read(history, self.now)?.into());
        }
        if !self.lists_effects {
            npc.delivered = effects_played(&steps, self.now);
        }
        let mut claims = Vec::new();
        for claim in &day.claims {
            match instance(claim.instance)?.and_then(|instance| self.claim(instance, claim)) {
                None if !self.content_changed => {
                    return Err(damaged(format_args!("`{id}` has an impossible claim")));
                }
                read => claims.extend(read),
            }
        }
        let to_come = &day.steps[day.steps.partition_point(|step| step.start <= self.now.0) - 1..];
        let is_edited = to_come.iter().filter_map(|step| step.instance).any(|instance| {
            saved.instances[instance as usize].schedule.is_some()
                && !blocks.block(instance as usize).is_some_and(|found| found.is_intact)
        });
        let plan = Plan {
            steps,
            claims,
            picks: self.picks(day, &blocks),
            routing: self.routing.first().cloned().unwrap_or_default(),
        };
        Ok(LoadedDay::AsSaved(plan.into(), is_edited))
    }

    fn picks(&self, day: &SavedDay, blocks: &BlockMatcher) -> Picks {
        let [tomorrow, last_dawn] =
            [&day.tomorrow, &day.decided_at_last_dawn].map(|list| list.as_deref().unwrap_or_default());
        let lists = [&day.today, &day.yesterday, tomorrow, &day.decided_at_dawn, last_dawn];
        let mut picks = Picks::from_lists(
            lists.map(|list| list.iter().filter_map(|one| blocks.schedule(one)).cloned().collect()),
        );
        if self.content_changed {
            // A schedule that a patch has made `at_dawn` goes on applying if it applied when saved.
            let add = |decided: &mut Picked, applying: &Picked| {
                let is_new = |one: &&Arc<_>| !decided.iter().any(|other| Arc::ptr_eq(one, other));
                decided.extend(Vec::from_iter(
                    applying.iter().filter(|one| one.at_dawn).filter(is_new).cloned(),
                ));
            };
            add(&mut picks.at_dawn, &picks.today);
            add(&mut picks.at_last_dawn, &picks.yesterday);
        }
        picks
    }

    /// Returns the saved holds, without those that ran out while the NPC was missing from the content.
    fn holds(&self, saved: &SavedNpc) -> impl Iterator<Item = NamedHold> {
        let ends = saved.holds_until.iter().flatten().copied().chain(std::iter::repeat(None));
        let hold = |(name, until): (&String, Option<i64>)| NamedHold {
            name: name.as_str().into(),
            until: until.map_or(Moment::NEVER, Moment),
            is_transient: saved.transient_holds.as_ref().is_some_and(|names| names.contains(name)),
        };
        saved.holds.iter().zip(ends).map(hold).filter(|hold| hold.until > self.now)
    }

    /// Restores a delivered effect. In changed content, it counts for every block that may now be making that
    /// call.
    fn deliveries(
        &self,
        done: &SavedDelivery,
        own: Option<BlockInstance>,
        saved: &SavedInstance,
        blocks: &BlockMatcher,
    ) -> Result<Vec<Delivery>, Error> {
        let (phase, start) = (Phase::ALL[done.on as usize], moment(saved.due)?);
        let delivery = |instance, phase| Delivery {
            instance,
            phase,
            group: done.group.as_str().into(),
            method: done.method.as_str().into(),
        };
        if !self.content_changed || saved.schedule.is_none() {
            return Ok(Vec::from_iter(own.map(|instance| delivery(instance, phase))));
        }
        let moved = blocks.possible_matches(done.instance as usize).filter_map(|(schedule, index)| {
            let instance = BlockInstance {
                origin: Origin::Schedule(schedule.clone()),
                index,
                day: saved.day.min(LAST_DAY),
                start,
            };
            let makes_it = |&phase: &Phase| {
                instance
                    .block()
                    .calls_on(phase)
                    .any(|call| (&*call.group, &*call.method) == (&done.group, &done.method))
            };
            let phase = [phase].into_iter().chain(Phase::ALL).find(makes_it)?;
            Some(delivery(instance, phase))
        });
        Ok(moved.collect())
    }

    fn overrides(
        &mut self,
        npc: &mut Entity,
        saved: &[SavedOverride],
    ) -> Result<BTreeMap<u64, Arc<ActiveOverride>>, Error> {
        let (mut overrides, mut in_slots) = (BTreeMap::new(), Vec::new());
        for given in saved {
            let source = Source::ALL[given.source as usize];
            let (from, until) = (moment(given.from)?, given.until.map_or(Ok(Moment::NEVER), moment)?);
            // Its beat may have ended while the NPC was missing from the content.
            let has_ended =
                |id: &str| self.beats.iter().flat_map(|all| *all).any(|beat| beat.id == id && !beat.active);
            let is_in_slot =
                given.in_slot && !(self.content_changed && given.beat.as_deref().is_some_and(has_ended));
            let is_live = is_in_slot && until > self.now;
            let what = match given.beat.as_deref().filter(|beat| !self.overrides_her(beat, npc)) {
                // The override is dropped, since only its beat could end it.
                Some(beat) => Err(Error::refused(format!("there is no beat `{beat}` that overrides her"))),
                None => self.authored(given).map_or_else(
                    || Ok(Arc::new(crate::author::read_override(self.content, &Json::parse(&given.json)?)?)),
                    Ok,
                ),
            };
            match what {
                Ok(what) => {
                    let beat = given.beat.as_deref().map(Name::from);
                    let active =
                        Arc::new(ActiveOverride { serial: given.serial, source, what, from, until, beat });
                    in_slots.extend(is_in_slot.then(|| active.clone()));
                    overrides.insert(given.serial, active);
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
        if !in_slots.is_empty() {
            in_slots.sort_by_key(|active| (active.from, active.serial));
            in_slots.into_iter().for_each(|active| _ = npc.add_override(active, self.now));
            npc.slots.retain(|active| active.until > self.now);
        }
        Ok(overrides)
    }

    /// Finds a beat's override in the content, where it still knows its file and its line.
    fn authored(&self, saved: &SavedOverride) -> Option<Arc<OverrideDef>> {
        let beat = &self.content.story[self.content.beat_ids.get(saved.beat.as_deref()?)?.0 as usize];
        beat.overrides.iter().map(|given| &given.what).find(|what| *what.json == *saved.json).cloned()
    }

    fn overrides_her(&self, beat: &str, npc: &Entity) -> bool {
        let beat = self.content.beat_ids.get(beat).map(|beat| &self.content.story[beat.0 as usize]);
        beat.is_some_and(|beat| beat.overrides.iter().any(|given| given.npc == *npc.id()))
    }

    fn instance(
        &self,
        id: &str,
        block: Option<(Origin, u32)>,
        saved: &SavedInstance,
    ) -> Result<Option<BlockInstance>, Error> {
        let (start, day) = (moment(saved.due)?, saved.day);
        let instance = block.filter(|_| day <= LAST_DAY + 2).map(|(origin, index)| BlockInstance {
            origin,
            index,
            day,
            start,
        });
        if instance.is_none() && !self.content_changed {
            return Err(damaged(format_args!("`{id}` has no block `{}`", *saved.block)));
        }
        Ok(instance)
    }

    fn steps(
        &mut self,
        id: &str,
        day: &SavedDay,
        instance: impl Fn(u32) -> Result<Option<BlockInstance>, Error>,
    ) -> Result<Option<Vec<Step>>, Error> {
        let played = day.steps.partition_point(|step| step.start <= self.now.0);
        let is_within_day = day.steps.last().is_some_and(|last| last.start < self.now.next_rollover().0);
        if played == 0 || !is_within_day || !day.steps.is_sorted_by_key(|step| step.start) {
            return Err(damaged(format_args!("the steps of `{id}` are out of order")));
        }
        let walks = day.walks.iter().map(|walk| self.walk(walk)).collect::<Result<Vec<_>, _>>()?;
        let mut steps = Vec::with_capacity(day.steps.len());
        for (index, saved) in day.steps.iter().enumerate() {
            let action = self.action(saved, &walks)?;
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
                if action.is_none() && !self.is_for_patch {
                    return Ok(None);
                }
            }
            let action = action.map_or(Action::Absent, |(action, _)| action);
            steps.push(self.step(saved, action, saved.instance.map(&instance).transpose()?.flatten())?);
            let Some(strolls) = &saved.strolls else { continue };
            let until = day.steps.get(index + 1).map_or(self.now.next_rollover().0 - 1, |next| next.start);
            match self.strolls(id, strolls, &steps[steps.len() - 1], Moment(until)) {
                None if !self.content_changed => {
                    return Err(damaged(format_args!("`{id}` has impossible strolls")));
                }
                rolled => steps.extend(rolled.into_iter().flatten()),
            }
        }
        Ok(Some(steps))
    }

    /// Works out the strolls that follow `stay`. Returns `None` if they are not those that were saved.
    fn strolls(&self, id: &str, saved: &SavedStrolls, stay: &Step, until: Moment) -> Option<Vec<Step>> {
        // Each takes at least a minute, and a day's steps may begin the day before.
        let is_sound = saved.count <= 2 * DAY_MINUTES && saved.speed.0 > 0 && stay.runs_out()? >= stay.start;
        let routing = self.routing.get(usize::try_from(saved.routing).ok()?).filter(|_| is_sound)?;
        let manner = (routing.clone(), Speed(saved.speed.0.cast_unsigned()), RouteScope::OwnWorld);
        let (strolls, ends) = (
            Strolls::of_step(self.router, Dice::of_npc(self.seed, id), stay)?,
            stay.start.plus_millis(saved.millis),
        );
        let rounds = Rounds::rolled(strolls, manner, saved.count, ends);
        let visits = Vec::from_iter(rounds.visits(stay).take_while(|visit| visit.arrival <= until));
        (visits.len() == saved.count as usize && visits.last()?.round.leaves == Some(ends))
            .then(|| visits.into_iter().flat_map(|visit| rounds.steps_of(visit, stay)).collect())
    }

    fn step(
        &self,
        saved: &SavedStep,
        action: Action,
        instance: Option<BlockInstance>,
    ) -> Result<Step, Error> {
        let place =
            saved.place.as_ref().filter(|_| instance.is_some()).and_then(|label| self.rows.place(label));
        let round = saved
            .round
            .as_ref()
            .filter(|_| instance.as_ref().is_some_and(|instance| instance.block().roaming.is_some()));
        let stage = match saved.stage {
            SavedBlockProgress::Begun if instance.is_some() => BlockProgress::Begun,
            SavedBlockProgress::Arrived if instance.is_some() => BlockProgress::Arrived,
            _ => BlockProgress::Waiting,
        };
        Ok(Step {
            start: moment(saved.start)?,
            action,
            instance,
            stage,
            spot: saved
                .spot
                .filter(|&spot| place.as_ref().is_some_and(|place| (spot as usize) < place.spots.len())),
            place,
            turned_away: saved.turned_away,
            is_behind: saved.is_behind == Some(true),
            round: round.map(|round| RoamProgress {
                stop: round.stop.min(u32::MAX / 2),
                lap_start: Moment(round.lap_start),
                leaves: round.leaves.map(Moment),
            }),
            look: look(&saved.animation, saved.visible),
            look_unless_held: saved
                .look_unless_held
                .as_ref()
                .map(|own| look(&own.animation, own.visible).into()),
        })
    }

    fn action(&self, saved: &SavedStep, walks: &[LoadedAction]) -> Result<LoadedAction, Error> {
        let pose = match saved.state {
            SavedState::Absent => return Ok(Some((Action::Absent, true))),
            SavedState::Walking => return Ok(saved.walk.and_then(|walk| walks.get(walk as usize)?.clone())),
            SavedState::Performing => Pose::Performing,
            SavedState::Idle | SavedState::Waiting => Pose::Idle,
            SavedState::Blocked => Pose::Blocked,
            SavedState::Interrupted => Pose::Held,
        };
        let Some(at) = saved.at.as_ref().and_then(|at| self.rows.position(at)) else {
            return Ok(None);
        };
        let action = match self.journey(saved.journey.as_deref(), &at.value)? {
            Some(part) => Action::Wait(at.value, part),
            None => Action::Stay(at.value, pose),
        };
        Ok(Some((action, at.is_intact)))
    }

    /// `near` is where the part begins. If the journey's end has gone, it ends there, and the day's next compile
    /// plans another.
    fn journey(
        &self,
        saved: Option<&SavedJourneyPart>,
        near: &Position,
    ) -> Result<Option<Arc<JourneyPart>>, Error> {
        let Some(saved) = saved else { return Ok(None) };
        if saved.speed.0 <= 0 {
            return Err(damaged("it has an impossible journey"));
        }
        let portal =
            saved.portal.as_deref().and_then(|id| self.content.doors.iter().position(|door| *door.id == *id));
        Ok(Some(Arc::new(JourneyPart {
            to: read_space::position(self.content, &saved.to).map_or_else(|| near.clone(), |to| to.value),
            arrives: moment(saved.arrives)?,
            speed: Speed(saved.speed.0.cast_unsigned()),
            portal: portal.map(|index| PortalId(index as u32)),
            is_ride: saved.is_ride,
            ends: moment(saved.ends)?,
        })))
    }

    fn walk(&self, saved: &SavedWalk) -> Result<LoadedAction, Error> {
        let routing = self
            .routing
            .get(saved.routing as usize)
            .filter(|_| saved.speed.0 > 0)
            .ok_or_else(|| damaged("it has an impossible walk"))?;
        let (depart, speed) = (moment(saved.depart)?, Speed(saved.speed.0.cast_unsigned()));
        let roam = match (saved.keeps_to_its_world, &saved.journey) {
            (true, _) => RouteScope::OwnWorld,
            (false, Some(_)) => RouteScope::Untimed,
            (false, None) => RouteScope::Anywhere,
        };
        let Some(from) = self.rows.position(&saved.from) else { return Ok(None) };
        let saved_length = saved.length.0.cast_unsigned();
        let way = self.rows.position(&saved.to).and_then(|to| {
            let length = if self.ground_changed {
                self.router.measure(&from.value, &to.value, routing, roam)?.length
            } else {
                saved_length
            };
            Some((to, length))
        });
        let Some((to, length)) = way else { return Ok(Some((Action::Stay(from.value, Pose::Idle), false))) };
        let has_its_ends = from.is_intact && to.is_intact && length == saved_length;
        let walk = Walk {
            journey: self.journey(saved.journey.as_deref(), &from.value)?,
            from: from.value,
            to: to.value,
            depart,
            speed,
            routing: routing.clone(),
            roam,
            length,
            route: OnceLock::new(),
        };
        let route = || walk.route(self.router).map(|route| fingerprint::of_route(self.content, route));
        let is_intact =
            has_its_ends && (!self.ground_changed || saved.route.is_none() || saved.route == route());
        Ok(Some((Action::Walk(Arc::new(walk)), is_intact)))
    }

    fn claim(&self, instance: BlockInstance, saved: &SavedClaim) -> Option<Claim> {
        let request = |saved: &SavedRequest| {
            let (place, nearest_first) =
                (self.rows.place(&saved.place)?, saved.nearest_first.clone().unwrap_or_default());
            nearest_first.iter().all(|&spot| (spot as usize) < place.spots.len()).then_some(())?;
            Some(Request { place, out_of_reach: saved.out_of_reach.clone(), nearest_first })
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
                .chain([saved.to, self.now.next_rollover().0 + DAY])
                .is_sorted()
            && saved.holdings.iter().all(|held| held.from < held.to && has_spot(&wish, held.spot))
            && saved
                .fallback_spot
                .is_none_or(|spot| fallback.as_ref().is_some_and(|fallback| has_spot(fallback, spot)));
        let holdings = saved.holdings.iter().map(|held| SpotGrant {
            spot: held.spot,
            from: Moment(held.from),
            to: Moment(held.to),
        });
        let (from, to) = (Moment(saved.from), Moment(saved.to));
        is_sound.then(|| Claim {
            instance,
            from,
            to,
            first_choice: wish,
            fallback,
            holdings: holdings.collect(),
            spare: saved.fallback_spot,
        })
    }
}

fn block_of_override(
    overrides: &BTreeMap<u64, Arc<ActiveOverride>>,
    saved: &SavedInstance,
) -> Option<(Origin, u32)> {
    let active = overrides.get(&saved.override_serial.filter(|_| saved.schedule.is_none())?)?;
    let by_id = active.what.blocks.iter().position(|block| *block.id == **saved.block);
    let by_fingerprint =
        || active.what.blocks.iter().position(|block| fingerprint::of_block(block) == saved.likeness);
    Some((Origin::Override(active.clone()), by_id.or_else(by_fingerprint)? as u32))
}

/// The effects of every hook that these steps have fired by now.
fn effects_played(steps: &[Step], now: Moment) -> Vec<Delivery> {
    let before_all = Step::first(now, Action::Absent);
    let befores = std::iter::once(&before_all).chain(steps);
    let played = befores.zip(steps).take_while(|(_, step)| step.start <= now);
    played.flat_map(|(before, step)| Trigger::between(before, step)).flat_map(Trigger::effects).collect()
}

fn look(animation: &Option<String>, visible: bool) -> Look {
    Look { animation: animation.as_deref().map(Name::from), visible }
}

/// Checks a saved time. The range is wide because a block may be due before day 1, and a beat's override may
/// end long after the last day.
pub(super) fn moment(millis: i64) -> Result<Moment, Error> {
    if (-DAY..i64::MAX / 2).contains(&millis) {
        Ok(Moment(millis))
    } else {
        Err(damaged(format_args!("{millis} is not a time")))
    }
}
