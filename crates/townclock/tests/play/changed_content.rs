//! Loading a save into patched or modded content.

use serde_json::{Value, json};
use townclock::{Options, Town};

use crate::kit::*;

/// Ann crosses the yard from (0, 0) to (8, 0), from 08:00.
fn before() -> Value {
    let mut ann = villager("ann", [plain("08:00-17:00 yard/shed"), plain("17:00-08:00 yard/gate")]);
    ann["state"] = json!({"hearts": 0});
    village(json!({
        "worlds": [{"id": "yard", "grid": {"rows": [".........", "........."]}, "places": {"gate": [0, 0], "shed": [8, 0], "pump": [3, 1]}}],
        "npcs": [ann, shopkeeper("bo")],
        "entities": [{"id": "hat", "in": "bo"}],
    }))
}

const YARD: usize = 2;

fn played() -> Game {
    let mut game = Game::of(Town::new(content(&before())).unwrap());
    game.at("1 08:06").run(json!({"op": "set", "id": "ann", "values": {"hearts": 3}}));
    game
}

/// Loads `game`'s save into the patched town. Returns that, and the report's lines as `kind id`.
fn patched(game: &Game, patch: impl FnOnce(&mut Value)) -> (Game, Vec<String>) {
    let mut town = before();
    patch(&mut town);
    let (town, report) = Town::from_save(content(&town), &game.town.save(), &Options::new()).unwrap();
    assert!(report.content_changed);
    let (again, second_report) =
        Town::from_save(town.content().clone(), &town.save(), &Options::new()).unwrap();
    assert!(!second_report.content_changed && again.save() == town.save());
    (Game::of(town), report.notes.iter().map(|note| format!("{} {}", note.kind.name(), note.id)).collect())
}

#[test]
fn reordered_npcs_and_worlds_change_nothing() {
    let (mut game, notes) = patched(&played(), |town| {
        ["npcs", "worlds"].iter().for_each(|list| town[list].as_array_mut().unwrap().reverse())
    });
    assert_eq!(notes, NOTHING);
    game.is("ann", "walking yard 6").is("bo", "walking lane 6").has("hat", json!({"in": "bo"}));
}

#[test]
fn an_added_npc_stands_where_her_day_has_her() {
    let (mut game, notes) =
        patched(&played(), |town| town["npcs"].as_array_mut().unwrap().push(shopkeeper("cy")));
    assert_eq!(notes, ["added cy"]);
    game.is("cy", "performing lane 20").is("bo", "walking lane 6");
}

#[test]
fn a_removed_npcs_state_is_carried_along_until_she_is_back() {
    let mut game = played();
    game.run(json!({"op": "bind", "npc": "ann", "name": "nook", "at": "yard/pump"}));
    game.run(json!({"op": "give", "id": "hat", "to": "ann"}));
    game.set(json!({"rain": true}));
    let (mut without, notes) = patched(&game, |town| {
        town["npcs"].as_array_mut().unwrap().remove(0);
        town["facts"].as_object_mut().unwrap().remove("rain");
    });
    assert_eq!(notes, ["carried ann", "carried hat", "carried rain"]);
    without.at("3 12:00").refuses(json!({"op": "create", "id": "ann"}), "taken");
    let (mut back, notes) = patched(&without, |_| {});
    assert_eq!(notes, ["added ann"]);
    back.is("ann", "performing yard 8").has("ann", json!({"inventory": ["hat"]}));
    back.run(json!({"op": "get", "id": "ann", "expect": {"values": {"hearts": 3}}}));
    back.run(json!({"op": "get", "expect": {"values": {"rain": true}}}));
    back.run(json!({"op": "route", "npc": "ann", "from": "yard/gate", "to": "@nook", "expect": {"cost": 4}}));
}

#[test]
fn she_turns_towards_a_place_that_has_moved() {
    let (mut game, notes) = patched(&played(), |town| town["worlds"][YARD]["places"]["shed"] = json!([2, 0]));
    assert_eq!(notes, ["replanned ann"]);
    game.is("ann", "walking yard 6").at("1 08:10").is("ann", "performing yard 2");
}

#[test]
fn an_override_and_a_binding_to_a_deleted_place_are_dropped() {
    let mut game = played();
    game.run(json!({"op": "override", "npc": "ann", "source": "quest", "at": "yard/pump"}));
    game.run(json!({"op": "bind", "npc": "bo", "name": "home", "at": "yard/pump"}));
    game.at("1 09:00");
    let (mut game, notes) =
        patched(&game, |town| _ = town["worlds"][YARD]["places"].as_object_mut().unwrap().remove("pump"));
    assert_eq!(notes, ["dropped ann", "dropped bo", "replanned ann", "replanned bo"]);
    game.has("ann", json!({"position": [3, 1], "block": "shed"})).at("1 18:00").is("bo", "performing lane 0");
}

