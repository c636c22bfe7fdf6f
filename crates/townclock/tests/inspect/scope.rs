//! A finding says all whom it affects, when it happens and no more, and at what time.

use townclock::{Content, Issue, State, Town};

use crate::{at, codes, mira, only, street};

fn also(issue: &Issue) -> Vec<String> {
    issue.also.iter().map(|one| format!("{} {}", one.npc, one.block.as_deref().unwrap_or("-"))).collect()
}

/// An NPC with one schedule, whose blocks are a time, a cell of the street, and any more fields.
fn walker(id: &str, when: &str, blocks: &[(&str, u32, &str)]) -> String {
    let blocks =
        blocks.iter().map(|(from, x, more)| format!("{{'from': '{from}', 'at': 'town/{x},0', {more}}}"));
    let blocks = Vec::from_iter(blocks).join(", ");
    format!(
        "{{'id': '{id}', 'schedules': [{{'id': 'day', 'when': {when}, 'blocks': [{blocks}]}},
           {{'id': 'off', 'allow': 'shadowed', 'blocks': [{{'from': '00:00', 'at': 'nowhere'}}]}}]}}"
    )
}

fn town_of(npcs: &[String]) -> Content {
    street(&format!("'npcs': [{}]", npcs.join(",")))
}

/// The first walk takes an hour and has 20 minutes. Two hops follow, the second of them to `last`.
fn hops(times: [&str; 5], last: u32, more: &str) -> Content {
    let blocks = [
        (times[0], 60, more),
        (times[1], 58, ""),
        (times[2], last, ""),
        (times[3], 56, ""),
        (times[4], 0, ""),
    ];
    town_of(&[walker("ola", "{}", &blocks)])
}

const BY_DAY: [&str; 5] = ["08:00", "08:20", "08:25", "08:30", "12:00"];

#[test]
fn a_slow_walk_answers_for_the_hops_that_it_holds_up() {
    for times in
        [BY_DAY, ["23:32", "23:52", "23:57", "00:02", "12:00"], ["23:50", "00:10", "00:15", "00:20", "12:00"]]
    {
        let issue = only(&hops(times, 56, ""), "never-arrives");
        let mut held_up = [times[1], times[2]].map(|time| format!("ola day/{time}"));
        held_up.sort();
        assert_eq!((issue.block.clone(), also(&issue)), (Some(format!("day/{}", times[0])), held_up.into()));
        assert!(
            issue.message.contains(&format!("that also holds up `day/{}` and", times[1].min(times[2]))),
            "{issue}"
        );
    }
}

#[test]
fn a_hop_that_would_fail_anyway_has_its_own_message() {
    let issues = hops(BY_DAY, 50, "").check().issues;
    let blocks = Vec::from_iter(issues.iter().map(|issue| issue.block.as_deref().unwrap()));
    assert_eq!(blocks, ["day/08:00", "day/08:25"]);
}

#[test]
fn a_walk_that_is_allowed_hides_nothing_after_it() {
    let issue = only(&hops(BY_DAY, 56, "'allow': 'never-arrives'"), "never-arrives");
    assert_eq!((issue.block.as_deref(), also(&issue)), (Some("day/08:20"), vec!["ola day/08:25".into()]));
}

#[test]
fn lateness_that_is_handed_on_is_one_message() {
    let arrive = "'timing': 'arrive'";
    let blocks = [("07:50", 1, ""), ("08:00", 30, arrive), ("08:25", 40, arrive), ("12:00", 0, "")];
    assert_eq!(also(&only(&town_of(&[walker("ola", "{}", &blocks)]), "late")), ["ola day/08:25"]);
}

fn visitor(id: &str, when: &str, home: u32) -> String {
    walker(id, when, &[("10:00", 9, ""), ("12:00", home, "")])
}

