//! Reading a packed day: all of it, or only the part that is asked for.

use std::sync::{Arc, OnceLock};

use super::packed::{NO_SPOT, NONE, PackTables, Packed, PackedStep, PackedTarget, StepForm, WalkSettings};
use crate::content::{Block, Place, Schedule};
use crate::plan::day::StepSummary;
use crate::plan::{Action, BlockProgress, Claim, Look, Picks, Plan, Pose, Request, SpotGrant, Step, Walk};
use crate::space::{RouteScope, Site};
use crate::state::{BlockInstance, Origin};
use crate::time::Moment;

static PLAIN: Look = Look::PLAIN;

#[derive(Clone, Copy)]
pub(crate) struct Unpacker<'a> {
    pub packed: &'a Packed,
    pub events: &'a [Arc<Schedule>],
}

/// Addresses one step of a packed day: the index of a packed step, and whether the stay after its walk is meant.
pub(crate) type StepIndex = (usize, bool);

impl<'a> Unpacker<'a> {
    pub fn plan(self) -> Plan {
        self.plan_from(0, self.claims())
    }

    /// Unpacks the steps from her last walk on, which are all that tomorrow needs.
    pub fn evening(self) -> Plan {
        let is_walk =
            |packed_step: &PackedStep| matches!(packed_step.form, StepForm::Walk | StepForm::WalkAndStay);
        let packed_steps = &self.packed.packed_steps;
        self.plan_from(packed_steps.iter().rposition(is_walk).unwrap_or(packed_steps.len() - 1), Vec::new())
    }

    fn plan_from(self, first: usize, claims: Vec<Claim>) -> Plan {
        let packed_steps = &self.packed.packed_steps;
        let mut steps = Vec::with_capacity(2 * (packed_steps.len() - first));
        for (index, packed_step) in packed_steps.iter().enumerate().skip(first) {
            steps.push(self.step((index, false)));
            steps.extend((packed_step.form == StepForm::WalkAndStay).then(|| self.step((index, true))));
        }
        Plan { steps, claims, picks: self.picks(), routing: self.packed.settings.0.clone() }
    }

    pub fn picks(self) -> Picks {
        let mut lists = self.packed.picks.split(|&index| index == NONE);
        let schedules =
            |list: &[u8]| list.iter().filter_map(|&index| self.tables().schedule(index).cloned()).collect();
        Picks::from_lists(std::array::from_fn(|_| schedules(lists.next().unwrap_or_default())))
    }

