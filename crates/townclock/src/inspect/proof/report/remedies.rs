//! Advice for a walk that has too little time. Her graph is built again with each change, and a change is advised
//! only if it mends the fault and raises no other.

use std::collections::BTreeSet;

use crate::content::Block;
use crate::inspect::phrases::{counted, listed};
use crate::inspect::proof::Prover;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::outcome::{DayFault, DayFaultKind, Time, TimedTrip};
use crate::inspect::proof::simulate::retiming::{Retimed, Retiming, is_timed};
use crate::inspect::scenario::ClockFact;
use crate::state::{BlockInstance, Origin};
use crate::text::{Code, Fix, FixKind, Span};
use crate::time::MINUTE;

/// How many times a change is taken further when it only uncovers another block in her way.
const MOST_ROUNDS: usize = 4;

impl Prover<'_> {
    /// Returns the changes that mend a walk with too little time. Other faults have none.
    pub fn fixes(&mut self, graph: &DayGraph, shown: &DayFault) -> Vec<Fix> {
        let instance = shown.kind.trip().and(shown.instance.as_ref());
        let Some(instance) = instance.filter(|one| one.block().meeting.is_none()) else { return Vec::new() };
        let tried = [FixKind::Earlier, FixKind::Later, FixKind::LessJitter].map(|kind| {
            let fix = self.with_own_budget(|prover| prover.proved_fix(graph, instance, kind));
            self.simulator.retiming = Retiming::default();
            fix
        });
        tried.into_iter().flatten().collect()
    }

    pub fn trip_help(&self, graph: &DayGraph, shown: &DayFault, trip: &TimedTrip, fixes: &[Fix]) -> String {
        let Some(instance) = &shown.instance else { return String::new() };
        if instance.block().meeting.is_some() {
            let start = self.clock(trip.arrives + MINUTE - 1);
            return format!(
                "start the meeting at {start} or later, free {} sooner, or choose a nearer place",
                self.name(graph.npc)
            );
        }
        let mut options = Vec::from_iter(fixes.iter().map(|fix| fix.description.clone()));
        if options.is_empty() {
            let more = counted(shortfall(&shown.kind, trip) as u64, "more minute");
            options.push(format!("find {more} for the walk"));
        }
        let name = self.name(graph.npc);
        let higher_before = trip.higher_before(instance).map(|higher_before| {
            format!(
                "{} keeps {name} until {}; ",
                block_words(higher_before, instance),
                self.clock(trip.freed)
            )
        });
        let higher_after = trip
            .higher_after(instance)
            .filter(|_| !matches!(shown.kind, DayFaultKind::Late(_)))
            .map(|higher_after| {
                format!(
                    "{} takes {name} away at {}; ",
                    block_words(higher_after, instance),
                    self.clock(trip.deadline)
                )
            });
        let timetable = trip
            .leave_by
            .map(|time| format!("by the timetable {name} must leave by {}; ", self.day_and_clock(time)));
        let is_turn = |fact: &ClockFact| {
            trip.leaves > 0 && fact.minutes.iter().any(|&minute| Time::from(minute) * MINUTE == trip.leaves)
        };
        let unforeseen = (trip.leaves < trip.due && self.logic.clock_facts.0.values().any(is_turn)).then(|| {
            format!("nobody foresees the beat that sets a fact at {}, but a portal's `hours` are known at dawn; ", self.clock(trip.leaves))
        });
        let hindrances: String =
            [higher_before, higher_after, timetable, unforeseen].into_iter().flatten().collect();
        format!("{hindrances}{}; or choose a nearer place", options.join("; or "))
    }

    fn proved_fix(&mut self, graph: &DayGraph, instance: &BlockInstance, kind: FixKind) -> Option<Fix> {
        let (span, known) = (instance.block().span, self.reported_faults(graph));
        // Where a higher source now and then takes the block from her already, it may go on doing so.
        let counts_excused = !trips_at(graph, span).any(|(fault, _)| fault.is_excused);
        let worst = |graph: &DayGraph| {
            let faults = trips_at(graph, span).filter(|(fault, _)| counts_excused || !fault.is_excused);
            let (fault, trip) = faults.max_by_key(|(fault, _)| fault.kind.badness())?;
            Some((fault.clone(), trip.clone()))
        };
        let step = if kind == FixKind::LessJitter { 1 } else { self.time_step(graph.npc).into() };
        let (mut fault, mut trip) = worst(graph)?;
        for round in 0..MOST_ROUNDS {
            let short = (shortfall(&fault.kind, &trip) + step - 1) / step * step;
            kind.apply(&mut self.simulator.retiming, &fault, &trip, short)?;
            let mended = Some(self.explore(graph.npc)).filter(|mended| mended.is_complete)?;
            match worst(&mended) {
                Some((left, _)) if left.kind == fault.kind => return None,
                Some(left) => (fault, trip) = left,
                None if !self.reported_faults(&mended).is_subset(&known) => return None,
                None => {
                    let leave_by = (kind == FixKind::Earlier && round == 0 && trip.leave_by.is_none())
                        .then(|| latest_departure(&fault.kind, &trip));
                    return self.fix_of_retiming(instance, kind, leave_by);
                }
            }
        }
        None
    }

    /// Puts the retiming that has just been proved into words and edits. Returns `None` if no file can say it.
    fn fix_of_retiming(
        &mut self,
        faulty: &BlockInstance,
        kind: FixKind,
        leave_by: Option<Time>,
    ) -> Option<Fix> {
        let lists = &self.simulator.retiming.0;
        lists.iter().all(Retimed::can_be_written).then_some(())?;
        let words = listed(&Vec::from_iter(lists.iter().flat_map(|one| self.edit_words(one, faulty))), "and");
        let description = match leave_by {
            Some(time) => format!("leave by {}: {words}", self.clock(time)),
            None => words,
        };
        let edits = self.time_writer.edits(|writer| lists.iter().try_for_each(|one| one.write(writer)));
        Some(Fix { description, kind, by_hand: edits.clone().err(), edits: edits.unwrap_or_default() })
    }

    /// The kind and the place of each fault of hers that is reported.
    fn reported_faults(&self, graph: &DayGraph) -> BTreeSet<(Code, Span)> {
        let told =
            graph.faults().filter(|(_, fault)| !fault.is_excused && !self.is_fault_allowed(graph.npc, fault));
        told.map(|(_, fault)| (fault.kind.code(), self.span_of(graph.npc, fault))).collect()
    }

    /// Describes the edits that would make this change in the town's files.
    fn edit_words(&self, Retimed { origin, blocks }: &Retimed, faulty: &BlockInstance) -> Vec<String> {
        let (mut edits, end) = (Vec::new(), |block: &Block| block.start + block.minutes);
        let clock = |minute: u32| self.clock(Time::from(minute) * MINUTE);
        for ((index, old), new) in (0..).zip(origin.blocks()).zip(blocks.iter()) {
            let name =
                block_words(&BlockInstance { origin: origin.clone(), index, ..faulty.clone() }, faulty);
            if !is_timed(origin) {
                edits.push(format!("set `minutes` of {name} to {}", new.minutes));
                continue;
            }
            edits.extend((old.start != new.start).then(|| format!("start {name} at {}", clock(new.start))));
            // A command has no end of its own.
            let ends_otherwise = end(old) != end(new) && !origin.is_open_ended();
            edits.extend(ends_otherwise.then(|| format!("end {name} at {}", clock(end(new)))));
            edits.extend(
                (old.jitter != new.jitter).then(|| format!("set `jitter` of {name} to {}", new.jitter)),
            );
        }
        edits
    }
}

