//! The graph of days of some NPCs who are compiled together. It is the product of their own graphs, with each day
//! compiled again from how they really ended the day before.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::rivals::Rivalries;
use super::stays::Stay;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::{Set, Sets};
use crate::inspect::proof::explore::day_graph::{DawnNode, DayEdge, DayGraph, WORK_A_STEP, join};
use crate::inspect::proof::simulate::carryover::{Carryover, CarryoverKey};
use crate::inspect::proof::simulate::simulator::CompileInput;
use crate::state::EntityIx;

/// A group may take the budgets of so many of its members.
const MOST_BUDGETS: usize = 16;
/// The most days that a group can have from one node. With more it is not proved.
const MOST_JOINT_DAYS: usize = 4096;
/// So many of them are then compiled from so many nodes, since they may well show a breach.
const SAMPLE: usize = 16;
/// The most days of members that are kept for later promises.
const MOST_KEPT: usize = 1 << 17;

pub(super) struct Group {
    /// Its edges stand for days of all the members.
    pub graph: DayGraph,
    pub members: Vec<Member>,
    /// For each edge, its cases and an index in each member's `days`.
    pub edges: Vec<(Set, Vec<usize>)>,
    /// How many of the graph's nodes are its own, and no copies.
    pub node_count: usize,
}

pub(super) struct Member {
    pub npc: EntityIx,
    pub days: Vec<Vec<Stay>>,
}

/// The groups that have been built, by their members.
#[derive(Default)]
pub(crate) struct Groups {
    kept: BTreeMap<Vec<EntityIx>, Group>,
    size: usize,
    pub(super) rivalries: Option<Rivalries>,
}

/// How the members begin a day.
struct JointDawn {
    /// Each one's node in her own graph.
    dawns: Vec<usize>,
    carryovers: Vec<Carryover>,
}

struct GroupBuilder<'g> {
    graphs: &'g [DayGraph],
    nodes: Vec<JointDawn>,
    node_ids: FxHashMap<(Vec<usize>, Vec<CarryoverKey>), usize>,
    days: Vec<IndexSet<Vec<Stay>, FxBuildHasher>>,
    edges: Vec<(DayEdge, Vec<usize>)>,
}

impl Group {
    pub fn index_of(&self, npc: EntityIx) -> Option<usize> {
        self.members.binary_search_by_key(&npc, |member| member.npc).ok()
    }

    pub fn stays(&self, edge: usize, member: usize) -> &[Stay] {
        &self.members[member].days[self.edges[edge].1[member]]
    }

    fn size(&self) -> usize {
        self.edges.len() * self.members.len()
    }
}

impl Groups {
    /// Keeps a group for the next promise, if there is room.
    pub(super) fn keep(&mut self, mut group: Group) {
        group.remove_copies();
        if self.size + group.size() <= MOST_KEPT {
            self.size += group.size();
            self.kept.insert(group.members.iter().map(|member| member.npc).collect(), group);
        }
    }
}

