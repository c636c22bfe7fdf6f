//! Carries a running town over into content with other patches.
//!
//! It is a load of the town's own records, since a load already finds everything again by name. What a load may lose is
//! then put right: everyone is where she was, unless her ground has gone, and her played steps are as they were.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use super::compact::{Expander, Purpose};
use super::read::{self, ContentMatch};
use super::read_patches::PatchedContent;
use super::records::SavedTown;
use super::{envelope, read_space, write};
use crate::Error;
use crate::content::{Content, Placement};
use crate::live::{EventKind, Town};
use crate::plan::Job;
use crate::space::{Point, Position, RouteScope, RoutingState, Site, WorldId};
use crate::state::{Entity, EntityIx, History, PastStep};
use crate::text::Name;

impl Town {
    /// An error leaves the town as it was.
    pub(crate) fn rebuild(&mut self, content: Arc<Content>) -> Result<(), Error> {
        let mut old = self.clone();
        let mut events = old.put_out_things(&content);
        let mut saved = write::town(&old, Purpose::Rebuild);
        let (expander, has_same_ground) = (Expander::new(&mut saved), content.has_ground_of(&old.content));
        forget_what_patches_brought(&mut saved, &old.content, &content);
        let patched = PatchedContent {
            content,
            set_aside: saved.carried.patches.clone().unwrap_or_default(),
            notes: Vec::new(),
        };
        let fit = ContentMatch::Patched { has_same_ground };
        let mut restored = read::load(self, patched, (&saved, &expander), envelope::VERSION, fit)?.restored;
        restored.state.clone().settle(&restored.content, Vec::new())?;
        for (_, entity) in old.state.entities.iter().filter(|(_, entity)| entity.created.is_some()) {
            let id = entity.id();
            if restored.state.entities.find(id).is_none() {
                return Err(Error::refused(format!(
                    "`{id}`, which was made in play, needs a place, a routine or a template that would go; remove it first"
                )));
            } else if restored.state.orphaned.hidden_ids.contains(id)
                && !old.state.orphaned.hidden_ids.contains(id)
            {
                return Err(Error::refused(format!("the id `{id}` is taken")));
            }
        }

        let mut jobs = restored.jobs.take().unwrap_or_default();
        let earlier_calls = self.put_in_place(restored);
        for (before, entity) in old.state.entities.iter() {
            let Some(ix) = self.state.entities.find(entity.id()) else { continue };
            self.keep_unsaved_fields(ix, entity);
            if entity.is_npc() && self.plans.day(ix).is_some() {
                events.extend(self.lost_overrides(ix, entity));
                let is_untouched = has_same_ground && self.has_played_as(ix, &old, before);
                jobs.insert(
                    ix,
                    if is_untouched { Job::Changed } else { self.carry_on(ix, (&old, before), &mut events) },
                );
            }
        }
        events.into_iter().for_each(|(id, kind)| self.emit(&id, kind));
        self.respawn_changed(&old);
        self.bring_up_to_date(Some(jobs));
        self.reset_groups(earlier_calls.iter());
        let is_new = |group: &Name| earlier_calls.iter().all(|earlier| earlier.group != *group);
        if self.state.calls.in_order().iter().any(|call| is_new(&call.group)) {
            self.catch_up();
        }
        Ok(())
    }

    /// Moves the things that lie in a world that is about to go, or are held by someone who is.
    fn put_out_things(&mut self, new: &Content) -> Vec<(Name, EventKind)> {
        let staying = BTreeSet::from_iter(new.entities.iter().map(|def| &def.id));
        let mut events = Vec::new();
        for ix in Vec::from_iter(
            self.state.entities.iter().filter(|(_, entity)| !entity.is_npc()).map(|(ix, _)| ix),
        ) {
            let entities = &self.state.entities;
            let goes = |&holder: &EntityIx| {
                entities[holder].created.is_none() && !staying.contains(entities[holder].id())
            };
            if let Some(holder) = entities.holder(ix).filter(goes) {
                let left_at = self
                    .whereabouts(holder)
                    .map_or(entities[holder].placement.clone(), |(world, at)| Placement::At(world, at));
                self.state.entities.place(ix, left_at);
            }
            let Placement::At(world, point) = self.state.entities[ix].placement else { continue };
            let name = self.content.world(world).id.clone();
            if !new.world_ids.contains_key(&name) {
                let outside = self
                    .way_out((world, point), new)
                    .map(|site| Placement::At(site.world, self.content.atlas.point(site)));
                self.state.entities.place(ix, outside.unwrap_or_default());
                events.push((self.state.entities[ix].id().clone(), EventKind::Displaced { world: name }));
            }
        }
        events
    }

    /// The nearest end of a portal that leads from a world that goes to one that stays, through others that go if need
    /// be. Locks and one-way portals do not count.
    fn way_out(&self, (world, point): (WorldId, Point), new: &Content) -> Option<Site> {
        let atlas = &self.content.atlas;
        let (mut seen, mut queue, mut exits) = (BTreeSet::from([world]), VecDeque::from([world]), Vec::new());
        while let Some(inner) = queue.pop_front() {
            let ends = atlas
                .portals()
                .iter()
                .flat_map(|portal| [(portal.from, portal.to), (portal.to, portal.from)]);
            for (_, far) in ends.filter(|(near, _)| near.world == inner) {
                if new.world_ids.contains_key(&self.content.world(far.world).id) {
                    exits.push(far);
                } else if seen.insert(far.world) {
                    queue.push_back(far.world);
                }
            }
        }
        let from = atlas.nearest(world, point)?;
        let length = |&exit: &Site| {
            self.router.length(&from, &exit.into(), &RoutingState::default(), RouteScope::Anywhere)
        };
        exits.into_iter().min_by_key(|exit| length(exit).unwrap_or(u64::MAX))
    }

