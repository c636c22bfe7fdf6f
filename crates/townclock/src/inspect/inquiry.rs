//! Working out why an NPC does what she does.

use std::sync::Arc;

use super::failing::{failing, failing_together};
use super::why::{Contender, ShutPortal, Standing, Why};
use crate::Error;
use crate::content::{Schedule, Source};
use crate::live::Town;
use crate::plan::{Candidate, Picks, candidates};
use crate::state::{Duty, Entity, EntityIx, Order, Origin, Situation};
use crate::text::{Locator, Span};
use crate::time::Moment;

/// What explains one NPC's slots.
struct Inquiry<'a> {
    town: &'a Town,
    npc: &'a Entity,
    picks: &'a Picks,
    current: Option<&'a Duty>,
    locator: Locator<'a>,
}

impl Town {
    /// Why an NPC is doing what she is now: what each of her five slots holds, which won, and why the rest lost.
    ///
    /// # Errors
    /// If she is unknown.
    pub fn why(&self, npc: &str) -> Result<Why, Error> {
        let ix = self.state.entities.npc_named(npc)?;
        let (entity, current) = (&self.state.entities[ix], self.current_duty(ix));
        let locator = self.content.sources.locator();
        let mut inquiry = Inquiry { town: self, npc: entity, picks: &self.plans[ix].picks, current, locator };
        let contenders = Source::ALL.into_iter().flat_map(|source| inquiry.slot(source)).collect();
        let shut_portals = self.doors_in_her_way(ix).into_iter().filter_map(|portal| {
            let door = &self.content.doors[portal.0 as usize];
            let situation = inquiry.situation().with_town_luck();
            let failing = failing(door.when.as_ref()?, situation, &mut inquiry.locator);
            Some(ShutPortal { id: door.id.to_string(), failing })
        });
        Ok(Why {
            npc: npc.into(),
            time: self.now(),
            summary: self.summary(ix),
            source: current.map(Duty::source),
            contenders,
            seat: self.seat(ix),
            walk: self.latest_walk(ix),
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

    fn summary(&self, npc: EntityIx) -> String {
        use crate::State::{Absent, Blocked, Idle, Interrupted, Performing, Walking};
        let status = self.status_of(npc);
        let here = self.plans[npc].step_at(self.now());
        let here =
            self.context().position(here, self.now()).map(|at| self.content.label(&at)).unwrap_or_default();
        let doing = match (status.state, status.place) {
            (Walking, Some(place)) => format!("walking to {place}"),
            (Walking, None) => "finishing a walk".into(),
            (Performing, place) => format!("at {}", place.unwrap_or(&here)),
            (Idle, _) => format!("idle at {here}"),
            (Blocked, place) => format!("stuck at {here}, with no way to {}", place.unwrap_or_default()),
            (Interrupted, _) => {
                let holds = self.state.entities[npc].holds.iter().flat_map(|holds| &holds.names);
                format!("held at {here} by `{}`", holds.map(|name| &**name).collect::<Vec<_>>().join("`, `"))
            }
            (Absent, _) => "in no world".into(),
        };
        match status.block.zip(status.source) {
            Some((block, source)) => {
                let activity = status.activity.filter(|&activity| activity != block);
                let activity = activity.map(|activity| format!(" ({activity})")).unwrap_or_default();
                let what = match self.current_duty(npc) {
                    Some(Duty { origin: Origin::Order(_), .. }) if block == "override" => {
                        format!("a {} override", source.name())
                    }
                    _ => format!("{} block `{block}`", source.name()),
                };
                format!("{} is {doing}, for {what}{activity}", status.name)
            }
            None => format!("{} is {doing}, since no block covers this minute", status.name),
        }
    }
}

impl<'a> Inquiry<'a> {
    fn situation(&self) -> Situation<'a> {
        Situation::of_npc(&self.town.content, &self.town.state, self.npc)
    }

    fn slot(&mut self, source: Source) -> Vec<Contender> {
        let mut contenders = Vec::from_iter(self.npc.slot(source).map(|order| self.order(order)));
        if source == Source::Story {
            contenders.extend(self.waiting_beats());
        }
        if let Some(index) = Source::AUTHORED.iter().position(|&authored| authored == source) {
            let mut only = Picks::default();
            only.today[index].clone_from(&self.picks.today[index]);
            only.yesterday[index].clone_from(&self.picks.yesterday[index]);
            let due = self.town.context().duty_due(&self.npc.with_slots(Vec::new()), &only);
            let duty = self
                .current
                .filter(|duty| duty.source() == source && matches!(duty.origin, Origin::Schedule(_)));
            let listed = candidates(&self.town.content, self.npc).filter(|one| one.schedule.source == source);
            contenders.extend(
                listed.map(|one| self.schedule(one, only.today[index].as_ref(), duty.or(due.as_ref()))),
            );
        }
        contenders
    }

    fn order(&mut self, order: &Arc<Order>) -> Contender {
        let (town, alone) = (self.town, self.npc.with_slots(vec![order.clone()]));
        let is_its = |duty: &&Duty| matches!(&duty.origin, Origin::Order(own) if own.serial == order.serial);
        let duty = self
            .current
            .filter(is_its)
            .cloned()
            .or_else(|| town.context().duty_due(&alone, &Picks::default()));
        let (kind, id) =
            order.beat.as_ref().map_or(("override", &order.what.blocks[0].id), |beat| ("beat", beat));
        let span = town
            .content
            .beat_ids
            .get(id)
            .filter(|_| order.beat.is_some())
            .map(|beat| town.content.story[beat.0 as usize].span);
        let mut contender = self.contender(order.source, kind, id, span.unwrap_or_default(), duty.as_ref());
        let when = |moment: Moment| match town.calendar().format_time(moment) {
            time if moment.day() == town.now().day() => time,
            time => format!("{time} on day {}", moment.day()),
        };
        if order.from > town.now() {
            contender.reason = format!("it begins at {}", when(order.from));
        } else if order.until != Moment::NEVER {
            contender.reason += &format!("; it lasts until {}", when(order.until));
        }
        contender
    }

    /// The beats that have an override for her, but not in her slot.
    fn waiting_beats(&mut self) -> Vec<Contender> {
        let (content, state) = (&self.town.content, &self.town.state);
        let (id, holder) =
            (self.npc.id(), self.npc.slot(Source::Story).and_then(|order| order.beat.as_ref()));
        let beats = content.story.iter().zip(&state.beats);
        let waiting = beats.filter(|(beat, _)| {
            Some(&beat.id) != holder && beat.overrides.iter().any(|given| given.npc == *id)
        });
        let explain = |(beat, progress): (&crate::content::Beat, &crate::state::BeatState)| {
            let mut contender = self.contender(Source::Story, "beat", &beat.id, beat.span, None);
            if progress.fired_on.is_none() || beat.repeat {
                contender.failing =
                    failing(&beat.when, Situation::of_town(content, state), &mut self.locator);
            }
            (contender.standing, contender.reason) = match progress.fired_on {
                Some(day) => (
                    Standing::NoBlock,
                    format!("it fired on day {day}, and its override is over or was replaced"),
                ),
                None => (Standing::Unmet, "it has not fired".into()),
            };
            contender
        };
        waiting.map(explain).collect()
    }

    /// `duty` is what its source has for this instant, which may be left from last night's schedule.
    fn schedule(
        &mut self,
        candidate: Candidate,
        picked: Option<&Arc<Schedule>>,
        duty: Option<&Duty>,
    ) -> Contender {
        let schedule = candidate.schedule;
        let duty =
            duty.filter(|duty| matches!(&duty.origin, Origin::Schedule(own) if Arc::ptr_eq(own, schedule)));
        let kind = if candidate.is_event { "event" } else { "schedule" };
        let mut contender = self.contender(schedule.source, kind, &schedule.id, schedule.span, duty);
        if picked.is_some_and(|picked| Arc::ptr_eq(picked, schedule)) {
            return contender;
        } else if let Some(duty) = duty {
            contender.reason +=
                if duty.day < self.town.now().day() { "; it runs on from yesterday" } else { "" };
            return contender;
        }
        let situation = self.situation();
        let for_when = if candidate.is_event { situation.with_town_luck() } else { situation };
        let conditions = [(schedule.when.as_ref(), for_when), (candidate.who, situation)];
        let conditions = Vec::from_iter(
            conditions.into_iter().filter_map(|(condition, situation)| Some((condition?, situation))),
        );
        let holds = conditions.iter().all(|(condition, situation)| condition.holds(situation));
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

    /// As one that applies, with this duty for the present instant.
    fn contender(
        &mut self,
        source: Source,
        kind: &'static str,
        id: &str,
        span: Span,
        duty: Option<&Duty>,
    ) -> Contender {
        let (calendar, now) = (self.town.calendar(), self.town.now());
        let due = |duty: &Duty| {
            let block = duty.block();
            let written = Moment::start_of_day(duty.day).plus_minutes(block.start.into());
            let is_timed = !matches!(&duty.origin, Origin::Order(order) if !order.what.daily);
            let moved = if is_timed && block.jitter > 0 && duty.start != written {
                format!(" (jitter moved it from {})", calendar.format_time(written))
            } else {
                String::new()
            };
            let start = calendar.format_time(duty.start);
            if is_timed {
                format!("block `{}`, due at {start}{moved}", block.id)
            } else {
                format!("due at {start}")
            }
        };
        let (standing, reason) = match (duty, self.current) {
            (None, _) => (Standing::NoBlock, "it applies, but has no block for this minute".into()),
            (Some(duty), Some(current)) if duty != current => {
                let winner = match &current.origin {
                    _ if !current.outranks(duty) && current.start > now => {
                        format!("the early start for `{}`", current.block().id)
                    }
                    Origin::Order(_) => format!("the {} override", current.source().name()),
                    Origin::Schedule(_) => format!("the {} source", current.source().name()),
                };
                (Standing::Outranked, format!("{}, gives way to {winner}", due(duty)))
            }
            (Some(duty), _) if duty.start > now => {
                (Standing::Won, format!("{}; leaving early, to be there by then", due(duty)))
            }
            (Some(duty), _) => (Standing::Won, due(duty)),
        };
        let block_span =
            duty.filter(|_| span.file > 0).map(|duty| duty.block().span).filter(|span| span.file > 0);
        let (file, line, _) = self.locator.position(block_span.unwrap_or(span));
        let block = duty.map(|duty| duty.block().id.to_string());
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
        }
    }
}
