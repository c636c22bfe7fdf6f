//! Two NPCs on one spot at once, found by a sweep over the times at which each stands there.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::seats::stands::Crowd;
use crate::inspect::phrases::listed;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::intersection::LazyIntersection;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::counterexamples::trace::{Counterexample, Participant};
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::report::causes::{CauseKey, MOST_PAIRS};
use crate::inspect::proof::report::words::block_label;
use crate::inspect::proof::simulate::outcome::Occupancy;
use crate::space::Position;
use crate::state::EntityIx;
use crate::text::{Code, Finding, Span};

/// How many crowds are tried, in vain, for one pair of blocks.
const MOST_CROWDS: usize = 8;

/// Everyone who ever stands on each spot.
#[derive(Default)]
pub(crate) struct Spots {
    pub occupants: BTreeMap<Position, Vec<Occupant>>,
    /// Those on which somebody stands without reserving them.
    pub unreserved: BTreeSet<Position>,
}

/// One NPC on one spot for one time.
pub(crate) struct Occupant {
    pub npc: EntityIx,
    pub span: Span,
    pub occupancy: Occupancy,
    /// The cases of each edge that has it. Most spots have one occupant, so the sets are joined only on demand.
    pub sets: Vec<LazyIntersection>,
    /// It is set if she stands there only because of these rivals.
    pub crowd: Option<Rc<Crowd>>,
}

