//! `--fix`.

use std::fs;

use crate::folder::{Folder, hurry, npc, npcs, town};

const TOWN: &str = "town/town.json";

#[test]
fn the_one_fix_is_made_and_no_other_byte_changes() {
    let cast = format!("// Café\n\t{} /* 00:20 */", npcs(&[npc("ada", &hurry(0, 0))]));
    let folder = Folder::with_town("bytes", "");
    let encodings: [fn(&str) -> Vec<u8>; _] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| {
            text.replacen('{', r#"{"encoding": "windows-1252", "#, 1)
                .chars()
                .map(|letter| letter as u8)
                .collect()
        },
    ];
    for encode in encodings {
        folder.write(TOWN, encode(&town(&cast)));
        folder
            .check("--fix")
            .says(0, "fixed: 1 finding in 1 file\n  town/town.json:4: never-arrives for ada: ");
        let wanted = encode(&town(&cast.replace("'00:20'", "'00:31'")));
        assert_eq!(folder.bytes(TOWN), wanted);
        folder.check("--fix").says(0, "fixed: 0 findings");
        assert_eq!(folder.bytes(TOWN), wanted);
    }
}

#[test]
fn a_dry_run_prints_the_diff_and_judges_the_town_as_it_is() {
    let folder = Folder::with_town("dry", &npcs(&[npc("ada", &hurry(0, 0))]));
    let before = folder.text(TOWN).replace('\n', "\r\n");
    folder.write(TOWN, &before);
    let line = before.lines().last().unwrap();
    let hunk = format!("-{line}\r\n+{}\r\n", line.replace("00:20", "00:31"));
    folder.check("--fix --dry-run").says(1, "--- town/town.json\n+++ town/town.json\n@@ ").says(1, &hunk);
    let json = folder.check("--fix --dry-run --json").json();
    assert!(json["fix"]["diff"].as_str().unwrap().ends_with(&hunk));
    assert_eq!((&json["fix"]["fixed"][0]["npc"], &json["issues"][0]["npc"]), (&"ada".into(), &"ada".into()));
    assert_eq!(folder.text(TOWN), before);
    folder.check("--dry-run").fails(2, "--fix");
}

#[test]
fn a_choice_is_left_to_the_user() {
    let sections = npcs(&[npc("ada", &hurry(0, 8)), npc("ben", &hurry(1, 8))]);
    let folder = Folder::with_town("choice", &sections);
    folder.check("--fix").says(1, "never-arrives for ada: it has several fixes; choose with --prefer");
    assert_eq!(folder.text(TOWN), town(&sections));
    folder.check("--fix --prefer earlier --npc ada").says(0, "fixed: 1 finding");
    folder.check("--fix --prefer later").says(0, "fixed: 1 finding");
    assert_eq!(
        folder.text(TOWN),
        town(&sections)
            .replacen("08:00", "07:49", 1)
            .replace(r#""08:20", "at": "lane/0,1""#, r#""08:31", "at": "lane/0,1""#)
    );
}

#[test]
fn a_fix_that_would_hurt_another_user_of_a_routine_is_left_and_the_rest_are_made() {
    let routine = "'routines': [{'id': 'r', 'blocks': [{'from': '00:00', 'at': '@first'}, {'from': '00:20', 'at': '@second'},
        {'from': '00:55', 'at': '@home'}]}]";
    let user = |id, row, [first, second]: [u32; 2]| {
        let bindings =
            format!("'first': 'lane/{first},{row}', 'second': 'lane/{second},{row}', 'home': 'lane/0,{row}'");
        format!("{{'id': '{id}', 'routine': 'r', 'bindings': {{{bindings}}}}}")
    };
    let cast = [
        npc("cy", &hurry(2, 0)),
        user("ada", 0, [30, 29]),
        user("ben", 1, [1, 30]),
        npc("dot", &hurry(3, 0)),
    ];
    let folder = Folder::with_town("shared", &format!("{routine}, {}", npcs(&cast)));
    folder
        .check("--fix")
        .says(1, "fixed: 2 findings in 1 file")
        .says(1, "never-arrives for ada: its fix would bring `never-arrives`: ben needs 29 minutes");
    let fixed = npcs(&cast).replace("00:20", "00:31");
    assert_eq!(folder.text(TOWN), town(&format!("{routine}, {fixed}")));
}

