//! What the language server knows of a town. Places in files are bytes of their decoded text.

mod completion;
mod hover;
mod index;
mod rename;
mod resolve;
mod suggestions;
mod visits;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

pub use crate::author::outline::{NameKind, SourceText};
pub use completion::{Completion, CompletionKind, Completions};
pub use index::{Mention, NameIndex, Symbol};
pub use suggestions::{suggestions, suggestions_in_cell};

use super::NewGame;
use crate::author::outline::{Outline, gather_sources, map_outlines, parse_tolerantly, target_sections};
use crate::text::{Json, Sources, Span};
use crate::{Content, Files, Issue, Issues};

/// A town that is being edited: what came of its latest reading, and the last content that could be read.
pub struct Analysis {
    path: String,
    mods: Vec<String>,
    last_good: Option<Arc<Content>>,
    /// The files that differ from those of `last_good`. It is `None` if files may have come or gone.
    changed: Option<BTreeSet<String>>,
    failure: Option<Issues>,
    /// The outlines of an earlier index, which the next takes over for the files that are the same.
    outlines: Vec<Arc<Outline>>,
    /// The next is made from it, so that only the NPCs who have changed are compiled.
    earlier_game: Option<NewGame>,
    // A keystroke needs none of these three.
    gathered: OnceCell<Sources>,
    index: OnceCell<NameIndex>,
    new_game: OnceCell<Option<NewGame>>,
}

/// Some of a file's text.
#[derive(Clone, Debug)]
pub struct Located {
    /// The file.
    pub source: Arc<SourceText>,
    /// The bytes of its text.
    pub bytes: Range<usize>,
}

impl Analysis {
    /// Reads the town file at `path`, with the mods in these folders.
    pub fn new(files: &dyn Files, path: String, mods: Vec<String>) -> Self {
        let mut analysis = Self {
            path,
            mods,
            last_good: None,
            changed: None,
            failure: None,
            outlines: Vec::new(),
            earlier_game: None,
            gathered: OnceCell::new(),
            index: OnceCell::new(),
            new_game: OnceCell::new(),
        };
        analysis.read_again(files, None);
        analysis
    }

    /// `changed` has the files whose text may differ. It is `None` if files may have come or gone.
    pub fn read_again(&mut self, files: &dyn Files, changed: Option<BTreeSet<String>>) {
        self.changed = self.changed.take().zip(changed).map(|(earlier, now)| &earlier | &now);
        let read = match self.last_good.as_ref().zip(self.changed.as_ref()) {
            Some((old, changed)) => {
                super::read_changed(old, files, &Vec::from_iter(changed.iter().map(String::as_str)))
            }
            None => super::read_in_part(files, &self.path, &self.mods),
        };
        self.failure = match read {
            Ok(content) => {
                (self.last_good, self.changed) = (Some(content.into()), Some(BTreeSet::new()));
                self.earlier_game = self.new_game.take().flatten().or(self.earlier_game.take());
                None
            }
            Err(issues) => Some(issues),
        };
        self.gathered.take();
        if let Some(index) = self.index.take() {
            self.outlines = index.outlines;
        }
    }

    /// The town as it stands, unless that cannot be read.
    pub fn content(&self) -> Option<&Arc<Content>> {
        self.last_good.as_ref().filter(|_| self.failure.is_none())
    }

    /// What reading found.
    pub fn issues(&self) -> &[Issue] {
        self.failure.as_deref().or(self.content().map(|content| content.warnings())).unwrap_or_default()
    }