    pub fn claims(self) -> Vec<Claim> {
        let request = |place: &Arc<Place>| Request {
            place: place.clone(),
            out_of_reach: Vec::new(),
            nearest_first: Vec::new(),
        };
        let claims = self.packed.seats.iter().filter_map(|seat| {
            let (from, to) = (self.minute(seat.from), self.minute(seat.to));
            let holding =
                spot(seat.spot).map(|spot| SpotGrant { spot, from: self.minute(seat.held_from), to });
            Some(Claim {
                instance: self.instance(seat.aim)?,
                from,
                to,
                first_choice: request(self.place(seat.aim)?),
                fallback: self.tables().fallback(self.block(seat.aim)?).map(request),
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
    pub fn index_at(self, moment: Moment) -> StepIndex {
        let since_dawn = moment.0 - Moment::start_of_day(self.packed.day).0;
        let later = self.packed.packed_steps[1..].iter();
        let index = later.filter(|packed_step| i64::from(packed_step.start) <= since_dawn).count();
        let packed_step = &self.packed.packed_steps[index];
        let has_arrived = || {
            self.settings(packed_step)
                .1
                .covers(packed_step.length(), since_dawn - i64::from(packed_step.start))
        };
        (index, packed_step.form == StepForm::WalkAndStay && has_arrived())
    }

    /// When the step after this one begins.
    pub fn end(self, (index, has_arrived): StepIndex) -> Option<Moment> {
        if self.packed.packed_steps[index].form == StepForm::WalkAndStay && !has_arrived {
            return Some(self.start((index, true)));
        }
        (index + 1 < self.packed.packed_steps.len()).then(|| self.start((index + 1, false)))
    }

    pub fn start(self, (index, has_arrived): StepIndex) -> Moment {
        let packed_step = &self.packed.packed_steps[index];
        let walking =
            if has_arrived { self.settings(packed_step).1.time_for(packed_step.length()) } else { 0 };
        Moment::start_of_day(self.packed.day).plus_millis(packed_step.start.into()).plus_millis(walking)
    }

    pub fn step(self, at @ (index, has_arrived): StepIndex) -> Step {
        let packed_step = &self.packed.packed_steps[index];
        Step {
            start: self.start(at),
            action: match packed_step.form {
                _ if has_arrived => Action::Stay(packed_step.site.into(), Pose::Performing),
                StepForm::Absent => Action::Absent,
                StepForm::Stay(pose) => Action::Stay(packed_step.site.into(), pose),
                StepForm::Walk | StepForm::WalkAndStay => Action::Walk(Arc::new(self.walk(index))),
            },
            instance: self.instance(packed_step.aim),
            stage: if has_arrived { BlockProgress::Arrived } else { packed_step.stage },
            place: self.place(packed_step.aim).cloned(),
            spot: spot(packed_step.spot),
            turned_away: packed_step.turned_away,
            is_behind: false,
            round: None,
            look: self.look(at).clone(),
            look_unless_held: None,
        }
    }

    fn walk(self, index: usize) -> Walk {
        let packed_step = &self.packed.packed_steps[index];
        let (routing, speed) = self.settings(packed_step).clone();
        Walk {
            from: self.origin(index).into(),
            to: packed_step.site.into(),
            depart: self.start((index, false)),
            speed,
            routing,
            roam: RouteScope::Anywhere,
            length: packed_step.length(),
            journey: None,
            route: OnceLock::new(),
        }
    }

    pub fn summary(self, at @ (index, _): StepIndex) -> StepSummary<'a> {
        let packed_step = &self.packed.packed_steps[index];
        let schedule = self.tables().schedule(packed_step.aim.schedule);
        StepSummary {
            source: schedule.map(|schedule| schedule.source),
            schedule: schedule.map(|schedule| &schedule.id),
            block: self.block(packed_step.aim),
            activity: self.block(packed_step.aim).and_then(|block| block.activity.as_ref()),
            place: self.place(packed_step.aim),
            spot: spot(packed_step.spot),
            look: self.look(at),
            portal: None,
        }
    }

    /// Where a packed step's walk begins.
    pub fn origin(self, index: usize) -> Site {
        self.packed.packed_steps[..index].last().map_or(self.packed.origin, |before| before.site)
    }

    #[inline]
    pub fn settings(self, packed_step: &PackedStep) -> &'a WalkSettings {
        let extra = || self.packed.extras.as_ref()?.walk_settings.get(usize::from(packed_step.settings) - 1);
        (packed_step.settings > 0).then(extra).flatten().unwrap_or(&self.packed.settings)
    }

    pub fn look(self, (index, has_arrived): StepIndex) -> &'a Look {
        let number = usize::from(self.packed.packed_steps[index].looks[usize::from(has_arrived)]);
        number
            .checked_sub(1)
            .and_then(|index| self.packed.extras.as_ref()?.looks.get(index))
            .unwrap_or(&PLAIN)
    }

    fn instance(self, aim: PackedTarget) -> Option<BlockInstance> {
        Some(BlockInstance {
            origin: Origin::Schedule(self.tables().schedule(aim.schedule)?.clone()),
            index: aim.block.into(),
            day: self.packed.day.saturating_add_signed(aim.days_later.into()),
            start: self.minute(aim.due),
        })
    }

    fn block(self, aim: PackedTarget) -> Option<&'a Block> {
        self.tables().schedule(aim.schedule)?.blocks.get(usize::from(aim.block))
    }

    fn place(self, aim: PackedTarget) -> Option<&'a Arc<Place>> {
        self.tables().place(self.block(aim)?, aim.choice)
    }

    fn minute(self, minutes: i16) -> Moment {
        Moment::start_of_day(self.packed.day).plus_minutes(minutes.into())
    }

    fn tables(self) -> PackTables<'a> {
        PackTables { def: &self.packed.def, events: self.events }
    }
}

fn spot(packed: u16) -> Option<u32> {
    (packed != NO_SPOT).then_some(packed.into())
}
