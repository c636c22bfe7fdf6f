use std::fs;

use serde_json::{Value, json};

use super::client::Editor;
use super::{ANA, LANE, TOWN, dale};

/// Ana is due at the well 20 minutes after she leaves home, and it is 30 away.
const HURRY: (&str, &str) = ("'from': '12:00'", "'from': '08:20'");
const LATE: &str =
    "town/npcs/ana.json never-arrives {'id': 'draw', 'from': '08:00', 'at': 'lane/well', 'activity': 'well'}";

fn quick_fixes(editor: &mut Editor, path: &str, marked: &str) -> Vec<Value> {
    let at = editor.at(path, marked)["position"].clone();
    let more = json!({"range": {"start": at, "end": at}, "context": {"diagnostics": []}});
    editor.ask_at("codeAction", path, marked, more).unwrap().as_array().unwrap().clone()
}

#[test]
fn unsaved_text_is_checked_across_files_and_cleared_when_mended_or_closed() {
    let mut editor = Editor::start(&dale("unsaved"));
    editor.replace(LANE, "'well'", "'wall'");
    editor.wait_for(&["town/npcs/ana.json unknown-name 'lane/well'"]);
    let diagnostic = &editor.diagnostics[ANA][0];
    assert_eq!((&diagnostic["severity"], &diagnostic["source"]), (&json!(1), &json!("townclock")));
    assert!(diagnostic["message"].as_str().unwrap().ends_with("help: did you mean `wall`?"), "{diagnostic}");
    editor.replace(LANE, "'wall'", "'well'");
    editor.wait_for(&[]);
    editor.replace(LANE, "[0, 0]", "[0, 0");
    editor.wait_for(&["town/lane.json syntax :"]);
    editor.close(LANE);
    editor.wait_for(&[]);
}

#[test]
fn the_proofs_findings_follow_move_with_the_text_and_are_mended_by_their_fixes() {
    let mut editor = Editor::start(&dale("proof"));
    editor.replace(ANA, HURRY.0, HURRY.1);
    editor.wait_for(&[LATE]);
    editor.replace(ANA, "{'id': 'ana'", "\n\n{oops 'id': 'ana'");
    editor.wait_for(&["town/npcs/ana.json syntax oops", LATE]);
    assert_eq!(quick_fixes(&mut editor, ANA, "'draw'"), [] as [Value; 0]);
    editor.replace(ANA, "oops ", "");
    editor.wait_for(&[LATE]);
    let fixes = std::iter::repeat_with(|| quick_fixes(&mut editor, ANA, "'draw'"))
        .take(100_000)
        .find(|fixes| !fixes.is_empty());
    editor.apply(&fixes.unwrap()[0]["edit"]);
    // This shows that the mended town has been proved, and has only what is new.
    editor.replace(TOWN, "'raining': true", "'raining': true, 'not': {}");
    editor.wait_for(&["town/npcs/ana.json shadowed {'id': 'rain', 'when': 'wet', 'use': 'indoors'}"]);
}

#[test]
fn a_suggestion_replaces_only_the_misspelt_part() {
    let mut editor = Editor::start(&dale("suggestions"));
    for (right, wrong, code, underlined) in [
        ("'lane/well', 'act", "'lane/wel', 'act", "unknown-name", "'lane/wel'"),
        ("'lane/well', 'act", "'lame/well', 'act", "unknown-name", "'lame/well'"),
        ("'lane/well', 'act", "'well', 'act", "bad-value", "'well'"),
        ("'@home'", "'@hoem'", "unknown-name", "'@hoem'"),
        ("'activity'", "'activty'", "unknown-field", "'activty'"),
        ("'local'", "'stranger'", "unknown-name", "'stranger'"),
    ] {
        let before = editor.text(ANA);
        editor.replace(ANA, right, wrong);
        editor.wait_for(&[&format!("{ANA} {code} {underlined}")]);
        let fixes = quick_fixes(&mut editor, ANA, wrong);
        assert_eq!(fixes.len(), 1, "{wrong}");
        editor.apply(&fixes[0]["edit"]);
        assert_eq!(editor.text(ANA), before);
    }
}

