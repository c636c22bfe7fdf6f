//! One example of each rule of movement.

use super::*;

fn one_grid(grid: Grid) -> Atlas {
    Atlas::new(vec![terrain(Shape::Grid(grid))], Vec::new())
}

fn route(atlas: &Atlas, from: Site, to: Site, routing: &RoutingState) -> Option<Arc<Route>> {
    router(atlas, AMPLE).route(&from.into(), &to.into(), routing, RouteScope::Anywhere)
}

fn cost(atlas: &Atlas, from: Site, to: Site, routing: &RoutingState) -> Option<u64> {
    route(atlas, from, to, routing).map(|route| route.measure().cost)
}

/// A street of 20 cells, with a passage of two cells from its third to its eighteenth.
fn street_with_passage() -> Atlas {
    let worlds = vec![open_ground(Moves::Four, 20, 1), open_ground(Moves::Four, 2, 1)];
    Atlas::new(worlds, vec![door(site(0, 2), site(1, 0), 1), door(site(1, 1), site(0, 17), 1)])
}

#[test]
fn a_step_costs_its_length_times_the_entered_cell() {
    let atlas = one_grid(drawn(Moves::Four, &["9.3"]));
    let measure =
        |from, to| route(&atlas, site(0, from), site(0, to), &RoutingState::default()).unwrap().measure();
    assert_eq!(measure(0, 2), Measure { cost: 4 * STEP, length: 2 * STEP });
    assert_eq!(measure(2, 0), Measure { cost: 10 * STEP, length: 2 * STEP });
}

#[test]
fn nobody_cuts_the_corner_of_a_wall_or_an_obstacle() {
    let (open, walled) =
        (one_grid(drawn(Moves::Eight, &["..", ".."])), one_grid(drawn(Moves::Eight, &[".#", ".."])));
    assert_eq!(cost(&open, site(0, 0), site(0, 3), &RoutingState::default()), Some(1_414_214));
    assert_eq!(cost(&walled, site(0, 0), site(0, 3), &RoutingState::default()), Some(2 * STEP));
    assert_eq!(cost(&open, site(0, 0), site(0, 3), &blocking([site(0, 1)])), Some(2 * STEP));
}

#[test]
fn a_blocked_cell_can_be_left_but_not_entered() {
    let (atlas, routing) = (street_with_passage(), blocking([site(1, 0)]));
    assert_eq!(cost(&atlas, site(1, 0), site(0, 2), &routing), Some(STEP));
    assert_eq!(cost(&atlas, site(1, 0), site(1, 0), &routing), Some(0));
    assert_eq!(cost(&atlas, site(0, 2), site(1, 0), &routing), None);
}

#[test]
fn a_ledge_is_one_way() {
    let atlas = one_grid(drawn(Moves::Four, &[".", "."]).with_closed_sides(vec![0, NO_EXIT_UP]));
    assert_eq!(cost(&atlas, site(0, 0), site(0, 1), &RoutingState::default()), Some(STEP));
    assert_eq!(cost(&atlas, site(0, 1), site(0, 0), &RoutingState::default()), None);
}

#[test]
fn the_way_within_a_world_may_lead_through_another() {
    let atlas = street_with_passage();
    let (from, to) = (site(0, 0), site(0, 19));
    assert_eq!(cost(&atlas, from, to, &RoutingState::default()), Some(7 * STEP));
    assert_eq!(
        cost(&atlas, from, to, &RoutingState { closed: [PortalId(1)].into(), ..RoutingState::default() }),
        Some(19 * STEP)
    );
    let own =
        router(&atlas, 0).measure(&from.into(), &to.into(), &RoutingState::default(), RouteScope::OwnWorld);
    assert_eq!(own, Some(Measure::plain(19 * STEP)));
}

#[test]
fn an_obstacle_turns_a_house_with_two_doors_into_a_detour() {
    let worlds = vec![open_ground(Moves::Four, 5, 1), open_ground(Moves::Four, 10, 1)];
    let atlas = Atlas::new(worlds, vec![door(site(0, 1), site(1, 0), 1), door(site(1, 9), site(0, 3), 1)]);
    assert_eq!(cost(&atlas, site(0, 0), site(0, 4), &RoutingState::default()), Some(4 * STEP));
    assert_eq!(cost(&atlas, site(0, 0), site(0, 4), &blocking([site(0, 2)])), Some(13 * STEP));
}

