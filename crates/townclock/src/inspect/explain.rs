//! Working out why an NPC does what she does.

use std::cmp::Ordering;
use std::sync::Arc;

use super::company::company_words;
use super::failing::{failing, failing_together};
use super::phrases::listed;
use super::why::{Contender, ShutPortal, Standing, Why};
use crate::Error;
use crate::content::{Place, Roaming, Schedule, Source, Timing};
use crate::live::Town;
use crate::plan::{Picks, ScheduleCandidate, candidates};
use crate::space::Position;
use crate::state::{ActiveOverride, BlockInstance, ConditionContext, Entity, EntityIx, Origin};
use crate::text::{Locator, Span};
use crate::time::Moment;

/// Lists what competes for each of one NPC's slots, and why it won or lost.
struct Explainer<'a> {
    town: &'a Town,
    npc: &'a Entity,
    picks: &'a Picks,
    current: Option<&'a BlockInstance>,
    locator: Locator<'a>,
}

impl Town {
    /// Why an NPC is doing what she is now: what each of her five slots holds, which won, and why the rest lost.
    ///
    /// # Errors
    /// If she is unknown.
    pub fn why(&self, npc: &str) -> Result<Why, Error> {
        let ix = self.state.entities.npc_named(npc)?;
        let (entity, current) = (&self.state.entities[ix], self.current_instance(ix));
        let locator = self.content.sources.locator();
        let mut explainer =
            Explainer { town: self, npc: entity, picks: &self.plans[ix].picks, current, locator };
        let contenders = Source::ALL.into_iter().flat_map(|source| explainer.slot(source)).collect();
        let shut_portals = self.doors_in_her_way(ix).into_iter().map(|portal| {
            let (door, scope) = (self.content.door(portal), explainer.scope().with_shared_roll());
            let failing = door
                .when
                .as_ref()
                .map(|when| failing(when, scope, &mut explainer.locator))
                .unwrap_or_default();
            let timetable = door.timetable.as_ref().filter(|_| failing.is_empty());
            ShutPortal {
                id: door.id.to_string(),
                failing,
                timetable: timetable.map(|own| own.describe(self.calendar())),
            }
        });
        Ok(Why {
            npc: npc.into(),
            time: self.now(),
            summary: summary(self, ix),
            source: current.map(BlockInstance::source),
            contenders,
            seat: self.seat(ix),
            walk: self.latest_walk(ix),
            wait: self.wait(ix),
            shut_portals: shut_portals.collect(),
            calendar: self.calendar().clone(),
        })
    }

    /// As [`why`](Self::why), at a moment to come if the host does nothing until then. It changes nothing.
    ///
    /// # Errors
    /// If she is unknown, or the moment is in the past.
    pub fn why_at(&self, npc: &str, moment: Moment) -> Result<Why, Error> {
        if moment == self.now() {
            return self.why(npc);
        }
        self.state.entities.npc_named(npc)?;
        let mut future = self.clone();
        future.jump(moment)?;
        future.why(npc)
    }
}

