//! Sorts the game's days into classes: a lead-in, and then one period of the calendar that repeats for ever.

use crate::content::{Condition, Content, Subject, ValueKind};
use crate::inspect::scenario::ClockFacts;
use crate::space::UNIT;
use crate::time::LAST_DAY;

/// The most days that are told apart.
const MOST_DAYS: u64 = 1 << 15;

/// Maps each game day to its *day class*. No condition can tell two days of one class apart, nor the days that follow
/// them. Day 1 has a class to itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeline {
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
                        if let ValueKind::Number(millionths) = value.0 {
                            last_year = last_year.max((millionths / UNIT).clamp(0, LAST_DAY.into()) as u64);
                        }
                    }
                }
                _ => {}
            }
        }
        let round = (1..=by_week).map(|years| years * by_year).find(|days| days % by_week == 0).unwrap_or(1);
        // The day after the last named year differs too, by its yesterday.
        let lead_in = last_year * year + 1;
        match lead_in + round {
            ..=MOST_DAYS => Self { lead_in: lead_in as u32, round: round as u32, is_cut_short: false },
            _ => Self { lead_in: MOST_DAYS as u32 - 1, round: 1, is_cut_short: true },
        }
    }

    /// Finds the clock facts. If one needs a period to settle down, that period joins the lead-in. One that never repeats
    /// with the calendar is left out.
    pub fn with_clock_facts(mut self, content: &Content) -> (Self, ClockFacts) {
        let Self { lead_in, round, .. } = self;
        let mut facts = ClockFacts::new(content, lead_in + 3 * round);
        facts.0.retain(|_, fact| fact.repeats(lead_in + round, round));
        if !facts.0.values().all(|fact| fact.repeats(lead_in, round)) {
            self.lead_in += round;
        }
        (self, facts)
    }

    /// Returns the number of classes. Class 0 is day 1's, and so on.
    pub fn day_classes(self) -> u32 {
        self.lead_in + self.round
    }

    pub fn class_of(self, day: u32) -> u32 {
        let gone = day - 1;
        if gone < self.day_classes() { gone } else { self.lead_in + (gone - self.lead_in) % self.round }
    }

    /// The last day that can be proved.
    pub fn last_day(self) -> u32 {
        if self.is_cut_short { self.day_classes() } else { LAST_DAY }
    }
}
