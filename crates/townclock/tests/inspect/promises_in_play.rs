//! On small random towns, the proof finds just the promises that playing breaks, and each example breaks its promise.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::{Content, Example, Moment, Source, State, Town};

use crate::finish_day;

const NPCS: [&str; 3] = ["n0", "n1", "n2"];
/// Each with its world and its cells.
const PLACES: [(&str, &str, &[i64]); 5] = [
    ("a/p", "a", &[0]),
    ("a/q", "a", &[12]),
    ("a/seats", "a", &[20, 26]),
    ("b/desk", "b", &[4]),
    ("b/p", "b", &[9]),
];
const DAY: usize = 1440;

/// A test of the weekday or of the fact `x`.
#[derive(Clone, Copy)]
enum When {
    Always,
    Weekday(usize),
    Fact(bool),
}

enum Rule {
    Staffed(&'static str),
    At(usize, &'static str),
    Apart(usize, usize),
}

struct Promise {
    rule: Rule,
    when: When,
    from: usize,
    minutes: usize,
}

/// Where someone is in the middle of a minute.
#[derive(Clone, Copy, Default)]
struct Seen {
    world: Option<&'static str>,
    place: Option<&'static str>,
    stands_on: Option<i64>,
    is_at_work: bool,
}

/// The fact `x`, and each minute of each NPC.
type PlayedDay = (bool, [Vec<Seen>; 3]);

fn clock(minute: usize) -> String {
    format!("{:02}:{:02}", minute / 60 % 24, minute % 60)
}

impl When {
    fn random(rng: &mut Rng) -> Self {
        if rng.bool() { Self::Weekday(rng.usize(..2)) } else { Self::Fact(rng.bool()) }
    }

    fn json(self) -> Value {
        match self {
            Self::Always => json!({}),
            Self::Weekday(index) => json!({"weekday": (["A", "B"][index])}),
            Self::Fact(value) => json!({"x": value}),
        }
    }

    /// Days count from 0.
    fn holds(self, day: usize, x: bool) -> bool {
        match self {
            Self::Always => true,
            Self::Weekday(index) => day % 2 == index,
            Self::Fact(value) => x == value,
        }
    }
}

/// Each promise is made from a block, and begins about when she gets there, so that many only just hold or fail.
fn random_town(seed: u64) -> (String, Vec<Promise>) {
    let (mut rng, mut promises, mut npcs) = (Rng::with_seed(seed), Vec::new(), Vec::new());
    for (npc, id) in NPCS.iter().enumerate() {
        let schedules =
            [("work", When::random(&mut rng)), ("routine", When::Always)].map(|(source, when)| {
                let mut starts = [600, 780, 1290].map(|hour| hour + 30 * rng.usize(..5)).to_vec();
                starts.drain(..if source == "work" { rng.usize(1..3) } else { 0 });
                let blocks = Vec::from_iter((0..starts.len()).map(|index| {
                    let (start, (place, world, _)) =
                        (starts[index], PLACES[rng.choice([0, 1, 2, 2, 3, 3, 4]).unwrap()]);
                    let mut minutes = (starts[(index + 1) % starts.len()] + DAY - 1 - start) % DAY + 1;
                    let mut block = json!({"from": clock(start), "at": place});
                    if source == "work" {
                        minutes = minutes.min(60 * rng.usize(2..5));
                        block["to"] = clock(start + minutes).into();
                    }
                    match (seed % 3, rng.u8(..6)) {
                        (1 | 2, 0..5) if ["a/seats", "b/desk"].contains(&place) => {
                            block["reserve"] = "exclusive".into();
                            block["else"] = rng.choice([json!(null), json!("a/q"), json!("b/p")]).unwrap();
                        }
                        (0, 0) => block["at"] = json!({"one_of": [place, "a/q"]}),
                        (0, 1) if npc == 2 && index == 0 => block["at"] = json!({"with": "n0"}),
                        _ => {}
                    }
                    if rng.u8(..4) == 0 && block["at"].is_string() {
                        block["timing"] = "arrive".into();
                    }
                    let area = if rng.u8(..4) == 0 { world } else { place };
                    let rules = [Rule::At(npc, area), Rule::Apart(npc, (npc + 1) % 3), Rule::Staffed(area)];
                    for rule in rules.into_iter().take(if source == "work" { 3 } else { 2 }) {
                        let (late, early) = (rng.usize(..55), rng.choice([0, 0, 20]).unwrap());
                        let when = if source == "work" || rng.bool() { when } else { When::random(&mut rng) };
                        let minutes = minutes.saturating_sub(late + early).max(1);
                        promises.push(Promise { rule, when, from: (start + late) % DAY, minutes });
                    }
                    block
                }));
                json!({"source": source, "when": when.json(), "blocks": blocks})
            });
        npcs.push(json!({"id": id, "schedules": schedules}));
    }
    let written = promises.iter().enumerate().map(|(index, promise)| {
        let mut json = match promise.rule {
            Rule::Staffed(area) => json!({"staffed": area}),
            Rule::At(npc, area) => json!({"who": {"id": NPCS[npc]}, "at": area}),
            Rule::Apart(one, other) => json!({"apart": [NPCS[one], NPCS[other]]}),
        };
        (json["id"], json["when"]) = (format!("p{index}").into(), promise.when.json());
        (json["from"], json["to"]) =
            (clock(promise.from).into(), clock(promise.from + promise.minutes).into());
        json
    });
    let town = json!({"format": 1, "speed": 1, "facts": {"x": false}, "calendar": {"weekdays": ["A", "B"]},
        // Advice on these would take most of the time.
        "allow": ["late", "never-arrives", "cut-short", "shared-spot", "overbooked"],
        "worlds": [
            {"id": "a", "grid": {"rows": [".".repeat(30)]}, "places": {"p": [0, 0], "q": [12, 0], "seats": {"spots": [[20, 0], [26, 0]]}}},
            {"id": "b", "kind": "interior", "grid": {"rows": [".".repeat(10)]}, "places": {"desk": [4, 0], "p": [9, 0]}}],
        "portals": [{"from": "a/29,0", "to": "b/0,0", "minutes": (seed % 4 == 2).then_some(20)}, {"from": "a/3,0", "to": "b/8,0", "when": When::random(&mut rng).json()}],
        "npcs": npcs, "promises": Vec::from_iter(written)});
    (town.to_string(), promises)
}

/// Plays the rest of a day.
fn play(town: &mut Town, x: bool) -> PlayedDay {
    finish_day(town);
    let dawn = Moment::start_of_day(town.now().day());
    let minutes = |npc| {
        let mut seen = Vec::with_capacity(DAY);
        for step in town.day(npc).unwrap() {
            let (state, mut last) = (step.state(), None);
            let middles = (seen.len()..DAY).map(|minute| dawn.plus_millis(minute as i64 * 60_000 + 30_000));
            seen.extend(middles.take_while(|&moment| moment < step.end()).map(|moment| {
                *last.insert(last.filter(|_| state != State::Walking).unwrap_or_else(|| {
                    let Some(at) = step.at(moment) else { return Seen::default() };
                    let place = PLACES
                        .iter()
                        .find(|place| Some(place.0) == step.place() && state == State::Performing);
                    Seen {
                        world: Some(if at.world == "a" { "a" } else { "b" }),
                        place: place.map(|place| place.0),
                        stands_on: (state != State::Walking).then_some(at.position[0] as i64),
                        is_at_work: state == State::Performing && step.source() == Some(Source::Work),
                    }
                }))
            }));
        }
        seen
    };
    (x, NPCS.map(minutes))
}

impl Seen {
    fn is_in(&self, area: &str) -> bool {
        let is_on = |&(label, world, cells): &(&str, &str, &[i64])| {
            label == area
                && self.world == Some(world)
                && self.stands_on.is_some_and(|cell| cells.contains(&cell))
        };
        self.world == Some(area) || self.place == Some(area) || PLACES.iter().any(is_on)
    }
}

impl Promise {
    /// Whether it is broken in a minute of a day. `eve` is the fact on the day before, if there was one.
    fn is_broken(&self, (x, npcs): &PlayedDay, day: usize, eve: Option<bool>, minute: usize) -> bool {
        let hours = self.from..self.from + self.minutes;
        let was_owed = |eve| self.when.holds(day - 1, eve) && self.when.holds(day - 1, *x);
        let is_owed = hours.contains(&minute) && self.when.holds(day, *x)
            || hours.contains(&(minute + DAY)) && eve.is_some_and(was_owed);
        is_owed
            && match self.rule {
                Rule::Staffed(area) => {
                    !npcs.iter().any(|npc| npc[minute].is_at_work && npc[minute].is_in(area))
                }
                Rule::At(npc, area) => !npcs[npc][minute].is_in(area),
                Rule::Apart(one, other) => {
                    let (one, other) = (npcs[one][minute], npcs[other][minute]);
                    let hosts = |host: Seen, guest: Seen| host.place.is_some_and(|place| guest.is_in(place));
                    let on_one_cell = one.stands_on.is_some()
                        && (one.world, one.stands_on) == (other.world, other.stands_on);
                    one.is_in("b") && other.is_in("b")
                        || hosts(one, other)
                        || hosts(other, one)
                        || on_one_cell
                }
            }
    }
}

/// The promises that some history of the fact over four days breaks.
fn broken_in_play(content: &Arc<Content>, promises: &[Promise]) -> BTreeSet<usize> {
    let mut broken = BTreeSet::new();
    for (day, history) in (0..4).flat_map(|day| (0..2 << day).map(move |history| (day, history))) {
        let x = |day: usize| history >> day & 1 == 1;
        let setup = |day: usize| json!({"day": day + 1, "facts": {"x": x(day)}});
        let mut example = setup(day);
        example["earlier"] = (0..day).map(setup).collect();
        let example = Example::from_json(&example.to_string()).unwrap();
        let played = play(&mut Town::from_example(content.clone(), &example).unwrap(), x(day));
        for (index, promise) in promises.iter().enumerate() {
            let mut minutes = (promise.from..promise.from + promise.minutes).map(|minute| minute % DAY);
            if !broken.contains(&index)
                && minutes.any(|minute| promise.is_broken(&played, day, day.checked_sub(1).map(x), minute))
            {
                broken.insert(index);
            }
        }
    }
    broken
}

#[test]
fn the_proof_finds_just_the_promises_that_play_breaks() {
    let count = std::env::var("TOWNCLOCK_TOWNS").map_or(12, |count| count.parse().unwrap());
    let mut outcomes = BTreeSet::new();
    // The rare ones: only an escort is at work; the way to another spot leads indoors; a seat comes free in mid-shift.
    for seed in (0..count).chain([147, 164, 229]) {
        let (json, promises) = random_town(seed);
        let content = Arc::new(Content::from_json(&json).unwrap());
        let mut found = BTreeSet::new();
        for issue in content.check().issues.iter().filter(|issue| issue.field.starts_with("promises")) {
            assert_eq!(issue.code, "broken-promise", "seed {seed}: {issue}\n{json}");
            let index: usize = issue.field.trim_matches(|letter: char| !letter.is_numeric()).parse().unwrap();
            let (example, time) = (issue.example.as_ref().unwrap(), issue.time.as_ref().unwrap());
            let case: Value = serde_json::from_str(&example.to_json()).unwrap();
            let eve = case["earlier"].as_array().and_then(|days| days.last()).unwrap_or(&case);
            let [x, eve] = [&case, eve].map(|day| day["facts"]["x"] == true);
            let played = play(&mut Town::from_example(content.clone(), example).unwrap(), x);
            let (day, minute) =
                (example.day() as usize - 1, (0..DAY).find(|&minute| clock(minute) == *time).unwrap());
            assert!(
                promises[index].is_broken(&played, day, (day > 0).then_some(eve), minute),
                "seed {seed}: {issue}\n{case}\n{json}"
            );
            found.insert(index);
        }
        let missed = Vec::from_iter(broken_in_play(&content, &promises).difference(&found).copied());
        assert!(missed.is_empty(), "seed {seed} misses {missed:?}\n{json}");
        let kind = |promise: &Promise| format!("{:?}", std::mem::discriminant(&promise.rule));
        outcomes.extend(
            promises.iter().enumerate().map(|(index, promise)| (kind(promise), found.contains(&index))),
        );
    }
    assert_eq!(outcomes.len(), 6, "each kind is kept somewhere, and broken somewhere");
}
