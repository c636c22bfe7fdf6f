//! Examples for the gaps that reading a town has found.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::content::{Content, Schedule};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::scenario::RelativeDay;
use crate::state::EntityIx;
use crate::text::{Affected, Code, Issue};
use crate::time::{ClockTime, DAY_MINUTES, MINUTE};

/// Gives each `gap` warning a day on which somebody idles in it, and lists the others who do.
pub(in crate::inspect) fn add_gap_examples(content: &Content, budget: u64, warnings: &mut [Issue]) {
    let gaps = warnings.iter_mut().filter(|issue| issue.code == Code::Gap.describe().0);
    let mut gaps = BTreeMap::from_iter(gaps.map(|gap| ((gap.file.clone(), gap.line, gap.column), gap)));
    if gaps.is_empty() {
        return;
    }
    let (mut prover, mut locator) = (Prover::new(content, budget), content.sources.locator());
    let routines = BTreeMap::from_iter(content.routines.values().map(|one| (one.blocks.as_ptr(), one)));
    for npc in Vec::from_iter(prover.logic.entities.npcs()) {
        let def = prover.logic.entities[npc].def.clone();
        let schedules = def.npc.as_ref().map_or(&[][..], |npc| &npc.schedules);
        for schedule in schedules {
            // The warning is where the blocks are written, which may be in another schedule that this one uses.
            let written = schedules.iter().chain(routines.get(&schedule.blocks.as_ptr()).copied());
            let written = written.filter(|other| Arc::ptr_eq(&other.blocks, &schedule.blocks));
            let mut positions = written.map(|other| locator.position(other.span));
            let key = positions.find_map(|(file, line, column)| {
                Some((file.to_owned(), line, column)).filter(|key| gaps.contains_key(key))
            });
            if let Some(gap) = key.and_then(|key| gaps.get_mut(&key)) {
                prover.add_idler(gap, npc, schedule);
            }
        }
    }
    // Where nobody idles, as in a routine that nobody has, any day is as good as another.
    for gap in gaps.into_values() {
        gap.example = gap.example.take().or_else(|| prover.plainest_example(Set::ALL));
        gap.also.sort();
    }
}

impl Prover<'_> {
    fn add_idler(&mut self, gap: &mut Issue, npc: EntityIx, schedule: &Schedule) {
        let Some(time) = gap.time.as_ref().and_then(|time| time.parse::<ClockTime>().ok()) else { return };
        let minute = (time.since(self.content.calendar.day_start) / MINUTE) as u32 % DAY_MINUTES;
        self.logic.sets.grant(self.budget);
        let [idles, applies] = self.idle_cases(npc, schedule, minute);
        let (id, block) = (self.logic.entities[npc].id(), Some(schedule.id.to_string()));
        if gap.example.is_some() {
            gap.also.extend((!idles.is_empty()).then(|| Affected::new(id, block)));
        } else if !idles.is_empty() || gap.npc.is_some() {
            gap.example = self.plainest_example(idles).or_else(|| self.plainest_example(applies));
            (gap.npc, gap.block) = (Some(id.to_string()), block);
        }
    }

    /// Returns the cases in which she has this schedule and no block at a minute, and all in which she has it.
    fn idle_cases(&mut self, npc: EntityIx, schedule: &Schedule, minute: u32) -> [Set; 2] {
        let covers = |schedule: &Schedule, minute| {
            schedule.blocks.iter().any(|block| (block.start..block.start + block.minutes).contains(&minute))
        };
        let (selections, nights) = (self.selections(npc), self.holding(npc, RelativeDay::Yesterday));
        let (sets, mut idles, mut applies) = (&mut self.logic.sets, Set::NONE, Set::NONE);
        for (config, set) in &selections.configs {
            let set = &sets.and(*set, selections.possible);
            let today = config.picks_at(minute).today;
            if today.iter().any(|one| Arc::ptr_eq(&one.blocks, &schedule.blocks)) {
                applies = sets.or(applies, *set);
                if config.firing.is_empty() && !today.iter().any(|one| covers(one, minute)) {
                    idles = sets.or(idles, *set);
                }
            }
        }
        let nights = selections.candidates.iter().zip(nights);
        let filled = sets
            .union(nights.filter(|(one, _)| covers(&one.schedule, minute + DAY_MINUTES)).map(|(_, set)| set));
        let surely_idles = sets.minus(idles, filled);
        [if surely_idles.is_empty() { idles } else { surely_idles }, applies]
    }
}
