//! Fits an NPC of an earlier reading into this one. Her spans move with her text, and she gets this reading's routines,
//! templates, meetings and named conditions. What was shared stays shared, since the compile goes by that.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::content::{Block, Condition, EntityDef, NpcDef, Schedule};
use crate::text::{Name, Revision, Span};

pub(super) struct Relinker {
    revision: Revision,
    conditions: BTreeMap<Name, Arc<Condition>>,
    // Each is by the address of the old one.
    npcs: FxHashMap<*const NpcDef, Arc<NpcDef>>,
    schedules: FxHashMap<*const Schedule, Arc<Schedule>>,
    blocks: FxHashMap<*const Block, Arc<[Block]>>,
}

impl Relinker {
    /// `conditions` must have every name that the earlier reading had.
    pub fn new(revision: Revision, conditions: BTreeMap<Name, Arc<Condition>>) -> Self {
        let (npcs, schedules, blocks) = Default::default();
        Self { revision, conditions, npcs, schedules, blocks }
    }

    /// Has each of `new` take the place of the matching one of `old`.
    pub fn replace(&mut self, old: &[Arc<Schedule>], new: &[Arc<Schedule>]) {
        for (old, new) in old.iter().zip(new) {
            self.schedules.insert(Arc::as_ptr(old), new.clone());
            self.blocks.insert(old.blocks.as_ptr(), new.blocks.clone());
        }
    }

    pub fn entity(&mut self, def: &Arc<EntityDef>) -> Arc<EntityDef> {
        let (npc, span) = (def.npc.as_ref().map(|npc| self.npc(npc)), self.revision.moved(def.span));
        if span == def.span && npc.as_ref().map(Arc::as_ptr) == def.npc.as_ref().map(Arc::as_ptr) {
            return def.clone();
        }
        let (id, bound_places, details) = (def.id.clone(), def.bound_places.clone(), def.details.clone());
        Arc::new(EntityDef { id, npc, bound_places, details, span })
    }

    fn npc(&mut self, npc: &Arc<NpcDef>) -> Arc<NpcDef> {
        if let Some(known) = self.npcs.get(&Arc::as_ptr(npc)) {
            return known.clone();
        }
        let schedules: Arc<[_]> = npc.schedules.iter().map(|schedule| self.schedule(schedule)).collect();
        if schedules.iter().map(Arc::as_ptr).eq(npc.schedules.iter().map(Arc::as_ptr)) {
            return npc.clone();
        }
        let new = Arc::new(NpcDef { speed: npc.speed, binding_names: npc.binding_names.clone(), schedules });
        self.npcs.insert(Arc::as_ptr(npc), new.clone());
        new
    }

    fn schedule(&mut self, own: &Arc<Schedule>) -> Arc<Schedule> {
        if let Some(known) = self.schedules.get(&Arc::as_ptr(own)) {
            return known.clone();
        }
        let blocks = self.blocks(&own.blocks);
        if Arc::ptr_eq(&blocks, &own.blocks)
            && self.stays(own.span)
            && own.when.iter().all(|when| self.keeps(when))
        {
            return own.clone();
        }
        let mut schedule = Schedule { span: self.revision.moved(own.span), ..own.with_blocks(blocks) };
        schedule.when.iter_mut().for_each(|when| self.relink(when));
        Arc::new(schedule)
    }

    fn blocks(&mut self, blocks: &Arc<[Block]>) -> Arc<[Block]> {
        if let Some(known) = self.blocks.get(&blocks.as_ptr()) {
            return known.clone();
        } else if blocks.iter().all(|block| self.stays(block.span)) {
            return blocks.clone();
        }
        let moved = |block: &Block| Block { span: self.revision.moved(block.span), ..block.clone() };
        let new: Arc<[Block]> = blocks.iter().map(moved).collect();
        self.blocks.insert(blocks.as_ptr(), new.clone());
        new
    }

    fn stays(&self, span: Span) -> bool {
        self.revision.moved(span) == span
    }

    fn keeps(&self, condition: &Condition) -> bool {
        match condition {
            Condition::All(parts) | Condition::Any(parts) => parts.iter().all(|part| self.keeps(part)),
            Condition::Not(inner) => self.keeps(inner),
            Condition::Named(..) => false,
            Condition::Test(.., span)
            | Condition::Tag(_, span)
            | Condition::Id(_, span)
            | Condition::Time(.., span)
            | Condition::Chance { span, .. } => self.stays(*span),
        }
    }

    fn relink(&self, condition: &mut Condition) {
        match condition {
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter_mut().for_each(|part| self.relink(part))
            }
            Condition::Not(inner) => self.relink(inner),
            Condition::Named(name, inner) => *inner = self.conditions[name].clone(),
            Condition::Test(.., span)
            | Condition::Tag(_, span)
            | Condition::Id(_, span)
            | Condition::Time(.., span)
            | Condition::Chance { span, .. } => *span = self.revision.moved(*span),
        }
    }
}
