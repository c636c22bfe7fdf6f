//! Reads and validates a town's sections, each after those that it may name.

mod assembly;
mod block_errors;
mod block_layout;
mod blocks;
mod buildings;
mod command_lists;
mod company;
mod comparisons;
mod condition_users;
mod conditions;
mod declarations;
mod entities;
mod events;
mod fragments;
mod kept_npcs;
mod layering;
mod locations;
mod meetings;
mod portals;
mod promises;
mod reader;
mod roaming;
mod schedules;
mod settings;
mod sharing;
mod steps;
mod story;
mod timetables;
mod variables;
mod walls;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) use assembly::{Assembled, assemble};
pub(super) use declarations::{EntityDeclaration, EntityTable};
pub(crate) use entities::is_npc;
pub(super) use kept_npcs::{KeptNpcs, NpcReuse, Skipper};
pub(super) use reader::{ContentReader, UnnamedPlaces};
pub(super) use steps::{Afresh, ReadingSteps};

use super::files::FileLoader;
use super::ids::declare;
use super::report::Report;
use super::sections::Sections;
use super::worlds::Worlds;
use crate::Content;
use crate::content::BeatId;
use crate::space::Atlas;
use crate::text::{Json, Owner};

/// The content is valid only if the report has no errors. If it has caught them all, the blocks that they spoil are marked.
pub(super) fn read(
    sections: Sections,
    loader: &mut FileLoader,
    report: &mut Report,
    steps: &mut dyn ReadingSteps,
) -> Content {
    let assembled = assemble(sections, loader, report, steps);
    steps.note_assembled(&assembled, report);
    let Assembled { mut town, sections, ground, templates } = assembled;
    // Their trees are large, and would otherwise stay while the NPCs are read.
    drop(sections.worlds);
    let Worlds { terrains, unreadable, walls, warps, unopened_grids, .. } = ground;
    town.facts = variables::facts(&sections.facts, report);
    town.beat_ids = declare(&sections.story, "beat", report)
        .into_iter()
        .map(|(id, index)| (id, BeatId(index as u32)))
        .collect();

    let mut reader = ContentReader {
        unreadable,
        unnamed_places: steps.unnamed_places(),
        ..ContentReader::new(&town, &terrains, report)
    };
    reader.declare_templates(templates);
    let declared = reader.declare_entities(sections.npcs, sections.entities, steps);
    reader.named_conditions(&sections.conditions);
    let is_authored =
        |json: &Json| *loader.sources.owner(json.get("from").unwrap_or(json).span) != Owner::Patch;
    let (listed, made_in_play) = sections.portals.split_at(sections.portals.partition_point(is_authored));
    let (doors, portals) = reader.portals(listed, &warps, made_in_play);
    let mut walls = reader.walls(&walls);
    walls.extend(town.closed.walls(|site| town.world(site.world)));
    reader.routines(&sections.routines);
    reader.complete_templates();
    let has_meeting_hooks = reader.meetings(&sections.meetings);
    let entities = reader.complete_entities(declared, steps);
    reader.warn_of_gaps_in_unused_routines();
    let events = reader.events(&sections.events);
    let story = reader.story(&sections.story);

    let unnamed_sites = BTreeSet::from_iter(steps.unnamed_sites(&mut reader)).into_iter().collect();
    // Promises come after that, so that the cells which they name do not change what can be built in play.
    let promises = reader.promises(&sections.promises, &loader.sources).into();
    let (conditions, routines) = (reader.conditions.into_owned(), reader.routines.into_owned());
    let (templates, mods) = (reader.templates.into_owned(), sections.mods);

    let (has_reliances, asked_activities) = (reader.has_reliances, reader.asked_activities);
    let quickest_ride = portals::quickest_ride(&doors, &portals);
    let atlas = Arc::new(Atlas::new(terrains, portals));
    let content = Content {
        doors,
        quickest_ride,
        walls,
        atlas,
        routines,
        templates,
        entities,
        events,
        has_meeting_hooks,
        story,
        promises,
        conditions,
        mods,
        unnamed_sites,
        unopened_grids,
        ..town
    };
    if has_reliances {
        company::check_circles(&content, report);
        company::check_activities(&content, &asked_activities, report);
    }
    if report.has_errors() {
        block_errors::note_affected(&content, report);
    }
    steps.note_end(&loader.sources, report);
    content
}
