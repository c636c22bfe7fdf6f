//! Finds the walks that have too little time only because an earlier one ran over.

use crate::content::Timing;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::locks::Gate;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::outcome::{DayFault, DayFaultKind, Time, TimedTrip};
use crate::space::{RouteScope, RoutingState};
use crate::state::BlockInstance;
use crate::time::{DAY, MINUTE};

/// A block whose fault is left to the message of an earlier walk.
pub(crate) struct KnockOn {
    pub block: BlockInstance,
    /// The first walk that ran over. It is reported.
    pub cause: DayFault,
}

/// A walk that ran over, and so held up whatever set off before it would have ended.
#[derive(Clone)]
struct Overrun {
    trip: TimedTrip,
    /// What to add to its times, to count them from the day in hand.
    shift: Time,
    cause: DayFault,
}

impl Overrun {
    fn holds_up(&self, next: &TimedTrip) -> bool {
        let walking = self.trip.leaves + self.shift..=self.trip.arrives + self.shift;
        walking.contains(&next.leaves) && self.trip.due + self.shift != next.due
    }
}

impl Prover<'_> {
    /// Excuses each such fault, and notes it in the graph.
    pub fn excuse_knock_ons(&mut self, graph: &mut DayGraph) {
        if graph.faults().all(|(_, fault)| fault.kind.trip().is_none()) {
            return;
        }
        let mut overruns = vec![Vec::new(); graph.days.len()];
        let mut entrances = vec![Vec::new(); graph.dawns.len()];
        for index in 0..graph.days.len() {
            if !graph.days[index].occurs.is_empty() {
                overruns[index] = self.follow_overruns(graph, index, None);
                entrances[graph.days[index].to].push(index);
            }
        }
        // A walk across the rollover shows its fault on the second day, and may have its cause on the first.
        for index in 0..graph.days.len() {
            let Some(first) = overruns[index].first().filter(|first| first.trip.leaves < 0) else { continue };
            let last_night = |&eve: &usize| {
                let shifted = overruns[eve].iter().map(|one| Overrun { shift: -DAY, ..one.clone() });
                shifted.rev().find(|one| one.holds_up(&first.trip))
            };
            let causes: Option<Vec<_>> = entrances[graph.days[index].from].iter().map(last_night).collect();
            // A walk that is longer than a day would otherwise excuse itself.
            let is_other =
                |one: &Overrun| self.span_of(graph.npc, &one.cause) != self.span_of(graph.npc, &first.cause);
            if let Some(cause) = causes.filter(|all| all.iter().all(is_other)).and_then(|mut all| all.pop()) {
                graph.knock_ons.retain(|knock_on| knock_on.cause.kind != first.cause.kind);
                self.follow_overruns(graph, index, Some(cause));
            }
        }
    }

    /// Goes through one edge's walks in order, and returns those that ran over and have a message.
    fn follow_overruns(
        &mut self,
        graph: &mut DayGraph,
        index: usize,
        last_night: Option<Overrun>,
    ) -> Vec<Overrun> {
        let faults = graph.days[index].faults.iter().enumerate();
        let mut walks = Vec::from_iter(
            faults.filter_map(|(at, fault)| Some((at, fault.clone(), fault.kind.trip()?.clone()))),
        );
        walks.sort_by_key(|(_, _, trip)| (trip.leaves, trip.due));
        let is_second_pass = last_night.is_some();
        let mut overruns = Vec::from_iter(last_night);
        for (at, fault, trip) in walks {
            // An error is not left to a warning, which would pass.
            let severity = |fault: &DayFault| fault.kind.code().describe().1;
            let earlier =
                overruns.last().filter(|one| one.holds_up(&trip) && severity(&one.cause) >= severity(&fault));
            let is_reported =
                (is_second_pass || !fault.is_excused) && !self.is_fault_allowed(graph.npc, &fault);
            let cause = match (earlier, &fault.instance) {
                (Some(earlier), Some(block)) if self.fits_alone(graph, index, &fault, &trip, earlier) => {
                    graph.days[index].faults[at].is_excused = true;
                    let knock_on = KnockOn { block: block.clone(), cause: earlier.cause.clone() };
                    graph.knock_ons.extend(is_reported.then_some(knock_on));
                    earlier.cause.clone()
                }
                _ if is_reported && !fault.is_excused => fault,
                _ => continue,
            };
            overruns.push(Overrun { trip, shift: 0, cause });
        }
        overruns
    }

    /// Whether a walk would be in time if she had been at the earlier one's place, and free to go. Waits at portals
    /// are not counted, so one that fails by a timetable shows once the earlier walk is mended.
    fn fits_alone(
        &mut self,
        graph: &DayGraph,
        index: usize,
        fault: &DayFault,
        trip: &TimedTrip,
        earlier: &Overrun,
    ) -> bool {
        let Some(block) = fault.instance.as_ref().map(BlockInstance::block) else { return false };
        let leaves = match block.timing {
            Timing::Arrive => earlier.trip.due + earlier.shift,
            _ => trip.due.max(earlier.trip.deadline + earlier.shift),
        };
        let routing = self.routing_of(graph, index, trip.leaves);
        let speed = self.simulator.context().speed(&self.simulator.state.entities[graph.npc], Some(block));
        let length =
            self.simulator.router.length(&earlier.trip.to.at, &trip.to.at, &routing, RouteScope::Anywhere);
        // She is on time at the very start of an `arrive` block, but must reach any block before its very end.
        let latest = trip.deadline - Time::from(!matches!(fault.kind, DayFaultKind::Late(_)));
        length.is_some_and(|length| leaves + speed.time_for(length) <= latest)
    }

    /// Her doors and walls at a time, in one case of an edge.
    fn routing_of(&mut self, graph: &DayGraph, index: usize, time: Time) -> RoutingState {
        let set = self.with_own_budget(|prover| graph.days[index].occurs.joined(&mut prover.logic.sets));
        let case = self.logic.sets.first_case(set);
        let closed =
            case.map(|(values, class)| self.closed_locks(graph.npc, &values, class)).unwrap_or_default();
        let minute = (time.clamp(0, DAY - 1) / MINUTE) as u32;
        let shut = closed.iter().filter(|lock| (lock.from..lock.to).contains(&minute));
        Gate::routing(self.content, shut.map(|lock| lock.gate))
    }
}
