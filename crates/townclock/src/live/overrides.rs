//! The five slots, and bindings.

use std::ops::{Range, RangeBounds};
use std::sync::Arc;

use super::at::unbound;
use super::{At, EventKind, Town};
use crate::Error;
use crate::build::Override;
use crate::content::{Location, OverrideDef, Source};
use crate::plan::Job;
use crate::state::{EntityIx, Order};
use crate::text::{Json, Name};
use crate::time::Moment;

impl Town {
    /// Puts an override in one of an NPC's five slots, ahead of that source's own schedule.
    ///
    /// `during` is `..` for from now until cleared, `..until`, `from..` or `from..until`. An override
    /// already in the slot is replaced, and that is reported as [`EventKind::OverrideReplaced`].
    ///
    /// # Errors
    /// If the NPC, a place or a binding is unknown, or `during` is empty or begins in the past.
    pub fn set_override(
        &mut self,
        npc: &str,
        source: Source,
        what: &Override,
        during: impl RangeBounds<Moment>,
    ) -> Result<(), Error> {
        let (from, until) = Moment::ends_of(during);
        self.override_with(npc, source, &what.json(), from, until)
    }

    pub(crate) fn override_with(
        &mut self,
        id: &str,
        source: Source,
        what: &Json,
        from: Option<Moment>,
        until: Option<Moment>,
    ) -> Result<(), Error> {
        let npc = self.state.entities.npc_named(id)?;
        let def = crate::author::read_override(&self.content, what)?;
        for location in def.blocks.iter().flat_map(|block| block.locations()) {
            match (location, &self.state.entities[npc]) {
                (Location::Binding(name), npc) if npc.binding(name).is_none() => {
                    return Err(unbound(npc, name));
                }
                _ => {}
            }
        }
        from.iter().chain(&until).try_for_each(|&moment| self.check_moment(moment))?;
        let during = from.unwrap_or(self.now())..until.unwrap_or(Moment::NEVER);
        if during.is_empty() {
            let [from, until] =
                [during.start, during.end].map(|moment| self.calendar().format_moment(moment));
            return Err(Error::bad_value(format!(
                "the override would end at {until}, no later than it begins at {from}"
            )));
        }
        self.fill_slot(npc, source, Arc::new(def), during, None);
        self.recompile_one(npc, Job::Changed);
        self.log("override", |town| {
            let mut fields = vec![("npc", id.into()), ("source", source.name().into())];
            let times = [("from", from), ("until", until)].into_iter();
            fields.extend(
                times.filter_map(|(key, moment)| Some((key, town.calendar().format_moment(moment?).into()))),
            );
            fields.extend(what.members().iter().map(|member| (&*member.key, member.value.clone())));
            fields
        });
        Ok(())
    }

    /// Empties one of an NPC's slots, and says whether it held an override.
    ///
    /// # Errors
    /// If the NPC is unknown.
    pub fn clear_override(&mut self, npc: &str, source: Source) -> Result<bool, Error> {
        let ix = self.state.entities.npc_named(npc)?;
        let was_filled = self.empty_slot(ix, source).is_some();
        if was_filled {
            self.recompile_one(ix, Job::Changed);
            self.log("clear", |_| vec![("npc", npc.into()), ("source", source.name().into())]);
        }
        Ok(was_filled)
    }

    /// Points one of an NPC's bindings, such as `home`, at a place. A new name makes a new binding.
    ///
    /// # Errors
    /// If the NPC or the location is unknown, or nobody can stand there.
    pub fn bind<'a>(&mut self, npc: &str, name: &str, at: impl Into<At<'a>>) -> Result<(), Error> {
        let (ix, at) = (self.state.entities.npc_named(npc)?, at.into());
        let name = name.strip_prefix('@').unwrap_or(name);
        if name.is_empty() || name.contains('/') || name.starts_with('@') {
            return Err(Error::bad_value(format!(
                "`{name}` cannot name a binding; write a word, such as home"
            )));
        }
        let place = self.place_at(at, Some(&self.state.entities[ix]))?;
        self.state.entities[ix].bind(name.into(), place);
        self.recompile_one(ix, Job::Changed);
        self.log("bind", |_| vec![("npc", npc.into()), ("name", name.into()), ("at", at.to_string().into())]);
        Ok(())
    }

    pub(super) fn fill_slot(
        &mut self,
        npc: EntityIx,
        source: Source,
        what: Arc<OverrideDef>,
        during: Range<Moment>,
        beat: Option<Name>,
    ) {
        if let Some(old) = self.empty_slot(npc, source).filter(|_| !self.is_jumping) {
            let until = Some(old.until).filter(|&until| until != Moment::NEVER);
            self.emit(&self.state.entities[npc].id().clone(), EventKind::OverrideReplaced { source, until });
        }
        self.state.orders_given = self.state.orders_given.wrapping_add(1);
        let order = Order {
            serial: self.state.orders_given,
            source,
            what,
            from: during.start,
            until: during.end,
            beat,
        };
        self.expiries.insert((order.until, npc, source));
        self.state.entities[npc].fill_slot(Arc::new(order));
    }

    pub(super) fn empty_slot(&mut self, npc: EntityIx, source: Source) -> Option<Arc<Order>> {
        let order = self.state.entities[npc].take_slot(source)?;
        self.expiries.remove(&(order.until, npc, source));
        Some(order)
    }
}
