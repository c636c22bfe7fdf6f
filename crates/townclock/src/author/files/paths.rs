//! Paths as text, the same on every system.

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
pub(crate) fn join(folder: &str, name: &str) -> String {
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

/// Whether a path lies in a folder, or in one within it.
pub(super) fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder)
        .is_some_and(|rest| !is_absolute(rest) && rest.split('/').all(|part| part != ".."))
}

/// A folder and those above it, as far as the first that holds `limit` too.
#[cfg(feature = "tiled")]
pub(super) fn folders_up<'a>(folder: &'a str, limit: &'a str) -> impl Iterator<Item = &'a str> {
    std::iter::successors(Some(folder), move |folder| {
        let is_last = limit.starts_with(folder) || folder.ends_with("../");
        (!is_last).then(|| folder_of(&folder[..folder.len() - 1]))
    })
}

#[cfg(test)]
mod tests {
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
}
