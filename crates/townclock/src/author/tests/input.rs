use super::*;
use crate::author::{read_entity, read_override};
use crate::space::Point;
use crate::text::Json;
use crate::{Error, ErrorKind};

fn json(text: &str) -> Json {
    Json::parse(text).unwrap()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.err().expect("it was accepted");
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

#[test]
fn a_hosts_locations_read_as_those_in_files() {
    let content = sample();
    assert_eq!(content.location("town/ 1.0, 01").unwrap().to_string(), "town/1,1");
    assert_eq!(content.world_point("town/2,0"), Ok((content.world_id("town").unwrap(), Point::cell(2, 0))));
    assert_eq!(content.world_point("town/step").unwrap().1.x, 250_000);
    assert_refused(content.location("town/2,0"), ErrorKind::BadValue, "nobody can stand at `town/2,0`");
    assert_refused(content.location("town/bnch"), ErrorKind::UnknownName, "did you mean `bench`");
    assert_refused(content.world_point("nowhere"), ErrorKind::BadValue, "`nowhere`");
    assert_refused(content.world_id("twon"), ErrorKind::UnknownName, "did you mean `town`");
}

#[test]
fn an_override_is_one_block_or_a_day_of_them() {
    let content = sample();
    let one = read_override(&content, &json(r#"{"at": "@home", "activity": "hide"}"#)).unwrap();
    assert_eq!((one.daily, &*one.blocks[0].id), (false, "override"));
    let day =
        read_override(&content, &json(r#"{"blocks": [{"from": "07:00", "to": "08:00", "at": "inn/bar"}]}"#))
            .unwrap();
    assert_eq!((day.daily, outline(&day.blocks)), (true, vec!["07:00 60+60 inn/bar".into()]));
    let misspelt =
        Json::object([("blocks", Json::from_iter([json(r#"{"form": "07:00", "at": "inn/bar"}"#)]))]);
    assert_refused(
        read_override(&content, &misspelt),
        ErrorKind::UnknownName,
        "blocks[0].form: a block has no field",
    );
    assert_refused(read_override(&content, &json("{}")), ErrorKind::BadValue, "needs `at`");
}

#[test]
fn an_npc_made_at_run_time_is_held_to_the_towns_rules() {
    let content = sample();
    let read = |rest: &str| read_entity(&content, &json(&format!(r#"{{"id": "new", {rest}}}"#)));
    let settled = r#""routine": "villager", "bindings": {"home": "inn/bar"}"#;
    assert_eq!(read(settled).unwrap().npc.unwrap().speed, content.speed);
    assert!(read(r#""in": "someone_made_later""#).unwrap().npc.is_none());
    assert!(read(r#""schedules": [{"when": {"not": "rest_day", "npc.later.x": 1, "fired": "rescue"}, "blocks": []}]"#).is_ok());
    assert_refused(
        read(r#""routine": "villager""#),
        ErrorKind::UnknownName,
        "no binding `home`, which schedule `villager`",
    );
    assert_refused(
        read(&format!(r#"{settled}, "tags": ["miner"]"#)),
        ErrorKind::UnknownName,
        "which event `fair`",
    );
    let unsaved = format!(r#"{settled}, "state": {{"hearts": {{"default": 0, "saved": false}}}}"#);
    assert_refused(read(&unsaved), ErrorKind::BadValue, "not saved");
}
