//! Seeded towns that each grow along one axis, with a script to play in each.

use fastrand::Rng;
use serde_json::{Value, json};

pub struct Shape {
    pub town: Value,
    pub lines: Vec<Value>,
}

/// What keeps one NPC of a long jump from repeating her days.
#[derive(Clone, Copy)]
pub enum Exception {
    Hold,
    Override,
    WeekdayLock,
}

/// A square world `t`, in which a cell with two odd coordinates may be a pillar.
struct Square {
    side: usize,
    rng: Rng,
}

impl Square {
    fn new(side: usize) -> Self {
        Self { side, rng: Rng::with_seed(1) }
    }

    fn cell(&mut self) -> String {
        let [x, y] = [(); 2].map(|()| self.rng.usize(..self.side / 2) * 2);
        format!("t/{x},{y}")
    }

    /// An NPC with four blocks a day. `fill` gives each its place, and anything else.
    fn npc(&mut self, index: usize, mut fill: impl FnMut(&mut Self) -> Value) -> Value {
        let blocks = [7, 12, 17, 21].map(|hour| {
            let mut block = fill(self);
            block["from"] = clock(hour * 60 + self.rng.usize(..60)).into();
            block
        });
        json!({"id": format!("n{index}"), "schedules": [{"blocks": blocks}]})
    }

    /// `extra` is added to each of an NPC's blocks.
    fn town_with(&mut self, npcs: usize, mut extra: impl FnMut(&mut Self) -> Value) -> Value {
        let mut cell = |x, y| if x % 2 == 1 && y % 2 == 1 && self.rng.u8(..5) < 2 { '#' } else { '.' };
        let rows =
            Vec::from_iter((0..self.side).map(|y| String::from_iter((0..self.side).map(|x| cell(x, y)))));
        let npc = |index| {
            let mut block = extra(self);
            self.npc(index, |square| {
                block["at"] = square.cell().into();
                block.clone()
            })
        };
        let npcs = Vec::from_iter((0..npcs).map(npc));
        json!({"format": 1, "worlds": [{"id": "t", "grid": {"rows": rows}, "places": {"a": [0, 0]}}], "portals": [], "npcs": npcs})
    }

    fn town(&mut self, npcs: usize) -> Value {
        self.town_with(npcs, |_| json!({}))
    }
}