impl Prover<'_> {
    pub fn note_occupancies(&mut self, graph: &DayGraph) {
        let (mut rows, mut found) = (FxHashMap::default(), Vec::new());
        for day in graph.days.iter().filter(|day| !day.occurs.is_empty()) {
            for occupancy in &day.occupancies {
                let row = *rows.entry(occupancy.identity()).or_insert(found.len());
                found.extend((row == found.len()).then_some((occupancy, Vec::new())));
                found[row].1.push(day.occurs);
            }
        }
        found
            .into_iter()
            .for_each(|(occupancy, sets)| self.add_occupant(graph.npc, occupancy.clone(), sets, None));
    }

    /// Leaves her out if the town allows her to share the spot.
    pub fn add_occupant(
        &mut self,
        npc: EntityIx,
        occupancy: Occupancy,
        sets: Vec<LazyIntersection>,
        crowd: Option<Rc<Crowd>>,
    ) {
        let instance = occupancy.instance.as_ref();
        let span = instance.map_or(self.logic.entities[npc].def.span, |instance| instance.block().span);
        if !self.is_allowed(Code::SharedSpot, span, npc, instance) {
            *self.record.spots.entry(occupancy.at.clone()).or_default() |= !occupancy.is_reserved();
            let present = self.spots.occupants.entry(occupancy.at.clone()).or_default();
            present.push(Occupant { npc, span, occupancy, sets, crowd });
        }
    }

    pub fn prove_spot(&mut self, at: &Position) {
        let mut present = self.spots.occupants.remove(at).unwrap_or_default();
        if !self.report_sharing(&mut present) {
            let left = format!("whether two NPCs stand at {} at once", self.content.label(at));
            self.ran_out(present[0].span, left, None);
        }
    }

    /// Reports all who meet on a spot, in one message. Returns whether the budget sufficed.
    fn report_sharing(&mut self, present: &mut [Occupant]) -> bool {
        if present.iter().all(|one| one.npc == present[0].npc) {
            return true;
        }
        self.logic.sets.grant(self.budget);
        present.sort_by_key(|one| (one.occupancy.during.start, one.crowd.is_some(), one.npc));
        let mut sharing = Sharing {
            present,
            key: None,
            pairs: BTreeSet::new(),
            named: BTreeSet::new(),
            failures: BTreeMap::new(),
        };
        // Two who both reserve are kept apart by the compile, or have agreed to share.
        let (mut unreserved, mut reserved) = (Vec::new(), Vec::new());
        for later in sharing.present {
            let is_there =
                |(one, _): &(&Occupant, Cell<bool>)| one.occupancy.during.end > later.occupancy.during.start;
            unreserved.retain(is_there);
            let is_reserved = later.occupancy.is_reserved();
            if !is_reserved {
                reserved.retain(is_there);
            }
            // Once the message is full, two who are both in it already add nothing.

            let others = unreserved.iter().chain(reserved.iter().take_while(|_| !is_reserved));
            let mut is_settled = sharing.is_done_with(later);
            for (earlier, is_done) in others {
                if is_settled && is_done.get() {
                    continue;
                }
                if sharing.is_news([earlier, later]) {
                    self.report_meeting(&mut sharing, earlier, later);
                    if !self.logic.sets.spend(1) {
                        return false;
                    }
                }
                is_done.set(sharing.is_done_with(earlier));
                is_settled = sharing.is_done_with(later);
            }
            if is_reserved { &mut reserved } else { &mut unreserved }.push((later, Cell::new(is_settled)));
        }
        true
    }

    fn cases_of_both(&mut self, pair: [&Occupant; 2]) -> Set {
        let [a, b] = pair.map(|one| LazyIntersection::union(&mut self.logic.sets, one.sets.iter().copied()));
        self.logic.sets.and(a, b)
    }

    /// Adds two occupants to the spot's message, if some play-through brings them together.
    fn report_meeting(&mut self, sharing: &mut Sharing, earlier: &Occupant, later: &Occupant) {
        // The one who reserves nothing is the one to mend.
        let pair @ [blamed, _] =
            if later.occupancy.is_reserved() { [earlier, later] } else { [later, earlier] };
        let mut counterexample = None;
        // Only the first pair needs an example.
        if sharing.key.is_none() || !self.meet_on_day_one(pair) {
            let both = self.cases_of_both(pair);
            if both.is_empty() {
                return;
            }
            let work_left = self.logic.sets.work_left();
            let (found, work) = self.meeting_counterexample(pair, both);
            if found.is_none() && !self.logic.sets.is_spent() {
                self.logic.sets.grant(work_left.saturating_sub(work as u64));
                *sharing.failures.entry(blocks_of(pair)).or_default() += 1;
                return;
            }
            self.logic.sets.grant(work_left);
            counterexample = found;
        }
        let is_first = sharing.key.is_none();
        let key = sharing.key.get_or_insert((Code::SharedSpot, blamed.span, None)).clone();
        let ids = pair.map(|one| self.logic.entities[one.npc].id().clone());
        let is_shown = self.causes.is_worst(&key, &ids[0], 0);
        self.causes.is_worst(&key, &ids[1], 0);
        for (id, one) in ids.iter().zip(pair) {
            self.causes.affect(&key, id, one.occupancy.instance.as_ref().map(block_label));
            sharing.named.insert((one.npc, one.span));
        }
        let [from, to] =
            [later.occupancy.during.start, later.occupancy.during.end.min(earlier.occupancy.during.end)]
                .map(|time| self.clock(time));
        let [one, another] = pair.map(|one| self.name(one.npc).to_owned());
        let place = self.content.label(&later.occupancy.at);
        if sharing.pairs.len() <= MOST_PAIRS && sharing.pairs.insert(npcs_of(pair)) {
            // Through one shared block, a message may be about several spots.
            let place = if is_first { format!(" at {place}") } else { String::new() };
            let phrase = (!is_shown).then(|| match sharing.pairs.len() {
                ..=MOST_PAIRS => format!("{one} with {another}{place} from {from}"),
                _ => "further pairs".into(),
            });
            self.causes.mention(&key, ids.each_ref(), phrase);
        }
        if is_shown {
            let origins = pair.iter().filter_map(|one| {
                Some(format!("{}'s `{}`", self.name(one.npc), block_label(one.occupancy.instance.as_ref()?)))
            });
            let origins = listed(&Vec::from_iter(origins), "and");
            let by_anyone =
                pair.map(|shown| Vec::from_iter(sharing.present.iter().filter(|one| one.npc == shown.npc)));
            let by_these = [0, 1].map(|side| {
                Vec::from_iter(by_anyone[side].iter().copied().filter(|one| one.span == pair[side].span))
            });
            let scope = self.with_own_budget(|prover| prover.all_meetings(&by_anyone));
            // The days that it names are those of all their meetings here.
            let has_more_days = by_these.iter().zip(&by_anyone).any(|(these, all)| these.len() < all.len())
                && scope != self.with_own_budget(|prover| prover.all_meetings(&by_these));
            let others = if has_more_days { " or in their other blocks" } else { "" };
            let origins = if origins.is_empty() { origins } else { format!(", in {origins}{others}") };
            let message = format!("{one} and {another} both stand at {place} from {from} to {to}{origins}");
            let help = match blamed.occupancy.is_turned_away {
                true => {
                    "too many are turned away to this `else`; give it more `spots`, give the first choice more, or send some elsewhere"
                }
                false => {
                    r#"give the place `spots` and both blocks "reserve": "shared", or send one of them elsewhere"#
                }
            };
            let finding = Finding::new(key.0, key.1, message).help(help.to_owned()).at_time(from);
            let finding = Finding { block: blamed.occupancy.instance.as_ref().map(block_label), ..finding };

            let (finding, example) = self.with_case(finding, blamed.npc, scope, counterexample.as_ref());
            self.causes.tell(key, finding, example, 0);
        }
    }

    /// A new game has no past, so any case that both have then is one in which they meet.
    fn meet_on_day_one(&mut self, [one, other]: [&Occupant; 2]) -> bool {
        let sets = &mut self.logic.sets;
        let day_one = sets.days([0]);
        let mut pairs =
            one.sets.iter().flat_map(|hers| other.sets.iter().map(|theirs| [hers.parts(), theirs.parts()]));
        one.crowd.is_none()
            && other.crowd.is_none()
            && pairs.any(|[[a, b], [c, d]]| sets.overlap([a, b, c, d], day_one))
    }

    /// Returns the work that the search counts for too.
    fn meeting_counterexample(&mut self, pair: [&Occupant; 2], both: Set) -> (Option<Counterexample>, usize) {
        let crowds = Vec::from_iter(pair.iter().flat_map(|one| &one.crowd));
        let mut played = crowds.iter().flat_map(|crowd| &crowd.played);
        if let Some(played) =
            played.find(|played| pair.iter().all(|one| played.stands.contains_key(&one.npc)))
        {
            let stands = pair.map(|one| &played.stands[&one.npc][..]);
            return (clash_at(&pair[0].occupancy.at, stands).then(|| played.counterexample.clone()), 0);
        }
        let rivals = crowds.iter().flat_map(|crowd| &crowd.members).map(|&(npc, day)| (npc, Some(day)));
        let mut members = BTreeMap::from_iter(pair.iter().map(|one| (one.npc, None)).chain(rivals));
        let members = Vec::from_iter(
            pair.iter()
                .filter_map(|one| members.remove_entry(&one.npc))
                .collect::<Vec<_>>()
                .into_iter()
                .chain(members),
        );
        let graphs = Vec::from_iter(members.iter().map(|&(npc, _)| self.graph_of(npc)));
        let participants =
            Vec::from_iter(graphs.iter().zip(&members).enumerate().map(|(index, (graph, (_, day)))| {
                let alone = || days_with(graph, &pair[index].occupancy);
                Participant { graph, days: day.map_or_else(alone, |day| vec![day]) }
            }));
        let found = self.simplest_counterexample(&participants, both);
        let found = found.filter(|found| crowds.is_empty() || self.shows_meeting(&participants, found, pair));
        (found, graphs.iter().take(2).map(|graph| graph.days.len() * 100).sum())
    }

    /// Whether the two are on the spot at once, when everyone plays the counterexample together.
    fn shows_meeting(
        &mut self,
        participants: &[Participant],
        counterexample: &Counterexample,
        pair: [&Occupant; 2],
    ) -> bool {
        self.play(participants, counterexample, |_, _| {});
        let [hers, theirs] =
            pair.map(|one| self.simulator.occupancies(one.npc, one.occupancy.instance.is_none()));
        clash_at(&pair[0].occupancy.at, [&hers, &theirs])
    }

    /// Returns the cases in which two NPCs meet on the spot, by any of these stays of each.
    fn all_meetings(&mut self, [hers, theirs]: &[Vec<&Occupant>; 2]) -> Set {
        let pairs = hers.iter().flat_map(|&one| theirs.iter().map(move |&other| [one, other]));
        pairs.filter(|&pair| may_meet(pair) && pair[0].occupancy.clashes_with(&pair[1].occupancy)).fold(
            Set::NONE,
            |all, pair| {
                let both = self.cases_of_both(pair);
                self.logic.sets.or(all, both)
            },
        )
    }
}

