//! Completion, hover and definitions.

use serde_json::{Value, json};

use super::client::Editor;
use super::{ANA, LANE, TOWN, dale};
use crate::folder::Folder;

const MOD: &str = "town/mods/inn/mod.json";

/// Types over some text, and asks for completions at the cursor. Then it undoes the typing.
fn complete<T>(
    editor: &mut Editor,
    path: &str,
    (old, typed): (&str, &str),
    read: impl Fn(&Editor, &[Value]) -> T,
) -> T {
    let before = editor.text(path);
    editor.replace(path, old, typed);
    let list = editor.ask_at("completion", path, typed, json!({})).unwrap();
    let answer = read(editor, list["items"].as_array().map_or(&[], Vec::as_slice));
    editor.replace(path, &editor.text(path), &before);
    answer
}

fn labels(_: &Editor, items: &[Value]) -> String {
    Vec::from_iter(items.iter().map(|item| item["label"].as_str().unwrap())).join(" ")
}

fn hover(editor: &mut Editor, path: &str, marked: &str) -> String {
    editor.ask_at("hover", path, marked, json!({})).unwrap()["contents"]["value"]
        .as_str()
        .unwrap_or_default()
        .into()
}

fn definition(editor: &mut Editor, path: &str, marked: &str) -> Vec<String> {
    let found = editor.ask_at("definition", path, marked, json!({})).unwrap();
    editor.places(&found)
}

#[test]
fn each_kind_of_name_and_word_is_completed_in_half_typed_text() {
    let folder = dale("completion");
    folder.put(MOD, "{'id': 'inn', 'patch': [{'target': 'npcs/ana', 'set': {}}]}");
    let mut editor = Editor::start(&folder);
    let (at, when, target) = ("'at': '@home'", "'when': 'wet'", "'target': 'npcs/ana'");
    for (path, old, typed, wanted) in [
        (ANA, at, "'at': 'la|", "@home lane/hut lane/well nowhere"),
        (ANA, at, "'at': 'lane/|'", "lane/hut lane/well"),
        (ANA, at, "'at': |\n", "@home lane/hut lane/well nowhere"),
        (ANA, at, "'at': {'with': '|", "ana"),
        (ANA, at, "'timing': 'a|, 'at': '@home'", "depart arrive appear after"),
        (ANA, "'id': 'rest'", "'timing': '|'id': 'rest'", "depart arrive appear after"),
        (ANA, "'id': 'rest'", "'timing': '| 'id': 'rest'", "depart arrive appear after"),
        (ANA, "'id': 'rest'", "'else': 'la|'id': 'rest'", "@home lane/hut lane/well nowhere"),
        (ANA, at, "'on_end': {'visible': 1, '|'}", "animation say call"),
        (ANA, at, "'at': '@home' /* 'at': '| */", ""),
        (ANA, at, "'activity': '|'", ""),
        (ANA, when, "'when': '|'", "wet"),
        (ANA, when, "'when': {'mood': ['calm', '|", "calm wild"),
        (ANA, when, "'when': {'raining': t|}", "true false"),
        (ANA, when, "'when': {'season': {'!=': '|'}}", "spring summer fall winter"),
        (ANA, when, "'when': {'fired': '|'}", "flood"),
        (ANA, when, "'when': {'where': {'at': '|'}}", "lane @home lane/hut lane/well"),
        (ANA, "'use': 'indoors'", "'use': ['|']", "day indoors"),
        (ANA, "'template': 'local'", "'template': '|", "local"),
        (TOWN, "'say': 'lane/well'", "'set': {'npc.|", "npc.ana.hearts"),
        (MOD, target, "'target': 'npcs/|'", "npcs/ana"),
        (
            MOD,
            target,
            "'target': 'npcs/ana/schedules/day/blocks/|'",
            "npcs/ana/schedules/day/blocks/draw npcs/ana/schedules/day/blocks/rest",
        ),
        (MOD, target, "'target': 'worlds/lane/places/w|", "worlds/lane/places/hut worlds/lane/places/well"),
        (MOD, "'set': {}", "'set': {'routine': '|'}", "indoors"),
    ] {
        assert_eq!(complete(&mut editor, path, (old, typed), labels), wanted, "{typed}");
    }
    let keys = complete(&mut editor, ANA, (when, "'when': {'|"), labels);
    assert!(keys.starts_with("mood raining self.hearts npc. season weekday"), "{keys}");
}

#[test]
fn a_completion_adds_what_punctuation_is_lacking_and_describes_its_field() {
    let mut editor = Editor::start(&dale("punctuation"));
    for (typed, label, wanted) in [
        ("'at': 'lane/h|x'}", "lane/hut", "'at': 'lane/hut'}"),
        ("'at': 'lane/h|}", "lane/hut", "'at': 'lane/hut'}"),
        ("'at': la|}", "lane/hut", "'at': 'lane/hut'}"),
        ("jit|}", "jitter", "'jitter': }"),
        ("'jit|': 5}", "jitter", "'jitter': 5}"),
    ] {
        let item = complete(&mut editor, ANA, ("'at': '@home'}", typed), |editor, items| {
            assert!(items.iter().all(|item| item["label"] != "from"));
            let item = items.iter().find(|item| item["label"] == label).unwrap();
            (
                editor.edited(ANA, &[item["textEdit"].clone()]).replace('"', "'"),
                item["documentation"]["value"].to_string(),
            )
        });
        assert!(item.0.ends_with(&format!("'12:00', {wanted}]}}]}}")), "{item:?}");
        assert_eq!(item.1.contains("its start moves each day"), label == "jitter");
    }
}

