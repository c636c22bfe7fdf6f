//! What a town is made of, for tools that draw it, such as `townclock view`.
//!
//! The answers are JSON objects, which can be serialised or displayed.
//!
//! ```
//! # use townclock::{Content, Town, tools::describe};
//! let content = Content::from_json(r#"{"format": 1, "facts": {"ebb": false},
//!   "worlds": [{"id": "bank", "grid": {"rows": [".#"]}}, {"id": "isle", "places": ["tower"]}],
//!   "portals": [{"from": "bank/0,0", "to": "isle/tower", "when": {"ebb": true}}],
//!   "npcs": [{"id": "odo", "schedules": [{"blocks": [{"from": "06:00", "at": "isle/tower"}]}]}]}"#)?;
//! assert!(describe::town(&content).to_string().contains(r#""to":{"world":1,"at":[0,0,0],"node":"tower"}"#));
//! assert_eq!(describe::cells(&content, "bank")?, [1_000, 0]);
//!
//! let town = Town::new(content)?;
//! assert_eq!(describe::closures(&town, None)?.to_string(), r#"{"shut_portals":[0],"shut_back":[0],"blocked":[],"walls":[]}"#);
//! assert!(describe::npc(&town, "odo")?.to_string().contains(r#""start":360,"minutes":1440,"at":["isle/tower"]"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::Arc;

use crate::author::tiling_fields;
use crate::content::{Block, Content, Source, World};
use crate::live::{Object, Town};
use crate::plan::{candidates, picked_on};
use crate::space::{Edge, Mesh, Point, Portal, PortalId, Shape, Site, Terrain, UNIT};
use crate::state::{ActiveOverride, ConditionContext};
use crate::text::{Decimal, Json, Locator, Span};
use crate::time::{DAY_MINUTES, LAST_DAY, Moment};
use crate::{Error, Leg};

/// A longer year is cut into parts of this many days.
const MOST_DAYS: u32 = 1_000;

/// The town's `name`, `calendar`, `facts`, `worlds` and `doors`.
///
/// A world has `places`, and a `grid`, a `network`, a `mesh` or none. A door's ends name worlds by their index.
pub fn town(content: &Content) -> Object {
    let calendar = Json::object([
        ("weekdays", content.calendar.weekdays.iter().collect()),
        ("day_start", content.calendar.millis_since_midnight(Moment::START).into()),
        ("last_day", LAST_DAY.into()),
    ]);
    let facts = content.facts.iter().map(|fact| {
        Json::object([
            ("name", (&fact.name).into()),
            ("default", (&fact.default).into()),
            ("one_of", fact.one_of.iter().collect()),
        ])
    });
    let worlds = content.worlds.iter().zip(content.atlas.worlds());
    let doors = content.doors.iter().zip(content.atlas.portals()).map(|(door, portal)| {
        Json::object([
            ("id", (&door.id).into()),
            ("from", site(content, portal.from)),
            ("to", site(content, portal.to)),
            ("one_way", portal.one_way.into()),
            ("has_condition", door.when.is_some().into()),
            (
                "timetable",
                door.timetable.as_ref().map(|timetable| timetable.describe(&content.calendar)).into(),
            ),
        ])
    });
    let fields = [
        ("name", content.name().into()),
        ("calendar", calendar),
        ("facts", facts.collect()),
        ("worlds", worlds.map(|(own, terrain)| world(content, own, terrain)).collect()),
        ("doors", doors.collect()),
    ];
    Object(Json::object(fields))
}

/// Whether [`town`] and [`cells`] surely give the same for both. A cell that a patch has closed is among the `walls` of
/// [`closures`], and so makes no difference.
pub fn has_same_map(one: &Content, other: &Content) -> bool {
    Arc::ptr_eq(&one.atlas, &other.atlas)
}

/// Whether it [has the same map](has_same_map) as it would with no patches.
pub fn has_own_map(content: &Arc<Content>) -> bool {
    has_same_map(content, content.base())
}

