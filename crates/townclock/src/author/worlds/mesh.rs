//! A world's navigation mesh.

use super::geometry::cost;
use super::{Worlds, marks};
use crate::author::limits;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::author::values::coordinates_text;
use crate::space::{Edge, Mesh, MeshBuilder, MeshFault, OpenMesh, PLAIN_COST, Point, WorldId};
use crate::text::{Code, Finding, Json, Sources, Span};

impl Worlds {
    /// Reads the `mesh` of the world that is about to be added.
    pub(super) fn mesh(
        &mut self,
        id: &str,
        world: &Json,
        sources: &Sources,
        report: &mut Report,
    ) -> Option<Mesh> {
        let json = report.object(world.given("mesh"), "a mesh", &[fields::MESH])?;
        let [vertices, polygons] = ["vertices", "polygons"].map(|key| {
            let listed = report.required(json, "a mesh", key);
            report.filled_list(listed, key)
        });
        let ((vertices, dimensions), polygons) = (read_vertices(vertices?, report)?, polygons?);
        let rings = report.each(polygons, |report, json| ring(json, &vertices, report))?;
        self.budget.spend(
            rings.iter().map(|ring| ring.len() as u64 * limits::CELLS_A_RECORD).sum(),
            json.span,
            report,
        )?;

        let mut builder = MeshBuilder::new(rings, dimensions);
        marks::wall_boxes(world).into_iter().for_each(|corners| builder.cut(corners, false));
        marks::place_points(world, true).into_iter().for_each(|point| builder.add_solid(point));
        let closed = self.edit_mesh(id, &mut builder, sources, report)?;
        let mut mesh = builder.build().map_err(|fault| report.add(explain(fault, json, polygons))).ok()?;
        for point in marks::place_points(world, false).into_iter().chain(self.door_points.of(id)) {
            mesh.add_anchor(point);
        }
        for json in report.list(json.given("links")).unwrap_or_default() {
            if let Some(link) = link(json, &vertices, &mut mesh, report) {
                mesh.add_link(link);
            }
        }
        let (mesh, own) = (mesh.finish(), WorldId(self.worlds.len() as u32));
        self.closed.extend(closed.into_iter().flat_map(|corners| mesh.nodes_within(own, corners)));
        Some(mesh)
    }
}

/// Also returns how many coordinates each has.
fn read_vertices(listed: &[Json], report: &mut Report) -> Option<(Vec<Point>, u8)> {
    let points = report.each(listed, |report, json| report.point(json))?;
    let count = |json: &Json| json.as_list().map_or(0, <[_]>::len);
    match listed.iter().find(|json| count(json) != count(&listed[0])) {
        Some(odd) => report.bad_value(
            odd.span,
            format!("this vertex has {} coordinates, and the first has {}", count(odd), count(&listed[0])),
        ),
        None => Some((points, count(&listed[0]) as u8)),
    }
}

fn ring(json: &Json, vertices: &[Point], report: &mut Report) -> Option<Vec<Point>> {
    let corners = json.as_list().filter(|corners| corners.len() >= 3);
    let corners =
        corners.or_else(|| report.expected(json, "three or more numbers of vertices, such as [0, 1, 2]"))?;
    report.each(corners, |report, json| vertex(json, vertices, report))
}

fn vertex(json: &Json, vertices: &[Point], report: &mut Report) -> Option<Point> {
    let number = json.as_integer().and_then(|number| usize::try_from(number).ok());
    let wanted = || format!("the number of a vertex, counted from 0 to {}", vertices.len() - 1);
    number.and_then(|number| vertices.get(number).copied()).or_else(|| report.expected(json, &wanted()))
}

