//! Schedules that take only the minutes that they cover.

use serde_json::{Value, json};

use crate::kit::*;

fn event(id: &str, day: u8, text: &str) -> Value {
    json!({"id": id, "when": {"day": day}, "blocks": [plain(text)]})
}

#[test]
fn she_attends_every_event_of_a_day_and_the_earlier_wins_a_minute() {
    let events = [
        event("shelter", 1, "12:00-13:00 inn/bar"),
        event("market", 1, "08:00-15:00 lane/shop"),
        event("wedding", 1, "18:00-22:00 lane/well"),
    ];
    let mut game = Game::new(json!({"npcs": [npc("ann", [])], "events": events}));
    for (time, schedule) in [
        ("1 11:59", "market"),
        ("1 12:00", "shelter"),
        ("1 13:00", "market"),
        ("1 16:00", "at_home"),
        ("1 20:00", "wedding"),
    ] {
        game.at(time).reload().has("ann", json!({"schedule": schedule}));
    }
}

#[test]
fn a_calendar_schedule_of_her_own_leaves_her_the_fair_unless_it_is_not_partial() {
    let shelter = |partial: Value| json!({"source": "calendar", "when": {"rain": true}, "partial": partial, "blocks": [plain("12:00-13:00 inn/bar")]});
    let npcs = [npc("ann", [shelter(Value::Null)]), npc("bo", [shelter(false.into())])];
    let mut game = Game::new(json!({"npcs": npcs, "events": [event("fair", 1, "10:00-18:00 lane/shop")]}));
    game.at("1 11:00")
        .set(json!({"rain": true}))
        .at("1 12:50")
        .is("ann", "performing inn 2")
        .is("bo", "performing inn 2");
    game.at("1 15:00").is("ann", "performing lane 20").is("bo", "performing lane 0");
}

#[test]
fn a_second_job_applies_only_beside_a_partial_one() {
    let jobs = |partial: Value| {
        [
            json!({"source": "work", "partial": partial, "blocks": [plain("08:00-12:00 lane/shop")]}),
            json!({"source": "work", "blocks": [plain("18:00-22:00 inn/bar")]}),
        ]
    };
    let mut game = Game::with([npc("ann", jobs(true.into())), npc("bo", jobs(Value::Null))]);
    game.at("1 20:00").is("ann", "performing inn 2").is("bo", "performing lane 0");
}

#[test]
fn a_partial_schedule_in_the_small_hours_does_not_end_the_night_shift() {
    let round = json!({"source": "work", "partial": true, "when": {"day": 2}, "blocks": [plain("01:00-02:00 lane/well")]});
    let night = json!({"source": "work", "when": {"day": 1}, "blocks": [plain("22:00-06:00 lane/shop")]});
    let mut game = Game::with([npc("ann", [round, night])]);
    game.at("2 01:30").is("ann", "performing lane 10").at("2 03:00").is("ann", "performing lane 20");
}

#[test]
fn a_partial_routine_runs_into_the_next_morning_and_not_into_its_own() {
    let pub_night = json!({"partial": true, "when": {"day": 2}, "blocks": [plain("22:00-02:00 inn/bar")]});
    let mut game = Game::with([npc("ann", [pub_night])]);
    assert_eq!(game.town.content().warnings(), []);
    game.at("2 01:00").is("ann", "performing lane 0").at("3 01:00").is("ann", "performing inn 2");
}

#[test]
fn last_nights_event_wins_over_a_later_one_of_today() {
    let events = [event("wedding", 1, "20:00-03:00 inn/bar"), event("vigil", 2, "01:00-05:00 lane/well")];
    let mut game = Game::new(json!({"npcs": [npc("ann", [])], "events": events}));
    game.at("2 02:00").is("ann", "performing inn 2").at("2 04:00").is("ann", "performing lane 10");
}

#[test]
fn she_does_not_leave_a_partial_schedule_early_for_one_that_it_lies_over() {
    let wedding =
        json!({"id": "wedding", "blocks": [block("12:00-14:00 lane/field", json!({"timing": "arrive"}))]});
    let mut game = Game::new(
        json!({"npcs": [npc("ann", [])], "events": [event("market", 1, "08:00-12:00 lane/shop"), wedding]}),
    );
    game.at("1 11:59").is("ann", "performing lane 20").at("2 12:00").is("ann", "performing lane 60");
}
