//! A host that asks for it hears of each day once.

use serde_json::json;
use townclock::{EventKind, Moment, Town};

use crate::kit::*;

/// Ann's effect comes at 08:00 each day.
fn reporting_town() -> Town {
    let gift = json!({"on_start": effect("gift", true)});
    let mut town = Game::with([worker("ann", [block("08:00-17:00 lane/field", gift)])]).town;
    town.report_days(true);
    town
}

fn days_and_effects(town: &mut Town) -> Vec<String> {
    let told = town.take_events().filter_map(|event| match event.kind {
        EventKind::DayChanged { .. } => Some(format!("day {}", event.time.day())),
        EventKind::Hook(hook) if hook.once => Some(format!("gift {}", event.time.day())),
        _ => None,
    });
    told.collect()
}

#[test]
fn each_day_is_reported_in_its_place_however_time_passes() {
    for pass in [Town::advance, Town::jump] {
        let mut town = reporting_town();
        pass(&mut town, Moment::start_of_day(3)).unwrap();
        pass(&mut town, Moment::start_of_day(3).plus_minutes(1)).unwrap();
        assert_eq!(days_and_effects(&mut town), ["gift 1", "day 2", "gift 2", "day 3"]);
    }
}

#[test]
fn a_long_jump_reports_the_days_that_it_passes_over() {
    let mut town = Game::with([worker("ann", [plain("08:00-17:00 lane/field")])]).town;
    town.jump(Moment::start_of_day(2)).unwrap();
    town.report_days(true);
    town.jump(Moment::start_of_day(100)).unwrap();
    assert!(townclock::tools::shortcuts_taken(&town).skipped_days > 0);
    assert_eq!(days_and_effects(&mut town), Vec::from_iter((3..=100).map(|day| format!("day {day}"))));
}

#[test]
fn a_save_and_a_snapshot_keep_the_days_not_yet_taken_and_no_others() {
    let mut town = reporting_town();
    town.jump(Moment::start_of_day(2)).unwrap();
    days_and_effects(&mut town);
    town.jump(Moment::start_of_day(4)).unwrap();
    let (save, snapshot, hash) = (town.save(), town.snapshot(), town.hash());
    let waiting = days_and_effects(&mut town);
    assert_eq!(waiting, ["gift 2", "day 3", "gift 3", "day 4"]);
    assert_eq!(town.hash(), hash);
    let taken = town.save();

    town.jump(Moment::start_of_day(6)).unwrap();
    town.load(&save).unwrap();
    assert_eq!(days_and_effects(&mut town), waiting);
    let (mut continued, _) =
        Town::from_save(town.content().clone(), &save, &townclock::Options::new()).unwrap();
    assert_eq!(days_and_effects(&mut continued), waiting);
    town.restore(&snapshot).unwrap();
    assert_eq!(days_and_effects(&mut town), waiting);
    town.load(&taken).unwrap();
    assert!(days_and_effects(&mut town).is_empty());
}