#[test]
fn a_wall_across_a_saved_walk_sends_it_round_from_its_start() {
    let (mut game, notes) =
        patched(&played(), |town| town["worlds"][YARD]["grid"]["rows"][0] = json!("......#.."));
    assert_eq!(notes, ["moved ann", "replanned ann"]);
    game.has("ann", json!({"state": "walking", "position": [5, 1]}))
        .at("1 08:10")
        .is("ann", "performing yard 8");
}

#[test]
fn a_wall_with_no_way_round_leaves_her_blocked_at_the_start() {
    let (mut game, notes) =
        patched(&played(), |town| town["worlds"][YARD]["grid"]["rows"] = json!(["......#..", "......#.."]));
    assert_eq!(notes, ["moved ann", "replanned ann"]);
    game.is("ann", "blocked yard 0");
}

#[test]
fn a_wall_built_where_she_stands_moves_her_aside() {
    let mut game = played();
    game.run(json!({"op": "interrupt", "npc": "ann"}));
    let (mut game, notes) =
        patched(&game, |town| town["worlds"][YARD]["grid"]["rows"][0] = json!(".....###."));
    assert_eq!(notes, ["moved ann"]);
    game.has("ann", json!({"state": "interrupted", "position": [6, 1]}));
}

#[test]
fn when_her_world_is_gone_she_starts_afresh() {
    let (mut game, notes) = patched(&played(), |town| {
        town["worlds"].as_array_mut().unwrap().pop();
        town["npcs"][0]["schedules"][0]["blocks"] = json!([plain("00:00-24:00 lane/well")]);
    });
    assert_eq!(notes, ["moved ann"]);
    game.is("ann", "performing lane 10");
}

#[test]
fn an_added_field_starts_at_its_default_and_a_retyped_one_is_reset() {
    let (mut game, notes) = patched(&played(), |town| town["npcs"][0]["state"]["mood"] = json!("calm"));
    assert_eq!(notes, ["added ann"]);
    game.run(json!({"op": "get", "id": "ann", "expect": {"values": {"hearts": 3, "mood": "calm"}}}));
    let (mut game, notes) = patched(&played(), |town| town["npcs"][0]["state"]["hearts"] = json!(false));
    assert_eq!(notes, ["dropped ann"]);
    game.run(json!({"op": "get", "id": "ann", "expect": {"values": {"hearts": false}}}));
}

#[test]
fn a_patch_fires_no_hook_again_but_a_new_beat_fires() {
    let mut game = played();
    game.at("1 12:00");
    let (mut game, notes) =
        patched(&game, |town| town["story"] = json!([{"id": "news", "when": {"npc.ann.hearts": 3}}]));
    assert_eq!(notes, ["added news"]);
    assert_eq!(game.heard(&["hook", "story"]), ["1 12:00 news story", "1 12:00 bo open (catch-up)"]);
}

#[test]
fn unnamed_schedules_and_blocks_are_known_again_by_what_they_say() {
    let shift = |from: &str, at: &str, method: &str| json!({"from": from, "to": "17:00", "at": at, "on_start": call("shop", method), "on_end": call("shop", "close")});
    let job = |from| json!({"source": "work", "blocks": [shift(from, "lane/shop", "open")]});
    let winter = json!({"source": "work", "when": {"season": "winter"}, "blocks": [shift("09:00", "lane/well", "skate")]});
    let save = Game::with([npc("ann", [job("09:00")])]).at("1 10:00").town.save();
    for schedules in [vec![winter, job("09:00")], vec![job("08:30")]] {
        let (town, _) = Town::from_save(
            content(&village(json!({"npcs": [npc("ann", schedules)]}))),
            &save,
            &Options::new(),
        )
        .unwrap();
        assert_eq!(Game::of(town).heard(&["hook"]), ["1 10:00 ann open (catch-up)"]);
    }
}

#[test]
fn a_deleted_beat_takes_its_override_with_it() {
    let plea = json!([{"id": "plea", "when": {"day": 1}, "days": 1, "overrides": [{"npc": "bo", "at": "lane/field"}]}]);
    let (game, _) = patched(&played(), |town| town["story"] = plea);
    let (mut game, notes) = patched(&game, |_| {});
    assert_eq!(notes, ["carried plea", "dropped bo", "replanned bo"]);
    game.has("bo", json!({"source": "work"}));
}

