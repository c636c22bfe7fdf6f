//! Saved positions, on maps that may have changed.

use std::collections::HashMap;
use std::sync::Arc;

use super::records::{OffsiteKind, SavedOffsite, SavedPoint, SavedPosition, SavedSite, SavedWays};
use crate::content::{Content, Location, Place};
use crate::space::{
    MAX_COORDINATE, Obstacles, Offsite, Point, PortalId, Position, Site, UNIT, Ways, WorldId,
};

/// Something found again on the map.
pub(super) struct Found<T> {
    pub it: T,
    /// It is just where it was.
    pub is_intact: bool,
}

pub(super) fn point(saved: &SavedPoint) -> Option<Point> {
    let point = Point { x: saved.x.0, y: saved.y.0, z: saved.z.map_or(0, |z| z.0) };
    [point.x, point.y, point.z]
        .iter()
        .all(|axis| axis.unsigned_abs() <= (MAX_COORDINATE * UNIT) as u64)
        .then_some(point)
}

pub(super) fn world_point(content: &Content, saved: &SavedSite) -> Option<(WorldId, Point)> {
    Some((*content.world_ids.get(&*saved.world)?, point(&saved.point)?))
}

pub(super) fn place(content: &Content, label: &str) -> Option<Arc<Place>> {
    if let Ok(Location::Place(place)) = content.location(label) { Some(place) } else { None }
}

/// The node of that name wherever it now is, or else the site nearest to the saved point.
fn site(content: &Content, saved: &SavedSite) -> Option<Found<Site>> {
    let (world, point) = world_point(content, saved)?;
    let nodes = &content.world(world).nodes;
    let named = saved.node.as_deref().and_then(|name| nodes.binary_search_by(|node| (**node).cmp(name)).ok());
    let site = match named {
        Some(node) => Site { world, node: node as u32 },
        None => content
            .atlas
            .locate(world, point)
            .map(|at| at.site)
            .or_else(|| content.atlas.nearest(world, point))?,
    };
    Some(Found { it: site, is_intact: content.atlas.point(site) == point })
}

pub(super) fn position(content: &Content, saved: &SavedPosition) -> Option<Found<Position>> {
    let anchor = site(content, &saved.site);
    let Some(off) = &saved.off else {
        return anchor.map(|site| Found { it: site.it.into(), is_intact: site.is_intact });
    };
    let as_saved = anchor
        .as_ref()
        .filter(|site| site.is_intact)
        .and_then(|site| Some(Position::offsite(site.it, offsite(content, site.it, off)?)));
    if let Some(position) = as_saved {
        return Some(Found { it: position, is_intact: true });
    }
    // What she was bound for has gone or moved, so she stands where she was drawn, or as near as may be.
    let drawn = SavedSite {
        point: off.point.clone(),
        node: None,
        ..off.from.clone().unwrap_or_else(|| saved.site.clone())
    };
    let located = world_point(content, &drawn).and_then(|(world, point)| content.atlas.locate(world, point));
    let is_intact = located.is_some();
    Some(Found { it: located.or_else(|| Some(site(content, &drawn).or(anchor)?.it.into()))?, is_intact })
}

fn offsite(content: &Content, anchor: Site, saved: &SavedOffsite) -> Option<Offsite> {
    let (at, length) = (point(&saved.point)?, saved.length.0.cast_unsigned());
    let from = || site(content, saved.from.as_ref()?).filter(|site| site.is_intact).map(|site| site.it);
    Some(match saved.kind {
        OffsiteKind::Free => Offsite::Free { point: at, length },
        OffsiteKind::Edge => {
            Offsite::Edge { from: from().filter(|from| from.world == anchor.world)?, point: at, length }
        }
        OffsiteKind::Crossing => Offsite::Crossing { near: from()?, length },
        OffsiteKind::Leaving => {
            Offsite::Leaving { point: at, length, toward: point(saved.toward.as_ref()?)? }
        }
    })
}

/// A blocked cell or node, unless it is gone.
pub(super) fn obstacle(content: &Content, saved: &SavedSite) -> Option<Site> {
    let found = site(content, saved)?;
    let name = content.world(found.it.world).nodes.get(found.it.node as usize);
    (found.is_intact && name.is_none() || name.is_some_and(|name| Some(&**name) == saved.node.as_deref()))
        .then_some(found.it)
}

/// Doors and cells that are gone are left out.
pub(super) fn all_ways(content: &Content, saved: &[SavedWays]) -> Vec<Arc<Ways>> {
    let doors: HashMap<&str, PortalId> =
        (0..).zip(&content.doors).map(|(index, door)| (&*door.id, PortalId(index))).collect();
    let read = |saved: &SavedWays| {
        let mut closed: Vec<PortalId> =
            saved.closed.iter().filter_map(|id| doors.get(&**id).copied()).collect();
        closed.sort();
        closed.dedup();
        let blocked: Obstacles = saved.blocked.iter().filter_map(|site| obstacle(content, site)).collect();
        Arc::new(Ways { closed: closed.into(), blocked })
    };
    saved.iter().map(read).collect()
}
