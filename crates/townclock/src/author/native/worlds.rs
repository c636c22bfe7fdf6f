//! Worlds and their places.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::geometry::{self, CellBudget};
use super::id_span;
use crate::author::files::Library;
use crate::author::limits;
use crate::author::report::Report;
use crate::author::values::{Given, coordinates_text};
use crate::content::{Facing, Place, World};
use crate::space::{MAX_SCALE, Point, Position, Shape, Site, Terrain, UNIT, WorldId};
use crate::text::{Code, Finding, Json, Member, Name, Span};

/// The worlds read so far.
#[derive(Default)]
pub(in crate::author) struct Worlds {
    pub(super) worlds: Vec<World>,
    pub(super) ids: BTreeMap<Name, WorldId>,
    pub(super) terrains: Vec<Terrain>,
    pub(super) faults: Faults,
    pub budget: CellBudget,
}

/// What was declared but could not be read. Naming it is no further fault.
#[derive(Default)]
pub(super) struct Faults {
    pub worlds: BTreeSet<WorldId>,
    pub places: BTreeSet<(WorldId, Name)>,
}

/// A world before it has places.
pub(in crate::author) struct Draft {
    pub id: Name,
    pub id_span: Span,
    pub span: Span,
    pub interior: bool,
    pub scale: u64,
    /// `None` if it could not be read.
    pub shape: Option<Shape>,
    pub nodes: Vec<Name>,
}

impl Draft {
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
struct Counted {
    name: Name,
    spots: u32,
    facing: Option<Facing>,
}

impl Worlds {
    pub(super) fn read(&mut self, json: &Json, library: &mut Library, report: &mut Report) {
        let keys = ["id", "kind", "scale", "grid", "network", "places"];
        let id =
            report.object(json, "a world", &[&keys]).and_then(|json| report.required_id(json, "a world"));
        let Some(id) = id else { return report.doubt("world") };
        let mut draft = Draft { id_span: id_span(json), ..Draft::new(id, json.span, json, report) };
        report.not_both(json, "a world", ["grid", "network"]);
        match (json.given("grid"), json.given("network")) {
            (None, None) => return self.add_bare(draft, json.given("places"), report),
            (Some(grid), None) => {
                draft.shape = geometry::grid(grid, &mut self.budget, library, report).map(Shape::Grid)
            }
            (None, Some(network)) => {
                if let Some((network, nodes)) = geometry::network(network, report) {
                    (draft.shape, draft.nodes) = (Some(Shape::Network(network)), nodes);
                }
            }
            (Some(_), Some(_)) => {}
        }
        let places = json.given("places").map_or(Some(&[][..]), |places| report.table(places));
        draft.shape = draft.shape.filter(|_| places.is_some());
        self.add(draft, places.unwrap_or_default(), report);
    }

    /// Names more places on a map. The worlds of maps are those from `first_map` on.
    pub(super) fn add_to_map(&mut self, json: &Json, first_map: WorldId, report: &mut Report) {
        report.object(json, "a list of places for a map", &[&["id", "places"]]);
        let Some(name) = report.required_id(json, "a world") else { return };
        match self.ids.get(&name).filter(|&&id| id >= first_map) {
            Some(id) if self.faults.worlds.contains(id) => {}
            Some(&id) => self.add_places(id, json.given("places").map_or(&[], Json::members), report),
            None => {
                if !report.doubts("world") {
                    let message = format!(
                        "`{name}` has places with coordinates, but no `grid` or `network`, and no map has that name"
                    );
                    let maps = self.worlds[first_map.0 as usize..].iter().map(|world| &*world.id);
                    report.not_among::<()>(id_span(json), message, &name, maps);
                }
                report.doubt("world");
            }
        }
    }

