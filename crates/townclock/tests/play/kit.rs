//! A small town to test in, where each answer can be checked by hand: all walk one cell a minute.

use serde_json::{Value, json};
use townclock::tools::{show_save, without_shortcuts};
use townclock::{Content, Options, Town, script};

/// `lane` is a corridor from 0 to 60, with a door at 30 to `inn`, a corridor from 0 to 9.
/// `extra`'s lists are added to the town's, and its other keys replace them.
pub fn village(extra: Value) -> Value {
    let mut town = json!({
        "format": 1, "speed": 1,
        "facts": {"locked": false, "rain": false},
        "worlds": [
            {"id": "lane", "grid": {"rows": [".".repeat(61)]},
             "places": {"home": [0, 0], "well": [10, 0], "shop": [20, 0], "field": [60, 0]}},
            {"id": "inn", "kind": "interior", "grid": {"rows": [".".repeat(10)]},
             "places": {"bar": [2, 0], "chair": [5, 0], "table": {"spots": [[7, 0], [8, 0]]}}},
        ],
        "portals": [{"id": "inn_door", "from": "lane/30,0", "to": "inn/0,0", "when": {"locked": false}}],
    });
    for (key, value) in extra.as_object().unwrap().clone() {
        match (&mut town[&key], value) {
            (Value::Array(list), Value::Array(more)) => list.extend(more),
            (Value::Object(map), Value::Object(more)) => map.extend(more),
            (slot, value) => *slot = value,
        }
    }
    town
}

/// A block, from `"08:00-17:00 lane/shop"`, with `extra`'s keys too. Its id is its place's name, if any.
pub fn block(text: &str, extra: Value) -> Value {
    let (times, at) = text.split_once(' ').unwrap();
    let (from, to) = times.split_once('-').unwrap();
    let id = at.rsplit(['/', '@']).next().filter(|name| !name.contains(',')).unwrap_or(from);
    let mut block = json!({"id": id, "from": from, "to": to, "at": at});
    block.as_object_mut().unwrap().extend(extra.as_object().cloned().unwrap_or_default());
    block
}

pub fn plain(text: &str) -> Value {
    block(text, json!({}))
}

/// An NPC who is at home all day, but for what `schedules` say.
pub fn npc(id: &str, schedules: impl IntoIterator<Item = Value>) -> Value {
    let at_home = json!({"id": "at_home", "blocks": [plain("00:00-24:00 @home")]});
    let schedules: Vec<_> = schedules.into_iter().chain([at_home]).collect();
    json!({"id": id, "bindings": {"home": "lane/home"}, "schedules": schedules})
}

/// An NPC who is at home all day, but for these blocks of work.
pub fn worker(id: &str, blocks: impl IntoIterator<Item = Value>) -> Value {
    npc(id, [json!({"id": "job", "source": "work", "blocks": Vec::from_iter(blocks)})])
}

/// An NPC with this routine and nothing else.
pub fn villager(id: &str, blocks: impl IntoIterator<Item = Value>) -> Value {
    json!({"id": id, "schedules": [{"id": "usual", "blocks": Vec::from_iter(blocks)}]})
}

pub fn content(town: &Value) -> Content {
    Content::from_json(&town.to_string()).unwrap_or_else(|issues| {
        panic!("{}", issues.to_string().lines().filter(|line| line.contains("error[")).collect::<String>())
    })
}

/// A new game that takes no shortcut: the oracle for those that do.
pub fn plain_town(town: &Value) -> Town {
    Town::with_options(content(town), &without_shortcuts(Options::new())).unwrap()
}

/// Names the first line in which the two saves differ. The hashes must agree too.
#[track_caller]
pub fn assert_same_save(one: &Town, other: &Town, context: impl std::fmt::Display) {
    let saves = [one.save(), other.save()];
    if saves[0] != saves[1] {
        let [one, other] = saves.map(|save| show_save(&save).unwrap());
        let line = one.lines().zip(other.lines()).position(|(a, b)| a != b).unwrap_or(0);
        let around = |text: &str| {
            String::from_iter(text.lines().skip(line.saturating_sub(25)).take(35).map(str::trim))
        };
        panic!("the saves differ after {context}:\n{}\n{}", around(&one), around(&other));
    }
    // A clone works its hash out afresh, where a town follows what has changed since its last.
    assert_eq!(one.hash(), other.clone().hash(), "after {context}");
}

/// A town driven by script lines.
pub struct Game {
    pub town: Town,
    heard: Vec<Value>,
}

impl Game {
    /// A new game whose opening catch-up has been heard.
    pub fn new(extra: Value) -> Self {
        let mut game = Self::opening(extra);
        game.run(json!({"op": "hash"}));
        game.heard.retain(|event| event["catch_up"] != true);
        game
    }