/// A grid's terrain costs, row by row, in thousandths and with 0 for a wall. Other worlds have none.
///
/// # Errors
/// If the world is unknown.
pub fn cells<'a>(content: &'a Content, world: &str) -> Result<&'a [u32], Error> {
    let shape = &content.atlas.terrain(content.world_id(world)?).shape;
    Ok(if let Shape::Grid(grid) = shape { grid.costs() } else { &[] })
}

/// The cells that a leg of a route passes, in order, or `None` if its world is no grid.
pub fn cells_along(content: &Content, leg: &Leg) -> Option<Vec<[i64; 2]>> {
    let Shape::Grid(grid) = &content.atlas.terrain(*content.world_ids.get(&*leg.world)?).shape else {
        return None;
    };
    let (tiling, mut cells) = (grid.tiling(), Vec::<[i64; 2]>::new());
    for (index, &[x, y, _]) in leg.points.iter().enumerate() {
        let [column, row] = [x, y].map(|axis| (axis * UNIT as f64).round() as i64);
        let is_end = index == 0 || index + 1 == leg.points.len();
        let corner = match tiling {
            None => [x, y].map(|axis| axis.round() as i64),
            // This is where a line passes between two cells, and enters neither.
            Some(_) if !is_end && (column % UNIT, row % UNIT) != (0, 0) => continue,
            Some(tiling) => tiling.doubled(tiling.cell_at(Point { x: column, y: row, z: 0 })),
        };
        // Corners lie in one row, column or diagonal.
        while let Some(&last) = cells.last().filter(|&&last| last != corner) {
            let way = [0, 1].map(|axis| (corner[axis] - last[axis]).signum());
            let stride = if tiling.is_some() && way.contains(&0) { 2 } else { 1 };
            cells.push([0, 1].map(|axis| last[axis] + stride * way[axis]));
        }
        if cells.is_empty() {
            cells.push(corner);
        }
    }
    Some(cells.into_iter().map(|cell| tiling.map_or(cell, |tiling| tiling.cell(cell))).collect())
}

/// The indexes of the `shut_portals` and of those that are `shut_back`, for an NPC or for a walker with no tags. Also
/// the cells and nodes that the game has `blocked`, and those on which `walls` stand.
///
/// # Errors
/// If the NPC is unknown.
pub fn closures(town: &Town, npc: Option<&str>) -> Result<Object, Error> {
    let walker = town.walker(npc)?;

    let portals = || (0..).zip(town.content.atlas.portals());
    let shut = portals()
        .filter(|(id, portal)| !town.is_open(PortalId(*id), portal.from, walker))
        .map(|(id, _)| id)
        .collect();
    let is_shut_back = |(id, portal): &(u32, &Portal)| !town.is_open(PortalId(*id), portal.to, walker);
    let shut_back =
        portals().filter(|(_, portal)| !portal.one_way).filter(is_shut_back).map(|(id, _)| id).collect();
    let (blocked, all) = (&town.state.blocked, town.plans.obstacles(town.context()));
    let describe = |one| (!town.content.atlas.follows_its_area(one)).then(|| site(&town.content, one));
    let walls = all.iter().filter(|&one| !blocked.contains(one)).filter_map(describe).collect();
    let blocked = blocked.iter().filter_map(describe).collect();
    Ok(Object(Json::object([
        ("shut_portals", shut),
        ("shut_back", shut_back),
        ("blocked", blocked),
        ("walls", walls),
    ])))
}

/// The overrides that are in force: each one's `npc`, `source`, `beat`, `from`, `until` and `blocks`.
pub fn overrides(town: &Town) -> Object {
    let (mut describer, mut list) = (SourceDescriber { locator: town.content.sources.locator() }, Vec::new());
    for npc in town.state.entities.npcs().map(|npc| &town.state.entities[npc]) {
        for active in Source::ALL.into_iter().filter_map(|source| npc.override_in_force(source, town.now())) {
            let mut json = describer.active_override(active, Moment::NEVER, town.now());
            json.push("npc", npc.id());
            json.push("source", active.source.name());
            list.push(json);
        }
    }
    Object(Json::object([("overrides", list.into_iter().collect())]))
}

