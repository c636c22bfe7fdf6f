//! From points to sites.

use super::generate::SplitMix;
use super::*;

const HERE: WorldId = WorldId(0);

fn at(x: i64, y: i64) -> Point {
    Point { x, y, z: 0 }
}

fn waypoints(nodes: &[Point]) -> Atlas {
    Atlas::new(vec![terrain(Shape::Network(Network::new(nodes.to_vec(), Vec::new())))], Vec::new())
}

#[test]
fn a_cell_holds_the_points_within_half_a_unit_of_its_centre() {
    let atlas = Atlas::new(
        vec![terrain(Shape::Grid(Grid::new([-2, 0], 3, 1, Moves::Four, vec![1000, 1000, 0])))],
        Vec::new(),
    );
    let node = |x| atlas.locate(HERE, at(x, 0)).map(|position| position.site.node);
    let nodes = [-2_500_001, -2_500_000, -1_500_001, -1_500_000, 0, i64::MAX].map(node);
    assert_eq!(nodes, [None, Some(0), Some(0), Some(1), None, None]);
    let point = at(-1_300_000, 400_000);
    assert_eq!(
        atlas.locate(HERE, point),
        Some(Position::offsite(site(0, 1), Offsite::Free { point, length: 500_000 }))
    );
}

#[test]
fn the_nearest_site_is_the_one_that_a_scan_finds() {
    for mut dice in (0..200).map(SplitMix) {
        let world = if dice.chance(50) { dice.network(40) } else { dice.grid(9, 7, true) };
        let nodes: Vec<u32> = match &world.shape {
            Shape::Grid(grid) => (0..63).filter(|&cell| grid.costs()[cell as usize] != 0).collect(),
            _ => (0..40).collect(),
        };
        let atlas = Atlas::new(vec![world], Vec::new());
        for _ in 0..20 {
            let point =
                at((dice.below(100) as i64 - 50) * UNIT / 2, (dice.below(100) as i64 - 50) * UNIT / 2);
            let sites = nodes.iter().map(|&node| site(0, node));
            assert_eq!(
                atlas.nearest(HERE, point).map(|at| at.site),
                sites.min_by_key(|&site| atlas.point(site).distance_squared(point))
            );
        }
    }
}

#[test]
fn an_empty_world_has_no_site() {
    let grid = Atlas::new(vec![open_ground(Moves::Four, 0, 0)], Vec::new());
    for atlas in [waypoints(&[]), grid] {
        assert_eq!(atlas.nearest(HERE, at(0, 0)), None);
        assert_eq!(atlas.pick(HERE, at(-UNIT, -UNIT), at(UNIT, UNIT), 3), None);
    }
}

#[test]
fn beside_her_edge_she_heads_for_its_end() {
    let atlas = waypoints(&[Point::cell(0, 0), Point::cell(10, 0)]);
    let (edges, point) = ([(site(0, 0), site(0, 1))], Point::cell(2, 6));
    let onward = Position::offsite(site(0, 1), Offsite::Edge { from: site(0, 0), point, length: 10 * STEP });
    assert_eq!(atlas.locate_along(&edges, HERE, point), Some(onward));
    assert_eq!(atlas.locate_along(&edges, HERE, Point::cell(-1, 0)), atlas.locate(HERE, Point::cell(-1, 0)));
}

#[test]
fn rolls_cover_the_sites_in_a_box_and_no_others() {
    let grid = Atlas::new(vec![terrain(Shape::Grid(drawn(Moves::Four, &["...", ".#.", "..."])))], Vec::new());
    let picks = |atlas: &Atlas| {
        [0, 1, 2, 3]
            .map(|roll| atlas.pick(HERE, at(1, -9 * UNIT), Point::cell(9, 1), roll).map(|at| at.site.node))
    };
    assert_eq!(picks(&grid), [Some(1), Some(2), None, Some(5)]);
    assert_eq!(
        picks(&waypoints(&[Point::cell(5, 0), Point::cell(0, 0), Point::cell(1, 1)])),
        [0, 2, 0, 2].map(Some)
    );
}
