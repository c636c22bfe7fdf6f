//! The town as an asset.

use std::fs;

use bevy_app::App;
use bevy_asset::AssetServer;
use bevy_ecs::prelude::*;
use bevy_townclock::*;

use crate::kit::*;

fn reload(app: &mut App) -> &mut App {
    app.world().resource::<AssetServer>().reload("lane/town.json");
    app
}

#[test]
fn a_reload_plays_on_in_the_changed_files_and_a_broken_one_changes_nothing() {
    let (mut app, folder) = lane("reloaded");
    app.world_mut().spawn(Level::flat("lane", 10.0));
    (0..30).for_each(|_| app.update());
    app.world_mut().resource_mut::<TownClock>().paused = true;
    let (now, hash) = (town(&mut app).now(), town(&mut app).hash());

    fs::write(folder.join("lane/npcs/ann.json"), ANN.replace("lane/well", "lane/wel")).unwrap();
    assert_fails(reload(&mut app), "lane/npcs/ann.json:2");
    assert_eq!((town(&mut app).hash(), puppet_count(&mut app)), (hash, 1));

    fs::write(folder.join("lane/npcs/ann.json"), ANN.replace("Ann", "Anna")).unwrap();
    fs::write(folder.join("lane/npcs/bo.json"), ANN.replace("ann", "bo")).unwrap();
    assert!(matches!(next_notice(reload(&mut app)), TownNotice::Reloaded(report) if report.content_changed));
    assert_eq!((town(&mut app).now(), puppet_count(&mut app)), (now, 2));
    assert_eq!(puppet(&app, "ann").unwrap().get::<Name>().unwrap().as_str(), "Anna");
}

#[test]
fn a_town_with_errors_opens_once_it_is_mended() {
    let folder = lane_files("mended");
    fs::write(folder.join("lane/town.json"), LANE.replace("npcs/*.json", "../../outside.json")).unwrap();
    let mut app = app(&folder);
    let game = new_game(&app, "lane/town.json");
    assert_fails(app.insert_resource(game), "outside the game's assets");
    fs::write(folder.join("lane/town.json"), LANE).unwrap();
    assert!(matches!(next_notice(reload(&mut app)), TownNotice::Opened(_)));
    assert_eq!(Vec::from_iter(town(&mut app).npcs()), ["ann"]);
}

#[test]
fn a_file_that_comes_or_goes_is_noticed() {
    let (mut app, folder) = lane("watched");
    let mut await_npcs = |wanted: &[&str]| {
        while !town(&mut app).npcs().eq(wanted.iter().copied()) {
            next_notice(&mut app);
        }
    };
    fs::write(folder.join("lane/npcs/bo.json"), ANN.replace("ann", "bo")).unwrap();
    await_npcs(&["ann", "bo"]);
    fs::remove_file(folder.join("lane/npcs/ann.json")).unwrap();
    await_npcs(&["bo"]);

    fs::write(folder.join("lane/town.json"), LANE.replace("npcs/*.json", "cy.json")).unwrap();
    while !matches!(next_notice(reload(&mut app)), TownNotice::Failed(_)) {}
    fs::write(folder.join("lane/cy.json"), ANN.replace("ann", "cy")).unwrap();
    while !town(&mut app).npcs().eq(["cy"]) {
        next_notice(&mut app);
    }
}

#[test]
fn a_wrong_request_is_told_and_the_running_town_goes_on() {
    let (mut app, _) = lane("requests");
    let asset = app.world().resource::<AssetServer>().load("lane/town.json");
    for (request, cause) in [
        (new_game(&app, "lane/twon.json"), "twon.json"),
        (OpenTown::new_game(asset.clone()).start_at("noonish"), "noonish"),
        (OpenTown::from_save(asset, b"no save".into()), "cannot be started"),
    ] {
        assert_fails(app.insert_resource(request), cause);
    }
    assert!(town(&mut app).status("ann").is_ok());
}

#[test]
fn a_save_opens_under_the_levels_that_are_there() {
    let (mut app, _) = lane("saved");
    app.world_mut().spawn(Level::flat("lane", 10.0));
    let (save, hash) = (town(&mut app).save(), town(&mut app).hash());
    (0..30).for_each(|_| app.update());
    let asset = app.world().resource::<AssetServer>().load("lane/town.json");
    assert!(matches!(
        next_notice(app.insert_resource(OpenTown::from_save(asset, save))),
        TownNotice::Opened(_)
    ));
    assert_eq!((town(&mut app).hash(), puppet_count(&mut app)), (hash, 1));
}

#[test]
fn a_town_loads_with_the_mods_in_its_settings() {
    let folder = lane_files("modded");
    std::fs::create_dir(folder.join("hut")).unwrap();
    std::fs::write(
        folder.join("hut/mod.json"),
        r#"{"id": "hut", "worlds": [{"id": "hut", "places": ["cot"]}]}"#,
    )
    .unwrap();
    let mut app = app(&folder);
    let with_mods = |settings: &mut TownSettings| settings.mods = vec!["hut".into()];
    let town =
        app.world().resource::<AssetServer>().load_builder().with_settings(with_mods).load("lane/town.json");
    assert!(matches!(next_notice(app.insert_resource(OpenTown::new_game(town))), TownNotice::Opened(_)));
    assert!(app.world().resource::<RunningTown>().content().worlds().eq(["lane", "hut"]));
}
