//! Observers, puppets, dots and write-back.

use serde_json::{Value, json};
use townclock::{EventKind, Observer};

use crate::kit::*;

const COMINGS: &[&str] = &["spawn", "despawn"];

fn drinker() -> Value {
    let mut ann = worker("ann", [block("08:00-17:00 inn/bar", json!({"on_start": {"animation": "stride"}}))]);
    ann["meta"] = json!({"scene": "res://ann.tscn"});
    ann
}

fn watch(id: &str, world: &str) -> Value {
    json!({"op": "observe", "id": id, "world": world})
}

#[test]
fn a_puppet_spawns_at_the_right_point_of_its_walk_with_all_that_it_needs() {
    let mut game = Game::with([drinker()]);
    let mut line = watch("me", "lane");
    line["expect"] = json!({"events": [{"type": "spawn", "id": "ann", "world": "lane", "position": [25.5, 0], "state": "walking",
        "facing": "right", "animation": "stride", "visible": true, "meta": {"scene": "res://ann.tscn"}}]});
    game.at("1 08:25:30").run(line);
    let puppets: Vec<_> = game
        .at("1 08:27")
        .town
        .puppets()
        .map(|puppet| (puppet.id, puppet.at.position, puppet.heading))
        .collect();
    assert_eq!(puppets, [("ann", [27.0, 0.0, 0.0], [1.0, 0.0, 0.0])]);
}

#[test]
fn someone_who_walks_in_appears_at_the_door_at_the_right_instant() {
    let mut game = Game::with([drinker()]);
    game.run(watch("me", "inn"));
    let events =
        json!([{"type": "spawn", "time": "1 08:31", "position": [0, 0]}, {"type": "block", "on": "arrive"}]);
    game.run(json!({"op": "advance", "to": "1 12:00", "expect": {"events": events}}));
    game.run(watch("friend", "lane"));
    game.heard(&[]);
    assert_eq!(game.at("1 23:00").heard(COMINGS), ["1 17:03 ann despawn", "1 17:03 ann spawn"]);
    game.run(json!({"op": "unobserve", "id": "friend", "expect": {"events": [{"type": "despawn"}]}}));
    game.refuses(json!({"op": "unobserve", "id": "friend"}), "`friend`");
}

#[test]
fn a_radius_spawns_at_its_edge_and_despawns_a_little_beyond() {
    let mut game = Game::with([worker("ann", [plain("08:00-17:00 lane/field")])]);
    game.run(json!({"op": "observe", "id": "me", "world": "lane", "position": [30, 0], "radius": 5}));
    assert_eq!(game.at("1 12:00").heard(COMINGS), ["1 08:25 ann spawn", "1 08:36:00.001 ann despawn"]);
}

#[test]
fn an_observer_who_dithers_on_the_edge_makes_nobody_flicker() {
    let mut game =
        Game::new(json!({"npcs": [npc("ann", [])], "entities": [{"id": "sword", "at": "lane/40,0"}]}));
    let mut go = |x: f64| {
        game.town.observe("me", Observer::of("lane").within([x, 0.0, 0.0], 20.0)).unwrap();
        game.heard(COMINGS).join(", ")
    };
    assert_eq!(go(19.0), "1 00:00 ann spawn");
    assert_eq!(go(20.5), "1 00:00 sword spawn");
    assert_eq!([19.0, 21.9, 18.1, 20.0].map(&mut go), ["", "", "", ""]);
    assert_eq!(go(22.1), "1 00:00 ann despawn");
}

#[test]
fn presence_is_puppet_distant_or_inside_and_only_the_distant_have_dots() {
    let mut game = Game::with([drinker(), npc("bo", [])]);
    game.at("1 12:00")
        .has("ann", json!({"presence": "inside", "position": [2, 0]}))
        .has("bo", json!({"presence": "distant"}));
    game.run(json!({"op": "puppets", "expect": {"puppets": [], "dots": [{"id": "bo", "position": [0, 0]}]}}));
    game.run(watch("me", "lane"));
    game.has("bo", json!({"presence": "puppet"}))
        .run(json!({"op": "puppets", "expect": {"puppets": [{"id": "bo"}], "dots": []}}));
}

#[test]
fn a_jump_reports_only_the_puppets_that_differ_at_its_end() {
    let mut game = Game::with([drinker(), npc("bo", [])]);
    game.run(watch("me", "lane"));
    game.run(json!({"op": "jump", "to": "5 12:00", "expect": {"events": [{"type": "despawn", "id": "ann", "time": "5 12:00"}]}}));
}

#[test]
fn write_back_moves_an_interrupted_npc_and_only_measures_a_scheduled_one() {
    let mut game = Game::with([drinker()]);
    let before = game.at("1 08:10").town.hash();
    game.run(json!({"op": "place", "id": "ann", "at": "lane/8.5,0.25", "expect": {"drift": [-1.5, 0.25]}}));
    assert_eq!(game.is("ann", "walking lane 10").town.hash(), before);
    game.run(json!({"op": "interrupt", "npc": "ann"}));
    game.town.place("ann", ("lane", [40.25, 0.0])).unwrap();
    game.at("1 09:00").is("ann", "interrupted lane 40.25").run(json!({"op": "release", "npc": "ann"}));
    game.at("1 09:05").is("ann", "walking lane 35.25").has("ann", json!({"drift": null}));
    assert!(game.town.place("ann", ("lane", [f64::NAN, 0.0])).is_err());
}

#[test]
fn a_grid_ignores_height() {
    let mut game = Game::with([drinker()]);
    game.town.observe("me", Observer::of("lane").within([0.0, 0.0, 9.0], 2.0)).unwrap();
    let spawn = game.town.take_events().find_map(|event| match event.kind {
        EventKind::Spawn(spawn) => Some(spawn),
        _ => None,
    });
    assert_eq!(spawn.map(|spawn| spawn.dimensions), Some(2));
    assert_eq!(
        game.town.route("lane/3,0,100", ("lane", [9.0, 0.0, -4.0])),
        game.town.route("lane/3,0", "lane/9,0")
    );
    game.town.place("ann", ("lane", [1.0, 0.0, 9.0])).unwrap();
    assert_eq!(game.town.drift("ann"), Ok(Some([1.0, 0.0, 0.0])));
    game.town.resync("ann", ("lane", [0.0, 0.0, 9.0])).unwrap();
    game.is("ann", "performing lane 0");
    game.run(json!({"op": "create", "id": "pick", "at": "lane/3,0,7"}));
    assert_eq!(game.town.status("pick").unwrap().exact.unwrap().position, [3.0, 0.0, 0.0]);
}
