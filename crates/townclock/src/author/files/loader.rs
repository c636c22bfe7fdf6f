//! Loads and decodes files, each once.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::encoding::{self, EncodingRule};
use super::provider::Files;
use super::{paths, search};
use crate::author::limits;
use crate::author::report::{LoadedFile, Report};
use crate::text::{
    Code, Finding, Json, Name, Owner, ParseTownFile, Severity, Sources, Span, parse_file, parse_town_file,
    suggestion,
};

const MANIFEST: &str = "mod.json";

/// Loads files, and keeps their text for spans to point into.
pub(in crate::author) struct FileLoader<'a> {
    files: &'a dyn Files,
    pub parse: ParseTownFile<'a>,
    pub encoding: &'static Encoding,
    pub sources: Sources,
    /// The files loaded so far, by path, each with its encoding issue if it has one.
    loaded: BTreeMap<String, (File, Option<Finding>)>,
    /// The folder and the encoding of each mod.
    mods: BTreeMap<Name, (String, &'static Encoding)>,
    /// The numbers of the files that [`load_named`](Self::load_named) has loaded, by where each is named.
    pub named: BTreeMap<Span, u32>,
}

#[derive(Clone)]
pub(in crate::author) struct File {
    pub number: u32,
    pub text: Arc<String>,
}

