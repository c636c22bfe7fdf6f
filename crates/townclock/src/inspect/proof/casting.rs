//! The ways in which conditions can fill one NPC's day: her schedules, and the beats that call her.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Prover;
use super::logic::Asker;
use super::sets::Set;
use super::stage::Terms;
use super::story::{note_beats, with_forerunners};
use crate::content::{BeatId, Schedule, Source};
use crate::plan::candidates;
use crate::state::{EntityIx, Progress};
use crate::text::Code;

/// How many beats call one NPC on one day, unless the calendar leaves no choice.
const MOST_CALLS: usize = 2;

pub(super) struct Casting {
    /// No two overlap, and together they are all the cases that can occur.
    pub ways: Vec<(Terms, Set)>,
    /// Her own schedules, and then the events.
    pub contenders: Vec<Contender>,
    /// How the beats that matter to her can stand on day 1.
    pub opening: Set,
    /// The cases that those beats leave possible.
    pub possible: Set,
}

pub(super) struct Contender {
    pub schedule: Arc<Schedule>,
    pub is_event: bool,
    /// The cases in which its condition holds.
    pub holds: Set,
    /// Those of them in which no earlier one of its source holds.
    pub wins: Set,
    /// As `wins`, but also where the story would not leave things so for a whole day.
    pub would_win: Set,
}

impl Prover<'_> {
    pub fn casting(&mut self, npc: EntityIx) -> Casting {
        let (content, entity) = (self.content, self.logic.entities[npc].clone());
        let callers = self.callers.get(entity.id()).cloned().unwrap_or_default();
        let mut beats: BTreeSet<BeatId> = self.door_beats.iter().chain(&callers).copied().collect();
        let (mut contenders, mut undecided) = (Vec::new(), [Set::ALL; 3]);
        for candidate in candidates(content, &entity) {
            let mut holds = Set::ALL;
            for (condition, has_own_luck) in
                [(candidate.who, true), (candidate.schedule.when.as_ref(), !candidate.is_event)]
            {
                if let Some(condition) = condition.filter(|_| !holds.is_empty()) {
                    note_beats(condition, &mut beats);
                    let set = self.logic.holds(condition, Asker { who: Some(npc), has_own_luck, minute: 0 });
                    holds = self.logic.sets.and(holds, set);
                }
            }
            let left = &mut undecided[source_index(candidate.schedule)];
            let wins = self.logic.sets.and(*left, holds);
            *left = self.logic.sets.minus(*left, holds);
            contenders.push(Contender {
                schedule: self.stage.retiming.schedule(candidate.schedule),
                is_event: candidate.is_event,
                holds,
                wins,
                would_win: wins,
            });
        }
        let (possible, opening) = self.laws(beats);
        for contender in &mut contenders {
            contender.holds = self.logic.sets.and(contender.holds, possible);
            contender.wins = self.logic.sets.and(contender.wins, possible);
        }
        let mut ways = vec![(Terms::default(), possible)];
        for (index, none) in undecided.into_iter().enumerate() {
            let picks = self.distinct_picks(&contenders, index);
            let picks: Vec<_> =
                picks.into_iter().map(|(pick, set)| (Some(pick), set)).chain([(None, none)]).collect();
            for (terms, set) in std::mem::take(&mut ways) {
                for (pick, wins) in &picks {
                    let set = self.logic.sets.and(set, *wins);
                    if !set.is_empty() && self.logic.sets.spend(1) {
                        let mut terms = terms.clone();
                        terms.schedules[index].clone_from(pick);
                        ways.push((terms, set));
                    }
                }
            }
        }
        callers.into_iter().for_each(|beat| self.split_by_call(&mut ways, beat));
        Casting { ways, contenders, opening, possible }
    }

    /// The cases that these beats leave possible on any day, and how they can stand on the first.
    fn laws(&mut self, beats: BTreeSet<BeatId>) -> (Set, Set) {
        if let Some(&known) = self.known_laws.get(&beats) {
            return known;
        }
        let (mut possible, mut opening) = (Set::ALL, Set::ALL);
        for beat in with_forerunners(self.content, beats.clone()) {
            let law = self.logic.law(beat);
            let is_new =
                self.logic.beat_is(beat, |progress| matches!(progress, Progress::Unfired | Progress::Fires));
            (possible, opening) = (self.logic.sets.and(possible, law), self.logic.sets.and(opening, is_new));
        }
        if !self.logic.sets.is_spent() {
            self.known_laws.insert(beats, (possible, opening));
        }
        (possible, opening)
    }

    /// One source's winners. Those that `use` the same blocks give the same day, so they count as one.
    fn distinct_picks(&mut self, contenders: &[Contender], source: usize) -> Vec<(Arc<Schedule>, Set)> {
        let allows = |schedule: &Schedule, code| self.content.allowances.covers(code, schedule.span);
        let mut picks: Vec<(Arc<Schedule>, Set)> = Vec::new();
        for Contender { schedule, wins, .. } in contenders {
            if wins.is_empty() || source_index(schedule) != source {
                continue;
            }
            let is_twin = |other: &Schedule| {
                Arc::ptr_eq(&other.blocks, &schedule.blocks)
                    && Code::ALL.iter().all(|&code| allows(other, code) == allows(schedule, code))
            };
            match picks.iter_mut().find(|(other, _)| is_twin(other)) {
                Some((_, set)) => *set = self.logic.sets.or(*set, *wins),
                None => picks.push((schedule.clone(), *wins)),
            }
        }
        picks
    }

    fn split_by_call(&mut self, ways: &mut Vec<(Terms, Set)>, beat: BeatId) {
        let fires = self.logic.beat_lasts(beat, |progress| progress == Progress::Fires);
        let sets = &mut self.logic.sets;
        for (terms, set) in std::mem::take(ways) {
            let (quiet, mut called) = (sets.minus(set, fires), sets.and(set, fires));
            if terms.firing.len() >= MOST_CALLS {
                called = sets.minus(called, sets.days_of(quiet));
            }
            let firing = [&terms.firing[..], &[beat]].concat();
            let both = [(terms.clone(), quiet), (Terms { firing, ..terms }, called)];
            ways.extend(both.into_iter().filter(|(_, set)| !set.is_empty() && sets.spend(1)));
        }
    }
}

pub(super) fn source_index(schedule: &Schedule) -> usize {
    Source::AUTHORED.partition_point(|&source| source < schedule.source)
}
