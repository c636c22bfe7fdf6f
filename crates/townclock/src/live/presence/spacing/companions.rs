//! The offsets of those who follow a leader whom the game moves.
//!
//! A companion's walk is replaced in every frame, and her day keeps no trace of the earlier ones, so no key can foresee her.
//! Nobody makes way for her. She is pushed aside by whoever is near, by a rule that is continuous in where they are drawn.

use super::member::Member;
use super::sighting::{Manner, Sighting};
use crate::live::Town;
use crate::space::{Floor, OpenDisc, Point, UNIT, WorldId};

/// She is pushed out to about this far from another.
const ROOM: i64 = 640_000;
/// It decides her side when she is dead in line with another, along any of a grid's directions.
const BIAS: Point = Point { x: 250_000, y: 130_000, z: 0 };
/// A push fades within this of the one point at which it has no direction.
const SOFTNESS: i64 = 120_000;
/// Whoever is farther off than this at a key cannot be drawn near her.
const SIGHT: u64 = 8 * UNIT as u64;
const FARTHEST_PUSH: u64 = 2 * UNIT as u64;

#[derive(Clone, Debug, Default)]
pub(super) struct Companions {
    /// Each one's index among the members, in order, and where she is drawn in plan if she is in this world.
    all: Vec<(usize, Option<Point>)>,
}

impl Companions {
    /// It must follow each change to the members' sightings.
    pub fn find(&mut self, members: &[Member]) {
        let is_one = |&index: &usize| members[index].sightings.iter().flatten().any(is_companion);
        self.all.clear();
        self.all.extend((0..members.len()).filter(is_one).map(|index| (index, None)));
    }

    /// Works out where each is drawn now. She gives way to all others but later companions.
    pub fn place(
        &mut self,
        town: &Town,
        (world, floor): (WorldId, Floor),
        members: &mut [Member],
        part: i64,
    ) {
        for order in 0..self.all.len() {
            let own = self.all[order].0;
            self.all[order].1 = members[own].drawn_in(world, town, floor, part).map(|start| {
                let mut at = start;
                let mut give_way = |theirs: Option<Point>, weight: i64| {
                    let by = theirs.map_or(Point::default(), |theirs| push(at.minus(theirs)));
                    at = at.plus(by.times(weight, 1 << Member::PART_BITS));
                };
                let is_near = |seen: &Sighting| !is_companion(seen) && seen.points[1].is_within(start, SIGHT);
                for (_, other) in members.iter_mut().enumerate().filter(|&(index, _)| index != own) {
                    let weight = other.share_of_keys(part, is_near);
                    if weight > 0 {
                        give_way(other.drawn_in(world, town, floor, part), weight);
                    }
                }
                // These come last, or a passer-by would push her back onto them.
                for &(earlier, drawn) in &self.all[..order] {
                    give_way(drawn, members[earlier].share_of_keys(part, is_companion));
                }
                let by = start.towards(at, FARTHEST_PUSH, start.distance(at)).minus(start);
                match by.times(members[own].share_of_keys(part, is_companion), 1 << Member::PART_BITS) {
                    by if by == Point::default() => start,
                    by => floor.shift(start, by, &mut OpenDisc::default()),
                }
            });
        }
    }

    /// Where a member is drawn in plan, if she is a companion.
    #[inline]
    pub fn drawn(&self, member: usize) -> Option<Point> {
        self.all[self.all.binary_search_by_key(&member, |&(index, _)| index).ok()?].1
    }
}

fn is_companion(sighting: &Sighting) -> bool {
    sighting.manner == Manner::Companion
}

/// How far she is pushed by someone from whom she is so far `apart`.
fn push(apart: Point) -> Point {
    let overlap = ROOM - apart.distance(Point::default()).min(ROOM as u64) as i64;
    let away = Point { z: 0, ..apart }.plus(BIAS);
    away.times(overlap, (away.distance(Point::default()) as i64).max(SOFTNESS))
}
