//! Moving the clock. It goes from one instant at which something happens straight to the next.

use super::changes::Jobs;
use super::{EventKind, Town};
use crate::content::Source;
use crate::plan::{Job, Start};
use crate::state::{EntityIx, Settled};
use crate::time::Moment;
use crate::{Error, ErrorKind};

impl Town {
    /// Moves the clock to `to`, and reports every event up to and including that instant, once and in
    /// order. The result does not depend on how the time is cut into frames.
    ///
    /// # Errors
    /// If `to` is in the past, or after day 1,000,000.
    pub fn advance(&mut self, to: Moment) -> Result<(), Error> {
        self.check_moment(to)?;
        self.run_to(to);
        self.spare_time.note_advance();
        self.log_advance();
        Ok(())
    }

    /// Reaches the same state as [`advance`](Self::advance), but reports only story beats, the puppets
    /// that come and go by it, and catch-up. Use it for sleep and fast travel.
    ///
    /// # Errors
    /// If `to` is in the past, or after day 1,000,000.
    pub fn jump(&mut self, to: Moment) -> Result<(), Error> {
        self.check_moment(to)?;
        self.is_jumping = true;
        self.watch.forget_appointments();
        self.pass_quiet_days(to);
        self.run_to(to);
        self.is_jumping = false;
        self.look_at_everyone();
        self.catch_up();
        self.log("jump", |town| vec![("to", town.calendar().format_moment(to).into())]);
        Ok(())
    }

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
            let story = self.readers.next_story_time(now);
            let expiry = self.expiries.first().map(|&(until, ..)| until);
            let next = [expiry, self.agenda.next(), self.watch.next_appointment()]
                .into_iter()
                .flatten()
                .fold(story, Moment::min);
            if next > target {
                break;
            }
            self.state.now = next;
            self.expire_overrides();
            if next == now.next_rollover() {
                self.on_budget(Self::roll_over);
                continue;
            }
            let mut jobs = Jobs::new();
            if next == story {
                self.run_story_by_the_clock(&mut jobs);
            }
            self.compile_and_play(jobs, Start::BeforeSteps);
        }
        self.state.now = target;
    }

    /// The compile has known each override's end all along, so this only empties the slot.
    pub(super) fn expire_overrides(&mut self) {
        while let Some(&(_, npc, source)) = self.expiries.first().filter(|(until, ..)| *until <= self.now()) {
            self.expire(npc, source);
        }
    }

    pub(super) fn expire(&mut self, npc: EntityIx, source: Source) {
        self.empty_slot(npc, source);
        if !self.is_jumping {
            self.emit(&self.state.entities[npc].id().clone(), EventKind::OverrideExpired { source });
        }
    }

    fn roll_over(&mut self) {
        self.forget_old_skips();
        self.settle_by_the_clock(&mut Jobs::new());
        self.note_doors();
        self.spare_time.litter.clear();
        self.plans.finish_detour();
        let compiled = if self.adopt_tomorrow() {
            Vec::new()
        } else {
            self.plans.forget_claims();
            self.compile(
                self.state.entities.npcs().map(|npc| (npc, Job::Rollover)).collect(),
                Start::BeforeSteps,
            )
        };
        self.play_instant(compiled, Start::BeforeSteps);
    }

    pub(super) fn forget_old_skips(&mut self) {
        let (today, entities) = (self.now().day(), &mut self.state.entities);
        for npc in
            Vec::from_iter(entities.iter().filter(|(_, npc)| !npc.skipped.is_empty()).map(|(ix, _)| ix))
        {
            entities[npc].skipped.retain(|duty| duty.day + 1 >= today);
        }
    }

    pub(super) fn run_story_by_the_clock(&mut self, jobs: &mut Jobs) {
        let settled = self.settle_by_the_clock(jobs);
        self.find_affected(self.subjects_changed(&settled), jobs);
    }

    /// The clock cannot be refused, so a cycle is cut short and reported.
    pub(super) fn settle_by_the_clock(&mut self, jobs: &mut Jobs) -> Settled {
        if self.follow_staging(jobs) {
            return Settled::default();
        }
        let settled = self.state.settle(&self.content, Vec::new()).unwrap_or_else(|cycle| {
            self.emit(&self.content.name.clone(), EventKind::StoryCycle { message: cycle.to_string() });
            self.state.settle_once(&self.content)
        });
        self.tell_story(&settled, jobs);
        settled
    }
}

#[cfg(test)]
mod tests {
    use crate::{Content, Town};

    #[test]
    fn the_clock_has_nothing_to_do_for_an_npc_whom_nobody_observes() {
        let town = r#"{"format": 1, "worlds": [{"id": "lane", "grid": {"rows": ["....."]}}], "npcs": [{"id": "ann",
            "schedules": [{"blocks": [{"from": "08:00", "at": "lane/4,0", "on_start": {"say": "Off."}}, {"from": "20:00", "at": "lane/0,0"}]}]}]}"#;
        let mut town = Town::new(Content::from_json(town).unwrap()).unwrap();
        assert_eq!((town.agenda.next(), town.watch.next_appointment()), (None, None));
        town.follow("ann", true).unwrap();
        assert_eq!(town.agenda.next(), town.calendar().parse_moment("1 08:00").ok());
    }
}
