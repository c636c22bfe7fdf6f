//! The five slots, and bindings.

use serde_json::{Value, json};
use townclock::build::Override;
use townclock::{ErrorKind, Source};

use crate::kit::*;

fn order(source: &str, at: &str, extra: Value) -> Value {
    let mut line = json!({"op": "override", "npc": "ann", "source": source, "at": at});
    line.as_object_mut().unwrap().extend(extra.as_object().cloned().unwrap());
    line
}

#[test]
fn an_override_goes_before_its_own_source_and_after_higher_ones() {
    let mut game = Game::with([worker("ann", [plain("08:00-17:00 lane/shop")])]);
    game.run(order("routine", "lane/well", json!({})));
    game.at("1 07:00").is("ann", "performing lane 10").at("1 09:00").is("ann", "performing lane 20");
    game.run(order("work", "lane/field", json!({"until": "1 12:00"})));
    game.at("1 11:00").is("ann", "performing lane 60").at("1 13:00").is("ann", "performing lane 20");
}

#[test]
fn an_override_may_begin_later_span_days_and_expire() {
    let mut game = Game::with([npc("ann", [])]);
    let hooks = json!({"from": "2 10:00", "until": "4 10:00", "timing": "arrive", "on_arrive": call("camp", "pitch"), "on_end": call("camp", "strike")});
    game.run(order("quest", "lane/field", hooks));
    game.at("2 09:30").is("ann", "walking lane 30").at("4 10:30").is("ann", "walking lane 30");
    let heard = game.heard(&["hook", "override-expired"]);
    assert_eq!(heard, ["2 10:00 ann pitch", "4 10:00 ann override-expired", "4 10:00 ann strike"]);
    game.run(json!({"op": "clear", "npc": "ann", "source": "quest", "expect": {"cleared": false}}));
}

#[test]
fn replacing_a_live_override_is_reported_and_an_expired_one_is_not() {
    let mut game = Game::with([npc("ann", [])]);
    game.run(order("quest", "lane/well", json!({"until": "1 09:00"})));
    game.at("1 09:00").run(order("quest", "lane/shop", json!({"until": "1 12:00"})));
    assert_eq!(game.heard(&["override-replaced"]), NOTHING);
    let replaced = json!({"events": [{"type": "override-replaced", "id": "ann", "source": "quest", "until": "1 12:00"}]});
    game.at("1 10:00").run(order("quest", "lane/field", json!({"expect": replaced})));
    game.at("1 13:00").is("ann", "performing lane 60");
}

#[test]
fn an_override_of_blocks_repeats_each_day_and_leaves_the_rest_to_others() {
    let mut game = Game::with([worker("ann", [plain("08:00-17:00 lane/shop")])]);
    let blocks = [plain("10:00-12:00 lane/well"), plain("22:00-02:00 lane/field")];
    game.at("1 01:00").run(
        json!({"op": "override", "npc": "ann", "source": "quest", "blocks": blocks, "until": "3 00:00"}),
    );
    game.at("1 01:30").is("ann", "performing lane 0");
    game.at("2 01:30").is("ann", "performing lane 60").at("2 09:00").is("ann", "performing lane 20");
    game.at("2 11:00").is("ann", "performing lane 10").at("3 11:00").is("ann", "performing lane 20");
}

#[test]
fn she_moves_house() {
    let mut game = Game::with([npc("ann", [])]);
    game.at("1 10:00").run(json!({"op": "bind", "npc": "ann", "name": "home", "at": "inn/bar"}));
    game.at("1 10:10").is("ann", "walking lane 10").at("9 10:00").is("ann", "performing inn 2");
}

#[test]
fn the_rust_call_takes_any_range_of_moments() {
    let mut game = Game::with([npc("ann", [])]);
    let [nine, ten] = ["1 09:00", "1 10:00"].map(|text| game.town.calendar().parse_moment(text).unwrap());
    let errand = Override::at("lane/well");
    game.town.set_override("ann", Source::Quest, &errand, nine..ten).unwrap();
    game.at("1 09:05").is("ann", "walking lane 5").at("1 10:05").is("ann", "walking lane 5");
    assert_eq!(
        game.town.set_override("ann", Source::Quest, &errand, ..ten).unwrap_err().kind(),
        ErrorKind::Past
    );
}

