//! The proof, `why` and `find`, through the public API.

mod accepting;
mod advice;
mod baselines;
mod brute_force;
mod cases;
mod causes;
mod codes;
mod company;
mod daytime;
mod explaining;
mod fixes;
mod left_out;
mod memory;
mod outside;
mod promises;
mod promises_in_play;
mod random;
mod scope;
mod searching;
mod symptoms;
mod timetables;

use townclock::{Content, Issue, Moment, Town};

/// A street walked at a cell a minute, and an isle behind a bridge that may be out.
const STREET: &str = r#""format": 1, "speed": 1,
  "facts": {"bridge_out": false, "fame": 0, "weather": "sun"},
  "worlds": [
    {"id": "town", "grid": {"rows": ["............................................................."]},
     "places": {"home": [0, 0], "inn": [5, 0], "shop": [30, 0], "dock": [60, 0],
                "bench": {"spots": [[10, 0], [11, 0]]}}},
    {"id": "isle", "grid": {"rows": ["....."]}, "places": {"pier": [0, 0], "tower": [4, 0]}}],
  "portals": [{"id": "bridge", "from": "town/dock", "to": "isle/pier", "when": {"bridge_out": false}}]"#;

/// The street with more sections, in which `'` stands for `"`.
fn street(sections: &str) -> Content {
    Content::from_json(&format!("{{{STREET},\n{}}}", sections.replace('\'', "\""))).unwrap()
}

/// The street with one NPC, who has these schedules and then stays at home.
fn mira(schedules: &str, more: &str) -> Content {
    street(&format!(
        "'npcs': [{{'id': 'mira', 'name': 'Mira', 'state': {{'hearts': 0}}, 'schedules': [{schedules}
           {{'id': 'home', 'blocks': [{{'id': 'rest', 'from': '00:00', 'at': 'town/home'}}]}}]}}], {more}"
    ))
}

fn codes(content: &Content) -> Vec<&'static str> {
    content.check().issues.iter().map(|issue| issue.code).collect()
}

/// The one issue that a town has.
#[track_caller]
fn only(content: &Content, code: &str) -> Issue {
    let mut issues = content.check().issues;
    assert!(issues.len() == 1 && issues[0].code == code, "expected one {code}: {issues:#?}");
    issues.remove(0)
}

fn at(town: &Town, moment: &str) -> Moment {
    town.calendar().parse_moment(moment).unwrap()
}

fn finish_day(town: &mut Town) {
    town.jump(Moment::start_of_day(town.now().day() + 1).plus_millis(-1)).unwrap();
}
