//! What a condition asks of one value: a constant, a list of constants, or comparisons.

use super::Reader;
use super::conditions::joined;
use crate::author::values::all;
use crate::content::{Comparison, Condition, Kind, Subject, Test, Value, Variable};
use crate::text::{Code, Finding, Json, Member, Name, Span};
use crate::time::{DAY_MINUTES, LAST_DAY};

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

impl Reader<'_> {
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
                Some(Value(Kind::Number(_) | Kind::OutOfRange)) => self.report.value(json),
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
        all(json.members().iter().map(|Member { key, key_span, value }| {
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
        let longest_season =
            calendar.seasons.iter().map(|season| season.days).max().filter(|_| !self.report.doubts("season"));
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

    /// Gives the calendar's own spelling, for any letter case, and for `Monday` where it says `Mon` or the
    /// other way round.
    fn calendar_name<'n>(
        &mut self,
        json: &Json,
        kind: &'static str,
        names: impl Iterator<Item = &'n Name> + Clone,
    ) -> Option<Value> {
        let written =
            json.as_str().or_else(|| self.report.expected(json, &format!("the name of a {kind}")))?;
        let wanted = written.trim().to_lowercase();
        let found = names.clone().find(|name| name.to_lowercase() == wanted).or_else(|| {
            let day = english_weekday(&wanted)?;
            names.clone().find(|name| english_weekday(&name.to_lowercase()) == Some(day))
        });
        let name =
            found.or_else(|| self.report.unknown(json.span, kind, written, names.map(|name| &**name)))?;
        Some(Value(Kind::Text(name.clone())))
    }

    pub(super) fn time_test(&mut self, json: &Json, span: Span) -> Option<Condition> {
        let during = |minute: u32| Condition::Time(minute % DAY_MINUTES, minute % DAY_MINUTES + 1, span);
        if !json.is_object() {
            return self.any_of(json, |reader, json| reader.minute_of_day(json).map(during));
        }
        let bounds = self.comparisons(json)?.into_iter();
        let (mut parts, mut from, mut until) = (Vec::new(), None::<u32>, None::<u32>);
        for (comparison, minute) in
            all(bounds.map(|(comparison, json)| Some((comparison, self.minute_of_day(json)?))))?
        {
            let edge = minute + u32::from(matches!(comparison, Comparison::AtMost | Comparison::Greater));
            match comparison {
                Comparison::Equal => parts.push(during(minute)),
                Comparison::Unequal => parts.push(Condition::Not(during(minute).into())),
                Comparison::AtLeast | Comparison::Greater => from = from.max(Some(edge)),
                Comparison::Less | Comparison::AtMost => {
                    until = Some(until.map_or(edge, |until| until.min(edge)))
                }
            }
        }
        if from.or(until).is_some() {
            let never = "no time of day is within these bounds";
            parts.push(window(from, until, span).or_else(|| self.report.bad_value(json.span, never))?);
        }
        Some(joined(parts, Condition::All))
    }

    /// Minutes after the game day begins. Hours from 24 on may give 1,440 or more.
    fn minute_of_day(&mut self, json: &Json) -> Option<u32> {
        self.report.time(json).map(|time| self.since_day_start(time))
    }
}

/// A test's values, each with whether it is a bound and so need not be one that the subject can hold.
pub(super) fn values_of(test: &Test) -> impl Iterator<Item = (&Value, bool)> {
    let (constants, bounds) = match test {
        Test::OneOf(values) => (&values[..], &[][..]),
        Test::Compare(bounds) => (&[][..], &bounds[..]),
    };
    let bounds = bounds.iter().map(|(comparison, value)| (value, is_ordering(*comparison)));
    constants.iter().map(|value| (value, false)).chain(bounds)
}

fn english_weekday(lower_case: &str) -> Option<usize> {
    let days = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    days.iter().position(|day| lower_case.len() >= 3 && day.starts_with(lower_case))
}

/// The minutes from `from` up to `until`, round the end of the day if need be. Gives nothing if there are none.
fn window(from: Option<u32>, until: Option<u32>, span: Span) -> Option<Condition> {
    if from.zip(until).is_some_and(|(from, until)| until >= from + DAY_MINUTES) {
        return Some(Condition::Time(0, DAY_MINUTES, span));
    }
    let within_day = |minute: u32| if minute > DAY_MINUTES { minute - DAY_MINUTES } else { minute };
    let (from, until) = (within_day(from.unwrap_or(0)), within_day(until.unwrap_or(DAY_MINUTES)));
    let stretches = if from <= until { [(from, until), (0, 0)] } else { [(from, DAY_MINUTES), (0, until)] };
    let parts: Vec<_> = stretches
        .into_iter()
        .filter(|(from, until)| from < until)
        .map(|(from, until)| Condition::Time(from, until, span))
        .collect();
    (!parts.is_empty()).then(|| joined(parts, Condition::Any))
}
