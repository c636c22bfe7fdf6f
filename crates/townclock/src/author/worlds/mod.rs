//! Worlds and their places.

mod budget;
mod cell_edits;
mod geometry;
mod map_worlds;
mod marks;
mod mesh;
mod moving_ai;
mod places;
mod warp;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(super) use budget::CellBudget;
pub(super) use cell_edits::{CellEdits, closed_by};
pub(crate) use geometry::tiling_fields;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) use geometry::{cost, moves};
pub(super) use geometry::{letter_costs, origin};
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) use map_worlds::MapWall;
pub(super) use map_worlds::{MapWorld, MapWorlds};
pub(super) use marks::DoorPoints;
pub(super) use mesh::needs_three_axes;
pub(super) use places::WorldGeometry;
pub(super) use warp::{FarWall, Warp};

use super::files::FileLoader;
use super::ids::id_span;
use super::limits;
use super::report::Report;
use super::schema::fields;
use crate::content::{BlockError, ClosedCells, Facing, Unknown, World};
use crate::space::{Grid, MAX_SCALE, Shape, Site, Terrain, UNIT, WorldId};
use crate::text::{Code, Finding, Json, Member, Name, Span};

/// The fields that give a world its geometry.
const GEOMETRIES: [&str; 3] = ["grid", "network", "mesh"];

/// The worlds read so far.
#[derive(Default)]
pub(super) struct Worlds {
    pub worlds: Vec<Arc<World>>,
    pub ids: BTreeMap<Name, WorldId>,
    pub terrains: Vec<Terrain>,
    pub unreadable: UnreadableNames,
    pub budget: CellBudget,
    pub walls: Vec<UnreadWall>,
    pub warps: Vec<(WorldId, Warp)>,
    pub cell_edits: CellEdits,
    pub door_points: DoorPoints,
    pub closed: ClosedCells,
    /// See [`Content::unopened_grids`](crate::Content::unopened_grids).
    pub unopened_grids: BTreeMap<WorldId, Grid>,
}

/// A wall whose condition must wait until all that it may name is known.
pub(super) struct UnreadWall {
    pub world: WorldId,
    pub json: Json,
    /// What a map's rule calls it.
    pub name: Option<Name>,
    /// Its cells, if a map gives them and `json` does not.
    pub cells: Option<Vec<[i32; 2]>>,
}

/// The worlds and places that were declared but could not be read. A reference to one raises no further
/// issue.
#[derive(Default)]
pub(super) struct UnreadableNames {
    pub worlds: BTreeSet<WorldId>,
    pub places: BTreeMap<WorldId, BTreeMap<Name, Vec<BlockError>>>,
}

/// A world that has not been added yet, and so has no places.
struct PendingWorld {
    id: Name,
    id_span: Span,
    interior: bool,
    scale: u64,
    /// `None` if it could not be read.
    shape: Option<Shape>,
    nodes: Vec<Name>,
}

/// A place of a world with no geometry.
struct BarePlace {
    name: Name,
    spots: u32,
    facing: Option<Facing>,
}

impl Worlds {
    /// `map` is the ground of a world that an editor made.
    pub fn read(
        &mut self,
        json: &Json,
        mut map: Option<MapWorld>,
        loader: &mut FileLoader,
        report: &mut Report,
    ) {
        let world = WorldId(self.worlds.len() as u32);
        self.read_ground(json, map.as_mut().map(|map| map.grid.take()), loader, report);
        if self.worlds.len() > world.0 as usize {
            self.add_walls_and_warps(world, json, map, report);
        }
    }

    pub fn add_walls_and_warps(
        &mut self,
        world: WorldId,
        json: &Json,
        map: Option<MapWorld>,
        report: &mut Report,
    ) {
        let (walls, warps) = map.map(|map| (map.walls, map.warps)).unwrap_or_default();
        self.warps.extend(warps.into_iter().map(|warp| (world, warp)));
        let of_map = walls.into_iter().map(|wall| UnreadWall {
            world,
            json: wall.json,
            name: wall.name,
            cells: Some(wall.cells),
        });
        let listed = report.list(json.given("walls")).unwrap_or_default();
        self.walls.extend(of_map.chain(listed.iter().map(|json| UnreadWall {
            world,
            json: json.clone(),
            name: None,
            cells: None,
        })));
    }

