//! When a portal can be crossed: its hours, its departures, and how long the crossing takes.

use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use super::Condition;
use crate::digest::stable_hash;
use crate::text::Name;
use crate::time::{Calendar, DAY, DAY_MINUTES, MINUTE, Moment};

#[derive(Debug, Default)]
pub(crate) struct Timetable {
    /// With none, it is open at all hours.
    pub hours: Vec<Hours>,
    /// The hours apply to the way back too.
    pub locks_in: bool,
    /// Minutes after the game day begins, sorted and within one day. With none, she may start at any time.
    pub departures: Vec<u32>,
    /// For a *ride*, the milliseconds that the crossing takes whatever her speed.
    pub ride: Option<i64>,
    /// For each minute of the day, the minutes until the next departure. Searches read it in their inner loop.
    pub waits: OnceLock<Box<[u16]>>,
}
stable_hash!(Timetable { hours, locks_in, departures, ride } except { waits });

/// One entry of `hours`. Like a block, it belongs to the day on which it starts.
#[derive(Debug)]
pub(crate) struct Hours {
    /// Minutes after the game day begins.
    pub start: u32,
    pub minutes: u32,
    pub when: Option<Condition>,
    /// The condition as it is written, for messages.
    pub when_text: Option<Name>,
}
stable_hash!(Hours { start, minutes, when } except { when_text });

/// One direction of a portal, as one walker finds it.
pub(crate) struct Openings<'a, F> {
    pub timetable: &'a Timetable,
    pub is_way_back: bool,
    /// The game days that are searched.
    pub days: RangeInclusive<i64>,
    /// Whether the condition of the entry of this index holds on a day. It is asked only if the answer matters.
    pub holds: F,
}

impl Timetable {
    /// Whether the time has any say in crossing it in this direction.
    pub fn applies(&self, is_way_back: bool) -> bool {
        self.ride.is_some() || !self.departures.is_empty() || !self.hours_for(is_way_back).is_empty()
    }

    pub fn hours_for(&self, is_way_back: bool) -> &[Hours] {
        if is_way_back && !self.locks_in { &[] } else { &self.hours }
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.hours.iter().flat_map(|entry| &entry.when)
    }

    /// Words it for a label, such as `09:00 to 17:00` or `departs 08:00, 12:00; takes 20 min`.
    pub fn describe(&self, calendar: &Calendar) -> String {
        const MOST_TIMES: usize = 8;
        let clock = |minute: u32| calendar.format_time(Moment(millis(minute)));
        let hours = self.hours.iter().map(|Hours { start, minutes, when_text, .. }| {
            let times = match *minutes {
                DAY_MINUTES => "all day".into(),
                _ => format!("{} to {}", clock(*start), clock(start + minutes)),
            };
            when_text.iter().fold(times, |times, when| format!("{times} when {when}"))
        });
        let departures = match self.departures[..] {
            [] => None,
            [first, .., last] if self.departures.len() > MOST_TIMES => Some(format!(
                "departs {} times from {} to {}",
                self.departures.len(),
                clock(first),
                clock(last)
            )),
            _ => Some(format!(
                "departs {}",
                Vec::from_iter(self.departures.iter().copied().map(clock)).join(", ")
            )),
        };
        let ride = self.ride.map(|millis| format!("takes {} min", millis as f64 / MINUTE as f64));
        Vec::from_iter(hours.chain(departures).chain(ride)).join("; ")
    }

    /// The first departure at or after `from`.
    fn next_departure(&self, from: i64) -> i64 {
        if self.departures.is_empty() {
            return from;
        }
        let minute = from.saturating_add(MINUTE - 1).div_euclid(MINUTE);
        let waits =
            self.waits.get_or_init(|| (0..DAY_MINUTES).map(|minute| self.wait_from(minute)).collect());
        (minute + i64::from(waits[minute.rem_euclid(DAY_MINUTES.into()) as usize])).saturating_mul(MINUTE)
    }

    fn wait_from(&self, minute: u32) -> u16 {
        let next = self.departures.get(self.departures.partition_point(|&departure| departure < minute));
        (next.copied().unwrap_or(self.departures[0] + DAY_MINUTES) - minute) as u16
    }

