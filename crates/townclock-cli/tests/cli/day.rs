use crate::support::{MILLBROOK, call, file};

#[test]
fn steps_follow_each_other_from_dawn_to_the_rollover() {
    let day = call(&["day", MILLBROOK, "odile", "--day", "summer 3", "--json"]).ok().json();
    assert_eq!(day["date"], "Wed, summer 3, year 1");
    let steps = day["steps"].as_array().unwrap();
    assert_eq!(steps[0]["start"], "31 00:00");
    assert_eq!(steps[steps.len() - 1]["end"], "32 00:00");
    assert!(
        steps.windows(2).all(|pair| pair[0]["end"] == pair[1]["start"] && pair[0]["to"] == pair[1]["from"])
    );
}

#[test]
fn wandering_is_one_row_unless_all_steps_are_asked_for() {
    assert_eq!(call(&["day", MILLBROOK, "pip"]).ok().rows_with("roaming play town/beach").len(), 1);
    assert!(call(&["day", MILLBROOK, "pip", "--all-steps"]).ok().rows_with("child/afternoon").len() > 20);
}

#[test]
fn a_beat_that_the_clock_fires_is_part_of_the_day() {
    let reply = call(&["day", MILLBROOK, "odile", "--set", "weather=storm"]).ok();
    assert_eq!(reply.rows_with("performing survey_damage").len(), 1);
    assert_eq!(reply.rows_with(">sssss>").len(), 1);
}

#[test]
fn a_diff_takes_a_day_and_facts() {
    let winter = call(&["day", MILLBROOK, "anselm", "--diff", "85"]).ok();
    assert!(winter.rows_with("performing fish")[0].starts_with('-'));
    assert!(winter.rows_with("performing mend_nets")[0].starts_with('+'));

    let both =
        call(&["day", MILLBROOK, "hester", "--diff", "2", "--diff", "weather=rain", "--json"]).ok().json();
    assert_eq!((both["day"].as_u64(), both["diff"]["day"].as_u64()), (Some(1), Some(2)));
    assert!(both["diff"].to_string().contains("milling") && !both["steps"].to_string().contains("milling"));

    let same = call(&["day", MILLBROOK, "jory", "--diff", "weather=rain"]).ok();
    assert!(same.stdout.ends_with("The two days are the same.\n"));
}

#[test]
fn the_bar_begins_when_the_day_does_and_marks_gaps_and_blockages() {
    let town = file(
        "late-dawn.json",
        r#"{"format": 1, "calendar": {"day_start": "06:00"}, "worlds": [{"id": "a", "places": ["x"]}, {"id": "b", "places": ["y"]}],
            "npcs": [{"id": "n", "schedules": [{"source": "work", "blocks": [
              {"from": "06:00", "to": "07:00", "at": "a/x"}, {"from": "08:00", "to": "09:00", "at": "b/y"}]}]}]}"#,
    );
    let reply = call(&["day", &town, "n"]).ok();
    assert!(reply.rows_with("|")[0].starts_with("|06:00 |09:00"));
    assert_eq!(reply.rows_with("www"), [format!("www...!!!{}", ".".repeat(63))]);
    assert_eq!(reply.rows_with("21h"), ["09:00 06:00 21h idle"]);
}
