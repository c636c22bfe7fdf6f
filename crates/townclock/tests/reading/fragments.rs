//! Schedules that are put together from routines and blocks of their own.

use townclock::{EventKind, Moment};

use crate::spoil::{Folder, stays};

fn inn(schedule: &str) -> Folder {
    let town = format!(
        r#"{{"format": 1, "worlds": [{{"id": "a", "places": ["bed", "bar", "desk", "park"]}}],
      "routines": [
        {{"id": "work", "blocks": [{{"id": "work", "from": "08:00", "to": "17:00", "at": "a/desk", "on_arrive": {{"call": {{"group": "pay", "method": "day", "once": true}}}}}}]}},
        {{"id": "rest", "blocks": [{{"from": "15:00", "to": "21:00", "at": "a/park"}}, {{"from": "21:00", "to": "08:00", "at": "a/bed"}}]}}],
      "npcs": [{{"id": "ola", "schedules": [{{{schedule}}}]}}]}}"#
    );
    Folder::new(&[("town.json", &town)])
}

const WITH_LUNCH: &str =
    r#""use": ["work", "rest"], "blocks": [{"from": "12:00", "to": "13:00", "at": "a/bar"}]"#;

#[test]
fn her_own_blocks_lie_over_what_she_uses_and_an_earlier_fragment_over_a_later() {
    let expected =
        ["00:00 a/bed", "08:00 a/desk", "12:00 a/bar", "13:00 a/desk", "17:00 a/park", "21:00 a/bed"];
    assert_eq!(stays(&inn(WITH_LUNCH).town(), "ola"), expected);
    let reversed = inn(r#""use": ["rest", "work"]"#).town();
    assert_eq!(stays(&reversed, "ola"), ["00:00 a/bed", "08:00 a/desk", "15:00 a/park", "21:00 a/bed"]);
}

#[test]
fn shift_moves_only_what_she_uses_and_goes_round_the_clock() {
    let later = inn(&format!(r#"{WITH_LUNCH}, "shift": 30"#)).town();
    assert_eq!(
        stays(&later, "ola")[1..],
        ["08:30 a/desk", "12:00 a/bar", "13:00 a/desk", "17:30 a/park", "21:30 a/bed"]
    );
    let nights = inn(r#""use": ["work", "rest"], "shift": -720"#).town();
    assert_eq!(stays(&nights, "ola"), ["00:00 a/desk", "05:00 a/park", "09:00 a/bed", "20:00 a/desk"]);
}

#[test]
fn a_block_that_is_cut_in_two_has_its_effect_once() {
    let mut town = inn(WITH_LUNCH).town();
    town.advance(Moment::start_of_day(2)).unwrap();
    let paid = town.take_events().filter(|event| matches!(&event.kind, EventKind::Hook(hook) if hook.once));
    assert_eq!(paid.count(), 1);
}

#[test]
fn a_gap_is_the_schedules_and_not_its_fragments() {
    let schedule = r#""use": "rest", "blocks": [{"from": "09:00", "to": "15:00", "at": "a/bar"}]"#;
    let without_work = inn(schedule).change("town.json", r#""to": "17:00", "#, "");
    without_work.says(&["town.json:5:", "08:00 to 09:00"]);
}

#[test]
fn a_bad_use_or_shift_is_refused() {
    inn(WITH_LUNCH).raises(
        "town.json",
        &[
            (r#""rest"]"#, r#""rest", "rast"]"#, "did you mean `rest`"),
            (r#""use""#, r#""shift": 0.5, "use""#, "whole minutes"),
        ],
    );
}
