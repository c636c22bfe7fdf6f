//! The proof: a symbolic model check of every day that a town can have.
//!
//! A *case* is a day of the calendar with a value for every fact, field, beat and chance. `cases` turns conditions
//! into sets of them, so that one compile stands for all the cases that give the same day.
//!
//! For each NPC, `explore` builds a graph whose nodes are the ways in which she can begin a day, and whose edges are
//! the days that can follow. It has `simulate` compile each edge with the game's own compile, and read the faults
//! from its steps.
//!
//! `checks` then looks for what no single edge shows, such as two NPCs who want one spot. `counterexamples` finds a
//! play-through for each finding, and `report` keeps one message for each cause. `tasks` has the order of all this, and
//! `memory` skips what an edit has not changed.

mod cases;
mod checks;
mod counterexamples;
mod explore;
mod memory;
mod outside;
mod report;
mod simulate;
mod tasks;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::CheckProgress;
use crate::author::TimeWriter;
use crate::content::{BeatId, Block, Content, Schedule};
use crate::space::{Position, RoutingState};
use crate::state::EntityIx;
use crate::text::{Code, Example, Finding, Name, Span};
use cases::locks::{Gate, Lock};
use cases::logic::Logic;
use cases::sets::{Set, Values};
use checks::spots::Spots;

use crate::plan::Venues;
use explore::graphs::Graphs;
pub(super) use memory::LastProof;
pub(super) use outside::outside_the_proof;
use report::causes::{CauseKey, Causes};
pub(super) use report::gaps::add_gap_examples;
use simulate::simulator::Simulator;
use simulate::strolls::Areas;
use tasks::{ProgressCallback, Records, TaskRecord};

/// The state of one proof.
struct Prover<'a> {
    content: &'a Content,
    /// The work that one NPC, one spot or one example may take.
    budget: u64,
    logic: Logic<'a>,
    simulator: Simulator<'a>,
    causes: Causes,
    /// The record of the task in hand.
    record: TaskRecord,
    graphs: Graphs,
    spots: Spots,
    venues: Venues,
    time_writer: TimeWriter<'a>,
    areas: Areas,
    /// The beats that override each NPC, in authored order.
    overriding_beats: BTreeMap<Name, Vec<BeatId>>,
    /// The beats that some lock reads.
    door_beats: BTreeSet<BeatId>,
    /// The locks of all doors, walls and hours, in order.
    locks: Vec<Lock>,
    /// The routing state in which all of those are shut.
    all_shut: RoutingState,
    /// Caches `invariants`, by the beats that were asked about.
    known_invariants: BTreeMap<BTreeSet<BeatId>, (Set, Set)>,

    has_dice: bool,
    /// A position in each region that a finding has needed.
    regions: Vec<Position>,
    /// The tags that some entity has.
    tags: BTreeSet<&'a str>,
    /// The tags that nobody has, and that a message has already named.
    told_tags: BTreeSet<Name>,
}

type Findings = Vec<(CauseKey, Finding, Option<Example>)>;

/// What a proof has found, in the order of the files.
pub(super) struct Proof {
    pub findings: Vec<(Finding, Option<Example>)>,
    /// Whether it covers all that it set out to, whatever the town allows.
    pub is_whole: bool,
}

/// With a place for the `last` proof, it builds on any that is there, and leaves this one.
pub(super) fn prove(
    content: &Content,
    budget: u64,
    last: Option<&mut Option<LastProof>>,
    callback: ProgressCallback,
) -> Proof {
    let (mut prover, mut records) = (Prover::new(content, budget), Records::new());
    let outcome = match last {
        Some(last) => prover.run_after(last, &mut records, callback),
        None => {
            prover.run(&mut records, callback).map_continue(|()| std::mem::take(&mut prover.causes).finish())
        }
    };
    let is_whole = outcome.is_continue() && records.values().all(|record| !record.is_cut_short);
    let mut findings = match outcome {
        ControlFlow::Continue(findings) => findings,
        ControlFlow::Break(CheckProgress { stage, done, total }) => {
            let message =
                format!("the check was stopped after {done} of {total} {stage}, so the rest is not proved");
            prover.causes.add(Finding::new(Code::Unproved, Span::default(), message), None);
            prover.causes.finish()
        }
    };
    findings.sort_by(|(key, one, _), (other_key, other, _)| {
        (one.span.file, one.span.start, one.code, key).cmp(&(
            other.span.file,
            other.span.start,
            other.code,
            other_key,
        ))
    });
    Proof {
        findings: findings.into_iter().map(|(_, finding, example)| (finding, example)).collect(),
        is_whole,
    }
}

