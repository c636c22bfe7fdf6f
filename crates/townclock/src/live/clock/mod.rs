//! Moving the clock. It goes from one instant at which something happens straight to the next.

pub(super) mod new_days;

use std::collections::BTreeSet;

use super::queue::EntityQueue;
use super::replan::Jobs;
use super::{EventKind, Town};
use crate::text::Name;

use crate::plan::{Job, Start};
use crate::state::{BlockInstance, EntityIx, GameState, Origin, StoryOutcome};
use crate::time::Moment;
use crate::{Error, ErrorKind};

/// When the clock must next stop, and what it reports on the way. The present moment is part of the saved state.
#[derive(Clone, Default)]
pub(super) struct Clock {
    /// When each NPC next has something to report.
    pub agenda: EntityQueue<Moment>,
    /// When each NPC's overrides next begin or end, or a hold of hers runs out.
    pub deadlines: EntityQueue<Moment>,
    /// When the answer may next change for each NPC whom a `where` test asks after.
    pub where_checks: EntityQueue<Moment>,
    /// The entities that those tests must ask after before this instant is over.
    pub moved: BTreeSet<Name>,
    /// In a jump, which reports only the story and effects.
    pub is_jumping: bool,
    pub(super) reports_days: bool,
}

impl Clock {
    /// Queues every entity's next deadline. The agenda is left empty, for whoever looks at the days to fill.
    pub fn reset(&mut self, state: &GameState) {
        (self.agenda, self.deadlines, self.where_checks) = Default::default();
        for (ix, entity) in state.entities.iter() {
            self.deadlines.set(ix, entity.next_deadline(state.now));
        }
    }

    /// A copy that meets the same deadlines, and reports no steps.
    pub fn for_looking_ahead(&self) -> Self {
        Self { deadlines: self.deadlines.clone(), is_jumping: true, ..Self::default() }
    }

    fn next_stop(&self) -> Option<Moment> {
        [&self.deadlines, &self.agenda, &self.where_checks].into_iter().filter_map(EntityQueue::next).min()
    }
}

pub(crate) fn advance(town: &mut Town, to: Moment) -> Result<(), Error> {
    town.check_moment(to)?;
    let (day, first_event) = (town.now().day(), town.events.len());
    town.run_to(to);
    town.report_days_after(day, first_event);
    town.shortcuts.spare_time.note_advance();

    Ok(())
}

pub(crate) fn jump(town: &mut Town, to: Moment) -> Result<(), Error> {
    town.check_moment(to)?;
    let (day, first_event) = (town.now().day(), town.events.len());
    town.clock.is_jumping = true;
    town.presence.forget_appointments();
    town.pass_quiet_days(to);
    town.run_to(to);
    town.clock.is_jumping = false;
    town.report_days_after(day, first_event);
    town.look_at_everyone();
    town.catch_up();
    Ok(())
}

impl Town {
    /// Refuses a moment that the clock cannot reach.
    pub(crate) fn check_moment(&self, moment: Moment) -> Result<(), Error> {
        let calendar = self.calendar();
        if moment < self.now() {
            let name = if moment < Moment::START {
                "a moment before day 1".into()
            } else {
                calendar.format_moment(moment)
            };
            let message = format!("{name} is in the past: it is now {}", calendar.format_moment(self.now()));
            return Err(Error::new(ErrorKind::Past, message));
        }
        if moment > Moment::LAST {
            return Err(Error::bad_value(format!(
                "that moment is after the last day, {}",
                Moment::LAST.day()
            )));
        }
        Ok(())
    }

    pub(super) fn run_to(&mut self, target: Moment) {
        loop {
            let now = self.now();
            let scripted = self.state.scenario.as_ref().and_then(|scenario| scenario.next_change(now));
            let story = self.dependencies.next_story_time(now).min(scripted.unwrap_or(Moment::NEVER));

            let next = [self.clock.next_stop(), self.presence.next_appointment()]
                .into_iter()
                .flatten()
                .fold(story, Moment::min);
            if next > target {
                break;
            }
            self.state.now = next;
            let mut jobs = Jobs::new();
            self.meet_deadlines(&mut jobs);
            if next == now.next_rollover() {
                self.on_budget(roll_over);
                continue;
            }
            if Some(next) == scripted
                || next == story && self.dependencies.is_story_due(&self.content, &self.state)
            {
                self.run_story_by_the_clock(&mut jobs);
            }
            self.compile_and_play(jobs, Start::BeforeSteps);
        }
        self.state.now = target;
    }

