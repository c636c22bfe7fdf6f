//! Group calls: state, which catch-up repeats, and effects, which come exactly once.

use serde_json::{Value, json};
use townclock::{Options, Town};

use crate::kit::*;

fn giver(times: &str, once: impl Into<Value>) -> Value {
    worker("ann", [block(&format!("{times} lane/shop"), json!({"on_arrive": effect("gift", once)}))])
}

fn errand(until: &str) -> Value {
    json!({"op": "override", "npc": "ann", "source": "quest", "at": "lane/well", "until": until})
}

#[test]
fn an_effect_comes_in_a_jump_as_it_does_in_frames() {
    let mut game = Game::with([giver("09:00-12:00", true)]);
    assert_eq!(game.jump("2 10:00").heard(&["hook"]), ["1 09:20 ann gift", "2 09:20 ann gift"]);
    game.run(json!({"op": "observe", "id": "me", "world": "lane"}));
    assert_eq!(game.reload().at("3 00:00").heard(&["hook"]), NOTHING);
    assert_eq!(game.jump("103 00:00").heard(&["hook"]).len(), 100);
}

#[test]
fn an_effect_comes_at_a_new_games_first_instant() {
    assert_eq!(Game::with([giver("00:00-12:00", true)]).heard(&["hook"]), ["1 00:00 ann gift"]);
}

#[test]
fn a_block_that_is_cut_delivers_each_effect_once() {
    let hooks = json!({"on_start": effect("greet", true), "on_arrive": call("shop", "open"), "on_end": effect("pay", true)});
    let mut game = Game::with([worker("ann", [block("09:00-12:00 lane/shop", hooks)])]);
    game.at("1 10:00").run(errand("1 10:10"));
    assert_eq!(
        game.at("1 10:05").heard(&["hook"]),
        ["1 09:00 ann greet", "1 09:20 ann open", "1 10:00 ann pay"]
    );
    game.reload().heard(&[]);
    assert_eq!(game.at("2 09:00").heard(&["hook"]), ["1 10:20 ann open", "2 09:00 ann greet"]);
}

#[test]
fn an_override_of_many_days_delivers_once_however_often_it_is_cut() {
    let mut game = Game::with([npc("ann", [])]);
    game.run(json!({"op": "override", "npc": "ann", "source": "work", "at": "lane/shop", "on_arrive": effect("gift", true)}));
    game.at("5 10:00").run(errand("5 11:00"));
    assert_eq!(game.at("9 00:00").heard(&["hook"]), ["1 00:20 ann gift"]);
}

#[test]
fn two_blocks_of_a_day_each_ring_the_bell() {
    let ring = json!({"on_start": effect("ring", true), "on_end": effect("ring", true)});
    let lessons = [block("09:00-12:00 lane/shop", ring.clone()), block("13:00-15:00 lane/well", ring)];
    assert_eq!(Game::with([worker("ann", lessons)]).jump("2 00:00").heard(&["hook"]).len(), 4);
}

#[test]
fn once_ever_is_once_in_a_game() {
    let mut game = Game::with([giver("09:00-12:00", "ever")]);
    assert_eq!(game.at("1 10:00").heard(&["hook"]), ["1 09:20 ann gift"]);
    assert_eq!(game.reload().at("3 10:00").jump("400 10:00").heard(&["hook"]), NOTHING);
    assert!(townclock::tools::shortcuts_taken(&game.town).skipped_days > 300);
    let (mut game, _) = game.patched(json!({"npcs": [giver("14:00-15:00", "ever")]}));
    assert_eq!(game.at("402 00:00").heard(&["hook"]), NOTHING);
}

#[test]
fn a_beats_call_is_an_effect_unless_it_says_otherwise() {
    let calls = json!([{"group": "player", "method": "gold"}, {"group": "player", "method": "medal", "once": "ever"},
        {"group": "flags", "method": "raise", "once": false}]);
    let mut game =
        Game::new(json!({"story": [{"id": "win", "when": {"rain": true}, "repeat": true, "call": calls}]}));
    assert_eq!(
        game.set(json!({"rain": true})).heard(&["hook"]),
        ["1 00:00 win gold", "1 00:00 win medal", "1 00:00 win raise"]
    );
    assert_eq!(game.jump("2 06:00").heard(&["hook"]), ["2 06:00 win raise (catch-up)"]);
    game.set(json!({"rain": false})).set(json!({"rain": true}));
    assert_eq!(game.heard(&["hook"]), ["2 06:00 win gold", "2 06:00 win raise"]);
}

