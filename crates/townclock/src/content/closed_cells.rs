//! The cells that patches have closed in play, and how places make way for them.
//!
//! Such a cell stays walkable in its grid, and is closed as a wall's is. So the router keeps its tables, and a walk that
//! was played before keeps its way.

use std::collections::{BTreeSet, VecDeque};

use super::{Condition, Content, Place, Wall, World};
use crate::space::{Grid, Offsite, Position, Shape, Site, Terrain};

/// Sorted, and without repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ClosedCells(Vec<Site>);

impl ClosedCells {
    pub fn contains(&self, site: Site) -> bool {
        self.0.binary_search(&site).is_ok()
    }

    pub fn sites(&self) -> &[Site] {
        &self.0
    }

    /// The cells that only one of the two has, in order.
    pub fn differences(&self, other: &Self) -> Vec<Site> {
        let only_in = |one: &Self, other: &Self| {
            Vec::from_iter(one.0.iter().copied().filter(|&site| !other.contains(site)))
        };
        let mut sites = [only_in(self, other), only_in(other, self)].concat();
        sites.sort_unstable();
        sites
    }

    /// One wall that always stands for each world that has any.
    pub fn walls<'w>(&self, world: impl Fn(Site) -> &'w World) -> impl Iterator<Item = Wall> {
        self.0.chunk_by(|one, other| one.world == other.world).map(move |sites| Wall {
            id: format!("{}/built", world(sites[0]).id).into(),
            sites: sites.to_vec(),
            when: Condition::All(Vec::new()),
        })
    }

    /// Lists these cells, the closed cells that they touch, those that touch those, and the open ones around them all. It is a
    /// breadth-first search, so the nearest come first.
    pub fn spread_from(
        &self,
        grid: &Grid,
        first: impl IntoIterator<Item = Site>,
    ) -> impl Iterator<Item = Site> {
        let mut queue = VecDeque::from_iter(first.into_iter().map(|site| (site, true)));
        let mut seen = BTreeSet::from_iter(queue.iter().map(|(site, _)| site.node));
        std::iter::from_fn(move || {
            let (site, spreads) = queue.pop_front()?;
            let beside = grid.beside(site.node).filter(|&node| spreads && seen.insert(node));
            queue.extend(beside.map(|node| Site { node, ..site }).map(|next| (next, self.contains(next))));
            Some(site)
        })
    }

    /// The nearest open cell or point that is not `taken`, with no way through the map's own walls.
    fn free_beside(&self, terrain: &Terrain, at: &Position, taken: &[Position]) -> Option<Position> {
        let site = at.site;
        match &terrain.shape {
            Shape::Grid(grid) => {
                let is_free = |&next: &Site| !self.contains(next) && taken.iter().all(|at| at.site != next);
                self.spread_from(grid, [site]).find(is_free).map(Position::from)
            }
            Shape::Mesh(mesh) => {
                let border = mesh.areas_round(site.node, |node| self.contains(Site { node, ..site }));
                mesh.nearest(site.world, terrain.point_of(at), |area| border.contains(&area))
                    .find(|free| !taken.contains(free))
            }
            Shape::Network(_) | Shape::Bare { .. } => None,
        }
    }

    /// Moves whatever of a place has been built on to the cells beside it.
    pub fn displace(&self, terrain: &Terrain, place: Place) -> Place {
        if place.sites().all(|site| !self.contains(site)) {
            return place;
        }
        let moved = |at: &Position, taken: &[Position]| match self.contains(at.site) {
            true => self.free_beside(terrain, at, taken).unwrap_or_else(|| at.clone()),
            false => at.clone(),
        };
        let mut spots = place.spots.clone();
        (0..spots.len()).for_each(|index| spots[index] = moved(&spots[index], &spots));
        let as_spot = place.spots.iter().position(|spot| *spot == place.at);
        let at = as_spot.map_or_else(|| moved(&place.at, &[]), |index| spots[index].clone());
        Place {
            label: place.label.clone(),
            at,
            spots,
            facing: place.facing,
            before_moving: Some(place.into()),
        }
    }
}

impl Extend<Site> for ClosedCells {
    fn extend<I: IntoIterator<Item = Site>>(&mut self, sites: I) {
        self.0.extend(sites);
        self.0.sort();
        self.0.dedup();
    }
}

impl Content {
    /// Where one who is on a closed cell, or stepping onto one, must be put. It is `None` for anyone else.
    pub(crate) fn way_made(&self, at: &Position) -> Option<Position> {
        self.closed.contains(at.site).then_some(())?;
        let (world, point) = self.atlas.whereabouts(at);
        let drawn = match at.off.as_deref() {
            Some(&Offsite::Crossing { near, .. }) => near.into(),
            _ => self.atlas.locate(world, point).unwrap_or_else(|| at.site.into()),
        };
        match self.closed.contains(drawn.site) {
            true => self.closed.free_beside(self.atlas.terrain(world), &drawn, &[]),
            false => Some(drawn),
        }
    }
}