    fn read_ground(
        &mut self,
        json: &Json,
        map: Option<Option<Grid>>,
        loader: &mut FileLoader,
        report: &mut Report,
    ) {
        let id = report
            .object(json, "a world", &[fields::WORLD])
            .and_then(|json| report.required_id(json, "a world"));
        let Some(id) = id else { return report.mark_incomplete("world") };
        let interior =
            report.choice(json.given("kind"), &[("overworld", false), ("interior", true)]).unwrap_or(false);
        let scale = report.positive(json.given("scale"), MAX_SCALE as i64 / UNIT).unwrap_or(UNIT as u64);
        let mut pending =
            PendingWorld { id, id_span: id_span(json), interior, scale, shape: None, nodes: Vec::new() };
        let given = Vec::from_iter(GEOMETRIES.into_iter().filter_map(|key| Some((key, json.given(key)?))));
        let grid = match (map, &given[..]) {
            (Some(grid), _) => grid,
            (None, []) => return self.add_bare(pending, json.given("places"), report),
            (None, [("grid", grid)]) => geometry::grid(grid, &mut self.budget, loader, report),
            (None, [("network", network)]) => {
                if let Some((network, nodes)) = geometry::network(network, report) {
                    (pending.shape, pending.nodes) = (Some(Shape::Network(network)), nodes);
                }
                None
            }
            (None, [_]) => {
                pending.shape = self
                    .mesh(&pending.id, json, &loader.sources, report)
                    .map(|mesh| Shape::Mesh(mesh.into()));
                None
            }
            (None, [(one, _), (other, _), ..]) => {
                report.not_both(json, "a world", [one, other]);
                None
            }
        };
        let grid = grid.and_then(|grid| self.edit_cells(&pending.id, json, grid, &loader.sources, report));
        let places = json.given("places").map_or(Some(&[][..]), |places| report.table(places));
        pending.shape = pending.shape.or(grid.map(Shape::Grid)).filter(|_| places.is_some());
        self.add(pending, places.unwrap_or_default(), report);
    }

    /// Adds a world and its places, which are as in a town file. Returns its id if it is valid.
    fn add(&mut self, pending: PendingWorld, places: &[Member], report: &mut Report) -> Option<WorldId> {
        let PendingWorld { id: name, id_span, interior, scale, shape, nodes } = pending;
        if let Some(&first) = self.ids.get(&name) {
            report.duplicate(id_span, "world", &name);
            self.unreadable.worlds.insert(first);
            return None;
        }
        let (id, is_valid) = (WorldId(self.worlds.len() as u32), shape.is_some());
        self.ids.insert(name.clone(), id);
        self.terrains.push(Terrain { shape: shape.unwrap_or(Shape::Bare { spots: 1 }), scale });
        self.worlds.push(Arc::new(World { id: name, interior, places: BTreeMap::new(), nodes }));
        if !is_valid {
            self.unreadable.worlds.insert(id);
            return None;
        }
        self.add_places(id, places, report);
        Some(id)
    }

    pub fn add_places(&mut self, id: WorldId, members: &[Member], report: &mut Report) {
        let (world, terrain) = (&self.worlds[id.0 as usize], &self.terrains[id.0 as usize]);
        let geometry = WorldGeometry { id, world, terrain, closed: &self.closed };
        let mut places = BTreeMap::<Name, _>::new();
        if matches!(terrain.shape, Shape::Network(_)) {
            for (name, node) in world.nodes.iter().zip(0..) {
                places.insert(
                    name.clone(),
                    geometry.place(name, Site { world: id, node }.into(), Vec::new(), None),
                );
            }
        }
        let mut declared = BTreeSet::from_iter(world.places.keys());
        for member @ Member { key, key_span, .. } in members {
            report.check_id(key, *key_span);
            let node = places.get(key).map(|node| node.at.clone());
            let mark = report.mark();
            let place = geometry.read_place(member, node.as_ref(), report);
            // Whatever names the place meets these again.
            let errors = report.catch_since(mark, Unknown::Places);
            match place.filter(|_| errors.is_empty()) {
                // A place may share a node's name to give it spots or a facing, but not to move it.
                Some(place) if !declared.insert(key) || node.is_some_and(|node| node != place.at) => {
                    report.duplicate(*key_span, "place in this world", key);
                }
                Some(place) => drop(places.insert(key.clone(), place)),
                None => drop(self.unreadable.places.entry(id).or_default().insert(key.clone(), errors)),
            }
        }
        Arc::make_mut(&mut self.worlds[id.0 as usize]).places.append(&mut places);
    }

