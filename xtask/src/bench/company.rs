//! The rows for a companion, and for the city with escorts, meetings and `where` conditions.

use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use townclock::{Content, State, Town, script};

use super::city::{CAST, City, Extras, QUARTER};
use super::grids::Ground;
use super::table::{self, Reach};
use super::timed;

const FRAMES: usize = 20_000;
/// The best of so many runs counts.
const RUNS: usize = 3;

/// Makes the first of two NPCs depend on the second, given as their indexes.
type Link = fn(&mut Value, [usize; 2]);

pub fn run() -> anyhow::Result<()> {
    let ground = Ground::city();
    for (npcs, size) in [(1_000, "1,000"), (10_000, "10,000")] {
        let city = City::new(&ground.walkable, npcs, Extras::default());
        let plain: Value = serde_json::from_str(&city.json)?;
        let markets = (0..100)
            .map(|npc| plain["npcs"][2 * CAST + npc]["bindings"]["market"].as_str().map(String::from));
        let corners = ["39,0", "0,16", "39,32", "0,0"]
            .iter()
            .cycle()
            .take(100)
            .map(|cell| Some(format!("{QUARTER}/{cell}")));
        for (world, stops) in [("city", markets.collect::<Option<Vec<_>>>()), (QUARTER, corners.collect())] {
            let (ours, route) = companion(&plain, world, &stops.context("an NPC has no market")?)?;
            let work = format!("A `place` that a companion follows in the {world}, among {size} NPCs");
            table::row(&work, ours, "a one-off route there", route, Reach::AtMost(2.0));
        }

        let alone = best_day(&plain)?;
        let links: [(&str, Link); 3] =
            [("are escorts", escort), ("have a meeting", meeting), ("read a `where`", asks)];
        for (what, link) in links {
            let mut town = plain.clone();
            (2 * CAST..npcs - 1).step_by(8).take(npcs / 10).for_each(|npc| link(&mut town, [npc, npc + 1]));
            let work = format!("A day of {size} NPCs, of whom a tenth {what}");
            table::row(&work, best_day(&town)?, "none", alone, Reach::Listed);
        }
    }
    Ok(())
}

fn escort(town: &mut Value, [npc, leader]: [usize; 2]) {
    let block = json!({"from": "00:00", "at": {"with": format!("n{leader}")}});
    town["npcs"][npc]["schedules"] = json!([{"source": "work", "blocks": [block]}]);
}

fn meeting(town: &mut Value, npcs: [usize; 2]) {
    let at = town["npcs"][npcs[0]]["bindings"]["market"].clone();
    let meeting = json!({"id": format!("m{}", npcs[0]), "npcs": npcs.map(|npc| format!("n{npc}")), "at": at,
        "from": "15:00", "to": "15:30", "on_meet": {"call": {"group": "chat", "method": "begin"}}});
    match &mut town["meetings"] {
        Value::Array(all) => all.push(meeting),
        none => *none = json!([meeting]),
    }
}

fn asks(town: &mut Value, [npc, other]: [usize; 2]) {
    let when = json!({"where": {"npc": format!("n{other}"), "at": "@work"}});
    let block = json!({"from": "00:00", "at": "@market"});
    town["npcs"][npc]["schedules"] = json!([{"source": "work", "when": when, "blocks": [block]}]);
}

/// The time to compile and play a day after the first.
fn best_day(town: &Value) -> anyhow::Result<Duration> {
    let (mut town, mut best) = (Town::new(Content::from_json(&town.to_string())?)?, Duration::MAX);
    for _ in 0..RUNS {
        let (played, time) = timed(|| town.advance(town.now().plus_minutes(24 * 60)));
        played?;
        town.take_events().for_each(drop);
        best = best.min(time);
    }
    Ok(best)
}

/// The time of one `place` as the player walks between stops in a world, and of one route that is asked for only once.
fn companion(city: &Value, world: &str, stops: &[String]) -> anyhow::Result<(Duration, Duration)> {
    let mut town = Town::new(Content::from_json(&city.to_string())?)?;

    let mut frames = Vec::new();
    for leg in stops.windows(2) {
        let route = town.route(&leg[0], &leg[1])?.context("no way between two stops")?;
        for pair in route.legs.iter().flat_map(|leg| leg.points.windows(2)) {
            let count = ((pair[1][0] - pair[0][0]).hypot(pair[1][1] - pair[0][1]) * 12.0) as u32;
            let along = |frame| {
                [0, 1].map(|axis| {
                    pair[0][axis] + (pair[1][axis] - pair[0][axis]) * f64::from(frame) / f64::from(count)
                })
            };
            frames.extend((0..count).map(along));
        }
        if frames.len() >= FRAMES {
            break;
        }
    }
    // She has a day to go back to, which each call must lay again.
    let npc = format!("n{}", 2 * CAST);
    for line in [
        json!({"op": "create", "id": "player", "at": stops[0]}),
        json!({"op": "override", "npc": npc, "source": "quest", "at": {"with": "player"}, "timing": "appear", "until": "1 16:00"}),
    ] {
        let failure = script::run_line(&mut town, &line.to_string()).context("no answer")?.failure;
        ensure!(failure.is_none(), "{failure:?}");
    }
    let (mut placing, mut walking) = (Duration::ZERO, 0);
    for &point in &frames[..FRAMES] {
        let (placed, time) = timed(|| town.place("player", (world, point)));
        placed?;
        placing += time;
        town.advance(town.now().plus_millis(300))?;
        walking += usize::from(town.status(&npc)?.state == State::Walking);
    }
    ensure!(walking > FRAMES * 9 / 10, "the companion walked in only {walking} frames");

    let ends = Vec::from_iter(frames.iter().step_by(13).map(|point| (world, point.map(f64::round))));
    let pairs = (0..ends.len()).map(|index| (ends[index], ends[index * 617 % ends.len()]));
    let (found, routing) =
        timed(|| pairs.filter(|&(from, to)| town.route(from, to).is_ok_and(|route| route.is_some())).count());
    ensure!(found > ends.len() / 2, "only {found} routes were found");
    Ok((placing / FRAMES as u32, routing / ends.len() as u32))
}
