//! Divides the proof into tasks and runs them in order. Each leaves a record, so that a later proof can skip it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::Prover;
use super::cases::locks::Gate;
use super::checks::promises::Groups;
use super::report::causes::CauseKey;
use crate::inspect::CheckProgress;
use crate::space::{Position, RoutingState};
use crate::state::EntityIx;
use crate::text::{Code, Finding, Name, Span};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Task {
    /// Her days alone.
    Npc(EntityIx),
    /// Her days with her leaders'.
    Escort(EntityIx),
    Promise(usize),
    /// The story, the events and the tags.
    Town,
    Venue(Position),
    Spot(Position),
}

/// What a task has read and touched.
#[derive(Clone, Debug, Default)]
pub(super) struct TaskRecord {
    /// The NPCs whose graphs it has read.
    pub npcs: Vec<EntityIx>,
    pub causes: BTreeSet<CauseKey>,
    /// Where it has somebody stand, and whether anyone does so there without reserving.
    pub spots: BTreeMap<Position, bool>,
    /// The venues that an NPC may want.
    pub venues: BTreeSet<Position>,
    /// A venue's own spots.
    pub seats: BTreeSet<Position>,
    /// The indexes of the events that apply to an NPC.
    pub events: Vec<usize>,
    pub told_tags: BTreeSet<Name>,
    /// Whether the budget ran out, even if the town allows that.
    pub is_cut_short: bool,
}

pub(super) type Records = BTreeMap<Task, TaskRecord>;
pub(super) type ProgressCallback<'a> = &'a mut dyn FnMut(CheckProgress) -> ControlFlow<()>;

