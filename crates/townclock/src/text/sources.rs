//! The text of a town's files, and the way from a span to a file, a line and a field.
//!
//! Reading carries only spans. Lines and fields are worked out here, for the few that need them.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::stored_text::StoredText;
use super::{CellNames, Excerpt, Finding, Issue, Json, Name, ParseTownFile, Span, parse_town_file};

/// The bytes between two remembered positions. It bounds the scan, even in a file of one line.
const MARK_SPACING: usize = 256;
/// The most bytes of a line that an excerpt shows on either side of where an error begins.
const EXCERPT_REACH: usize = 240;

#[derive(Clone, Default)]
pub(crate) struct Sources(Vec<Arc<SourceFile>>);

/// Who brought a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Town,
    Mod(Name),
    /// It is the text of a patch that the game made in play.
    Patch,
}

#[derive(Clone)]
struct SourceFile {
    path: String,
    owner: Owner,
    text: StoredText,
    /// Present if it is a spreadsheet.
    cells: Option<CellNames>,
}

impl Sources {
    /// Keeps a file, and gives its number in spans.
    pub fn add(&mut self, path: &str, text: Arc<String>, owner: Owner) -> u32 {
        self.0.push(Arc::new(SourceFile {
            path: path.into(),
            owner,
            text: StoredText::Plain(text),
            cells: None,
        }));
        self.0.len() as u32
    }

    /// The number that the next file to be added will have.
    pub fn next_number(&self) -> u32 {
        self.0.len() as u32 + 1
    }

    /// Makes issues in the file of this span name rows and columns.
    #[cfg(feature = "csv")]
    pub fn name_cells(&mut self, span: Span, cells: CellNames) {
        Arc::make_mut(&mut self.0[span.file as usize - 1]).cells = Some(cells);
    }

    /// A mod's id is known only once its first file has been read.
    pub fn set_owner(&mut self, span: Span, owner: Owner) {
        Arc::make_mut(&mut self.0[span.file as usize - 1]).owner = owner;
    }

    pub fn is_sheet(&self, span: Span) -> bool {
        self.file(span).is_some_and(|file| file.cells.is_some())
    }

    pub fn owner(&self, span: Span) -> &Owner {
        self.file(span).map_or(&Owner::Town, |file| &file.owner)
    }

    /// The id of the mod whose file a span is in.
    pub fn mod_of(&self, span: Span) -> Option<&Name> {
        if let Owner::Mod(id) = self.owner(span) { Some(id) } else { None }
    }

    fn file(&self, span: Span) -> Option<&SourceFile> {
        self.0.get(span.file.checked_sub(1)? as usize).map(|file| &**file)
    }

    /// The path of the file that a span is in, or nothing.
    pub fn path(&self, span: Span) -> &str {
        self.file(span).map_or("", |file| &file.path)
    }

    /// The whole text of the file that has this number. A long one must be decompressed.
    pub fn text(&self, file: u32) -> Arc<String> {
        self.file(Span::new(file, 0..0)).map(|file| file.text.get()).unwrap_or_default()
    }

    /// Compresses long files, whose text is seldom needed once they are read. A patch shares its text with saves.
    pub fn compress(&mut self) {
        for file in self.0.iter_mut().filter(|file| file.owner != Owner::Patch) {
            if let Some(text) = file.text.compressed() {
                Arc::make_mut(file).text = text;
            }
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|file| file.owner != Owner::Patch).map(|file| &*file.path)
    }

    /// Whether both have the same paths, in the same order and with the same owners.
    pub fn has_same_files(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self
                .0
                .iter()
                .zip(&other.0)
                .all(|(own, other)| (&own.path, &own.owner) == (&other.path, &other.owner))
    }

    /// Makes a locator. It indexes each file once, so reuse it for many spans.
    pub fn locator(&self) -> Locator<'_> {
        self.locator_with(&parse_town_file)
    }

    pub fn locator_with<'a>(&'a self, parse: ParseTownFile<'a>) -> Locator<'a> {
        Locator { sources: self, parse, indexes: BTreeMap::new() }
    }
}

impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|file| &file.path)).finish()
    }
}

/// A span as a file, a line, a column and a field. For a span in no file, all are empty or 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceLocation {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub field: String,
    pub excerpt: Option<Excerpt>,
}

pub(crate) struct Locator<'a> {
    sources: &'a Sources,
    parse: ParseTownFile<'a>,
    indexes: BTreeMap<u32, LineIndex>,
}

struct LineIndex {
    text: Arc<String>,
    /// The line and column at each multiple of [`MARK_SPACING`], as far as anyone has asked.
    marks: Vec<(u32, u32)>,
    /// Parsed only for those who ask for a field.
    tree: OnceCell<Option<Json>>,
}

impl<'a> Locator<'a> {
    pub fn mod_of(&self, span: Span) -> Option<String> {
        self.sources.mod_of(span).map(|id| id.to_string())
    }

    /// The file, line and column alone, which cost far less than the field does.
    pub fn position(&mut self, span: Span) -> (&'a str, u32, u32) {
        let Some(SourceFile { path, .. }) = self.sources.file(span) else { return ("", 0, 0) };
        let LineIndex { text, marks, .. } = self.index(span);
        let start = text.floor_char_boundary(span.start as usize);
        let mark = start / MARK_SPACING;
        for last in marks.len() - 1..mark {
            marks.push(advance(marks[last], text, last * MARK_SPACING..(last + 1) * MARK_SPACING));
        }
        let (line, column) = advance(marks[mark], text, mark * MARK_SPACING..start);
        (path, line, column)
    }

    /// What is written at a span, or nothing.
    pub fn text(&mut self, span: Span) -> &str {
        self.index(span).text.get(span.bytes()).unwrap_or_default()
    }

    fn index(&mut self, span: Span) -> &mut LineIndex {
        self.indexes.entry(span.file).or_insert_with(|| LineIndex::new(self.sources.text(span.file)))
    }

    pub fn origin(&mut self, span: Span) -> SourceLocation {
        let Some(SourceFile { path, cells, .. }) = self.sources.file(span) else {
            return SourceLocation::default();
        };
        let ((_, line, column), parse) = (self.position(span), self.parse);
        let LineIndex { text, tree, .. } = &*self.index(span);
        let start = text.floor_char_boundary(span.start as usize);
        let tree = || tree.get_or_init(|| parse(text, span.file, |_| true, &mut Vec::new()));
        let in_sheet = cells.as_ref().map(|cells| cells.name(span));
        let field = in_sheet.or_else(|| Some(tree().as_ref()?.field_at(span))).unwrap_or_default();
        SourceLocation {
            file: path.clone(),
            line,
            column,
            field,
            excerpt: Some(excerpt(text, start, span.end as usize)),
        }
    }

    pub fn issue(&mut self, finding: Finding) -> Issue {
        let SourceLocation { file, line, column, field, excerpt } = self.origin(finding.span);
        let (field, mod_id) = (finding.field_under(field), self.mod_of(finding.span));
        let Finding { code, severity, message, help, fixes, npc, block, also, pairs, time, .. } = finding;
        let (code, npc) = (code.describe().0, npc.map(|npc| npc.to_string()));
        Issue {
            code,
            severity,
            message,
            file,
            line,
            column,
            field,
            npc,
            block,
            also,
            pairs,
            help,
            fixes,
            example: None,
            time,
            excerpt,
            is_brought_by_mods: mod_id.is_some(),
            mod_id,
        }
    }
}

impl LineIndex {
    fn new(text: Arc<String>) -> Self {
        Self { text, marks: vec![(1, 1)], tree: OnceCell::new() }
    }
}

