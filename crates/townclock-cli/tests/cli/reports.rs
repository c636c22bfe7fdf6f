//! The summary, the filters, and the formats of `check`.

use serde_json::{Value, json};

use crate::folder::{Folder, hurry, npc, npcs};

/// Each of 18 NPCs has a gap. The last two also have an error, and the very last has two.
fn large(name: &str) -> Folder {
    let cast = (0..18_usize).map(|row| {
        let errands = [8, 12].into_iter().take(row.saturating_sub(15));
        let blocks =
            String::from_iter(errands.map(|hour| format!("{}, ", hurry(row, hour).trim_matches(['[', ']']))));
        npc(
            &format!("n{row}"),
            &format!("[{blocks}{{'from': '20:00', 'to': '22:00', 'at': 'lane/0,{row}'}}]"),
        )
    });
    Folder::with_town(name, &npcs(&Vec::from_iter(cast)))
}

#[test]
fn a_long_report_is_the_worst_findings_and_a_summary() {
    let folder = large("long");
    let reply = folder.check("");
    reply.says(1, "shown: the worst 5 of 21 findings").says(1, "and 8 more NPCs, whom --summary lists");
    let heads = reply.stdout.lines().filter_map(|line| line.split_once("]: ")).map(|(head, _)| head);
    let [error, warning] = ["error[never-arrives", "warning[gap"];
    assert_eq!(Vec::from_iter(heads), [error, error, error, warning, warning]);
    assert_eq!(
        reply.rows_with(" A "),
        [
            "never-arrives 3 0 2 A block ends before the walk to it does",
            "gap 0 18 18 A schedule leaves minutes uncovered"
        ]
    );
    assert_eq!(
        reply.rows_with("never-arrives, gap"),
        ["n17 2 1 never-arrives, gap", "n16 1 1 never-arrives, gap"]
    );
    assert!(reply.stdout.lines().count() < 70, "{}", reply.stdout);

    assert_eq!(folder.check("--all").rows_with("-->").len(), 21);
    assert_eq!(folder.check("--format short").stdout.lines().count(), 22);
    let summary = folder.check("--summary");
    assert_eq!((summary.rows_with("-->").len(), summary.rows_with(" 0 1 gap").len()), (0, 16));
}

#[test]
fn the_json_has_every_finding_and_the_summary() {
    let folder = large("json");
    let json = folder.check("--json").json();
    assert_eq!(Vec::from_iter(json.as_object().unwrap().keys())[..2], ["issues", "schedules"]);
    assert_eq!(
        (json["issues"].as_array().unwrap().len(), json["schedules"].as_array().unwrap().len()),
        (21, 18)
    );
    let summary = &json["summary"];
    assert_eq!(
        summary["by_code"][0],
        json!({"code": "never-arrives", "errors": 3, "warnings": 0, "npcs": ["n16", "n17"]})
    );
    assert_eq!(
        summary["by_npc"][0],
        json!({"npc": "n17", "errors": 2, "warnings": 1, "codes": ["gap", "never-arrives"]})
    );
    assert_eq!(folder.check("--format json").json(), json);
    assert_eq!(folder.check("--format json --code nope").json()["ok"], false);
}

#[test]
fn filters_decide_what_is_shown_and_what_fails() {
    let folder = large("filters");
    folder.check("--code gap").says(0, "0 errors and 18 warnings").says(0, "the filters leave out 3 more");
    folder.check("--npc n1,n16").says(1, "1 error and 2 warnings in 2 schedules");
    folder.check("--npc n17 --code gap --deny gap").says(1, "1 error and 0 warnings");
    assert_eq!(folder.check("--npc n1 --json").json()["filtered_out"], 20);
    folder
        .check("--code never-arives")
        .fails(2, "--code: unknown code `never-arives`; did you mean `never-arrives`?");
    folder.check("--npc nobody").fails(2, "--npc: unknown NPC `nobody`");
    folder.check("--json --format sarif").says(2, "give --json or --format, not both");
}

