//! Millionths as decimal text, with no float on the way.

use std::fmt;

/// A number of millionths. It displays in its shortest exact form: `7`, `-0.25`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decimal(pub i64);

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let (whole, fraction) = (self.0.unsigned_abs() / 1_000_000, self.0.unsigned_abs() % 1_000_000);
        let text = format!("{sign}{whole}.{fraction:06}");
        f.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}
