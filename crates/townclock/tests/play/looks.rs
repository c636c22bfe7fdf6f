//! Animation and visibility.

use std::cell::Cell;

use serde_json::{Value, json};
use townclock::{EventKind, Observer};

use crate::generate::{Sample, pause};
use crate::kit::*;
use crate::laws::{apply, for_each_seed};

fn look(visible: bool, animation: Option<&str>) -> Value {
    json!({"visible": visible, "animation": animation})
}

/// Up at the well from 07:00, and hidden in bed from 22:10.
fn sleeper() -> Value {
    let rise = json!({"on_start": {"visible": true, "animation": ""}});
    villager(
        "ann",
        [
            block("07:00-08:00 lane/well", rise),
            plain("08:00-22:00 lane/10,0"),
            block("22:00-07:00 lane/home", json!({"on_arrive": {"visible": false, "animation": "lie"}})),
        ],
    )
}

#[test]
fn a_look_lasts_from_block_to_block_and_through_a_gap_but_not_into_another_source() {
    let sweep = block(
        "08:00-12:00 lane/shop",
        json!({"on_arrive": {"animation": "sweep"}, "on_end": {"visible": false}}),
    );
    let blocks = [sweep, plain("12:00-13:00 lane/well")];
    let mut game = Game::with([
        worker("ann", blocks.clone()),
        json!({"id": "bo", "schedules": [{"source": "work", "blocks": blocks}]}),
    ]);
    game.at("1 08:19").has("ann", look(true, None)).jump("1 08:20").has("ann", look(true, Some("sweep")));
    game.jump("1 12:30").has("ann", look(false, Some("sweep")));
    game.jump("1 14:00").has("ann", look(true, None)).has("bo", look(false, Some("sweep")));
}

#[test]
fn called_from_her_bed_she_is_visible_and_upright_until_she_is_back_in_it() {
    let fire = json!([{"id": "fire", "when": {"rain": true}, "overrides": [{"npc": "ann", "at": "lane/shop", "minutes": 60}]}]);
    let fair = json!([{"id": "fair", "when": {"day": 3}, "blocks": [plain("06:00-18:00 lane/shop")]}]);
    let mut game = Game::new(json!({"npcs": [sleeper()], "story": fire, "events": fair}));
    game.at("1 23:00")
        .has("ann", look(false, Some("lie")))
        .set(json!({"rain": true}))
        .has("ann", look(true, None));
    game.at("2 00:19").has("ann", look(true, None)).at("2 00:20").has("ann", look(false, Some("lie")));
    // The fair hides the block that wakes her.
    game.jump("3 12:00").has("ann", look(true, None)).jump("3 19:00").has("ann", look(true, None));
}

#[test]
fn she_takes_up_the_look_of_the_source_that_she_comes_back_to() {
    let out = block("08:00-13:00 lane/well", json!({"on_end": {"visible": false}}));
    let mut game = Game::with([villager(
        "ann",
        [out, block("13:00-08:00 lane/home", json!({"on_end": {"visible": true}}))],
    )]);
    game.has("ann", look(false, None)).at("1 15:00");
    game.run(json!({"op": "override", "npc": "ann", "source": "quest", "at": "lane/shop", "until": "1 16:00", "on_start": {"animation": "run"}}));
    game.has("ann", look(true, Some("run"))).at("1 16:00").has("ann", look(false, None));
}

#[test]
fn while_she_is_held_only_her_calls_go_on_and_then_she_looks_as_her_day_would_have_her() {
    let leave = json!({"on_end": {"visible": false, "animation": "bow", "say": "Bye.", "call": {"group": "shop", "method": "close"}}});
    let blocks = [
        block("08:00-13:00 lane/well", leave),
        block("13:00-08:00 lane/home", json!({"on_end": {"visible": true}})),
    ];
    for (released, after) in [("1 14:00", look(false, Some("bow"))), ("2 10:00", look(true, Some("bow")))] {
        let mut game = Game::with([villager("ann", blocks.clone())]);
        game.at("1 10:00").run(json!({"op": "follow", "npc": "ann"}));
        game.run(json!({"op": "interrupt", "npc": "ann"}));
        let events = game.run(json!({"op": "advance", "to": "1 13:00"}))["events"].take();
        assert_eq!(
            events[1],
            json!({"type": "hook", "time": "1 13:00", "id": "ann", "on": "end", "block": "well", "group": "shop", "method": "close", "catch_up": false})
        );
        game.at(released).reload().has("ann", json!({"visible": true}));
        game.run(json!({"op": "release", "npc": "ann"}));
        game.has("ann", after);
    }
}

#[test]
fn a_hidden_npc_is_no_dot() {
    let mut game = Game::with([sleeper()]);
    assert_eq!(game.town.dots().count(), 0);
    assert_eq!(game.at("1 07:00").town.dots().count(), 1);
}

#[test]
fn a_host_that_follows_only_events_knows_every_puppets_look() {
    let changes_with_no_hook = Cell::new(0);
    for_each_seed(40, |rng| {
        let sample = Sample::new(rng, true);
        let (mut town, mut looks) = (sample.town(), std::collections::BTreeMap::new());
        ["green", "hall", "mine"].iter().for_each(|world| town.observe(world, Observer::of(world)).unwrap());
        for _ in 0..60 {
            town.advance(town.now().plus_millis(pause(rng, &town))).unwrap();
            let mut events = Vec::from_iter(town.take_events());
            let (line, mut copy) = (sample.input(rng, &town, true), town.clone());
            let answer = apply(&mut copy, &line);
            for event in events.drain(..) {
                match event.kind {
                    EventKind::Spawn(spawn) => {
                        _ = looks
                            .insert(event.id.to_string(), look(spawn.visible, spawn.animation.as_deref()))
                    }
                    EventKind::Hook(hook) => {
                        changes_with_no_hook
                            .update(|count| count + usize::from(hook.on.is_none() && hook.visible.is_some()));
                        hear(
                            looks.get_mut(&*event.id),
                            &json!({"visible": hook.visible, "animation": hook.animation.as_deref()}),
                        );
                    }
                    _ => {}
                }
            }
            town = copy;
            for event in answer["events"].as_array().into_iter().flatten() {
                let id = event["id"].as_str().unwrap();
                match event["type"].as_str() {
                    Some("spawn") => {
                        _ = looks.insert(
                            id.into(),
                            json!({"visible": event["visible"], "animation": event["animation"]}),
                        )
                    }
                    _ => hear(looks.get_mut(id), event),
                }
            }
            for puppet in town.puppets() {
                assert_eq!(
                    looks[puppet.id],
                    look(puppet.visible, puppet.animation),
                    "{} after {line} at {town:?}",
                    puppet.id
                );
            }
        }
    });
    assert!(changes_with_no_hook.get() > 50);
}

fn hear(look: Option<&mut Value>, event: &Value) {
    let Some(look) = look else { return };
    for key in ["visible", "animation"].into_iter().filter(|key| !event[key].is_null()) {
        look[key] = if event[key] == "" { Value::Null } else { event[key].clone() };
    }
}
