//! What only the town file says: the name, the seed, the pace and the calendar.

use std::collections::BTreeSet;

use crate::author::limits;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::content::Speed;
use crate::space::UNIT;
use crate::text::{Json, Name};
use crate::time::{ClockTime, DAY, DAY_MINUTES, Season};
use crate::{Calendar, Content};

const DEFAULT_SPEED: Speed = Speed(10 * UNIT as u64);
const DEFAULT_SEASON_DAYS: u32 = 28;

/// Gives a town with nothing in it yet.
pub(super) fn read(json: &Json, report: &mut Report) -> Content {
    let seed = json.given("seed").and_then(|seed| {
        let number = seed.as_integer().and_then(|number| number.try_into().ok());
        number.or_else(|| report.expected(seed, &format!("a whole number from 0 to {}", u64::MAX)))
    });
    Content {
        name: report.text(json.given("name")).unwrap_or_default(),
        seed: seed.unwrap_or(0),
        speed: report.speed(json.given("speed")).unwrap_or(DEFAULT_SPEED),
        meet_distance: report.positive(json.given("meet_distance"), limits::MEET_DISTANCE),
        calendar: json.given("calendar").map(|json| calendar(json, report)).unwrap_or_default(),
        resets_at_rollover: report
            .flag(json.given("calendar").and_then(|calendar| calendar.given("reset_at_rollover")))
            .unwrap_or(false),
        facts: Default::default(),
        worlds: Default::default(),
        world_ids: Default::default(),
        doors: Default::default(),
        quickest_ride: Speed(0),
        walls: Default::default(),
        atlas: Default::default(),
        routines: Default::default(),
        templates: Default::default(),
        entities: Default::default(),
        has_meeting_hooks: false,
        events: Default::default(),
        story: Default::default(),
        beat_ids: Default::default(),
        conditions: Default::default(),
        encoding: encoding_rs::UTF_8,
        sources: Default::default(),
        warnings: Default::default(),
        unsound: Default::default(),
        allowances: Default::default(),
        tolerance: tolerance(json.given("check"), report).unwrap_or(0),
        promises: Default::default(),
        closed: Default::default(),
        unopened_grids: Default::default(),
        unnamed_sites: Default::default(),
        mentioned: Default::default(),
        cell_count: 0,
        mods: Default::default(),
        inputs: std::sync::Arc::new(()),
        patched: None,
    }
}

fn tolerance(check: Option<&Json>, report: &mut Report) -> Option<u32> {
    let check = report.object(check, "`check`", &[fields::CHECK])?;
    report.whole(check.given("tolerance"), 0..=DAY_MINUTES)
}

fn calendar(json: &Json, report: &mut Report) -> Calendar {
    let usual = Calendar::default();
    if report.object(json, "a calendar", &[fields::CALENDAR]).is_none() {
        report.mark_incomplete("weekday");
        report.mark_incomplete("season");
    }
    let weekdays = named_list(json.given("weekdays"), "weekday", report, |report, item| {
        Some((report.filled_text(item)?, ()))
    });
    let seasons = named_list(json.given("seasons"), "season", report, season);
    Calendar {
        weekdays: weekdays.map_or(usual.weekdays, |list| list.into_iter().map(|(name, ())| name).collect()),
        seasons: seasons.map_or(usual.seasons, |list| {
            list.into_iter().map(|(name, days)| Season { name, days }).collect()
        }),
        day_start: json.given("day_start").and_then(|json| day_start(json, report)).unwrap_or_default(),
    }
}

/// Names differ by more than their letter case, since conditions accept any.
fn named_list<T>(
    json: Option<&Json>,
    kind: &'static str,
    report: &mut Report,
    read: impl Fn(&mut Report, &Json) -> Option<(Name, T)>,
) -> Option<Vec<(Name, T)>> {
    let (json, mut seen) = (json?, BTreeSet::new());
    let list = report.filled_list(json, &format!("{kind}s")).and_then(|items| {
        if items.len() > limits::CALENDAR_NAMES {
            return report
                .limit(json.span, format!("a calendar has at most {} {kind}s", limits::CALENDAR_NAMES));
        }
        report.each(items, |report, item| {
            let (name, rest) = read(report, item)?;
            if !seen.insert(name.to_lowercase()) {
                report.duplicate(item.span, kind, &name);
            }
            Some((name, rest))
        })
    });
    if list.is_none() {
        report.mark_incomplete(kind);
    }
    list
}

fn season(report: &mut Report, json: &Json) -> Option<(Name, u32)> {
    if json.as_str().is_some() {
        return Some((report.filled_text(json)?, DEFAULT_SEASON_DAYS));
    }
    report.object(json, "a season", &[fields::SEASON])?;
    let name = report.required(json, "a season", "name");
    let name = report.filled_text(name);
    let days = json
        .given("days")
        .map_or(Some(DEFAULT_SEASON_DAYS), |days| report.count(days, 1, limits::SEASON_DAYS));
    name.zip(days)
}

fn day_start(json: &Json, report: &mut Report) -> Option<ClockTime> {
    let time = report.time(json)?;
    if time.0 < DAY { Some(time) } else { report.expected(json, "a time before 24:00") }
}
