//! Look-ups along a route, and setting off again from part-way.

use super::flat::Flat;
use super::generate::SplitMix;
use super::*;

struct SampleWalk<'a> {
    atlas: &'a Atlas,
    router: &'a Router,
    routing: RoutingState,
    from: Position,
    to: Position,
    route: Arc<Route>,
}

/// Each destination is also approached afresh from part-way, so every kind of origin is tried.
fn for_many_walks(mut check: impl FnMut(&mut SplitMix, &SampleWalk)) {
    let mut count = 0;
    for mut dice in (0..150).map(SplitMix) {
        let atlas = dice.town();
        let router = router(&atlas, AMPLE);
        let mut from = dice.position(&atlas);
        for _ in 0..20 {
            let (to, routing) = (dice.position(&atlas), dice.routing(&atlas));
            let Some(route) = router.route(&from, &to, &routing, RouteScope::Anywhere) else { continue };
            let walk = SampleWalk { atlas: &atlas, router: &router, routing, from, to, route };
            check(&mut dice, &walk);
            from = walk.route.position_at(&atlas, somewhere_along(&mut dice, &walk.route));
            count += 1;
        }
    }
    assert!(count > 700, "only {count} pairs had a way");
}

/// Half the time at a corner or right beside one.
fn somewhere_along(dice: &mut SplitMix, route: &Route) -> Length {
    match dice.chance(50) {
        true => dice.below(route.measure().length + 1),
        false => (dice.one_of(&route.vertices).walked + dice.below(3)).saturating_sub(1),
    }
}

#[test]
fn a_route_begins_at_its_origin_and_ends_at_its_destination() {
    for_many_walks(|_, SampleWalk { atlas, from, to, route, .. }| {
        let length = route.measure().length;
        assert_eq!(route.vertices.last().unwrap().walked, length);
        assert_eq!(route.sample(0), atlas.whereabouts(from));
        assert_eq!([route.sample(length), route.sample(u64::MAX)], [atlas.whereabouts(to); 2]);
        assert_eq!(&route.position_at(atlas, length), to);
    });
}

#[test]
fn within_a_leg_she_moves_no_faster_than_she_walks() {
    for_many_walks(|dice, SampleWalk { atlas, route, .. }| {
        for _ in 0..20 {
            let walked = somewhere_along(dice, route);
            let later =
                (walked + dice.below(STEP)).min(route.next_leg_at(walked).map_or(u64::MAX, |next| next - 1));
            let ((world, before), (still, after)) = (route.sample(walked), route.sample(later));
            assert_eq!(world, still);
            // Each step's length is rounded, which at the smallest scales is a large part of it.
            let allowed =
                if atlas.terrain(world).scale < 10 { 2 * (later - walked) + 1 } else { later - walked + 10 };
            assert!(atlas.terrain(world).length_between(before, after) <= allowed);
        }
    });
}

#[test]
fn each_leg_begins_where_next_leg_at_says() {
    for_many_walks(|_, SampleWalk { route, .. }| {
        let beginnings: Vec<_> =
            std::iter::successors(Some(0), |&walked| route.next_leg_at(walked)).collect();
        let firsts: Vec<_> = route.legs().map(|(world, points)| (world, points[0])).collect();
        assert_eq!(beginnings.iter().map(|&walked| route.sample(walked)).collect::<Vec<_>>(), firsts);
        for (&next, (world, points)) in beginnings[1..].iter().zip(route.legs()) {
            assert_eq!(route.sample(next - 1), (world, *points.last().unwrap()));
        }
    });
}

#[test]
fn setting_off_again_part_way_loses_no_ground() {
    for_many_walks(|dice, SampleWalk { atlas, router, routing, to, route, .. }| {
        for _ in 0..10 {
            let walked = somewhere_along(dice, route);
            let here = route.position_at(atlas, walked);
            assert_eq!(atlas.whereabouts(&here), route.sample(walked));
            let rest = router.route(&here, to, routing, RouteScope::Anywhere).unwrap();
            assert_eq!(rest.sample(0), route.sample(walked));
            assert_eq!(rest.measure().length, route.measure().length.saturating_sub(walked));
        }
    });
}

#[test]
fn a_route_that_is_still_open_can_be_walked_to_its_end() {
    let mut shut = 0;
    for_many_walks(|dice, SampleWalk { atlas, router, routing, to, route, .. }| {
        let (walked, later) = (somewhere_along(dice, route), dice.routing(atlas));
        assert!(route.is_open_after(atlas, walked, routing));
        if route.is_open_after(atlas, walked, &later) {
            let here = route.position_at(atlas, walked);
            let onward = Flat { atlas, routing: &later, roam: RouteScope::Anywhere }.measures_from(here.site);
            let before = router.measure(&here.site.into(), &to.site.into(), routing, RouteScope::Anywhere);
            let is_on_grid = |site: Site| matches!(atlas.terrain(site.world).shape, Shape::Grid(_));
            // Where sites coincide she may already count as being on a later one.
            if is_on_grid(here.site) {
                assert!(onward[&to.site] <= before.unwrap());
            }
        } else {
            shut += 1;
        }
    });
    assert!(shut > 50, "only {shut} routes were shut");
}