impl Prover<'_> {
    /// Sorts NPCs into groups, each with all on whom its members' days depend.
    pub(super) fn companies(&mut self, npcs: &[EntityIx], groups: &mut Groups) -> Vec<Vec<EntityIx>> {
        let (mut companies, mut placed) = (Vec::<BTreeSet<EntityIx>>::new(), BTreeSet::<EntityIx>::new());
        for &npc in npcs {
            if placed.contains(&npc) {
                continue;
            }
            let (mut company, mut unread) = (BTreeSet::from([npc]), vec![npc]);
            while let Some(next) = unread.pop() {
                let others = self.with_leaders(next).into_iter().chain(self.rivals(next, groups));
                unread.extend(others.filter(|&other| company.insert(other)));
            }
            // Two escorts may have one leader.
            if company.iter().any(|member| placed.contains(member)) {
                let joined = Vec::from_iter(companies.extract_if(.., |other| !other.is_disjoint(&company)));
                company.extend(joined.into_iter().flatten());
            }
            placed.extend(&company);
            companies.push(company);
        }
        companies.into_iter().map(Vec::from_iter).collect()
    }

    /// Returns the group of these NPCs, who are in order. Hand it back to [`Groups::keep`] afterwards.
    pub(super) fn group(&mut self, npcs: &[EntityIx], groups: &mut Groups) -> Group {
        if let Some(group) = groups.kept.remove(npcs) {
            groups.size -= group.size();
            return group;
        }
        let mut graphs = Vec::from_iter(npcs.iter().map(|&npc| self.explore(npc)));
        self.logic.sets.grant(self.budget.saturating_mul(npcs.len().min(MOST_BUDGETS) as u64));
        let mut builder = GroupBuilder {
            graphs: &graphs,
            nodes: vec![JointDawn { dawns: vec![0; npcs.len()], carryovers: Vec::new() }],
            node_ids: FxHashMap::default(),
            days: vec![IndexSet::default(); npcs.len()],
            edges: Vec::new(),
        };
        let (mut is_complete, mut node) = (true, 0);
        while node < builder.nodes.len() && (is_complete || node < SAMPLE) && !self.logic.sets.is_spent() {
            let most = if npcs.len() == 1 {
                usize::MAX
            } else if is_complete {
                MOST_JOINT_DAYS
            } else {
                SAMPLE
            };
            let (days, has_all) = joint_days(&mut self.logic.sets, &graphs, &builder.nodes[node].dawns, most);
            is_complete &= has_all;
            days.into_iter().for_each(|(days, set)| self.add_joint_edges(&mut builder, node, &days, set));
            node += 1;
        }
        is_complete &= !self.logic.sets.is_spent() && graphs.iter().all(|graph| graph.is_complete);
        let GroupBuilder { nodes, days, edges, .. } = builder;
        let members = npcs.iter().zip(days).map(|(&npc, days)| Member { npc, days: Vec::from_iter(days) });

        let (sets, mut graph) = (&mut self.logic.sets, graphs.swap_remove(0));
        sets.grant(u64::MAX);
        for other in &graphs {
            graph.selections.opening = sets.and(graph.selections.opening, other.selections.opening);
            graph.selections.possible = sets.and(graph.selections.possible, other.selections.possible);
            graph.last_day = graph.last_day.max(other.last_day);
        }
        graph.last_day += if npcs.len() > 1 { nodes.len() as u32 } else { 0 };
        let dawn = |node: JointDawn| DawnNode {
            carryover: node.carryovers.into_iter().next(),
            ..DawnNode::default()
        };
        (graph.dawns, graph.days, graph.is_complete) =
            (nodes.into_iter().map(dawn).collect(), Vec::new(), is_complete);
        let mut group =
            Group { node_count: graph.dawns.len(), graph, members: members.collect(), edges: Vec::new() };
        for (edge, days) in edges {
            let set = edge.set.joined(sets);
            join(sets, &mut group.graph.dawns[edge.from].exits, edge.to, set);
            group.graph.days.push(edge);
            group.edges.push((set, days));
        }
        group
    }

    /// Compiles an edge of each member together, again for each lock that their walks turn out to depend on.
    fn add_joint_edges(&mut self, builder: &mut GroupBuilder, from: usize, days: &[usize], set: Set) {
        let (graphs, mut rest) = (builder.graphs, set);
        let edges = Vec::from_iter(graphs.iter().zip(days).map(|(graph, &day)| &graph.days[day]));
        while let Some((values, day_class)) = self.logic.sets.first_case(rest) {
            let closed =
                Vec::from_iter(graphs.iter().map(|graph| self.closed_locks(graph.npc, &values, day_class)));
            let inputs = (0..graphs.len()).map(|index| CompileInput {
                npc: graphs[index].npc,
                after: builder.nodes[from].carryovers.get(index),
                config: &edges[index].config,
                closed: &closed[index],
            });
            let steps = self.simulator.compile(&Vec::from_iter(inputs));
            let mut set = rest;
            // One who is alone walks just as in her own graph, which has told those cases apart.
            for (graph, closed) in graphs.iter().zip(&closed).filter(|_| graphs.len() > 1) {
                for lock in self.simulator.locks_used(graph.npc, Vec::new()) {
                    let (open, sets) = (self.logic.is_open(lock, graph.npc), &mut self.logic.sets);
                    set = if closed.contains(&lock) { sets.minus(set, open) } else { sets.and(set, open) };
                }
            }
            rest = self.logic.sets.minus(rest, set);
            if !self.logic.sets.spend(steps * WORK_A_STEP) {
                break;
            }
            let to = self.next_joint_dawn(builder, edges.iter().map(|edge| edge.to).collect());
            let stays = graphs.iter().zip(&mut builder.days);
            let stays =
                stays.map(|(graph, days)| days.insert_full(self.simulator.stays(graph.npc)).0).collect();
            builder.edges.push((joint_edge(&edges, [from, to], set), stays));
        }
    }

    /// Returns the node to which the day last compiled leads, and adds it if it is new.
    fn next_joint_dawn(&self, builder: &mut GroupBuilder, dawns: Vec<usize>) -> usize {
        let (simulator, npcs) = (&self.simulator, builder.graphs.iter().map(|graph| graph.npc));
        // Her own node says all, if she is alone. It also bounds the points of an endless patrol.
        let may_differ = |&npc: &EntityIx| builder.graphs.len() > 1 && !simulator.is_on_endless_patrol(npc);
        let keys = npcs.clone().filter(may_differ).map(|npc| simulator.carryover_key(npc)).collect();
        *builder.node_ids.entry((dawns.clone(), keys)).or_insert_with(|| {
            builder
                .nodes
                .push(JointDawn { dawns, carryovers: npcs.map(|npc| simulator.carryover(npc)).collect() });
            builder.nodes.len() - 1
        })
    }
}

