use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{MILLBROOK, call, command, file, play};

const SCRIPT: &str =
    "{\"op\": \"create\", \"id\": \"Zoë\"}\n\n// A note\n{\"op\": \"where\", \"id\": \"Zoë\"}\n";

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut child = command(&["run", MILLBROOK]).spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    for ending in ["\n", "\r\n", "\r"] {
        write!(stdin, r#"{{"op": "hash"}}{ending}"#).unwrap();
        assert!(answers.recv_timeout(Duration::from_secs(60)).unwrap().contains("hash"));
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_failure_names_its_line_and_the_script_goes_on() {
    let script = "// A note\n{\"op\": \"wait\"}\n{\"op\": \"get\", \"expect\": {\"time\": \"2 00:00\"}}\n{\"op\": \"hash\"}";
    let path = file("failing.jsonl", script);
    let reply = call(&["run", MILLBROOK, &path]);
    reply.fails(1, &format!("{path}:2: error: unknown op `wait`"));
    reply.fails(1, &format!("{path}:3: error: expected `time` to be \"2 00:00\", but it is \"1 00:00\""));
    reply.fails(1, "2 of 3 lines failed");
    assert_eq!(
        reply.answers().iter().map(|answer| answer["ok"] == true).collect::<Vec<_>>(),
        [false, true, true]
    );
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let windows = format!("\u{feff}{}", SCRIPT.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();

    let wanted = play(SCRIPT).ok();
    assert_eq!(wanted.answers()[1]["id"], "Zoë");
    for bytes in [windows.into_bytes(), utf16] {
        assert_eq!(play(bytes).ok().stdout, wanted.stdout);
    }
    let latin: Vec<u8> = SCRIPT.chars().map(|letter| letter as u8).collect();
    let answers = play(latin).answers();
    assert!(
        answers[1]["error"].as_str().unwrap().starts_with("this text is not UTF-8; save it as"),
        "{answers:?}"
    );
}

#[test]
fn rubbish_and_huge_lines_are_refused_one_by_one() {
    let (deep, long) = ("[".repeat(1 << 20), format!(r#"{{"op": "{}"}}"#, "x".repeat(4 << 20)));
    let reply =
        play([b"{\xff\xc3(\x00\x1b", deep.as_bytes(), long.as_bytes(), br#"{"op": "hash"}"#].join(&b'\n'));
    assert_eq!(reply.code, 1);
    assert!(reply.stderr.ends_with("3 of 4 lines failed\n"));
    assert_eq!(reply.answers()[3]["ok"], true);
}

#[test]
fn an_empty_file_does_not_pass_as_a_test() {
    call(&["run", MILLBROOK, &file("empty.jsonl", "")]).fails(1, "has no lines to play");
}
