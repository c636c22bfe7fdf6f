//! Crowds, whose entries are parsed when they are needed, whose file is kept compressed, and who share their parts.

use townclock::script::run_line;

use crate::spoil::{Folder, stays};

/// Each NPC has a line of her own, from line 5 on, and `more` fields. The file is over 100 kB.
fn crowd(more: &str) -> Folder {
    let npc = |index: usize| {
        let (home, speed) = (index % 4, 1 + index % 3);
        format!(
            r#"{{"id": "n{index}", {more} "template": "local", "speed": {speed}, "bindings": {{"home": "lane/{home},0"}}}}"#
        )
    };
    let town = r#"{"format": 1, "worlds": [{"id": "lane", "grid": {"rows": ["......"]}}],
      "templates": [{"id": "local", "state": {"hearts": 0, "met": false},
        "schedules": [{"id": "usual", "blocks": [{"from": "08:00", "at": "@home"}]}]}],
      "npcs": ["#;
    let npcs = Vec::from_iter((0..1500).map(npc)).join(",\n");
    Folder::new(&[("town.json", &format!("{town}\n{npcs}]}}"))])
}

#[test]
fn brief_entries_give_the_town_that_longer_ones_do() {
    assert_eq!(crowd("").hash(), crowd(r#""schedules": [],"#).hash());
}

#[test]
fn an_issue_in_a_brief_entry_has_its_line_and_field() {
    crowd("").raises(
        "town.json",
        &[
            (r#""n900","#, r#""n900", "name": 3,"#, "town.json:905:24: error[bad-value]: npcs[900].name"),
            (r#""n900","#, r#""n900""#, "town.json:905:14: error[syntax]"),
            (r#""n900""#, r#""n7""#, "town.json:905:8: error[duplicate-id]: npcs[900].id"),
            ("lane/2,0", "lane/9,0", "npcs[2].bindings.home"),
        ],
    );
}

#[test]
fn a_patch_reads_a_long_file_again_and_changes_only_whom_it_names() {
    let mut town = crowd("").town();
    let patch = r#"{"op": "patch", "id": "move", "content": {"patch": [
        {"target": "npcs/n900/bindings", "set": {"home": "lane/5,0"}},
        {"target": "npcs", "add": {"id": "new", "template": "local", "bindings": {"home": "lane/4,0"}}, "after": "n3"}]}}"#;
    run_line(&mut town, patch).unwrap();
    town.jump(town.calendar().parse_moment("2 00:00").unwrap()).unwrap();
    let home = |npc| stays(&town, npc).pop().unwrap()[6..].to_owned();
    assert_eq!(["n900", "n912", "new"].map(home), ["lane/5,0", "lane/0,0", "lane/4,0"]);
    let why = run_line(&mut town, r#"{"op": "why", "npc": "n912"}"#).unwrap().json;
    assert!(why.contains(r#""file":"town.json","line":3,"#), "{why}");
}

#[test]
fn a_field_that_one_of_a_crowd_is_given_is_hers_alone_and_is_saved() {
    let (mut town, mut loaded) = (crowd("").town(), crowd("").town());
    town.set_field("n12", "met", true).unwrap();
    loaded.load(&town.save()).unwrap();
    for town in [&town, &loaded] {
        let fields = [("n12", "met"), ("n12", "hearts"), ("n24", "met")];
        assert_eq!(
            fields.map(|(id, name)| town.field(id, name).unwrap().to_string()),
            ["true", "0", "false"]
        );
    }
}
