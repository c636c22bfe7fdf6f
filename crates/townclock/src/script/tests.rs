use super::run_line;
use crate::{Content, Town};

pub(crate) const HAMLET: &str = r#"{
  "format": 1, "speed": 1, "facts": {"gate_shut": false, "coins": 0},
  "worlds": [
    {"id": "lane", "grid": {"rows": ["........", ".###.##.", "........"]},
     "places": {"gate": [0, 0], "well": {"spots": [[7, 2]]}, "field": [7, 0]}},
    {"id": "hut", "kind": "interior", "places": ["door", "cot"]},
    {"id": "cave", "network": {"nodes": {"a": [0, 0, 0], "b": [3, -4, 5]}, "edges": [["a", "b"]]}}],
  "portals": [{"from": "lane/gate", "to": "hut/door"}, {"from": "lane/field", "to": "cave/a", "when": {"gate_shut": false}}],
  "routines": [{"id": "idler", "blocks": [
    {"from": "07:00", "at": "lane/well", "reserve": "exclusive", "else": "lane/gate", "jitter": 20},
    {"from": "12:00", "at": "lane/field", "wander": {"radius": 3, "wait": 40}}, {"from": "21:00", "at": "@home"}]}],
  "npcs": [
    {"id": "mira", "state": {"hearts": 0, "mood": {"default": "calm", "saved": false}}, "schedules": [
      {"id": "dig", "source": "work", "when": {"weekday": "Tue"}, "blocks": [
        {"id": "dig", "from": "08:00", "to": "17:00", "at": "cave/b", "on_arrive": {"call": {"group": "cave", "method": "light"}}}]},
      {"id": "usual", "blocks": [{"from": "06:00", "at": "lane/well", "reserve": "exclusive"}, {"from": "20:00", "at": "hut/cot"}]}]},
    {"id": "odo", "routine": "idler", "bindings": {"home": "hut/cot"}}],
  "story": [{"id": "rich", "when": {"coins": {">=": 5}}, "repeat": true, "set": {"gate_shut": true},
             "overrides": [{"npc": "odo", "at": "lane/gate", "minutes": 90}]}],
  "entities": [{"id": "pail", "at": "lane/well"}]
}"#;

pub(crate) fn new_game(town: &str) -> Town {
    Town::new(Content::from_json(town).unwrap()).unwrap()
}

fn failure(line: &str) -> Option<String> {
    run_line(&mut new_game(HAMLET), line).unwrap().failure
}

#[test]
fn blank_lines_and_comments_have_no_answer() {
    for line in ["", " \t", "\u{feff}", "  // a note"] {
        assert_eq!(run_line(&mut new_game(HAMLET), line), None);
    }
}

#[test]
fn objects_match_as_subsets_lists_in_full_and_numbers_within_a_hundredth() {
    let pail = |expect: &str| failure(&format!(r#"{{"op": "where", "id": "pail", "expect": {expect}}}"#));
    assert_eq!(pail(r#"{"position": [7.01, 1.99]}"#), None);
    assert_eq!(pail(r#"{"position": [7.02, 2]}"#).unwrap(), "expected `position[0]` to be 7.02, but it is 7");
    assert_eq!(pail(r#"{"position": [7]}"#).unwrap(), "expected `position` to be [7], but it is [7,2]");
    assert_eq!(pail(r#"{"wrold": "lane"}"#).unwrap(), r#"expected `wrold` to be "lane", but it is null"#);
}

#[test]
fn a_refusal_fails_unless_it_is_expected() {
    assert_eq!(failure(r#"{"op": "where", "id": "myra", "expect": {"ok": false}}"#), None);
    assert!(failure(r#"{"op": "where", "id": "myra"}"#).unwrap().contains("did you mean `mira`"));
    assert!(failure(r#"{"op": "hash", "expect": {"ok": false}}"#).is_some());
}

#[test]
fn a_name_in_the_other_normal_form_is_not_offered_as_its_own_correction() {
    let mut town = new_game(&HAMLET.replace("pail", "seau_percé"));
    let failure = run_line(&mut town, "{\"op\": \"where\", \"id\": \"seau_perce\u{301}\"}").unwrap().failure;
    assert!(failure.unwrap().contains("other normal form"));
}

#[test]
fn a_malformed_line_names_its_cause() {
    for (line, cause) in [
        (r#"   {"op": }"#, "column 11"),
        ("[", "one whole object on each line"),
        ("[1]", "a line is an object"),
        (r#"{"to": "1 09:00"}"#, "no `op`"),
        (r#"{"op": "advnce"}"#, "did you mean `advance`"),
        (r#"{"op": "advance", "to": 9}"#, "`to` is a moment"),
        (r#"{"op": "hash", "expct": {}}"#, "did you mean `expect`"),
        (r#"{"op": "resync", "npc": "mira", "at": "lane/gate", "hold": "talk"}"#, "unknown field `hold`"),
        (r#"{"op": "unobserve", "id": "eye", "world": "lane"}"#, "unknown field `world`"),
    ] {
        let failure = failure(line).unwrap();
        assert!(failure.contains(cause), "{line}: {failure}");
    }
}
