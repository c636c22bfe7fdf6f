//! Schedules from a spreadsheet: a row a block.

mod cells;
mod header;
mod table;

use std::collections::BTreeMap;

use super::joining::LooseSchedule;
use crate::author::files::File;
use crate::author::report::Report;
use crate::text::{CellNames, Code, Finding, Json, Span, folded};
use cells::{CellType, SheetDialect, split_half};
use header::{ColumnRole, SheetColumn, SheetHeader};
use table::{SheetCell, SheetRow, SheetRows};

/// Returns `None` if NPCs may have been lost. It fills in `names` either way.
pub(in crate::author) fn read_sheet(
    file: &File,
    names: &mut CellNames,
    report: &mut Report,
) -> Option<Vec<LooseSchedule>> {
    let header = SheetHeader::find(file, report)?;
    names.headings = header
        .row
        .cells
        .iter()
        .map(|cell| cell.text.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let rows = || {
        SheetRows::new(file, header.delimiter)
            .filter(|row| row.as_ref().map_or(true, |row| row.number >= header.row.number))
    };
    let mut has_am_or_pm = false;
    let columns = header.columns(report);
    for row in rows() {
        let row = row.map_err(|finding| report.add(*finding)).ok()?;
        names.rows.push((row.number, row.cells.iter().map(|cell| cell.span).collect()));
        let mut cells = filled(&row, columns.as_deref().unwrap_or_default());
        has_am_or_pm |=
            cells.any(|(column, cell)| column.kind == CellType::Time && split_half(&cell.text).1.is_some());
    }
    let dialect = SheetDialect { has_commas: header.delimiter == b',', has_am_or_pm };
    let mut sheet =
        Sheet { columns: columns?, dialect, schedules: Vec::new(), by_key: BTreeMap::new(), latest: None };
    let is_heading = |row: &SheetRow| {
        row.cells.iter().map(|cell| &cell.text).eq(header.row.cells.iter().map(|cell| &cell.text))
    };
    for row in rows().flatten() {
        if !is_heading(&row) && !is_comment(&row, &sheet.columns) {
            sheet.add(&row, report);
        }
    }
    report.npc = None;
    Some(sheet.schedules.into_iter().map(PendingSchedule::finish).collect())
}

/// Whether a row starts with a comment mark. Free text may start with one too, so such a row counts as a
/// block if it has a time.
fn is_comment(row: &SheetRow, columns: &[Option<SheetColumn>]) -> bool {
    let is_marked = ["# ", "//"].iter().any(|mark| row.cells[0].text.starts_with(mark));
    let is_free_text = || columns[0].is_none_or(SheetColumn::is_free_text) && row.cells[0].text != "//";
    let is_time = |(column, cell): (SheetColumn, &SheetCell)| {
        column.kind == CellType::Time && cell.text.starts_with(|letter: char| letter.is_ascii_digit())
    };
    is_marked && !(is_free_text() && filled(row, columns).any(is_time))
}

/// Lists the cells that have a value. A lone dash counts as empty.
fn filled<'r>(
    row: &'r SheetRow,
    columns: &[Option<SheetColumn>],
) -> impl Iterator<Item = (SheetColumn, &'r SheetCell)> {
    let cells = columns.iter().zip(&row.cells).filter_map(|(column, cell)| Some(((*column)?, cell)));
    cells.filter(|(column, cell)| {
        column.role != ColumnRole::Nothing && !["", "-", "–", "—"].contains(&&*cell.text)
    })
}

struct Sheet {
    columns: Vec<Option<SheetColumn>>,
    dialect: SheetDialect,
    schedules: Vec<PendingSchedule>,
    /// By NPC and schedule, in lower case.
    by_key: BTreeMap<(String, String), usize>,
    /// The index of the schedule that the row above belongs to.
    latest: Option<usize>,
}

/// A schedule whose rows are being gathered.
struct PendingSchedule {
    npc: Json,
    id: Json,
    /// Its own fields, each with the text and the row that first gave it.
    fields: BTreeMap<&'static str, (ColumnRole, Json, String, u32)>,
    blocks: Vec<Json>,
    span: Span,
}