#[test]
fn catch_up_repeats_all_that_the_latest_hook_asked_of_a_group() {
    let of = |methods: &[(&str, &str)]| json!({"call": Vec::from_iter(methods.iter().map(|(group, method)| json!({"group": group, "method": method})))});
    let hooks = json!({"on_arrive": of(&[("shop", "unlock"), ("sign", "turn"), ("shop", "light")]), "on_end": of(&[("shop", "lock")])});
    let mut game = Game::with([worker("ann", [block("08:00-17:00 lane/shop", hooks)])]);
    let open = ["unlock", "turn", "light"].map(|method| format!("1 10:00 ann {method} (catch-up)"));
    assert_eq!(game.jump("1 10:00").heard(&["hook"]), open);
    assert_eq!(game.reload().heard(&["hook"]), open);
    assert_eq!(
        game.jump("1 18:00").heard(&["hook"]),
        ["1 18:00 ann turn (catch-up)", "1 18:00 ann lock (catch-up)"]
    );
}

#[test]
fn an_effect_that_the_game_has_not_taken_is_in_its_save_but_not_in_its_hash() {
    let mut town = Game::with([giver("09:00-12:00", true)]).town;
    town.jump(town.calendar().parse_moment("1 22:00").unwrap()).unwrap();
    let (save, snapshot, hash) = (town.save(), town.snapshot(), town.hash());
    let (loaded, _) = Town::from_save(town.content().clone(), &save, &Options::new()).unwrap();
    assert_eq!(Game::of(loaded).heard(&["hook"]), ["1 09:20 ann gift"]);
    assert_eq!((town.take_events().count(), town.hash()), (1, hash));
    town.restore(&snapshot).unwrap();
    assert_eq!(Game::of(town).heard(&["hook"]), ["1 09:20 ann gift"]);
}

#[test]
fn a_script_that_saves_at_once_does_not_get_its_first_effect_twice() {
    let mut game = Game::opening(json!({"npcs": [giver("00:00-12:00", true)]}));
    let data = game.run(json!({"op": "save"}))["data"].take();
    game.run(json!({"op": "load", "data": data}));
    assert_eq!(game.heard(&["hook"]), ["1 00:00 ann gift"]);
}

#[test]
fn a_group_is_reset_when_a_load_or_a_restore_leaves_no_call_for_it() {
    let flags = json!([{"id": "win", "when": {"rain": true}, "call": {"group": "flags", "method": "raise", "once": false}}]);
    let mut game = Game::new(json!({"story": flags, "npcs": [shopkeeper("ann")]}));
    let (save, snapshot) = (game.town.save(), game.town.snapshot());
    let expected = ["1 00:00 win flags", "1 00:00 ann close (catch-up)"];
    game.at("1 10:00").set(json!({"rain": true})).heard(&[]);
    game.town.load(&save).unwrap();
    assert_eq!(game.heard(&["group-reset", "hook"]), expected);
    game.set(json!({"rain": true})).heard(&[]);
    game.town.restore(&snapshot).unwrap();
    assert_eq!(game.heard(&["group-reset", "hook"]), expected);
}

#[test]
fn a_call_goes_with_its_block_or_its_npc() {
    let mut game = Game::with([shopkeeper("ann")]);
    game.at("1 10:00");
    for (npcs, notes) in [
        (json!([npc("ann", [])]), ["dropped ann", "replanned ann"]),
        (json!([]), ["carried ann", "dropped ann"]),
    ] {
        let (mut game, found) = game.patched(json!({"npcs": npcs}));
        assert_eq!(found, notes);
        assert_eq!(game.jump("5 23:00").heard(&["group-reset", "hook"]), ["1 10:00 ann shop"]);
    }
}

#[test]
fn a_patch_keeps_the_calls_of_the_hosts_overrides_and_of_npcs_who_were_removed() {
    let town = json!({"npcs": [shopkeeper("ann"), npc("bo", [])]});
    let mut game = Game::new(town.clone());
    game.run(json!({"op": "override", "npc": "bo", "source": "quest", "at": "lane/well", "until": "1 01:00", "on_start": call("gate", "raise")}));
    game.at("3 10:00").run(json!({"op": "remove", "id": "ann"}));
    let (mut game, _) = game.patched(json!({"npcs": town["npcs"], "facts": {"new": 0}}));
    assert_eq!(
        game.heard(&["group-reset", "hook"]),
        ["3 10:00 bo raise (catch-up)", "3 10:00 ann close (catch-up)"]
    );
}

