//! `find`.

use townclock::{ErrorKind, Moment, Search, Town, script};

use crate::random::{Flavour, NPCS, sketch};
use crate::{at, street};

fn town() -> Town {
    let content = street(
        "'npcs': [
          {'id': 'ada', 'schedules': [{'blocks': [{'from': '08:00', 'at': 'town/shop', 'activity': 'work'}, {'from': '13:00', 'at': 'town/home'}]}]},
          {'id': 'bo', 'schedules': [
            {'source': 'work', 'when': {'weekday': 'Wed'}, 'blocks': [{'from': '12:00', 'to': '18:00', 'at': 'town/shop'}]},
            {'blocks': [{'from': '00:00', 'at': 'isle/tower'}]}]}],
         'story': [{'id': 'call', 'when': {'day': 5, 'time': '15:00'}, 'overrides': [{'npc': 'ada', 'at': 'isle/tower', 'minutes': 600}]}]",
    );
    Town::new(content).unwrap()
}

fn found(town: &Town, search: Search, from: &str, to: &str) -> Vec<String> {
    let spells = town.find(search, at(town, from)..at(town, to)).unwrap();
    let show = |moment| town.calendar().format_moment(moment);
    spells
        .iter()
        .map(|spell| {
            format!("{} to {} {} {}", show(spell.from), show(spell.to), spell.at, spell.npcs.join("+"))
        })
        .collect()
}

#[test]
fn the_four_questions_are_answered_and_nothing_changes() {
    let mut town = town();
    let hash = town.hash();
    assert_eq!(
        found(&town, Search::visitors("isle"), "2 20:00", "4 00:00"),
        ["2 20:00 to 3 12:05 isle bo", "3 18:31 to 4 00:00 isle bo"]
    );
    assert_eq!(
        found(&town, Search::next_visit("ada", "isle/tower"), "1 00:00", "99 00:00"),
        ["5 16:05 to 6 01:00 isle/tower ada"]
    );
    assert_eq!(
        found(&town, Search::next_meeting("ada", "bo"), "1 00:00", "99 00:00"),
        ["3 12:35 to 3 13:00 town/shop ada+bo"]
    );
    let staffed = |activity| found(&town, Search::staffed("town/shop", activity), "3 00:00", "4 00:00");
    assert_eq!(staffed(None), ["3 08:30 to 3 18:00 town/shop ada+bo"]);
    assert!(staffed(Some("sell")).is_empty());
    let end = |search| town.find(search, ..).unwrap().last().map(|spell| spell.to);
    assert_eq!(end(Search::visitors("isle")), Some(Moment::start_of_day(2)));
    assert_eq!(end(Search::next_visit("ada", "isle/tower")), Some(at(&town, "6 01:00")));
    assert_eq!(town.hash(), hash);

    let line = r#"{"op": "find", "npc": "ada", "meets": "bo", "expect": {"found": [{"from": "3 12:35", "npcs": ["ada", "bo"]}]}}"#;
    assert_eq!(script::run_line(&mut town, line).unwrap().failure, None);
}

#[test]
fn a_bad_search_is_refused() {
    let town = town();
    let kind = |at, to| town.find(Search::visitors(at), Moment::START..to).unwrap_err().kind();
    assert_eq!(kind("ile", Moment::start_of_day(2)), ErrorKind::UnknownName);
    assert_eq!(kind("isle", Moment::START), ErrorKind::BadValue);
    assert_eq!(kind("isle", Moment::from_millis(i64::MAX)), ErrorKind::BadValue);
}

#[test]
fn visitors_of_a_world_are_those_that_sampling_finds_there() {
    for seed in 0..10 {
        let mut town =
            Town::new(townclock::Content::from_json(&sketch(seed, Flavour::Story).json).unwrap()).unwrap();
        let spells = town.find(Search::visitors("b"), Moment::START..Moment::start_of_day(4)).unwrap();
        for now in (0..3 * 1440).map(|minute| Moment::START.plus_minutes(minute)) {
            town.advance(now).unwrap();
            for npc in NPCS {
                let is_listed = spells
                    .iter()
                    .any(|spell| &*spell.npcs[0] == npc && (spell.from..spell.to).contains(&now));
                assert_eq!(
                    is_listed,
                    town.status(npc).unwrap().exact.is_some_and(|at| at.world == "b"),
                    "seed {seed}: {npc} at {now:?}"
                );
            }
        }
    }
}
