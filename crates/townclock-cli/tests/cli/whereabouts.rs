use serde_json::json;

use crate::support::{MILLBROOK, call, file, play};

#[test]
fn json_has_the_fields_of_the_script_protocol() {
    let mut answer = play("{\"op\": \"jump\", \"to\": \"3 07:40\"}\n{\"op\": \"where\", \"id\": \"bram\"}")
        .ok()
        .answers()
        .remove(1);
    answer.as_object_mut().unwrap().remove("events");
    answer["time"] = json!("3 07:40");
    assert_eq!(answer["state"], "walking");
    assert_eq!(call(&["where", MILLBROOK, "bram", "--at", "3 07:40", "--json"]).ok().json(), answer);

    let everyone = call(&["--json", "where", MILLBROOK, "--at", "3 07:40"]).ok().json();
    assert_eq!(everyone["npcs"].as_array().unwrap().len(), 13);
    assert_eq!(everyone["npcs"][2]["position"], answer["position"]);
}

#[test]
fn a_moment_is_a_time_a_day_and_a_time_or_a_date_and_a_time() {
    for (at, time) in [("9:40", "1 09:40"), ("3 09:40:30", "3 09:40:30"), ("Winter 12 09:40", "96 09:40")] {
        assert_eq!(call(&["where", MILLBROOK, "pip", "--at", at, "--json"]).ok().json()["time"], time);
    }
}

#[test]
fn set_and_seed_change_the_game() {
    let hester = |more: &[&str]| {
        call(&[&["where", MILLBROOK, "hester", "--at", "09:40", "--json"], more].concat()).ok().json()
    };
    assert_eq!(hester(&[])["activity"], "hoe");
    assert_eq!(hester(&["--set", "weather=rain", "--set", "bridge_out=True"])["activity"], "grind");
    assert_eq!(hester(&["--seed", "7"]), hester(&[]));
    assert_ne!(hester(&["--seed", "8"])["position"], hester(&[])["position"]);
}

#[test]
fn a_value_is_read_as_its_fact_s_type() {
    let town = file("typed.json", r#"{"format": 1, "facts": {"code": "", "debt": 0}}"#);
    let mut get = crate::support::command(&["run", &town, "--set", "code=007", "--set", "debt=-2.5"]);
    let answer = crate::support::feed(&mut get, r#"{"op": "get"}"#).ok().json();
    assert_eq!(answer["values"], json!({"code": "007", "debt": -2.5}));
}

#[test]
fn a_held_entity_names_its_holder() {
    assert_eq!(
        call(&["where", MILLBROOK, "lantern", "--at", "09:40"]).ok().rows_with("in inventory"),
        ["in inventory corwin"]
    );
}

#[test]
fn warnings_take_one_line_of_standard_error() {
    let town = file("warned.json", r#"{"format": 1, "nmae": "x", "sede": 1}"#);
    let reply = call(&["where", &town, "--at", "09:40", "--json"]);
    assert_eq!((reply.code, &reply.json()["ok"]), (0, &json!(true)));
    let call = reply.stderr.replace('"', "");
    assert_eq!(call, format!("note: the town has 2 warnings; see them with: townclock check {town}\n"));
}
