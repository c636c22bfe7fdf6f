//! Takes in a patch that only adds buildings, closes cells or reopens them, and so leaves every played walk as it is.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::content::{Block, Content, Location, Place};
use crate::live::replan::Jobs;
use crate::live::{EventKind, Town};
use crate::plan::Job;
use crate::space::{Router, Site};
use crate::state::Entity;

impl Town {
    /// Whether a place that play has named lies on any of these sites, and so may have to move.
    pub(crate) fn has_own_place_on(&self, sites: &BTreeSet<Site>) -> bool {
        let mut places = self.state.entities.iter().flat_map(|(_, entity)| own_places(entity));
        places.any(|place| place.unmoved().sites().any(|site| sites.contains(&site)))
    }

    /// Returns a router for content from [`Content::with_small_change`], unless the change needs a rebuild after all.
    pub(crate) fn router_that_agrees(&self, content: &Content) -> Option<Arc<Router>> {
        // State that is carried along may have been waiting for one of the new worlds or places.
        (self.state.orphaned.encoded.is_empty() || !content.has_more_ground_than(&self.content))
            .then_some(())?;
        match Arc::ptr_eq(&content.atlas, &self.content.atlas) {
            true => Some(self.router.clone()),
            false => self.options.router_extending(&self.router, content),
        }
    }

    /// Plays on in content from [`Content::with_small_change`].
    pub(crate) fn take_small_change(&mut self, content: Arc<Content>, router: Arc<Router>) {
        self.shortcuts.taken.small_changes += 1;
        let cells = content.closed.differences(&self.content.closed);
        if !cells.is_empty() {
            self.finish_detour();
        }
        self.shortcuts.spare_time.forget();
        if content.has_more_ground_than(&self.content) {
            self.plans.note_new_places(&content);
        }
        self.plans.forget_walls();
        self.content = content;
        if !Arc::ptr_eq(&self.router, &router) {
            self.shortcuts.spare_time.drop_later(std::mem::replace(&mut self.router, router));
        }
        if cells.is_empty() {
            return;
        }
        for npc in BTreeSet::from_iter(self.watched()) {
            let job = self.plans.day(npc).and_then(|day| self.context().job_on_changed_cell(day, &cells));
            if let (Some(Job::MovedTo(free)), Some(was @ (world, _))) = (job, self.whereabouts(npc))
                && self.content.atlas.whereabouts(&free) != was
            {
                let id = self.state.entities[npc].id().clone();
                self.emit(&id, EventKind::Displaced { world: self.content.world(world).id.clone() });
            }
        }
        let mut jobs = Jobs::new();
        self.on_budget(|town| town.follow_cells(&cells, &mut jobs));
        self.recompile(jobs);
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
        .chain(created.flat_map(|_| &entity.def.bound_places))
}
