//! Takes over the NPCs of an earlier reading.
//!
//! Reading an NPC who has no errors depends on her text, on the sections that all NPCs share, on her meetings, and on the
//! declarations that she looks up. If all those are as they were, so is the result.

mod relinker;
mod skipper;

use std::collections::{BTreeSet, VecDeque};
use std::mem::{replace, take};
use std::sync::Arc;

use super::declarations::{EntityDeclaration, EntityTable, Lookups};
use super::reader::{ContentReader, UnnamedPlaces};
use super::steps::{Afresh, ReadingSteps};
use crate::author::report::StepLog;
use crate::content::{EntityDef, Schedule, Unknown};
use crate::digest;
use crate::space::Site;
use crate::text::{Json, Name, Revision, Span};
use relinker::Relinker;
pub(in crate::author) use skipper::Skipper;

/// Keeping an NPC doubles the memory that she takes, and nobody edits a larger crowd by hand.
const MOST_KEPT: usize = 100_000;

/// What one reading leaves of its NPCs for the next.
#[derive(Default)]
pub(in crate::author) struct KeptNpcs {
    /// In order of span. It lacks those who have errors, and those whom an edit or a sheet has changed.
    npcs: Vec<KeptNpc>,
    shared: Option<Shared>,
    unnamed_places: UnnamedPlaces,
}

struct KeptNpc {
    /// How deep she lies in her file.
    depth: usize,
    written_id: Name,
    declaration: EntityDeclaration,
    declaring: StepLog,
    def: Arc<EntityDef>,
    defining: StepLog,
    asked_activities: Vec<(Name, Name, Span)>,
    /// All readings that take her over share it.
    uses: Arc<Uses>,
}

/// What her schedules use of the rest of the town.
struct Uses {
    routines: BTreeSet<Name>,
    /// Each id that was looked up, and what was found.
    entities: Vec<(Name, Option<EntityDeclaration>)>,
    has_reliances: bool,
}

/// The routines, templates and named conditions. The same text may read differently, if it names an NPC who has changed.
struct Shared {
    digest: u64,
    schedules: Vec<Arc<Schedule>>,
}

/// An NPC between her two steps.
#[derive(Default)]
struct Declared<'a> {
    /// It is set if her declaration was taken over, and so she has not been parsed.
    kept: Option<&'a KeptNpc>,
    /// If she may be kept: her depth, her id as it is written, and the step's log.
    to_keep: Option<(usize, Name, StepLog)>,
}

pub(in crate::author) struct NpcReuse<'a> {
    skipper: &'a Skipper<'a>,
    /// It is set if the shared sections are as they were.
    earlier: Option<&'a KeptNpcs>,
    revision: Revision,
    edited: BTreeSet<Span>,
    declared: VecDeque<Declared<'a>>,
    /// It is set from the first entity on, if the shared sections have also been read as they were.
    relinker: Option<Relinker>,
    /// How many of those who were passed over have come to be declared.
    arrived: usize,
    pub kept: KeptNpcs,
}

impl KeptNpcs {
    fn starting_at(&self, file: u32, start: u32) -> Option<&KeptNpc> {
        let found =
            self.npcs.binary_search_by_key(&(file, start), |kept| (kept.def.span.file, kept.def.span.start));
        Some(&self.npcs[found.ok()?])
    }

    /// Whether the NPCs at these spans of two readings were both taken over from one.
    pub fn is_same_npc(&self, span: Span, other: &Self, other_span: Span) -> bool {
        let both =
            self.starting_at(span.file, span.start).zip(other.starting_at(other_span.file, other_span.start));
        both.is_some_and(|(one, other)| Arc::ptr_eq(&one.uses, &other.uses))
    }
}

impl<'a> NpcReuse<'a> {
    pub fn new(skipper: &'a Skipper<'a>) -> Self {
        let (earlier, revision, edited, declared, relinker, arrived, kept) = Default::default();
        Self { skipper, earlier, revision, edited, declared, relinker, arrived, kept }
    }

    /// `earlier` is given only if the worlds and the shared sections are as they were. `edited` has the NPCs whom edits
    /// and sheets have changed.
    pub fn begin(&mut self, earlier: Option<&'a KeptNpcs>, revision: Revision, edited: BTreeSet<Span>) {
        (self.earlier, self.revision, self.edited) = (earlier, revision, edited);
    }

