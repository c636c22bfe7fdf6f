//! The rows for reading a town with many mods, and for the memory of templates.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::ensure;
use serde_json::{Value, json};
use townclock::{Content, Town};

use super::table::{self, Amount::Bytes, Reach};
use super::{bytes_in_use, timed};

/// The two readings take turns, and the best of so many runs of each counts.
const RUNS: usize = 9;
/// How many NPCs the town has for each mod, and how many each mod brings.
const NPCS: usize = 3;

pub fn run() -> anyhow::Result<()> {
    for (count, size) in [(100, "100"), (1_000, "1,000")] {
        let (files, folders) = (files(count), Vec::from_iter((0..count).map(|index| format!("mod{index}"))));
        let (mut best, mut hashes) = ([Duration::MAX; 2], [0; 2]);
        for way in (0..2).cycle().take(2 * RUNS) {
            let (content, time) = timed(|| match way {
                0 => Content::read_with_mods(&files, "town.json", &folders),
                _ => Content::read(&files, "whole.json"),
            });
            (best[way], hashes[way]) = (best[way].min(time), Town::new(content?)?.hash());
        }
        ensure!(hashes[0] == hashes[1], "the mods give another town");
        table::row(
            &format!("Read a town with {size} mods"),
            best[0],
            "the same as one file",
            best[1],
            Reach::AtMost(1.5),
        );
    }
    let [large, small] = [template_bytes(50)?, template_bytes(1)?].map(Bytes);
    let work = "Content of 1,000,000 NPCs, of ten templates with 50 schedules each";
    table::row(work, large, "with one each", small, Reach::AtMost(1.01));
    Ok(())
}

fn schedule(id: &str, day: usize, at: &str) -> Value {
    let block = |hour| json!({"id": format!("b{hour}"), "from": format!("{hour}:00"), "at": if hour % 4 == 0 { at } else { "town/well" }});
    json!({"id": id, "when": (day > 0).then(|| json!({"day": day})), "blocks": Vec::from_iter((6..22).step_by(2).map(block))})
}

/// `town.json` with its mods, and `whole.json`, which is the same town. Each mod brings a house and its people, gives a
/// villager a schedule, changes one of her blocks, and adds a place and a wall to the town's map.
fn files(mods: usize) -> BTreeMap<String, Vec<u8>> {
    let npc = |id: String, at: &str| json!({"id": id, "schedules": [schedule("wet", 3, at), schedule("usual", 0, at)]});
    let mut rows = vec![".".repeat(100); mods / 10 + 1];
    let town = json!({"format": 1, "portals": [],
        "worlds": [{"id": "town", "grid": {"rows": rows}, "places": {"well": [0, 0]}}],
        "npcs": Vec::from_iter((0..mods * NPCS).map(|index| npc(format!("n{index}"), "town/9,0")))});
    let (mut files, mut whole) = (BTreeMap::from([("town.json".to_owned(), town.clone())]), town);
    for index in 0..mods {
        let (id, [x, y]) = (format!("mod{index}"), [index % 10 * 10, index / 10 + 1]);
        let (bed, villager) = (format!("{id}/bed"), index * NPCS);
        let (visit, target) = (schedule("visit", 7, &bed), format!("npcs/n{villager}/schedules"));
        let body = json!({"id": id,
            "worlds": [{"id": id, "grid": {"rows": vec!["........"; 6]}, "places": {"bed": [7, 5]}}],
            "portals": [{"from": format!("town/{id}"), "to": format!("{id}/0,0")}],
            "npcs": Vec::from_iter((0..NPCS).map(|number| npc(format!("{id}-{number}"), &bed))),
            "patch": [
                {"target": target, "add": visit},
                {"target": format!("{target}/usual/blocks/b12"), "set": {"at": bed}},
                {"target": "worlds/town/places", "set": {&id: [x, y]}},
                {"target": "worlds/town", "cells": {"origin": [x + 1, y], "rows": ["##"]}}]});
        for section in ["worlds", "portals", "npcs"] {
            let added = body[section].as_array().into_iter().flatten();
            whole[section] =
                whole[section].take().as_array().into_iter().flatten().chain(added).cloned().collect();
        }
        let schedules = &mut whole["npcs"][villager]["schedules"];
        schedules[1]["blocks"][3]["at"] = json!(bed);
        *schedules = json!([visit, schedules[0], schedules[1]]);
        whole["worlds"][0]["places"][&id] = json!([x, y]);
        rows[y].replace_range(x + 1..x + 3, "##");
        files.insert(format!("{id}/mod.json"), body);
    }
    whole["worlds"][0]["grid"]["rows"] = json!(rows);
    files.insert("whole.json".into(), whole);
    files.into_iter().map(|(path, json)| (path, json.to_string().into_bytes())).collect()
}

/// Each NPC has a binding and a field of her own.
fn template_bytes(schedules: usize) -> anyhow::Result<f64> {
    let days =
        Vec::from_iter((0..schedules).rev().map(|day| schedule(&format!("s{day}"), day % 29, "@home")));
    let templates =
        (0..10).map(|index| json!({"id": format!("t{index}"), "state": {"hearts": 0}, "schedules": days}));
    let npc = |index: usize| {
        format!(
            r#"{{"id":"n{index}","template":"t{}","state":{{"hearts":1}},"bindings":{{"home":"town/well"}}}}"#,
            index % 10
        )
    };
    let json = format!(
        r#"{{"format":1,"worlds":[{{"id":"town","places":["well"]}}],"templates":{},"npcs":[{}]}}"#,
        Value::from_iter(templates),
        Vec::from_iter((0..1_000_000).map(npc)).join(",")
    );
    let before = bytes_in_use();
    let content = Content::from_json(&json)?;
    let bytes = bytes_in_use() - before;
    drop(content);
    Ok(bytes as f64)
}
