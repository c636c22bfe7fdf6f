//! What a baseline goes on accepting after edits, and what it finds new.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use townclock::Content;
use townclock::tools::baseline::Baseline;

use crate::STREET;

fn content(sections: &Value) -> Content {
    Content::from_json(&format!("{{{STREET}, {}", &format!("{sections:#}")[1..])).unwrap()
}

/// By way of its file.
fn baseline(content: &Content) -> Baseline {
    let text = Baseline::of(content, &content.check().issues).unwrap().to_text();
    Baseline::read("baseline.json", text.as_bytes()).unwrap()
}

/// What is new after an edit, marked `+`, and what has gone, marked `-`.
fn changes(before: &Content, after: &Content) -> Vec<String> {
    assert!(!baseline(before).entries().is_empty());
    let compared = baseline(before).compare(after, &after.check().issues);
    let new = compared.findings.iter().flat_map(|finding| &finding.new).map(|entry| ('+', entry));
    let all = new.chain(compared.gone.iter().map(|entry| ('-', entry)));
    all.map(|(sign, entry)| format!("{sign}{} {entry}", entry.code())).collect()
}

fn after(town: &Value, edit: impl FnOnce(&mut Value)) -> Vec<String> {
    let mut edited = town.clone();
    edit(&mut edited);
    changes(&content(town), &content(&edited))
}

fn block(from: &str, place: &str) -> Value {
    json!({"from": from, "at": place})
}

fn push(list: &mut Value, item: Value) {
    list.as_array_mut().unwrap().push(item);
}

/// On Mondays Mira never gets to the shop at 08:00. On other days she does. Nothing has an id.
fn errand() -> Value {
    let blocks = |back| {
        let times = [("08:00", "shop"), (back, "home"), ("15:00", "shop"), ("17:00", "home")];
        Value::from_iter(times.map(|(from, place)| block(from, &format!("town/{place}"))))
    };
    json!({"npcs": [{"id": "mira", "schedules": [
        {"when": {"weekday": "Mon"}, "blocks": blocks("08:20")}, {"blocks": blocks("10:00")}]}]})
}

fn monday(town: &mut Value) -> &mut Value {
    &mut town["npcs"][0]["schedules"][0]
}

const NONE: [&str; 0] = [];

#[test]
fn a_finding_stays_accepted_when_its_block_or_its_schedule_is_edited() {
    let edits: [fn(&mut Value); _] = [
        |schedule| schedule["blocks"][0]["from"] = json!("08:05"),
        |schedule| schedule["blocks"][0]["at"] = json!("town/dock"),
        |schedule| schedule["blocks"][0]["id"] = json!("buy"),
        |schedule| schedule["blocks"][1]["from"] = json!("08:10"),
        |schedule| schedule["when"] = json!({"weekday": ["Mon", "Tue"]}),
        |schedule| schedule["id"] = json!("monday"),
        |schedule| push(&mut schedule["blocks"], block("05:00", "town/inn")),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        assert_eq!(after(&errand(), |town| edit(monday(town))), NONE, "edit {index}");
    }
}

#[test]
fn the_same_fault_in_another_block_is_new_even_as_the_old_one_is_mended() {
    let mend = |town: &mut Value| monday(town)["blocks"][1]["from"] = json!("10:00");
    let break_afternoon = |town: &mut Value| monday(town)["blocks"][3]["from"] = json!("15:20");
    let (new, gone) =
        ("+never-arrives mira's `when weekday:Mon/15:00`", "-never-arrives mira's `when weekday:Mon/08:00`");
    assert_eq!(after(&errand(), break_afternoon), [new]);
    assert_eq!(after(&errand(), mend), [gone]);
    let by_starting_sooner = |town: &mut Value| {
        monday(town)["blocks"][0]["from"] = json!("07:00");
        break_afternoon(town);
    };
    assert_eq!(after(&errand(), by_starting_sooner), [new, gone]);
    let on_other_days = |town: &mut Value| {
        mend(town);
        town["npcs"][0]["schedules"][1]["blocks"][1]["from"] = json!("08:20");
    };
    assert_eq!(after(&errand(), on_other_days), ["+never-arrives mira's `always/08:00`", gone]);
}

