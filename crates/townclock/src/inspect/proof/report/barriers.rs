//! What stands between her and a place. All the blocks that one barrier stops share one message.

use std::sync::Arc;

use crate::content::Place;
use crate::inspect::phrases::listed;
use crate::inspect::proof::Prover;
use crate::space::{PortalId, Position, RouteScope, RoutingState, Site, UNIT};
use crate::state::BlockInstance;
use crate::text::Decimal;

pub(crate) enum Barrier {
    /// Shut doors. The list is sorted and never empty.
    Doors(Vec<PortalId>),
    /// Standing walls, by their indexes. The list is sorted and never empty.
    Walls(Vec<usize>),
    /// No door would help. The two regions are in order.
    Ground([usize; 2]),
    /// Nothing but the rule that a command keeps to its map stops her.
    OwnMap,
}

impl Prover<'_> {
    pub fn barrier(
        &mut self,
        instance: Option<&BlockInstance>,
        from: &Position,
        to: &Place,
        routing: &RoutingState,
    ) -> Barrier {
        let (router, all_open) = (&self.simulator.router, RoutingState::default());
        if !router.reaches(from, &to.at, &all_open) {
            let mut regions = [from, &to.at].map(|at| self.region(at));
            regions.sort_unstable();
            return Barrier::Ground(regions);
        }
        let keeps_to_its_map = instance.is_some_and(|instance| instance.block().walk_from.is_some());
        let walls_under = |closed: &Arc<[PortalId]>| {
            let scope = if keeps_to_its_map && from.site.world == to.at.site.world {
                RouteScope::OwnWorld
            } else {
                RouteScope::Anywhere
            };
            let unwalled = RoutingState { closed: closed.clone(), ..RoutingState::default() };
            let route =
                (!routing.blocked.is_empty()).then(|| router.route(from, &to.at, &unwalled, scope))??;
            let mut walls = self.content.walls_on(&route);
            walls.retain(|&wall| {
                self.content.walls[wall].sites.iter().all(|&site| routing.blocked.contains(site))
            });
            (!walls.is_empty()).then_some(Barrier::Walls(walls))
        };
        if let Some(walls) = walls_under(&routing.closed) {
            return walls;
        } else if keeps_to_its_map {
            return Barrier::OwnMap;
        }
        let would_do = |door: &PortalId| {
            let closed = routing.closed.iter().copied().filter(|other| other != door).collect();
            router.reaches(from, &to.at, &RoutingState { closed, ..RoutingState::default() })
        };
        let mut doors: Vec<_> = routing.closed.iter().copied().filter(would_do).collect();
        if doors.is_empty() {
            doors.extend(router.portals(from, &to.at, &all_open).filter(|&door| routing.is_closed(door)));
            doors.sort();
        }
        if doors.is_empty() { Barrier::Ground([self.region(from); 2]) } else { Barrier::Doors(doors) }
    }

    /// Numbers a position's strongly connected region: those between which she can walk both ways with every door
    /// open.
    fn region(&mut self, at: &Position) -> usize {
        let reaches = |from, to| self.simulator.router.reaches(from, to, &RoutingState::default());
        let known = self.regions.iter().position(|other| reaches(at, other) && reaches(other, at));
        known.unwrap_or_else(|| {
            self.regions.push(at.clone());
            self.regions.len() - 1
        })
    }

    pub fn barrier_help(&mut self, barrier: &Barrier, from: &Position, to: &Place) -> String {
        let (content, all_open) = (self.content, RoutingState::default());
        match barrier {
            Barrier::OwnMap => "a command's walk keeps to its map; clear a path within it".into(),
            Barrier::Doors(doors) => {
                let locks = doors.iter().flat_map(|door| &content.doors[door.0 as usize].when);
                let advice =
                    self.missing_tag(locks).unwrap_or("add another way, or a schedule for that case".into());
                let verb = if doors.len() == 1 { "is" } else { "are" };
                format!("{} {verb} shut then; {advice}", self.portal_words(doors))
            }
            Barrier::Walls(walls) => {
                let verb = if walls.len() == 1 { "stands" } else { "stand" };
                format!(
                    "{} {verb} in the way then; add another way, or a schedule for that case",
                    self.wall_words(walls)
                )
            }
            Barrier::Ground(_) if self.simulator.router.reaches(&to.at, from, &all_open) => {
                let back = self.simulator.router.portals(&to.at, from, &all_open);
                let one_way = back.into_iter().find(|door| {
                    let portal = &content.atlas.portals()[door.0 as usize];
                    portal.one_way
                        && !self.simulator.router.reaches(&portal.to.into(), &portal.from.into(), &all_open)
                });
                match one_way {
                    Some(door) => format!(
                        "{} leads only the other way; take `one_way` off it, or add a portal that leads back",
                        self.portal_words(&[door])
                    ),
                    None => "a ledge or a `one_way` edge leads only the other way; add a way back".into(),
                }
            }
            Barrier::Ground(_) => {
                let gap = [to.at.site, from.site].into_iter().find_map(|site| self.gap_words(site));
                let gap = gap.map(|gap| format!(", and {gap}")).unwrap_or_default();
                format!("nothing joins the two, even with every door open{gap}; add a portal or clear a path")
            }
        }
    }

    /// A mesh that is cut in two mostly has a gap that nobody meant.
    fn gap_words(&self, site: Site) -> Option<String> {
        let terrain = self.content.atlas.terrain(site.world);
        let [near, far] = terrain.mesh()?.narrowest_gap(terrain.mesh()?.area(site.node)?)?;
        let cause = match terrain.solids().any(|solid| terrain.point(solid).is_within(near, UNIT as u64)) {
            true => "a solid place is in the way",
            false if near == far => "polygons touch only at a corner",
            false => "the mesh has a gap",
        };
        let at = [near.x, near.y, near.z].map(|axis| Decimal(axis).to_string())
            [..terrain.dimensions().into()]
            .join(",");
        Some(format!("{cause} at `{}/{at}`", self.content.world(site.world).id))
    }

    pub fn wall_words(&self, walls: &[usize]) -> String {
        let names = Vec::from_iter(walls.iter().map(|&wall| format!("`{}`", self.content.walls[wall].id)));
        format!("wall{} {}", if names.len() == 1 { "" } else { "s" }, listed(&names, "and"))
    }

    pub fn portal_words(&self, doors: &[PortalId]) -> String {
        let names: Vec<_> =
            doors.iter().map(|door| format!("`{}`", self.content.doors[door.0 as usize].id)).collect();
        format!("portal{} {}", if names.len() == 1 { "" } else { "s" }, listed(&names, "and"))
    }
}
