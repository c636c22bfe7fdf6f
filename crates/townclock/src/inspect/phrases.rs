//! Turns of phrase that messages and explanations share.

use crate::content::Content;
use crate::space::Position;
use crate::text::Decimal;
use crate::time::MINUTE;

impl Content {
    /// Returns the label of a place at this position, or else its coordinates.
    pub(crate) fn label(&self, position: &Position) -> String {
        let (world, point) = self.atlas.whereabouts(position);
        let places = || self.world(world).places.values();
        let place = places().find(|place| place.at == *position);
        let id = &self.world(world).id;
        match place.or_else(|| places().find(|place| place.spots.contains(position))) {
            Some(place) => place.label.to_string(),
            None if point.z == 0 => format!("{id}/{},{}", Decimal(point.x), Decimal(point.y)),
            None => format!("{id}/{},{},{}", Decimal(point.x), Decimal(point.y), Decimal(point.z)),
        }
    }
}

/// Writes a length of time in minutes, rounded up.
pub(super) fn minutes(millis: i64) -> String {
    counted(millis.unsigned_abs().div_ceil(MINUTE as u64), "minute")
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Joins items as in `a, b and c`.
pub(super) fn listed(items: &[impl ToString], last_joint: &str) -> String {
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {last_joint} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
