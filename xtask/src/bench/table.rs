//! The one table that the benchmarks print, a row as each is measured.

use std::time::Duration;

/// What a ratio should reach.
#[derive(Clone, Copy)]
pub enum Reach {
    /// The other takes at least so many times as long.
    Faster(f64),
    /// Ours takes at most so many times as long, or as much.
    AtMost(f64),
    /// The row is only listed, as how many times faster ours is.
    Listed,
}

#[derive(Clone, Copy)]
pub enum Amount {
    Time(Duration),
    Bytes(f64),
    Count(f64),
}

pub fn heading() {
    println!("| Work | Ours | Beside | Takes | Ratio | Reach |\n|---|--:|---|--:|--:|---|");
}

pub fn row(work: &str, ours: impl Into<Amount>, beside: &str, theirs: impl Into<Amount>, reach: Reach) {
    let (ours, theirs) = (ours.into(), theirs.into());
    let share = ours.value() / theirs.value();
    let verdict = |is_met| if is_met { "met" } else { "**missed**" };
    let (ratio, reach) = match reach {
        Reach::Faster(times) => (1.0 / share, format!("{times}× faster: {}", verdict(share * times <= 1.0))),
        Reach::AtMost(times) => (share, format!("at most {times}×: {}", verdict(share <= times))),
        Reach::Listed => (1.0 / share, "faster: no target".into()),
    };
    println!("| {work} | {ours} | {beside} | {theirs} | {} | {reach} |", figure(ratio));
}

/// A figure with nothing beside it. `is_met` says whether it reaches what `reach` says, if anything.
pub fn lone(work: &str, ours: impl Into<Amount>, reach: Option<(&str, bool)>) {
    let reach =
        reach.map(|(reach, is_met)| format!("{reach}: {}", if is_met { "met" } else { "**missed**" }));
    println!("| {work} | {} | | | | {} |", ours.into(), reach.unwrap_or_default());
}

impl Amount {
    fn value(self) -> f64 {
        match self {
            Self::Time(time) => time.as_secs_f64(),
            Self::Bytes(value) | Self::Count(value) => value,
        }
    }
}

impl From<Duration> for Amount {
    fn from(time: Duration) -> Self {
        Self::Time(time)
    }
}

impl std::fmt::Display for Amount {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let units: &[(f64, &str)] = match self {
            Self::Time(_) => &[(1.0, " s"), (1e-3, " ms"), (1e-6, " µs"), (1e-9, " ns")],
            Self::Bytes(_) => &[(1e9, " GB"), (1e6, " MB"), (1e3, " kB"), (1.0, " B")],
            Self::Count(count) => return write!(f, "{count}"),
        };
        let (size, unit) = units.iter().find(|(size, _)| self.value() >= *size).unwrap_or(&units[3]);
        write!(f, "{}{unit}", figure(self.value() / size))
    }
}

/// To about three figures.
fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 0.1].iter().filter(|&&bound| value < bound).count();
    format!("{value:.decimals$}")
}
