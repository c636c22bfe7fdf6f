//! Compares names across letter case and Unicode normal forms. A Mac may save `é` as `e` and an accent.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::Name;

/// With each accent joined to its letter, as keyboards type it.
pub(crate) fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// The same for all spellings of a name that differ only in letter case or in Unicode's normal forms.
pub(crate) fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    // By way of capitals, `ß` meets `ss` and `ς` meets `σ`.
    name.nfkd().flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect()
}

/// Looks up an id in either normal form. Letter case matters in ids.
pub(crate) fn find_id<'a, T>(map: &'a BTreeMap<Name, T>, id: &str) -> Option<&'a T> {
    find_id_by(id, |form| map.get(form))
}

/// As [`find_id`], with any way to look an id up.
pub(crate) fn find_id_by<T>(id: &str, get: impl Fn(&str) -> Option<T>) -> Option<T> {
    get(id).or_else(|| {
        let forms = (!id.is_ascii()).then(|| [composed(id), id.nfd().collect()])?;
        forms.iter().find_map(|form| get(form))
    })
}

#[cfg(test)]
mod tests {
    use super::folded;

    #[test]
    fn letter_case_and_normal_form_make_no_difference_but_accents_do() {
        for (one, other) in
            [("СТЕНЫ", "стены"), ("ΔΡΌΜΟΣ", "δρόμος"), ("STRASSE", "Straße"), ("CAFE\u{301}", "café")]
        {
            assert_eq!(folded(one), folded(other));
        }
        assert_ne!(folded("café"), folded("cafe"));
    }
}
