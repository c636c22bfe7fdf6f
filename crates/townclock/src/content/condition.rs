//! Conditions, and how they are judged.

use std::sync::Arc;

use super::{BeatId, FactId, Kind, Value};
use crate::text::{Name, Span};
use crate::time::Calendar;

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

    /// The answer, if the parts that `leaf` knows decide it.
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

    /// Whether it reads the tags or the fields of whoever it is asked about.
    pub fn looks_at_walker(&self) -> bool {
        self.has_leaf(|leaf| matches!(leaf, Self::Tag(..) | Self::Test(Subject::OwnField(_), ..)))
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

impl Subject {
    /// Its value on a game day, if it is one of the calendar's.
    pub fn on_day(&self, calendar: &Calendar, day: u32) -> Option<Value> {
        match self {
            Self::Season => Some(Value(Kind::Text(calendar.season_of(day).0.name.clone()))),
            Self::Weekday => Some(Value(Kind::Text(calendar.weekday_of(day).clone()))),
            Self::DayOfSeason => Some(i64::from(calendar.season_of(day).1).into()),
            Self::Year => Some(i64::from(calendar.date(day).year).into()),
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