#[test]
fn one_message_names_every_pair_on_a_spot() {
    let guests =
        [("ada", "Mon", 0), ("ben", "Mon", 1), ("cy", "Thu", 2), ("dot", "Thu", 3), ("eli", "Fri", 4)];
    let guests = guests.map(|(id, day, home)| visitor(id, &format!("{{'weekday': '{day}'}}"), home));
    let issue = only(&town_of(&guests), "shared-spot");
    assert!(issue.message.starts_with("cy and dot both stand at town/9,0"), "{issue}");
    assert!(issue.message.ends_with("on any Thu (likewise for ada with ben from 10:09)"), "{issue}");
    assert_eq!(also(&issue), ["ada day/10:00", "ben day/10:00", "dot day/10:00"]);
}

#[test]
fn a_shared_spot_does_not_give_one_block_the_days_of_another() {
    let blocks = "[{'from': '10:00', 'at': 'town/9,0'}, {'from': '12:00', 'at': 'town/1,0'}]";
    let ben = format!(
        "{{'id': 'ben', 'schedules': [{{'when': {{'weekday': 'Mon'}}, 'blocks': {blocks}}}, {{'blocks': {blocks}}}]}}"
    );
    let issue = only(
        &town_of(&[walker("ada", "{'day': {'>=': 1}}", &[("10:00", 9, ""), ("12:00", 0, "")]), ben]),
        "shared-spot",
    );
    assert!(issue.message.contains("or in their other blocks, on any day"), "{issue}");
}

#[test]
fn a_crowd_on_one_spot_is_abridged_only_in_the_message() {
    let crowd = Vec::from_iter((10..50).map(|index| visitor(&format!("n{index}"), "{}", index)));
    let issue = only(&town_of(&crowd), "shared-spot");
    assert!(issue.message.contains("further pairs"), "{issue}");
    assert_eq!(issue.also.len(), 39);
    let json: serde_json::Value = serde_json::from_str(&issue.to_json()).unwrap();
    assert_eq!(json["also"][38], serde_json::json!({"npc": "n49", "block": "day/10:00"}));
}

#[test]
fn a_shared_routine_s_fault_lists_everyone_who_has_it() {
    let town = street(
        "'allow': 'shared-spot', 'npcs': [{'id': 'a', 'routine': 'r'}, {'id': 'b', 'routine': 'r'}, {'id': 'c', 'routine': 'r'}],
         'routines': [{'id': 'r', 'blocks': [{'from': '08:00', 'at': 'town/dock'}, {'from': '08:30', 'to': '07:00', 'at': 'town/home'}]}]",
    );
    let issues = town.check().issues;
    let found =
        Vec::from_iter(issues.iter().map(|issue| (issue.code, issue.npc.as_deref(), also(issue).join(", "))));
    assert_eq!(
        found,
        [("gap", Some("a"), "b r, c r".into()), ("never-arrives", Some("a"), "b r/08:00, c r/08:00".into())]
    );
}

const RUSH: &str = "'blocks': [{'from': '08:00', 'at': 'town/dock'}, {'from': '08:30', 'at': 'town/home'}]";

#[test]
fn days_that_have_no_name_are_counted() {
    for (when, scope) in [
        ("{'not': {'any': [{'weekday': 'Fri'}, {'day': 3}]}}", "on most days (92 of every 112)"),
        ("{'any': [{'weekday': 'Fri'}, {'season': 'fall'}]}", "on 40 days of every 112"),
        ("{'year': {'>=': 2}}", "on any day from day 113 (Mon, spring 1, year 2) on"),
        ("{'year': 1, 'season': 'fall', 'day': 2}", "on day 58 (Tue, fall 2, year 1)"),
        (
            "{'year': 1, 'season': 'spring'}",
            "on 28 days from day 1 (Mon, spring 1, year 1) to day 28 (Sun, spring 28, year 1)",
        ),
    ] {
        let message =
            only(&mira(&format!("{{'id': 'rush', 'when': {when}, {RUSH}}},"), ""), "never-arrives").message;
        assert!(message.ends_with(&format!("in schedule `rush`, {scope}")), "{message}");
    }
}