#[test]
fn a_step_or_crossing_that_has_begun_stays_open() {
    let atlas = street_with_passage();
    let route = route(&atlas, site(0, 0), site(0, 19), &RoutingState::default()).unwrap();
    let locked = RoutingState { closed: [PortalId(0)].into(), ..RoutingState::default() };
    for (routing, begins) in
        [(blocking([site(0, 2)]), STEP), (locked, 2 * STEP), (blocking([site(1, 0)]), 2 * STEP)]
    {
        assert!(!route.is_open_after(&atlas, begins, &routing));
        assert!(route.is_open_after(&atlas, begins + 1, &routing));
    }
}

#[test]
fn part_way_along_a_run_she_heads_for_the_next_cell() {
    let atlas = one_grid(drawn(Moves::Four, &["......"]));
    let route = route(&atlas, site(0, 0), site(0, 5), &RoutingState::default()).unwrap();
    let edge = Offsite::Edge { from: site(0, 1), point: Point { x: 1_250_000, y: 0, z: 0 }, length: 750_000 };
    assert_eq!(route.position_at(&atlas, 1_250_000), Position::offsite(site(0, 2), edge));
    assert_eq!(route.position_at(&atlas, 3 * STEP), site(0, 3).into());
    assert_eq!(route.edges(), []);
}

#[test]
fn in_a_portal_she_keeps_her_last_heading() {
    let atlas = street_with_passage();
    let route = route(&atlas, site(0, 4), site(1, 1), &RoutingState::default()).unwrap();
    let headings =
        [0, 2 * STEP, 3 * STEP, u64::MAX].map(|walked| route.heading(&atlas, walked).unwrap().x.signum());
    assert_eq!(headings, [-1, -1, 1, 1]);
}

#[test]
fn on_a_large_grid_a_slanting_wall_makes_no_staircase() {
    for moves in [Moves::Four, Moves::Eight] {
        let costs = (0..100 * 100).map(|cell| if cell % 100 > cell / 100 * 2 + 1 { 0 } else { PLAIN_COST });
        let atlas = one_grid(Grid::new([0, 0], 100, 100, moves, costs.collect()));
        for (from, to) in [(0, 6099), (6099, 0)] {
            let route = route(&atlas, site(0, from), site(0, to), &RoutingState::default()).unwrap();
            assert!(route.points.len() <= if moves == Moves::Four { 3 } else { 4 }, "{:?}", route.points);
        }
    }
}

#[test]
fn ten_thousand_houses_and_a_long_chain_of_cellars_are_routed() {
    let mut worlds = vec![open_ground(Moves::Four, 200, 100)];
    worlds.resize(15_001, open_ground(Moves::Four, 2, 1));
    let houses = (0..10_000).map(|house| door(site(0, 2 * house), site(house + 1, 0), 1));
    let cellars = (10_000..15_000).map(|above| door(site(above, 1), site(above + 1, 0), 1));
    let atlas = Atlas::new(worlds, houses.chain(cellars).collect());
    let expected = 1 + (198 + 99) + 1 + 2 * 5_000;
    assert_eq!(cost(&atlas, site(1, 0), site(15_000, 0), &RoutingState::default()), Some(expected * STEP));
}

#[test]
fn sums_at_the_limits_saturate() {
    let far = MAX_COORDINATE * UNIT;
    let nodes = [far, -far, far - 1, 1 - far].map(|at| Point { x: at, y: at, z: at }).to_vec();
    let edges = (0..3).map(|from| Edge { from, to: from + 1, one_way: false, cost: MAX_COST }).collect();
    let atlas = Atlas::new(
        vec![Terrain { shape: Shape::Network(Network::new(nodes, edges)), scale: MAX_SCALE }],
        Vec::new(),
    );
    let route = route(&atlas, site(0, 0), site(0, 3), &RoutingState::default()).unwrap();
    assert!(route.measure().is_saturated());
    assert_eq!(route.edges().len(), 3);
    assert_eq!(route.position_at(&atlas, 1).site, site(0, 1));
    assert_eq!(
        atlas.nearest(WorldId(0), Point { x: i64::MIN, y: i64::MIN, z: i64::MIN }),
        Some(site(0, 1).into())
    );
}
