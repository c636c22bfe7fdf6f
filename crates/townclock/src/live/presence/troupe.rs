//! Thousands of puppets, kept from frame to frame.

use std::sync::Arc;

use crate::content::Facing;
use crate::live::at::to_floats;
use crate::live::{Coordinates, Puppet, State, Town};
use crate::plan::{LinearMotion, Step};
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
    /// Those whom the latest update read from their days, each as its index among the puppets and among `members`.
    renewed: Vec<(usize, usize)>,
    /// One for each of `members`, or none if the town gives no offsets.
    offsets: Vec<[f64; 3]>,
}

/// A [`Puppet`] that borrows nothing.
#[derive(Clone, Debug)]
struct CachedPuppet {
    /// None for what no schedule moves, and for one who may turn at any time.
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
    #[inline]
    pub fn update(&mut self, town: &Town) -> bool {
        let mut has_changed = self.update_members(town);
        let (now, mut absent) = (town.now(), 0);
        self.renewed.clear();
        for (member, (&(ix, _), slot)) in self.members.iter().zip(&mut self.cached).enumerate() {
            if let Some(CachedPuppet { motion: Some(motion), position, .. }) = slot
                && motion.holds(&town.plans, ix, now)
            {
                *position = motion.point(now).map_or(*position, to_floats);

                continue;
            }
            let entry = CachedPuppet::new(town, ix);
            has_changed |= slot.as_ref().map(|old| &old.world) != entry.as_ref().map(|new| &new.world);
            match entry {
                Some(_) => self.renewed.push((member - absent, member)),
                None => absent += 1,
            }
            *slot = entry;
        }
        if has_changed {
            let present = self.cached.iter().enumerate().filter(|(_, entry)| entry.is_some());
            self.renewed.clear();
            self.renewed.extend(present.map(|(member, _)| member).enumerate());
        }
        self.offsets.clear();
        if let Some(mut offsets) = town.offsets() {
            self.offsets.extend(self.members.iter().map(|&(ix, _)| offsets.of(ix)));
        }
        has_changed
    }

    /// What [`Town::puppets`] gave at the latest update.
    #[inline]
    pub fn puppets(&self) -> impl Iterator<Item = Puppet<'_>> {
        let members = self.members.iter().zip(&self.cached).enumerate();
        members.filter_map(|(member, ((_, id), entry))| Some(entry.as_ref()?.puppet(id, self.offset(member))))
    }

    #[inline]
    fn offset(&self, member: usize) -> [f64; 3] {
        self.offsets.get(member).copied().unwrap_or_default()
    }

    /// See [`crate::tools::renewed_puppets`].
    pub(crate) fn renewed(&self) -> impl Iterator<Item = (usize, Puppet<'_>)> {
        self.renewed.iter().filter_map(|&(index, member)| {
            Some((index, self.cached[member].as_ref()?.puppet(&self.members[member].1, self.offset(member))))
        })
    }

    /// Says whether anyone has come or gone. Those who stay keep their cached puppets.
    #[inline]
    fn update_members(&mut self, town: &Town) -> bool {
        let members = || town.presence.puppets.iter().map(|(&ix, (id, _))| (ix, id));
        let is_same = |((ix, id), (old_ix, old_id)): ((EntityIx, &Name), &(EntityIx, Name))| {
            ix == *old_ix && Arc::ptr_eq(id, old_id)
        };
        if self.members.len() == town.presence.puppets.len() && members().zip(&self.members).all(is_same) {
            return false;
        }
        let Self { members: old_members, cached, .. } = std::mem::take(self);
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
    #[inline]
    fn puppet<'a>(&'a self, id: &'a str, offset: [f64; 3]) -> Puppet<'a> {
        let Self { position, dimensions, state, heading, facing, visible, .. } = *self;
        let at = Coordinates { world: &self.world, position, dimensions };
        Puppet { id, at, state, heading, facing, animation: self.animation.as_deref(), visible, offset }
    }

    fn new(town: &Town, ix: EntityIx) -> Option<Self> {
        let (motion, step) = LinearMotion::new(&town.plans, town.context(), ix, town.now()).unzip();
        let Puppet { at, state, heading, facing, visible, .. } = town.puppet(ix)?;
        Some(Self {
            motion: motion.filter(|_| !step.is_some_and(Step::may_turn)),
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
