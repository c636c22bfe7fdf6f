//! Reads saved positions, on maps that may have changed.

use std::collections::HashMap;
use std::sync::Arc;

use super::compact::Expander;
use super::records::{OffsiteKind, SavedOffsite, SavedPoint, SavedPosition, SavedRouting, SavedSite};
use super::shared::Shared;
use crate::content::{Content, Location, Place};
use crate::space::{
    MAX_COORDINATE, Obstacles, Offsite, Point, PortalId, Position, RoutingState, Site, UNIT, WorldId,
};

/// A saved site or position, as found on the present map.
#[derive(Clone)]
pub(super) struct Located<T> {
    pub value: T,
    /// Whether it is exactly where it was saved.
    pub is_intact: bool,
}

/// The positions and places of a save's tables, each looked up once.
pub(super) struct TableRows<'a> {
    content: &'a Content,
    positions: Vec<Option<Located<Position>>>,
    places: Vec<Option<Arc<Place>>>,
}

impl<'a> TableRows<'a> {
    pub fn new(content: &'a Content, tables: &Expander) -> Self {
        let positions = tables.positions.iter().map(|saved| position(content, saved)).collect();
        Self { content, positions, places: tables.places.iter().map(|label| place(content, label)).collect() }
    }

    pub fn position(&self, saved: &Shared<SavedPosition>) -> Option<Located<Position>> {
        saved.row.map_or_else(|| position(self.content, saved), |row| self.positions[row].clone())
    }

    pub fn place(&self, label: &Shared<String>) -> Option<Arc<Place>> {
        label.row.map_or_else(|| place(self.content, label), |row| self.places[row].clone())
    }
}

pub(super) fn point(saved: &SavedPoint) -> Option<Point> {
    let point = Point { x: saved.x.0, y: saved.y.0, z: saved.z.map_or(0, |z| z.0) };
    [point.x, point.y, point.z]
        .iter()
        .all(|axis| axis.unsigned_abs() <= (MAX_COORDINATE * UNIT) as u64)
        .then_some(point)
}

pub(super) fn world_point(content: &Content, saved: &SavedSite) -> Option<(WorldId, Point)> {
    Some((*crate::text::find_id(&content.world_ids, &saved.world)?, point(&saved.point)?))
}

pub(super) fn place(content: &Content, label: &str) -> Option<Arc<Place>> {
    if let Ok(Location::Place(place)) = content.location(label) { Some(place) } else { None }
}

/// Finds the node of the saved name wherever it now is, or else the site nearest to the saved point.
fn site(content: &Content, saved: &SavedSite) -> Option<Located<Site>> {
    let (world, point) = world_point(content, saved)?;
    let nodes = &content.world(world).nodes;
    let named = saved.node.as_deref().and_then(|name| nodes.binary_search_by(|node| (**node).cmp(name)).ok());
    let site = match named {
        Some(node) => Site { world, node: node as u32 },
        None => content.atlas.locate(world, point).or_else(|| content.atlas.nearest(world, point))?.site,
    };
    Some(Located { value: site, is_intact: content.atlas.point(site) == point })
}

pub(super) fn position(content: &Content, saved: &SavedPosition) -> Option<Located<Position>> {
    let anchor = site(content, &saved.site);
    let Some(off) = &saved.off else {
        return standing_at(content, &saved.site);
    };
    let as_saved = anchor.as_ref().filter(|site| site.is_intact).and_then(|site| {
        match content.atlas.terrain(site.value.world).mesh() {
            Some(mesh) if matches!(off.kind, OffsiteKind::Free | OffsiteKind::Leaving) => {
                mesh.locate_in(site.value, point(&off.point)?)
            }
            _ => Some(Position::offsite(site.value, offsite(content, site.value, off)?)),
        }
    });
    if let Some(position) = as_saved {
        return Some(Located { value: position, is_intact: true });
    }
    // The site has gone or moved, so the NPC stands where she was drawn, or as near to that as possible.
    let drawn = SavedSite {
        point: off.point.clone(),
        node: None,
        ..off.from.clone().unwrap_or_else(|| saved.site.clone())
    };
    let located = world_point(content, &drawn).and_then(|(world, point)| content.atlas.locate(world, point));
    let is_intact = located.is_some();
    Some(Located {
        value: located
            .or_else(|| Some(standing_at(content, &drawn)?.value))
            .or_else(|| Some(anchor?.value.into()))?,
        is_intact,
    })
}

/// A saved site as a position. On a mesh that is its very point, which may no longer be a node.
fn standing_at(content: &Content, saved: &SavedSite) -> Option<Located<Position>> {
    let (world, point) = world_point(content, saved)?;
    if content.atlas.terrain(world).mesh().is_none() {
        return site(content, saved)
            .map(|site| Located { value: site.value.into(), is_intact: site.is_intact });
    }
    let value = content.atlas.locate(world, point).or_else(|| content.atlas.nearest(world, point))?;
    Some(Located { is_intact: content.atlas.whereabouts(&value).1 == point, value })
}

fn offsite(content: &Content, anchor: Site, saved: &SavedOffsite) -> Option<Offsite> {
    let (at, length) = (point(&saved.point)?, saved.length.0.cast_unsigned());
    let from = || site(content, saved.from.as_ref()?).filter(|site| site.is_intact).map(|site| site.value);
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

/// Finds a blocked cell, node or area. Returns `None` if it is gone.
pub(super) fn obstacle(content: &Content, saved: &SavedSite) -> Option<Site> {
    let (world, point) = world_point(content, saved)?;
    if let Some(mesh) = content.atlas.terrain(world).mesh() {
        let node = content.atlas.locate(world, point)?.site.node;
        return Some(Site { world, node: mesh.area(node).unwrap_or(node) });
    }
    let found = site(content, saved)?;
    let name = content.world(found.value.world).nodes.get(found.value.node as usize);
    (found.is_intact && name.is_none() || name.is_some_and(|name| Some(&**name) == saved.node.as_deref()))
        .then_some(found.value)
}

/// Reads the routing states, and leaves out doors and cells that are gone.
pub(super) fn all_routings(content: &Content, saved: &[SavedRouting]) -> Vec<Arc<RoutingState>> {
    let doors: HashMap<&str, PortalId> =
        (0..).zip(&content.doors).map(|(index, door)| (&*door.id, PortalId(index))).collect();
    let read = |saved: &SavedRouting| {
        let mut closed: Vec<PortalId> =
            saved.closed.iter().filter_map(|id| doors.get(&**id).copied()).collect();
        closed.sort();
        closed.dedup();
        let blocked: Obstacles = saved.blocked.iter().filter_map(|site| obstacle(content, site)).collect();
        Arc::new(RoutingState { closed: closed.into(), blocked: content.atlas.with_anchors(blocked) })
    };
    saved.iter().map(read).collect()
}
