//! How a town's files differ between two readings, and where a place in the old text is in the new.

use std::collections::BTreeMap;

use super::{Locator, Sources, Span, TextEdit};

/// For each file that differs, the one stretch that holds all its changes: as it was, and as it is.
pub(crate) struct Revision(BTreeMap<u32, [Span; 2]>);

impl Revision {
    /// Returns `None` unless both have the same files in the same order.
    pub fn between(old: &Sources, new: &Sources) -> Option<Self> {
        (old.paths().eq(new.paths()) && old.next_number() == new.next_number()).then_some(())?;
        let changes = (1..new.next_number()).filter_map(|file| {
            let texts = Some([old.text(file), new.text(file)]).filter(|[old, new]| old != new)?;
            let [old, new] = texts.each_ref().map(|text| text.as_bytes());
            let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
            let tail =
                old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
            Some((file, [old, new].map(|text| Span::new(file, head..text.len() - tail))))
        });
        Some(Self(changes.collect()))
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

    pub fn move_edit(&self, edit: &mut TextEdit, new: &Sources, locator: &mut Locator) {
        let Some([changed, _]) = self.changes().find(|[old, _]| new.path(*old) == edit.file) else { return };
        let span = self.moved(Span::new(changed.file, edit.bytes.clone()));
        edit.bytes = span.start as usize..span.end as usize;
        (_, edit.line, edit.column) = locator.position(span);
        (_, edit.end_line, edit.end_column) = locator.position(Span { start: span.end, ..span });
    }
}
