//! Handing an NPC to the host and taking her back.

use crate::content::{Facing, FacingTarget, Interrupt};
use crate::live::at::unbound;
use crate::live::replan::Jobs;
use crate::live::{At, Event, EventKind, Hold, Town};
use crate::plan::{Action, BlockProgress, Job, Pose};
use crate::space::{Offsite, Position, Site, UNIT};
use crate::state::{BlockInstance, EntityIx, Holds, NamedHold, Origin};
use crate::text::Name;
use crate::time::Moment;
use crate::{Error, ErrorKind};

pub(crate) fn interrupt(
    town: &mut Town,
    npc: &str,
    hold: Option<&str>,
    priority: Option<u32>,
    force: bool,
    minutes: Option<u32>,
    is_transient: bool,
) -> Result<(), Error> {
    let name = Name::from(hold.unwrap_or(Hold::DEFAULT_NAME));
    let ix = town.state.entities.npc_named(npc)?;
    let (holds, step) = (&town.state.entities[ix].holds, town.plans[ix].step_at(town.now()));
    if minutes == Some(0) {
        return Err(Error::bad_value(
            "a hold's `minutes` is at least 1; leave it out for one that lasts until released",
        ));
    }
    let to_come = &town.plans[ix].steps[town.plans[ix].index_at(town.now())..];
    if holds.is_none() && !force && to_come.iter().all(|step| matches!(step.action, Action::Absent)) {
        return Err(Error::refused(format!(
            "`{npc}` is absent for the rest of the day, so she cannot be interrupted"
        )));
    }
    if town.state.entities[ix].hold_names().any(|held| *held == name) {
        return Err(Error::refused(format!("`{npc}` already has a hold named `{name}`")));
    }
    // A block that only came due during an earlier hold cannot refuse, since she never began it.
    let instance = step.instance.as_ref().filter(|_| holds.is_none() || step.stage >= BlockProgress::Begun);
    if let Some(block) = instance.map(|instance| instance.block()).filter(|_| !force) {
        let id = &block.id;
        if block.interrupt == Interrupt::Never {
            return Err(Error::refused(format!(
                "`{npc}` is in the block `{id}`, which is never interrupted"
            )));
        }
        if let Some(asked) = priority.filter(|&asked| asked < block.priority) {
            let message =
                format!("`{npc}` is in the block `{id}`, whose priority {} is above {asked}", block.priority);
            return Err(Error::refused(message));
        }
    }
    let skips = instance.filter(|instance| instance.block().interrupt == Interrupt::Skip).cloned();
    let until = minutes.map_or(Moment::NEVER, |minutes| town.now().plus_minutes(minutes.into()));
    let holds = town.state.entities[ix]
        .holds
        .get_or_insert_with(|| Box::new(Holds { list: Vec::new(), skips, facing: None }));
    holds.list.push(NamedHold { name, until, is_transient });
    town.note_deadline(ix);
    town.recompile_one(ix, Job::Changed);
    Ok(())
}

pub(crate) fn release(town: &mut Town, npc: &str, hold: Option<&str>, at: Option<At>) -> Result<(), Error> {
    let (ix, hold) = (town.state.entities.npc_named(npc)?, hold.unwrap_or(Hold::DEFAULT_NAME));
    let names = Vec::from_iter(town.state.entities[ix].hold_names().map(|name| &**name));
    if names.is_empty() {
        return Err(Error::refused(format!("`{npc}` is not interrupted")));
    } else if !names.contains(&hold) {
        let message = format!("`{npc}` has no hold named `{hold}`; her holds are {}", names.join(", "));
        return Err(Error::new(ErrorKind::UnknownName, message));
    }
    let position = at.map(|at| position_for(town, ix, at)).transpose()?;
    end_hold(town, ix, hold);
    town.recompile_one(ix, position.map_or(Job::Changed, Job::MovedTo));
    Ok(())
}

pub(crate) fn face(
    town: &mut Town,
    npc: &str,
    toward: Option<&str>,
    facing: Option<Facing>,
) -> Result<(), Error> {
    let ix = town.state.entities.npc_named(npc)?;
    let text = match (toward, facing) {
        (Some(text), None) => text,
        (None, Some(facing)) => facing.name(),
        _ => return Err(Error::bad_value("give either `toward`, an entity or a location, or `facing`")),
    };
    let target = town.content.facing_target(text)?;
    match (&target, &town.state.entities[ix]) {
        (FacingTarget::Entity(id), _) => _ = town.state.entities.named(id)?,
        (FacingTarget::Binding(name), npc) if npc.binding(name).is_none() => return Err(unbound(npc, name)),
        _ => {}
    }
    if town.state.entities[ix].holds.is_none() {
        return Err(Error::refused(format!(
            "`{npc}` is not interrupted, so her block says which way she faces"
        )));
    }
    town.state.entities[ix]
        .holds
        .iter_mut()
        .for_each(|holds| holds.facing = Some((text.into(), target.clone())));
    Ok(())
}

