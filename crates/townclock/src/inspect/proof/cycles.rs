//! Story beats that can set each other off without end.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Prover;
use super::logic::{Asker, Unknown};
use super::sets::{Set, Values};
use super::story::{note_beats, with_forerunners};
use super::witness::Witness;
use crate::content::{Beat, BeatId, Condition, Subject};
use crate::state::{Rolls, State, turning_minutes};
use crate::text::{Code, Example, Finding};
use crate::time::Moment;

impl Prover<'_> {
    /// Groups of repeating beats in which each can bring about each other's condition.
    pub fn circles(&self) -> BTreeSet<BTreeSet<BeatId>> {
        let repeating = || (0..).map(BeatId).zip(&self.content.story).filter(|(_, beat)| beat.repeat);
        let mut writers: BTreeMap<_, Vec<BeatId>> = BTreeMap::new();
        for (id, beat) in repeating() {
            beat.set
                .iter()
                .filter_map(|set| self.logic.target(set))
                .for_each(|(slot, _)| writers.entry(slot).or_default().push(id));
        }
        let causes_of = |beat: &Beat| {
            let mut causes = BTreeSet::new();
            for condition in conditions(beat) {
                note_beats(condition, &mut causes);
                condition.for_each_leaf(&mut |leaf| {
                    if let Condition::Test(subject, ..) = leaf {
                        causes.extend(
                            self.logic
                                .slot(subject, None)
                                .and_then(|slot| writers.get(&slot))
                                .into_iter()
                                .flatten(),
                        );
                    }
                });
            }
            causes
        };
        let causes: BTreeMap<BeatId, BTreeSet<BeatId>> =
            repeating().map(|(id, beat)| (id, causes_of(beat))).collect();
        let all_causes = |id: BeatId| {
            let (mut found, mut unread) = (BTreeSet::new(), vec![id]);
            while let Some(next) = unread.pop() {
                unread.extend(causes.get(&next).into_iter().flatten().filter(|&&cause| found.insert(cause)));
            }
            (id, found)
        };
        let behind: BTreeMap<BeatId, BTreeSet<BeatId>> = causes.keys().copied().map(all_causes).collect();
        let circles = behind.iter().map(|(id, found)| {
            found
                .iter()
                .copied()
                .filter(|other| behind.get(other).is_some_and(|theirs| theirs.contains(id)))
                .collect()
        });
        circles.filter(|circle: &BTreeSet<BeatId>| !circle.is_empty()).collect()
    }

    /// Runs the story from rest in each case that a circle's beats can tell apart. Returns whether the work sufficed.
    pub fn prove_circle(&mut self, circle: &BTreeSet<BeatId>) -> bool {
        self.logic.sets.grant(self.budget);
        let story = &self.content.story;
        let (mut cases, mut minutes, mut leaves) = (vec![Set::ALL], BTreeSet::new(), Vec::new());
        for condition in with_forerunners(self.content, circle.clone())
            .iter()
            .flat_map(|id| conditions(&story[id.0 as usize]))
        {
            minutes.extend(turning_minutes(condition));
            condition.for_each_leaf(&mut |leaf| leaves.push(leaf));
        }
        leaves.retain(|leaf| {
            !matches!(leaf, Condition::Test(Subject::BeatActive(_) | Subject::BeatFired(_), ..))
        });
        for leaf in leaves {
            let holds = self.logic.leaf(leaf, Asker::default());
            let sets = &mut self.logic.sets;
            sets.spend(cases.len());
            cases = cases.iter().flat_map(|&case| [sets.minus(case, holds), sets.and(case, holds)]).collect();
            cases.retain(|case| !case.is_empty() && !sets.is_spent());
        }
        let fresh = State::new(self.content, self.content.seed);
        for (case, &minute) in
            cases.into_iter().flat_map(|case| minutes.iter().map(move |minute| (case, minute)))
        {
            let sets = &mut self.logic.sets;
            let Some(place) = sets.places_of(case).next() else { continue };
            let Some((_, values)) = sets.nearest(case, place, &Values::new()) else { continue };
            if !sets.spend(story.len() * 10 + fresh.entities.row_count() / 8) {
                break;
            }
            let now = Moment::start_of_day(place + 1).plus_minutes(minute.into());
            let names = |message: &String| {
                circle.iter().any(|id| message.contains(&format!("`{}`", story[id.0 as usize].id)))
            };
            if let Some(message) = self.run_story(State { now, ..fresh.clone() }, &values).filter(names) {
                self.report_cycle(circle, message, case, values, now);
                return true;
            }
        }
        !self.logic.sets.is_spent()
    }

    /// The complaint, if it does not come to rest.
    fn run_story(&self, mut state: State, values: &Values) -> Option<String> {
        let (mut writes, mut rolls) = (Vec::new(), Rolls::default());
        for (&var, &value) in values {
            match self.logic.unknown(var) {
                Unknown::Slot(slot) => writes.push((*slot, self.logic.choices(var)[value as usize].clone())),
                Unknown::Chance(roll) => drop(rolls.0.insert(roll.clone(), value)),
                Unknown::Beat(_) => {}
            }
        }
        state.rolls = Some(Arc::new(rolls));
        state.settle(self.content, writes).err().map(|cycle| cycle.to_string())
    }

    fn report_cycle(
        &mut self,
        circle: &BTreeSet<BeatId>,
        message: String,
        case: Set,
        values: Values,
        now: Moment,
    ) {
        let rolls = Rolls::default();
        let json = self.act_json(now.day(), &values, Some(&rolls).filter(|_| self.logic.has_chances), false);
        let days = now.day() as usize;
        let witness =
            Witness { days: vec![(values, rolls); days], path: vec![Vec::new(); days], lived: Set::ALL };
        let message = format!("{message}, {}", self.case_words(case, &witness));
        let span = circle.first().map(|id| self.content.story[id.0 as usize].span).unwrap_or_default();
        let help = "take `repeat` off one of them, or give it `days` so that it waits before it fires again";
        let finding = Finding::new(Code::StoryCycle, span, message).help(help.to_owned());
        self.causes.add(finding, Some(Example::new(now.day(), json)));
    }
}

fn conditions(beat: &Beat) -> impl Iterator<Item = &Condition> {
    std::iter::once(&beat.when).chain(&beat.until)
}
