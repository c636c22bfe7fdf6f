//! Keys and blanks, as exporters and people vary them.

use crate::text::{Json, JsonKind};

/// Whether two names differ only in letter case and separators: `start_hour`, `startHour`, `Start Hour`.
pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

/// The same for names that look alike but for letter case. A Mac may save `é` as `e` and an accent.
pub(super) fn folded(name: &str) -> String {
    #[cfg(feature = "csv")]
    let name: String = unicode_normalization::UnicodeNormalization::nfkc(name).collect();
    name.trim().to_lowercase()
}

/// Finds a member however its key is spelt.
pub(super) fn find<'j>(object: &'j Json, key: &str) -> Option<&'j Json> {
    object.members().iter().find(|member| is_same_name(&member.key, key)).map(|member| &member.value)
}

/// Spells an object's keys as in `known`, and drops its blank values: exporters write every field.
///
/// A key stays as written if the right spelling is there too, and so is reported as unknown.
pub(super) fn respell(object: &mut Json, known: &[&[&str]]) {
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