impl Sheet {
    fn add(&mut self, row: &SheetRow, report: &mut Report) {
        let cells: Vec<(SheetColumn, &SheetCell)> = filled(row, &self.columns).collect();
        if cells.is_empty() {
            return;
        }
        let Some(index) = self.schedule_of(row, &cells, report) else { return };
        self.latest = Some(index);
        report.npc = self.schedules[index].npc.as_name().cloned();
        let mark = report.mark();
        let is_shifted = self.check_width(row, report).is_none();
        let schedule = &mut self.schedules[index];
        if is_shifted {
            return schedule.blocks.extend(report.placeholders_since(mark));
        }
        let (mut block, mut hook) =
            (Json::empty_object().at(row.span()), Json::empty_object().at(row.span()));
        for (column, cell) in cells {
            let value = self.dialect.read(cell, column.kind, report);
            match column.role {
                ColumnRole::Block => block.push(column.key(), value),
                ColumnRole::Hook => hook.push(column.key(), value),
                ColumnRole::Schedule | ColumnRole::Calendar => {
                    schedule.set(column, cell, value, row.number, report)
                }
                ColumnRole::Npc | ColumnRole::ScheduleId | ColumnRole::Nothing => {}
            }
        }
        for key in ["from", "at"] {
            if block.get(key).is_none() {
                report.add(missing(&self.columns, row, key));
                block.push(key, Report::placeholder());
            }
        }
        if !hook.members().is_empty() {
            block.push("on_arrive", hook);
        }
        schedule.blocks.push(block);
        schedule.blocks.extend(report.placeholders_since(mark));
    }

    /// A text past the last heading is most often the end of a cell that was cut in two.
    fn check_width(&self, row: &SheetRow, report: &mut Report) -> Option<()> {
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

    /// Finds or makes a row's schedule. A row with no NPC continues the row above, which is how merged cells
    /// are saved. Rows with no schedule name form one schedule if their conditions and sources agree.
    fn schedule_of(
        &mut self,
        row: &SheetRow,
        cells: &[(SheetColumn, &SheetCell)],
        report: &mut Report,
    ) -> Option<usize> {
        let text_of = |role| {
            let (_, cell) = cells.iter().find(|(column, _)| column.role == role)?;
            Some(Json::from(&*cell.text).at(cell.span))
        };
        let mut selectors: Vec<_> = cells
            .iter()
            .filter(|(column, _)| matches!(column.role, ColumnRole::Schedule | ColumnRole::Calendar))
            .collect();
        selectors.retain(|(column, _)| !["full_day", "decide", "partial"].contains(&column.key()));
        selectors.sort_by_key(|(column, _)| column.key());
        let (npc, id) = (text_of(ColumnRole::Npc), text_of(ColumnRole::ScheduleId));
        if let Some(latest) = self.latest.filter(|_| npc.is_none() && id.is_none() && selectors.is_empty()) {
            return Some(latest);
        }
        let npc = npc.or_else(|| Some(self.schedules[self.latest?].npc.clone()));
        let npc = npc.or_else(|| report.fail(missing(&self.columns, row, "npc")))?;
        let id = id.unwrap_or_else(|| {
            let words: Vec<&str> = selectors.iter().map(|(_, cell)| &*cell.text).collect();
            let name =
                if words.is_empty() { "default".into() } else { words.join(" ").replace(['/', '@'], " ") };
            Json::from(name).at(row.span())
        });
        let [npc_key, id_key] = [&npc, &id].map(|json| folded(json.as_str().unwrap_or_default()));
        Some(*self.by_key.entry((npc_key, id_key)).or_insert_with(|| {
            self.schedules.push(PendingSchedule {
                npc,
                id,
                fields: BTreeMap::new(),
                blocks: Vec::new(),
                span: row.span(),
            });
            self.schedules.len() - 1
        }))
    }
}

fn missing(columns: &[Option<SheetColumn>], row: &SheetRow, key: &str) -> Finding {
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

impl PendingSchedule {
    fn set(&mut self, column: SheetColumn, cell: &SheetCell, value: Json, row: u32, report: &mut Report) {
        let field = || (column.role, value.clone(), cell.text.clone(), row);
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
        for (key, (role, value, ..)) in self.fields {
            match (role, value.span) {
                (ColumnRole::Calendar, span) => tests.push(Json::object([(key, value)]).at(span)),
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
