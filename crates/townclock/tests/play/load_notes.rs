//! Whatever differs after a load into changed content has a note.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::{EventKind, LoadNoteKind, Options, Town};

use crate::generate::{Sample, clock, pause, pick};
use crate::kit::content;
use crate::laws::{apply, for_each_seed};

/// One edit of the kinds that patches and mods make. It may leave the town unreadable.
fn edit(town: &mut Value, sample: &Sample, rng: &mut Rng) {
    let (npc, id) =
        (rng.usize(3..town["npcs"].as_array().unwrap().len().max(4)), format!("n{}", rng.u8(6..8)));
    match rng.u8(..12) {
        0 | 1 => {
            let world = &mut town["worlds"][rng.usize(..2)];
            if let Some(polygons) = world.pointer_mut("/mesh/polygons").and_then(Value::as_array_mut) {
                polygons.remove(rng.usize(..polygons.len()));
                return;
            }
            let rows = world["grid"]["rows"].as_array_mut().unwrap();
            let (y, x) = (rng.usize(1..rows.len()), rng.usize(..9));
            let mut row = rows[y].as_str().unwrap().to_owned();
            row.replace_range(x..=x, pick::<&str>(rng, &["#", ".", ","]));
            rows[y] = row.into();
        }
        2 => town["calendar"]["weekdays"] = json!(["Tue", "Wed", "Thu", "Mon"]),
        3 => town["portals"][rng.usize(..3)]["cost"] = json!(rng.u8(1..20)),
        4 => town["npcs"]
            .as_array_mut()
            .unwrap()
            .push(json!({"id": id, "routine": "idler", "bindings": {"home": "green/stool"}})),
        5 => town["facts"]["new"] = json!(0),
        _ if town["npcs"][npc].is_null() => {}
        6 => _ = town["npcs"].as_array_mut().unwrap().remove(npc),
        7 => {
            let id = town["npcs"].as_array_mut().unwrap().remove(npc)["id"].take();
            town["entities"].as_array_mut().unwrap().push(json!({"id": id, "at": "green/stool"}));
        }
        _ => {
            let Some(schedules) = town["npcs"][rng.usize(..=npc)]["schedules"].as_array_mut() else { return };
            let schedule = rng.usize(..schedules.len());
            let Some(blocks) = schedules[schedule].get_mut("blocks").and_then(Value::as_array_mut) else {
                return;
            };
            let block = rng.usize(..blocks.len());
            match rng.u8(..5) {
                0 if blocks.len() > 1 => _ = blocks.remove(block),
                1 => blocks[block]["at"] = json!(pick(rng, &sample.spots)),
                2 => blocks[block]["from"] = json!(clock(rng.u32(..1_440))),
                3 => blocks[block]["activity"] = json!("new"),
                _ => ["on_start", "on_end"].iter().for_each(|hook| blocks[block][hook] = Value::Null),
            }
        }
    }
}

/// What a game can see of each entity, of the date and of each caller's standing calls.
fn seen(town: &Town) -> BTreeMap<String, Value> {
    let mut town = town.clone();
    let mut seen = BTreeMap::from([(
        "calendar".into(),
        json!({"date": town.calendar().date(town.now().day()).to_string()}),
    )]);
    for id in Vec::from_iter(town.entities().map(String::from)) {
        let mut status = apply(&mut town, &json!({"op": "where", "id": id}));
        status["fields"] = apply(&mut town, &json!({"op": "get", "id": id}))["values"].take();
        let to_come = town.day(&id).into_iter().flatten().filter(|step| step.end() > town.now());
        status["day"] = to_come.map(|step| format!("{step:?} {:?}", step.spot())).collect();
        // What it holds is told by where each of those is, and `drift` is the host's own report.
        status
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["events", "inventory", "facing", "drift"].contains(&key.as_str()));
        seen.insert(id, status);
    }
    seen
}

/// Each group's standing calls, by their caller.
fn standing(town: &Town) -> BTreeMap<String, String> {
    let mut town = town.clone();
    town.jump(town.now()).unwrap();
    let call = |event: townclock::Event| match event.kind {
        EventKind::Hook(hook) if hook.catch_up => Some((hook.group?.to_string(), event.id.to_string())),
        _ => None,
    };
    town.take_events().filter_map(call).collect()
}

#[test]
fn whatever_differs_after_a_load_into_changed_content_has_a_note() {
    let (kinds, unchanged) = (RefCell::new(BTreeSet::new()), Cell::new(0));
    for_each_seed(60, |rng| {
        let sample = Sample::any(rng, true);
        let mut town = sample.town();
        for _ in 0..20 {
            let line = sample.input(rng, &town, true);
            apply(&mut town, &line);
            town.advance(town.now().plus_millis(pause(rng, &town))).unwrap();
            let mut json = sample.json.clone();
            (0..rng.u8(1..3)).for_each(|_| edit(&mut json, &sample, rng));
            let Ok(patch) = townclock::Content::from_json(&json.to_string()) else { continue };
            let (loaded, report) = Town::from_save(patch, &town.save(), &Options::new()).unwrap();
            let notes_on = |id: &str| {
                Vec::from_iter(report.notes.iter().filter(|note| *note.id == *id).map(|note| note.kind))
            };
            let (before, after) = (seen(&town), seen(&loaded));
            for id in before.keys().chain(after.keys()) {
                let (was, is, notes) = (before.get(id), after.get(id), notes_on(id));
                assert!(was == is || !notes.is_empty(), "{id} at {town:?}\n{was:?}\n{is:?}");
                unchanged.update(|count| count + usize::from(notes.is_empty()));
                // A walker whom a new map shifts is not merely replanned.
                let (Some(was), Some(is)) = (was, is) else { continue };
                let is_shifted = was["position"] != is["position"]
                    && ["schedule", "block", "place"].iter().all(|key| was[key] == is[key]);
                let is_on_her_way = was["state"] == "walking" && is["state"] == "walking";
                assert!(
                    !is_shifted
                        || !is_on_her_way
                        || notes.iter().any(|&kind| kind != LoadNoteKind::Replanned),
                    "{id} at {town:?}"
                );
            }
            let calls = standing(&loaded);
            for (group, caller) in standing(&town) {
                assert!(
                    calls.contains_key(&group) || notes_on(&caller).contains(&LoadNoteKind::Dropped),
                    "{group} at {town:?}"
                );
            }
            kinds.borrow_mut().extend(report.notes.iter().map(|note| note.kind.name()));
        }
    });
    assert!(kinds.borrow().len() == 5 && unchanged.get() > 2_000, "{kinds:?} {unchanged:?}");
}

#[test]
fn a_change_that_concerns_nobody_moves_nobody() {
    for_each_seed(30, |rng| {
        let sample = Sample::any(rng, true);
        let (mut town, mut json) = (sample.town(), sample.json.clone());
        json["conditions"] = json!({"unused": {"a": true}});
        for _ in 0..20 {
            let line = sample.input(rng, &town, true);
            apply(&mut town, &line);
            town.advance(town.now().plus_millis(pause(rng, &town))).unwrap();
            let (loaded, report) = Town::from_save(content(&json), &town.save(), &Options::new()).unwrap();
            assert!(
                report.content_changed
                    && report.notes.iter().all(|note| note.kind == LoadNoteKind::Replanned),
                "{report:?}"
            );
            let places = |town: &Town| {
                Vec::from_iter(
                    seen(town).into_values().map(|mut one| (one["position"].take(), one["holds"].take())),
                )
            };
            assert_eq!((places(&loaded), standing(&loaded).len()), (places(&town), standing(&town).len()));
        }
    });
}
