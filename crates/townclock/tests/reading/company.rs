//! Slips in `with`, `facing`, `where` and meetings.

use townclock::Content;

/// The code and the sentence of the one error in a town where Bo has this schedule. `'` stands for `"`.
#[track_caller]
fn error(schedule: &str, more: &str) -> String {
    let town = format!(
        "{{'format': 1, 'worlds': [{{'id': 'lane', 'grid': {{'rows': ['.....']}}, 'places': {{'well': [4, 0]}}}}], 'entities': [{{'id': 'cart'}}], {more}
          'npcs': [{{'id': 'ana', 'schedules': []}}, {{'id': 'bo', 'schedules': [{{'id': 'usual', {schedule}}}]}}]}}"
    );
    let issues = Vec::from_iter(Content::from_json(&town.replace('\'', "\"")).unwrap_err());
    assert!(issues.len() == 1 && issues[0].line > 0, "{issues:#?}");
    format!("{}: {}; {}", issues[0].code, issues[0].message, issues[0].help.clone().unwrap_or_default())
}

const AT_HOME: &str = "'blocks': [{'from': '00:00', 'at': 'lane/0,0'}]";

#[test]
fn a_slip_in_a_block_names_its_cause() {
    for (fields, words) in [
        ("'at': {'with': 'anna'}", "unknown-name: unknown NPC or entity `anna`; did you mean `ana`?"),
        ("'at': {'with': 'player'}", "list it in `entities`"),
        ("'at': {'with': 'bo'}", "circle: NPCs go round in a circle: `bo` follows `bo`"),
        ("'at': {'distance': 2}", "needs `with`"),
        ("'at': 'ana'", r#""at": {"with": "ana"}"#),
        ("'at': 'lane/0,0', 'facing': 'ana'", r#"{"toward": "ana"}"#),
        ("'at': 'lane/0,0', 'facing': {'toward': 'well'}", "did you mean `lane/well`?"),
        ("'at': {'with': 'ana', 'distance': 0}", "bad-value"),
        ("'at': {'with': 'ana'}, 'wander': 2", "has no `wander`"),
        ("'at': {'with': 'ana'}, 'timing': 'arrive'", "write a meeting"),
        ("'at': 'lane/0,0', 'facing': {'toward': 'crat'}", "did you mean `cart`?"),
        ("'at': 'lane/0,0', 'facing': {'toward': '@home'}", "no binding `home`"),
        ("'at': 'lane/0,0', 'pick': 'closest'", "nearest"),
    ] {
        let error = error(&format!("'blocks': [{{'from': '00:00', {fields}}}]"), "");
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_slip_in_a_where_names_its_cause() {
    for (fields, words) in [
        ("'npc': 'ana', 'at': 'lnae'", "did you mean `lane`?"),
        ("'npc': 'ana'", "needs `at`"),
        ("'npc': 'ana', 'at': 'well'", "did you mean `lane/well`?"),
        ("'npc': 'ana', 'at': '@home'", "`ana` has no binding `home`"),
        ("'npc': 'bo', 'at': 'lane'", "`bo` depends on where `bo` is"),
    ] {
        let error = error(&format!("'when': {{'where': {{{fields}}}}}, {AT_HOME}"), "");
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_slip_in_a_meeting_names_its_cause() {
    for (fields, words) in [
        ("'id': 'chat', 'npcs': ['ana']", "at least two"),
        ("'id': 'chat', 'npcs': ['ana', 'ana']", "duplicate-id"),
        ("'id': 'chat', 'npcs': ['ana', 'cart']", "not an NPC"),
        ("'id': 'usual', 'npcs': ['ana', 'bo']", "has a schedule named `usual`"),
        ("'id': 'chat', 'npcs': ['ana', 'bo'], 'when': {'tag': 'x'}", "for all or for none"),
    ] {
        let meetings =
            format!("'meetings': [{{{fields}, 'at': 'lane/2,0', 'from': '10:00', 'to': '11:00'}}],");
        let error = error(AT_HOME, &meetings);
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_misspelt_activity_in_a_where_is_warned_of() {
    let town = r#"{"format": 1, "worlds": [{"id": "inn", "places": ["bar"]}],
        "npcs": [{"id": "ana", "schedules": [{"blocks": [{"from": "00:00", "at": "inn/bar", "activity": "serve"}]}]}],
        "story": [{"id": "open", "when": {"where": {"npc": "ana", "activity": "srve"}}}]}"#;
    let content = Content::from_json(town).unwrap();
    assert_eq!(
        Vec::from_iter(content.warnings().iter().map(|issue| issue.help.as_deref())),
        [Some("did you mean `serve`?")]
    );
    assert_eq!(Content::from_json(&town.replace("srve", "serve")).unwrap().warnings(), []);
}

#[test]
fn a_door_may_read_a_field_that_only_the_player_has() {
    let town = r#"{"format": 1, "entities": [{"id": "player", "at": "lane/0,0", "state": {"has_key": true}}],
        "worlds": [{"id": "lane", "grid": {"rows": [".."]}}, {"id": "home", "grid": {"rows": [".."]}}],
        "portals": [{"id": "door", "from": "lane/1,0", "to": "home/0,0", "when": {"self.has_key": true}}],
        "npcs": [{"id": "ana", "schedules": [{"blocks": [{"from": "00:00", "at": "lane/0,0"}]}]}]}"#;
    let town = townclock::Town::new(Content::from_json(town).unwrap()).unwrap();
    assert_eq!(["player", "ana"].map(|who| town.portal("door", Some(who)).unwrap().open), [true, false]);
}

#[test]
fn a_field_or_a_place_that_lacks_its_prefix_is_suggested_with_it() {
    let town = r#"{"format": 1, "worlds": [{"id": "lane", "places": ["till"]}],
        "npcs": [{"id": "ana", "state": {"sick": false}, "schedules": [
          {"when": {"sick": true}, "blocks": [{"from": "00:00", "at": "till"}]},
          {"when": {"ana.sick": true}, "blocks": [{"from": "00:00", "at": "lane/till"}]}]}]}"#;
    let issues = Content::from_json(town).unwrap_err();
    let helps = Vec::from_iter(issues.iter().flat_map(|issue| issue.help.as_deref()));
    assert_eq!(
        helps,
        ["self.sick", "lane/till", "npc.ana.sick"].map(|name| format!("did you mean `{name}`?"))
    );
    let sound = town
        .replace(r#"{"sick": true}"#, "{}")
        .replace(r#"{"ana.sick": true}"#, "{}")
        .replace(r#": "till""#, r#": "lane/till""#);
    let options = townclock::Options::new().fact("ana.sick", true);
    let error = townclock::Town::with_options(Content::from_json(&sound).unwrap(), &options).unwrap_err();
    assert!(error.to_string().contains("`npc.ana.sick`"), "{error}");
}
