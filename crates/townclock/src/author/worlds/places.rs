//! Places and positions in a world whose geometry is known.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{geometry, mesh};
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::author::values::coordinates_text;
use crate::content::{ClosedCells, Facing, Place, World};
use crate::space::{Edge, Grid, Mesh, Point, Position, Shape, Site, Terrain, UNIT, WorldId, cells_beside};
use crate::text::{Code, Finding, Json, Member, Span};

/// A world whose geometry is known.
#[derive(Clone, Copy)]
pub(in crate::author) struct WorldGeometry<'a> {
    pub id: WorldId,
    pub world: &'a World,
    pub terrain: &'a Terrain,
    pub closed: &'a ClosedCells,
}

impl WorldGeometry<'_> {
    pub fn place(self, name: &str, at: Position, spots: Vec<Position>, facing: Option<Facing>) -> Arc<Place> {
        let spots = if spots.is_empty() { [at.clone()].into() } else { spots.into() };
        let place = Place {
            label: format!("{}/{name}", self.world.id).into(),
            at,
            spots,
            facing,
            before_moving: None,
        };
        Arc::new(self.closed.displace(self.terrain, place))
    }

    /// `node` is the node of the same name, if there is one.
    pub(super) fn read_place(
        self,
        member: &Member,
        node: Option<&Position>,
        report: &mut Report,
    ) -> Option<Arc<Place>> {
        let Member { key: name, value: json, .. } = member;
        if !json.is_object() {
            return Some(self.place(name, self.position(json, report)?, Vec::new(), None));
        }
        report.object(json, "a place", &[fields::PLACE]);
        let facing = report.facing(json.given("facing"));
        let at = json.given("at").map(|at| self.position(at, report));
        let spots = json.given("spots").map_or(Some(Vec::new()), |spots| self.spots(spots, report))?;
        let at = at.or_else(|| node.or(spots.first()).cloned().map(Some));
        let at = at.unwrap_or_else(|| report.required(json, "a place", "at").and(None))?;
        if report.flag(json.given("solid")) == Some(true) {
            spots
                .iter()
                .chain([&at])
                .try_for_each(|position| self.check_solid(position, name, json.span, report))?;
        }
        Some(self.place(name, at, spots, facing))
    }

    fn check_solid(self, position: &Position, name: &str, span: Span, report: &mut Report) -> Option<()> {
        let (node, terrain) = (position.site.node, self.terrain);
        let has_node = |edge: &&Edge| position.off.is_none() && [edge.from, edge.to].contains(&node);
        if terrain.is_solid(node) && terrain.entrances(node).is_empty() {
            let at = coordinates_text(terrain.point(node));
            let cause = if terrain.mesh().is_some() {
                format!("{at} is over 3 from any ground of its floor")
            } else {
                format!("no cell beside {at} is walkable")
            };
            let message = format!("nobody can get to the solid place `{name}`: {cause}");
            return report.fail(Finding::new(Code::OffWalkable, span, message));
        } else if matches!(terrain.shape, Shape::Network(_))
            && terrain.edges().iter().filter(has_node).count() > 1
        {
            let finding = Finding::new(
                Code::BadValue,
                span,
                format!("the solid place `{name}` is on a node that routes pass through"),
            );
            return report.fail(finding.help("give it coordinates beside the node".to_owned()));
        }
        Some(())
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
        self.check_axes(json, report)?;
        let point = report.point(json)?;
        self.walkable_position(point, json.span, report)
    }

    /// Takes a point or a box.
    pub fn check_axes(self, json: &Json, report: &mut Report) -> Option<()> {
        self.terrain.mesh().map_or(Some(()), |own| mesh::check_axes(own, json, report))
    }

    /// Reports a point where nobody can stand.
    pub fn walkable_position(self, point: Point, span: Span, report: &mut Report) -> Option<Position> {
        self.terrain.locate(self.id, point).or_else(|| {
            let cell = self.terrain.grid().map(|grid| grid.cell_at(point));
            let cell = cell.map_or(point, |[x, y]| Point { x: x * UNIT, y: y * UNIT, z: 0 });
            let cell = format!("{}/{}", self.world.id, coordinates_text(cell));
            report.bad_cell(cell, span, |may_search| self.off_walkable(point, span, may_search))
        })
    }

    fn off_walkable(self, point: Point, span: Span, may_search: bool) -> Finding {
        let world = &self.world.id;
        let cause =
            if self.terrain.mesh().is_some() { "that is off the mesh".into() } else { self.obstacle(point) };
        let message = format!("nobody can stand at `{world}/{}`: {cause}", coordinates_text(point));
        let nearest = match &self.terrain.shape {
            Shape::Grid(grid) if may_search => grid.nearest_as_drawn(point).map(|node| {
                format!(
                    "the nearest walkable cell is `{world}/{}`",
                    coordinates_text(self.terrain.point(node))
                )
            }),
            Shape::Mesh(own) => {
                Some(format!("the nearest walkable point is `{world}/{}`", mesh::nearest_text(own, point)))
            }
            _ => None,
        };
        let is_in_furniture = |own: &Mesh| {
            (UNIT as u64 / 4..2 * UNIT as u64).contains(&own.nearest_point(point).distance(point))
        };
        let may_be_a_seat = self.terrain.grid().is_some_and(|grid| is_on(grid, point))
            || self.terrain.mesh().is_some_and(is_in_furniture);
        let seat = may_be_a_seat
            .then(|| r#"for a chair or a bed, name a place there with "solid": true"#.to_owned());
        let help = nearest.into_iter().chain(seat).reduce(|one, other| format!("{one}; {other}"));
        Finding::new(Code::OffWalkable, span, message).help(help)
    }

    /// Moves a point that lies one cell off a side of a grid onto its edge. Games put their exits there.
    pub fn onto_edge(self, point: Point) -> Point {
        if self.terrain.grid().is_some_and(|grid| is_on(grid, point)) {
            point
        } else {
            self.out_of_wall(point)
        }
    }

    /// Moves a point that cannot be walked on to a cell beside it that can.
    pub fn out_of_wall(self, point: Point) -> Point {
        let Some(grid) = self.terrain.grid().filter(|grid| grid.walkable(grid.cell_at(point)).is_none())
        else {
            return point;
        };
        let beside = cells_beside(grid.tiling(), grid.cell_at(point)).find_map(|cell| grid.walkable(cell));
        beside.map_or(point, |node| self.terrain.point(node))
    }

    /// The sites of those of a map's cells that no patch has made walls.
    pub fn walkable_sites(self, cells: &[[i32; 2]]) -> impl Iterator<Item = Site> {
        cells.iter().filter_map(move |cell| {
            Some(Site { world: self.id, node: self.terrain.grid()?.walkable(cell.map(i64::from))? })
        })
    }

    /// Why nobody can stand at a point.
    pub fn obstacle(self, point: Point) -> String {
        match &self.terrain.shape {
            Shape::Grid(grid) if is_on(grid, point) => "that cell is not walkable".into(),
            Shape::Grid(grid) => {
                let [[left, top], [right, bottom]] =
                    [grid.origin(), grid.cell(grid.costs().len() as u32 - 1)];
                format!("the grid runs from {left},{top} to {right},{bottom}")
            }
            Shape::Mesh(own) => mesh::why_not_on(own, point),
            Shape::Network(_) | Shape::Bare { .. } => "that world has no geometry, only named places".into(),
        }
    }
}

fn is_on(grid: &Grid, point: Point) -> bool {
    grid.node_of(grid.cell_at(point)).is_some()
}
