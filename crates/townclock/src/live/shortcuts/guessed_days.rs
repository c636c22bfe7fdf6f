//! Tomorrow's days, compiled ahead of the rollover on a guess at the state in which it will dawn.
//!
//! The guess is checked against the real dawn. NPCs who differ are compiled again, and if anything differs that
//! concerns everyone, all are. So the days are always those that a plain rollover gives.

use std::collections::BTreeSet;

use crate::live::Town;
use crate::live::queue::EntityQueue;
use crate::live::replan::Jobs;
use crate::plan::{Compile, Context, Job, Plans, Start};
use crate::space::WorldId;
use crate::state::{Entity, EntityIx, GameState};
use crate::time::Moment;

/// How many game minutes before the rollover the work begins. Sooner, more of it would be undone by play.
const HEAD_START: i64 = 6 * 60;
/// How many NPCs are put in the queues in one piece of work.
const QUEUE_BATCH: usize = 16;

#[derive(Clone)]
pub(crate) struct GuessedDays {
    /// The town as it was when the guess was made.
    seen: (GameState, Plans),
    dawn: GameState,
    plans: Plans,
    compile: Compile,
    /// The NPCs who have been compiled, and are not yet in `agenda` and `appointments`.
    not_yet_queued: Vec<EntityIx>,
    agenda: EntityQueue<Moment>,
    /// When each may first be in one of the `observed` worlds.
    appointments: EntityQueue<Moment>,
    observed: Vec<WorldId>,
    /// Whether some days were compiled again after the rest.
    is_revised: bool,
    /// Whether any of its compiles had to settle seats more than once.
    was_corrected: bool,
}

impl Town {
    /// Does one piece of work for tomorrow. Says whether there was any.
    pub(super) fn plan_ahead(&mut self) -> bool {
        let rollover = self.now().next_rollover();
        if self.now() < rollover.plus_minutes(-HEAD_START)
            || rollover > Moment::LAST
            || !self.state.may_guess_days()
            || !self.plans.takes_shortcuts
        {
            return false;
        }
        let mut tomorrow = self.shortcuts.spare_time.tomorrow.take();
        let mut has_worked = tomorrow.as_mut().is_some_and(|tomorrow| tomorrow.proceed(self));
        if !has_worked && tomorrow.as_ref().is_none_or(|tomorrow| tomorrow.is_stale(self)) {
            (tomorrow, has_worked) = (Some(revise(self, tomorrow, guess_dawn(self))), true);
        }
        self.shortcuts.spare_time.tomorrow = tomorrow;
        has_worked
    }

    /// Takes over the days that were compiled ahead, and returns whether it could. It is called at the rollover,
    /// after the story has run.
    pub(in crate::live) fn adopt_tomorrow(&mut self) -> bool {
        let tomorrow = self.shortcuts.spare_time.tomorrow.take();
        let Some(mut tomorrow) =
            tomorrow.filter(|tomorrow| is_alike_for_all(self, &tomorrow.dawn, &self.state))
        else {
            return false;
        };
        tomorrow.finish(self);
        let mut tomorrow = revise(self, Some(tomorrow), self.state.clone());
        tomorrow.finish(self);
        // Seats that were settled twice may depend on who was compiled together, which a revision changes.
        if tomorrow.is_revised && tomorrow.was_corrected {
            return false;
        }
        let GuessedDays { plans, agenda, appointments, .. } = *tomorrow;
        self.shortcuts
            .spare_time
            .drop_queue
            .push(std::mem::replace(&mut self.plans, plans).into_drop_queue());
        (self.clock.agenda, self.presence.by_time) = (agenda, appointments);
        self.shortcuts.taken.guessed_days += 1;
        let dawn = Some(self.now());
        for ix in Vec::from_iter(self.watched()) {
            self.clock.agenda.set(ix, dawn);
            if self.presence.has_puppet(ix) && !self.clock.is_jumping {
                self.presence.by_time.set(ix, dawn);
                self.shortcuts.spare_time.route_later(ix);
            }
        }
        true
    }
}

/// The state at the next rollover, if the host does nothing more.
fn guess_dawn(town: &Town) -> GameState {
    let mut copy = town.with_no_days();
    let rollover = town.now().next_rollover();
    while copy.now() < rollover {
        let story = copy.dependencies.next_story_time(copy.now());
        copy.state.now = copy.clock.deadlines.next().map_or(story, |deadline| deadline.min(story));
        copy.meet_deadlines(&mut Jobs::new());
        if copy.now() == rollover {
            copy.forget_old_instances();
        }
        if copy.dependencies.is_story_due(&copy.content, &copy.state) {
            copy.settle_by_the_clock(&mut Jobs::new());
        }
    }
    copy.state
}

