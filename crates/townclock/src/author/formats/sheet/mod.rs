//! Schedules from a spreadsheet: a row a block.

mod cells;
mod header;
mod table;

use std::collections::BTreeMap;

use super::LooseSchedule;
use super::spelling::folded;
use crate::author::files::File;
use crate::author::report::Report;
use crate::text::{CellNames, Code, Finding, Json, Span};
use cells::{Habits, Kind, split_half};
use header::{Column, Header, Part};
use table::{Cell, Row, Rows};

/// Gives nothing if NPCs may have been lost. It fills in `names` either way.
pub(in crate::author) fn read_sheet(
    file: &File,
    names: &mut CellNames,
    report: &mut Report,
) -> Option<Vec<LooseSchedule>> {
    let header = Header::find(file, report)?;
    names.headings = header
        .row
        .cells
        .iter()
        .map(|cell| cell.text.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let rows = || {
        Rows::new(file, header.delimiter)
            .filter(|row| row.as_ref().map_or(true, |row| row.number >= header.row.number))
    };
    let mut has_am_or_pm = false;
    let columns = header.columns(report);
    for row in rows() {
        let row = row.map_err(|finding| report.add(finding)).ok()?;
        names.rows.push((row.number, row.cells.iter().map(|cell| cell.span).collect()));
        let mut cells = filled(&row, columns.as_deref().unwrap_or_default());
        has_am_or_pm |=
            cells.any(|(column, cell)| column.kind == Kind::Time && split_half(&cell.text).1.is_some());
    }
    let habits = Habits { has_commas: header.delimiter == b',', has_am_or_pm };
    let mut sheet =
        Sheet { columns: columns?, habits, drafts: Vec::new(), by_key: BTreeMap::new(), latest: None };
    let is_heading = |row: &Row| {
        row.cells.iter().map(|cell| &cell.text).eq(header.row.cells.iter().map(|cell| &cell.text))
    };
    for row in rows().flatten().filter(|row| !is_heading(row) && !is_comment(row)) {
        sheet.add(&row, report);
    }
    report.npc = None;
    Some(sheet.drafts.into_iter().map(Draft::finish).collect())
}

fn is_comment(row: &Row) -> bool {
    ["# ", "//"].iter().any(|mark| row.cells[0].text.starts_with(mark))
}

/// The cells that say something. People write a dash for nothing.
fn filled<'r>(row: &'r Row, columns: &[Option<Column>]) -> impl Iterator<Item = (Column, &'r Cell)> {
    let cells = columns.iter().zip(&row.cells).filter_map(|(column, cell)| Some(((*column)?, cell)));
    cells.filter(|(column, cell)| column.part != Part::Nothing && !["", "-", "–", "—"].contains(&&*cell.text))
}

struct Sheet {
    columns: Vec<Option<Column>>,
    habits: Habits,
    drafts: Vec<Draft>,
    /// By NPC and schedule, in lower case.
    by_key: BTreeMap<(String, String), usize>,
    /// The draft of the row above.
    latest: Option<usize>,
}

/// A schedule whose rows are being gathered.
struct Draft {
    npc: Json,
    id: Json,
    /// Its own fields, each with the text and the row that first gave it.
    fields: BTreeMap<&'static str, (Part, Json, String, u32)>,
    blocks: Vec<Json>,
    span: Span,
}

impl Sheet {
    fn add(&mut self, row: &Row, report: &mut Report) {
        let cells: Vec<(Column, &Cell)> = filled(row, &self.columns).collect();
        if cells.is_empty() {
            return;
        }
        let Some(index) = self.draft_of(row, &cells, report) else { return };
        self.latest = Some(index);
        report.npc = self.drafts[index].npc.as_name().cloned();
        let is_shifted = self.check_width(row, report).is_none();
        let draft = &mut self.drafts[index];
        if is_shifted {
            return draft.blocks.push(Report::stand_in());
        }
        let (mut block, mut hook) =
            (Json::empty_object().at(row.span()), Json::empty_object().at(row.span()));
        for (column, cell) in cells {
            let value = self.habits.read(cell, column.kind, report);
            match column.part {
                Part::Block => block.push(column.key(), value),
                Part::Hook => hook.push(column.key(), value),
                Part::Schedule | Part::Calendar => draft.set(column, cell, value, row.number, report),
                Part::Npc | Part::ScheduleId | Part::Nothing => {}
            }
        }
        for key in ["from", "at"] {
            if block.get(key).is_none() {
                report.add(missing(&self.columns, row, key));
                block.push(key, Report::stand_in());
            }
        }
        if !hook.members().is_empty() {
            block.push("on_arrive", hook);
        }
        draft.blocks.push(block);
    }

