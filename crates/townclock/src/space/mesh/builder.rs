//! Makes a mesh from polygons: mends them, cuts them along walls, and numbers the areas and the anchors.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::bounds::{Bounds, BoundsIndex};
use super::cover::{Cover, snap_to_level_floors};
use super::pieces::{self, Budget, MeshFault, Piece};
use super::plan::{self, GAP, STEP, sides};
use super::seams;
use super::{Axes, HEIGHT_REACH, Mesh, NONE, Spot, Triangle};
use crate::space::regions::{Joins, Regions};
use crate::space::slices::at_once;
use crate::space::{Edge, Point, UNIT};

/// A solid is entered wherever the ground is within this many hundredths of the least distance to it.
const AS_NEAR: u64 = 105;

/// A solid is no farther than this in plan from where it is entered.
const SOLID_REACH: i64 = 3 * UNIT;

/// The polygons of a mesh, and where they are to be cut. Its methods take a world's own coordinates.
pub(crate) struct MeshBuilder {
    axes: Axes,
    polygons: Vec<Vec<Point>>,
    /// Each with whether it is a hole.
    boxes: Vec<(Bounds, bool)>,
    solids: Vec<Point>,
}

/// A mesh that is still being given its anchors and links.
pub(crate) struct OpenMesh(Mesh);

impl MeshBuilder {
    /// In three dimensions, up is whichever of y and z the polygons face more.
    pub(crate) fn new(mut polygons: Vec<Vec<Point>>, dimensions: u8) -> Self {
        let seen_from_above = |is_y_up| {
            let area = |ring: &Vec<Point>| {
                plan::area(&Vec::from_iter(
                    ring.iter().map(|&corner| Axes { is_y_up, dimensions }.swap(corner)),
                ))
            };
            polygons.iter().map(|ring| area(ring).unsigned_abs()).fold(0, u128::saturating_add)
        };
        let axes =
            Axes { is_y_up: dimensions == 3 && seen_from_above(true) >= seen_from_above(false), dimensions };
        polygons.iter_mut().flatten().for_each(|corner| *corner = axes.swap(*corner));
        Self { axes, polygons, boxes: Vec::new(), solids: Vec::new() }
    }

    /// The height of all the ground, if it has just one.
    pub(crate) fn level(&self) -> Option<i64> {
        let Bounds { min, max } = Bounds::of(&self.polygons.concat());
        (max.z - min.z <= STEP).then_some(min.z)
    }

    /// The box of the unit squares round some whole coordinates in plan, on the floor at a height or else on all.
    pub(crate) fn cells(&self, [first, last]: [[i32; 2]; 2], height: Option<i64>) -> [Point; 2] {
        let corners = [first, last].map(|[x, y]| Point { z: height.unwrap_or(0), ..Point::cell(x, y) });
        let Bounds { min, max } =
            Bounds::of(&corners).grown([UNIT / 2, UNIT / 2, height.map_or(i64::MAX / 4, |_| UNIT / 2)]);
        [min, max].map(|corner| self.axes.swap(corner))
    }

    /// Adds level ground across the middle of a box.
    pub(crate) fn add_ground(&mut self, corners: [Point; 2]) {
        let bounds = Bounds::of(&corners.map(|corner| self.axes.swap(corner)));
        self.polygons.push(
            bounds.ring().map(|corner| Point { z: bounds.min.z.midpoint(bounds.max.z), ..corner }).into(),
        );
    }

    /// Makes what lies in a box areas of its own, so that a wall can close just that. A hole has no ground at all.
    pub(crate) fn cut(&mut self, corners: [Point; 2], is_hole: bool) {
        self.boxes.push((self.axes.reach_of(corners), is_hole));
    }

    /// Adds somewhere that a walk can end but not pass. If it is on the ground, a unit square round it becomes a hole.
    pub(crate) fn add_solid(&mut self, point: Point) {
        self.solids.push(self.axes.swap(point));
    }

