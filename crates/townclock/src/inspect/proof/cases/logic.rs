//! Conditions as sets of cases, and the variables that cases are made of.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::locks::Lock;
use super::sets::{Set, Sets, Transition, Values, Var};
use super::timeline::Timeline;
use crate::content::{
    BeatId, BeatWrite, Condition, Content, Door, Subject, Test, Value, ValueKind, Variable,
};
use crate::inspect::scenario::{BeatStatus, ClockFacts, RelativeDay, Roll};
use crate::space::UNIT;
use crate::state::{Entities, EntityIx, VariableRef};
use crate::text::Name;

/// What a variable stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VarMeaning {
    /// A fact or a field. Its values index [`Logic::choices`].
    Variable(VariableRef),
    /// Its values index [`BeatStatus::ALL`].
    Beat(BeatId),
    Chance(Roll),
    /// Whether the `where` test of this text holds. The proof takes it for a fact that the game sets.
    Where(Name),
}

/// For whom, and when, a condition is judged.
#[derive(Clone, Copy, Default)]
pub(crate) struct ConditionScope {
    pub who: Option<EntityIx>,
    pub has_own_luck: bool,
    pub minute: u32,
    /// The day whose date and dice count.
    pub day: RelativeDay,
    /// A clock fact has its value for that minute of today. Otherwise it may have any, like other facts.
    pub knows_clock_facts: bool,
}

pub(crate) struct Logic<'a> {
    pub content: &'a Content,
    pub entities: Entities,
    pub sets: Sets,
    /// For each variable, what it stands for and, for a fact or a field, its representative values.
    meanings: Vec<(VarMeaning, Vec<Value>)>,
    vars: FxHashMap<VarMeaning, Var>,
    /// The values that conditions compare with, by the name of a fact (true) or a field (false).
    constants: BTreeMap<(bool, &'a str), BTreeSet<&'a Value>>,
    /// Caches the set of each calendar test, by its digest.
    calendar_tests: FxHashMap<u64, Set>,
    /// Caches the cases in which a lock is open, for those that are the same for every walker.
    pub(super) open_locks: FxHashMap<Lock, Set>,
    pub clock_facts: Arc<ClockFacts>,
    /// What beats write, and with which values.
    pub written: BTreeMap<VariableRef, BTreeSet<&'a Value>>,
    pub has_chances: bool,
    pub has_where_tests: bool,
    /// The facts that doors read. They come last in the diagram's order, so that all NPCs share the nodes that are
    /// about doors.
    door_facts: BTreeSet<VariableRef>,
}

impl<'a> Logic<'a> {
    pub fn new(content: &'a Content, entities: Entities) -> Self {
        let mut leaves = Vec::new();
        conditions(content).for_each(|condition| condition.for_each_leaf(&mut |leaf| leaves.push(leaf)));
        let (timeline, clock_facts) = Timeline::new(content, &leaves).with_clock_facts(content);
        let mut logic = Self {
            content,
            clock_facts: clock_facts.into(),
            entities,
            sets: Sets::new(timeline),
            meanings: Vec::new(),
            vars: FxHashMap::default(),
            constants: BTreeMap::new(),
            calendar_tests: FxHashMap::default(),
            open_locks: FxHashMap::default(),
            written: BTreeMap::new(),
            door_facts: BTreeSet::new(),
            has_where_tests: leaves.iter().any(|leaf| matches!(leaf, Condition::Test(Subject::Where(_), ..))),
            has_chances: leaves.iter().any(|leaf| matches!(leaf, Condition::Chance { .. })),
        };
        for when in gate_conditions(content) {
            when.for_each_leaf(&mut |leaf| {
                if let Condition::Test(Subject::Fact(fact), ..) = leaf {
                    logic.door_facts.insert(VariableRef::Fact(*fact));
                }
            });
        }
        for leaf in leaves {
            let Condition::Test(subject, test, _) = leaf else { continue };
            let name = match subject {
                Subject::Fact(fact) => (true, &*content.facts[fact.0 as usize].name),
                Subject::OwnField(field) | Subject::Field { field, .. } => (false, &**field),
                _ => continue,
            };
            logic.constants.entry(name).or_default().extend(test.constants());
        }
        for assignment in content.story.iter().flat_map(|beat| &beat.set) {
            if let Some((var_ref, value)) = logic.target(assignment) {
                logic.written.entry(var_ref).or_default().insert(value);
            }
        }
        logic
    }

