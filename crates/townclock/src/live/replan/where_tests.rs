//! Keeping `where` conditions true to the days that they ask about.
//!
//! The clock stops whenever the answer of one may change. A change is then taken in as that of a fact is.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Changed, Jobs};
use crate::content::{Area, Location, Place, Placement, Subject, WhereTest};
use crate::live::{EventKind, Town};
use crate::plan::{Action, BlockProgress, Job, Start};
use crate::space::{Position, UNIT};
use crate::state::{EntityIx, Write};
use crate::text::Name;
use crate::time::Moment;

/// Answers that have changed this often within one instant are in a cycle.
const MOST_ROUNDS: usize = 100;

impl Town {
    /// Asks again after those who are `compiled` or due, and compiles whoever that affects, until nothing changes.
    pub(in crate::live) fn follow_where_tests(
        &mut self,
        compiled: &mut Vec<(EntityIx, usize)>,
        start: Start,
    ) {
        if !self.dependencies.has_where_tests() {
            return;
        }
        let mut asked = 0;
        for round in 0.. {
            let due = Vec::from_iter(self.clock.where_checks.take_due(self.state.now));
            let moved = due.into_iter().chain(compiled[asked..].iter().map(|&(npc, _)| npc));
            let ids = moved.filter_map(|ix| Some(self.state.entities.get(ix)?.id()));
            let mut ids = BTreeSet::from_iter(ids.filter(|id| self.dependencies.asks_after(id)).cloned());
            ids.append(&mut self.clock.moved);
            asked = compiled.len();
            let changed = self.answer_where_tests(ids);
            if changed.subjects.is_empty() {
                return;
            } else if round == MOST_ROUNDS {
                let message = "`where` conditions and what they set off go round without end".to_owned();
                return self.emit(&self.content.name.clone(), EventKind::StoryCycle { message });
            }
            let mut jobs = Jobs::new();
            if changed.subjects.iter().any(|subject| self.dependencies.a_beat_reads(subject)) {
                self.run_story_by_the_clock(&mut jobs);
            }
            self.find_affected(changed, &mut jobs);
            compiled.extend(self.compile(jobs.into_iter().collect(), start));
        }
    }

    /// Notes that an entity has moved, come or gone with no compile of its own.
    pub(in crate::live) fn note_moved(&mut self, id: &Name) {
        if self.dependencies.asks_after(id) {
            self.clock.moved.insert(id.clone());
        }
    }

    /// Brings every answer up to date, and sets nothing off.
    pub(in crate::live) fn answer_all_where_tests(&mut self) {
        self.answer_where_tests(self.dependencies.asked_after().cloned().collect());
    }

    /// Finds the answers with which a new game begins, by trying it out with just those whom they ask after. Otherwise
    /// the first days and beats would go by answers that were never true.
    pub(in crate::live) fn foresee_where_tests(&mut self, writes: &[Write]) {
        if !self.dependencies.has_where_tests() {
            return;
        }
        let entities = &self.state.entities;
        let asked_after = self.dependencies.asked_after().filter_map(|id| entities.find(id));
        let npcs = self.context().with_leaders(asked_after);
        for _ in 0..MOST_ROUNDS {
            let mut trial = self.clone();
            if let Ok(settled) = trial.state.settle(&self.content, writes.to_vec()) {
                trial.tell_story(&settled, &mut Jobs::new());
            }
            trial.compile(npcs.iter().map(|&npc| (npc, Job::NewGame)).collect(), Start::BeforeSteps);
            trial.answer_all_where_tests();
            if trial.state.holding_where == self.state.holding_where {
                return;
            }
            self.state.holding_where = trial.state.holding_where;
        }
    }

    /// Answers the tests that ask after these entities, and books when to ask again.
    pub(in crate::live) fn answer_where_tests(&mut self, ids: BTreeSet<Name>) -> Changed {
        let (dependencies, mut changed) = (self.dependencies.clone(), Changed::default());
        for id in ids {
            let ix = self.state.entities.find(&id);
            for test in dependencies.where_tests_of(&id) {
                let fixed =
                    self.state.scenario.as_ref().and_then(|own| own.where_holds(self.now(), &test.text));
                let holds = fixed.unwrap_or_else(|| ix.is_some_and(|ix| self.is_true_of(test, ix)));
                if holds != self.state.holding_where.contains(&test.text) {
                    let holding = Arc::make_mut(&mut self.state.holding_where);
                    _ = if holds { holding.insert(test.text.clone()) } else { holding.remove(&test.text) };
                    changed.subjects.insert(Subject::Where(test.clone()));
                }
            }
            if let Some(ix) = ix {
                self.clock.where_checks.set(ix, self.next_step_or_world(ix));
            }
        }
        changed
    }

    fn is_true_of(&self, WhereTest { at, activity, .. }: &WhereTest, ix: EntityIx) -> bool {
        let step = self.plans.day(ix).map(|day| day.step_at(self.now()));
        let arrived = step.as_deref().filter(|step| step.stage == BlockProgress::Arrived);
        let is_at = |place: &Arc<Place>| {
            // A stroll, or a meeting, keeps to its place. A patrol leaves it.
            let is_about = arrived.is_some_and(|step| {
                step.place.as_ref().is_some_and(|own| own.label == place.label)
                    && step.block().is_some_and(|block| block.stops().is_empty())
                    && (step.round.is_some() || !step.is_travelling())
            });
            let here = match (step.as_deref().map(|step| &step.action), &self.state.entities[ix].placement) {
                (Some(Action::Stay(at, _) | Action::Wait(at, _)), _) => Some(at.clone()),
                (None, &Placement::At(world, point)) => self.content.atlas.locate(world, point),
                _ => None,
            };
            is_about || here.is_some_and(|here| self.is_on(place, &here))
        };
        activity.as_ref().is_none_or(|wanted| arrived.and_then(|step| step.activity()) == Some(wanted))
            && match at {
                None => true,
                Some(Area::World(world)) => self.whereabouts(ix).is_some_and(|(own, _)| own == *world),
                Some(Area::Location(Location::Nowhere)) => self.whereabouts(ix).is_none(),
                Some(Area::Location(location)) => self.state.entities[ix].place(location).is_some_and(is_at),
            }
    }

    /// Whether a position is a place's own or one of its spots, or less than half a unit from one.
    fn is_on(&self, place: &Place, here: &Position) -> bool {
        let atlas = &self.content.atlas;
        let is_near = |at| {
            let gap = atlas.straight_length(atlas.whereabouts(here), atlas.whereabouts(at));
            self.content.dimensions(here.site.world) > 0 && gap.is_some_and(|gap| 2 * gap < UNIT as u64)
        };
        place.spots.iter().chain([&place.at]).any(|at| at == here || is_near(at))
    }

    /// When an NPC next begins a step or enters a world, or else the rollover.
    fn next_step_or_world(&self, npc: EntityIx) -> Option<Moment> {
        let (day, now) = (self.plans.day(npc)?, self.now());
        let portal = day.step_at(now).walk().and_then(|walk| {
            let length = walk.route(&self.router)?.next_leg_at(walk.walked(now))?;
            Some(walk.depart.plus_millis(walk.speed.time_for(length)))
        });
        let next = day.next_step(now).into_iter().chain(portal).filter(|&next| next > now);
        Some(next.fold(now.next_rollover(), Moment::min))
    }
}
