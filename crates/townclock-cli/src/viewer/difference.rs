//! How two days of one NPC differ. The timeline, Compare and an exported script all use this.

use townclock::{Step, tools};

use super::segment::Segment;
use super::walked::{distance, is_between, walked_legs};
use crate::words;

/// These tolerances allow for a walk that a recompile cuts in two, and so rounds twice. The first is in milliseconds.
const SAME_TIME: i64 = 1_000;
pub const SAME_POSITION: f64 = 0.02;

/// The segments of one day that the other does not have.
pub fn missing<'s, 'a>(day: &'s [Segment<'a>], other: &[Segment]) -> Vec<&'s Segment<'a>> {
    day.iter().filter(|old| !other.iter().any(|new| is_same(old, new))).collect()
}

fn is_same(old: &Segment, new: &Segment) -> bool {
    (old.start - new.start).abs() < SAME_TIME
        && (old.state, old.source, old.activity, old.place)
            == (new.state, new.source, new.activity, new.place)
        && details(old, new).is_empty()
}

/// Describes each way in which two segments differ although their table rows are the same.
pub fn details(old: &Segment, new: &Segment) -> Vec<String> {
    let mut details = Vec::new();
    for (verb, shift) in [("starts", new.start - old.start), ("ends", new.end - old.end)] {
        if shift.abs() >= SAME_TIME {
            let way = if shift > 0 { "later" } else { "earlier" };
            details.push(format!("{verb} {} {way}", words::duration(shift.abs())));
        }
    }
    if !has_same_path(&old.steps, &new.steps) {
        let moves = matches!(new.state, "walking" | "roaming");
        details.push(if moves { "takes another route" } else { "is on another spot" }.into());
    }
    if old.trouble != new.trouble {
        let [old, new] = [old, new].map(|one| one.trouble.unwrap_or("no trouble").replace('-', " "));
        details.push(format!("is marked “{new}”, not “{old}”"));
    }
    if (old.schedule, old.block) != (new.schedule, new.block) {
        let [old, new] = [old, new].map(|one| {
            let block = one.block.filter(|_| old.block != new.block);
            Vec::from_iter([one.schedule.unwrap_or("override")].into_iter().chain(block)).join("/")
        });
        details.push(format!("is from `{new}`, not `{old}`"));
    }
    details
}

fn has_same_path(old: &[Step], new: &[Step]) -> bool {
    if matches!((old, new), ([old], [new]) if tools::is_same_walk(old, new)) {
        return true;
    }
    let (old, new) = (corners(old), corners(new));
    old.len() == new.len()
        && old.iter().zip(&new).all(|(a, b)| a.space == b.space && distance(a.at, b.at) < SAME_POSITION)
}

struct Corner {
    /// The world, or with no geometry the place.
    space: String,
    at: [f64; 3],
}

/// Lists where a path starts, turns and ends. The result does not depend on how it is cut into steps.
fn corners(steps: &[Step]) -> Vec<Corner> {
    let mut corners = Vec::<Corner>::new();
    let mut add = |space: &str, at| {
        if let [.., a, b] = &corners[..]
            && (a.space == space && b.space == space && is_between(a.at, b.at, at))
        {
            corners.pop();
        }
        if corners.last().is_none_or(|last| last.space != space || last.at != at) {
            corners.push(Corner { space: space.into(), at });
        }
    };
    for step in steps {
        match (walked_legs(step, step.end()), step.from()) {
            (Some(legs), _) => {
                legs.iter().for_each(|leg| leg.points.iter().for_each(|&at| add(&leg.world, at)))
            }
            (None, Some(at)) if at.dimensions == 0 => add(tools::node(step).unwrap_or(at.world), at.position),
            (None, Some(at)) => add(at.world, at.position),
            (None, None) => {}
        }
    }
    corners
}
