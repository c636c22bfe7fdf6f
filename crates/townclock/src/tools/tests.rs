use super::*;
use crate::build::Override;
use crate::{Content, Example, Source, State, Step};

const TOWN: &str = r#"{"format": 1, "speed": 1, "facts": {"flood": false, "alarm": false},
  "worlds": [{"id": "yard", "grid": {"rows": ["...", ".#.", "..."]}}, {"id": "keep", "places": ["gate", "wall"]}],
  "story": [{"id": "rain", "when": {"time": {">=": "08:00"}}, "set": {"flood": true, "alarm": true}}],
  "npcs": [
    {"id": "ann", "schedules": [{"blocks": [{"from": "00:00", "at": "yard/0,1"}, {"from": "09:00", "at": "yard/2,1"}]}]},
    {"id": "bo", "schedules": [{"blocks": [{"from": "00:00", "at": "yard/0,0", "wander": 2}]}]},
    {"id": "cy", "schedules": [{"blocks": [{"from": "00:00", "at": "keep/gate",
      "patrol": [{"at": "keep/wall", "wait": 60}, {"at": "keep/gate", "wait": 60}]}]}]}]}"#;

fn new_game() -> Town {
    Town::new(Content::from_json(TOWN).unwrap()).unwrap()
}

fn at(town: &Town, moment: &str) -> Moment {
    town.calendar().parse_moment(moment).unwrap()
}

#[test]
fn a_fixed_fact_is_changed_by_neither_a_beat_nor_the_host() {
    let mut town = new_game();
    fix_facts(&mut town, [("flood", false.into())]).unwrap();
    town.jump(at(&town, "3 12:00")).unwrap();
    assert_eq!((town.fact("flood"), town.fact("alarm")), (Ok(&false.into()), Ok(&true.into())));
    town.set_facts([("flood", true.into()), ("alarm", false.into())]).unwrap();
    assert_eq!((town.fact("flood"), town.fact("alarm")), (Ok(&false.into()), Ok(&false.into())));
    assert!(fix_facts(&mut town, [("flod", true.into())]).unwrap_err().to_string().contains("`flood`"));
}

#[test]
fn a_fixed_fact_outlasts_an_example() {
    let example = Example::from_json(r#"{"day": 1, "story": {}}"#).unwrap();
    let mut town = Town::from_example(Content::from_json(TOWN).unwrap(), &example).unwrap();
    fix_facts(&mut town, [("flood", false.into())]).unwrap();
    town.jump(at(&town, "1 12:00")).unwrap();
    assert_eq!(town.fact("alarm"), Ok(&false.into()), "the example still holds the story");
    town.jump(at(&town, "2 12:00")).unwrap();
    assert_eq!((town.fact("flood"), town.fact("alarm")), (Ok(&false.into()), Ok(&true.into())));
}

#[test]
fn a_patrol_is_told_from_a_stroll_and_its_stops_have_names() {
    let town = new_game();
    assert!(town.day("bo").unwrap().any(|step| step.roaming()));
    assert!(!town.day("bo").unwrap().any(|step| patrols(&step)));
    let stops = town.day("cy").unwrap().filter(|step| patrols(step) && step.start() < step.end());
    let names: std::collections::BTreeSet<_> = stops.filter_map(|step| node(&step)).collect();
    assert_eq!(Vec::from_iter(names), ["gate", "wall"]);
}

#[test]
fn a_walk_under_other_blocked_cells_is_not_known_to_be_the_same() {
    fn walk(town: &Town) -> Step<'_> {
        town.day("ann").unwrap().filter(|step| step.state() == State::Walking).last().unwrap()
    }
    let (town, mut other) = (new_game(), new_game());
    assert!(is_same_walk(&walk(&town), &walk(&other)));
    let [x, y, _] = walk(&town).route().unwrap().legs[0].points[1];
    other.block(&*format!("yard/{x},{y}")).unwrap();
    assert_eq!(walk(&town).end(), walk(&other).end());
    assert!(!is_same_walk(&walk(&town), &walk(&other)));
}

#[test]
fn a_slot_lists_every_override_and_when_a_booked_one_replaces_it() {
    let mut town = new_game();
    let (what, noon) = (Override::at("yard/0,0"), at(&town, "1 12:00"));
    town.set_override("ann", Source::Quest, &what, ..).unwrap();
    town.set_override("ann", Source::Quest, &what, noon..).unwrap();
    let described = describe::npc(&town, "ann").unwrap().to_string();
    let noon = noon.millis();
    assert!(described.contains(&format!(r#""standing":"in force","from":0,"until":null,"replaced":{noon}"#)));
    assert!(
        described.contains(&format!(r#""standing":"booked","from":{noon},"until":null,"replaced":null"#))
    );
}
