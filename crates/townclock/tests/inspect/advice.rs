//! Each piece of advice is followed to the letter: the finding goes, and she gets there.

use serde_json::{Value, json};
use townclock::{Content, State, Town};

use crate::{STREET, codes, finish_day, only};

fn content(sections: &Value) -> Content {
    Content::from_json(&format!("{{{STREET}, {}", &sections.to_string()[1..])).unwrap()
}

/// Mira's schedules, and the story. Blocks have ids that nothing else has.
fn town(schedules: &str, story: &str) -> Value {
    let text = format!("{{'npcs': [{{'id': 'mira', 'schedules': [{schedules}]}}], 'story': [{story}]}}");
    serde_json::from_str(&text.replace('\'', "\"")).unwrap()
}

fn with_id<'a>(json: &'a mut Value, id: &str) -> Option<&'a mut Value> {
    if json.get("id").is_some_and(|own| own == id) {
        return Some(json);
    }
    match json {
        Value::Array(items) => items.iter_mut().find_map(|item| with_id(item, id)),
        Value::Object(members) => members.values_mut().find_map(|item| with_id(item, id)),
        _ => None,
    }
}

fn follow(sections: &mut Value, edit: &str) {
    let (quoted, last): (Vec<_>, _) =
        (edit.split('`').skip(1).step_by(2).collect(), edit.rsplit(' ').next().unwrap());
    match (edit.split(' ').next().unwrap(), &quoted[..]) {
        ("start", [id, ..]) => with_id(sections, id).unwrap()["from"] = json!(last),
        ("end", [id, ..]) => with_id(sections, id).unwrap()["to"] = json!(last),
        ("set", ["minutes", beat]) => {
            with_id(sections, beat).unwrap()["overrides"][0]["minutes"] = last.parse().unwrap()
        }
        ("set", [key, id, ..]) => with_id(sections, id).unwrap()[key] = last.parse().unwrap(),
        _ => panic!("cannot follow `{edit}`"),
    }
}

/// The help on a town's one issue, which is about the block `goal`, once each of its options has worked.
#[track_caller]
fn proved_help(sections: &Value, code: &str) -> String {
    let issue = only(&content(sections), code);
    let help = issue.help.unwrap();
    let options = help.split("; ").filter(|part| !part.contains(" mira ") && !part.ends_with("nearer place"));
    for option in options {
        let (mut mended, edits) =
            (sections.clone(), option.rsplit(": ").next().unwrap().trim_start_matches("or "));
        edits.split(", ").flat_map(|part| part.split(" and ")).for_each(|edit| follow(&mut mended, edit));
        assert_eq!(codes(&content(&mended)), [""; 0], "{option}");
        let mut town = Town::from_example(content(&mended), issue.example.as_ref().unwrap()).unwrap();
        finish_day(&mut town);
        let mut steps = town.day("mira").unwrap();
        assert!(
            steps.any(|step| step.block() == Some("goal") && step.state() == State::Performing),
            "{option}"
        );
    }
    help
}

fn errand(goal: &str) -> Value {
    town(
        &format!(
            "{{'blocks': [{{'id': 'rest', 'from': '06:00', 'to': '12:00', 'at': 'town/home'}}, {{'id': 'goal', 'from': '12:00', {goal}}},
                          {{'id': 'back', 'from': '12:30', 'at': 'town/home'}}]}}"
        ),
        "",
    )
}

#[test]
fn the_blocks_on_either_side_are_moved_too() {
    assert_eq!(
        proved_help(&errand("'to': '12:30', 'at': 'town/32,0'"), "never-arrives"),
        "leave by 11:57: end block `rest` at 11:57 and start block `goal` at 11:57; \
         or end block `goal` at 12:33 and start block `back` at 12:33; or choose a nearer place"
    );
}

