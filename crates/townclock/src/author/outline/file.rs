//! One file's outline, whether it is JSON, a sheet or a map.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::slots::collect;
use super::{NameKind, Position, Role, Scope, Slot, parse_tolerantly};
use crate::Content;
use crate::author::files::{FileLoader, Files};
use crate::author::formats::{self, LooseSchedule};
use crate::author::report::Report;
use crate::text::{Json, Name, Sources, Span};

/// A name is sought only in so long a span. A longer one is a whole map, where the same word may mean anything.
const LONGEST_SEARCHED: usize = 2_000;

/// One of a town's files, as it was read.
#[derive(Debug)]
pub struct SourceText {
    /// Its path.
    pub path: String,
    /// It is decoded, and has no byte-order mark.
    pub text: Arc<String>,
    /// The program that it is edited in, unless that is a text editor.
    pub edited_in: Option<String>,
    pub(crate) mod_id: Option<Name>,
}

pub(crate) struct Outline {
    pub source: Arc<SourceText>,
    /// It is `null` for a sheet or a map.
    pub tree: Json,
    pub comments: Vec<Range<usize>>,
    pub slots: Vec<Slot>,
    /// An included file has none, since it is told by its shape.
    root: Option<Position>,
}

impl SourceText {
    pub(crate) fn new(sources: &Sources, file: u32) -> Self {
        let span = Span::new(file, 0..0);
        let (path, mod_id) = (sources.path(span).into(), sources.mod_of(span).cloned());
        Self { path, text: sources.text(file), edited_in: sources.edited_in(file), mod_id }
    }

    /// Where a part of a slot's text is written. If it is not spelt out, as the name of a map may not be, that is an
    /// empty range at the slot's start.
    pub(crate) fn locate(&self, Slot { text, span, .. }: &Slot, part: Range<usize>) -> Range<usize> {
        let start = self.text.floor_char_boundary(span.start as usize);
        let written = self.text.get(start..span.end as usize).unwrap_or_default();
        if let Some(inner) = written.strip_prefix('"').filter(|inner| inner.contains('\\')) {
            let at = |offset| start + 1 + escaped_length(inner, offset);
            return at(part.start)..at(part.end);
        }
        let searched = || Some(written).filter(|written| written.len() <= LONGEST_SEARCHED);
        let found = match written.strip_prefix('"').is_some_and(|inner| inner.starts_with(&**text)) {
            true => Some(1),
            false => searched()
                .and_then(|all| all.find(&format!("\"{text}\"")).map(|at| at + 1).or(all.find(&**text))),
        };
        found.map_or(start..start, |at| start + at + part.start..start + at + part.end)
    }
}

/// How many bytes of a JSON text, as it is written, stand for its first `length`.
fn escaped_length(written: &str, length: usize) -> usize {
    let (mut at, mut decoded) = (0, 0);
    while let Some(letter) = written[at..].chars().next().filter(|_| decoded < length) {
        let code =
            written[at..].strip_prefix("\\u").and_then(|rest| u32::from_str_radix(rest.get(..4)?, 16).ok());
        let (size, meant) = match code {
            // Each half of a surrogate pair counts for half of its letter.
            Some(code) => (6, char::from_u32(code).map_or(2, char::len_utf8)),
            None if letter == '\\' => (2, 1),
            None => (letter.len_utf8(), letter.len_utf8()),
        };
        (at, decoded) = (written.ceil_char_boundary((at + size).min(written.len())), decoded + meant);
    }
    at
}

impl Outline {
    /// `text` may be newer than that of `sources`. A map has no slots here: see [`map_outlines`].
    pub fn new(sources: &Sources, file: u32, text: Arc<String>) -> Self {
        let mut outline = Self::empty(SourceText { text, ..SourceText::new(sources, file) });
        let source = outline.source.clone();
        if sources.is_sheet(Span::new(file, 0..0)) {
            read_sheet(file, &source.text).into_iter().for_each(|schedule| outline.add_loose(schedule));
        } else if !matches!(source.edited_in.as_deref(), Some("Tiled" | "LDtk")) {
            let is_manifest = source.path.to_lowercase().ends_with("/mod.json");
            outline.root = (file == 1).then(|| Position::new("town", ""));
            outline.root = outline.root.or(is_manifest.then(|| Position::new("mod", "mod")));
            let (tree, comments) = parse_tolerantly(&source.text);
            for json in tree.one_or_many() {
                let position = outline.position_of(json);
                if position.of_type.name == "definition" {
                    let schedule = formats::read_definition(json.clone(), &mut Report::default());
                    schedule.into_iter().for_each(|schedule| outline.add_loose(schedule));
                } else {
                    collect(json, &[], &position, &mut outline.slots);
                }
            }
            (outline.tree, outline.comments) = (tree, comments);
        }
        outline
    }

    fn empty(source: SourceText) -> Self {
        Self { source: source.into(), tree: Json::NULL, comments: Vec::new(), slots: Vec::new(), root: None }
    }

    /// `json` is the whole file, or an item of one that is a list.
    pub(super) fn position_of(&self, json: &Json) -> Position {
        self.root.clone().unwrap_or_else(|| Position::of_included(json, self.source.mod_id.is_some()))
    }

    fn add_loose(&mut self, LooseSchedule { npc, schedule }: LooseSchedule) {
        let npc = Json::object([("id", npc), ("schedules", vec![schedule].into())]);
        let scope = Scope { is_loose: true, ..Scope::default() };
        collect(&npc, &[], &Position { scope, ..Position::new("npc", "npcs") }, &mut self.slots);
    }
}

#[cfg(feature = "csv")]
fn read_sheet(number: u32, text: &Arc<String>) -> Vec<LooseSchedule> {
    let file = crate::author::files::File { number, text: text.clone() };
    formats::read_sheet(&file, &mut Default::default(), &mut Report::default()).unwrap_or_default()
}

#[cfg(not(feature = "csv"))]
fn read_sheet(_: u32, _: &Arc<String>) -> Vec<LooseSchedule> {
    Vec::new()
}

/// The names in a town's maps, which only its import rules can tell.
pub(crate) fn map_outlines(content: &Content) -> impl Iterator<Item = Outline> {
    let (mut slots, mut by_file) = (Vec::new(), BTreeMap::new());
    for map in &content.inputs().maps {
        collect(&map.json, &[], &Position::new("world", "worlds"), &mut slots);
        for warp in &map.warps {
            slots.push(Slot::new(Role::Uses(NameKind::World), &Scope::default(), &warp.to_world, warp.span));
            collect(&warp.door, &[], &Position::new("portal", ""), &mut slots);
        }
    }
    for slot in slots {
        let new = || Outline::empty(SourceText::new(&content.sources, slot.span.file));
        by_file.entry(slot.span.file).or_insert_with(new).slots.push(slot);
    }
    // A rule's `when` is in a town file, whose own outline has it.
    by_file.into_values().filter(|outline| outline.source.edited_in.is_some())
}

/// The files of a town that cannot be read, as far as its includes can be followed. Its maps are not among them.
pub(crate) fn gather_sources(files: &dyn Files, path: &str, mods: &[String]) -> Sources {
    let mut loader = FileLoader::new(files);
    loader.gather(path, files.read(path), mods, &mut Report::default());
    loader.sources
}

/// Why a text is no id.
pub(crate) fn id_fault(id: &str) -> Option<String> {
    let mut report = Report::default();
    report.check_id(id, Span::default());
    report.findings().next().map(|finding| finding.message.clone())
}
