//! Conditions as sets of cases, and the variables that cases are made of.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::sets::{Overnight, Set, Sets, Values, Var};
use super::timeline::Timeline;
use crate::content::{Assignment, BeatId, Condition, Content, Kind, Subject, Test, Value, Variable};
use crate::space::{PortalId, UNIT};
use crate::state::{Entities, EntityIx, Progress, Roll, Slot};
use crate::text::Name;

/// What a variable stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Unknown {
    /// Its values index [`Logic::choices`].
    Slot(Slot),
    /// Its values index [`Progress::ALL`].
    Beat(BeatId),
    Chance(Roll),
}

/// For whom, and when, a condition is judged.
#[derive(Clone, Copy, Default)]
pub(super) struct Asker {
    pub who: Option<EntityIx>,
    pub has_own_luck: bool,
    pub minute: u32,
}

pub(super) struct Logic<'a> {
    pub content: &'a Content,
    pub entities: Entities,
    pub sets: Sets,
    /// By variable: what it is and, for a fact or a field, the values that stand for all the others.
    unknowns: Vec<(Unknown, Vec<Value>)>,
    vars: FxHashMap<Unknown, Var>,
    /// What is tested or set, by the name of a fact (true) or a field (false).
    constants: BTreeMap<(bool, &'a str), BTreeSet<&'a Value>>,
    /// By the digest of the test.
    calendar_tests: FxHashMap<u64, Set>,
    /// Of the doors that do not look at the walker.
    open_doors: FxHashMap<PortalId, Set>,
    /// What beats write, and with which values.
    pub written: BTreeMap<Slot, BTreeSet<&'a Value>>,
    pub has_chances: bool,
    /// Sets ask about these last, so that all NPCs share the parts that are about doors.
    door_facts: BTreeSet<Slot>,
}

