//! Sorts the faults of an NPC's days by their causes, leaves out those that the town accepts, and reports the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::barriers::Barrier;
use super::causes::CauseKey;
use super::words::block_label;
use crate::inspect::phrases::listed;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::intersection::LazyIntersection;
use crate::inspect::proof::cases::sets::{FactChanges, Set};
use crate::inspect::proof::counterexamples::trace::{Counterexample, Participant};
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::outcome::{DayFault, DayFaultKind, Time};
use crate::inspect::scenario::Rolls;
use crate::state::{BlockInstance, EntityIx, Origin};
use crate::text::{Code, Finding, Name, Span};
use crate::time::{DAY, MINUTE};

/// A fault, and the index of the edge that has it.
type FaultOnDay<'g> = (usize, &'g DayFault);

impl Prover<'_> {
    /// Whether the files allow a finding at `span`, for this NPC, or in the schedule of this block instance.
    pub fn is_allowed(
        &self,
        code: Code,
        span: Span,
        npc: EntityIx,
        instance: Option<&BlockInstance>,
    ) -> bool {
        let schedule = instance.and_then(|instance| {
            if let Origin::Schedule(own) = &instance.origin { Some(own.span) } else { None }
        });
        let mut places = [span, self.logic.entities[npc].def.span].into_iter().chain(schedule);
        places.any(|span| self.content.allowances.covers(code, span))
    }

    pub fn span_of(&self, npc: EntityIx, fault: &DayFault) -> Span {
        match (&fault.instance, &fault.kind) {
            (Some(instance), _) => instance.block().span,
            (_, DayFaultKind::Displaced { by, .. }) => self.content.story[by.0 as usize].span,
            _ => self.logic.entities[npc].def.span,
        }
    }

    /// Returns the span of the beat whose override is displaced, if the fault is of that kind.
    fn displaced_span(&self, fault: &DayFault) -> Option<Span> {
        let DayFaultKind::Displaced { first, .. } = &fault.kind else { return None };
        Some(self.content.story[self.content.beat_ids[first].0 as usize].span)
    }

    /// Whether an `allow` or the town's tolerance accepts a fault.
    pub fn is_fault_allowed(&self, npc: EntityIx, fault: &DayFault) -> bool {
        let left = if let DayFaultKind::LongWait { left, .. } = fault.kind { left } else { None };
        let mut spans = self.displaced_span(fault).into_iter().chain(left).chain([self.span_of(npc, fault)]);
        lateness(fault).is_some_and(|late| (1..=Time::from(self.content.tolerance) * MINUTE).contains(&late))
            || spans.any(|span| self.is_allowed(fault.code(), span, npc, fault.instance.as_ref()))
    }

    /// Returns the cause of a fault, or `None` if the fault is excused or allowed.
    pub fn key_of(&mut self, npc: EntityIx, fault: &DayFault) -> Option<CauseKey> {
        if fault.is_excused || self.is_fault_allowed(npc, fault) {
            return None;
        }
        let (code, span) = (fault.code(), self.span_of(npc, fault));
        let named = |name: Name| (code, Span::default(), Some(name));
        Some(match &fault.kind {
            _ if code == Code::MissedMeeting => (code, span, Some(self.logic.entities[npc].id().clone())),
            DayFaultKind::TurnedAway { from, .. } => named(from.label.clone()),
            DayFaultKind::NoWay { from, to, routing } => {
                match self.barrier(fault.instance.as_ref(), from, to, routing) {
                    Barrier::Doors(doors) => named(self.content.doors[doors[0].0 as usize].id.clone()),
                    // No portal's id starts with `/`.
                    Barrier::Walls(walls) => named(format!("/{}", walls[0]).into()),
                    Barrier::Ground([one, other]) => named(format!("/{one}/{other}").into()),
                    Barrier::OwnMap => (code, span, None),
                }
            }
            _ => (code, self.displaced_span(fault).map_or(span, |other| span.max(other)), None),
        })
    }

    /// Adds a fault's block to those that its cause affects. A barrier's message lists them.
    pub fn note_stopped(&mut self, key: &CauseKey, npc: EntityIx, fault: &DayFault) {
        let (Some(instance), id) = (&fault.instance, self.logic.entities[npc].id()) else { return };
        match fault.kind {
            DayFaultKind::NoWay { .. } => {
                self.causes.touch(key, instance.block().span, id, block_label(instance))
            }
            _ => self.causes.affect(key, id, Some(block_label(instance))),
        }
    }

    /// Reports the faults that she has when she is compiled alone.
    pub fn report_faults(&mut self, graph: &DayGraph) {
        let mut by_cause: BTreeMap<CauseKey, Vec<FaultOnDay>> = BTreeMap::new();
        for (index, fault) in graph.faults() {
            let Some(key) = self.key_of(graph.npc, fault) else { continue };
            self.note_stopped(&key, graph.npc, fault);
            by_cause.entry(key).or_default().push((index, fault));
        }
        for knock_on in &graph.knock_ons {
            if let Some(key) = self.key_of(graph.npc, &knock_on.cause) {
                self.causes.affect(
                    &key,
                    self.logic.entities[graph.npc].id(),
                    Some(block_label(&knock_on.block)),
                );
            }
        }
        by_cause.into_iter().for_each(|(key, cases)| self.report_cause(graph, key, &cases));
    }

    /// Describes the worst of a cause's cases, and says when any of them happens.
    fn report_cause(&mut self, graph: &DayGraph, key: CauseKey, cases: &[FaultOnDay]) {
        let worst = cases.iter().map(|(_, fault)| fault.kind.badness()).max().unwrap_or(0);
        if !self.causes.is_worst(&key, self.logic.entities[graph.npc].id(), worst) {
            return;
        }
        let as_bad_as = |least| {
            let days = cases.iter().filter(|(_, fault)| fault.kind.badness() >= least).map(|(day, _)| *day);
            [Participant { graph, days: days.collect() }]
        };
        let counterexample =
            [(worst, FactChanges::Steady), (Time::MIN, FactChanges::Steady), (worst, FactChanges::Free)]
                .into_iter()
                .find_map(|(least, facts)| self.counterexample(&as_bad_as(least), Set::ALL, facts));
        let shown = counterexample.as_ref().and_then(|counterexample| {
            let on_that_day = cases.iter().rev().filter(|(day, _)| *day == counterexample.chosen()[0]);
            on_that_day.max_by_key(|(_, fault)| fault.kind.badness())
        });
        let (_, fault) = *shown.unwrap_or(&cases[0]);
        let mut finding = self.fault_finding(key.0, graph, fault);
        if let Some(counterexample) = &counterexample {
            finding.message += &format!(", {}", self.fault_scope(graph, cases, fault, counterexample));
        }
        let spoilt = graph.knock_ons.iter().filter(|knock_on| knock_on.cause.kind == fault.kind);
        let spoilt = BTreeSet::from_iter(spoilt.map(|one| format!("`{}`", block_label(&one.block))));
        if !spoilt.is_empty() {
            finding.message += &format!("; that also holds up {}", listed(&Vec::from_iter(spoilt), "and"));
        }
        let example = counterexample.map(|counterexample| self.example(&counterexample));
        self.causes.tell(key, finding, example, worst);
    }

    /// Says when a cause has a fault such as `shown`, whatever its figures.
    fn fault_scope(
        &mut self,
        graph: &DayGraph,
        cases: &[FaultOnDay],
        shown: &DayFault,
        counterexample: &Counterexample,
    ) -> String {
        let mut cases_where = |wanted: &dyn Fn(&FaultOnDay) -> bool| {
            let days = cases.iter().filter(|case| wanted(case)).map(|(day, _)| graph.days[*day].occurs);
            self.with_own_budget(|prover| LazyIntersection::union(&mut prover.logic.sets, days))
        };
        let is_alike = |(_, fault): &FaultOnDay| fault.kind.is_like(&shown.kind);
        // A barrier's other blocks are listed, and go to other places.
        let counts = |case: &FaultOnDay| is_alike(case) || !matches!(shown.kind, DayFaultKind::NoWay { .. });
        let has_no_rolls = |day: usize| graph.days[day].config.rolls.0.values().all(|&outcome| outcome == 0);
        let (alike, all) = (cases_where(&is_alike), cases_where(&counts));
        let whatever_the_dice = cases_where(&|case| counts(case) && has_no_rolls(case.0));

        let (sets, (values, _)) = (&self.logic.sets, counterexample.today());
        let day_class = sets.timeline.class_of(counterexample.day());
        let narrow = (alike, &counterexample.today().1);
        let broad = match sets.has_case(whatever_the_dice, (values, day_class)) {
            true => (whatever_the_dice, &Rolls::default()),
            false => (all, narrow.1),
        };
        let words = self.scope_words(broad.0, counterexample, broad.1);
        match broad == narrow || words == self.scope_words(narrow.0, counterexample, narrow.1) {
            true => words,
            false => format!("{words}, though the figures vary"),
        }
    }

    /// Reports a fault that happens in the cases of `set`.
    pub fn tell_fault(
        &mut self,
        key: CauseKey,
        graph: &DayGraph,
        fault: &DayFault,
        set: Set,
        counterexample: Option<&Counterexample>,
        badness: Time,
    ) {
        let finding = self.fault_finding(key.0, graph, fault);
        let (finding, example) = self.with_case(finding, graph.npc, set, counterexample);
        self.causes.tell(key, finding, example, badness);
    }

    /// Its message does not yet say when it happens.
    fn fault_finding(&mut self, code: Code, graph: &DayGraph, fault: &DayFault) -> Finding {
        let fixes = self.fixes(graph, fault);
        let (npc, (what, help)) = (graph.npc, self.describe(graph, fault, &fixes));
        let message = match fault.instance.as_ref().map(|instance| self.origin_words(npc, instance)) {
            Some(meeting) if code == Code::MissedMeeting => {
                format!("{} cannot make it to {meeting}: {what}", self.name(npc))
            }
            Some(origin) => format!("{what}, in {origin}"),
            None => what,
        };
        Finding {
            // One who never gets to a meeting is as much at fault as one who never gets to any other block.
            severity: fault.kind.code().describe().1,
            npc: Some(self.logic.entities[npc].id().clone()),
            block: fault.instance.as_ref().map(block_label),
            time: Some(self.clock(start_of(fault).clamp(0, DAY - 1))),
            fixes,
            ..Finding::new(code, self.span_of(npc, fault), message).help(help)
        }
    }
}

/// When a fault begins to show.
fn start_of(fault: &DayFault) -> Time {
    // A journey is many steps.
    fault.kind.trip().map_or(fault.at, |trip| trip.leaves)
}

/// By how much she is late, if she does get there.
fn lateness(fault: &DayFault) -> Option<Time> {
    match &fault.kind {
        DayFaultKind::Late(trip) => Some(trip.arrives - trip.deadline),
        DayFaultKind::KeptAway { arrives, .. } => Some((*arrives)? - fault.at),
        _ => None,
    }
}
