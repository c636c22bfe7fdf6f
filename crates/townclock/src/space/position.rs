//! Where a walker can be: on a site, or a known distance from one.

use std::sync::Arc;

use super::{Length, Point};
use crate::digest::stable_hash;

/// A world's index in the atlas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct WorldId(pub u32);
stable_hash!(WorldId(value));

/// A portal's index in the atlas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PortalId(pub u32);

/// A cell (counted row by row), a network node, an area or an anchor of a mesh, or a spot of a world with no geometry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub world: WorldId,
    pub node: u32,
}
stable_hash!(Site { world, node });

/// A site, and where the walker is if not exactly on it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position {
    pub site: Site,
    pub off: Option<Arc<Offsite>>,
}
stable_hash!(Position { site, off });

/// A position that is not on a site. `length` is always the distance to walk to the site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Offsite {
    /// A free position, joined to the site by a straight line.
    Free { point: Point, length: Length },
    /// Part-way along the step or edge from `from` to the site. The walker always finishes it.
    Edge { from: Site, point: Point, length: Length },
    /// In a portal: drawn at `near` until `length` is walked, and then on the site.
    Crossing { near: Site, length: Length },
    /// On the last straight line from the site out to the free position `toward`. A route to that
    /// same position goes straight on, and any other goes back to the site.
    Leaving { point: Point, length: Length, toward: Point },
    /// At this very point of the mesh's area that the site is. Routes begin and end there, and not at the site.
    Within { point: Point },
}
stable_hash!(enum Offsite {
    0 Free { point, length },
    1 Edge { from, point, length },
    2 Crossing { near, length },
    3 Leaving { point, length, toward },
    4 Within { point },
});

impl Offsite {
    /// What is left to walk to the site.
    pub(crate) fn length(&self) -> Length {
        match *self {
            Offsite::Free { length, .. }
            | Offsite::Edge { length, .. }
            | Offsite::Crossing { length, .. }
            | Offsite::Leaving { length, .. } => length,
            Offsite::Within { .. } => 0,
        }
    }

    /// The same kind of position, nearer to its site.
    pub(super) fn moved(self, point: Point, length: Length) -> Offsite {
        match self {
            Offsite::Free { .. } => Offsite::Free { point, length },
            Offsite::Edge { from, .. } => Offsite::Edge { from, point, length },
            Offsite::Crossing { near, .. } => Offsite::Crossing { near, length },
            Offsite::Leaving { toward, .. } => Offsite::Leaving { point, length, toward },
            Offsite::Within { .. } => Offsite::Within { point },
        }
    }
}

impl Position {
    pub(crate) fn offsite(site: Site, off: Offsite) -> Position {
        Position { site, off: Some(Arc::new(off)) }
    }
}

impl From<Site> for Position {
    fn from(site: Site) -> Position {
        Position { site, off: None }
    }
}
