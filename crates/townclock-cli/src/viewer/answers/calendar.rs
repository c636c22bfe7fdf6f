//! A page of the calendar.

use serde_json::{Value, json};

use crate::viewer::error::{Refusal, ViewResult};
use crate::viewer::loaded_town::LoadedTown;

/// A longer season is cut into pages.
const DAYS_A_PAGE: u32 = 42;

/// The days of the season that holds `day`.
pub fn season(loaded: &LoadedTown, day: &str) -> ViewResult<Value> {
    let (calendar, day) = (loaded.content.calendar(), read_day(loaded, day)?);
    let date = calendar.date(day);
    let first = day - (date.day - 1) % DAYS_A_PAGE;
    let page = (first..first + DAYS_A_PAGE).map(|day| (day, calendar.date(day)));
    let days = page
        .take_while(|&(day, date)| day == first || date.day > 1)
        .map(|(day, date)| json!({"day": day, "of_season": date.day, "weekday": date.weekday, "date": date.to_string()}));
    Ok(json!({"day": day, "season": date.season, "year": date.year, "days": days.collect::<Vec<_>>()}))
}

/// Reads a day in the library's forms, or from any parts of `Day 96 · Fri, winter 12, year 1` if they agree.
fn read_day(loaded: &LoadedTown, text: &str) -> ViewResult<u32> {
    let calendar = loaded.content.calendar();
    if let Ok(day) = calendar.parse_day(text) {
        return Ok(day);
    }
    let spaced = text.replace([',', '·', '(', ')'], " ");
    let mut words: Vec<&str> = spaced.split_whitespace().collect();
    let number = take_numbered(&mut words, "day").map(|number| calendar.parse_day(number)).transpose()?;
    let year = take_numbered(&mut words, "year").map(|year| format!("year {year} "));
    let weekday = loaded.map.layout().calendar.weekdays.iter().find(|name| take_name(&mut words, name));
    let day = match number {
        Some(number) if words.is_empty() && year.is_none() => number,
        _ if words.len() < 2 => calendar.parse_day(text)?,
        _ => {
            let of_number = number.map(|number| format!("year {} ", calendar.date(number).year));
            calendar.parse_day(&(year.or(of_number).unwrap_or_default() + &words.join(" ")))?
        }
    };
    let date = calendar.date(day);
    match (number, weekday) {
        (Some(number), _) if number != day => Err(Refusal(format!("{date} is day {day}, not day {number}"))),
        (_, Some(weekday)) if weekday != date.weekday => {
            Err(Refusal(format!("day {day} is {date}, not a {weekday}")))
        }
        _ => Ok(day),
    }
}

/// Takes out a word and the number after it, and returns the number.
fn take_numbered<'a>(words: &mut Vec<&'a str>, word: &str) -> Option<&'a str> {
    let is_it = |pair: &[&str]| pair[0].eq_ignore_ascii_case(word) && pair[1].parse::<u64>().is_ok();
    let index = words.windows(2).position(is_it)?;
    words.drain(index..index + 2).next_back()
}

/// Takes a name off the front, unless it is needed there as the season's.
fn take_name(words: &mut Vec<&str>, name: &str) -> bool {
    let length = name.split_whitespace().count();
    let is_there = words.len() != length + 1
        && words.get(..length).is_some_and(|front| front.join(" ").to_lowercase() == name.to_lowercase());
    words.drain(..if is_there { length } else { 0 });
    is_there
}
