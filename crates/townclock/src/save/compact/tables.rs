//! Fills a save's tables. Each record is in its table once, in the order in which days first need it.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::records::*;
use crate::content::{Content, Place, Schedule, Source};
use crate::digest;
use crate::plan::Picks;
use crate::save::records::{SavedPosition, SavedRouting, SavedSchedule};
use crate::save::{envelope, fingerprint, write};
use crate::space::{Position, RoutingState};
use crate::state::{BlockInstance, Origin};
use crate::text::Name;

/// What records are written for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::save) enum Purpose {
    Save,
    /// A load in memory, which needs no fingerprints of routes.
    Rebuild,
    /// A row is then the hash of its record, so that one NPC's bytes do not depend on the others'.
    Hash,
}

pub(in crate::save) struct TableWriter<'a> {
    pub content: &'a Content,
    pub purpose: Purpose,
    positions: Table<Position, SavedPosition>,
    places: Table<Name, String>,
    /// Schedules are keyed by their addresses, and the content or an entity keeps each alive.
    schedules: Table<*const Schedule, SavedSchedule>,
    blocks: Table<(Result<*const Schedule, u64>, u32, u32), TableBlock>,
    picks: Table<SmallVec<[*const Schedule; 8]>, Vec<Vec<Row>>>,
    manners: Table<(), Manner>,
    /// The first few that were met. Nearly every step has one of them, and comparing is quicker than encoding.
    usual_manners: Vec<(Manner, Row)>,
    routings: Table<Arc<RoutingState>, SavedRouting>,
}

struct Table<K, T> {
    records: Vec<T>,
    /// The rows of what has been met, so that its record need not be made again.
    by_key: FxHashMap<K, Row>,
    by_bytes: FxHashMap<Vec<u8>, Row>,
}

impl<K, T> Default for Table<K, T> {
    fn default() -> Self {
        Self { records: Vec::new(), by_key: FxHashMap::default(), by_bytes: FxHashMap::default() }
    }
}

impl<K: Hash + Eq, T: minicbor::Encode<()>> Table<K, T> {
    /// For a record that other keys may give too.
    fn add(&mut self, record: T, purpose: Purpose) -> Row {
        let bytes = envelope::encode(&record);
        let add = || push(&mut self.records, record, purpose);
        *self.by_bytes.entry(bytes).or_insert_with(add)
    }

    /// For a record that only this key gives.
    fn add_by_key(&mut self, key: &K, purpose: Purpose, record: impl FnOnce() -> T) -> Row
    where
        K: Clone,
    {
        self.by_key.get(key).copied().unwrap_or_else(|| {
            let row = push(&mut self.records, record(), purpose);
            self.by_key.insert(key.clone(), row);
            row
        })
    }

    fn add_under(&mut self, key: K, record: T, purpose: Purpose) -> Row {
        let row = self.add(record, purpose);
        self.by_key.insert(key, row);
        row
    }
}

fn push<T: minicbor::Encode<()>>(records: &mut Vec<T>, record: T, purpose: Purpose) -> Row {
    if purpose == Purpose::Hash {
        return digest::of_bytes(&envelope::encode(&record));
    }
    records.push(record);
    records.len() as Row - 1
}

impl<'a> TableWriter<'a> {
    pub fn new(content: &'a Content, purpose: Purpose) -> Self {
        let (positions, places, schedules, blocks, picks, manners, routings) = Default::default();
        Self {
            content,
            purpose,
            positions,
            places,
            schedules,
            blocks,
            picks,
            manners,
            usual_manners: Vec::new(),
            routings,
        }
    }

    pub fn finish(self) -> (Tables, Vec<SavedRouting>) {
        let tables = Tables {
            positions: self.positions.records,
            places: self.places.records,
            schedules: self.schedules.records,
            blocks: self.blocks.records,
            picks: self.picks.records,
            manners: self.manners.records,
        };
        (tables, self.routings.records)
    }

    pub(super) fn position(&mut self, position: &Position) -> Row {
        self.positions.add_by_key(position, self.purpose, || write::position(self.content, position))
    }

    pub(super) fn place(&mut self, place: &Place) -> Row {
        self.places.add_by_key(&place.label, self.purpose, || place.label.to_string())
    }

    pub(super) fn routing(&mut self, routing: &Arc<RoutingState>) -> Row {
        self.routings.add_by_key(routing, self.purpose, || write::routing(self.content, routing))
    }

    pub(super) fn manner(&mut self, manner: Manner) -> Row {
        self.usual_manners.iter().find(|(usual, _)| *usual == manner).map(|&(_, row)| row).unwrap_or_else(
            || {
                let row = self.manners.add(manner.clone(), self.purpose);
                self.usual_manners.extend((self.usual_manners.len() < 16).then_some((manner, row)));
                row
            },
        )
    }

    pub(super) fn picks(&mut self, picks: &Picks) -> Row {
        let lists = picks.lists();
        let key = SmallVec::from_iter(
            lists.iter().flat_map(|list| list.iter().map(Arc::as_ptr).chain([std::ptr::null()])),
        );
        self.picks.by_key.get(&key).copied().unwrap_or_else(|| {
            let rows = lists
                .iter()
                .map(|list| list.iter().map(|schedule| self.schedule(schedule)).collect())
                .collect();
            self.picks.add_under(key, rows, self.purpose)
        })
    }

    pub(super) fn block(&mut self, instance: &BlockInstance) -> Row {
        let origin = match &instance.origin {
            Origin::Schedule(schedule) => Ok(schedule),
            Origin::Override(active) => Err(active.serial),
        };
        let key = (origin.map(Arc::as_ptr), instance.index, instance.day);
        self.blocks.by_key.get(&key).copied().unwrap_or_else(|| {
            let record = TableBlock {
                id: instance.block().id.to_string(),
                day: instance.day,
                likeness: fingerprint::of_block(instance.block()),
                schedule: origin.ok().map(|schedule| self.schedule(schedule)),
                override_serial: origin.err(),
            };
            self.blocks.add_under(key, record, self.purpose)
        })
    }

    fn schedule(&mut self, schedule: &Arc<Schedule>) -> Row {
        self.schedules.by_key.get(&Arc::as_ptr(schedule)).copied().unwrap_or_else(|| {
            let is_event = schedule.source == Source::Calendar
                && self.content.events.iter().any(|event| Arc::ptr_eq(&event.schedule, schedule));
            let (id, likeness) = (schedule.id.to_string(), fingerprint::of_schedule(schedule));
            let record = SavedSchedule { id, is_event, source: write::source(schedule.source), likeness };
            self.schedules.add_under(Arc::as_ptr(schedule), record, self.purpose)
        })
    }
}