    /// Begins and ends the overrides, and ends the holds, whose time has come.
    pub(super) fn meet_deadlines(&mut self, jobs: &mut Jobs) {
        for npc in Vec::from_iter(self.clock.deadlines.take_due(self.state.now)) {
            self.turn_slots(npc);
            self.expire_holds(npc, jobs);
            self.note_deadline(npc);
            // An override may have been her only reason to look at tomorrow.
            if self.state.now != Moment::start_of_day(self.state.now.day()) && self.picks_have_lapsed(npc) {
                jobs.entry(npc).or_default();
            }
        }
    }

    pub(super) fn note_deadline(&mut self, npc: EntityIx) {
        self.clock.deadlines.set(npc, self.state.entities[npc].next_deadline(self.now()));
    }

    /// Forgets the skips and the effects of blocks that she can neither be in nor come back to, and yesterday's history.
    pub(super) fn forget_old_instances(&mut self) {
        let (now, entities) = (self.now(), &mut self.state.entities);
        let with_any = entities
            .iter()
            .filter(|(_, npc)| !npc.skipped.is_empty() || !npc.delivered.is_empty() || npc.history.is_some());
        for ix in Vec::from_iter(with_any.map(|(ix, _)| ix)) {
            let (npc, last) = (&mut *entities[ix], self.plans.day(ix).map(|day| day.step_at(now)));
            let is_in_slot = |instance: &BlockInstance| match &instance.origin {
                Origin::Override(active) => {
                    !instance.is_daily() && npc.slots.iter().any(|held| held.serial == active.serial)
                }
                Origin::Schedule(_) => false,
            };
            let is_current = |instance: &BlockInstance| {
                last.as_ref().is_some_and(|step| step.instance.as_ref() == Some(instance))
            };
            let is_recent = |instance: &BlockInstance| instance.day + 1 >= now.day();
            npc.history = None;
            npc.skipped.retain(is_recent);
            npc.delivered.retain(|done| {
                is_recent(&done.instance) || is_in_slot(&done.instance) || is_current(&done.instance)
            });
        }
    }

    pub(super) fn run_story_by_the_clock(&mut self, jobs: &mut Jobs) {
        let settled = self.settle_by_the_clock(jobs);
        self.find_affected(self.subjects_changed(&settled), jobs);
    }

    /// The clock cannot be refused, so a cycle is cut short and reported.
    pub(super) fn settle_by_the_clock(&mut self, jobs: &mut Jobs) -> StoryOutcome {
        if let Some(written) = self.follow_scenario(jobs) {
            return written;
        }
        let dusk = (self.now() == Moment::start_of_day(self.now().day())).then(|| self.state.beats.clone());
        let settled = self.state.settle(&self.content, Vec::new()).unwrap_or_else(|cycle| {
            self.emit(&self.content.name.clone(), EventKind::StoryCycle { message: cycle.to_string() });
            self.state.settle_once(&self.content)
        });
        dusk.inspect(|dusk| self.state.note_day_end(dusk));
        self.tell_story(&settled, jobs);
        settled
    }
}

fn roll_over(town: &mut Town) {
    // It would keep yesterday's days in memory.
    town.hashed = Default::default();
    town.forget_old_instances();
    town.settle_by_the_clock(&mut Jobs::new());
    town.note_doors();
    town.shortcuts.spare_time.drop_queue.clear();
    town.plans.finish_detour();
    let mut compiled = if town.adopt_tomorrow() {
        Vec::new()
    } else {
        town.plans.forget_claims();
        town.compile(town.plans.npcs().map(|npc| (npc, Job::Rollover)).collect(), Start::BeforeSteps)
    };
    town.follow_where_tests(&mut compiled, Start::BeforeSteps);
    town.play_instant(compiled, Start::BeforeSteps);
}

#[cfg(test)]
mod tests {
    use crate::{Content, Town};

    #[test]
    fn the_clock_has_nothing_to_do_for_an_npc_whom_nobody_observes() {
        let town = r#"{"format": 1, "worlds": [{"id": "lane", "grid": {"rows": ["....."]}}], "npcs": [{"id": "ann",
            "schedules": [{"blocks": [{"from": "08:00", "at": "lane/4,0", "on_start": {"say": "Off."}}, {"from": "20:00", "at": "lane/0,0"}]}]}]}"#;
        let mut town = Town::new(Content::from_json(town).unwrap()).unwrap();
        assert_eq!((town.clock.agenda.next(), town.presence.next_appointment()), (None, None));
        town.follow("ann", true).unwrap();
        assert_eq!(town.clock.agenda.next(), town.calendar().parse_moment("1 08:00").ok());
    }
}
