//! Worlds and portals.

use std::collections::BTreeMap;

use super::Condition;
use super::object::{JsonObject, number, point, texts};
use crate::Facing;
use crate::text::Json;

/// A map with its named places: a grid, a network, a mesh, or places alone.
///
/// Coordinates are `[x, y]` or `[x, y, z]`, in whole numbers or floats.
///
/// ```
/// use townclock::build::World;
/// use townclock::{Content, Facing};
///
/// let green = World::grid("green", ["....#", ".,,.."])
///     .cost(',', 3)
///     .spots("bench", [[0, 0], [1, 0]])
///     .facing("bench", Facing::Down);
/// let mine = World::network("mine").node("mouth", [0, 0, 0]).node("face", [3.0, -4.0, 12.5]);
/// let park = World::mesh("park", [[0, 0], [9, 0], [9, 6], [0, 6]], [[0, 1, 2, 3]]).place("stool", [4.5, 2.0]).solid("stool");
/// let inn = World::bare("inn").interior().room("table", 4);
/// Content::builder().world(green).world(mine.edge("mouth", "face")).world(park).world(inn).build()?;
/// # Ok::<(), townclock::Issues>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct World {
    fields: JsonObject,
    places: BTreeMap<String, JsonObject>,
}

impl World {
    /// A grid, from the top row down. `.` is walkable, and `#` and a space are not.
    pub fn grid(id: impl AsRef<str>, rows: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self::bare(id).inside("grid", |grid| grid.set("rows", texts(rows)))
    }

    /// A network of waypoints. It needs at least one [`World::node`].
    pub fn network(id: impl AsRef<str>) -> Self {
        Self::bare(id).inside("network", |network| network)
    }

    /// A navigation mesh. Each polygon lists the indexes of its corners in `vertices`.
    pub fn mesh(
        id: impl AsRef<str>,
        vertices: impl IntoIterator<Item: IntoIterator<Item: Into<f64>>>,
        polygons: impl IntoIterator<Item: IntoIterator<Item = u32>>,
    ) -> Self {
        let (vertices, polygons) = (
            Json::from_iter(vertices.into_iter().map(point)),
            Json::from_iter(polygons.into_iter().map(Json::from_iter)),
        );
        Self::bare(id).inside("mesh", |mesh| mesh.set("vertices", vertices).set("polygons", polygons))
    }

    /// A world with no geometry, whose [`World::room`]s are no distance apart.
    pub fn bare(id: impl AsRef<str>) -> Self {
        Self { fields: JsonObject::with_id(id), places: BTreeMap::new() }
    }

    /// Makes it an interior: nobody in it is a dot on the map.
    pub fn interior(self) -> Self {
        Self { fields: self.fields.set("kind", "interior"), ..self }
    }

    /// Sets the distance of one coordinate unit. It is 1 unless set.
    pub fn scale(self, scale: impl Into<f64>) -> Self {
        Self { fields: self.fields.set("scale", number(scale)), ..self }
    }

    /// Sets the coordinates of a grid's top left cell.
    pub fn origin(self, at: [i32; 2]) -> Self {
        self.inside("grid", |grid| grid.set("origin", point(at)))
    }

    /// Sets a grid's moves: 4, or 8 to allow diagonals. They are 4 unless set.
    pub fn moves(self, moves: u32) -> Self {
        self.inside("grid", |grid| grid.set("moves", moves))
    }

    /// Gives a grid's cells another shape. The words are those of a town file's `shape`, `layout` and `shifted`, such as
    /// `hexagon`, `odd` and `rows`.
    pub fn tiling(self, shape: impl AsRef<str>, layout: impl AsRef<str>, shifted: impl AsRef<str>) -> Self {
        self.inside("grid", |grid| grid.text("shape", shape).text("layout", layout).text("shifted", shifted))
    }

    /// Makes a grid's letter walkable, at this many times the cost of plain ground.
    pub fn cost(self, letter: char, cost: impl Into<f64>) -> Self {
        self.inside("grid", |grid| grid.declare("costs", letter.to_string(), number(cost)))
    }

    /// Adds a node to a network. It is a place too.
    pub fn node(self, name: impl AsRef<str>, at: impl IntoIterator<Item: Into<f64>>) -> Self {
        self.inside("network", |network| network.declare("nodes", name, point(at)))
    }

    /// Joins two nodes, both ways.
    pub fn edge(self, from: impl AsRef<str>, to: impl AsRef<str>) -> Self {
        self.inside("network", |network| network.add("edges", texts([from.as_ref(), to.as_ref()])))
    }

    /// Joins one node to another, one way, at this many times the cost of its length.
    pub fn one_way_edge(self, from: impl AsRef<str>, to: impl AsRef<str>, cost: impl Into<f64>) -> Self {
        let edge = JsonObject::new()
            .text("from", from)
            .text("to", to)
            .set("one_way", true)
            .set("cost", number(cost));
        self.inside("network", |network| network.add("edges", edge))
    }

    /// Joins two points of a mesh, both ways, at this many times the cost of the straight line.
    pub fn link(self, ends: [impl IntoIterator<Item: Into<f64>>; 2], cost: impl Into<f64>) -> Self {
        self.add_link(ends.map(point), number(cost), false)
    }

    /// As [`World::link`], but only from the first point to the second.
    pub fn one_way_link(self, ends: [impl IntoIterator<Item: Into<f64>>; 2], cost: impl Into<f64>) -> Self {
        self.add_link(ends.map(point), number(cost), true)
    }

