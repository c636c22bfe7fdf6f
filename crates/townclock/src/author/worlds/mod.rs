//! Worlds and their places.

mod budget;
mod geometry;
mod moving_ai;
mod places;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use budget::CellBudget;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) use geometry::moves;
pub(super) use places::WorldGeometry;

use super::files::FileLoader;
use super::ids::id_span;
use super::limits;
use super::report::Report;
use super::schema::fields;
use crate::content::{Facing, World};
use crate::space::{MAX_SCALE, Shape, Site, Terrain, UNIT, WorldId};
use crate::text::{Code, Finding, Json, Member, Name, Span, find_id};

/// The worlds read so far.
#[derive(Default)]
pub(super) struct Worlds {
    pub worlds: Vec<World>,
    pub ids: BTreeMap<Name, WorldId>,
    pub terrains: Vec<Terrain>,
    pub unreadable: UnreadableNames,
    pub budget: CellBudget,
    pub walls: Vec<UnreadWall>,
}

/// A wall whose condition must wait until all that it may name is known.
pub(super) struct UnreadWall {
    pub world: WorldId,
    pub json: Json,
    /// What a map's rule calls it.
    pub name: Option<Name>,
    /// Its cells, if a map gives them and `json` does not.
    pub nodes: Option<Vec<u32>>,
}

/// The worlds and places that were declared but could not be read. A reference to one raises no further
/// issue.
#[derive(Default)]
pub(super) struct UnreadableNames {
    pub worlds: BTreeSet<WorldId>,
    pub places: BTreeSet<(WorldId, Name)>,
}

/// A world that has not been added yet, and so has no places.
pub(super) struct PendingWorld {
    pub id: Name,
    pub id_span: Span,
    #[cfg_attr(not(any(feature = "ldtk", feature = "tiled")), expect(dead_code))]
    pub span: Span,
    pub interior: bool,
    pub scale: u64,
    /// `None` if it could not be read.
    pub shape: Option<Shape>,
    pub nodes: Vec<Name>,
}

impl PendingWorld {
    /// An overworld with no shape yet, unless `options` has a `kind` or a `scale`.
    pub fn new(id: Name, span: Span, options: &Json, report: &mut Report) -> Self {
        let interior = report
            .choice(options.given("kind"), &[("overworld", false), ("interior", true)])
            .unwrap_or(false);
        let scale = report.positive(options.given("scale"), MAX_SCALE as i64 / UNIT).unwrap_or(UNIT as u64);
        Self { id, id_span: span, span, interior, scale, shape: None, nodes: Vec::new() }
    }
}

/// A place of a world with no geometry.
struct BarePlace {
    name: Name,
    spots: u32,
    facing: Option<Facing>,
}

impl Worlds {
    pub fn read(&mut self, json: &Json, loader: &mut FileLoader, report: &mut Report) {
        let id = WorldId(self.worlds.len() as u32);
        self.read_ground(json, loader, report);
        if self.worlds.len() > id.0 as usize {
            self.add_walls(id, json, report);
        }
    }

    fn add_walls(&mut self, world: WorldId, json: &Json, report: &mut Report) {
        let walls = report.list(json.given("walls")).unwrap_or_default();
        self.walls.extend(walls.iter().map(|json| UnreadWall {
            world,
            json: json.clone(),
            name: None,
            nodes: None,
        }));
    }

    fn read_ground(&mut self, json: &Json, loader: &mut FileLoader, report: &mut Report) {
        let id = report
            .object(json, "a world", &[fields::WORLD])
            .and_then(|json| report.required_id(json, "a world"));
        let Some(id) = id else { return report.mark_incomplete("world") };
        let mut pending =
            PendingWorld { id_span: id_span(json), ..PendingWorld::new(id, json.span, json, report) };
        report.not_both(json, "a world", ["grid", "network"]);
        match (json.given("grid"), json.given("network")) {
            (None, None) => return self.add_bare(pending, json.given("places"), report),
            (Some(grid), None) => {
                pending.shape = geometry::grid(grid, &mut self.budget, loader, report).map(Shape::Grid)
            }
            (None, Some(network)) => {
                if let Some((network, nodes)) = geometry::network(network, report) {
                    (pending.shape, pending.nodes) = (Some(Shape::Network(network)), nodes);
                }
            }
            (Some(_), Some(_)) => {}
        }
        let places = json.given("places").map_or(Some(&[][..]), |places| report.table(places));
        pending.shape = pending.shape.filter(|_| places.is_some());
        self.add(pending, places.unwrap_or_default(), report);
    }

