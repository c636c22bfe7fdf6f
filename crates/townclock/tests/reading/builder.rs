//! Towns made in code are refused as files are.

use townclock::Content;
use townclock::build::{Npc, World};

#[test]
fn faults_point_into_the_text_of_the_town() {
    let town = Content::builder()
        .speed(f64::NAN)
        .fact("gold", f64::INFINITY)
        .fact("gold", 1)
        .world(World::grid("lane", ["."]).place("well", [0]))
        .npc(Npc::anonymous());
    let (text, issues) = (town.to_json(), town.build().unwrap_err());
    let found: Vec<_> = issues.iter().map(|issue| (issue.code, &*issue.field)).collect();
    let wanted = [
        ("bad-value", "speed"),
        ("bad-value", "facts.gold"),
        ("duplicate-id", "facts.gold"),
        ("bad-value", "worlds[0].places.well.at"),
        ("missing-field", "npcs[0].id"),
    ];
    assert_eq!(found, wanted);
    assert!(text.lines().nth(issues[0].line as usize - 1).unwrap().contains("NaN"));
}
