//! Suggestions for misspelt names.

/// Longer names are not typed by hand, and comparing them is quadratic.
const LONGEST_COMPARED: usize = 128;

/// The known name that `name` is most likely a slip for. Ties go to the first in the alphabet.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let wanted = name.to_lowercase();
    let slips = (wanted.chars().count() / 3).max(1);
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 4 * slips)
        .map(|candidate| (strsim::osa_distance(&wanted, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= slips)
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
        assert_eq!(nearest("castle", known), None);
    }
}