/// What has been found on one spot so far.
struct Sharing<'p> {
    present: &'p [Occupant],
    /// The cause of the first meeting, to which the rest are added.
    key: Option<CauseKey>,
    /// The pairs that the message names.
    pairs: BTreeSet<[EntityIx; 2]>,
    /// The NPCs and blocks that are known to meet somebody.
    named: BTreeSet<(EntityIx, Span)>,
    /// How often no play-through has brought two blocks together.
    failures: BTreeMap<[(EntityIx, Span); 2], usize>,
}

impl Sharing<'_> {
    fn is_done_with(&self, one: &Occupant) -> bool {
        self.pairs.len() > MOST_PAIRS && self.named.contains(&(one.npc, one.span))
    }

    /// Whether a meeting of these two would add to the finding.
    fn is_news(&self, pair: [&Occupant; 2]) -> bool {
        let is_new_pair = || self.pairs.len() <= MOST_PAIRS && !self.pairs.contains(&npcs_of(pair));
        let is_given_up = || {
            pair.iter().any(|one| one.crowd.is_some())
                && self.failures.get(&blocks_of(pair)) >= Some(&MOST_CROWDS)
        };
        may_meet(pair)
            && (is_new_pair() || pair.iter().any(|one| !self.named.contains(&(one.npc, one.span))))
            && !is_given_up()
    }
}

