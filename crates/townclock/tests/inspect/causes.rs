//! A message names its cause and nothing else, one cause has one message, and slips do not pass in silence.

use townclock::Content;

use crate::{STREET, codes, mira, only, street};

const NONE: [&str; 0] = [];
const ALL_DAY: &str = "{'source': 'calendar', 'blocks': [{'from': '00:00', 'at': 'town/inn'}]},";

fn shift(when: &str, to: &str, at: &str) -> String {
    format!(
        "{{'id': 'job', 'source': 'work', 'when': {when}, 'blocks': [{{'from': '09:00', 'to': '{to}', 'at': '{at}'}}]}},"
    )
}

#[test]
fn a_beat_that_has_no_part_in_a_fault_is_not_named() {
    let story = "'story': [{'id': 'wreck', 'when': {'fame': {'>=': 5}, 'time': '14:00'}, 'days': 2, 'set': {'weather': 'storm'},
                            'overrides': [{'npc': 'mira', 'at': 'town/inn', 'minutes': 90}]}]";
    for (when, case) in [
        ("{}", "on any day"),
        ("{'weekday': 'Fri', 'weather': 'rain'}", "on any Fri when weather is rain"),
        ("{'not': {'fired': 'wreck'}}", "on any day when beat `wreck` has not fired"),
    ] {
        let message = only(&mira(&shift(when, "09:10", "town/shop"), story), "never-arrives").message;
        assert!(message.ends_with(case), "{message}");
    }
    let fair_weather = "'npcs': [{'id': 'mira', 'schedules': [{'when': {'not': {'weather': 'storm'}}, 'blocks': [{'from': '00:00', 'at': 'town/home'}]}]}]";
    let message = only(&street(&format!("{fair_weather}, {story}")), "no-schedule").message;
    assert!(message.ends_with("on any day when weather is storm"), "{message}");
}

/// Two who visit the isle, with the bridge written otherwise.
fn visitors(old: &str, new: &str) -> Content {
    let npcs = [("ana", "tower", "home"), ("bo", "pier", "inn")].map(|(id, by_day, by_night)| {
        format!(
            "{{'id': '{id}', 'tags': ['keeper'], 'schedules': [{{'id': 'day', 'blocks': [{{'id': 'out', 'from': '09:00', 'at': 'isle/{by_day}'}},
                                                     {{'id': 'in', 'from': '18:00', 'at': 'town/{by_night}'}}]}}]}}"
        )
    });
    let town = format!("{{{STREET}, 'npcs': [{}]}}", npcs.join(",")).replace('"', "'");
    assert!(town.contains(old));
    Content::from_json(&town.replace(old, new).replace('\'', "\"")).unwrap()
}

const LOCK: &str = "'when': {'bridge_out': false}";

#[test]
fn one_barrier_is_one_message_that_lists_the_blocks() {
    for (old, new, others, help) in [
        (LOCK, LOCK, "bo's `day/out`", "portal `bridge` is shut"),
        (
            "'town/dock', 'to': 'isle/pier'",
            "'town/dock', 'to': 'town/shop'",
            "bo's `day/out`",
            "nothing joins",
        ),
        (
            LOCK,
            "'one_way': true",
            "bo's `day/in`",
            "portal `bridge` leads only the other way; take `one_way` off",
        ),
        (
            LOCK,
            "'when': {'tag': 'keper'}",
            "bo's `day/out`",
            "nobody has the tag `keper`; did you mean `keeper`?",
        ),
    ] {
        let issue = only(&visitors(old, new), "unreachable");
        assert!(issue.message.ends_with(&format!("(likewise for {others})")), "{issue}");
        assert!(issue.to_string().contains(help), "{issue}");
    }
}

#[test]
fn a_tag_that_is_nearly_somebody_s_is_named() {
    assert_eq!(
        only(&visitors(LOCK, "'when': {'not': {'tag': 'keper'}}"), "near-name").help.unwrap(),
        "did you mean `keeper`?"
    );
    assert_eq!(codes(&visitors(LOCK, "'when': {'not': {'tag': 'thief'}}")), NONE);
    let fair = "'events': [{'id': 'fair', 'who': {'tag': 'elder'}, 'use': 'day'}],
                'routines': [{'id': 'day', 'blocks': [{'from': '00:00', 'at': 'town/inn'}]}]";
    assert_eq!(only(&mira("", fair), "shadowed").help.unwrap(), "nobody has the tag `elder`");
}

