//! Seeded towns whose people are all home by night, so that one day of play shows all that a day can hold. With them,
//! the proof of changes in mid-day, of crowds and of company is held to brute force.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::{Content, EventKind, Issue, Moment, Options, State, Town};

use crate::finish_day;

const NPCS: [&str; 4] = ["n0", "n1", "n2", "n3"];
const WEEK: u32 = 2;

/// A code, and whom or what it is about.
type Findings = BTreeSet<(&'static str, String)>;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("TOWNCLOCK_TOWNS").map_or(usual, |count| count.parse().unwrap())
}

fn clock(minute: u32) -> String {
    format!("{:02}:{:02}", minute / 60, minute % 60)
}

fn condition(rng: &mut Rng) -> Value {
    match rng.u8(..3) {
        0 => json!({"weekday": rng.choice(["A", "B"])}),
        _ => json!({rng.choice(["x", "y"]).unwrap(): rng.bool()}),
    }
}

/// A street and two yards, walked at a cell a minute. Each NPC has a schedule for each condition that `day` gives, and
/// goes home at 18:00.
fn town(rng: &mut Rng, mut day: impl FnMut(&mut Rng, usize, usize) -> (Value, Vec<Value>)) -> Value {
    let npcs = NPCS.iter().enumerate().map(|(npc, id)| {
        let schedules = (0..3).map(|index| {
            let (when, mut blocks) = day(rng, npc, index);
            for (number, block) in blocks.iter_mut().enumerate() {
                block["id"] = format!("{id}-{index}-{number}").into();
            }
            blocks.push(json!({"from": "18:00", "at": format!("a/{npc},0")}));
            json!({"when": if index < 2 { when } else { json!({}) }, "blocks": blocks})
        });
        json!({"id": id, "schedules": Vec::from_iter(schedules)})
    });
    let world = |id| json!({"id": id, "grid": {"rows": [".".repeat(50)]}});
    json!({"format": 1, "speed": 1, "facts": {"x": false, "y": false}, "npcs": Vec::from_iter(npcs),
        "calendar": {"weekdays": ["A", "B"], "seasons": [{"name": "all", "days": 2}]},
        "worlds": [world("a"), world("b"), world("c")]})
}

fn checked(town: &Value) -> (Arc<Content>, Vec<Issue>) {
    let content = Arc::new(Content::from_json(&town.to_string()).unwrap());
    let issues = content.check().issues;
    assert!(issues.iter().all(|issue| issue.code != "unproved"), "{town}");
    (content, issues)
}

/// The dawn of each day of a week and the next, under each value of the facts.
fn dawns(content: &Arc<Content>) -> impl Iterator<Item = Town> {
    let cases = [false, true].into_iter().flat_map(|x| [(x, false), (x, true)]);
    cases.flat_map(|(x, y)| (1..=WEEK + 1).map(move |day| (x, y, day))).map(|(x, y, day)| {
        let mut town =
            Town::with_options(content.clone(), &Options::new().fact("x", x).fact("y", y)).unwrap();
        town.jump(Moment::start_of_day(day)).unwrap();
        town
    })
}

fn everyone_in(issue: &Issue) -> impl Iterator<Item = String> {
    issue.npc.clone().into_iter().chain(issue.also.iter().map(|other| other.npc.clone()))
}

fn example_of(content: &Arc<Content>, issue: &Issue) -> Town {
    Town::from_example(content.clone(), issue.example.as_ref().unwrap()).unwrap()
}

fn blocked_today(mut town: Town) -> Vec<&'static str> {
    finish_day(&mut town);
    NPCS.into_iter().filter(|npc| town.day(npc).unwrap().any(|step| step.state() == State::Blocked)).collect()
}

