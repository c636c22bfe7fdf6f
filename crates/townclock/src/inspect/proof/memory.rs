//! Proves an edited town again, and runs only the tasks that the edit can have changed.
//!
//! That takes an edit within some NPCs' own text, or within blocks that they share. Their tasks are run again, with
//! every task that reads their days, and every task that adds to the same message as one of those.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::Arc;

use super::report::causes::CauseKey;
use super::tasks::{ProgressCallback, Records, Task, TaskRecord};
use super::{Findings, Prover};
use crate::content::{Content, EntityDef};
use crate::digest;
use crate::inspect::CheckProgress;
use crate::space::{Position, Router};
use crate::state::EntityIx;
use crate::text::{Revision, Sources, Span};

/// A finished proof, apart from its town.
pub(in crate::inspect) struct LastProof {
    sources: Sources,
    entities: Arc<[Arc<EntityDef>]>,
    digests: Digests,
    records: Records,
    findings: Findings,
    router: Arc<Router>,
    regions: Vec<Position>,
}

struct Digests {
    /// Of all that any NPC's days may depend on, besides her own schedules and places.
    shared: [u64; 7],
    entities: Vec<u64>,
}

impl Prover<'_> {
    /// Fills `records`, and replaces the last proof with this one, unless it is stopped.
    pub(super) fn run_after(
        &mut self,
        last: &mut Option<LastProof>,
        records: &mut Records,
        callback: ProgressCallback,
    ) -> ControlFlow<CheckProgress, Findings> {
        let (content, digests) = (self.content, self.digests());
        let revised = last.as_ref().and_then(|last| Some((self.edited_npcs(last, &digests)?, last)));
        let findings = match revised {
            Some(((revision, edited), last)) => {
                self.run_for_edit(last, &revision, &edited, records, callback)?
            }
            None => {
                self.run(records, callback)?;
                std::mem::take(&mut self.causes).finish()
            }
        };
        *last = Some(LastProof {
            sources: content.sources.clone(),
            entities: content.entities.clone(),
            digests,
            records: records.clone(),
            findings: findings.clone(),
            router: self.simulator.router.clone(),
            regions: self.regions.clone(),
        });
        ControlFlow::Continue(findings)
    }

    fn digests(&self) -> Digests {
        let Content { calendar, facts, worlds, doors, walls, atlas, events, story, entities, .. } =
            self.content;
        let known_to_others =
            entities.iter().map(|def| ((&def.id, def.npc.is_some()), (&def.tags, &def.fields)));
        let shared = [
            digest::of_value(&((calendar, facts), (events, story))),
            digest::of_value(&((worlds, atlas), (doors, walls))),
            digest::of_value(&Vec::from_iter(known_to_others)),
            self.budget,
            // These decide what an example has in it.
            self.logic.sets.timeline.day_classes().into(),
            self.has_dice.into(),
            self.logic.has_where_tests.into(),
        ];
        Digests { shared, entities: entities.iter().map(digest::of_value).collect() }
    }

    /// Returns `None` if the edit may reach further than some NPCs.
    fn edited_npcs(&self, last: &LastProof, digests: &Digests) -> Option<(Revision, BTreeSet<EntityIx>)> {
        let content = self.content;
        let revision = Revision::between(&last.sources, &content.sources)
            .filter(|_| digests.shared == last.digests.shared)?;
        let both = || last.entities.iter().zip(content.entities.iter());
        let mut edited =
            Vec::from_iter(last.digests.entities.iter().zip(&digests.entities).map(|(old, new)| old != new));
        for [before, after] in revision.changes() {
            let owns = Vec::from_iter(both().map(|(old, new)| has_text(old, before) && has_text(new, after)));
            owns.contains(&true).then_some(())?;
            edited.iter_mut().zip(owns).for_each(|(is_edited, owns)| *is_edited |= owns);
        }
        let edited = content.entities.iter().zip(edited).filter(|(_, is_edited)| *is_edited);
        let npcs = edited.map(|(def, _)| self.logic.entities.find(&def.id).filter(|_| def.npc.is_some()));
        Some((revision, npcs.collect::<Option<_>>()?))
    }

    fn run_for_edit(
        &mut self,
        last: &LastProof,
        revision: &Revision,
        edited: &BTreeSet<EntityIx>,
        records: &mut Records,
        callback: ProgressCallback,
    ) -> ControlFlow<CheckProgress, Findings> {
        let (mut kept, mut old_findings) = (last.records.clone(), last.findings.clone());
        (self.simulator.router, self.regions) = (last.router.clone(), last.regions.clone());
        let moved = |(code, span, name): CauseKey| (code, revision.moved(span), name);
        for record in kept.values_mut() {
            record.causes = std::mem::take(&mut record.causes).into_iter().map(moved).collect();
        }
        let mut stale = Records::from_iter(kept.extract_if(.., |task, record| {
            *task == Task::Town || record.npcs.iter().any(|npc| edited.contains(npc))
        }));
        drop_dependents(&mut kept, &mut stale, edited);
        // What the edited NPCs now do may make more tasks stale. All are then run again, in their usual order.
        loop {
            (*records, self.causes) = (kept.clone(), Default::default());
            self.run(records, callback)?;
            let fresh = records.iter().filter(|(task, _)| !kept.contains_key(task));
            let mut fresh = Records::from_iter(fresh.map(|(task, record)| (task.clone(), record.clone())));
            if !drop_dependents(&mut kept, &mut fresh, edited) {
                break;
            }
        }
        let (sources, standing) =
            (&self.content.sources, BTreeSet::from_iter(kept.values().flat_map(|record| &record.causes)));
        let mut locator = sources.locator();
        old_findings.retain_mut(|(key, finding, _)| {
            (*key, finding.span) = (moved(key.clone()), revision.moved(finding.span));
            let is_kept = standing.contains(key);
            let edits = finding.fixes.iter_mut().flat_map(|fix| &mut fix.edits).filter(|_| is_kept);
            edits.for_each(|edit| revision.move_edit(edit, sources, &mut locator));
            is_kept
        });
        old_findings.extend(std::mem::take(&mut self.causes).finish());
        ControlFlow::Continue(old_findings)
    }
}

