//! Finds and loads a town's files.

mod gather;
mod paths;

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

pub(super) use gather::Sections;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) use paths::{file_stem, matches};

use super::limits;
use super::report::Report;
use crate::text::{Code, Finding, Json, Sources, Span, decode, nearest, parse_file};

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

/// The files of a town that was given as text.
pub(super) struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        Err(io::Error::other("this town has no files; read it with `Content::open` or `Content::read`"))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.read(folder).map(|_| Vec::new())
    }
}

/// Loads files, and keeps their text for spans to point into.
pub(super) struct Library<'a> {
    files: &'a dyn Files,
    sources: Sources,
    loaded: BTreeMap<String, File>,
}

#[derive(Clone)]
pub(super) struct File {
    number: u32,
    pub text: Arc<String>,
}

impl<'a> Library<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, sources: Sources::default(), loaded: BTreeMap::new() }
    }

    pub fn into_sources(self) -> Sources {
        self.sources
    }

    /// The path of a file that is named in another, at `named_at`.
    pub fn resolve(&self, name: &str, named_at: Span) -> String {
        paths::join(paths::folder_of(self.sources.path(named_at)), name)
    }

    /// The paths that some names or patterns stand for, each once, with the span that first names it.
    /// Gives `None` among them for a pattern that could not be followed.
    pub fn find_all(&self, patterns: &[Json], report: &mut Report) -> Vec<Option<(String, Span)>> {
        let (mut paths, mut seen) = (Vec::new(), BTreeSet::new());
        for pattern in patterns {
            let Some(found) = self.find(pattern, report) else {
                paths.push(None);
                continue;
            };
            paths.extend(
                found
                    .into_iter()
                    .filter(|path| seen.insert(path.clone()))
                    .map(|path| Some((path, pattern.span))),
            );
        }
        paths
    }

    fn find(&self, json: &Json, report: &mut Report) -> Option<Vec<String>> {
        let pattern = report.filled_text(json)?;
        match paths::expand(self.files, paths::folder_of(self.sources.path(json.span)), &pattern) {
            Ok(found) if found.is_empty() => {
                report.add(Finding::new(
                    Code::UnusedField,
                    json.span,
                    format!("no file matches `{pattern}`"),
                ));
                Some(found)
            }
            Ok(found) => Some(found),
            Err(error) if error.kind() == io::ErrorKind::QuotaExceeded => {
                report.limit(json.span, error.to_string())
            }
            Err(error) => report.fail(Finding::new(
                Code::Unreadable,
                json.span,
                format!("cannot search for `{pattern}`: {error}"),
            )),
        }
    }

    pub fn load(&mut self, path: &str, named_at: Span, report: &mut Report) -> Option<File> {
        self.loaded.get(path).cloned().or_else(|| self.keep(path, self.files.read(path), named_at, report))
    }

    fn keep(
        &mut self,
        path: &str,
        bytes: io::Result<Vec<u8>>,
        named_at: Span,
        report: &mut Report,
    ) -> Option<File> {
        let finding = match bytes {
            Ok(bytes) if bytes.len() <= limits::FILE_BYTES => {
                let text = Arc::new(decode(bytes));
                let file = File { number: self.sources.add(path, text.clone()), text };
                self.loaded.insert(path.into(), file.clone());
                return Some(file);
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let folder = paths::folder_of(path);
                let names = self.files.list(folder).unwrap_or_default();
                let near = nearest(&path[folder.len()..], names.iter().map(String::as_str));
                Finding::new(Code::Unreadable, named_at, format!("there is no file `{path}`"))
                    .help(near.map(|near| format!("did you mean `{near}`?")))
            }
            Err(error) if error.kind() != io::ErrorKind::FileTooLarge => {
                Finding::new(Code::Unreadable, named_at, format!("cannot read `{path}`: {error}"))
            }
            _ => Finding::new(
                Code::Limit,
                named_at,
                format!("`{path}` is over {} MiB", limits::FILE_BYTES >> 20),
            ),
        };
        report.fail(finding)
    }
}

impl File {
    pub fn span(&self, bytes: std::ops::Range<usize>) -> Span {
        Span::new(self.number, bytes)
    }

    pub fn json(&self, report: &mut Report) -> Option<Json> {
        let mut findings = Vec::new();
        let json = parse_file(&self.text, self.number, &mut findings);
        findings.into_iter().for_each(|finding| report.add(finding));
        json
    }
}