impl<'a> FileLoader<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            parse: &parse_town_file,
            encoding: UTF_8,
            sources: Sources::default(),
            loaded: BTreeMap::new(),
            mods: BTreeMap::new(),
            named: BTreeMap::new(),
        }
    }

    /// Loads a mod's `mod.json`, given its path or its folder's.
    pub fn load_manifest(&mut self, path: &str, report: &mut Report) -> Option<File> {
        let folder =
            path.strip_suffix(MANIFEST).filter(|folder| paths::folder_of(folder) == *folder).unwrap_or(path);
        let folder =
            if folder.is_empty() || folder.ends_with('/') { folder.into() } else { format!("{folder}/") };
        let path = self.files.join(paths::folder_of(&self.files.join("", &folder)), MANIFEST);
        let bytes =
            self.files.read(&path).or_else(|_| self.files.read(&search::as_listed(self.files, &path)));
        let rule = EncodingRule::Town(encoding::of_town_file(bytes.as_deref().unwrap_or_default()));
        let is_linked_out = self.leaves_by_link(&path, paths::folder_of(&path));
        // Nothing names it, so a fault is put in an empty file of its name.
        let named_at = match bytes.is_ok() && !is_linked_out {
            true => Span::default(),
            false => Span { file: self.sources.add(&path, Arc::default(), Owner::Town), ..Span::default() },
        };
        if is_linked_out {
            return report.fail(outside_folder(&path, "is a link that leads", named_at));
        }
        self.keep(rule, &path, bytes, named_at, report)
    }

    /// Makes a file a mod's, and with it every file that it names. They must lie in its folder.
    pub fn add_mod(&mut self, id: &Name, manifest: Span, encoding: &'static Encoding) {
        self.mods.insert(id.clone(), (paths::folder_of(self.sources.path(manifest)).into(), encoding));
        self.sources.set_owner(manifest, Owner::Mod(id.clone()));
    }

    /// Takes in the text of a patch that is made in play.
    pub fn add_patch(&mut self, id: &str, text: Arc<String>) -> File {
        File { number: self.sources.add(&format!("patch `{id}`"), text.clone(), Owner::Patch), text }
    }

    /// Refuses a path that the file at `named_at` may not read.
    pub fn confine(&self, path: &str, named_at: Span, report: &mut Report) -> Option<()> {
        let id = match self.sources.owner(named_at) {
            Owner::Town => return Some(()),
            Owner::Patch => return report.bad_value(named_at, "a patch that is made in play has no files"),
            Owner::Mod(id) => id,
        };
        let folder = &self.mods.get(id)?.0;
        match paths::is_within(path, folder) {
            true if !self.leaves_by_link(path, folder) => Some(()),
            true => report.fail(outside_folder(path, "is a link that leads", named_at)),
            false => report.fail(outside_folder(path, "is", named_at)),
        }
    }

    fn leaves_by_link(&self, path: &str, folder: &str) -> bool {
        let real = self.files.real_path(path).zip(self.files.real_path(folder));
        real.is_some_and(|(path, folder)| !paths::is_within(&format!("{path}/"), &format!("{folder}/")))
    }

    /// Takes in the town file, which is decoded as its own `encoding` says.
    pub fn load_town(&mut self, path: &str, bytes: io::Result<Vec<u8>>, report: &mut Report) -> Option<File> {
        let rule = EncodingRule::Town(encoding::of_town_file(bytes.as_deref().unwrap_or_default()));
        self.keep(rule, path, bytes, Span::default(), report)
    }

    /// Loads the file that a text names.
    pub fn load_named(&mut self, name: &Json, report: &mut Report) -> Option<File> {
        if !self.named.contains_key(&name.span) {
            let file = self.load(&self.resolve(&report.filled_text(name)?, name.span), name.span, report)?;
            self.named.insert(name.span, file.number);
        }
        let file = self.file(*self.named.get(&name.span)?);
        report.log(|log| log.files.push((LoadedFile::Named(name.clone()), file.text.clone())));
        Some(file)
    }

    /// A file that is among the sources already.
    pub fn file(&self, number: u32) -> File {
        File { number, text: self.sources.text(number) }
    }

    /// Parses a file of sections. The NPCs that `can_wait` are left unparsed.
    pub fn sections(&self, file: &File, can_wait: fn(&Json) -> bool, report: &mut Report) -> Option<Json> {
        let mut findings = Vec::new();
        let json = (self.parse)(&file.text, file.number, can_wait, &mut findings);
        findings.into_iter().for_each(|finding| report.add(finding));
        json
    }

    /// The path of a file that is named in another, at `named_at`.
    pub fn resolve(&self, name: &str, named_at: Span) -> String {
        self.files.join(paths::folder_of(self.sources.path(named_at)), name)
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
        let fixed = pattern.split(['*', '?']).next().unwrap_or_default();
        self.confine(&self.resolve(fixed, json.span), json.span, report)?;
        match search::expand(self.files, paths::folder_of(self.sources.path(json.span)), &pattern) {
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
        let of_mod = self.sources.mod_of(named_at).and_then(|id| self.mods.get(id));
        self.load_by(
            EncodingRule::Town(of_mod.map_or(self.encoding, |&(_, encoding)| encoding)),
            path,
            named_at,
            report,
        )
    }

    /// Loads a file that a map editor wrote.
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    pub fn load_map(&mut self, path: &str, named_at: Span, report: &mut Report) -> Option<File> {
        let file = self.load_by(EncodingRule::Editor, path, named_at, report)?;
        report.log(|log| log.files.push((LoadedFile::Map(path.into(), named_at), file.text.clone())));
        Some(file)
    }

    /// Loads a file as an earlier reading did.
    pub fn load_again(&mut self, file: &LoadedFile, report: &mut Report) -> Option<File> {
        match file {
            LoadedFile::Named(name) => self.load_named(name, report),
            #[cfg(any(feature = "ldtk", feature = "tiled"))]
            LoadedFile::Map(path, named_at) => self.load_map(path, *named_at, report),
        }
    }

    /// The files that match `pattern` in the nearest folder to have any, from that of the file at `start`
    /// up to one that holds the file at `limit` too.
    #[cfg(feature = "tiled")]
    pub fn find_above(&self, pattern: &str, start: Span, limit: Span) -> Vec<String> {
        let [start, limit] = [start, limit].map(|span| paths::folder_of(self.sources.path(span)));
        let mut found = paths::folders_up(start, limit)
            .filter_map(|folder| search::expand(self.files, folder, pattern).ok());
        found.find(|paths| !paths.is_empty()).unwrap_or_default()
    }

    fn load_by(
        &mut self,
        rule: EncodingRule,
        path: &str,
        named_at: Span,
        report: &mut Report,
    ) -> Option<File> {
        self.confine(path, named_at, report)?;
        if self.loaded.contains_key(path) {
            return self.kept(path, report);
        }
        let bytes = self.files.read(path);
        if bytes.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            let listed = search::as_listed(self.files, path);
            if listed != path {
                return self.load_by(rule, &listed, named_at, report);
            }
        }
        self.keep(rule, path, bytes, named_at, report)
    }

    fn kept(&self, path: &str, report: &mut Report) -> Option<File> {
        let (file, fault) = self.loaded.get(path)?;
        fault.iter().for_each(|fault| report.add(fault.clone()));
        fault.as_ref().is_none_or(|fault| fault.severity != Severity::Error).then(|| file.clone())
    }

    fn keep(
        &mut self,
        rule: EncodingRule,
        path: &str,
        bytes: io::Result<Vec<u8>>,
        named_at: Span,
        report: &mut Report,
    ) -> Option<File> {
        let finding = match bytes {
            Ok(bytes) if bytes.len() <= limits::FILE_BYTES => {
                let (text, fault) = encoding::text_of(bytes, rule, self.sources.next_number());
                let text = Arc::new(text);
                let file = File {
                    number: self.sources.add(path, text.clone(), self.sources.owner(named_at).clone()),
                    text,
                };
                self.loaded.insert(path.into(), (file, fault));
                return self.kept(path, report);
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let folder = paths::folder_of(path);
                let names = self.files.list(folder).unwrap_or_default();
                let near = suggestion(&path[folder.len()..], names.iter().map(String::as_str));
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

fn outside_folder(path: &str, verb: &str, named_at: Span) -> Finding {
    Finding::new(Code::Unreadable, named_at, format!("`{path}` {verb} outside the mod's folder"))
        .help("a mod reads only its own files; copy it into the mod".to_owned())
}
