//! The laws again, in random towns that are built on as they are played.

use std::cell::Cell;

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::tools::shortcuts_taken;
use townclock::{Options, Town};

use crate::generate::{Sample, pause, pick};
use crate::kit::{assert_same_save, content, plain_town};
use crate::laws::{apply, describe_day, for_each_seed, for_each_seed_and, play, play_in_every_way};

/// A line that builds or demolishes, often on somebody. Some are faulty.
pub fn patch(sample: &Sample, rng: &mut Rng, town: &Town) -> Value {
    let id = *pick(rng, &["barn", "shed", "fence"]);
    let everyone = town.npcs().filter_map(|npc| town.status(npc).unwrap().exact);
    let on_the_green = everyone
        .filter(|at| at.world == "green")
        .map(|at| [0, 1].map(|axis| at.position[axis].round() as i32));
    let origins =
        Vec::from_iter(on_the_green.chain([[rng.i32(0..9), rng.i32(0..9)], [rng.i32(0..9), rng.i32(0..9)]]));
    let (origin, door, far) = (*pick(rng, &origins), pick(rng, &sample.spots), pick(rng, &sample.spots));
    let cells =
        |rows: &[&str]| json!([{"target": "worlds/green", "cells": {"origin": origin, "rows": rows}}]);
    let mut building = json!({"portals": [{"from": door, "to": format!("{id}/0,0")}],
        "worlds": [{"id": id, "grid": {"rows": ["...."]}, "places": {"bench": {"spots": [[2, 0], [3, 0]]}}}]});
    let content = match rng.u8(..14) {
        0..3 => return json!({"op": "unpatch", "id": id}),
        3 => {
            let at = if rng.bool() { format!("{id}/bench") } else { format!("green/{id}") };
            return json!({"op": "override", "npc": "n1", "source": "quest", "at": at, "reserve": "exclusive"});
        }
        4..7 => json!({"patch": if rng.bool() { cells(&["#"]) } else { cells(&["##", "#?"]) }}),
        7 => json!({"patch": cells(&["..", ".#"])}),
        8 => json!({"portals": [{"from": door, "to": far}]}),
        9 => {
            let work = json!({"id": id, "source": "work", "blocks": [{"from": "06:00", "to": "22:00", "at": format!("{id}/bench")}]});
            building["patch"] = json!([{"target": "npcs/n2/schedules", "add": work}]);
            building
        }
        10..12 => {
            let (gate, inside) = (format!("green/{id}"), format!("{id}/0,0"));
            let spots = [origin, [rng.i32(0..9), rng.i32(0..9)]];
            let place = json!({"spots": &spots[..rng.usize(1..=2)]});
            building["patch"] = json!([{"target": "worlds/green/places", "add": {id: place}}]);
            building["portals"] = json!([{"from": gate, "to": inside, "one_way": true}, {"from": inside, "to": gate, "one_way": true}]);
            building
        }
        _ => {
            building["patch"] = if rng.bool() { cells(&["#"]) } else { json!([]) };
            building
        }
    };
    json!({"op": "patch", "id": id, "content": content})
}

fn built_on(rng: &mut Rng, leaps: bool) -> Sample {
    Sample { builds: true, ..Sample::any(rng, leaps) }
}

#[test]
fn stepping_jumping_and_reloading_agree() {
    for_each_seed(12, |rng| play_in_every_way(&built_on(rng, true), rng));
}

#[test]
fn played_steps_never_change() {
    for_each_seed(20, |rng| {
        play(&built_on(rng, false), rng, false, |before, after, input| {
            for npc in before.npcs().filter(|_| before.now().day() == after.now().day()) {
                let [was, is] = [before, after].map(|town| describe_day(town, npc, before.now()));
                assert_eq!(was, is, "{npc} after {input:?}");
            }
        });
    });
}

#[test]
fn nobody_is_moved_but_those_whose_ground_goes() {
    let displaced = Cell::new(0);
    for_each_seed(20, |rng| {
        let sample = built_on(rng, false);
        let mut town = sample.town();
        (0..6).for_each(|npc| town.follow(&format!("n{npc}"), true).unwrap());
        for _ in 0..40 {
            town.advance(town.now().plus_millis(pause(rng, &town))).unwrap();
            let (before, line) = (town.clone(), patch(&sample, rng, &town));
            let answer = apply(&mut town, &line);
            for npc in before.npcs() {
                let [was, is] = [&before, &town].map(|town| town.status(npc).unwrap().exact.unwrap());

                let mut events = answer["events"].as_array().into_iter().flatten();
                let is_told = events.any(|event| event["type"] == "displaced" && event["id"] == npc);
                assert_eq!(
                    (was.world, was.position) != (is.world, is.position),
                    is_told,
                    "{npc} went from {was:?} to {is:?} after {line}"
                );
                let had_ground = town.can_stand((was.world, was.position));
                assert!(!(is_told && had_ground), "{npc} after {line}");
                displaced.update(|count| count + usize::from(is_told));
            }
        }
    });
    assert!(displaced.get() > 20);
}

/// Such a town reads its patches one by one, and takes them in later. The other two do neither.
#[test]
fn a_town_that_is_granted_time_agrees_with_the_plain_compile_and_with_a_whole_reading() {
    let detours = Cell::new(0);
    // The rare seed: an NPC is compiled again after she has left a night block with jitter early.
    for_each_seed_and(40, &[78], |rng| {
        let mut sample = Sample { builds: true, ..Sample::new(rng, true) };
        sample.json["portals"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|portal| portal["one_way"] = json!(false));
        let edges = sample.json["worlds"][2]["network"]["edges"].as_array_mut().unwrap();
        edges.iter_mut().filter(|edge| edge.is_object()).for_each(|edge| edge["one_way"] = json!(false));
        let (mut town, mut plain) = (sample.town(), plain_town(&sample.json));
        for _ in 0..30 {
            let to = town.now().plus_millis(pause(rng, &town));
            [&mut town, &mut plain].into_iter().for_each(|town| town.advance(to).unwrap());
            town.prepare_while(|| false);
            let (line, before) = (patch(&sample, rng, &town), shortcuts_taken(&town).detours);
            assert_eq!(apply(&mut town, &line), apply(&mut plain, &line), "{line}");
            detours.update(|count| count + shortcuts_taken(&town).detours - before);
            assert_same_save(&town, &plain, &line);
            let (read, _) = Town::from_save(content(&sample.json), &town.save(), &Options::new()).unwrap();
            let digest = |town: &Town| townclock::tools::content_digest(town.content());
            assert_eq!(digest(&town), digest(&read), "{line}");
            for npc in town.npcs() {
                let [one, other] =
                    [&town, &read].map(|town| describe_day(town, npc, town.now().plus_millis(86_400_000)));
                assert_eq!(one, other, "{npc} after {line}");
            }
        }
    });
    assert!(detours.get() > 40, "{detours:?}");
}