    pub fn meaning(&self, var: Var) -> &VarMeaning {
        &self.meanings[var.0 as usize].0
    }

    pub fn choices(&self, var: Var) -> &[Value] {
        &self.meanings[var.0 as usize].1
    }

    /// How many values it has.
    pub fn size(&self, var: Var) -> usize {
        match self.meaning(var) {
            VarMeaning::Variable(_) => self.choices(var).len(),
            VarMeaning::Beat(_) => BeatStatus::ALL.len(),
            VarMeaning::Chance(_) | VarMeaning::Where(_) => 2,
        }
    }

    pub fn holds(&mut self, condition: &Condition, scope: ConditionScope) -> Set {
        self.fold(condition, true, &mut |logic, leaf, _| logic.leaf(leaf, scope))
    }

    /// Builds a condition's set from those that `leaf` gives for its tests. `leaf` is told whether the test is under
    /// an even number of `not`s.
    pub fn fold(
        &mut self,
        condition: &Condition,
        is_even: bool,
        leaf: &mut impl FnMut(&mut Self, &Condition, bool) -> Set,
    ) -> Set {
        match condition {
            Condition::All(parts) => parts.iter().fold(Set::ALL, |all, part| {
                let part = if all.is_empty() { all } else { self.fold(part, is_even, leaf) };
                self.sets.and(all, part)
            }),
            Condition::Any(parts) => parts.iter().fold(Set::NONE, |any, part| {
                let part = self.fold(part, is_even, leaf);
                self.sets.or(any, part)
            }),
            Condition::Not(inner) => {
                let inner = self.fold(inner, !is_even, leaf);
                self.sets.not(inner)
            }
            Condition::Named(_, inner) => self.fold(inner, is_even, leaf),
            _ => leaf(self, condition, is_even),
        }
    }

    /// Returns the cases in one day class that have these values, whatever their other values are.
    pub fn just(&mut self, values: &Values, day_class: u32) -> Set {
        values.iter().fold(self.sets.days([day_class]), |all, (&var, &value)| {
            let one = self.sets.values(var, (0..self.size(var) as u32).map(|other| other == value));
            self.sets.and(all, one)
        })
    }

    pub fn beat_is(&mut self, beat: BeatId, wanted: impl Fn(BeatStatus) -> bool) -> Set {
        let var = self.var(VarMeaning::Beat(beat));
        self.sets.values(var, BeatStatus::ALL.map(wanted))
    }

    /// As [`beat_is`](Self::beat_is), less the cases in which it is over as soon as it fires.
    pub fn beat_lasts(&mut self, beat: BeatId, wanted: impl Fn(BeatStatus) -> bool) -> Set {
        let (stands_so, end) = (self.beat_is(beat, wanted), self.content.story[beat.0 as usize].steady_end());
        let is_over = end.map_or(Set::NONE, |until| self.holds(until, ConditionScope::default()));
        self.sets.minus(stands_so, is_over)
    }

    pub fn variable_is(&mut self, var_ref: VariableRef, wanted: impl Fn(&Value) -> bool) -> Set {
        let var = self.var(VarMeaning::Variable(var_ref));
        self.sets.values(var, self.meanings[var.0 as usize].1.iter().map(wanted))
    }