#[test]
fn the_proof_finds_just_whom_a_fact_strands_in_mid_day() {
    let mut found = 0;
    for seed in seeds(12) {
        let rng = &mut Rng::with_seed(seed);
        let [near, far] =
            [(); 2].map(|()| json!({"any": [condition(rng), {"all": [condition(rng), condition(rng)]}]}));
        // She goes only where the doors let her, so that no whole day is at fault. The way to `c` leads through `b`.
        let mut json = town(rng, |rng, npc, index| {
            let (world, when) = match (index, rng.u8(..3)) {
                (2, _) | (_, 0) => ("a", condition(rng)),
                (_, 1) => ("b", json!({"all": [near, condition(rng)]})),
                _ => ("c", json!({"all": [near, far, condition(rng)]})),
            };
            (when, vec![json!({"from": clock(rng.u32(8..12) * 60), "at": format!("{world}/{},0", 10 + npc)})])
        });
        json["portals"] = json!([{"from": "a/9,0", "to": "b/0,0", "when": near}]);
        if seed % 2 == 0 {
            json["portals"]
                .as_array_mut()
                .unwrap()
                .push(json!({"from": "b/20,0", "to": "c/0,0", "when": far}));
        } else {
            json["portals"].as_array_mut().unwrap().push(json!({"from": "b/20,0", "to": "c/0,0"}));
            json["worlds"][2]["walls"] = json!([{"box": [5, 0, 5, 0], "when": {"not": far}}]);
        }
        let (content, issues) = checked(&json);
        let mut played = BTreeSet::new();
        for mut town in dawns(&content) {
            let dawn = town.now();
            for minute in
                [1].into_iter().chain((8 * 60 + 15..13 * 60).step_by(30)).chain([17 * 60, 18 * 60 + 20])
            {
                town.jump(dawn.plus_minutes(minute)).unwrap();
                for fact in ["x", "y"] {
                    let (mut town, value) = (town.clone(), town.fact(fact).unwrap().as_bool() == Some(false));
                    town.set_fact(fact, value).unwrap();
                    played.extend(
                        blocked_today(town)
                            .into_iter()
                            .map(|npc| format!("setting {fact} to {value}: {npc}")),
                    );
                }
            }
        }
        let mut proved = BTreeSet::new();
        for issue in issues.iter().filter(|issue| issue.code == "stranded") {
            let change = issue.message.split(" can ").next().unwrap();
            proved.extend(everyone_in(issue).map(|npc| format!("{change}: {npc}")));
            let blocked = blocked_today(example_of(&content, issue));
            assert!(blocked.contains(&issue.npc.as_deref().unwrap()), "seed {seed}: {}", issue.to_json());
        }
        assert_eq!(proved, played, "seed {seed}: {json}");
        found += proved.len();
    }
    assert!(found > 20);
}

/// Who stands on one cell with another, and the blocks that are over before their NPC gets there.
fn crowd_troubles(mut town: Town, npcs: &[&str]) -> Findings {
    finish_day(&mut town);
    let (mut found, mut stands) = (Findings::new(), Vec::new());
    for npc in npcs {
        let steps = Vec::from_iter(town.day(npc).unwrap());
        for pair in steps
            .windows(2)
            .filter(|pair| pair[0].state() == State::Walking && pair[0].block() != pair[1].block())
        {
            // A seat that falls free may call her over from her `else` as she is about to leave.
            let has_been =
                steps.iter().any(|step| step.block() == pair[0].block() && step.state() == State::Performing);
            found.extend((!has_been).then(|| ("never-arrives", pair[0].block().unwrap().into())));
        }
        let stays =
            steps.iter().filter(|step| step.state() == State::Performing && step.start() < step.end());
        stands.extend(stays.map(|step| (npc, step.to().unwrap().position, step.start(), step.end())));
    }
    for (npc, at, from, to) in &stands {
        let meets =
            stands.iter().any(|other| other.0 != *npc && other.1 == *at && other.2 < *to && *from < other.3);
        found.extend(meets.then(|| ("shared-spot", npc.to_string())));
    }
    found
}

fn proved_troubles(issues: &[Issue]) -> Findings {
    let mut proved = Findings::new();
    for issue in issues {
        let blocks = issue.block.iter().chain(issue.also.iter().flat_map(|other| &other.block));
        let about: Vec<String> = match issue.code {
            "shared-spot" => everyone_in(issue).collect(),
            "never-arrives" => blocks.map(|label| label.rsplit('/').next().unwrap().into()).collect(),
            _ => continue,
        };
        proved.extend(about.into_iter().map(|subject| (issue.code, subject)));
    }
    proved
}

