//! Suggestions for misspelt names.

use super::folded;

/// Longer names are not typed by hand, and comparing them is quadratic.
const LONGEST_COMPARED: usize = 128;

/// Finds the known name that is nearest by Damerau-Levenshtein distance, if any is near. Ties go to the first
/// in the alphabet.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let wanted = folded(name);
    let most_edits = (wanted.chars().count() / 3).max(1);
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 4 * most_edits)
        .map(|candidate| (strsim::osa_distance(&wanted, &folded(candidate)), candidate))
        .filter(|&(distance, _)| distance <= most_edits)
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn suggests_slips_and_nothing_far_fetched() {
        let known = ["bakery", "docks", "mira"];
        assert_eq!(nearest("bakrey", known), Some("bakery"));
        assert_eq!(nearest("MIRA", known), Some("mira"));
        assert_eq!(nearest("rene\u{301}", ["rené"]), Some("rené"));
        assert_eq!(nearest("castle", known), None);
    }
}
