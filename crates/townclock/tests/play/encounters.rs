//! `met` and `parted`.

use std::cell::Cell;
use std::collections::BTreeSet;

use serde_json::{Value, json};
use townclock::tools::content_digest;
use townclock::{Content, Event, EventKind, Observer, Town};

use crate::generate::{Sample, pause};
use crate::kit::{Game, NOTHING, assert_same_save, content, plain, village, villager};
use crate::laws::{apply, for_each_seed};

/// Ann and Bo set off towards each other at 08:00, from 20 cells apart.
fn passers(mut extra: Value) -> Game {
    let walker = |id, from, to| {
        villager(id, [plain(&format!("08:00-20:00 {to}")), plain(&format!("20:00-08:00 {from}"))])
    };
    extra["npcs"] = json!([walker("bo", "lane/shop", "lane/home"), walker("ann", "lane/home", "lane/shop")]);
    extra["entities"] = json!([{"id": "a_player", "at": "lane/field"}]);
    let mut game = Game::new(extra);
    game.town.observe("camera", Observer::of("lane")).unwrap();
    game.town.take_events().for_each(drop);
    game
}

fn heard(town: &mut Town) -> Vec<String> {
    let calendar = town.calendar().clone();
    let describe = |Event { time, id, kind, .. }| {
        let what = match kind {
            EventKind::Met { other, .. } => format!("met {other}"),
            EventKind::Parted { other, .. } => format!("parted {other}"),
            EventKind::Despawn { .. } => "despawn".into(),
            _ => return None,
        };
        Some(format!("{} {id} {what}", calendar.format_moment(time)))
    };
    town.take_events().filter_map(describe).collect()
}

fn advance(town: &mut Town, time: &str) -> Vec<String> {
    town.advance(town.calendar().parse_moment(time).unwrap()).unwrap();
    heard(town)
}

#[test]
fn two_who_pass_within_one_call_meet_and_part_at_the_right_times() {
    let town = &mut passers(json!({"meet_distance": 2})).town;
    assert_eq!(advance(town, "1 12:00"), ["1 08:09 ann met bo", "1 08:11:15.001 ann parted bo"]);
    assert_eq!(advance(&mut passers(json!({})).town, "1 12:00"), NOTHING);
}

#[test]
fn the_player_meets_an_npc_once_and_parts_only_a_little_farther_off() {
    let town = &mut passers(json!({"meet_distance": 2})).town;
    let mut place = |at: &str| {
        town.place("a_player", at).unwrap();
        heard(town)
    };
    assert_eq!(place("lane/2.1,0"), NOTHING);
    assert_eq!(place("lane/2,0"), ["1 00:00 ann met a_player"]);
    assert_eq!([place("lane/2.5,0"), place("lane/1,0")], [NOTHING; 2]);
    assert_eq!(place("lane/2.6,0"), ["1 00:00 ann parted a_player"]);
    assert_eq!(place("lane/0,0"), ["1 00:00 ann met a_player"]);
    town.remove("ann").unwrap();
    assert_eq!(heard(town), ["1 00:00 ann parted a_player", "1 00:00 ann despawn"]);
}

#[test]
fn a_jump_a_load_and_a_reload_report_only_what_differs_afterwards() {
    let town = &mut passers(json!({"meet_distance": 2})).town;
    let jump = |town: &mut Town, time| {
        town.jump(town.calendar().parse_moment(time).unwrap()).unwrap();
        heard(town)
    };
    assert_eq!(jump(town, "1 12:00"), NOTHING);
    let apart = town.save();
    assert_eq!(jump(town, "1 20:10"), ["1 20:10 ann met bo"]);
    assert_eq!(jump(town, "3 08:10"), NOTHING);
    town.load(&town.save()).unwrap();
    assert_eq!(heard(town), NOTHING);
    town.load(&apart).unwrap();
    assert_eq!(heard(town), ["1 12:00 ann parted bo"]);
    assert_eq!(advance(town, "1 20:10"), ["1 20:09 ann met bo"]);
    town.reload(passers(json!({})).town.content().clone()).unwrap();
    assert_eq!(heard(town)[..2], ["1 20:10 ann parted bo", "1 20:10 bo despawn"]);
}

#[test]
fn the_distance_is_above_zero_and_in_no_hash() {
    let digests =
        [json!({}), json!({"meet_distance": 2})].map(|extra| content_digest(&content(&village(extra))));
    assert_eq!(digests[0], digests[1]);
    let issues = Content::from_json(&village(json!({"meet_distance": 0})).to_string()).unwrap_err();
    assert!(issues.to_string().contains("a number above 0"), "{issues}");
}