    pub fn leaf(&mut self, leaf: &Condition, scope: ConditionScope) -> Set {
        let sure = |holds| if holds { Set::ALL } else { Set::NONE };
        let who = scope.who.map(|ix| &self.entities[ix]);
        match leaf {
            Condition::Tag(tag, _) => sure(who.is_some_and(|who| who.def.tags.contains(tag))),
            Condition::Id(id, _) => sure(who.is_some_and(|who| who.id() == id)),
            Condition::Time(from, to, _) => sure((*from..*to).contains(&scope.minute)),
            &Condition::Chance { odds, .. } if odds == 0 || i64::from(odds) >= UNIT => sure(odds > 0),
            &Condition::Chance { salt, .. } => {
                let roller =
                    who.filter(|_| scope.has_own_luck).map(|who| who.id().clone()).unwrap_or_default();
                let var = self.var(VarMeaning::Chance(Roll::Chance { roller, salt, day: scope.day }));
                self.sets.values(var, [false, true])
            }
            // A night block does not see what the story does at the rollover.
            Condition::Test(subject @ (Subject::BeatActive(beat) | Subject::BeatFired(beat)), test, _)
                if scope.day == RelativeDay::Yesterday =>
            {
                let was_so = |status| match status {
                    BeatStatus::Unfired | BeatStatus::Fires => false,
                    BeatStatus::Active | BeatStatus::Ends => true,
                    BeatStatus::Ended => matches!(subject, Subject::BeatFired(_)),
                };
                self.beat_is(*beat, |status| test.passes(&was_so(status).into()))
            }
            Condition::Test(Subject::BeatActive(beat), test, _) => {
                let active = self.beat_lasts(*beat, BeatStatus::is_active);
                let cases = [(true, active), (false, self.sets.not(active))];
                let passing = cases.into_iter().filter(|(value, _)| test.passes(&(*value).into()));
                self.sets.union(passing.map(|(_, set)| set))
            }
            Condition::Test(Subject::BeatFired(beat), test, _) => {
                self.beat_is(*beat, |status| test.passes(&(status != BeatStatus::Unfired).into()))
            }
            Condition::Test(Subject::Fact(fact), test, _)
                if scope.knows_clock_facts && self.clock_facts.0.contains_key(fact) =>
            {
                let (own, sets) = (&self.clock_facts.0[fact], &mut self.sets);
                *self.calendar_tests.entry(crate::digest::of_value(&(leaf, scope.minute))).or_insert_with(
                    || {
                        let passes = |day_class: &u32| test.passes(own.value(day_class + 1, scope.minute));
                        sets.days((0..sets.timeline.day_classes()).filter(passes))
                    },
                )
            }
            Condition::Test(
                subject @ (Subject::Fact(_) | Subject::OwnField(_) | Subject::Field { .. }),
                test,
                _,
            ) => {
                let var_ref = self.var_ref(subject, scope.who);
                var_ref.map_or(Set::NONE, |var_ref| self.variable_is(var_ref, |value| test.passes(value)))
            }
            Condition::Test(Subject::Where(asked), test, _) => {
                let var = self.var(VarMeaning::Where(asked.text.clone()));
                self.sets.values(var, [false, true].map(|holds| test.passes(&holds.into())))
            }
            Condition::Test(subject, test, _) => self.calendar_test(subject, test, scope.day),
            _ => self.holds(leaf, scope),
        }
    }

    pub fn var_ref(&self, subject: &Subject, who: Option<EntityIx>) -> Option<VariableRef> {
        match subject {
            Subject::Fact(fact) => Some(VariableRef::Fact(*fact)),
            Subject::OwnField(field) => self.field(who?, field),
            Subject::Field { entity, field } => self.field(self.entities.find(entity)?, field),
            _ => None,
        }
    }

    pub fn target<'b>(&self, assignment: &'b BeatWrite) -> Option<(VariableRef, &'b Value)> {
        match assignment {
            BeatWrite::Fact(fact, value) => Some((VariableRef::Fact(*fact), value)),
            BeatWrite::Field { entity, field, value } => {
                Some((self.field(self.entities.find(entity)?, field)?, value))
            }
        }
    }

    pub fn variable(&self, var_ref: VariableRef) -> &Variable {
        match var_ref {
            VariableRef::Fact(fact) => &self.content.facts[fact.0 as usize],
            VariableRef::Field(ix, index) => &self.entities[ix].def.fields[index],
        }
    }

    fn field(&self, ix: EntityIx, name: &str) -> Option<VariableRef> {
        Some(VariableRef::Field(ix, self.entities[ix].def.field_index(name)?))
    }

    fn calendar_test(&mut self, subject: &Subject, test: &Test, day: RelativeDay) -> Set {
        let (calendar, sets) = (&self.content.calendar, &mut self.sets);
        *self.calendar_tests.entry(crate::digest::of_value(&((subject, test), day as i64))).or_insert_with(
            || {
                let passes = |day_class: &u32| {
                    subject
                        .on_day(calendar, i64::from(day_class + 1) + day as i64)
                        .is_some_and(|value| test.passes(&value))
                };
                sets.days((0..sets.timeline.day_classes()).filter(passes))
            },
        )
    }

    pub fn var(&mut self, meaning: VarMeaning) -> Var {
        if let Some(&var) = self.vars.get(&meaning) {
            return var;
        }
        let (transition, choices) = match &meaning {
            &VarMeaning::Variable(var_ref) => {
                let variable = self.variable(var_ref);
                let tested = self.constants.get(&(matches!(var_ref, VariableRef::Fact(_)), &*variable.name));
                let constants = tested.into_iter().chain(self.written.get(&var_ref)).flatten().copied();
                (Transition::MayChange, representatives(variable, constants.collect()))
            }
            VarMeaning::Beat(beat) => (super::story::moves(&self.content.story[beat.0 as usize]), Vec::new()),
            VarMeaning::Where(_) => (Transition::MayChange, Vec::new()),
            VarMeaning::Chance(roll) => {
                let seen_tomorrow =
                    roll.day().a_day_later().map(|day| self.var(VarMeaning::Chance(roll.clone().on(day))));
                (seen_tomorrow.map_or(Transition::RolledAgain, Transition::Becomes), Vec::new())
            }
        };
        let is_for_doors = matches!(&meaning, VarMeaning::Variable(var_ref) if self.door_facts.contains(var_ref) && !self.written.contains_key(var_ref));
        let var = self.sets.new_var(transition, is_for_doors);
        self.meanings.push((meaning.clone(), choices));
        self.vars.insert(meaning, var);
        var
    }
}

