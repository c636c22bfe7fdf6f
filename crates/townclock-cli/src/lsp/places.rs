//! Between the library's paths and bytes, and the editor's URIs and positions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Location, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use townclock::tools::language::{Analysis, Located};

use super::documents::{Documents, Overlay};
use super::text::{Text, Units};
use crate::watch::resolve;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// Returns `None` for anything but a file, such as an old version in git.
pub fn path_of_uri(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let path = path
        .strip_prefix("//localhost")
        .or(path.strip_prefix("//").filter(|rest| rest.starts_with('/')))
        .unwrap_or(&path);
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    Some(path[usize::from(has_drive)..].into())
}

pub fn uri_of_path(path: &str) -> Uri {
    let slashes = if path.starts_with("//") {
        ""
    } else if path.starts_with('/') {
        "//"
    } else {
        "///"
    };
    format!("file:{slashes}{}", utf8_percent_encode(path, ESCAPED)).parse().expect("all else is escaped")
}

/// A path as the library takes it.
pub fn as_text(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/").replace("//?/UNC", "/").replace("//?/", "")
}

/// A file of a town, whether or not it is open.
pub struct File {
    pub resolved: PathBuf,
    pub uri: Uri,
    pub text: Arc<Text>,
}

/// It indexes each file's lines once, so use one for many places.
pub struct Places<'a> {
    documents: &'a Documents,
    units: Units,
    files: BTreeMap<String, File>,
}

impl File {
    pub fn location(&self, bytes: &Range<usize>) -> Location {
        Location::new(self.uri.clone(), self.text.range(bytes))
    }
}

impl<'a> Places<'a> {
    pub fn new(documents: &'a Documents, units: Units) -> Self {
        Self { documents, units, files: BTreeMap::new() }
    }

    pub fn location(&mut self, Located { source, bytes }: &Located) -> Location {
        self.file_with(&source.path, || source.text.clone()).location(bytes)
    }

    /// Each place once, though two towns may reach its file by different paths.
    pub fn distinct(&mut self, all: impl Iterator<Item = Located>) -> Vec<Location> {
        let mut seen = BTreeSet::new();
        let if_new = |Located { source, bytes }| {
            let file = self.file_with(&source.path, || source.text.clone());
            seen.insert((bytes.start, file.resolved.clone())).then(|| file.location(&bytes))
        };
        all.filter_map(if_new).collect()
    }

    pub fn file(&mut self, analysis: &Analysis, path: &str) -> &File {
        let files = Overlay::of(self.documents);
        self.file_with(path, || analysis.text(&files, path).unwrap_or_default())
    }

    fn file_with(&mut self, path: &str, text: impl FnOnce() -> Arc<String>) -> &File {
        self.files.entry(path.into()).or_insert_with(|| {
            let resolved = resolve(Path::new(path));
            match self.documents.get(&resolved) {
                Some(open) => File { resolved, uri: open.uri.clone(), text: open.text.clone() },
                None => File { resolved, uri: uri_of_path(path), text: Text::new(text(), self.units).into() },
            }
        })
    }
}
