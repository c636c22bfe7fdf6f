use serde_json::{Value, json};

use crate::support::{MILLBROOK, call};

fn route(args: &[&str]) -> Value {
    call(&[&["route", MILLBROOK, "--json"], args].concat()).ok().json()
}

#[test]
fn the_way_over_the_river_follows_the_facts_and_the_moment() {
    let length =
        |more: &[&str]| route(&[&["town/bridge_west", "town/bridge_east"], more].concat())["length"].take();
    assert_eq!(length(&[]), 7);
    assert_eq!(length(&["--set", "bridge_out=true"]), 61);
    assert_eq!(length(&["--set", "weather=storm", "--at", "12:00"]), 7);
    assert_eq!(length(&["--set", "weather=storm", "--at", "14:00"]), 61);
}

#[test]
fn an_npc_brings_her_keys_her_bindings_and_her_speed() {
    assert_eq!(route(&["hall/door", "archive/ledgers"])["cost"], Value::Null);
    assert_eq!(route(&["@bed", "archive/ledgers", "--npc", "odile"])["legs"][0]["points"][0], json!([1, 1]));
    assert_eq!(route(&["town/0,20", "town/12,20"])["minutes"], 4);
    assert_eq!(route(&["town/0,20", "town/12,20", "--npc", "jory"])["minutes"], 6);
}

#[test]
fn no_way_is_an_answer_and_not_a_failure() {
    let reply = call(&["route", MILLBROOK, "hall/door", "archive/ledgers", "--npc", "pip"]).ok();
    assert!(reply.stdout.starts_with("No way leads from hall/door to archive/ledgers for pip"));
}