impl<'a> Prover<'a> {
    fn new(content: &'a Content, budget: u64) -> Self {
        let mut simulator = Simulator::new(content);
        let logic = Logic::new(content, simulator.state.entities.clone());
        simulator.clock_facts = logic.clock_facts.clone();
        let (mut overriding_beats, mut door_beats) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for (id, beat) in (0..).map(BeatId).zip(&content.story) {
            beat.overrides
                .iter()
                .for_each(|given| overriding_beats.entry(given.npc.clone()).or_default().push(id));
        }
        cases::logic::gate_conditions(content)
            .for_each(|when| cases::story::note_beats(when, &mut door_beats));
        Self {
            has_dice: logic.has_chances || blocks(content).any(rolls_dice),
            all_shut: Gate::routing(content, Gate::all(content)),
            locks: Gate::all(content).flat_map(|gate| gate.locks(content, &logic.clock_facts)).collect(),
            record: TaskRecord::default(),
            graphs: Graphs::default(),
            spots: Spots::default(),
            venues: Venues::new(content),
            causes: Causes::default(),
            time_writer: TimeWriter::new(content),
            areas: Areas::default(),
            known_invariants: BTreeMap::new(),
            regions: Vec::new(),
            tags: content.entities.iter().flat_map(|def| def.tags.iter()).map(|tag| &**tag).collect(),
            told_tags: BTreeSet::new(),
            content,
            budget,
            logic,
            simulator,
            overriding_beats,
            door_beats,
        }
    }

    /// Runs `work` on a fresh budget, and then restores the one before.
    fn with_own_budget<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let left = self.logic.sets.replace_work(Some(self.budget));
        let result = work(self);
        self.logic.sets.replace_work(left);
        result
    }

    fn ran_out(&mut self, span: Span, left: String, npc: Option<EntityIx>) {
        let help = "give the check a larger budget, or use fewer `one_of`s and conditions together";
        let finding = Finding::new(Code::Unproved, span, format!("the budget ran out; not proved: {left}"));
        let npc = npc.map(|npc| self.logic.entities[npc].id().clone());
        self.leave_unproved(Finding { npc, ..finding.help(help.to_owned()) });
    }

    fn leave_unproved(&mut self, finding: Finding) {
        self.record.is_cut_short = true;
        if !self.content.allowances.covers(Code::Unproved, finding.span) {
            let key = (finding.code, finding.span, Some(finding.message.as_str().into()));
            self.causes.tell(key, finding, None, 0);
        }
    }

    /// The locks that are shut to her in one case, in order.
    fn closed_locks(&mut self, npc: EntityIx, values: &Values, day_class: u32) -> Vec<Lock> {
        let is_shut = |&lock: &Lock| {
            let open = self.logic.is_open(lock, npc);
            !self.logic.sets.has_case(open, (values, day_class))
        };
        self.locks.iter().copied().filter(is_shut).collect()
    }
}

fn schedules(content: &Content) -> impl Iterator<Item = &Schedule> {
    let own = content.entities.iter().flat_map(|def| &def.npc).flat_map(|npc| npc.schedules.iter());
    own.chain(content.events.iter().map(|event| &event.schedule)).map(|schedule| &**schedule)
}

fn blocks(content: &Content) -> impl Iterator<Item = &Block> {
    let overrides = content.story.iter().flat_map(|beat| &beat.overrides);
    schedules(content)
        .flat_map(|schedule| schedule.blocks.iter())
        .chain(overrides.flat_map(|given| given.what.blocks.iter()))
}

fn rolls_dice(block: &Block) -> bool {
    block.jitter > 0 || block.at.len() > 1 || block.wanders()
}
