//! `allow` and `tolerance` accept findings, and change nothing else.

use townclock::{Content, Town};

use crate::{STREET, codes, finish_day, mira, street};

const NONE: [&str; 0] = [];

#[test]
fn each_error_of_the_proof_can_be_allowed_where_it_is_and_only_there() {
    let job = |at: &str| {
        format!(
            "{{'source': 'work', 'blocks': [{{'from': '09:00', 'to': '09:50', 'at': '{at}', HERE}}]}}, {{'blocks': [{{'from': '00:00', 'at': 'nowhere', ELSEWHERE}}]}}"
        )
    };
    let npc = |id: &str, schedules: &str| format!("{{'id': '{id}', 'schedules': [{schedules}]}}");
    let walk = |to: &str| format!("'npcs': [{}]", npc("a", &job(to).replace("nowhere", "town/shop")));
    let sitters = ["a", "b", "c"]
        .map(|id| npc(id, &job("town/bench").replace("HERE}]}, ", "'reserve': 'exclusive', HERE}]}, ")));
    let beats = "'story': [{'id': 'on', 'repeat': true, 'when': {'fame': 0}, 'set': {'fame': 1}},
        {'id': 'off', 'repeat': true, 'when': {'fame': 1}, 'set': {'fame': 0}, HERE}, {'id': 'other', 'when': {'day': 2}, ELSEWHERE}]";
    for (code, town) in [
        ("never-arrives", walk("town/dock").replace("09:50", "09:10")),
        ("unreachable", walk("isle/pier")),
        ("overbooked", format!("'npcs': [{}]", sitters.join(","))),
        ("story-cycle", beats.into()),
    ] {
        let allow = format!("'allow': '{code}'");
        assert_eq!(codes(&street(&town.replace("ELSEWHERE", &allow).replace("HERE", ""))), [code]);
        assert_eq!(codes(&street(&town.replace("ELSEWHERE", "").replace("HERE", &allow))), NONE, "{code}");
    }
}

#[test]
fn an_error_that_stops_the_reading_cannot_be_allowed() {
    let issues = Content::from_json(r#"{"format": 1, "allow": "overlap"}"#).unwrap_err();
    assert_eq!(issues[0].message, "`overlap` stops a town from being read, so it cannot be allowed");
}

/// She needs 25 minutes from the inn to the shop, and has 20.
fn hurried(second: &str, third: &str, settings: &str) -> Content {
    let day = format!(
        "{{'when': {{'weekday': 'Tue'}}, 'blocks': [{{'from': '08:00', 'at': 'town/inn'}}, {{'at': 'town/shop', {second}}},
           {{'at': 'town/home', {third}}}]}},"
    );
    mira(&day, settings)
}

const LATE: [&str; 2] = ["'from': '08:25', 'timing': 'arrive'", "'from': '12:00'"];

fn tolerance(minutes: u32) -> String {
    format!("'check': {{'tolerance': {minutes}}}")
}

#[test]
fn tolerance_forgives_lateness_up_to_its_minutes() {
    assert_eq!(codes(&hurried(LATE[0], LATE[1], &tolerance(4))), ["late"]);
    assert_eq!(codes(&hurried(LATE[0], LATE[1], &tolerance(5))), NONE);
    let turns_back = hurried("'from': '09:00'", "'from': '09:20'", &tolerance(60));
    assert_eq!(codes(&turns_back), ["never-arrives"]);
}

#[test]
fn tolerance_forgives_one_who_is_kept_from_a_meeting_for_a_moment() {
    let meeting = |minutes| {
        street(&format!(
            "{}, 'allow': 'shared-spot', 'meetings': [{{'id': 'chat', 'source': 'routine', 'npcs': ['a', 'b'], 'at': 'town/inn', 'from': '10:00', 'to': '11:00'}}],
             'npcs': [{{'id': 'a', 'routine': 'r'}}, {{'id': 'b', 'routine': 'r', 'schedules': [
                {{'source': 'work', 'blocks': [{{'from': '09:00', 'to': '10:02', 'at': 'town/inn'}}]}}]}}],
             'routines': [{{'id': 'r', 'blocks': [{{'from': '00:00', 'at': 'town/home'}}]}}]",
            tolerance(minutes)
        ))
    };
    assert_eq!(codes(&meeting(1)), ["missed-meeting"]);
    assert_eq!(codes(&meeting(3)), NONE);
}

#[test]
fn slips_in_the_settings_are_named() {
    for (check, code, field) in [
        ("5", "bad-value", "check"),
        (r#"{"tolerance": -1}"#, "bad-value", "check.tolerance"),
        (r#"{"tolerance": "5 min"}"#, "bad-value", "check.tolerance"),
        (r#"{"tolerence": 5}"#, "unknown-field", "check.tolerence"),
    ] {
        let read = Content::from_json(&format!(r#"{{{STREET}, "check": {check}}}"#));
        let issues = read.map_or_else(|issues| issues.to_vec(), |content| content.warnings().to_vec());
        assert_eq!(Vec::from_iter(issues.iter().map(|issue| (issue.code, &*issue.field))), [(code, field)]);
    }
}

#[test]
fn neither_changes_a_save() {
    let saves = [String::new(), format!("{}, 'allow': ['never-arrives', 'unreachable']", tolerance(30))].map(
        |settings| {
            let mut town = Town::new(hurried(LATE[0], LATE[1], &settings)).unwrap();
            finish_day(&mut town);
            town.save()
        },
    );
    assert_eq!(saves[0], saves[1]);
}
