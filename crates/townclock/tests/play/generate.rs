//! Random towns that use every feature, and random inputs for them.

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::Town;

use crate::kit::content;

pub const SOURCES: [&str; 5] = ["story", "quest", "calendar", "work", "routine"];
const NPCS: usize = 6;
const SIDE: usize = 9;
const FLAGS: [&str; 3] = ["a", "b", "c"];

pub struct Sample {
    pub json: Value,
    /// Locations where one can stand.
    pub spots: Vec<String>,
    /// Its inputs include patches.
    pub builds: bool,
    pub has_company: bool,
}

pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

pub fn clock(minute: u32) -> String {
    format!("{:02}:{:02}", minute / 60 % 24, minute % 60)
}

/// Up to `most` stretches round the clock that do not overlap, as minutes of start and end.
pub fn stretches(rng: &mut Rng, most: usize) -> Vec<(u32, u32)> {
    let mut starts: Vec<u32> = (0..rng.usize(1..=most)).map(|_| rng.u32(..144) * 10).collect();
    starts.extend(rng.bool().then(|| (starts[0] + 10) % 1_440));
    starts.sort();
    starts.dedup();
    let ends = starts.iter().skip(1).copied().chain([starts[0] + 1_435]);
    starts
        .iter()
        .zip(ends)
        .map(|(&from, next)| (from, if rng.u8(..3) == 0 { rng.u32(from + 1..=next) } else { next }))
        .collect()
}

impl Sample {
    /// With `leaps`, blocks may `appear` or be `nowhere`.
    pub fn new(rng: &mut Rng, leaps: bool) -> Self {
        let mut sample = Self { json: Value::Null, spots: Vec::new(), builds: false, has_company: false };
        let worlds =
            [sample.grid(rng, "green", 8), sample.grid(rng, "hall", 4), sample.network(rng), sample.loft()];
        let sites: Vec<&String> = sample.spots.iter().filter(|spot| !spot.contains('.')).collect();
        let mut ends: Vec<_> = ["hall/", "mine/", "loft/"]
            .map(|world| (sites[0], *sites.iter().find(|site| site.starts_with(world)).unwrap()))
            .into();
        ends.extend(
            (0..5)
                .map(|_| (*pick(rng, &sites), *pick(rng, &sites)))
                .filter(|(from, to)| from != to && !to.ends_with("bench") && !from.ends_with("bench")),
        );
        let portals: Vec<_> = (0..).zip(ends).map(|(index, (from, to))| {
            let when = pick(rng, &[Value::Null, Value::Null, json!({"a": false}), json!({"tag": "keyed"}), json!({"weekday": ["Mon", "Wed"]}), json!({"self.mood": 0})]).clone();
            json!({"id": format!("p{index}"), "from": from, "to": to, "cost": rng.u8(1..6), "one_way": index > 2 && rng.bool(), "when": when})
        }).collect();
        let npcs: Vec<_> = (0..NPCS).map(|index| sample.npc(rng, index, leaps)).collect();
        sample.json = json!({
            "format": 1, "seed": rng.u32(..), "speed": pick(rng, &[0.13, 0.5, 3.0]),
            "calendar": {"day_start": pick(rng, &["00:00", "06:00"])},
            "facts": {"a": false, "b": false, "c": false},
            "worlds": worlds, "portals": portals, "npcs": npcs,
            "routines": [{"id": "idler", "blocks": sample.blocks(rng, leaps)}],
            "events": [{"id": "fair", "when": {"any": [{"chance": 0.3}, {"c": true}]}, "who": {"tag": "keyed"}, "blocks": sample.blocks(rng, leaps)}],
            "story": [
                {"id": "dusk", "repeat": true, "when": {"time": {">=": "19:00"}, "b": true}, "until": {"time": "23:00"}, "set": {"a": true},
                 "overrides": [{"npc": "n0", "at": sample.spot(rng), "minutes": 300}], "call": {"group": "bell", "method": "ring"}},
                {"id": "news", "when": {"npc.n1.mood": 2}, "days": 2, "set": {"npc.n2.mood": 1},
                 "overrides": [{"npc": "n0", "at": sample.spot(rng)}], "call": {"group": "bell", "method": "hang", "once": false}},
            ],
            "entities": [{"id": "box", "at": sample.spot(rng)}, {"id": "key", "in": "n0"}],
        });
        sample
    }

