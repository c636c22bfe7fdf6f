//! Has the parser pass over the NPCs whose text is as it was.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{KeptNpc, KeptNpcs};
use crate::author::native::command_lists::respell_command_npc;
use crate::author::schema::fields::PREAMBLE;
use crate::text::{Finding, Json, JsonKind, Revision, Sources, Span, parse_town_file_skipping};

/// The depth of an item of `npcs`. An NPC at a lesser one is a file, or an item of a file that is a list.
const LISTED: usize = 2;

pub(in crate::author) struct Skipper<'a> {
    earlier: Option<(&'a KeptNpcs, &'a Sources)>,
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
    pub fn new(earlier: Option<(&'a KeptNpcs, &'a Sources)>, edited: &'a BTreeSet<Span>) -> Self {
        Self { earlier, edited, entries: RefCell::default() }
    }

    /// As [`parse_town_file`](crate::text::parse_town_file). Those who are passed over are left unparsed.
    pub fn parse(
        &self,
        text: &Arc<String>,
        file: u32,
        can_wait: fn(&Json) -> bool,
        findings: &mut Vec<Finding>,
    ) -> Option<Json> {
        let change = self.earlier.and_then(|(_, sources)| Revision::change(file, &sources.text(file), text));
        let entries = RefCell::new(Vec::new());
        let skip = |start: usize, depth| {
            let found = self.unchanged_at(Span::new(file, start..start), change);
            let found = found.filter(|(kept, span)| kept.depth == depth && !self.edited.contains(span));
            entries
                .borrow_mut()
                .push(((file, start as u32), Entry { depth, kept: found.map(|(kept, _)| kept) }));
            let (kept, span) = found?;
            Some(Json { kind: JsonKind::Unparsed { id: kept.written_id.clone(), text: text.clone() }, span })
        };
        let json = parse_town_file_skipping(text, file, can_wait, &skip, findings)?;
        self.entries.borrow_mut().extend(entries.into_inner());
        Some(json)
    }

    /// The NPC whose whole text is as it was and now begins here, and her new span.
    fn unchanged_at(&self, at: Span, change: Option<[Span; 2]>) -> Option<(&'a KeptNpc, Span)> {
        let (old_start, limit) = match change {
            None => (at.start, u32::MAX),
            Some([old, new]) if at.start >= new.end => (at.start - new.end + old.end, u32::MAX),
            Some([old, _]) => (at.start, old.start),
        };
        let kept =
            self.earlier?.0.starting_at(at.file, old_start).filter(|kept| kept.def.span.end <= limit)?;
        Some((kept, Span { end: at.start + (kept.def.span.end - old_start), ..at }))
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
