//! Collects what the proof finds, so that one cause gives one message.

use std::collections::{BTreeMap, BTreeSet};

use super::Prover;
use super::life::Life;
use super::outcome::{Fault, Time, Trouble};
use super::overlap::Overlap;
use super::sets::{Facts, Set};
use super::witness::{Lead, Witness};
use crate::state::{Duty, EntityIx, Origin};
use crate::text::{Code, Example, Finding, Name, Span};

/// What a message is about: where it points, unless a name says it better.
pub(super) type Key = (Code, Span, Option<Name>);

#[derive(Default)]
pub(super) struct Causes(BTreeMap<Key, Cause>);

struct Cause {
    finding: Finding,
    example: Option<Example>,
    badness: Time,
    npcs: BTreeSet<Name>,
}

impl Causes {
    /// Counts an NPC in, and says whether her case should be told in place of the one that is known.
    pub fn is_worst(&mut self, key: &Key, npc: &Name, badness: Time) -> bool {
        self.0.get_mut(key).is_none_or(|cause| {
            cause.npcs.insert(npc.clone());
            badness > cause.badness
        })
    }

    pub fn tell(&mut self, key: Key, finding: Finding, example: Option<Example>, badness: Time) {
        let mut npcs = self.0.remove(&key).map(|cause| cause.npcs).unwrap_or_default();
        npcs.extend(finding.npc.clone());
        self.0.insert(key, Cause { finding, example, badness, npcs });
    }

    /// For what has no worse or better case.
    pub fn add(&mut self, finding: Finding, example: Option<Example>) {
        let key =
            (finding.code, finding.span, finding.span.file.eq(&0).then(|| finding.message.as_str().into()));
        if finding.npc.as_ref().is_none_or(|npc| self.is_worst(&key, npc, 0)) {
            self.tell(key, finding, example, 0);
        }
    }

    pub fn has(&self, code: Code, span: Span) -> bool {
        self.0.keys().any(|key| (key.0, key.1) == (code, span))
    }

    /// In the order of the files.
    pub fn finish(self) -> Vec<(Finding, Option<Example>)> {
        let told = self.0.into_values().map(|Cause { mut finding, example, mut npcs, .. }| {
            finding.npc.iter().for_each(|npc| _ = npcs.remove(npc));
            if let Some(other) = npcs.first() {
                let rest =
                    if npcs.len() > 1 { format!(" and {} more", npcs.len() - 1) } else { String::new() };
                finding.message += &format!(" (likewise for `{other}`{rest})");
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

    /// None if it is allowed.
    pub fn key_of(&self, npc: EntityIx, fault: &Fault) -> Option<Key> {
        let (code, span) = (fault.trouble.code(), self.span_of(npc, fault));
        let (key, other) = match &fault.trouble {
            Trouble::TurnedAway { from, .. } => ((code, Span::default(), Some(from.label.clone())), span),
            Trouble::Ousted { first, .. } => {
                let other = self.content.story[self.content.beat_ids[first].0 as usize].span;
                ((code, span.max(other), None), other)
            }
            _ => ((code, span, None), span),
        };
        let is_allowed = |span| self.is_allowed(code, span, npc, fault.duty.as_ref());
        (!is_allowed(span) && !is_allowed(other)).then_some(key)
    }

    /// Reports the faults of the days that she lives by herself.
    pub fn report_faults(&mut self, life: &Life) {
        let mut by_cause: BTreeMap<Key, Vec<(usize, &Fault)>> = BTreeMap::new();
        for (index, day) in life.days.iter().enumerate().filter(|(_, day)| !day.occurs.is_empty()) {
            for fault in &day.faults {
                self.key_of(life.npc, fault)
                    .into_iter()
                    .for_each(|key| by_cause.entry(key).or_default().push((index, fault)));
            }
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
                let on_that_day = cases.iter().filter(|(day, _)| *day == witness.chosen[0]);
                on_that_day.max_by_key(|(_, fault)| fault.trouble.badness())
            });
            let (_, fault) = *shown.unwrap_or(&cases[0]);
            let alike = cases.iter().filter(|(_, other)| other.trouble.is_like(&fault.trouble));
            let set = Overlap::union(&mut self.logic.sets, alike.map(|(day, _)| life.days[*day].occurs));
            self.tell_fault(key, life.npc, fault, set, witness.as_ref(), worst);
        }
    }

    pub fn tell_fault(
        &mut self,
        key: Key,
        npc: EntityIx,
        fault: &Fault,
        set: Set,
        witness: Option<&Witness>,
        badness: Time,
    ) {
        let (message, help) = self.describe(npc, fault, witness);
        let (finding, example) =
            self.with_case(Finding::new(key.0, self.span_of(npc, fault), message), npc, set, witness);
        self.causes.tell(key, finding.help(help), example, badness);
    }

    /// Ends the message with when it happens.
    pub fn with_case(
        &self,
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
