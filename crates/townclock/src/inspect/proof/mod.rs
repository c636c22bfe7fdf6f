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
//! play-through for each finding, and `report` keeps one message for each cause.

mod cases;
mod checks;
mod counterexamples;
mod explore;
mod report;
mod simulate;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::CheckProgress;
use crate::author::TimeWriter;
use crate::content::{BeatId, Block, Content};
use crate::space::{Position, RoutingState};
use crate::state::EntityIx;
use crate::text::{Code, Example, Finding, Name, Span};
use cases::locks::{Gate, Lock};
use cases::logic::Logic;
use cases::sets::{Set, Values};
use checks::spots::Spots;

use explore::day_graph::DayGraph;
use report::causes::Causes;
pub(super) use report::gaps::add_gap_examples;
use simulate::simulator::Simulator;
use simulate::strolls::Areas;

/// The state of one proof.
struct Prover<'a> {
    content: &'a Content,
    /// The work that one NPC, one spot or one example may take.
    budget: u64,
    logic: Logic<'a>,
    simulator: Simulator<'a>,
    causes: Causes,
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
    /// For each event, whether it has applied to anyone yet.
    applying_events: Vec<bool>,
    has_dice: bool,
    /// A position in each region that a finding has needed.
    regions: Vec<Position>,
    /// The tags that some entity has.
    tags: BTreeSet<&'a str>,
    /// The tags that nobody has, and that a message has already named.
    told_tags: BTreeSet<Name>,
}

type ProgressCallback<'a> = &'a mut dyn FnMut(CheckProgress) -> ControlFlow<()>;

pub(super) fn prove(
    content: &Content,
    budget: u64,
    callback: ProgressCallback,
) -> Vec<(Finding, Option<Example>)> {
    let mut prover = Prover::new(content, budget);
    let mut last = CheckProgress { stage: "", done: 0, total: 0 };
    let mut tell = |stage, done, total| {
        last = CheckProgress { stage, done, total };
        callback(last)
    };
    if prover.run(&mut tell).is_break() {
        let CheckProgress { stage, done, total } = last;
        let message =
            format!("the check was stopped after {done} of {total} {stage}, so the rest is not proved");
        prover.causes.add(Finding::new(Code::Unproved, Span::default(), message), None);
    }
    prover.causes.finish()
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
            applying_events: vec![false; content.events.len()],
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

    fn run(
        &mut self,
        tell: &mut impl FnMut(&'static str, usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let timeline = self.logic.sets.timeline;
        if timeline.is_cut_short {
            let message = format!(
                "the calendar's conditions do not repeat within {0} days, so days after {0} are not proved",
                timeline.last_day()
            );
            self.leave_unproved(Finding::new(Code::Unproved, Span::default(), message));
        }
        let npcs: Vec<EntityIx> = self.logic.entities.npcs().collect();
        let (mut spots, mut claimants, mut is_complete) = (Spots::new(), Vec::new(), !timeline.is_cut_short);
        let tightest = Gate::tightest_routing(self.content);
        for (done, &npc) in npcs.iter().enumerate() {
            tell("NPCs", done, npcs.len())?;
            let mut graph = self.prove_npc(npc, &tightest, &mut spots);
            is_complete &= graph.is_complete;
            if graph.days.iter().any(|day| !day.claims.is_empty()) {
                graph.days.iter_mut().for_each(|day| day.occupancies = Vec::new());
                claimants.push(graph);
            }
        }
        let escorts =
            Vec::from_iter(npcs.iter().map(|&npc| self.with_leaders(npc)).filter(|all| all.len() > 1));
        for (done, company) in escorts.iter().enumerate() {
            tell("escorts", done, escorts.len())?;
            if !self.prove_escort(company) {
                let left =
                    format!("whether {} keeps up with {}", self.name(company[0]), self.name(company[1]));
                self.ran_out(self.logic.entities[company[0]].def.span, left, Some(company[0]));
            }
        }
        if is_complete && !npcs.is_empty() {
            self.report_unused_events();
        }
        if !timeline.is_cut_short {
            self.report_idle_beats();
        }
        self.prove_promises(tell)?;
        self.report_misspelt_tags();
        let venues = self.venues(&claimants);
        for (done, demands) in venues.iter().enumerate() {
            tell("venues", done, venues.len())?;
            if !self.prove_venue(demands) {
                let claim = demands[0].claim;
                self.ran_out(
                    claim.instance.block().span,
                    format!("who gets a spot at {}", claim.place.label),
                    None,
                );
            }
        }
        let total = spots.len();
        for (done, (at, mut present)) in spots.into_iter().enumerate() {
            tell("spots", done, total)?;
            if !self.prove_spot(&mut present) {
                self.ran_out(
                    present[0].span,
                    format!("whether two NPCs stand at {} at once", self.content.label(&at)),
                    None,
                );
            }
        }
        let beat_cycles = self.beat_cycles();
        for (done, cycle) in beat_cycles.iter().enumerate() {
            tell("story circles", done, beat_cycles.len())?;
            if let (false, Some(first)) = (self.prove_cycle(cycle), cycle.first()) {
                let beat = &self.content.story[first.0 as usize];
                self.ran_out(
                    beat.span,
                    format!("whether beat `{}` can set itself off without end", beat.id),
                    None,
                );
            }
        }
        ControlFlow::Continue(())
    }

    fn prove_npc(&mut self, npc: EntityIx, tightest: &RoutingState, spots: &mut Spots) -> DayGraph {
        let mut graph = self.explore(npc);
        self.note_occupancies(&graph, spots);
        self.logic.sets.grant(self.budget);
        self.report_schedules(&graph);
        self.report_stranding(&graph, tightest);
        graph.is_complete &= !self.logic.sets.is_spent();
        self.report_faults(&graph);
        if !graph.is_complete {
            let (name, day) = (self.name(npc), graph.last_day.max(1));
            let left = format!("{name}'s days from day {day} on, after {} kinds of day", graph.days.len());
            self.ran_out(self.logic.entities[npc].def.span, left, Some(npc));
        }
        graph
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
        if !self.content.allowances.covers(Code::Unproved, finding.span) {
            let key = (finding.code, finding.span, Some(finding.message.as_str().into()));
            self.causes.tell(key, finding, None, 0);
        }
    }

    /// The locks that are shut to her in one case, in order.
    fn closed_locks(&mut self, npc: EntityIx, values: &Values, day_class: u32) -> Vec<Lock> {
        let is_shut = |&lock: &Lock| {
            let open = self.logic.is_open(lock, npc);
            !self.logic.sets.is_on(self.logic.sets.days_with(open, values), day_class)
        };
        self.locks.iter().copied().filter(is_shut).collect()
    }
}

fn blocks(content: &Content) -> impl Iterator<Item = &Block> {
    let own = content.entities.iter().flat_map(|def| &def.npc).flat_map(|npc| npc.schedules.iter());
    let schedules = own.chain(content.events.iter().map(|event| &event.schedule));
    let overrides = content.story.iter().flat_map(|beat| &beat.overrides);
    schedules
        .flat_map(|schedule| schedule.blocks.iter())
        .chain(overrides.flat_map(|given| given.what.blocks.iter()))
}

fn rolls_dice(block: &Block) -> bool {
    block.jitter > 0 || block.at.len() > 1 || block.wanders()
}
