//! Text to rows of cells, each with its place in the file.

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::author::files::File;
use crate::author::limits;
use crate::text::{Code, Finding, Span};

pub(super) struct SheetCell {
    /// Without the blanks around it.
    pub text: String,
    pub span: Span,
}

pub(super) struct SheetRow {
    /// As a spreadsheet numbers it: empty rows count, and a line break within a cell does not.
    pub number: u32,
    /// Never empty.
    pub cells: Vec<SheetCell>,
}

impl SheetRow {
    pub fn span(&self) -> Span {
        Span { end: self.cells[self.cells.len() - 1].span.end, ..self.cells[0].span }
    }
}

/// The rows that are not empty lines. An error is the last item.
pub(super) struct SheetRows<'f> {
    file: &'f File,
    reader: csv_core::Reader,
    delimiter: char,
    /// How much the reader has taken, and where the last row's text ended.
    taken: usize,
    last_end: usize,
    number: u32,
    has_failed: bool,
}

impl<'f> SheetRows<'f> {
    pub fn new(file: &'f File, delimiter: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(delimiter).build();
        Self {
            file,
            reader,
            delimiter: delimiter.into(),
            taken: 0,
            last_end: 0,
            number: 1,
            has_failed: false,
        }
    }

    fn row(&mut self) -> Result<Option<SheetRow>, Box<Finding>> {
        let mut cells = Vec::new();
        while let Some((cell, ends_row)) = self.cell(cells.is_empty())? {
            if cells.len() == limits::SHEET_COLUMNS {
                let message = format!("a row has at most {} cells", limits::SHEET_COLUMNS);
                return Err(Finding::new(Code::Limit, cell.span, message).into());
            }
            cells.push(cell);
            if ends_row {
                let row = SheetRow { number: 0, cells };
                let between = &self.file.text[self.last_end..row.span().start as usize];
                self.number +=
                    (between.matches(['\r', '\n']).count() - between.matches("\r\n").count()) as u32;
                self.last_end = row.span().end as usize;
                return Ok(Some(SheetRow { number: self.number, ..row }));
            }
        }
        Ok(None)
    }

    /// Also returns whether it is its row's last.
    fn cell(&mut self, starts_row: bool) -> Result<Option<(SheetCell, bool)>, Box<Finding>> {
        let (text, from) = (&**self.file.text, self.taken);
        let (mut bytes, mut piece) = (Vec::new(), [0; 128]);
        let (ends_row, is_at_end) = loop {
            let rest = &text.as_bytes()[self.taken..];
            let (result, taken, written) = self.reader.read_field(rest, &mut piece);
            self.taken += taken;
            bytes.extend_from_slice(&piece[..written]);
            match result {
                ReadFieldResult::Field { record_end } => break (record_end, rest.is_empty()),
                ReadFieldResult::End => return Ok(None),
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        };
        // The reader has also taken any empty lines before the cell, and the one byte that ends it.
        let end = if is_at_end { self.taken } else { self.taken - 1 };
        let raw = &text[from..end];
        let raw = if starts_row { raw.trim_start_matches(['\r', '\n']) } else { raw };
        let span = self.file.span(end - raw.len()..end);
        let is_closed = raw.trim_end().ends_with('"') && raw.matches('"').count().is_multiple_of(2);
        if raw.starts_with('"') && !is_closed && (is_at_end || raw.contains(['\r', '\n', self.delimiter])) {
            let finding = Finding::new(Code::Syntax, span, "this cell's opening quote is never closed");
            return Err(finding
                .help("end the cell with \", and write a quote within it as \"\"".to_owned())
                .into());
        }
        let cell = String::from_utf8_lossy(&bytes);
        // The reader takes a quote after a space as part of the text, but people mean it as a quote.
        let padded = raw.strip_prefix(' ').and_then(|raw| raw.trim().strip_prefix('"')?.strip_suffix('"'));
        let text = padded
            .unwrap_or(&cell)
            .trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}".contains(c));
        Ok(Some((SheetCell { text: text.replace("\r\n", "\n"), span }, ends_row)))
    }
}

impl Iterator for SheetRows<'_> {
    type Item = Result<SheetRow, Box<Finding>>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = if self.has_failed { None } else { self.row().transpose() };
        self.has_failed |= matches!(row, Some(Err(_)));
        row
    }
}
