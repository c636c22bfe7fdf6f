//! The rollover is not an event in anyone's life, and neither is the start of a new game.

use std::cell::Cell;

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::{EventKind, Moment, Town};

use crate::generate::{clock, pick, stretches};
use crate::kit::*;
use crate::laws::for_each_seed;

fn arrive(text: &str) -> Value {
    block(text, json!({"timing": "arrive"}))
}

fn job(when: Value, blocks: Value) -> Value {
    json!({"id": "job", "source": "work", "when": when, "blocks": blocks})
}

#[test]
fn a_new_game_finds_the_night_shift_at_its_post() {
    let desk = |id, times| worker(id, [block(times, json!({"timing": "arrive", "reserve": "exclusive"}))]);
    let mut game = Game::with([desk("day", "06:00-18:00 inn/chair"), desk("night", "18:00-06:00 inn/chair")]);
    game.has("night", json!({"state": "performing", "place": "inn/chair", "spot": 0}));
    game.at("1 06:00").is("day", "performing inn 5").has("night", json!({"source": "routine"}));
}

#[test]
fn yesterday_has_its_own_date() {
    let watch = |id, when| npc(id, [job(when, json!([plain("22:00-06:00 lane/shop")]))]);
    let mut game = Game::with([
        watch("sun", json!({"weekday": "Sun", "season": "winter"})),
        watch("mon", json!({"weekday": "Mon"})),
        watch("first", json!({"year": 1})),
    ]);
    game.is("sun", "performing lane 20").is("mon", "performing lane 0").is("first", "performing lane 0");
}

#[test]
fn a_new_game_has_yesterdays_state_and_none_of_its_effects() {
    let hooks = json!({"on_start": effect("greet", true), "on_arrive": call("lamps", "light"), "on_end": effect("pay", "ever")});
    let weekdays = json!({"weekday": ["Mon", "Tue"]});
    let baker = npc(
        "cy",
        [job(weekdays, json!([block("08:00-17:00 lane/shop", json!({"on_end": call("oven", "damp")}))]))],
    );
    let mut game = Game::opening(
        json!({"npcs": [shopkeeper("ann"), worker("bo", [block("22:00-06:00 lane/well", hooks)]), baker]}),
    );
    assert_eq!(
        game.heard(&["hook"]),
        ["cy damp", "ann close", "bo light"].map(|call| format!("1 00:00 {call} (catch-up)"))
    );
    game.at("1 01:00").run(
        json!({"op": "override", "npc": "bo", "source": "quest", "at": "lane/home", "until": "1 02:00"}),
    );
    assert_eq!(game.at("1 07:00").heard(&["hook"]), ["1 01:00 bo pay", "1 02:10 bo light"]);
}

#[test]
fn a_new_game_finds_walkers_on_their_way() {
    let early =
        block("00:15-06:00 lane/field", json!({"timing": "arrive", "on_start": effect("yawn", true)}));
    let mut game = Game::with([worker("late", [plain("23:50-06:00 lane/field")]), worker("early", [early])]);
    game.is("late", "walking lane 10").is("early", "walking lane 45");
    assert_eq!(game.at("1 12:00").heard(&["hook"]), ["1 00:00 early yawn"]);
}

#[test]
fn she_leaves_before_the_rollover_to_be_on_time() {
    let routine =
        json!({"id": "usual", "blocks": [plain("14:00-22:00 lane/well"), plain("22:00-14:00 lane/home")]});
    let ann = json!({"id": "ann", "schedules": [job(json!({"weekday": ["Tue", "Thu"]}), json!([arrive("06:15-14:00 lane/field")])), routine]});
    let mut game = Game::new(json!({"calendar": {"day_start": "06:00"}, "npcs": [ann]}));
    game.at("1 05:14").is("ann", "performing lane 0").at("1 05:30").is("ann", "walking lane 15");
    game.reload().at("2 06:15").is("ann", "performing lane 60");
    game.at("2 05:30").is("ann", "performing lane 0").jump("4 06:15").is("ann", "performing lane 60");
}

#[test]
fn a_block_that_opens_the_day_where_she_is_does_not_keep_her() {
    let routine = json!({"id": "usual", "blocks": [block("00:00-14:00 lane/home", json!({"id": "night"})), plain("14:00-22:00 lane/well"), plain("22:00-24:00 lane/home")]});
    let ann = json!({"id": "ann", "schedules": [job(json!({}), json!([arrive("00:15-06:00 lane/field")])), routine]});
    Game::with([ann])
        .at("1 00:15")
        .is("ann", "performing lane 60")
        .at("2 00:15")
        .is("ann", "performing lane 60");
}

