//! The parts of a condition that keep it from holding.

use super::phrases::listed;
use super::why::Failing;
use crate::content::{Comparison, Condition, Content, Scope, Subject, Test};
use crate::state::ConditionContext;
use crate::text::{Decimal, Locator};

/// `any` within `all` multiplies the alternatives, and nobody reads more than these.
const MOST_ALTERNATIVES: usize = 16;

/// Tests that would together change a condition's result, each with the result that it would need.
type Change<'a> = Vec<(&'a Condition, bool)>;

/// Returns nothing if the condition holds. Otherwise lists each alternative, with every test in it that would have to
/// change.
pub(super) fn failing(condition: &Condition, scope: ConditionContext, locator: &mut Locator) -> Vec<Failing> {
    failing_together(&[(condition, scope)], locator)
}

/// As [`failing`], for conditions that must all hold.
pub(super) fn failing_together(
    conditions: &[(&Condition, ConditionContext)],
    locator: &mut Locator,
) -> Vec<Failing> {
    let each = conditions.iter().map(|&(condition, scope)| {
        let mut described = |change: Change| -> Vec<Failing> {
            change.into_iter().filter_map(|(leaf, wanted)| describe(leaf, scope, wanted, locator)).collect()
        };
        changes(condition, scope, true).into_iter().map(&mut described).collect()
    });
    let numbered = (0..).zip(one_of_each(each));
    numbered
        .flat_map(|(alternative, parts)| parts.into_iter().map(move |part| Failing { alternative, ..part }))
        .collect()
}

/// Lists the changes of which any one would make the condition come out as `wanted`. This is its disjunctive normal
/// form, cut off at [`MOST_ALTERNATIVES`].
fn changes<'a>(condition: &'a Condition, scope: ConditionContext, wanted: bool) -> Vec<Change<'a>> {
    match condition {
        _ if condition.holds(&scope) == wanted => vec![Vec::new()],
        Condition::All(parts) | Condition::Any(parts) => {
            let each = parts.iter().map(|part| changes(part, scope, wanted));
            if matches!(condition, Condition::All(_)) == wanted {
                one_of_each(each)
            } else {
                each.flatten().take(MOST_ALTERNATIVES).collect()
            }
        }
        Condition::Not(inner) => changes(inner, scope, !wanted),
        Condition::Named(_, inner) => changes(inner, scope, wanted),
        leaf => vec![vec![(leaf, wanted)]],
    }
}

/// Returns the Cartesian product, with each combination joined into one list.
fn one_of_each<T: Clone>(choices: impl Iterator<Item = Vec<Vec<T>>>) -> Vec<Vec<T>> {
    choices.fold(vec![Vec::new()], |so_far, choice| {
        let joined = so_far.iter().flat_map(|first| choice.iter().map(|then| [&first[..], then].concat()));
        joined.take(MOST_ALTERNATIVES).collect()
    })
}

fn describe(
    leaf: &Condition,
    scope: ConditionContext,
    wanted: bool,
    locator: &mut Locator,
) -> Option<Failing> {
    let must = if wanted { "must be" } else { "must not be" };
    let ((subject, actual, need), span) = match leaf {
        Condition::Test(subject, test, span) => {
            ((name(subject, scope.content), scope.value(subject), format!("{must} {}", words(test))), span)
        }
        Condition::Tag(tag, span) => {
            ((format!("tag {tag}"), Some((!wanted).into()), format!("must be {wanted}")), span)
        }
        Condition::Id(id, span) => {
            (("id".into(), scope.id().map(|own| (&**own).into()), format!("{must} {id}")), span)
        }
        Condition::Chance { odds, span, .. } => {
            let [actual, need] = if wanted { ["lost", "won"] } else { ["won", "lost"] };
            let subject = format!("today's roll for a chance of {}", Decimal((*odds).into()));
            ((subject, Some(actual.into()), format!("must be {need}")), span)
        }
        Condition::Time(from, to, span) => {
            let calendar = &scope.content.calendar;
            let clock = |minute: u32| calendar.format_time(crate::Moment::START.plus_minutes(minute.into()));
            let now = clock(scope.minute_of_day());
            (
                ("time".into(), Some(now.into()), format!("{must} from {} to {}", clock(*from), clock(*to))),
                span,
            )
        }
        _ => return None,
    };
    let (file, line, _) = locator.position(*span);
    Some(Failing {
        subject,
        actual,
        need,
        alternative: 0,
        file: file.into(),
        line,
        mod_id: locator.mod_of(*span),
    })
}

/// Returns a subject's name as town files write it.
fn name(subject: &Subject, content: &Content) -> String {
    match subject {
        Subject::Season => "season".into(),
        Subject::Weekday => "weekday".into(),
        Subject::DayOfSeason => "day".into(),
        Subject::Year => "year".into(),
        Subject::Fact(fact) => content.facts[fact.0 as usize].name.to_string(),
        Subject::BeatActive(beat) => format!("story {}", content.story[beat.0 as usize].id),
        Subject::BeatFired(beat) => format!("fired {}", content.story[beat.0 as usize].id),
        Subject::Where(test) => format!("where {}", test.text),
        Subject::OwnField(field) => format!("self.{field}"),
        Subject::Field { entity, field } => format!("npc.{entity}.{field}"),
    }
}

fn words(test: &Test) -> String {
    let bound = |comparison| match comparison {
        Comparison::Less => "below ",
        Comparison::AtMost => "at most ",
        Comparison::Equal => "",
        Comparison::Unequal => "other than ",
        Comparison::AtLeast => "at least ",
        Comparison::Greater => "above ",
    };
    match test {
        Test::OneOf(allowed) => listed(allowed, "or"),
        Test::Compare(bounds) => listed(
            &Vec::from_iter(
                bounds.iter().map(|(comparison, value)| format!("{}{value}", bound(*comparison))),
            ),
            "and",
        ),
    }
}
