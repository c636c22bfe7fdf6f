use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_townclock::*;
use bevy_transform::TransformPlugin;

pub const LANE: &str = r#"{"format": 1, "speed": 1, "include": "npcs/*.json",
  "worlds": [{"id": "lane", "grid": {"rows": [".........", "........."]}, "places": {"home": [0, 1], "well": [8, 1]}}]}"#;
pub const ANN: &str = r#"{"id": "ann", "name": "Ann", "meta": {"hat": "red"}, "schedules": [{"blocks": [
  {"from": "08:00", "at": "lane/well", "on_arrive": {"animation": "draw", "visible": false, "say": "Water!"}},
  {"from": "20:00", "at": "lane/home", "on_start": {"visible": true}}]}]}"#;

/// Each of its frames lasts a tenth of a second.
pub fn app(assets: &Path) -> App {
    let (mut app, file_path) = (App::new(), assets.display().to_string());
    // With no `file_watcher`, only the plugin's own look at folders reloads by itself.
    let watch_for_changes_override = Some(assets.ends_with("watched"));
    let assets = AssetPlugin { file_path, watch_for_changes_override, ..AssetPlugin::default() };
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, assets, TownclockPlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    app
}

/// Each test must use a name of its own.
pub fn lane_files(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(folder.join("lane/npcs")).unwrap();
    std::fs::write(folder.join("lane/town.json"), LANE).unwrap();
    std::fs::write(folder.join("lane/npcs/ann.json"), ANN).unwrap();
    folder
}

pub fn new_game(app: &App, path: &str) -> OpenTown {
    OpenTown::new_game(app.world().resource::<AssetServer>().load(path.to_owned()))
}

/// The lane at 08:00, as Ann sets off, with no level yet.
pub fn lane(name: &str) -> (App, PathBuf) {
    let folder = lane_files(name);
    let mut app = app(&folder);
    let game = new_game(&app, "lane/town.json").start_at("1 08:00");
    assert!(matches!(next_notice(app.insert_resource(game)), TownNotice::Opened(_)));
    (app, folder)
}

pub fn take<M: Message>(app: &mut App) -> Vec<M> {
    app.world_mut().resource_mut::<Messages<M>>().drain().collect()
}

pub fn next_notice(app: &mut App) -> TownNotice {
    for _ in 0..20_000 {
        app.update();
        if let Some(notice) = take(app).pop() {
            return notice;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("no notice came");
}

#[track_caller]
pub fn assert_fails(app: &mut App, cause: &str) {
    let notice = next_notice(app);
    assert!(matches!(&notice, TownNotice::Failed(told) if told.contains(cause)), "{notice:?}");
    (0..3).for_each(|_| app.update());
    assert_eq!(take::<TownNotice>(app), []);
}

pub fn town(app: &mut App) -> Mut<'_, RunningTown> {
    app.world_mut().resource_mut()
}

pub fn puppet<'a>(app: &'a App, id: &str) -> Option<EntityRef<'a>> {
    app.world().resource::<Puppets>().get(id).map(|entity| app.world().entity(entity))
}

pub fn puppet_count(app: &mut App) -> usize {
    app.world_mut().query::<&Puppet>().iter(app.world()).count()
}
