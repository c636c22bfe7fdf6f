//! The benchmark city, generated from a seed at any size.
//!
//! A wall cuts the overworld in two, with a main gate and two posterns. Everyone has a home, a workplace, a tavern
//! with seats and a market pitch, each anywhere on the map, and eight blocks a day with jitter. A hundred of them
//! keep shops that make group calls. Another hundred live in a quarter of their own, for an observer to watch.

use std::fmt::Write;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::moving_ai::Cell;

pub const QUARTER: &str = "quarter";
pub const GATE_FACT: &str = "gate_locked";
/// How many live in the quarter, and how many keep shops.
pub const CAST: usize = 100;

const MOST_INTERIORS: usize = 10_000;
const MARKETS: usize = 24;
const QUARTER_SIDE: usize = 40;
const FERRIES: usize = 10;

/// Where the ferries go.
#[derive(Clone, Copy, PartialEq)]
pub enum Ferries {
    /// Each to an island with one of the markets.
    ToIslands,
    /// Between piers anywhere in the city, so that any walk might gain by any of them.
    AcrossTown,
}

/// What a city may have besides.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub ferries: Option<Ferries>,
    /// Workplaces and taverns keep hours, and ferries have departures. Without this they are plain doors.
    pub has_timetables: bool,
    /// Each NPC has a template, which gives her a routine, a tag and a field. Without this she names her routine.
    pub has_templates: bool,
}

pub struct City {
    /// With the wall, and a gap in it for each gate.
    pub walkable: Vec<Vec<bool>>,
    pub json: String,
}

