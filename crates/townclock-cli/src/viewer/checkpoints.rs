//! Cursors along a playthrough, so that any moment is reached with few inputs to play.

use std::sync::Arc;

use townclock::Moment;

use super::cursor::Cursor;
use super::error::ViewResult;
use super::input::Inputs;

const INPUTS_BETWEEN: usize = 128;
/// A playthrough's caches each hold about this many compiled days, counted over all NPCs.
pub const NPC_DAYS_KEPT: usize = 40_000;
/// These are never thinned out, since a running game is mostly asked about its present.
const LATEST_KEPT: usize = 4;

/// They are in the order of play. The first always stays.
#[derive(Clone, Default)]
pub struct Checkpoints(Vec<Arc<Cursor>>);

impl Checkpoints {
    pub fn starting_at(first: Cursor) -> Self {
        Self(vec![first.into()])
    }

    /// It must have been made by [`starting_at`](Self::starting_at).
    pub fn first(&self) -> &Cursor {
        &self.0[0]
    }

    /// Takes those of another's that lie after its own first, and not after a moment.
    pub fn extend_from(&mut self, other: &Self, end: Moment) {
        let later = other.count_by(self.first().town.now())..other.count_by(end);
        self.0.extend_from_slice(&other.0[later]);
    }

    /// The last that is not after a moment.
    pub fn latest_by(&self, moment: Moment) -> Option<&Cursor> {
        self.0[..self.count_by(moment)].last().map(|cursor| &**cursor)
    }

    /// As [`Cursor::run_to`], for a cursor that is not before the last checkpoint. It adds some on the way.
    pub fn run_to(&mut self, cursor: &mut Cursor, inputs: &Inputs, to: Moment) -> ViewResult<()> {
        while let Some(input) = cursor.next_input(inputs, to) {
            if input.at.day() > cursor.town.now().day() {
                cursor.move_clock(Moment::start_of_day(input.at.day()))?;
                self.add(cursor.clone().into());
            }
            cursor.apply(input)?;
            if cursor.inputs_applied.is_multiple_of(INPUTS_BETWEEN) {
                self.add(cursor.clone().into());
            }
        }
        cursor.move_clock(to)
    }

    /// When there are too many, the one that saves the least play makes room.
    pub fn add(&mut self, cursor: Arc<Cursor>) {
        let most = (NPC_DAYS_KEPT / cursor.town.npcs().count().max(1)).clamp(32, 512);
        // A running game's day is built again from its start with each input, so that one stays.
        let today = Moment::start_of_day(cursor.town.now().day());
        self.0.push(cursor);
        if self.0.len() > most {
            let progress = |index: usize| {
                self.0[index].inputs_applied + self.0[index].town.now().day() as usize * INPUTS_BETWEEN
            };
            let spare = (1..self.0.len() - LATEST_KEPT)
                .filter(|&index| self.0[index].town.now() != today || self.0[index + 1].town.now() == today)
                .min_by_key(|&index| progress(index + 1) - progress(index - 1));
            self.0.remove(spare.unwrap_or(1));
        }
    }

    pub fn drop_after(&mut self, moment: Moment) {
        self.0.truncate(self.count_by(moment).max(1));
    }

    /// Drops those before the first that has applied so many inputs, and counts inputs from there. Returns how many that one had applied.
    pub fn drop_before(&mut self, inputs: usize) -> usize {
        self.0.drain(..self.0.partition_point(|cursor| cursor.inputs_applied < inputs).min(self.0.len() - 1));
        let dropped = self.0[0].inputs_applied;
        self.0.iter_mut().for_each(|cursor| Arc::make_mut(cursor).inputs_applied -= dropped);
        dropped
    }

    fn count_by(&self, moment: Moment) -> usize {
        self.0.partition_point(|cursor| cursor.town.now() <= moment)
    }
}
