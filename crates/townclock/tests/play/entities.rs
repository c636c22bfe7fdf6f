//! Entities, inventories, and creating and removing.

use serde_json::{Value, json};
use townclock::build::{Entity, Npc};

use crate::kit::*;

fn stocked() -> Game {
    Game::new(json!({
        "routines": [{"id": "idler", "blocks": [plain("08:00-20:00 lane/shop"), plain("20:00-08:00 @home")]}],
        "npcs": [npc("ann", [])],
        "entities": [
            {"id": "sword", "in": "ann", "state": {"wear": 3, "glint": {"default": 0, "saved": false}}},
            {"id": "bag", "at": "lane/well"}, {"id": "purse", "in": "bag"},
        ],
    }))
}

fn give(id: &str, to: &str) -> Value {
    json!({"op": "give", "id": id, "to": to})
}

#[test]
fn a_dropped_sword_is_still_there_a_year_and_a_load_later() {
    let mut game = stocked();
    game.run(json!({"op": "place", "id": "sword", "at": "inn/3.5,7"}));
    game.run(json!({"op": "set", "id": "sword", "values": {"wear": 4.5, "glint": 1}}));
    let save = game.jump("113 12:00").town.save();
    let mut later = stocked();
    later.town.load(&save).unwrap();
    later
        .has("sword", json!({"world": "inn", "position": [3.5, 7], "in": null}))
        .has("ann", json!({"inventory": []}));
    later.run(json!({"op": "get", "id": "sword", "expect": {"values": {"wear": 4.5, "glint": 0}}}));
}

#[test]
fn a_thing_is_in_one_inventory_or_at_a_position_and_never_inside_itself() {
    let mut game = stocked();
    game.run(json!({"op": "observe", "id": "me", "world": "lane"}));
    game.run(give("sword", "purse"));
    game.refuses(give("bag", "sword"), "inside itself");
    game.refuses(give("bag", "bag"), "inside itself");
    game.refuses(give("ann", "bag"), "is an NPC");
    game.heard(&[]);
    game.run(give("bag", "ann"));
    game.has("bag", json!({"in": "ann", "world": null, "inventory": ["purse"]}))
        .has("ann", json!({"inventory": ["bag"]}));
    assert_eq!(game.heard(&["spawn", "despawn"]), ["1 00:00 bag despawn"]);
}

#[test]
fn what_a_removed_entity_held_is_left_where_it_was() {
    let mut game = stocked();
    game.run(give("sword", "purse"));
    game.run(json!({"op": "remove", "id": "purse"}));
    game.has("bag", json!({"inventory": ["sword"]})).run(json!({"op": "remove", "id": "bag"}));
    game.is("sword", "idle lane 10").refuses(json!({"op": "where", "id": "bag"}), "`bag`");
    let save = game.town.save();
    game.town.load(&save).unwrap();
    assert_eq!(game.town.entities().collect::<Vec<_>>(), ["ann", "sword"]);
}

#[test]
fn generated_ids_are_uuids_that_follow_from_the_seed_and_survive_a_load() {
    let (mut game, mut peer) = (stocked(), stocked());
    let coin = Entity::anonymous();
    let first = game.town.create_entity(&coin).unwrap();
    assert_eq!(first.split('-').map(str::len).collect::<Vec<_>>(), [8, 4, 4, 4, 12]);
    assert_eq!(&first[14..15], "4");
    assert_eq!(peer.town.create_entity(&coin).unwrap(), first);
    game.town.remove(&first).unwrap();
    peer.town.load(&game.town.save()).unwrap();
    let second = peer.town.create_entity(&coin).unwrap();
    assert_ne!(second, first);
    assert_eq!(game.town.create_entity(&coin).unwrap(), second);
}

#[test]
fn an_npc_is_created_from_a_shared_routine() {
    let mut game = stocked();
    let idler = |id| Npc::new(id).routine("idler");
    assert!(game.town.create_npc(&idler("bo")).unwrap_err().to_string().contains("home"));
    game.at("1 12:00").town.create_npc(&idler("bo").bind("home", "inn/bar")).unwrap();
    game.town.create_npc_at(&idler("cy").bind("home", "lane/home"), "lane/field").unwrap();
    game.at("1 12:10").is("bo", "performing lane 20").is("cy", "walking lane 50");
    game.refuses(json!({"op": "create", "id": "bo"}), "taken");
    game.refuses(json!({"op": "create", "to": "nobody"}), "nobody");
    let mut later = stocked();
    later.town.load(&game.town.save()).unwrap();
    later.at("2 01:00").is("bo", "performing inn 2");
}

#[test]
fn a_town_plays_on_alike_after_many_entities_have_come_and_gone() {
    let mut game = stocked();
    game.run(json!({"op": "observe", "id": "me", "world": "lane"}));
    let arrows: Vec<_> = (0..200).map(|_| game.town.create_entity(&Entity::anonymous()).unwrap()).collect();
    let routine = json!({"op": "create", "id": "bo", "routine": "idler", "bindings": {"home": "inn/bar"}});
    game.run(routine);
    game.run(
        json!({"op": "override", "npc": "bo", "source": "quest", "at": "lane/well", "until": "1 03:00"}),
    );
    game.heard(&[]);
    arrows.iter().for_each(|arrow| game.town.remove(arrow).unwrap());
    assert_eq!(
        game.at("1 07:00").heard(&["spawn", "despawn", "override-expired"]),
        ["1 00:03 bo spawn", "1 03:00 bo override-expired", "1 03:21 bo despawn"]
    );
}

#[test]
fn a_schedule_that_reads_a_removed_entitys_field_stops_applying() {
    let guard =
        json!({"id": "guard", "when": {"npc.egg.warm": true}, "blocks": [plain("00:00-24:00 lane/well")]});
    let mut game = Game::new(
        json!({"npcs": [npc("ann", [guard])], "entities": [{"id": "egg", "state": {"warm": true}}]}),
    );
    game.is("ann", "performing lane 10").run(json!({"op": "remove", "id": "egg"}));
    game.at("1 00:04")
        .is("ann", "walking lane 6")
        .run(json!({"op": "create", "id": "egg", "state": {"warm": true}}));
    game.at("1 00:06").is("ann", "walking lane 8");
}
