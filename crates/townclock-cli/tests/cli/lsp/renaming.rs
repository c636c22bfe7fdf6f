use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use townclock::{Content, Moment, Town};

use super::assistance::imported;
use super::client::Editor;
use super::{ANA, DALE, LANE, TOWN, dale, empty, files_under};
use crate::folder::Folder;
use crate::support::MILLBROOK;

const SUFFIX: &str = "_RENAMED";

fn rename(
    editor: &mut Editor,
    path: &str,
    marked: &str,
    name: &str,
) -> Result<BTreeMap<String, String>, String> {
    let edit = editor.ask_at("rename", path, marked, json!({"newName": name}));
    let plain = |(path, text): (String, String)| (path, text.replace('"', "'"));
    edit.map(|edit| editor.after(&edit).into_iter().map(plain).collect())
        .map_err(|error| error["message"].as_str().unwrap().into())
}

/// The codes of a town's issues with its mod, and where everyone is on a workday, at a weekend and in a storm.
fn played(files: &BTreeMap<String, String>, weather: &str) -> String {
    let content = Content::read_with_mods(files, "town.json", ["mods/newcomer"]).unwrap();
    let mut story = format!("{:?}", Vec::from_iter(content.warnings().iter().map(|issue| issue.code)));
    let ids = Vec::from_iter(townclock::tools::npc_ids(&content).map(String::from));
    let mut town = Town::new(content).unwrap();
    for hour in [1, 6, 7, 8].into_iter().flat_map(|day| [7, 10, 14, 20].map(|hour| (day - 1) * 24 + hour)) {
        town.set_fact(weather, if hour < 7 * 24 { "sun" } else { "storm" }).unwrap();
        town.jump(Moment::START.plus_minutes(hour * 60 + 5)).unwrap();
        for status in ids.iter().map(|id| town.status(id).unwrap()) {
            story += &format!(
                "\n{hour} {:?}",
                (status.state, status.place, status.activity, status.source, status.exact)
            );
        }
    }
    story.replace(SUFFIX, "")
}

/// Dice are seeded by ids, so they would roll otherwise for a renamed NPC or block.
fn without_dice(text: &str) -> String {
    let mut text = text.replace("\"chance\": 0.15", "\"day\": 3").replace("\"jitter\": ", "\"jitter\": 0e");
    while let Some((before, rest)) = text.split_once("{\"one_of\": [\"town/") {
        let (choices, after) = rest.split_once("]}").unwrap();
        text = format!("{before}\"town/{}{after}", choices.split(',').next().unwrap());
    }
    while let Some((before, rest)) = text.split_once("\"wander\": {") {
        text = format!("{before}\"wander\": null{}", rest.split_once('}').unwrap().1);
    }
    text
}

#[test]
fn every_name_of_millbrook_can_be_renamed_and_the_town_plays_the_same_days() {
    let folder = empty("millbrook");
    let json = files_under(MILLBROOK).into_iter().filter(|(path, _)| path.ends_with(".json"));
    let files =
        BTreeMap::from_iter(json.map(|(path, bytes)| (path, without_dice(str::from_utf8(&bytes).unwrap()))));
    files.iter().for_each(|(path, text)| folder.write(path, text));
    let (mut editor, days) = (Editor::start(&folder), played(&files, "weather"));
    files.keys().for_each(|path| editor.open(path));
    let symbols = editor.ask("workspace/symbol", json!({"query": ""})).unwrap();
    let symbols = BTreeMap::from_iter(
        symbols
            .as_array()
            .unwrap()
            .iter()
            .map(|one| (format!("{} {}", one["containerName"], one["name"]), one)),
    );
    let mut kinds = BTreeSet::new();
    for (title, symbol) in &symbols {
        let (name, location) = (symbol["name"].as_str().unwrap(), &symbol["location"]);
        let params = json!({"textDocument": {"uri": location["uri"]}, "position": location["range"]["start"], "newName": format!("{name}{SUFFIX}")});
        let edit =
            editor.ask("textDocument/rename", params).unwrap_or_else(|error| panic!("{title}: {error}"));
        let mut renamed = files.clone();
        renamed.extend(editor.after(&edit));
        let weather = if name == "weather" { format!("weather{SUFFIX}") } else { "weather".into() };
        assert!(renamed != files && played(&renamed, &weather) == days, "{title}");
        kinds.insert(symbol["kind"].to_string());
    }
    assert!(symbols.len() > 250 && kinds.len() == 11, "{} names of {kinds:?}", symbols.len());
}

