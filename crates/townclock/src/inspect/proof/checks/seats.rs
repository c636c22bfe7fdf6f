//! Overbooked places. It finds the cases in which a claim has most rivals, and compiles those NPCs together.
//!
//! Rivals are counted by dynamic programming over sets: entry `n` holds the cases in which at least `n` of them want
//! a spot.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::content::Reserve;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::{Set, Values};
use crate::inspect::proof::counterexamples::trace::Participant;
use crate::inspect::proof::explore::day_graph::{DayGraph, WORK_A_STEP};
use crate::inspect::proof::simulate::outcome::{ClaimedTime, DayFault, DayFaultKind, Time};
use crate::inspect::proof::simulate::simulator::CompileInput;
use crate::plan::Venues;
use crate::space::Position;
use crate::text::Name;

/// With more claimants than this ahead of a claim, only those who fill the spots are compiled with it.
const MOST_RIVALS: usize = 32;
/// How many smaller crowds are tried for one time, when no play-through brings the first together.
const MOST_RECOUNTS: usize = 16;

/// One NPC's claim on a place for one time, with all the edges of her graph on which she makes it.
pub(crate) struct Demand<'a> {
    graph: &'a DayGraph,
    pub claim: &'a ClaimedTime,
    days: Vec<usize>,
    set: Set,
}

impl Demand<'_> {
    fn is_exclusive(&self) -> bool {
        self.claim.instance.block().reserve == Reserve::Exclusive
    }

    fn is_lost_by(&self, kind: &DayFaultKind) -> bool {
        matches!(kind, DayFaultKind::TurnedAway { during, .. } if self.claim.during.contains(&during.start))
    }
}

/// A demand, and the edge on which it is compiled.
type DemandOnDay<'b> = (&'b Demand<'b>, usize);

/// What has been compiled at one venue so far.
#[derive(Default)]
struct TriedCrowds<'b> {
    /// The demand, its number of rivals, whether shared claims count, and her edge if that matters.
    tried: BTreeSet<(usize, usize, bool, Option<usize>)>,
    /// The rivals in a crowd that no play-through brings together. A set describes only today's facts, so it counts
    /// two claims together even if yesterday's facts allow just one.
    suspects: Vec<&'b Demand<'b>>,
}

