//! A town's files with edits that are not yet written.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

use super::document::Document;
use super::style::Style;
use super::writing::{self, Replacement, Undo, changed_meanwhile, real_path, unreadable};
use crate::author::Disk;
use crate::text::{Json, Span};
use crate::tools::{read_changed, read_in_part};
use crate::{Content, Error, Files, Issues, TextEdit};

/// A town's files with edits that are not yet written. A clone shares their text.
#[derive(Clone, Default)]
pub struct Draft {
    /// By their real paths, since a town may name one file in two ways.
    files: BTreeMap<PathBuf, DraftFile>,
    /// It edits no file that a link leads to, unless that is in the folder of its town or its mod.
    is_confined: bool,
}

#[derive(Clone)]
struct DraftFile {
    /// As the town names it.
    path: String,
    /// It is `None` for a new file.
    on_disk: Option<Document>,
    edited: Document,
    is_deleted: bool,
}

/// A file's text before and after a draft's edits.
pub struct ChangedFile<'a> {
    /// As the town names it.
    pub path: &'a str,
    /// What is on disk.
    pub old_text: &'a str,
    /// What would be written.
    pub new_text: &'a str,
}

impl Draft {
    pub(super) fn confined() -> Self {
        Self { is_confined: true, ..Self::default() }
    }

    /// Returns the draft with more edits. Their positions are those in `content`, which must have been read with this draft.
    ///
    /// # Errors
    /// If edits overlap, or a file is not one of the town's own JSON files, is no longer as `content` has it, or has an
    /// encoding that lacks a letter of the new text.
    pub fn with_edits<'e>(
        &self,
        content: &Content,
        edits: impl IntoIterator<Item = &'e TextEdit>,
    ) -> Result<Self, Error> {
        let mut by_file = BTreeMap::<PathBuf, Vec<&TextEdit>>::new();
        for edit in edits {
            by_file.entry(real_path(&edit.file)?).or_default().push(edit);
        }
        let mut draft = self.clone();
        for edits in by_file.into_values() {
            let path = &edits[0].file;
            let number = (1..).zip(content.files()).find(|(_, own)| own == path).map(|(number, _)| number);
            let number = number.ok_or_else(|| Error::refused(format!("{path} is not a file of the town")))?;
            let edited = draft.document(content, number)?.with_edits(edits);
            draft.put(path, edited.map_err(|why| Error::refused(format!("{path}: {why}")))?)?;
        }
        Ok(draft)
    }

    /// Returns a file of `content` as it stands in the draft, if it may be edited.
    pub(super) fn document(&mut self, content: &Content, number: u32) -> Result<Document, Error> {
        let path = content.sources.path(Span::new(number, 0..0));
        if let Some(program) = content.sources.edited_in(number) {
            return Err(Error::refused(format!("{path} is not rewritten; edit it in {program}")));
        }
        let real = real_path(path)?;
        if self.is_confined && leaves_by_a_link(path, &real, content.sources.path(root_of(content, number))) {
            return Err(Error::refused(format!(
                "a link leads from {path} to {}, so it is not written",
                real.display()
            )));
        }
        if !self.files.contains_key(&real) {
            let bytes = Disk.read(path).map_err(|error| unreadable(path, &error))?;
            let document = Document::new(bytes, encoding_of(content, number));
            self.files.insert(
                real.clone(),
                DraftFile {
                    path: path.into(),
                    on_disk: Some(document.clone()),
                    edited: document,
                    is_deleted: false,
                },
            );
        }
        let document = &self.files[&real].edited;
        if **document.text() == **content.sources.text(number) {
            Ok(document.clone())
        } else {
            Err(changed_meanwhile(path))
        }
    }

    /// Takes back what [`document`](Self::document) gave, with edits.
    pub(super) fn put(&mut self, path: &str, edited: Document) -> Result<(), Error> {
        self.files.get_mut(&real_path(path)?).ok_or_else(|| changed_meanwhile(path))?.edited = edited;
        Ok(())
    }

    /// Returns the draft with a new file beside that of `like`, in its encoding and its style. It is `None` unless `like`
    /// is all of its file, and the name is free.
    pub(super) fn with_file_like(
        &self,
        content: &Content,
        like: Span,
        name: &str,
        json: &Json,
    ) -> Option<Self> {
        let mut draft = self.clone();
        let (beside, model) =
            (Path::new(content.sources.path(like)), draft.document(content, like.file).ok()?);
        let whole = Some(Json::parse_at(model.text(), Span::new(like.file, 0..0)))
            .filter(|whole| whole.span == like)?;
        let folder = beside.to_str()?.strip_suffix(beside.file_name()?.to_str()?)?;
        let path = format!("{folder}{name}.{}", beside.extension()?.to_str()?);
        // Another system may not tell letter case apart.
        if self
            .list(folder)
            .ok()?
            .iter()
            .any(|taken| format!("{folder}{taken}").to_lowercase() == path.to_lowercase())
        {
            return None;
        }
        let real = real_path(&path).ok().filter(|real| {
            !leaves_by_a_link(&path, real, content.sources.path(root_of(content, like.file)))
        })?;
        let schema = whole.members().iter().filter(|member| &*member.key == "$schema");
        let json = Json::object(
            schema.chain(json.members()).map(|member| (member.key.clone(), member.value.clone())),
        );
        let text = Style(model.text()).write(&json, Some(&whole), "") + "\n";
        let edited = model.with_splices(&[(0..model.text().len(), text)]).ok()?;
        draft.files.insert(real, DraftFile { path, on_disk: None, edited, is_deleted: false });
        Some(draft)
    }

    pub(super) fn without_file(&self, content: &Content, number: u32) -> Result<Self, Error> {
        let (mut draft, path) = (self.clone(), content.sources.path(Span::new(number, 0..0)));
        draft.document(content, number)?;
        if Path::new(path).is_symlink() {
            return Err(Error::refused(format!("{path} is a link; delete it yourself")));
        }
        draft.files.entry(real_path(path)?).and_modify(|file| file.is_deleted = true);
        Ok(draft)
    }

    /// Reads a town and its mods again, as they are with this draft's edits.
    ///
    /// # Errors
    /// As [`Content::read_with_mods`].
    pub fn read_again(&self, content: &Content) -> Result<Content, Issues> {
        let (path, mods) = content.read_from();
        Content::read_with_mods(self, path, mods)
    }

    /// The same, in part. `content` was read with the draft `earlier`. Returns `None` if no file differs from that.
    pub(super) fn read_after(&self, earlier: &Self, content: &Content) -> Option<Result<Content, Issues>> {
        let differs = |(real, file): &(&PathBuf, &DraftFile)| {
            let before = earlier.files.get(*real).map(|file| &file.edited).or(file.on_disk.as_ref());
            before.is_none_or(|before| before.bytes() != file.edited.bytes())
        };
        let changed = Vec::from_iter(self.files.iter().filter(differs).map(|(_, file)| &*file.path));
        let (path, mods) = content.read_from();
        let deletes = self.files.values().any(|file| file.is_deleted);
        match !deletes && changed.iter().all(|changed| content.files().any(|own| own == *changed)) {
            true => (!changed.is_empty()).then(|| read_changed(content, self, &changed)),
            false => Some(read_in_part(self, path, &mods)),
        }
    }

    /// The files that writing it would change.
    pub fn changes(&self) -> impl Iterator<Item = ChangedFile<'_>> {
        self.changed().map(|(_, DraftFile { path, on_disk, edited, is_deleted })| ChangedFile {
            path,
            old_text: on_disk.as_ref().map_or("", |document| document.text()),
            new_text: if *is_deleted { "" } else { edited.text() },
        })
    }

    /// Writes every changed file, each atomically.
    ///
    /// # Errors
    /// If any has changed on disk since the draft read it, or cannot be written. No file is then changed.
    pub fn write(&self) -> Result<Undo, Error> {
        let replacements = self.changed().map(|(real, file)| Replacement {
            path: file.path.clone(),
            real: real.clone(),
            old: file.on_disk.as_ref().map(|document| document.bytes().clone()),
            new: (!file.is_deleted).then(|| file.edited.bytes().clone()),
        });
        writing::replace_all(replacements.collect())
    }

    fn changed(&self) -> impl Iterator<Item = (&PathBuf, &DraftFile)> {
        self.files.iter().filter(|(_, file)| {
            file.is_deleted || file.on_disk.as_ref().map(Document::bytes) != Some(file.edited.bytes())
        })
    }
}

