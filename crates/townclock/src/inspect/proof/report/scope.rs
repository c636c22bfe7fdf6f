//! Says when a finding happens: on which days, and under no more conditions than it needs.

use std::collections::BTreeSet;

use crate::inspect::phrases::{counted, listed};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::logic::VarMeaning;
use crate::inspect::proof::cases::sets::{Set, Values, Var};
use crate::inspect::proof::counterexamples::trace::Counterexample;
use crate::inspect::scenario::{BeatStatus, Roll, Rolls};
use crate::state::{EntityIx, VariableRef};
use crate::text::{Example, Finding};
use crate::time::Date;

/// More dates than this are not listed.
const FEW: usize = 6;
/// With more clauses than this, those that state a default are left out.
const FEW_CLAUSES: usize = 3;
/// More clauses than this are counted.
const MOST_CLAUSES: usize = 6;

impl Prover<'_> {
    /// Ends the message with when it happens, and adds the example.
    pub fn with_case(
        &mut self,
        mut finding: Finding,
        npc: EntityIx,
        set: Set,
        counterexample: Option<&Counterexample>,
    ) -> (Finding, Option<Example>) {
        finding.npc = Some(self.logic.entities[npc].id().clone());
        counterexample.inspect(|counterexample| {
            finding.message += &format!(", {}", self.case_words(set, counterexample))
        });
        (finding, counterexample.map(|counterexample| self.example(counterexample)))
    }

    /// Returns the case of `set` with fewest changed values, as an example. It is for a finding that does not depend
    /// on the days before.
    pub fn plainest_example(&self, set: Set) -> Option<Example> {
        let (values, day_class) = self.logic.sets.plainest_case(set)?;
        let (day, rolls) = (day_class + 1, Rolls::default());
        let rolls = Some(&rolls).filter(|_| self.has_dice);
        Some(Example::new(day, self.setup_json(day, &values, rolls, !self.content.story.is_empty())))
    }

    /// Describes the part of `set` that is like the counterexample, as in `on Sun in winter when bridge_out is true`.
    pub fn case_words(&mut self, set: Set, counterexample: &Counterexample) -> String {
        self.scope_words(set, counterexample, &counterexample.today().1)
    }

    /// As [`case_words`](Self::case_words), for a finding that needs only these of the counterexample's rolls.
    pub fn scope_words(&mut self, set: Set, counterexample: &Counterexample, rolls: &Rolls) -> String {
        let values = &counterexample.today().0;
        let (needed, days) = self.with_own_budget(|prover| prover.minimal_cause(set, counterexample));
        let is_chance = |var: &Var| matches!(self.logic.meaning(*var), VarMeaning::Chance(_));
        let (chances, mut needed): (Vec<Var>, Vec<Var>) = needed.into_iter().partition(is_chance);
        if needed.len() > FEW_CLAUSES {
            needed.retain(|var| values.contains_key(var));
        }
        let mut clauses: Vec<String> =
            needed.into_iter().filter_map(|var| self.clause(var, values, "is")).collect();
        if clauses.len() > MOST_CLAUSES {
            let more = clauses.split_off(MOST_CLAUSES - 1).len();
            clauses.push(format!("{more} more values are as in the example"));
        }
        let (strolls, others): (Vec<_>, Vec<_>) =
            rolls.0.keys().partition(|roll| matches!(roll, Roll::Stroll { .. }));
        if !chances.is_empty() || !others.is_empty() {
            let is_jitter =
                chances.is_empty() && others.iter().all(|roll| matches!(roll, Roll::Jitter { .. }));
            clauses.push(if is_jitter { "jitter is at its worst" } else { "the dice fall that way" }.into());
        }
        clauses.extend((!strolls.is_empty()).then(|| "the strolls fall that way".into()));
        let mut words = self.day_words(days, counterexample.day());
        if !clauses.is_empty() {
            words += &format!(" when {}", listed(&clauses, "and"));
        }
        let is_variable =
            |var: &&Var| matches!(self.logic.meaning(**var), VarMeaning::Variable(_) | VarMeaning::Where(_));
        let changed = counterexample.days.iter().rev().find_map(|(before, _)| {
            let vars: BTreeSet<&Var> = before.keys().chain(values.keys()).filter(is_variable).collect();
            let differing = vars.into_iter().filter(|var| before.get(var) != values.get(var));
            Some(differing.filter_map(|&var| self.clause(var, before, "was")).collect::<Vec<_>>())
                .filter(|all| !all.is_empty())
        });
        changed.iter().for_each(|clauses| words += &format!(", after a day when {}", listed(clauses, "and")));
        words
    }

    /// Returns a minimal set of the counterexample's variables that makes the finding happen, and the days on which
    /// it does. It drops variables greedily. An unreachable case is not in `set`, but is no reason to keep one.
    fn minimal_cause(&mut self, set: Set, counterexample: &Counterexample) -> (Vec<Var>, Set) {
        let (values, sets) = (&counterexample.today().0, &self.logic.sets);
        let (vars, days) = (sets.vars_along(set, values), sets.days_with(set, values));
        let mut given: Values =
            vars.iter().map(|&var| (var, values.get(&var).copied().unwrap_or(0))).collect();
        // Defaults go first, and a beat goes after the facts that follow from it.
        let mut order = vars.clone();
        order.sort_by_key(|var| {
            (values.contains_key(var), matches!(self.logic.meaning(*var), VarMeaning::Beat(_)))
        });
        let sets = &mut self.logic.sets;
        let spared = sets.minus(counterexample.reachable, set);
        for var in order {
            let value = given.remove(&var).unwrap_or(0);
            let spared_on = sets.days_given(spared, &given);
            if !sets.and(spared_on, days).is_empty() {
                given.insert(var, value);
            }
        }
        let [happens_on, spared_on] = [set, spared].map(|set| sets.days_given(set, &given));
        let sure_on = sets.minus(happens_on, spared_on);
        if sets.is_spent() {
            return (vars, days);
        }
        (vars.into_iter().filter(|var| given.contains_key(var)).collect(), sure_on)
    }

    fn clause(&self, var: Var, values: &Values, verb: &str) -> Option<String> {
        let value = values.get(&var).map_or(0, |&value| value as usize);
        Some(match self.logic.meaning(var) {
            &VarMeaning::Variable(var_ref) => {
                let (name, value) = (&self.logic.variable(var_ref).name, &self.logic.choices(var)[value]);
                match var_ref {
                    VariableRef::Fact(_) => format!("{name} {verb} {value}"),
                    VariableRef::Field(ix, _) => format!("{}'s {name} {verb} {value}", self.name(ix)),
                }
            }
            VarMeaning::Beat(beat) => {
                let words = match BeatStatus::ALL[value] {
                    BeatStatus::Unfired => "has not fired",
                    BeatStatus::Fires => "fires",
                    BeatStatus::Active => "is active",
                    BeatStatus::Ends => "ends",
                    BeatStatus::Ended => "is over",
                };
                format!("beat `{}` {words}", self.content.story[beat.0 as usize].id)
            }
            VarMeaning::Where(test) => format!("`where {test}` {verb} {}", value > 0),
            VarMeaning::Chance(_) => return None,
        })
    }

    /// The shortest description that fits these days exactly, or else how many they are.
    fn day_words(&self, days: Set, example: u32) -> String {
        let (sets, calendar) = (&self.logic.sets, &self.content.calendar);
        // Day 1 has no night before it, so it need not fit.
        let dates = || {
            (1..sets.timeline.day_classes())
                .map(|day_class| (calendar.date(day_class + 1), sets.is_on(days, day_class)))
        };
        let (mut weekdays, mut seasons, mut numbers) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for (date, _) in dates().filter(|(_, is_in)| *is_in) {
            weekdays.insert(date.weekday);
            seasons.insert(date.season);
            numbers.insert(date.day);
        }
        let fits = |&[by_weekday, by_season, by_number]: &[bool; 3]| {
            let is_named = |date: Date| {
                (!by_weekday || weekdays.contains(date.weekday))
                    && (!by_season || seasons.contains(date.season))
                    && (!by_number || numbers.contains(&date.day))
            };
            !weekdays.is_empty()
                && (!by_number || numbers.len() <= FEW)
                && dates().all(|(date, is_in)| is_named(date) == is_in)
        };
        let (no, yes) = (false, true);
        let kinds =
            [[no, no, no], [yes, no, no], [no, yes, no], [yes, yes, no], [no, no, yes], [no, yes, yes]];
        let in_order = |names: &mut dyn Iterator<Item = &str>, chosen: &BTreeSet<&str>| {
            listed(&names.filter(|name| chosen.contains(name)).collect::<Vec<_>>(), "or")
        };
        let weekday = in_order(&mut calendar.weekdays.iter().map(|name| &**name), &weekdays);
        let season = in_order(&mut calendar.seasons.iter().map(|season| &*season.name), &seasons);
        let number = listed(&Vec::from_iter(&numbers), "or");
        match kinds.into_iter().find(fits) {
            None => self.count_of_days(days, example),
            Some([false, false, false]) => "on any day".into(),
            Some([true, false, _]) => format!("on any {weekday}"),
            Some([true, true, _]) => format!("on any {weekday} in {season}"),
            Some([false, true, false]) => format!("on any day in {season}"),
            Some([false, false, true]) => format!("on day {number} of any season"),
            Some([false, true, true]) => format!("on {season} {number}"),
        }
    }

    fn count_of_days(&self, days: Set, example: u32) -> String {
        let (sets, timeline) = (&self.logic.sets, self.logic.sets.timeline);
        let date = |day: u32| format!("day {day} ({})", self.content.calendar.date(day));
        // The classes from this one on come round for ever.
        let lead_in = timeline.class_of(timeline.day_classes() + 1);
        let (once, recurring): (Vec<u32>, Vec<u32>) =
            sets.classes_of(days).partition(|&class| class < lead_in);
        let (count, round) = (recurring.len() as u32, timeline.day_classes() - lead_in);
        let how_often = match count {
            _ if count == round => "on any day".into(),
            _ if 2 * count > round => format!("on most days ({count} of every {round})"),
            _ => format!("on {} of every {round}", counted(count.into(), "day")),
        };
        let first = once.iter().chain(&recurring).next().map_or(example, |class| class + 1);
        match once[..] {
            [] | [_] if count == 0 => format!("on {}", date(example)),
            [.., last] if count == 0 => {
                format!("on {} days from {} to {}", once.len(), date(first), date(last + 1))
            }
            _ if count == round && once.len() as u32 + first == lead_in + 1 => {
                format!("{how_often} from {} on", date(first))
            }
            _ if count == round => format!("{how_often} after day {lead_in}, and on some before"),
            _ if first <= round => how_often,
            _ => format!("{how_often}, from {} on", date(first)),
        }
    }
}