#[test]
fn of_two_fixes_that_want_one_seat_only_the_first_is_kept() {
    // Each sits from the start of her block. Ada's would end later, and Ben's begin earlier.
    let ada =
        "[{'from': '00:00', 'at': 'lane/30,0', 'reserve': 'exclusive'}, {'from': '00:20', 'at': 'lane/0,0'}]";
    let ben =
        "[{'from': '00:38', 'at': 'lane/30,0', 'reserve': 'exclusive'}, {'from': '00:58', 'at': 'lane/0,0'}]";
    let sections = format!("'allow': 'shared-spot', {}", npcs(&[npc("ada", ada), npc("ben", ben)]));
    let folder = Folder::with_town("seat", &sections);
    for id in ["ada", "ben"] {
        folder.check(&format!("--fix --prefer earlier --dry-run --npc {id}")).says(1, "would fix: 1 finding");
    }
    folder
        .check("--fix --prefer earlier")
        .says(1, "fixed: 1 finding")
        .says(1, "for ben: its fix would bring `overbooked`");
    assert_eq!(folder.text(TOWN), town(&sections.replace("00:20", "00:31")));
}

#[test]
fn an_npc_s_findings_are_mended_one_after_another() {
    let blocks = [8, 12, 16].map(|hour| hurry(0, hour).trim_matches(['[', ']']).to_owned()).join(", ");
    let folder = Folder::with_town("rounds", &npcs(&[npc("ada", &format!("[{blocks}]"))]));
    folder.check("--fix --prefer later").says(0, "fixed: 3 findings in 1 file");
    folder.check("--deny warnings").ok();
}

#[test]
fn a_sheet_is_not_rewritten_and_its_row_is_named() {
    let folder = Folder::with_town("sheet", "'include': ['cast.csv']");
    let sheet = "npc,from,at\nada,00:00,\"lane/30,0\"\nada,00:20,\"lane/0,0\"\n";
    folder.write("town/cast.csv", sheet);
    folder.check("--fix").says(1, "never-arrives for ada: edit row 3 of town/cast.csv in your spreadsheet");
    assert_eq!(folder.text("town/cast.csv"), sheet);
}

#[test]
fn with_mods_only_their_files_change() {
    let folder = Folder::with_town("fix-mods", &npcs(&[npc("ada", &hurry(0, 0))]));
    let manifest = format!("{{'id': 'm', {}}}", npcs(&[npc("ben", &hurry(1, 0))])).replace('\'', "\"");
    let before = folder.text(TOWN);
    folder.write("m/mod.json", &manifest);
    folder
        .check("--fix --mod m")
        .says(1, "it would change town/town.json, and with --mod only mods are changed");
    assert_eq!((folder.text(TOWN), folder.text("m/mod.json")), (before, manifest.replace("00:20", "00:31")));
}

#[test]
fn nothing_is_written_if_a_file_cannot_be_or_the_town_has_errors() {
    let folder =
        Folder::with_town("none", &format!("'include': ['z.json'], {}", npcs(&[npc("ada", &hurry(0, 0))])));
    let (before, ben) = (folder.text(TOWN), npc("ben", &hurry(1, 0)).replace('\'', "\""));
    folder.write("town/z.json", ben.replace("30,1", "99,99"));
    folder.check("--fix").fails(1, "nothing is fixed while errors keep a game from reading the town");

    folder.write("town/z.json", &ben);
    let path = folder.0.join("town/z.json");
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    let reply = folder.check("--fix");
    fs::set_permissions(&path, writable).unwrap();
    reply.fails(1, "nothing is fixed: cannot write town/z.json: it is read-only");
    assert_eq!((folder.text(TOWN), folder.text("town/z.json")), (before, ben));
    folder.check("--fix --write-baseline b.json").says(0, "fixed: 2 findings in 2 files");
    assert!(!folder.text("b.json").contains("code"));
}

#[test]
fn a_fix_keeps_to_promised_times() {
    let sections =
        format!("'promises': [{{'id': 'grid', 'times_every': 10}}], {}", npcs(&[npc("ada", &hurry(0, 0))]));
    Folder::with_town("grid", &sections).check("--fix").says(0, "start block `00:20` at 00:40");
}

#[test]
fn a_fix_that_would_break_a_promise_is_left() {
    let promise = "{'id': 'back', 'who': {'id': 'ada'}, 'at': 'lane/0,0', 'from': '00:55', 'to': '02:00'}";
    let sections = format!("'promises': [{promise}], {}", npcs(&[npc("ada", &hurry(0, 0))]));
    let folder = Folder::with_town("promise", &sections);
    folder.check("--fix").says(1, "its fix would bring `broken-promise`");
    assert_eq!(folder.text(TOWN), town(&sections));
}