/// What an NPC's day is compiled from: her `tags`, `bindings` and five `slots`.
///
/// A slot has its `overrides` in the order in which they begin, and the `schedules` that could fill it, each with the
/// `text` that it was read from. An override's `standing` is `waiting`, `in force` or `booked`, and `replaced` is when a
/// booked one will end it early. A block's `start` is in minutes since the day began, before jitter.
///
/// # Errors
/// If she is unknown.
pub fn npc(town: &Town, id: &str) -> Result<Object, Error> {
    let ix = town.state.entities.npc_named(id)?;
    let (npc, picks) = (&town.state.entities[ix], &town.plans[ix].picks);
    let mut describer = SourceDescriber { locator: town.content.sources.locator() };
    let slots = Source::ALL.map(|source| {
        let overrides: Vec<_> = npc.overrides(source).collect();
        let nexts = overrides.iter().skip(1).map(|next| next.from).chain([Moment::NEVER]);
        let given = overrides
            .iter()
            .zip(nexts)
            .map(|(active, next)| describer.active_override(active, next, town.now()))
            .collect();
        let listed = candidates(&town.content, npc).filter(|one| one.schedule.source == source);
        let schedules = listed.map(|one| {
            let applies = picks.today.iter().any(|picked| Arc::ptr_eq(picked, one.schedule));
            let mut json = describer.origin(one.schedule.span);
            json.push("id", &one.schedule.id);
            json.push("kind", one.kind());
            json.push("applies", applies);
            json.push("partial", one.schedule.partial);
            json.push("blocks", describer.blocks(&one.schedule.blocks));
            json
        });
        let schedules = schedules.collect();
        Json::object([("source", source.name().into()), ("overrides", given), ("schedules", schedules)])
    });
    let mut bindings = Json::empty_object();
    for (name, place) in npc.bindings() {
        if bindings.get(name).is_none() {
            bindings.push(name.clone(), &place.label);
        }
    }
    let tags = npc.def.tags.iter().collect();
    Ok(Object(Json::object([("tags", tags), ("bindings", bindings), ("slots", slots.into_iter().collect())])))
}

/// For each day of the year that a town is in, the schedules that take any of an NPC's minutes, highest first.
/// Facts and beats stay as they are now.
///
/// # Errors
/// If she is unknown.
pub fn winners(town: &Town, id: &str) -> Result<Vec<(u32, Vec<String>)>, Error> {
    let npc = &town.state.entities[town.state.entities.npc_named(id)?];
    let (today, year) = (town.now().day(), town.content.calendar.days_in_year());
    let first = today - (today - 1) % year % MOST_DAYS;
    let length = MOST_DAYS.min(year - (first - 1) % year);
    let of_day = |day: u32| {
        let scope = ConditionContext::of_npc(&town.content, &town.state, npc);
        let mut picked = picked_on(scope.days_later(i64::from(day) - i64::from(today))).to_vec();
        picked.sort_by_key(|schedule| schedule.source);
        let mut is_taken = [false; DAY_MINUTES as usize];
        picked.retain(|schedule| {
            let minutes = schedule.blocks.iter().flat_map(|block| block.start..block.start + block.minutes);
            minutes
                .filter(|minute| !std::mem::replace(&mut is_taken[(minute % DAY_MINUTES) as usize], true))
                .count()
                > 0
        });
        (day, picked.iter().map(|schedule| schedule.id.to_string()).collect())
    };
    Ok((first..first.saturating_add(length)).map(of_day).collect())
}

