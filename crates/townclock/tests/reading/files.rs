//! Includes, and towns on disk.

use std::collections::BTreeMap;

use townclock::Content;

fn codes(files: &[(&str, &str)]) -> Vec<(&'static str, String)> {
    let result = Content::read(&BTreeMap::from_iter(files.iter().copied()), files[0].0);
    let issues = result.map_or_else(|issues| issues.to_vec(), |content| content.warnings().to_vec());
    issues.into_iter().map(|issue| (issue.code, issue.file)).collect()
}

#[test]
fn a_file_is_included_once_however_it_is_named() {
    let files = [
        ("res://t/town.json", r#"{"format": 1, "include": ["*.json", "./a.json", "more\\b.json"]}"#),
        (
            "res://t/a.json",
            r#"{"include": ["more/*.json"], "npcs": [{"id": "a", "bindings": {"home": "b/cot"}}]}"#,
        ),
        (
            "res://t/more/b.json",
            r#"[{"id": "b", "places": ["cot"]}, {"include": ["../a.json", "../town.json"]}]"#,
        ),
    ];
    assert_eq!(codes(&files), []);
}

#[test]
fn a_path_in_other_letter_case_finds_its_file_as_it_does_on_windows() {
    let mut files = BTreeMap::from([
        ("t/town.json", r#"{"format": 1, "include": ["Maps\\Inn.JSON", "HUTS/*.json"]}"#),
        ("t/maps/inn.json", r#"{"id": "inn", "places": ["bar"]}"#),
        ("t/huts/hut.json", r#"{"id": "hut", "places": ["cot"]}"#),
    ]);
    let content = Content::read(&files, "t/town.json").unwrap();
    assert_eq!(Vec::from_iter(content.worlds()), ["inn", "hut"]);
    assert_eq!(Vec::from_iter(content.files()), ["t/town.json", "t/maps/inn.json", "t/huts/hut.json"]);

    // Of two that differ only in case, neither is guessed.
    files.insert("t/maps/INN.json", r#"{"id": "other", "places": ["bar"]}"#);
    assert_eq!(Content::read(&files, "t/town.json").unwrap_err()[0].code, "unreadable");
}

#[test]
fn a_lost_file_does_not_make_its_names_unknown() {
    let town = (
        "town.json",
        r#"{"format": 1, "include": ["hut.json"], "entities": [{"id": "cup", "at": "hut/cot"}]}"#,
    );
    assert_eq!(codes(&[town, ("hut.json", r#"{"id": "hut", "places": ["cot"]}"#)]), []);
    assert_eq!(
        codes(&[town, ("hut.json", r#"{"id": "hut", "places": ["cot"}"#)]),
        [("syntax", "hut.json".into())]
    );
    assert_eq!(codes(&[town, ("hut.json", r#"{"id": "hut"}"#)]), [("bad-value", "hut.json".into())]);
    assert_eq!(codes(&[town]), [("unreadable", "town.json".into())]);
}

#[test]
#[cfg(feature = "fs")]
fn a_town_opens_by_its_folder_or_by_its_file() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reading/town");
    for path in [folder.join("town.json"), folder.clone()] {
        let content = Content::open(path).unwrap();
        assert_eq!((content.name(), content.warnings()), ("Sampler", &[][..]));
    }
    let issues = Content::open(folder.join("maps")).unwrap_err();
    assert_eq!((issues.len(), issues[0].code, issues[0].line), (1, "unreadable", 0));
    assert!(issues[0].file.ends_with("maps/town.json"), "{issues}");
}

#[test]
#[cfg(all(unix, feature = "fs"))]
fn a_path_out_of_a_linked_town_leads_to_the_neighbours_of_its_target_first() {
    let root = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("linked-town");
    _ = std::fs::remove_dir_all(&root);
    for (path, text) in [
        ("game/town/town.json", r#"{"format": 1, "include": ["../worlds/*.json", "../mods.json"]}"#),
        ("game/worlds/hut.json", r#"{"include": "../inn.json", "worlds": [{"id": "hut"}]}"#),
        ("game/inn.json", r#"{"worlds": [{"id": "inn"}]}"#),
        ("desk/worlds/other.json", r#"{"worlds": [{"id": "other"}]}"#),
        ("desk/mods.json", r#"{"worlds": [{"id": "barn"}]}"#),
    ] {
        std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        std::fs::write(root.join(path), text).unwrap();
    }
    std::os::unix::fs::symlink(root.join("game/town"), root.join("desk/town")).unwrap();
    assert!(Content::open(root.join("desk/town")).unwrap().worlds().eq(["hut", "inn", "barn"]));
}

#[test]
fn a_fact_goes_exactly_as_far_as_its_limit() {
    let town = |number| Content::from_json(&format!(r#"{{"format": 1, "facts": {{"gold": {number}}}}}"#));
    for number in ["9000000000000.000001", "-9000000000001"] {
        assert_eq!(town(number).unwrap_err()[0].code, "limit");
    }
    let mut town = townclock::Town::new(town("-9000000000000").unwrap()).unwrap();
    town.set_fact("gold", 9_000_000_000_000_i64).unwrap();
    assert!(town.set_fact("gold", 9_000_000_000_001_i64).is_err() && town.set_fact("gold", 9.1e12).is_err());
}
