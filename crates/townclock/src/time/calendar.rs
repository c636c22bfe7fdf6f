//! Weekdays, seasons and years, and moments as text.

use std::fmt;

use super::{ClockTime, DAY, LAST_DAY, Moment};
use crate::Error;
use crate::digest::stable_hash;
use crate::text::Name;
use crate::text::folded;

/// A town's weekdays and seasons, and the hour at which its days begin.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Calendar {
    /// Never empty.
    pub(crate) weekdays: Vec<Name>,
    /// Never empty.
    pub(crate) seasons: Vec<Season>,
    /// Whole minutes, before 24:00.
    pub(crate) day_start: ClockTime,
}
stable_hash!(Calendar { weekdays, seasons, day_start });

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Season {
    pub name: Name,
    /// At least 1.
    pub days: u32,
}
stable_hash!(Season { name, days });

/// A game day as the calendar names it. It displays as `Tue, winter 12, year 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Date<'a> {
    /// Counts from 1.
    pub year: u32,
    /// The season's name.
    pub season: &'a str,
    /// The day of the season, counted from 1.
    pub day: u32,
    /// The weekday's name.
    pub weekday: &'a str,
}

impl Default for Calendar {
    fn default() -> Self {
        Self {
            weekdays: ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"].map(Name::from).into(),
            seasons: ["spring", "summer", "fall", "winter"]
                .map(|name| Season { name: name.into(), days: 28 })
                .into(),
            day_start: ClockTime::default(),
        }
    }
}

impl Calendar {
    /// How many days a year has.
    pub fn days_in_year(&self) -> u32 {
        self.seasons.iter().fold(0, |days, season| days.saturating_add(season.days))
    }

    /// The date of a game day. Day 1 is the first weekday and the first day of the first season.
    pub fn date(&self, day: u32) -> Date<'_> {
        let day = i64::from(day);
        let (season, day_of_season) = self.season_of(day);
        Date {
            year: self.year_of(day) as u32,
            season: &season.name,
            day: day_of_season,
            weekday: self.weekday_of(day),
        }
    }

    /// Days before day 1 count back from the end of year 0, as they do for weekdays and seasons.
    pub(crate) fn year_of(&self, day: i64) -> i64 {
        (day - 1).div_euclid(self.days_in_year().into()) + 1
    }

    pub(crate) fn weekday_of(&self, day: i64) -> &Name {
        &self.weekdays[(day - 1).rem_euclid(self.weekdays.len() as i64) as usize]
    }

    /// The season of a game day, and the day of that season.
    pub(crate) fn season_of(&self, day: i64) -> (&Season, u32) {
        let mut days_gone = (day - 1).rem_euclid(self.days_in_year().into()) as u32;
        let mut index = 0;
        while days_gone >= self.seasons[index].days {
            days_gone -= self.seasons[index].days;
            index += 1;
        }
        (&self.seasons[index], days_gone + 1)
    }

    /// Reads a game day: its number (`96`), or its date (`winter 12`, `year 2 winter 12`).
    ///
    /// It also reads a [`Date`] as that displays itself: `Fri, winter 12, year 1`.
    pub fn parse_day(&self, text: &str) -> Result<u32, Error> {
        if let [weekday, date, year] = Vec::from_iter(text.split(',').map(str::trim))[..] {
            let day = self.parse_day(&format!("{year} {date}"))?;
            let wrong =
                || Error::bad_value(format!("there is no day `{text}`: that date is {}", self.date(day)));
            return (folded(self.date(day).weekday) == folded(weekday)).then_some(day).ok_or_else(wrong);
        }
        let malformed = || {
            let season = &self.seasons[0].name;
            Error::bad_value(format!(
                "`{text}` is not a day; write its number, such as 3, or a date, such as {season} 1"
            ))
        };
        let number = |word: &str| word.parse::<u32>().map_err(|_| malformed());
        let words: Vec<&str> = text.split_whitespace().collect();
        let day = match words[..] {
            [day] => number(day)?.into(),
            ["year", year, ref season @ .., day] if !season.is_empty() => {
                self.day_of_date(number(year)?, &season.join(" "), number(day)?)?
            }
            [ref season @ .., day] => self.day_of_date(1, &season.join(" "), number(day)?)?,
            [] => return Err(malformed()),
        };
        let in_range = u32::try_from(day).ok().filter(|day| (1..=LAST_DAY).contains(day));
        in_range.ok_or_else(|| {
            Error::bad_value(format!("there is no day `{text}`: days run from 1 to {LAST_DAY}"))
        })
    }

    fn day_of_date(&self, year: u32, season: &str, day: u32) -> Result<i128, Error> {
        let names = || self.seasons.iter().map(|season| &*season.name);
        let index = names()
            .position(|name| name == season)
            .or_else(|| names().position(|name| name.to_lowercase() == season.to_lowercase()))
            .ok_or_else(|| Error::unknown("season", season, names()))?;
        let days = self.seasons[index].days;
        if !(1..=days).contains(&day) {
            return Err(Error::bad_value(format!(
                "{season} has no day {day}: its days run from 1 to {days}"
            )));
        }
        let earlier: i128 = self.seasons[..index].iter().map(|season| i128::from(season.days)).sum();
        Ok((i128::from(year) - 1) * i128::from(self.days_in_year()) + earlier + i128::from(day))
    }

    /// Reads a day, as [`Calendar::parse_day`] does, and a time within it: `3 09:40`, `3 09:40:30.5`
    /// or `winter 12 09:40`.
    pub fn parse_moment(&self, text: &str) -> Result<Moment, Error> {
        let Some((day, time)) = text.trim().rsplit_once(char::is_whitespace) else {
            return Err(Error::bad_value(format!(
                "`{text}` is not a moment; write a day and a time, such as \"3 09:40\""
            )));
        };
        let time: ClockTime = time.parse().map_err(Error::bad_value)?;
        Ok(Moment::start_of_day(self.parse_day(day)?).plus_millis(time.since(self.day_start)))
    }

    /// Writes a moment as [`Calendar::parse_moment`] reads it: `3 09:40`.
    pub fn format_moment(&self, moment: Moment) -> String {
        format!("{} {}", moment.day(), self.format_time(moment))
    }

    /// Writes what a clock shows at a moment: `09:40`, with seconds only where there are any.
    pub fn format_time(&self, moment: Moment) -> String {
        ClockTime(self.millis_since_midnight(moment)).to_string()
    }

    /// What a clock shows at a moment, as a number: for the sun and the clock face.
    pub fn millis_since_midnight(&self, moment: Moment) -> i64 {
        (moment.0.rem_euclid(DAY) + self.day_start.0) % DAY
    }
}

