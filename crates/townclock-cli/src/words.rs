//! How answers word counts, positions and dates. Users' text in the results is still as they wrote it.

use townclock::{Coordinates, Town};

/// In milliseconds.
pub const MINUTE: i64 = 60_000;
/// In milliseconds.
pub const DAY: i64 = 24 * 60 * MINUTE;

/// `40s`, `14m` or `3h 05m`, to the nearest of the last unit.
pub fn duration(millis: i64) -> String {
    match (millis.saturating_add(500) / 1_000, millis.saturating_add(MINUTE / 2) / MINUTE) {
        (seconds @ ..60, _) => format!("{seconds}s"),
        (_, minutes @ ..60) => format!("{minutes}m"),
        (_, minutes) if minutes % 60 == 0 => format!("{}h", minutes / 60),
        (_, minutes) => format!("{}h {:02}m", minutes / 60, minutes % 60),
    }
}

/// `1 error`, `2 errors`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// To a hundredth, with no zeros after the point.
pub fn number(number: f64) -> String {
    // Adding zero turns -0 into 0.
    ((number * 100.0).round() / 100.0 + 0.0).to_string()
}

/// `3,4.5`, as locations write it.
pub fn point(coordinates: impl Iterator<Item = f64>) -> String {
    coordinates.map(number).collect::<Vec<_>>().join(",")
}

/// `town/3,4.5`, or just the world if it has no geometry.
pub fn location(at: Coordinates) -> String {
    match at.dimensions {
        0 => at.world.into(),
        _ => format!("{}/{}", at.world, point(at.position.into_iter().take(at.dimensions.into()))),
    }
}

/// `day 1 (Mon, spring 1, year 1)`.
pub fn today(town: &Town) -> String {
    let day = town.now().day();
    format!("day {day} ({})", town.calendar().date(day))
}

/// `09:40 on day 1 (Mon, spring 1, year 1)`.
pub fn now(town: &Town) -> String {
    format!("{} on {}", town.calendar().format_time(town.now()), today(town))
}

/// A block's place, or else whom it has her follow.
pub fn destination(place: Option<&str>, leader: Option<&str>) -> String {
    leader.map_or_else(|| place.unwrap_or_default().into(), |leader| format!("with {leader}"))
}
