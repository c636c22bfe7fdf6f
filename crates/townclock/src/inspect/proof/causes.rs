//! Collects what the proof finds, so that one cause gives one message.

use std::collections::{BTreeMap, BTreeSet};

use super::Prover;
use super::barriers::Barrier;
use super::life::Life;
use super::outcome::{Fault, Time, Trouble};
use super::overlap::Overlap;
use super::sets::{Facts, Set};
use super::witness::{Lead, Witness};
use crate::inspect::phrases::listed;
use crate::state::{Duty, EntityIx, Origin};
use crate::text::{Code, Example, Finding, Name, Span};

/// The most blocks that one message lists.
const MOST_LISTED: usize = 30;

/// What a message is about: where it points, unless a name says it better.
pub(super) type Key = (Code, Span, Option<Name>);

#[derive(Default)]
pub(super) struct Causes {
    told: BTreeMap<Key, Cause>,
    /// The blocks or the schedules that one cause touches, each with an NPC of its and its id.
    touched: BTreeMap<Key, BTreeMap<Span, (Name, Name)>>,
}

struct Cause {
    finding: Finding,
    example: Option<Example>,
    badness: Time,
    npcs: BTreeSet<Name>,
}

impl Causes {
    /// Counts an NPC in, and says whether her case should be told in place of the one that is known.
    pub fn is_worst(&mut self, key: &Key, npc: &Name, badness: Time) -> bool {
        self.told.get_mut(key).is_none_or(|cause| {
            cause.npcs.insert(npc.clone());
            badness > cause.badness
        })
    }

    pub fn tell(&mut self, key: Key, finding: Finding, example: Option<Example>, badness: Time) {
        let mut npcs = self.told.remove(&key).map(|cause| cause.npcs).unwrap_or_default();
        npcs.extend(finding.npc.clone());
        self.told.insert(key, Cause { finding, example, badness, npcs });
    }

    /// For what has no worse or better case.
    pub fn add(&mut self, finding: Finding, example: Option<Example>) {
        let key =
            (finding.code, finding.span, finding.span.file.eq(&0).then(|| finding.message.as_str().into()));
        if finding.npc.as_ref().is_none_or(|npc| self.is_worst(&key, npc, 0)) {
            self.tell(key, finding, example, 0);
        }
    }

    /// Adds to what a cause's message lists.
    pub fn touch(&mut self, key: &Key, span: Span, npc: &Name, id: &Name) {
        self.touched.entry(key.clone()).or_default().entry(span).or_insert((npc.clone(), id.clone()));
    }

    pub fn has(&self, code: Code, span: Span) -> bool {
        self.told.keys().any(|key| (key.0, key.1) == (code, span))
    }

    /// In the order of the files.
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
    /// Whether the files allow a warning at `span`, for this NPC, or in the schedule of this duty.
    pub fn is_allowed(&self, code: Code, span: Span, npc: EntityIx, duty: Option<&Duty>) -> bool {
        let schedule = duty
            .and_then(|duty| if let Origin::Schedule(own) = &duty.origin { Some(own.span) } else { None });
        let mut places = [span, self.logic.entities[npc].def.span].into_iter().chain(schedule);
        places.any(|span| self.content.allowances.covers(code, span))
    }

    pub fn span_of(&self, npc: EntityIx, fault: &Fault) -> Span {
        match (&fault.duty, &fault.trouble) {
            (Some(duty), _) => duty.block().span,
            (_, Trouble::Ousted { by, .. }) => self.content.story[by.0 as usize].span,
            _ => self.logic.entities[npc].def.span,
        }
    }

    /// The beat whose override a fault puts out.
    fn ousted_span(&self, fault: &Fault) -> Option<Span> {
        let Trouble::Ousted { first, .. } = &fault.trouble else { return None };
        Some(self.content.story[self.content.beat_ids[first].0 as usize].span)
    }

    pub fn is_fault_allowed(&self, npc: EntityIx, fault: &Fault) -> bool {
        let mut spans = self.ousted_span(fault).into_iter().chain([self.span_of(npc, fault)]);
        spans.any(|span| self.is_allowed(fault.trouble.code(), span, npc, fault.duty.as_ref()))
    }