#[test]
fn when_tomorrow_turns_out_otherwise_she_turns_back() {
    let shift = json!([arrive("00:15-06:00 lane/field")]);
    let storm = json!([{"id": "storm", "when": {"day": 3}, "set": {"rain": true}}]);
    let mut game =
        Game::new(json!({"npcs": [npc("ann", [job(json!({"rain": false}), shift)])], "story": storm}));
    game.at("1 23:25").set(json!({"rain": true})).at("1 23:30").is("ann", "walking lane 5");
    game.set(json!({"rain": false})).at("2 00:35").is("ann", "performing lane 60");
    game.at("3 00:00").is("ann", "walking lane 45").at("3 00:45").is("ann", "performing lane 0");
}

#[test]
fn those_who_set_off_the_night_before_each_have_a_spot_in_time() {
    let seat = |id, times| worker(id, [block(times, json!({"timing": "arrive", "reserve": "exclusive"}))]);
    let mut game =
        Game::with([seat("ann", "00:00-06:00 inn/table"), seat("sitter", "20:00-03:00 inn/table")]);
    game.at("2 00:00").is("sitter", "performing inn 7").is("ann", "performing inn 8");
    let mut game = Game::with([seat("ann", "00:00-06:00 inn/table"), seat("sitter", "20:00-03:00 inn/7,0")]);
    game.at("2 00:00").is("sitter", "performing inn 7").is("ann", "performing inn 8");
    assert_eq!(game.heard(&["lost-seat"]), NOTHING);
}

#[test]
fn a_round_the_clock_patrol_goes_on_with_its_lap_and_only_its_effects_come_daily() {
    let hooks = json!({"patrol": [{"at": "lane/field", "wait": 7}, "lane/home"], "on_start": call("gate", "man"), "on_end": call("gate", "leave"), "on_arrive": effect("pay", true)});
    let mut game = Game::with([villager("ann", [block("00:00-24:00 lane/home", hooks)])]);
    game.run(json!({"op": "follow", "npc": "ann"}));
    // Eleven laps of 127 minutes end at 23:17.
    game.at("1 23:59").is("ann", "walking lane 42").at("2 00:05").is("ann", "walking lane 48");
    assert_eq!(game.heard(&["hook", "block"]), ["1 00:00 ann pay", "2 00:00 ann pay"]);
}

#[test]
fn a_newcomer_evicts_nobody_as_a_day_or_a_block_of_a_day_begins() {
    let seat = |text| block(text, json!({"id": null, "reserve": "exclusive"}));
    let all_day = json!({"from": "06:00", "at": "inn/table", "reserve": "exclusive"});
    for blocks in [
        json!([seat("00:00-24:00 inn/table")]),
        json!([all_day]),
        json!([seat("00:00-01:00 inn/table"), seat("01:00-24:00 inn/table")]),
    ] {
        let guards = ["yan", "zed"].map(|id| json!({"id": id, "routine": "post"}));
        let mut game = Game::new(json!({"routines": [{"id": "post", "blocks": blocks}], "npcs": guards}));
        game.at("1 10:00").run(json!({"op": "create", "id": "abe", "routine": "post", "at": "lane/home"}));
        let hours: &[&str] =
            if blocks[1].is_null() { &["2 00:30", "2 12:00", "4 07:00"] } else { &["2 00:30"] };
        for time in hours {
            game.at(time)
                .is("yan", "performing inn 7")
                .is("zed", "performing inn 8")
                .is("abe", "idle lane 0");
        }
    }
}

#[test]
fn a_night_block_follows_its_condition_after_midnight_by_its_own_date() {
    let watch = |decide| json!({"source": "work", "when": {"rain": false, "weekday": "Mon"}, "decide": decide, "blocks": [plain("22:00-06:00 lane/shop")]});
    let mut game = Game::with([npc("ann", [watch("always")]), npc("bo", [watch("dawn")])]);
    game.at("2 00:30").is("ann", "performing lane 20").set(json!({"rain": true}));
    game.at("2 01:00").is("ann", "performing lane 0").is("bo", "performing lane 20");
    game.reload().set(json!({"rain": false})).at("2 01:20").is("ann", "performing lane 20");
}

#[test]
fn what_the_story_does_at_the_rollover_belongs_to_the_new_day() {
    let party = job(json!({"story": "feast"}), json!([plain("22:00-02:00 lane/shop")]));
    let mut game = Game::new(
        json!({"npcs": [npc("ann", [party])], "story": [{"id": "feast", "when": {"day": 3}, "days": 1}]}),
    );
    game.at("3 01:00").is("ann", "performing lane 0").at("4 00:30").reload().set(json!({"rain": true}));
    game.at("4 01:00").is("ann", "performing lane 20").at("5 01:00").is("ann", "performing lane 0");
}

#[test]
fn a_feast_that_ends_and_begins_again_at_one_rollover_keeps_the_night_between() {
    let party = job(json!({"story": "feast"}), json!([plain("22:00-02:00 lane/shop")]));
    let feast = json!({"id": "feast", "when": {"day": [2, 4]}, "days": 2, "repeat": true});
    let mut game = Game::new(json!({"npcs": [npc("ann", [party])], "story": [feast]}));
    game.at("2 01:00").is("ann", "performing lane 0").at("4 01:00").is("ann", "performing lane 20");
}