impl FixKind {
    /// Retimes blocks to gain `short` minutes. Returns `None` if this kind of fix cannot do so.
    fn apply(self, retiming: &mut Retiming, fault: &DayFault, trip: &TimedTrip, short: i64) -> Option<()> {
        let (instance, is_late) = (fault.instance.as_ref()?, matches!(fault.kind, DayFaultKind::Late(_)));
        match (self, trip.higher_before(instance)) {
            (Self::Earlier, Some(higher_before)) => {
                let too_late = trip.due - (trip.leaves - short * MINUTE);
                if !is_late && too_late > 0 {
                    retiming.move_start(instance, -whole_minutes(too_late))?;
                }
                retiming.move_end(higher_before, -short)
            }
            // She leaves for an `arrive` block as soon as she has got to the one before it.
            (Self::Earlier, None) if is_late || trip.leaves < trip.due => {
                retiming.move_start(trip.before.as_ref()?, -short)
            }
            (Self::Earlier, None) => retiming.move_start(instance, -short),
            (Self::Later, _) if is_late => retiming.move_start(instance, short),
            (Self::Later, _) => match trip.higher_after(instance) {
                Some(higher_after) => retiming.move_start(higher_after, short),
                None => retiming.move_end(instance, short),
            },
            (Self::LessJitter, _) => {
                let neighbour = if is_late { &trip.before } else { &trip.after };
                let jittery = [instance].into_iter().chain(neighbour).find(|one| one.block().jitter > 0)?;
                retiming.lower_jitter(jittery, short)
            }
        }
    }
}

fn trips_at(graph: &DayGraph, span: Span) -> impl Iterator<Item = (&DayFault, &TimedTrip)> {
    let own = graph.faults().filter(move |(_, fault)| {
        fault.instance.as_ref().is_some_and(|instance| instance.block().span == span)
    });
    own.filter_map(|(_, fault)| Some((fault, fault.kind.trip()?)))
}

/// Returns by how much the walk is too long. She is on time at the very start of an `arrive` block, but must reach
/// any block before its very end.
fn excess(kind: &DayFaultKind, trip: &TimedTrip) -> Time {
    trip.arrives - trip.deadline + Time::from(!matches!(kind, DayFaultKind::Late(_)))
}

fn shortfall(kind: &DayFaultKind, trip: &TimedTrip) -> i64 {
    whole_minutes(excess(kind, trip))
}

fn latest_departure(kind: &DayFaultKind, trip: &TimedTrip) -> Time {
    trip.leaves - excess(kind, trip)
}

/// Converts to minutes, rounded up.
fn whole_minutes(time: Time) -> i64 {
    (time + MINUTE - 1).div_euclid(MINUTE)
}

/// Names a block, and its schedule too unless that is the faulty block's.
fn block_words(instance: &BlockInstance, faulty: &BlockInstance) -> String {
    let id = &instance.block().id;
    match &instance.origin {
        Origin::Override(active) if !active.what.daily => {
            format!("the override of beat `{}`", active.beat.as_deref().unwrap_or_default())
        }
        _ if instance.origin.blocks().iter().any(|block| block.span == faulty.block().span) => {
            format!("block `{id}`")
        }
        Origin::Override(active) => {
            format!("block `{id}` of beat `{}`", active.beat.as_deref().unwrap_or_default())
        }
        Origin::Schedule(schedule) => format!("{} block `{id}` of `{}`", schedule.source.name(), schedule.id),
    }
}