#[test]
fn texts_that_only_look_alike_stay_and_mods_that_are_not_open_are_changed() {
    let folder = dale("alike");
    folder.edit(ANA, "'at': 'lane/well'", "'at': 'l\\u0061ne\\/w\\u0065ll'");
    let patch = |well: &str| {
        format!(
            "{{'id': 'inn', 'worlds': [{{'id': 'inn', 'places': ['well']}}], 'portals': [{{'from': 'inn/well', 'to': 'lane/{well}'}}],
             'patch': [{{'target': 'worlds/lane/places/{well}', 'remove': true, 'optional': true}},
             {{'target': 'worlds/lane/places', 'set': {{'{well}': [29, 0]}}}},
             {{'target': 'portals/inn/well > lane/{well}', 'set': {{'cost': 2}}, 'optional': true}}]}}"
        )
    };
    folder.put("inn/mod.json", &patch("well"));
    let mut editor = Editor::start(&folder);
    let prepared = editor.ask_at("prepareRename", LANE, "'w|ell'", json!({})).unwrap();
    assert_eq!(
        (editor.slice(LANE, &prepared["range"]), &prepared["placeholder"]),
        ("well".into(), &json!("well"))
    );
    let renamed = rename(&mut editor, LANE, "'w|ell'", "old \"well\"").unwrap();
    assert_eq!(Vec::from_iter(renamed.keys()), ["inn/mod.json", LANE, ANA]);
    assert_eq!(renamed["inn/mod.json"], patch("old \\'well\\'"));
    assert_eq!(renamed[ANA], editor.text(ANA).replace('"', "'").replace("w\\u0065ll", "old \\'well\\'"));
}

#[test]
fn a_schedule_and_a_routine_of_one_name_are_told_apart() {
    let mut editor = Editor::start(&dale("shadowing"));
    editor.replace(ANA, "'id': 'rain'", "'id': 'indoors'");
    let renamed = rename(&mut editor, TOWN, "'ind|oors'", "inside").unwrap();
    assert!(renamed[ANA].contains("{'id': 'indoors', 'when': 'wet', 'use': 'inside'}"));
    let refusal = rename(&mut editor, TOWN, "'ind|oors'", "day").unwrap_err();
    assert!(refusal.contains("would change what the text in") && refusal.contains("ana.json:2"), "{refusal}");
}

#[test]
fn a_rename_that_cannot_be_complete_is_refused_with_the_reason() {
    let mut editor = Editor::start(&imported("refused"));
    for (path, marked, name, reason) in [
        (TOWN, "yard/g|ate", "door", "yard.tmx:3, which is not edited as text. Rename it in Tiled"),
        (TOWN, "y|ard/gate", "court", "Rename it in Tiled"),
        (TOWN, "cave/p|ool", "pond", "Rename it in the Godot scene res://cave.tscn"),
        (LANE, "'w|ell'", "pump", "days.csv:2, which is not edited as text. Rename it in your spreadsheet"),
        (LANE, "'h|ut'", "well", "is taken, in"),
        (LANE, "'h|ut'", "a/b", "holds a `/`"),
        (LANE, "'h|ut'", "3,4", "reads as coordinates"),
        (LANE, "'h|ut'", "", "cannot be empty"),
        (LANE, "'h|ut'", "shed ", "begin or end with a space"),
        (LANE, "'h|ut'", " shed", "begin or end with a space"),
        (LANE, "'h|ut'", "gate", "would bring an issue: 2 places are called `gate`"),
        (TOWN, "'rai|ning'", "season", "would bring an issue"),
        (ANA, "'activity': 'w|ell'", "pump", "no name"),
    ] {
        let refusal = rename(&mut editor, path, marked, name).unwrap_err();
        assert!(refusal.contains(reason), "{marked}: {refusal}");
    }
    assert!(editor.ask_at("prepareRename", TOWN, "yard/g|ate", json!({})).is_err());
    assert!(
        rename(&mut editor, LANE, "'h|ut'", "shed").unwrap()["town/npcs/smith.json"]
            .contains("'LocationId': 'shed'")
    );
    editor.replace(ANA, "'meta': {", "'meta': {{");
    assert!(rename(&mut editor, LANE, "'h|ut'", "shed").unwrap_err().starts_with("Mend this first"));
}

#[test]
fn a_rename_reaches_the_town_and_its_mods_whatever_the_editors_root() {
    // It is outside the repository, which would be its project.
    let outside = std::env::temp_dir().join(format!("townclock-roots-{}", std::process::id()));
    for (marker, town, mods) in
        [("project.godot", "data/maps/", "extra/more/mods"), ("notes.txt", "", "mods")]
    {
        let folder = Folder(outside.join(marker));
        folder.put(marker, "");
        DALE.iter().for_each(|(path, text)| folder.put(&format!("{town}{path}"), text));
        let [lane, ana] = [LANE, ANA].map(|path| format!("{town}{path}"));
        let [inn, pub_] = ["inn", "pub"].map(|id| {
            let path = format!("{mods}/{id}/mod.json");
            let patch = "{'target': 'worlds/lane/places', 'set': {'well': [29, 0]}}";
            folder.put(&path, &format!("{{'id': '{id}', 'patch': {patch}}}"));
            path
        });
        for opened in [&lane, &inn] {
            let mut editor = Editor::uninitialized(&folder, &[]);
            let root = editor.uri(opened.rsplit_once('/').unwrap().0);
            editor.ask("initialize", json!({"rootUri": root})).unwrap();
            editor.tell("initialized", json!({}));
            let renamed = rename(&mut editor, opened, "'w|ell'", "pump").unwrap();
            assert_eq!(BTreeSet::from_iter(renamed.keys()), [&lane, &ana, &inn, &pub_].into(), "{opened}");
        }
    }
    _ = std::fs::remove_dir_all(outside);
}
