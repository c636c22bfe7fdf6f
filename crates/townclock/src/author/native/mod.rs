//! Reads and validates a town's sections, each after those that it may name.

mod askers;
mod blocks;
mod cast;
mod comparisons;
mod conditions;
mod events;
mod geometry;
mod locations;
mod portals;
mod roaming;
mod schedules;
mod settings;
mod story;

mod timetable;
mod variables;
mod worlds;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[cfg(test)]
pub(super) use blocks::locations_of;
pub(super) use blocks::{INTERRUPTS, RESERVES, TIMINGS};
pub(super) use comparisons::find_calendar_name;
pub(super) use conditions::{is_true, joined};
pub(super) use timetable::{Slot, Timetable};
pub(super) use worlds::Worlds;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) use {geometry::CellBudget, geometry::moves, worlds::Draft};

use super::files::{Library, Sections};
use super::report::Report;
use super::{formats, maps};
use crate::Content;
use crate::content::{BeatId, Condition, Place, Schedule};
use crate::space::{Atlas, Point, Terrain, WorldId};
use crate::text::{Json, Name, Span};

/// Reads whatever names worlds, facts and the calendar: the rest of a town, or a host's input.
pub(super) struct Reader<'a> {
    /// While a town is read, this has only its settings, facts, worlds and the ids of its beats.
    pub town: &'a Content,
    pub report: &'a mut Report,
    terrains: &'a [Terrain],
    faults: worlds::Faults,
    /// The places that coordinates stand for.
    unnamed_places: BTreeMap<(WorldId, Point), Arc<Place>>,
    /// Where each `@binding` is written.
    binding_uses: BTreeMap<Span, Name>,
    conditions: Cow<'a, BTreeMap<Name, Arc<Condition>>>,
    naming: conditions::Naming,
    routines: Cow<'a, BTreeMap<Name, Arc<Schedule>>>,
    /// The gaps of routines, which matter only if they are used as the routine source or not at all.
    routine_gaps: BTreeMap<Name, timetable::Gaps>,
    used_routines: BTreeSet<Name>,
    /// Absent at run time, when entities come and go.
    cast: Option<Arc<cast::Cast>>,
}

impl<'a> Reader<'a> {
    pub fn new(town: &'a Content, terrains: &'a [Terrain], report: &'a mut Report) -> Self {
        Self {
            town,
            report,
            terrains,
            faults: worlds::Faults::default(),
            unnamed_places: BTreeMap::new(),
            binding_uses: BTreeMap::new(),
            conditions: Cow::Borrowed(&town.conditions),
            naming: conditions::Naming::default(),
            routines: Cow::Borrowed(&town.routines),
            routine_gaps: BTreeMap::new(),
            used_routines: BTreeSet::new(),
            cast: None,
        }
    }
}

/// The content is sound only if the report has no errors.
pub(super) fn read(mut sections: Sections, library: &mut Library, report: &mut Report) -> Content {
    sections.npcs.iter_mut().for_each(formats::respell_command_npc);
    let mut town = settings::read(&sections.settings, report);
    town.facts = variables::facts(&sections.facts, report);
    town.beat_ids = declare(&sections.story, "beat", report)
        .into_iter()
        .map(|(id, index)| (id, BeatId(index as u32)))
        .collect();

    let mut worlds = Worlds::default();
    let (additions, whole): (Vec<&Json>, Vec<&Json>) =
        sections.worlds.iter().partition(|json| !sections.maps.is_empty() && worlds::only_marks_places(json));
    whole.into_iter().for_each(|json| worlds.read(json, library, report));
    let first_map = WorldId(worlds.worlds.len() as u32);
    let warps: Vec<_> =
        sections.maps.iter().flat_map(|json| maps::read(json, &mut worlds, library, report)).collect();
    additions.into_iter().for_each(|json| worlds.add_to_map(json, first_map, report));
    let Worlds { worlds, ids, terrains, faults, .. } = worlds;
    (town.worlds, town.world_ids) = (worlds, ids);
    let has_lost_places = !faults.worlds.is_empty() || !faults.places.is_empty() || report.doubts("world");
    formats::join(
        sections.loose_schedules,
        &mut sections.npcs,
        &sections.conditions,
        &town,
        has_lost_places,
        report,
    );

    let mut reader = Reader { faults, ..Reader::new(&town, &terrains, report) };
    let people = sections.npcs.into_iter().map(|json| (json, true));
    let cast = reader.declare_cast(people.chain(sections.entities.into_iter().map(|json| (json, false))));
    reader.named_conditions(&sections.conditions);
    let (doors, portals) = reader.portals(&sections.portals, &warps);
    reader.routines(&sections.routines);
    let profiles: Vec<_> = cast.iter().map(|(_, profile)| profile.clone()).collect();
    let entities = reader.complete_cast(cast);
    reader.warn_of_gaps_in_unused_routines();
    let events = reader.events(&sections.events, &profiles);
    let story = reader.story(&sections.story);

    let (conditions, routines) = (reader.conditions.into_owned(), reader.routines.into_owned());
    let atlas = Arc::new(Atlas::new(terrains, portals));
    Content { doors, atlas, routines, entities, events, story, conditions, ..town }
}

/// Checks the ids of a section whose items must each have their own, and gives each id's index.
fn declare(items: &[Json], kind: &'static str, report: &mut Report) -> BTreeMap<Name, usize> {
    let mut ids = BTreeMap::new();
    for (index, item) in items.iter().enumerate() {
        match item.is_object().then(|| report.required_id(item, &format!("every {kind}"))).flatten() {
            Some(id) if ids.contains_key(&id) => report.duplicate(id_span(item), kind, &id),
            Some(id) => drop(ids.insert(id, index)),
            None => report.doubt(kind),
        }
    }
    ids
}

/// The id of an item whose id has been checked.
fn id_of(item: &Json) -> Name {
    item.get("id").and_then(Json::as_name).cloned().unwrap_or_default()
}

fn id_span(item: &Json) -> Span {
    item.get("id").unwrap_or(item).span
}