/// Starts a compile for the state `dawn`. If `old` still holds for the town as a whole, only the NPCs who differ
/// from it are compiled. `old` must have no work left.
fn revise(town: &mut Town, old: Option<Box<GuessedDays>>, dawn: GameState) -> Box<GuessedDays> {
    let (seen, observed) = ((town.state.clone(), town.plans.clone()), observed_worlds(town).to_vec());

    let is_npc = |ix: &EntityIx| dawn.entities.get(*ix).is_some_and(Entity::is_npc);
    let rollovers = |npcs: &mut dyn Iterator<Item = EntityIx>| npcs.map(|npc| (npc, Job::Rollover)).collect();
    match old {
        Some(mut old) if is_alike_for_all(town, &old.dawn, &dawn) => {
            let changed =
                town.plans.differences(&old.seen.1).chain(dawn.entities.differences(&old.dawn.entities));
            let (mut left, mut changed) = (Vec::from_iter(changed), BTreeSet::new());
            while let Some(ix) = left.pop() {
                // It may be gone from the new dawn, or have changed hands.
                let states = [&old.dawn, &dawn]
                    .into_iter()
                    .filter(|_| old.plans.has_escorts() && !changed.contains(&ix));
                left.extend(
                    states.flat_map(|state| old.plans.escorts_of(Context { state, ..town.context() }, ix)),
                );
                changed.insert(ix);
            }
            for &ix in &changed {
                old.plans.copy_for_rollover(ix, &town.plans);
                old.agenda.set(ix, None);
                old.appointments.set(ix, None);
            }
            old.is_revised |= changed.iter().any(|&ix| old.seen.1.day(ix).is_some() || is_npc(&ix));
            let jobs = rollovers(&mut changed.into_iter().filter(is_npc));
            let compile = Compile::new(jobs, Start::BeforeSteps);
            let not_yet_queued =
                if old.observed == observed { Vec::new() } else { dawn.entities.npcs().collect() };
            Box::new(GuessedDays { seen, dawn, compile, not_yet_queued, observed, ..*old })
        }
        _ => {
            town.shortcuts.spare_time.drop_queue.extend(old.map(|old| old.plans.into_drop_queue()));
            let mut plans = town.plans.clone();
            plans.forget_claims();
            let compile = Compile::new(rollovers(&mut dawn.entities.npcs()), Start::BeforeSteps);
            let (not_yet_queued, agenda, appointments, is_revised, was_corrected) = Default::default();
            Box::new(GuessedDays {
                seen,
                dawn,
                plans,
                compile,
                not_yet_queued,
                agenda,
                appointments,
                observed,
                is_revised,
                was_corrected,
            })
        }
    }
}

/// Whether an NPC who is herself the same in both has the same day in both.
fn is_alike_for_all(town: &Town, one: &GameState, other: &GameState) -> bool {
    one.gives_same_days(other, |subject| town.dependencies.a_day_reads(subject))
}

/// Returns the observed worlds, or none in a jump, which looks at everyone when it ends.
fn observed_worlds(town: &Town) -> &[WorldId] {
    if town.clock.is_jumping { &[] } else { town.presence.worlds() }
}

impl GuessedDays {
    fn is_stale(&self, town: &Town) -> bool {
        let (state, plans) = &self.seen;
        town.state.may_change_tomorrow(state)
            || self.observed != observed_worlds(town)
            || town.plans.differences(plans).next().is_some()
    }

    fn finish(&mut self, town: &Town) {
        let context = Context { state: &self.dawn, ..town.context() };
        self.compile.finish(&mut self.plans, context, town.options.threads);
        while self.proceed(town) {}
    }

    fn proceed(&mut self, town: &Town) -> bool {
        let (context, dawn) = (Context { state: &self.dawn, ..town.context() }, self.dawn.now);
        if self.compile.proceed(&mut self.plans, context, 1, 1) {
            return true;
        }
        self.was_corrected |= self.compile.was_corrected();
        self.not_yet_queued.extend(self.compile.take_laid().into_iter().map(|(npc, _)| npc));
        let has_work = !self.not_yet_queued.is_empty();
        for npc in self.not_yet_queued.drain(self.not_yet_queued.len().saturating_sub(QUEUE_BATCH)..) {
            let Some(day) = self.plans.day(npc) else { continue };
            self.agenda.set(npc, day.next_heard(dawn.plus_millis(-1), false));
            self.appointments.set(npc, day.first_in(context, &self.observed, dawn));
        }
        has_work
    }
}
