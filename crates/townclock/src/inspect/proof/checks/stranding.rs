//! Changes in mid-day that leave an NPC with no way to a place that she needs.
//!
//! Sets of cases give the suspects: a change, a region that she may be in, and a place that is then cut off from it.
//! Each suspect is compiled, with the change at the minutes at which she is cut off, and counts if she ends up blocked.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::content::{Block, Place, Schedule};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::changes::{ChangeCause, MidDayChange};
use crate::inspect::proof::cases::locks::{Gate, Lock};
use crate::inspect::proof::cases::sets::{Set, Values};
use crate::inspect::proof::explore::day_graph::{DayGraph, WORK_A_STEP};
use crate::inspect::proof::simulate::outcome::{DayFault, DayFaultKind};
use crate::inspect::proof::simulate::simulator::{CompileInput, DayConfig, Switch};
use crate::inspect::scenario::RelativeDay;
use crate::plan::{Action, Picked, Picks};
use crate::space::{Position, RouteScope, RoutingState};
use crate::state::{BlockInstance, EntityIx};
use crate::text::Span;
use crate::time::{DAY_MINUTES, MINUTE};

/// Positions between which she can walk both ways, whatever is shut.
struct Region {
    at: Position,
    /// The indexes of her schedules that have a place in it.
    schedules: Vec<usize>,
    /// Those of them whose block there is not already known to be out of her reach.
    needed_by: Vec<usize>,
}

impl Region {
    /// Whether a schedule sends her there with no regard to the doors. That has its message, and mending it comes first.
    fn is_at_fault(&self) -> bool {
        self.needed_by.len() < self.schedules.len()
    }
}

/// What the search knows of one NPC.
struct Search<'g> {
    graph: &'g DayGraph,
    /// The blocks that some whole day cuts her off from. They have their message.
    known: BTreeSet<Span>,
    /// For each of her schedules, the cases in which it holds today, and tomorrow.
    holding: [Vec<Set>; 2],
}

/// A day on which she is stranded.
pub(crate) struct Stranding {
    /// The edge whose dawn and dice it has.
    pub edge: usize,
    pub day_class: u32,
    pub before: Values,
    pub after: Values,
    pub minute: u32,
    /// The block that has sent her there.
    pub instance: Option<BlockInstance>,
    pub from: Position,
    pub to: Arc<Place>,
}

/// One case of a suspect, with her schedules before the change and after it.
struct Trial<'t> {
    edge: usize,
    change: &'t MidDayChange,
    goal: &'t Position,
    cases: Set,
    picks: [&'t Picked; 2],
}

