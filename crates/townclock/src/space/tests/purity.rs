//! A route is a function of its question: not of the budget, of earlier questions, or of other threads.

use super::generate::SplitMix;
use super::*;

fn assert_pure(dice: &mut SplitMix, atlas: &Atlas) {
    let states = [RoutingState::default(), dice.routing(atlas), dice.routing(atlas)];
    let questions: Vec<_> =
        (0..150).map(|index| (dice.position(atlas), dice.position(atlas), &states[index % 3])).collect();
    let ask = |router: &Router, (from, to, routing): &(Position, Position, &RoutingState)| {
        let measure = router.measure(from, to, routing, RouteScope::Anywhere);
        let route = router.route(from, to, routing, RouteScope::Anywhere);
        assert_eq!(route.as_ref().map(|route| route.measure()), measure);
        route
    };
    let uncached = router(atlas, 0);
    let expected: Vec<_> = questions.iter().map(|question| ask(&uncached, question)).collect();
    for budget in [100_000, AMPLE] {
        let shared = router(atlas, budget);
        let check = |(question, expected)| assert_eq!(&ask(&shared, question), expected, "budget {budget}");
        std::thread::scope(|scope| {
            scope.spawn(|| questions.iter().zip(&expected).for_each(check));
            questions.iter().zip(&expected).rev().for_each(check);
        });
    }
}

#[test]
fn routes_across_towns_do_not_depend_on_caches() {
    for mut dice in (0..40).map(SplitMix) {
        let atlas = dice.town();
        assert_pure(&mut dice, &atlas);
    }
}

#[test]
fn routes_do_not_change_as_a_world_earns_its_tables() {
    for mut dice in (0..18).map(SplitMix) {
        let world = match dice.below(3) {
            0 => dice.network(400),
            1 => dice.grid(70, 60, true),
            _ => dice.grid(30, 20, false),
        };
        assert_pure(&mut dice, &Atlas::new(vec![world], Vec::new()));
    }
}

#[test]
fn locking_every_door_that_a_detour_does_not_use_leaves_it_as_it_is() {
    let mut detours = 0;
    for mut dice in (0..40).map(SplitMix) {
        // Open ground has many ties, and room enough that no search is a flood.
        let bare = Atlas::new((0..3).map(|_| open_ground(Moves::Four, 20, 20)).collect(), Vec::new());
        let join = |index: u32| {
            let [from, to] = [index % 3, (index + 1) % 3].map(|world| dice.site_in(&bare, WorldId(world)));
            door(from, to, 1)
        };
        let atlas = Atlas::new(bare.worlds().to_vec(), (0..15).map(join).collect());
        let router = router(&atlas, AMPLE);
        for _ in 0..100 {
            let (from, to) = (dice.position(&atlas), dice.position(&atlas));
            let taken = |closed: &[PortalId]| {
                let routing = RoutingState { closed: closed.into(), ..RoutingState::default() };
                (
                    router.portals(&from, &to, &routing).collect::<Vec<_>>(),
                    router.measure(&from, &to, &routing, RouteScope::Anywhere),
                )
            };
            let Some(&first) = taken(&[]).0.first() else { continue };
            let detour = taken(&[first]);
            let all = (0..atlas.portals().len() as u32).map(PortalId);
            let unused: Vec<_> = all.filter(|portal| !detour.0.contains(portal)).collect();
            assert_eq!(taken(&unused), detour);
            detours += usize::from(detour.1.is_some());
        }
    }
    assert!(detours > 100, "{detours} detours");
}
