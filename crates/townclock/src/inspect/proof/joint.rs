//! A play-through for several NPCs at once, where following each one's past by itself finds none.
//!
//! It tries every way in which they can begin a day together, so it misses nothing but suits only a few.

use std::collections::BTreeMap;

use super::Prover;
use super::sets::{Facts, Set, Sets, Values};
use super::witness::{Lead, Witness};
use crate::state::Rolls;

const MOST_LEADS: usize = 5;

/// One game day of all the leads.
struct Together {
    /// For each lead, which of her days it is.
    days: Vec<usize>,
    set: Set,
    place: u32,
    eve: Option<usize>,
}

impl Prover<'_> {
    pub fn joint_witness(&mut self, leads: &[Lead], within: Set) -> Option<Witness> {
        let sets = &mut self.logic.sets;
        if !(2..=MOST_LEADS).contains(&leads.len()) || sets.is_spent() {
            return None;
        }
        sets.grant(self.budget);
        let opening = leads.iter().fold(Set::ALL, |all, lead| sets.and(all, lead.life.casting.opening));
        let mut frontier = vec![(vec![0; leads.len()], opening, None)];
        let (mut lived, mut seen) = (Vec::<Together>::new(), BTreeMap::new());
        for day in 1..=sets.timeline.last_day() {
            let place = sets.timeline.place_of(day);
            for (dawns, known, eve) in std::mem::take(&mut frontier) {
                for (days, set) in days_together(sets, leads, &dawns, known, place)? {
                    let wanted = sets.and(set, within);
                    if leads.iter().zip(&days).all(|(lead, day)| lead.days.contains(day))
                        && sets.is_on(wanted, place)
                    {
                        lived.push(Together { days, set: wanted, place, eve });
                        return self.retell(leads, &lived);
                    }
                    let next: Vec<usize> =
                        leads.iter().zip(&days).map(|(lead, &day)| lead.life.days[day].to).collect();
                    let tomorrow = sets.morrow(set, place, Facts::Free);
                    let before = seen.entry((place, next.clone())).or_insert(Set::NONE);
                    let news = sets.minus(tomorrow, *before);
                    if !news.is_empty() {
                        *before = sets.or(*before, news);
                        frontier.push((next, news, Some(lived.len())));
                        lived.push(Together { days, set, place, eve });
                    }
                }
            }
            if frontier.is_empty() {
                break;
            }
        }
        None
    }

    /// The play-through that ends with the last of `lived`.
    fn retell(&mut self, leads: &[Lead], lived: &[Together]) -> Option<Witness> {
        let (mut days, mut path, mut like) = (Vec::new(), Vec::new(), Values::new());
        for together in std::iter::successors(lived.last(), |together| lived.get(together.eve?)) {
            let values = self.logic.sets.nearest(together.set, together.place, &like)?.1;
            let rolls = leads
                .iter()
                .zip(&together.days)
                .flat_map(|(lead, &day)| lead.life.days[day].terms.rolls.0.clone());
            like = self.likely_yesterday(&values);
            days.push((values, Rolls(rolls.filter(|(_, outcome)| *outcome != 0).collect())));
            path.push(together.days.clone());
        }
        days.reverse();
        path.reverse();
        Some(Witness { days, lived: self.lived(leads, path.last()?), path })
    }
}

/// The days that the leads can have together after these dawns, and in which cases. None if the work runs out.
fn days_together(
    sets: &mut Sets,
    leads: &[Lead],
    dawns: &[usize],
    known: Set,
    place: u32,
) -> Option<Vec<(Vec<usize>, Set)>> {
    let mut all = vec![(Vec::new(), known)];
    for (lead, &dawn) in leads.iter().zip(dawns) {
        for (chosen, set) in std::mem::take(&mut all) {
            for (index, day) in lead.life.days.iter().enumerate().filter(|(_, day)| day.from == dawn) {
                let both = day.set.within(sets, set).joined(sets);
                if !sets.spend(1) {
                    return None;
                } else if sets.is_on(both, place) {
                    all.push(([&chosen[..], &[index]].concat(), both));
                }
            }
        }
    }
    Some(all)
}
