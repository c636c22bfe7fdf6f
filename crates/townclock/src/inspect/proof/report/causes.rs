//! Collects what the proof finds, so that one cause gives one message.

use std::collections::{BTreeMap, BTreeSet};

use super::barriers::Barrier;
use crate::inspect::phrases::listed;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::intersection::LazyIntersection;
use crate::inspect::proof::cases::sets::{FactChanges, Set};
use crate::inspect::proof::counterexamples::trace::{Counterexample, Participant};
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::outcome::{DayFault, DayFaultKind, Time};
use crate::state::{BlockInstance, EntityIx, Origin};
use crate::text::{Code, Example, Finding, Name, Span};

/// The most blocks that one message lists.
const MOST_LISTED: usize = 30;

/// Identifies a cause: by the span that its message points to, or by a name where that groups findings better.
pub(crate) type CauseKey = (Code, Span, Option<Name>);

#[derive(Default)]
pub(crate) struct Causes {
    told: BTreeMap<CauseKey, Cause>,
    /// The blocks or schedules that each cause affects, each with one of its NPCs and its own id.
    touched: BTreeMap<CauseKey, BTreeMap<Span, (Name, Name)>>,
}

struct Cause {
    finding: Finding,
    example: Option<Example>,
    badness: Time,
    npcs: BTreeSet<Name>,
}

impl Causes {
    /// Counts an NPC as affected by a cause. Returns whether her case is worse than the one on record, and should
    /// replace it.
    pub fn is_worst(&mut self, key: &CauseKey, npc: &Name, badness: Time) -> bool {
        self.told.get_mut(key).is_none_or(|cause| {
            cause.npcs.insert(npc.clone());
            badness > cause.badness
        })
    }

    pub fn tell(&mut self, key: CauseKey, finding: Finding, example: Option<Example>, badness: Time) {
        let mut npcs = self.told.remove(&key).map(|cause| cause.npcs).unwrap_or_default();
        npcs.extend(finding.npc.clone());
        self.told.insert(key, Cause { finding, example, badness, npcs });
    }

    /// Records a finding whose cases are all equally bad.
    pub fn add(&mut self, finding: Finding, example: Option<Example>) {
        let key =
            (finding.code, finding.span, finding.span.file.eq(&0).then(|| finding.message.as_str().into()));
        if finding.npc.as_ref().is_none_or(|npc| self.is_worst(&key, npc, 0)) {
            self.tell(key, finding, example, 0);
        }
    }

    /// Adds a block or a schedule to those that a cause's message lists.
    pub fn touch(&mut self, key: &CauseKey, span: Span, npc: &Name, id: &Name) {
        self.touched.entry(key.clone()).or_default().entry(span).or_insert((npc.clone(), id.clone()));
    }

    pub fn has(&self, code: Code, span: Span) -> bool {
        self.told.keys().any(|key| (key.0, key.1) == (code, span))
    }

    /// Returns the findings in the order of the files.
    pub fn finish(mut self) -> Vec<(Finding, Option<Example>)> {
        let told = self.told.into_iter().map(|(key, Cause { mut finding, example, mut npcs, .. })| {
            let mut blocks = self.touched.remove(&key).unwrap_or_default();
            blocks.remove(&finding.span);
            finding
                .npc
                .iter()
                .chain(blocks.values().map(|(npc, _)| npc))
                .for_each(|npc| _ = npcs.remove(npc));
            let mut others: Vec<String> =
                blocks.values().take(MOST_LISTED).map(|(npc, block)| format!("{npc}'s `{block}`")).collect();
            others.extend(npcs.first().map(|npc| format!("`{npc}`")));
            let more = blocks.len() + npcs.len() - others.len();
            others.extend((more > 0).then(|| format!("{more} more")));
            if !others.is_empty() {
                finding.message += &format!(" (likewise for {})", listed(&others, "and"));
            }
            (finding, example)
        });
        let mut findings: Vec<_> = told.collect();
        findings.sort_by_key(|(finding, _)| (finding.span.file, finding.span.start, finding.code));
        findings
    }
}

