//! What the proof says of hours, ferries, walls and `after` blocks.

use townclock::{Content, State, Town};

use crate::{at, codes, finish_day, only};

/// Home is 10 minutes from the pier and 30 from the shop's door. In each part, `'` stands for `"`.
fn town(door: &str, blocks: &str, more: &str) -> Content {
    let json = format!(
        "{{'format': 1, 'speed': 1, 'facts': {{'open': false, 'built': true}}, {more}
          'worlds': [{{'id': 'town', 'grid': {{'rows': ['{}']}}, 'places': {{'home': [0, 0], 'pier': [10, 0], 'door': [30, 0], 'field': [40, 0]}},
                      'walls': [{{'id': 'works', 'cells': [[35, 0]], 'when': {{'built': false}}}}]}},
                     {{'id': 'shop', 'grid': {{'rows': ['.....']}}, 'places': {{'door': [0, 0], 'till': [4, 0]}}}},
                     {{'id': 'isle', 'grid': {{'rows': ['......']}}, 'places': {{'pier': [0, 0], 'tower': [5, 0]}}}}],
          'portals': [{{'id': 'door', 'from': 'town/door', 'to': 'shop/door', {door}}},
                      {{'id': 'ferry', 'from': 'town/pier', 'to': 'isle/pier', 'minutes': 20, 'departures': ['08:00', '12:00', '17:00']}}],
          'npcs': [{{'id': 'ana', 'schedules': [{{'blocks': [{blocks}]}}]}}]}}",
        ".".repeat(41)
    );
    Content::from_json(&json.replace('\'', "\"")).unwrap()
}

const WEEKDAYS: &str = "'hours': [{'from': '09:00', 'to': '17:00', 'when': {'not': {'weekday': 'Sun'}}}]";
const BY_BEATS: &str = "'story': [
    {'id': 'opens', 'repeat': true, 'when': {'time': {'>=': '09:00', '<': '17:00'}}, 'set': {'open': true}},
    {'id': 'shuts', 'repeat': true, 'when': {'time': {'>=': '17:00'}}, 'set': {'open': false}}],";

fn visit(from: &str, timing: &str) -> String {
    format!(
        "{{'from': '{from}', 'at': 'shop/till', 'timing': '{timing}'}}, {{'from': '12:00', 'at': 'town/home'}}"
    )
}

#[test]
fn a_visit_within_hours_passes_and_one_on_the_day_off_does_not() {
    for (from, timing) in [("10:00", "depart"), ("08:00", "depart"), ("09:10", "arrive")] {
        assert_eq!(codes(&town("'hours': '09:00-17:00'", &visit(from, timing), "")), [""; 0]);
    }
    let issue = only(&town(WEEKDAYS, &visit("10:00", "depart"), ""), "unreachable");
    assert!(
        issue.message.ends_with("on any Sun")
            && issue.to_string().contains("portal `door` (09:00 to 17:00 when {\"not\""),
        "{issue}"
    );
}

#[test]
fn a_missed_last_ferry_is_found_with_its_example_and_the_time_to_leave_by() {
    let trip = |back: &str| {
        let blocks = format!(
            "{{'from': '07:30', 'at': 'isle/tower'}}, {{'id': 'back', 'from': '{back}', 'at': 'town/home'}}"
        );
        town("'cost': 1", &blocks, "")
    };
    let late = std::sync::Arc::new(trip("18:00"));
    let issue = only(&late, "unreachable");
    assert!(issue.to_string().contains("ana must leave by 16:55"), "{issue}");
    let mut played = Town::from_example(late, issue.example.as_ref().unwrap()).unwrap();
    finish_day(&mut played);
    assert_eq!(played.status("ana").unwrap().state, State::Blocked);
    assert_eq!(codes(&trip("16:55")), [""; 0]);
}

