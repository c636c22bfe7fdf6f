//! `check`, `why` and `find`.

use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::support::{MILLBROOK, call, command, file};

/// Mira is late for a block at 08:10, and on time for one at 08:30.
fn town(due: &str) -> String {
    format!(
        r#"{{"format": 1, "speed": 1, "worlds": [{{"id": "a", "grid": {{"rows": ["........."]}}}}],
          "npcs": [{{"id": "mira", "schedules": [{{"id": "day", "blocks": [
            {{"from": "08:00", "at": "a/0,0"}}, {{"from": "{due}", "at": "a/8,0", "timing": "arrive"}}]}}]}}]}}"#
    )
}

#[test]
fn check_exits_by_the_worst_issue_and_deny_makes_errors() {
    assert_eq!(call(&["check", MILLBROOK, "--deny", "warnings"]).ok().rows_with("ok: ").len(), 1);
    let late = file("check-late.json", town("08:10"));
    let reply = call(&["check", &late]).ok();
    assert!(
        reply.stdout.contains("warning[late]") && reply.rows_with("mira day 2 1440 0").len() == 1,
        "{reply:?}"
    );
    assert_eq!(
        ["late", "warnings", "gap"].map(|code| call(&["check", &late, "--deny", code]).code),
        [1, 1, 0]
    );
    call(&["check", &late, "--deny", "lat"]).fails(2, "did you mean `late`");
    call(&["check", "nowhere"]).fails(2, "no town");

    let broken = call(&["check", &file("check-broken.json", town("8 sharp")), "--json"]);
    assert_eq!((broken.code, broken.json()["issues"][0]["code"].as_str()), (1, Some("bad-value")));
}

#[test]
fn day_plays_an_issue_s_example() {
    let late = file("check-example.json", town("08:10"));
    let example = call(&["check", &late, "--json"]).ok().json()["issues"][0]["example"].to_string();
    let day = call(&["day", &late, "mira", "--example", &example, "--json"]).ok().json();
    assert!(day["steps"].as_array().unwrap().iter().any(|step| step["start"] == "1 08:16"), "{day}");
    call(&["day", &late, "mira", "--example", "{}"]).fails(2, "needs a `day`");
}

#[test]
fn watch_checks_again_when_a_file_is_saved() {
    std::fs::create_dir_all(Path::new(env!("CARGO_TARGET_TMPDIR")).join("watched")).unwrap();
    let path = file("watched/town.json", town("08:10"));
    let mut child = command(&["check", &path, "--watch", "--json"]).spawn().unwrap();
    let mut rounds = BufReader::new(child.stdout.take().unwrap()).lines();
    let first = rounds.next();
    std::fs::write(&path, town("08:30") + "\n").unwrap();
    let second = rounds.next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.unwrap().unwrap().contains(r#""code":"late""#));
    assert!(second.unwrap().unwrap().starts_with(r#"{"issues":[],"#));
}

#[test]
fn why_and_find_answer_in_json() {
    let path = file("inspect.json", town("08:30"));
    let why = call(&["why", &path, "mira", "--at", "08:25", "--json"]).ok().json();
    assert_eq!((why["source"].as_str(), why["walk"]["leaves"].as_str()), (Some("routine"), Some("1 08:22")));
    let found = call(&["find", &path, "mira", "--in", "a/0,0", "--from", "2 00:00", "--json"]).ok().json();
    assert_eq!(
        found["found"],
        serde_json::json!([{"from": "2 08:08", "to": "2 08:22", "at": "a/0,0", "npcs": ["mira"]}])
    );
    assert_eq!(call(&["find", &path, "--staffed", "a"]).ok().rows_with("Nothing found").len(), 1);
    call(&["find", &path, "--meets", "mira"]).fails(2, "NPC");
}

#[test]
fn a_bare_time_ends_a_search_when_the_clock_next_shows_it() {
    let path = file("find-to.json", town("08:30"));
    for (to, end) in [("22:00", "3 22:00"), ("02:00", "4 02:00")] {
        let found =
            call(&["find", &path, "--in", "a", "--from", "3 20:00", "--to", to, "--json"]).ok().json();
        assert_eq!(found["found"][0]["to"], end);
    }
}