    /// A new game of which nothing has been heard yet.
    pub fn opening(extra: Value) -> Self {
        Self::of(Town::new(content(&village(extra))).unwrap())
    }

    pub fn with(npcs: impl IntoIterator<Item = Value>) -> Self {
        Self::new(json!({"npcs": Vec::from_iter(npcs)}))
    }

    pub fn of(town: Town) -> Self {
        Self { town, heard: Vec::new() }
    }

    /// Carries out a line, which must pass, and returns its answer.
    #[track_caller]
    pub fn run(&mut self, line: Value) -> Value {
        let answer = script::run_line(&mut self.town, &line.to_string()).unwrap();
        let now = self.town.calendar().format_moment(self.town.now());
        assert_eq!(answer.failure, None, "at {now}: {line}\n{}", answer.json);
        let answer: Value = serde_json::from_str(&answer.json).unwrap();
        self.heard.extend(answer["events"].as_array().into_iter().flatten().cloned());
        answer
    }

    /// Checks that a line is refused with `words` in its error, and that it changes nothing.
    #[track_caller]
    pub fn refuses(&mut self, mut line: Value, words: &str) {
        self.run(json!({"op": "hash"}));
        let before = self.town.save();
        line["expect"] = json!({"ok": false});
        let answer = self.run(line);
        assert!(answer["error"].as_str().unwrap().contains(words), "{answer}");
        assert!(
            self.town.save() == before && self.town.take_events().len() == 0,
            "a refused call changed something"
        );
    }

    #[track_caller]
    pub fn at(&mut self, moment: &str) -> &mut Self {
        self.run(json!({"op": "advance", "to": moment}));
        self
    }

    #[track_caller]
    pub fn jump(&mut self, moment: &str) -> &mut Self {
        self.run(json!({"op": "jump", "to": moment}));
        self
    }

    #[track_caller]
    pub fn set(&mut self, values: Value) -> &mut Self {
        self.run(json!({"op": "set", "values": values}));
        self
    }

    #[track_caller]
    pub fn has(&mut self, id: &str, expected: Value) -> &mut Self {
        self.run(json!({"op": "where", "id": id, "expect": expected}));
        self
    }

    /// Checks her state and her x in a corridor, as in `"walking lane 12.5"`.
    #[track_caller]
    pub fn is(&mut self, id: &str, expected: &str) -> &mut Self {
        let [state, world, x] = expected.split(' ').collect::<Vec<_>>()[..] else {
            panic!("bad `{expected}`")
        };
        self.has(id, json!({"state": state, "world": world, "position": [x.parse::<f64>().unwrap(), 0]}))
    }

    /// Loads its save into a patched village. Returns that game, and each note as `kind id`.
    pub fn patched(&self, extra: Value) -> (Self, Vec<String>) {
        let (town, report) =
            Town::from_save(content(&village(extra)), &self.town.save(), &Options::new()).unwrap();
        (
            Self::of(town),
            report.notes.iter().map(|note| format!("{} {}", note.kind.name(), note.id)).collect(),
        )
    }

    pub fn reload(&mut self) -> &mut Self {
        self.town.load(&self.town.save()).unwrap();
        self
    }

    /// The events of these types since the last call, each as its time, its id and what it says.
    pub fn heard(&mut self, types: &[&str]) -> Vec<String> {
        self.run(json!({"op": "hash"}));
        let describe = |event: &Value| {
            let detail = ["method", "say", "on", "hold", "group"].iter().find_map(|key| event[key].as_str());
            let words = [event["time"].as_str(), event["id"].as_str(), detail.or(event["type"].as_str())];
            let catch_up = (event["catch_up"] == true).then_some("(catch-up)");
            words.into_iter().chain([catch_up]).flatten().collect::<Vec<_>>().join(" ")
        };
        let wanted = self.heard.drain(..).filter(|event| types.contains(&event["type"].as_str().unwrap()));
        wanted.map(|event| describe(&event)).collect()
    }
}

pub const NOTHING: [&str; 0] = [];

pub fn call(group: &str, method: &str) -> Value {
    json!({"call": {"group": group, "method": method}})
}

pub fn effect(method: &str, once: impl Into<Value>) -> Value {
    json!({"call": {"group": "player", "method": method, "once": once.into()}})
}

/// Opens the shop on arrival at 08:20, and closes it at 17:00.
pub fn shopkeeper(id: &str) -> Value {
    worker(
        id,
        [block(
            "08:00-17:00 lane/shop",
            json!({"on_arrive": call("shop", "open"), "on_end": call("shop", "close")}),
        )],
    )
}