impl Prover<'_> {
    pub fn report_stranding(&mut self, graph: &DayGraph, tightest: &RoutingState) {
        if tightest.closed.is_empty() && tightest.blocked.is_empty() && !self.simulator.router.has_one_ways()
        {
            return;
        }
        let cut = graph.faults().filter(|(_, fault)| cut_off_by(fault).is_some());
        let known =
            cut.flat_map(|(_, fault)| &fault.instance).map(|instance| instance.block().span).collect();
        let regions = self.regions_of(graph, &known, tightest);
        if regions.len() < 2 {
            return;
        }
        let holding = [RelativeDay::Today, RelativeDay::Tomorrow].map(|day| self.holding(graph.npc, day));
        let (mut cuts, mut vars) = (Vec::new(), BTreeSet::new());
        for from in regions.iter().filter(|from| !from.is_at_fault()) {
            for to in regions.iter().filter(|to| to.at != from.at && !to.needed_by.is_empty()) {
                cuts.push((from, to, self.cut_off(graph.npc, [&from.at, &to.at])));
            }
        }
        cuts.retain(|(_, _, cut)| !cut.is_empty());
        let read =
            cuts.iter().map(|cut| cut.2).chain(holding[0].iter().copied().filter(|_| !cuts.is_empty()));
        read.for_each(|set| self.logic.sets.note_vars(set, &mut vars));
        let search = Search { graph, known, holding };
        for change in self.logic.changes_to(&vars) {
            let found = cuts.iter().find_map(|&(from, to, cut)| {
                let suspects = self.suspects(&search, &change, [from, to], cut);
                suspects.into_iter().find_map(|cases| self.find_stranding(&search, &change, &to.at, cases))
            });
            found.inspect(|found| self.tell_stranding(graph, &change, found));
        }
    }

    /// The regions of her places, and those that she goes through between them.
    fn regions_of(&self, graph: &DayGraph, known: &BTreeSet<Span>, tightest: &RoutingState) -> Vec<Region> {
        let (router, entity) = (&self.simulator.router, &self.logic.entities[graph.npc]);
        let mut regions = Vec::<Region>::new();
        let region_of = |regions: &mut Vec<Region>, at: &Position| {
            let is_its =
                |one: &Region| router.reaches(at, &one.at, tightest) && router.reaches(&one.at, at, tightest);
            regions.iter().position(|one| one.at == *at || is_its(one)).unwrap_or_else(|| {
                regions.push(Region { at: at.clone(), schedules: Vec::new(), needed_by: Vec::new() });
                regions.len() - 1
            })
        };
        for (index, one) in
            graph.selections.candidates.iter().enumerate().filter(|(_, one)| !one.would_win.is_empty())
        {
            for block in one.schedule.blocks.iter() {
                for place in Block::locations(block).filter_map(|at| entity.place(at)) {
                    let region = region_of(&mut regions, &place.at);
                    regions[region].schedules.push(index);
                    regions[region].needed_by.extend((!known.contains(&block.span)).then_some(index));
                }
            }
        }
        let ends = Vec::from_iter(regions.iter().filter(|one| !one.is_at_fault()).map(|one| one.at.clone()));
        let all_open = RoutingState::default();
        let pairs = ends
            .iter()
            .flat_map(|from| ends.iter().map(move |to| (from, to)))
            .filter(|(from, to)| from != to);
        for route in pairs.filter_map(|(from, to)| router.route(from, to, &all_open, RouteScope::Anywhere)) {
            let sites = match tightest.blocked.is_empty() {
                true => route.portals().map(|(_, near)| near).collect(),
                false => route.sites_needed(router.atlas()),
            };
            for site in sites.into_iter().filter(|&site| !tightest.blocked.contains(site)) {
                region_of(&mut regions, &site.into());
            }
        }
        regions
    }

    /// The cases in which she may be in one region, and the change cuts her off from another that she needs today. Then
    /// those in which she needs it only tomorrow.
    fn suspects(
        &mut self,
        search: &Search,
        change: &MidDayChange,
        [from, to]: [&Region; 2],
        cut: Set,
    ) -> [Set; 2] {
        let (candidates, sets) = (&search.graph.selections.candidates, &mut self.logic.sets);
        let cut_after = sets.after(cut, &change.after);
        let (has_a_way, is_sent) =
            (sets.not(cut), sets.union(from.schedules.iter().map(|&index| candidates[index].would_win)));
        let may_be_there = sets.or(has_a_way, is_sent);
        let cases =
            [cut_after, may_be_there].into_iter().fold(change.possible, |all, set| sets.and(all, set));
        if cases.is_empty() {
            return [Set::NONE; 2];
        }
        let [today, tomorrow] = [0, 1].map(|day| {
            let (mut needed, mut taken) = (Set::NONE, Vec::<(&Schedule, Set)>::new());
            for (index, (schedule, holds)) in self.holding_after(search, change, day).into_iter().enumerate()
            {
                let sets = &mut self.logic.sets;
                if to.needed_by.contains(&index) {
                    let rivals = taken.iter().filter(|(other, _)| other.source == schedule.source);
                    let wins = rivals.fold(holds, |left, &(_, other)| sets.minus(left, other));
                    needed = sets.or(needed, wins);
                }
                taken.extend((!schedule.partial).then_some((&**schedule, holds)));
            }
            self.logic.sets.and(cases, needed)
        });
        [today, self.logic.sets.minus(tomorrow, today)]
    }

    /// Her schedules for today (0) or tomorrow (1), each with the cases in which it holds once the change has come.
    fn holding_after<'g>(
        &mut self,
        search: &Search<'g>,
        change: &MidDayChange,
        day: usize,
    ) -> Vec<(&'g Arc<Schedule>, Set)> {
        let schedules = search.graph.selections.candidates.iter().map(|one| &one.schedule);
        let after = |(schedule, &holds): (&'g Arc<Schedule>, &Set)| {
            let is_decided = schedule.at_dawn && day == 0;
            (schedule, if is_decided { holds } else { self.logic.sets.after(holds, &change.after) })
        };
        schedules.zip(&search.holding[day]).map(after).collect()
    }

    /// Tries each of her days that has any of these cases.
    fn find_stranding(
        &mut self,
        search: &Search,
        change: &MidDayChange,
        goal: &Position,
        cases: Set,
    ) -> Option<Stranding> {
        if cases.is_empty() {
            return None;
        }
        let schedules = search.graph.selections.candidates.iter().map(|one| &one.schedule);
        let listed = Vec::from_iter(schedules.zip(search.holding[0].iter().copied()));
        let listed_after = self.holding_after(search, change, 0);
        let [before, after] = [listed, listed_after].map(|listed| self.lists(&listed, cases, |_, _| false));
        let pairs = self.product(&before, &after, |before, after| [before.clone(), after.clone()]);
        for (edge, day) in search.graph.days.iter().enumerate() {
            let occurs = day.occurs.joined(&mut self.logic.sets);
            let stands_so = self.logic.cases_before(change, occurs);
            for (picks, set) in &pairs {
                let trial = Trial {
                    edge,
                    change,
                    goal,
                    cases: self.logic.sets.and(stands_so, *set),
                    picks: picks.each_ref(),
                };
                if let Some(found) = self.try_change(search, &trial) {
                    return Some(found);
                }
            }
        }
        None
    }

    fn try_change(&mut self, search: &Search, trial: &Trial) -> Option<Stranding> {
        let (graph, npc, change) = (search.graph, search.graph.npc, trial.change);
        let (before, day_class) = self.logic.sets.first_case(trial.cases)?;
        let mut after = before.clone();
        after.extend(&change.after);
        after.retain(|_, value| *value != 0);
        let [shut_before, shut_after] =
            [&before, &after].map(|values| self.closed_locks(npc, values, day_class));
        let fires = if let ChangeCause::Firing(beat) = change.cause { Some(beat) } else { None };
        let mut config = graph.days[trial.edge].config.clone();
        config.firing.retain(|&beat| Some(beat) != fires);
        if config.switches.is_empty() {
            config.picks.today.clone_from(trial.picks[0]);
        }
        let eve = graph.dawns[graph.days[trial.edge].from].carryover.as_ref();
        self.compile_alone(CompileInput { npc, after: eve, config: &config, closed: &shut_before })?;
        let own_faults = self.simulator.faults(npc);
        for (minute, instance) in self.minutes_cut_off(npc, trial, &shut_after) {
            if self.is_stranding_allowed(npc, change, instance.as_ref()) {
                continue;
            }
            let mut changed = config.clone();
            changed.switches.retain(|switch| switch.minute < minute);
            changed.switches.push(Switch { minute, today: trial.picks[1].clone(), yesterday: None, fires });
            let closed = Lock::joined_at(minute, [&shut_before, &shut_after]);
            self.compile_alone(CompileInput { npc, after: eve, config: &changed, closed: &closed })?;
            let blocked = self.newly_cut_off(search, &own_faults).or_else(|| {
                self.compile_tomorrow(search, trial, &changed, (&after, day_class))?;
                self.newly_cut_off(search, &own_faults)
            });
            if let Some((from, to)) = blocked {
                return Some(Stranding {
                    edge: trial.edge,
                    day_class,
                    before,
                    after,
                    minute,
                    instance,
                    from,
                    to,
                });
            }
        }
        None
    }

    /// Returns `None` if the budget has run out.
    fn compile_alone(&mut self, input: CompileInput) -> Option<()> {
        let steps = self.simulator.compile(&[input]);
        self.logic.sets.spend(steps * WORK_A_STEP).then_some(())
    }

    /// Goes on from the day last compiled, with the same values.
    fn compile_tomorrow(
        &mut self,
        search: &Search,
        trial: &Trial,
        today: &DayConfig,
        (values, day_class): (&Values, u32),
    ) -> Option<()> {
        let (npc, timeline) = (search.graph.npc, self.logic.sets.timeline);
        let mut listed = self.holding_after(search, trial.change, 1);
        for (_, holds) in &mut listed {
            let sets = &self.logic.sets;
            *holds = if sets.has_case(*holds, (values, day_class)) { Set::ALL } else { Set::NONE };
        }
        let (picked, _) = self.lists(&listed, Set::ALL, |_, _| false).pop()?;
        let picks = Picks { today: picked, yesterday: today.picks_at(DAY_MINUTES).today, ..Picks::default() };
        let (eve, closed) =
            (self.simulator.carryover(npc), self.closed_locks(npc, values, timeline.class_of(day_class + 2)));
        let config = DayConfig { picks, rolls: eve.rolls.clone(), ..DayConfig::default() };
        self.compile_alone(CompileInput { npc, after: Some(&eve), config: &config, closed: &closed })
    }

    /// For each step of the day last compiled, the first and the last minute at which the change would cut her off from
    /// the goal, with the block that has sent her there. Stays come first, since they make the plainest message.
    fn minutes_cut_off(
        &self,
        npc: EntityIx,
        trial: &Trial,
        shut: &[Lock],
    ) -> Vec<(u32, Option<BlockInstance>)> {
        let (simulator, mut found, mut sent_by) = (&self.simulator, Vec::new(), None);
        let doors = shut.iter().map(|lock| lock.gate.whole_door());
        let routing = Gate::routing(self.content, BTreeSet::from_iter(doors).into_iter());
        for (step, during) in simulator.todays_steps(npc) {
            if step
                .place
                .as_ref()
                .is_some_and(|place| !simulator.router.reaches(&place.at, trial.goal, &routing))
            {
                sent_by.clone_from(&step.instance);
            }
            let instance = sent_by.as_ref().or(step.instance.as_ref());
            let [first, end] = [during.start, during.end].map(|time| ((time + MINUTE - 1) / MINUTE) as u32);
            let minutes = first.max(*trial.change.minutes.start())..end.min(trial.change.minutes.end() + 1);
            let is_cut_off = |&minute: &u32| {
                let at = simulator.context().position(step, simulator.dawn().plus_minutes(minute.into()));
                at.is_some_and(|at| !simulator.router.reaches(&at, trial.goal, &routing))
            };
            let is_still = matches!(step.action, Action::Stay(..));
            if is_still && !is_cut_off(&minutes.start) {
                continue;
            }
            let ends = [minutes.clone().find(is_cut_off), minutes.rev().find(is_cut_off)];
            found.extend(ends.into_iter().flatten().map(|minute| (!is_still, minute, instance.cloned())));
        }
        found.sort_by_key(|&(is_moving, minute, _)| (is_moving, minute));
        found.dedup_by_key(|&mut (_, minute, _)| minute);
        found.into_iter().map(|(_, minute, instance)| (minute, instance)).collect()
    }

    /// Where she is blocked in the day last compiled and from what, unless that would happen anyway.
    fn newly_cut_off(&self, search: &Search, own_faults: &[DayFault]) -> Option<(Position, Arc<Place>)> {
        let is_new = |fault: &DayFault| {
            fault.instance.as_ref().is_some_and(|instance| !search.known.contains(&instance.block().span))
                && own_faults.iter().all(|own| own.kind != fault.kind)
        };
        self.simulator
            .faults(search.graph.npc)
            .into_iter()
            .filter(is_new)
            .find_map(|fault| cut_off_by(&fault))
    }
}

/// If the fault is that she can never get somewhere, returns from where and to what.
fn cut_off_by(fault: &DayFault) -> Option<(Position, Arc<Place>)> {
    match &fault.kind {
        DayFaultKind::NoWay { from, to, .. } => Some((from.clone(), to.clone())),
        DayFaultKind::Missed(trip) if trip.arrives.is_none() => Some((trip.from.clone(), trip.to.clone())),
        _ => None,
    }
}