impl<'a> Logic<'a> {
    pub fn new(content: &'a Content, entities: Entities) -> Self {
        let mut leaves = Vec::new();
        conditions(content).for_each(|condition| condition.for_each_leaf(&mut |leaf| leaves.push(leaf)));
        let mut logic = Self {
            content,
            entities,
            sets: Sets::new(Timeline::new(content, &leaves)),
            unknowns: Vec::new(),
            vars: FxHashMap::default(),
            constants: BTreeMap::new(),
            calendar_tests: FxHashMap::default(),
            open_doors: FxHashMap::default(),
            written: BTreeMap::new(),
            door_facts: BTreeSet::new(),
            has_chances: leaves.iter().any(|leaf| matches!(leaf, Condition::Chance { .. })),
        };
        for when in content.doors.iter().flat_map(|door| &door.when) {
            when.for_each_leaf(&mut |leaf| {
                if let Condition::Test(Subject::Fact(fact), ..) = leaf {
                    logic.door_facts.insert(Slot::Fact(*fact));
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
            if let Some((slot, value)) = logic.target(assignment) {
                logic.written.entry(slot).or_default().insert(value);
            }
        }
        logic
    }

    pub fn unknown(&self, var: Var) -> &Unknown {
        &self.unknowns[var.0 as usize].0
    }

    pub fn choices(&self, var: Var) -> &[Value] {
        &self.unknowns[var.0 as usize].1
    }

    /// How many values it has.
    pub fn size(&self, var: Var) -> usize {
        match self.unknown(var) {
            Unknown::Slot(_) => self.choices(var).len(),
            Unknown::Beat(_) => Progress::ALL.len(),
            Unknown::Chance(_) => 2,
        }
    }

    pub fn holds(&mut self, condition: &Condition, asker: Asker) -> Set {
        self.fold(condition, true, &mut |logic, leaf, _| logic.leaf(leaf, asker))
    }

    /// Joins the sets of its leaves. `leaf` is told whether it stands under an even number of `not`s.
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

    /// The cases in which a door lets her through.
    pub fn is_open(&mut self, portal: PortalId, npc: EntityIx) -> Set {
        let Some(when) = &self.content.doors[portal.0 as usize].when else { return Set::ALL };
        if let Some(&open) = self.open_doors.get(&portal) {
            return open;
        }
        let mut is_personal = false;
        when.for_each_leaf(&mut |leaf| {
            is_personal |= matches!(leaf, Condition::Tag(..) | Condition::Test(Subject::OwnField(_), ..));
        });
        let open = self.holds(when, Asker { who: Some(npc), ..Asker::default() });
        if !is_personal && !self.sets.is_spent() {
            self.open_doors.insert(portal, open);
        }
        open
    }

    /// The cases at one place that have these values, whatever else they have.
    pub fn just(&mut self, values: &Values, place: u32) -> Set {
        values.iter().fold(self.sets.days([place]), |all, (&var, &value)| {
            let one = self.sets.values(var, (0..self.size(var) as u32).map(|other| other == value));
            self.sets.and(all, one)
        })
    }

    pub fn beat_is(&mut self, beat: BeatId, wanted: impl Fn(Progress) -> bool) -> Set {
        let var = self.var(Unknown::Beat(beat));
        self.sets.values(var, Progress::ALL.map(wanted))
    }

    /// As [`beat_is`](Self::beat_is), less the cases in which it is over as soon as it fires.
    pub fn beat_lasts(&mut self, beat: BeatId, wanted: impl Fn(Progress) -> bool) -> Set {
        let (stands_so, end) = (self.beat_is(beat, wanted), self.content.story[beat.0 as usize].steady_end());
        let is_over = end.map_or(Set::NONE, |until| self.holds(until, Asker::default()));
        self.sets.minus(stands_so, is_over)
    }

    pub fn slot_is(&mut self, slot: Slot, wanted: impl Fn(&Value) -> bool) -> Set {
        let var = self.var(Unknown::Slot(slot));
        self.sets.values(var, self.unknowns[var.0 as usize].1.iter().map(wanted))
    }

    pub fn leaf(&mut self, leaf: &Condition, asker: Asker) -> Set {
        let sure = |holds| if holds { Set::ALL } else { Set::NONE };
        let who = asker.who.map(|ix| &self.entities[ix]);
        match leaf {
            Condition::Tag(tag, _) => sure(who.is_some_and(|who| who.def.tags.contains(tag))),
            Condition::Time(from, to, _) => sure((*from..*to).contains(&asker.minute)),
            &Condition::Chance { odds, .. } if odds == 0 || i64::from(odds) >= UNIT => sure(odds > 0),
            &Condition::Chance { salt, .. } => {
                let roller =
                    who.filter(|_| asker.has_own_luck).map(|who| who.id().clone()).unwrap_or_default();
                let var = self.var(Unknown::Chance(Roll::Chance { roller, salt }));
                self.sets.values(var, [false, true])
            }
            Condition::Test(Subject::BeatActive(beat), test, _) => {
                let active = self.beat_lasts(*beat, Progress::is_active);
                let cases = [(true, active), (false, self.sets.not(active))];
                let passing = cases.into_iter().filter(|(value, _)| test.passes(&(*value).into()));
                self.sets.union(passing.map(|(_, set)| set))
            }
            Condition::Test(Subject::BeatFired(beat), test, _) => {
                self.beat_is(*beat, |progress| test.passes(&(progress != Progress::Unfired).into()))
            }
            Condition::Test(
                subject @ (Subject::Fact(_) | Subject::OwnField(_) | Subject::Field { .. }),
                test,
                _,
            ) => {
                let slot = self.slot(subject, asker.who);
                slot.map_or(Set::NONE, |slot| self.slot_is(slot, |value| test.passes(value)))
            }
            Condition::Test(subject, test, _) => self.calendar_test(subject, test),
            _ => self.holds(leaf, asker),
        }
    }

    pub fn slot(&self, subject: &Subject, who: Option<EntityIx>) -> Option<Slot> {
        match subject {
            Subject::Fact(fact) => Some(Slot::Fact(*fact)),
            Subject::OwnField(field) => self.field(who?, field),
            Subject::Field { entity, field } => self.field(self.entities.find(entity)?, field),
            _ => None,
        }
    }

    pub fn target<'b>(&self, assignment: &'b Assignment) -> Option<(Slot, &'b Value)> {
        match assignment {
            Assignment::Fact(fact, value) => Some((Slot::Fact(*fact), value)),
            Assignment::Field { entity, field, value } => {
                Some((self.field(self.entities.find(entity)?, field)?, value))
            }
        }
    }

    pub fn variable(&self, slot: Slot) -> &Variable {
        match slot {
            Slot::Fact(fact) => &self.content.facts[fact.0 as usize],
            Slot::Field(ix, index) => &self.entities[ix].def.fields[index],
        }
    }

    fn field(&self, ix: EntityIx, name: &str) -> Option<Slot> {
        Some(Slot::Field(ix, self.entities[ix].def.field_index(name)?))
    }

    fn calendar_test(&mut self, subject: &Subject, test: &Test) -> Set {
        let (calendar, sets) = (&self.content.calendar, &mut self.sets);
        *self.calendar_tests.entry(crate::digest::of_value(&(subject, test))).or_insert_with(|| {
            let passes =
                |place: &u32| subject.on_day(calendar, place + 1).is_some_and(|value| test.passes(&value));
            sets.days((0..sets.timeline.places()).filter(passes))
        })
    }

    fn var(&mut self, unknown: Unknown) -> Var {
        if let Some(&var) = self.vars.get(&unknown) {
            return var;
        }
        let (overnight, choices) = match unknown {
            Unknown::Slot(slot) => {
                let variable = self.variable(slot);
                let tested = self.constants.get(&(matches!(slot, Slot::Fact(_)), &*variable.name));
                let constants = tested.into_iter().chain(self.written.get(&slot)).flatten().copied();
                (Overnight::MayChange, stand_ins(variable, constants.collect()))
            }
            Unknown::Beat(beat) => (super::story::moves(&self.content.story[beat.0 as usize]), Vec::new()),
            Unknown::Chance(_) => (Overnight::RolledAgain, Vec::new()),
        };
        let is_for_doors = matches!(&unknown, Unknown::Slot(slot) if self.door_facts.contains(slot) && !self.written.contains_key(slot));
        let var = self.sets.new_var(overnight, is_for_doors);
        self.unknowns.push((unknown.clone(), choices));
        self.vars.insert(unknown, var);
        var
    }
}

pub(super) fn conditions(content: &Content) -> impl Iterator<Item = &Condition> {
    let own = content.entities.iter().flat_map(|def| &def.npc).flat_map(|npc| &npc.schedules);
    let events = content.events.iter().flat_map(|event| event.schedule.when.iter().chain(&event.who));
    let story = content.story.iter().flat_map(|beat| beat.until.iter().chain([&beat.when]));
    let doors = content.doors.iter().flat_map(|door| &door.when);
    own.flat_map(|schedule| &schedule.when).chain(events).chain(story).chain(doors)
}

/// Its default, and then a value from every class that tests against `constants` can tell apart.
fn stand_ins<'v>(variable: &'v Variable, mut constants: BTreeSet<&'v Value>) -> Vec<Value> {
    constants.retain(|value| value.type_name() == variable.default.type_name());
    constants.insert(&variable.default);
    let others: Vec<Value> = match &variable.default.0 {
        _ if !variable.one_of.is_empty() => variable.one_of.clone(),
        Kind::Number(_) => {
            let numbers = constants
                .iter()
                .filter_map(|value| if let Kind::Number(n) = value.0 { Some(n) } else { None });
            around(&numbers.collect::<Vec<_>>())
                .into_iter()
                .map(|number| Value(Kind::Number(number)))
                .collect()
        }
        Kind::Text(_) => {
            let names =
                (1..).map(|count| Value(Kind::Text(Name::from(format!("other{}", "_".repeat(count - 1))))));
            let other = names.into_iter().find(|value| !constants.contains(value));
            constants.into_iter().cloned().chain(other).collect()
        }
        _ => vec![false.into(), true.into()],
    };
    let others = others.into_iter().filter(|value| *value != variable.default);
    std::iter::once(variable.default.clone()).chain(others).collect()
}

/// Sorted numbers, and one in each interval that they leave. Where all are whole, it is a count.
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
