//! Times the proof: of a large town, of towns that grow along one axis, and after an edit.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::ensure;
use fastrand::Rng;
use serde_json::{Value, json};
use townclock::{CheckMemory, CheckOptions, Content, Town};

use super::table::{self, Amount, Reach};
use super::{heap, shapes, timed};

const NPCS: usize = 2_400;
const FACTS: usize = 40;
/// The first so many facts each shut a gate.
const GATES: usize = 6;
/// Districts stand in a ring. Each is joined to the next by a gate, and by a long way that never shuts.
const DISTRICTS: usize = GATES;
const SIDE: usize = 64;
const ROUNDS: usize = 3;
const EDITS: u32 = 10;

pub fn run() -> anyhow::Result<()> {
    large_town()?;
    let [few, many] = [20, 100].map(|facts| cost(&shapes::quests(facts)));
    table::row(
        "Check 10 NPCs with a schedule for each of 100 facts",
        many?.0,
        "20 facts",
        few?.0,
        Reach::AtMost(30.0),
    );
    let [few, many] = [50, 500].map(|npcs| cost(&shapes::tavern(npcs).town));
    table::row("Check 500 NPCs who want one place", many?.0, "a tenth as many", few?.0, Reach::AtMost(20.0));
    let (few, many) = (cost(&shapes::errands(100))?, cost(&shapes::errands(1_000))?);
    table::row("Check 1,000 beats that override", many.0, "a tenth as many", few.0, Reach::AtMost(15.0));
    table::row("Peak memory of that check", many.1, "a tenth as many", few.1, Reach::AtMost(15.0));
    [(500, "500"), (2_400, "2,400")].into_iter().try_for_each(|(npcs, size)| one_edit(npcs, size))
}

/// The time and the memory that reading and checking a town take.
fn cost(town: &Value) -> anyhow::Result<(Duration, Amount)> {
    let (text, mut best, mut memory) = (town.to_string(), Duration::MAX, 0);
    for _ in 0..ROUNDS {
        let ((report, time), peak) =
            heap::with_peak(|| timed(|| Content::from_json(&text).map(|content| content.check())));
        ensure!(report?.issues.iter().all(|issue| issue.code != "unproved"), "something is left unproved");
        (best, memory) = (best.min(time), peak);
    }
    Ok((best, Amount::Bytes(memory as f64)))
}

/// Each round moves the start of another NPC's block, as `--watch` would see it.
fn one_edit(npcs: usize, size: &str) -> anyhow::Result<()> {
    let (mut town, mut memory) = (town(npcs), CheckMemory::default());
    let mut check = |town: &Value| {
        let text = town.to_string();
        let (report, time) = timed(|| {
            Content::from_json(&text)
                .map(|content| content.check_with(CheckOptions::new().memory(&mut memory)))
        });
        report.map(|_| time)
    };
    check(&town)?;
    let mut edits = Duration::ZERO;
    for npc in 0..EDITS {
        town["npcs"][npc as usize * 7]["schedules"][1]["blocks"][2]["from"] = "17:30".into();
        edits += check(&town)?;
    }
    let work = format!("Check again after an edit to one of {size} NPCs");
    table::row(&work, edits / EDITS, "the whole check", cost(&town)?.0, Reach::AtMost(0.1));
    Ok(())
}

fn large_town() -> anyhow::Result<()> {
    let text = town(NPCS).to_string();
    let (mut loading, mut proving) = (Duration::MAX, Duration::MAX);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let content = Arc::new(Content::from_json(&text)?);
        let town = Town::new(content.clone())?;
        loading = loading.min(start.elapsed());
        drop(town);
        let start = Instant::now();
        let report = content.check();
        proving = proving.min(start.elapsed());
        ensure!(report.issues.is_empty(), "the town is not proved clean: {}", report.issues[0]);
    }
    let work = "Prove 2,400 NPCs over 112 days, with 40 facts, 6 of them on doors";
    table::row(work, proving, "reading and the first day", loading, Reach::AtMost(20.0));
    Ok(())
}