/// `over` is at most [`MARK_SPACING`] bytes. They are counted and not stepped through, which is several times quicker.
fn advance((line, column): (u32, u32), text: &str, over: std::ops::Range<usize>) -> (u32, u32) {
    fn count(bytes: &[u8], is_counted: impl Fn(u8) -> bool) -> u32 {
        bytes.iter().map(|&byte| u16::from(is_counted(byte))).sum::<u16>().into()
    }
    let (bytes, next) = (&text.as_bytes()[over.clone()], text.as_bytes().get(over.end));
    let bytes = bytes.strip_suffix(b"\r").filter(|_| next == Some(&b'\n')).unwrap_or(bytes);
    let letters = |bytes| count(bytes, |byte| byte & 0xc0 != 0x80);
    let is_break = |byte| byte == b'\n' || byte == b'\r';
    let breaks = count(bytes, is_break);
    if breaks == 0 {
        return (line, column + letters(bytes));
    }
    let pairs =
        bytes.iter().zip(&bytes[1..]).map(|(&one, &next)| u16::from((one == b'\r') & (next == b'\n')));
    let last_line = bytes.rsplit(|&byte| is_break(byte)).next().unwrap_or_default();
    (line + breaks - u32::from(pairs.sum::<u16>()), 1 + letters(last_line))
}

fn excerpt(text: &str, start: usize, end: usize) -> Excerpt {
    let before = &text[text.floor_char_boundary(start.saturating_sub(EXCERPT_REACH))..start];
    let after = &text[start..text.floor_char_boundary(start + EXCERPT_REACH)];
    let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
    let after = after.split(['\n', '\r']).next().unwrap_or_default();
    let length = after.floor_char_boundary(end.saturating_sub(start));
    Excerpt { text: format!("{before}{after}"), underline: before.len()..before.len() + length }
}

impl Json {
    /// The path to the innermost value that holds the span, such as `npcs[0].speed`. The tree must be
    /// as it was parsed.
    pub fn field_at(&self, span: Span) -> String {
        self.field_under(String::new(), span)
    }

    fn field_under(&self, path: String, span: Span) -> String {
        let json = self.parsed();
        let (items, members) = (json.as_list().unwrap_or_default(), json.members());
        let index = items.partition_point(|item| item.span.end < span.end);
        let member = members.get(members.partition_point(|member| member.value.span.end < span.end));
        if let Some(item) = items.get(index).filter(|item| item.span.start <= span.start) {
            item.field_under(format!("{path}[{index}]"), span)
        } else if let Some(member) = member.filter(|member| member.key_span.start <= span.start) {
            let dot = if path.is_empty() { "" } else { "." };
            member.value.field_under(format!("{path}{dot}{}", member.key), span)
        } else {
            path
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_gives_the_position_that_stepping_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let pieces = (0..9_000).map(|_| ["a", "é", "😀", "\n", "\r", "\r\n"][rng.usize(..6)]);
        let text = String::from_iter(pieces) + &"é".repeat(MARK_SPACING);
        let mut sources = Sources::default();
        let file = sources.add("a.json", text.clone().into(), Owner::Town);
        let (mut locator, mut line, mut column) = (sources.locator(), 1, 1);
        for (start, letter) in text.char_indices() {
            assert_eq!(
                locator.position(Span::new(file, start..start)),
                ("a.json", line, column),
                "at {start}"
            );
            (line, column) = match letter {
                '\r' if text[start..].starts_with("\r\n") => (line, column),
                '\n' | '\r' => (line + 1, 1),
                _ => (line, column + 1),
            };
        }
    }

    #[test]
    fn spans_become_lines_columns_and_fields_whatever_the_line_ends() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("{{{}\"é\": [1, {{\"at\": \"here\"}}]}}", ending.repeat(300));
            let start = text.find("\"here").unwrap();
            let mut sources = Sources::default();
            let file = sources.add("a.json", text.into(), Owner::Town);
            let origin = sources.locator().origin(Span::new(file, start..start + 6));
            assert_eq!((origin.line, origin.column, &*origin.field), (301, 17, "é[1].at"));
            let Excerpt { text, underline } = origin.excerpt.unwrap();
            assert_eq!(&text[underline], "\"here\"");
        }
    }
}
