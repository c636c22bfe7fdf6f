//! What play changes: facts, entities, slots, holds, beats and blocked cells.

mod calls;
mod conditions;
mod dice;
mod entities;
mod entity;
mod history;
mod instance;
mod picks;
mod scenario;
mod slots;
mod story;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use calls::{Calls, Delivery, StandingCall};
pub(crate) use conditions::ConditionContext;
pub(crate) use dice::{DICE_VERSION, Dice};
pub(crate) use entities::{Entities, EntityIx};
pub(crate) use entity::{Entity, Holds, NamedHold, Own};
pub(crate) use history::{History, PastStep, StepFacts, Track, TrackLeg, TrackWalk};
pub(crate) use instance::{ActiveOverride, BlockInstance, Origin};
pub(crate) use picks::{Picked, Picks};
pub(crate) use scenario::{FixedDice, HoursId, Scenario, ScriptedBeat};
pub(crate) use story::{BeatAtDayEnd, BeatChange, BeatState, StoryOutcome, VariableRef, Write};

use crate::content::{Content, Value};
use crate::space::Obstacles;
use crate::text::Name;
use crate::time::Moment;

#[derive(Clone, Debug)]
pub(crate) struct GameState {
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
    /// The texts of the `where` tests that hold. They follow from the days, and so are not saved.
    pub holding_where: Arc<BTreeSet<Name>>,
    pub calls: Calls,
    /// How many overrides have been given.
    pub overrides_given: u64,
    /// How many ids have been generated.
    pub ids_generated: u64,
    pub orphaned: Arc<OrphanedState>,
    /// Only the proof and its examples set this. It is never saved.
    pub scenario: Option<Arc<dyn Scenario>>,
}

/// Saved state that this content has no use for, such as a mod's that is switched off. Each later
/// save carries it along.
#[derive(Clone, Debug, Default)]
pub(crate) struct OrphanedState {
    pub entity_ids: BTreeSet<Name>,
    /// The content's entities that are left out, since their ids were taken in play before they were added.
    pub hidden_ids: BTreeSet<Name>,
    /// The text of each patch that does not fit this content, by its id.
    pub patches: std::collections::BTreeMap<Name, String>,
    /// In the save's encoding; empty if there is none.
    pub encoded: Vec<u8>,
}

impl GameState {
    /// Whether the two surely differ in nothing that is saved, but for their entities and the clock.
    pub fn is_same_but_for_entities(&self, other: &Self) -> bool {
        let Self {
            seed,
            facts,
            beats,
            removed,
            blocked,
            calls,
            overrides_given,
            ids_generated,
            orphaned,
            now: _,
            entities: _,
            holding_where: _,
            scenario: _,
        } = self;
        (seed, facts, beats, removed) == (&other.seed, &other.facts, &other.beats, &other.removed)
            && (blocked, overrides_given, ids_generated)
                == (&other.blocked, &other.overrides_given, &other.ids_generated)
            && *calls == other.calls
            && Arc::ptr_eq(orphaned, &other.orphaned)
    }

    /// The state in which a new game begins, before any beat or compile.
    pub fn new(content: &Content, seed: u64) -> Self {
        let mut entities = Entities::default();
        for def in content.entities.iter() {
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
            holding_where: Arc::default(),
            calls: Calls::default(),
            overrides_given: 0,
            ids_generated: 0,
            orphaned: Arc::default(),
            scenario: None,
        }
    }
}
