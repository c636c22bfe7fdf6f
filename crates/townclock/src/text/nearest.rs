//! Suggestions for misspelt names, by Damerau-Levenshtein distance.

use super::folded;

/// Longer names are not typed by hand, and comparing them is quadratic.
const LONGEST_COMPARED: usize = 128;
/// A shorter name is too like many words to be taken for a misspelt end of another.
const SHORTEST_MISSPELT_END: usize = 5;

/// Finds the known name of which this one may be a misspelling. Ties go to the first in the alphabet.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = (name.len() <= LONGEST_COMPARED).then(|| folded(name))?;
    let near = known.into_iter().filter_map(|candidate| Some((slips(&wanted, candidate)?, candidate)));
    near.min().map(|(_, candidate)| candidate)
}

/// As [`nearest`], for a name that is surely wrong. It may also lack a prefix, as `Bakery` does for `Valley_Bakery`.
pub(crate) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = (name.len() <= LONGEST_COMPARED).then(|| folded(name))?;
    let most_in_an_end = if wanted.chars().count() < SHORTEST_MISSPELT_END { 0 } else { 1 };
    let rank = |candidate: &'a str| {
        let starts = [0].into_iter().chain(word_starts(candidate));
        let ranks = starts.filter_map(|start| {
            let edits = slips(&wanted, &candidate[start..])?;
            (start == 0 || edits <= most_in_an_end).then_some((edits, start, candidate))
        });
        ranks.min()
    };
    known.into_iter().filter_map(rank).min().map(|(.., candidate)| candidate)
}

/// Where each word but the first begins: after a mark such as `_`, or at a capital after a small letter.
fn word_starts(name: &str) -> impl Iterator<Item = usize> {
    let pairs = name.chars().zip(name.char_indices().skip(1));
    let begins = |before: char, letter: char| {
        is_mark(before) && !is_mark(letter) || before.is_lowercase() && letter.is_uppercase()
    };
    pairs.filter(move |&(before, (_, letter))| begins(before, letter)).map(|(_, (start, _))| start)
}

fn is_mark(letter: char) -> bool {
    letter.is_ascii_punctuation() || letter.is_whitespace()
}

/// Returns how many edits turn a folded name into a candidate, if they are few enough to be slips.
fn slips(wanted: &str, candidate: &str) -> Option<usize> {
    // No more than this could pass below, even with letters of several bytes.
    let widest = if wanted.is_ascii() && candidate.is_ascii() { 1 } else { 4 } * (wanted.len() / 3).max(1);
    if candidate.len().abs_diff(wanted.len()) > widest {
        return None;
    }
    let other = folded(candidate);
    let is_one_letter = wanted.chars().count().max(other.chars().count()) == 1;
    // What two names share says nothing: `Valley_Mill` is no nearer to `Valley_Dock` than `Mill` is to `Dock`.
    let (wanted, other) = without_shared_words(wanted, candidate, &other);
    let shorter = wanted.chars().count().min(other.chars().count());
    // People seldom get a word's first letter wrong, so that is forgiven only as the one slip.
    let begins_alike = wanted.chars().next() == other.chars().next();
    let most = if is_one_letter {
        0
    } else if begins_alike {
        (shorter / 3).max(1)
    } else {
        1
    };
    let may_pass = wanted.chars().count().abs_diff(other.chars().count()) <= most;
    may_pass.then(|| strsim::osa_distance(wanted, other)).filter(|&edits| edits <= most)
}

/// Takes off the words with which both begin or end. `other` is `candidate`, folded.
fn without_shared_words<'a>(wanted: &'a str, candidate: &str, other: &'a str) -> (&'a str, &'a str) {
    // Folding keeps the places of ASCII letters, and so the words that capitals begin.
    let starts = Vec::from_iter(word_starts(if candidate.is_ascii() { candidate } else { other }));
    let head = starts.iter().copied().rfind(|&start| wanted.starts_with(&other[..start])).unwrap_or(0);
    let mut later = starts.iter().copied().filter(|&start| start > head);
    let tail =
        later.find(|&start| wanted[head..].ends_with(&other[start..])).map_or(0, |start| other.len() - start);
    (&wanted[head..wanted.len() - tail], &other[head..other.len() - tail])
}

#[cfg(test)]
mod tests {
    use super::{nearest, suggestion};

    #[test]
    fn suggests_slips_and_nothing_far_fetched() {
        let known = ["bakery", "docks", "mira"];
        assert_eq!(nearest("bakrey", known), Some("bakery"));
        assert_eq!(nearest("MIRA", known), Some("mira"));
        assert_eq!(nearest("rene\u{301}", ["rené"]), Some("rené"));
        assert_eq!(nearest("castle", known), None);
        for (slip, name) in [
            ("alow", "allow"),
            ("ollow", "allow"),
            ("schedual", "schedule"),
            ("onarrive", "on_arrive"),
            ("valley district mill", "Valley_District_Mill"),
            ("Valey_District_Mil", "Valley_District_Mill"),
            ("Valley_District_Bakrey", "Valley_District_Bakery"),
        ] {
            assert_eq!(suggestion(slip, [name]), Some(name), "{slip}");
        }
        for (word, other) in [
            ("follow", "allow"),
            ("yellow", "follow"),
            ("x", "y"),
            ("Valley_District_Mill", "Valley_District_Dock"),
            ("ValleyDistrictMill", "ValleyDistrictDock"),
            ("mill_upper_floor", "dock_upper_floor"),
            ("ill", "Valley_Mill"),
            ("hill", "Valley_Mill"),
        ] {
            assert_eq!(suggestion(word, [other]), None, "{word}");
        }
    }

    #[test]
    fn a_name_that_lacks_its_prefix_is_found_but_is_no_misspelling() {
        let known = ["Valley_District_Bakery", "Valley_District_Mill", "town.oldWell", "Baker"];
        for (name, whole) in
            [("Bakery", 0), ("bakery", 0), ("District_Mill", 1), ("mill", 1), ("well", 2), ("Bakers", 3)]
        {
            assert_eq!(suggestion(name, known), Some(known[whole]), "{name}");
        }
        assert_eq!(suggestion("Bakrey", known[..3].iter().copied()), Some(known[0]));
        assert_eq!(nearest("mill", known), None);
    }

    #[test]
    fn any_letters_may_be_compared() {
        let names = [
            "",
            "_",
            "a_",
            "_é",
            "ß_ß",
            "SS_ss",
            "İx_İy",
            "é_e\u{301}",
            "ǅa-ǅb",
            "町_パン屋",
            "パン屋",
            "aB_aB",
        ];
        for name in names {
            assert_eq!(suggestion(name, names).map(super::folded), Some(super::folded(name)));
        }
        assert_eq!(suggestion("パン屋", ["町_パン屋"]), Some("町_パン屋"));
    }
}
