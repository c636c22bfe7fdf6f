//! Meetings: who stands where, and when their hooks fire.

use serde_json::{Value, json};

use crate::kit::*;

fn chat(npcs: &[&str], extra: Value) -> Game {
    let mut meeting = json!({"id": "chat", "npcs": npcs, "at": "lane/shop", "from": "10:00", "to": "10:30", "activity": "talk",
        "on_meet": call("gossip", "begin"), "on_part": call("gossip", "end")});
    meeting.as_object_mut().unwrap().extend(extra.as_object().cloned().unwrap());
    let bo = villager("bo", [plain("00:00-24:00 lane/field")]);
    let mut game = Game::new(json!({"npcs": [npc("ana", []), bo, npc("cy", [])], "meetings": [meeting]}));
    game.heard(&[]);
    game
}

#[test]
fn each_comes_in_time_and_they_stand_side_by_side_facing_each_other() {
    let mut game = chat(&["ana", "bo"], json!({}));
    game.at("1 09:50").is("ana", "walking lane 10").is("bo", "walking lane 31");
    game.at("1 10:00").is("ana", "performing lane 20").is("bo", "performing lane 21");
    game.reload().has(
        "ana",
        json!({"facing": "right", "source": "calendar", "activity": "talk", "place": "lane/shop"}),
    );
    game.has("bo", json!({"facing": "left"}));
    assert!(game.town.why("bo").unwrap().summary.contains("meeting ana"));
    game.at("1 10:40").is("ana", "walking lane 10");
    let heard = game.heard(&["hook"]);
    assert_eq!(heard, ["1 10:00 ana begin", "1 10:00 ana begin (catch-up)", "1 10:30 ana end"]);
}

#[test]
fn three_stand_round_the_place_and_a_place_with_spots_seats_them() {
    let mut game = chat(&["ana", "bo", "cy"], json!({}));
    game.at("1 10:00")
        .is("ana", "performing lane 21")
        .is("bo", "performing lane 19")
        .is("cy", "performing lane 20");
    let mut game = chat(&["ana", "bo"], json!({"at": "inn/table"}));
    game.at("1 10:00").is("ana", "performing inn 7").is("bo", "performing inn 8");
}

#[test]
fn the_hooks_wait_for_the_last_and_end_with_the_first() {
    let mut game = chat(&["ana", "bo"], json!({}));
    game.at("1 09:50").run(json!({"op": "interrupt", "npc": "bo", "minutes": 5}));
    assert!(game.at("1 10:02").town.why("ana").unwrap().summary.contains("waiting for bo"));
    game.at("1 10:10").run(
        json!({"op": "override", "npc": "bo", "source": "quest", "at": "lane/23,0", "until": "1 10:15"}),
    );
    game.at("1 10:20").run(json!({"op": "remove", "id": "ana"}));
    let heard = game.at("1 12:00").heard(&["hook"]);
    assert_eq!(heard, ["1 10:05 ana begin", "1 10:10 ana end", "1 10:17 ana begin", "1 10:20 ana end"]);
}

#[test]
fn a_meeting_that_one_never_comes_to_fires_nothing() {
    let mut game = chat(&["ana", "bo"], json!({}));
    game.run(json!({"op": "interrupt", "npc": "bo"}));
    assert_eq!(game.at("2 00:00").heard(&["hook"]), NOTHING);
}

#[test]
fn an_effect_is_delivered_once_a_day_however_time_passes() {
    let mut game = chat(
        &["ana", "bo"],
        json!({"on_meet": effect("gift", true), "on_part": null, "when": {"weekday": "Mon"}}),
    );
    game.at("1 10:10").run(
        json!({"op": "override", "npc": "bo", "source": "quest", "at": "lane/23,0", "until": "1 10:15"}),
    );
    game.reload().at("1 12:00").jump("23 00:00");
    assert_eq!(
        game.heard(&["hook"]),
        ["1 10:00 ana gift", "8 10:00 ana gift", "15 10:00 ana gift", "22 10:00 ana gift"]
    );
}

#[test]
fn a_chance_is_rolled_once_for_all_who_attend() {
    let (mut game, mut held) =
        (chat(&["ana", "bo"], json!({"when": {"chance": 0.5}, "source": "routine"})), 0);
    for day in 1..=20 {
        game.at(&format!("{day} 10:10"));
        let [ana, bo] = ["ana", "bo"].map(|id| game.town.status(id).unwrap().block == Some("chat"));
        assert_eq!(ana, bo);
        held += u32::from(ana);
    }
    assert!((1..20).contains(&held));
}

#[test]
fn a_patch_can_call_a_meeting_and_move_one() {
    let mut game = chat(&["ana", "bo"], json!({}));
    let more = json!({"id": "tea", "npcs": ["ana", "cy"], "at": "lane/well", "from": "15:00", "to": "16:00"});
    let content =
        json!({"meetings": [more], "patch": [{"target": "meetings/chat", "set": {"at": "inn/bar"}}]});
    game.run(json!({"op": "patch", "id": "news", "content": content}));
    game.at("1 10:00").is("bo", "performing inn 3").at("1 15:00").is("cy", "performing lane 11");
}