#[test]
fn the_pairs_are_those_who_are_near_however_the_time_is_cut() {
    let meetings = Cell::new(0);
    for_each_seed(16, |rng| {
        let sample = Sample::any(rng, true);
        let (mut json, limit) = (sample.json.clone(), f64::from(rng.u8(1..8)) / 2.0);
        json["meet_distance"] = json!(limit);
        let (mut town, mut without) = (Town::new(content(&json)).unwrap(), sample.town());
        for world in Vec::from_iter(town.content().worlds().map(String::from)) {
            town.observe(&world, Observer::of(&world)).unwrap();
        }
        let (mut at_once, mut together) = (town.clone(), BTreeSet::new());
        for _ in 0..40 {
            let (end, input, mut events) =
                (town.now().plus_millis(pause(rng, &town)), sample.input(rng, &town, true), Vec::new());
            for frames_left in (0..20).rev() {
                town.advance(
                    town.now().plus_millis((end.millis() - town.now().millis()) / (frames_left + 1)),
                )
                .unwrap();
                if frames_left == 0 {
                    events.extend(encounters(&mut town, &mut together));
                    assert_eq!(town.now(), end);
                    for town in [&mut at_once, &mut without] {
                        town.advance(end).unwrap();
                    }
                    assert_eq!(events, Vec::from_iter(at_once.take_events().filter(is_encounter)));
                    for town in [&mut at_once, &mut without] {
                        apply(town, &input);
                    }
                    for event in apply(&mut town, &input)["events"].as_array().into_iter().flatten() {
                        let pair =
                            ["id", "other"].map(|key| event[key].as_str().unwrap_or_default().to_owned());
                        assert!(event["type"] != "met" || together.insert(pair.clone()), "{event}");
                        assert!(event["type"] != "parted" || together.remove(&pair), "{event}");
                    }
                }
                events.extend(encounters(&mut town, &mut together));
                let puppets = Vec::from_iter(town.puppets());
                for (a, b) in
                    puppets.iter().enumerate().flat_map(|(n, a)| puppets[..n].iter().map(move |b| (a, b)))
                {
                    let [from, to] = [a, b].map(|puppet| sample.drawn(puppet.at.world, puppet.at.position));
                    let squares = (0..3).map(|axis| (from[axis] - to[axis]).powi(2));
                    let apart =
                        if a.at.world == b.at.world { squares.sum::<f64>().sqrt() } else { f64::INFINITY };
                    let have_met = [[a.id, b.id], [b.id, a.id]]
                        .iter()
                        .any(|pair| together.contains(&pair.map(String::from)));
                    assert!(
                        if have_met { apart < limit * 1.25 + 1e-4 } else { apart > limit - 1e-4 },
                        "{a:?} and {b:?} in {town:?}"
                    );
                }
            }
            meetings.update(|sum| sum + events.len());
        }
        without.take_events().for_each(drop);
        assert_same_save(&town, &without, "encounters");
    });
    assert!(meetings.get() > 1_000, "{}", meetings.get());
}

fn is_encounter(event: &Event) -> bool {
    matches!(event.kind, EventKind::Met { .. } | EventKind::Parted { .. })
}

/// Takes them, and checks that each pair meets and parts by turns.
fn encounters(town: &mut Town, together: &mut BTreeSet<[String; 2]>) -> Vec<Event> {
    let follow = |event: &Event| match &event.kind {
        EventKind::Met { other, .. } => assert!(together.insert([event.id.to_string(), other.to_string()])),
        EventKind::Parted { other, .. } => {
            assert!(together.remove(&[event.id.to_string(), other.to_string()]))
        }
        _ => {}
    };
    town.take_events().inspect(follow).filter(is_encounter).collect()
}

#[test]
fn find_with_a_distance_gives_the_time_that_two_are_near() {
    let mut game = passers(json!({}));
    let found = json!([{"from": "1 08:09", "to": "1 08:11:00.001", "at": "lane", "npcs": ["ann", "bo"]}]);
    game.run(json!({"op": "find", "npc": "ann", "meets": "bo", "distance": 2, "expect": {"found": found}}));
    let all_along = json!([{"from": "1 00:00", "to": "3 12:00"}]);
    game.run(json!({"op": "find", "npc": "ann", "meets": "bo", "distance": 20, "to": "3 12:00", "expect": {"found": all_along}}));
    game.refuses(json!({"op": "find", "npc": "ann", "meets": "bo", "distance": -1}), "-1 is not a distance");
    game.refuses(json!({"op": "find", "at": "lane", "distance": 1}), "only with `meets`");
}