impl Prover<'_> {
    /// Whether the files allow a warning at `span`, for this NPC, or in the schedule of this block instance.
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

    pub fn is_fault_allowed(&self, npc: EntityIx, fault: &DayFault) -> bool {
        let left = if let DayFaultKind::LongWait { left, .. } = fault.kind { left } else { None };
        let mut spans = self.displaced_span(fault).into_iter().chain(left).chain([self.span_of(npc, fault)]);
        spans.any(|span| self.is_allowed(fault.code(), span, npc, fault.instance.as_ref()))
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

    /// Adds a block that she has no way to, to those that its barrier's message lists.
    pub fn note_stopped(&mut self, key: &CauseKey, npc: EntityIx, fault: &DayFault) {
        if let (Some(instance), DayFaultKind::NoWay { .. }) = (&fault.instance, &fault.kind) {
            self.causes.touch(
                key,
                instance.block().span,
                self.logic.entities[npc].id(),
                &instance.block().id,
            );
        }
    }

    /// Reports the faults that she has when she is compiled alone.
    pub fn report_faults(&mut self, graph: &DayGraph) {
        let mut by_cause: BTreeMap<CauseKey, Vec<(usize, &DayFault)>> = BTreeMap::new();
        for (index, fault) in graph.faults() {
            let Some(key) = self.key_of(graph.npc, fault) else { continue };
            self.note_stopped(&key, graph.npc, fault);
            by_cause.entry(key).or_default().push((index, fault));
        }
        let id = self.logic.entities[graph.npc].id().clone();
        for (key, cases) in by_cause {
            let worst = cases.iter().map(|(_, fault)| fault.kind.badness()).max().unwrap_or(0);
            if !self.causes.is_worst(&key, &id, worst) {
                continue;
            }
            let as_bad_as = |least| {
                let days =
                    cases.iter().filter(|(_, fault)| fault.kind.badness() >= least).map(|(day, _)| *day);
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
            let alike = cases.iter().filter(|(_, other)| other.kind.is_like(&fault.kind));
            let set =
                LazyIntersection::union(&mut self.logic.sets, alike.map(|(day, _)| graph.days[*day].occurs));
            self.tell_fault(key, graph, fault, set, counterexample.as_ref(), worst);
        }
    }

    pub fn tell_fault(
        &mut self,
        key: CauseKey,
        graph: &DayGraph,
        fault: &DayFault,
        set: Set,
        counterexample: Option<&Counterexample>,
        badness: Time,
    ) {
        let fixes = self.fixes(graph, fault);
        let (npc, (mut message, help)) = (graph.npc, self.describe(graph, fault, &fixes));
        if let Some(instance) = fault.instance.as_ref().filter(|_| key.0 == Code::MissedMeeting) {
            message =
                format!("{} cannot make it to meeting `{}`: {message}", self.name(npc), instance.block().id);
        }
        // One who never gets to a meeting is as much at fault as one who never gets to any other block.
        let severity = fault.kind.code().describe().1;
        let finding = Finding { severity, fixes, ..Finding::new(key.0, self.span_of(npc, fault), message) };
        let (finding, example) = self.with_case(finding, npc, set, counterexample);
        self.causes.tell(key, finding.help(help), example, badness);
    }

    /// Ends the message with when it happens, and adds the example.
    pub fn with_case(
        &mut self,
        mut finding: Finding,
        npc: EntityIx,
        set: Set,
        counterexample: Option<&Counterexample>,
    ) -> (Finding, Option<Example>) {
        finding.npc = Some(self.logic.entities[npc].id().clone());
        counterexample.inspect(|counterexample| {
            finding.message += &format!(", {}", self.case_words(set, counterexample))
        });
        (finding, counterexample.map(|counterexample| self.example(counterexample)))
    }
}
