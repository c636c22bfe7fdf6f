//! A route is a function of its question: not of the budget, of earlier questions, or of other threads.

use super::generate::Dice;
use super::*;

fn assert_pure(dice: &mut Dice, atlas: &Atlas) {
    let states = [Ways::default(), dice.ways(atlas), dice.ways(atlas)];
    let questions: Vec<_> =
        (0..150).map(|index| (dice.position(atlas), dice.position(atlas), &states[index % 3])).collect();
    let ask = |router: &Router, (from, to, ways): &(Position, Position, &Ways)| {
        let measure = router.measure(from, to, ways, Roam::Anywhere);
        let route = router.route(from, to, ways, Roam::Anywhere);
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
    for mut dice in (0..40).map(Dice) {
        let atlas = dice.town();
        assert_pure(&mut dice, &atlas);
    }
}

#[test]
fn routes_do_not_change_as_a_world_earns_its_tables() {
    for mut dice in (0..18).map(Dice) {
        let world = match dice.below(3) {
            0 => dice.network(400),
            1 => dice.grid(70, 60, true),
            _ => dice.grid(30, 20, false),
        };
        assert_pure(&mut dice, &Atlas::new(vec![world], Vec::new()));
    }
}
