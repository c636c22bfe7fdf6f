//! The clock and the calendar.

use std::ffi::c_char;
use std::time::Duration;

use townclock::Moment;

use crate::input::{self, Growing};
use crate::output::{List, Slot};
use crate::result::{Failure, Outcome, TownclockError, TownclockResult};
use crate::town::{TownclockTown, ask, change};

/// An instant of game time, in milliseconds since day 1 began, which it did at the calendar's `day_start`.
pub type TownclockMoment = i64;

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

/// For fields in which zero asks for the default.
pub fn unless_zero(moment: TownclockMoment) -> Option<Moment> {
    (moment != 0).then_some(Moment::from_millis(moment))
}

fn since_start(moment: TownclockMoment) -> Outcome<Moment> {
    if moment < 0 {
        return Err(Failure::bad_value(format!("the moment {moment} is before day 1")));
    }
    Ok(Moment::from_millis(moment))
}

/// What the clock says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_now(
    town: *const TownclockTown,
    now: *mut TownclockMoment,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| Slot::new(now, "now").map(|now| now.put(town.now().millis())))
}

/// Moves the clock, and reports every event on the way. It does not matter how the time is cut into frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_advance(
    town: *mut TownclockTown,
    to: TownclockMoment,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.advance(Moment::from_millis(to))?))
}

/// Reaches the same state, but reports only story, spawns, despawns and catch-up. For sleep and fast travel.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_jump(
    town: *mut TownclockTown,
    to: TownclockMoment,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.jump(Moment::from_millis(to))?))
}

/// Spends about so many microseconds of real time on work that would otherwise fall in one later frame: tomorrow's
/// days, the ways round a door that has shut, and the routes that puppets are about to walk. Call it once a frame.
/// It changes no position and no hash. `is_work_left` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_prepare(
    town: *mut TownclockTown,
    budget_micros: u32,
    is_work_left: *mut bool,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        let is_left = town.prepare(Duration::from_micros(budget_micros.into()));
        Slot::optional(is_work_left).inspect(|slot| slot.put(is_left));
        Ok(())
    })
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
        Slot::new(moment, "moment")?.put(town.calendar().parse_moment(input::text(text, "text")?)?.millis());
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
        let (slot, moment) = (Slot::sized(date, date_size, "date")?, since_start(moment)?);
        let (date, mut texts) = (town.calendar().date(moment.day()), texts.lock());
        slot.put(TownclockDate {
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
