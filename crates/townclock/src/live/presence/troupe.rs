//! Thousands of puppets, kept from frame to frame.

use std::sync::Arc;

use crate::content::Facing;
use crate::live::at::to_floats;
use crate::live::{Coordinates, Puppet, State, Town};
use crate::plan::LinearMotion;
use crate::state::EntityIx;
use crate::text::Name;

/// The answer of [`Town::puppets`], kept up to date at a fraction of its cost.
///
/// It remembers the straight line that each puppet is on, and reads her day again only when she turns or
/// the day changes. That pays off with thousands of puppets.
///
/// ```
/// # use townclock::{Content, Observer, Town, Troupe};
/// # let content = Content::from_json(r#"{"format": 1, "worlds": [{"id": "inn", "places": ["bar"]}],
/// #   "npcs": [{"id": "mira", "schedules": [{"blocks": [{"from": "06:00", "at": "inn/bar"}]}]}]}"#)?;
/// let (mut town, mut troupe) = (Town::new(content)?, Troupe::default());
/// town.observe("player", Observer::of("inn"))?;
///
/// // Each frame:
/// town.advance(town.now().plus_millis(500))?;
/// troupe.update(&town);
/// assert!(troupe.puppets().eq(town.puppets()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Troupe {
    /// In order of row.
    members: Vec<(EntityIx, Name)>,
    /// One for each of `members`.
    cached: Vec<Option<CachedPuppet>>,
}

/// A [`Puppet`] that borrows nothing.
#[derive(Clone, Debug)]
struct CachedPuppet {
    /// None for what no schedule moves.
    motion: Option<LinearMotion>,
    world: Name,
    position: [f64; 3],
    dimensions: u8,
    state: State,
    heading: [f64; 3],
    facing: Option<Facing>,
    animation: Option<Name>,
    visible: bool,
}

impl Troupe {
    /// Takes on the puppets as `town` has them now. Any town at any moment will do.
    ///
    /// Unless it returns true, they are the same entities as before, in the same order and the same worlds,
    /// so a host need not look up their ids again.
    pub fn update(&mut self, town: &Town) -> bool {
        let mut has_changed = self.update_members(town);
        let now = town.now();
        for (&(ix, _), slot) in self.members.iter().zip(&mut self.cached) {
            if let Some(CachedPuppet { motion: Some(motion), position, .. }) = slot
                && motion.holds(&town.plans, ix, now)
            {
                *position = motion.point(now).map_or(*position, to_floats);
                continue;
            }
            let entry = CachedPuppet::new(town, ix);
            has_changed |= slot.as_ref().map(|old| &old.world) != entry.as_ref().map(|new| &new.world);
            *slot = entry;
        }
        has_changed
    }

    /// What [`Town::puppets`] gave at the latest update.
    #[inline]
    pub fn puppets(&self) -> impl Iterator<Item = Puppet<'_>> {
        self.members.iter().zip(&self.cached).filter_map(|((_, id), entry)| {
            let entry = entry.as_ref()?;
            let CachedPuppet { position, dimensions, state, heading, facing, visible, .. } = *entry;
            let at = Coordinates { world: &entry.world, position, dimensions };
            Some(Puppet { id, at, state, heading, facing, animation: entry.animation.as_deref(), visible })
        })
    }

    /// Says whether anyone has come or gone. Those who stay keep their cached puppets.
    fn update_members(&mut self, town: &Town) -> bool {
        let members = || town.presence.puppets.iter().map(|(&ix, (id, _))| (ix, id));
        let is_same = |((ix, id), (old_ix, old_id)): ((EntityIx, &Name), &(EntityIx, Name))| {
            ix == *old_ix && Arc::ptr_eq(id, old_id)
        };
        if self.members.len() == town.presence.puppets.len() && members().zip(&self.members).all(is_same) {
            return false;
        }
        let Self { members: old_members, cached } = std::mem::take(self);
        let mut old = old_members.into_iter().zip(cached).peekable();
        (self.members, self.cached) = members()
            .map(|(ix, id)| {
                while old.next_if(|((old_ix, _), _)| *old_ix < ix).is_some() {}
                match old.next_if(|(member, _)| is_same(((ix, id), member))) {
                    Some(kept) => kept,
                    None => ((ix, id.clone()), None),
                }
            })
            .unzip();
        true
    }
}

impl CachedPuppet {
    fn new(town: &Town, ix: EntityIx) -> Option<Self> {
        let (motion, step) = LinearMotion::new(&town.plans, town.context(), ix, town.now()).unzip();
        let Puppet { at, state, heading, facing, visible, .. } = town.puppet(ix)?;
        Some(Self {
            motion,
            world: town.content.world(town.content.world_ids[at.world]).id.clone(),
            position: at.position,
            dimensions: at.dimensions,
            state,
            heading,
            facing,
            animation: step.and_then(|step| step.look.animation.clone()),
            visible,
        })
    }
}
