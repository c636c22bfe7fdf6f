//! The part of a route that was really walked.

use townclock::{Coordinates, Leg, Moment, Step};

/// Positions are rounded to millionths.
const TOLERANCE: f64 = 1e-4;

/// Returns the route from the step's start up to `end`, or `None` if the step is not a walk.
pub fn walked_legs(step: &Step, end: Moment) -> Option<Vec<Leg>> {
    let (mut legs, from, to) = (step.route()?.legs, step.from()?, step.at(end)?);
    if let Some((leg, corner)) = last_corner_before(&legs, to) {
        legs.truncate(leg + 1);
        legs[leg].points.truncate(corner + 1);
        legs[leg].points.push(to.position);
    }
    if let Some((leg, corner)) = last_corner_before(&legs, from) {
        legs.drain(..leg);
        legs[0].points.splice(..=corner, [from.position]);
    }
    legs.iter_mut().for_each(|leg| leg.points.dedup());
    Some(legs)
}

/// Finds the first straight line that passes through a point, and returns the indexes of its leg and first corner.
fn last_corner_before(legs: &[Leg], at: Coordinates) -> Option<(usize, usize)> {
    legs.iter().enumerate().filter(|(_, leg)| *leg.world == *at.world).find_map(|(index, leg)| {
        let passes_through = |&corner: &usize| {
            is_between(leg.points[corner], at.position, leg.points[(corner + 1).min(leg.points.len() - 1)])
        };
        Some((index, (0..leg.points.len()).find(passes_through)?))
    })
}

pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

/// Whether a point lies on the straight line between two others.
pub fn is_between(from: [f64; 3], point: [f64; 3], to: [f64; 3]) -> bool {
    distance(from, point) + distance(point, to) - distance(from, to) < TOLERANCE
}