#[test]
fn a_night_on_the_pier_is_a_long_wait() {
    let blocks = "{'from': '11:00', 'at': 'isle/tower'}, {'from': '18:00', 'at': 'town/home'}";
    let issue = only(&town("'cost': 1", blocks, ""), "long-wait");
    assert!(issue.message.contains("from 18:05 to 08:00 the next day"), "{issue}");
    assert!(issue.to_string().contains("must leave by 16:55"), "{issue}");
    let allowed = blocks.replace("'from': '11:00'", "'allow': 'long-wait', 'from': '11:00'");
    assert_eq!(codes(&town("'cost': 1", &allowed, "")), [""; 0]);
}

#[test]
fn a_reset_ends_a_wait() {
    let blocks = "{'from': '11:00', 'to': '20:00', 'at': 'isle/tower'}, {'from': '20:00', 'to': '11:00', 'at': 'town/home'}";
    assert_eq!(codes(&town("'cost': 1", blocks, "")), ["long-wait"]);
    assert_eq!(codes(&town("'cost': 1", blocks, "'calendar': {'reset_at_rollover': true},")), [""; 0]);
}

#[test]
fn so_is_a_night_on_the_isle_for_a_block_before_the_first_ferry() {
    let blocks =
        "{'from': '06:00', 'at': 'isle/tower', 'timing': 'arrive'}, {'from': '07:30', 'at': 'town/home'}";
    let issue = only(&town("'cost': 1", blocks, ""), "long-wait");
    assert!(issue.message.contains("the block to begin from 17:25 to 06:00 the next day"), "{issue}");
}

#[test]
fn a_ferry_that_makes_her_late_says_when_to_leave() {
    let blocks = "{'from': '06:00', 'at': 'town/home'}, {'from': '07:52', 'at': 'town/1,0'},
                  {'from': '09:00', 'at': 'isle/tower', 'timing': 'arrive'}, {'from': '16:00', 'at': 'town/home'}";
    let issue = only(&town("'cost': 1", blocks, ""), "late");
    assert!(issue.to_string().contains("must leave by 07:51"), "{issue}");
}

#[test]
fn a_fact_that_beats_set_by_the_clock_gives_only_true_findings() {
    let by_beats = |from, timing| town("'when': {'open': true}", &visit(from, timing), BY_BEATS);
    assert_eq!(codes(&by_beats("10:00", "depart")), [""; 0]);
    let issue = only(&by_beats("09:10", "arrive"), "late");
    assert!(issue.message.contains("25 minutes late") && issue.to_string().contains("`hours`"), "{issue}");
    let early = std::sync::Arc::new(by_beats("08:00", "depart"));
    let mut played =
        Town::from_example(early.clone(), only(&early, "unreachable").example.as_ref().unwrap()).unwrap();
    let day = played.now().day();
    for (time, state) in [("08:30", State::Blocked), ("10:00", State::Performing)] {
        played.advance(at(&played, &format!("{day} {time}"))).unwrap();
        assert_eq!(played.status("ana").unwrap().state, state);
    }
}

#[test]
fn a_wall_is_proved_as_a_door_is() {
    let blocks = "{'from': '08:00', 'at': 'town/field'}, {'from': '18:00', 'at': 'town/home'}";
    let issue = only(&town("'cost': 1", blocks, ""), "unreachable");
    assert!(
        issue.message.contains("when built is false") && issue.to_string().contains("wall `town/works`"),
        "{issue}"
    );
}

#[test]
fn an_after_block_excuses_the_walk_before_it_but_must_be_reached_itself() {
    let blocks = |second_end: &str, third: &str| {
        let blocks = format!(
            "{{'from': '08:00', 'at': 'town/door'}}, {{'id': 'second', 'from': '08:10', 'at': 'town/pier', 'timing': 'after'}},
             {{'from': '{second_end}', 'at': 'town/home', 'timing': '{third}'}}"
        );
        town("'cost': 1", &blocks, "")
    };
    assert_eq!(codes(&blocks("09:00", "depart")), [""; 0]);
    for (end, third) in [("08:40", "depart"), ("08:20", "after")] {
        assert!(only(&blocks(end, third), "never-arrives").field.ends_with("blocks[1]"));
    }
}