#[test]
fn one_more_npc_on_a_shared_routine_is_new() {
    let blocks = json!([block("08:00", "town/shop"), block("08:20", "town/home")]);
    let town = json!({"allow": "shared-spot", "routines": [{"id": "rush", "blocks": blocks}],
        "npcs": [{"id": "mira", "routine": "rush"}]});
    let with_ada_first = |town: &mut Value| {
        town["npcs"].as_array_mut().unwrap().insert(0, json!({"id": "ada", "routine": "rush"}))
    };
    assert_eq!(after(&town, with_ada_first), ["+never-arrives ada's `rush/08:00`"]);
}

#[test]
fn one_more_pair_on_a_spot_is_new() {
    let npc = |id, home: u32, from, to| json!({"id": id, "schedules": [{"id": "day", "blocks": [block(from, "town/inn"), block(to, &format!("town/{home},0"))]}]});
    let town = json!({"npcs": [npc("ada", 1, "08:00", "09:00"), npc("ben", 2, "08:00", "09:00"), npc("cy", 3, "12:00", "13:00")]});
    assert_eq!(
        after(&town, |town| push(&mut town["npcs"], npc("dot", 4, "12:00", "13:00"))),
        ["+shared-spot cy's `day/12:00`", "+shared-spot dot's `day/12:00`"]
    );
}

#[test]
fn a_new_pair_of_accepted_blocks_is_new() {
    let npc = |id, home: u32, from, to| json!({"id": id, "schedules": [{"id": "day", "blocks": [block(from, "town/inn"), block(to, &format!("town/{home},0"))]}]});
    let town = json!({"npcs": [npc("ada", 1, "08:00", "09:00"), npc("ben", 2, "08:00", "09:00"), npc("cy", 3, "12:00", "13:00"), npc("dot", 4, "12:00", "13:00")]});
    let changes = after(&town, |town| town["npcs"][1]["schedules"][0]["blocks"][1]["from"] = json!("12:30"));
    assert_eq!(changes, ["+shared-spot ben with cy", "+shared-spot ben with dot"]);
}

#[test]
fn a_warning_that_becomes_an_error_is_new() {
    let npc = |id, place| json!({"id": id, "schedules": [{"blocks": [block("00:00", "town/inn"), block("07:00", place)]}]});
    let ben = json!({"id": "ben", "schedules": [{"blocks": [block("00:00", "town/3,0")]}]});
    let town = json!({"npcs": [npc("ada", "town/home"), ben],
        "meetings": [{"id": "chat", "npcs": ["ada", "ben"], "at": "town/shop", "from": "07:10", "to": "09:00"}]});
    let changes = after(&town, |town| town["meetings"][0]["to"] = json!("07:12"));
    assert_eq!(changes, ["+missed-meeting ada's `chat`", "-missed-meeting ada's `chat`"]);
}

#[test]
fn each_promise_is_accepted_by_itself() {
    let npc = |id, place| json!({"id": id, "schedules": [{"id": "day", "blocks": [block("08:00", "town/inn"), block("12:00", place)]}]});
    let home =
        |id| json!({"id": id, "who": {"id": "ada"}, "at": "town/home", "from": "09:00", "to": "10:00"});
    let bar = json!({"id": "bar", "staffed": "town/inn", "from": "09:00", "to": "17:00"});
    let town = json!({"allow": "shared-spot", "npcs": [npc("ada", "town/home"), npc("ben", "town/1,0")],
        "promises": [home("rest"), bar]});
    assert_eq!(after(&town, |town| town["npcs"].as_array_mut().unwrap().reverse()), NONE);
    assert_eq!(
        after(&town, |town| town["promises"] = json!([home("curfew")])),
        [
            "+broken-promise ada's `day/08:00` in promise `curfew`",
            "-broken-promise promise `bar`",
            "-broken-promise ada's `day/08:00` in promise `rest`"
        ]
    );
}

