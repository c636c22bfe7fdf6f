//! Millbrook's square, drawn by Bevy. Save any of the town's files while it runs, and the village follows.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_townclock::townclock::{EventKind, State};
use bevy_townclock::{Level, OpenTown, Pose, Puppet, RunningTown, TownClock, TownMessage, TownclockPlugin};

const CELL: f32 = 16.0;
const SIZE: UVec2 = UVec2::new(64, 44);

#[derive(Component)]
struct Caption;

fn main() {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples").into();
    App::new()
        .add_plugins(DefaultPlugins.set(AssetPlugin { file_path: assets, ..default() }))
        .add_plugins(TownclockPlugin)
        .insert_resource(TownClock { minutes_per_second: 2.0, ..default() })
        .add_systems(Startup, setup)
        .add_systems(Update, (dress, tint, draw_ground.run_if(resource_added::<RunningTown>)).chain())
        .add_systems(Update, (keys, caption).run_if(resource_exists::<RunningTown>))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(OpenTown::new_game(assets.load("millbrook/town.json")).start_at("1 07:30"));
    let corner = SIZE.as_vec2() * Vec2::new(-CELL, CELL) / 2.0;
    commands.spawn((Level::flat("town", CELL), Transform::from_xyz(corner.x - 120.0, corner.y, 0.0)));
    commands.spawn((
        Caption,
        Text2d::default(),
        font(16.0),
        Anchor::TOP_LEFT,
        Transform::from_xyz(410.0, 340.0, 0.0),
    ));
    commands.spawn(Camera2d);
}

fn font(size: f32) -> TextFont {
    TextFont::from_font_size(size)
}

/// A real game has its own tile map. This asks the town where one can stand.
fn draw_ground(mut commands: Commands, town: Res<RunningTown>, level: Single<(Entity, &Level)>) {
    let (entity, level) = *level;
    for (x, y) in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| (f64::from(x), f64::from(y)))) {
        let is_open = town.can_stand((level.world(), [x, y]));
        let colour = if is_open { Color::srgb(0.3, 0.45, 0.27) } else { Color::srgb(0.16, 0.2, 0.27) };
        let at = Transform::from_translation(level.to_local([x, y, 0.0]).with_z(-1.0));
        commands.spawn((Sprite::from_color(colour, Vec2::splat(CELL)), at, ChildOf(entity)));
    }
}

fn dress(mut commands: Commands, puppets: Query<(Entity, &Name), Added<Puppet>>) {
    for (entity, name) in &puppets {
        let label = (Text2d::new(name.as_str()), font(14.0), Transform::from_xyz(0.0, CELL, 1.0));
        commands
            .entity(entity)
            .insert(Sprite::from_color(Color::WHITE, Vec2::splat(CELL * 0.7)))
            .with_child(label);
    }
}

fn tint(mut puppets: Query<(&Pose, &mut Sprite), Changed<Pose>>) {
    for (pose, mut sprite) in &mut puppets {
        sprite.color = if pose.state == State::Walking { Color::srgb(1.0, 0.8, 0.2) } else { Color::WHITE };
    }
}

fn keys(keys: Res<ButtonInput<KeyCode>>, mut town: ResMut<RunningTown>) -> Result {
    if keys.just_pressed(KeyCode::Space) {
        let later = town.now().plus_minutes(60);
        town.jump(later)?;
    }
    if keys.just_pressed(KeyCode::KeyS) {
        let is_stormy = town.fact("weather")?.as_text() == Some("storm");
        town.set_fact("weather", if is_stormy { "sun" } else { "storm" })?;
    }
    Ok(())
}

fn caption(
    town: Res<RunningTown>,
    mut messages: MessageReader<TownMessage>,
    mut text: Single<&mut Text2d, With<Caption>>,
    mut latest: Local<Vec<String>>,
) -> Result {
    for message in messages.read() {
        if let EventKind::Block { on, block, .. } = &message.kind {
            latest.insert(0, format!("{} {}: {block}", message.id, on.name()));
            latest.truncate(12);
        }
    }
    let (time, weather) = (town.calendar().format_time(town.now()), town.fact("weather")?);
    let help = "Space: skip an hour\nS: start or end a storm";
    text.0 =
        format!("Day {}, {time:.5}\nWeather: {weather}\n\n{help}\n\n{}", town.now().day(), latest.join("\n"));
    Ok(())
}