    /// Adds a world and its places, which are as in a town file. Gives its id if it is sound.
    pub fn add(&mut self, draft: Draft, places: &[Member], report: &mut Report) -> Option<WorldId> {
        let Draft { id: name, id_span, span, interior, scale, shape, nodes } = draft;
        if let Some(&first) = self.ids.get(&name) {
            report.duplicate(id_span, "world", &name);
            self.faults.worlds.insert(first);
            return None;
        }
        let (id, is_sound) = (WorldId(self.worlds.len() as u32), shape.is_some());
        self.ids.insert(name.clone(), id);
        self.terrains.push(Terrain { shape: shape.unwrap_or(Shape::Bare { spots: 1 }), scale });
        self.worlds.push(World { id: name, interior, places: BTreeMap::new(), nodes, span });
        if !is_sound {
            self.faults.worlds.insert(id);
            return None;
        }
        self.add_places(id, places, report);
        Some(id)
    }

    fn add_places(&mut self, id: WorldId, members: &[Member], report: &mut Report) {
        let (world, terrain) = (&self.worlds[id.0 as usize], &self.terrains[id.0 as usize]);
        let ground = Ground { id, world, terrain };
        let mut places = world.places.clone();
        if matches!(terrain.shape, Shape::Network(_)) {
            for (name, node) in world.nodes.iter().zip(0..) {
                places.insert(
                    name.clone(),
                    ground.place(name, Site { world: id, node }.into(), Vec::new(), None),
                );
            }
        }
        let mut declared: BTreeSet<&Name> = world.places.keys().collect();
        for member @ Member { key, key_span, .. } in members {
            report.check_id(key, *key_span);
            let node = places.get(key).map(|node| node.at.clone());
            match ground.read_place(member, node.as_ref(), report) {
                // A place may share a node's name to give it spots or a facing, but not to move it.
                Some(place) if !declared.insert(key) || node.is_some_and(|node| node != place.at) => {
                    report.duplicate(*key_span, "place in this world", key);
                }
                Some(place) => drop(places.insert(key.clone(), place)),
                None => drop(self.faults.places.insert((id, key.clone()))),
            }
        }
        self.worlds[id.0 as usize].places = places;
    }

    /// Each spot is a node of its own: `table`, `table/2` and so on.
    fn add_bare(&mut self, mut draft: Draft, places: Option<&Json>, report: &mut Report) {
        let Some(places) = places.map_or(Some(Vec::new()), |json| self.counted_places(json, report)) else {
            self.add(draft, &[], report);
            return;
        };
        let spot_names = |place: &Counted| -> Vec<Name> {
            let later = (2..=place.spots).map(|spot| format!("{}/{spot}", place.name).into());
            [place.name.clone()].into_iter().chain(later).collect()
        };
        draft.nodes = places.iter().flat_map(spot_names).collect();
        draft.nodes.sort();
        if draft.nodes.is_empty() {
            // Coordinates 0,0 are in every such world, so they need a node.
            draft.nodes.push("0,0".into());
        }
        draft.shape = Some(Shape::Bare { spots: draft.nodes.len() as u32 });
        let Some(id) = self.add(draft, &[], report) else { return };
        let ground =
            Ground { id, world: &self.worlds[id.0 as usize], terrain: &self.terrains[id.0 as usize] };
        let site = |name: &Name| Site {
            world: id,
            node: ground.world.nodes.partition_point(|node| node < name) as u32,
        };
        let place = |place: &Counted| {
            let spots = spot_names(place).iter().map(|name| site(name).into()).collect();
            (place.name.clone(), ground.place(&place.name, site(&place.name).into(), spots, place.facing))
        };
        self.worlds[id.0 as usize].places = places.iter().map(place).collect();
    }