impl fmt::Display for Date<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} {}, year {}", self.weekday, self.season, self.day, self.year)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_day_numbers_agree() {
        let calendar = Calendar::default();
        assert_eq!(calendar.date(1).to_string(), "Mon, spring 1, year 1");
        assert_eq!(calendar.date(96).to_string(), "Fri, winter 12, year 1");
        for day in 1..400 {
            let Date { year, season, day: of_season, .. } = calendar.date(day);
            assert_eq!(calendar.parse_day(&format!("year {year} {season} {of_season}")), Ok(day));
            assert_eq!(calendar.parse_day(&calendar.date(day).to_string()), Ok(day));
        }
        assert!(calendar.parse_day("Tue, spring 1, year 1").is_err());
        assert_eq!(calendar.parse_moment("Winter 12 09:40"), calendar.parse_moment("96 09:40"));
    }

    #[test]
    fn small_hours_belong_to_the_day_before_when_days_start_at_six() {
        let calendar = Calendar { day_start: ClockTime::from_minutes(360), ..Calendar::default() };
        assert_eq!(calendar.parse_moment("1 06:00"), Ok(Moment::START));
        let night = calendar.parse_moment("3 01:30").unwrap();
        assert_eq!(calendar.parse_moment("3 25:30"), Ok(night));
        assert!(night > calendar.parse_moment("3 23:00").unwrap());
        assert_eq!(calendar.format_moment(night), "3 01:30");
    }

    #[test]
    fn bad_moments_name_their_cause() {
        let message = |text| Calendar::default().parse_moment(text).unwrap_err().to_string();
        assert!(message("09:40").contains("a day and a time"));
        assert!(message("0 09:40").contains("days run from 1"));
        assert!(message("year 0 spring 1 09:40").contains("days run from 1"));
        assert!(message("year 4000000000 spring 1 09:40").contains("days run from 1"));
        assert!(message("wintre 2 09:40").contains("did you mean `winter`"));
        assert!(message("winter 29 09:40").contains("1 to 28"));
    }
}
