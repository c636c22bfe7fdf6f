//! Templates: what an NPC inherits, and what she changes.

use townclock::{Content, Town, script};

use crate::spoil::{Folder, stays};

const WORLDS: &str = r#""format": 1, "worlds": [{"id": "a", "places": ["bed", "cot", "inn", "field"]}]"#;

fn farm() -> Folder {
    let town = format!(
        r#"{{{WORLDS},
      "templates": [
        {{"id": "villager", "tags": ["local"], "state": {{"hearts": 0, "met": false}}, "meta": {{"hat": "none", "age": 30}}, "bindings": {{"home": "a/bed"}},
         "schedules": [{{"id": "usual", "blocks": [{{"from": "18:00", "at": "a/inn"}}, {{"from": "22:00", "at": "@home"}}]}}]}},
        {{"id": "farmer", "template": "villager", "tags": ["farm"], "speed": 4,
         "schedules": [{{"id": "job", "source": "work", "blocks": [{{"from": "08:00", "to": "12:00", "at": "a/field"}}]}}]}}],
      "npcs": [{{"id": "ola", "template": "farmer", "state": {{"hearts": 2}}, "meta": {{"hat": "straw"}}, "bindings": {{"home": "a/cot"}}}},
               {{"id": "pim", "template": "farmer"}}]}}"#
    );
    Folder::new(&[("town.json", &town)])
}

fn ask(town: &mut Town, line: &str) {
    assert_eq!(script::run_line(town, line).unwrap().failure, None, "{line}");
}

#[test]
fn she_has_all_of_her_templates_and_her_own_values_win() {
    let mut town = farm().town();
    assert_eq!(
        stays(&town, "ola"),
        ["00:00 a/cot", "08:00 a/field", "00:00 a/cot", "18:00 a/inn", "22:00 a/cot"]
    );
    assert_eq!(stays(&town, "pim")[0], "00:00 a/bed");
    assert_eq!(town.field("ola", "hearts").unwrap(), &2.into());
    assert_eq!(town.field("ola", "met").unwrap(), &false.into());
    assert_eq!(town.field("pim", "hearts").unwrap(), &0.into());
    assert!(town.tags(Some("ola")).unwrap().eq(["farm", "local"]));
    ask(&mut town, r#"{"op": "where", "id": "ola", "expect": {"meta": {"hat": "straw", "age": 30}}}"#);
}

#[test]
fn her_schedules_come_first_and_replace_those_of_the_same_id() {
    let own = |id| {
        format!(
            r#""id": "pim", "schedules": [{{"id": "{id}", "source": "work", "when": {{"weekday": "Mon"}}, "blocks": [{{"from": "09:00", "to": "10:00", "at": "a/inn"}}]}}],"#
        )
    };
    for (id, on_tuesday) in [("job", "a/bed"), ("monday", "a/field")] {
        let mut town = farm().change("town.json", r#""id": "pim","#, &own(id)).town();
        assert_eq!(stays(&town, "pim")[1], "09:00 a/inn");
        town.jump(town.calendar().parse_moment("2 09:30").unwrap()).unwrap();
        assert_eq!(town.status("pim").unwrap().place, Some(on_tuesday));
    }
}

#[test]
fn one_who_is_created_from_a_template_goes_through_a_save() {
    let mut town = farm().town();
    ask(&mut town, r#"{"op": "create", "id": "hand", "template": "farmer", "state": {"hearts": 5}}"#);
    town.load(&town.save()).unwrap();
    assert_eq!(stays(&town, "hand"), stays(&town, "pim"));
    assert_eq!(town.field("hand", "hearts").unwrap(), &5.into());
}

#[test]
fn a_fault_in_a_template_is_reported_once_at_its_line() {
    farm().change("town.json", "a/field\"}", "a/feld\"}").says(&["town.json:6:", "did you mean `field`"]);
    farm().raises(
        "town.json",
        &[
            (r#""pim", "template": "farmer""#, r#""pim", "template": "farmr""#, "unknown template `farmr`"),
            (r#""id": "villager","#, r#""id": "villager", "template": "farmer","#, "circle"),
            (r#""id": "villager","#, r#""id": "villager", "template": "villager","#, "circle"),
        ],
    );
}

#[test]
fn a_long_chain_of_templates_is_refused() {
    let chain = Vec::from_iter((0..5_000).map(|n| format!(r#"{{"id": "t{n}", "template": "t{}"}}"#, n + 1)));
    let town = format!(r#"{{{WORLDS}, "templates": [{}, {{"id": "t5000"}}]}}"#, chain.join(","));
    assert!(Content::from_json(&town).unwrap_err().iter().all(|issue| issue.code == "limit"));
}

#[test]
fn an_event_names_people_by_id() {
    let event = r#""events": [{"id": "fair", "when": {"weekday": "Mon"}, "who": {"id": ["pim"]}, "blocks": [{"from": "13:00", "to": "14:00", "at": "a/inn"}]}], "npcs""#;
    let with_event = farm().change("town.json", r#""npcs""#, event);
    let goes = |npc| stays(&with_event.town(), npc).contains(&"13:00 a/inn".into());
    assert_eq!([goes("ola"), goes("pim")], [false, true]);
    with_event.change("town.json", r#"["pim"]"#, r#"["pin"]"#).says(&["did you mean `pim`"]);
}
