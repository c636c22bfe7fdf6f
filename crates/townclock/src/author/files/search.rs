//! Finds files by pattern, in any letter case and Unicode normal form.

use std::collections::BTreeSet;
use std::io;

use wildmatch::WildMatch;

use super::paths::folder_of;
use super::provider::Files;
use crate::author::limits;
use crate::text::{composed, folded};

/// The files that a pattern matches, sorted bytewise. `*` and `?` match within a name, and `**` any
/// number of folders. A plain name is itself, whether or not it exists.
pub(super) fn expand(files: &dyn Files, folder: &str, pattern: &str) -> io::Result<Vec<String>> {
    let pattern = pattern.replace('\\', "/");
    let Some(wildcard) = pattern.find(['*', '?']) else { return Ok(vec![files.join(folder, &pattern)]) };
    let fixed = folder_of(&pattern[..wildcard]);
    let parts: Vec<&str> = pattern[fixed.len()..].split_inclusive('/').collect();
    let (mut found, mut searched) = (BTreeSet::new(), BTreeSet::new());
    let start = files.join(folder, fixed);
    let is_missing = files
        .list(&start)
        .map_or_else(|error| error.kind() == io::ErrorKind::NotFound, |names| names.is_empty());
    let mut pending = vec![(if is_missing { as_listed(files, &start) } else { start }, 0)];
    while let Some((folder, index)) = pending.pop() {
        if !searched.insert((folder.clone(), index)) {
            continue;
        }
        if searched.len() > limits::FOLDERS_SEARCHED {
            let message = format!("`{pattern}` searches more than {} folders", limits::FOLDERS_SEARCHED);
            return Err(io::Error::new(io::ErrorKind::QuotaExceeded, message));
        }
        let Some(&part) = parts.get(index) else { continue };
        let names = match files.list(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            listed => listed?,
        };
        let is_any_depth = part == "**/";
        if is_any_depth {
            pending.push((folder.clone(), index + 1));
        }
        for name in names.iter().filter(|name| matches_entry(part, name)) {
            if name.ends_with('/') {
                pending.push((format!("{folder}{name}"), index + usize::from(!is_any_depth)));
            } else {
                found.insert(format!("{folder}{name}"));
            }
        }
    }
    Ok(found.into_iter().collect())
}

/// Hidden files are passed over, such as the `._mira.json` that macOS leaves beside `mira.json`.
fn matches_entry(pattern: &str, name: &str) -> bool {
    let is_hidden = name.starts_with('.') && !pattern.starts_with('.');
    pattern.ends_with('/') == name.ends_with('/') && !is_hidden && matches(pattern, name)
}

/// Matches `*` and `?`. Letter case and normal form are ignored, as on the systems that most designers use.
/// `globset` would not do: its `?` matches one byte and not one letter, and it reads `\` by the system's rules.
pub(in crate::author) fn matches(pattern: &str, name: &str) -> bool {
    WildMatch::new(&folded(pattern)).matches(&folded(name))
}

/// A path with its names spelt as their folders list them, where those differ only in normal form or letter case.
/// So a town that opens on Windows or macOS opens on Linux and from a pack too.
pub(super) fn as_listed(files: &dyn Files, path: &str) -> String {
    path.split_inclusive('/').fold(String::new(), |folder, part| {
        let listed = files.list(&folder).unwrap_or_default();
        let only = |spelling: fn(&str) -> String| {
            let mut alike = listed.iter().filter(|name| spelling(name) == spelling(part));
            alike.next().filter(|_| alike.next().is_none())
        };
        let found = only(str::to_owned).or_else(|| only(composed)).or_else(|| only(folded));
        folder + found.map_or(part, String::as_str)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_question_mark_is_one_letter_and_only_it_and_the_star_are_special() {
        assert!(
            matches("ст?ны*", "СТЕНЫ 2") && matches("caf?", "cafe\u{301}") && matches("[a]{b}**", "[A]{B}")
        );
        assert!(!matches("ст??ны", "стены") && !matches("[ab]", "a") && !matches("?", ""));
    }

    #[test]
    fn patterns_match_in_byte_order_and_skip_hidden_files() {
        let paths =
            ["t/n/b.json", "t/n/Z.JSON", "t/n/._b.json", "t/n/b.json.bak", "t/n/x/y/a.json", "t/a.json"];
        let files: BTreeMap<&str, &str> = paths.into_iter().map(|path| (path, "")).collect();
        let found = |pattern| expand(&files, "t/", pattern).unwrap();
        assert_eq!(found("n/*.json"), ["t/n/Z.JSON", "t/n/b.json"]);
        assert_eq!(found("**/a.js?n"), ["t/a.json", "t/n/x/y/a.json"]);
        assert_eq!(found("*/x/*/*"), ["t/n/x/y/a.json"]);
        assert!(found("m/*.json").is_empty());
    }
}
