//! Promises that some NPCs are at a place.

use std::ops::Range;

use super::breaches::{Breach, Verdict};
use super::groups::{Group, Groups};
use super::hours::{OwedDay, Period};
use super::key_of;
use super::margins::Bound;
use super::stays::{Stay, first_uncovered};
use crate::content::{Area, Promise};
use crate::inspect::proof::Prover;
use crate::inspect::proof::simulate::outcome::Time;
use crate::state::EntityIx;
use crate::text::Code;

/// A day on which she is away, and the first time that she is.
type Absence = (OwedDay, Range<Time>);

impl Prover<'_> {
    /// Returns whether it could be decided.
    pub(super) fn prove_attendance(
        &mut self,
        promise: &Promise,
        area: &Area,
        npcs: &[EntityIx],
        groups: &mut Groups,
    ) -> bool {
        let periods = self.periods(promise);
        let mut doubtful = npcs.to_vec();
        doubtful.retain(|&npc| {
            !self.is_allowed(Code::BrokenPromise, promise.span, npc, None)
                && !self.surely_attends(promise, area, npc, &periods, groups)
        });
        let mut is_decided = true;
        for company in self.companies(&doubtful, groups) {
            let mut group = self.group(&company, groups);
            for &npc in company.iter().filter(|npc| doubtful.binary_search(npc).is_ok()) {
                self.logic.sets.grant(self.budget);
                for period in &periods {
                    let absences = self.absences(promise, area, &mut group, npc, period);
                    is_decided &= self.report_absences(promise, area, &group, npc, &absences);
                }
                is_decided &= group.graph.is_complete && !self.logic.sets.is_spent();
            }
            groups.keep(group);
        }
        is_decided
    }

    /// Whether she has rivals for seats, and keeps the promise whatever they do.
    fn surely_attends(
        &mut self,
        promise: &Promise,
        area: &Area,
        npc: EntityIx,
        periods: &[Period],
        groups: &mut Groups,
    ) -> bool {
        let has_rivals = !self.contests(npc, groups).is_empty();
        let Some(mut group) = has_rivals.then(|| self.bounding_group(npc, Bound::Sure, groups)).flatten()
        else {
            return false;
        };
        self.logic.sets.grant(self.budget);
        periods.iter().all(|period| self.absences(promise, area, &mut group, npc, period).is_empty())
            && group.graph.is_complete
            && !self.logic.sets.is_spent()
    }

    fn absences(
        &mut self,
        promise: &Promise,
        area: &Area,
        group: &mut Group,
        npc: EntityIx,
        period: &Period,
    ) -> Vec<Absence> {
        let (days, member) = (self.owed_days(group, promise, Some(npc), period), group.index_of(npc));
        let will_do = |stay: &&Stay| {
            stay.is_in(area, &self.logic.entities[npc]) || stay.is_unknown() || self.is_let_off(stay)
        };
        let absence = |day: OwedDay| {
            let times = group.stays(day.original, member?).iter().filter(will_do).map(|stay| &stay.during);
            Some((day, first_uncovered(times, &period.during)?))
        };
        days.into_iter().filter_map(absence).collect()
    }

    /// Whether a stay's block or schedule is allowed to break promises.
    pub(super) fn is_let_off(&self, stay: &Stay) -> bool {
        let mut spans = stay.block.iter().flat_map(|block| block.schedule.into_iter().chain([block.span]));
        spans.any(|span| self.content.allowances.covers(Code::BrokenPromise, span))
    }

    /// Returns whether the search for them could be decided.
    fn report_absences(
        &mut self,
        promise: &Promise,
        area: &Area,
        group: &Group,
        npc: EntityIx,
        absences: &[Absence],
    ) -> bool {
        let (key, id) = (key_of(promise), self.logic.entities[npc].id().clone());
        let stay_of = |(day, during): &Absence| {
            group
                .stays(day.original, group.index_of(npc)?)
                .iter()
                .find(|stay| stay.during.contains(&during.start))
        };
        let mut labels =
            Vec::from_iter(absences.iter().map(|absence| stay_of(absence).and_then(Stay::label)));
        labels.sort();
        labels.dedup();
        let (all, mut is_decided) = (Vec::from_iter(absences.iter().map(|(day, _)| *day)), true);
        let is_told = |prover: &Self| prover.causes.has(key.0, key.1);
        if !absences.is_empty() && !is_told(self) {
            let scope = self.cases_of(&all);
            let counterexample = match self.search_breach(&[(group, &all)], scope) {
                Verdict::Broken(counterexample) => counterexample,
                verdict => return matches!(verdict, Verdict::Kept),
            };
            let shown = absences
                .iter()
                .find(|(day, _)| day.edge == counterexample.chosen()[0])
                .unwrap_or(&absences[0]);
            let alike = absences.iter().filter(|(_, during)| *during == shown.1).map(|(day, _)| day.set);
            let (alike, stay) = (self.logic.sets.union(alike), stay_of(shown));
            let breach = Breach {
                what: format!("{} is not {}", self.name(npc), self.area_words(area, Some(npc))),
                during: shown.1.clone(),
                help: self.absence_help(npc, stay),
                npc: Some(npc),
                block: stay.and_then(Stay::label),
                scope,
                alike,
            };
            self.report_breach(promise, breach, &counterexample);
        }
        for label in labels {
            let has_label = |absence: &&Absence| stay_of(absence).and_then(Stay::label) == label;
            let days = Vec::from_iter(absences.iter().filter(has_label).map(|(day, _)| *day));
            let set = self.cases_of(&days);
            // The graph of one NPC has only the days that she can reach.
            match (group.members.len() > 1).then(|| self.search_breach(&[(group, &days)], set)) {
                None | Some(Verdict::Broken(_)) => {
                    self.causes.is_worst(&key, &id, 0);
                    self.causes.affect(&key, &id, label);
                }
                Some(verdict) => is_decided &= matches!(verdict, Verdict::Kept),
            }
        }
        is_decided
    }

    fn absence_help(&self, npc: EntityIx, stay: Option<&Stay>) -> String {
        let name = self.name(npc);
        let Some((stay, block)) = stay.and_then(|stay| Some((stay, stay.label()?))) else {
            return format!("{name} has no block then; add one, or narrow the promise");
        };
        let doing = match (&stay.place, &stay.at) {
            (Some(place), _) => format!("at {}", place.label),
            (_, Some(at)) => format!("at {}", self.content.label(at)),
            _ if stay.world.is_some() => "on the way".into(),
            _ => "absent".into(),
        };
        format!(
            r#"block `{block}` has {name} {doing} then; change it, narrow the promise, or give the block "allow": "broken-promise""#
        )
    }
}