fn clock(minutes: usize) -> String {
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

fn jump(day: usize) -> Value {
    json!({"op": "jump", "to": format!("{day} 12:00")})
}

fn push(list: &mut Value, item: Value) {
    list.as_array_mut().expect("it is a list").push(item);
}

/// NPCs with four walks a day, up to the third day.
pub fn plain(npcs: usize) -> Shape {
    Shape { town: Square::new(256).town(npcs), lines: vec![jump(3), json!({"op": "hash"})] }
}

/// Cells are blocked one by one, among 200 NPCs.
pub fn fence(posts: usize) -> Shape {
    let mut square = Square::new(512);
    let town = square.town(200);
    let post = |_| {
        let [x, y] = [1, 0].map(|odd| square.rng.usize(..256) * 2 + odd);
        json!({"op": "block", "at": format!("t/{x},{y}")})
    };
    Shape { town, lines: [jump(1)].into_iter().chain((0..posts).map(post)).chain([jump(3)]).collect() }
}

/// As many NPCs as houses. Each door opens anywhere on the map, so a house with two is a shortcut.
pub fn houses(count: usize, doors: usize) -> Shape {
    let mut square = Square::new(256);
    let mut town = square.town(0);
    for house in 0..count {
        push(
            &mut town["worlds"],
            json!({"id": format!("h{house}"), "kind": "interior", "grid": {"rows": vec!["......"; 6]}}),
        );
        for corner in (0..doors).map(|door| 4 * door) {
            push(
                &mut town["portals"],
                json!({"from": square.cell(), "to": format!("h{house}/{corner},{corner}")}),
            );
        }
        let visit = |square: &mut Square| json!({"at": format!("h{}/2,2", square.rng.usize(..count))});
        push(&mut town["npcs"], square.npc(house, visit));
    }
    Shape { town, lines: vec![jump(3)] }
}

/// NPCs who stroll all day, and wait a minute at each stop.
pub fn wanderers(npcs: usize) -> Shape {
    Shape {
        town: Square::new(128).town_with(npcs, |_| json!({"wander": {"radius": 5, "wait": 1}})),
        ..plain(0)
    }
}

/// NPCs who patrol all day, and never wait.
pub fn patrols(npcs: usize) -> Shape {
    let stops = |square: &mut Square| json!({"patrol": Vec::from_iter((0..4).map(|_| json!({"at": square.cell(), "wait": 0})))});
    let mut town = Square::new(128).town_with(npcs, stops);
    town["speed"] = json!(100);
    Shape { town, ..plain(0) }
}

/// Items are made in one inventory, handed over and removed.
pub fn inventory(items: usize) -> Shape {
    let each = |line: fn(String) -> Value| (0..items).map(move |item| line(format!("e{item}")));
    let lines = each(|id| json!({"op": "create", "id": id, "to": "n0"}))
        .chain(each(|id| json!({"op": "give", "id": id, "to": "n1"})))
        .chain(each(|id| json!({"op": "remove", "id": id})));
    Shape { town: Square::new(64).town(2), lines: lines.collect() }
}

/// Beats that each name a date and a time.
pub fn timed_beats(beats: usize) -> Shape {
    let beat = |index: usize| {
        let when =
            json!({"time": {">=": clock(index * 7 % 1440)}, "day": index % 28 + 1, "year": index / 28 + 1});
        json!({"id": format!("b{index}"), "when": when})
    };
    let mut town = Square::new(64).town(50);
    town["story"] = (0..beats).map(beat).collect();
    Shape { town, lines: vec![jump(30)] }
}

/// A fact that 100 NPCs read changes so many times in a day.
pub fn flips(count: usize) -> Shape {
    let mut square = Square::new(64);
    let mut town = square.town(100);
    town["facts"] = json!({"rain": false});
    for npc in town["npcs"].as_array_mut().into_iter().flatten() {
        let wet = json!({"when": {"rain": true}, "blocks": [{"from": "00:00", "to": "24:00", "at": square.cell()}]});
        npc["schedules"] = json!([wet, npc["schedules"][0]]);
    }
    let flip = |index: usize| {
        let second = 86_400 * index / count;
        let to = format!("1 {}:{:02}", clock(second / 60), second % 60);
        [json!({"op": "jump", "to": to}), json!({"op": "set", "values": {"rain": index.is_multiple_of(2)}})]
    };
    Shape { town, lines: (0..count).flat_map(flip).chain([json!({"op": "hash"})]).collect() }
}

/// A jump of two days and so many years, among 1,000 NPCs.
pub fn years(count: usize, exception: Exception) -> Shape {
    let (mut town, mut lines) = (Square::new(64).town(1000), vec![jump(112 * count + 2)]);
    match exception {
        Exception::Hold => lines.insert(0, json!({"op": "interrupt", "npc": "n0"})),
        Exception::Override => {
            lines.insert(0, json!({"op": "override", "npc": "n0", "source": "quest", "at": "t/a"}))
        }
        Exception::WeekdayLock => {
            push(&mut town["worlds"], json!({"id": "shop", "kind": "interior", "grid": {"rows": ["...."]}}));
            push(
                &mut town["portals"],
                json!({"from": "t/a", "to": "shop/0,0", "when": {"not": {"weekday": "Sun"}}}),
            );
            town["npcs"][0]["schedules"][0]["blocks"][0]["at"] = json!("shop/3,0");
        }
    }
    Shape { town, lines }
}

/// 100 NPCs on a map whose patches of 8 by 8 cells cost 1, 2 or 3.
pub fn terrain(side: usize) -> Shape {
    let mut square = Square::new(side);
    let mut town = square.town(100);
    let mut row =
        |_| String::from_iter((0..side / 8).map(|_| [".", ",", ";"][square.rng.usize(..3)].repeat(8)));
    let rows = Vec::from_iter((0..side / 8).flat_map(|y| std::iter::repeat_n(row(y), 8)));
    town["worlds"][0]["grid"] = json!({"rows": rows, "moves": 8, "costs": {",": 2, ";": 3}});
    town["speed"] = json!(30);
    Shape { town, lines: vec![jump(2)] }
}

/// NPCs who want the seats of one place, which has a fifth as many.
pub fn tavern(npcs: usize) -> Shape {
    let mut square = Square::new(128);
    let mut town = square.town(0);
    town["worlds"][0]["places"]["inn"] =
        json!({"spots": Vec::from_iter((0..npcs / 5).map(|seat| [seat % 64 * 2, seat / 64 * 2 + 2]))});
    for index in 0..npcs {
        let start = square.rng.usize(600..1200);
        let blocks = json!([{"from": clock(start), "at": "t/inn", "reserve": "exclusive", "else": "t/a"},
            {"from": clock(start + square.rng.usize(60..230)), "at": square.cell()}]);
        push(&mut town["npcs"], json!({"id": format!("n{index}"), "schedules": [{"blocks": blocks}]}));
    }
    Shape { town, lines: vec![jump(1)] }
}

/// Ten NPCs, each with a schedule for each fact.
pub fn quests(facts: usize) -> Value {
    let mut square = Square::new(64);
    let mut town = square.town(10);
    town["facts"] = Value::from_iter((0..facts).map(|fact| (format!("f{fact}"), false)));
    for npc in 0..10 {
        let quests = (0..facts).map(|fact| {
            let mut schedule = square.npc(npc, |square| json!({"at": square.cell()}))["schedules"][0].take();
            schedule["when"] = json!({format!("f{fact}"): true});
            schedule
        });
        let usual = town["npcs"][npc]["schedules"][0].take();
        town["npcs"][npc]["schedules"] = quests.chain([usual]).collect();
    }
    town
}

/// Beats that each wait for a fact of their own, and call one of 50 NPCs away.
pub fn errands(beats: usize) -> Value {
    let mut town = Square::new(64).town(50);
    town["facts"] = Value::from_iter((0..beats).map(|beat| (format!("f{beat}"), false)));
    town["story"] = Value::from_iter((0..beats).map(|beat| {
        json!({"id": format!("b{beat}"), "when": {format!("f{beat}"): true}, "days": 2,
            "overrides": [{"npc": format!("n{}", beat % 50), "at": "t/a", "minutes": 60}]})
    }));
    town
}
