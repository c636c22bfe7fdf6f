//! A cell's text as a native value. What could mean two things is refused.

use unicode_normalization::UnicodeNormalization;

use super::table::SheetCell;
use crate::author::report::Report;
use crate::text::{Code, Decimal, Finding, Json, JsonKind, Span};

/// What a spreadsheet leaves in a cell whose formula failed.
const FORMULA_ERRORS: [&str; 8] =
    ["#REF!", "#N/A", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"];
/// Spreadsheets save their own language's words.
const TRUE: [&str; 9] = ["true", "yes", "y", "x", "1", "wahr", "vrai", "verdadero", "vero"];
const FALSE: [&str; 7] = ["false", "no", "n", "0", "falsch", "faux", "falso"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CellType {
    Text,
    Texts,
    Flag,
    Number,
    Time,
    /// A name, or an object in JSON.
    Condition,
    /// One, or a choice: `inn/bar | town/well`.
    Locations,
}

/// How numbers and times are written, as inferred from the whole sheet.
pub(super) struct SheetDialect {
    /// If commas separate the cells, the decimal mark is a point.
    pub has_commas: bool,
    pub has_am_or_pm: bool,
}

/// A message and its help.
type CellError = (String, String);

impl SheetDialect {
    /// Reads a cell. After an error it returns a placeholder.
    pub fn read(&self, cell: &SheetCell, kind: CellType, report: &mut Report) -> Json {
        match self.value(&cell.text, kind) {
            Ok(mut json) => {
                set_spans(&mut json, cell.span);
                json
            }
            Err((message, help)) => {
                report.add(Finding::new(Code::BadValue, cell.span, message).help(help));
                Report::placeholder()
            }
        }
    }

    fn value(&self, text: &str, kind: CellType) -> Result<Json, CellError> {
        let parts = |between: &[char]| -> Json {
            text.split(between).map(str::trim).filter(|part| !part.is_empty()).collect()
        };
        // Japanese and Chinese keyboards type digits at full width.
        let plain = || text.nfkc().collect::<String>();
        match kind {
            _ if FORMULA_ERRORS.contains(&text) => Err((
                format!("`{text}` is what a failed formula leaves"),
                "mend it in the spreadsheet".into(),
            )),
            CellType::Texts => Ok(parts(&[',', ';', '|', '\n'])),
            CellType::Flag => flag(&plain()).map(Json::from),
            CellType::Number => self.number(&plain()),
            CellType::Time => self.time(&plain()).map(Json::from),
            CellType::Condition if text.starts_with('{') => Json::parse(text).map_err(|error| {
                (format!("`{text}` is not sound JSON"), format!("within the cell, at {error}"))
            }),
            CellType::Locations if text.contains('|') => Ok(Json::object([("one_of", parts(&['|']))])),
            CellType::Text | CellType::Condition | CellType::Locations => Ok(text.into()),
        }
    }

    fn number(&self, text: &str) -> Result<Json, CellError> {
        let digits = text.strip_prefix('+').unwrap_or(text);
        let plain = digits.replace(',', ".").replace(' ', "");
        let Some(number) = Decimal::parse(&plain) else {
            return Err((
                format!("`{text}` is not a number"),
                "write it as 12 or 1.5, with no unit or grouping".into(),
            ));
        };
        if let Some((whole, rest)) = plain.split_once('.')
            && (digits.contains(',') || !self.has_commas)
            && (rest.len(), (1..=3).contains(&whole.len()), whole.starts_with('0')) == (3, true, false)
        {
            let message = format!("`{text}` could be {number} or {whole}{rest}");
            return Err((message, format!("write `{whole}.{rest}0` or `{whole}{rest}`")));
        }
        Ok(number.into())
    }

    /// On a 24-hour clock. The native reader checks its range.
    fn time(&self, text: &str) -> Result<String, CellError> {
        let (clock, half) = split_half(text);
        let clock = clock.replace('h', ":");
        let clock = if half.is_some() { clock.replace('.', ":") } else { clock };
        let (hour, rest) = clock.split_once(':').unwrap_or((&clock, ""));
        let is_plain = (1..=2).contains(&hour.len()) && hour.bytes().all(|byte| byte.is_ascii_digit());
        let rest = if rest.is_empty() { "00" } else { rest };
        match (hour.parse::<u32>().ok().filter(|_| is_plain), half) {
            (Some(number @ 1..=12), Some(half)) => Ok(format!("{}:{rest}", number % 12 + half)),
            (Some(_), Some(_)) => {
                Err((format!("`{text}` is not a time"), "with AM or PM, hours run from 1 to 12".into()))
            }
            (Some(1..=12), None) if self.has_am_or_pm && clock.contains(':') && !hour.starts_with('0') => {
                Err((
                    format!("`{text}` could be before or after noon, since other times here have AM or PM"),
                    format!("write `{text} AM` or `{text} PM`"),
                ))
            }
            (Some(_), None) if clock.contains(':') => Ok(format!("{hour}:{rest}")),
            _ if Decimal::parse(&text.replace(',', ".")).is_some() => Err((
                format!("`{text}` is a number, which could be hours, hours and minutes, or a part of a day"),
                "write a time such as 09:05, or format the column as times".into(),
            )),
            _ => Err((
                format!("`{text}` is not a time"),
                "write 09:05 or 9:05 AM; if the spreadsheet made a date of it, format the column as [hh]:mm"
                    .into(),
            )),
        }
    }
}

/// Takes off `AM` or `p.m.`, and gives the hour at which that half of the day begins.
pub(super) fn split_half(text: &str) -> (String, Option<u32>) {
    let text = text.split_whitespace().collect::<String>().to_lowercase();
    let halves = [("am", 0), ("a.m.", 0), ("pm", 12), ("p.m.", 12)];
    let split = halves.iter().find_map(|&(mark, hour)| Some((text.strip_suffix(mark)?.into(), Some(hour))));
    split.unwrap_or((text, None))
}

fn flag(text: &str) -> Result<bool, CellError> {
    match &*text.to_lowercase() {
        word if TRUE.contains(&word) => Ok(true),
        word if FALSE.contains(&word) => Ok(false),
        _ => Err((format!("`{text}` is neither true nor false"), "write `yes` or `no`".into())),
    }
}

/// Gives a value, and everything inside it, the span of one cell.
fn set_spans(json: &mut Json, span: Span) {
    json.span = span;
    match &mut json.kind {
        JsonKind::List(items) => items.iter_mut().for_each(|item| set_spans(item, span)),
        JsonKind::Object(members) => members.iter_mut().for_each(|member| {
            member.key_span = span;
            set_spans(&mut member.value, span);
        }),
        _ => {}
    }
}
