//! The parts of a condition that keep it from holding.

use super::phrases::listed;
use super::why::Failing;
use crate::content::{Comparison, Condition, Content, Scope, Subject, Test};
use crate::state::Situation;
use crate::text::{Decimal, Locator};

/// Nothing if it holds. Of an `all`, every part that fails, since each would have to change.
pub(super) fn failing(condition: &Condition, situation: Situation, locator: &mut Locator) -> Vec<Failing> {
    let mut leaves = Vec::new();
    blame(condition, situation, true, &mut leaves);
    leaves.into_iter().filter_map(|(leaf, wanted)| describe(leaf, situation, wanted, locator)).collect()
}

fn blame<'a>(
    condition: &'a Condition,
    situation: Situation,
    wanted: bool,
    leaves: &mut Vec<(&'a Condition, bool)>,
) {
    match condition {
        _ if condition.holds(&situation) == wanted => {}
        Condition::All(parts) | Condition::Any(parts) => {
            parts.iter().for_each(|part| blame(part, situation, wanted, leaves))
        }
        Condition::Not(inner) => blame(inner, situation, !wanted, leaves),
        Condition::Named(_, inner) => blame(inner, situation, wanted, leaves),
        leaf => leaves.push((leaf, wanted)),
    }
}

fn describe(leaf: &Condition, situation: Situation, wanted: bool, locator: &mut Locator) -> Option<Failing> {
    let must = if wanted { "must be" } else { "must not be" };
    let yes_or_no = |subject: String| (subject, Some((!wanted).into()), format!("must be {wanted}"));
    let ((subject, actual, need), span) = match leaf {
        Condition::Test(subject, test, span) => (
            (name(subject, situation.content), situation.value(subject), format!("{must} {}", words(test))),
            span,
        ),
        Condition::Tag(tag, span) => (yes_or_no(format!("tag {tag}")), span),
        Condition::Chance { odds, span, .. } => {
            (yes_or_no(format!("today's chance of {}", Decimal((*odds).into()))), span)
        }
        Condition::Time(from, to, span) => {
            let calendar = &situation.content.calendar;
            let clock = |minute: u32| calendar.format_time(crate::Moment::START.plus_minutes(minute.into()));
            let now = clock(situation.minute_of_day());
            (
                ("time".into(), Some(now.into()), format!("{must} from {} to {}", clock(*from), clock(*to))),
                span,
            )
        }
        _ => return None,
    };
    let (file, line, _) = locator.position(*span);
    Some(Failing { subject, actual, need, file: file.into(), line })
}

/// As a condition writes it.
fn name(subject: &Subject, content: &Content) -> String {
    match subject {
        Subject::Season => "season".into(),
        Subject::Weekday => "weekday".into(),
        Subject::DayOfSeason => "day".into(),
        Subject::Year => "year".into(),
        Subject::Fact(fact) => content.facts[fact.0 as usize].name.to_string(),
        Subject::BeatActive(beat) => format!("story {}", content.story[beat.0 as usize].id),
        Subject::BeatFired(beat) => format!("fired {}", content.story[beat.0 as usize].id),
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
