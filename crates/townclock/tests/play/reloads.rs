//! Playing on in other content keeps the game, and all that the host has asked for.

use serde_json::{Value, json};
use townclock::{Content, EventKind, Moment, Observer, Options, Town, script};

use crate::kit::*;

fn with_ann_at(place: &str, extra: Value) -> Content {
    let gift = json!({"on_start": effect("gift", true)});
    let mut town = village(json!({"npcs": [worker("ann", [block(&format!("08:00-17:00 {place}"), gift)])]}));
    town["worlds"].as_array_mut().unwrap().splice(..0, extra.as_array().cloned().unwrap_or_default());
    content(&town)
}

fn kinds(town: &mut Town) -> Vec<&'static str> {
    town.take_events().map(|event| event.kind.name()).collect()
}

fn at_noon(content: Content) -> Town {
    let mut town = Town::new(content).unwrap();
    town.observe("eye", Observer::of("lane")).unwrap();
    town.advance(town.calendar().parse_moment("1 12:00").unwrap()).unwrap();
    town
}

#[test]
fn a_reload_is_a_load_into_the_new_content_with_the_same_observers() {
    let mut town = at_noon(with_ann_at("lane/field", json!([])));
    kinds(&mut town);
    // A world in front moves the observed one to another index.
    let changed = || with_ann_at("lane/2,0", json!([{"id": "attic", "places": ["box"]}]));
    let (loaded, report) = Town::from_save(changed(), &town.save(), &Options::new()).unwrap();
    assert_eq!((town.reload(changed()).unwrap(), town.hash()), (report, loaded.hash()));
    assert_eq!(kinds(&mut town), ["despawn", "spawn"]);
    assert_eq!(Vec::from_iter(town.puppets().map(|puppet| puppet.at.world)), ["lane"]);
}

#[test]
fn a_reload_keeps_waiting_effects_reported_days_followed_npcs_and_the_recording() {
    let same = || with_ann_at("lane/field", json!([]));
    let mut town = at_noon(same());
    town.unobserve("eye").unwrap();
    town.follow("ann", true).unwrap();
    town.report_days(true);
    town.start_recording();
    town.reload(same()).unwrap();
    let effects =
        town.take_events().filter(|event| matches!(&event.kind, EventKind::Hook(hook) if hook.once));
    assert_eq!(effects.count(), 1);

    town.advance(Moment::start_of_day(2)).unwrap();
    let heard = kinds(&mut town);
    assert!(heard.contains(&"block") && heard.contains(&"day-changed"), "{heard:?}");
    let mut replay = Town::new(same()).unwrap();
    for line in town.stop_recording().unwrap().lines() {
        assert_eq!(script::run_line(&mut replay, line).unwrap().failure, None);
    }
    assert_eq!(replay.hash(), town.hash());
}

#[test]
fn an_observer_of_a_world_that_is_gone_ends() {
    let mut town = at_noon(with_ann_at("lane/field", json!([{"id": "attic", "places": ["box"]}])));
    town.observe("owl", Observer::of("attic")).unwrap();
    town.reload(with_ann_at("lane/field", json!([]))).unwrap();
    assert!(town.unobserve("owl").is_err() && town.unobserve("eye").is_ok());
}
