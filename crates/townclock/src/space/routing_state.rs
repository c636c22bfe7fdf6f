//! Routing state: the portals and cells that are closed to a walker at departure.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{PortalId, Site, WorldId};

/// Cells and nodes that the game has blocked, or on which a wall stands. They can be left but not entered.
#[derive(Clone, Debug, Default, PartialOrd, Ord, Eq)]
pub(crate) struct Obstacles {
    /// Sorted, without repeats.
    sites: Arc<[Site]>,
    /// A hash of the sites, so that a cache can look up a large set without reading it. It is never saved.
    digest: u64,
}

impl Obstacles {
    pub(crate) fn with(&self, sites: &[Site]) -> Obstacles {
        self.iter().chain(sites.iter().copied()).collect()
    }

    pub(crate) fn without(&self, sites: &[Site]) -> Obstacles {
        self.iter().filter(|other| !sites.contains(other)).collect()
    }

    pub(crate) fn contains(&self, site: Site) -> bool {
        self.sites.binary_search(&site).is_ok()
    }

    pub(crate) fn is_subset(&self, other: &Obstacles) -> bool {
        self == other || self.iter().all(|site| other.contains(site))
    }

    pub(super) fn in_world(&self, world: WorldId) -> &[Site] {
        let from = &self.sites[self.sites.partition_point(|site| site.world < world)..];
        &from[..from.partition_point(|site| site.world == world)]
    }

    /// Whether any is in this world.
    pub(super) fn touches(&self, world: WorldId) -> bool {
        self.sites.binary_search_by_key(&world, |site| site.world).is_ok()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sites.is_empty()
    }

    pub(super) fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// In order of world and node.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Site> {
        self.sites.iter().copied()
    }
}

impl PartialEq for Obstacles {
    fn eq(&self, other: &Obstacles) -> bool {
        self.digest == other.digest && (Arc::ptr_eq(&self.sites, &other.sites) || self.sites == other.sites)
    }
}

impl Hash for Obstacles {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

impl FromIterator<Site> for Obstacles {
    fn from_iter<I: IntoIterator<Item = Site>>(sites: I) -> Obstacles {
        let mut sites: Vec<Site> = sites.into_iter().collect();
        sites.sort();
        sites.dedup();
        let digest = sites.iter().fold(0u64, |digest, site| {
            let packed = u64::from(site.world.0) << 32 | u64::from(site.node);
            (digest.rotate_left(23) ^ !packed).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        Obstacles { sites: sites.into(), digest }
    }
}

/// Everything besides its two ends that a route depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RoutingState {
    /// The portals that this walker may not use, sorted.
    pub closed: Arc<[PortalId]>,
    pub blocked: Obstacles,
}

impl RoutingState {
    pub(crate) fn is_closed(&self, portal: PortalId) -> bool {
        self.closed.binary_search(&portal).is_ok()
    }
}

/// Whether a route may use portals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum RouteScope {
    Anywhere,
    /// No portal is used in a direction in which it keeps a timetable.
    Untimed,
    /// No portal is used at all.
    OwnWorld,
}