#[test]
fn a_diagnostic_points_to_the_other_places_that_it_concerns() {
    let folder = dale("related");
    folder.put("town/npcs/bo.json", "{'id': 'ana', 'bindings': {'home': 'lane/hut'}, 'routine': 'indoors'}");
    let mut editor = Editor::start(&folder);
    let related = |editor: &Editor, path: &str| {
        editor.places(&json!([editor.diagnostics[path][0]["relatedInformation"][0]["location"]]))
    };
    editor.open(ANA);
    editor.wait_for(&["town/npcs/bo.json duplicate-id 'ana'"]);
    assert_eq!(related(&editor, "town/npcs/bo.json"), ["town/npcs/ana.json:1 ana"]);
    editor.replace("town/npcs/bo.json", "'ana'", "'bo'");
    // The place comes last, or its error could be reported before anyone uses it.
    editor.replace(TOWN, "'@home'", "'lane/pond'");
    editor.replace(LANE, "'well': [30, 0]", "'well': [30, 0], 'pond': [9, 9]");
    editor.wait_for(&["town/lane.json off-walkable [9, 9]"]);
    assert_eq!(
        related(&editor, LANE),
        ["town/npcs/ana.json:2 {'id': 'rain', 'when': 'wet', 'use': 'indoors'}"]
    );
}

#[test]
fn what_other_programs_write_and_delete_is_noticed() {
    let folder = dale("disk");
    let mut editor = Editor::start(&folder);
    editor.ask_at("hover", TOWN, "", json!({})).unwrap();
    folder.edit(ANA, HURRY.0, HURRY.1);
    editor.wait_for(&[LATE]);
    fs::remove_dir_all(folder.0.join("town/npcs")).unwrap();
    editor.wait_for(&["town/town.json unused-field 'npcs/*.json'"]);
    folder.put("town/npcs/bo.json", "{'id': 'bo', 'routine': 'out'}");
    editor.wait_for(&["town/npcs/bo.json unknown-name 'out'"]);
    editor.open_as(
        "town/npcs/new.json",
        r#"{"routines": [{"id": "out", "blocks": [{"from": "00:00", "at": "lane/hut"}]}]}"#.into(),
    );
    editor.wait_for(&[]);
}

#[test]
fn positions_are_right_in_either_unit_whatever_the_files_marks_and_line_ends() {
    for (unit, is_open) in [("utf-8", true), ("utf-8", false), ("utf-16", true), ("utf-16", false)] {
        let folder = dale("units");
        folder.edit(
            ANA,
            "{'id': 'ana', 'template': 'local'",
            "\u{feff}{'id': 'ana', 'name': 'é😀', 'template': 'local'",
        );
        folder.edit(ANA, "'at': '@home'", "'tag': '😀😀', 'at': '@house'");
        folder.write(ANA, folder.text(ANA).replace('\n', "\r\n"));
        let mut editor =
            Editor::with(&folder, &[], json!({"capabilities": {"general": {"positionEncodings": [unit]}}}));
        assert_eq!(editor.counts_bytes, unit == "utf-8");
        if is_open {
            editor.open_as(ANA, folder.text(ANA));
            editor.replace(ANA, "'😀😀'", "'😀é😀'");
        }
        let found =
            editor.ask_at("references", TOWN, "'lo|cal'", json!({"context": {"includeDeclaration": false}}));
        assert_eq!(editor.places(&found.unwrap()), ["town/npcs/ana.json:1 local"]);
        editor.wait_for(&["town/npcs/ana.json unknown-name '@house'"]);
    }
}

