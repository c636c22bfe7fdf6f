//! Telling a host that asks for it of each day that begins, exactly once.

use crate::live::{Event, EventKind, Town};
use crate::time::Moment;

pub(crate) fn report_days(town: &mut Town, is_reported: bool) {
    town.clock.reports_days = is_reported;
}

impl Town {
    /// Reports the days that have begun since `day`, if the game has asked for them.
    pub(crate) fn report_days_after(&mut self, day: u32, first_event: usize) {
        if self.clock.reports_days {
            self.insert_days_after(day, first_event);
        }
    }

    /// Puts an event for each day that has begun since `day` in its place among the events from `first_event` on.
    pub(crate) fn insert_days_after(&mut self, day: u32, first_event: usize) {
        if day >= self.now().day() {
            return;
        }
        let mut others = self.events.split_off(first_event);
        for time in (day.max(1) + 1..=self.now().day()).map(Moment::start_of_day) {
            let earlier = others.iter().take_while(|event| event.time < time).count();
            self.events.extend(others.drain(..earlier));
            self.events.push_back(Event { time, id: self.content.name.clone(), kind: EventKind::DayChanged });
        }
        self.events.append(&mut others);
    }

    /// How many of those the host has yet to take.
    pub(crate) fn waiting_days(&self) -> u32 {
        self.events.iter().map(|event| u32::from(event.kind == EventKind::DayChanged)).sum()
    }
}