    /// A text past the last heading is most often the end of a cell that was cut in two.
    fn check_width(&self, row: &Row, report: &mut Report) -> Option<()> {
        let width = self.columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let Some(stray) = row.cells.iter().skip(width).find(|cell| !cell.text.is_empty()) else {
            return Some(());
        };
        let finding =
            Finding::new(Code::BadValue, stray.span, format!("`{}` is under no heading", stray.text));
        report.fail(
            finding.help(
                "put quotes round a cell that holds the separator, or head this column `notes`".to_owned(),
            ),
        )
    }

    /// A row with no NPC goes on from the row above, as merged cells are saved. With no schedule's name,
    /// rows are one schedule where its other columns agree.
    fn draft_of(&mut self, row: &Row, cells: &[(Column, &Cell)], report: &mut Report) -> Option<usize> {
        let text_of = |part| {
            let (_, cell) = cells.iter().find(|(column, _)| column.part == part)?;
            Some(Json::from(&*cell.text).at(cell.span))
        };
        let mut selectors: Vec<_> = cells
            .iter()
            .filter(|(column, _)| matches!(column.part, Part::Schedule | Part::Calendar))
            .collect();
        selectors.retain(|(column, _)| !["full_day", "decide"].contains(&column.key()));
        selectors.sort_by_key(|(column, _)| column.key());
        let (npc, id) = (text_of(Part::Npc), text_of(Part::ScheduleId));
        if let Some(latest) = self.latest.filter(|_| npc.is_none() && id.is_none() && selectors.is_empty()) {
            return Some(latest);
        }
        let npc = npc.or_else(|| Some(self.drafts[self.latest?].npc.clone()));
        let npc = npc.or_else(|| report.fail(missing(&self.columns, row, "npc")))?;
        let id = id.unwrap_or_else(|| {
            let words: Vec<&str> = selectors.iter().map(|(_, cell)| &*cell.text).collect();
            let name =
                if words.is_empty() { "default".into() } else { words.join(" ").replace(['/', '@'], " ") };
            Json::from(name).at(row.span())
        });
        let [npc_key, id_key] = [&npc, &id].map(|json| folded(json.as_str().unwrap_or_default()));
        Some(*self.by_key.entry((npc_key, id_key)).or_insert_with(|| {
            self.drafts.push(Draft {
                npc,
                id,
                fields: BTreeMap::new(),
                blocks: Vec::new(),
                span: row.span(),
            });
            self.drafts.len() - 1
        }))
    }
}

fn missing(columns: &[Option<Column>], row: &Row, key: &str) -> Finding {
    let index = columns.iter().position(|column| column.is_some_and(|column| column.key() == key));
    match index.and_then(|index| row.cells.get(index)) {
        Some(cell) => Finding::new(
            Code::MissingField,
            cell.span,
            format!("a row needs `{key}`, but this cell is empty"),
        ),
        None => Finding::new(Code::MissingField, row.span(), format!("this row ends before its `{key}`")),
    }
}

impl Draft {
    fn set(&mut self, column: Column, cell: &Cell, value: Json, row: u32, report: &mut Report) {
        let field = || (column.part, value.clone(), cell.text.clone(), row);
        let (_, first, text, first_row) = self.fields.entry(column.key()).or_insert_with(field);
        if *first != value && text.to_lowercase() != cell.text.to_lowercase() {
            let message =
                format!("this is `{}`, but row {first_row} gives this schedule `{text}`", cell.text);
            let help = "leave the cell empty, or give this row another schedule's name";
            report.add(Finding::new(Code::BadValue, cell.span, message).help(help.to_owned()));
        }
    }

    fn finish(self) -> LooseSchedule {
        let mut schedule = Json::object([("id", self.id), ("blocks", self.blocks.into())]).at(self.span);
        let mut tests = Vec::new();
        for (key, (part, value, ..)) in self.fields {
            match (part, value.span) {
                (Part::Calendar, span) => tests.push(Json::object([(key, value)]).at(span)),
                _ if key == "when" => tests.push(value),
                _ => schedule.push(key, value),
            }
        }
        let when = if tests.len() > 1 {
            Some(Json::object([("all", tests.into())]).at(self.span))
        } else {
            tests.pop()
        };
        schedule.push("when", when);
        LooseSchedule { npc: self.npc, schedule }
    }
}