    pub(crate) fn build(mut self) -> Result<OpenMesh, MeshFault> {
        let mut budget = Budget::new(self.polygons.iter().map(Vec::len).sum());
        let mut triangles = Vec::new();
        for (ring, polygon) in std::mem::take(&mut self.polygons).into_iter().zip(0..) {
            triangles.extend(pieces::triangles(polygon, ring, &mut budget)?);
        }
        snap_to_level_floors(&mut triangles);
        let cover = Cover::new(&triangles);
        let floors = self
            .solids
            .iter()
            .filter_map(|&solid| Some(Point { z: cover.floor_at(solid, HEIGHT_REACH)?, ..solid }));
        self.boxes.extend(floors.map(|floor| (Bounds::of(&[floor]).grown([UNIT / 2, UNIT / 2, UNIT]), true)));
        let pieces = pieces::cut(
            pieces::without_overlaps(&triangles, &cover.index, &mut budget)?,
            &self.boxes,
            &mut budget,
        )?;
        let corners = Vec::from_iter(triangles.iter().flat_map(|triangle| triangle.ring.iter().copied()));
        let is_hole = |point| self.boxes.iter().any(|&(bounds, is_hole)| is_hole && bounds.holds(point));
        let mut join = |gap| {
            let (vertices, joined) = seams::join(pieces.clone(), &corners, gap, &mut budget)?;
            let mesh = Some(OpenMesh::new(self.axes, vertices, &joined))
                .filter(|_| !joined.is_empty())
                .ok_or(MeshFault::NoGround)?;
            let crack = mesh.walls().find(|&(_, wall)| cover.goes_on_beyond(wall, gap, is_hole));
            match crack {
                Some((triangle, _)) => Err(MeshFault::Unjoinable(joined[triangle].polygon)),
                None => Ok((mesh, joined)),
            }
        };
        // Parts that are about as narrow as the gap can leave a crack. With a wider gap they vanish.
        let (mut mesh, joined) = (1..4).fold(join(GAP), |tried, doublings| {
            tried.or_else(|fault| join(GAP << doublings).or(Err(fault)))
        })?;
        mesh.number_areas(&joined, &self.boxes);
        self.solids.into_iter().for_each(|point| mesh.add_solid(point, &cover));
        Ok(mesh)
    }
}

impl OpenMesh {
    fn new(axes: Axes, vertices: Vec<Point>, pieces: &[Piece<u32>]) -> Self {
        let mut owners = FxHashMap::default();
        for (piece, triangle) in pieces.iter().zip(0_u32..) {
            sides(&piece.ring)
                .zip(4 * triangle..)
                .for_each(|(ends, side)| _ = owners.entry(ends).or_insert(side));
        }
        let triangle = |(piece, triangle): (&Piece<u32>, u32)| {
            let corners = [0, 1, 2].map(|corner| piece.ring[corner]);
            let beyond = |side: usize| {
                let (from, to) = (corners[side], corners[(side + 1) % 3]);
                owners.get(&[to, from]).copied().filter(|_| owners[&[from, to]] == 4 * triangle + side as u32)
            };
            Triangle { corners, beyond: [0, 1, 2].map(|side| beyond(side).unwrap_or(NONE)), area: NONE }
        };
        let triangles = Vec::from_iter(pieces.iter().zip(0..).map(triangle));
        let bounds =
            |triangle: &Triangle| Bounds::of(&triangle.corners.map(|vertex| vertices[vertex as usize]));
        Self(Mesh {
            axes,
            index: BoundsIndex::new(triangles.iter().map(bounds)),
            bounds: Bounds::of(&vertices),
            vertices,
            triangles,
            polygons: Vec::new(),
            nodes: Vec::new(),
            nodes_by_point: BTreeMap::new(),
            solids: BTreeMap::new(),
            links: Vec::new(),
            regions: Regions::default(),
            graph: OnceLock::new(),
        })
    }

    /// Each side that has no neighbour, after its triangle.
    fn walls(&self) -> impl Iterator<Item = (usize, [Point; 2])> {
        self.0.triangles.iter().enumerate().flat_map(|(number, triangle)| {
            let corners = self.0.corners(number as u32);
            (0..3)
                .filter(|&side| triangle.beyond[side] == NONE)
                .map(move |side| (number, [corners[side], corners[(side + 1) % 3]]))
        })
    }