    /// Adds places and walls to a map. The worlds of maps are those from `first_map` on.
    pub fn add_to_map(&mut self, json: &Json, first_map: WorldId, report: &mut Report) {
        report.object(json, "a list of places for a map", &[&["id", "places", "walls"]]);
        let Some(name) = report.required_id(json, "a world") else { return };
        match find_id(&self.ids, &name).filter(|&&id| id >= first_map) {
            Some(id) if self.unreadable.worlds.contains(id) => {}
            Some(&id) => {
                self.add_places(id, json.given("places").map_or(&[], Json::members), report);
                self.add_walls(id, json, report);
            }
            None => {
                if !report.is_incomplete("world") {
                    let message = format!(
                        "`{name}` has places with coordinates or walls, but no `grid` or `network`, and no map has that name"
                    );
                    let maps = self.worlds[first_map.0 as usize..].iter().map(|world| &*world.id);
                    report.not_among::<()>(id_span(json), message, &name, maps);
                }
                report.mark_incomplete("world");
            }
        }
    }

    /// Adds a world and its places, which are as in a town file. Returns its id if it is valid.
    pub fn add(&mut self, pending: PendingWorld, places: &[Member], report: &mut Report) -> Option<WorldId> {
        let PendingWorld { id: name, id_span, span: _, interior, scale, shape, nodes } = pending;
        if let Some(&first) = self.ids.get(&name) {
            report.duplicate(id_span, "world", &name);
            self.unreadable.worlds.insert(first);
            return None;
        }
        let (id, is_valid) = (WorldId(self.worlds.len() as u32), shape.is_some());
        self.ids.insert(name.clone(), id);
        self.terrains.push(Terrain { shape: shape.unwrap_or(Shape::Bare { spots: 1 }), scale });
        self.worlds.push(World { id: name, interior, places: BTreeMap::new(), nodes });
        if !is_valid {
            self.unreadable.worlds.insert(id);
            return None;
        }
        self.add_places(id, places, report);
        Some(id)
    }

    fn add_places(&mut self, id: WorldId, members: &[Member], report: &mut Report) {
        let (world, terrain) = (&self.worlds[id.0 as usize], &self.terrains[id.0 as usize]);
        let geometry = WorldGeometry { id, world, terrain };
        let mut places = world.places.clone();
        if matches!(terrain.shape, Shape::Network(_)) {
            for (name, node) in world.nodes.iter().zip(0..) {
                places.insert(
                    name.clone(),
                    geometry.place(name, Site { world: id, node }.into(), Vec::new(), None),
                );
            }
        }
        let mut declared: BTreeSet<&Name> = world.places.keys().collect();
        for member @ Member { key, key_span, .. } in members {
            report.check_id(key, *key_span);
            let node = places.get(key).map(|node| node.at.clone());
            match geometry.read_place(member, node.as_ref(), report) {
                // A place may share a node's name to give it spots or a facing, but not to move it.
                Some(place) if !declared.insert(key) || node.is_some_and(|node| node != place.at) => {
                    report.duplicate(*key_span, "place in this world", key);
                }
                Some(place) => drop(places.insert(key.clone(), place)),
                None => drop(self.unreadable.places.insert((id, key.clone()))),
            }
        }
        self.worlds[id.0 as usize].places = places;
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
        let geometry =
            WorldGeometry { id, world: &self.worlds[id.0 as usize], terrain: &self.terrains[id.0 as usize] };
        let site = |name: &Name| Site {
            world: id,
            node: geometry.world.nodes.partition_point(|node| node < name) as u32,
        };
        let place = |place: &BarePlace| {
            let spots = spot_names(place).iter().map(|name| site(name).into()).collect();
            (place.name.clone(), geometry.place(&place.name, site(&place.name).into(), spots, place.facing))
        };
        self.worlds[id.0 as usize].places = places.iter().map(place).collect();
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
                let message = "this world has no `grid` or `network`, so its places have no coordinates";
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

/// Whether an item of `worlds` only adds places or walls to a map: it has no grid or network, but its places have
/// coordinates, or it has walls and no places.
pub(super) fn only_adds_to_a_map(json: &Json) -> bool {
    json.given("grid").or(json.given("network")).is_none()
        && json.given("places").map_or(json.given("walls").is_some(), |places| {
            places.members().iter().any(|place| has_coordinates(&place.value))
        })
}

fn has_coordinates(place: &Json) -> bool {
    place.as_list().or(place.given("spots").and_then(Json::as_list)).is_some() || place.given("at").is_some()
}