#[test]
fn a_changed_day_start_moves_the_clock_and_says_so() {
    let (game, notes) = patched(&played(), |town| town["calendar"] = json!({"day_start": "06:00"}));
    assert_eq!(notes[0], "moved day_start");
    assert_eq!(game.town.calendar().format_moment(game.town.now()), "1 14:06");
}

#[test]
fn a_changed_calendar_says_what_the_date_has_become() {
    let mut game = played();
    let (_, notes) = patched(game.jump("30 09:00"), |town| {
        town["calendar"] = json!({"seasons": [{"name": "spring", "days": 10}]})
    });
    assert_eq!(notes, ["moved calendar"]);
}

#[test]
fn a_wall_that_sends_a_walker_another_way_of_the_same_length_has_moved_her() {
    let yard = |rows: [&str; 2]| {
        json!({"worlds": [{"id": "yard", "grid": {"rows": rows}}],
        "npcs": [villager("ann", [plain("08:00-17:00 yard/8,1"), plain("17:00-08:00 yard/0,0")])]})
    };
    let mut game = Game::new(yard([".........", "........."]));
    let position = |game: &Game| game.town.status("ann").unwrap().exact.unwrap().position;
    let before = position(game.at("1 08:04"));
    let outcomes =
        [[".#.......", "........."], [".........", ".......#."]].map(|rows| game.patched(yard(rows)));
    assert!(outcomes.iter().any(|(after, _)| position(after) != before));
    for (after, notes) in outcomes {
        assert!(position(&after) == before || notes == ["moved ann"], "{notes:?}");
    }
}

fn held_on_a_quest() -> Game {
    let mut game = played();
    game.run(json!({"op": "override", "npc": "ann", "source": "quest", "at": "yard/pump"}));
    game.run(json!({"op": "interrupt", "npc": "ann", "hold": "follow"}));
    game
}

#[test]
fn one_who_is_carried_along_or_made_a_statue_comes_back_held_where_she_was() {
    for entities in [json!([]), json!([{"id": "ann", "at": "yard/gate", "state": {"hearts": 0}}])] {
        let (mut without, notes) = patched(&held_on_a_quest(), |town| {
            town["npcs"].as_array_mut().unwrap().remove(0);
            town["entities"].as_array_mut().unwrap().extend(entities.as_array().cloned().unwrap());
        });
        assert_eq!(notes, ["carried ann"]);
        let (mut back, _) = patched(without.at("3 12:00"), |_| {});
        back.is("ann", "interrupted yard 6").has("ann", json!({"holds": ["follow"], "source": "quest"}));
        assert_eq!(back.heard(&["held"]), ["3 12:00 ann follow"]);
    }
}

#[test]
fn a_thing_that_comes_to_life_and_back_is_where_it_was() {
    let mut game = played();
    game.run(json!({"op": "give", "id": "hat", "to": "ann"}));
    let (alive, notes) = patched(&game, |town| {
        town["entities"] = json!([]);
        town["npcs"].as_array_mut().unwrap().push(npc("hat", []));
    });
    assert_eq!(notes, ["carried hat"]);
    patched(&alive, |_| {}).0.has("ann", json!({"inventory": ["hat"]}));
}

#[test]
fn a_patchs_npc_whose_id_was_taken_in_play_is_reported() {
    let mut game = played();
    game.run(json!({"op": "create", "id": "smith", "at": "lane/well"}));
    let (mut game, notes) =
        patched(&game, |town| town["npcs"].as_array_mut().unwrap().push(npc("smith", [])));
    assert_eq!(notes, ["dropped smith"]);
    game.is("smith", "idle lane 10").run(json!({"op": "remove", "id": "smith"}));
    assert_eq!(game.town.load(&game.town.save()).unwrap().notes, []);
}

#[test]
fn an_override_goes_when_its_beat_no_longer_gives_it() {
    let plea = |npcs: &[&str]| json!([{"id": "plea", "when": {"day": 1}, "days": 1, "overrides": Vec::from_iter(npcs.iter().map(|npc| json!({"npc": npc, "at": "lane/field"})))}]);
    let (game, _) = patched(&played(), |town| town["story"] = plea(&["bo"]));
    let (mut game, notes) = patched(&game, |town| town["story"] = plea(&[]));
    assert_eq!(notes, ["dropped bo", "replanned bo"]);
    game.has("bo", json!({"source": "work"}));
}
