//! NPCs cross Tuxemon's maps and LDtk's levels, and The Mana World's bad warps are reported.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use townclock::{Moment, State, Town};

use super::{Tally, editor_maps, files, label};

pub fn check(shared: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let data = shared.join("data");
    tally.record("data/tmw, bad warps", bad_warps(&data.join("tmw")));
    let tuxemon = files(&data.join("tuxemon"), "tmx")?;
    let read = |more| Ok(Town::new(editor_maps::read("tiled", &tuxemon, tuxemon_conventions(), more)?)?);
    tally.record(
        "data/tuxemon, crossing",
        crosses(read, "spyder_paper_manor/6,6", "spyder_leather_house1/4,7", 6),
    );
    tally.record("data/tuxemon, ledges", read(json!({})).and_then(|town| ledges(&town, read)));
    for path in files(&data.join("ldtk"), "ldtk")? {
        tally.record(&label(shared, &path), ldtk(&path));
    }
    Ok(())
}

fn bad_warps(folder: &Path) -> anyhow::Result<String> {
    let conventions = json!({
        "blocked": {"layers": "Collision"},
        "portals": {"type": "warp", "world": "dest_map", "x": "dest_x", "y": "dest_y"},
    });
    let content = editor_maps::read("tiled", &files(folder, "tmx")?, conventions, json!({}))?;
    let count = |words| {
        content
            .warnings()
            .iter()
            .filter(|issue| issue.code == "dangling-portal" && issue.message.contains(words))
            .count()
    };
    let found = [count("has no world"), count("not walkable"), content.warnings().len()];
    ensure!(found == [16, 1, 17], "expected 16 to missing maps and 1 into a wall: {:#?}", content.warnings());
    Ok("16 lead to missing maps, and 1 into a wall".into())
}

fn tuxemon_conventions() -> Value {
    json!({
        "blocked": {"objects": "collision*"},
        "ledges": {"enter": "enter_from", "exit": "exit_from"},
        "portals": {"type": "event", "if": {"cond*": "is char_at player"},
                    "property": "act*", "pattern": "transition_teleport {world},{x},{y}*"},
    })
}

/// Someone who sets off from one location at 01:00, and back from the other at 13:00.
fn commuter(from: &str, to: &str) -> Value {
    let blocks = json!([{"from": "01:00", "at": to}, {"from": "13:00", "at": from}]);
    json!({"npcs": [{"id": "walker", "speed": 2, "schedules": [{"blocks": blocks}]}]})
}

/// Watches the commuter for a day. Gives the worlds that she is seen in, and the seconds of each walk.
fn commute(mut town: Town, [from, to]: [&str; 2]) -> anyhow::Result<(BTreeSet<String>, [usize; 2])> {
    let (mut worlds, mut seconds) = (BTreeSet::new(), [0, 0]);
    for (half, goal) in [to, from].into_iter().enumerate() {
        for second in 0..12 * 3_600 {
            town.advance(Moment::from_millis((half as i64 * 12 * 3_600 + second) * 1_000))?;
            let status = town.status("walker")?;
            seconds[half] += usize::from(status.state == State::Walking);
            worlds.extend(status.exact.map(|at| at.world.to_string()));
        }
        let status = town.status("walker")?;
        ensure!(
            (status.state, status.place) == (State::Performing, Some(goal)),
            "she never reaches {goal}: {status:?}"
        );
    }
    Ok((worlds, seconds))
}

fn crosses(
    read: impl Fn(Value) -> anyhow::Result<Town>,
    from: &str,
    to: &str,
    at_least: usize,
) -> anyhow::Result<String> {
    let (worlds, _) = commute(read(commuter(from, to))?, [from, to])?;
    ensure!(worlds.len() >= at_least, "she is seen only in {worlds:?}");
    Ok(format!("there and back through {} worlds", worlds.len()))
}

/// Finds the steps of the outdoor maps that cannot be taken back, and has someone take one.
fn ledges(town: &Town, read: impl Fn(Value) -> anyhow::Result<Town>) -> anyhow::Result<String> {
    let is_step = |from: &str, to: &str| {
        town.route(from, to).ok().flatten().is_some_and(|route| route.cost == 1.0 && route.legs.len() == 1)
    };
    let mut drops = Vec::new();
    for map in ["spyder_route1", "spyder_route2", "spyder_citypark"] {
        for (x, y) in (0..40).flat_map(|x| (0..40).map(move |y| (x, y))) {
            let [above, ledge, below] = [y, y + 1, y + 2].map(|y| format!("{map}/{x},{y}"));
            if is_step(&above, &ledge) && is_step(&ledge, &below) && !is_step(&below, &ledge) {
                drops.push([above, below]);
            }
        }
    }
    let has_way_round =
        |[above, below]: &&[String; 2]| town.route(&**below, &**above).is_ok_and(|route| route.is_some());
    let [above, below] = drops.iter().find(has_way_round).context("no ledge has a way round")?;
    let (_, [down, up]) = commute(read(commuter(above, below))?, [above, below])?;
    ensure!(down == 60 && up > down, "the ledge below {above} takes {down} s down and {up} s up");
    Ok(format!("{} drops; the one below {above} takes {down} s down and {up} s round", drops.len()))
}

/// The levels that touch or stand in a row can be reached from the first, and someone walks to the furthest.
fn ldtk(path: &Path) -> anyhow::Result<String> {
    let project: Value = serde_json::from_slice(&std::fs::read(path)?)?;
    let conventions = json!({"blocked": {"values": 1}, "neighbours": true, "portals": {"type": "Teleport*", "target": "destination"}});
    let read = |more| Ok(Town::new(editor_maps::read("ldtk", &[path], conventions.clone(), more)?)?);
    let town: Town = read(json!({}))?;
    let levels = project["levels"].as_array().context("no levels")?;
    let cells = |level: &Value| {
        let [columns, rows] = ["pxWid", "pxHei"].map(|key| level[key].as_u64().unwrap_or(0) / 16);
        let name = level["identifier"].as_str().unwrap_or_default().to_owned();
        (0..columns * rows).map(move |cell| format!("{name}/{},{}", cell % columns, cell / columns))
    };
    let length = |from: &str, to: &str| Some(town.route(from, to).ok()??.length);
    let floor: Vec<String> = cells(&levels[0]).filter(|cell| length(cell, cell).is_some()).collect();
    let start = floor.get(floor.len() / 2).context("the first level has no floor")?;
    let goal = |level| {
        cells(level).find(|cell| cell != start && length(start, cell).and(length(cell, start)).is_some())
    };
    let goals: Vec<String> = levels.iter().filter_map(goal).collect();
    // A level with no neighbour at its depth and no teleport is one that only the game's own code leads to.
    let is_joined = |level: &&Value| {
        let sides =
            level["__neighbours"].as_array().into_iter().flatten().filter_map(|other| other["dir"].as_str());
        sides.into_iter().any(|side| ["n", "s", "e", "w"].contains(&side))
    };
    let joined = levels.iter().filter(is_joined).count();
    ensure!(
        goals.len() >= joined.max(levels.len().min(3)),
        "only {} of {} levels are reached: {goals:?}",
        goals.len(),
        levels.len()
    );
    let furthest =
        goals.iter().max_by_key(|goal| length(start, goal).map(|length| length as u64)).context("no goal")?;
    let walk = crosses(read, start, furthest, levels.len().min(2))?;
    Ok(format!("{} of {} levels reached; {walk}", goals.len(), levels.len()))
}
