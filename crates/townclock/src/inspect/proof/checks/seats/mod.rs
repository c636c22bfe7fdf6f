//! Places with more claims than spots, or with spots so far apart that it matters who gets which.
//!
//! `counting` finds the cases in which a claim has each number of rivals, and `crowd` compiles those NPCs together. At a
//! busy venue, `everyone` first compiles all its claimants at once, which settles most claims in one go.

mod counting;
mod crowd;
mod everyone;
pub(in crate::inspect::proof) mod stands;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use crate::content::Reserve;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::outcome::{ClaimedTime, DayFaultKind, Time};
use crate::space::{Length, Position, RouteScope};
use crate::text::Name;

/// With more claimants than this ahead of a claim, only those who fill the spots are compiled with it.
const MOST_RIVALS: usize = 32;
/// How many smaller crowds are tried for one time, when no play-through brings the first together.
const MOST_RECOUNTS: usize = 16;
/// How many different crowds of one size are compiled for a claim that is tried widely.
const MOST_CROWDS: usize = 8;

/// One NPC's claim on a place for one time, with all the edges of her graph on which she makes it.
struct Demand<'a> {
    venue: &'a Position,
    graph: &'a DayGraph,
    claim: &'a ClaimedTime,
    days: Vec<usize>,
    set: Set,
    /// More rivals than this make no difference to her: they fill the place, and her `else` too.
    most_rivals: usize,
    /// The least time that she has to spare, on any of its edges.
    slack: Time,
    /// Whether it can matter which spot she gets.
    minds_her_spot: bool,
    /// Whether it is tried with smaller crowds and other rivals too. Of a block's demands that is so for the tightest in
    /// each case, if her spot can matter or she has an `else`.
    is_tried_widely: bool,
}

impl Demand<'_> {
    fn is_exclusive(&self) -> bool {
        self.claim.instance.block().reserve == Reserve::Exclusive
    }

    /// Another spot or an `else` changes her walks, so then each of her days is an attempt of its own.
    fn fullest_attempt(&self, index: usize, rivals: usize, counts_shared: bool, day: usize) -> Attempt {
        let spots = self.claim.place.spots.len();
        let goes_elsewhere = rivals < spots || self.claim.instance.block().otherwise.is_some();
        (index, rivals.min(spots), counts_shared, goes_elsewhere.then_some(day))
    }

    fn is_lost_by(&self, kind: &DayFaultKind) -> bool {
        matches!(kind, DayFaultKind::TurnedAway { during, .. } if self.claim.during.contains(&during.start))
    }
}

/// A demand, and the edge on which it is compiled.
type DemandOnDay<'b> = (&'b Demand<'b>, usize);

/// A claim's index at its venue, its number of rivals, whether shared claims count, and her edge if that matters.
type Attempt = (usize, usize, bool, Option<usize>);

/// A time at which claims are counted, and whether shared ones count.
type Count = (Time, bool);

/// What has been compiled at one venue so far.
#[derive(Default)]
struct TriedCrowds<'b> {
    /// The attempts with as many rivals as a claim can have.
    fullest: BTreeSet<Attempt>,
    /// For a claim that is tried widely, how many crowds of each size have been compiled.
    wider: BTreeMap<Attempt, usize>,
    /// The rivals in a crowd that no play-through brings together. A set describes only today's facts, so it counts
    /// two claims together even if yesterday's facts allow just one.
    suspects: Vec<&'b Demand<'b>>,
}

