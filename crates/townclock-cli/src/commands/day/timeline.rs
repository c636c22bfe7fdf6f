//! A day as a bar of letters. Colour only repeats what they say.

use std::collections::BTreeSet;

use anstyle::{AnsiColor, Style};
use townclock::{Calendar, Moment, Source, State};

use crate::rows::{Row, clock};
use crate::words::DAY;

const COLUMNS: i64 = 72;
const COLUMNS_A_LABEL: usize = 9;
const COLUMN: i64 = DAY / COLUMNS;

/// A scale, a bar for each labelled day, and a key to the marks that are used.
pub fn draw(calendar: &Calendar, days: &[(&str, &[Row])]) -> String {
    let indent = if days.len() > 1 { 2 } else { 0 };
    let hours = (0..COLUMNS).step_by(COLUMNS_A_LABEL).map(|column| Moment::from_millis(column * COLUMN));
    let scale: String =
        hours.map(|hour| format!("|{:1$}", clock(calendar, hour), COLUMNS_A_LABEL - 1)).collect();
    let (mut lines, mut key) = (vec![format!("{:indent$}{}", "", scale.trim_end())], BTreeSet::new());
    for (label, rows) in days {
        let cells = (0..COLUMNS).filter_map(|column| shown(rows, column * COLUMN)).map(|row| {
            let (mark, meaning, style) = mark(row);
            key.insert((mark.is_ascii_punctuation(), meaning, mark));
            format!("{style}{mark}{style:#}")
        });
        lines.push(format!("{label:indent$}{}", cells.collect::<String>()));
    }
    let key: Vec<_> = key.iter().map(|(_, meaning, mark)| format!("{mark} {meaning}")).collect();
    lines.push(format!("{:indent$}{}", "", key.join("   ")));
    lines.join("\n")
}

/// The row that fills most of a column, except that a walk or a blockage shows however short it is.
fn shown(rows: &[Row], start: i64) -> Option<&Row> {
    let overlap = |row: &Row| row.span.end.min(start + COLUMN) - row.span.start.max(start);
    rows.iter().filter(|row| overlap(row) > 0).max_by_key(|row| {
        let is_centred = (start..start + COLUMN).contains(&row.span.start.midpoint(row.span.end));
        let is_walk = row.state == State::Walking && row.run.is_none();
        (row.state == State::Blocked, is_walk && is_centred, overlap(row))
    })
}

fn mark(row: &Row) -> (char, &'static str, Style) {
    let (letter, name, colour) = match row.source {
        Some(Source::Story) => ('s', "story", AnsiColor::Magenta),
        Some(Source::Quest) => ('q', "quest", AnsiColor::Cyan),
        Some(Source::Calendar) => ('c', "calendar", AnsiColor::Yellow),
        Some(Source::Work) => ('w', "work", AnsiColor::Blue),
        _ => ('r', "routine", AnsiColor::Green),
    };
    match row.state {
        _ if row.run.is_some() => ('~', row.run.unwrap_or_default(), colour.on_default()),
        State::Walking => ('>', "walking", Style::new().bold()),
        State::Performing => (letter, name, colour.on_default()),
        State::Waiting => (':', "waiting", Style::new().bold()),
        State::Blocked => ('!', "blocked", AnsiColor::Red.on_default().bold()),
        State::Absent => ('_', "absent", Style::new()),
        _ => ('.', "idle", Style::new()),
    }
}
