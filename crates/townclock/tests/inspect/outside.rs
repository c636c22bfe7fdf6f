//! Where the proof ends, and that it says so.

use townclock::{CheckOptions, Content, Town};

use crate::{at, finish_day, mira, only, street};

const TILL: &str =
    "'promises': [{'id': 'till', 'who': {'id': 'mira'}, 'at': 'town/home', 'from': '09:00', 'to': '17:00'}]";

fn drill(when: &str) -> String {
    format!(
        "{TILL}, 'story': [{{'id': 'bell', 'when': {{'time': '12:00'}}}},
           {{'id': 'drill', 'when': {when}, 'overrides': [{{'npc': 'mira', 'at': 'town/inn', 'minutes': 60}}]}}]"
    )
}

#[test]
fn a_beat_that_waits_for_another_fires_with_it() {
    let content = mira("", &drill("{'fired': 'bell'}"));
    let issue = only(&content, "broken-promise");
    assert_eq!((issue.time.as_deref(), content.check().outside), (Some("12:00"), vec![]));
    let mut town = Town::from_example(content, &issue.example.unwrap()).unwrap();
    town.jump(at(&town, "1 12:30")).unwrap();
    assert_eq!(town.status("mira").unwrap().place, Some("town/inn"));
}

#[test]
fn the_report_names_just_what_the_town_uses_outside_the_proof() {
    let block = |more: &str| {
        format!("{{'when': {{'fame': 1}}, 'blocks': [{{'from': '08:00', 'at': 'town/bench'{more}}}]}},")
    };
    let cases = [
        (mira(&block(""), ""), vec![]),
        (mira(&block(", 'jitter': 5"), ""), vec!["jitter between its extremes"]),
        (
            mira(&block(", 'reserve': 'exclusive', 'to': '09:00'"), ""),
            vec!["what follows from a lost seat", "idling on a seat"],
        ),
        (mira(&block(", 'wander': 2"), ""), vec!["strolls between their extremes"]),
        (mira("", &drill("{'fame': 3}")), vec!["overrides that begin in mid-day"]),
    ];
    for (content, outside) in cases {
        assert_eq!(content.check().outside, outside);
    }
    let report = mira("", "'allow': 'unproved'").check_with(CheckOptions::new().budget(1));
    assert_eq!((report.issues, report.outside), (vec![], vec!["what the budget did not reach"]));
}

#[test]
fn a_wanderer_is_late_from_the_far_edge_of_her_area() {
    let town = |radius: u32| {
        street(&format!(
            "'npcs': [{{'id': 'ana', 'schedules': [{{'blocks': [{{'from': '06:00', 'at': 'town/shop', 'wander': {radius}}},
               {{'id': 'gate', 'from': '12:00', 'at': 'town/32,0'}}, {{'from': '12:10', 'at': 'town/home'}}]}}]}}]"
        ))
    };
    assert_eq!(town(6).check().issues, []);
    let issue = only(&town(8), "never-arrives");
    assert!(issue.message.contains("from town/22,0"), "{issue}");
    let mut town = Town::from_example(town(8), &issue.example.unwrap()).unwrap();
    finish_day(&mut town);
    let states =
        town.day("ana").unwrap().filter(|step| step.block() == Some("gate")).map(|step| step.state());
    assert_eq!(Vec::from_iter(states), [townclock::State::Walking]);
}

#[test]
fn advice_keeps_to_the_promised_times() {
    let errand = "{'when': {'fame': 1}, 'blocks': [{'from': '08:00', 'at': 'town/27,0'}, {'from': '08:20', 'at': 'town/home'}]},";
    let issue = only(&mira(errand, "'promises': [{'id': 'grid', 'times_every': 10}]"), "never-arrives");
    assert!(issue.help.as_ref().unwrap().contains("at 07:50"), "{issue}");
}

#[test]
fn a_curfew_is_proved_past_a_scramble_for_seats_beyond_a_lift() {
    let guests = (0..20).map(|index| {
        format!(
            "{{'id': 'g{index}', 'tags': ['guest'], 'schedules': [{{'blocks': [{{'from': '08:00', 'at': 'isle/tower', 'jitter': 5}},
               {{'from': '12:00', 'at': 'town/bench', 'reserve': 'exclusive', 'else': 'town/inn', 'jitter': 5}}, {{'from': '15:00', 'at': 'town/home'}}]}}]}}"
        )
    });
    let town = format!(
        "{{'format': 1, 'speed': 1, 'allow': 'shared-spot', 'npcs': [{}],
          'worlds': [{{'id': 'isle', 'places': ['tower']}}, {{'id': 'town', 'grid': {{'rows': ['............']}},
                      'places': {{'home': [0, 0], 'inn': [5, 0], 'bench': {{'spots': [[10, 0], [11, 0]]}}}}}}],
          'portals': [{{'from': 'town/8,0', 'to': 'isle/tower', 'minutes': 8}}],
          'promises': [{{'id': 'curfew', 'who': {{'tag': 'guest'}}, 'at': 'town/home', 'from': '22:00', 'to': '06:00'}}]}}",
        Vec::from_iter(guests).join(",")
    );
    assert_eq!(Content::from_json(&town.replace('\'', "\"")).unwrap().check().issues, []);
}
