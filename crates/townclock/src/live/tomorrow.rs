//! Tomorrow's days, compiled ahead of the rollover on a guess at the state in which it will dawn.
//!
//! The guess is checked against the real dawn. NPCs who differ are compiled again, and if anything differs
//! that concerns everyone, all are. So the days are always those that a plain rollover gives.

use std::collections::BTreeSet;

use super::Town;
use super::timetable::Timetable;
use crate::content::{FactId, Subject};
use crate::plan::{Compile, Context, Job, Plans, Start};
use crate::space::WorldId;
use crate::state::{Entity, EntityIx, State};
use crate::time::Moment;

/// How many game minutes before the rollover the work begins. Sooner, more of it would be undone by play.
const LEAD: i64 = 6 * 60;
/// How many NPCs are booked in one piece of work.
const BOOKINGS: usize = 16;

#[derive(Clone)]
pub(super) struct Tomorrow {
    /// The town as it was when the guess was made.
    seen: (State, Plans),
    dawn: State,
    plans: Plans,
    compile: Compile,
    /// Those who have been compiled, and are not yet in the two timetables.
    unbooked: Vec<EntityIx>,
    agenda: Timetable<Moment>,
    /// When each may first be in one of the `observed` worlds.
    appointments: Timetable<Moment>,
    observed: Vec<WorldId>,
}

impl Town {
    /// Does one piece of work for tomorrow. Says whether there was any.
    pub(super) fn plan_ahead(&mut self) -> bool {
        let rollover = self.now().next_rollover();
        if self.now() < rollover.plus_minutes(-LEAD)
            || rollover > Moment::LAST
            || self.state.staging.is_some()
        {
            return false;
        }
        let mut tomorrow = self.spare_time.tomorrow.take();
        let mut has_worked = tomorrow.as_mut().is_some_and(|tomorrow| tomorrow.proceed(self));
        if !has_worked && tomorrow.as_ref().is_none_or(|tomorrow| tomorrow.is_stale(self)) {
            (tomorrow, has_worked) = (Some(self.revise(tomorrow, self.guess_dawn())), true);
        }
        self.spare_time.tomorrow = tomorrow;
        has_worked
    }

    /// At the rollover, once the story has run: takes over the days compiled ahead, if there are any.
    pub(super) fn adopt_tomorrow(&mut self) -> bool {
        let tomorrow = self.spare_time.tomorrow.take();
        let Some(mut tomorrow) =
            tomorrow.filter(|tomorrow| self.is_alike_for_all(&tomorrow.dawn, &self.state))
        else {
            return false;
        };
        tomorrow.finish(self);
        let mut tomorrow = self.revise(Some(tomorrow), self.state.clone());
        tomorrow.finish(self);
        let Tomorrow { plans, agenda, appointments, .. } = *tomorrow;
        self.spare_time.litter.push(std::mem::replace(&mut self.plans, plans).into_litter());
        (self.agenda, self.watch.by_time) = (agenda, appointments);
        let dawn = Some(self.now());
        for ix in Vec::from_iter(self.watched()) {
            self.agenda.set(ix, dawn);
            if self.watch.has_puppet(ix) && !self.is_jumping {
                self.watch.by_time.set(ix, dawn);
                self.spare_time.route_later(ix);
            }
        }
        true
    }

    /// The state at the next rollover, if the host does nothing more.
    fn guess_dawn(&self) -> State {
        let mut town = self.with_no_days();
        let rollover = self.now().next_rollover();
        while town.now() < rollover {
            town.state.now = town.readers.next_story_time(town.now());
            town.expire_overrides();
            town.settle_by_the_clock(&mut Default::default());
        }
        town.forget_old_skips();
        town.state
    }