#[test]
fn hover_and_definitions_go_on_while_the_file_and_the_town_file_are_broken() {
    let mut editor = Editor::start(&dale("hover"));
    for is_broken in [false, true] {
        if is_broken {
            editor.replace(ANA, "'meta': {", "\n'meta' {{");
            editor.replace(ANA, "'meta' {{", "'meta': {'x' ");
            editor.replace(TOWN, "'speed': 1,", "'speed': ,");
        }
        let on_place = hover(&mut editor, ANA, "'at': 'lane/w|ell'");
        assert!(on_place.contains("ana: **30 min** from `lane/hut` to `lane/well`"), "{on_place}");
        assert!(
            on_place.ends_with("place `lane/well`\n\nVisitors:\n\n- ana: 08:00–12:00 (`day`)"),
            "{on_place}"
        );
        assert!(
            hover(&mut editor, ANA, "|{'id': 'rest'").contains("**30 min** from `lane/well` to `lane/hut`")
        );
        assert!(hover(&mut editor, LANE, "'h|ut'").contains("ana: all day (`rain`), 12:00–08:00 (`day`)"));
        assert!(hover(&mut editor, ANA, "'@h|ome'").ends_with("- `lane/hut` for ana"));
        assert_eq!(
            hover(&mut editor, ANA, "'act|ivity'"),
            "`activity`: What she does, for your game to read."
        );
        assert!(hover(&mut editor, ANA, "'w|et'").contains("{\"raining\": true}"));
        for (marked, wanted) in [
            ("'at': 'la|ne/well'", "town/lane.json:1 lane"),
            ("'at': 'lane/w|ell'", "town/lane.json:2 well"),
            ("'|@home'", "town/npcs/ana.json:1 home"),
            ("'w|et'", "town/town.json:3 wet"),
            ("'ind|oors'", "town/town.json:4 indoors"),
            ("'loc|al'", "town/town.json:5 local"),
        ] {
            assert_eq!(definition(&mut editor, ANA, marked), [wanted]);
        }
    }
}

#[test]
fn a_walk_takes_as_long_as_its_blocks_own_speed_says() {
    let mut editor = Editor::start(&dale("speed"));
    editor.replace(ANA, "'activity': 'well'", "'speed': 4");
    assert!(hover(&mut editor, ANA, "'a|t': 'lane/well'").contains("**7.5 min**"));
}

/// Dale with a Tiled map, a sheet, a block record and a baked scene.
pub fn imported(name: &str) -> Folder {
    let folder = dale(name);
    folder.edit(TOWN, "'npcs/*.json'],", "'npcs/*.json', 'days.csv', 'cave.json'], 'maps': [{'tiled': 'yard.tmx', 'places': {'type': 'place'}}],");
    folder.put(
        "town/yard.tmx",
        "<map orientation='orthogonal' width='4' height='1' tilewidth='8' tileheight='8'>\n<objectgroup name='things'>
<object id='1' name='gate' type='place' x='0' y='0' width='8' height='8'/></objectgroup></map>",
    );
    folder.put("town/days.csv", "npc,when,from,to,at\nbo,,00:00,12:00,WELL\n,,12:00,24:00,lane/well\n");
    folder.put(
        "town/npcs/smith.json",
        "{'ScheduleId': 'daily', 'NPCId': 'smith', 'Blocks': [{'BlockId': 'all', 'ActivityType': 'Work',
 'ActivityTag': 'Work', 'LocationId': 'Hut', 'StartTime': {'Hour': 8}}]}",
    );
    folder.put("town/cave.json", "// Baked by Townclock. Do not edit this file; edit and save res://cave.tscn\n{'id': 'cave', 'places': ['pool']}");
    folder.edit(TOWN, "'story'", "'portals': [{'from': 'yard/gate', 'to': 'cave/pool', 'when': {'npc.ana.hearts': 0, 'not': {'id': 'bo'}}}],\n'story'");
    folder
}

#[test]
fn definitions_and_references_lead_into_maps_and_sheets() {
    let mut editor = Editor::start(&imported("imported"));
    assert_eq!(definition(&mut editor, TOWN, "yard/g|ate"), ["town/yard.tmx:3 gate"]);
    assert_eq!(definition(&mut editor, TOWN, "y|ard/gate"), ["town/yard.tmx:1 "]);
    assert_eq!(definition(&mut editor, TOWN, "'b|o'"), ["town/days.csv:2 bo"]);
    assert_eq!(definition(&mut editor, TOWN, "ana.h|earts"), ["town/town.json:5 hearts"]);
    assert_eq!(definition(&mut editor, "town/days.csv", "WE|LL"), ["town/lane.json:2 well"]);
    let found = editor
        .ask_at("references", LANE, "'w|ell'", json!({"context": {"includeDeclaration": true}}))
        .unwrap();
    let wanted = [
        "town/lane.json:2 well",
        "town/npcs/ana.json:3 well",
        "town/days.csv:2 WELL",
        "town/days.csv:3 well",
    ];
    assert_eq!(editor.places(&found), wanted);
    let symbols = editor.ask_at("documentSymbol", ANA, "", json!({})).unwrap();
    let names =
        Vec::from_iter(symbols.as_array().unwrap().iter().map(|symbol| symbol["name"].as_str().unwrap()));
    assert_eq!(names, ["ana", "home", "rain", "day", "draw", "rest"]);
}
