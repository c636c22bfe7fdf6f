//! The frames of `cargo xtask bench --only bindings`. An app with no town is timed too, and taken off.

use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_townclock::townclock::Content;
use bevy_townclock::*;
use bevy_transform::prelude::Transform;

const COUNT: u32 = 3600;

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(15_625)));
    app
}

fn with_town(content: &TownAsset) -> App {
    let mut app = app();
    // That makes each frame a game second.
    let clock = TownClock { minutes_per_second: 64.0 / 60.0, prepare: Duration::ZERO, paused: false };
    app.add_plugins(TownclockPlugin).insert_resource(clock);
    let asset = app.world_mut().resource_mut::<Assets<TownAsset>>().add(content.clone());
    app.insert_resource(OpenTown::new_game(asset).start_at("1 08:00"))
        .world_mut()
        .spawn(Level::network("square"));
    app
}

/// The best time of a frame, and the last app.
fn best(make: impl Fn() -> App) -> (f64, App) {
    let run = |_| {
        let mut app = make();
        (0..2).for_each(|_| app.update());
        // The other languages draw true positions.
        app.world_mut()
            .get_resource_mut::<RunningTown>()
            .into_iter()
            .for_each(|mut town| town.space_puppets(false));
        let start = Instant::now();
        (0..COUNT).for_each(|_| app.update());
        ((start.elapsed() / COUNT).as_secs_f64(), app)
    };
    (0..6).map(run).min_by(|one, other| one.0.total_cmp(&other.0)).expect("there are runs")
}

fn main() {
    let content =
        Content::open(std::env::args().nth(1).expect("a town is named")).expect("the town opens").into();
    let ((ours, mut app), (empty, _)) = (best(|| with_town(&content)), best(app));
    let mut puppets = app.world_mut().query::<(&Puppet, &Transform)>();
    let sum: f64 = puppets.iter(app.world()).map(|(_, transform)| f64::from(transform.translation.x)).sum();
    println!("{} {sum}", ours - empty);
}
