//! Routes over random meshes, against a visibility graph of all their corners. That works in floats on the polygons as they
//! are given, and shares no code with the router.

use super::generate::SplitMix;
use super::*;

type Vector = [f64; 2];
/// Convex, and turning left.
type Ring = Vec<Vector>;

const SIDE: usize = 7;

fn cross([ax, ay]: Vector, [bx, by]: Vector, [cx, cy]: Vector) -> f64 {
    (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
}

fn distance(a: Vector, b: Vector) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn sides(ring: &Ring) -> impl Iterator<Item = (Vector, Vector)> {
    (0..ring.len()).map(|index| (ring[index], ring[(index + 1) % ring.len()]))
}

/// Whether the rings cover all of a line, but for `slack` at their sides.
fn is_covered(rings: &[Ring], from: Vector, to: Vector, slack: f64) -> bool {
    let part_in = |ring| {
        sides(ring).fold([0.0, 1.0], |[first, last]: Vector, (a, b)| {
            match [from, to].map(|end| cross(a, b, end) / distance(a, b) + slack) {
                [start, end] if start < 0.0 && end < 0.0 => [2.0, last],
                [start, end] if start < 0.0 => [first.max(start / (start - end)), last],
                [start, end] if end < 0.0 => [first, last.min(start / (start - end))],
                _ => [first, last],
            }
        })
    };
    let mut parts = Vec::from_iter(rings.iter().map(part_in).filter(|[first, last]| first <= last));
    parts.sort_by(|a, b| a[0].total_cmp(&b[0]));
    parts.iter().fold(0.0, |reach: f64, &[first, last]| if first <= reach { reach.max(last) } else { reach })
        >= 1.0
}

/// The shortest distance from the first of `ends` to each of the others.
fn shortest(rings: &[Ring], ends: &[Vector]) -> Vec<Option<f64>> {
    let mut points = [ends, &rings.concat()].concat();
    for ((a, b), (c, d)) in rings
        .iter()
        .flat_map(sides)
        .flat_map(|one| rings.iter().flat_map(sides).map(move |other| (one, other)))
    {
        if cross(a, b, c) > 0.0 && cross(a, b, d) < 0.0 && cross(c, d, a) * cross(c, d, b) < 0.0 {
            let part = cross(a, b, c) / (cross(a, b, c) - cross(a, b, d));
            points.push([0, 1].map(|axis| c[axis] + (d[axis] - c[axis]) * part));
        }
    }
    let (mut best, mut open) = (vec![f64::INFINITY; points.len()], Vec::from_iter(0..points.len()));
    best[0] = 0.0;
    while let Some(index) = (0..open.len()).min_by(|&a, &b| best[open[a]].total_cmp(&best[open[b]])) {
        let here = open.swap_remove(index);
        for &next in &open {
            let length = best[here] + distance(points[here], points[next]);
            if length < best[next] && is_covered(rings, points[here], points[next], 1e-9) {
                best[next] = length;
            }
        }
    }
    best[1..ends.len()].iter().map(|&length| length.is_finite().then_some(length)).collect()
}

fn point([x, y]: Vector) -> Point {
    Point { x: (x * 1e6).round() as i64, y: (y * 1e6).round() as i64, z: 0 }
}

fn vector(point: Point) -> Vector {
    [point.x as f64 / 1e6, point.y as f64 / 1e6]
}

fn atlas(rings: &[Ring], dice: &mut SplitMix) -> Atlas {
    let mut polygons =
        Vec::from_iter(rings.iter().map(|ring| Vec::from_iter(ring.iter().copied().map(point))));
    polygons.iter_mut().filter(|_| dice.chance(50)).for_each(|ring| ring.reverse());
    Atlas::new(
        vec![terrain(Shape::Mesh(MeshBuilder::new(polygons, 2).build().unwrap().finish().into()))],
        Vec::new(),
    )
}

/// Slanted bars and triangles that lie over each other anyhow.
fn heap(dice: &mut SplitMix) -> Vec<Ring> {
    let mut ring = |index| {
        let mut corner = || [(); 2].map(|()| dice.below(40_000) as f64 / 1e3);
        let (a, b, c) = (corner(), corner(), corner());
        let beside = |[x, y]: Vector| [x - (b[1] - a[1]) / 8.0, y + (b[0] - a[0]) / 8.0];
        match cross(a, b, c) > 0.0 {
            _ if index % 4 > 0 || cross(a, b, c).abs() < 60.0 => vec![a, b, beside(b), beside(a)],
            true => vec![a, b, c],
            false => vec![a, c, b],
        }
    };
    (0..9).map(&mut ring).collect()
}

/// Runs of whole cells, so that most corners are in line with others and lie on their neighbours' sides. Each is its row and its columns.
fn runs(dice: &mut SplitMix) -> Vec<(usize, std::ops::Range<usize>)> {
    let mut runs = Vec::new();
    for y in 0..SIDE {
        let mut x = 0;
        while x < SIDE {
            let end = SIDE.min(x + 1 + dice.below(3) as usize);
            runs.extend(dice.chance(85).then_some((y, x..end)));
            x = end;
        }
    }
    runs
}

/// Returns `None` if two runs touch only at a corner, where the oracle would slip through.
fn rings_of(runs: &[(usize, std::ops::Range<usize>)]) -> Option<Vec<Ring>> {
    let has = |x: usize, y: usize| runs.iter().any(|(row, columns)| *row == y && columns.contains(&x));
    let is_pinched = |(x, y)| {
        has(x, y) == has(x + 1, y + 1) && has(x + 1, y) == has(x, y + 1) && has(x, y) != has(x + 1, y)
    };
    let ring = |(y, xs): &(usize, std::ops::Range<usize>)| {
        Vec::from(
            [[xs.start, *y], [xs.end, *y], [xs.end, y + 1], [xs.start, y + 1]]
                .map(|corner| corner.map(|axis| axis as f64)),
        )
    };
    (!(0..SIDE * SIDE).map(|cell| (cell % SIDE, cell / SIDE)).any(is_pinched))
        .then(|| runs.iter().map(ring).collect())
}

/// A corner of a ring, the middle of one of its sides, or a point inside. With `is_inside`, always the last.
fn somewhere(rings: &[Ring], is_inside: bool, dice: &mut SplitMix) -> Vector {
    let ring = &rings[dice.below(rings.len() as u64) as usize];
    let mut weights =
        Vec::from_iter(ring.iter().map(|_| if is_inside { 1 + dice.below(9) } else { dice.below(2) } as f64));
    weights[0] = weights[0].max(1.0);
    let sum =
        |axis: usize| ring.iter().zip(&weights).map(|(corner, weight)| corner[axis] * weight).sum::<f64>();
    [0, 1].map(|axis| sum(axis) / weights.iter().sum::<f64>())
}

/// Returns how many routes had to turn. `open` are the rings that `routing` leaves.
fn compare(
    atlas: &Atlas,
    open: &[Ring],
    routing: &RoutingState,
    is_inside: bool,
    dice: &mut SplitMix,
) -> usize {
    let (router, ends) =
        (router(atlas, dice.one_of(&[0, AMPLE])), [(); 9].map(|()| somewhere(open, is_inside, dice)));
    let locate = |end: Vector| atlas.locate(WorldId(0), point(end)).unwrap();
    let (from, mut turning) = (locate(ends[0]), 0);
    for (to, expected) in ends[1..].iter().map(|&end| locate(end)).zip(shortest(open, &ends)) {
        let (route, case) = (router.route(&from, &to, routing, RouteScope::Anywhere), (dice.0, &from, &to));
        assert_eq!(
            [route.is_some(), router.reaches(&from, &to, routing)],
            [expected.is_some(); 2],
            "{case:?}"
        );
        let (Some(route), Some(expected)) = (route, expected) else { continue };
        let length = route.measure().length;
        // Mending may move a corner by 0.002.
        assert!(
            (length as f64 / 1e6 - expected).abs() <= 1e-4 * expected + 0.004,
            "{length} is not {expected}: {case:?}"
        );
        assert_eq!(router.length(&from, &to, routing, RouteScope::Anywhere), Some(length));
        assert_eq!(route.vertices.last().unwrap().walked, length);
        assert!(router.longest_way(routing).is_none_or(|longest| length <= longest));
        assert!(
            route.points.windows(2).all(|line| is_covered(open, vector(line[0]), vector(line[1]), 0.003)),
            "{case:?}"
        );
        for walked in [dice.below(length + 1), dice.one_of(&route.vertices).walked] {
            let here = route.position_at(atlas, walked);
            assert_eq!(atlas.whereabouts(&here), route.sample(walked));
            assert!(route.is_open_after(atlas, walked, routing) && !routing.blocked.contains(here.site));
            let rest = router.length(&here, &to, routing, RouteScope::Anywhere).unwrap();
            assert!(rest.abs_diff(length - walked) <= 20, "{case:?} after {walked}");
        }
        turning += usize::from(route.points.len() > 2);
    }
    turning
}

#[test]
fn routes_over_polygons_that_overlap_are_shortest() {
    let turning = (0..300).map(SplitMix).map(|mut dice| {
        let rings = heap(&mut dice);
        compare(&atlas(&rings, &mut dice), &rings, &RoutingState::default(), true, &mut dice)
    });
    assert!(turning.sum::<usize>() > 500, "too few routes turned");
}

#[test]
fn routes_along_sides_and_through_corners_are_shortest() {
    let turning = (0..400).map(SplitMix).filter_map(|mut dice| {
        let rings = rings_of(&runs(&mut dice))?;
        Some(compare(&atlas(&rings, &mut dice), &rings, &RoutingState::default(), false, &mut dice))
    });
    assert!(turning.sum::<usize>() > 300, "too few routes turned");
}

#[test]
fn a_blocked_polygon_is_as_good_as_a_hole() {
    let turning = (0..800).map(SplitMix).filter_map(|mut dice| {
        let mut runs = runs(&mut dice);
        let atlas = atlas(&rings_of(&runs)?, &mut dice);
        let middles = runs
            .extract_if(.., |_| dice.chance(12))
            .map(|(y, xs)| point([xs.start as f64 + 0.5, y as f64 + 0.5]));
        let routing = blocking(middles.map(|middle| atlas.locate(WorldId(0), middle).unwrap().site));
        Some(compare(&atlas, &rings_of(&runs)?, &routing, true, &mut dice))
    });
    assert!(turning.sum::<usize>() > 300, "too few routes turned");
}

#[test]
fn a_large_mesh_is_searched_alike_with_landmarks_and_without() {
    for mut dice in (0..4).map(SplitMix) {
        let mut corner =
            |index: usize| [index % 31, index / 31].map(|axis| axis as f64 + dice.below(200) as f64 / 1e3);
        let corners = Vec::from_iter((0..31 * 31).map(&mut corner));
        let cells = (0..31 * 30).filter(|cell| cell % 31 != 30 && dice.chance(80));
        let rings =
            Vec::from_iter(cells.map(|cell| Vec::from([0, 1, 32, 31].map(|step| corners[cell + step]))));
        let atlas = atlas(&rings, &mut dice);
        let (mesh, mut search) = (atlas.terrain(WorldId(0)).mesh().unwrap(), mesh::MeshSearch::default());
        let plain = slices::at_once(mesh::CornerGraph::without(mesh, Vec::new()));
        for _ in 0..100 {
            let nodes = [(); 2].map(|()| dice.below(mesh.nodes() as u64) as u32);
            let [quick, slow] = [mesh.graph(), &plain].map(|graph| {
                let lines = search.find(mesh, graph, nodes.map(|node| mesh.spot(node, None)))?;
                Some(
                    lines
                        .iter()
                        .fold((0, mesh.point(nodes[0])), |(sum, here), line| {
                            (sum + line.to.distance(here), line.to)
                        })
                        .0,
                )
            });
            assert!(
                quick.zip(slow).map_or(quick == slow, |(quick, slow)| quick.abs_diff(slow) < 20),
                "{quick:?} {slow:?}"
            );
        }
    }
}
#[test]
fn triangles_whose_corners_and_sides_nearly_meet_leave_no_crack() {
    for mut dice in (0..1500).map(SplitMix) {
        let noise = dice.one_of(&[1, 600, 3_000]);
        let mut corner = || [(); 2].map(|()| dice.below(7) as f64 + dice.below(noise) as f64 / 1e6);
        let rings = (0..40)
            .map(|_| vec![corner(), corner(), corner()])
            .filter(|ring| cross(ring[0], ring[1], ring[2]) > 0.5);
        let rings = Vec::from_iter(rings.take(6));
        let atlas = atlas(&rings, &mut dice);
        let mesh = atlas.terrain(WorldId(0)).mesh().unwrap();
        let (vertices, all) = (Vec::from_iter(mesh.vertices().map(vector)), mesh.triangles());
        let all = Vec::from_iter(all.flat_map(|([a, b, c], _)| [[a, b], [b, c], [c, a]]));
        for [a, b] in all
            .iter()
            .filter(|&&[a, b]| !all.contains(&[b, a]))
            .map(|side| side.map(|vertex| vertices[vertex as usize]))
        {
            let middle = [0, 1].map(|axis| a[axis].midpoint(b[axis]));
            assert!(
                distance(a, b) < 0.2 || !is_covered(&rings, middle, middle, -0.02),
                "a wall from {a:?} to {b:?}"
            );
        }
    }
}
