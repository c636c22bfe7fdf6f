use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use townclock::{Content, Hold, Observer, Town};

use crate::support::{MILLBROOK, ROOT, call, command, file, play, scratch};

/// Each leaves Bram in a state that a save could lose, and expects that it has.
const AWKWARD_INSTANTS: [(&str, &str); 4] = [
    (
        "mid-walk",
        r#"{"op": "advance", "to": "1 07:30:07.123"}
           {"op": "where", "id": "bram", "expect": {"state": "walking", "world": "town"}}"#,
    ),
    (
        "mid-portal",
        r#"{"op": "advance", "to": "1 08:00"}
           {"op": "resync", "npc": "bram", "at": "town/40,20"}
           {"op": "advance", "to": "1 08:00:20"}
           {"op": "where", "id": "bram", "expect": {"state": "walking", "position": [40, 20]}}"#,
    ),
    (
        "interrupted",
        r#"{"op": "advance", "to": "1 07:30:07"}
           {"op": "interrupt", "npc": "bram", "hold": "talk"}
           {"op": "advance", "to": "2 07:35"}
           {"op": "where", "id": "bram", "expect": {"state": "interrupted", "world": "town"}}"#,
    ),
    (
        "locked-behind",
        r#"{"op": "advance", "to": "1 07:45"}
           {"op": "set", "values": {"bridge_out": true}}
           {"op": "advance", "to": "1 07:46"}
           {"op": "where", "id": "bram", "expect": {"state": "walking", "position": [54.4876, 8]}}"#,
    ),
];

fn with_path(op: &str, path: &str) -> String {
    json!({"op": op, "path": path}).to_string()
}

#[test]
fn another_process_goes_on_from_a_save_byte_for_byte() {
    for (name, before) in AWKWARD_INSTANTS {
        let day = if name == "interrupted" { 2 } else { 1 };
        let mut after = Vec::new();
        for (days, time) in [(0, "08:00:30"), (0, "08:05"), (0, "17:20"), (1, "00:00"), (3, "19:30")] {
            after.push(json!({"op": "advance", "to": format!("{} {time}", day + days)}));
            after.extend([json!({"op": "where", "id": "bram"}), json!({"op": "save"})]);
        }
        if name == "interrupted" {
            after.insert(3, json!({"op": "release", "npc": "bram", "hold": "talk"}));
        }
        let (count, path) = (after.len(), scratch(&format!("{name}.save")));
        let after = after.iter().map(Value::to_string).collect::<Vec<_>>().join("\n");

        let unbroken = play([before, &with_path("save", &path), &after].join("\n")).ok().answers();
        let resumed = play([with_path("load", &path), after].join("\n")).ok().answers();
        assert!(resumed[count]["data"].as_str().unwrap().len() > 1_000);
        assert!(unbroken[unbroken.len() - count..] == resumed[1..], "{name}");
    }
}

#[test]
fn a_process_that_is_killed_while_saving_leaves_a_whole_save() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("killed");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).unwrap();
    let path = scratch("killed/slot.save");
    let script = file("killed/saving.jsonl", format!("{}\n", with_path("save", &path)).repeat(20_000));
    for round in 0..25 {
        let mut child = command(&["run", MILLBROOK, &script]).spawn().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(answers.nth(1).unwrap().unwrap().starts_with(r#"{"ok":true"#));
        std::thread::sleep(Duration::from_micros(170 * round));
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success(), "it ended before it was killed");
        for path in [path.clone(), format!("{path}.bak")] {
            townclock::tools::show_save(&fs::read(path).unwrap()).unwrap();
        }
    }
    play(with_path("load", &path)).ok();
}

#[test]
fn show_prints_a_save_and_refuses_a_damaged_one() {
    let path = scratch("shown.save");
    play([r#"{"op": "advance", "to": "1 00:01"}"#, &with_path("save", &path)].join("\n")).ok();
    let shown = call(&["save", "show", &path]).ok().json();
    assert_eq!((&shown["format"], &shown["now"]), (&json!(3), &json!(60_000)));

    let bytes = fs::read(&path).unwrap();
    call(&["save", "show", &file("cut.save", &bytes[..bytes.len() - 1])])
        .fails(1, "cut.save: the save is damaged");
}

#[test]
fn a_recording_replays_and_fails_if_a_line_is_lost() {
    let mut town = Town::new(Content::open(Path::new(ROOT).join(MILLBROOK)).unwrap()).unwrap();
    town.jump(town.calendar().parse_moment("3 07:20").unwrap()).unwrap();
    town.start_recording();
    for frame in 0..2_000 {
        town.advance(town.now().plus_millis(1_667)).unwrap();
        match frame {
            100 => town.observe("player", Observer::of("town").within([30.0, 20.0, 0.0], 9.5)).unwrap(),
            400 => town.interrupt("bram", &Hold::named("talk")).unwrap(),
            700 => town.release_at("bram", "talk", ("town", [30.25, 20.0])).unwrap(),
            750 => town.set_fact("bridge_out", true).unwrap(),
            900 => town.place("kite", ("town", [3.125, 4.5])).unwrap(),
            _ => {}
        }
    }
    let recording = town.stop_recording().unwrap();
    assert_eq!(play(&recording).ok().answers().pop().unwrap()["hash"], format!("{:016x}", town.hash()));
    call(&["verify", MILLBROOK, &file("recording.jsonl", &recording)]).ok();

    let without_kite: Vec<_> = recording.lines().filter(|line| !line.contains("kite")).collect();
    play(without_kite.join("\n")).fails(1, "expected `hash` to be");
}

#[cfg(unix)]
#[test]
fn a_save_that_finds_no_room_leaves_the_save_and_its_backup_as_they_were() {
    let (path, backup) = (scratch("full-disk.sav"), scratch("full-disk.sav.bak"));
    let save = with_path("save", &path);
    play(format!("{save}\n{}\n{save}", json!({"op": "advance", "to": "1 09:00"}))).ok();
    let both = || [&path, &backup].map(|path| fs::read(path).unwrap());
    let before = both();

    // Past this limit on a file's size, a write fails as it does on a full disk.
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 1; exec "$@""#, "sh", env!("CARGO_BIN_EXE_townclock")]);
    let script = file("full-disk.jsonl", save);
    let output = shell.args(["run", MILLBROOK, &script]).current_dir(ROOT).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("full-disk.sav"), "{output:?}");
    assert!(both() == before && before[0] != before[1]);
    let names =
        fs::read_dir(Path::new(&path).parent().unwrap()).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name.to_string_lossy().contains("full-disk.sav")).count(), 2);
}
