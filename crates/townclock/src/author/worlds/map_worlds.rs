//! Maps from editors, as items of `worlds`, so that patches can treat them as they do any other.

use std::collections::BTreeMap;

use super::{CellBudget, Warp, has_coordinates, has_geometry};
use crate::author::ids::{id_of, id_span};
use crate::author::report::Report;
use crate::space::Grid;
use crate::text::{Json, JsonKind, Member, Name, Span, composed};

#[derive(Clone)]
pub(in crate::author) struct MapWorld {
    /// Its `id`, `kind`, `scale` and `places`, as a town file would have them.
    pub json: Json,
    /// `None` if it could not be read.
    pub grid: Option<Grid>,
    pub walls: Vec<MapWall>,
    pub warps: Vec<Warp>,
}

/// A wall that a map's rule makes.
#[derive(Clone)]
pub(in crate::author) struct MapWall {
    /// It has only a `when`.
    pub json: Json,
    pub name: Option<Name>,
    pub cells: Vec<[i32; 2]>,
}

/// What JSON does not hold of each map, by its id and where that is written.
#[derive(Default)]
pub(in crate::author) struct MapWorlds {
    pub by_id: BTreeMap<(Name, Span), MapWorld>,
    pub budget: CellBudget,
}

impl MapWorlds {
    /// Appends the maps to `worlds`. If the town `has_maps`, an item there that only adds to a map is merged into that.
    pub fn new<'m>(
        maps: impl Iterator<Item = &'m MapWorld>,
        budget: CellBudget,
        worlds: &mut Vec<Json>,
        has_maps: bool,
        report: &mut Report,
    ) -> Self {
        let additions = Vec::from_iter(worlds.extract_if(.., |json| has_maps && only_adds_to_a_map(json)));
        let (first, mut by_id) = (worlds.len(), BTreeMap::new());
        for mut map in maps.cloned() {
            let json = std::mem::take(&mut map.json);
            by_id.insert(key(&json), map);
            worlds.push(json);
        }
        additions.into_iter().for_each(|json| _ = add_to_map(&json, &mut worlds[first..], report));
        Self { by_id, budget }
    }

    /// A patch that gives a map a geometry replaces all its ground.
    pub fn take(&mut self, world: &Json) -> Option<MapWorld> {
        self.by_id.remove(&key(world)).filter(|_| !has_geometry(world))
    }
}

fn key(world: &Json) -> (Name, Span) {
    (id_of(world), id_span(world))
}

fn add_to_map(json: &Json, maps: &mut [Json], report: &mut Report) -> Option<()> {
    report.object(json, "a list of places for a map", &[&["id", "places", "walls"]]);
    let name = report.required_id(json, "a world")?;
    let Some(map) = maps.iter_mut().find(|map| composed(&id_of(map)) == composed(&name)) else {
        if !report.is_incomplete("world") {
            let message = format!(
                "`{name}` has places with coordinates or walls, but no `grid`, `network` or `mesh`, and no map has that name"
            );
            report.not_among::<()>(
                id_span(json),
                message,
                &name,
                maps.iter().filter_map(|map| map.get("id")?.as_str()),
            );
        }
        report.mark_incomplete("world");
        return None;
    };
    if let Some(Json { kind: JsonKind::Object(places), .. }) = map.get_mut("places") {
        places.extend_from_slice(json.given("places").map_or(&[], Json::members));
    }
    let walls =
        [map.given("walls").map_or(&[][..], Json::one_or_many), report.list(json.given("walls"))?].concat();
    map.put(Member::new("walls", Json::from(walls).at(json.span)));
    Some(())
}

/// It has no geometry, but its places have coordinates, or it has walls and no places.
fn only_adds_to_a_map(json: &Json) -> bool {
    let has_any = |places: &Json| places.members().iter().any(|place| has_coordinates(&place.value));
    !has_geometry(json) && json.given("places").map_or(json.given("walls").is_some(), has_any)
}
