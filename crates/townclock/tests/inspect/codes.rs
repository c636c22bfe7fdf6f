//! Each code is raised, and its near miss is not.

use std::ops::ControlFlow;

use townclock::{CheckOptions, Content, ErrorKind, Severity, Town};

use crate::{codes, finish_day, mira, only, street};

const NONE: [&str; 0] = [];

fn work(when: &str, blocks: &str) -> Content {
    mira(&format!("{{'id': 'job', 'source': 'work', 'when': {when}, 'blocks': [{blocks}]}},"), "")
}

#[test]
fn a_place_behind_a_door_that_can_shut_is_unreachable() {
    let block = "{'from': '09:00', 'to': '12:00', 'at': 'isle/tower'}";
    let issue = only(&work("{'weekday': 'Sun', 'season': 'winter'}", block), "unreachable");
    let case = "on any Sun in winter when bridge_out is true";
    assert_eq!(
        issue.message,
        format!("Mira has no way from town/home to isle/tower, in schedule `job`, {case}")
    );
    assert!(issue.help.unwrap().contains("`bridge`"));
    assert_eq!(issue.example.unwrap().to_json(), r#"{"day":91,"facts":{"bridge_out":true}}"#);
    assert_eq!((issue.npc.as_deref(), &*issue.field), (Some("mira"), "npcs[0].schedules[0].blocks[0]"));
    // The bridge may still go while she is over there.
    assert_eq!(codes(&work("{'bridge_out': false}", block)), ["stranded"]);
    assert_eq!(codes(&work("{'bridge_out': false}", &block.replace('}', ", 'allow': 'stranded'}"))), NONE);
}

#[test]
fn a_stop_of_a_patrol_may_be_unreachable() {
    let block = "{'from': '09:00', 'to': '15:00', 'at': 'town/dock', 'patrol': ['isle/pier', 'town/dock']}";
    assert!(only(&work("{}", block), "unreachable").message.contains("to isle/pier"));
    // The bridge may still go while she is over there.
    assert_eq!(codes(&work("{'bridge_out': false}", block)), ["stranded"]);
    assert_eq!(codes(&work("{'bridge_out': false}", &block.replace('}', ", 'allow': 'stranded'}"))), NONE);
}

#[test]
fn a_walk_that_fills_its_block_never_arrives() {
    let until = |to| work("{}", &format!("{{'from': '09:00', 'to': '{to}', 'at': 'town/shop'}}"));
    let issue = only(&until("09:30"), "never-arrives");
    assert!(issue.message.starts_with("Mira needs 30 minutes from town/home to town/shop and has 30"));
    assert_eq!(codes(&until("09:31")), NONE);
}

#[test]
fn an_arrive_block_that_cannot_be_made_is_late_by_so_much() {
    let due = |from| {
        let blocks = format!(
            "{{'from': '08:00', 'at': 'town/inn'}}, {{'from': '{from}', 'to': '12:00', 'at': 'town/shop', 'timing': 'arrive'}}"
        );
        work("{}", &blocks)
    };
    let issue = only(&due("08:20"), "late");
    assert_eq!(
        issue.message,
        "Mira needs 25 minutes from town/inn to town/shop and has 15, so is 10 minutes late, in schedule `job`, on any day"
    );
    assert!(issue.help.unwrap().starts_with("leave by 07:55: start block `08:00` at 07:50; or "));
    assert_eq!(codes(&due("08:30")), NONE);
}

#[test]
fn a_command_that_starts_elsewhere_teleports_unless_across_a_portal() {
    let second_from = |map: &str, start: &str| {
        street(&format!(
            "'npcs': [{{'id': 'odo', 'schedules': [{{'is_default': true, 'commands': [
              {{'command': 'GO_TO_LOCATION', 'start_hour': 8, 'map_name': 'town', 'start_location': 'home', 'end_location': 'dock'}},
              {{'command': 'SPAWN_ME', 'start_hour': 12, 'map_name': '{map}', 'start_location': '{start}'}},
              {{'command': 'REMOVE_ME', 'start_hour': 20}}]}}]}}]"
        ))
    };
    assert!(only(&second_from("isle", "tower"), "teleport").message.contains("from town/dock to isle/tower"));
    assert_eq!(codes(&second_from("isle", "pier")), NONE);
    assert_eq!(codes(&second_from("town", "dock")), NONE);
}