/// Whether a stretch of a file lies within her definition, or one of her schedules or blocks.
fn has_text(def: &EntityDef, text: Span) -> bool {
    let schedules = def.npc.iter().flat_map(|npc| npc.schedules.iter());
    let spans =
        schedules.flat_map(|schedule| schedule.blocks.iter().map(|block| block.span).chain([schedule.span]));
    spans
        .chain([def.span])
        .any(|span| span.file == text.file && span.start < text.start && text.end < span.end)
}

/// Moves to `stale` each kept task that cannot stand without one of those. Returns whether there was any.
fn drop_dependents(kept: &mut Records, stale: &mut Records, edited: &BTreeSet<EntityIx>) -> bool {
    let count = kept.len();
    loop {
        let (mut causes, mut tasks, mut spots) = (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
        for (task, TaskRecord { causes: own, spots: stands, venues, .. }) in &*stale {
            causes.extend(own);
            match task {
                Task::Npc(npc) if edited.contains(npc) => {
                    tasks.extend(venues.iter().cloned().map(Task::Venue));
                    tasks.extend(stands.keys().cloned().map(Task::Spot));
                    spots.extend(stands.keys().map(|at| (at, true)));
                }
                Task::Venue(_) => tasks.extend(stands.keys().cloned().map(Task::Spot)),
                Task::Spot(at) => _ = spots.entry(at).or_insert(false),
                _ => {}
            }
        }
        // A promise may rest on the rivals and the leaders of those whom it binds.
        let moves_others = stale.keys().any(|task| matches!(task, Task::Venue(_) | Task::Escort(_)));
        let more = Vec::from_iter(kept.extract_if(.., |task, record| {
            // A spot needs the crowds that a venue puts on it, and a venue needs to know who stands on its seats.
            let shares_a_spot = || {
                record.spots.keys().any(|at| spots.contains_key(at))
                    || record.seats.iter().any(|at| spots.get(at) == Some(&true))
            };
            tasks.contains(task)
                || record.causes.iter().any(|cause| causes.contains(cause))
                || matches!(task, Task::Venue(_)) && shares_a_spot()
                || matches!(task, Task::Promise(_)) && moves_others
        }));
        if more.is_empty() {
            return kept.len() < count;
        }
        stale.extend(more);
    }
}