#[test]
fn a_feast_that_is_announced_after_midnight_has_no_party_on_the_night_before() {
    let party = job(json!({"story": "feast"}), json!([plain("22:00-03:00 lane/shop")]));
    let feast = json!({"id": "feast", "when": {"rain": true}, "days": 1});
    let mut game = Game::new(json!({"npcs": [npc("ann", [party])], "story": [feast]}));
    game.at("3 00:30").set(json!({"rain": true})).at("3 02:00").is("ann", "performing lane 0");
    game.at("4 02:00").is("ann", "performing lane 20");
}

#[test]
fn a_new_game_has_the_state_of_the_weeks_last_workday_and_not_of_last_years_feast() {
    let hook = |group| json!({"on_end": call(group, group)});
    let shop = job(json!({"weekday": "Fri"}), json!([block("08:00-12:00 lane/shop", hook("shut"))]));
    let feast = json!({"id": "feast", "when": {"season": "winter", "day": 25}, "blocks": [block("18:00-20:00 lane/well", hook("tree"))]});
    let mut game = Game::opening(json!({"npcs": [npc("ann", [shop])], "events": [feast]}));
    assert_eq!(game.heard(&["hook"]), ["1 00:00 ann shut (catch-up)"]);
}

/// Work and a routine with every kind of timing, and no dice or dates. No block starts on the hour.
fn timeless_npc(rng: &mut Rng, has_patrols: bool) -> Value {
    let schedules = ["work", "routine"].map(|source| {
        let mut times = stretches(rng, 3);
        times.iter_mut().for_each(|(from, to)| *to = if source == "work" { (*to).min(*from + 400) } else { *to });
        let blocks = times.iter().enumerate().map(|(index, (from, to))| {
            let place = |rng: &mut Rng| format!("lane/{},0", rng.u8(..=60));
            json!({"id": format!("{source}{index}"), "from": clock(from + 5), "to": clock(to + 5), "at": place(rng),
                "timing": pick(rng, &["depart", "arrive"]), "patrol": (has_patrols && rng.bool()).then(|| [place(rng), place(rng)]),
                "on_arrive": {"visible": rng.bool(), "call": {"group": source, "method": format!("open{index}")}}, "on_end": call(source, "shut")})
        });
        json!({"source": source, "blocks": Vec::from_iter(blocks)})
    });
    json!({"id": "ann", "schedules": schedules})
}

fn describe(town: &Town) -> String {
    let status = town.status("ann").unwrap();
    format!("{:?}", (status.exact, status.state, status.block, status.visible))
}

#[test]
fn the_hour_at_which_days_begin_changes_nobodys_life() {
    let early_starts = Cell::new(0);
    for_each_seed(150, |rng| {
        let ann = timeless_npc(rng, true);
        let [mut one, mut other] = [rng.u32(..24), rng.u32(..24)].map(|hour| {
            let mut town =
                Game::new(json!({"npcs": [ann], "calendar": {"day_start": clock(60 * hour)}})).town;
            town.jump(Moment::start_of_day(4).plus_minutes(-60 * i64::from(hour))).unwrap();
            town
        });
        for _ in 0..1_440 {
            for town in [&mut one, &mut other] {
                town.advance(town.now().plus_minutes(1)).unwrap();
            }
            assert_eq!(describe(&one), describe(&other), "{one:?} and {other:?} of {ann}");
            let is_early = |step: townclock::Step| {
                step.start() == one.now() && step.due().is_some_and(|due| due.day() > one.now().day())
            };
            early_starts.update(|count| count + usize::from(one.day("ann").unwrap().any(is_early)));
        }
    });
    assert!(early_starts.get() > 0);
}

#[test]
fn day_one_is_like_any_later_day() {
    for_each_seed(100, |rng| {
        // At this pace every walk is over within its block, so a day hangs on no more than the block before.
        let ann = timeless_npc(rng, false);
        let mut first = Game::opening(
            json!({"speed": 100, "npcs": [ann], "calendar": {"day_start": clock(60 * rng.u32(..24))}}),
        )
        .town;
        let mut later = first.clone();
        later.take_events().for_each(drop);
        later.jump(Moment::start_of_day(5)).unwrap();
        let calls = |town: &mut Town| {
            let method =
                |kind| if let EventKind::Hook(hook) = kind { hook.group.zip(hook.method) } else { None };
            std::collections::BTreeSet::from_iter(town.take_events().filter_map(|event| method(event.kind)))
        };
        for _ in 0..1_440 / 5 {
            assert_eq!(
                (describe(&first), calls(&mut first)),
                (describe(&later), calls(&mut later)),
                "{first:?} of {ann}"
            );
            for town in [&mut first, &mut later] {
                town.advance(town.now().plus_minutes(5)).unwrap();
            }
        }
    });
}