/// Three who live apart and sit down at noon, each on the days that her condition says.
fn sitters(extra: &str, whens: [&str; 3]) -> Content {
    let npcs = whens.iter().enumerate().map(|(index, when)| {
        format!(
            "{{'id': 'n{index}', 'bindings': {{'home': 'town/{index},0'}}, 'routine': 'home',
               'schedules': [{{'source': 'work', 'when': {when}, 'use': 'sit'}}]}}"
        )
    });
    street(&format!(
        "'routines': [{{'id': 'home', 'blocks': [{{'from': '00:00', 'at': '@home'}}]}},
           {{'id': 'sit', 'source': 'work', 'blocks': [{{'from': '12:00', 'to': '13:00', 'at': 'town/bench', {extra}}}]}}],
         'npcs': [{}]",
        npcs.collect::<Vec<_>>().join(",")
    ))
}

#[test]
fn more_exclusive_claims_than_spots_are_overbooked_without_an_else() {
    let whens = ["{'fame': {'>': 2}}", "{'chance': 0.01}", "{'weekday': 'Fri'}"];
    let content = sitters("'reserve': 'exclusive'", whens);
    let issue = only(&content, "overbooked");
    let mut town = Town::from_example(content, &issue.example.unwrap()).unwrap();
    finish_day(&mut town);
    assert!(town.day(&issue.npc.unwrap()).unwrap().any(|step| step.lost_seat()));

    assert_eq!(codes(&sitters("'reserve': 'exclusive', 'else': '@home'", whens)), NONE);
    assert_eq!(codes(&sitters("'reserve': 'exclusive'", ["{'fame': {'>': 2}}", "{'fame': 2}", "{}"])), NONE);
}

#[test]
fn the_walk_to_an_else_is_proved_only_if_she_can_lose_her_seat() {
    let extra = "'reserve': 'exclusive', 'else': 'isle/tower'";
    assert!(
        only(&sitters(extra, ["{}", "{}", "{'bridge_out': true}"]), "unreachable")
            .message
            .contains("isle/tower")
    );
    assert_eq!(codes(&sitters(extra, ["{}", "{'bridge_out': false}", "{'bridge_out': true}"])), NONE);
}

#[test]
fn two_on_one_spot_at_once_share_it() {
    let issue = only(&sitters("", ["{'weekday': 'Sat'}", "{'day': 6}", "{'weekday': 'Mon'}"]), "shared-spot");
    assert_eq!(
        issue.message,
        "n0 and n1 both stand at town/bench from 12:10 to 13:00, in n0's `schedule 1/12:00` and n1's `schedule 1/12:00`, on day 6 of any season"
    );
    assert_eq!(codes(&sitters("", ["{'weekday': 'Sat'}", "{'day': 5}", "{'weekday': 'Mon'}"])), NONE);
    assert_eq!(codes(&sitters("'reserve': 'shared'", ["{}", "{}", "{}"])), NONE);
}

#[test]
fn a_schedule_behind_a_wider_one_is_shadowed() {
    let two = |first: &str, second: &str| {
        mira(&format!("{{'id': 'a', {first}, 'use': 'home'}}, {{'id': 'b', {second}, 'use': 'home'}},"), "")
    };
    let (wide, narrow) = ("'when': {'fame': {'>=': 2}}", "'when': {'fame': {'>=': 5}}");
    assert!(
        only(&two(wide, narrow), "shadowed")
            .message
            .contains("`b` never applies: whenever it could, `a` comes first")
    );
    assert!(
        only(&two(wide, "'when': {'weekday': 'Mon', 'day': 2}"), "shadowed").message.contains("never holds")
    );
    assert_eq!(codes(&two(narrow, wide)), NONE);
    assert_eq!(codes(&two(&format!("{wide}, 'decide': 'dawn'"), narrow)), NONE);
}

