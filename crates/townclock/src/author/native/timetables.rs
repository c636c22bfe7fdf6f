//! A portal's `hours`, `locks_in`, `departures` and `minutes`.
//!
//! Hours and departures have a short form too, which fits in one property of a map editor.

use std::sync::Arc;

use super::condition_users::ConditionUser;
use super::reader::ContentReader;
use crate::author::schema::fields;
use crate::author::values::all;
use crate::content::{Hours, Timetable};
use crate::space::UNIT;
use crate::text::{Code, Finding, Json, Span};
use crate::time::{DAY_MINUTES, MINUTE};

const HOURS_EXAMPLE: &str = r#"hours, such as "09:00-17:00" or "09:00-12:00, 14:00-18:00 when workday""#;
const DEPARTURES_EXAMPLE: &str = r#"departures, such as "08:00, 12:00" or "06:00-22:00 every 30""#;

impl ContentReader<'_> {
    /// Returns `None` if the portal has none of these fields. `id` is the portal's.
    pub(super) fn timetable(&mut self, portal: &Json, id: &str) -> Option<Arc<Timetable>> {
        let hours = portal.given("hours").and_then(|json| self.hours(json, id)).unwrap_or_default();
        let departures =
            portal.given("departures").and_then(|json| self.departures(json)).unwrap_or_default();
        let ride = self.report.positive(portal.given("minutes"), DAY_MINUTES.into());
        let ride = ride.map(|minutes| ((minutes.cast_signed() * MINUTE + UNIT / 2) / UNIT).max(1));
        let locks_in = self.report.flag(portal.given("locks_in")).unwrap_or(false);
        if let Some(json) = portal.given("locks_in").filter(|_| locks_in && portal.given("hours").is_none()) {
            self.report.add(Finding::new(
                Code::UnusedField,
                json.span,
                "`locks_in` does nothing without `hours`",
            ));
        }
        let is_open = |&minute: &u32| hours.is_empty() || hours.iter().any(|entry| entry.covers(minute));
        if let Some(json) =
            portal.given("departures").filter(|_| !departures.is_empty() && !departures.iter().any(is_open))
        {
            self.report.bad_value::<()>(json.span, "none of these departures is within the portal's `hours`");
        }
        Some(Timetable { hours, locks_in, departures, ride, ..Timetable::default() })
            .filter(|all| all.applies(false))
            .map(Arc::new)
    }

    fn hours(&mut self, json: &Json, portal: &str) -> Option<Vec<Hours>> {
        let mut entries = Vec::new();
        for item in json.one_or_many() {
            match item.as_str() {
                Some(text) => {
                    let written_out: Option<Vec<Json>> =
                        parts(text).map(|part| hours_entry(part, item.span)).collect();
                    entries.extend(written_out.or_else(|| self.report.expected(item, HOURS_EXAMPLE))?);
                }
                None => entries.push(item.clone()),
            }
        }
        if entries.is_empty() {
            let finding =
                Finding::new(Code::BadValue, json.span, "there are no hours here, so it would never open");
            return self
                .report
                .fail(finding.help("leave `hours` out for a portal that is always open".to_owned()));
        }
        all(entries
            .iter()
            .enumerate()
            .map(|(index, json)| self.hours_entry(json, &format!("{portal}/{index}"))))
    }

    fn hours_entry(&mut self, json: &Json, id: &str) -> Option<Hours> {
        self.report.object(json, "an entry of `hours`", &[fields::HOURS])?;
        let when = self.condition(json.given("when"), ("hours", id), ConditionUser::Door);
        let (start, minutes) = match json.given("from").or(json.given("to")) {
            Some(_) => self.time_range(json, "an entry of `hours` with times")?,
            None => (0, DAY_MINUTES),
        };
        let when_text =
            json.given("when").map(|when| when.as_name().cloned().unwrap_or(when.to_string().into()));
        Some(Hours { start, minutes, when, when_text })
    }

    fn departures(&mut self, json: &Json) -> Option<Vec<u32>> {
        let items = match (json.as_str(), json.one_or_many()) {
            (Some(text), _) => {
                let written_out: Option<Vec<Json>> =
                    parts(text).map(|part| departures_item(part, json.span)).collect();
                written_out.or_else(|| self.report.expected(json, DEPARTURES_EXAMPLE))?
            }
            (None, items) => items.to_vec(),
        };
        if items.is_empty() {
            let finding = Finding::new(
                Code::BadValue,
                json.span,
                "there are no departures here, so nobody could cross",
            );
            return self
                .report
                .fail(finding.help("leave `departures` out for a portal that needs no wait".to_owned()));
        }
        let mut minutes = all(items.iter().map(|item| self.departure_times(item)))?.concat();
        minutes.iter_mut().for_each(|minute| *minute %= DAY_MINUTES);
        minutes.sort_unstable();
        minutes.dedup();
        Some(minutes)
    }

    /// Reads one time, or a range with `every`.
    fn departure_times(&mut self, json: &Json) -> Option<Vec<u32>> {
        if !json.is_object() {
            return self.report.time(json).map(|time| vec![self.since_day_start(time)]);
        }
        let what = "a range of departures";
        self.report.object(json, what, &[fields::DEPARTURES]);
        let (range, every) = (self.time_range(json, what), self.report.required(json, what, "every"));
        let (every, (_, minutes)) = (self.report.whole(every, 1..=DAY_MINUTES)?, range?);
        let first = self.report.time(json.given("from")).map(|time| self.since_day_start(time))?;
        Some((first..=first + minutes.min(DAY_MINUTES - 1)).step_by(every as usize).collect())
    }

    fn time_range(&mut self, json: &Json, what: &str) -> Option<(u32, u32)> {
        let [from, to] = ["from", "to"].map(|key| {
            let time = self.report.required(json, what, key)?;
            Some((self.report.time(time)?, time.span))
        });
        let ((from, _), (to, span)) = (from?, to?);
        self.part_of_day(from, to, span)
    }
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';', '\n']).map(str::trim).filter(|part| !part.is_empty())
}

/// Writes out `09:00-17:00`, `09:00-17:00 when NAME` or `when NAME`.
fn hours_entry(text: &str, span: Span) -> Option<Json> {
    let (times, name) =
        text.split_once("when ").map_or((text, None), |(times, name)| (times, Some(name.trim())));
    let mut entry = if times.is_empty() { Json::empty_object().at(span) } else { range(times, span)? };
    entry.push("when", Json::from(name).at(span));
    Some(entry)
}

/// Writes out `08:00` or `06:00-22:00 every 30`.
fn departures_item(text: &str, span: Span) -> Option<Json> {
    let Some((times, every)) = text.split_once("every") else {
        return range(text, span).is_none().then(|| Json::from(text).at(span));
    };
    let mut item = range(times, span)?;
    item.push("every", Json::from(every.trim().parse::<u32>().ok()?).at(span));
    Some(item)
}

/// Word processors and phones turn a hyphen into a dash.
fn range(text: &str, span: Span) -> Option<Json> {
    let (from, to) = text.split_once(['-', '–', '—']).or_else(|| text.split_once(" to "))?;
    Some(
        Json::object([("from", from), ("to", to)].map(|(key, time)| (key, Json::from(time.trim()).at(span))))
            .at(span),
    )
}
