//! `--baseline` and `--write-baseline`.

use serde_json::json;

use crate::folder::{Folder, hurry, npc, npcs, town};

const GAP: &str = "[{'from': '08:00', 'to': '20:00', 'at': 'lane/0,9'}]";

/// Ada has an error and Ben a warning, and `b.json` accepts both.
fn accepted(name: &str) -> Folder {
    let folder = Folder::with_town(name, &npcs(&[npc("ada", &hurry(0, 8)), npc("ben", GAP)]));
    folder.check("--write-baseline b.json").says(0, "wrote: b.json\n");
    folder
}

#[test]
fn only_what_is_new_counts_and_what_has_gone_is_listed() {
    let folder = accepted("new");
    folder.check("").says(1, "1 error and 1 warning");
    folder.check("--baseline b.json --deny warnings").says(0, "the baseline accepts 2 more");

    folder.write("town/town.json", town(&npcs(&[npc("cy", &hurry(1, 8)), npc("ada", &hurry(0, 8))])));
    let reply = folder.check("--baseline b.json");
    reply.says(1, "cy needs 30 minutes").says(1, "\n  gap: ben's `day`\n");
    assert!(!reply.stdout.contains("ada"));
    let json = folder.check("--baseline b.json --json").json();
    assert_eq!(json["issues"].as_array().unwrap().len(), 1);
    assert_eq!(
        json["baseline"],
        json!({"accepted": 1,
            "new": [{"code": "never-arrives", "npc": "cy", "path": ["day", "08:00"], "place": "lane/30,1"}],
            "gone": [{"code": "gap", "npc": "ben", "path": ["day"], "place": "lane/0,9"}]})
    );
    let narrowed = folder.check("--baseline b.json --npc ada");
    assert!(!narrowed.says(0, "accepts 1 more; the filters leave out 1 more").stdout.contains("gone"));
}

#[test]
fn a_finding_that_spreads_says_to_whom() {
    let cast = |ids: &[&str]| {
        let users = Vec::from_iter(ids.iter().map(|id| format!("{{'id': '{id}', 'routine': 'rush'}}")));
        format!(
            "'allow': 'shared-spot', 'routines': [{{'id': 'rush', 'blocks': {}}}], {}",
            hurry(0, 8),
            npcs(&users)
        )
    };
    let folder = Folder::with_town("spread", &cast(&["ada"]));
    folder.check("--write-baseline b.json").ok();
    folder.write("town/town.json", town(&cast(&["ada", "ben"])));
    folder
        .check("--baseline b.json")
        .says(1, "new: the baseline accepts this, but not for ben's `rush/08:00`\n");
    folder.check("--baseline b.json --npc ada").says(0, "the filters leave out 1 more");
}

#[test]
fn the_file_is_the_same_from_any_folder_and_with_any_options_or_line_ends() {
    let folder = accepted("same");
    let wanted = folder.text("b.json");
    folder.write(
        "town/town.json",
        format!("\u{feff}// Ours\n{}", folder.text("town/town.json")).replace('\n', "\r\n"),
    );
    folder.call_in("town", "check . --write-baseline ../b.json --deny warnings").ok();
    assert_eq!(folder.text("b.json"), wanted);

    let saved = format!("\u{feff}// To mend\n{wanted}").replace('\n', "\r\n");
    folder.write("b.json", Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes)));
    folder.call_in("town", "check town.json --baseline ../b.json").says(0, "accepts 2 more");
    folder.check("--write-baseline b.json").ok();
    assert_eq!(folder.text("b.json"), wanted);
}

#[test]
fn what_keeps_a_game_from_reading_the_town_is_never_accepted_or_filtered_out() {
    let folder = accepted("refused");
    let lost = npc("cy", "[{'from': '08:00', 'at': 'lane/99,99'}]");
    let entry = r#"{"code": "off-walkable", "npc": "cy", "path": ["day", "08:00", "at"]},"#;
    let written = folder.text("b.json").replacen("[\n", &format!("[\n{entry}"), 1);
    folder.write("b.json", &written);
    for text in [town(&npcs(&[lost])), "{".into()] {
        folder.write("town/town.json", text);
        let reply = folder.check("--baseline b.json --code late --npc ada");
        assert!(!reply.says(1, "failed: 1 error").stdout.contains("gone"));
        folder.check("--write-baseline b.json").fails(1, "no baseline is written while errors keep a game");
        assert_eq!(folder.text("b.json"), written);
    }
}

#[test]
fn one_written_with_mods_serves_without_them() {
    let folder = accepted("mods");
    folder.write(
        "m/mod.json",
        format!("{{'id': 'm', {}}}", npcs(&[npc("cy", &hurry(1, 8))])).replace('\'', "\""),
    );
    folder.check("--baseline b.json --mod m").says(1, "cy needs");
    folder.check("--write-baseline b.json --mod m").says(0, "accepts 3 more");
    assert!(!folder.check("--baseline b.json").says(0, "accepts 2 more").stdout.contains("gone"));
    folder.write("m/mod.json", r#"{"id": "m"}"#);
    folder.check("--baseline b.json --mod m").says(0, "  never-arrives: cy's `day/08:00`");
}

#[test]
fn slips_are_named_and_cost_no_file() {
    let folder = accepted("slips");
    let town = folder.text("town/town.json");
    folder
        .check("--write-baseline town/town.json")
        .fails(2, "town/town.json is not a baseline, so it is not replaced");
    assert_eq!(folder.text("town/town.json"), town);
    folder.check("--baseline town/town.json").fails(1, "town/town.json:1:1: this is not a baseline");
    folder.check("--baseline none.json").fails(2, "there is no file none.json; --write-baseline makes one");
    folder.check("--baseline town").fails(1, "it is not a file");
    folder.check("--write-baseline none/b.json").fails(1, "cannot write none/b.json");
    for other in ["--npc ada", "--code gap", "--watch", "--baseline b.json", "--fix --dry-run"] {
        folder.check(&format!("--write-baseline b.json {other}")).fails(2, "cannot be used with");
    }
    folder.write("b.json", folder.text("b.json").replacen('\n', "\n<<<<<<< HEAD\n", 1));
    folder.check("--baseline b.json").fails(1, "b.json:2:1: ");
    folder.check("--write-baseline b.json").ok();
}