impl Prover<'_> {
    /// Each venue that two NPCs may want, with its demands in the order in which they are served.
    pub fn venues<'l>(&mut self, graphs: &'l [DayGraph]) -> Vec<Vec<Demand<'l>>> {
        let venues = Venues::new(self.content);
        let mut all: BTreeMap<Position, BTreeMap<_, Demand>> = BTreeMap::new();
        for graph in graphs {
            self.logic.sets.grant(u64::MAX);
            let id: Name = self.logic.entities[graph.npc].id().clone();
            // A new game's first day comes last, so that messages speak of ordinary days where they can.
            let (first, later): (Vec<_>, Vec<_>) =
                graph.days.iter().enumerate().partition(|(_, day)| day.from == 0);
            for (index, day) in later.into_iter().chain(first).filter(|(_, day)| !day.occurs.is_empty()) {
                for claim in &day.claims {
                    let (block, during) = (claim.instance.block(), (claim.during.start, claim.during.end));
                    let rank = (claim.instance.source(), Reverse(block.priority), claim.due, id.clone());
                    let demands = all.entry(venues.of(&claim.place)).or_default();
                    let demand = demands
                        .entry((rank, during, block.span, claim.place.label.clone()))
                        .or_insert(Demand { graph, claim, days: Vec::new(), set: Set::NONE });
                    demand.days.push(index);
                    let occurs = day.occurs.joined(&mut self.logic.sets);
                    demand.set = self.logic.sets.or(demand.set, occurs);
                }
            }
        }
        let listed = all.into_values().map(|demands| demands.into_values().collect::<Vec<_>>());
        listed
            .filter(|demands| demands.iter().any(|demand| demand.graph.npc != demands[0].graph.npc))
            .collect()
    }

    /// Returns whether the budget sufficed.
    pub fn prove_venue(&mut self, demands: &[Demand]) -> bool {
        let claimants = demands.iter().map(|demand| demand.graph.npc).collect::<BTreeSet<_>>().len();
        self.logic.sets.grant(self.budget.saturating_mul(claimants as u64));
        let starts: BTreeSet<Time> = demands.iter().map(|demand| demand.claim.during.start).collect();
        let is_mixed = demands.iter().any(|demand| demand.is_exclusive() != demands[0].is_exclusive());
        let (all, mut attempts) = (Vec::from_iter(demands), TriedCrowds::default());
        // Only exclusive claims can turn away a shared one, so those are also counted by themselves.
        let counts = starts.into_iter().flat_map(|time| [(time, true), (time, false)]);
        for (time, counts_shared) in counts.filter(|&(_, counts_shared)| counts_shared || is_mixed) {
            if !self.try_crowds(&all, time, counts_shared, is_mixed, &mut attempts) {
                return false;
            }
            let mut smaller = VecDeque::from(without_each(&all, std::mem::take(&mut attempts.suspects)));
            for _ in 0..MOST_RECOUNTS {
                let (Some(demands), mut attempts) = (smaller.pop_front(), TriedCrowds::default()) else {
                    break;
                };
                if !self.try_crowds(&demands, time, counts_shared, is_mixed, &mut attempts) {
                    return false;
                }
                smaller.extend(without_each(&demands, attempts.suspects));
            }
        }
        true
    }

    /// Compiles each claim that covers `time` with as many rivals as it can have. Returns whether the budget
    /// sufficed.
    fn try_crowds<'b>(
        &mut self,
        demands: &[&'b Demand<'b>],
        time: Time,
        counts_shared: bool,
        is_mixed: bool,
        attempts: &mut TriedCrowds<'b>,
    ) -> bool {
        let most = demands.iter().map(|demand| demand.claim.place.spots.len()).max().unwrap_or(1);
        // The cases in which at least so many of the claimants so far want a spot at this time.
        let (mut at_least, mut counted) = (vec![Set::ALL], BTreeMap::new());
        for (index, demand) in
            demands.iter().enumerate().filter(|(_, demand)| demand.claim.during.contains(&time))
        {
            let own = counted.get(&demand.graph.npc).copied().unwrap_or(Set::NONE);
            let spots = demand.claim.place.spots.len();
            let crowded = (1..=spots.min(at_least.len() - 1)).rev().find_map(|rivals| {
                let sets = &mut self.logic.sets;
                let besides_her = sets.minus(at_least[rivals], own);
                let enough = sets.or(besides_her, at_least.get(rivals + 1).copied().unwrap_or(Set::NONE));
                Some((rivals, sets.and(demand.set, enough))).filter(|(_, set)| !set.is_empty())
            });
            if let Some((rivals, set)) = crowded {
                // Another spot or an `else` changes her walks, so then each of her days is tried.
                let goes_elsewhere = rivals < spots || demand.claim.instance.block().otherwise.is_some();
                let full = (rivals == spots && !is_mixed).then_some(set);
                for &day in &demand.days {
                    let occurs = demand.graph.days[day].occurs.joined(&mut self.logic.sets);
                    let (set, variant) = (self.logic.sets.and(set, occurs), goes_elsewhere.then_some(day));
                    let attempt = (index, rivals, counts_shared, variant);
                    if set.is_empty() || attempts.tried.contains(&attempt) {
                        continue;
                    }
                    match self.compile_crowd(&demands[..=index], day, time, set, full) {
                        suspects if suspects.is_empty() => _ = attempts.tried.insert(attempt),
                        // The same crowd may yet come together on another of her days.
                        suspects => attempts.suspects.extend(suspects),
                    }
                }
            }
            if counts_shared || demand.is_exclusive() {
                let sets = &mut self.logic.sets;
                let newcomer = sets.minus(demand.set, own);
                counted.insert(demand.graph.npc, sets.or(own, demand.set));
                at_least.extend((at_least.len() <= most + 1).then_some(Set::NONE));
                for count in (1..at_least.len()).rev() {
                    let one_more = sets.and(at_least[count - 1], newcomer);
                    at_least[count] = sets.or(at_least[count], one_more);
                }
            }
            if !self.logic.sets.spend(1 + at_least.len() / 8) {
                return false;
            }
        }
        true
    }

    /// Compiles the last demand's day with its rivals in one case of `set`, and again for each door on her route that
    /// may be shut. `full` is all the cases in which the claims ahead of it are known to take every spot. Returns
    /// [`TriedCrowds::suspects`].
    fn compile_crowd<'b>(
        &mut self,
        demands: &[&'b Demand<'b>],
        day: usize,
        time: Time,
        set: Set,
        full: Option<Set>,
    ) -> Vec<&'b Demand<'b>> {
        let mut suspects = Vec::new();
        let Some((&demand, ahead)) = demands.split_last() else { return suspects };
        let (npc, mut attempts) = (demand.graph.npc, vec![set]);
        while let Some(mut set) = attempts.pop().filter(|_| !self.logic.sets.is_spent()) {
            let sets = &self.logic.sets;
            let Some(day_class) = sets.classes_of(set).next() else { continue };
            let Some((_, values)) = sets.nearest(set, day_class, &Values::new()) else { continue };
            let is_in = |set| sets.is_on(sets.days_with(set, &values), day_class);
            let crowd = choose_crowd(demand, day, ahead, time, is_in);
            let closed: Vec<_> = crowd
                .iter()
                .map(|(demand, _)| self.closed_locks(demand.graph.npc, &values, day_class))
                .collect();
            let inputs = crowd.iter().zip(&closed).map(|(&(Demand { graph, .. }, day), closed)| {
                let day = &graph.days[day];
                CompileInput {
                    npc: graph.npc,
                    after: graph.dawns[day.from].carryover.as_ref(),
                    config: &day.config,
                    closed,
                }
            });
            let steps = self.simulator.compile(&inputs.collect::<Vec<_>>());
            self.logic.sets.spend(steps * WORK_A_STEP + ahead.len());
            for lock in self
                .simulator
                .locks_used(npc, Vec::new())
                .into_iter()
                .filter(|lock| !closed[0].contains(lock))
            {
                let open = self.logic.is_open(lock, npc);
                attempts.push(self.logic.sets.minus(set, open));
                set = self.logic.sets.and(set, open);
            }
            if !self.report_crowd(&crowd, set, full, &values, day_class) {
                suspects.extend(crowd[1..].iter().map(|&(rival, _)| rival));
            }
        }
        suspects
    }

    /// Returns the faults that the crowd's first NPC has in the day last compiled, and does not have alone.
    ///
    /// Whoever sits through the night keeps her spot, so a rival who is served first may lose instead. Such a rival's
    /// fault is returned too, with the crowd reordered to put her first.
    fn crowd_faults<'b>(&self, crowd: &[DemandOnDay<'b>]) -> Vec<(Vec<DemandOnDay<'b>>, DayFault)> {
        let mut crowd_faults = Vec::new();
        let rivals = if crowd[0].0.claim.due <= 0 { crowd.len() } else { 1 };
        for (index, &(demand, day)) in crowd.iter().enumerate().take(rivals) {
            for fault in self.simulator.faults(demand.graph.npc) {
                let is_her_own = demand.graph.days[day].faults.iter().any(|own| own.kind == fault.kind);
                let counts = match &fault.kind {
                    DayFaultKind::CutShort { .. } => false,
                    kind => index == 0 || demand.is_lost_by(kind),
                };
                if counts && !is_her_own {
                    let mut crowd = crowd.to_vec();
                    crowd.swap(0, index);
                    crowd_faults.push((crowd, fault));
                }
            }
        }
        crowd_faults
    }

    /// Reports the faults of the crowd last compiled. Returns whether each had a counterexample.
    fn report_crowd<'b>(
        &mut self,
        crowd: &[DemandOnDay<'b>],
        set: Set,
        full: Option<Set>,
        values: &Values,
        day_class: u32,
    ) -> bool {
        let mut has_counterexample = true;
        for (crowd, fault) in self.crowd_faults(crowd) {
            let graph = crowd[0].0.graph;
            let Some(key) = self.key_of(graph.npc, &fault) else { continue };
            let badness = fault.kind.badness();
            if !self.causes.is_worst(&key, self.logic.entities[graph.npc].id(), badness) {
                self.note_stopped(&key, graph.npc, &fault);
            } else {
                let work_left = self.logic.sets.work_left();
                // Claims that fill the place turn her away on whichever edges they are made. With fewer claims the
                // result depends on which spots they took, so it needs these very edges, as a late walk does.
                let is_by_claims = full.is_some() && crowd[0].0.is_lost_by(&fault.kind);
                let participant = |&(demand, day): &(&'b Demand, usize)| Participant {
                    graph: demand.graph,
                    days: if is_by_claims { demand.days.clone() } else { vec![day] },
                };
                let played = if is_by_claims { set } else { self.logic.just(values, day_class) };
                let participants: Vec<_> = crowd.iter().map(participant).collect();
                let counterexample = self.simplest_counterexample(&participants, played);
                if counterexample.is_some() || self.logic.sets.is_spent() {
                    self.note_stopped(&key, graph.npc, &fault);
                    let set = full.filter(|_| is_by_claims).unwrap_or(set);
                    self.tell_confirmed(key, &participants, &fault, set, counterexample);
                } else {
                    has_counterexample = false;
                }
                self.logic.sets.grant(work_left);
            }
        }
        has_counterexample
    }
}

