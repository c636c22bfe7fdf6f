//! Renames a thing everywhere, or says why not. The renamed town is read before the edits are given out.

use std::collections::BTreeMap;
use std::io;

use super::{Analysis, Located, Mention, NameIndex, Symbol};
use crate::author::outline::id_fault;
use crate::text::{Json, composed};
use crate::{Files, Issue};

impl Analysis {
    /// Everywhere that a thing is named.
    ///
    /// # Errors
    /// Why it cannot be renamed, whatever the new name.
    pub fn renamable(&self, files: &dyn Files, symbol: &Symbol) -> Result<Vec<Located>, String> {
        let Symbol { kind, name, .. } = symbol;
        if let Some(issues) = &self.failure {
            let first =
                issues.iter().find(|issue| issue.severity == crate::Severity::Error).unwrap_or(&issues[0]);
            return Err(format!("Mend this first, since it may hide a use of `{name}`: {}", brief(first)));
        }
        let mentions = self.names(files).mentions_of(symbol);
        let elsewhere = mentions.iter().filter(|one| one.at.source.edited_in.is_some());
        match elsewhere.min_by_key(|one| !one.is_declaration) {
            Some(Mention { at, is_declaration, .. }) => Err(format!(
                "The {} `{name}` is {} in {}, which is not edited as text. Rename it in {}, and then mend what is reported here.",
                kind.word(),
                if *is_declaration { "defined" } else { "used" },
                at.words(),
                at.source.edited_in.as_deref().unwrap_or_default(),
            )),
            None => Ok(mentions.into_iter().map(|mention| mention.at).collect()),
        }
    }

    /// Returns the places at which to write a thing's new name, and that name as JSON spells it.
    ///
    /// # Errors
    /// Why the town would then not mean what it does now.
    pub fn rename(
        &self,
        files: &dyn Files,
        symbol: &Symbol,
        name: &str,
    ) -> Result<(Vec<Located>, String), String> {
        let (places, index) = (self.renamable(files, symbol)?, self.names(files));
        let encoding = self.content().map_or(encoding_rs::UTF_8, |content| content.encoding);
        let renamed = Symbol { name: composed(name).into(), ..symbol.clone() };
        if let Some(fault) = id_fault(name) {
            return Err(format!("That is no name: {fault}."));
        } else if name.trim() != name {
            return Err("A name cannot begin or end with a space.".into());
        } else if encoding.encode(name).2 {
            return Err(format!("`{name}` cannot be written in {}, the town's `encoding`.", encoding.name()));
        } else if let Some(other) = index.mentions_of(&renamed).iter().min_by_key(|one| !one.is_declaration)
            && renamed != *symbol
        {
            return Err(format!("The name `{name}` is taken, in {}.", other.at.words()));
        }
        let quoted = Json::from(name).to_string();
        let written = &quoted[1..quoted.len() - 1];
        let edited = EditedFiles::new(files, &places, written);
        let mut after = Self::new(&edited, self.path.clone(), self.mods.clone());
        after.outlines.clone_from(&index.outlines);
        if let Some(issue) = first_new(self.issues(), after.issues()) {
            return Err(format!("The name `{name}` would bring an issue: {}", brief(issue)));
        }
        let (before, after) = (links(index), links(after.names(&edited)));
        match before.iter().zip(&after).position(|(old, new)| old.0 != new.0) {
            None if before.len() == after.len() => Ok((places, written.into())),
            differing => {
                let place = differing
                    .map_or("some text".into(), |at| format!("the text in {}", before[at].1.words()));
                Err(format!("The name `{name}` would change what {place} refers to."))
            }
        }
    }
}

impl Located {
    /// `path:line`.
    fn words(&self) -> String {
        format!("{}:{}", self.source.path, 1 + self.source.text[..self.bytes.start].matches('\n').count())
    }
}

fn brief(Issue { file, line, message, .. }: &Issue) -> String {
    format!("{message} ({file}:{line})")
}

/// Messages and columns change with a name, so issues are told apart by their codes and lines.
fn first_new<'a>(before: &[Issue], after: &'a [Issue]) -> Option<&'a Issue> {
    after.iter().find(|new| {
        before.iter().all(|old| (old.code, old.line, &old.file) != (new.code, new.line, &new.file))
    })
}

/// Each mention, with the number of the first that names the same thing. A sound rename leaves those numbers as they are.
fn links(index: &NameIndex) -> Vec<(usize, Located)> {
    let mut firsts = BTreeMap::new();
    let mentions = index.outlines.iter().flat_map(|outline| index.mentions_in(outline, |_| true));
    mentions.enumerate().map(|(number, one)| (*firsts.entry(one.symbol).or_insert(number), one.at)).collect()
}

/// A town's files as they would be after a rename.
struct EditedFiles<'a> {
    files: &'a dyn Files,
    texts: BTreeMap<&'a str, String>,
}

impl<'a> EditedFiles<'a> {
    fn new(files: &'a dyn Files, places: &'a [Located], written: &str) -> Self {
        let edit = |in_file: &'a [Located]| {
            let (source, mut all) =
                (&in_file[0].source, Vec::from_iter(in_file.iter().map(|place| &place.bytes)));
            all.sort_by_key(|bytes| bytes.start);
            // The mark says that it is in UTF-8, whatever the town's `encoding` is.
            let (mut text, mut done) = (String::from('\u{feff}'), 0);
            for bytes in all {
                text.extend([&source.text[done..bytes.start], written]);
                done = bytes.end;
            }
            (&*source.path, text + &source.text[done..])
        };
        Self {
            files,
            texts: places.chunk_by(|one, next| one.source.path == next.source.path).map(edit).collect(),
        }
    }
}

impl Files for EditedFiles<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.texts.get(path).map_or_else(|| self.files.read(path), |text| Ok(text.clone().into()))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.files.list(folder)
    }

    fn join(&self, folder: &str, name: &str) -> String {
        self.files.join(folder, name)
    }

    fn real_path(&self, path: &str) -> Option<String> {
        self.files.real_path(path)
    }
}
