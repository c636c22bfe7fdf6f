//! 200 generated NPCs play a week on The Mana World's maps. Every route is shortest, and nobody teleports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, ensure};
use fastrand::Rng;
use serde_json::json;
use townclock::{Content, Coordinates, Moment, Route, State, Town};

use super::mana_maps::{Cell, FlatWorld, STRAIGHT};
use super::{Tally, files, label};

const NPCS: usize = 200;
const PLACES: usize = 300;
const DAYS: u32 = 7;
/// Everyone is looked at this often. Nobody walks a whole cell in that time, so nobody takes two warps.
const GLANCE_MILLIS: i64 = 6_000;
/// In cells a minute. The slowest are often overtaken by their next block.
const SPEEDS: [u32; 4] = [2, 5, 8, 9];
/// For floats, and for lengths being rounded to a millionth a step.
const SLACK: f64 = 1e-4;

pub fn check(shared: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let folder = shared.join("data/tmw");
    let maps = files(&folder, "tmx")?;
    let flat = FlatWorld::read(&maps)?;
    let mut sources = BTreeMap::from([("town.json".to_owned(), town_file(&flat)?.into_bytes())]);
    for path in maps.iter().chain(&files(&folder, "tsx")?) {
        sources.insert(label(&folder, path), std::fs::read(path)?);
    }
    let content = std::sync::Arc::new(Content::read(&sources, "town.json")?);
    tally.record("data/tmw, routes", routes_are_shortest(Town::new(content.clone())?, &flat));
    tally.record("data/tmw, movement", nobody_teleports(Town::new(content)?, &flat));
    Ok(())
}

fn speed_of(npc: usize) -> u32 {
    SPEEDS[npc % SPEEDS.len()]
}

fn town_file(flat: &FlatWorld) -> anyhow::Result<String> {
    let (mut rng, mainland) = (Rng::with_seed(1), flat.mainland());
    ensure!(!mainland.is_empty(), "the maps have no warps");
    let places: Vec<String> =
        (0..PLACES).map(|_| location(flat, mainland[rng.u32(..mainland.len() as u32) as usize])).collect();
    let mut schedule = |id: &str, when: serde_json::Value| {
        let blocks = [0, 6, 9, 13, 17, 21].map(|hour| {
            json!({
                "from": format!("{hour:02}:{:02}", rng.u32(..60)),
                "at": {"one_of": [&places[rng.u32(..PLACES as u32) as usize], &places[rng.u32(..PLACES as u32) as usize]]},
                "timing": if rng.bool() { "depart" } else { "arrive" },
            })
        });
        json!({"id": id, "when": when, "blocks": blocks})
    };
    let npc = |index| {
        let schedules =
            [schedule("weekend", json!({"weekday": ["Sat", "Sun"]})), schedule("usual", json!({"year": 1}))];
        json!({"id": format!("npc{index}"), "speed": speed_of(index), "schedules": schedules})
    };
    let maps = json!({
        "tiled": "maps/*.tmx",
        "moves": 8,
        "blocked": {"layers": ["Collision"]},
        "portals": {"type": "warp", "world": "dest_map", "x": "dest_x", "y": "dest_y"},
    });
    Ok(json!({"format": 1, "maps": [maps], "npcs": (0..NPCS).map(npc).collect::<Vec<_>>()}).to_string())
}

fn location(flat: &FlatWorld, cell: Cell) -> String {
    let (map, x, y) = flat.place(cell);
    format!("{map}/{x},{y}")
}

fn cell_at(flat: &FlatWorld, world: &str, [x, y, _]: [f64; 3]) -> anyhow::Result<Cell> {
    flat.cell(world, x.round() as i64, y.round() as i64)
        .with_context(|| format!("nobody can stand at {world}/{x},{y}"))
}

