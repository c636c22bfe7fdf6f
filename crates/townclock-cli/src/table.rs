//! Text in columns.

use std::fmt;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::style::{STRONG, plain};

/// Columns as wide as their widest cell. A column with nothing below its heading is left out.
///
/// It displays with no final newline. Cells may hold users' text as it is.
pub struct Table {
    rows: Vec<(Style, Vec<String>)>,
}

impl Table {
    pub fn new(headings: &[&str]) -> Self {
        let mut table = Self { rows: Vec::new() };
        table.styled_row(STRONG, headings);
        table
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item: AsRef<str>>) {
        self.styled_row(Style::new(), cells);
    }

    pub fn styled_row(&mut self, style: Style, cells: impl IntoIterator<Item: AsRef<str>>) {
        self.rows.push((style, cells.into_iter().map(|cell| plain(cell.as_ref())).collect()));
    }

    /// None for a column that is left out.
    fn width(&self, column: usize) -> Option<usize> {
        let width_in = |(_, cells): &(Style, Vec<String>)| cells.get(column).map_or(0, |cell| cell.width());
        let body = self.rows[1..].iter().map(width_in).max();
        (body != Some(0)).then(|| body.unwrap_or(0).max(width_in(&self.rows[0])))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths: Vec<_> = (0..self.rows[0].1.len()).map(|column| self.width(column)).collect();
        for (index, (style, cells)) in self.rows.iter().enumerate() {
            let padded = cells.iter().zip(&widths).filter_map(|(cell, width)| {
                Some(format!("{cell}{}  ", " ".repeat(width.as_ref()? - cell.width())))
            });
            let newline = if index > 0 { "\n" } else { "" };
            write!(f, "{newline}{style}{}{style:#}", padded.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
