//! A finished route: corners with running lengths, and the look-ups on them.

use std::ops::Range;

use super::{Atlas, Length, Measure, Offsite, Point, PortalId, Position, Shape, Site, Ways, WorldId};

/// The geometry of one walk.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Route {
    pub(super) from: Position,
    pub(super) to: Position,
    pub(super) measure: Measure,
    pub(super) starts_in_network: bool,
    /// Never empty, and in walking order.
    pub(super) marks: Vec<Mark>,
    /// The corners of all legs. Marks no distance apart share one.
    pub(super) points: Vec<Point>,
    pub(super) legs: Vec<Leg>,
}

/// The end of one segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Mark {
    pub walked: Length,
    /// For a mark off any site, the site that it is joined to.
    pub site: Site,
    pub point: u32,
    pub by: Segment,
}

/// How a mark is reached from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Segment {
    Start,
    /// From an origin off its site to that site.
    LeadIn,
    /// A straight run of cells, or a change of spot.
    Walk,
    Edge,
    Crossing,
    /// From the last site out to a free destination.
    LeadOut,
}

/// One stay in a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Leg {
    pub world: WorldId,
    pub first_point: u32,
    pub begins: Length,
    /// The portal that leads here, unless she was in it before she set off.
    pub portal: Option<PortalId>,
}

/// Where she is drawn during one segment.
#[derive(Clone, Debug)]
pub(crate) struct Straight {
    from: Point,
    to: Point,
    pub walked: Range<Length>,
}

impl Straight {
    #[inline]
    pub(crate) fn point(&self, walked: Length) -> Point {
        self.from.towards(self.to, walked - self.walked.start, self.walked.end - self.walked.start)
    }
}

impl Route {
    pub(crate) fn measure(&self) -> Measure {
        self.measure
    }

    /// The corner points of each stay in a world. Every portal starts a new leg.
    pub(crate) fn legs(&self) -> impl Iterator<Item = (WorldId, &[Point])> {
        self.legs.iter().enumerate().map(|(index, leg)| {
            let end = self.legs.get(index + 1).map_or(self.points.len(), |next| next.first_point as usize);
            (leg.world, &self.points[leg.first_point as usize..end])
        })
    }

    /// Where she is drawn after walking this far. She stays at a portal's near end until she is across.
    pub(crate) fn sample(&self, walked: Length) -> (WorldId, Point) {
        let (last, next) = self.around(walked);
        (
            last.site.world,
            next.map_or_else(|| self.point(last), |next| self.between(last, next).point(walked)),
        )
    }

    /// The segment that she is on after walking this far, unless she has arrived.
    pub(crate) fn straight(&self, walked: Length) -> Option<Straight> {
        let (last, next) = self.around(walked);
        Some(self.between(last, next?))
    }

    /// The direction of the segment being walked or, in a crossing and at the end, of the last one walked.
    pub(crate) fn heading(&self, walked: Length) -> Option<Point> {
        let so_far = &self.marks[..self.marks.len().min(self.passed(walked) + 1)];
        let moves = |pair: &&[Mark]| pair[0].point != pair[1].point && !self.is_crossing(&pair[1]);
        let pair = so_far.windows(2).rev().find(moves)?;
        Some(self.point(&pair[1]).minus(self.point(&pair[0])))
    }

    /// The least length above `walked` at which she is in a new leg.
    pub(crate) fn next_leg_at(&self, walked: Length) -> Option<Length> {
        self.legs_after(walked).first().map(|leg| leg.begins)
    }

    /// A position from which another route starts exactly at `sample(walked)`.
    pub(crate) fn position_at(&self, atlas: &Atlas, walked: Length) -> Position {
        let (last, Some(next)) = self.around(walked) else {
            return self.to.clone();
        };
        if walked == 0 {
            return self.from.clone();
        }
        if walked == last.walked {
            return last.site.into();
        }
        let (_, point) = self.sample(walked);
        let length = next.walked - walked;
        let off = match (next.by, self.from.off.as_deref()) {
            (Segment::LeadIn, Some(&origin)) => origin.moved(point, length),
            (Segment::Crossing, _) => Offsite::Crossing { near: last.site, length },
            (Segment::LeadOut, _) => {
                let whole = self.to.off.as_deref().map_or(0, Offsite::length);
                Offsite::Leaving { point, length: whole.saturating_sub(length), toward: self.point(next) }
            }
            _ => return position_between(atlas, last, next, walked, point),
        };
        Position::offsite(next.site, off)
    }

