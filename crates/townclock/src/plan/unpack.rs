//! Reading a packed day: all of it, or only the part that is asked for.

use std::sync::{Arc, OnceLock};

use super::day::Glimpse;
use super::packed::{Aim, Form, Gait, Lexicon, NO_SPOT, Packed, Visit};
use super::{Action, Claim, Holding, Look, Picks, Plan, Pose, Request, Stage, Step, Walk};
use crate::content::{Block, Place, Schedule};
use crate::space::{Roam, Site};
use crate::state::{Duty, Origin};
use crate::time::Moment;

static PLAIN: Look = Look::PLAIN;

#[derive(Clone, Copy)]
pub(crate) struct Unpacker<'a> {
    pub(super) packed: &'a Packed,
    pub(super) events: &'a [Arc<Schedule>],
}

/// One step of a packed day: a visit, and whether it is the stay that follows its walk.
pub(super) type Half = (usize, bool);

impl<'a> Unpacker<'a> {
    pub(super) fn plan(self) -> Plan {
        self.plan_from(0, self.claims())
    }

    /// As much of the day as a rollover keeps.
    pub(super) fn evening(self) -> Plan {
        let is_walk = |visit: &Visit| matches!(visit.form, Form::Walk | Form::WalkAndStay);
        let visits = &self.packed.visits;
        self.plan_from(visits.iter().rposition(is_walk).unwrap_or(visits.len() - 1), Vec::new())
    }

    fn plan_from(self, first: usize, claims: Vec<Claim>) -> Plan {
        let visits = &self.packed.visits;
        let mut steps = Vec::with_capacity(2 * (visits.len() - first));
        for (index, visit) in visits.iter().enumerate().skip(first) {
            steps.push(self.step((index, false)));
            steps.extend((visit.form == Form::WalkAndStay).then(|| self.step((index, true))));
        }
        Plan { steps, claims, picks: self.picks(), ways: self.packed.gait.0.clone() }
    }

    pub(super) fn picks(self) -> Picks {
        let [today, yesterday, at_dawn] =
            self.packed.picks.map(|picked| picked.map(|index| self.lexicon().schedule(index).cloned()));
        Picks { today, yesterday, at_dawn }
    }

    pub(super) fn claims(self) -> Vec<Claim> {
        let request = |place: &Arc<Place>| Request { place: place.clone(), out_of_reach: Vec::new() };
        let claims = self.packed.seats.iter().filter_map(|seat| {
            let (from, to) = (self.minute(seat.from), self.minute(seat.to));
            let holding = spot(seat.spot).map(|spot| Holding { spot, from: self.minute(seat.held_from), to });
            Some(Claim {
                duty: self.duty(seat.aim)?,
                from,
                to,
                wish: request(self.place(seat.aim)?),
                fallback: self.lexicon().fallback(self.block(seat.aim)?).map(request),
                holdings: holding.into_iter().collect(),
                spare: spot(seat.spare),
            })
        });
        let mut all = Vec::with_capacity(self.packed.seats.len());
        all.extend(claims);
        all
    }

    /// The step in force at `moment`.
    #[inline]
    pub(super) fn half_at(self, moment: Moment) -> Half {
        let since_dawn = moment.0 - Moment::start_of_day(self.packed.day).0;
        let later = self.packed.visits[1..].iter();
        let index = later.filter(|visit| i64::from(visit.start) <= since_dawn).count();
        let visit = &self.packed.visits[index];
        let has_arrived = || self.gait(visit).1.covers(visit.length(), since_dawn - i64::from(visit.start));
        (index, visit.form == Form::WalkAndStay && has_arrived())
    }

    /// When the step after this one begins.
    pub(super) fn end(self, (index, has_arrived): Half) -> Option<Moment> {
        if self.packed.visits[index].form == Form::WalkAndStay && !has_arrived {
            return Some(self.start((index, true)));
        }
        (index + 1 < self.packed.visits.len()).then(|| self.start((index + 1, false)))
    }

