//! Rows and columns, as a spreadsheet shows them.

use super::Span;

/// Where the rows and the cells of a file are, so that issues can name them.
#[derive(Clone, Default)]
pub(crate) struct CellNames {
    pub headings: Vec<String>,
    /// Each row's number and its cells, in order.
    pub rows: Vec<(u32, Box<[Span]>)>,
}

impl CellNames {
    /// `row 5, column C (from)` within a cell, and `row 5` for more of a row.
    pub(super) fn name(&self, span: Span) -> String {
        let begun = |cells: &[Span]| cells.first().is_some_and(|first| first.start <= span.start);
        let Some((row, cells)) = self.rows[..self.rows.partition_point(|(_, cells)| begun(cells))].last()
        else {
            return String::new();
        };
        let Some(column) = cells.iter().position(|cell| cell.start <= span.start && span.end <= cell.end)
        else {
            return format!("row {row}");
        };
        match self.headings.get(column).filter(|heading| !heading.is_empty()) {
            Some(heading) => format!("row {row}, column {} ({heading})", letters(column)),
            None => format!("row {row}, column {}", letters(column)),
        }
    }
}

/// `A` for 0, and `AA` for 26.
fn letters(column: usize) -> String {
    let before = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

#[cfg(test)]
mod tests {
    #[test]
    fn columns_are_lettered_as_in_a_spreadsheet() {
        assert_eq!([0, 25, 26, 701, 702].map(super::letters), ["A", "Z", "AA", "ZZ", "AAA"]);
    }
}
