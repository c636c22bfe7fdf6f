//! What a condition asks of one value: a constant, a list of constants, or comparisons.

use super::reader::ContentReader;
use crate::author::formats::spelling::find_calendar_name;
use crate::author::values::all;
use crate::content::{Comparison, Condition, Subject, Test, Value, ValueKind, Variable};
use crate::text::{Code, Finding, Json, Member, Name, Span};
use crate::time::{ClockTime, DAY_MINUTES, LAST_DAY, MINUTE};

const COMPARISONS: [(&str, Comparison); 6] = [
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    (">=", Comparison::AtLeast),
    (">", Comparison::Greater),
];

fn is_ordering(comparison: Comparison) -> bool {
    !matches!(comparison, Comparison::Equal | Comparison::Unequal)
}

impl ContentReader<'_> {
    /// `constant` reads a value that the subject may equal. Bounds are any numbers.
    pub(super) fn test(
        &mut self,
        json: &Json,
        constant: impl Fn(&mut Self, &Json) -> Option<Value>,
    ) -> Option<Test> {
        if !json.is_object() {
            return all(self.alternatives(json)?.iter().map(|item| constant(self, item))).map(Test::OneOf);
        }
        let bounds = self.comparisons(json)?.into_iter().map(|(comparison, json)| {
            let value = match json.to_value() {
                _ if !is_ordering(comparison) => constant(self, json),
                Some(Value(ValueKind::Number(_) | ValueKind::OutOfRange)) => self.report.value(json),
                _ => self.report.bad_value(
                    json.span,
                    format!("only numbers have an order, and this is {}", json.describe()),
                ),
            };
            Some((comparison, value?))
        });
        all(bounds).map(Test::Compare)
    }

    fn comparisons<'j>(&mut self, json: &'j Json) -> Option<Vec<(Comparison, &'j Json)>> {
        if json.members().is_empty() {
            return self
                .report
                .bad_value(json.span, "this compares nothing; write comparisons such as {\">=\": 2}");
        }
        all(json.sorted_members().into_iter().map(|Member { key, key_span, value }| {
            let sign = Json::from(if &**key == "=" { "==" } else { key }).at(*key_span);
            Some((self.report.choice(&sign, &COMPARISONS)?, value))
        }))
    }

    /// Checks a test against what a fact or a field may hold.
    pub(super) fn check_test(&mut self, variable: &Variable, test: &Test, span: Span) {
        let any_of_its_type = Variable {
            one_of: Vec::new(),
            name: variable.name.clone(),
            default: variable.default.clone(),
            saved: true,
        };
        for (value, is_bound) in values_of(test) {
            self.report.check_value(if is_bound { &any_of_its_type } else { variable }, value, span);
        }
    }

    pub fn calendar_test(&mut self, subject: Subject, json: &Json, span: Span) -> Option<Condition> {
        let calendar = &self.town.calendar;
        let longest_season = calendar
            .seasons
            .iter()
            .map(|season| season.days)
            .max()
            .filter(|_| !self.report.is_incomplete("season"));
        let test = self.test(json, |reader, json| match subject {
            Subject::Season => {
                reader.calendar_name(json, "season", calendar.seasons.iter().map(|season| &season.name))
            }
            Subject::Weekday => reader.calendar_name(json, "weekday", calendar.weekdays.iter()),
            _ => {
                let last = longest_season.filter(|_| subject == Subject::DayOfSeason).unwrap_or(LAST_DAY);
                reader.report.whole(json, 1..=last).map(|number| i64::from(number).into())
            }
        })?;
        if matches!(subject, Subject::Season | Subject::Weekday)
            && values_of(&test).any(|(_, is_bound)| is_bound)
        {
            let finding =
                Finding::new(Code::BadValue, json.span, "seasons and weekdays are names, and have no order");
            return self.report.fail(finding.help("list the ones that you mean".to_owned()));
        }
        Some(Condition::Test(subject, test, span))
    }

    fn calendar_name<'n>(
        &mut self,
        json: &Json,
        kind: &'static str,
        names: impl Iterator<Item = &'n Name> + Clone,
    ) -> Option<Value> {
        let written =
            json.as_str().or_else(|| self.report.expected(json, &format!("the name of a {kind}")))?;
        let found = find_calendar_name(written, names.clone());
        let name =
            found.or_else(|| self.report.unknown(json.span, kind, written, names.map(|name| &**name)))?;
        Some(Value(ValueKind::Text(name.clone())))
    }

    pub(super) fn time_test(&mut self, json: &Json, span: Span) -> Option<Condition> {
        if !json.is_object() {
            return self
                .any_of(json, |reader, json| reader.report.time(json).map(|time| reader.during(time, span)));
        }
        let bounds = self.comparisons(json)?.into_iter();
        let bounds = all(bounds.map(|(comparison, json)| Some((comparison, self.report.time(json)?))))?;
        let (mut parts, mut from, mut until) = (Vec::new(), None, None);
        for (comparison, time) in bounds {
            let is_after = matches!(comparison, Comparison::AtMost | Comparison::Greater);
            let edge = TimeBound { time, past: is_after.into() };
            let earlier = match comparison {
                Comparison::AtLeast | Comparison::Greater => from.replace(edge),
                Comparison::Less | Comparison::AtMost => until.replace(edge),
                Comparison::Equal | Comparison::Unequal => {
                    let during = self.during(time, span);
                    parts.push(if comparison == Comparison::Equal {
                        during
                    } else {
                        Condition::Not(during.into())
                    });
                    None
                }
            };
            if earlier.is_some() {
                return self
                    .report
                    .bad_value(json.span, "a time has one lower bound and one upper bound at most");
            }
        }
        if from.or(until).is_some() {
            let never = "no time of day is within these bounds";
            parts.push(self.window(from, until, span).or_else(|| self.report.bad_value(json.span, never))?);
        }
        Some(joined(parts, Condition::All))
    }

    fn during(&self, time: ClockTime, span: Span) -> Condition {
        let minute = self.since_day_start(time) % DAY_MINUTES;
        Condition::Time(minute, minute + 1, span)
    }

    /// Makes a time condition of its bounds. A missing bound is that end of the game day. With both, the
    /// range may wrap round, as a block does.
    fn window(&self, from: Option<TimeBound>, until: Option<TimeBound>, span: Span) -> Option<Condition> {
        let start = from.map_or(0, |from| self.since_day_start(from.time) % DAY_MINUTES + from.past);
        let end = match (from, until) {
            (_, None) => DAY_MINUTES,
            (None, Some(until)) => (self.since_day_start(until.time) + until.past).min(DAY_MINUTES),
            (Some(from), Some(until)) => {
                let (apart, day) = ((until.time.0 - from.time.0) / MINUTE, i64::from(DAY_MINUTES));
                let apart = if apart < 0 { apart.rem_euclid(day) } else { apart } as u32;
                start + (apart + until.past).saturating_sub(from.past).min(DAY_MINUTES)
            }
        };
        let ranges = [(start, end.min(DAY_MINUTES)), (0, end.saturating_sub(DAY_MINUTES))];
        let ranges = ranges.into_iter().filter(|(from, until)| from < until);
        let parts: Vec<_> = ranges.map(|(from, until)| Condition::Time(from, until, span)).collect();
        (!parts.is_empty()).then(|| joined(parts, Condition::Any))
    }
}

/// One end of a range of times. `past` is 1 if the end lies a minute after `time`, and otherwise 0.
#[derive(Clone, Copy)]
struct TimeBound {
    time: ClockTime,
    past: u32,
}

/// Lists a test's values, each with whether it is a bound. A bound need not be a value that the subject can
/// hold.
pub(super) fn values_of(test: &Test) -> impl Iterator<Item = (&Value, bool)> {
    let (constants, bounds) = match test {
        Test::OneOf(values) => (&values[..], &[][..]),
        Test::Compare(bounds) => (&[][..], &bounds[..]),
    };
    let bounds = bounds.iter().map(|(comparison, value)| (value, is_ordering(*comparison)));
    constants.iter().map(|value| (value, false)).chain(bounds)
}

/// Joins conditions with `join`. A single condition is returned as it is.
pub(super) fn joined(parts: Vec<Condition>, join: fn(Vec<Condition>) -> Condition) -> Condition {
    <[Condition; 1]>::try_from(parts).map_or_else(join, |[only]| only)
}

pub(super) fn is_true(subject: Subject, span: Span) -> Condition {
    Condition::Test(subject, Test::OneOf(vec![crate::Value(ValueKind::Bool(true))]), span)
}