pub fn town(npcs: usize) -> Value {
    let mut rng = Rng::with_seed(1);
    // Houses of 4 by 4 cells, with streets between them.
    let is_house = |x: usize, y: usize| x % 8 >= 4 && y % 8 >= 4;
    let rows: Vec<String> =
        (0..SIDE).map(|y| (0..SIDE).map(|x| if is_house(x, y) { '#' } else { '.' }).collect()).collect();
    let worlds: Vec<Value> =
        (0..DISTRICTS).map(|index| json!({"id": format!("d{index}"), "grid": {"rows": rows}})).collect();
    let portals = (0..DISTRICTS).flat_map(|index| {
        let way = |y| (format!("d{index}/{},{y}", SIDE - 1), format!("d{}/0,{y}", (index + 1) % DISTRICTS));
        let [gate, road] = [32, 0].map(way);
        [
            json!({"id": format!("gate{index}"), "from": gate.0, "to": gate.1, "when": {format!("f{index}"): false}}),
            json!({"id": format!("road{index}"), "from": road.0, "to": road.1, "cost": 40}),
        ]
    });
    // Everyone has spots of her own, so the town is clean, unless it is larger than `NPCS`.
    let mut free: Vec<Vec<String>> = (0..DISTRICTS)
        .map(|district| {
            let cells =
                (0..SIDE * SIDE).map(|cell| (cell % SIDE, cell / SIDE)).filter(|&(x, y)| !is_house(x, y));
            let mut spots: Vec<String> = cells.map(|(x, y)| format!("d{district}/{x},{y}")).collect();
            rng.shuffle(&mut spots);
            vec![spots; npcs.div_ceil(NPCS)].concat()
        })
        .collect();
    let npcs: Vec<Value> = (0..npcs).map(|index| npc(index, &mut free, &mut rng)).collect();
    let facts: serde_json::Map<_, _> = (0..FACTS).map(|index| (format!("f{index}"), false.into())).collect();
    let fair = json!({"id": "fair", "when": {"season": "fall", "day": 16}, "blocks": [{"from": "10:00", "to": "16:00", "at": "@stall"}]});
    json!({"format": 1, "facts": facts, "worlds": worlds, "portals": portals.collect::<Vec<_>>(), "npcs": npcs, "events": [fair]})
}

/// She works up to two districts away, and has a day for weekends, one for winter and one for a fact.
fn npc(index: usize, free: &mut [Vec<String>], rng: &mut Rng) -> Value {
    let [home, work, inn, park, stall] = [0, 2, 1, 1, 3].map(|reach| {
        let offset = rng.usize(..=2 * reach) + DISTRICTS - reach;
        free[(index + offset) % DISTRICTS].pop()
    });
    let day = |wakes: &str, morning: &str, evening: &str| json!([{"from": wakes, "at": "@home"}, {"from": "09:00", "at": morning}, {"from": "18:00", "at": evening}, {"from": "22:00", "at": "@home"}]);
    let [first, second] = [(); 2].map(|()| format!("f{}", rng.usize(GATES..FACTS)));
    json!({"id": format!("n{index}"), "bindings": {"home": home, "work": work, "inn": inn, "park": park, "stall": stall},
    "schedules": [
        {"source": "work", "when": {"not": {"weekday": ["Sat", "Sun"]}, first: false},
         "blocks": [{"from": "08:30", "to": "17:00", "at": "@work", "timing": "arrive"}]},
        {"when": {"weekday": ["Sat", "Sun"]}, "blocks": day("08:00", "@park", "@inn")},
        {"when": {second: true}, "blocks": day("06:00", "@inn", "@park")},
        {"when": {"season": "winter"}, "blocks": day("06:00", "@home", "@inn")},
        {"blocks": day("06:00", "@park", "@home")}]})
}
