//! Scripts played on the plugin's town give the library's hashes, its events as messages, and its puppets as entities.

use std::collections::BTreeMap;
use std::path::Path;

use bevy_math::Vec3;
use bevy_townclock::townclock::tools::protocol::Line;
use bevy_townclock::townclock::{Content, Town};
use bevy_townclock::*;
use bevy_transform::prelude::Transform;

use crate::kit::*;

fn play(folder: &str, script: &str) -> usize {
    let mut right = Town::new(Content::open(folder).unwrap()).unwrap();
    right.report_days(true);
    right.space_puppets(true);
    let (mut app, prefix) = (app(Path::new(folder)), folder.replace('\\', "/") + "/");
    let game = new_game(&app, "town.json");
    next_notice(
        app.insert_resource(game).insert_resource(TownClock { paused: true, ..TownClock::default() }),
    );
    let lines =
        Vec::from_iter(std::fs::read_to_string(script).unwrap().lines().filter_map(Line::parse).flatten());
    for (number, line) in lines.iter().enumerate() {
        let Ok(op) = line.op(right.calendar()) else { continue };
        let events = Vec::from_iter(right.take_events().map(|event| (event.time, event.id, event.kind)));
        let messages =
            take::<TownMessage>(&mut app).into_iter().map(|message| (message.time, message.id, message.kind));
        assert_eq!(Vec::from_iter(messages), events, "{script}, before op {number}");
        // An asset's path begins at the assets' folder.
        let answer = |town: &mut Town| match op.play(town) {
            Ok(fields) => Ok(fields.to_string().replace(&prefix, "")),
            Err(error) => Err((error.kind(), error.to_string().replace(&prefix, ""))),
        };
        assert_eq!(answer(&mut town(&mut app)), answer(&mut right), "{script}, op {number}");
        app.update();

        let mut entities = app.world_mut().query::<(&Puppet, &Transform, &Pose)>();
        let drawn = entities.iter(app.world()).map(|(puppet, transform, pose)| {
            (
                &*puppet.id,
                (
                    &*puppet.world,
                    transform.translation,
                    pose.state,
                    pose.facing,
                    pose.animation.as_deref(),
                    pose.visible,
                ),
            )
        });
        let wanted = right.puppets().map(|puppet| {
            let at = Vec3::from(puppet.drawn_position().map(|axis| axis as f32));
            (puppet.id, (puppet.at.world, at, puppet.state, puppet.facing, puppet.animation, puppet.visible))
        });
        assert_eq!(BTreeMap::from_iter(drawn), BTreeMap::from_iter(wanted), "{script}, op {number}");
    }
    assert_eq!(town(&mut app).hash(), right.hash(), "{script}");
    lines.len()
}

#[test]
#[ignore = "`cargo xtask test bevy` names the scripts"]
fn the_conformance_cases_and_the_recorded_game_agree() {
    let cases = std::env::var("TOWNCLOCK_SCRIPTS").unwrap();
    let played: usize = Vec::from_iter(cases.lines()).chunks(2).map(|case| play(case[0], case[1])).sum();
    assert!(played > 2000, "{played}");
}