    /// None if it is allowed.
    pub fn key_of(&mut self, npc: EntityIx, fault: &Fault) -> Option<Key> {
        if fault.is_excused || self.is_fault_allowed(npc, fault) {
            return None;
        }
        let (code, span) = (fault.trouble.code(), self.span_of(npc, fault));
        let named = |name: Name| (code, Span::default(), Some(name));
        Some(match &fault.trouble {
            Trouble::TurnedAway { from, .. } => named(from.label.clone()),
            Trouble::NoWay { from, to, ways } => match self.barrier(fault.duty.as_ref(), from, to, ways) {
                Barrier::Doors(doors) => named(self.content.doors[doors[0].0 as usize].id.clone()),
                // No portal's id starts with `/`.
                Barrier::Ground([one, other]) => named(format!("/{one}/{other}").into()),
                Barrier::OwnMap => (code, span, None),
            },
            _ => (code, self.ousted_span(fault).map_or(span, |other| span.max(other)), None),
        })
    }

    /// Adds a block that she has no way to, to those that its barrier's message lists.
    pub fn note_stopped(&mut self, key: &Key, npc: EntityIx, fault: &Fault) {
        if let (Some(duty), Trouble::NoWay { .. }) = (&fault.duty, &fault.trouble) {
            self.causes.touch(key, duty.block().span, self.logic.entities[npc].id(), &duty.block().id);
        }
    }

    /// Reports the faults of the days that she lives by herself.
    pub fn report_faults(&mut self, life: &Life) {
        let mut by_cause: BTreeMap<Key, Vec<(usize, &Fault)>> = BTreeMap::new();
        for (index, fault) in life.faults() {
            let Some(key) = self.key_of(life.npc, fault) else { continue };
            self.note_stopped(&key, life.npc, fault);
            by_cause.entry(key).or_default().push((index, fault));
        }
        let id = self.logic.entities[life.npc].id().clone();
        for (key, cases) in by_cause {
            let worst = cases.iter().map(|(_, fault)| fault.trouble.badness()).max().unwrap_or(0);
            if !self.causes.is_worst(&key, &id, worst) {
                continue;
            }
            let as_bad_as = |least| {
                let days =
                    cases.iter().filter(|(_, fault)| fault.trouble.badness() >= least).map(|(day, _)| *day);
                [Lead { life, days: days.collect() }]
            };
            let witness = [(worst, Facts::Steady), (Time::MIN, Facts::Steady), (worst, Facts::Free)]
                .into_iter()
                .find_map(|(least, facts)| self.witness(&as_bad_as(least), Set::ALL, facts));
            let shown = witness.as_ref().and_then(|witness| {
                let on_that_day = cases.iter().rev().filter(|(day, _)| *day == witness.chosen()[0]);
                on_that_day.max_by_key(|(_, fault)| fault.trouble.badness())
            });
            let (_, fault) = *shown.unwrap_or(&cases[0]);
            let alike = cases.iter().filter(|(_, other)| other.trouble.is_like(&fault.trouble));
            let set = Overlap::union(&mut self.logic.sets, alike.map(|(day, _)| life.days[*day].occurs));
            self.tell_fault(key, life, fault, set, witness.as_ref(), worst);
        }
    }

    pub fn tell_fault(
        &mut self,
        key: Key,
        life: &Life,
        fault: &Fault,
        set: Set,
        witness: Option<&Witness>,
        badness: Time,
    ) {
        let (npc, (message, help)) = (life.npc, self.describe(life, fault));
        let (finding, example) =
            self.with_case(Finding::new(key.0, self.span_of(npc, fault), message), npc, set, witness);
        self.causes.tell(key, finding.help(help), example, badness);
    }

    /// Ends the message with when it happens.
    pub fn with_case(
        &mut self,
        mut finding: Finding,
        npc: EntityIx,
        set: Set,
        witness: Option<&Witness>,
    ) -> (Finding, Option<Example>) {
        finding.npc = Some(self.logic.entities[npc].id().clone());
        witness.inspect(|witness| finding.message += &format!(", {}", self.case_words(set, witness)));
        (finding, witness.map(|witness| self.example(witness)))
    }
}