#[test]
fn unknown_names_and_past_times_are_refused_by_name_and_change_nothing() {
    let mut game = Game::new(json!({"npcs": [npc("ann", [])], "facts": {"sky": {"one_of": ["sun", "fog"]}}}));
    game.at("2 12:00");
    for (line, words) in [
        (
            json!({"op": "override", "npc": "anne", "source": "quest", "at": "lane/well"}),
            "`anne`; did you mean `ann`",
        ),
        (order("quest", "lane/wel", json!({})), "wel"),
        (order("quest", "lane/99,0", json!({})), "99,0"),
        (order("quest", "@work", json!({})), "`work`"),
        (order("hobby", "lane/well", json!({})), "`hobby`"),
        (order("quest", "lane/well", json!({"activty": "x"})), "activty"),
        (order("quest", "lane/well", json!({"from": "2 11:00"})), "2 11:00 is in the past"),
        (order("quest", "lane/well", json!({"from": "3 11:00", "until": "3 11:00"})), "no later than"),
        (json!({"op": "set", "values": {"rain": true, "snow": true}}), "`snow`"),
        (json!({"op": "set", "values": {"rain": true, "sky": "hail"}}), "`hail`"),
        (json!({"op": "set", "values": {"rain": 3}}), "true or false"),
        (json!({"op": "set", "id": "ann", "values": {"mood": 3}}), "`mood`"),
        (json!({"op": "bind", "npc": "ann", "name": "home", "at": "moon/base"}), "moon"),
        (json!({"op": "block", "at": "nowhere"}), "nowhere"),
        (json!({"op": "advance", "to": "2 11:59"}), "it is now 2 12:00"),
        (json!({"op": "jump", "to": "2000000 00:00"}), "1000000"),
    ] {
        game.refuses(line, words);
    }
}

fn quest(at: &str, times: Value) -> Value {
    let mut line = json!({"op": "override", "npc": "ann", "source": "quest", "at": at});
    line.as_object_mut().unwrap().extend(times.as_object().cloned().unwrap());
    line
}

#[test]
fn an_override_that_is_booked_replaces_the_present_one_only_when_it_begins() {
    let mut game = Game::with([npc("ann", [])]);
    game.run(quest("lane/field", json!({"from": "5 10:00", "until": "5 12:00"})));
    game.run(quest("lane/shop", json!({})));
    game.at("1 09:00").run(quest("lane/well", json!({"from": "3 10:00", "until": "3 11:00"})));
    game.at("3 09:59").reload().is("ann", "performing lane 20").at("3 10:30").is("ann", "performing lane 10");
    game.at("3 12:00").is("ann", "performing lane 0").at("5 11:00").is("ann", "performing lane 60");
    assert_eq!(
        game.heard(&["override-replaced", "override-expired"]),
        ["3 10:00 ann override-replaced", "3 11:00 ann override-expired"]
    );
}

#[test]
fn clearing_a_slot_cancels_its_bookings_too() {
    let mut game = Game::with([npc("ann", [])]);
    game.run(quest("lane/well", json!({"from": "2 10:00"})));
    game.run(json!({"op": "clear", "npc": "ann", "source": "quest", "expect": {"cleared": true}}));
    game.at("2 12:00").is("ann", "performing lane 0");
}

#[test]
fn a_beat_that_is_still_active_fills_the_story_slot_again() {
    let beat = |id: &str, at| json!({"id": id, "when": {id: 1}, "until": {id: 2}, "overrides": [{"npc": "ann", "at": at}]});
    let story = [beat("first", "lane/shop"), beat("second", "lane/well")];
    let mut game =
        Game::new(json!({"facts": {"first": 0, "second": 0}, "npcs": [npc("ann", [])], "story": story}));
    game.set(json!({"first": 1}))
        .at("1 09:00")
        .set(json!({"second": 1}))
        .at("2 09:00")
        .is("ann", "performing lane 10");
    game.reload().set(json!({"second": 2})).at("2 10:00").is("ann", "performing lane 20");

    game.run(
        json!({"op": "override", "npc": "ann", "source": "story", "at": "lane/field", "until": "2 12:00"}),
    );
    game.at("2 11:00").is("ann", "performing lane 60").at("2 13:00").is("ann", "performing lane 20");
    game.run(json!({"op": "override", "npc": "ann", "source": "story", "at": "lane/field"}));
    game.run(json!({"op": "clear", "npc": "ann", "source": "story"}));
    game.has("ann", json!({"place": "lane/shop"}));

    game.run(
        json!({"op": "override", "npc": "ann", "source": "story", "at": "lane/field", "until": "2 15:00"}),
    );
    game.set(json!({"first": 2})).at("2 15:00").has("ann", json!({"source": "routine"}));
}

#[test]
fn cancelling_a_booking_leaves_a_beats_override_in_force() {
    let arrest =
        json!({"id": "arrest", "when": {"rain": true}, "overrides": [{"npc": "ann", "at": "lane/shop"}]});
    let mut game = Game::new(json!({"npcs": [npc("ann", [])], "story": [arrest]}));
    let clear = json!({"op": "clear", "npc": "ann", "source": "story", "expect": {"cleared": true}});
    game.set(json!({"rain": true}));
    game.run(
        json!({"op": "override", "npc": "ann", "source": "story", "at": "lane/well", "from": "2 10:00"}),
    );
    game.run(clear.clone());
    game.at("2 12:00").is("ann", "performing lane 20").run(clear);
    game.at("2 13:00").is("ann", "performing lane 0");
}