    /// An area is a connected part of one polygon that lies in the same boxes.
    fn number_areas(&mut self, pieces: &[Piece<u32>], boxes: &[(Bounds, bool)]) {
        let (mesh, index) = (&mut self.0, BoundsIndex::new(boxes.iter().map(|&(bounds, _)| bounds)));
        let kind = |(piece, triangle): (&Piece<u32>, u32)| {
            let middle = mesh.middle(triangle).point;
            let mut around = index.near(Bounds::of(&[middle]));
            around.retain(|&number| boxes[number as usize].0.holds(middle));
            (piece.polygon, around)
        };
        let kinds = Vec::from_iter(pieces.iter().zip(0..).map(kind));
        for first in 0..pieces.len() {
            let (area, mut largest, mut open) = (mesh.nodes.len() as u32, None, vec![first]);
            while let Some(triangle) = open.pop() {
                if mesh.triangles[triangle].area == NONE && kinds[triangle] == kinds[first] {
                    mesh.triangles[triangle].area = area;
                    largest =
                        largest.max(Some((plan::area(&mesh.corners(triangle as u32)), triangle as u32)));
                    open.extend(mesh.triangles[triangle].neighbours().map(|next| next as usize));
                }
            }
            if let Some((_, triangle)) = largest {
                mesh.polygons.push(pieces[first].polygon);
                mesh.push_node(mesh.middle(triangle));
            }
        }
    }

    /// One that stood on the ground is entered only over that ground, and so never through a wall.
    fn add_solid(&mut self, point: Point, cover: &Cover) {
        let mut spots = self.0.spots_near(point, SOLID_REACH);
        spots.retain(|spot| {
            plan::distance(spot.point, point) <= SOLID_REACH as u64
                && spot.point.z.abs_diff(point.z) <= HEIGHT_REACH
        });
        spots.sort_by_key(|spot| spot.point.distance_squared(point));
        let floor = cover.floor_at(point, HEIGHT_REACH).map(|z| Point { z, ..point });
        let mut entrances: Vec<Spot> = Vec::new();
        for spot in spots {
            let least = entrances.first().unwrap_or(&spot).point.distance(point);
            if !spot.point.is_within(point, least / 100 * AS_NEAR + 100) {
                break;
            }
            if entrances.iter().all(|other| !other.point.is_within(spot.point, least))
                && floor.is_none_or(|floor| cover.holds_line(floor, spot.point))
            {
                entrances.push(spot);
            }
        }
        if self.0.nodes_by_point.get(&point).is_none_or(|&node| !self.0.is_solid(node)) {
            let entrances = entrances.into_iter().map(|spot| self.anchor(spot)).collect();
            let node = self.0.push_node(Spot { point, triangle: NONE });
            self.0.solids.insert(node, entrances);
        }
    }

    fn anchor(&mut self, spot: Spot) -> u32 {
        let known = self.0.nodes_by_point.get(&spot.point).copied().filter(|&node| !self.0.is_area(node));
        known.unwrap_or_else(|| self.0.push_node(spot))
    }

    /// Makes a point a node, so that a portal or a link can end there. Returns `None` if it is not on the ground.
    pub(crate) fn add_anchor(&mut self, point: Point) -> Option<u32> {
        self.0.ground_at(self.0.axes.swap(point)).map(|spot| self.anchor(spot))
    }

    /// Its ends are anchors.
    pub(crate) fn add_link(&mut self, link: Edge) {
        self.0.links.push(link);
    }

    pub(crate) fn mesh(&self) -> &Mesh {
        &self.0
    }

    pub(crate) fn finish(self) -> Mesh {
        let mesh = self.0;
        let sides = mesh
            .triangles
            .iter()
            .flat_map(|own| own.neighbours().map(|next| (own.area, mesh.area_of_triangle(next), true)));
        let anchors = (0..mesh.nodes.len() as u32).filter_map(|node| Some((node, mesh.area(node)?, true)));
        let links = mesh.links.iter().map(|link| (link.from, link.to, !link.one_way));
        let mut joins = at_once(Joins::new(mesh.nodes.len()));
        sides.chain(anchors).chain(links).for_each(|(a, b, is_two_way)| joins.add(a, b, is_two_way));
        Mesh { regions: at_once(Regions::new(joins)), ..mesh }
    }
}
