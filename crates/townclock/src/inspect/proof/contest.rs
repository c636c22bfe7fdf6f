//! Schedules and beats that never apply, and events that apply at once.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Prover;
use super::casting::{Contender, source_index};
use super::causes::Key;
use super::life::Life;
use super::overlap::Overlap;
use super::sets::Set;
use super::witness::Lead;
use crate::content::{BeatId, Schedule};
use crate::inspect::phrases::listed;
use crate::state::Progress;
use crate::text::{Code, Finding};
use crate::time::DAY_MINUTES;

impl Prover<'_> {
    pub fn report_contests(&mut self, life: &Life) {
        let contenders = &life.casting.contenders;
        let own = contenders.partition_point(|contender| !contender.is_event);
        for (index, contender) in contenders.iter().enumerate() {
            let applies =
                !contender.wins.is_empty() || self.applies_after_a_change(contender, &contenders[..index]);
            if contender.is_event {
                self.applying_events[index - own] |= applies;
                contenders[own..index].iter().for_each(|winner| self.report_clash(life, winner, contender));
            } else if life.is_whole && !self.logic.sets.timeline.is_cut_short {
                match applies {
                    true => self.report_covered(life, contender),
                    false => self.report_shadowed(life, contender, &contenders[..index]),
                }
            }
        }
    }

    /// One schedule judged at dawn and another judged all day may part ways when a fact changes in between.
    fn applies_after_a_change(&mut self, contender: &Contender, earlier: &[Contender]) -> bool {
        let (sets, schedule) = (&mut self.logic.sets, &contender.schedule);
        let rivals = earlier.iter().filter(|other| other.schedule.source == schedule.source);
        let (mut left, mut judged_apart) = (contender.holds, Set::NONE);
        for other in rivals {
            match other.schedule.at_dawn == schedule.at_dawn {
                true => left = sets.minus(left, other.holds),
                false => judged_apart = sets.or(judged_apart, other.holds),
            }
        }
        let escapes = sets.not(judged_apart);
        !sets.and(left, sets.days_of(escapes)).is_empty()
    }

    fn report_shadowed(&mut self, life: &Life, contender: &Contender, earlier: &[Contender]) {
        let (schedule, sets) = (&contender.schedule, &mut self.logic.sets);
        let hides = |other: &&Contender| {
            other.schedule.source == schedule.source && !sets.and(other.wins, contender.holds).is_empty()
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
        self.tell_shadowed((Code::Shadowed, schedule.span, None), life, schedule, &reason, help);
    }

    /// A schedule of which higher sources take every minute, whenever it applies.
    fn report_covered(&mut self, life: &Life, contender: &Contender) {
        let (schedule, source) = (&contender.schedule, source_index(&contender.schedule));
        let (mut names, mut highest) = (BTreeSet::new(), None);
        for (terms, _) in life.casting.ways.iter().filter(|_| source > 0) {
            if terms.schedules[source].as_ref().is_some_and(|own| Arc::ptr_eq(&own.blocks, &schedule.blocks))
            {
                let higher = terms.schedules[..source].iter().flatten().map(|one| &**one);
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
                life,
                schedule,
                &reason,
                help.into(),
            );
        }
    }

    fn tell_shadowed(&mut self, key: Key, life: &Life, schedule: &Schedule, reason: &str, help: String) {
        if self.is_allowed(Code::Shadowed, schedule.span, life.npc, None) {
            return;
        }
        let id = self.logic.entities[life.npc].id();
        self.causes.touch(&key, schedule.span, id, &schedule.id);
        if self.causes.is_worst(&key, id, 0) {
            let message =
                format!("{}'s schedule `{}` never applies: {reason}", self.name(life.npc), schedule.id);
            let finding = Finding::new(Code::Shadowed, schedule.span, message).help(Some(help));
            let (finding, _) = self.with_case(finding, life.npc, Set::NONE, None);
            self.causes.tell(key, finding, None, 0);
        }
    }

    fn report_clash(&mut self, life: &Life, winner: &Contender, loser: &Contender) {
        let both = self.logic.sets.and(winner.wins, loser.holds);
        let [first, second] = [winner, loser].map(|contender| &contender.schedule);
        if both.is_empty()
            || [first, second]
                .iter()
                .any(|event| self.is_allowed(Code::EventClash, event.span, life.npc, None))
        {
            return;
        }
        let lived = Overlap::union(&mut self.logic.sets, life.days.iter().map(|day| day.occurs));
        let (both, key) =
            (self.logic.sets.and(both, lived), (Code::EventClash, second.span, Some(first.id.clone())));
        if both.is_empty() || !self.causes.is_worst(&key, self.logic.entities[life.npc].id(), 0) {
            return;
        }
        let witness = self.plainest_witness(&[Lead { life, days: (0..life.days.len()).collect() }], both);
        let (name, first, id) = (self.name(life.npc), &first.id, &second.id);
        let finding = Finding::new(
            key.0,
            key.1,
            format!("{name} misses event `{id}`, since event `{first}` comes first"),
        )
        .help(
            "only one event applies to an NPC on a day; narrow a `when` or a `who`, or join the two"
                .to_owned(),
        );
        let (finding, example) = self.with_case(finding, life.npc, both, witness.as_ref());
        self.causes.tell(key, finding, example, 0);
    }

    /// Only once every NPC's life is known in full.
    pub fn report_unused_events(&mut self) {
        for (event, applies) in self.content.events.iter().zip(std::mem::take(&mut self.applying_events)) {
            let span = event.schedule.span;
            if !applies
                && !self.content.allowances.covers(Code::Shadowed, span)
                && !self.causes.has(Code::EventClash, span)
            {
                let message = format!("event `{}` never applies to anyone", event.schedule.id);
                let help = "mend its `when` or its `who`; an NPC's own calendar schedules and earlier events come first";
                let help =
                    self.missing_tag(event.who.iter().chain(&event.schedule.when)).unwrap_or(help.into());
                self.causes.add(Finding::new(Code::Shadowed, span, message).help(help), None);
            }
        }
    }

    /// Beats whose condition cannot hold before they have fired.
    pub fn report_idle_beats(&mut self) {
        for (id, beat) in (0..).map(BeatId).zip(&self.content.story) {
            self.logic.sets.grant(self.budget);
            let holds = self.logic.at_some_minute(&beat.when);
            let unfired = self.logic.beat_is(id, |progress| progress == Progress::Unfired);
            let may_fire = !self.logic.sets.and(holds, unfired).is_empty() || self.logic.sets.is_spent();
            if !may_fire && !self.content.allowances.covers(Code::Shadowed, beat.span) {
                let reason =
                    if holds.is_empty() { "its condition never holds" } else { "it waits for itself" };
                let finding = Finding::new(
                    Code::Shadowed,
                    beat.span,
                    format!("beat `{}` never fires: {reason}", beat.id),
                );
                self.causes.add(finding.help("mend its `when`, or remove it".to_owned()), None);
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