    /// As [`new`](Self::new), but every other town keeps time too, every other has ground of other kinds, and in
    /// every other NPCs depend on each other.
    pub fn any(rng: &mut Rng, leaps: bool) -> Self {
        let mut sample = Self::new(rng, leaps);
        if rng.bool() {
            sample.keep_time(rng, leaps);
        }
        let mut own = Rng::with_seed(rng.get_seed());
        if own.bool() {
            sample.vary_ground(&mut own);
        }
        if own.bool() {
            sample.keep_company(&mut own);
        }
        sample
    }

    /// Makes the green a mesh of its rows, with a link, and may give the hall other cells. Each gets a chair above its top row.
    fn vary_ground(&mut self, rng: &mut Rng) {
        let rename = |text: &str| text.replace("6.25,0.125", "chair");
        self.json = serde_json::from_str(&rename(&self.json.to_string())).unwrap();
        self.spots.iter_mut().for_each(|spot| *spot = rename(spot));
        let [green, hall, ..] = &mut self.json["worlds"].as_array_mut().unwrap()[..] else { unreachable!() };
        let (grid, mut vertices) = (green.as_object_mut().unwrap().remove("grid").unwrap(), Vec::new());
        for (y, row) in (0..).zip(grid["rows"].as_array().unwrap()) {
            let mut x = 0;
            for run in row.as_str().unwrap().as_bytes().chunk_by(|a, b| a == b && rng.u8(..3) > 0) {
                let end = x + run.len() as i32;
                let corners = [[x, y], [end, y], [end, y + 1], [x, y + 1]]
                    .map(|corner| corner.map(|axis| f64::from(axis) - 0.5));
                vertices.extend(corners.into_iter().filter(|_| run[0] != b'#'));
                x = end;
            }
        }
        let polygons = Vec::from_iter(
            (0..vertices.len()).step_by(4).map(|first| [first, first + 1, first + 2, first + 3]),
        );
        let link = json!({"from": [0, 0], "to": [rng.usize(3..SIDE), 0.25], "one_way": rng.bool(), "cost": pick(rng, &[0.5, 1.0, 2.0])});
        green["mesh"] =
            json!({"vertices": vertices, "polygons": polygons, "links": &[link][..rng.usize(..2)]});
        hall["grid"]["rows"].as_array_mut().unwrap().insert(0, json!("#"));
        hall["grid"]["origin"] = json!([0, -1]);
        if rng.u8(..3) > 0 {
            let shape = *pick(rng, &["hexagon", "diamond"]);
            (hall["grid"]["shape"], hall["grid"]["moves"]) =
                (json!(shape), json!((shape == "diamond").then_some(8)));
            hall["grid"]["layout"] = json!(pick(rng, &["odd", "even", "diamond_down"]));
        }
        [green, hall]
            .into_iter()
            .for_each(|world| world["places"]["chair"] = json!({"at": [4, -1], "solid": true}));
    }