    /// Whether each value that the parser passed over has turned out to be an NPC.
    pub fn has_met_all_skipped(&self) -> bool {
        self.arrived == self.skipper.count_skipped()
    }

    /// Seats go by which place is which, so those who are read anew must get the places of those who are kept.
    pub fn unnamed_places(&self) -> UnnamedPlaces {
        self.earlier.map(|earlier| earlier.unnamed_places.clone()).unwrap_or_default()
    }

    pub fn declaration(
        &mut self,
        reader: &mut ContentReader,
        json: &mut Json,
        is_listed_npc: bool,
        table: &EntityTable,
    ) -> Option<EntityDeclaration> {
        let may_keep = is_listed_npc && !self.edited.contains(&json.span);
        let entry = self.skipper.entry(json.span).filter(|_| may_keep);
        if let Some(kept) = entry.and_then(|entry| entry.kept) {
            self.arrived += 1;
            // The error for an id that is taken needs her tree.
            if self.earlier.is_some() && table.get(&kept.declaration.id).is_none() {
                let log = kept.declaring.moved(&self.revision);
                reader.report.repeat(&log);
                let to_keep = Some((kept.depth, kept.written_id.clone(), log));
                self.declared.push_back(Declared { kept: Some(kept), to_keep });
                return Some(kept.declaration.clone());
            }
            kept.parse_late(json);
        }
        let start = reader.report.begin_step();
        let declaration = Afresh.declaration(reader, json, is_listed_npc, table);
        let log = reader.report.end_step(start).filter(|_| self.declared.len() < MOST_KEPT);
        let to_keep = entry.zip(json.id()).zip(log).map(|((entry, id), log)| (entry.depth, id.clone(), log));
        declaration.inspect(|_| self.declared.push_back(Declared { kept: None, to_keep }))
    }

    pub fn entity(
        &mut self,
        reader: &mut ContentReader,
        mut json: Json,
        declaration: &EntityDeclaration,
    ) -> Arc<EntityDef> {
        if self.kept.shared.is_none() {
            self.kept.npcs.reserve(self.declared.len().min(MOST_KEPT));
            self.compare_shared(reader);
        }
        let Declared { kept, to_keep } = self.declared.pop_front().unwrap_or_default();
        let first_activity = reader.asked_activities.len();
        let (def, step) = match kept.and_then(|kept| self.take_over(kept, reader)) {
            Some(taken) => taken,
            None => {
                kept.inspect(|kept| kept.parse_late(&mut json));
                read_entity(reader, json, declaration)
            }
        };
        if let Some(((depth, written_id, declaring), (defining, uses))) = to_keep.zip(step) {
            self.kept.npcs.push(KeptNpc {
                depth,
                written_id,
                declaration: declaration.clone(),
                declaring,
                def: def.clone(),
                defining,
                asked_activities: reader.asked_activities[first_activity..].to_vec(),
                uses,
            });
        }
        def
    }

    fn compare_shared(&mut self, reader: &ContentReader) {
        let shared = self.kept.shared.insert(Shared::of(reader));
        let old = self.earlier.and_then(|earlier| earlier.shared.as_ref());
        self.relinker = old.filter(|old| old.digest == shared.digest).map(|old| {
            let mut relinker = Relinker::new(self.revision.clone(), (*reader.conditions).clone());
            relinker.replace(&old.schedules, &shared.schedules);
            relinker
        });
    }

