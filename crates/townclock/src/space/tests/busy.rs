//! A busy world's tables change no route, whether its searches build them or the game's spare time does.

use super::flat::Flat;
use super::generate::SplitMix;
use super::*;

const WORLD: WorldId = WorldId(0);
const ANYWHERE: RouteScope = RouteScope::Anywhere;

/// Holds some routes to a flat Dijkstra, and to those of a router that has no tables. Returns how many had a way.
fn compare(dice: &mut SplitMix, atlas: &Atlas, busy: &Router) -> usize {
    let (from, mut routing) = (dice.site(atlas), dice.routing(atlas));
    if dice.chance(10) {
        routing.blocked = routing.blocked.with(&[from]);
    }
    let expected = Flat { atlas, routing: &routing, roam: ANYWHERE }.measures_from(from);
    let has_way = |_: &u32| {
        let to = dice.site(atlas);
        let (ends, case) = ([from, to].map(Position::from), (dice.0, from, to));
        let route = |router: &Router| router.route(&ends[0], &ends[1], &routing, ANYWHERE);
        assert_eq!(
            busy.measure(&ends[0], &ends[1], &routing, ANYWHERE),
            expected.get(&to).copied(),
            "{case:?}"
        );
        assert_eq!(route(busy), route(&router(atlas, 0)), "{case:?}");
        expected.contains_key(&to)
    };
    (0..6).filter(has_way).count()
}

fn ask(dice: &mut SplitMix, atlas: &Atlas, router: &Router) {
    router.route(&dice.site(atlas).into(), &dice.site(atlas).into(), &RoutingState::default(), ANYWHERE);
}

/// Asks for routes until the world has the tables that are `wanted`, and compares routes meanwhile and afterwards.
/// Returns how many of the latter had a way, or `None` if the tables never came.
fn compare_as_tables_grow(
    seed: u64,
    world: fn(&mut SplitMix) -> Terrain,
    wanted: fn(usize, bool) -> bool,
) -> Option<usize> {
    let dice = &mut SplitMix(seed);
    let atlas = Atlas::new(vec![world(dice)], Vec::new());
    let busy = router(&atlas, AMPLE);
    (0..4000).find(|round| {
        if seed.is_multiple_of(2) {
            busy.note_spare_time();
            busy.build_slice();
        }
        ask(dice, &atlas, &busy);
        if round % 50 == 0 {
            compare(dice, &atlas, &busy);
        }
        let (landmarks, has_hierarchy) = busy.busy_tables(WORLD);
        wanted(landmarks, has_hierarchy)
    })?;
    Some((0..25).map(|_| compare(dice, &atlas, &busy)).sum())
}

fn assert_most_get_tables(world: fn(&mut SplitMix) -> Terrain, wanted: fn(usize, bool) -> bool) {
    let found = Vec::from_iter((0..24).filter_map(|seed| compare_as_tables_grow(seed, world, wanted)));
    assert!(found.len() >= 16, "only {} worlds got their tables", found.len());
    assert!(found.iter().sum::<usize>() > 1000, "too few pairs had a way");
}

#[test]
fn a_hierarchy_changes_no_route_in_a_tangled_network() {
    assert_most_get_tables(|dice| dice.network(300), |_, has_hierarchy| has_hierarchy);
}

#[test]
fn a_hierarchy_changes_no_route_among_ties_and_edges_of_no_length() {
    assert_most_get_tables(|dice| dice.streets(18), |_, has_hierarchy| has_hierarchy);
}

#[test]
fn many_landmarks_change_no_route_over_costs_and_ledges() {
    assert_most_get_tables(|dice| dice.grid(30, 24, false), |landmarks, _| landmarks == 64);
}

#[test]
fn a_hierarchy_changes_no_route_whose_cost_saturates() {
    let far_apart = |dice: &mut SplitMix| {
        let point = |node: i64| Point { x: (node % 2) * MAX_COORDINATE * UNIT, y: node, z: 0 };
        let edge =
            |from| Edge { from, to: from + 1, one_way: false, cost: dice.one_of(&[1000, 1000, 40_000]) };
        let network = Network::new((0..300).map(point).collect(), (0..299).map(edge).collect());
        Terrain { shape: Shape::Network(network), scale: MAX_SCALE }
    };
    assert!(compare_as_tables_grow(1, far_apart, |_, has_hierarchy| has_hierarchy) > Some(20));
}

#[test]
fn a_network_with_no_good_hierarchy_gets_more_landmarks_instead() {
    let star = |_: &mut SplitMix| {
        let points = (0..600).map(|node| Point::cell(node % 25, node / 25)).collect();
        let edges =
            (1..600).map(|to| Edge { from: 0, to, one_way: false, cost: if to == 1 { 1 } else { 1000 } });
        terrain(Shape::Network(Network::new(points, edges.collect())))
    };
    assert!(
        compare_as_tables_grow(1, star, |landmarks, has_hierarchy| landmarks > 16 && !has_hierarchy)
            > Some(20)
    );
}

#[test]
fn with_no_memory_to_spare_a_busy_world_keeps_its_usual_landmarks() {
    let dice = &mut SplitMix(3);
    let atlas = Atlas::new(vec![dice.streets(18)], Vec::new());
    let [frugal, ample] = [0, AMPLE].map(|bytes| router(&atlas, bytes));
    for _ in 0..3000 {
        [&frugal, &ample].into_iter().for_each(|router| ask(dice, &atlas, router));
    }
    assert_eq!([frugal.busy_tables(WORLD), ample.busy_tables(WORLD)], [(16, false), (16, true)]);
}

#[test]
fn while_the_game_gives_spare_time_a_search_builds_nothing() {
    let dice = &mut SplitMix(1);
    let atlas = Atlas::new(vec![dice.streets(40)], Vec::new());
    let router = router(&atlas, AMPLE);
    let hub = Position::from(site(0, 820));
    for _ in 0..100 {
        router.note_spare_time();
        // One long search would make the frame long anyway.
        router.measure(
            &site(0, 600 + dice.below(440) as u32).into(),
            &hub,
            &RoutingState::default(),
            ANYWHERE,
        );
    }
    assert_eq!(router.busy_tables(WORLD), (0, false));
    let slices = std::iter::from_fn(|| router.build_slice().then_some(())).count();
    assert!(slices > 8 && router.busy_tables(WORLD).0 > 0, "{slices} slices");
    let routing = RoutingState::default();
    for from in (0..1600).step_by(41).map(|node| site(0, node)) {
        let expected = Flat { atlas: &atlas, routing: &routing, roam: ANYWHERE }.measures_from(from);
        assert_eq!(router.measure(&from.into(), &hub, &routing, ANYWHERE), expected.get(&hub.site).copied());
    }
}

#[test]
fn a_world_prepared_in_slices_gives_the_same_routes_wherever_a_search_cuts_in() {
    for mut dice in (0..18).map(SplitMix) {
        let world = match dice.below(3) {
            0 => dice.streets(66),
            kind => dice.grid(70, 64, kind == 1),
        };
        let atlas = Atlas::new(vec![world], Vec::new());
        let router = router(&atlas, AMPLE);
        assert!((0..dice.one_of(&[1, 9, 12])).all(|_| router.build_slice()), "it takes many slices");
        if dice.chance(50) {
            compare(&mut dice, &atlas, &router);
        }
        while router.build_slice() {}
        compare(&mut dice, &atlas, &router);
    }
}
