//! The proof reaches the rare case, and stays out of the impossible one.

use std::sync::Arc;

use townclock::{CheckOptions, Content, Example, State, Town};

use crate::{codes, finish_day, mira, only, street};

const TO_THE_TOWER: &str = "{'from': '09:00', 'to': '12:00', 'at': 'isle/tower'}";

fn visit(when: &str, more: &str) -> Content {
    mira(&format!("{{'source': 'work', 'when': {when}, 'blocks': [{TO_THE_TOWER}]}},"), more)
}

/// The example of a town's one issue, once it has been seen to leave Mira blocked.
#[track_caller]
fn blocked(content: Content) -> String {
    let json = only(&content, "unreachable").example.unwrap().to_json();
    let mut town = Town::from_example(content, &Example::from_json(&json).unwrap()).unwrap();
    finish_day(&mut town);
    assert!(town.day("mira").unwrap().any(|step| step.state() == State::Blocked), "{json}");
    json
}

#[test]
fn weekdays_drift_against_seasons_and_years_count() {
    let calendar = "'calendar': {'seasons': [{'name': 'only', 'days': 30}]}";
    assert!(blocked(visit("{'weekday': 'Sun', 'day': 1}", calendar)).starts_with(r#"{"day":91,"#));
    assert!(blocked(visit("{'year': {'>': 3}, 'day': 2}", calendar)).starts_with(r#"{"day":92,"#));
}

#[test]
fn numbers_texts_fields_and_chances_take_every_value_that_matters() {
    let when = "{'fame': {'>': 2, '<': 2.5}, 'not': {'weather': ['sun', 'rain']}, 'self.hearts': {'<': 0}, 'chance': 0.000001}";
    let example = blocked(visit(when, ""));
    assert!(
        example.contains(r#""fame":2.25,"weather":"other"},"fields":{"mira":{"hearts":-1}}"#),
        "{example}"
    );
}

#[test]
fn every_choice_is_tried() {
    let block = "{'from': '09:00', 'to': '12:00', 'at': {'one_of': ['town/inn', 'town/shop', 'isle/pier']}}";
    assert!(
        blocked(mira(&format!("{{'source': 'work', 'blocks': [{block}]}},"), "")).contains(r#""choice":3"#)
    );
}

#[test]
fn jitter_is_tried_at_both_extremes_at_once() {
    let with = |jitter| {
        let blocks = format!(
            "{{'from': '09:00', 'at': 'town/shop', 'jitter': 10}}, {{'from': '09:50', 'to': '12:00', 'at': 'town/inn', 'jitter': {jitter}}}"
        );
        mira(&format!("{{'source': 'work', 'blocks': [{blocks}]}},"), "")
    };
    assert!(only(&with(10), "never-arrives").message.contains("has 30"));
    assert!(codes(&with(9)).is_empty());
}

#[test]
fn a_day_begins_where_the_day_before_ended_under_its_own_facts() {
    let night_on_the_isle =
        "{'when': {'bridge_out': false}, 'blocks': [{'from': '00:00', 'at': 'isle/tower'}]},";
    let content = mira(night_on_the_isle, "");
    assert!(only(&content, "unreachable").message.ends_with("after a day when bridge_out was false"));
    assert_eq!(blocked(content), r#"{"day":2,"facts":{"bridge_out":true},"earlier":[{"day":1,"facts":{}}]}"#);
}

#[test]
fn a_hand_over_counts_only_between_days_that_follow_each_other() {
    let early_on = |weekday| {
        let schedules = format!(
            "{{'when': {{'weekday': 'Fri'}}, 'blocks': [{{'from': '00:00', 'at': 'town/dock'}}]}},
             {{'source': 'work', 'when': {{'weekday': '{weekday}'}}, 'blocks': [{{'from': '00:00', 'to': '00:30', 'at': 'town/inn'}}]}},"
        );
        mira(&schedules, "")
    };
    assert_eq!(only(&early_on("Sat"), "never-arrives").example.unwrap().day(), 6);
    assert!(codes(&early_on("Sun")).is_empty());
}

#[test]
fn a_beat_is_never_active_without_having_fired_and_never_unfires() {
    let story = "'story': [{'id': 'moved', 'when': {'fame': 3}}]";
    assert_eq!(codes(&visit("{'story': 'moved', 'not': {'fired': 'moved'}}", story)), ["shadowed"]);
    // Were the beat to unfire, she would walk home from the dock, and not make it.
    let schedules = "{'when': {'fired': 'moved'}, 'blocks': [{'from': '00:00', 'at': 'town/dock'}]},
        {'source': 'work', 'when': {'not': {'fired': 'moved'}}, 'blocks': [{'from': '00:00', 'to': '00:30', 'at': 'town/inn'}]},";
    assert!(codes(&mira(schedules, story)).is_empty());
}

#[test]
fn a_beat_fires_only_when_it_can_and_with_what_it_sets() {
    let beat = |more: &str| {
        mira(
            "",
            &format!(
                "'story': [{{'id': 'call', {more}, 'overrides': [{{'npc': 'mira', 'at': 'isle/tower', 'minutes': 90}}]}}]"
            ),
        )
    };
    let example = blocked(beat("'when': {'season': 'fall', 'time': '18:00'}"));
    assert!(
        example.starts_with(r#"{"day":57,"facts":{"bridge_out":true},"story":{"call":"fires"}"#),
        "{example}"
    );
    assert!(codes(&beat("'when': {'fame': 1}, 'set': {'bridge_out': false}")).is_empty());
    assert!(codes(&beat("'when': {'bridge_out': false}")).is_empty());
}

#[test]
fn unrelated_facts_cost_nothing_and_many_related_ones_little() {
    let each = |write: fn(u32) -> String| (0..40).map(write).collect::<Vec<_>>().join(",");
    let town = format!(
        r#"{{"format": 1, "facts": {{{}}}, "worlds": [{{"id": "a", "places": ["p", "q"]}}, {{"id": "b", "places": ["p"]}}],
          "portals": [{}], "npcs": [{{"id": "mira", "schedules": [
            {{"when": {{"any": [{}]}}, "blocks": [{{"from": "00:00", "at": "a/p"}}]}}, {{"blocks": [{{"from": "00:00", "at": "a/q"}}]}}]}}]}}"#,
        each(|n| format!(r#""f{n}": false"#)),
        each(|n| format!(r#"{{"id": "d{n}", "from": "a/p", "to": "b/p", "when": {{"f{n}": true}}}}"#)),
        each(|n| format!(r#"{{"f{n}": true, "f{}": false}}"#, (n + 1) % 40)),
    );
    assert_eq!(Content::from_json(&town).unwrap().check_with(CheckOptions::new().budget(20_000)).issues, []);
}

#[test]
fn a_shared_routine_s_fault_is_one_message() {
    let npcs = ["a", "b", "c"].map(|id| format!("{{'id': '{id}', 'routine': 'day'}}")).join(",");
    let content = street(&format!(
        "'allow': 'shared-spot', 'npcs': [{npcs}],
         'routines': [{{'id': 'day', 'blocks': [{{'from': '09:00', 'at': 'town/dock'}}, {{'from': '09:30', 'at': 'town/home'}}]}}]"
    ));
    assert!(only(&content, "never-arrives").message.ends_with("(likewise for `b` and 1 more)"));
}

#[test]
fn a_bad_example_is_refused_by_name() {
    let content = Arc::new(mira("", ""));
    for (json, cause) in [
        (r#"{"facts": {}}"#, "needs a `day`"),
        (r#"{"day": 1, "facts": {"fam": 1}}"#, "did you mean `fame`"),
        (r#"{"day": 1, "fact": {}}"#, "did you mean `facts`"),
        (r#"{"day": 1, "facts": 3}"#, "needs an object"),
        (r#"{"day": 1, "story": {"x": "fires"}}"#, "unknown beat"),
        (r#"{"day": 1, "rolls": [{"npc": "mira", "block": "rest", "choice": 3, "of": 2}]}"#, "not a roll"),
        (r#"{"day": 2, "earlier": [{"day": 2}]}"#, "come in order"),
    ] {
        let error = Example::from_json(json)
            .and_then(|example| Town::from_example(content.clone(), &example))
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{json}: {error}");
    }
}