    fn keep_unsaved_fields(&mut self, ix: EntityIx, before: &Entity) {
        let def = self.state.entities[ix].def.clone();
        for (index, field) in def.fields.iter().enumerate().filter(|(_, field)| !field.saved) {
            if let Some(value) = before.field(&field.name).filter(|value| field.fits(value).is_ok()) {
                *self.state.entities[ix].value_mut(index) = value.clone();
            }
        }
    }

    /// An override ends if its place has gone.
    fn lost_overrides(&self, ix: EntityIx, before: &Entity) -> Vec<(Name, EventKind)> {
        let kept = &self.state.entities[ix].slots;
        let lost =
            before.slots.iter().filter(|active| kept.iter().all(|other| other.serial != active.serial));
        lost.map(|active| (before.id().clone(), EventKind::OverrideExpired { source: active.source }))
            .collect()
    }

    /// Keeps her played steps as her history, if her loaded day tells them otherwise. Returns the job that takes her on
    /// from where she was.
    fn carry_on(
        &mut self,
        ix: EntityIx,
        (old, before): (&Town, EntityIx),
        events: &mut Vec<(Name, EventKind)>,
    ) -> Job {
        if self.state.entities[ix].history.is_some() {
            self.state.entities[ix].history = None;
        }
        let (now, mut played, loaded) = (self.now(), old.played_steps(before), self.played_steps(ix));
        let was_at = old.plans.day(before).and_then(|day| old.context().position(&day.step_at(now), now));
        let is_at = was_at.as_ref().and_then(|at| self.find_again(old, at));
        let named = |town: &Town, at: &Option<Position>| {
            let (world, point) = town.content.atlas.whereabouts(at.as_ref()?);
            Some((town.content.world(world).id.clone(), point))
        };
        let is_displaced = named(old, &was_at) != named(self, &is_at);
        let is_told = |(world, _): &(Name, Point)| {
            old.is_watched(before) || !self.content.world_ids.contains_key(world)
        };
        if let Some((world, _)) = named(old, &was_at).filter(|was| is_displaced && is_told(was)) {
            events.push((self.state.entities[ix].id().clone(), EventKind::Displaced { world }));
        }

        let (current, as_loaded) = (played.last(), loaded.last());
        let in_loaded_day =
            self.plans.day(ix).and_then(|day| self.context().position(&day.step_at(now), now));
        let goes_on =
            in_loaded_day == is_at && current.map(|step| &step.track) == as_loaded.map(|step| &step.track);
        if played != loaded {
            let is_whole =
                |step: &&PastStep| goes_on && Some(&step.facts) == as_loaded.map(|step| &step.facts);
            let until = current.filter(is_whole).map_or(now, |step| step.start);
            played.retain(|step| step.start < until);
            self.state.entities[ix].history =
                (!played.is_empty()).then(|| History { steps: played, until }.into());
        }
        // With no door to be put out at, her loaded step has her absent, and she turns up where her day has her.
        is_at.filter(|_| !goes_on).map_or(Job::Changed, Job::MovedTo)
    }

    /// Finds a position of the old town in this one, or the nearest that there is.
    fn find_again(&self, old: &Town, at: &Position) -> Option<Position> {
        let find = |at: &Position| {
            Some(read_space::position(&self.content, &write::position(&old.content, at))?.value)
        };
        let found = find(at)
            .or_else(|| find(&old.way_out(old.content.atlas.whereabouts(at), &self.content)?.into()))?;
        let was_on_closed = old.content.closed.contains(at.site);
        Some(self.content.way_made(&found).filter(|_| !was_on_closed).unwrap_or(found))
    }

    /// A puppet is made from its entity's name and `meta`.
    fn respawn_changed(&mut self, old: &Town) {
        let look = |town: &Town, id| {
            town.state.entities.find(id).map(|ix| {
                (town.state.entities[ix].def.name.clone(), town.state.entities[ix].def.meta.clone())
            })
        };
        for (row, (id, _)) in old
            .presence
            .puppets
            .iter()
            .filter(|(_, (id, _))| look(old, id) != look(self, id))
            .collect::<Vec<_>>()
        {
            self.presence.puppets.remove(row);
            self.end_encounters(*row, id);
            self.emit(id, EventKind::Despawn);
        }
    }
}

/// A load carries along the state of whatever the content lacks. That of a thing which only a patch brought goes with
/// the patch, or it would pile up.
fn forget_what_patches_brought(saved: &mut SavedTown, old: &Arc<Content>, new: &Content) {
    let kept = [&**old.base(), new];
    let entities =
        BTreeSet::from_iter(kept.iter().flat_map(|content| content.entities.iter()).map(|def| &*def.id));
    saved.known.facts.retain(|fact| kept.iter().any(|content| content.fact_id(&fact.name).is_some()));
    saved.known.beats.retain(|beat| kept.iter().any(|content| content.beat_ids.contains_key(&*beat.id)));
    saved.known.entities.retain(|entity| entity.created.is_some() || entities.contains(&*entity.id));
    saved.removed.retain(|id| entities.contains(&**id) || old.entities.iter().all(|def| *def.id != **id));
}
