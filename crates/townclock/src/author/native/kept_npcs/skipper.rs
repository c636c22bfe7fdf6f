//! Has the parser pass over the NPCs whose text is as it was.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{KeptNpc, KeptNpcs};
use crate::author::native::command_lists::respell_command_npc;
use crate::author::schema::fields::PREAMBLE;
use crate::text::{Finding, Json, JsonKind, Revision, Skip, Span, parse_town_file_skipping};

/// The depth of an item of `npcs`. An NPC at a lesser one is a file, or an item of a file that is a list.
const LISTED: usize = 2;

pub(in crate::author) struct Skipper<'a> {
    earlier: Option<&'a KeptNpcs>,
    /// The NPCs that must be parsed all the same.
    edited: &'a BTreeSet<Span>,
    /// By file and start: each value that may be an NPC, in the files that could be parsed.
    entries: RefCell<FxHashMap<(u32, u32), Entry<'a>>>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub depth: usize,
    /// It is set if she was passed over.
    pub kept: Option<&'a KeptNpc>,
}

impl<'a> Skipper<'a> {
    pub fn new(earlier: Option<&'a KeptNpcs>, edited: &'a BTreeSet<Span>) -> Self {
        Self { earlier, edited, entries: RefCell::default() }
    }

    /// As [`parse_town_file`](crate::text::parse_town_file). Those who are passed over are left unparsed. `change` is
    /// the file's since the earlier reading.
    pub fn parse(
        &self,
        text: &Arc<String>,
        file: u32,
        change: Option<[Span; 2]>,
        can_wait: fn(&Json) -> bool,
        skip_other: Skip,
        findings: &mut Vec<Finding>,
    ) -> Option<Json> {
        let entries = RefCell::new(Vec::new());
        let skip = |start: usize, depth| {
            let found = self.unchanged_at(Span::new(file, start..start), change);
            let found = found.filter(|(kept, span)| kept.depth == depth && !self.edited.contains(span));
            entries
                .borrow_mut()
                .push(((file, start as u32), Entry { depth, kept: found.map(|(kept, _)| kept) }));
            let Some((kept, span)) = found else { return skip_other(start, depth) };
            Some(Json { kind: JsonKind::Unparsed { id: kept.written_id.clone(), text: text.clone() }, span })
        };
        let json = parse_town_file_skipping(text, file, can_wait, &skip, findings)?;
        self.entries.borrow_mut().extend(entries.into_inner());
        Some(json)
    }

    /// The NPC whose whole text is as it was and now begins here, and her new span.
    fn unchanged_at(&self, at: Span, change: Option<[Span; 2]>) -> Option<(&'a KeptNpc, Span)> {
        let unchanged = Revision::unchanged_from(at.start, change);
        let kept = self.earlier?.starting_at(at.file, unchanged.start)?;
        let span = Span { end: at.start + (kept.def.span.end - unchanged.start), ..at };
        (kept.def.span.end <= unchanged.end).then_some((kept, span))
    }

    pub(super) fn entry(&self, span: Span) -> Option<Entry<'a>> {
        self.entries.borrow().get(&(span.file, span.start)).copied()
    }

    pub fn has_skipped(&self, span: Span) -> bool {
        self.entry(span).is_some_and(|entry| entry.kept.is_some())
    }

    pub(super) fn count_skipped(&self) -> usize {
        self.entries.borrow().values().filter(|entry| entry.kept.is_some()).count()
    }
}

impl KeptNpc {
    /// Gives her the tree that she would have had by now, had she not been passed over.
    pub(super) fn parse_late(&self, json: &mut Json) {
        json.parse_in_place();
        if self.depth < LISTED {
            PREAMBLE.iter().for_each(|key| drop(json.remove(key)));
        }
        respell_command_npc(json);
    }
}