    /// Names a position in a world with a geometry.
    pub fn place(self, name: impl AsRef<str>, at: impl IntoIterator<Item: Into<f64>>) -> Self {
        self.in_place(name, "at", point(at))
    }

    /// Gives a place the spots that blocks can reserve. A place with no position of its own is at the first.
    pub fn spots(
        self,
        place: impl AsRef<str>,
        spots: impl IntoIterator<Item: IntoIterator<Item: Into<f64>>>,
    ) -> Self {
        self.in_place(place, "spots", spots.into_iter().map(point).collect())
    }

    /// Adds a place with this many spots to a world with no geometry.
    pub fn room(self, name: impl AsRef<str>, spots: u32) -> Self {
        self.in_place(name, "spots", spots.into())
    }

    /// Sets the way that those at a place look.
    pub fn facing(self, place: impl AsRef<str>, facing: Facing) -> Self {
        self.in_place(place, "facing", facing.name().into())
    }

    /// Lets a walk end and start on a place, but not pass through it, as for a chair or a bed.
    pub fn solid(self, place: impl AsRef<str>) -> Self {
        self.in_place(place, "solid", true.into())
    }

    /// Adds a wall on these cells or nodes, which nobody can enter while a condition holds.
    pub fn wall(
        self,
        id: impl AsRef<str>,
        cells: impl IntoIterator<Item: IntoIterator<Item: Into<f64>>>,
        when: Condition,
    ) -> Self {
        let wall = JsonObject::with_id(id)
            .set("cells", cells.into_iter().map(point).collect::<Json>())
            .set("when", when.0);
        Self { fields: self.fields.add("walls", wall), ..self }
    }

    fn add_link(self, [from, to]: [Json; 2], cost: Json, one_way: bool) -> Self {
        let link =
            JsonObject::new().set("from", from).set("to", to).set("cost", cost).set("one_way", one_way);
        self.inside("mesh", |mesh| mesh.add("links", link))
    }

    fn inside(self, key: &str, change: impl FnOnce(JsonObject) -> JsonObject) -> Self {
        Self { fields: self.fields.inside(key, change), ..self }
    }

    fn in_place(mut self, name: impl AsRef<str>, key: &str, value: Json) -> Self {
        let place = self.places.remove(name.as_ref()).unwrap_or_else(JsonObject::new);
        self.places.insert(name.as_ref().into(), place.set(key, value));
        self
    }

    pub(super) fn into_fields(self) -> JsonObject {
        self.places.into_iter().fold(self.fields, |world, (name, place)| world.declare("places", name, place))
    }
}

/// A way between two locations, in one world or two: a door, stairs, a ferry.
///
/// ```
/// use townclock::build::{Condition, Portal};
///
/// let chute = Portal::new("mill/hatch", "yard/4,0").one_way().cost(3).when(Condition::tag("child"));
/// let shop = Portal::new("town/shop_door", "shop/door").hours("09:00", "17:00").all_day_when(Condition::tag("keeper"));
/// let ferry = Portal::new("town/pier", "isle/pier").minutes(20).departures(["08:00", "12:00"]);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Portal(pub(super) JsonObject);

impl Portal {
    /// A portal that is always open both ways, and costs 1.
    pub fn new(from: impl AsRef<str>, to: impl AsRef<str>) -> Self {
        Self(JsonObject::new().text("from", from).text("to", to))
    }

    /// Names it. A portal with no id is known by its two ends.
    pub fn id(self, id: impl AsRef<str>) -> Self {
        Self(self.0.text("id", id))
    }

    /// Opens it only while a condition holds for the walker.
    pub fn when(self, condition: Condition) -> Self {
        Self(self.0.set("when", condition.0))
    }

    /// Lets nobody back through it.
    pub fn one_way(self) -> Self {
        Self(self.0.set("one_way", true))
    }

    /// Sets the length of the crossing, which is above 0.
    pub fn cost(self, cost: impl Into<f64>) -> Self {
        Self(self.0.set("cost", number(cost)))
    }

    /// Adds a time of each day during which it can be entered. With no hours, it always can.
    pub fn hours(self, from: impl AsRef<str>, to: impl AsRef<str>) -> Self {
        Self(self.0.add("hours", JsonObject::new().text("from", from).text("to", to)))
    }

    /// Adds hours that apply only on the days, and to the walkers, for which a condition holds.
    pub fn hours_when(self, from: impl AsRef<str>, to: impl AsRef<str>, when: Condition) -> Self {
        Self(self.0.add("hours", JsonObject::new().text("from", from).text("to", to).set("when", when.0)))
    }

    /// Adds hours that last all day where a condition holds, as a keeper's key does.
    pub fn all_day_when(self, when: Condition) -> Self {
        Self(self.0.add("hours", JsonObject::new().set("when", when.0)))
    }

    /// Makes its hours apply to the way back too.
    pub fn locks_in(self) -> Self {
        Self(self.0.set("locks_in", true))
    }

    /// Lets a walker start across only at these times of day.
    pub fn departures(self, times: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self(self.0.set("departures", texts(times)))
    }

    /// Sets the time that the crossing takes, whatever the walker's speed.
    pub fn minutes(self, minutes: impl Into<f64>) -> Self {
        Self(self.0.set("minutes", number(minutes)))
    }
}
