//! Facing someone or something.

use serde_json::json;

use crate::kit::*;

#[test]
fn a_block_turns_her_toward_a_location_or_an_entity_as_it_moves() {
    let toward = |times: &str, target| {
        block(&format!("{times} lane/well"), json!({"id": times, "facing": {"toward": target}}))
    };
    let ana = worker(
        "ana",
        [toward("08:00-10:00", "lane/10,-5"), toward("10:00-12:00", "@home"), toward("12:00-17:00", "bo")],
    );
    let mut game = Game::with([ana, worker("bo", [plain("13:00-17:00 lane/shop")])]);
    for (time, facing) in
        [("08:05", "right"), ("09:00", "up"), ("11:00", "left"), ("13:05", "left"), ("13:15", "right")]
    {
        game.at(&format!("1 {time}")).has("ana", json!({"facing": facing}));
    }
}

#[test]
fn face_turns_a_held_npc_until_she_is_released() {
    let mut game =
        Game::new(json!({"npcs": [shopkeeper("ana")], "entities": [{"id": "player", "at": "lane/2,0"}]}));
    let face = |toward| json!({"op": "face", "npc": "ana", "toward": toward});
    game.at("1 08:05").refuses(face("player"), "not interrupted");
    game.run(json!({"op": "interrupt", "npc": "ana"}));
    game.refuses(face("playr"), "player");
    game.run(face("player"));
    game.reload()
        .has("ana", json!({"facing": "left"}))
        .run(json!({"op": "place", "id": "player", "at": "lane/5,3"}));
    game.has("ana", json!({"facing": "down"})).run(json!({"op": "face", "npc": "ana", "facing": "up"}));
    game.has("ana", json!({"facing": "up"})).run(json!({"op": "release", "npc": "ana"}));
    game.has("ana", json!({"facing": "right"})).run(json!({"op": "interrupt", "npc": "ana"}));
    game.has("ana", json!({"facing": "right"}));
}
