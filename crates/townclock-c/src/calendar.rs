//! Reading and writing moments.

use std::ffi::c_char;

use townclock::Moment;

use crate::arguments::{self, Growing};
use crate::output::{List, Out};
use crate::result::{Failure, Outcome, TownclockError, TownclockResult};
use crate::town::{TownclockTown, ask};
use crate::values::TownclockMoment;

/// A moment as the calendar and a clock show it.
#[repr(C)]
pub struct TownclockDate {
    pub season: *const c_char,
    pub weekday: *const c_char,
    /// Counts from 1, as do `year` and `day`.
    pub game_day: u32,
    pub year: u32,
    /// The day of the season.
    pub day: u32,
    /// For the sun and the clock face.
    pub millis_since_midnight: u32,
}

impl Growing for TownclockDate {}

fn since_start(moment: TownclockMoment) -> Outcome<Moment> {
    if moment < 0 {
        return Err(Failure::bad_value(format!("the moment {moment} is before day 1")));
    }
    Ok(Moment::from_millis(moment))
}

/// Reads "3 09:40", "3 09:40:30.5" or "winter 12 09:40".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_parse_moment(
    town: *const TownclockTown,
    text: *const c_char,
    moment: *mut TownclockMoment,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        Out::new(moment, "moment")?
            .put(town.calendar().parse_moment(arguments::text(text, "text")?)?.millis());
        Ok(())
    })
}

/// Writes a moment as "3 09:40". A capacity of 32 always does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_format_moment(
    town: *const TownclockTown,
    moment: TownclockMoment,
    text: *mut c_char,
    capacity: usize,
    length: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        List::for_text(text, capacity, length)?.put_text(town.calendar().format_moment(since_start(moment)?))
    })
}

/// The date and the time of day of a moment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_date(
    town: *const TownclockTown,
    moment: TownclockMoment,
    date: *mut TownclockDate,
    date_size: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let (out, moment) = (Out::sized(date, date_size, "date")?, since_start(moment)?);
        let (date, mut texts) = (town.calendar().date(moment.day()), texts.lock());
        out.put(TownclockDate {
            season: texts.lend(date.season),
            weekday: texts.lend(date.weekday),
            game_day: moment.day(),
            year: date.year,
            day: date.day,
            millis_since_midnight: town.calendar().millis_since_midnight(moment) as u32,
        });
        Ok(())
    })
}
