//! The offsets that keep puppets from being drawn inside each other.
//!
//! Each world has *key* instants, as far apart as a cell takes to walk. For each, `sighting` reads where everyone will be, as
//! that could be foreseen at the key before, and `arrange` gives each a [`Shift`]. A frame only blends the shifts of two keys,
//! in `member`. So an offset is continuous, whatever `arrange` decides, and follows from the instant and the days alone.

mod arrange;
mod companions;
mod crowd;
mod member;
mod neighbourhood;
mod sighting;
mod whole_town;

use std::sync::{Arc, Mutex, MutexGuard};

use self::neighbourhood::Neighbourhood;
use crate::content::{Content, Speed};
use crate::live::Town;
use crate::space::{Obstacles, Point};
use crate::state::EntityIx;
use crate::time::Moment;

/// How someone is drawn at a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Shift {
    /// She is drawn where she was so many milliseconds before. That keeps a file on its route, round any corner.
    lag: i64,
    /// And so far to the side of that, in plan.
    aside: Point,
}

/// It is worked out when puppets are read, which takes only `&Town`.
#[derive(Debug, Default)]
pub(crate) struct Spacing(Option<Box<Mutex<State>>>);

#[derive(Clone, Debug)]
struct State {
    /// It sets how far apart keys are.
    pace: Speed,
    /// Those who have been looked at since the last update, each once, and by row whether she is among them.
    touched: Vec<EntityIx>,
    is_touched: Vec<bool>,
    worlds: Vec<Neighbourhood>,
    /// What the last update saw.
    seen: Option<(Moment, Arc<Content>, Obstacles)>,
    /// Those that are not zero, in order of row.
    offsets: Arc<Vec<(EntityIx, [f64; 3])>>,
}

/// The offsets of one instant, to be read in order of row.
pub(crate) struct Offsets {
    all: Arc<Vec<(EntityIx, [f64; 3])>>,
    next: usize,
}

pub(crate) fn space_puppets(town: &mut Town, is_spaced: bool) {
    if is_spaced != town.presence.spacing.is_on() {
        town.presence.spacing = if is_spaced { Spacing::new(&town.content) } else { Spacing(None) };
        if is_spaced && town.presence.has_observers() {
            town.presence.spacing.touch(&Vec::from_iter(town.plans.npcs()));
        }
    }
}

/// The median of the NPCs in the town's files, who may all have a speed of their own.
fn usual_pace(content: &Arc<Content>) -> Speed {
    let npcs = content.base().entities.iter().filter_map(|def| def.npc.as_ref());
    let mut paces = Vec::from_iter(npcs.map(|npc| npc.speed.0));
    paces.sort_unstable();
    paces.get(paces.len() / 2).map_or(content.speed, |&median| Speed(median))
}

impl Spacing {
    fn new(content: &Arc<Content>) -> Self {
        Self(Some(Box::new(Mutex::new(State {
            pace: usual_pace(content),
            touched: Vec::new(),
            is_touched: Vec::new(),
            worlds: Vec::new(),
            seen: None,
            offsets: Arc::default(),
        }))))
    }

    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// Notes that these may have come, gone or changed their plans.
    pub(super) fn touch(&mut self, entities: &[EntityIx]) {
        let Some(mut state) = self.state() else { return };
        for &ix in entities {
            if state.is_touched.len() <= ix.row() {
                state.is_touched.resize(ix.row() + 1, false);
            }
            if !std::mem::replace(&mut state.is_touched[ix.row()], true) {
                state.touched.push(ix);
            }
        }
    }

    /// Everyone must then be touched again.
    pub(super) fn forget(&mut self) {
        if let Some(mut state) = self.state() {
            state.worlds.clear();
            state.seen = None;
        }
    }

    fn state(&self) -> Option<MutexGuard<'_, State>> {
        Some(self.0.as_ref()?.lock().unwrap_or_else(std::sync::PoisonError::into_inner))
    }
}

impl Clone for Spacing {
    fn clone(&self) -> Self {
        Self(self.state().map(|state| Box::new(Mutex::new(state.clone()))))
    }
}

impl State {
    fn update(&mut self, town: &Town) {
        let (now, blocked) = (town.now(), town.plans.obstacles(town.context()));
        let is_same_ground = self.seen.as_ref().is_some_and(|(then, content, was_blocked)| {
            then.day() == now.day() && Arc::ptr_eq(content, &town.content) && *was_blocked == blocked
        });
        if is_same_ground && self.touched.is_empty() && self.seen.as_ref().is_some_and(|seen| seen.0 == now) {
            return;
        }
        self.worlds.retain(|own| town.presence.observes(own.world()));
        for &world in town.presence.worlds() {
            if town.content.dimensions(world) > 0 && self.worlds.iter().all(|own| own.world() != world) {
                self.worlds.push(Neighbourhood::new(town, world, self.pace));
            }
        }
        let offsets = Arc::make_mut(&mut self.offsets);
        offsets.clear();
        for world in &mut self.worlds {
            world.update(town, &blocked, &self.touched, is_same_ground);
            world.list_offsets(town, &blocked, offsets);
        }
        if self.worlds.len() > 1 {
            offsets.sort_unstable_by_key(|&(ix, _)| ix);
        }
        self.touched.drain(..).for_each(|ix| self.is_touched[ix.row()] = false);
        self.seen = Some((now, town.content.clone(), blocked));
    }
}

impl Offsets {
    /// `ix` must be no earlier than the last that was asked for.
    #[inline]
    pub fn of(&mut self, ix: EntityIx) -> [f64; 3] {
        while self.all.get(self.next).is_some_and(|&(own, _)| own < ix) {
            self.next += 1;
        }
        self.all.get(self.next).filter(|&&(own, _)| own == ix).map_or([0.0; 3], |&(_, offset)| offset)
    }
}

impl Town {
    /// Returns `None` unless the game has asked for them.
    pub(crate) fn offsets(&self) -> Option<Offsets> {
        let mut state = self.presence.spacing.state()?;
        state.update(self);
        Some(Offsets { all: state.offsets.clone(), next: 0 })
    }

    /// The `offset` of an entity's puppet. It is zero if it has no puppet.
    ///
    /// # Errors
    /// If the entity is unknown.
    pub fn offset(&self, id: &str) -> Result<[f64; 3], crate::Error> {
        let ix = self.state.entities.named(id)?;
        Ok(self.offsets().map_or([0.0; 3], |mut offsets| {
            offsets.next = offsets.all.partition_point(|&(own, _)| own < ix);
            offsets.of(ix)
        }))
    }
}
