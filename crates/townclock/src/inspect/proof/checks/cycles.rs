//! Story beats that can set each other off without end.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::content::{Beat, BeatId, Condition, Subject};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::logic::{ConditionScope, VarMeaning};
use crate::inspect::proof::cases::sets::{Set, Values};
use crate::inspect::proof::cases::story::{note_beats, with_prerequisites};
use crate::inspect::proof::counterexamples::trace::Counterexample;
use crate::inspect::scenario::{FixedDay, Rolls, turning_minutes};
use crate::state::GameState;
use crate::text::{Code, Example, Finding};
use crate::time::Moment;

impl Prover<'_> {
    /// Returns the groups of repeating beats in which each can bring about each other's condition: the strongly
    /// connected components of that relation.
    pub fn beat_cycles(&self) -> BTreeSet<BTreeSet<BeatId>> {
        let repeating = || (0..).map(BeatId).zip(&self.content.story).filter(|(_, beat)| beat.repeat);
        let mut writers: BTreeMap<_, Vec<BeatId>> = BTreeMap::new();
        for (id, beat) in repeating() {
            beat.set
                .iter()
                .filter_map(|set| self.logic.target(set))
                .for_each(|(var_ref, _)| writers.entry(var_ref).or_default().push(id));
        }
        let causes_of = |beat: &Beat| {
            let mut causes = BTreeSet::new();
            for condition in conditions(beat) {
                note_beats(condition, &mut causes);
                condition.for_each_leaf(&mut |leaf| {
                    if let Condition::Test(subject, ..) = leaf {
                        causes.extend(
                            self.logic
                                .var_ref(subject, None)
                                .and_then(|var_ref| writers.get(&var_ref))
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
        let beat_cycles = behind.iter().map(|(id, found)| {
            found
                .iter()
                .copied()
                .filter(|other| behind.get(other).is_some_and(|theirs| theirs.contains(id)))
                .collect()
        });
        beat_cycles.filter(|cycle: &BTreeSet<BeatId>| !cycle.is_empty()).collect()
    }

    /// Runs the story from a new state, in each case that the cycle's beats can tell apart. Returns whether the
    /// budget sufficed.
    pub fn prove_cycle(&mut self, cycle: &BTreeSet<BeatId>) -> bool {
        self.logic.sets.grant(self.budget);
        let story = &self.content.story;
        if cycle.iter().any(|id| self.content.allowances.covers(Code::StoryCycle, story[id.0 as usize].span))
        {
            return true;
        }
        let (mut cases, mut minutes, mut leaves) = (vec![Set::ALL], BTreeSet::new(), Vec::new());
        for condition in with_prerequisites(self.content, cycle.clone())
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
            let holds = self.logic.leaf(leaf, ConditionScope::default());
            let sets = &mut self.logic.sets;
            sets.spend(cases.len());
            cases = cases.iter().flat_map(|&case| [sets.minus(case, holds), sets.and(case, holds)]).collect();
            cases.retain(|case| !case.is_empty() && !sets.is_spent());
        }
        let fresh = GameState::new(self.content, self.content.seed);
        for (case, &minute) in
            cases.into_iter().flat_map(|case| minutes.iter().map(move |minute| (case, minute)))
        {
            let sets = &mut self.logic.sets;
            let Some((values, day_class)) = sets.first_case(case) else { continue };
            if !sets.spend(story.len() * 10 + fresh.entities.row_count() / 8) {
                break;
            }
            let now = Moment::start_of_day(day_class + 1).plus_minutes(minute.into());
            let names = |message: &String| {
                cycle.iter().any(|id| message.contains(&format!("`{}`", story[id.0 as usize].id)))
            };
            if let Some(message) = self.run_story(GameState { now, ..fresh.clone() }, &values).filter(names) {
                self.report_cycle(cycle, message, case, values, now);
                return true;
            }
        }
        !self.logic.sets.is_spent()
    }

    /// Returns the error's message, if the story does not come to rest.
    fn run_story(&self, mut state: GameState, values: &Values) -> Option<String> {
        let (mut writes, mut rolls) = (Vec::new(), Rolls::default());
        for (&var, &value) in values {
            match self.logic.meaning(var) {
                VarMeaning::Variable(var_ref) => {
                    writes.push((*var_ref, self.logic.choices(var)[value as usize].clone()))
                }
                VarMeaning::Chance(roll) => drop(rolls.0.insert(roll.clone(), value)),
                VarMeaning::Where(test) if value > 0 => {
                    _ = Arc::make_mut(&mut state.holding_where).insert(test.clone())
                }
                VarMeaning::Beat(_) | VarMeaning::Where(_) => {}
            }
        }
        state.scenario = Some(Arc::new(FixedDay::new(rolls)));
        state.settle(self.content, writes).err().map(|cycle| cycle.to_string())
    }

    fn report_cycle(
        &mut self,
        cycle: &BTreeSet<BeatId>,
        message: String,
        case: Set,
        values: Values,
        now: Moment,
    ) {
        let rolls = Rolls::default();
        let json =
            self.setup_json(now.day(), &values, Some(&rolls).filter(|_| self.logic.has_chances), false);
        let days = now.day() as usize;
        let counterexample = Counterexample {
            days: vec![(values, rolls); days],
            path: vec![Vec::new(); days],
            reachable: Set::ALL,
        };
        let message = format!("{message}, {}", self.case_words(case, &counterexample));
        let span = cycle.first().map(|id| self.content.story[id.0 as usize].span).unwrap_or_default();
        let help = "take `repeat` off one of them, or give it `days` so that it waits before it fires again";
        let finding = Finding::new(Code::StoryCycle, span, message).help(help.to_owned());
        self.causes.add(
            finding.at_time(self.content.calendar.format_time(now)),
            Some(Example::new(now.day(), json)),
        );
    }
}

fn conditions(beat: &Beat) -> impl Iterator<Item = &Condition> {
    std::iter::once(&beat.when).chain(&beat.until)
}