#[test]
fn a_town_in_a_code_page_agrees_with_the_editors_text() {
    let folder = dale("code page");
    folder.edit(TOWN, "'speed'", "'encoding': 'windows-1251', 'speed'");
    let lane = folder.text(LANE).replace("\"hut\"", "\"дом\": [1, 0], \"hut\"");
    let letter = |letter: char| {
        if letter.is_ascii() { letter as u8 } else { (letter as u32 - 'а' as u32 + 0xe0) as u8 }
    };
    folder.write(LANE, Vec::from_iter(lane.chars().map(letter)));
    let mut editor = Editor::start(&folder);
    editor.replace(ANA, "'at': 'lane/well'", "'at': 'lane/дом'");
    let found = [
        editor.ask_at("definition", ANA, "д|ом", json!({})),
        editor.ask_at("definition", ANA, "h|ut", json!({})),
    ];
    let refusal = editor.ask_at("rename", ANA, "д|ом", json!({"newName": "家"})).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().contains("windows-1251"), "{refusal}");
    editor.texts.insert(LANE.into(), lane);
    assert_eq!(
        found.map(|one| editor.places(&one.unwrap())),
        [["town/lane.json:2 дом"], ["town/lane.json:2 hut"]]
    );
    assert_eq!(editor.shown(), [""; 0]);
}

#[test]
fn each_file_is_checked_in_its_own_town_and_other_json_gets_nothing() {
    let folder = dale("several");
    folder.put("other/town.json", "{'format': 1, 'include': '../shared/bo.json'}");
    folder.put("shared/bo.json", "{'id': 'bo', 'routine': 'indoors'}");
    let strangers = ["package.json", "town/spare.json", "art/town.json", "geode/mod.json"];
    strangers.iter().for_each(|path| folder.put(path, "{'id': 'x', 'name': oops, 'from'"));
    let mut editor = Editor::start(&folder);
    for path in strangers {
        assert_eq!(editor.ask_at("completion", path, "'fr|om'", json!({})), Ok(Value::Null));
    }
    editor.open("shared/bo.json");
    editor.replace(ANA, "'wet'", "'dry'");
    editor.wait_for(&["shared/bo.json unknown-name 'indoors'", "town/npcs/ana.json unknown-name 'dry'"]);
}

#[test]
fn a_mod_is_checked_against_the_town_that_it_fits_with_the_mods_that_it_needs() {
    let folder = dale("mods");
    folder.put(
        "mods/pond/mod.json",
        "{'id': 'pond', 'patch': {'target': 'worlds/lane/places', 'set': {'pond': [5, 0]}}}",
    );
    folder.put("mods/duck/mod.json", "{'id': 'duck', 'needs': 'pond', 'include': 'more.json'}");
    folder.put(
        "mods/duck/more.json",
        "{'entities': [{'id': 'duck', 'at': 'lane/pond'}], 'patch': {'target': 'npcs/anna', 'remove': true}}",
    );
    let misfit = ["mods/duck/more.json unknown-name 'npcs/anna'"];
    folder
        .put("other/town.json", "{'format': 1, 'entities': [{'id': 'duck'}, {'id': 'x', 'at': 'lane/0,0'}]}");
    let mut editor = Editor::start(&folder);
    editor.open("mods/duck/more.json");
    editor.wait_for(&misfit);
    editor.replace("mods/duck/mod.json", "'needs': 'pond', ", "");
    editor.wait_for(&["mods/duck/more.json unknown-name 'lane/pond'", misfit[0]]);
    editor.replace("mods/duck/mod.json", "'include'", "'after': 'pond', 'include'");
    editor.wait_for(&misfit);

    let options = json!({"initializationOptions": {"town": "town", "mods": ["mods/pond", "mods/duck"]}});
    for (args, params) in
        [(&["town", "--mod", "mods/pond", "--mod", "mods/duck"][..], json!({})), (&[], options)]
    {
        let mut editor = Editor::with(&folder, args, params);
        editor.open(ANA);
        editor.wait_for(&misfit);
    }
}

#[test]
fn a_misspelt_name_in_a_sheet_has_a_quick_fix() {
    const SHEET: &str = "town/days.csv";
    for cell in ["lane/wel", "'lane/wel'"] {
        let folder = super::assistance::imported("sheet");
        let mended =
            folder.text(SHEET).replace("lane/well", &cell.replace("wel", "well")).replace('\'', "\"");
        folder.edit(SHEET, "lane/well", cell);
        let mut editor = Editor::start(&folder);
        let fixes = quick_fixes(&mut editor, SHEET, "lane/w|el");
        assert_eq!(editor.after(&fixes[0]["edit"])[SHEET], mended);
    }
}
