//! What the proof finds in meetings, escorts and `where` conditions.

use townclock::{Content, EventKind, State, Town};

use crate::{at, codes, finish_day, only, street};

const HOME: &str = "{'id': 'home', 'blocks': [{'from': '00:00', 'at': 'town/home', 'allow': 'shared-spot'}]}";

/// Ana and Bo live at home, but for these schedules.
fn pair([ana, bo]: [&str; 2], more: &str) -> Content {
    street(&format!(
        "'npcs': [{{'id': 'ana', 'schedules': [{ana} {HOME}]}}, {{'id': 'bo', 'schedules': [{bo} {HOME}]}}], {more}"
    ))
}

fn chat(at: &str, source: &str) -> String {
    format!(
        "'meetings': [{{'id': 'chat', 'npcs': ['ana', 'bo'], 'at': '{at}', 'from': '10:00', 'to': '10:30', 'source': '{source}'}}]"
    )
}

fn job(when: &str, block: &str) -> String {
    format!("{{'id': 'job', 'source': 'work', 'when': {when}, 'blocks': [{block}]}},")
}

#[test]
fn a_meeting_that_all_can_make_is_clean() {
    let busy = job("{}", "{'from': '08:00', 'to': '12:00', 'at': 'town/dock'}");
    assert_eq!(codes(&pair(["", &busy], &chat("town/shop", "calendar"))), [""; 0]);
}

#[test]
fn whoever_cannot_make_a_meeting_is_named_with_a_day_on_which_it_happens() {
    for (until, words) in [("12:00", "never comes"), ("10:05", "comes only at 10:10"), ("09:58", "late")] {
        let busy =
            job("{'weekday': 'Wed'}", &format!("{{'from': '08:00', 'to': '{until}', 'at': 'town/35,0'}}"));
        let content = pair(["", &busy], &chat("town/29,0", "routine"));
        let issue = only(&content, "missed-meeting");
        assert!(issue.message.starts_with("bo cannot make it to meeting `chat`"), "{issue:?}");
        assert!(issue.message.contains(words) && issue.message.contains("Wed"), "{issue:?}");
        let mut town = Town::from_example(content, &issue.example.unwrap()).unwrap();
        town.jump(at(&town, "3 10:00")).unwrap();
        let status = town.status("bo").unwrap();
        assert!(status.block != Some("chat") || status.state == State::Walking);
    }
    let issues = pair(["", ""], &chat("isle/pier", "calendar")).check().issues;
    assert_eq!(issues.iter().filter(|issue| issue.code == "missed-meeting").count(), 2, "{issues:#?}");
}

#[test]
fn an_escort_is_proved_together_with_her_leader() {
    let trip = job("{'weekday': 'Tue'}", "{'from': '08:00', 'to': '12:00', 'at': 'town/dock'}");
    let heel =
        |more: &str| job("{}", &format!("{{'from': '07:00', 'to': '11:00', 'at': {{'with': 'ana'}}{more}}}"));
    assert_eq!(codes(&pair([&trip, &heel("")], "")), [""; 0]);

    let content = pair([&trip, &heel(", 'speed': 0.5")], "");
    let issue = only(&content, "left-behind");
    assert!(issue.message.contains("bo falls behind ana") && issue.message.contains("Tue"), "{issue:?}");
    let mut town = Town::from_example(content.clone(), &issue.example.unwrap()).unwrap();
    town.advance(at(&town, "2 12:00")).unwrap();
    assert!(town.take_events().any(|event| matches!(event.kind, EventKind::FellBehind { .. })));

    // Only on Tuesdays does Ana leave him too far from the inn.
    let issue = only(
        &pair([&trip, &heel("}, {'from': '11:00', 'to': '11:30', 'at': 'town/inn'")], ""),
        "never-arrives",
    );
    assert!(issue.message.contains("Tue"), "{issue:?}");
}

#[test]
fn a_door_that_is_shut_to_an_escort_alone_is_found() {
    let town = r#"{"format": 1, "facts": {"strict": false},
        "worlds": [{"id": "lane", "grid": {"rows": ["....."]}}, {"id": "shop", "grid": {"rows": ["....."]}}],
        "portals": [{"from": "lane/4,0", "to": "shop/0,0", "when": {"not": {"id": "dog", "strict": true}}}],
        "npcs": [{"id": "ana", "schedules": [{"blocks": [{"from": "08:00", "at": "shop/4,0"}, {"from": "17:00", "at": "lane/0,0"}]}]},
                 {"id": "dog", "schedules": [{"blocks": [{"from": "00:00", "at": {"with": "ana"}}]}]}]}"#;
    let issue = only(&Content::from_json(town).unwrap(), "left-behind");
    assert!(
        issue.message.contains("no way to follow ana") && issue.message.contains("strict is true"),
        "{issue:?}"
    );
    assert!(issue.help.unwrap().contains("`lane/4,0 > shop/0,0` is shut to dog"));
}

#[test]
fn a_fault_under_a_where_condition_has_an_example_that_shows_it() {
    let errand = job(
        "{'where': {'npc': 'ana', 'at': 'town/home'}}",
        "{'from': '08:00', 'to': '08:30', 'at': 'town/dock'}",
    );
    let content = pair(["", &errand], "");
    let issue = only(&content, "never-arrives");
    assert!(issue.message.contains("`where ana at town/home` is true"), "{issue:?}");
    let mut town = Town::from_example(content, &issue.example.unwrap()).unwrap();
    finish_day(&mut town);
    assert!(town.day("bo").unwrap().any(|step| step.place() == Some("town/dock")));
}
