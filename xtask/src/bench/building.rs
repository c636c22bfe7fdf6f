//! The rows for building in the city while it is played.

use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use townclock::{Town, script};

use super::crowds::Crowd;
use super::frames::{BUDGET, watch_quarter};
use super::grids::Ground;
use super::table::{self, Reach};
use super::timed;

/// The side of a barn with the open ground round it.
const PLOT: usize = 6;

pub fn run() -> anyhow::Result<()> {
    let ground = Ground::city();
    for (npcs, size, barns) in [(10_000, "10,000", 5), (100_000, "100,000", 1)] {
        let Crowd { mut town, city, first_day, .. } = Crowd::new(&ground, npcs)?;
        watch_quarter(&mut town)?;
        // At this hour most of the city is on its way to lunch.
        town.advance(town.calendar().parse_moment("2 12:20")?)?;
        let plots = free_plots(&city.walkable, &town, 2 * barns)?;
        let (mut calls, mut godot_calls, mut detours) = (Vec::new(), Vec::new(), Vec::new());
        for (index, &plot) in plots.iter().enumerate() {
            while town.prepare(BUDGET) {}
            if index < barns {
                calls.push(patch(&mut town, &format!("barn{index}"), &barn(index, plot))?);
            } else {
                let times = as_godot_writes(barn(index, plot))
                    .map(|(id, content)| patch(&mut town, &format!("{id} {index}"), &content));
                godot_calls.push(times.into_iter().sum::<anyhow::Result<_>>()?);
            }
            detours.push(timed(|| while town.prepare(BUDGET) {}).1);
        }
        let row = |work: &str, time, reach| {
            table::row(&format!("{work}, {size} NPCs"), time, "the first day", first_day, reach);
        };
        row("Adding a building", mean(&calls), Reach::AtMost(0.02));
        row("Adding one as Godot writes it", mean(&godot_calls), Reach::AtMost(0.02));
        row("Rerouting everyone round it, in later frames", mean(&detours), Reach::Listed);
        let job = json!({"source": "work", "blocks": [{"from": "08:00", "to": "17:00", "at": "barn0/hay"}]});
        let edit = json!({"patch": [{"target": "npcs/n500", "set": {"schedules": [job]}}]});
        row("A patch that reads the town again", patch(&mut town, "job", &edit)?, Reach::Listed);
    }
    Ok(())
}

fn patch(town: &mut Town, id: &str, content: &Value) -> anyhow::Result<Duration> {
    town.take_events().for_each(drop);
    let line = json!({"op": "patch", "id": id, "content": content}).to_string();
    let (answer, time) = timed(|| script::run_line(town, &line));
    let failure = answer.context("the line is blank")?.failure;
    ensure!(failure.is_none(), "{failure:?}");
    Ok(time)
}

/// An interior, its door, and walls of four cells by three.
fn barn(index: usize, [x, y]: [usize; 2]) -> Value {
    let id = format!("barn{index}");
    json!({
        "worlds": [{"id": id, "kind": "interior", "grid": {"rows": vec!["........"; 6]}, "places": {"hay": {"spots": [[6, 0], [7, 0]]}}}],
        "portals": [{"from": format!("city/{},{}", x + 2, y + 4), "to": format!("{id}/3,5")}],
        "patch": [{"target": "worlds/city", "cells": {"origin": [x + 1, y + 1], "rows": vec!["####"; 3]}}],
    })
}

/// The same barn as three patches, with a named place for its door and a portal each way.
fn as_godot_writes(mut barn: Value) -> [(&'static str, Value); 3] {
    let (id, door) =
        (barn["worlds"][0]["id"].as_str().unwrap_or_default().to_owned(), barn["portals"][0].take());
    let walls = barn["patch"].take();
    let [x, y] = [0, 1].map(|axis| walls[0]["cells"]["origin"][axis].as_u64().unwrap_or_default());
    let (outside, inside) = (format!("city/{id}"), &door["to"]);
    barn["portals"] = json!([{"from": outside, "to": inside, "one_way": true}, {"from": inside, "to": outside, "one_way": true}]);
    barn["patch"] = json!([{"target": "worlds/city/places", "set": {id: [x + 1, y + 3]}}]);
    [("building", barn), ("cells", json!({"patch": walls})), ("scene", json!({"meta": "its nodes"}))]
}

/// The corners of squares of open ground with no door or market on them, from the middle of the city southwards.
fn free_plots(walkable: &[Vec<bool>], town: &Town, count: usize) -> anyhow::Result<Vec<[usize; 2]>> {
    let mut is_free = walkable.to_vec();
    let stays = (0..400).map(|npc| town.day(&format!("n{npc}"))).collect::<Result<Vec<_>, _>>()?;
    let markets = stays.into_iter().flatten().filter_map(|step| step.place().map(String::from));
    let doors = town.portals(None, None)?.flat_map(|portal| [portal.from, portal.to]);
    for at in markets.chain(doors) {
        if let Some((x, y)) = at.strip_prefix("city/").and_then(|cell| cell.split_once(',')) {
            is_free[y.parse::<usize>()?][x.parse::<usize>()?] = false;
        }
    }
    let side = walkable.len() - PLOT;
    let corners =
        (side / 2..side).step_by(PLOT).flat_map(|y| (0..side).step_by(5 * PLOT).map(move |x| [x, y]));
    let is_open =
        |&[x, y]: &[usize; 2]| is_free[y..y + PLOT].iter().all(|row| !row[x..x + PLOT].contains(&false));
    let plots = Vec::from_iter(corners.filter(is_open).take(count));
    ensure!(plots.len() == count, "the city has no room for barns");
    Ok(plots)
}

fn mean(times: &[Duration]) -> Duration {
    times.iter().sum::<Duration>() / times.len() as u32
}
