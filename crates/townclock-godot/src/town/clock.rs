//! The calendar, and spare time.

use std::time::Duration;

use godot::prelude::*;
use townclock::{Calendar, Moment};

use super::TownclockTown;
use crate::convert::{Outcome, record};

#[godot_api(secondary)]
impl TownclockTown {
    /// Spends about so many real milliseconds on work that would otherwise fall in one later frame:
    /// tomorrow's days, the ways round a door that has shut, and the routes that puppets are about to walk.
    /// It returns whether work is left, and changes no position. The autoload does this each frame.
    #[func]
    fn prepare(&mut self, millis: f64) -> bool {
        self.act("prepare", |town| {
            let budget = Duration::try_from_secs_f64(millis / 1000.0);
            Ok(town
                .prepare(budget.map_err(|_| format!("{millis} is not a number of milliseconds, 0 or more"))?))
        })
    }

    /// Reads a moment, such as `"3 09:40"` or `"winter 12 09:40"`. It is -1 if the text is not one.
    #[func]
    fn parse_moment(&self, text: String) -> i64 {
        self.ask("parse_moment", |town| Ok(Some(town.calendar().parse_moment(&text)?.millis()))).unwrap_or(-1)
    }

    /// Whether [method parse_moment] could read the text.
    #[func]
    fn is_moment(&self, text: String) -> bool {
        self.ask("is_moment", |town| Ok(town.calendar().parse_moment(&text).is_ok()))
    }

    /// The next moment after now at which the clock shows `time`, such as `"06:00"`. It is -1 if the text
    /// is not a time.
    #[func]
    fn next_moment(&self, time: String) -> i64 {
        let next = self.ask("next_moment", |town| {
            let on = |day: u32| town.calendar().parse_moment(&format!("{day} {time}"));
            let today = on(town.now().day())?;
            Ok(Some(if today > town.now() { today } else { on(town.now().day() + 1)? }))
        });
        next.map_or(-1, Moment::millis)
    }

    /// Writes a moment as calls take it: `"3 09:40"`, with seconds where there are any.
    #[func]
    fn format_moment(&self, moment: i64) -> String {
        self.ask("format_moment", |town| Ok(town.calendar().format_moment(since_start(moment)?)))
    }

    /// A moment as the calendar and a clock show it: `game_day` (counted from 1), `year`, `season`, `day`
    /// (of the season), `weekday`, `hour`, `minute`, `time` (`"09:40"`), and `millis_since_midnight`.
    #[func]
    fn date(&self, moment: i64) -> VarDictionary {
        self.ask("date", |town| Ok(date(town.calendar(), since_start(moment)?)))
    }
}

fn since_start(millis: i64) -> Outcome<Moment> {
    if millis < 0 {
        Err(format!("{millis} is before day 1"))?;
    }
    Ok(Moment::from_millis(millis))
}

fn date(calendar: &Calendar, moment: Moment) -> VarDictionary {
    let (date, millis) = (calendar.date(moment.day()), calendar.millis_since_midnight(moment));
    let (hour, minute) = (millis / 3_600_000, millis / 60_000 % 60);
    record([
        ("game_day", moment.day().to_variant()),
        ("year", date.year.to_variant()),
        ("season", date.season.to_variant()),
        ("day", date.day.to_variant()),
        ("weekday", date.weekday.to_variant()),
        ("millis_since_midnight", millis.to_variant()),
        ("hour", hour.to_variant()),
        ("minute", minute.to_variant()),
        ("time", format!("{hour:02}:{minute:02}").to_variant()),
    ])
}