#[test]
fn a_day_that_no_schedule_fits_is_reported() {
    let two = |least| {
        street(&format!(
            "'npcs': [{{'id': 'mira', 'schedules': [
              {{'id': 'low', 'when': {{'fame': {{'<=': 2}}}}, 'blocks': [{{'from': '00:00', 'at': 'town/home'}}]}},
              {{'when': {{'fame': {{'>=': {least}}}}}, 'use': 'low'}}]}}]"
        ))
    };
    assert_eq!(
        only(&two(4), "no-schedule").message,
        "no schedule applies to mira, on any day when fame is 3"
    );
    assert_eq!(codes(&two(3)), NONE);
}

#[test]
fn events_clash_only_in_the_minutes_that_they_share() {
    let fair = |day, market, fair| {
        let events = format!(
            "'events': [
              {{'id': 'market', 'when': {{'weekday': 'Sat'}}, 'blocks': [{{{market}, 'at': 'town/inn'}}]}},
              {{'id': 'fair', 'when': {{'season': 'fall', 'day': {day}}}, 'blocks': [{{{fair}, 'at': 'town/inn'}}]}}]"
        );
        mira("", &events)
    };
    let (morning, noon, night) = (
        "'from': '08:00', 'to': '10:00'",
        "'from': '09:00', 'to': '13:00'",
        "'from': '22:00', 'to': '09:00'",
    );
    assert_eq!(
        only(&fair(13, morning, noon), "event-clash").message,
        "Mira misses event `fair` from 09:00 to 10:00, since event `market` comes first, on fall 13"
    );
    assert_eq!(codes(&fair(12, morning, noon)), NONE);
    assert_eq!(codes(&fair(13, morning, "'from': '10:00', 'to': '20:00'")), NONE);
    assert!(only(&fair(14, night, morning), "event-clash").message.contains("from 08:00 to 09:00"));
    assert_eq!(codes(&fair(13, night, morning)), NONE);
}

#[test]
fn a_job_that_hides_another_for_no_reason_is_reported() {
    let jobs = |more: &str, evening: &str| {
        let schedules = format!(
            "{{'id': 'mornings', 'source': 'work', {more} 'when': {{'weekday': ['Mon', 'Tue']}}, 'blocks': [{{'from': '08:00', 'to': '12:00', 'at': 'town/inn'}}]}},
             {{'id': 'evenings', 'source': 'work', 'when': {{'weekday': ['Tue', 'Wed']}}, 'blocks': [{{'from': '{evening}', 'to': '22:00', 'at': 'town/inn'}}]}},"
        );
        mira(&schedules, "")
    };
    assert_eq!(
        only(&jobs("", "18:00"), "dropped-schedule").message,
        "Mira's work schedule `evenings` is dropped, since `mornings` comes first, though the two share no minute, on any Tue"
    );
    for meant in
        [jobs("'partial': true,", "18:00"), jobs("'allow': 'dropped-schedule',", "18:00"), jobs("", "11:00")]
    {
        assert_eq!(codes(&meant), NONE);
    }
}

#[test]
fn a_fact_that_hides_a_built_in_key_is_reported() {
    for key in ["day", "season", "weekday", "year", "time"] {
        let town = format!(r#"{{"format": 1, "facts": {{"{key}": 1, "days": 1}}}}"#);
        let issue = only(&Content::from_json(&town).unwrap(), "hidden-key");
        assert!(issue.message.starts_with(&format!("the fact `{key}` hides the built-in key")), "{issue}");
    }
}

#[test]
fn a_beat_that_takes_her_from_another_clashes() {
    let second_at = |time| {
        let beat = |id, time| {
            format!(
                "{{'id': '{id}', 'when': {{'day': 3, 'time': '{time}'}}, 'overrides': [{{'npc': 'mira', 'at': 'town/inn', 'minutes': 60}}]}}"
            )
        };
        mira("", &format!("'story': [{}, {}]", beat("call", "10:00"), beat("alarm", time)))
    };
    assert!(
        only(&second_at("10:59"), "event-clash")
            .message
            .starts_with("beat `alarm` takes Mira away from beat `call` at 10:59")
    );
    assert_eq!(codes(&second_at("11:00")), NONE);
}

#[test]
fn beats_that_set_each_other_off_are_a_cycle() {
    let story = |repeat| {
        street(&format!(
            "'story': [{{'id': 'break', 'repeat': true, 'when': {{'bridge_out': false, 'fame': 7}}, 'set': {{'bridge_out': true}}}},
                       {{'id': 'mend', 'repeat': {repeat}, 'when': {{'bridge_out': true}}, 'set': {{'bridge_out': false}}}},
                       {{'id': 'echo', 'repeat': true, 'when': {{'fame': 1}}, 'set': {{'fame': 2}}}}]"
        ))
    };
    let content = story(true);
    let issue = only(&content, "story-cycle");
    assert_eq!(
        Town::from_example(content, &issue.example.unwrap()).unwrap_err().kind(),
        ErrorKind::StoryCycle
    );
    assert_eq!(codes(&story(false)), NONE);
}

