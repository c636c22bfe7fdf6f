//! The trait through which a town's files are read.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::paths;

/// Where a town's files come from: an engine's pack, an archive, or memory.
///
/// Paths have `/` between their parts. They are the path given to [`Content::read`](crate::Content::read)
/// with its last part replaced, so a prefix such as `res://` is kept. A [`BTreeMap`] from paths to
/// contents is one.
pub trait Files {
    /// The whole of a file.
    ///
    /// # Errors
    ///
    /// Any error becomes an issue at the place that names the file.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The names in a folder, in any order. The names of folders end with `/`, and so does `folder`,
    /// unless it is empty. Only patterns such as `npcs/*.json` need this.
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::NotFound`] counts as an empty folder. Any other error becomes an issue.
    fn list(&self, folder: &str) -> io::Result<Vec<String>>;

    /// The path that `name` means in a file of `folder`. Unless you have links to follow, leave this as it
    /// is: it works out `.` and `..` from the text alone.
    fn join(&self, folder: &str, name: &str) -> String {
        paths::join(folder, name)
    }

    /// Where a file or a folder really is, if links may lead to it. A mod may read nothing that really lies outside its
    /// own folder. Unless you have links to follow, leave this as it is.
    fn real_path(&self, _path: &str) -> Option<String> {
        None
    }
}

impl<P: Borrow<str> + Ord, B: AsRef<[u8]>> Files for BTreeMap<P, B> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.get(path).map(|bytes| bytes.as_ref().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let from_folder = (std::ops::Bound::Included(folder), std::ops::Bound::Unbounded);
        let inside =
            self.range::<str, _>(from_folder).map_while(|(path, _)| path.borrow().strip_prefix(folder));
        let names: BTreeSet<&str> = inside.filter_map(|path| path.split_inclusive('/').next()).collect();
        Ok(names.into_iter().map(String::from).collect())
    }
}

/// Refuses every read, for a town that was given as one text.
pub(in crate::author) struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        Err(io::Error::other(
            "a town that is given as one text has no other files; open it from its folder instead",
        ))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.read(folder).map(|_| Vec::new())
    }
}
