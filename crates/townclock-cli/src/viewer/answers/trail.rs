//! The part of a route that was really walked.

use townclock::{Coordinates, Leg, Moment, Step};

/// Positions are rounded to millionths.
const SLACK: f64 = 1e-4;

/// From the step's start up to `end`; none unless it is a walk.
pub fn trail(step: &Step, end: Moment) -> Option<Vec<Leg>> {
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

/// The leg, and the corner in it, at which the first segment through a point begins.
fn last_corner_before(legs: &[Leg], at: Coordinates) -> Option<(usize, usize)> {
    let apart = |a: [f64; 3], b: [f64; 3]| (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt();
    legs.iter().enumerate().filter(|(_, leg)| *leg.world == *at.world).find_map(|(index, leg)| {
        let holds = |&corner: &usize| {
            let (from, to) = (leg.points[corner], leg.points[(corner + 1).min(leg.points.len() - 1)]);
            apart(from, at.position) + apart(at.position, to) - apart(from, to) < SLACK
        };
        Some((index, (0..leg.points.len()).find(holds)?))
    })
}