#[test]
fn what_reading_warns_of_is_known_by_its_names_in_any_file() {
    let schedules =
        json!([{"blocks": [{"from": "08:00", "to": "20:00", "at": "town/inn", "colour": "red"}]}]);
    let mira = json!({"id": "mira", "schedules": schedules});
    let town = json!({"npcs": [mira]});
    let read = |files: [(&str, String); 2]| Content::read(&BTreeMap::from(files), "t/town.json").unwrap();
    let moved = read([
        ("t/town.json", format!(r#"{{{STREET}, "include": ["cast/*.json"]}}"#)),
        ("t/cast/m.json", format!("// Mira\r\n{mira}")),
    ]);
    assert_eq!(baseline(&moved), baseline(&content(&town)));
    let in_the_schedule_instead = |town: &mut Value| {
        monday(town)["blocks"][0].as_object_mut().unwrap().remove("colour");
        monday(town)["colour"] = json!("red");
    };
    assert_eq!(
        after(&town, in_the_schedule_instead),
        ["+unknown-field mira's `always/colour`", "-unknown-field mira's `always/08:00/colour`"]
    );
}

/// NPCs with faults of many kinds, whose schedules never hold on the same day.
fn random_town(rng: &mut fastrand::Rng) -> Value {
    let blocks = |rng: &mut fastrand::Rng| {
        let mut from = 480;
        Value::from_iter((0..3).map(|_| {
            from += rng.u32(15..90);
            let place =
                rng.choice(["town/home", "town/inn", "town/bench", "town/shop", "isle/tower"]).unwrap();
            let mut block = block(&format!("{:02}:{:02}", from / 60, from % 60), place);
            let more = [("timing", "arrive"), ("colour", "red"), ("reserve", "exclusive"), ("to", "")];
            match rng.choice(more).unwrap() {
                ("to", _) => block["to"] = json!(format!("{:02}:{:02}", (from + 10) / 60, (from + 10) % 60)),
                (key, value) => block[key] = json!(value),
            }
            block
        }))
    };
    let npcs = ["ada", "ben", "cy"].map(|id| {
        let schedules =
            [json!({"weekday": "Mon"}), json!({"not": {"weekday": "Mon"}})].map(|when| match rng.u8(..3) {
                0 => json!({"when": when, "use": "shared"}),
                _ => json!({"when": when, "blocks": blocks(rng)}),
            });
        json!({"id": id, "schedules": schedules})
    });
    json!({"routines": [{"id": "shared", "blocks": blocks(rng)}], "npcs": npcs})
}

fn shuffle(json: &mut Value, rng: &mut fastrand::Rng) {
    match json {
        Value::Array(items) => {
            rng.shuffle(items);
            items.iter_mut().for_each(|item| shuffle(item, rng));
        }
        Value::Object(members) => members.values_mut().for_each(|value| shuffle(value, rng)),
        _ => {}
    }
}

#[test]
fn the_order_of_npcs_schedules_and_blocks_does_not_change_the_file() {
    let mut codes = std::collections::BTreeSet::new();
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut town = random_town(&mut rng);
        let before = baseline(&content(&town));
        codes.extend(before.entries().iter().map(|entry| entry.code().to_owned()));
        shuffle(&mut town, &mut rng);
        let after = baseline(&content(&town));
        assert!(before == after, "seed {seed}: {town}\n{}\n{}", before.to_text(), after.to_text());
    }
    for code in ["gap", "late", "never-arrives", "overbooked", "shared-spot", "unknown-field", "unreachable"]
    {
        assert!(codes.contains(code), "{code}");
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_place() {
    let with = |entry: &str| format!("{{\"townclock_baseline\": 1, \"accepted\": [\n{entry}]}}");
    for (text, cause) in [
        (String::new(), "b.json:1:1: "),
        (r#"{"format": 1}"#.into(), "b.json:1:1: this is not a baseline"),
        (
            r#"{"townclock_baseline": 2}"#.into(),
            "b.json:1:24: this version of Townclock reads baselines of format 1",
        ),
        (with("<<<<<<< HEAD"), "finish merging this file"),
        (with(r#"{"npc": "a"}"#), "b.json:2:1: expected an entry with a `code`"),
        (with(r#"{"code": "late", "ncp": "a"}"#), "b.json:2:18: an entry has no field `ncp`"),
        (with(r#"{"code": "late", "path": [3]}"#), "b.json:2:27: expected a text, but found 3"),
        (with("\0"), "b.json:2:1: this text is not UTF-8"),
    ] {
        let message = Baseline::read("b.json", text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
