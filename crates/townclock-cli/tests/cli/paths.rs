//! Towns and saves as Windows writes and names them. Each gives what a plain one gives, on every system.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{MILLBROOK, ROOT, call, command, feed, scratch};

const DAY: &str = "{\"op\": \"jump\", \"to\": \"2 10:00\"}\n{\"op\": \"hash\"}\n";

fn hash_of(town: &str, script: &str) -> Value {
    feed(&mut command(&["run", town]), script).ok().answers().pop().unwrap()["hash"].clone()
}

fn copy_with(from: &Path, to: &Path, edit: &impl Fn(String) -> String) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_with(&entry.path(), &to.join(entry.file_name()), edit),
            false => fs::write(to.join(entry.file_name()), edit(fs::read_to_string(entry.path()).unwrap()))
                .unwrap(),
        }
    }
}

fn millbrook_with(name: &str, edit: impl Fn(String) -> String) -> String {
    let folder = scratch(name);
    copy_with(&Path::new(ROOT).join(MILLBROOK), folder.as_ref(), &edit);
    folder
}

#[test]
fn a_town_and_a_script_with_crlf_give_the_same_hash() {
    let town = millbrook_with("crlf", |text| text.replace('\n', "\r\n"));
    assert_eq!(hash_of(&town, &DAY.replace('\n', "\r\n")), hash_of(MILLBROOK, DAY));
}

#[test]
fn includes_with_backslashes_and_other_letter_case_give_the_same_hash() {
    let town = millbrook_with("letter-case", |text| {
        text.replace("\"npcs/*.json\"", r#""NPCs\\*.JSON""#)
            .replace("\"doors.json\"", r#""worlds\\..\\Doors.json""#)
    });
    assert!(fs::read_to_string(format!("{town}/town.json")).unwrap().contains("Doors.json"));
    assert_eq!(hash_of(&town, DAY), hash_of(MILLBROOK, DAY));
}

#[test]
fn saving_over_a_file_keeps_the_one_before_and_leaves_no_other() {
    let path = scratch("saved over é.save");
    _ = fs::remove_file(format!("{path}.bak"));
    let save_at = |moment: &str| {
        let save =
            serde_json::json!({"op": "save", "path": path.replace('/', std::path::MAIN_SEPARATOR_STR)});
        feed(
            &mut command(&["run", MILLBROOK]),
            format!("{{\"op\": \"jump\", \"to\": \"{moment}\"}}\n{save}\n"),
        )
        .ok();
        fs::read(&path).unwrap()
    };
    let saves = ["1 09:00", "1 10:00", "1 11:00"].map(save_at);
    assert_ne!(saves[1], saves[2]);
    assert_eq!(fs::read(format!("{path}.bak")).unwrap(), saves[1]);
    let beside =
        fs::read_dir(Path::new(&path).parent().unwrap()).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(beside.filter(|name| name.to_string_lossy().contains("saved over")).count(), 2);
    call(&["save", "show", &path]).ok();
}

#[test]
#[cfg(windows)]
fn a_town_opens_by_each_kind_of_windows_path() {
    let verbatim = fs::canonicalize(Path::new(ROOT).join(MILLBROOK)).unwrap().to_str().unwrap().to_owned();
    let drive = verbatim.strip_prefix(r"\\?\").unwrap().to_owned();
    assert_eq!(&drive[1..3], r":\");
    let right = hash_of(MILLBROOK, DAY);
    for path in [
        r".\examples\millbrook\".into(),
        r"docs\..\examples/millbrook\town.json".into(),
        format!("{}examples\\millbrook", &drive[..2]),
        drive.to_uppercase(),
        drive.replace('\\', "/"),
        drive,
        verbatim,
    ] {
        assert_eq!(hash_of(&path, DAY), right, "{path}");
    }
}

#[test]
#[cfg(windows)]
fn an_include_may_begin_with_a_drive_letter() {
    let doors = std::path::absolute(Path::new(ROOT).join(MILLBROOK).join("doors.json")).unwrap();
    let doors = serde_json::to_string(&doors).unwrap();
    let town = millbrook_with("drive-letter", |text| text.replace("\"doors.json\"", &doors));
    fs::remove_file(format!("{town}/doors.json")).unwrap();
    assert_eq!(hash_of(&town, DAY), hash_of(MILLBROOK, DAY));
}