pub(crate) fn end_transient_holds(town: &mut Town) {
    let mut ending = Vec::new();
    for (_, npc) in town.state.entities.iter() {
        let holds = npc.holds.iter().flat_map(|holds| &holds.list).filter(|hold| hold.is_transient);
        ending.extend(holds.map(|hold| (npc.id().clone(), hold.name.clone())));
    }
    for (npc, hold) in ending {
        let held = EventKind::Held { hold: hold.clone() };
        town.events.retain(|event| (&event.id, &event.kind) != (&npc, &held));
        town.emit(&npc, EventKind::HoldExpired { hold: hold.clone() });
        // She has this hold, so it cannot be refused.
        _ = release(town, &npc, Some(&hold), None);
    }
}

pub(crate) fn resync(town: &mut Town, npc: &str, at: At) -> Result<(), Error> {
    let ix = town.state.entities.npc_named(npc)?;
    if matches!(town.plans[ix].step_at(town.now()).action, Action::Absent) {
        return Err(Error::refused(format!("`{npc}` is absent, so she has no walk to replan")));
    }
    let position = position_for(town, ix, at)?;
    town.presence.forget_drift(ix);
    town.recompile_one(ix, Job::MovedTo(position));
    Ok(())
}

impl Town {
    pub(crate) fn expire_holds(&mut self, npc: EntityIx, jobs: &mut Jobs) {
        let entity = self.state.entities[npc].clone();
        for hold in entity.holds.iter().flat_map(|holds| &holds.list) {
            if hold.until <= self.now() {
                self.emit(entity.id(), EventKind::HoldExpired { hold: hold.name.clone() });
                end_hold(self, npc, &hold.name);
                jobs.entry(npc).or_default();
            }
        }
    }

    /// After a load or a restore, since whatever was to release them may be gone.
    pub(crate) fn report_holds(&mut self) {
        let (time, entities) = (self.now(), self.state.entities.iter());
        let holds =
            entities.flat_map(|(_, npc)| npc.hold_names().map(|hold| (npc.id().clone(), hold.clone())));
        self.events.extend(holds.map(|(id, hold)| Event { time, id, kind: EventKind::Held { hold } }));
    }

    /// Moves an interrupted NPC. A puppet may do this every frame, so it adds no step.
    pub(crate) fn move_held(&mut self, npc: EntityIx, at: At) -> Result<(), Error> {
        let position = position_for(self, npc, at)?;
        let current = self.plans[npc].index_at(self.now());
        for step in &mut self.plans[npc].steps[current..] {
            if !matches!(&step.action, Action::Stay(at, _) if *at == position) {
                step.action = Action::Stay(position.clone(), Pose::Held);
                step.round.iter_mut().for_each(|round| round.leaves = None);
            }
        }
        Ok(())
    }
}

fn end_hold(town: &mut Town, npc: EntityIx, name: &str) {
    if let Some(mut holds) = town.state.entities[npc].holds.take() {
        holds.list.retain(|hold| *hold.name != *name);
        if !holds.list.is_empty() {
            town.state.entities[npc].holds = Some(holds);
        } else if let Some(instance) = holds.skips {
            give_up(town, npc, instance);
        }
    }
    town.note_deadline(npc);
    town.presence.forget_drift(npc);
}

/// An override of one block has no other day to come back on, so giving it up ends it.
fn give_up(town: &mut Town, npc: EntityIx, instance: BlockInstance) {
    match &instance.origin {
        Origin::Override(active) if !active.what.daily => town.expire(npc, active),
        _ => town.state.entities[npc].skipped.push(instance),
    }
}

/// A position that the host names for her. Beside an edge that she was walking it joins that edge,
/// since the nearest node may well be the one behind her.
fn position_for(town: &Town, npc: EntityIx, at: At) -> Result<Position, Error> {
    let named = match town.place_at(at, Some(&town.state.entities[npc])) {
        Ok(place) => place.at.clone(),
        Err(error) => return beside_a_mesh(town, at).ok_or(error),
    };
    let edges: Vec<(Site, Site)> = match &town.plans[npc].step_at(town.now()).action {
        Action::Walk(walk) => walk.route(&town.router).map(|route| route.edges()).unwrap_or_default(),
        Action::Stay(Position { site, off: Some(off) }, _) => match **off {
            Offsite::Edge { from, .. } => vec![(from, *site)],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    let (world, point) = town.content.atlas.whereabouts(&named);
    let along = named.off.as_ref().and_then(|_| town.content.atlas.locate_along(&edges, world, point));
    Ok(along.unwrap_or(named))
}

/// A baked mesh stops a body's radius short of each wall, so a puppet may well stand just off it.
fn beside_a_mesh(town: &Town, at: At) -> Option<Position> {
    let ((world, point), atlas) = (town.point_at(at).ok()?, &town.content.atlas);
    let nearest = atlas.terrain(world).mesh().and_then(|_| atlas.nearest(world, point))?;
    atlas.whereabouts(&nearest).1.is_within(point, 2 * UNIT as u64).then_some(nearest)
}
