//! The ground of one world as a plan, and moving a point a little over it with no route.
//!
//! A move is made in short hops. Each keeps within a disc that holds no jutting corner, so the ground there is convex, and
//! the hop is projected onto it. The result is therefore on the ground, and changes continuously with the start and the move.

use smallvec::SmallVec;

use super::grid::SIDES;
use super::mesh::plan::{distance, dot, nearest_on, turn};
use super::{Atlas, CellShape, Grid, Obstacles, Point, Shape, Site, Terrain, UNIT, WorldId, cells_beside};

const HOP: i64 = 2 * UNIT / 5;
/// A hop looks a quarter farther than it goes, so that it never ends on an edge. This is the most that that adds.
const LOOK_AHEAD: i64 = HOP / 4;
/// A network's paths have no width of their own, so they are given this much on each side.
const PATH_HALF_WIDTH: i64 = 4 * UNIT / 5;
/// At this distance from a mesh, on a link or in a solid, its edges no longer matter.
const OFF_MESH: u64 = UNIT as u64 / 2;
/// The most that an [`OpenDisc`] is measured to.
const WIDEST_DISC: i64 = 3 * UNIT;
/// Points that are this near are one, but for rounding.
const ROUNDING: u64 = 16;

/// Edges of the ground, each with the ground on its left.
pub(super) type Outline = SmallVec<[[Point; 2]; 12]>;

/// A world's ground. Its methods take *plan* coordinates, in which distances are true and z is up.
#[derive(Clone, Copy)]
pub(crate) struct Floor<'a> {
    terrain: &'a Terrain,
    world: WorldId,
    blocked: &'a [Site],
}

/// Level ground of a mesh that is known to have no edge on it. It saves time, and changes no answer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OpenDisc {
    centre: Point,
    radius: i64,
}

impl Terrain {
    /// Converts a point to plan coordinates.
    #[inline]
    pub(crate) fn in_plan(&self, point: Point) -> Point {
        self.with_z_up(self.drawn(point))
    }

    /// The inverse of [`in_plan`](Self::in_plan).
    #[inline]
    pub(crate) fn out_of_plan(&self, point: Point) -> Point {
        self.tiling().map_or_else(|| self.with_z_up(point), |tiling| tiling.undrawn(point))
    }

    #[inline]
    fn with_z_up(&self, point @ Point { x, y, z }: Point) -> Point {
        let is_y_up = match &self.shape {
            Shape::Network(network) => network.is_y_up(),
            Shape::Mesh(mesh) => mesh.dimensions() == 3 && mesh.is_y_up(),
            Shape::Grid(_) | Shape::Bare { .. } => false,
        };
        if is_y_up { Point { x, y: z, z: y } } else { point }
    }
}

impl<'a> Floor<'a> {
    pub fn new(atlas: &'a Atlas, world: WorldId, blocked: &'a Obstacles) -> Self {
        Self { terrain: atlas.terrain(world), world, blocked: blocked.in_world(world) }
    }

