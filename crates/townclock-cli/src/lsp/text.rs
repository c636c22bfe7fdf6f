//! A file's text, and the ways between its bytes and an editor's positions.

use std::ops::Range;
use std::sync::Arc;

use lsp_types::Position;

/// What an editor counts along a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Units {
    Utf8,
    Utf16,
}

/// Offsets count in its [`body`](Self::body), as the library's do.
#[derive(Clone)]
pub struct Text {
    /// As the editor has it. A few keep the byte-order mark.
    whole: Arc<String>,
    line_starts: Vec<usize>,
    /// Whether each of the editor's units is a byte.
    counts_bytes: bool,
    units: Units,
}

impl Text {
    pub fn new(whole: Arc<String>, units: Units) -> Self {
        let bytes = whole.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let line_starts = [0].into_iter().chain(ends.map(|at| at + 1)).collect();
        Self { line_starts, counts_bytes: units == Units::Utf8 || whole.is_ascii(), whole, units }
    }

    pub fn body(&self) -> &str {
        self.whole.strip_prefix('\u{feff}').unwrap_or(&self.whole)
    }

    fn mark_length(&self) -> usize {
        self.whole.len() - self.body().len()
    }

    /// Makes an edit, and returns where the new text ends.
    pub fn replace(&mut self, range: lsp_types::Range, new_text: &str) -> Position {
        let start = self.whole_offset(range.start);
        let (end, mut whole) = (self.whole_offset(range.end).max(start), std::mem::take(&mut self.whole));
        Arc::make_mut(&mut whole).replace_range(start..end, new_text);
        *self = Self::new(whole, self.units);
        self.position((start + new_text.len()).saturating_sub(self.mark_length()))
    }

    /// A position past the end of a line is at its end.
    pub fn offset(&self, position: Position) -> usize {
        self.whole_offset(position).saturating_sub(self.mark_length())
    }

    fn whole_offset(&self, Position { line, character }: Position) -> usize {
        let (start, text) = self.line(line as usize);
        if self.counts_bytes {
            return start + text.floor_char_boundary(character as usize);
        }
        let mut counted = 0;
        let is_past = |letter: char| {
            counted += letter.len_utf16();
            counted > character as usize
        };
        start + text.find(is_past).unwrap_or(text.len())
    }

    /// An issue's line and column count from 1, and in letters.
    pub fn offset_of_letter(&self, line: u32, column: u32) -> usize {
        let (start, text) = self.line(line.saturating_sub(1) as usize);
        let column = column.saturating_sub(1) as usize + usize::from(start < self.mark_length());
        let offset = start + text.char_indices().nth(column).map_or(text.len(), |(at, _)| at);
        offset.saturating_sub(self.mark_length())
    }

    /// Where a line starts, and its text with no ending.
    fn line(&self, line: usize) -> (usize, &str) {
        let [start, end] =
            [line, line + 1].map(|line| self.line_starts.get(line).copied().unwrap_or(self.whole.len()));
        (start, self.whole[start..end].trim_end_matches(['\n', '\r']))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.whole.floor_char_boundary(offset + self.mark_length());
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let before = &self.whole[self.line_starts[line]..offset];
        Position::new(
            line as u32,
            if self.counts_bytes { before.len() } else { before.encode_utf16().count() } as u32,
        )
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }
}