/// A warning and then an error, with letters that each format must escape.
fn awkward(name: &str) -> Folder {
    let folder = Folder::with_town(name, "'include': ['a, 100% é.json']");
    let ada =
        npc("ada", &hurry(0, 8)).replace("{'id': 'ada',", "{'id': 'ada', 'name': 'A%0A::{0}\\n', '😀': 1,\n");
    folder.write("town/a, 100% é.json", ada.replace('\'', "\""));
    folder
}

#[test]
fn annotations_are_escaped_and_their_paths_start_at_the_repository() {
    let reply = awkward("github").call_in("town", "check . --format github");
    let [error, warning, verdict] = Vec::from_iter(reply.stdout.lines())[..] else {
        panic!("{}", reply.stdout)
    };
    let start = "::error file=town/a%2C 100%25 é.json,line=2,endLine=2,col=41,endColumn=77,title=townclock never-arrives::";
    assert!(error.starts_with(&format!("{start}A%250A::{{0}}%0A needs 30 minutes")), "{error}");
    assert!(
        error.contains("%0Ahelp: leave by ") && error.contains("%0Asee it: townclock day . ada "),
        "{error}"
    );
    assert!(warning.starts_with("::warning file=") && warning.contains(",col=38,endColumn=41,"), "{warning}");
    assert!(reply.code == 1 && verdict.starts_with("failed: 1 error and 1 warning"));
}

/// Checks what GitHub's code scanning requires, and returns the results.
fn sarif_results(log: &Value) -> &[Value] {
    let is_filled = |text: &Value| text.as_str().is_some_and(|text| (1..=1024).contains(&text.len()));
    let driver = &log["runs"][0]["tool"]["driver"];
    assert!(is_filled(&log["$schema"]) && log["version"] == "2.1.0" && is_filled(&driver["name"]));
    for rule in driver["rules"].as_array().unwrap() {
        assert!(
            ["shortDescription", "fullDescription", "help"].iter().all(|key| is_filled(&rule[key]["text"]))
        );
    }
    let results = log["runs"][0]["results"].as_array().unwrap();
    for result in results {
        assert_eq!(driver["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
        let place = &result["locations"][0]["physicalLocation"];
        assert!(is_filled(&result["message"]["text"]) && is_filled(&place["artifactLocation"]["uri"]));
        assert!(
            ["startLine", "startColumn", "endLine", "endColumn"]
                .iter()
                .all(|key| place["region"][key].as_u64() > Some(0))
        );
    }
    results
}

#[test]
fn a_sarif_log_has_places_fixes_and_fingerprints() {
    let folder = awkward("sarif");
    let reply = folder.call_in("town", "check . --format sarif");
    reply.fails(1, "failed: 1 error and 1 warning");
    let log = reply.json();
    let [warning, error] = sarif_results(&log) else { panic!("{log}") };
    assert_eq!((&warning["level"], &error["level"]), (&json!("warning"), &json!("error")));
    assert_eq!(
        warning["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "town/a%2C%20100%25%20%C3%A9.json", "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": 1, "startColumn": 38, "endLine": 1, "endColumn": 41}})
    );
    assert!(error["message"]["text"].as_str().unwrap().starts_with("A%0A::{{0}}\n needs"));
    assert_eq!(error["partialFingerprints"], json!({"townclock/v1": "never-arrives: ada's `day/08:00`"}));
    assert_eq!(
        error["fixes"][0]["artifactChanges"][0]["replacements"],
        json!([{"deletedRegion": {"startLine": 2, "startColumn": 50, "endLine": 2, "endColumn": 57},
            "insertedContent": {"text": "\"07:49\""}}])
    );

    let accepted = folder.check("--format sarif --write-baseline b.json");
    assert!(accepted.code == 0 && sarif_results(&accepted.json()).is_empty());
    let outside = large("sarif-outside").call_in("", "check ../check-sarif/town --format sarif").json();
    let uri = &sarif_results(&outside)[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert!(uri.as_str().unwrap().starts_with("file:///"), "{uri}");
    folder.write("town/town.json", [0xff, 0]);
    assert_eq!(sarif_results(&folder.check("--format sarif").json())[0]["ruleId"], "encoding");
}