    /// Each spot is a node of its own: `table`, `table/2` and so on.
    fn add_bare(&mut self, mut pending: PendingWorld, places: Option<&Json>, report: &mut Report) {
        let Some(places) = places.map_or(Some(Vec::new()), |json| self.bare_places(json, report)) else {
            self.add(pending, &[], report);
            return;
        };
        let spot_names = |place: &BarePlace| -> Vec<Name> {
            let later = (2..=place.spots).map(|spot| format!("{}/{spot}", place.name).into());
            [place.name.clone()].into_iter().chain(later).collect()
        };
        pending.nodes = places.iter().flat_map(spot_names).collect();
        pending.nodes.sort();
        if pending.nodes.is_empty() {
            // Coordinates 0,0 are in every such world, so they need a node.
            pending.nodes.push("0,0".into());
        }
        pending.shape = Some(Shape::Bare { spots: pending.nodes.len() as u32 });
        let Some(id) = self.add(pending, &[], report) else { return };
        let geometry = WorldGeometry {
            id,
            world: &self.worlds[id.0 as usize],
            terrain: &self.terrains[id.0 as usize],
            closed: &self.closed,
        };
        let site = |name: &Name| Site {
            world: id,
            node: geometry.world.nodes.partition_point(|node| node < name) as u32,
        };
        let place = |place: &BarePlace| {
            let spots = spot_names(place).iter().map(|name| site(name).into()).collect();
            (place.name.clone(), geometry.place(&place.name, site(&place.name).into(), spots, place.facing))
        };
        Arc::make_mut(&mut self.worlds[id.0 as usize]).places = places.iter().map(place).collect();
    }

    fn bare_places(&mut self, json: &Json, report: &mut Report) -> Option<Vec<BarePlace>> {
        if let Some(names) = json.as_list() {
            let mut seen = BTreeSet::new();
            return report.each(names, |report, json| {
                let name = report.id(json)?;
                if !seen.insert(name.clone()) {
                    report.duplicate(json.span, "place in this world", &name);
                }
                Some(BarePlace { name, spots: 1, facing: None })
            });
        }
        let mut places = Vec::new();
        for Member { key, key_span, value } in report.table(json)? {
            let spots = value.given("spots");
            if has_coordinates(value) {
                let message =
                    "this world has no `grid`, `network` or `mesh`, so its places have no coordinates";
                let help = "write \"places\": [\"cot\"], or \"places\": {\"table\": {\"spots\": 4}}";
                return report.fail(Finding::new(Code::BadValue, value.span, message).help(help.to_owned()));
            }
            report.check_id(key, *key_span);
            report.object(Some(value).filter(|value| !value.is_null()), "a place", &[fields::BARE_PLACE]);
            let spots = report.count(spots, 1, limits::SPOTS).unwrap_or(1);
            self.budget.spend(u64::from(spots) * limits::CELLS_A_RECORD, value.span, report)?;
            places.push(BarePlace { name: key.clone(), spots, facing: report.facing(value.given("facing")) });
        }
        Some(places)
    }
}

fn has_geometry(world: &Json) -> bool {
    GEOMETRIES.iter().any(|key| world.given(key).is_some())
}

fn has_coordinates(place: &Json) -> bool {
    place.as_list().or(place.given("spots").and_then(Json::as_list)).is_some() || place.given("at").is_some()
}