fn apart(a: [f64; 3], b: [f64; 3]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn routes_are_shortest(mut town: Town, flat: &FlatWorld) -> anyhow::Result<String> {
    let mut by_goal: BTreeMap<Cell, Vec<(String, Route)>> = BTreeMap::new();
    for day in 1..=DAYS {
        town.advance(Moment::start_of_day(day))?;
        for npc in town.npcs() {
            for step in town.day(npc)? {
                ensure!(step.state() != State::Blocked, "{npc} finds no way: {step:?}");
                let Some(route) = step.route() else { continue };
                let last = route.legs.last().and_then(|leg| Some((&leg.world, *leg.points.last()?)));
                let (world, point) = last.context("a route is empty")?;
                let goal = cell_at(flat, world, point)?;
                ensure!(step.place() == Some(&location(flat, goal)), "{npc} ends up elsewhere: {step:?}");
                by_goal.entry(goal).or_default().push((format!("{npc}, {step:?}"), route));
            }
        }
    }
    let (mut count, mut part_way, mut maps) = (0, 0, BTreeSet::new());
    for (&goal, routes) in &by_goal {
        let costs = flat.costs_to(goal);
        for (walk, route) in routes {
            part_way += usize::from(compare(flat, &costs, route).with_context(|| walk.clone())?);
            maps.extend(route.legs.iter().map(|leg| &leg.world));
            count += 1;
        }
    }
    ensure!(
        count >= NPCS * DAYS as usize * 4 && part_way > 0,
        "only {count} walks, {part_way} begun part-way"
    );
    Ok(format!(
        "{count} walks over {} maps cost what Dijkstra says, {part_way} of them begun part-way",
        maps.len()
    ))
}

/// Returns whether the route begins part-way through a step or a warp, which she must finish first.
fn compare(flat: &FlatWorld, costs: &[Option<u64>], route: &Route) -> anyhow::Result<bool> {
    let least = |leg: usize, point: usize| {
        let leg = &route.legs[leg];
        let cost = costs[cell_at(flat, &leg.world, leg.points[point])?].context("Dijkstra finds no way")?;
        anyhow::Ok(cost as f64 / STRAIGHT as f64)
    };
    let segments = route.legs.iter().flat_map(|leg| leg.points.windows(2));
    let drawn = segments.map(|ends| apart(ends[0], ends[1])).sum::<f64>() + (route.legs.len() - 1) as f64;
    let first = &route.legs[0].points;
    let in_step = first[0].iter().any(|axis| axis.fract() != 0.0);
    let crossed = drawn - route.length;
    let in_warp = first.len() == 1 && route.legs.len() > 1 && (10.0 * SLACK..1.0).contains(&crossed);
    let expected = match (in_step, in_warp) {
        (true, _) => apart(first[0], first[1]) + least(0, 1)?,
        (_, true) => 1.0 - crossed + least(1, 0)?,
        _ => least(0, 0)?,
    };
    let slack = if in_warp { 10.0 * SLACK } else { SLACK };
    ensure!(
        (route.cost - expected).abs() <= slack,
        "the cost is {}, but Dijkstra finds {expected}",
        route.cost
    );
    ensure!(in_warp || crossed.abs() <= 10.0 * SLACK, "it is {} long, but drawn {drawn} long", route.length);
    Ok(in_step || in_warp)
}

fn nobody_teleports(mut town: Town, flat: &FlatWorld) -> anyhow::Result<String> {
    let npcs: Vec<String> = (0..NPCS).map(|index| format!("npc{index}")).collect();
    let mut last_seen: Vec<Option<(&str, [f64; 3])>> = vec![None; NPCS];
    let (mut glances, mut warps) = (0u64, 0u64);
    while town.now().day() <= DAYS {
        for (index, npc) in npcs.iter().enumerate() {
            let context = || format!("{npc} at {}", town.calendar().format_moment(town.now()));
            let Coordinates { world, position, .. } = town.status(npc)?.exact.with_context(context)?;
            glances += 1;
            if last_seen[index] == Some((world, position)) {
                continue;
            }
            let (world, ..) = flat.place(cell_at(flat, world, position).with_context(context)?);
            let Some((was_in, was_at)) = last_seen[index].replace((world, position)) else { continue };
            let stride = f64::from(speed_of(index)) * GLANCE_MILLIS as f64 / 60_000.0 + SLACK;
            if was_in == world && apart(was_at, position) <= stride {
                continue;
            }
            let distance = |cell: Cell, world: &str, point: [f64; 3]| match flat.place(cell) {
                (map, x, y) if map == world => apart([x as f64, y as f64, 0.0], point),
                _ => f64::INFINITY,
            };
            let explains = |&(from, to): &(Cell, Cell)| {
                distance(from, was_in, was_at) + distance(to, world, position) <= stride
            };
            ensure!(
                flat.warps.iter().any(explains),
                "{}: from {was_in} {was_at:?} to {world} {position:?}",
                context()
            );
            warps += 1;
        }
        town.advance(town.now().plus_millis(GLANCE_MILLIS))?;
        town.take_events().for_each(drop);
    }
    ensure!(warps > 0, "nobody took a warp");
    Ok(format!("{glances} positions are continuous but for {warps} warps taken"))
}
