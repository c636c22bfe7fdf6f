//! NPCs who follow others: checking whom they name, and keeping them up with leaders whom the host moves.

use std::collections::BTreeSet;

use super::Jobs;
use crate::Error;
use crate::content::{Block, CircleSearch, FacingTarget, Reliance};
use crate::live::Town;
use crate::plan::Job;
use crate::state::{Entity, EntityIx};
use crate::text::Name;

impl Town {
    /// Refuses blocks for `npc` that name an entity that is not there, or that would close a circle. She need not be in
    /// the town yet.
    pub(in crate::live) fn check_company(&self, npc: &Entity, blocks: &[Block]) -> Result<(), Error> {
        for block in blocks {
            let faced =
                if let Some(FacingTarget::Entity(id)) = block.facing.as_deref() { Some(id) } else { None };
            for id in block.escort().map(|escort| &escort.leader).into_iter().chain(faced) {
                if id != npc.id() {
                    self.state.entities.named(id)?;
                }
            }
        }
        let reliances = |id: &Name| match self.state.entities.find(id) {
            _ if id == npc.id() => self.reliances(npc).chain(Reliance::of_blocks(blocks)).collect(),
            Some(ix) => self.reliances(&self.state.entities[ix]).collect(),
            None => Vec::new(),
        };
        // Only something new can close a circle, and looking for one reads the whole story.
        let is_new =
            self.state.entities.find(npc.id()).is_none() && !self.content.reliances(&npc.def).is_empty();
        let may_close = is_new || Reliance::of_blocks(blocks).next().is_some();
        match may_close.then(|| CircleSearch::default().from(npc.id(), reliances)).flatten() {
            Some((circle, _)) => Err(Error::refused(circle)),
            None => Ok(()),
        }
    }

    fn reliances<'a>(&'a self, npc: &'a Entity) -> impl Iterator<Item = Reliance> {
        let of_story = self.content.story_reliances().filter(|(id, _)| *id == npc.id()).map(|(_, one)| one);
        let of_slots = npc.slots.iter().flat_map(|active| Reliance::of_blocks(&active.what.blocks));
        self.content.reliances(&npc.def).into_iter().chain(of_story).chain(of_slots)
    }

    /// A job for each escort of an entity.
    pub(in crate::live) fn escort_jobs(&self, leader: EntityIx) -> Jobs {
        self.plans.escorts_of(self.context(), leader).into_iter().map(|npc| (npc, Job::Changed)).collect()
    }

    /// Takes in that the host has moved an entity. Returns its escorts.
    pub(in crate::live) fn follow_move(&mut self, ix: EntityIx) -> Vec<EntityIx> {
        self.note_moved(&self.state.entities[ix].id().clone());
        let jobs = self.escort_jobs(ix);
        let escorts = Vec::from_iter(jobs.keys().copied());
        if !jobs.is_empty() || !self.clock.moved.is_empty() {
            self.recompile(jobs);
        }
        escorts
    }

    /// As [`follow_move`](Self::follow_move), for a call that the host may make in every frame.
    pub(in crate::live) fn follow_frequent_move(&mut self, ix: EntityIx) {
        let (mut left, mut merged) = (self.follow_move(ix), BTreeSet::new());
        while let Some(npc) = left.pop() {
            if merged.insert(npc) {
                self.plans.merge_pursuit(npc, self.state.now);
                left.extend(self.plans.escorts_of(self.context(), npc));
            }
        }
    }
}