    /// Whether the rest may still be walked. A step or crossing that has begun always may.
    pub(crate) fn is_open_after(&self, atlas: &Atlas, walked: Length, ways: &Ways) -> bool {
        let ahead = &self.marks[self.passed(walked) - 1..];
        let in_portal = matches!(ahead, [last, next, ..] if last.walked < walked && self.is_crossing(next));
        let mut portals = self.legs_after(walked).iter().skip(in_portal.into()).filter_map(|leg| leg.portal);
        if portals.any(|portal| ways.is_closed(portal)) {
            return false;
        }
        let is_clear = |pair: &[Mark]| {
            let (last, next) = (&pair[0], &pair[1]);
            let terrain = atlas.terrain(next.site.world);
            let done = walked.saturating_sub(last.walked);
            match (next.by, &terrain.shape) {
                (Segment::Walk, Shape::Grid(grid)) => {
                    let run = grid.run(last.site.node, next.site.node);
                    let begun = done.div_ceil(run.step_length(terrain.scale)) as u32;
                    !run.needs(begun).any(|node| ways.blocked.contains(Site { node, ..next.site }))
                }
                (Segment::Walk | Segment::Edge | Segment::Crossing, _) => {
                    done > 0 || !ways.blocked.contains(next.site)
                }
                _ => true,
            }
        };
        ways.blocked.is_empty() || ahead.windows(2).all(is_clear)
    }

    /// Its directed network edges, for [`Atlas::locate_along`].
    pub(crate) fn edges(&self) -> Vec<(Site, Site)> {
        let begun = match self.from.off.as_deref() {
            Some(&Offsite::Edge { from, .. }) if self.starts_in_network => Some((from, self.from.site)),
            _ => None,
        };
        let walks = self.marks.windows(2).filter(|pair| pair[1].by == Segment::Edge);
        begun.into_iter().chain(walks.map(|pair| (pair[0].site, pair[1].site))).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Route>()
            + self.marks.capacity() * size_of::<Mark>()
            + self.points.capacity() * size_of::<Point>()
            + self.legs.capacity() * size_of::<Leg>()
    }

    /// How many marks lie at or before `walked`: at least the first.
    fn passed(&self, walked: Length) -> usize {
        self.marks.partition_point(|mark| mark.walked <= walked)
    }

    fn around(&self, walked: Length) -> (&Mark, Option<&Mark>) {
        let passed = self.passed(walked);
        (&self.marks[passed - 1], self.marks.get(passed))
    }

    fn between(&self, last: &Mark, next: &Mark) -> Straight {
        let to = self.point(if self.is_crossing(next) { last } else { next });
        Straight { from: self.point(last), to, walked: last.walked..next.walked }
    }

    fn legs_after(&self, walked: Length) -> &[Leg] {
        &self.legs[self.legs.partition_point(|leg| leg.begins <= walked)..]
    }

    fn is_crossing(&self, mark: &Mark) -> bool {
        match mark.by {
            Segment::LeadIn => matches!(self.from.off.as_deref(), Some(Offsite::Crossing { .. })),
            by => by == Segment::Crossing,
        }
    }

    fn point(&self, mark: &Mark) -> Point {
        self.points[mark.point as usize]
    }
}

/// The position strictly within a run or an edge. In a run she heads for the next cell, not the next corner.
fn position_between(atlas: &Atlas, last: &Mark, next: &Mark, walked: Length, point: Point) -> Position {
    let terrain = atlas.terrain(next.site.world);
    let Shape::Grid(grid) = &terrain.shape else {
        return Position::offsite(
            next.site,
            Offsite::Edge { from: last.site, point, length: next.walked - walked },
        );
    };
    let run = grid.run(last.site.node, next.site.node);
    let (done, step) = (walked - last.walked, run.step_length(terrain.scale));
    let cell = |steps: u64| Site { node: run.cell_after(steps as u32), ..next.site };
    let from = cell(done / step);
    match done % step {
        0 => from.into(),
        part => Position::offsite(cell(done / step + 1), Offsite::Edge { from, point, length: step - part }),
    }
}