#[test]
fn the_proof_finds_what_any_crowd_does_to_seats_and_to_an_else() {
    let mut codes = BTreeSet::new();
    for seed in seeds(30) {
        let rng = &mut Rng::with_seed(seed);
        let mut json = town(rng, |rng, npc, _| {
            let (start, own) = (rng.u32(9 * 6..11 * 6) * 10, format!("a/{},0", 4 + npc));
            let visit = match rng.u8(..8) {
                0 => json!({"at": own}),
                1 => json!({"at": rng.choice(["a/door", "a/40,0"])}),
                _ => {
                    json!({"at": rng.choice(["a/seats", "a/seats", "a/stool"]), "reserve": "exclusive", "else": "a/door"})
                }
            };
            let mut blocks = vec![
                visit,
                json!({"from": clock(start + 90), "at": own}),
                json!({"at": format!("a/{npc},0")}),
            ];
            blocks[0]["from"] = clock(start).into();
            blocks[2]["from"] = clock(start + 90 + rng.choice([25, 60, 60]).unwrap()).into();
            (condition(rng), blocks)
        });
        // The farthest seat is neither the first nor the last to be taken.
        json["worlds"][0]["places"] = json!({"door": [15, 0], "stool": [17, 0],
            "seats": {"spots": if rng.bool() { json!([[20, 0], [40, 0], [22, 0]]) } else { json!([[20, 0]]) }}});
        let (content, issues) = checked(&json);
        let played = Findings::from_iter(dawns(&content).flat_map(|town| crowd_troubles(town, &NPCS)));
        let proved = proved_troubles(&issues);
        assert_eq!(Vec::from_iter(played.difference(&proved)), [] as [&(_, _); 0], "seed {seed}: {json}");
        for issue in issues.iter().filter(|issue| ["shared-spot", "never-arrives"].contains(&issue.code)) {
            codes.insert(issue.code);
            let shown = crowd_troubles(example_of(&content, issue), &NPCS);
            // Alone she takes a place's first spot, so what holds only then may not show among rivals.
            let needs_solitude = issue.code == "never-arrives"
                && !played.is_superset(&proved_troubles(std::slice::from_ref(issue)));
            assert!(
                needs_solitude || shown.iter().any(|(code, _)| *code == issue.code),
                "seed {seed}: {}\n{json}",
                issue.to_json()
            );
        }
    }
    assert_eq!(codes.len(), 2);
}

#[test]
fn a_large_crowd_is_proved_as_it_plays() {
    let rng = &mut Rng::with_seed(1);
    let ids = Vec::from_iter((0..60).map(|index| format!("n{index}")));
    let npcs = ids.iter().enumerate().map(|(index, id)| {
        let (start, home) = (rng.u32(600..900), format!("a/{index},1"));
        let leaves = start + rng.u32(100..200);
        json!({"id": id, "schedules": [{"blocks": [
            {"from": clock(start), "at": "a/inn", "reserve": "exclusive", "else": "a/door"},
            {"id": id, "from": clock(leaves), "at": home}, {"from": clock(leaves + 65), "at": home}]}]})
    });
    let places =
        json!({"door": [30, 0], "inn": {"spots": Vec::from_iter((0..15).map(|seat| [25 + 4 * seat, 0]))}});
    let (content, issues) = checked(&json!({"format": 1, "speed": 1, "npcs": Vec::from_iter(npcs),
        "worlds": [{"id": "a", "grid": {"rows": [".".repeat(90), ".".repeat(90)]}, "places": places}]}));
    let ids = Vec::from_iter(ids.iter().map(String::as_str));
    let played = Findings::from_iter((1..=2).flat_map(|day| {
        let mut town = Town::new(content.clone()).unwrap();
        town.jump(Moment::start_of_day(day)).unwrap();
        crowd_troubles(town, &ids)
    }));
    assert!(["shared-spot", "never-arrives"].iter().all(|code| played.iter().any(|(own, _)| own == code)));
    assert_eq!(proved_troubles(&issues), played);
    assert_eq!(issues.iter().filter(|issue| issue.code == "shared-spot").count(), 1);
}

