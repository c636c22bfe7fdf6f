//! On small random towns the proof says what playing every day says: no miss, and no false alarm.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use townclock::{CheckOptions, Content, Example, Issue, Moment, Options, Town};

use crate::random::{Flavour, ROUND, RandomTown, sketch};
use crate::symptoms::{StepLog, Symptom, live_day, symptoms};

const WALKS: &[&str] = &["unreachable", "never-arrives", "late"];
const FACTS: [[bool; 2]; 4] = [[false, false], [true, false], [false, true], [true, true]];

struct CheckedTown {
    sketch: RandomTown,
    content: Arc<Content>,
    issues: Vec<Issue>,
    codes: Vec<&'static str>,
    /// The blocks that a barrier stops or a slow walk holds up, besides those that the issues point to.
    others: BTreeSet<Symptom>,
}

fn checked_towns(
    flavour: Flavour,
    codes: &[&'static str],
    usual_count: u64,
) -> impl Iterator<Item = (u64, CheckedTown)> {
    let count = std::env::var("TOWNCLOCK_TOWNS").map_or(usual_count, |count| count.parse().unwrap());
    let rare: &[u64] = match flavour {
        Flavour::Plain | Flavour::Partial | Flavour::Clock => &[],
        // The worst stroll is not the farthest, but the farthest from which she still arrives.
        Flavour::Wander => &[29],
        // Her block changes on a ferry, and ends at the rollover before she has walked to it.
        Flavour::Hours => &[46],
        // Yesterday's facts allow claims only one at a time, or only on some days.
        // Then: one who lost her seat yesterday is shut out today. Then: a night's sitter keeps out a higher claim.
        Flavour::Seats => &[219, 893, 18134, 21328, 24354, 832, 3438, 1118, 4865],
        // A fault shows only between the extremes of jitter.
        Flavour::Dice => &[252, 532, 890, 931],
        // A beat is over in the instant that it fires. Then: one fires in the instant that it is over.
        Flavour::Story => &[426, 140],
    };
    (0..count).chain(rare.iter().copied()).map(move |seed| {
        let sketch = sketch(seed, flavour);
        let content = Arc::new(Content::from_json(&sketch.json).unwrap());
        let mut issues =
            content.check_with(CheckOptions::new().budget(50 * CheckOptions::DEFAULT_BUDGET)).issues;
        assert!(issues.iter().all(|issue| issue.code != "unproved"), "seed {seed}");
        let others = issues.iter().flat_map(other_symptoms).collect();
        issues.retain(|issue| codes.contains(&issue.code));
        (seed, CheckedTown { sketch, content, issues, codes: codes.to_vec(), others })
    })
}

fn symptom(issue: &Issue) -> Symptom {
    (issue.code, if WALKS.contains(&issue.code) { issue.field.clone() } else { String::new() })
}

fn other_symptoms(issue: &Issue) -> Vec<Symptom> {
    let codes = match issue.code {
        "unreachable" => &WALKS[..1],
        "never-arrives" => &WALKS[1..],
        "late" | "cut-short" => &WALKS[2..],
        _ => &[],
    };
    let blocks = issue.also.iter().filter_map(|other| other.block.as_ref()?.rsplit('/').next());
    blocks.flat_map(|block| codes.iter().map(|&code| (code, block.to_owned()))).collect()
}

impl CheckedTown {
    fn proved(&self) -> BTreeSet<Symptom> {
        self.issues.iter().map(symptom).chain(self.others.iter().cloned()).collect()
    }

    fn seen(&self, log: &StepLog, day: u32) -> impl Iterator<Item = Symptom> {
        symptoms(&self.sketch, log, day, false).into_iter().filter(|(code, _)| self.codes.contains(code))
    }

    /// Plays an example's day, and the day before it for walks that cross the rollover.
    fn play(&self, json: &serde_json::Value) -> StepLog {
        let (mut log, day) = (StepLog::default(), json["day"].as_u64().unwrap());
        let mut acts = json["earlier"].as_array().cloned().unwrap_or_default();
        let mut eve = acts.pop().unwrap_or(json.clone());
        acts.extend((eve["day"].as_u64() < Some(day - 1)).then(|| eve.clone()));
        (eve["day"], eve["earlier"]) = ((day - 1).into(), acts.into());
        for json in [&eve, json].into_iter().filter(|json| json["day"] != 0) {
            let example = Example::from_json(&json.to_string()).unwrap();
            live_day(&mut Town::from_example(self.content.clone(), &example).unwrap(), &mut log);
        }
        log
    }

    /// Every value of the facts after every way in which a day can end.
    fn search_all_histories(&self) -> BTreeSet<Symptom> {
        let (mut found, mut ends, mut pasts) =
            (BTreeSet::new(), BTreeSet::new(), VecDeque::from([Vec::new()]));
        while let Some(past) = pasts.pop_front() {
            let day = past.len() as u32 + 1;
            for [x, y] in FACTS {
                let today = serde_json::json!({"day": day, "facts": {"x": x, "y": y}});
                let mut example = today.clone();
                example["earlier"] = past.clone().into();
                let log = self.play(&example);
                found.extend(self.seen(&log, day));
                if ends.insert((day % ROUND, x, y, log.map(|pages| pages.last().unwrap().ends_at.clone()))) {
                    pasts.push_back([past.clone(), vec![today]].concat());
                }
            }
        }
        found
    }

    /// Ordinary games, with the town's own dice and story, and facts that never change.
    fn play_games(&self, seeds: u64) -> BTreeSet<Symptom> {
        let games = (0..seeds).flat_map(|seed| {
            FACTS.map(|[x, y]| {
                Options::new().seed(seed).fact("x", x && !self.sketch.has_clock_facts).fact("y", y)
            })
        });
        let seen_in = |options| {
            let (mut town, mut log) =
                (Town::with_options(self.content.clone(), &options).unwrap(), StepLog::default());
            for day in 1..=2 * ROUND + 1 {
                town.jump(Moment::start_of_day(day)).unwrap();
                live_day(&mut town, &mut log);
            }
            self.seen(&log, 1).collect::<Vec<_>>()
        };
        games.flat_map(seen_in).collect()
    }

    fn assert_examples_reproduce(&self, seed: u64) {
        for issue in &self.issues {
            let example = issue.example.as_ref().unwrap();
            let log = self.play(&serde_json::from_str(&example.to_json()).unwrap());
            let shows = symptoms(&self.sketch, &log, example.day(), true).contains(&symptom(issue));
            assert!(shows, "seed {seed}: {issue}\n{}\n{}", example.to_json(), self.sketch.json);
        }
    }

    fn assert_no_miss(&self, seed: u64, seen: &BTreeSet<Symptom>) {
        let proved = self.proved();
        let missed: Vec<_> = seen.difference(&proved).collect();
        assert!(missed.is_empty(), "seed {seed} misses {missed:?}\n{}", self.sketch.json);
    }
}

/// Also requires that the towns are no formality: each code is raised somewhere.
fn agree(
    flavour: Flavour,
    codes: &[&'static str],
    count: u64,
    brute_force: impl Fn(&CheckedTown) -> BTreeSet<Symptom>,
) {
    let mut raised = BTreeSet::new();
    for (seed, checked) in checked_towns(flavour, codes, count) {
        checked.assert_no_miss(seed, &brute_force(&checked));
        checked.assert_examples_reproduce(seed);
        raised.extend(checked.issues.iter().map(|issue| issue.code));
    }
    assert_eq!(raised.len(), codes.len());
}

#[test]
fn the_proof_finds_just_what_every_history_of_facts_shows() {
    agree(Flavour::Plain, &[WALKS, &["shared-spot"]].concat(), 25, |checked| {
        let seen = checked.search_all_histories();
        assert!(seen.is_superset(&checked.play_games(1)), "{}", checked.sketch.json);
        let mut stopped = checked.proved().into_iter().filter(|(code, _)| *code == "unreachable");
        assert_eq!(stopped.find(|block| !seen.contains(block)), None, "{}", checked.sketch.json);
        seen
    });
}

#[test]
fn the_proof_finds_just_what_partial_schedules_show() {
    agree(Flavour::Partial, &[WALKS, &["shared-spot"]].concat(), 25, CheckedTown::search_all_histories);
}

#[test]
fn the_proof_finds_just_the_seats_that_some_history_overbooks() {
    agree(Flavour::Seats, &["overbooked"], 25, CheckedTown::search_all_histories);
}

#[test]
fn no_seed_shows_what_the_proof_missed() {
    agree(Flavour::Dice, WALKS, 25, |checked| checked.play_games(8));
}

#[test]
fn no_stroll_shows_what_the_proof_missed() {
    agree(Flavour::Wander, WALKS, 12, |checked| {
        // Between a stroll that is harmless and one from which she never arrives, some only make her late.
        let (mut seen, proved) = (checked.play_games(4), checked.proved());
        seen.retain(|(code, block)| *code != "late" || !proved.contains(&("never-arrives", block.clone())));
        seen
    });
}

#[test]
fn no_story_shows_what_the_proof_missed() {
    agree(Flavour::Story, WALKS, 50, |checked| checked.play_games(1));
}

#[test]
fn the_proof_finds_just_what_hours_ferries_and_walls_show() {
    agree(Flavour::Hours, WALKS, 25, CheckedTown::search_all_histories);
}

#[test]
fn the_proof_follows_facts_that_beats_set_by_the_clock() {
    agree(Flavour::Clock, &["unreachable"], 40, |checked| checked.play_games(1));
}