    pub(super) fn start(self, (index, has_arrived): Half) -> Moment {
        let visit = &self.packed.visits[index];
        let walking = if has_arrived { self.gait(visit).1.time_for(visit.length()) } else { 0 };
        Moment::start_of_day(self.packed.day).plus_millis(visit.start.into()).plus_millis(walking)
    }

    pub(super) fn step(self, half @ (index, has_arrived): Half) -> Step {
        let visit = &self.packed.visits[index];
        Step {
            start: self.start(half),
            action: match visit.form {
                _ if has_arrived => Action::Stay(visit.site.into(), Pose::Performing),
                Form::Absent => Action::Absent,
                Form::Stay(pose) => Action::Stay(visit.site.into(), pose),
                Form::Walk | Form::WalkAndStay => Action::Walk(Arc::new(self.walk(index))),
            },
            duty: self.duty(visit.aim),
            stage: if has_arrived { Stage::Arrived } else { visit.stage },
            place: self.place(visit.aim).cloned(),
            spot: spot(visit.spot),
            turned_away: visit.turned_away,
            round: None,
            look: self.look(half).clone(),
        }
    }

    fn walk(self, index: usize) -> Walk {
        let visit = &self.packed.visits[index];
        let (ways, speed) = self.gait(visit).clone();
        Walk {
            from: self.origin(index).into(),
            to: visit.site.into(),
            depart: self.start((index, false)),
            speed,
            ways,
            roam: Roam::Anywhere,
            length: visit.length(),
            route: OnceLock::new(),
        }
    }

    pub(super) fn glimpse(self, half @ (index, _): Half) -> Glimpse<'a> {
        let visit = &self.packed.visits[index];
        let schedule = self.lexicon().schedule(visit.aim.schedule);
        Glimpse {
            source: schedule.map(|schedule| schedule.source),
            schedule: schedule.map(|schedule| &schedule.id),
            block: self.block(visit.aim),
            place: self.place(visit.aim),
            spot: spot(visit.spot),
            look: self.look(half),
        }
    }

    /// Where a visit's walk begins.
    pub(super) fn origin(self, index: usize) -> Site {
        self.packed.visits[..index].last().map_or(self.packed.origin, |before| before.site)
    }

    #[inline]
    pub(super) fn gait(self, visit: &Visit) -> &'a Gait {
        let extra = || self.packed.extras.as_ref()?.gaits.get(usize::from(visit.gait) - 1);
        (visit.gait > 0).then(extra).flatten().unwrap_or(&self.packed.gait)
    }

    fn look(self, (index, has_arrived): Half) -> &'a Look {
        let number = usize::from(self.packed.visits[index].looks[usize::from(has_arrived)]);
        number
            .checked_sub(1)
            .and_then(|index| self.packed.extras.as_ref()?.looks.get(index))
            .unwrap_or(&PLAIN)
    }

    fn duty(self, aim: Aim) -> Option<Duty> {
        Some(Duty {
            origin: Origin::Schedule(self.lexicon().schedule(aim.schedule)?.clone()),
            index: aim.block.into(),
            day: self.packed.day - u32::from(aim.days_ago),
            start: self.minute(aim.due),
        })
    }

    fn block(self, aim: Aim) -> Option<&'a Block> {
        self.lexicon().schedule(aim.schedule)?.blocks.get(usize::from(aim.block))
    }

    fn place(self, aim: Aim) -> Option<&'a Arc<Place>> {
        self.lexicon().place(self.block(aim)?, aim.choice)
    }

    fn minute(self, minutes: i16) -> Moment {
        Moment::start_of_day(self.packed.day).plus_minutes(minutes.into())
    }

    fn lexicon(self) -> Lexicon<'a> {
        Lexicon { def: &self.packed.def, events: self.events }
    }
}

fn spot(packed: u16) -> Option<u32> {
    (packed != NO_SPOT).then_some(packed.into())
}
