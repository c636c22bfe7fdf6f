//! Times as a clock on the wall shows them.

use std::fmt;
use std::str::FromStr;

use super::{DAY, MINUTE};
use crate::digest::stable_hash;

const LAST_HOUR: i64 = 47;

/// Milliseconds since midnight, up to 47:59:59.999: `25:30` is 01:30 of the night that follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClockTime(pub i64);
stable_hash!(ClockTime(value));

impl ClockTime {
    pub fn from_minutes(minutes: u32) -> Self {
        Self(i64::from(minutes) * MINUTE)
    }

    /// Minutes since midnight, unless there are seconds left over.
    pub fn whole_minutes(self) -> Option<u32> {
        (self.0 % MINUTE == 0).then_some((self.0 / MINUTE) as u32)
    }

    /// Milliseconds into a game day that begins at `day_start`. An earlier time is in the night
    /// that follows.
    pub fn since(self, day_start: Self) -> i64 {
        let offset = self.0 - day_start.0;
        if offset < 0 { offset + DAY } else { offset }
    }
}

/// Reads `H:MM[:SS[.mmm]]`. The error is a sentence for the user.
impl FromStr for ClockTime {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || format!("`{text}` is not a time; write hours and minutes, such as 09:40");
        let digits = |part: &str, lengths: std::ops::RangeInclusive<usize>| {
            let plain = lengths.contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit());
            part.parse::<i64>().ok().filter(|_| plain).ok_or_else(malformed)
        };
        let mut parts = text.trim().splitn(3, ':');
        let hours = digits(parts.next().unwrap_or_default(), 1..=2)?;
        let minutes = digits(parts.next().unwrap_or_default(), 2..=2)?;
        let rest = parts.next().unwrap_or("00");
        let (seconds, fraction) = rest.split_once('.').unwrap_or((rest, "0"));
        let seconds = digits(seconds, 2..=2)?;
        let millis = digits(fraction, 1..=3)? * 10_i64.pow(3 - fraction.len() as u32);
        if hours > LAST_HOUR {
            return Err(format!("`{text}` is not a time: hours run to {LAST_HOUR}"));
        }
        if minutes > 59 || seconds > 59 {
            return Err(format!("`{text}` is not a time: minutes and seconds run to 59"));
        }
        Ok(Self((hours * 60 + minutes) * MINUTE + seconds * 1_000 + millis))
    }
}

/// Writes seconds and milliseconds only where there are any.
impl fmt::Display for ClockTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (minutes, millis) = (self.0 / MINUTE, self.0 % MINUTE);
        write!(f, "{:02}:{:02}", minutes / 60, minutes % 60)?;
        if millis != 0 {
            write!(f, ":{:02}", millis / 1_000)?;
        }
        if millis % 1_000 != 0 {
            write!(f, ".{:03}", millis % 1_000)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::ClockTime;

    #[test]
    fn times_read_back_in_their_shortest_form() {
        for (text, shown) in [
            ("9:05", "09:05"),
            ("09:05:00", "09:05"),
            ("25:30", "25:30"),
            ("06:04:30", "06:04:30"),
            ("06:04:00.5", "06:04:00.500"),
        ] {
            assert_eq!(text.parse::<ClockTime>().unwrap().to_string(), shown);
        }
    }

    #[test]
    fn malformed_times_are_refused() {
        for text in [
            "",
            "9",
            "9:5",
            "48:00",
            "09:60",
            "09:00:60",
            "-1:00",
            "+9:00",
            "09:00:00.",
            "09:00:00.1234",
            "é:00",
        ] {
            assert!(text.parse::<ClockTime>().is_err(), "{text}");
        }
    }
}