    fn take_over(&mut self, kept: &KeptNpc, reader: &mut ContentReader) -> Option<Defined> {
        let (relinker, table, uses) = (self.relinker.as_mut()?, reader.entity_table.as_ref()?, &kept.uses);
        let is_as_it_was = |(id, found): &(Name, Option<EntityDeclaration>)| {
            table.get(id).map(seen_by_others) == found.as_ref().map(seen_by_others)
        };
        uses.entities.iter().all(is_as_it_was).then_some(())?;
        let schedules = &kept.def.npc.as_ref()?.schedules;
        let old_meetings =
            &schedules[..schedules.iter().take_while(|schedule| schedule.is_meeting()).count()];
        let meetings = reader.meeting_schedules.get(&kept.def.id).map_or(&[][..], Vec::as_slice);
        if !(old_meetings.is_empty() && meetings.is_empty()) {
            (digest_with_errors(old_meetings) == digest_with_errors(meetings)).then_some(())?;
            relinker.replace(old_meetings, &reader.meeting_schedules.remove(&kept.def.id)?);
        }

        let log = kept.defining.moved(&self.revision);
        reader.report.repeat(&log);
        let moved = |(npc, activity, span)| (npc, activity, self.revision.moved(span));
        reader.asked_activities.extend(kept.asked_activities.iter().cloned().map(moved));
        uses.note_in(reader);
        Some((relinker.entity(&kept.def), Some((log, uses.clone()))))
    }

    /// It is called once all that may name coordinates has been read.
    pub fn unnamed_sites(&mut self, reader: &mut ContentReader) -> Vec<Site> {
        let mut sites =
            reader.report.log.as_mut().map(|log| take(&mut log.unnamed_sites)).unwrap_or_default();
        sites.sort_unstable();
        sites.dedup();
        self.kept.unnamed_places = reader.unnamed_places.clone();
        if self.kept.unnamed_places.len() > 2 * sites.len() {
            self.kept.unnamed_places.retain(|_, place| sites.binary_search(&place.unmoved().at.site).is_ok());
        }
        self.kept.npcs.sort_unstable_by_key(|kept| kept.def.span);
        sites
    }
}

/// An entity, and what it takes to keep it, if it can be kept.
type Defined = (Arc<EntityDef>, Option<(StepLog, Arc<Uses>)>);

fn read_entity(reader: &mut ContentReader, json: Json, declaration: &EntityDeclaration) -> Defined {
    let table = reader.entity_table.clone().expect("entities are declared before they are read");
    let (used_before, had_reliances) = (take(&mut reader.used_routines), take(&mut reader.has_reliances));
    table.lookups.replace(Some(Lookups::default()));
    let start = reader.report.begin_step();
    let def = Afresh.entity(reader, json, declaration);
    let log = reader.report.end_step(start);
    let Lookups { ids, has_listed_all } = table.lookups.take().unwrap_or_default();
    let uses = Uses {
        routines: replace(&mut reader.used_routines, used_before),
        entities: BTreeSet::from_iter(ids)
            .into_iter()
            .map(|id| (id.clone(), table.get(&id).cloned()))
            .collect(),
        has_reliances: replace(&mut reader.has_reliances, had_reliances),
    };
    uses.note_in(reader);
    let is_sound =
        def.npc.iter().flat_map(|npc| npc.schedules.iter()).all(|schedule| !schedule.is_left_out());
    (def, log.filter(|_| is_sound && !has_listed_all).map(|log| (log, Arc::new(uses))))
}

impl Uses {
    fn note_in(&self, reader: &mut ContentReader) {
        reader.used_routines.extend(self.routines.iter().cloned());
        reader.has_reliances |= self.has_reliances;
    }
}

impl Shared {
    fn of(reader: &ContentReader) -> Self {
        let of_templates = reader.templates.0.values().flat_map(|template| &template.def.npc);
        let schedules = reader.routines.values().chain(of_templates.flat_map(|npc| npc.schedules.iter()));
        let schedules = Vec::from_iter(schedules.cloned());
        let conditions = (&*reader.conditions, Vec::from_iter(reader.named_conditions.invalid.keys()));
        Self { digest: digest::of_value(&(digest_with_errors(&schedules), conditions)), schedules }
    }
}

fn digest_with_errors(schedules: &[Arc<Schedule>]) -> u64 {
    let blocks = schedules.iter().flat_map(|schedule| schedule.blocks.chunks(1));
    let errors = blocks.map(|block| Unknown::of(block).map(|unknown| unknown as u8));
    digest::of_value(&(schedules, Vec::from_iter(errors)))
}

/// All that reading another NPC can learn of her.
fn seen_by_others(declaration: &EntityDeclaration) -> impl PartialEq {
    let EntityDeclaration { id, is_npc, fields, bindings, template: _, tags: _ } = declaration;
    (id, is_npc, fields, bindings.as_ref().map(|bindings| &bindings.names))
}
