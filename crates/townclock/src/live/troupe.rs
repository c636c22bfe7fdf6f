//! Thousands of puppets, kept from frame to frame.

use std::sync::Arc;

use super::at::to_floats;
use super::{Coordinates, Puppet, State, Town};
use crate::content::Facing;
use crate::plan::Stride;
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
    cast: Vec<(EntityIx, Name)>,
    /// One for each of the cast.
    figures: Vec<Option<Figure>>,
}

/// A [`Puppet`] that borrows nothing.
#[derive(Clone, Debug)]
struct Figure {
    /// None for what no schedule moves.
    stride: Option<Stride>,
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
        let mut is_recast = self.recast(town);
        let now = town.now();
        for (&(ix, _), slot) in self.cast.iter().zip(&mut self.figures) {
            if let Some(Figure { stride: Some(stride), position, .. }) = slot
                && stride.holds(&town.plans, ix, now)
            {
                *position = stride.point(now).map_or(*position, to_floats);
                continue;
            }
            let figure = Figure::new(town, ix);
            is_recast |= slot.as_ref().map(|old| &old.world) != figure.as_ref().map(|new| &new.world);
            *slot = figure;
        }
        is_recast
    }

    /// What [`Town::puppets`] gave at the latest update.
    #[inline]
    pub fn puppets(&self) -> impl Iterator<Item = Puppet<'_>> {
        self.cast.iter().zip(&self.figures).filter_map(|((_, id), figure)| {
            let figure = figure.as_ref()?;
            let Figure { position, dimensions, state, heading, facing, visible, .. } = *figure;
            let at = Coordinates { world: &figure.world, position, dimensions };
            Some(Puppet { id, at, state, heading, facing, animation: figure.animation.as_deref(), visible })
        })
    }

    /// Says whether anyone has come or gone. Those who stay keep their figures.
    fn recast(&mut self, town: &Town) -> bool {
        let cast = || town.watch.puppets.iter().map(|(&ix, (id, _))| (ix, id));
        let is_same = |((ix, id), (old_ix, old_id)): ((EntityIx, &Name), &(EntityIx, Name))| {
            ix == *old_ix && Arc::ptr_eq(id, old_id)
        };
        if self.cast.len() == town.watch.puppets.len() && cast().zip(&self.cast).all(is_same) {
            return false;
        }
        let Self { cast: old_cast, figures } = std::mem::take(self);
        let mut old = old_cast.into_iter().zip(figures).peekable();
        (self.cast, self.figures) = cast()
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

impl Figure {
    fn new(town: &Town, ix: EntityIx) -> Option<Self> {
        let (stride, step) = Stride::new(&town.plans, town.context(), ix, town.now()).unzip();
        let Puppet { at, state, heading, facing, visible, .. } = town.puppet(ix)?;
        Some(Self {
            stride,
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