impl Prover<'_> {
    /// Runs each task that has no record yet. If the callback stops it, returns how far it had got.
    pub(super) fn run(
        &mut self,
        records: &mut Records,
        callback: ProgressCallback,
    ) -> ControlFlow<CheckProgress> {
        let tell = &mut |progress| callback(progress).map_break(|()| progress);
        self.spots = Default::default();
        self.causes.set_known(records.values().flat_map(|record| &record.causes).cloned().collect());
        self.told_tags = records.values().flat_map(|record| &record.told_tags).cloned().collect();

        let (npcs, tightest) =
            (Vec::from_iter(self.logic.entities.npcs()), Gate::tightest_routing(self.content));
        let mut unnoted = BTreeSet::from_iter(npcs.iter().copied());
        let alone = npcs.iter().map(|&npc| (Task::Npc(npc), vec![npc]));
        self.stage("NPCs", alone, records, tell, |prover, _, npcs| {
            unnoted.remove(&npcs[0]);
            prover.prove_npc(npcs[0], &tightest);
        })?;

        let companies = Vec::from_iter(npcs.iter().map(|&npc| (Task::Escort(npc), self.with_leaders(npc))));
        let companies = companies.into_iter().filter(|(_, company)| company.len() > 1);
        self.stage("escorts", companies, records, tell, |prover, _, company| {
            if !prover.prove_escort(company) {
                let left =
                    format!("whether {} keeps up with {}", prover.name(company[0]), prover.name(company[1]));
                prover.ran_out(prover.logic.entities[company[0]].def.span, left, Some(company[0]));
            }
        })?;

        let (content, mut groups) = (self.content, Groups::default());
        let promises = content.promises.iter().enumerate();
        let promises =
            Vec::from_iter(promises.map(|(index, promise)| (Task::Promise(index), self.bound_by(promise))));
        self.stage("promises", promises, records, tell, |prover, task, npcs| {
            if let &Task::Promise(index) = task {
                prover.prove_promise(&content.promises[index], npcs, &mut groups);
            }
        })?;
        drop(groups);

        let events = BTreeSet::from_iter(records.values().flat_map(|record| &record.events).copied());
        let knows_all_days =
            !npcs.is_empty() && npcs.iter().all(|&npc| !records[&Task::Npc(npc)].is_cut_short);
        self.stage("stories", [(Task::Town, Vec::new())], records, tell, |prover, _, _| {
            prover.prove_town(Some(&events).filter(|_| knows_all_days));
        })?;

        let stands = records
            .iter()
            .filter(|(task, _)| matches!(task, Task::Npc(_)))
            .flat_map(|(_, record)| &record.spots);
        self.spots.unreserved =
            stands.filter(|(_, is_unreserved)| **is_unreserved).map(|(at, _)| at.clone()).collect();
        let venues = by_position(records, |record| record.venues.iter())
            .into_iter()
            .filter(|(_, npcs)| npcs.len() > 1);
        self.stage(
            "venues",
            venues.map(|(at, npcs)| (Task::Venue(at), npcs)),
            records,
            tell,
            |prover, task, npcs| {
                if let Task::Venue(venue) = task {
                    let graphs = Vec::from_iter(npcs.iter().map(|&npc| prover.graph_of(npc)));
                    prover.prove_venue(venue, &graphs);
                }
            },
        )?;

        let mut spots = by_position(records, |record| record.spots.keys());
        let crowded = records.iter().filter(|(task, _)| matches!(task, Task::Venue(_)));
        let crowded = BTreeSet::from_iter(crowded.flat_map(|(_, record)| record.spots.keys()).cloned());
        spots.retain(|at, npcs| npcs.len() > 1 || crowded.contains(at));
        crowded.into_iter().for_each(|at| _ = spots.entry(at).or_default());
        let spots = spots.into_iter().map(|(at, npcs)| (Task::Spot(at), npcs));
        self.stage("spots", spots, records, tell, |prover, task, npcs| {
            for &npc in npcs.iter().filter(|&npc| unnoted.remove(npc)) {
                let graph = prover.graph_of(npc);
                prover.note_occupancies(&graph);
            }
            if let Task::Spot(at) = task {
                prover.prove_spot(at);
            }
        })
    }

    /// Runs those of these tasks that have no record. Each comes with the NPCs whose graphs it reads.
    fn stage(
        &mut self,
        stage: &'static str,
        tasks: impl IntoIterator<Item = (Task, Vec<EntityIx>)>,
        records: &mut Records,
        tell: &mut impl FnMut(CheckProgress) -> ControlFlow<CheckProgress>,
        mut work: impl FnMut(&mut Self, &Task, &[EntityIx]),
    ) -> ControlFlow<CheckProgress> {
        let tasks = Vec::from_iter(tasks.into_iter().filter(|(task, _)| !records.contains_key(task)));
        let total = tasks.len();
        for (done, (task, npcs)) in tasks.into_iter().enumerate() {
            tell(CheckProgress { stage, done, total })?;
            work(self, &task, &npcs);
            self.logic.sets.tidy();
            let record = std::mem::take(&mut self.record);
            records.insert(task, TaskRecord { npcs, causes: self.causes.take_touched(), ..record });
        }
        ControlFlow::Continue(())
    }

    fn prove_npc(&mut self, npc: EntityIx, tightest: &RoutingState) {
        let mut graph = self.explore(npc);
        self.note_occupancies(&graph);
        let claims = graph.days.iter().filter(|day| !day.occurs.is_empty()).flat_map(|day| &day.claims);
        self.record.venues.extend(claims.map(|claim| self.venues.of(&claim.place)));
        self.logic.sets.grant(self.budget);
        self.report_schedules(&graph);
        self.report_stranding(&graph, tightest);
        graph.is_complete &= !self.logic.sets.is_spent();
        self.report_faults(&graph);
        self.report_hidden_overrides(&graph);
        if !graph.is_complete {
            let (name, day) = (self.name(npc), graph.last_day.max(1));
            let left = format!("{name}'s days from day {day} on, after {} kinds of day", graph.days.len());
            self.ran_out(self.logic.entities[npc].def.span, left, Some(npc));
        }
        self.graphs.offer(graph, !self.record.venues.is_empty());
    }

    /// `events` are those that apply to anyone, if that is known.
    fn prove_town(&mut self, events: Option<&BTreeSet<usize>>) {
        let timeline = self.logic.sets.timeline;
        if timeline.is_cut_short {
            let message = format!(
                "the calendar's conditions do not repeat within {0} days, so days after {0} are not proved",
                timeline.last_day()
            );
            self.leave_unproved(Finding::new(Code::Unproved, Span::default(), message));
        } else {
            events.inspect(|events| self.report_unused_events(events));
            self.report_idle_beats();
        }
        self.report_misspelt_tags();
        for cycle in self.beat_cycles() {
            if let (false, Some(first)) = (self.prove_cycle(&cycle), cycle.first()) {
                let beat = &self.content.story[first.0 as usize];
                self.ran_out(
                    beat.span,
                    format!("whether beat `{}` can set itself off without end", beat.id),
                    None,
                );
            }
        }
    }
}

/// The NPCs whose own records list each position.
fn by_position<'r, I: Iterator<Item = &'r Position>>(
    records: &'r Records,
    listed: impl Fn(&'r TaskRecord) -> I,
) -> BTreeMap<Position, Vec<EntityIx>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (task, record) in records {
        if let &Task::Npc(npc) = task {
            listed(record).for_each(|at| all.entry(at.clone()).or_default().push(npc));
        }
    }
    all
}