#[test]
fn a_beat_that_shuts_a_door_behind_her_strands_her() {
    let flood = |beat: &str| {
        let job = shift("{'bridge_out': false, 'not': {'weekday': 'Sun'}}", "16:00", "isle/tower");
        mira(&job, &format!("'story': [{{'id': 'flood', 'set': {{'bridge_out': true}}, {beat}}}]"))
    };
    assert_eq!(
        only(
            &flood("'when': {'year': 1, 'season': 'spring', 'day': 2, 'time': {'>=': '14:00'}}"),
            "stranded"
        )
        .message,
        "beat `flood` can shut portal `bridge` at 14:00, and leave Mira at isle/tower with no way to town/home"
    );
    assert!(only(&flood("'when': {'fame': 3}"), "stranded").message.contains("in mid-day"));
    for harmless in [
        "'when': {'day': 2, 'time': '20:00'}",
        "'when': {'day': 2}",
        "'when': {'weekday': 'Sun', 'time': '14:00'}",
        "'when': {'fame': 3}, 'allow': 'stranded'",
    ] {
        assert_eq!(codes(&flood(harmless)), NONE, "{harmless}");
    }
}

#[test]
fn a_beat_that_can_never_fire_is_shadowed() {
    let beat = |when| street(&format!("'story': [{{'id': 'call', 'when': {when}}}]"));
    for never in ["{'fame': {'>': 5, '<': 3}}", "{'weekday': 'Mon', 'day': 2}", "{'fired': 'call'}"] {
        assert!(only(&beat(never), "shadowed").message.starts_with("beat `call` never fires"));
    }
    assert_eq!(codes(&beat("{'weekday': 'Tue', 'day': 2, 'time': '23:59'}")), NONE);
}

#[test]
fn a_schedule_that_a_higher_one_always_covers_is_shadowed() {
    let under = |when, from| {
        let cover = format!(
            "{{'id': 'cover', 'source': 'calendar', 'when': {when}, 'blocks': [{{'from': '{from}', 'to': '18:00', 'at': 'town/inn'}}]}},"
        );
        mira(&(cover + &shift("{'weekday': 'Mon'}", "12:00", "town/inn")), "")
    };
    let message = only(&under("{'weekday': ['Mon', 'Tue']}", "09:00"), "shadowed").message;
    assert!(
        message.ends_with("`job` never applies: every minute of it is taken by calendar schedule `cover`"),
        "{message}"
    );
    assert_eq!(codes(&under("{'weekday': 'Mon', 'fame': 1}", "09:00")), NONE);
    assert_eq!(codes(&under("{}", "09:30")), NONE);
    assert!(
        only(&mira(&(ALL_DAY.to_owned() + &shift("{}", "12:00", "town/inn")), ""), "shadowed")
            .message
            .ends_with("(likewise for `home`)")
    );
}

#[test]
fn a_gap_is_named_unless_it_is_always_filled_or_a_block_beside_it_allows_it() {
    let gap = |job: &str, more: &str| {
        street(&format!(
            "'npcs': [{{'id': 'mira', 'schedules': [{job} {{'id': 'usual', 'blocks': [{{'from': '16:00', 'to': '09:00', 'at': 'town/home' {more}}}]}}]}}]"
        ))
    };
    let message = "no block covers 09:00 to 16:00 (420 minutes) in mira's schedule `usual`";
    for job in [String::new(), shift("null", "15:00", "town/inn"), shift("{'fame': 1}", "16:00", "town/inn")]
    {
        assert_eq!(only(&gap(&job, ""), "gap").message, message);
    }
    assert_eq!(codes(&gap(&shift("null", "16:00", "town/inn"), "")), NONE);
    assert_eq!(codes(&gap("", ", 'allow': 'gap'")), NONE);
}