#[test]
fn what_the_budget_or_a_stop_leaves_is_unproved() {
    let choice = |hour| {
        format!(
            "{{'from': '{hour}:00', 'to': '{hour}:59', 'at': {{'one_of': ['town/home', 'town/inn', 'town/shop']}}}}"
        )
    };
    let content = work("{}", &[10, 11, 12, 13].map(choice).join(","));
    let report = content.check_with(CheckOptions::new().budget(2_000));
    assert!(
        report.issues.len() == 1 && report.issues[0].message.contains("not proved: Mira's days"),
        "{report:?}"
    );
    assert_eq!(report, content.check_with(CheckOptions::new().budget(2_000)));
    let stopped = content.check_with(CheckOptions::new().progress(|_| ControlFlow::Break(())));
    assert_eq!((stopped.issues[0].code, stopped.issues.len()), ("unproved", 1));
    assert_eq!(codes(&content), NONE);
    assert!(codes(&work("{'year': 5000}", &choice(10))).contains(&"unproved"));
}

#[test]
fn a_warning_can_be_allowed_at_any_level_and_denied() {
    let allowing = |level: usize, code: &str| {
        let [town, npc, schedule, block, other] = [0, 1, 2, 3, 4]
            .map(|own| if own == level { format!(r#""allow": ["{code}"],"#) } else { String::new() });
        Content::from_json(&format!(
            r#"{{"format": 1, "speed": 1, {town} "worlds": [{{"id": "a", "grid": {{"rows": ["........."]}}}}],
              "routines": [{{"id": "day", "blocks": [{{{other} "from": "08:00", "at": "a/0,0"}},
                 {{{block} "from": "08:10", "at": "a/8,0", "timing": "arrive"}}]}}],
              "npcs": [{{{npc} "id": "mira", "schedules": [{{{schedule} "use": "day"}}]}}]}}"#
        ))
    };
    for level in 0..4 {
        assert_eq!(codes(&allowing(level, "late").unwrap()), NONE, "level {level}");
        assert_eq!(codes(&allowing(level, "teleport").unwrap()), ["late"], "level {level}");
    }
    assert_eq!(allowing(0, "overlap").unwrap_err()[0].code, "bad-value");
    assert_eq!(allowing(0, "lat").unwrap_err()[0].help.as_deref(), Some("did you mean `late`?"));

    let mut report = allowing(4, "late").unwrap().check();
    report.deny("teleport").unwrap();
    assert!(!report.has_errors() && report.deny("lat").is_err());
    report.deny("warnings").unwrap();
    assert_eq!(report.issues[0].severity, Severity::Error);
}

#[test]
fn the_table_counts_blocks_and_minutes_and_a_gap_can_be_allowed() {
    let content = street(
        "'npcs': [{'id': 'mira', 'schedules': [{'id': 'night', 'allow': 'gap', 'blocks': [{'from': '22:00', 'to': '06:00', 'at': 'town/home'}]}]}]",
    );
    let row = r#"{"npc":"mira","schedule":"night","blocks":1,"covered_minutes":480,"gap_minutes":960}"#;
    assert_eq!(content.check().to_json(), format!(r#"{{"issues":[],"schedules":[{row}]}}"#));
}

#[cfg(feature = "fs")]
#[test]
fn millbrook_checks_clean() {
    let content = Content::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/millbrook")).unwrap();
    assert_eq!(content.check().issues, []);
}
