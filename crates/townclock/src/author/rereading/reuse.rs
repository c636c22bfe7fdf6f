//! The steps of a reading that takes over what it can from an earlier one, and leaves the same for the next.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;

use super::ground::{self, KeptMaps, KeptWorlds};
use super::outline::Outline;
use super::trees::{KeptTrees, TreeCache};
use crate::author::files::FileLoader;
use crate::author::native::{
    Assembled, ContentReader, EntityDeclaration, EntityTable, KeptNpcs, NpcReuse, ReadingSteps, Skipper,
    UnnamedPlaces,
};
use crate::author::report::Report;
use crate::author::sections::Sections;
use crate::author::worlds::{CellBudget, MapWorld, Worlds};
use crate::content::EntityDef;
use crate::space::Site;
use crate::text::{Code, Json, ParseTownFile, Revision, Sources, Span};

/// What one reading leaves for the next.
#[derive(Default)]
pub(super) struct Kept {
    sources: Sources,
    trees: KeptTrees,
    maps: Option<KeptMaps>,
    worlds: Option<KeptWorlds>,
    /// The sections that reading an NPC depends on, besides the worlds.
    shared: Outline,
    pub npcs: KeptNpcs,
}

/// Runs a reading, which must use the parser and the steps that it is given. Also returns what there is to keep, unless
/// the town cannot be used.
pub(super) fn read_after<T>(
    mut earlier: Option<&Kept>,
    mut read: impl FnMut(ParseTownFile, &mut dyn ReadingSteps) -> T,
) -> (T, Option<Kept>) {
    let mut edited = BTreeSet::new();
    loop {
        let skipper = Skipper::new(earlier.map(|earlier| &earlier.npcs), &edited);
        let trees = TreeCache::new(earlier.map(|earlier| &earlier.trees));
        let (revision, kept, outcome) = Default::default();
        let mut steps =
            Reuse { earlier, skipper: &skipper, npcs: NpcReuse::new(&skipper), revision, kept, outcome };
        let parse: ParseTownFile = &|text, file, can_wait, findings| {
            let change =
                earlier.and_then(|earlier| Revision::change(file, &earlier.sources.text(file), text));
            let known = |start, depth| trees.at(Span::new(file, start..start), depth, change);
            skipper.parse(text, file, change, can_wait, &known, findings).inspect(|json| trees.keep(json))
        };
        let result = read(parse, &mut steps);
        match steps.outcome {
            Outcome::Unusable => return (result, None),
            Outcome::Usable => {
                return (
                    result,
                    Some(Kept { trees: trees.into_kept(), npcs: steps.npcs.kept, ..steps.kept }),
                );
            }
            Outcome::SkippedEdited(npcs) if edited.is_empty() => edited = npcs,
            Outcome::SkippedEdited(_) | Outcome::InDoubt => earlier = None,
        }
    }
}

#[derive(Default)]
enum Outcome {
    /// The result is right, but there is nothing to keep.
    #[default]
    Unusable,
    Usable,
    /// The parser passed over these NPCs, whom an edit or a sheet then changed.
    SkippedEdited(BTreeSet<Span>),
    /// The result may differ from that of a plain reading.
    InDoubt,
}

struct Reuse<'a> {
    earlier: Option<&'a Kept>,
    skipper: &'a Skipper<'a>,
    npcs: NpcReuse<'a>,
    revision: Option<Revision>,
    kept: Kept,
    outcome: Outcome,
}

impl Reuse<'_> {
    /// It covers the files of sections, which have all been loaded before the first step.
    fn revision(&mut self, sources: &Sources) -> &Revision {
        let compare =
            || self.earlier.map(|old| Revision::of_common_files(&old.sources, sources)).unwrap_or_default();
        self.revision.get_or_insert_with(compare)
    }
}