/// Lists the edges that the members can take together from their nodes, and says whether those are all.
fn joint_days(
    sets: &mut Sets,
    graphs: &[DayGraph],
    dawns: &[usize],
    most: usize,
) -> (Vec<(Vec<usize>, Set)>, bool) {
    let (mut all, mut limit) = (vec![(Vec::new(), Set::ALL)], most);
    let mut has_all = true;
    for (graph, &dawn) in graphs.iter().zip(dawns) {
        let own = graph.days.iter().enumerate().filter(|(_, day)| day.from == dawn && !day.occurs.is_empty());
        let own = Vec::from_iter(own.map(|(index, day)| (index, day.occurs.joined(sets))));
        for (chosen, set) in std::mem::take(&mut all) {
            let both = own.iter().map(|&(index, own)| (index, sets.and(set, own)));
            let both = Vec::from_iter(both.filter(|(_, both)| !both.is_empty()));
            for (mut chosen, (index, both)) in std::iter::repeat_n(chosen, both.len()).zip(both) {
                chosen.push(index);
                all.push((chosen, both));
            }
        }
        if all.len() > limit {
            (has_all, limit) = (false, SAMPLE);
            // The first and the last have everyone on her first day or her last, where a breach is likeliest.
            all = (0..SAMPLE).map(|index| all[index * (all.len() - 1) / (SAMPLE - 1)].clone()).collect();
        }
    }
    (all, has_all)
}

/// An edge that has the rolls of all these, which is what an example needs of it.
fn joint_edge(edges: &[&DayEdge], [from, to]: [usize; 2], set: Set) -> DayEdge {
    let mut edge = DayEdge { from, to, set: set.into(), occurs: set.into(), ..edges[0].clone() };
    (edge.faults, edge.occupancies, edge.claims) = Default::default();
    for other in &edges[1..] {
        edge.config.rolls.0.extend(other.config.rolls.0.clone());
        edge.config.firing.extend(&other.config.firing);
    }
    edge
}
