//! Levels, their puppets, and the clock.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_townclock::townclock::{EventKind, State};
use bevy_townclock::*;
use bevy_transform::prelude::Transform;

use crate::kit::*;

fn play(app: &mut App, frames: usize) -> Vec<TownMessage> {
    let frame = |_| {
        app.update();
        take::<TownMessage>(app)
    };
    (0..frames).flat_map(frame).collect()
}

fn ann_at(app: &App) -> Vec3 {
    puppet(app, "ann").unwrap().get::<Transform>().unwrap().translation
}

#[test]
fn a_puppet_follows_her_walk_under_her_level_and_keeps_the_depth_that_the_game_gives_her() {
    let (mut app, _) = lane("follows");
    let level = app.world_mut().spawn(Level::flat("lane", 10.0)).id();
    play(&mut app, 1);
    let ann = puppet(&app, "ann").unwrap();
    assert_eq!((ann.get::<ChildOf>().unwrap().parent(), ann.get::<Name>().unwrap().as_str()), (level, "Ann"));
    assert_eq!(ann.get::<Puppet>().unwrap().meta.as_deref(), Some(r#"{"hat":"red"}"#));
    let ann = ann.id();
    app.world_mut().get_mut::<Transform>(ann).unwrap().translation.z = 7.0;

    play(&mut app, 19);
    assert!(ann_at(&app).abs_diff_eq(Vec3::new(25.0, -15.0, 7.0), 0.01), "{}", ann_at(&app));
    let pose = app.world().get::<Pose>(ann).unwrap();
    assert_eq!((pose.state, pose.heading), (State::Walking, Vec3::X));

    let said = play(&mut app, 70).into_iter().find_map(|message| match message.kind {
        EventKind::Hook(hook) => Some((message.puppet, hook.say?.to_string())),
        _ => None,
    });
    assert_eq!(said, Some((Some(ann), "Water!".into())));
    let pose = app.world().get::<Pose>(ann).unwrap();
    assert_eq!((pose.animation.as_deref(), pose.visible), (Some("draw"), false));
    #[cfg(feature = "visibility")]
    assert_eq!(app.world().get(ann), Some(&bevy_camera::visibility::Visibility::Hidden));

    let changes = |app: &App| app.world().entity(ann).get_ref::<Transform>().unwrap().last_changed();
    let before = changes(&app);
    play(&mut app, 5);
    assert_eq!(changes(&app), before);
}

#[test]
fn each_kind_of_level_maps_positions_both_ways() {
    for (level, local) in [
        (Level::flat("a", 10.0), Vec3::new(25.0, -15.0, 0.0)),
        (Level::ground("a", 2.0), Vec3::new(5.0, 0.0, 3.0)),
        (Level::isometric("a", 64.0, 32.0), Vec3::new(32.0, -64.0, 0.0)),
        (Level::network("a"), Vec3::new(2.0, 1.0, 0.0)),
    ] {
        assert_eq!(level.to_local([2.0, 1.0, 0.0]), local);
        assert!(
            Vec3::from(level.to_town(local).map(|axis| axis as f32))
                .abs_diff_eq(Vec3::new(2.0, 1.0, 0.0), 1e-5)
        );
    }
}

#[test]
fn puppets_go_with_their_level_and_come_with_the_next_in_the_same_frame() {
    let (mut app, _) = lane("scenes");
    let first = app.world_mut().spawn(Level::flat("lane", 10.0)).id();
    play(&mut app, 1);
    app.world_mut().despawn(first);
    let second = app.world_mut().spawn(Level::ground("lane", 1.0)).id();
    let kinds = Vec::from_iter(play(&mut app, 1).iter().map(|message| message.kind.name()));
    assert_eq!((kinds, puppet_count(&mut app)), (vec!["despawn", "spawn"], 1));
    assert_eq!(
        (puppet(&app, "ann").unwrap().get::<ChildOf>().unwrap().parent(), ann_at(&app).z),
        (second, 1.5)
    );

    app.world_mut().entity_mut(second).remove::<Level>();
    play(&mut app, 1);
    assert_eq!((puppet_count(&mut app), town(&mut app).puppets().count()), (0, 0));
}

#[test]
fn puppets_go_when_the_town_does() {
    let (mut app, _) = lane("ended");
    app.world_mut().spawn(Level::flat("lane", 10.0));
    play(&mut app, 1);
    assert_eq!(puppet_count(&mut app), 1);
    app.world_mut().remove_resource::<RunningTown>();
    play(&mut app, 1);
    assert_eq!(puppet_count(&mut app), 0);
}

#[test]
fn a_level_around_the_player_has_only_those_who_are_near() {
    let (mut app, _) = lane("around");
    app.world_mut().resource_mut::<TownClock>().paused = true;
    let player = app.world_mut().spawn(Transform::from_xyz(1085.0, -15.0, 3.0)).id();
    app.world_mut()
        .spawn((Level::flat("lane", 10.0).around(player, 2.0), Transform::from_xyz(1000.0, 0.0, 0.0)));
    play(&mut app, 2);
    assert_eq!(puppet_count(&mut app), 0);
    app.world_mut().get_mut::<Transform>(player).unwrap().translation.x = 1020.0;
    play(&mut app, 2);
    assert_eq!(puppet_count(&mut app), 1);
}

#[test]
fn the_clock_loses_no_fraction_of_a_millisecond() {
    let (mut app, _) = lane("slow");
    let start = town(&mut app).now();
    app.world_mut().resource_mut::<TownClock>().minutes_per_second = 0.000_25;
    play(&mut app, 101);
    assert_eq!(town(&mut app).now().millis() - start.millis(), 151);
}

#[test]
fn a_wrong_level_or_speed_is_told_once_and_the_town_goes_on() {
    let (mut app, _) = lane("wrong");
    app.world_mut().spawn(Level::flat("lame", 10.0));
    assert_fails(&mut app, "did you mean `lane`");
    for speed in [-1.0, f64::NAN, 1e300] {
        app.insert_resource(TownClock { minutes_per_second: speed, ..TownClock::default() });
        assert_fails(&mut app, "has been paused");
    }
    let before = town(&mut app).now();
    play(app.insert_resource(TownClock::default()), 1);
    assert_eq!(town(&mut app).now(), before.plus_millis(6000));
}

#[test]
fn staggered_levels_and_flat_meshes_convert_positions_both_ways() {
    let staggered = |stagger| Level::staggered("hive", bevy_math::Vec2::new(20.0, 15.0), stagger);
    for (level, position, local) in [
        (staggered(Stagger::OddRows), [1.0, 1.0, 0.0], [30.0, -15.0]),
        (staggered(Stagger::EvenRows), [1.0, 0.5, 0.0], [25.0, -7.5]),
        (staggered(Stagger::OddColumns), [-1.0, 2.0, 0.0], [-20.0, -37.5]),
        (Level::flat_mesh("park", 16.0), [1.5, 1.0, 0.0], [24.0, -16.0]),
    ] {
        assert_eq!(level.to_local(position).truncate().to_array(), local);
        let back = level.to_town(level.to_local(position));
        assert!((0..3).all(|axis| (back[axis] - position[axis]).abs() < 1e-4), "{back:?}");
    }
}