    pub fn terrain(&self) -> &'a Terrain {
        self.terrain
    }

    /// Moves a point `by` so much, or as nearly so as the ground allows.
    #[inline]
    pub fn shift(&self, from: Point, by: Point, open: &mut OpenDisc) -> Point {
        // It is no less than the length, and takes no root.
        let reach = by.x.abs().max(by.y.abs()) + by.x.abs().min(by.y.abs()) / 2 + LOOK_AHEAD + 1;
        match &self.terrain.shape {
            Shape::Grid(grid) if self.is_open_around(grid, from, reach) => from.plus(by),
            Shape::Mesh(_) if open.holds(from, reach) => from.plus(by),
            _ => self.shift_near_edges(from, by, reach, open),
        }
    }

    /// Whether someone from `from` may stand at the end of a [`shift`](Self::shift): not on a chair or a link that is
    /// not her own.
    pub fn is_free(&self, from: Point, to: Point, open: &OpenDisc) -> bool {
        match &self.terrain.shape {
            Shape::Grid(grid) if !grid.solids().is_empty() => {
                let [own, cell] = [from, to].map(|point| grid.cell_at(self.terrain.out_of_plan(point)));
                own == cell || grid.walkable(cell).is_some()
            }
            Shape::Mesh(mesh) => open.holds(to, 0) || mesh.footing(to).is_some(),
            _ => true,
        }
    }

    fn shift_near_edges(&self, from: Point, by: Point, reach: i64, open: &mut OpenDisc) -> Point {
        match &self.terrain.shape {
            Shape::Bare { .. } => from,
            Shape::Network(_) => from.towards(from.plus(by), PATH_HALF_WIDTH as u64, length(by)),
            Shape::Grid(grid) => {
                let own = grid.node_of(grid.cell_at(self.terrain.out_of_plan(from)));
                let floor = self.as_seen_from(own);
                in_hops(from, by, |at, step| hop(at, step, &floor.outline(grid, at, HOP + LOOK_AHEAD)))
            }
            Shape::Mesh(mesh) => {
                let Some(start) = mesh.footing(from).or_else(|| mesh.nearest_footing(from)) else {
                    return from;
                };
                let floor = self.as_seen_from(Some(mesh.area_under(start)));
                let is_open = |area| !floor.is_blocked(area);
                let off_mesh = distance(start.point(), from);
                if off_mesh == 0 && floor.blocked.len() == self.blocked.len() {
                    *open = OpenDisc { centre: from, radius: mesh.level_room(start, WIDEST_DISC, is_open) };
                    if open.holds(from, reach) {
                        return from.plus(by);
                    }
                }
                let mut footing = start;
                in_hops(start.point(), by, |at, step| {
                    let around = mesh.surroundings(footing, HOP + LOOK_AHEAD, is_open);
                    let step = hop(at, step, &around.outline);
                    footing = mesh.footing_among(&around, at.plus(step));
                    step
                });
                from.plus(footing.point().minus(start.point()).towards(by, off_mesh, OFF_MESH))
            }
        }
    }

    /// Someone who is on blocked ground may cross it to leave.
    fn as_seen_from(&self, node: Option<u32>) -> Self {
        if node.is_some_and(|node| self.is_blocked(node)) { Self { blocked: &[], ..*self } } else { *self }
    }

    #[inline]
    fn is_blocked(&self, node: u32) -> bool {
        !self.blocked.is_empty() && self.blocked.binary_search(&Site { world: self.world, node }).is_ok()
    }

    /// The first and the last cell of a box that holds all cells within `reach`.
    #[inline]
    fn cells_around(&self, at: Point, reach: i64) -> [[i64; 2]; 2] {
        let [min, max] = match self.terrain.tiling() {
            // No corner of a cell is as far as three quarters from its centre.
            Some(tiling) => tiling.box_around(tiling.undrawn(at), reach + 3 * UNIT / 4),
            None => {
                [-1, 1].map(|sign| at.plus(Point { x: 1, y: 1, z: 0 }.times(sign * (reach + UNIT / 2), 1)))
            }
        };
        [[min.x + UNIT - 1, min.y + UNIT - 1], [max.x, max.y]]
            .map(|ends| ends.map(|end| end.div_euclid(UNIT)))
    }

    #[inline]
    fn is_open_around(&self, grid: &Grid, at: Point, reach: i64) -> bool {
        let [first, last] = self.cells_around(at, reach);
        let Some((corner, _)) = grid.node_of(first).zip(grid.node_of(last)) else { return false };
        let (columns, rows) = ((last[0] - first[0]) as u32, (last[1] - first[1]) as u32);
        (0..rows + 1).map(|row| corner + row * grid.width()).all(|start| {
            (start..start + columns + 1).all(|node| {
                grid.costs()[node as usize] != 0 && grid.closed_sides(node) == 0 && !self.is_blocked(node)
            })
        })
    }

    /// The sides of the cells within `reach` that have a wall beyond them. Solids count as ground, since walks end on them.
    fn outline(&self, grid: &Grid, at: Point, reach: i64) -> Outline {
        let ground = |cell| {
            let is_ground = |&node: &u32| grid.costs()[node as usize] != 0 || self.terrain.is_solid(node);
            grid.node_of(cell).filter(is_ground).filter(|&node| !self.is_blocked(node))
        };
        let centre = |[x, y]: [i64; 2]| self.terrain.drawn(Point { x: x * UNIT, y: y * UNIT, z: 0 });
        let is_hexagonal = grid.tiling().is_some_and(|tiling| tiling.shape == CellShape::Hexagon);
        let half_side = if is_hexagonal { 288_675 } else { UNIT / 2 };
        let ([first, last], mut outline) = (self.cells_around(at, reach), Outline::new());
        for cell in (first[1]..=last[1]).flat_map(|y| (first[0]..=last[0]).map(move |x| [x, y])) {
            let Some(node) = ground(cell) else { continue };
            for next in cells_beside(grid.tiling(), cell) {
                if ground(next).is_none_or(|beyond| is_fenced(grid, [cell, next], [node, beyond])) {
                    let across = centre(next).minus(centre(cell));
                    let middle = centre(cell).plus(across.times(1, 2));
                    let along = Point { x: -across.y, y: across.x, z: 0 }.times(half_side, UNIT);
                    outline.push([middle.minus(along), middle.plus(along)]);
                }
            }
        }
        outline
    }
}

