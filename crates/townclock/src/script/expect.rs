//! Checking an answer against a line's `expect`.

use crate::text::{Json, JsonKind};

/// In millionths.
const TOLERANCE: u64 = 10_000;

/// The first way in which `answer` is not as expected. Objects match as subsets, lists in length and
/// order, and numbers within 0.01.
pub(super) fn mismatch(expected: &Json, answer: &Json) -> Option<String> {
    let (path, expected, found) = first_difference(expected, answer)?;
    let subject =
        if path.is_empty() { "the answer".into() } else { format!("`{}`", path.trim_start_matches('.')) };
    Some(format!("expected {subject} to be {expected}, but it is {found}"))
}

fn first_difference<'a>(expected: &'a Json, found: &'a Json) -> Option<(String, &'a Json, &'a Json)> {
    static MISSING: Json = Json::NULL;
    let within = |step: String, (path, expected, found): (String, _, _)| (step + &path, expected, found);
    let is_match = match (&expected.kind, &found.kind) {
        (JsonKind::Object(members), JsonKind::Object(_)) => {
            return members.iter().find_map(|member| {
                let difference = first_difference(&member.value, found.get(&member.key).unwrap_or(&MISSING))?;
                Some(within(format!(".{}", member.key), difference))
            });
        }
        (JsonKind::List(wanted), JsonKind::List(items)) if wanted.len() == items.len() => {
            let mut pairs = wanted.iter().zip(items).enumerate();
            return pairs.find_map(|(index, (wanted, item))| {
                Some(within(format!("[{index}]"), first_difference(wanted, item)?))
            });
        }
        _ => match (expected.as_millionths(), found.as_millionths()) {
            (Some(wanted), Some(number)) => wanted.abs_diff(number) <= TOLERANCE,
            _ => expected == found,
        },
    };
    (!is_match).then(|| (String::new(), expected, found))
}