/// The file system, with the draft's files in place of its own.
impl Files for Draft {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = real_path(path).ok().and_then(|real| self.files.get(&real));
        match file {
            Some(file) if file.is_deleted => Err(io::ErrorKind::NotFound.into()),
            Some(file) => Ok(file.edited.bytes().to_vec()),
            None => Disk.read(path),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let (mut names, real) = (Disk.list(folder)?, Disk.real_path(folder).map(PathBuf::from));
        for (path, file) in self.files.iter().filter(|(path, _)| path.parent() == real.as_deref()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            names.retain(|other| *other != name || !file.is_deleted);
            names.extend(file.on_disk.is_none().then(|| name.into()));
        }
        Ok(names)
    }

    fn join(&self, folder: &str, name: &str) -> String {
        Disk.join(folder, name)
    }

    fn real_path(&self, path: &str) -> Option<String> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_new = || self.files.values().any(|file| file.on_disk.is_none() && file.path == path);
        Disk.real_path(path)
            .or_else(|| Disk.real_path(folder).filter(|_| is_new()).map(|folder| format!("{folder}/{name}")))
    }
}

/// Whether a file lies outside the folder of `root`, with a link on the way to it. A town may name `../people.json` itself.
fn leaves_by_a_link(path: &str, real: &Path, root: &str) -> bool {
    let folder = Path::new(root).parent().unwrap_or(Path::new(""));
    let is_inside = Path::new(".").join(folder).canonicalize().is_ok_and(|folder| real.starts_with(folder));
    !is_inside
        && Path::new(path).ancestors().take_while(|step| !folder.starts_with(step)).any(Path::is_symlink)
}

/// The town file, or the `mod.json` of the mod that a file belongs to. Each is the first of its owner's files.
fn root_of(content: &Content, number: u32) -> Span {
    let owner = |number| content.sources.owner(Span::new(number, 0..0));
    Span::new((1..number).find(|&earlier| owner(earlier) == owner(number)).unwrap_or(number), 0..0)
}

/// The encoding that a file has unless it begins with a byte-order mark.
fn encoding_of(content: &Content, number: u32) -> &'static Encoding {
    let root = root_of(content, number);
    if content.sources.mod_of(root).is_none() {
        return content.encoding;
    }
    let manifest = Json::parse_at(&content.sources.text(root.file), root);
    manifest
        .get("encoding")
        .and_then(|label| Encoding::for_label(label.as_str()?.as_bytes()))
        .unwrap_or(UTF_8)
}
