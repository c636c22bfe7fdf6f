//! Reads and validates a town's sections, each after those that it may name.

mod block_layout;
mod blocks;
mod command_lists;
mod comparisons;
mod condition_users;
mod conditions;
mod declarations;
mod entities;
mod events;
mod locations;
mod portals;
mod reader;
mod roaming;
mod schedules;
mod settings;
mod story;
mod timetables;
mod variables;
mod walls;

use std::sync::Arc;

#[cfg(test)]
pub(super) use blocks::locations_of;
pub(super) use reader::ContentReader;

use super::files::FileLoader;
use super::ids::declare;
use super::report::Report;
use super::sections::Sections;
use super::worlds::{self, Worlds};
use super::{formats, maps};
use crate::Content;
use crate::content::BeatId;
use crate::space::{Atlas, WorldId};
use crate::text::Json;

/// The content is valid only if the report has no errors.
pub(super) fn read(mut sections: Sections, loader: &mut FileLoader, report: &mut Report) -> Content {
    sections.npcs.iter_mut().for_each(command_lists::respell_command_npc);
    let mut town = settings::read(&sections.settings, report);
    town.facts = variables::facts(&sections.facts, report);
    town.beat_ids = declare(&sections.story, "beat", report)
        .into_iter()
        .map(|(id, index)| (id, BeatId(index as u32)))
        .collect();

    let mut worlds = Worlds::default();
    let (additions, whole): (Vec<&Json>, Vec<&Json>) = sections
        .worlds
        .iter()
        .partition(|json| !sections.maps.is_empty() && worlds::only_adds_to_a_map(json));
    whole.into_iter().for_each(|json| worlds.read(json, loader, report));
    let first_map = WorldId(worlds.worlds.len() as u32);
    let warps: Vec<_> =
        sections.maps.iter().flat_map(|json| maps::read(json, &mut worlds, loader, report)).collect();
    additions.into_iter().for_each(|json| worlds.add_to_map(json, first_map, report));
    let Worlds { worlds, ids, terrains, unreadable, walls, .. } = worlds;
    (town.worlds, town.world_ids) = (worlds, ids);
    let has_lost_places =
        !unreadable.worlds.is_empty() || !unreadable.places.is_empty() || report.is_incomplete("world");
    formats::join(
        sections.loose_schedules,
        &mut sections.npcs,
        &sections.conditions,
        &town,
        has_lost_places,
        report,
    );

    let mut reader = ContentReader { unreadable, ..ContentReader::new(&town, &terrains, report) };
    let people = sections.npcs.into_iter().map(|json| (json, true));
    let declared =
        reader.declare_entities(people.chain(sections.entities.into_iter().map(|json| (json, false))));
    reader.named_conditions(&sections.conditions);
    let (doors, portals) = reader.portals(&sections.portals, &warps);
    let walls = reader.walls(&walls);
    reader.routines(&sections.routines);
    let declarations: Vec<_> = declared.iter().map(|(_, declaration)| declaration.clone()).collect();
    let entities = reader.complete_entities(declared);
    reader.warn_of_gaps_in_unused_routines();
    let events = reader.events(&sections.events, &declarations);
    let story = reader.story(&sections.story);

    let (conditions, routines) = (reader.conditions.into_owned(), reader.routines.into_owned());
    let quickest_ride = portals::quickest_ride(&doors, &portals);
    let atlas = Arc::new(Atlas::new(terrains, portals));
    Content { doors, quickest_ride, walls, atlas, routines, entities, events, story, conditions, ..town }
}
