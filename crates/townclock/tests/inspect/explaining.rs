//! `why`.

use townclock::build::Override;
use townclock::{ErrorKind, Hold, Source, Standing, Town, Why, script};

use crate::{at, mira, street};

fn town() -> Town {
    let schedules = "
        {'id': 'job', 'source': 'work', 'when': {'not': {'weekday': 'Sun'}}, 'blocks': [
          {'id': 'guard', 'from': '09:00', 'to': '17:00', 'at': 'isle/tower', 'timing': 'arrive', 'activity': 'work'}]},
        {'id': 'spare', 'source': 'work', 'use': 'job'},
        {'id': 'famous', 'decide': 'dawn', 'when': {'fame': {'>=': 5}, 'self.hearts': 0}, 'use': 'home'},";
    let story = "'story': [{'id': 'storm', 'when': {'weather': 'rain'}, 'overrides': [{'npc': 'mira', 'at': 'town/inn'}]}]";
    Town::new(mira(schedules, story)).unwrap()
}

fn standings(why: &Why) -> Vec<(&str, Standing)> {
    why.contenders.iter().map(|contender| (&*contender.id, contender.standing)).collect()
}

#[test]
fn each_contender_says_why_it_lost_and_where_that_is_written() {
    use Standing::{NotFirst, Outranked, Unmet, Won};
    let town = town();
    let (hash, why) = (town.hash(), town.why_at("mira", at(&town, "1 10:00")).unwrap());
    assert_eq!(why.summary, "Mira is at isle/tower, for work block `guard` (work)");
    assert_eq!(
        standings(&why),
        [("storm", Unmet), ("job", Won), ("spare", NotFirst), ("famous", Unmet), ("home", Outranked)]
    );
    let [failing] = &why.contenders[3].failing[..] else { panic!("{why}") };
    assert_eq!(
        (&*failing.to_string(), &*failing.file, failing.line),
        ("fame is 0, and must be at least 5", "town.json", 13)
    );
    let walk = why.walk.unwrap();
    assert_eq!(
        (walk.route.length, walk.leaves..walk.arrives),
        (65.0, at(&town, "1 07:55")..at(&town, "1 09:00"))
    );
    assert_eq!(town.hash(), hash);

    let sunday = town.why_at("mira", at(&town, "7 10:00")).unwrap();
    assert_eq!(sunday.contenders[1].failing[0].to_string(), "weekday is Sun, and must not be Sun");
}

#[test]
fn early_starts_overrides_dawn_and_holds_are_explained() {
    let mut town = town();
    town.jump(at(&town, "1 08:00")).unwrap();
    town.set_fact("fame", 9).unwrap();
    let why = town.why("mira").unwrap();
    assert!(
        why.contenders[1].reason.contains("leaving early")
            && why.contenders[3].reason.contains("judged at dawn"),
        "{why}"
    );

    town.set_override("mira", Source::Quest, &Override::at("town/shop"), ..).unwrap();
    town.set_fact("weather", "rain").unwrap();
    town.interrupt("mira", &Hold::named("chat")).unwrap();
    let why = town.why("mira").unwrap();
    assert_eq!(standings(&why)[..2], [("storm", Standing::Won), ("override", Standing::Outranked)]);
    assert!(why.summary.contains("by `chat`"), "{why}");
    assert_eq!(town.why_at("mira", at(&town, "1 07:00")).unwrap_err().kind(), ErrorKind::Past);
}

#[test]
fn a_blocked_npc_names_the_door_in_json_too() {
    let mut town = town();
    town.set_fact("bridge_out", true).unwrap();
    let line = r#"{"op": "why", "npc": "mira", "time": "1 10:00", "expect": {"source": "work",
        "slots": [{"won": false}, {"contenders": []}, {}, {"won": true}, {"contenders": [{"standing": "unmet"}, {}]}],
        "shut_portals": [{"id": "bridge", "failing": [{"subject": "bridge_out", "actual": true, "line": 8}]}]}}"#;
    assert_eq!(script::run_line(&mut town, line).unwrap().failure, None);
}

#[test]
fn the_loser_of_a_seat_is_told_who_has_it_and_until_when() {
    let sits = |id, to| {
        format!(
            "{{'id': '{id}', 'schedules': [{{'source': 'work', 'blocks': [{{'from': '12:00', 'to': '{to}', 'at': 'town/inn', 'reserve': 'exclusive'}}]}}]}}"
        )
    };
    let town =
        Town::new(street(&format!("'npcs': [{}, {}]", sits("ada", "13:00"), sits("bo", "14:00")))).unwrap();
    let seat = town.why_at("bo", at(&town, "1 12:30")).unwrap().seat.unwrap();
    assert_eq!(
        (seat.spot, seat.free_at, seat.others),
        (None, Some(at(&town, "1 13:00")), vec!["ada".into()])
    );
}

#[test]
fn alternatives_are_told_from_parts_that_must_all_change() {
    let failing = |when: &str| {
        let town = Town::new(mira(&format!("{{'when': {when}, 'use': 'home'}},"), "")).unwrap();
        let why = town.why("mira").unwrap();
        let parts =
            why.contenders[0].failing.iter().map(|part| format!("{} {}", part.alternative, part.subject));
        (parts.collect::<Vec<_>>().join(", "), why.to_string())
    };
    let (parts, text) =
        failing("{'all': [{'fame': 1}, {'any': [{'weekday': 'Sun'}, {'bridge_out': true}]}]}");
    assert_eq!(parts, "0 fame, 0 weekday, 1 fame, 1 bridge_out");
    assert!(text.contains("lost  schedule 1: ") && text.contains("   or fame is 0, and must be 1"), "{text}");
    assert_eq!(failing("{'not': {'fame': 0, 'weekday': 'Mon'}}").0, "0 fame, 1 weekday");
    assert_eq!(failing("{'not': {'any': [{'fame': 0}, {'weekday': 'Mon'}]}}").0, "0 fame, 0 weekday");
}

#[test]
fn a_start_that_jitter_moved_says_so() {
    let job =
        "{'source': 'work', 'blocks': [{'from': '09:00', 'to': '17:00', 'at': 'town/inn', 'jitter': 30}]},";
    let town = Town::new(mira(job, "")).unwrap();
    let reasons = (1..=7).map(|day| {
        town.why_at("mira", at(&town, &format!("{day} 12:00"))).unwrap().contenders.remove(0).reason
    });
    let moved: Vec<String> = reasons.filter(|reason| !reason.ends_with("due at 09:00")).collect();
    assert!(
        !moved.is_empty() && moved.iter().all(|reason| reason.ends_with("(jitter moved it from 09:00)")),
        "{moved:?}"
    );
}

#[test]
fn one_who_roams_is_said_to_be_where_she_stands() {
    let round =
        "{'source': 'work', 'blocks': [{'id': 'round', 'from': '08:00', 'to': '20:00', 'at': 'town/home',
                  'patrol': [{'at': 'town/shop', 'wait': 30}, {'at': 'town/45,0', 'wait': 30}]}]},";
    let town = Town::new(mira(round, "")).unwrap();
    let summary = |time| town.why_at("mira", at(&town, time)).unwrap().summary;
    assert_eq!(
        summary("1 08:40"),
        "Mira is at town/shop, on a patrol from town/home, for work block `round`"
    );
    assert!(summary("1 09:20").starts_with("Mira is at town/45,0, on a patrol"), "{}", summary("1 09:20"));
    assert!(summary("1 08:15").starts_with("Mira is walking past town/15,0"), "{}", summary("1 08:15"));
}