#[test]
fn a_condition_that_only_makes_it_worse_is_not_named() {
    let job = "{'id': 'job', 'source': 'work', 'blocks': [{'from': '09:00', 'to': '09:10', 'at': 'town/dock'}]},
               {'id': 'rainy', 'when': {'weather': 'rain'}, 'blocks': [{'from': '00:00', 'at': 'town/shop'}]},";
    let message = only(&mira(job, ""), "never-arrives").message;
    assert!(message.ends_with("in schedule `job`, on any day, though the figures vary"), "{message}");
    let shaky = "{'id': 'job', 'source': 'work', 'blocks': [{'from': '09:00', 'to': '09:30', 'jitter': 5, 'at': 'town/dock'}]},";
    let message = only(&mira(shaky, ""), "never-arrives").message;
    assert!(!message.contains("jitter"), "{message}");
}

#[test]
fn two_who_meet_by_either_of_two_schedules_need_no_condition() {
    let either = visitor("ada", "{'weekday': 'Mon', 'fame': 1}", 0).replace(
        "{'id': 'off'",
        "{'when': {'weekday': 'Mon'}, 'blocks': [{'from': '10:00', 'at': 'town/9,0'}, {'from': '11:00', 'at': 'town/home'}]}, {'id': 'off'",
    );
    let message = only(&town_of(&[either, visitor("ben", "{}", 1)]), "shared-spot").message;
    assert!(message.ends_with(", on any Mon"), "{message}");
}

#[test]
fn the_example_shows_a_finding_at_its_time() {
    let tower = "'blocks': [{'from': '00:00', 'at': 'town/home'}, {'from': '09:00', 'at': 'isle/tower'}, {'from': '15:00', 'at': 'town/home'}]";
    let gap = "'blocks': [{'from': '14:00', 'to': '12:00', 'at': 'town/home'}]";
    let fills_it = "{'source': 'work', 'when': {'season': 'spring'}, 'blocks': [{'from': '11:00', 'to': '15:00', 'at': 'town/inn'}]},";
    for (before, blocks, code, time, state) in [
        ("", RUSH, "never-arrives", "08:00", State::Walking),
        ("", tower, "unreachable", "09:00", State::Blocked),
        (fills_it, gap, "gap", "12:00", State::Idle),
    ] {
        let content = mira(&format!("{before} {{'when': {{'weekday': 'Wed', 'fame': 2}}, {blocks}}},"), "");
        let issue = only(&content, code);
        assert!(issue.to_json().contains(&format!(r#""time":"{time}""#)), "{}", issue.to_json());
        let example = issue.example.unwrap();
        let town = Town::from_example(content, &example).unwrap();
        let then = at(&town, &format!("{} {time}", example.day()));
        let step = town.day("mira").unwrap().find(|step| step.end() > then).unwrap();
        assert_eq!((step.start(), step.state()), (then, state), "{code}");
    }
}

#[test]
fn findings_about_whole_schedules_have_a_time_and_an_example_too() {
    let at_inn = |from, to| format!("'blocks': [{{'from': '{from}', 'to': '{to}', 'at': 'town/inn'}}]");
    let (morning, noon) = (at_inn("09:00", "11:00"), at_inn("12:00", "13:00"));
    let jobs = format!(
        "{{'source': 'work', 'when': {{'weekday': ['Tue', 'Wed']}}, {morning}}}, {{'source': 'work', 'when': {{'weekday': 'Wed'}}, {morning}}},
         {{'source': 'work', 'when': {{'weekday': ['Tue', 'Thu']}}, {noon}}},"
    );
    let events = format!(
        "'events': [{{'id': 'a', 'when': {{'day': 5}}, {noon}}}, {{'id': 'b', 'when': {{'weekday': 'Fri'}}, {noon}}}]"
    );
    let town = mira(&jobs, &events);
    assert_eq!(codes(&town), ["shadowed", "dropped-schedule", "event-clash"]);
    let when = town
        .check()
        .issues
        .into_iter()
        .map(|issue| format!("{} {}", issue.example.unwrap().day(), issue.time.unwrap()));
    assert_eq!(Vec::from_iter(when), ["3 09:00", "2 12:00", "5 12:00"]);
}
