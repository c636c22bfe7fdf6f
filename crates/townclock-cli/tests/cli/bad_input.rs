use crate::support::{MILLBROOK, call, command, feed, file};

#[test]
fn a_wrong_call_names_its_cause_and_exits_with_2_in_text_and_in_json() {
    let calls: &[(&[&str], &str)] = &[
        (&["wher"], "unrecognized subcommand"),
        (&["where", MILLBROOK], "--at <MOMENT>"),
        (&["where", "no/such/town", "--at", "09:40"], "there is no town at no/such/town"),
        (&["where", "docs", "--at", "09:40"], "docs has no town.json"),
        (&["where", MILLBROOK, "myra", "--at", "09:40"], "did you mean `mira`"),
        (&["where", MILLBROOK, "--at", "noon"], "--at: `noon` is not a moment"),
        (&["where", MILLBROOK, "--at", ""], "is not a moment"),
        (&["where", MILLBROOK, "--at", "09:61"], "minutes and seconds run to 59"),
        (&["where", MILLBROOK, "--at", "99999999999 09:40"], "is not a day"),
        (&["where", MILLBROOK, "--at", "09:40", "--set", "weather"], "such as weather=rain"),
        (&["where", MILLBROOK, "--at", "09:40", "--set", "wether=rain"], "did you mean `weather`"),
        (&["where", MILLBROOK, "--at", "09:40", "--set", "weather=snow"], "one of sun, rain, storm"),
        (&["where", MILLBROOK, "--at", "09:40", "--set", "bridge_out=1"], "holds true or false"),
        (&["day", MILLBROOK, "kite"], "is not an NPC"),
        (&["day", MILLBROOK, "pip", "--day", "0"], "--day: there is no day `0`"),
        (&["day", MILLBROOK, "pip", "--diff", "rain"], "--diff: `rain` is not a day"),
        (&["day", MILLBROOK, "pip", "--diff", "2", "--diff", "3"], "two days"),
        (&["route", MILLBROOK, "town/frod", "town/ford"], "did you mean `ford`"),
        (&["route", MILLBROOK, "town/41,20", "town/ford"], "nobody can stand"),
        (&["route", MILLBROOK, "@bed", "town/ford"], "is an NPC's binding"),
        (&["run", MILLBROOK, "no-such.jsonl"], "there is no file no-such.jsonl"),
        (&["verify", MILLBROOK, "--lines", "0"], "--lines"),
        (&["verify", MILLBROOK, "script.jsonl", "--lines", "5"], "cannot be used with"),
        (&["save", "show", "no-such.save"], "there is no file"),
        (&["save", "show", "docs"], "is not a file"),
    ];
    for &(args, cause) in calls {
        let reply = call(args);
        reply.fails(2, cause);
        assert_eq!(reply.stdout, "");
        let reply = call(&[args, &["--json"]].concat());
        let (answer, error) = (reply.json(), reply.json()["error"].to_string());
        assert!(reply.code == 2 && answer["ok"] == false && error.contains(cause), "{args:?}: {reply:?}");
    }
}

#[test]
fn a_bad_town_shows_the_line_at_fault_and_exits_with_1() {
    let town = file("bad.json", "{\n  \"format\": 1,\n  \"speed\": \"fast\"\n}");
    for args in
        [&["where", &town, "--at", "09:40"][..], &["day", &town, "x"], &["run", &town], &["verify", &town]]
    {
        let reply = call(args);
        reply.fails(1, "bad.json:3:12\n  |\n3 |   \"speed\": \"fast\"\n  |            ^^^^^^ speed\n");
        assert_eq!(call(&[args, &["--json"]].concat()).json()["issues"][0]["code"], "bad-value");
    }
}

#[test]
fn a_fault_far_along_a_line_keeps_its_column() {
    let town = file("wide.json", format!(r#"{{"format": 1,{}"speed": "x"}}"#, " ".repeat(3_000)));
    call(&["where", &town, "--at", "09:40"]).fails(1, "wide.json:1:3023\n");
}

#[test]
fn control_characters_in_users_text_never_reach_the_terminal() {
    let id = r"a\u001b]0;title\u0007\u009b2J\u202e";
    let npc = |at: &str| {
        format!(
            r#"{{"format": 1, "name": "{id}", "worlds": [{{"id": "{id}", "places": ["x"]}}], "npcs": [{{"id": "n", "name": "{id}",
                "schedules": [{{"blocks": [{{"from": "06:00", "at": "{at}", "activity": "{id}"}}]}}]}}]}}"#
        )
    };
    let raw = "a\u{1b}]0;title\u{7}\u{9b}2J\u{202e}";
    let (town, broken) =
        (file("escapes.json", npc(&format!("{id}/x"))), file("raw.json", npc(&format!("{raw}/y"))));
    let (place, option) = (format!("{raw}/x"), format!("--{raw}"));
    let calls: [&[&str]; 9] = [
        &["where", &town, "--at", "09:40"],
        &["where", &town, "n", "--at", "09:40"],
        &["where", &town, "n", "--at", "09:40", "--json"],
        &["where", &town, raw, "--at", "09:40"],
        &["where", &broken, "--at", "09:40"],
        &["where", &option],
        &["day", &town, "n"],
        &["route", &town, &place, &place],
        &["run", &town],
    ];
    for args in calls {
        // With colours off, escapes would be stripped whoever had written them.
        let reply = feed(command(args).env("CLICOLOR_FORCE", "1"), format!(r#"{{"op": "{id}"}}"#));
        let shown = reply.stdout + &reply.stderr;
        assert!(shown.contains("2J"), "{args:?}: {shown:?}");
        assert!(
            !shown.contains("\u{1b}]") && !shown.contains(['\u{7}', '\u{9b}', '\u{202e}']),
            "{args:?}: {shown:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut child = command(&["verify", MILLBROOK, "--print", "--lines", "1000000"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(1), &b""[..]));
}
