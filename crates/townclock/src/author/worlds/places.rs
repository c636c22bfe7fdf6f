//! Places and positions in a world whose geometry is known.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::geometry;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::author::values::coordinates_text;
use crate::content::{ClosedCells, Facing, Place, World};
use crate::space::{Point, Position, Shape, Site, Terrain, UNIT, WorldId};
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
        Arc::new(match self.terrain.grid() {
            Some(grid) => self.closed.displace(grid, place),
            None => place,
        })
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
        self.walkable_position(point, json.span, report)
    }

    /// Reports a point where nobody can stand.
    pub fn walkable_position(self, point: Point, span: Span, report: &mut Report) -> Option<Position> {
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

    /// Moves a point that lies one cell off a side of a grid onto its edge. Games put their exits there.
    pub fn onto_edge(self, point: Point) -> Point {
        let Some(grid) = self.terrain.grid() else { return point };
        let cell =
            [point.x, point.y].map(|axis| i32::try_from(axis.saturating_add(UNIT / 2).div_euclid(UNIT)));
        let [Ok(x), Ok(y)] = cell else { return point };
        let beside =
            [[0, 1], [-1, 0], [1, 0], [0, -1]].map(|[dx, dy]| [x.saturating_add(dx), y.saturating_add(dy)]);
        let edge = beside.into_iter().find(|&cell| grid.node_at([x, y]).is_none() && grid.cost_at(cell) > 0);
        edge.map_or(point, |[x, y]| Point::cell(x, y))
    }

    /// The sites of those of a map's cells that no patch has made walls.
    pub fn walkable_sites(self, cells: &[[i32; 2]]) -> impl Iterator<Item = Site> {
        cells.iter().filter_map(move |&[x, y]| Some(self.terrain.locate(self.id, Point::cell(x, y))?.site))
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
