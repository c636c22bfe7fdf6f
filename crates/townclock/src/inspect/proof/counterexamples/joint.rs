//! A counterexample for several NPCs at once, for when tracing each one's graph by itself finds none.
//!
//! It is a breadth-first search of the product of their graphs, so it misses nothing but suits only a few NPCs.

use std::collections::BTreeMap;

use super::trace::{Counterexample, Participant};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::{FactChanges, Set, Sets, Values};
use crate::inspect::scenario::Rolls;

const MOST_PARTICIPANTS: usize = 5;

/// One game day of all the participants.
struct JointDay {
    /// Each participant's edge.
    days: Vec<usize>,
    set: Set,
    day_class: u32,
    /// The index of the day before it.
    eve: Option<usize>,
}

impl Prover<'_> {
    pub fn joint_counterexample(
        &mut self,
        participants: &[Participant],
        within: Set,
    ) -> Option<Counterexample> {
        let sets = &mut self.logic.sets;
        if !(2..=MOST_PARTICIPANTS).contains(&participants.len()) || sets.is_spent() {
            return None;
        }
        sets.grant(self.budget);
        let opening = participants
            .iter()
            .fold(Set::ALL, |all, participant| sets.and(all, participant.graph.selections.opening));
        let mut frontier = vec![(vec![0; participants.len()], opening, None)];
        let (mut reachable, mut seen) = (Vec::<JointDay>::new(), BTreeMap::new());
        for day in 1..=sets.timeline.last_day() {
            let day_class = sets.timeline.class_of(day);
            for (dawns, known, eve) in std::mem::take(&mut frontier) {
                for (days, set) in days_together(sets, participants, &dawns, known, day_class)? {
                    let wanted = sets.and(set, within);
                    if participants.iter().zip(&days).all(|(participant, day)| participant.days.contains(day))
                        && sets.is_on(wanted, day_class)
                    {
                        reachable.push(JointDay { days, set: wanted, day_class, eve });
                        return self.trace_joint_days(participants, &reachable);
                    }
                    let next: Vec<usize> = participants
                        .iter()
                        .zip(&days)
                        .map(|(participant, &day)| participant.graph.days[day].to)
                        .collect();
                    let tomorrow = sets.next_day(set, day_class, FactChanges::Free);
                    let before = seen.entry((day_class, next.clone())).or_insert(Set::NONE);
                    let news = sets.minus(tomorrow, *before);
                    if !news.is_empty() {
                        *before = sets.or(*before, news);
                        frontier.push((next, news, Some(reachable.len())));
                        reachable.push(JointDay { days, set, day_class, eve });
                    }
                }
            }
            if frontier.is_empty() {
                break;
            }
        }
        None
    }

    /// Returns the play-through that ends with the last of these days.
    fn trace_joint_days(
        &mut self,
        participants: &[Participant],
        reachable: &[JointDay],
    ) -> Option<Counterexample> {
        let (mut days, mut path, mut like) = (Vec::new(), Vec::new(), Values::new());
        for joint in std::iter::successors(reachable.last(), |joint| reachable.get(joint.eve?)) {
            let values = self.logic.sets.nearest(joint.set, joint.day_class, &like)?.1;
            let rolls = participants
                .iter()
                .zip(&joint.days)
                .flat_map(|(participant, &day)| participant.graph.days[day].config.rolls.0.clone());
            like = self.likely_yesterday(&values);
            days.push((values, Rolls(rolls.filter(|(_, outcome)| *outcome != 0).collect())));
            path.push(joint.days.clone());
        }
        days.reverse();
        path.reverse();
        Some(Counterexample { days, reachable: self.reachable(participants, path.last()?), path })
    }
}

/// Lists the edges that the participants can take together from these nodes, and in which cases. Returns `None` if
/// the budget runs out.
fn days_together(
    sets: &mut Sets,
    participants: &[Participant],
    dawns: &[usize],
    known: Set,
    day_class: u32,
) -> Option<Vec<(Vec<usize>, Set)>> {
    let mut all = vec![(Vec::new(), known)];
    for (participant, &dawn) in participants.iter().zip(dawns) {
        for (chosen, set) in std::mem::take(&mut all) {
            for (index, day) in participant.graph.days.iter().enumerate().filter(|(_, day)| day.from == dawn)
            {
                let both = day.set.within(sets, set).joined(sets);
                if !sets.spend(1) {
                    return None;
                } else if sets.is_on(both, day_class) {
                    all.push(([&chosen[..], &[index]].concat(), both));
                }
            }
        }
    }
    Some(all)
}