impl ReadingSteps for Reuse<'_> {
    fn maps(
        &mut self,
        rules: &[Json],
        loader: &mut FileLoader,
        report: &mut Report,
    ) -> (Vec<MapWorld>, CellBudget) {
        let earlier = self.earlier.and_then(|earlier| earlier.maps.as_ref());
        let (maps, kept) = ground::maps(earlier, self.revision(&loader.sources), rules, loader, report);
        self.kept.maps = kept;
        maps
    }

    fn worlds(&mut self, sections: &mut Sections, loader: &mut FileLoader, report: &mut Report) -> Worlds {
        let earlier = self.earlier.and_then(|earlier| earlier.worlds.as_ref());
        let (worlds, kept) =
            ground::worlds(earlier, self.revision(&loader.sources), sections, loader, report);
        (self.kept.worlds, report.log) = (kept, Some(Box::default()));
        worlds
    }

    fn note_assembled(&mut self, assembled: &Assembled, report: &Report) {
        let edited = BTreeSet::from_iter(report.log.iter().flat_map(|log| &log.edited).copied());
        let skipped =
            BTreeSet::from_iter(edited.iter().copied().filter(|&span| self.skipper.has_skipped(span)));
        if !skipped.is_empty() {
            self.outcome = Outcome::SkippedEdited(skipped);
        }
        self.kept.shared = shared_sections(assembled, report);
        let revision = self.revision.take().unwrap_or_default();
        let is_alike = |earlier: &&Kept| {
            earlier.worlds.as_ref().zip(self.kept.worlds.as_ref()).is_some_and(|(old, new)| old.is_same(new))
                && self.kept.shared.is_revision_of(&earlier.shared, &revision)
        };
        self.npcs.begin(self.earlier.filter(is_alike).map(|earlier| &earlier.npcs), revision, edited);
    }

    fn unnamed_places(&mut self) -> UnnamedPlaces {
        self.npcs.unnamed_places()
    }

    fn declaration(
        &mut self,
        reader: &mut ContentReader,
        json: &mut Json,
        is_listed_npc: bool,
        table: &EntityTable,
    ) -> Option<EntityDeclaration> {
        self.npcs.declaration(reader, json, is_listed_npc, table)
    }

    fn entity(
        &mut self,
        reader: &mut ContentReader,
        json: Json,
        declaration: &EntityDeclaration,
    ) -> Arc<EntityDef> {
        self.npcs.entity(reader, json, declaration)
    }

    fn unnamed_sites(&mut self, reader: &mut ContentReader) -> Vec<Site> {
        self.npcs.unnamed_sites(reader)
    }

    fn note_end(&mut self, sources: &Sources, report: &Report) {
        let is_in_doubt = self.earlier.is_some_and(|earlier| {
            !earlier.sources.has_same_files(sources)
                || !self.npcs.has_met_all_skipped()
                || report.has_stopped_suggesting()
        });
        self.kept.sources = sources.clone();
        self.outcome = match take(&mut self.outcome) {
            skipped @ Outcome::SkippedEdited(_) => skipped,
            _ if is_in_doubt => Outcome::InDoubt,
            _ if report.has_uncaught_errors()
                || report.has_lost_names()
                || report.has_stopped_suggesting() =>
            {
                Outcome::Unusable
            }
            _ => Outcome::Usable,
        };
    }
}

/// Events are among them since an NPC may share a routine's blocks with one, and the story for the ids of its beats.
fn shared_sections(Assembled { sections, templates, .. }: &Assembled, report: &Report) -> Outline {
    let mut outline = Outline::default();
    for table in [&sections.facts, &sections.conditions] {
        table.iter().for_each(|member| outline.add_member(&member.key, member.key_span, &member.value));
        outline.add_all([]);
    }
    outline.add(&sections.settings);
    outline.add_all(templates.values());
    for list in [&sections.routines, &sections.events, &sections.meetings, &sections.story] {
        outline.add_all(list);
    }
    // A mod may allow gaps in all that it holds.
    let allowances = &report.allowances;
    for span in allowances.objects_with(Code::Gap) {
        outline.add(&Json::NULL.at(span));
    }
    allowances.moves().flatten().for_each(|span| outline.add_span(span));
    outline
}