    /// Begins to compile whoever `old` lacks, or has otherwise than she would be in `dawn`. It must have no
    /// work left.
    fn revise(&mut self, old: Option<Box<Tomorrow>>, dawn: State) -> Box<Tomorrow> {
        let (seen, observed) = ((self.state.clone(), self.plans.clone()), self.observed_worlds().to_vec());
        let context = Context { state: &dawn, content: &self.content, router: &self.router };
        let is_npc = |ix: &EntityIx| dawn.entities.get(*ix).is_some_and(Entity::is_npc);
        let rollovers =
            |npcs: &mut dyn Iterator<Item = EntityIx>| npcs.map(|npc| (npc, Job::Rollover)).collect();
        match old {
            Some(mut old) if self.is_alike_for_all(&old.dawn, &dawn) => {
                let changed =
                    self.plans.differences(&old.seen.1).chain(dawn.entities.differences(&old.dawn.entities));
                let changed = BTreeSet::from_iter(changed);
                for &ix in &changed {
                    old.plans.copy_for_rollover(ix, &self.plans);
                    old.agenda.set(ix, None);
                    old.appointments.set(ix, None);
                }
                let jobs = rollovers(&mut changed.into_iter().filter(is_npc));
                let compile = Compile::new(&old.plans, context, jobs, Start::BeforeSteps);
                let unbooked =
                    if old.observed == observed { Vec::new() } else { dawn.entities.npcs().collect() };
                Box::new(Tomorrow { seen, dawn, compile, unbooked, observed, ..*old })
            }
            _ => {
                self.spare_time.litter.extend(old.map(|old| old.plans.into_litter()));
                let mut plans = self.plans.clone();
                plans.forget_claims();
                let compile =
                    Compile::new(&plans, context, rollovers(&mut dawn.entities.npcs()), Start::BeforeSteps);
                let (unbooked, agenda, appointments) = Default::default();
                Box::new(Tomorrow { seen, dawn, plans, compile, unbooked, agenda, appointments, observed })
            }
        }
    }

    /// Whether an NPC who is herself the same in both has the same day in both.
    fn is_alike_for_all(&self, one: &State, other: &State) -> bool {
        let is_read = |subject: Subject| self.readers.a_day_reads(&subject);
        let mut facts = (0..).zip(one.facts.iter().zip(&other.facts)).filter(|(_, (a, b))| a != b);
        let progress =
            |state: &State, beat: usize| (state.beats[beat].active, state.beats[beat].fired_on.is_some());
        let is_field_read = |ix: EntityIx| {
            let both = [one, other].map(|state| state.entities.get(ix));
            let [before, after] = both.map(|entity| entity.map(|entity| (entity.id(), &entity.fields)));
            before != after && both.into_iter().flatten().flat_map(Entity::field_subjects).any(is_read)
        };
        (one.now, one.seed, &one.blocked) == (other.now, other.seed, &other.blocked)
            && !facts.any(|(fact, _)| is_read(Subject::Fact(FactId(fact))))
            && (0..one.beats.len()).all(|beat| progress(one, beat) == progress(other, beat))
            && !one.entities.differences(&other.entities).any(is_field_read)
    }

    /// None in a jump, which looks at everyone when it ends.
    fn observed_worlds(&self) -> &[WorldId] {
        if self.is_jumping { &[] } else { self.watch.worlds() }
    }
}

impl Tomorrow {
    fn is_stale(&self, town: &Town) -> bool {
        let ((state, plans), now) = (&self.seen, &town.state);
        // A thing that has only been moved makes no difference to anyone's day.
        let matters = |ix: EntityIx| match (state.entities.get(ix), now.entities.get(ix)) {
            (Some(before), Some(after)) => after.is_npc() || before.fields != after.fields,
            _ => true,
        };
        (&state.facts, &state.beats, &state.blocked) != (&now.facts, &now.beats, &now.blocked)
            || self.observed != town.observed_worlds()
            || town.plans.differences(plans).next().is_some()
            || now.entities.differences(&state.entities).any(matters)
    }

    fn finish(&mut self, town: &Town) {
        let context = Context { state: &self.dawn, ..town.context() };
        self.compile.finish(&mut self.plans, context, town.threads);
        while self.proceed(town) {}
    }

    fn proceed(&mut self, town: &Town) -> bool {
        let (context, dawn) = (Context { state: &self.dawn, ..town.context() }, self.dawn.now);
        if self.compile.proceed(&mut self.plans, context, 1, 1) {
            return true;
        }
        self.unbooked.extend(self.compile.take_laid().into_iter().map(|(npc, _)| npc));
        let has_work = !self.unbooked.is_empty();
        for npc in self.unbooked.drain(self.unbooked.len().saturating_sub(BOOKINGS)..) {
            let Some(day) = self.plans.day(npc) else { continue };
            self.agenda.set(npc, day.next_heard(dawn.plus_millis(-1), false));
            self.appointments.set(npc, day.first_in(context, &self.observed, dawn));
        }
        has_work
    }
}