    /// Adds hours, ferries, walls and `after` blocks.
    fn keep_time(&mut self, rng: &mut Rng, leaps: bool) {
        let whens = [
            Value::Null,
            Value::Null,
            json!({"b": false}),
            json!({"tag": "keyed"}),
            json!({"weekday": ["Mon", "Tue", "Fri"]}),
            json!({"self.mood": 0}),
            json!({"chance": 0.7}),
        ];
        for portal in self.json["portals"].as_array_mut().unwrap() {
            if rng.u8(..3) == 0 {
                let times = stretches(rng, 3).into_iter();
                portal["hours"] = times
                    .map(
                        |(from, to)| json!({"from": clock(from), "to": clock(to), "when": pick(rng, &whens)}),
                    )
                    .collect();
                portal["locks_in"] = json!(rng.u8(..4) == 0);
            } else if rng.u8(..3) == 0 {
                let from = rng.u32(..1_440);
                portal["departures"] = json!({"from": clock(from), "to": clock(from + rng.u32(300..1_400)), "every": pick(rng, &[25, 60, 300])});
            }
            if rng.u8(..4) == 0 {
                portal["minutes"] = json!(pick(rng, &[5, 7, 90]));
            }
        }
        let (x, y) = (rng.usize(..SIDE), rng.usize(..3));
        self.json["worlds"][0]["walls"] = json!([{"box": [x, 0, x, y], "when": pick(rng, &[json!({"c": true}), json!({"weekday": "Tue"}), json!({"story": "news"})])}]);
        self.json["calendar"]["reset_at_rollover"] = json!(leaps && rng.u8(..3) == 0);
        let text = self.json.to_string();
        let timing = |part: &str| format!(r#""timing":"{}"{part}"#, pick(rng, &["depart", "after"]));
        let mut parts = text.split(r#""timing":"depart""#);
        self.json =
            serde_json::from_str(&(parts.next().unwrap().to_owned() + &String::from_iter(parts.map(timing))))
                .unwrap();
    }

    /// Where a position is drawn, by the manual's table of layouts.
    pub fn drawn(&self, world: &str, position @ [x, y, _]: [f64; 3]) -> [f64; 3] {
        let (grid, odd) = (&self.json["worlds"][1]["grid"], (y - 2.0 * (y / 2.0).round()).abs());
        let [across, down] = match grid["layout"].as_str().filter(|_| world == "hall") {
            None => return position,
            Some("odd") => [2.0 * x + odd, y],
            Some("even") => [2.0 * x - odd, y],
            Some(_) => [x - y, x + y],
        };
        let spacing = if grid["shape"] == "hexagon" { [0.25, 0.75] } else { [0.5, 0.5] }.map(f64::sqrt);
        [across * spacing[0], down * spacing[1], 0.0]
    }

    pub fn town(&self) -> Town {
        Town::new(content(&self.json)).unwrap()
    }

    fn spot(&self, rng: &mut Rng) -> String {
        pick(rng, &self.spots).clone()
    }

    fn grid(&mut self, rng: &mut Rng, id: &str, moves: u8) -> Value {
        let letters: &[char] =
            if rng.bool() { &['.', '.', '.', '.', '.', '#'] } else { &['.', '.', '.', ',', ',', '#'] };
        let rows: Vec<String> = (0..SIDE)
            .map(|y| (0..SIDE).map(|_| if y == 0 { '.' } else { *pick(rng, letters) }).collect())
            .collect();
        for _ in 0..10 {
            let (x, y) = (rng.usize(..SIDE), rng.usize(..SIDE));
            self.spots.extend((rows[y].as_bytes()[x] != b'#').then(|| format!("{id}/{x},{y}")));
        }
        self.spots.extend([format!("{id}/bench"), format!("{id}/6.25,0.125")]);
        json!({"id": id, "grid": {"rows": rows, "moves": moves, "costs": {",": 2.5}}, "places": {"bench": {"spots": [[1, 0], [2, 0]]}, "stool": [2, 0]}})
    }

    fn network(&mut self, rng: &mut Rng) -> Value {
        let name = |node: usize| format!("v{node}");
        let nodes: serde_json::Map<_, _> =
            (0..6).map(|node| (name(node), json!([node * 3, rng.i8(-4..4), rng.i8(-4..4)]))).collect();
        let edges: Vec<_> = (1..6)
            .map(|node| json!([name(node), name(rng.usize(..node))]))
            .chain([json!({"from": "v0", "to": "v5", "one_way": true})])
            .collect();
        self.spots.extend(
            (0..6)
                .map(|node| format!("mine/v{node}"))
                .chain(["mine/4.5,1,1".into(), "mine/12.5,-6,0".into()]),
        );
        json!({"id": "mine", "kind": "interior", "scale": 1.5, "network": {"nodes": nodes, "edges": edges}})
    }

    fn loft(&mut self) -> Value {
        self.spots.extend(["loft/hatch".into(), "loft/cots".into()]);
        json!({"id": "loft", "kind": "interior", "places": {"hatch": {}, "cots": {"spots": 2}}})
    }

    fn npc(&self, rng: &mut Rng, index: usize, leaps: bool) -> Value {
        let whens = [
            json!({"a": true}),
            json!({"b": true}),
            json!({"weekday": ["Tue", "Thu"]}),
            json!({"self.mood": {">": 0}}),
            json!({"story": "news"}),
            json!({"chance": 0.5}),
        ];
        let mut schedules: Vec<_> = (0..rng.usize(..3)).map(|n| {
            let mut schedule = json!({"id": format!("s{n}"), "source": pick(rng, &SOURCES[2..]), "when": pick(rng, &whens), "blocks": self.blocks(rng, leaps)});
            if rng.u8(..4) == 0 {
                schedule["decide"] = json!("dawn");
}
schedule["partial"] = json!(pick(rng, &[None, None, Some(true), Some(false)]));
            schedule
        }).collect();
        if leaps && rng.u8(..4) == 0 {
            schedules.push(self.command_list(rng));
        }
        schedules.push(json!({"id": "usual", "blocks": self.blocks(rng, leaps)}));
        json!({"id": format!("n{index}"), "tags": &["keyed"][..index % 2], "state": {"mood": 0}, "bindings": {"home": self.spot(rng)}, "schedules": schedules})
    }

    /// Each command walks along the top row of a grid, which is always open.
    fn command_list(&self, rng: &mut Rng) -> Value {
        let times = stretches(rng, 4);
        let command = |(from, _)| {
            let world = pick(rng, &["green", "hall"]);
            let [start, end] = [(); 2].map(|()| [rng.usize(..SIDE), 0]);
            json!({"command": "GO_TO_LOCATION", "start_hour": from / 60, "start_minute": from % 60, "map_name": world,
                "start_location": start, "end_location": end, "end_visibility": rng.bool()})
        };

        let commands = Vec::from_iter(times.into_iter().map(command));
        pick(rng, &[json!({"commands": commands}), json!({"day_of_week": "Mon", "commands": commands})])
            .clone()
    }

    fn blocks(&self, rng: &mut Rng, leaps: bool) -> Vec<Value> {
        let round_the_clock = *pick(rng, &[0, 0, 400]);
        let times = if rng.u8(..8) == 0 {
            vec![(round_the_clock, round_the_clock + 1_440)]
        } else {
            stretches(rng, 5)
        };
        let timed = |(from, to)| {
            let mut block = self.block(rng, leaps);
            (block["from"], block["to"], block["jitter"]) = (
                json!(clock(from)),
                json!((to - from < 1_440).then(|| clock(to))),
                json!(pick(rng, &[0, 0, 25])),
            );
            block
        };
        times.into_iter().map(timed).collect()
    }

    fn block(&self, rng: &mut Rng, leaps: bool) -> Value {
        let call = |method: &str, rng: &mut Rng| json!({"group": pick(rng, &["door", "lamp"]), "method": method, "once": pick(rng, &[json!(false), json!(false), json!(false), json!(true), json!("ever")])});
        let mut block = json!({
            "at": self.spot(rng), "priority": rng.u8(..3),
            "timing": pick(rng, &["depart", "arrive", "appear"][..2 + usize::from(leaps)]),
            "interrupt": pick(rng, &["resume", "resume", "skip", "never"]),
        });
        match rng.u8(..12) {
            0 => block["at"] = json!("@home"),
            1 => block["at"] = json!({"one_of": [self.spot(rng), self.spot(rng)]}),
            2 if leaps => block["at"] = json!("nowhere"),
            3 => block["wander"] = json!({"radius": 3, "wait": 30}),
            4 => block["patrol"] = json!([{"at": self.spot(rng), "wait": 20}, self.spot(rng)]),
            5 => block["speed"] = json!(0.3),
            6..10 => {
                let seats = ["green/bench", "green/stool", "hall/bench", "loft/cots"];
                (block["at"], block["reserve"]) =
                    (json!(pick(rng, &seats)), json!(pick(rng, &["exclusive", "exclusive", "shared"])));
                if rng.bool() {
                    block["else"] = json!(pick(rng, &seats));
                }
            }
            _ => {}
        }
        if rng.bool() {
            block["on_start"] = json!({"animation": pick(rng, &["run", ""]), "call": call("start", rng)});
            block["on_arrive"] = json!({"say": "Here.", "visible": rng.bool()});
            block["on_end"] = json!({"call": call("end", rng)});
        }
        block
    }

    /// A line that changes the town. Many are refused, as a host's are.
    pub fn input(&self, rng: &mut Rng, town: &Town, leaps: bool) -> Value {
        if self.builds && rng.u8(..3) == 0 {
            return crate::building_laws::patch(self, rng, town);
        }
        let npc = format!("n{}", rng.usize(..=NPCS));
        let (hold, at, source) = (pick(rng, &["chat", "fight"]), self.spot(rng), pick(rng, &SOURCES));
        let later =
            |rng: &mut Rng| town.calendar().format_moment(town.now().plus_millis(rng.i64(0..90_000_000)));
        if self.has_company && rng.u8(..6) == 0 {
            return self.company_input(rng, &npc, leaps);
        }
        match rng.u8(..if leaps { 22 } else { 18 }) {
            0..3 => json!({"op": "set", "values": {*pick(rng, &FLAGS): rng.bool()}}),
            3 => json!({"op": "set", "id": npc, "values": {"mood": rng.u8(..3)}}),
            4..6 => {
                let mut line = if rng.u8(..3) == 0 {
                    json!({"blocks": self.blocks(rng, leaps)})
                } else {
                    self.block(rng, leaps)
                };
                (line["op"], line["npc"], line["source"]) = (json!("override"), json!(npc), json!(source));
                (line["from"], line["until"]) =
                    (json!((rng.u8(..3) == 0).then(|| later(rng))), json!(rng.bool().then(|| later(rng))));
                line
            }
            6..8 => json!({"op": "clear", "npc": npc, "source": source}),
            8 => json!({"op": "bind", "npc": npc, "name": "home", "at": at}),
            9..11 => {
                json!({"op": "interrupt", "npc": npc, "hold": hold, "priority": rng.u8(..3), "force": rng.bool(), "minutes": rng.bool().then(|| rng.u32(1..600))})
            }
            11..15 => json!({"op": "release", "npc": npc, "hold": hold}),
            15 => json!({"op": "block", "at": at}),
            16 => json!({"op": "unblock", "at": at}),
            17 => {
                json!({"op": "give", "id": pick(rng, &["box", "key"]), "to": pick(rng, &["box", "key", "n1"])})
            }
            18 => match *pick(rng, &["release", "resync"]) {
                "release" => json!({"op": "release", "npc": npc, "hold": hold, "at": at}),
                _ => json!({"op": "resync", "npc": npc, "at": at}),
            },
            19 => json!({"op": "place", "id": pick(rng, &[&npc, "box"]), "at": at}),
            20 => {
                json!({"op": "create", "id": npc, "routine": "idler", "bindings": {"home": at}, "state": {"mood": 0}, "at": rng.bool().then(|| self.spot(rng))})
            }
            _ => json!({"op": "remove", "id": npc}),
        }
    }
}

/// How long passes between two inputs: no time, up to a whole minute, or any time.
pub fn pause(rng: &mut Rng, town: &Town) -> i64 {
    let to_whole_minute = 60_000 - town.now().millis() % 60_000;
    let to_next_step = town
        .npcs()
        .flat_map(|npc| town.day(npc).unwrap())
        .map(|step| step.end().millis() - town.now().millis());
    match rng.u8(..8) {
        0 => 0,
        1 => to_whole_minute,
        2 => to_next_step.filter(|&wait| wait > 0).min().unwrap_or(0),
        3 | 4 => to_next_step.filter(|&wait| wait > 0).min().unwrap_or(0) + rng.i64(0..600_000),
        _ => rng.i64(0..14_400_000),
    }
}
