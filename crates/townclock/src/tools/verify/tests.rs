use super::*;
use crate::script::tests::{HAMLET, new_game};
use crate::tools::RandomPlay;

fn verifier_of(town: &str) -> Verifier {
    Verifier::new(Content::from_json(town).unwrap(), &Options::new()).unwrap()
}

#[test]
fn random_play_is_the_same_in_every_way() {
    for seed in 0..6 {
        let mut verifier = verifier_of(HAMLET);
        for (number, line) in (1..).zip(RandomPlay::new(&new_game(HAMLET), seed).take(300)) {
            assert_eq!(verifier.run_line(&line), Ok(()), "seed {seed}, line {number}: {line}");
        }
    }
}

#[test]
fn a_way_that_goes_astray_is_named_with_the_instant_the_npc_and_the_field() {
    for (index, way) in Verifier::ways().enumerate() {
        let mut verifier = verifier_of(HAMLET);
        // The same day on paper, but from tomorrow on she sets off for work a minute later.
        let astray = HAMLET.replace(r#""from": "08:00""#, r#""from": "08:01""#);
        let mut astray = verifier_of(&astray).others.swap_remove(index);
        astray.town.content_digest = verifier.written.town.content_digest.clone();
        verifier.written.town.hash();
        verifier.others[index] = astray;

        let mismatch = verifier.run_line(r#"{"op": "advance", "to": "2 12:00"}"#).unwrap_err();
        assert_eq!((mismatch.way, mismatch.id.as_deref()), (way, Some("mira")), "{mismatch}");
        assert_eq!(mismatch.time, Moment::start_of_day(2), "{mismatch}");
        assert!(mismatch.field.unwrap().starts_with("save.known.entities[0].npc."));
    }
}

#[test]
fn an_npc_who_stands_elsewhere_is_named_with_both_positions() {
    let mut verifier = verifier_of(HAMLET);
    verifier.others[0].town.resync("mira", "lane/2,0").unwrap();
    assert_eq!(
        verifier.run_line(r#"{"op": "hash"}"#).unwrap_err().to_string(),
        r#"at 1 00:00, `world` of `mira` is "hut" when played as written, but "lane" when played in small frames"#
    );
}

#[test]
fn an_event_that_one_way_lacks_is_found_though_the_state_agrees() {
    let mut verifier = verifier_of(HAMLET);
    verifier.run_line(r#"{"op": "get"}"#).unwrap();
    verifier.written.town.follow("mira", true).unwrap();
    let mismatch = verifier.run_line(r#"{"op": "advance", "to": "1 07:00"}"#).unwrap_err();
    assert_eq!(mismatch.time, Moment::START.plus_minutes(6 * 60), "{mismatch}");
    assert_eq!((mismatch.id.as_deref(), mismatch.field.as_deref()), (Some("mira"), Some("events[0]")));
}

#[test]
fn a_line_that_fails_as_written_fails() {
    let mismatch =
        verifier_of(HAMLET).run_line(r#"{"op": "where", "id": "mira", "expect": {"world": "lane"}}"#);
    assert_eq!(mismatch.unwrap_err().way, "as written");
    assert!(verifier_of(HAMLET).run_line("{").is_err());
}

#[test]
fn saves_stay_in_memory_and_unsaved_fields_are_no_difference() {
    let mut verifier = verifier_of(HAMLET);
    let script = r#"
        {"op": "set", "id": "mira", "values": {"mood": "cross"}}
        {"op": "get", "id": "mira", "expect": {"values": {"mood": "cross"}}}
        {"op": "save", "path": "no such folder/slot.save"}
        {"op": "advance", "to": "2 09:00"}
        {"op": "save", "path": "no such folder/slot.save"}
        {"op": "load", "path": "./no such folder/slot.save.bak"}
        {"op": "get", "expect": {"time": "1 00:00"}}
        {"op": "load", "path": "no such folder/slot.save"}
        {"op": "get", "expect": {"time": "2 09:00"}}
        {"op": "load", "path": "no such folder/other.save", "expect": {"ok": false}}"#;
    script.lines().for_each(|line| assert_eq!(verifier.run_line(line), Ok(()), "{line}"));
}