fn link(json: &Json, vertices: &[Point], mesh: &mut OpenMesh, report: &mut Report) -> Option<Edge> {
    let ends = match json.as_list() {
        Some([from, to]) => [Some(from), Some(to)],
        _ if json.is_object() => {
            report.object(json, "a link", &[fields::LINK]);
            ["from", "to"].map(|key| report.required(json, "a link", key))
        }
        _ => return report.expected(json, "a link, such as {\"from\": [1, 0], \"to\": [4, 0]}"),
    };
    let [from, to] = ends.map(|end| {
        let end = end?;
        let point = if end.as_list().is_some() {
            check_axes(mesh.mesh(), end, report).and_then(|()| report.point(end))
        } else {
            vertex(end, vertices, report)
        }?;
        mesh.add_anchor(point).or_else(|| {
            let message = format!(
                "a link cannot end at {}: {}",
                coordinates_text(point),
                why_not_on(mesh.mesh(), point)
            );
            report.fail(Finding::new(Code::OffWalkable, end.span, message))
        })
    });
    let (one_way, cost) = (
        report.flag(json.given("one_way")).unwrap_or(false),
        cost(json.given("cost"), report).unwrap_or(PLAIN_COST),
    );
    match (from?, to?) {
        (from, to) if from == to => report.bad_value(json.span, "both ends of this link are at one point"),
        (from, to) => Some(Edge { from, to, one_way, cost }),
    }
}

/// Refuses a point or a box with other axes than a mesh has, which would be read as somewhere else.
pub(in crate::author) fn check_axes(mesh: &Mesh, json: &Json, report: &mut Report) -> Option<()> {
    let Some(axes) = json.as_list().map(|items| items.first().and_then(Json::as_list).unwrap_or(items))
    else {
        return Some(());
    };
    match (mesh.dimensions(), axes) {
        (3, [_, _] | [_, _, _, _]) => needs_three_axes(json.span, report),
        (2, [_, _, z]) if z.as_millionths() != Some(0) => report
            .bad_value(json.span, "this world's mesh has two dimensions, so a point has two coordinates"),
        _ => Some(()),
    }
}

pub(in crate::author) fn needs_three_axes<T>(span: Span, report: &mut Report) -> Option<T> {
    report.bad_value(span, "this world's mesh has three dimensions, so a point has three coordinates")
}

/// Why nobody can stand at a point.
pub(super) fn why_not_on(mesh: &Mesh, point: Point) -> String {
    format!("that is off the mesh, whose nearest point is {}", nearest_text(mesh, point))
}

pub(super) fn nearest_text(mesh: &Mesh, point: Point) -> String {
    // Thousandths are near enough to be on the ground, and short enough to copy.
    let short = |axis: i64| (axis + 500).div_euclid(1_000) * 1_000;
    let Point { x, y, z } = mesh.nearest_point(point);
    let mut nearest = coordinates_text(Point { x: short(x), y: short(y), z: short(z) });
    if mesh.dimensions() == 3 && short(z) == 0 {
        nearest.push_str(",0");
    }
    nearest
}

fn explain(fault: MeshFault, mesh: &Json, polygons: &[Json]) -> Finding {
    let span = |polygon: u32| polygons.get(polygon as usize).unwrap_or(mesh).span;
    let name = |polygon: u32| match (polygon as usize) < polygons.len() {
        true => format!("polygon {polygon}"),
        false => "a cell that a patch opens".into(),
    };
    let (code, span, message, help) = match fault {
        MeshFault::CrossesItself(own) => (
            Code::BadValue,
            span(own),
            format!("{} crosses itself", name(own)),
            "list its corners in order round it",
        ),
        MeshFault::Upright(own) => (
            Code::BadValue,
            span(own),
            format!("{} stands upright, so nobody can walk on it", name(own)),
            "take it out, and for a ladder add a link",
        ),
        MeshFault::Intersect([first, own]) => (
            Code::BadValue,
            span(own),
            format!(
                "{} meets {} at one height and passes over or under it at another",
                name(own),
                name(first)
            ),
            "where a ramp meets a floor, end both at one edge",
        ),
        MeshFault::Unjoinable(own) => (
            Code::BadValue,
            span(own),
            format!("{} lies almost along the edge of another, and cannot be joined to it", name(own)),
            "give the two the same vertices where they meet",
        ),
        MeshFault::NoGround => (
            Code::BadValue,
            mesh.span,
            "this mesh has no ground".into(),
            "give it a polygon whose corners are not in one line",
        ),
        MeshFault::TooIntricate => (
            Code::Limit,
            mesh.span,
            "this mesh's polygons are too tangled to mend".into(),
            "make them convex, with fewer corners and overlaps",
        ),
    };
    Finding::new(code, span, message).help(help.to_owned())
}
