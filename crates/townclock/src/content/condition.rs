//! Conditions, and how they are judged.

use std::sync::Arc;

use super::{BeatId, FactId, Value};
use crate::text::{Name, Span};

#[derive(Clone, Debug, Hash)]
pub(crate) enum Condition {
    /// True when empty.
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    /// One of the town's `conditions`. Readers bound the depth and the size when written out.
    Named(Name, Arc<Condition>),
    /// False, whatever the test, if the subject is a field that the entity lacks.
    Test(Subject, Test, Span),
    /// She has this tag.
    Tag(Name, Span),
    /// Minutes after the game day begins, from the first up to but not including the second.
    Time(u32, u32, Span),
    /// `odds` is in millionths. `salt` tells this roll from others, and comes from names, not from
    /// places in files.
    Chance {
        odds: u32,
        salt: u64,
        span: Span,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    Season,
    Weekday,
    DayOfSeason,
    Year,
    Fact(FactId),
    /// True or false.
    BeatActive(BeatId),
    /// True or false.
    BeatFired(BeatId),
    OwnField(Name),
    Field {
        entity: Name,
        field: Name,
    },
}

#[derive(Clone, Debug, Hash)]
pub(crate) enum Test {
    OneOf(Vec<Value>),
    /// All must hold.
    Compare(Vec<(Comparison, Value)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

/// Whatever a condition may ask about.
pub(crate) trait Scope {
    fn value(&self, subject: &Subject) -> Option<Value>;
    fn has_tag(&self, tag: &str) -> bool;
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
            Self::Time(from, to, _) => (*from..*to).contains(&scope.minute_of_day()),
            Self::Chance { odds, salt, .. } => scope.is_lucky(*odds, *salt),
        }
    }

    /// Visits every part that has no parts of its own.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.for_each_leaf(visit)),
            Self::Not(inner) => inner.for_each_leaf(visit),
            Self::Named(_, inner) => inner.for_each_leaf(visit),
            _ => visit(self),
        }
    }
}

impl Test {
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
