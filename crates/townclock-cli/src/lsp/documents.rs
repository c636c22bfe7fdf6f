//! The files that are open in the editor, laid over those on disk.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::Uri;
use townclock::Files;
use townclock::tools::language::disk;

use super::reads::Reads;
use super::text::Text;
use crate::watch::resolve;

/// By their [resolved](resolve) paths, since an editor and a town may reach one file through different links.
pub type Documents = BTreeMap<PathBuf, Document>;

pub struct Document {
    pub uri: Uri,
    pub text: Arc<Text>,
    /// It has never been saved, but patterns match it as if it had.
    pub is_new: bool,
}

pub struct Overlay<'a> {
    pub documents: &'a Documents,
    /// It is told of each file and folder before that is read.
    pub reads: Option<&'a Reads>,
}

impl<'a> Overlay<'a> {
    pub fn of(documents: &'a Documents) -> Self {
        Self { documents, reads: None }
    }
}

impl Files for Overlay<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = resolve(Path::new(path));
        self.reads.inspect(|reads| reads.add_file(&file, path));
        match self.documents.get(&file) {
            // The mark says that it is in UTF-8, whatever the town's `encoding` is.
            Some(document) => Ok(["\u{feff}", document.text.body()].concat().into()),
            None => disk().read(path),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let real = resolve(Path::new(folder));
        self.reads.inspect(|reads| reads.add_folder(&real));
        let mut names = disk().list(folder)?;
        let unsaved =
            self.documents.iter().filter(|(file, document)| document.is_new && file.parent() == Some(&real));
        let unsaved = unsaved.filter(|(file, _)| !file.exists());
        names.extend(unsaved.filter_map(|(file, _)| Some(file.file_name()?.to_string_lossy().into_owned())));
        Ok(names)
    }

    fn join(&self, folder: &str, name: &str) -> String {
        disk().join(folder, name)
    }

    fn real_path(&self, path: &str) -> Option<String> {
        disk().real_path(path)
    }
}
