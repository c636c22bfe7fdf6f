//! What play changes: facts, entities, slots, holds, beats and blocked cells.

mod dice;
mod duty;
mod entities;
mod entity;
mod rolls;
mod situation;
mod staging;
mod story;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use dice::{DICE_VERSION, Dice};
pub(crate) use duty::{Duty, Order, Origin};
pub(crate) use entities::{Entities, EntityIx};
pub(crate) use entity::{Entity, Holds};
pub(crate) use rolls::{EARLIEST, LATEST, Roll, Rolls};
pub(crate) use situation::Situation;
pub(crate) use staging::{Act, Progress, Staging, turning_minutes};
pub(crate) use story::{BeatState, Happening, Settled, Slot, Write};

use crate::content::{Call, Content, Value};
use crate::space::Obstacles;
use crate::text::Name;
use crate::time::Moment;

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub now: Moment,
    pub seed: u64,
    /// Indexed by `FactId`.
    pub facts: Vec<Value>,
    /// Indexed by `BeatId`.
    pub beats: Vec<BeatState>,
    pub entities: Entities,
    /// Authored entities that play has removed, so that a load does not take them for new ones.
    pub removed: BTreeSet<Name>,
    pub blocked: Obstacles,
    /// The latest call to each group, for catch-up.
    pub calls: BTreeMap<Name, LatestCall>,
    /// How many calls catch-up has noted.
    pub calls_noted: u64,
    /// How many overrides have been given.
    pub orders_given: u64,
    /// How many ids have been generated.
    pub ids_generated: u64,
    pub strangers: Arc<Strangers>,
    /// In place of the seed, in the proof and its examples. Never saved.
    pub rolls: Option<Arc<Rolls>>,
    /// The example that is being played. Never saved.
    pub staging: Option<Arc<Staging>>,
}

/// Saved state that this content has no use for, such as a mod's that is switched off. Each later
/// save carries it along.
#[derive(Debug, Default)]
pub(crate) struct Strangers {
    pub entity_ids: BTreeSet<Name>,
    /// In the save's encoding; empty if there is none.
    pub encoded: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct LatestCall {
    pub method: Name,
    /// The NPC or the beat that made it.
    pub caller: Name,
    /// Counts up, so that catch-up keeps the order in which the calls were made.
    pub rank: u64,
}

impl State {
    /// The state in which a new game begins, before any beat or compile.
    pub fn new(content: &Content, seed: u64) -> Self {
        let mut entities = Entities::default();
        for def in &content.entities {
            entities.push(Entity::new(def.clone(), None));
        }
        entities.fill_inventories();
        Self {
            now: Moment::START,
            seed,
            facts: content.facts.iter().map(|fact| fact.default.clone()).collect(),
            beats: vec![BeatState::default(); content.story.len()],
            entities,
            removed: BTreeSet::new(),
            blocked: Obstacles::default(),
            calls: BTreeMap::new(),
            calls_noted: 0,
            orders_given: 0,
            ids_generated: 0,
            strangers: Arc::default(),
            rolls: None,
            staging: None,
        }
    }

    /// Remembers a call for catch-up. One marked `once` is not remembered, and hides no earlier one.
    pub fn note_call(&mut self, caller: &Name, call: &Call) {
        if !call.once {
            self.calls_noted = self.calls_noted.saturating_add(1);
            let latest =
                LatestCall { method: call.method.clone(), caller: caller.clone(), rank: self.calls_noted };
            self.calls.insert(call.group.clone(), latest);
        }
    }
}
