//! `why`, and the fields and examples that it shares with other commands.

use crate::support::{call, file};

fn ola(name: &str, schedules: &str) -> String {
    let text = format!(
        r#"{{"format": 1, "facts": {{"rain": false}}, "worlds": [{{"id": "lane", "grid": {{"rows": [".........."]}}}}],
          "npcs": [{{"id": "ola.b", "state": {{"married": false, "code": "0"}}, "schedules": [{schedules}
            {{"id": "usual", "blocks": [{{"from": "08:00", "at": "lane/0,0"}}]}}]}}]}}"#
    );
    file(&format!("why-{name}.json"), text)
}

const WED: &str = r#"{"id": "wed", "decide": "dawn", "when": {"any": [{"self.married": true}, {"self.code": "7"}]},
  "blocks": [{"from": "08:00", "at": "lane/9,0"}]},"#;

#[test]
fn set_and_diff_take_fields() {
    let town = ola("fields", WED);
    let why = |setting| call(&["why", &town, "ola.b", "--at", "09:00", "--set", setting]);
    for setting in ["npc.ola.b.married=true", "npc.ola.b.code=7"] {
        assert_eq!(why(setting).ok().rows_with("won schedule `wed`").len(), 1);
    }
    why("npc.ola.b.maried=true").fails(2, "did you mean `married`?");
    why("npc.olla.b.married=true").fails(2, "did you mean `ola.b`?");
    why("npc.ola.b.married=3").fails(2, "married");
    let diff = call(&["day", &town, "ola.b", "--diff", "npc.ola.b.married=true", "--json"]).ok().json();
    assert_eq!([&diff["steps"][0]["place"], &diff["diff"]["steps"][0]["place"]], ["lane/0,0", "lane/9,0"]);
}

#[test]
fn why_and_where_take_an_example() {
    let (town, example) = (ola("example", WED), "{'day':3,'fields':{'ola.b':{'married':true}}}");
    let ask = |command, at| call(&[command, &town, "ola.b", "--at", at, "--example", example]);
    for at in ["09:00", "3 09:00"] {
        let reply = ask("why", at).ok();
        assert!(reply.stdout.starts_with("Day 3 ") && reply.rows_with("won schedule `wed`").len() == 1);
    }
    assert_eq!(ask("where", "09:00").ok().rows_with("schedule"), ["schedule wed"]);
    ask("why", "1 09:00").fails(2, "--at is on day 1, but the example is of day 3");
    call(&["why", &town, "ola.b", "--at", "09:00", "--example", example, "--set", "rain=true"])
        .fails(2, "cannot be used with");
}

#[test]
fn why_is_short_for_one_with_many_schedules() {
    // Only the last of them fails in just one part.
    let schedule = |year| {
        let rain = year < 60;
        format!(r#"{{"id": "y{year}", "when": {{"year": {year}, "rain": {rain}}}, "use": "usual"}},"#)
    };
    let town = ola("many", &String::from_iter((2..=60).map(schedule)));
    let why = |more: &[&str]| call(&[&["why", &town, "ola.b", "--at", "09:00"], more].concat()).ok();
    let short = why(&[]);
    assert!(short.stdout.lines().count() < 25, "{}", short.stdout);
    for text in [
        "won schedule `usual`",
        "lost schedule `y60`",
        "lost 56 more: 56 whose condition does not hold",
        "--all",
    ] {
        assert_eq!(short.rows_with(text).len(), 1, "{text} in {}", short.stdout);
    }
    assert_eq!(why(&["--all"]).rows_with("lost schedule").len(), 59);
    assert_eq!(why(&["--json"]).json()["slots"][4]["contenders"].as_array().unwrap().len(), 60);
}
