//! The hash follows every change. That it follows nothing else is checked wherever two saves are compared.

use std::collections::BTreeSet;

use serde_json::json;

use crate::kit::*;

#[test]
fn each_change_gives_a_new_hash_and_going_back_gives_the_old() {
    let mut game = Game::with([shopkeeper("ann"), shopkeeper("bo")]);
    let (start, mut seen) = (game.town.snapshot(), BTreeSet::from([game.town.hash()]));
    let first = game.town.hash();
    for line in [
        json!({"op": "advance", "to": "1 00:00:01"}),
        json!({"op": "set", "values": {"rain": true}}),
        json!({"op": "block", "at": "lane/55,0"}),
        json!({"op": "create", "id": "ring", "to": "ann"}),
        json!({"op": "give", "id": "ring", "to": "bo"}),
        json!({"op": "interrupt", "npc": "ann"}),
        json!({"op": "override", "npc": "bo", "source": "quest", "at": "lane/well"}),
        json!({"op": "bind", "npc": "bo", "name": "den", "at": "lane/well"}),
        json!({"op": "patch", "id": "note", "content": {"meta": 1}}),
        json!({"op": "remove", "id": "ann"}),
    ] {
        game.run(line.clone());
        assert!(seen.insert(game.town.hash()), "{line}");
        assert_eq!(game.town.hash(), game.town.clone().hash(), "{line}");
    }
    game.town.restore(&start).unwrap();
    assert_eq!(game.town.hash(), first);
}

#[test]
fn the_order_in_which_entities_were_made_counts() {
    let [one, other] = [["cup", "jug"], ["jug", "cup"]].map(|ids| {
        let mut game = Game::with([]);
        ids.into_iter().for_each(|id| drop(game.run(json!({"op": "create", "id": id}))));
        game.town.hash()
    });
    assert_ne!(one, other);
}
