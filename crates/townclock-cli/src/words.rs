//! How answers word counts, positions and dates. Users' text in the results is still as they wrote it.

use townclock::{Coordinates, Town};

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
pub fn point(position: [f64; 3], dimensions: u8) -> String {
    position.into_iter().take(dimensions.into()).map(number).collect::<Vec<_>>().join(",")
}

/// `town/3,4.5`, or just the world if it has no geometry.
pub fn location(at: Coordinates) -> String {
    match at.dimensions {
        0 => at.world.into(),
        _ => format!("{}/{}", at.world, point(at.position, at.dimensions)),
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
