//! Schedules and beats that never apply.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::inspect::proof::Prover;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::explore::selections::ScheduleCases;
use crate::inspect::proof::report::causes::CauseKey;

use crate::content::{BeatId, Schedule};
use crate::inspect::phrases::listed;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::simulate::simulator::DayConfig;
use crate::inspect::scenario::BeatStatus;
use crate::text::{Code, Finding};
use crate::time::{DAY_MINUTES, MINUTE};

impl Prover<'_> {
    pub fn report_schedules(&mut self, graph: &DayGraph) {
        let candidates = &graph.selections.candidates;
        let own = candidates.partition_point(|candidate| !candidate.is_event);
        let left_out = Vec::from_iter(
            candidates.iter().filter(|one| one.schedule.is_left_out() && !one.holds.is_empty()),
        );
        for (index, candidate) in candidates.iter().enumerate() {
            let schedule = &candidate.schedule;
            if schedule.is_left_out() || left_out.iter().any(|one| one.schedule.may_hide(schedule)) {
                self.record.events.extend(index.checked_sub(own));
                continue;
            }
            let applies =
                !candidate.wins.is_empty() || self.applies_after_a_change(candidate, &candidates[..index]);
            if candidate.is_event {
                self.record.events.extend(applies.then_some(index - own));
                (own..index).for_each(|winner| self.report_clash(graph, [winner, index]));
            } else if !self.report_dropped(graph, index)
                && graph.is_complete
                && !self.logic.sets.timeline.is_cut_short
            {
                match applies {
                    // Whoever is kept from a meeting is reported as missing it.
                    true if candidate.schedule.is_meeting() => {}
                    true => self.report_covered(graph, candidate),
                    false => self.report_shadowed(graph, candidate, &candidates[..index]),
                }
            }
        }
    }

    /// Whether it can apply once a fact changes in mid-day. A schedule that is judged at dawn and one that is judged
    /// all day then see different facts.
    fn applies_after_a_change(&mut self, candidate: &ScheduleCases, earlier: &[ScheduleCases]) -> bool {
        let (sets, schedule) = (&mut self.logic.sets, &candidate.schedule);
        let rivals = earlier
            .iter()
            .filter(|other| other.schedule.source == schedule.source && !other.schedule.partial);
        let (mut left, mut judged_apart) = (candidate.holds, Set::NONE);
        for other in rivals {
            match other.schedule.at_dawn == schedule.at_dawn {
                true => left = sets.minus(left, other.holds),
                false => judged_apart = sets.or(judged_apart, other.holds),
            }
        }
        let escapes = sets.not(judged_apart);
        !sets.and(left, sets.days_of(escapes)).is_empty()
    }

    fn report_shadowed(&mut self, graph: &DayGraph, candidate: &ScheduleCases, earlier: &[ScheduleCases]) {
        let (schedule, sets) = (&candidate.schedule, &mut self.logic.sets);
        let hides = |other: &&ScheduleCases| {
            let takes_the_day = other.schedule.source == schedule.source && !other.schedule.partial;
            takes_the_day && !sets.and(other.wins, candidate.holds).is_empty()
        };
        let names: Vec<String> =
            earlier.iter().filter(hides).map(|other| format!("`{}`", other.schedule.id)).collect();
        let (reason, help) = match names.first() {
            None => {
                let help = self.missing_tag(&schedule.when).unwrap_or("mend its `when`, or remove it".into());
                ("its condition never holds".into(), help)
            }
            Some(first) => (
                format!("whenever it could, {} comes first", listed(&names, "or")),
                format!(
                    "the first schedule that holds applies; move this one above {first}, or narrow that one's `when`"
                ),
            ),
        };
        self.tell_shadowed((Code::Shadowed, schedule.span, None), graph, candidate, &reason, help);
    }

    /// Reports a schedule if higher ones take every minute of it whenever it applies.
    fn report_covered(&mut self, graph: &DayGraph, candidate: &ScheduleCases) {
        let schedule = &candidate.schedule;
        let (mut names, mut highest) = (BTreeSet::new(), None);
        for (DayConfig { picks, .. }, _) in &graph.selections.configs {
            if picks
                .today
                .iter()
                .any(|own| own.source == schedule.source && Arc::ptr_eq(&own.blocks, &schedule.blocks))
            {
                let higher = picks.today.iter().map(|one| &**one).filter(|one| one.outranks(schedule));
                if !covers(higher.clone(), schedule) {
                    return;
                }
                highest = highest.or(higher.clone().next());
                names.extend(higher.map(|one| format!("{} schedule `{}`", one.source.name(), one.id)));
            }
        }
        if let Some(highest) = highest {
            let reason = format!("every minute of it is taken by {}", listed(&Vec::from_iter(names), "or"));
            let help = "give the higher schedule a `when` or fewer hours, or remove this one";
            self.tell_shadowed(
                (Code::Shadowed, highest.span, Some(highest.id.clone())),
                graph,
                candidate,
                &reason,
                help.into(),
            );
        }
    }

    fn tell_shadowed(
        &mut self,
        key: CauseKey,
        graph: &DayGraph,
        candidate: &ScheduleCases,
        reason: &str,
        help: String,
    ) {
        let schedule = &candidate.schedule;
        if self.is_allowed(Code::Shadowed, schedule.span, graph.npc, None) {
            return;
        }
        let id = self.logic.entities[graph.npc].id();
        self.causes.touch(&key, schedule.span, id, schedule.id.to_string());
        if self.causes.is_worst(&key, id, 0) {
            let message =
                format!("{}'s schedule `{}` never applies: {reason}", self.name(graph.npc), schedule.id);
            let finding = Finding::new(Code::Shadowed, schedule.span, message).help(Some(help));
            let finding = Finding { npc: Some(id.clone()), block: Some(schedule.id.to_string()), ..finding };
            // If its condition never holds, any day shows that.
            let example = self.plainest_example(candidate.holds).or_else(|| self.plainest_example(Set::ALL));
            self.causes.tell(key, finding.at_time(self.start_of(schedule)), example, 0);
        }
    }

    /// Reports the events that apply to nobody. Every NPC's graph must be complete.
    pub fn report_unused_events(&mut self, applying: &BTreeSet<usize>) {
        for (event, applies) in self.content.events.iter().zip((0..).map(|index| applying.contains(&index))) {
            let span = event.schedule.span;
            if !applies
                && !self.content.allowances.covers(Code::Shadowed, span)
                && !self.causes.has(Code::EventClash, span)
            {
                let message = format!("event `{}` never applies to anyone", event.schedule.id);
                let help = "mend its `when` or its `who`; an NPC's own calendar schedules and earlier events come first";
                let help =
                    self.missing_tag(event.who.iter().chain(&event.schedule.when)).unwrap_or(help.into());
                let finding = Finding::new(Code::Shadowed, span, message).help(help);
                self.causes
                    .add(finding.at_time(self.start_of(&event.schedule)), self.plainest_example(Set::ALL));
            }
        }
    }

    /// Reports the beats whose condition cannot hold before they have fired.
    pub fn report_idle_beats(&mut self) {
        for (id, beat) in (0..).map(BeatId).zip(&self.content.story) {
            self.logic.sets.grant(self.budget);
            let holds = self.logic.at_some_minute(&beat.when);
            let unfired = self.logic.beat_is(id, |status| status == BeatStatus::Unfired);
            let may_fire = !self.logic.sets.and(holds, unfired).is_empty() || self.logic.sets.is_spent();
            if !may_fire && !self.content.allowances.covers(Code::Shadowed, beat.span) {
                let reason =
                    if holds.is_empty() { "its condition never holds" } else { "it waits for itself" };
                let finding = Finding::new(
                    Code::Shadowed,
                    beat.span,
                    format!("beat `{}` never fires: {reason}", beat.id),
                );
                let finding = finding.help("mend its `when`, or remove it".to_owned());
                let time = self.clock(i64::from(beat.firing_minute(&self.content.story)) * MINUTE);
                self.causes.add(finding.at_time(time), self.plainest_example(Set::ALL));
            }
        }
    }
}

/// Whether the higher schedules leave no minute of a schedule's blocks. Only one with no `when` is sure to
/// apply on the day before and the day after too.
fn covers<'s>(higher: impl Iterator<Item = &'s Schedule> + Clone, schedule: &Schedule) -> bool {
    let end_of_cover = |minute: u32| {
        let ends = higher.clone().flat_map(|one| {
            let shifts =
                if one.when.is_none() { &[0, DAY_MINUTES, 2 * DAY_MINUTES][..] } else { &[DAY_MINUTES] };
            shifts
                .iter()
                .flat_map(|shift| one.blocks.iter().map(move |block| (block.start + shift, block.minutes)))
        });
        ends.filter(|&(start, minutes)| (start..start + minutes).contains(&minute))
            .map(|(start, minutes)| start + minutes)
            .max()
    };
    schedule.blocks.iter().all(|block| {
        let start = block.start + DAY_MINUTES;
        std::iter::successors(Some(start), |&minute| end_of_cover(minute))
            .any(|minute| minute >= start + block.minutes)
    })
}
