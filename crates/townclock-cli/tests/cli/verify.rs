use std::fs;

use serde_json::json;

use crate::support::{MILLBROOK, call, file, play};

#[test]
fn random_play_passes_and_can_be_printed_as_a_script() {
    let args = ["verify", MILLBROOK, "--seed", "7", "--lines", "150"];
    let verdict = call(&[&args[..], &["--json"]].concat()).ok().json();
    assert_eq!((&verdict["ok"], &verdict["lines"]), (&json!(true), &json!(150)));

    let script = call(&[&args[..], &["--print"]].concat()).ok().stdout;
    let answers = play(script + r#"{"op": "get"}"#).ok().answers();
    assert_eq!(answers[150]["time"], verdict["time"]);
}

#[test]
fn a_script_whose_expectation_fails_fails() {
    let script =
        file("wrong.jsonl", "\n{\"op\": \"where\", \"id\": \"pip\", \"expect\": {\"world\": \"mine\"}}");
    call(&["verify", MILLBROOK, &script]).fails(1, "wrong.jsonl:2: error: expected `world` to be \"mine\"");
    let reply = call(&["verify", MILLBROOK, &script, "--json"]);
    assert_eq!(
        (reply.code, &reply.json()["line"], &reply.json()["way"]),
        (1, &json!(2), &json!("as written"))
    );
}

#[test]
fn a_script_that_saves_leaves_the_user_s_file_alone() {
    let path = file("precious.save", "precious");
    let lines = [
        json!({"op": "advance", "to": "1 09:00"}),
        json!({"op": "save", "path": path}),
        json!({"op": "advance", "to": "1 12:00"}),
        json!({"op": "load", "path": path}),
        json!({"op": "get", "expect": {"time": "1 09:00"}}),
    ];
    call(&["verify", MILLBROOK, &file("saving.jsonl", lines.map(|line| line.to_string()).join("\n"))]).ok();
    assert_eq!(fs::read_to_string(path).unwrap(), "precious");
}

#[test]
fn a_script_with_no_lines_verifies_nothing() {
    call(&["verify", MILLBROOK, &file("blank.jsonl", "// To do\n")]).fails(1, "nothing was verified");
}
