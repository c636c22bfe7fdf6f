//! The five slots, and bindings.

use std::ops::Range;
use std::sync::Arc;

use crate::Error;

use crate::content::{Block, OverrideDef, Source};
use crate::live::at::unbound;
use crate::live::{At, EventKind, Object, Town};
use crate::plan::Job;
use crate::state::{ActiveOverride, EntityIx};
use crate::text::Name;
use crate::time::Moment;

pub(crate) fn set_override(
    town: &mut Town,
    id: &str,
    source: Source,
    from: Option<Moment>,
    until: Option<Moment>,
    Object(what): &Object,
) -> Result<(), Error> {
    if let Some(key) = ["to", "minutes"].into_iter().find(|key| what.get(key).is_some()) {
        return Err(Error::bad_value(format!(
            r#"an override has no `{key}`; give its end as `until`, such as "3 09:40""#
        )));
    }
    let npc = town.state.entities.npc_named(id)?;
    let def = crate::author::read_override(&town.content, what)?;
    let entity = &town.state.entities[npc];
    if let Some(name) =
        def.blocks.iter().flat_map(Block::bindings).find(|name| entity.binding(name).is_none())
    {
        return Err(unbound(entity, name));
    }
    town.check_company(entity, &def.blocks)?;
    from.iter().chain(&until).try_for_each(|&moment| town.check_moment(moment))?;
    let during = from.unwrap_or(town.now())..until.unwrap_or(Moment::NEVER);
    if during.is_empty() {
        let [from, until] = [during.start, during.end].map(|moment| town.calendar().format_moment(moment));
        return Err(Error::bad_value(format!(
            "the override would end at {until}, no later than it begins at {from}"
        )));
    }
    town.fill_slot(npc, source, Arc::new(def), during, None);
    town.recompile_one(npc, Job::Changed);
    Ok(())
}

pub(crate) fn clear_override(town: &mut Town, npc: &str, source: Source) -> Result<bool, Error> {
    let ix = town.state.entities.npc_named(npc)?;
    let in_force = town.state.entities[ix].override_in_force(source, town.now()).map(|active| active.serial);
    let was_filled = town.remove_overrides(ix, |active| active.source == source && active.beat.is_none())
        || town.remove_overrides(ix, |active| Some(active.serial) == in_force);
    if was_filled {
        town.recompile_one(ix, Job::Changed);
    }
    Ok(was_filled)
}

pub(crate) fn bind(town: &mut Town, npc: &str, name: &str, at: At) -> Result<(), Error> {
    let ix = town.state.entities.npc_named(npc)?;
    let name = name.strip_prefix('@').unwrap_or(name);
    if name.is_empty() || name.contains('/') || name.starts_with('@') {
        return Err(Error::bad_value(format!("`{name}` cannot name a binding; write a word, such as home")));
    }
    let place = town.destination_at(at, Some(&town.state.entities[ix]))?;
    town.state.entities[ix].bind(name.into(), place);
    town.recompile_one(ix, Job::Changed);
    Ok(())
}

impl Town {
    pub(crate) fn fill_slot(
        &mut self,
        npc: EntityIx,
        source: Source,
        what: Arc<OverrideDef>,
        during: Range<Moment>,
        beat: Option<Name>,
    ) {
        self.state.overrides_given = self.state.overrides_given.wrapping_add(1);
        let active = ActiveOverride {
            serial: self.state.overrides_given,
            source,
            what,
            from: during.start,
            until: during.end,
            beat,
        };
        let replaced = self.state.entities[npc].add_override(Arc::new(active), self.state.now);
        report_replaced(self, npc, replaced);
        self.note_deadline(npc);
    }

    /// Says whether there were any.
    pub(crate) fn remove_overrides(
        &mut self,
        npc: EntityIx,
        is_removed: impl Fn(&ActiveOverride) -> bool,
    ) -> bool {
        let has_any = self.state.entities[npc].slots.iter().any(|active| is_removed(active));
        if has_any {
            self.state.entities[npc].slots.retain(|active| !is_removed(active));
            self.note_deadline(npc);
        }
        has_any
    }

    /// Ends an override whose time is over, or that she has given up.
    pub(crate) fn expire(&mut self, npc: EntityIx, ended: &ActiveOverride) {
        if self.remove_overrides(npc, |active| active.serial == ended.serial) && !self.clock.is_jumping {
            self.emit(
                &self.state.entities[npc].id().clone(),
                EventKind::OverrideExpired { source: ended.source },
            );
        }
    }

    /// Ends and begins her overrides that are due to. The compile has known of that all along.
    pub(crate) fn turn_slots(&mut self, npc: EntityIx) {
        let now = self.now();
        for source in Source::ALL {
            let in_force = self.state.entities[npc].override_in_force(source, now.plus_millis(-1));
            if let Some(active) = in_force.filter(|active| active.until <= now).cloned() {
                self.expire(npc, &active);
            }
            self.remove_overrides(npc, |active| active.source == source && active.until <= now);
            let replaced = self.state.entities[npc].begin_booked_override(source, now);
            report_replaced(self, npc, replaced);
        }
    }
}

fn report_replaced(town: &mut Town, npc: EntityIx, replaced: Option<Arc<ActiveOverride>>) {
    if let Some(old) = replaced.filter(|_| !town.clock.is_jumping) {
        let (source, until) = (old.source, Some(old.until).filter(|&until| until != Moment::NEVER));
        town.emit(&town.state.entities[npc].id().clone(), EventKind::OverrideReplaced { source, until });
    }
}