/// Who is not at the meeting as it starts, and who loses her leader.
fn company_troubles(mut town: Town, meeting: &Value) -> Findings {
    let (mut found, dawn) = (Findings::new(), town.now());
    NPCS.iter().for_each(|npc| town.follow(npc, true).unwrap());
    town.advance(dawn.plus_minutes(12 * 60)).unwrap();
    let is_held = meeting["when"]["x"] == town.fact("x").unwrap().as_bool().unwrap();
    for npc in NPCS[2..].iter().filter(|_| is_held) {
        let status = town.status(npc).unwrap();
        let is_there = (status.block, status.state) == (Some("chat"), State::Performing);
        found.extend((!is_there).then(|| ("missed-meeting", npc.to_string())));
    }
    town.advance(dawn.plus_minutes(18 * 60 - 1)).unwrap();
    let behind = town.take_events().filter(|event| matches!(event.kind, EventKind::FellBehind { .. }));
    found.extend(behind.map(|event| ("left-behind", event.id.to_string())));
    found
}

fn company(rng: &mut Rng) -> Value {
    let mut json = town(rng, |rng, npc, _| {
        let block = match npc {
            1 | 2 if rng.bool() => {
                json!({"from": "07:00", "at": {"with": NPCS[npc - 1]}, "speed": rng.choice([0.5, 1.0, 2.0])})
            }
            _ => {
                json!({"from": clock(rng.choice([480, 700]).unwrap()), "at": format!("a/{},0", rng.choice([4, 44]).unwrap() + npc)})
            }
        };
        (condition(rng), vec![block])
    });
    json["meetings"] = json!([{"id": "chat", "npcs": &NPCS[2..], "at": "a/20,0", "from": "12:00", "to": "12:30", "when": {"x": rng.bool()}}]);
    let shift = json!([{"from": "09:00", "to": rng.choice(["11:00", "11:50", "12:10"]), "at": "a/49,0"}]);
    let job = json!({"source": "work", "when": condition(rng), "blocks": shift});
    json["npcs"][3]["schedules"].as_array_mut().unwrap().push(job);
    json
}

#[test]
fn the_proof_finds_just_the_meetings_that_are_missed_and_the_escorts_who_fall_behind() {
    let mut codes = BTreeSet::new();
    for seed in seeds(20) {
        let json = company(&mut Rng::with_seed(seed));
        let (content, mut issues) = checked(&json);
        issues.retain(|issue| ["missed-meeting", "left-behind"].contains(&issue.code));
        let played = Findings::from_iter(
            dawns(&content).flat_map(|town| company_troubles(town, &json["meetings"][0])),
        );
        let proved = Findings::from_iter(
            issues.iter().flat_map(|issue| everyone_in(issue).map(|npc| (issue.code, npc))),
        );
        assert_eq!(proved, played, "seed {seed}: {json}");
        for issue in &issues {
            let shown = company_troubles(example_of(&content, issue), &json["meetings"][0]);
            assert!(
                shown.contains(&(issue.code, issue.npc.clone().unwrap())),
                "seed {seed}: {}",
                issue.to_json()
            );
            codes.insert(issue.code);
        }
    }
    assert_eq!(codes.len(), 2);
}

#[test]
fn what_a_mod_brings_is_proved_as_if_the_town_had_it() {
    let mut found = 0;
    for seed in seeds(4) {
        let mut json = company(&mut Rng::with_seed(seed));
        let whole = checked(&json).1;
        let npcs = json["npcs"].as_array_mut().unwrap().split_off(2);
        let patch =
            json!({"id": "more", "npcs": npcs, "meetings": json.as_object_mut().unwrap().remove("meetings")});
        let files = BTreeMap::from(
            [("town.json", json), ("more/mod.json", patch)]
                .map(|(path, json)| (path, json.to_string().into_bytes())),
        );
        let modded = Content::read_with_mods(&files, "town.json", &["more"]).unwrap().check().issues;
        let [whole, modded] =
            [whole, modded].map(|issues| BTreeSet::from_iter(issues.into_iter().map(|issue| issue.message)));
        assert_eq!(whole, modded, "seed {seed}");
        found += whole.len();
    }
    assert!(found > 0);
}