#[test]
fn a_renamed_call_stands_in_place_of_the_old_one() {
    let mut game = Game::with([shopkeeper("ann")]);
    let renamed =
        serde_json::from_str::<Value>(&shopkeeper("ann").to_string().replace(r#""open""#, r#""unlock""#))
            .unwrap();
    let (mut game, _) = game.at("1 10:00").patched(json!({"npcs": [renamed]}));
    assert_eq!(game.heard(&["group-reset", "hook"]), ["1 10:00 ann unlock (catch-up)"]);
}

#[test]
fn no_mix_of_harmless_edits_delivers_an_effect_again() {
    let shift = json!({"from": "08:00", "to": "17:00", "at": "lane/shop", "activity": "sell", "on_arrive": effect("gift", true)});
    let job = |block: &Value| json!({"source": "work", "blocks": [block]});
    let mut game = Game::with([npc("ann", [job(&shift)])]);
    assert_eq!(game.at("1 10:00").heard(&["hook"]), ["1 08:20 ann gift"]);
    for edits in 1..1 << 8 {
        let (has, mut block) = (|edit: u8| edits >> edit & 1 == 1, shift.clone());
        let fields = [("from", "08:30"), ("at", "lane/well"), ("id", "keep"), ("activity", "trade")];
        (0..)
            .zip(fields)
            .filter(|(edit, _)| has(*edit))
            .for_each(|(_, (key, value))| block[key] = value.into());
        if has(4) {
            block["on_start"] = block["on_arrive"].take();
        }
        let mut schedules = vec![job(&block)];
        schedules[0]["source"] = json!(if has(5) { "calendar" } else { "work" });
        for (edit, other) in [(6, plain("08:00-12:00 inn/bar")), (7, shift.clone())] {
            let winter = json!({"source": "work", "when": {"season": "winter"}, "blocks": [other]});
            schedules.splice(..0, has(edit).then_some(winter));
        }
        let (mut game, _) = game.patched(json!({"npcs": [npc("ann", schedules)]}));
        game.at("1 11:00").run(
            json!({"op": "override", "npc": "ann", "source": "quest", "at": "lane/home", "until": "1 11:30"}),
        );
        assert_eq!(game.at("1 23:00").heard(&["hook"]), NOTHING, "edits {edits:08b}");
        assert_eq!(game.at("2 23:00").heard(&["hook"]).len(), 1, "edits {edits:08b}");
    }
}

#[test]
fn an_edit_to_one_bell_does_not_silence_the_next() {
    let lessons = |first: &str| {
        let ring = json!({"id": null, "on_start": effect("ring", true)});
        worker("ann", [block(first, ring.clone()), block("13:00-15:00 lane/shop", ring)])
    };
    let mut game = Game::with([lessons("09:00-12:00 lane/shop")]);
    let (mut game, _) = game.at("1 10:00").patched(json!({"npcs": [lessons("09:30-12:00 lane/well")]}));
    assert_eq!(game.at("1 23:00").heard(&["hook"]), ["1 13:00 ann ring"]);
}

#[test]
fn a_call_that_a_patch_adds_to_her_block_is_caught_up() {
    let mut game = Game::with([worker("ann", [plain("08:00-17:00 lane/shop")])]);
    let (mut game, _) = game.at("1 10:00").patched(json!({"npcs": [shopkeeper("ann")]}));
    assert_eq!(game.heard(&["group-reset", "hook"]), ["1 10:00 ann open (catch-up)"]);
}

#[test]
fn a_daily_effect_that_a_patch_makes_once_ever_does_not_come_again() {
    let mut game = Game::with([giver("08:00-12:00", true)]);
    assert_eq!(game.at("4 07:00").heard(&["hook"]).len(), 3);
    let (mut game, _) = game.patched(json!({"npcs": [giver("08:00-12:00", "ever")]}));
    assert_eq!(game.at("6 00:00").heard(&["hook"]), NOTHING);
}
