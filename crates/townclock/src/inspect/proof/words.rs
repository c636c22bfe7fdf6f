//! Cases, places and times in a designer's words.

use std::collections::BTreeSet;

use super::Prover;
use super::logic::Unknown;
use super::outcome::Time;
use super::sets::{Set, Values, Var};
use super::witness::Witness;
use crate::inspect::phrases::listed;
use crate::state::{EntityIx, Progress, Roll, Slot};
use crate::time::{DAY, Date, MINUTE, Moment};

/// More dates than this are not listed.
const FEW: usize = 6;
/// With more clauses than this, those that state a default are left out.
const FEW_CLAUSES: usize = 3;

impl Prover<'_> {
    pub fn name(&self, npc: EntityIx) -> &str {
        let def = &self.logic.entities[npc].def;
        def.name.as_ref().unwrap_or(&def.id)
    }

    pub fn clock(&self, time: Time) -> String {
        self.content.calendar.format_time(Moment(time.rem_euclid(DAY) / MINUTE * MINUTE))
    }

    /// Such as `on Sun in winter when bridge_out is true`: the part of `set` that is like the witness.
    pub fn case_words(&self, set: Set, witness: &Witness) -> String {
        let (values, rolls) = witness.today();
        let (sets, place) = (&self.logic.sets, self.logic.sets.timeline.place_of(witness.day()));
        let matters = |&var: &Var| {
            (0..self.logic.size(var) as u32).any(|other| {
                let changed =
                    values.iter().map(|(&var, &value)| (var, value)).chain([(var, other)]).collect();
                !sets.is_on(sets.days_with(set, &changed), place)
            })
        };
        let is_chance = |var: &Var| matches!(self.logic.unknown(*var), Unknown::Chance(_));
        let (chances, mut needed): (Vec<Var>, Vec<Var>) =
            sets.vars_along(set, values).into_iter().filter(matters).partition(is_chance);
        if needed.len() > FEW_CLAUSES {
            needed.retain(|var| values.contains_key(var));
        }
        let mut clauses: Vec<String> =
            needed.into_iter().filter_map(|var| self.clause(var, values, "is")).collect();
        if !chances.is_empty() || !rolls.0.is_empty() {
            let is_jitter =
                chances.is_empty() && rolls.0.keys().all(|roll| matches!(roll, Roll::Jitter { .. }));
            clauses.push(if is_jitter { "jitter is at its worst" } else { "the dice fall that way" }.into());
        }
        let mut words = self.day_words(sets.days_with(set, values), witness.day());
        if !clauses.is_empty() {
            words += &format!(" when {}", listed(&clauses, "and"));
        }
        let is_slot = |var: &&Var| matches!(self.logic.unknown(**var), Unknown::Slot(_));
        let changed = witness.days.iter().rev().find_map(|(before, _)| {
            let vars: BTreeSet<&Var> = before.keys().chain(values.keys()).filter(is_slot).collect();
            let differing = vars.into_iter().filter(|var| before.get(var) != values.get(var));
            Some(differing.filter_map(|&var| self.clause(var, before, "was")).collect::<Vec<_>>())
                .filter(|all| !all.is_empty())
        });
        changed.iter().for_each(|clauses| words += &format!(", after a day when {}", listed(clauses, "and")));
        words
    }

    fn clause(&self, var: Var, values: &Values, verb: &str) -> Option<String> {
        let value = values.get(&var).map_or(0, |&value| value as usize);
        Some(match self.logic.unknown(var) {
            &Unknown::Slot(slot) => {
                let (name, value) = (&self.logic.variable(slot).name, &self.logic.choices(var)[value]);
                match slot {
                    Slot::Fact(_) => format!("{name} {verb} {value}"),
                    Slot::Field(ix, _) => format!("{}'s {name} {verb} {value}", self.name(ix)),
                }
            }
            Unknown::Beat(beat) => {
                let words = match Progress::ALL[value] {
                    Progress::Unfired => "has not fired",
                    Progress::Fires => "fires",
                    Progress::Active => "is active",
                    Progress::Ends => "ends",
                    Progress::Ended => "is over",
                };
                format!("beat `{}` {words}", self.content.story[beat.0 as usize].id)
            }
            Unknown::Chance(_) => return None,
        })
    }

    /// The shortest description that fits these days exactly, or else the date of one.
    fn day_words(&self, days: Set, example: u32) -> String {
        let (sets, calendar) = (&self.logic.sets, &self.content.calendar);
        // Day 1 has no night before it, so it need not fit.
        let dates =
            || (1..sets.timeline.places()).map(|place| (calendar.date(place + 1), sets.is_on(days, place)));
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
            None => format!("on day {example} ({})", calendar.date(example)),
            Some([false, false, false]) => "on any day".into(),
            Some([true, false, _]) => format!("on any {weekday}"),
            Some([true, true, _]) => format!("on any {weekday} in {season}"),
            Some([false, true, false]) => format!("on any day in {season}"),
            Some([false, false, true]) => format!("on day {number} of any season"),
            Some([false, true, true]) => format!("on {season} {number}"),
        }
    }
}