    /// The last departure at or before `by`.
    fn last_departure(&self, by: i64) -> i64 {
        let dawn = by.div_euclid(DAY) * DAY;
        let gone = self.departures.partition_point(|&minute| dawn + millis(minute) <= by);
        match (self.departures[..gone].last(), self.departures.last()) {
            (Some(&minute), _) => dawn + millis(minute),
            (None, Some(&minute)) => dawn - DAY + millis(minute),
            (None, None) => by,
        }
    }
}

impl Hours {
    /// Whether it has this minute of the day, on the days when it holds.
    pub fn covers(&self, minute: u32) -> bool {
        (minute + 2 * DAY_MINUTES - self.start) % DAY_MINUTES < self.minutes
    }

    fn on_day(&self, day: i64) -> Range<i64> {
        let start = (day - 1) * DAY + millis(self.start);
        start..start + millis(self.minutes)
    }
}

impl<F: Fn(usize, i64) -> bool> Openings<'_, F> {
    /// The first instant, from `from` on, at which she may start across.
    pub fn next(&self, from: Moment) -> Option<Moment> {
        let (hours, horizon) = (self.timetable.hours_for(self.is_way_back), self.days.end() * DAY);
        let soonest = self.timetable.next_departure(from.0);
        let minute = (soonest.rem_euclid(DAY) / MINUTE) as u32;
        if hours.is_empty() || hours.iter().any(|entry| entry.when.is_none() && entry.covers(minute)) {
            return (soonest < horizon).then_some(Moment(soonest));
        }
        let mut best = horizon;
        // An entry may start after its day's end, and last a day from then.
        for day in day_of(from.0) - 2..=*self.days.end() {
            if best == soonest || (day - 1) * DAY >= best {
                break;
            }
            for (index, entry) in hours.iter().enumerate() {
                let open = entry.on_day(day);
                let start =
                    if open.start > soonest { self.timetable.next_departure(open.start) } else { soonest };
                if start < open.end.min(best) && self.applies(entry, index, day) {
                    best = start;
                }
            }
        }
        (best < horizon).then_some(Moment(best))
    }

    /// The last instant, up to `by`, at which she may plan to start across. She aims for no later than the start of
    /// an entry's last minute, so that her day keeps to round times.
    pub fn last(&self, by: Moment) -> Option<Moment> {
        let (hours, floor) = (self.timetable.hours_for(self.is_way_back), (self.days.start() - 1) * DAY - 1);
        let latest = self.timetable.last_departure(by.0.min(self.days.end() * DAY - 1));
        let mut best = if hours.is_empty() { latest } else { floor };
        for day in (self.days.start() - 2..=day_of(latest)).rev() {
            for (index, entry) in hours.iter().enumerate() {
                let open = entry.on_day(day);
                let start = self.timetable.last_departure(latest.min(open.end - MINUTE));
                if start >= open.start && start > best && self.applies(entry, index, day) {
                    best = start;
                }
            }
        }
        (best > floor).then_some(Moment(best))
    }

    /// Given an instant at which she may start across, returns when that ends. A departure ends as it begins.
    pub fn end_of(&self, open: Moment) -> Option<Moment> {
        if !self.timetable.departures.is_empty() {
            return Some(open);
        }
        let (hours, mut end) = (self.timetable.hours_for(self.is_way_back), open.0);
        while !hours.is_empty() && day_of(end) <= *self.days.end() {
            let entries = (day_of(end) - 2..=day_of(end))
                .flat_map(|day| hours.iter().enumerate().map(move |(index, entry)| (entry, index, day)));
            let covering = entries.filter(|&(entry, index, day)| {
                entry.on_day(day).contains(&end) && self.applies(entry, index, day)
            });
            match covering.map(|(entry, _, day)| entry.on_day(day).end).max() {
                Some(later) => end = later,
                None => return Some(Moment(end)),
            }
        }
        None
    }

    fn applies(&self, entry: &Hours, index: usize, day: i64) -> bool {
        entry.when.is_none() || (self.holds)(index, day)
    }
}

fn millis(minutes: u32) -> i64 {
    i64::from(minutes) * MINUTE
}

fn day_of(millis: i64) -> i64 {
    millis.div_euclid(DAY) + 1
}
