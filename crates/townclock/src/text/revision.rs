//! How a town's files differ between two readings, and where a place in the old text is in the new.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Json, Locator, Sources, Span, TextEdit};

/// Texts are first compared by runs of so many bytes.
const RUN: usize = 256;

/// For each file that differs, the one stretch that holds all its changes: as it was, and as it is.
#[derive(Clone, Default)]
pub(crate) struct Revision(BTreeMap<u32, [Span; 2]>);

impl Revision {
    /// Returns `None` unless both have the same files in the same order.
    pub fn between(old: &Sources, new: &Sources) -> Option<Self> {
        (old.paths().eq(new.paths()) && old.next_number() == new.next_number()).then_some(())?;
        Some(Self::of_common_files(old, new))
    }

    /// It compares the files that have the same number.
    pub fn of_common_files(old: &Sources, new: &Sources) -> Self {
        let files = 1..old.next_number().min(new.next_number());
        Self(
            files
                .filter_map(|file| Some((file, Self::change(file, &old.text(file), &new.text(file))?)))
                .collect(),
        )
    }

    /// The stretch that holds all the changes to one file, if it has any.
    pub fn change(file: u32, old: &str, new: &str) -> Option<[Span; 2]> {
        let (old, new) = Some((old.as_bytes(), new.as_bytes())).filter(|(old, new)| old != new)?;
        let mut head = alike(old.chunks_exact(RUN), new.chunks_exact(RUN)) * RUN;
        head += alike(old[head..].iter(), new[head..].iter());
        let mut tail = alike(old[head..].rchunks_exact(RUN), new[head..].rchunks_exact(RUN)) * RUN;
        tail += alike(old[head..].iter().rev().skip(tail), new[head..].iter().rev().skip(tail));
        Some([old, new].map(|text| Span::new(file, head..text.len() - tail)))
    }

    /// The stretch of the old text that the new text repeats from `start` on. It is empty within the change.
    pub fn unchanged_from(start: u32, change: Option<[Span; 2]>) -> Range<u32> {
        match change {
            None => start..u32::MAX,
            Some([old, new]) if start >= new.end => start - new.end + old.end..u32::MAX,
            Some([old, _]) => start..old.start,
        }
    }

    pub fn changes(&self) -> impl Iterator<Item = [Span; 2]> {
        self.0.values().copied()
    }

    /// The result means nothing for a span that begins or ends within a change.
    pub fn moved(&self, span: Span) -> Span {
        let Some([old, new]) = self.0.get(&span.file) else { return span };
        let moved = |offset: u32| offset - old.end + new.end;
        Span {
            start: if span.start >= old.end { moved(span.start) } else { span.start },
            end: if span.end >= old.end && span.end > old.start || span.start >= old.end {
                moved(span.end)
            } else {
                span.end
            },
            ..span
        }
    }

    pub fn move_json(&self, json: &mut Json) {
        json.move_spans(&|span| self.moved(span));
    }

    pub fn move_edit(&self, edit: &mut TextEdit, new: &Sources, locator: &mut Locator) {
        let Some([changed, _]) = self.changes().find(|[old, _]| new.path(*old) == edit.file) else { return };
        let span = self.moved(Span::new(changed.file, edit.bytes.clone()));
        edit.bytes = span.bytes();
        (_, edit.line, edit.column) = locator.position(span);
        (_, edit.end_line, edit.end_column) = locator.position(Span { start: span.end, ..span });
    }
}

/// How many items the two begin with in common.
fn alike<T: PartialEq>(one: impl Iterator<Item = T>, other: impl Iterator<Item = T>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).count()
}