/// Returns the demands once for each suspect, with that suspect left out. Claims that began last night depend most on
/// yesterday, so they are left out first.
fn without_each<'b>(demands: &[&'b Demand<'b>], suspects: Vec<&'b Demand<'b>>) -> Vec<Vec<&'b Demand<'b>>> {
    if suspects.is_empty() {
        return Vec::new();
    }
    let is_suspect = |index: &usize| suspects.iter().any(|suspect| std::ptr::eq(*suspect, demands[*index]));
    let others = |index: usize| [&demands[..index], &demands[index + 1..]].concat();
    let mut left_out: Vec<usize> = (0..demands.len()).filter(is_suspect).collect();
    left_out.sort_by_key(|&index| demands[index].claim.due >= 0);
    left_out.into_iter().take(MOST_RECOUNTS).map(others).collect()
}

/// Returns a demand on one of its edges, and then each rival who can affect its spot, on the edge with fewest rolls
/// that `is_in` allows.
fn choose_crowd<'a>(
    demand: &'a Demand<'a>,
    day: usize,
    ahead: &[&'a Demand<'a>],
    time: Time,
    is_in: impl Fn(Set) -> bool,
) -> Vec<DemandOnDay<'a>> {
    let plainest = |rival: &Demand| {
        let possible = rival.days.iter().filter(|&&day| rival.graph.days[day].occurs.has(&is_in));
        possible
            .map(|&day| {
                (rival.graph.days[day].config.rolls.0.values().filter(|&&outcome| outcome > 0).count(), day)
            })
            .min()
    };
    let mut rivals: Vec<_> = ahead
        .iter()
        .copied()
        .filter(|rival| is_in(rival.set))
        .filter_map(|rival| Some((rival, plainest(rival)?)))
        .collect();
    rivals.sort_by_key(|(rival, (rolls, _))| (!rival.claim.during.contains(&time), *rolls));
    let (mut crowd, mut during) = (vec![(demand, day)], demand.claim.during.clone());
    for (rival @ Demand { graph, claim, .. }, (_, day)) in rivals {
        let overlaps = claim.during.start < during.end && during.start < claim.during.end;
        if overlaps
            && crowd.len() <= MOST_RIVALS.max(demand.claim.place.spots.len())
            && crowd.iter().all(|(other, _)| other.graph.npc != graph.npc)
        {
            during = during.start.min(claim.during.start)..during.end.max(claim.during.end);
            crowd.push((rival, day));
        }
    }
    crowd
}