impl OpenDisc {
    #[inline]
    fn holds(&self, at: Point, reach: i64) -> bool {
        self.radius > reach
            && self.centre.z == at.z
            && self.centre.is_within(at, (self.radius - reach - 1) as u64)
    }
}

/// Whether the side between two squares is closed both ways. A ledge that is open one way is walked over.
fn is_fenced(grid: &Grid, [cell, next]: [[i64; 2]; 2], [node, beyond]: [u32; 2]) -> bool {
    let side = || SIDES.iter().position(|(step, _)| *step == [next[0] - cell[0], next[1] - cell[1]]);
    grid.has_closed_sides()
        && side().is_some_and(|side| {
            !grid.may_cross(node, beyond, side) && !grid.may_cross(beyond, node, (side + 2) % 4)
        })
}

fn length(vector: Point) -> u64 {
    vector.distance(Point::default())
}

/// `hop` gives how much of a step is made from a point. If it makes all of each, the end is exactly `from` plus `by`.
fn in_hops(from: Point, by: Point, mut hop: impl FnMut(Point, Point) -> Point) -> Point {
    let whole = length(by);
    let after = |done: u64| Point::default().towards(by, done, whole);
    (0..whole)
        .step_by(HOP as usize)
        .fold(from, |at, done| at.plus(hop(at, after(done + HOP as u64).minus(after(done)))))
}

/// Returns as much of a step as stays on the ground.
fn hop(at: Point, step: Point, outline: &[[Point; 2]]) -> Point {
    let ahead = step.times(5, 4);
    let reach = jutting_corners(outline).map(|corner| distance(at, corner)).fold(length(ahead), u64::min);
    let target = at.towards(at.plus(ahead), reach, length(ahead));
    let is_in_the_way = |&&[from, to]: &&[Point; 2]| {
        turn(from, to, target) < 0
            && turn(from, to, at) >= -i128::from(distance(from, to) * ROUNDING)
            && distance(nearest_on([from, to], at), at) + ROUNDING < reach
    };
    let stops = outline.iter().filter(is_in_the_way).map(|&edge| nearest_on(edge, target));
    let end = Point { z: at.z, ..stops.min_by_key(|&stop| distance(stop, target)).unwrap_or(target) };
    if end == at.plus(ahead) { step } else { end.minus(at).times(4, 5) }
}

/// The corners at which a wall juts into the ground.
fn jutting_corners(outline: &[[Point; 2]]) -> impl Iterator<Item = Point> {
    let juts = |&&[from, corner]: &&[Point; 2]| {
        outline.iter().filter(|[start, _]| start.is_within(corner, ROUNDING)).any(|&[_, to]| {
            // Rounding alone bends a straight wall by less than this.
            let slack = i128::from(distance(from, to) * ROUNDING);
            let bend = turn(from, corner, to);
            bend < -slack || bend <= slack && dot(corner, from, to) > 0
        })
    };
    outline.iter().filter(juts).map(|&[_, corner]| corner)
}
