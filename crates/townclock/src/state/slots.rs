//! An NPC's five slots.
//!
//! A slot has one override in force at a time: the latest to have begun. Those booked for later wait behind
//! it. A host's override ends when another begins, but a beat's only gives way, and comes back afterwards.

use std::sync::Arc;

use super::{ActiveOverride, Entity};
use crate::content::Source;
use crate::time::Moment;

impl Entity {
    /// One source's overrides, in the order in which they begin.
    pub fn overrides(&self, source: Source) -> impl DoubleEndedIterator<Item = &Arc<ActiveOverride>> {
        self.slots.iter().filter(move |active| active.source == source)
    }

    pub fn override_in_force(&self, source: Source, now: Moment) -> Option<&Arc<ActiveOverride>> {
        self.overrides(source).rfind(|active| active.from <= now)
    }

    pub fn with_slots(&self, slots: Vec<Arc<ActiveOverride>>) -> Self {
        let mut copy = self.clone();
        copy.slots = slots;
        copy
    }

    /// Puts an override in its slot. Returns the one whose place it takes at once, if any.
    pub fn add_override(&mut self, active: Arc<ActiveOverride>, now: Moment) -> Option<Arc<ActiveOverride>> {
        let replaced = match active.from > now {
            true => self.overrides(active.source).find(|booked| booked.from == active.from).cloned(),
            false => self.override_in_force(active.source, now).cloned(),
        };
        let is_over = |old: &ActiveOverride| match &old.beat {
            Some(_) => old.beat == active.beat,
            None => replaced.as_ref().is_some_and(|replaced| replaced.serial == old.serial),
        };
        self.slots.retain(|old| !is_over(old));
        let index =
            self.slots.partition_point(|other| (other.source, other.from) <= (active.source, active.from));
        self.slots.insert(index, active);
        replaced
    }

    /// Begins the override that was booked for `now`. Returns the one that it replaces, if any.
    pub fn begin_booked_override(&mut self, source: Source, now: Moment) -> Option<Arc<ActiveOverride>> {
        self.overrides(source).find(|active| active.from == now)?;
        let replaced = self.overrides(source).rfind(|active| active.from < now)?.clone();
        self.slots.retain(|active| active.serial != replaced.serial || active.beat.is_some());
        Some(replaced)
    }

    /// When an override next begins or ends, or a hold runs out.
    pub fn next_deadline(&self, now: Moment) -> Option<Moment> {
        let of_overrides = self.slots.iter().flat_map(|active| [active.from, active.until]);
        let of_holds = self.holds.iter().flat_map(|holds| &holds.list).map(|hold| hold.until);
        of_overrides.chain(of_holds).filter(|&moment| now < moment && moment != Moment::NEVER).min()
    }
}
