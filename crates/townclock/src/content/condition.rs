//! Conditions, and how they are evaluated.

use std::sync::Arc;

use super::{BeatId, FactId, SharedWhereTest, Value, ValueKind};
use crate::digest::stable_hash;
use crate::text::{Name, Span};
use crate::time::Calendar;

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    /// True when empty.
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    /// One of the town's named `conditions`. Validation limits the depth and size that it expands to.
    Named(Name, Arc<Condition>),
    /// Tests a value. It is always false if the subject is a field that the entity lacks.
    Test(Subject, Test, Span),
    /// The NPC has this tag.
    Tag(Name, Span),
    /// The NPC has this id.
    Id(Name, Span),
    /// The time is in this half-open range of minutes after the game day begins.
    Time(u32, u32, Span),
    /// A random roll. `odds` is in millionths. `salt` makes this roll independent of others, and is derived
    /// from ids, so moving it within a file does not change it.
    Chance {
        odds: u32,
        salt: u64,
        span: Span,
    },
}
stable_hash!(enum Condition {
    0 All(parts),
    1 Any(parts),
    2 Not(inner),
    3 Named(name, inner),
    4 Test(subject, test, span),
    5 Tag(tag, span),
    6 Time(from, to, span),
    7 Chance { odds, salt, span },
    8 Id(id, span),
});

/// The value that a [`Test`] reads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    Season,
    Weekday,
    DayOfSeason,
    Year,
    Fact(FactId),
    /// Whether the beat is active.
    BeatActive(BeatId),
    /// Whether the beat has fired.
    BeatFired(BeatId),
    OwnField(Name),
    Field {
        entity: Name,
        field: Name,
    },
    /// Whether someone is at a place, or doing something.
    Where(SharedWhereTest),
}
stable_hash!(enum Subject {
    0 Season,
    1 Weekday,
    2 DayOfSeason,
    3 Year,
    4 Fact(fact),
    5 BeatActive(beat),
    6 BeatFired(beat),
    7 OwnField(field),
    8 Field { entity, field },
    9 Where(test),
});

#[derive(Clone, Debug)]
pub(crate) enum Test {
    OneOf(Vec<Value>),
    /// All must hold.
    Compare(Vec<(Comparison, Value)>),
}
stable_hash!(enum Test { 0 OneOf(allowed), 1 Compare(bounds) });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}
stable_hash!(enum Comparison { 0 Less, 1 AtMost, 2 Equal, 3 Unequal, 4 AtLeast, 5 Greater });

/// The values that a condition can read as it is evaluated.
pub(crate) trait Scope {
    fn value(&self, subject: &Subject) -> Option<Value>;
    fn has_tag(&self, tag: &str) -> bool;
    fn id(&self) -> Option<&Name>;
    fn minute_of_day(&self) -> u32;
    fn is_lucky(&self, odds: u32, salt: u64) -> bool;
}

impl Condition {
    pub fn holds(&self, scope: &impl Scope) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.holds(scope)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(scope)),
            Self::Not(inner) => !inner.holds(scope),
            Self::Named(_, inner) => inner.holds(scope),
            Self::Test(subject, test, _) => scope.value(subject).is_some_and(|value| test.passes(&value)),
            Self::Tag(tag, _) => scope.has_tag(tag),
            Self::Id(id, _) => scope.id() == Some(id),
            Self::Time(from, to, _) => (*from..*to).contains(&scope.minute_of_day()),
            Self::Chance { odds, salt, .. } => scope.is_lucky(*odds, *salt),
        }
    }

    /// Evaluates in three-valued logic. `leaf` returns `None` for an unknown leaf, and the result is `None` if
    /// the known ones do not decide it.
    pub fn settled_by(&self, leaf: &impl Fn(&Self) -> Option<bool>) -> Option<bool> {
        let several = |parts: &[Self], decisive: bool| {
            let mut is_open = false;
            let is_decided = parts.iter().map(|part| part.settled_by(leaf)).any(|answer| {
                is_open |= answer.is_none();
                answer == Some(decisive)
            });
            if is_decided { Some(decisive) } else { (!is_open).then_some(!decisive) }
        };
        match self {
            Self::All(parts) => several(parts, false),
            Self::Any(parts) => several(parts, true),
            Self::Not(inner) => inner.settled_by(leaf).map(|answer| !answer),
            Self::Named(_, inner) => inner.settled_by(leaf),
            _ => leaf(self),
        }
    }

    pub fn has_leaf(&self, is_wanted: impl Fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        self.for_each_leaf(&mut |leaf| is_found |= is_wanted(leaf));
        is_found
    }

    /// Visits every leaf of the condition's tree.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.for_each_leaf(visit)),
            Self::Not(inner) => inner.for_each_leaf(visit),
            Self::Named(_, inner) => inner.for_each_leaf(visit),
            _ => visit(self),
        }
    }
}

impl Subject {
    /// Returns its value on a game day, or `None` if it does not come from the calendar.
    pub fn on_day(&self, calendar: &Calendar, day: i64) -> Option<Value> {
        match self {
            Self::Season => Some(Value(ValueKind::Text(calendar.season_of(day).0.name.clone()))),
            Self::Weekday => Some(Value(ValueKind::Text(calendar.weekday_of(day).clone()))),
            Self::DayOfSeason => Some(i64::from(calendar.season_of(day).1).into()),
            Self::Year => Some(calendar.year_of(day).into()),
            _ => None,
        }
    }
}

impl Test {
    /// The values that it names.
    pub fn constants(&self) -> impl Iterator<Item = &Value> {
        let (allowed, bounds) = match self {
            Self::OneOf(allowed) => (&allowed[..], &[][..]),
            Self::Compare(bounds) => (&[][..], &bounds[..]),
        };
        allowed.iter().chain(bounds.iter().map(|(_, bound)| bound))
    }

    pub fn passes(&self, value: &Value) -> bool {
        match self {
            Self::OneOf(allowed) => allowed.contains(value),
            Self::Compare(bounds) => bounds.iter().all(|(comparison, bound)| comparison.holds(value, bound)),
        }
    }
}

impl Comparison {
    fn holds(self, value: &Value, bound: &Value) -> bool {
        let comparable = std::mem::discriminant(&value.0) == std::mem::discriminant(&bound.0);
        match self {
            Self::Equal => value == bound,
            Self::Unequal => value != bound,
            Self::Less => comparable && value < bound,
            Self::AtMost => comparable && value <= bound,
            Self::AtLeast => comparable && value >= bound,
            Self::Greater => comparable && value > bound,
        }
    }
}
