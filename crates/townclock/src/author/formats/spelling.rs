//! Finds keys and calendar names however exporters and people spell them.

use crate::text::{Json, JsonKind, Name};

/// Whether two names differ only in letter case and separators: `start_hour`, `startHour`, `Start Hour`.
pub(in crate::author) fn is_same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

/// Finds a member however its key is spelt.
pub(in crate::author) fn find<'j>(object: &'j Json, key: &str) -> Option<&'j Json> {
    object.members().iter().find(|member| is_same_name(&member.key, key)).map(|member| &member.value)
}

/// Spells an object's keys as in `known`, and drops its blank values: exporters write every field.
///
/// A key stays as written if the right spelling is there too, and so is reported as unknown.
pub(in crate::author) fn respell(object: &mut Json, known: &[&[&str]]) {
    let JsonKind::Object(members) = &mut object.kind else { return };
    members.retain(|member| {
        !member.value.is_null() && member.value.as_str().is_none_or(|text| !text.trim().is_empty())
    });
    for &key in known.iter().copied().flatten() {
        if members.iter().all(|member| &*member.key != key)
            && let Some(member) = members.iter_mut().find(|member| is_same_name(&member.key, key))
        {
            member.key = key.into();
        }
    }
}

/// The calendar's own spelling, for any letter case, and for `Monday` where it says `Mon` or the other way round.
pub(in crate::author) fn find_calendar_name<'n>(
    written: &str,
    mut names: impl Iterator<Item = &'n Name> + Clone,
) -> Option<&'n Name> {
    let wanted = written.trim().to_lowercase();
    names.clone().find(|name| name.to_lowercase() == wanted).or_else(|| {
        let day = english_weekday(&wanted)?;
        names.find(|name| english_weekday(&name.to_lowercase()) == Some(day))
    })
}

fn english_weekday(lower_case: &str) -> Option<usize> {
    let days = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    days.iter().position(|day| lower_case.len() >= 3 && day.starts_with(lower_case))
}
