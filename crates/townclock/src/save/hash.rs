//! The hash of a town's state. It is a sum over the entities, so each call works out only those that have changed.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError};

use super::compact::{Purpose, TableWriter};
use super::records::SavedTown;
use super::{content_hash, envelope, write};
use crate::digest;
use crate::live::{Hashed, Town};
use crate::state::{Entities, EntityIx};

impl Town {
    /// See [`hash`](Self::hash).
    pub(crate) fn state_hash(&self) -> u64 {
        let last = &mut *self.hashed.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_usable = |last: &Hashed| {
            Arc::ptr_eq(&last.content, &self.content) && last.state.now.day() == self.now().day()
        };
        let hashed = match last.take().filter(is_usable) {
            Some(hashed) => self.rehashed(hashed),
            None => self.hashed_afresh(),
        };
        let parts = [content_hash(self), self.now().0.cast_unsigned(), hashed.shared, hashed.sum];
        *last = Some(hashed);
        parts.into_iter().fold(0, |hash, part| digest::mix(hash ^ part))
    }

    fn hashed_afresh(&self) -> Hashed {
        let mut hashed = Hashed {
            content: self.content.clone(),
            state: self.state.clone(),
            plans: self.plans.with_detour_finished().into_owned(),
            shared: self.shared_hash(),
            by_row: Vec::new(),
            sum: 0,
            forgetful: BTreeSet::new(),
        };
        self.hash_rows(&mut hashed, (0..self.state.entities.row_count()).map(EntityIx::at));
        hashed
    }

    fn rehashed(&self, mut hashed: Hashed) -> Hashed {
        let (entities, plans) = (&self.state.entities, self.plans.with_detour_finished());
        let mut rows = BTreeSet::from_iter(plans.differences(&hashed.plans));
        if !rows.is_empty() {
            hashed.plans = plans.into_owned();
        }
        let changed = Vec::from_iter(entities.differences(&hashed.state.entities));
        let is_shared_same = self.state.is_same_but_for_entities(&hashed.state);
        if !is_shared_same {
            hashed.shared = self.shared_hash();
        }
        // Each entity's hash names the one before it, so that their order counts.
        let id = |entities: &Entities, ix| entities.get(ix).map(|entity| entity.id().clone());
        let replaced = changed.iter().filter(|&&ix| id(entities, ix) != id(&hashed.state.entities, ix));
        rows.extend(replaced.filter_map(|&ix| entities.after(ix)));
        if !is_shared_same || !changed.is_empty() {
            hashed.state = self.state.clone();
        }
        rows.extend(changed.into_iter().chain(std::mem::take(&mut hashed.forgetful)));
        self.hash_rows(&mut hashed, rows.into_iter());
        hashed
    }

    fn hash_rows(&self, hashed: &mut Hashed, rows: impl Iterator<Item = EntityIx>) {
        let (entities, mut tables) = (&self.state.entities, TableWriter::new(&self.content, Purpose::Hash));
        for ix in rows {
            self.plans.prefetch_after(self.context(), ix);
            let hash = entities.get(ix).map_or(0, |_| {
                let before = entities.before(ix).map_or("", |before| entities[before].id());
                digest::of_bytes(&envelope::encode(&(before, write::entity(self, ix, &mut tables))))
            });
            hashed.by_row.resize(hashed.by_row.len().max(ix.row() + 1), 0);
            let old = std::mem::replace(&mut hashed.by_row[ix.row()], hash);
            hashed.sum = hashed.sum.wrapping_sub(old).wrapping_add(hash);
            if self.plans.day(ix).is_some_and(|day| day.forgets()) {
                hashed.forgetful.insert(ix);
            }
        }
    }

    fn shared_hash(&self) -> u64 {
        digest::of_bytes(&envelope::encode(&SavedTown { now: 0, ..write::all_but_entities(self) }))
    }
}
