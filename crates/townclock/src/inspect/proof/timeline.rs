//! The days that differ: a lead-in, and then one round of the calendar that repeats for good.

use crate::content::{Condition, Content, Kind, Subject};
use crate::space::UNIT;
use crate::time::LAST_DAY;

/// The most days that are told apart.
const MOST_DAYS: u64 = 1 << 15;

/// Numbers each game day by its place, so that days with one place are alike to every condition, and
/// so are the days that follow them. Day 1 has a place to itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timeline {
    lead_in: u32,
    round: u32,
    /// The calendar does not repeat within [`MOST_DAYS`], so later days are not proved.
    pub is_cut_short: bool,
}

impl Timeline {
    pub fn new(content: &Content, leaves: &[&Condition]) -> Self {
        let year = u64::from(content.calendar.days_in_year());
        let (mut by_week, mut by_year, mut last_year) = (1, 1, 0);
        for leaf in leaves {
            match leaf {
                Condition::Test(Subject::Weekday, ..) => by_week = content.calendar.weekdays.len() as u64,
                Condition::Test(Subject::Season | Subject::DayOfSeason, ..) => by_year = year,
                Condition::Test(Subject::Year, test, _) => {
                    for value in test.constants() {
                        if let Kind::Number(millionths) = value.0 {
                            last_year = last_year.max((millionths / UNIT).clamp(0, LAST_DAY.into()) as u64);
                        }
                    }
                }
                _ => {}
            }
        }
        let round = (1..=by_week).map(|years| years * by_year).find(|days| days % by_week == 0).unwrap_or(1);
        let lead_in = (last_year * year).max(1);
        match lead_in + round {
            ..=MOST_DAYS => Self { lead_in: lead_in as u32, round: round as u32, is_cut_short: false },
            _ => Self { lead_in: MOST_DAYS as u32 - 1, round: 1, is_cut_short: true },
        }
    }

    /// How many places there are. Place 0 is day 1's, and so on.
    pub fn places(self) -> u32 {
        self.lead_in + self.round
    }

    pub fn place_of(self, day: u32) -> u32 {
        let gone = day - 1;
        if gone < self.places() { gone } else { self.lead_in + (gone - self.lead_in) % self.round }
    }

    /// The last day that can be proved.
    pub fn last_day(self) -> u32 {
        if self.is_cut_short { self.places() } else { LAST_DAY }
    }
}
