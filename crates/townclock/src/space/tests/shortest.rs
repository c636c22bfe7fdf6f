//! Every answer equals that of Dijkstra over all worlds as one flat graph.

use std::collections::BTreeMap;

use super::flat::Flat;
use super::generate::SplitMix;
use super::*;

/// Returns how many of the pairs had a route.
fn compare(dice: &mut SplitMix, atlas: &Atlas, origins: usize, destinations: usize) -> usize {
    let router = router(atlas, dice.one_of(&[0, 40_000, AMPLE, AMPLE]));
    let mut found = 0;
    for _ in 0..origins {
        let (from, routing) = (dice.end(atlas), dice.routing(atlas));
        let roam = if dice.chance(15) { RouteScope::OwnWorld } else { RouteScope::Anywhere };
        let flat = Flat { atlas, routing: &routing, roam };
        let expected = flat.measures_from(from);
        for _ in 0..destinations {
            let to = dice.end(atlas);
            let (expected, case) = (expected.get(&to).copied(), (dice.0, from, to));
            let (from, to) = (from.into(), to.into());
            if roam == RouteScope::Anywhere {
                assert_eq!(router.reaches(&from, &to, &routing), expected.is_some(), "{case:?}");
            }
            assert_eq!(router.measure(&from, &to, &routing, roam), expected, "{case:?}");
            let length = expected.map(|measure| measure.length);
            assert_eq!(router.length(&from, &to, &routing, roam), length, "{case:?}");
            let route = router.route(&from, &to, &routing, roam);
            if let Some(route) = route.as_ref().filter(|_| roam == RouteScope::Anywhere) {
                let ends = [from.site.world, to.site.world];
                assert!(route.legs().all(|(world, _)| router.may_enter(world, ends, &routing)), "{case:?}");
                assert!(
                    routing.blocked.contains(from.site)
                        || router.longest_way(&routing).is_none_or(|longest| length <= Some(longest)),
                    "{case:?}"
                );
            }
            assert_eq!(route.as_ref().map(|route| route.measure()), expected, "{case:?}");
            assert_eq!(route.map(|route| flat.retrace(&route)), expected, "{case:?}");
            found += usize::from(expected.is_some());
        }
    }
    found
}

/// Compares a single world for each seed.
fn compare_worlds(seeds: u64, destinations: usize, world: impl Fn(&mut SplitMix) -> Terrain) {
    let found = (0..seeds).map(SplitMix).map(|mut dice| {
        let atlas = Atlas::new(vec![world(&mut dice)], Vec::new());
        compare(&mut dice, &atlas, 3, destinations)
    });
    assert!(found.sum::<usize>() > seeds as usize * destinations, "too few pairs had a way");
}

#[test]
fn routes_across_small_towns_are_shortest() {
    let found = (0..600).map(SplitMix).map(|mut dice| {
        let atlas = dice.town();
        compare(&mut dice, &atlas, 6, 12)
    });
    assert!(found.sum::<usize>() > 10_000, "too few pairs had a way");
}

#[test]
fn routes_are_shortest_in_towns_thick_with_portals() {
    let found = (0..100).map(SplitMix).map(|mut dice| {
        let town = dice.town();
        let portal = |_| Portal {
            has_lock: true,
            is_timed: [false; 2],
            one_way: dice.chance(50),
            ..door(dice.site(&town), dice.site(&town), 1 + dice.below(9))
        };
        let atlas = Atlas::new(town.worlds().to_vec(), (0..60).map(portal).collect());
        compare(&mut dice, &atlas, 4, 12)
    });
    assert!(found.sum::<usize>() > 2_000, "too few pairs had a way");
}

#[test]
fn routes_on_large_plain_grids_are_shortest() {
    compare_worlds(40, 100, |dice| {
        let (width, height) = dice.one_of(&[(70, 64), (64, 70), (300, 14), (2, 2100)]);
        dice.grid(width, height, true)
    });
}

#[test]
fn jumping_misses_no_way_to_any_cell() {
    for mut dice in (0..600).map(SplitMix) {
        let atlas = Atlas::new(vec![dice.grid(21, 19, true)], Vec::new());
        let (router, from) = (router(&atlas, 0), dice.site(&atlas));
        let mut routing = dice.routing(&atlas);
        if dice.chance(20) {
            routing.blocked = routing.blocked.with(&[from]);
        }
        for (to, expected) in
            (Flat { atlas: &atlas, routing: &routing, roam: RouteScope::OwnWorld }).measures_from(from)
        {
            assert_eq!(
                router.measure(&from.into(), &to.into(), &routing, RouteScope::OwnWorld),
                Some(expected)
            );
        }
    }
}

#[test]
fn routes_over_costs_and_ledges_are_shortest_with_and_without_tables() {
    compare_worlds(40, 100, |dice| dice.grid(30, 24, false));
}

#[test]
fn routes_over_hexagons_and_diamonds_and_to_solids_are_shortest() {
    compare_worlds(60, 60, |dice| {
        let ((width, height), plain) = (dice.one_of(&[(30, 24), (70, 64)]), dice.chance(50));
        dice.any_grid(width, height, plain)
    });
}

#[test]
fn routes_on_networks_are_shortest_with_and_without_tables() {
    compare_worlds(20, 100, |dice| dice.network(300));
}

#[test]
fn a_shared_destination_measures_the_same_from_everywhere() {
    for mut dice in (0..12).map(SplitMix) {
        let world = if dice.chance(30) { dice.network(270) } else { dice.grid(18, 16, false) };
        let atlas = Atlas::new(vec![world], Vec::new());
        let (router, routing, to) = (router(&atlas, AMPLE), dice.routing(&atlas), dice.site(&atlas));
        for _ in 0..60 {
            let from = dice.site(&atlas);
            let expected =
                Flat { atlas: &atlas, routing: &routing, roam: RouteScope::Anywhere }.measures_from(from);
            assert_eq!(
                router.measure(&from.into(), &to.into(), &routing, RouteScope::Anywhere),
                expected.get(&to).copied()
            );
        }
    }
}

#[test]
fn on_a_small_grid_no_equally_short_route_has_fewer_turns() {
    for mut dice in (0..150).map(SplitMix) {
        let (width, plain) = (dice.one_of(&[2, 3, 14]), dice.chance(60));
        let atlas = Atlas::new(vec![dice.grid(width, 12, plain)], Vec::new());
        let (router, routing, from) = (router(&atlas, AMPLE), dice.routing(&atlas), dice.site(&atlas));
        let flat = Flat { atlas: &atlas, routing: &routing, roam: RouteScope::Anywhere };
        let best = flat.measures_from(from);
        let mut in_order: Vec<Site> = best.keys().copied().collect();
        in_order.sort_by_key(|site| best[site]);
        // For each site, every heading in which a best route arrives and the runs that it has taken.
        let mut arrivals = BTreeMap::from([(from, vec![(Point::default(), 0)])]);
        for here in in_order {
            let ways_here = arrivals[&here].clone();
            let route = router.route(&from.into(), &here.into(), &routing, RouteScope::Anywhere).unwrap();
            assert_eq!(ways_here.iter().map(|&(_, runs)| runs).min(), Some(route.points.len() - 1));
            for (next, _) in
                flat.steps(here).into_iter().filter(|(next, step)| best[&here] + *step == best[next])
            {
                let heading = atlas.point(next).minus(atlas.point(here));
                let runs =
                    ways_here.iter().map(|&(before, runs)| runs + usize::from(before != heading)).min();
                arrivals.entry(next).or_default().push((heading, runs.unwrap()));
            }
        }
    }
}