fn summary(town: &Town, npc: EntityIx) -> String {
    use crate::State::{Absent, Blocked, Idle, Interrupted, Performing, Waiting, Walking};
    let status = town.status_of(npc);
    let step = town.plans[npc].step_at(town.now());
    let here =
        town.context().position(step, town.now()).map(|at| town.content.label(&at)).unwrap_or_default();
    let patrols = matches!(
        step.instance.as_ref().and_then(|instance| instance.block().roaming.as_ref()),
        Some(Roaming::Patrol(_))
    );
    let is_roaming = step.round.is_some_and(|round| round.stop > 0);
    let roaming = if patrols { "on a patrol from" } else { "on a stroll about" };
    let patrol_stop =
        step.journey().filter(|_| is_roaming).map(|part| town.content.label(&part.to).to_string());
    let on_the_way = patrol_stop.as_deref().or(status.place).map(|place| format!(", on the way to {place}"));
    let on_the_way = on_the_way.unwrap_or_default();
    let until = step.journey().map(|part| time_words(town, part.ends)).unwrap_or_default();
    let company = company_words(town, npc, step, &here);
    let doing = match (status.state, status.place) {
        _ if company.is_some() => company.unwrap_or_default(),
        (Walking, _) if step.is_riding() => {
            format!("crossing by `{}` until {until}{on_the_way}", status.portal.unwrap_or("a portal"))
        }
        (Waiting, _) => match step.portal().map(|portal| town.content.door(portal)) {
            Some(door) => {
                let departs =
                    door.timetable.as_ref().is_some_and(|timetable| !timetable.departures.is_empty());
                let verb = if departs { "departs" } else { "opens" };
                format!("waiting at {here} until `{}` {verb} at {until}{on_the_way}", door.id)
            }
            None => format!("waiting at {here} until {until}, so as not to be early{on_the_way}"),
        },
        (Walking, Some(place)) if is_roaming => format!("walking past {here}, {roaming} {place}"),
        (Walking, Some(place)) => format!("walking to {place}"),
        (Walking, None) => "finishing a walk".into(),
        (Performing, Some(place)) if is_roaming => format!("at {here}, {roaming} {place}"),
        (Performing, place) => format!("at {}", place.unwrap_or(&here)),
        (Idle, _) => format!("idle at {here}"),
        (Blocked, place) => {
            let walls =
                Vec::from_iter(town.walls_in_her_way(npc).iter().map(|wall| format!("`{}`", wall.id)));
            let reaches = |(at, place): (Position, &Arc<Place>)| {
                town.router.reaches(&at, &place.at, &town.plans[npc].routing)
            };
            let cause = match &walls[..] {
                [] if town
                    .context()
                    .position(step, town.now())
                    .zip(step.place.as_ref())
                    .is_some_and(reaches)
                    && town.router.has_timed_links() =>
                {
                    " that arrives in time".into()
                }
                [] => String::new(),
                _ => format!(" past the wall {}", listed(&walls, "and")),
            };
            format!("stuck at {here}, with no way to {}{cause}", place.unwrap_or_default())
        }
        (Interrupted, _) => {
            let holds = town.state.entities[npc].hold_names();
            format!("held at {here} by `{}`", holds.map(|name| &**name).collect::<Vec<_>>().join("`, `"))
        }
        (Absent, _) => match Vec::from_iter(town.state.entities[npc].hold_names().map(|name| &**name))[..] {
            [] => "in no world".into(),
            ref holds => format!("held off, in no world, by `{}`", holds.join("`, `")),
        },
    };
    match status.block.zip(status.source) {
        Some((block, source)) => {
            let activity = status.activity.filter(|&activity| activity != block);
            let activity = activity.map(|activity| format!(" ({activity})")).unwrap_or_default();
            let what = match town.current_instance(npc) {
                Some(BlockInstance { origin: Origin::Override(_), .. }) if block == "override" => {
                    format!("a {} override", source.name())
                }
                _ => format!("{} block `{block}`", source.name()),
            };
            format!("{} is {doing}, for {what}{activity}", status.name)
        }
        None => format!("{} is {doing}, since no block covers this minute", status.name),
    }
}

/// Gives a time of day, with its day unless that is today.
fn time_words(town: &Town, moment: Moment) -> String {
    match town.calendar().format_time(moment) {
        time if moment.day() == town.now().day() => time,
        time => format!("{time} on day {}", moment.day()),
    }
}

