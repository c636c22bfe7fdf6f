//! A patch that only closes cells or reopens them, and making way for what is built.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::content::{Block, Content, Location, Place};
use crate::live::replan::Jobs;
use crate::live::{EventKind, Town};
use crate::plan::Job;
use crate::space::{Offsite, Position, Site};
use crate::state::Entity;

impl Town {
    /// Whether a place that play has named lies on any of these sites, and so may have to move.
    pub(crate) fn has_own_place_on(&self, sites: &BTreeSet<Site>) -> bool {
        let mut places = self.state.entities.iter().flat_map(|(_, entity)| own_places(entity));
        places.any(|place| place.unmoved().sites().any(|site| sites.contains(&site)))
    }

    /// Plays on in content that differs only in its closed cells.
    pub(crate) fn close_cells(&mut self, content: Arc<Content>) {
        self.finish_detour();
        self.shortcuts.spare_time.forget();
        let before = std::mem::replace(&mut self.content, content);
        self.plans.forget_walls();
        let (mut jobs, npcs) = (Jobs::new(), Vec::from_iter(self.state.entities.npcs()));
        let closes_any = self.content.closed.sites().iter().any(|&site| !before.closed.contains(site));
        for &npc in npcs.iter().filter(|_| closes_any) {
            let step = self.plans.day(npc).map(|day| day.step_at(self.now()));
            let Some(at) = step.and_then(|step| self.context().position(&step, self.now())) else { continue };
            if let Some(free) = self.content.way_made(&at).filter(|_| !before.closed.contains(at.site)) {
                let (world, _) = self.content.atlas.whereabouts(&at);
                if self.content.atlas.whereabouts(&free) != self.content.atlas.whereabouts(&at) {
                    let id = self.state.entities[npc].id().clone();
                    self.emit(&id, EventKind::Displaced { world: self.content.world(world).id.clone() });
                }
                jobs.insert(npc, Job::MovedTo(free));
            }
        }
        self.find_rerouted(npcs, &mut jobs);
        self.recompile(jobs);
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
            true => self
                .closed
                .free_beside(self.atlas.terrain(world).grid()?, drawn.site, &[])
                .map(Position::from),
            false => Some(drawn),
        }
    }
}

/// The places of her overrides and of the bindings made in play, and all of hers if she was made in play.
fn own_places(entity: &Entity) -> impl Iterator<Item = &Arc<Place>> {
    let created = entity.def.npc.iter().filter(|_| entity.created.is_some());
    let scheduled = created.clone().flat_map(|npc| npc.schedules.iter()).map(|schedule| &schedule.blocks);
    let blocks = scheduled
        .chain(entity.slots.iter().map(|active| &active.what.blocks))
        .flat_map(|blocks| blocks.iter());
    let named = blocks
        .flat_map(Block::locations)
        .filter_map(|at| if let Location::Place(place) = at { Some(place) } else { None });
    named
        .chain(entity.rebound.iter().map(|(_, place)| place))
        .chain(created.flat_map(|npc| &npc.bound_places))
}