#[test]
fn jitter_is_allowed_for_and_may_be_lowered() {
    let help = proved_help(&errand("'at': 'town/inn', 'jitter': 28"), "never-arrives");
    assert!(
        help.contains("start block `goal` at 11:56") && help.contains("`jitter` of block `goal` to 24"),
        "{help}"
    );
}

fn tea(from: &str, work_days: &str) -> Value {
    town(
        &format!(
            "{{'id': 'job', 'source': 'work', 'when': {work_days}, 'blocks': [{{'id': 'lamp', 'from': '09:00', 'to': '16:00', 'at': 'town/dock'}}]}},
             {{'blocks': [{{'id': 'rest', 'from': '06:00', 'at': 'town/home'}}, {{'id': 'goal', 'from': '{from}', 'at': 'town/inn'}},
                          {{'id': 'back', 'from': '16:40', 'at': 'town/home'}}]}}"
        ),
        "",
    )
}

#[test]
fn a_higher_block_that_keeps_her_is_named_and_an_earlier_start_alone_mends_nothing() {
    let mondays = "{'weekday': 'Mon'}";
    for (from, code) in [("16:00", "never-arrives"), ("15:59", "cut-short"), ("15:39", "cut-short")] {
        let help = proved_help(&tea(from, mondays), code);
        assert!(
            help.starts_with("work block `lamp` of `job` keeps mira until 16:00; leave by 15:44: "),
            "{help}"
        );
    }
    // What a shift leaves of a long block is no fault, unless she gets there on no day at all.
    assert_eq!(codes(&content(&tea("13:00", mondays))), [""; 0]);
    proved_help(&tea("13:00", "{}"), "cut-short");
}

#[test]
fn a_higher_block_that_calls_her_away_may_start_later() {
    let schedules = "{'id': 'job', 'source': 'work', 'blocks': [{'id': 'shift', 'from': '08:20', 'to': '12:00', 'at': 'town/inn'}]},
        {'blocks': [{'id': 'goal', 'from': '08:00', 'at': 'town/shop'}, {'id': 'back', 'from': '10:00', 'at': 'town/home'}]}";
    let help = proved_help(&town(schedules, ""), "cut-short");
    assert!(help.contains("or start work block `shift` of `job` at 08:31"), "{help}");
}

fn commute(due: &str, more: &str) -> Value {
    town(
        &format!(
            "{more} {{'source': 'work', 'blocks': [{{'id': 'goal', 'from': '{due}', 'to': '16:00', 'at': 'town/dock', 'timing': 'arrive'}}]}},
             {{'blocks': [{{'id': 'wake', 'from': '01:00', 'at': 'town/home'}}, {{'id': 'sleep', 'from': '22:00', 'at': 'town/home'}}]}}"
        ),
        "",
    )
}

#[test]
fn a_late_block_is_put_off_past_whatever_else_would_hold_her() {
    assert_eq!(content(&commute("00:33", "")).check().issues, [], "she sets off the evening before");
    let help = proved_help(&commute("01:30", ""), "late");
    assert!(help.contains("start block `goal` at 02:00"), "{help}");
    let feast = "{'id': 'feast', 'source': 'calendar', 'when': {'day': 3}, 'blocks': [{'id': 'eat', 'from': '06:00', 'to': '08:55', 'at': 'town/home'}]},";
    let help = proved_help(&commute("09:00", feast), "late");
    assert!(help.contains("end calendar block `eat` of `feast` at 08:00"), "{help}");
}

#[test]
fn an_override_is_given_more_minutes() {
    let beat = "{'id': 'wreck', 'when': {'fame': 5, 'time': '14:00'}, 'overrides': [{'npc': 'mira', 'id': 'goal', 'at': 'town/shop', 'minutes': 10}]}";
    assert_eq!(
        proved_help(&town("{'blocks': [{'from': '00:00', 'at': 'town/home'}]}", beat), "never-arrives"),
        "set `minutes` of the override of beat `wreck` to 31; or choose a nearer place"
    );
}