    /// Its files, some of them twice. While it cannot be read they are those of the last good reading, and are gathered anew
    /// only if that may lack some.
    fn source_files(&self, files: &dyn Files) -> impl Iterator<Item = SourceFile<'_>> {
        let may_lack_some = self.failure.is_some() && (self.last_good.is_none() || self.changed.is_none());
        let gathered = may_lack_some
            .then(|| self.gathered.get_or_init(|| gather_sources(files, &self.path, &self.mods)));
        let good = self.last_good.as_ref().map(|good| (&good.sources, Some(good.encoding)));
        gathered.map(|sources| (sources, None)).into_iter().chain(good).flat_map(
            move |(sources, encoding)| {
                (1..).zip(sources.paths()).map(move |(number, path)| {
                    let stale_in = encoding
                        .filter(|_| self.changed.as_ref().is_none_or(|changed| changed.contains(path)));
                    SourceFile { sources, number, path, stale_in }
                })
            },
        )
    }

    /// The text of one of its files, as its issues count in it.
    pub fn text(&self, files: &dyn Files, path: &str) -> Option<Arc<String>> {
        let known = self.source_files(files).find(|file| file.path == path).map(|file| file.text(files));
        // Such as a map, which is not gathered.
        known.or_else(|| read_text(files, path, encoding_rs::UTF_8))
    }

    /// Whether a file is another program's, such as a sheet. Of a town that cannot be read, it goes by the last that could.
    pub fn is_edited_elsewhere(&self, path: &str) -> bool {
        let sources = self.last_good.as_ref().map(|content| &content.sources);
        sources.and_then(|sources| sources.edited_in(file_number(sources, path)?)).is_some()
    }

    /// Whether a file is a spreadsheet.
    pub fn is_sheet(&self, path: &str) -> bool {
        let Some(sources) = self.last_good.as_ref().map(|content| &content.sources) else { return false };
        file_number(sources, path).is_some_and(|file| sources.is_sheet(crate::text::Span::new(file, 0..0)))
    }

    /// Its names. They are found when they are first asked for.
    pub fn names(&self, files: &dyn Files) -> &NameIndex {
        self.index.get_or_init(|| {
            let known =
                BTreeMap::from_iter(self.outlines.iter().map(|outline| (&*outline.source.path, outline)));
            let mut outlines =
                Vec::from_iter(self.last_good.iter().flat_map(|good| map_outlines(good)).map(Arc::new));
            let mut seen = BTreeSet::from_iter(outlines.iter().map(|outline| outline.source.path.clone()));
            for file in self.source_files(files).filter(|file| seen.insert(file.path.into())) {
                let (text, mod_id) = (file.text(files), file.sources.mod_of(Span::new(file.number, 0..0)));
                let old = known
                    .get(file.path)
                    .filter(|old| old.source.text == text && old.source.mod_id.as_ref() == mod_id);
                outlines.push(old.map_or_else(
                    || Outline::new(file.sources, file.number, text).into(),
                    |&old| old.clone(),
                ));
            }
            NameIndex::new(outlines)
        })
    }

    /// Where the other NPCs and blocks that an issue concerns are written, each with its name in words.
    pub fn also_affected(&self, issue: &Issue, most: usize) -> Vec<(String, String, Range<usize>)> {
        let Some(content) = self.content() else { return Vec::new() };
        let find = |also: &crate::Affected| {
            let def = content.entities.iter().find(|def| *def.id == *also.npc)?;
            let (schedule, block) =
                also.block.as_deref().map_or(("", ""), |name| name.split_once('/').unwrap_or((name, "")));
            let own = def.npc.iter().flat_map(|npc| npc.schedules.iter());
            let schedule = own
                .chain(content.events.iter().map(|event| &event.schedule))
                .find(|one| *one.id == *schedule);
            let block = schedule.and_then(|schedule| schedule.blocks.iter().find(|one| *one.id == *block));
            let span =
                block.map(|block| block.span).or(schedule.map(|schedule| schedule.span)).unwrap_or(def.span);
            let words =
                also.block.as_ref().map_or(also.npc.clone(), |block| format!("{}'s `{block}`", also.npc));
            Some((words, content.sources.path(span).into(), span.bytes()))
        };
        issue.also.iter().take(most).filter_map(find).collect()
    }
}

/// A file of some reading.
struct SourceFile<'a> {
    sources: &'a Sources,
    number: u32,
    path: &'a str,
    /// Its encoding, if it has changed since that reading.
    stale_in: Option<&'static encoding_rs::Encoding>,
}

impl SourceFile<'_> {
    fn text(&self, files: &dyn Files) -> Arc<String> {
        let newer = self.stale_in.and_then(|encoding| read_text(files, self.path, encoding));
        newer.unwrap_or_else(|| self.sources.text(self.number))
    }
}

fn read_text(files: &dyn Files, path: &str, encoding: &'static encoding_rs::Encoding) -> Option<Arc<String>> {
    Some(encoding.decode(&files.read(path).ok()?).0.into_owned().into())
}

fn file_number(sources: &Sources, path: &str) -> Option<u32> {
    (1..).zip(sources.paths()).find(|&(_, own)| own == path).map(|(file, _)| file)
}

/// The file system, for a provider of files that lays unsaved text over it.
#[cfg(all(feature = "fs", not(all(target_family = "wasm", target_os = "unknown"))))]
pub fn disk() -> &'static dyn Files {
    &crate::author::Disk
}

/// Whether a file that is called `town.json` is a town's, and not some other program's. It may have errors.
pub fn is_town_file(bytes: &[u8]) -> bool {
    sketch(bytes).get("format").and_then(Json::as_integer).is_some()
}

/// If a file that is called `mod.json` is a town's mod: its id, and those of the mods that it comes after.
pub fn mod_ids(bytes: &[u8]) -> Option<(String, Vec<String>)> {
    let json = sketch(bytes);
    let mut own_keys = target_sections().chain(["patch", "include", "maps", "needs"]);
    let earlier = ["needs", "after"].into_iter().filter_map(|key| json.get(key)).flat_map(Json::one_or_many);
    let id = json.get("id")?.as_str().filter(|_| own_keys.any(|key| json.get(key).is_some()))?;
    Some((id.into(), earlier.filter_map(Json::as_str).map(String::from).collect()))
}

fn sketch(bytes: &[u8]) -> Json {
    parse_tolerantly(&encoding_rs::UTF_8.decode(bytes).0).0
}
