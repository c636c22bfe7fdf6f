//! Paths and patterns as text, the same on every system.

use std::collections::BTreeSet;
use std::io;

use super::Files;
use crate::author::limits;

/// Up to and including the last `/`.
pub(super) fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// A file's name without its folder or its extension.
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(in crate::author) fn file_stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.contains(":/") || path.contains(":\\")
}

/// The path that `name` means within `folder`, with `.` and `..` worked out.
pub(super) fn join(folder: &str, name: &str) -> String {
    if is_absolute(name) {
        return name.replace('\\', "/");
    }
    let mut path = folder.to_owned();
    for part in name.replace('\\', "/").split_inclusive('/') {
        let parent = folder_of(path.strip_suffix('/').unwrap_or_default()).len();
        let last = &path[parent..];
        match part {
            "./" | "/" => {}
            "../" if !matches!(last, "" | "/" | "./" | "../") && !last.ends_with(":/") => {
                path.truncate(parent)
            }
            _ => path.push_str(part),
        }
    }
    path
}

/// The files that a pattern matches, sorted bytewise. `*` and `?` match within a name, and `**` any
/// number of folders. A plain name is itself, whether or not it exists.
pub(super) fn expand(files: &dyn Files, folder: &str, pattern: &str) -> io::Result<Vec<String>> {
    let pattern = pattern.replace('\\', "/");
    let Some(wildcard) = pattern.find(['*', '?']) else { return Ok(vec![join(folder, &pattern)]) };
    let fixed = folder_of(&pattern[..wildcard]);
    let parts: Vec<&str> = pattern[fixed.len()..].split_inclusive('/').collect();
    let (mut found, mut searched) = (BTreeSet::new(), BTreeSet::new());
    let mut pending = vec![(join(folder, fixed), 0)];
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

/// Matches `*` and `?`. Letter case is ignored, as on the systems that most designers use.
pub(in crate::author) fn matches(pattern: &str, name: &str) -> bool {
    let letters = |text: &str| text.chars().map(|letter| letter.to_ascii_lowercase()).collect::<Vec<_>>();
    let (pattern, name) = (letters(pattern), letters(name));
    let (mut wanted, mut read, mut last_star) = (0, 0, None);
    while read < name.len() {
        match (pattern.get(wanted), last_star) {
            (Some('*'), _) => (wanted, last_star) = (wanted + 1, Some((wanted + 1, read))),
            (Some(&letter), _) if letter == '?' || letter == name[read] => {
                (wanted, read) = (wanted + 1, read + 1)
            }
            (_, Some((after, from))) => {
                (wanted, read, last_star) = (after, from + 1, Some((after, from + 1)))
            }
            _ => return false,
        }
    }
    pattern[wanted..].iter().all(|&letter| letter == '*')
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn names_are_relative_to_their_folder() {
        for (folder, name, path) in [
            ("town/npcs/", "../maps/./a.tmx", "town/maps/a.tmx"),
            ("", "../a.json", "../a.json"),
            ("../", "../a.json", "../../a.json"),
            ("res://town/", "..\\npcs\\a.json", "res://npcs/a.json"),
            ("res://", "../a.json", "res://../a.json"),
            ("town/", "/data/a.map", "/data/a.map"),
        ] {
            assert_eq!(join(folder, name), path);
        }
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