fn world(content: &Content, world: &World, terrain: &Terrain) -> Json {
    let places = world.places.iter().map(|(id, place)| {
        let at = |position| point(content.atlas.whereabouts(position).1);
        Json::object([
            ("id", id.into()),
            ("at", at(&place.at)),
            ("spots", place.spots.iter().map(at).collect()),
            ("solid", terrain.is_solid(place.at.site.node).into()),
        ])
    });
    let mut json = Json::object([("id", (&world.id).into()), ("interior", world.interior.into())]);
    json.push("places", places.collect::<Json>());
    match &terrain.shape {
        Shape::Grid(grid) => {
            let size = [grid.width(), grid.height()].into_iter().collect();
            let mut described =
                Json::object([("origin", grid.origin().into_iter().collect()), ("size", size)]);
            grid.tiling()
                .into_iter()
                .flat_map(tiling_fields)
                .for_each(|(key, word)| described.push(key, word));
            json.push("grid", described);
        }
        Shape::Network(network) => {
            let edges = network.edges().iter().map(|edge| {
                Json::object([
                    ("from", edge.from.into()),
                    ("to", edge.to.into()),
                    ("one_way", edge.one_way.into()),
                ])
            });
            let nodes: Json = network.nodes().iter().copied().map(point).collect();
            json.push("network", Json::object([("nodes", nodes), ("edges", edges.collect())]));
        }
        Shape::Mesh(own) => json.push("mesh", mesh(own)),
        Shape::Bare { .. } => {}
    }
    json
}

/// Each of its `triangles` is three vertices and an area. A wall stands on areas, and `polygons` has the polygon of each,
/// which is what a game blocks as one.
fn mesh(mesh: &Mesh) -> Json {
    let link = |link: &Edge| {
        Json::object([
            ("from", point(mesh.point(link.from))),
            ("to", point(mesh.point(link.to))),
            ("one_way", link.one_way.into()),
        ])
    };
    Json::object([
        ("dimensions", u32::from(mesh.dimensions()).into()),
        ("up", if mesh.is_y_up() { "y" } else { "z" }.into()),
        ("vertices", mesh.vertices().map(point).collect()),
        ("triangles", mesh.triangles().map(|([a, b, c], area)| Json::from_iter([a, b, c, area])).collect()),
        ("polygons", mesh.polygons().iter().copied().collect()),
        ("links", mesh.links().iter().map(link).collect()),
    ])
}

fn site(content: &Content, site: Site) -> Json {
    let node = content.world(site.world).nodes.get(site.node as usize);
    let mut json = Json::object([
        ("world", site.world.0.into()),
        ("at", point(content.atlas.point(site))),
        ("node", node.into()),
    ]);
    if let Some(area) = content.atlas.terrain(site.world).mesh().and_then(|mesh| mesh.area(site.node)) {
        json.push("area", area);
    }
    json
}

fn point(point: Point) -> Json {
    [point.x, point.y, point.z].into_iter().map(Decimal).collect()
}

/// Describes schedules, overrides and blocks, each with the text that it was read from.
struct SourceDescriber<'a> {
    locator: Locator<'a>,
}

impl SourceDescriber<'_> {
    fn origin(&mut self, span: Span) -> Json {
        let (file, line, column) = self.locator.position(span);
        let text = Json::from(self.locator.text(span));
        Json::object([
            ("file", file.into()),
            ("line", line.into()),
            ("column", column.into()),
            ("mod", self.locator.mod_of(span).into()),
            ("text", text),
        ])
    }

    /// `next` is when the next override in its slot begins.
    fn active_override(&mut self, active: &ActiveOverride, next: Moment, now: Moment) -> Json {
        let standing = match (active.from > now, next > now) {
            (true, _) => "booked",
            (false, true) => "in force",
            (false, false) => "waiting",
        };
        // A beat's override is only suspended by the next one, and resumes after it.
        let is_replaced = active.beat.is_none() && next < active.until;
        Json::object([
            ("beat", active.beat.as_ref().into()),
            ("standing", standing.into()),
            ("from", active.from.millis().into()),
            ("until", (active.until != Moment::NEVER).then(|| active.until.millis()).into()),
            ("replaced", is_replaced.then(|| next.millis()).into()),
            ("daily", active.what.daily.into()),
            ("text", (&active.what.json).into()),
            ("blocks", self.blocks(&active.what.blocks)),
        ])
    }

    fn blocks(&mut self, blocks: &[Block]) -> Json {
        let block = |block: &Block| {
            let mut json = self.origin(block.span);
            json.push("id", &block.id);
            json.push("start", block.start);
            json.push("minutes", block.minutes);
            json.push("at", block.at.iter().map(ToString::to_string).collect::<Json>());
            json.push("activity", block.activity.as_ref());
            json
        };
        blocks.iter().map(block).collect()
    }
}