impl City {
    pub fn new(ground: &[Vec<bool>], npcs: usize, extras: Extras) -> City {
        let (mut rng, mut walkable) = (Rng::with_seed(1), ground.to_vec());
        let wall = walkable[0].len() / 2 + 3;
        let open = largest_region(&walkable);
        let gates = [2, 1, 3].map(|quarter| {
            let is_passable =
                |y: &usize| [wall - 1, wall + 1].iter().all(|&x| open.contains(&[x as u32, *y as u32]));
            (walkable.len() * quarter / 4..walkable.len())
                .find(is_passable)
                .expect("the middle of the map is open")
        });
        walkable.iter_mut().for_each(|row| row[wall] = false);
        let rows = rows(&walkable);
        gates.iter().for_each(|&y| walkable[y][wall] = true);
        let mut streets =
            Vec::from_iter(largest_region(&walkable).into_iter().filter(|cell| cell[0] != wall as u32));
        rng.shuffle(&mut streets);
        let mut street = || streets.pop().map(|[x, y]| format!("city/{x},{y}")).expect("the map has room");

        let gate = |y| json!({"from": format!("city/{},{y}", wall - 1), "to": format!("city/{},{y}", wall + 1), "cost": 2});
        let mut portals = Vec::from(gates.map(gate));
        portals[0]["when"] = json!({GATE_FACT: false});
        let mut worlds = vec![json!({"id": "city", "grid": {"rows": rows, "moves": 8}})];
        let interiors = (npcs / 10).min(MOST_INTERIORS);
        let counts =
            [("home", interiors * 80 / 100), ("work", interiors * 14 / 100), ("inn", interiors * 6 / 100)];
        for (kind, count) in counts {
            for index in 0..count {
                // Taverns have a tenth more seats than they have guests on average, so a few are turned away.
                worlds.push(interior(
                    &format!("{kind}{index}"),
                    if kind == "inn" { npcs / count * 11 / 10 } else { 1 },
                ));
                let hours = hours(kind).filter(|_| extras.has_timetables);
                portals.push(json!({"from": street(), "to": format!("{kind}{index}/0,0"), "hours": hours}));
            }
        }
        worlds.push(json!({"id": QUARTER, "grid": {"rows": rows_of_houses(), "moves": 8}}));
        portals.push(json!({"from": street(), "to": format!("{QUARTER}/0,0")}));
        let mut markets = Vec::from_iter((0..MARKETS).map(|_| street()));
        for (index, market) in markets.iter_mut().enumerate().take(extras.ferries.map_or(0, |_| FERRIES)) {
            let mut ferry = json!({"from": market, "to": street()});
            if extras.ferries == Some(Ferries::ToIslands) {
                worlds.push(interior(&format!("isle{index}"), 1));
                (ferry["to"], *market) = (json!(format!("isle{index}/0,0")), format!("isle{index}/in"));
            }
            if extras.has_timetables {
                ferry["departures"] = json!(format!("06:{index:02}-23:00 every 10"));
                ferry["minutes"] = json!(3);
            }
            portals.push(ferry);
        }

        let mut routines = vec![routine("early", 7, None), routine("late", 8, None)];
        routines.extend((0..CAST).map(|shop| routine(&format!("shop{shop}"), 8, Some(shop))));
        let mut resident = routine("resident", 7, None);
        let blocks = resident["blocks"].as_array_mut().into_iter().flatten().flat_map(Value::as_object_mut);
        blocks.for_each(|block| _ = block.remove("reserve"));
        routines.push(resident);

        let template =
            |id: &Value| json!({"id": id, "routine": id, "tags": ["citizen"], "state": {"hearts": 0}});
        let templates =
            routines.iter().filter(|_| extras.has_templates).map(|routine| template(&routine["id"]));
        let key = if extras.has_templates { "template" } else { "routine" };

        let town = json!({"format": 1, "speed": 20, "calendar": {"day_start": "04:00"}, "facts": {GATE_FACT: false},
            "worlds": worlds, "portals": portals, "routines": routines, "templates": Value::from_iter(templates)});
        // A million NPCs as a tree of values would take more memory than the town does.
        let mut json = town.to_string().replacen('{', r#"{"npcs":["#, 1);
        let rest = json.split_off(r#"{"npcs":["#.len());
        for index in 0..npcs {
            let [home, work, inn] = counts.map(|(kind, count)| format!("{kind}{}/in", rng.usize(..count)));
            let mut places = [home, work, inn, markets[rng.usize(..MARKETS)].clone()];
            let routine = match index / CAST {
                0 => {
                    places.fill_with(|| {
                        format!("{QUARTER}/{},{}", rng.usize(..QUARTER_SIDE), rng.usize(..5) * 8)
                    });
                    "resident".into()
                }
                1 => format!("shop{}", index - CAST),
                _ => ["early", "late"][index % 2].into(),
            };
            let [home, work, inn, market] = places;
            let bindings = format!(r#""home":"{home}","work":"{work}","inn":"{inn}","market":"{market}""#);
            let comma = if index + 1 < npcs { "," } else { "]," };
            _ = write!(json, r#"{{"id":"n{index}","{key}":"{routine}","bindings":{{{bindings}}}}}{comma}"#);
        }
        City { walkable, json: json + &rest }
    }
}

/// The first to come find each of them shut, and wait.
fn hours(kind: &str) -> Option<&'static str> {
    match kind {
        "work" => Some("07:30-18:00"),
        "inn" => Some("12:20-15:00, 19:20-01:00"),
        _ => None,
    }
}

/// A room with a pillar, whose one place has so many spots.
fn interior(id: &str, spots: usize) -> Value {
    let width = spots.isqrt().max(6) + 1;
    let mut walkable = vec![vec![true; width]; spots.div_ceil(width) + 4];
    walkable[1][1] = false;
    let spots = Vec::from_iter((0..spots).map(|spot| [spot % width, 4 + spot / width]));
    json!({"id": id, "kind": "interior", "grid": {"rows": rows(&walkable), "moves": 8}, "places": {"in": {"spots": spots}}})
}

fn routine(id: &str, work_hour: u32, shop: Option<usize>) -> Value {
    let times = [(work_hour - 1, "home"), (work_hour, "work"), (12, "inn"), (14, "work")];
    let times = times.into_iter().chain([(17, "market"), (18, "home"), (19, "inn"), (22, "home")]);
    let block = |(hour, place): (u32, &str)| {
        let mut block = json!({"from": format!("{hour:02}:15"), "at": format!("@{place}"), "jitter": 15});
        match (place, shop) {
            ("inn", _) => block["reserve"] = json!("exclusive"),
            ("work", Some(shop)) => {
                let hook = |method| json!({"call": {"group": format!("shop{shop}"), "method": method}});
                (block["on_arrive"], block["on_end"]) = (hook("open"), hook("close"));
            }
            _ => {}
        }
        block
    };
    json!({"id": id, "blocks": Vec::from_iter(times.map(block))})
}

fn rows(walkable: &[Vec<bool>]) -> Vec<String> {
    walkable.iter().map(|row| row.iter().map(|&is_open| if is_open { '.' } else { '#' }).collect()).collect()
}

fn rows_of_houses() -> Vec<String> {
    let row = |y: usize| Vec::from_iter((0..QUARTER_SIDE).map(|x| x % 8 < 3 || y % 8 < 3));
    rows(&Vec::from_iter((0..QUARTER_SIDE).map(row)))
}

fn largest_region(walkable: &[Vec<bool>]) -> std::collections::BTreeSet<Cell> {
    let mut cells = pathfinding::grid::Grid::new(walkable[0].len(), walkable.len());
    for (y, row) in walkable.iter().enumerate() {
        (0..row.len()).filter(|&x| row[x]).for_each(|x| _ = cells.add_vertex((x, y)));
    }
    let regions =
        pathfinding::prelude::connected_components(&Vec::from_iter(&cells), |&cell| cells.neighbours(cell));
    regions
        .into_iter()
        .max_by_key(|region| region.len())
        .into_iter()
        .flatten()
        .map(|(x, y)| [x as u32, y as u32])
        .collect()
}