impl<'a> Explainer<'a> {
    fn scope(&self) -> ConditionContext<'a> {
        ConditionContext::of_npc(&self.town.content, &self.town.state, self.npc)
    }

    fn slot(&mut self, source: Source) -> Vec<Contender> {
        let now = self.town.now();
        let (begun, booked): (Vec<_>, Vec<_>) =
            self.npc.overrides(source).partition(|active| active.from <= now);
        let mut contenders =
            Vec::from_iter(begun.into_iter().rev().chain(booked).map(|active| self.active(active)));
        if source == Source::Story {
            contenders.extend(self.waiting_beats());
        }
        let listed = candidates(&self.town.content, self.npc).filter(|one| one.schedule.source == source);
        contenders.extend(listed.map(|one| self.schedule(one)));
        contenders
    }

    fn active(&mut self, active: &Arc<ActiveOverride>) -> Contender {
        let (town, alone) = (self.town, self.npc.with_slots(vec![active.clone()]));
        let is_its = |instance: &&BlockInstance| matches!(&instance.origin, Origin::Override(own) if own.serial == active.serial);
        let instance =
            self.current.filter(is_its).cloned().or_else(|| town.context().instance_due(&alone, [&[], &[]]));
        let (kind, id) =
            active.beat.as_ref().map_or(("override", &active.what.blocks[0].id), |beat| ("beat", beat));
        let span = town
            .content
            .beat_ids
            .get(id)
            .filter(|_| active.beat.is_some())
            .map(|beat| town.content.story[beat.0 as usize].span);
        let mut contender =
            self.contender(active.source, kind, id, span.unwrap_or_default(), instance.as_ref());
        let when = |moment: Moment| time_words(town, moment);
        if active.from > town.now() {
            contender.reason = format!("it begins at {}", when(active.from));
        } else if self
            .npc
            .override_in_force(active.source, town.now())
            .is_some_and(|top| top.serial != active.serial)
        {
            (contender.standing, contender.reason) =
                (Standing::Outranked, "it waits until a later override is over".into());
        } else if active.until != Moment::NEVER {
            contender.reason += &format!("; it lasts until {}", when(active.until));
        }
        contender
    }

    /// Lists the beats that have an override for her which is not in her slot now.
    fn waiting_beats(&mut self) -> Vec<Contender> {
        let (content, state) = (&self.town.content, &self.town.state);
        let (id, overrides) = (self.npc.id(), &self.npc.slots);
        let beats = content.story.iter().zip(&state.beats);
        let waiting = beats.filter(|(beat, _)| {
            overrides.iter().all(|active| active.beat.as_ref() != Some(&beat.id))
                && beat.overrides.iter().any(|given| given.npc == *id)
        });
        let explain = |(beat, progress): (&crate::content::Beat, &crate::state::BeatState)| {
            let mut contender = self.contender(Source::Story, "beat", &beat.id, beat.span, None);
            if progress.fired_on.is_none() || beat.repeat {
                contender.failing =
                    failing(&beat.when, ConditionContext::of_town(content, state), &mut self.locator);
            }
            (contender.standing, contender.reason) = match progress.fired_on {
                Some(day) => (Standing::NoBlock, format!("it fired on day {day}, and its override is over")),
                None => (Standing::Unmet, "it has not fired".into()),
            };
            contender
        };
        waiting.map(explain).collect()
    }

    /// The block that a schedule has for this instant, which may be last night's, or tomorrow's if she has set off.
    fn instance_of(&self, schedule: &Arc<Schedule>) -> Option<BlockInstance> {
        let is_its = |instance: &BlockInstance| matches!(&instance.origin, Origin::Schedule(own) if Arc::ptr_eq(own, schedule));
        let due = || {
            // The schedules that are not partial cut each other's nights short.
            let counts = |other: &&Arc<Schedule>| match schedule.partial {
                true => Arc::ptr_eq(other, schedule),
                false => other.source == schedule.source && !other.partial,
            };
            let [today, yesterday] = [&self.picks.today, &self.picks.yesterday]
                .map(|all| Vec::from_iter(all.iter().filter(counts).cloned()));
            self.town.context().instance_due(&self.npc.with_slots(Vec::new()), [&today, &yesterday])
        };
        self.current.cloned().filter(is_its).or_else(due).filter(is_its)
    }

    fn schedule(&mut self, candidate: ScheduleCandidate) -> Contender {
        let (schedule, instance) = (candidate.schedule, self.instance_of(candidate.schedule));
        let mut contender =
            self.contender(schedule.source, candidate.kind(), &schedule.id, schedule.span, instance.as_ref());
        if self.picks.today.iter().any(|picked| Arc::ptr_eq(picked, schedule)) {
            return contender;
        } else if let Some(instance) = instance {
            contender.reason += match instance.day.cmp(&self.town.now().day()) {
                Ordering::Less => "; it runs on from yesterday",
                Ordering::Equal => "",
                Ordering::Greater => "; it applies tomorrow",
            };
            return contender;
        }
        let picked = self.picks.today.iter().find(|other| other.source == schedule.source && !other.partial);
        let scope = self.scope();
        let for_when = if candidate.shares_roll() { scope.with_shared_roll() } else { scope };
        let conditions = [(schedule.when.as_ref(), for_when), (candidate.who, scope)];
        let conditions =
            Vec::from_iter(conditions.into_iter().filter_map(|(condition, scope)| Some((condition?, scope))));
        let holds = conditions.iter().all(|(condition, scope)| condition.holds(scope));
        contender.failing = failing_together(&conditions, &mut self.locator);
        let listed = candidates(&self.town.content, self.npc).map(|other| other.schedule);
        let earlier = listed
            .take_while(|other| !Arc::ptr_eq(other, schedule))
            .find(|other| picked.is_some_and(|picked| Arc::ptr_eq(picked, other)));
        (contender.standing, contender.reason) = match earlier {
            _ if !holds => (Standing::Unmet, "its condition does not hold".into()),
            Some(earlier) => (Standing::NotFirst, format!("`{}` comes before it, and applies", earlier.id)),
            None => (Standing::Unmet, "it was judged at dawn, and did not apply then".into()),
        };
        contender
    }

    /// Describes a contender that applies. `instance` is its block for the present instant, if it has one.
    fn contender(
        &mut self,
        source: Source,
        kind: &'static str,
        id: &str,
        span: Span,
        instance: Option<&BlockInstance>,
    ) -> Contender {
        let (calendar, now) = (self.town.calendar(), self.town.now());
        let due = |instance: &BlockInstance| {
            let block = instance.block();
            let written = Moment::start_of_day(instance.day).plus_minutes(block.start.into());
            let is_timed = !matches!(&instance.origin, Origin::Override(active) if !active.what.daily);
            let moved = if is_timed && block.jitter > 0 && instance.start != written {
                format!(" (jitter moved it from {})", calendar.format_time(written))
            } else {
                String::new()
            };
            let start = calendar.format_time(instance.start);
            if is_timed {
                format!("block `{}`, due at {start}{moved}", block.id)
            } else {
                format!("due at {start}")
            }
        };
        let (standing, reason) = match (instance, self.current) {
            (None, _) => (Standing::NoBlock, "it applies, but has no block for this minute".into()),
            (Some(instance), Some(current)) if instance != current => {
                let winner = match &current.origin {
                    _ if !current.outranks(instance) && current.start > now => {
                        format!("the early start for `{}`", current.block().id)
                    }
                    _ if instance.block().timing == Timing::After && current.end() <= now => {
                        format!("the rest of the walk for `{}`", current.block().id)
                    }
                    Origin::Override(_) => format!("the {} override", current.source().name()),
                    Origin::Schedule(other) if other.source == source => {
                        format!("`{}`, which comes before it", other.id)
                    }
                    Origin::Schedule(_) => format!("the {} source", current.source().name()),
                };
                (Standing::Outranked, format!("{}, gives way to {winner}", due(instance)))
            }
            (Some(instance), _) if instance.start > now => {
                (Standing::Won, format!("{}; leaving early, to be there by then", due(instance)))
            }
            (Some(instance), _) => (Standing::Won, due(instance)),
        };
        let block_span = instance
            .filter(|_| span.file > 0)
            .map(|instance| instance.block().span)
            .filter(|span| span.file > 0);
        let (file, line, _) = self.locator.position(block_span.unwrap_or(span));
        let block = instance.map(|instance| instance.block().id.to_string());
        Contender {
            source,
            kind,
            id: id.into(),
            standing,
            reason,
            block,
            failing: Vec::new(),
            file: file.into(),
            line,
            mod_id: self.locator.mod_of(block_span.unwrap_or(span)).or(self.locator.mod_of(span)),
        }
    }
}