fn npcs_of([one, other]: [&Occupant; 2]) -> [EntityIx; 2] {
    [one.npc.min(other.npc), one.npc.max(other.npc)]
}

fn blocks_of(pair: [&Occupant; 2]) -> [(EntityIx, Span); 2] {
    pair.map(|one| (one.npc, one.span))
}

/// Two crowds at one venue are different days.
fn may_meet([one, other]: [&Occupant; 2]) -> bool {
    let crowds = one.crowd.as_ref().zip(other.crowd.as_ref());
    one.npc != other.npc
        && crowds.is_none_or(|(one, other)| Rc::ptr_eq(one, other) || one.venue != other.venue)
}

/// The edges on which she has this occupancy.
fn days_with(graph: &DayGraph, occupancy: &Occupancy) -> Vec<usize> {
    let wanted = occupancy.identity();
    let has_it = |&day: &usize| {
        graph.days[day].occupancies.iter().any(|own| own.at == occupancy.at && own.identity() == wanted)
    };
    (0..graph.days.len()).filter(has_it).collect()
}

fn clash_at(at: &Position, stands: [&[Occupancy]; 2]) -> bool {
    let [hers, theirs] = stands.map(|stands| stands.iter().filter(|stand| stand.at == *at));
    hers.into_iter().any(|one| theirs.clone().any(|other| one.clashes_with(other)))
}