    fn counted_places(&mut self, json: &Json, report: &mut Report) -> Option<Vec<Counted>> {
        if let Some(names) = json.as_list() {
            let mut seen = BTreeSet::new();
            return report.each(names, |report, json| {
                let name = report.id(json)?;
                if !seen.insert(name.clone()) {
                    report.duplicate(json.span, "place in this world", &name);
                }
                Some(Counted { name, spots: 1, facing: None })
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
            report.object(Some(value).filter(|value| !value.is_null()), "a place", &[&["spots", "facing"]]);
            let spots = report.count(spots, 1, limits::SPOTS).unwrap_or(1);
            self.budget.spend(u64::from(spots) * limits::CELLS_A_RECORD, value.span, report)?;
            places.push(Counted { name: key.clone(), spots, facing: report.facing(value.given("facing")) });
        }
        Some(places)
    }
}

/// Whether an item of `worlds` has places with coordinates, and no ground for them: they are for a map.
pub(super) fn only_marks_places(json: &Json) -> bool {
    json.given("grid").or(json.given("network")).is_none()
        && json
            .given("places")
            .is_some_and(|places| places.members().iter().any(|place| has_coordinates(&place.value)))
}

fn has_coordinates(place: &Json) -> bool {
    place.as_list().or(place.given("spots").and_then(Json::as_list)).is_some() || place.given("at").is_some()
}

/// A world whose geometry is known.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub id: WorldId,
    pub world: &'a World,
    pub terrain: &'a Terrain,
}

impl Ground<'_> {
    pub fn place(self, name: &str, at: Position, spots: Vec<Position>, facing: Option<Facing>) -> Arc<Place> {
        let spots = if spots.is_empty() { [at.clone()].into() } else { spots.into() };
        Arc::new(Place { label: format!("{}/{name}", self.world.id).into(), at, spots, facing })
    }

    /// `node` is the node of the same name, if there is one.
    fn read_place(self, member: &Member, node: Option<&Position>, report: &mut Report) -> Option<Arc<Place>> {
        let Member { key: name, value: json, .. } = member;
        if !json.is_object() {
            return Some(self.place(name, self.position(json, report)?, Vec::new(), None));
        }
        report.object(json, "a place", &[&["at", "spots", "facing"]]);
        let facing = report.facing(json.given("facing"));
        let at = json.given("at").map(|at| self.position(at, report));
        let spots = json.given("spots").map_or(Some(Vec::new()), |spots| self.spots(spots, report))?;
        let at = at.or_else(|| node.or(spots.first()).cloned().map(Some));
        let at = at.unwrap_or_else(|| report.required(json, "a place", "at").and(None))?;
        Some(self.place(name, at, spots, facing))
    }

    fn spots(self, json: &Json, report: &mut Report) -> Option<Vec<Position>> {
        let mut seen = BTreeSet::new();
        let listed = report.filled_list(json, "positions")?;
        if listed.iter().all(|item| item.as_millionths().is_some()) {
            return report.bad_value(json.span, "spots are a list of positions, such as [[3, 4], [4, 4]]");
        }
        report.each(listed, |report, json| {
            let spot = self.position(json, report)?;
            if seen.insert(spot.clone()) {
                Some(spot)
            } else {
                report.bad_value(json.span, "this spot is listed twice")
            }
        })
    }

    /// Coordinates, or a node's name.
    fn position(self, json: &Json, report: &mut Report) -> Option<Position> {
        if json.as_str().is_some() && matches!(self.terrain.shape, Shape::Network(_)) {
            return Some(
                Site { world: self.id, node: geometry::node(json, &self.world.nodes, report)? }.into(),
            );
        }
        let point = report.point(json)?;
        self.stand(point, json.span, report)
    }

    /// Reports a point where nobody can stand.
    pub fn stand(self, point: Point, span: Span, report: &mut Report) -> Option<Position> {
        self.terrain.locate(self.id, point).or_else(|| {
            let message = format!(
                "nobody can stand at `{}/{}`: {}",
                self.world.id,
                coordinates_text(point),
                self.obstacle(point)
            );
            report.fail(Finding::new(Code::OffWalkable, span, message))
        })
    }

    /// Why nobody can stand at a point.
    pub fn obstacle(self, point: Point) -> String {
        let Shape::Grid(grid) = &self.terrain.shape else {
            return "that world has no geometry, only named places".into();
        };
        let [left, top] = grid.origin().map(i64::from);
        let (right, bottom) = (left + i64::from(grid.width()) - 1, top + i64::from(grid.height()) - 1);
        let cell = |axis: i64| (axis + UNIT / 2).div_euclid(UNIT);
        if (left..=right).contains(&cell(point.x)) && (top..=bottom).contains(&cell(point.y)) {
            return "that cell is not walkable".into();
        }
        format!("the grid runs from {left},{top} to {right},{bottom}")
    }
}

impl Report {
    pub fn facing<'j>(&mut self, json: impl Given<'j>) -> Option<Facing> {
        self.choice(json, &Facing::ALL.map(|facing| (facing.name(), facing)))
    }
}
