//! Promises that blocks start and end on round times. They are about what is written, so no day is compiled.

use std::sync::Arc;

use crate::content::{BeatId, Block, Promise, Schedule};
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::report::causes::CauseKey;
use crate::inspect::proof::simulate::outcome::Time;
use crate::inspect::proof::{Prover, schedules};
use crate::inspect::scenario::BeatStatus;
use crate::state::EntityIx;
use crate::text::{Code, Finding, Name};
use crate::time::{DAY_MINUTES, MINUTE};

/// A time of a block that is not round.
struct Slip<'b> {
    block: &'b Block,
    is_start: bool,
    minute: u32,
}

/// A promise with `times_every`.
#[derive(Clone, Copy)]
struct Grid<'p> {
    promise: &'p Promise,
    minutes: u32,
}

impl Prover<'_> {
    pub(super) fn prove_times(&mut self, promise: &Promise, minutes: u32, npcs: &[EntityIx]) {
        let (content, grid) = (self.content, Grid { promise, minutes });
        for &npc in npcs {
            let def = self.logic.entities[npc].def.clone();
            let own = def.npc.iter().flat_map(|npc| npc.schedules.iter());
            for schedule in own.chain(content.events.iter().map(|event| &event.schedule)) {
                self.report_schedule_times(grid, npc, schedule);
            }
            for beat in self.overriding_beats.get(&def.id).cloned().unwrap_or_default() {
                self.report_beat_times(grid, npc, beat);
            }
        }
        // An NPC who is made in play may have any routine.
        for routine in content.routines.values().filter(|_| promise.who.is_none()) {
            for slip in self.slips(grid, &routine.blocks, routine.open_ended) {
                if !self.causes.has(Code::BrokenPromise, slip.block.span) && !self.is_used(routine) {
                    self.report_slip(grid, &slip, None, &routine.id, Set::ALL);
                }
            }
        }
    }

    fn is_used(&self, routine: &Schedule) -> bool {
        schedules(self.content).any(|one| Arc::ptr_eq(&one.blocks, &routine.blocks))
    }

    fn report_schedule_times(&mut self, grid: Grid, npc: EntityIx, schedule: &Arc<Schedule>) {
        let slips = self.slips(grid, &schedule.blocks, schedule.open_ended);
        if slips.is_empty() || self.is_allowed(Code::BrokenPromise, schedule.span, npc, None) {
            return;
        }
        self.logic.sets.grant(self.budget);
        let candidates = self.selections(npc).candidates;
        let Some(own) = candidates
            .iter()
            .find(|one| one.schedule.span == schedule.span && one.schedule.id == schedule.id)
        else {
            return;
        };
        // An event that does not invite her is none of hers.
        for slip in slips.iter().filter(|_| !own.is_event || !own.holds.is_empty()) {
            self.report_slip(grid, slip, Some(npc), &schedule.id, own.wins);
        }
    }

    fn report_beat_times(&mut self, grid: Grid, npc: EntityIx, id: BeatId) {
        let (beat, name) = (&self.content.story[id.0 as usize], self.logic.entities[npc].id().clone());
        let daily = beat.overrides.iter().filter(|given| given.npc == name && given.what.daily);
        for slip in Vec::from_iter(daily.flat_map(|given| self.slips(grid, &given.what.blocks, false))) {
            self.logic.sets.grant(self.budget);
            let (fires, may_fire) = (
                self.logic.beat_is(id, |status| status == BeatStatus::Fires),
                self.logic.at_some_minute(&beat.when),
            );
            let set = self.logic.sets.and(fires, self.logic.sets.days_of(may_fire));
            if !self.is_allowed(Code::BrokenPromise, beat.span, npc, None) {
                self.report_slip(grid, &slip, Some(npc), &beat.id, set);
            }
        }
    }

    /// Returns the first slip of each block. A time that only follows from another block's is no slip of its own.
    fn slips<'b>(&self, grid: Grid, blocks: &'b [Block], is_open_ended: bool) -> Vec<Slip<'b>> {
        let is_round = |minute: u32| self.since_midnight(minute).is_multiple_of(grid.minutes);
        let starts_a_block =
            |minute: u32| blocks.iter().any(|block| block.start % DAY_MINUTES == minute % DAY_MINUTES);
        let slip = |block: &'b Block| {
            let end = block.start + block.minutes;
            if !is_round(block.start)
                && *block.id == *block.written_id()
                && !(block.is_round_the_clock() && block.start == 0)
            {
                return Some(Slip { block, is_start: true, minute: block.start });
            }
            let has_own_end = !block.is_open && !is_open_ended && !starts_a_block(end);
            (has_own_end && !is_round(end)).then_some(Slip { block, is_start: false, minute: end })
        };
        let slips = blocks.iter().filter(|block| !block.is_left_out()).filter_map(slip);
        slips.filter(|slip| !self.content.allowances.covers(Code::BrokenPromise, slip.block.span)).collect()
    }

    fn since_midnight(&self, minute: u32) -> u32 {
        (minute + (self.content.calendar.day_start.0 / MINUTE) as u32) % DAY_MINUTES
    }

    /// `set` has the cases in which she has the block.
    fn report_slip(&mut self, grid: Grid, slip: &Slip, npc: Option<EntityIx>, owner: &Name, set: Set) {
        let key: CauseKey = (Code::BrokenPromise, slip.block.span, Some(grid.promise.id.clone()));
        let npc = npc.map(|npc| self.logic.entities[npc].id().clone());
        let label = if slip.block.meeting.is_some() {
            owner.to_string()
        } else {
            format!("{owner}/{}", slip.block.id)
        };
        if let Some(npc) = &npc {
            self.causes.affect(&key, npc, Some(label.clone()));
            if !self.causes.is_worst(&key, npc, 0) {
                return;
            }
        }
        let over = self.since_midnight(slip.minute) % grid.minutes;
        let [time, before, after] = [0, -Time::from(over), Time::from(grid.minutes - over)]
            .map(|shift| self.clock((Time::from(slip.minute) + shift) * MINUTE));
        let whose = npc.as_ref().map(|npc| format!("{npc}'s ")).unwrap_or_default();
        let message = format!(
            "promise `{}` is broken: {whose}block `{label}` {} at {time}, which is not a multiple of {} minutes",
            grid.promise.id,
            if slip.is_start { "starts" } else { "ends" },
            grid.minutes
        );
        let help = format!(r#"write {before} or {after}, or give the block "allow": "broken-promise""#);
        let finding = Finding::new(key.0, key.1, message).help(help).at_time(time);
        let example = self.plainest_example(set).or_else(|| self.plainest_example(Set::ALL));
        self.causes.tell(key, Finding { npc, block: Some(label), ..finding }, example, 0);
    }
}