pub(crate) fn conditions(content: &Content) -> impl Iterator<Item = &Condition> {
    let own = content.entities.iter().flat_map(|def| &def.npc).flat_map(|npc| npc.schedules.iter());
    let events = content.events.iter().flat_map(|event| event.schedule.when.iter().chain(&event.who));
    let story = content.story.iter().flat_map(|beat| beat.until.iter().chain([&beat.when]));
    let promises = content.promises.iter().flat_map(|promise| promise.conditions());
    own.flat_map(|schedule| &schedule.when)
        .chain(events)
        .chain(story)
        .chain(gate_conditions(content))
        .chain(promises)
}

/// The conditions of doors, of their hours and of walls.
pub(crate) fn gate_conditions(content: &Content) -> impl Iterator<Item = &Condition> {
    content.doors.iter().flat_map(Door::conditions).chain(content.walls.iter().map(|wall| &wall.when))
}

/// Returns a variable's default, and then one value from each equivalence class that tests against `constants` can
/// tell apart.
fn representatives<'v>(variable: &'v Variable, mut constants: BTreeSet<&'v Value>) -> Vec<Value> {
    constants.retain(|value| value.type_name() == variable.default.type_name());
    constants.insert(&variable.default);
    let others: Vec<Value> = match &variable.default.0 {
        _ if !variable.one_of.is_empty() => variable.one_of.clone(),
        ValueKind::Number(_) => {
            let numbers = constants
                .iter()
                .filter_map(|value| if let ValueKind::Number(n) = value.0 { Some(n) } else { None });
            around(&numbers.collect::<Vec<_>>())
                .into_iter()
                .map(|number| Value(ValueKind::Number(number)))
                .collect()
        }
        ValueKind::Text(_) => {
            let names = (1..)
                .map(|count| Value(ValueKind::Text(Name::from(format!("other{}", "_".repeat(count - 1))))));
            let other = names.into_iter().find(|value| !constants.contains(value));
            constants.into_iter().cloned().chain(other).collect()
        }
        _ => vec![false.into(), true.into()],
    };
    let others = others.into_iter().filter(|value| *value != variable.default);
    std::iter::once(variable.default.clone()).chain(others).collect()
}

/// Returns these sorted numbers, and one from each interval around them. If all are whole, the variable is taken for
/// a count, and only whole numbers are added.
fn around(numbers: &[i64]) -> Vec<i64> {
    let is_count = numbers.iter().all(|number| number % UNIT == 0);
    let between =
        numbers.windows(2).map(|pair| if is_count { pair[0] + UNIT } else { pair[0].midpoint(pair[1]) });
    let above = numbers.last().map(|last| last.saturating_add(UNIT));
    let below = numbers.first().map(|first| first.saturating_sub(UNIT));
    let from_lowest: BTreeSet<i64> = numbers.iter().copied().chain(between).chain(above).collect();
    // A value below all the others is the least likely in play, so examples take it last.
    from_lowest.into_iter().chain(below).collect()
}
