//! A page of the calendar.

use serde_json::{Value, json};
use townclock::Calendar;

use crate::viewer::Answer;

/// A longer season is cut into pages.
const DAYS_A_PAGE: u32 = 42;

/// The days of the season that holds `day`.
pub fn season(calendar: &Calendar, day: &str) -> Answer<Value> {
    let day = calendar.parse_day(day)?;
    let date = calendar.date(day);
    let first = day - (date.day - 1) % DAYS_A_PAGE;
    let page = (first..first + DAYS_A_PAGE).map(|day| (day, calendar.date(day)));
    let days = page
        .take_while(|&(day, date)| day == first || date.day > 1)
        .map(|(day, date)| json!({"day": day, "of_season": date.day, "weekday": date.weekday, "date": date.to_string()}));
    Ok(json!({"day": day, "season": date.season, "year": date.year, "days": days.collect::<Vec<_>>()}))
}