impl Prover<'_> {
    /// Proves a venue, given the graphs of all who may want it.
    pub fn prove_venue(&mut self, venue: &Position, graphs: &[Rc<DayGraph>]) {
        let demands = self.demands(venue, graphs);
        let places = BTreeMap::from_iter(
            demands.iter().map(|demand| (&demand.claim.place.label, &demand.claim.place)),
        );
        self.record.seats = places.values().flat_map(|place| place.spots.iter()).cloned().collect();
        self.logic.sets.grant(self.budget.saturating_mul(graphs.len() as u64));
        if let (false, Some(Demand { claim, .. })) =
            (self.try_all_crowds(&demands, graphs.len()), demands.first())
        {
            self.ran_out(
                claim.instance.block().span,
                format!("who gets a spot at {}", claim.place.label),
                None,
            );
        }
    }

    /// Lists a venue's demands in the order in which they are served.
    fn demands<'l>(&mut self, venue: &'l Position, graphs: &'l [Rc<DayGraph>]) -> Vec<Demand<'l>> {
        self.logic.sets.grant(u64::MAX);
        let (mut demands, mut spreads) = (BTreeMap::new(), BTreeMap::new());
        for graph in graphs {
            let entity = self.logic.entities[graph.npc].clone();
            let id: Name = entity.id().clone();
            // A new game's first day comes last, so that messages speak of ordinary days where they can.
            let (first, later): (Vec<_>, Vec<_>) =
                graph.days.iter().enumerate().partition(|(_, day)| day.from == 0);
            for (index, day) in later.into_iter().chain(first).filter(|(_, day)| !day.occurs.is_empty()) {
                for claim in day.claims.iter().filter(|claim| self.venues.of(&claim.place) == *venue) {
                    let (block, during) = (claim.instance.block(), (claim.during.start, claim.during.end));
                    let rank = (claim.instance.source(), Reverse(block.priority), claim.due, id.clone());
                    let demand = demands
                        .entry((rank, during, block.span, claim.place.label.clone()))
                        .or_insert_with(|| {
                            let fallback = block.otherwise.as_ref().and_then(|at| entity.place(at));
                            let most_rivals =
                                claim.place.spots.len() + fallback.map_or(0, |place| place.spots.len());
                            Demand {
                                venue,
                                graph,
                                claim,
                                days: Vec::new(),
                                set: Set::NONE,
                                most_rivals,
                                slack: Time::MAX,
                                minds_her_spot: false,
                                is_tried_widely: false,
                            }
                        });
                    let spread = *spreads
                        .entry(&claim.place.label)
                        .or_insert_with(|| self.seat_spread(&claim.place.spots));
                    let speed = self.simulator.context().speed(&entity, Some(block));
                    demand.minds_her_spot |=
                        spread.is_none_or(|spread| speed.time_for(2 * spread) >= claim.slack);
                    // The tightest edge comes first.
                    demand.days.insert(
                        if claim.slack < demand.slack && day.from > 0 { 0 } else { demand.days.len() },
                        index,
                    );
                    demand.slack = demand.slack.min(claim.slack);
                    let occurs = day.occurs.joined(&mut self.logic.sets);
                    demand.set = self.logic.sets.or(demand.set, occurs);
                }
            }
        }
        let mut demands = Vec::from_iter(demands.into_values());
        self.choose_widely_tried(&mut demands);
        demands
    }

    fn choose_widely_tried(&mut self, demands: &mut [Demand]) {
        let mut tightest_first = Vec::from_iter(demands);
        tightest_first.sort_by_key(|demand| demand.slack);
        let mut covered = BTreeMap::new();
        for demand in tightest_first {
            let known =
                covered.entry((demand.graph.npc, demand.claim.instance.block().span)).or_insert(Set::NONE);
            let before = std::mem::replace(known, self.logic.sets.or(*known, demand.set));
            let has_else = demand.most_rivals > demand.claim.place.spots.len();
            demand.is_tried_widely = *known != before && (demand.minds_her_spot || has_else);
        }
    }

    /// The longest way between a place's first spot and another. It is `None` if a spot may matter whatever the time to
    /// spare: it may be cut off, a ferry may be missed, or somebody may stand on it without reserving it.
    fn seat_spread(&self, spots: &[Position]) -> Option<Length> {
        let router = &self.simulator.router;
        let is_plain =
            !router.has_timed_links() && spots.iter().all(|spot| !self.spots.unreserved.contains(spot));
        let ways = spots.iter().flat_map(|spot| [[&spots[0], spot], [spot, &spots[0]]]);
        let mut lengths =
            ways.map(|[from, to]| router.length(from, to, &self.all_shut, RouteScope::Anywhere));
        lengths.try_fold(0, |longest, length| Some(length?.max(longest))).filter(|_| is_plain)
    }

    /// Returns whether the budget sufficed.
    fn try_all_crowds(&mut self, demands: &[Demand], claimants: usize) -> bool {
        let starts: BTreeSet<Time> = demands.iter().map(|demand| demand.claim.during.start).collect();
        let is_mixed = demands.iter().any(|demand| demand.is_exclusive() != demands[0].is_exclusive());
        // Only exclusive claims can turn away a shared one, so those are also counted by themselves.
        let counts = starts.into_iter().flat_map(|time| [(time, true), (time, false)]);
        let counts = Vec::from_iter(counts.filter(|&(_, counts_shared)| counts_shared || is_mixed));
        let (all, mut attempts) = (Vec::from_iter(demands), TriedCrowds::default());
        if claimants > MOST_RIVALS {
            self.compile_everyone(demands, &counts, &mut attempts);
        }
        for count in counts {
            if !self.try_crowds(&all, count, is_mixed, &mut attempts) {
                return false;
            }
            let mut smaller = VecDeque::from(without_each(&all, std::mem::take(&mut attempts.suspects)));
            for _ in 0..MOST_RECOUNTS {
                let (Some(demands), mut attempts) = (smaller.pop_front(), TriedCrowds::default()) else {
                    break;
                };
                if !self.try_crowds(&demands, count, is_mixed, &mut attempts) {
                    return false;
                }
                smaller.extend(without_each(&demands, attempts.suspects));
            }
        }
        true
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
