//! Maps of the Moving AI benchmarks: a short header, and then a letter for each cell.

use crate::author::files::File;
use crate::author::report::Report;
use crate::text::{Code, Finding, Span};

/// The rows, once they agree with the header.
pub(super) fn moving_ai_rows<'f>(file: &'f File, report: &mut Report) -> Option<Vec<(&'f str, Span)>> {
    let mut offset = 0;
    let mut lines = file.text.split_inclusive(['\n', '\r']).filter_map(|line| {
        let (start, text) = (offset, line.trim_end());
        offset += line.len();
        (!text.is_empty()).then(|| (text, file.span(start..start + text.len())))
    });
    let mut fail = |span, message: String| report.fail(Finding::new(Code::Syntax, span, message));
    let (mut width, mut height) = (None, None);
    let map_line = loop {
        let Some((line, span)) = lines.next() else {
            return fail(file.span(0..0), "this is not a Moving AI map: it has no line `map`".into());
        };
        let line = line.to_ascii_lowercase();
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["map"] => break span,
            ["type", _] => {}
            [side @ ("width" | "height"), number] => {
                let Ok(number) = number.parse::<usize>() else {
                    return fail(span, format!("the map's {side} must be a whole number"));
                };
                *(if side == "width" { &mut width } else { &mut height }) = Some(number);
            }
            _ => {
                return fail(
                    span,
                    "expected `type`, `height`, `width` or `map`, as a Moving AI map begins".into(),
                );
            }
        }
    };
    let Some((width, height)) = width.zip(height) else {
        return fail(map_line, "`height` and `width` must come before `map`".into());
    };
    let rows: Vec<_> = lines.collect();
    if let Some(&(row, span)) = rows.iter().find(|(row, _)| row.chars().count() != width) {
        return fail(span, format!("the map's width is {width}, but this row's is {}", row.chars().count()));
    }
    if rows.len() != height {
        return fail(
            map_line,
            format!("the map's height is {height}, but the rows that follow number {}", rows.len()),
        );
    }
    Some(rows)
}
