//! A slow model of an escort, a `where` and a meeting's hooks, which steps minute by minute along a corridor.
//!
//! `model` holds the rules for one NPC, so the model here takes Ana's position from the library. It works out the rest.

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::State;

use crate::generate::{clock, stretches};
use crate::kit::*;
use crate::laws::for_each_seed;

fn cell(game: &Game, id: &str) -> i32 {
    let x = game.town.status(id).unwrap().exact.unwrap().position[0];
    assert_eq!(x.fract(), 0.0, "{id} at {:?}", game.town);
    x as i32
}

fn somewhere(rng: &mut Rng) -> String {
    format!("lane/{},0", rng.u8(..=60))
}

fn random_town(rng: &mut Rng, distance: i32) -> Value {
    let times = stretches(rng, 8);
    let blocks =
        times.iter().map(|&(from, to)| json!({"from": clock(from), "to": clock(to), "at": somewhere(rng)}));
    let ana = villager("ana", blocks.collect::<Vec<_>>());
    let sitter = json!({"id": "sitter", "schedules": [
        {"when": {"where": {"npc": "ana", "at": "lane/shop"}}, "blocks": [plain("00:00-24:00 lane/well")]},
        {"blocks": [plain("00:00-24:00 lane/home")]}]});
    let dog = villager("dog", [json!({"from": "00:00", "at": {"with": "ana", "distance": distance}})]);
    let meeting = json!({"id": "chat", "npcs": ["bo", "ana"], "at": "lane/19,0", "from": "10:00", "to": "16:00",
        "on_meet": call("chat", "meet"), "on_part": call("chat", "part")});
    json!({"npcs": [dog, sitter, ana, npc("bo", [])], "meetings": [meeting]})
}

#[test]
fn the_library_agrees_with_a_model_of_those_who_depend_on_ana() {
    let (hooks, errands) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    for_each_seed(12, |rng| {
        let distance = rng.i32(1..4);
        let mut game = Game::new(random_town(rng, distance));
        game.at("1 03:00").heard(&[]);
        let (mut dog, mut sitter, mut have_met) = (cell(&game, "dog"), cell(&game, "sitter"), false);
        for _ in 0..2_000 {
            let mut expected = Vec::new();
            for is_input in [false, true] {
                let npc = if rng.bool() { "ana" } else { "bo" };
                match rng.u8(..if is_input { 120 } else { 1 }) {
                    1 => {
                        _ = game.run(
                            json!({"op": "override", "npc": npc, "source": "quest", "at": somewhere(rng)}),
                        )
                    }
                    2..6 => _ = game.run(json!({"op": "clear", "npc": npc, "source": "quest"})),
                    _ => {}
                }
                let has_come = |id| {
                    let status = game.town.status(id).unwrap();
                    (status.block, status.state) == (Some("chat"), State::Performing)
                };
                if have_met != (has_come("ana") && has_come("bo")) {
                    have_met = !have_met;
                    expected.push(if have_met { "meet" } else { "part" });
                }
            }
            let heard = game.heard(&["hook"]);
            assert_eq!(Vec::from_iter(heard.iter().filter_map(|line| line.rsplit(' ').next())), expected);
            hooks.update(|count| count + expected.len());

            let is_at_shop =
                cell(&game, "ana") == 20 && game.town.status("ana").unwrap().state != State::Walking;
            errands.update(|count| count + usize::from(is_at_shop));
            game.town.advance(game.town.now().plus_minutes(1)).unwrap();
            sitter += (if is_at_shop { 10 } else { 0 } - sitter).signum();
            let gap = cell(&game, "ana") - dog;
            dog += if gap.abs() > distance { gap.signum() } else { 0 };
            assert_eq!([cell(&game, "dog"), cell(&game, "sitter")], [dog, sitter], "{:?}", game.town);
        }
    });
    assert!(hooks.get() > 20 && errands.get() > 500, "{hooks:?} {errands:?}");
}
