//! The proof: every day that a town can have, without playing each.
//!
//! `logic` turns conditions into `sets` of cases. For each NPC, `casting` lists the schedules that can
//! apply together, and `life` has the `stage` compile each of them after each way in which a day can
//! end. `outcome` reads the steps. `seats` and `spots` then bring NPCs together, `witness` finds an
//! example for each fault, `rehearsal` tries those about seats, and `causes` keeps one message for each.
//! `remedies` proves advice before it is given.

mod barriers;
mod casting;
mod causes;
mod contest;
mod cycles;
mod handover;
mod jitters;
mod joint;
mod life;
mod logic;
mod messages;
mod outcome;
mod overlap;
mod rehearsal;
mod remedies;
mod retiming;
mod seats;
mod sets;
mod spots;
mod stage;
mod story;
mod stranding;
mod tags;
mod timeline;
mod witness;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::CheckProgress;
use crate::content::{BeatId, Block, Content, Roaming};
use crate::space::{PortalId, Position};
use crate::state::EntityIx;
use crate::text::{Code, Example, Finding, Name, Span};
use causes::Causes;
use life::Life;
use logic::Logic;
use sets::{Set, Values};
use spots::Spots;
use stage::Stage;
use stranding::Turn;

struct Prover<'a> {
    content: &'a Content,
    /// The work that one NPC, one spot or one example may take.
    budget: u64,
    logic: Logic<'a>,
    stage: Stage<'a>,
    causes: Causes,
    /// The beats that override each NPC, in authored order.
    callers: BTreeMap<Name, Vec<BeatId>>,
    door_beats: BTreeSet<BeatId>,
    locked: Vec<PortalId>,
    known_laws: BTreeMap<BTreeSet<BeatId>, (Set, Set)>,
    /// For each event, whether it has applied to anyone yet.
    applying_events: Vec<bool>,
    has_dice: bool,
    /// A position in each region that a finding has needed.
    regions: Vec<Position>,
    /// Those that anyone has.
    tags: BTreeSet<&'a str>,
    /// Those that nobody has, once a message has said so.
    told_tags: BTreeSet<Name>,
}

type Watcher<'a> = &'a mut dyn FnMut(CheckProgress) -> ControlFlow<()>;

pub(super) fn prove(content: &Content, budget: u64, watcher: Watcher) -> Vec<(Finding, Option<Example>)> {
    let mut prover = Prover::new(content, budget);
    let mut last = CheckProgress { stage: "", done: 0, total: 0 };
    let mut tell = |stage, done, total| {
        last = CheckProgress { stage, done, total };
        watcher(last)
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
        let stage = Stage::new(content);
        let logic = Logic::new(content, stage.state.entities.clone());
        let (mut callers, mut door_beats) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for (id, beat) in (0..).map(BeatId).zip(&content.story) {
            beat.overrides.iter().for_each(|given| callers.entry(given.npc.clone()).or_default().push(id));
        }
        content
            .doors
            .iter()
            .flat_map(|door| &door.when)
            .for_each(|when| story::note_beats(when, &mut door_beats));
        let locked = (0..).map(PortalId).zip(&content.doors).filter(|(_, door)| door.when.is_some());
        Self {
            has_dice: logic.has_chances || blocks(content).any(rolls_dice),
            locked: locked.map(|(portal, _)| portal).collect(),
            applying_events: vec![false; content.events.len()],
            causes: Causes::default(),
            known_laws: BTreeMap::new(),
            regions: Vec::new(),
            tags: content.entities.iter().flat_map(|def| &def.tags).map(|tag| &**tag).collect(),
            told_tags: BTreeSet::new(),
            content,
            budget,
            logic,
            stage,
            callers,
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
        let (mut spots, mut claimants, mut is_whole) = (Spots::new(), Vec::new(), !timeline.is_cut_short);
        let turns = self.turns();
        for (done, &npc) in npcs.iter().enumerate() {
            tell("NPCs", done, npcs.len())?;
            let mut life = self.prove_npc(npc, &turns, &mut spots);
            is_whole &= life.is_whole;
            if life.days.iter().any(|day| !day.wishes.is_empty()) {
                life.days.iter_mut().for_each(|day| day.stands = Vec::new());
                claimants.push(life);
            }
        }
        if is_whole && !npcs.is_empty() {
            self.report_unused_events();
        }
        if !timeline.is_cut_short {
            self.report_idle_beats();
        }
        self.report_misspelt_tags();
        let venues = self.venues(&claimants);
        for (done, bids) in venues.iter().enumerate() {
            tell("venues", done, venues.len())?;
            if !self.prove_venue(bids) {
                let wish = bids[0].wish;
                self.ran_out(
                    wish.duty.block().span,
                    format!("who gets a spot at {}", wish.place.label),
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
        let circles = self.circles();
        for (done, circle) in circles.iter().enumerate() {
            tell("story circles", done, circles.len())?;
            if let (false, Some(first)) = (self.prove_circle(circle), circle.first()) {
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

    fn prove_npc(&mut self, npc: EntityIx, turns: &[Turn], spots: &mut Spots) -> Life {
        let mut life = self.explore(npc);
        self.note_stands(&life, spots);
        self.logic.sets.grant(self.budget);
        self.report_contests(&life);
        turns.iter().for_each(|turn| self.report_stranding(&life, turn));
        life.is_whole &= !self.logic.sets.is_spent();
        self.report_faults(&life);
        if !life.is_whole {
            let (name, day) = (self.name(npc), life.last_day.max(1));
            let left = format!("{name}'s days from day {day} on, after {} kinds of day", life.days.len());
            self.ran_out(self.logic.entities[npc].def.span, left, Some(npc));
        }
        life
    }

    /// Does some work on a budget of its own.
    fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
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

    /// The portals that are shut to her in one case, in order.
    fn closed_doors(&mut self, npc: EntityIx, values: &Values, place: u32) -> Vec<PortalId> {
        let is_shut = |&door: &PortalId| {
            let open = self.logic.is_open(door, npc);
            !self.logic.sets.is_on(self.logic.sets.days_with(open, values), place)
        };
        self.locked.iter().copied().filter(is_shut).collect()
    }
}

fn blocks(content: &Content) -> impl Iterator<Item = &Block> {
    let own = content.entities.iter().flat_map(|def| &def.npc).flat_map(|npc| &npc.schedules);
    let schedules = own.chain(content.events.iter().map(|event| &event.schedule));
    let overrides = content.story.iter().flat_map(|beat| &beat.overrides);
    schedules
        .flat_map(|schedule| schedule.blocks.iter())
        .chain(overrides.flat_map(|given| given.what.blocks.iter()))
}

fn rolls_dice(block: &Block) -> bool {
    block.jitter > 0
        || block.at.len() > 1
        || matches!(block.roaming, Some(Roaming::Radius { .. } | Roaming::Box { .. }))
}
