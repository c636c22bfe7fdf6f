//! The columns that a sheet may have, and the row that names them.

use super::cells::CellType;
use super::table::{SheetRow, SheetRows};
use crate::author::files::File;
use crate::author::formats::spelling::is_same_name;
use crate::author::limits;
use crate::author::report::{Report, either};
use crate::text::{Code, Finding};

const DELIMITERS: &[u8] = b",;\t|";
const REQUIRED: [&str; 3] = ["npc", "from", "at"];

/// What a column's cells belong to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ColumnRole {
    Npc,
    ScheduleId,
    Schedule,
    /// Tests that are joined to the schedule's `when`.
    Calendar,
    Block,
    /// The block's `on_arrive`.
    Hook,
    Nothing,
}

#[derive(Clone, Copy)]
pub(super) struct SheetColumn {
    /// Its field's name, and then other headings for it.
    names: &'static [&'static str],
    pub role: ColumnRole,
    pub kind: CellType,
}

const fn column(names: &'static [&'static str], role: ColumnRole, kind: CellType) -> SheetColumn {
    SheetColumn { names, role, kind }
}

const NOTES: SheetColumn =
    column(&["notes", "note", "comment", "comments"], ColumnRole::Nothing, CellType::Text);
const COLUMNS: &[SheetColumn] = &[
    column(&["npc", "npc_id"], ColumnRole::Npc, CellType::Text),
    column(&["schedule", "schedule_id"], ColumnRole::ScheduleId, CellType::Text),
    column(&["source"], ColumnRole::Schedule, CellType::Text),
    column(&["when"], ColumnRole::Schedule, CellType::Condition),
    column(&["decide"], ColumnRole::Schedule, CellType::Text),
    column(&["partial"], ColumnRole::Schedule, CellType::Flag),
    column(&["full_day"], ColumnRole::Schedule, CellType::Flag),
    column(&["season", "seasons"], ColumnRole::Calendar, CellType::Texts),
    column(&["weekday", "weekdays", "day_of_week"], ColumnRole::Calendar, CellType::Texts),
    column(&["from", "start", "start_time"], ColumnRole::Block, CellType::Time),
    column(&["to", "end", "end_time"], ColumnRole::Block, CellType::Time),
    column(&["at", "place", "location"], ColumnRole::Block, CellType::Locations),
    column(&["id", "block", "block_id"], ColumnRole::Block, CellType::Text),
    column(&["activity"], ColumnRole::Block, CellType::Text),
    column(&["tag"], ColumnRole::Block, CellType::Text),
    column(&["behavior", "behaviour"], ColumnRole::Block, CellType::Text),
    column(&["interaction"], ColumnRole::Block, CellType::Text),
    column(&["dialogue"], ColumnRole::Block, CellType::Text),
    column(&["tags"], ColumnRole::Block, CellType::Texts),
    column(&["facing"], ColumnRole::Block, CellType::Text),
    column(&["timing"], ColumnRole::Block, CellType::Text),
    column(&["interrupt"], ColumnRole::Block, CellType::Text),
    column(&["reserve"], ColumnRole::Block, CellType::Text),
    column(&["else"], ColumnRole::Block, CellType::Text),
    column(&["priority"], ColumnRole::Block, CellType::Number),
    column(&["jitter"], ColumnRole::Block, CellType::Number),
    column(&["speed"], ColumnRole::Block, CellType::Number),
    column(&["wander"], ColumnRole::Block, CellType::Number),
    column(&["allow"], ColumnRole::Block, CellType::Texts),
    column(&["animation"], ColumnRole::Hook, CellType::Text),
    column(&["visible"], ColumnRole::Hook, CellType::Flag),
    column(&["say"], ColumnRole::Hook, CellType::Text),
    NOTES,
];

impl SheetColumn {
    pub fn key(self) -> &'static str {
        self.names[0]
    }

    pub fn is_free_text(self) -> bool {
        self.role == ColumnRole::Nothing || self.key() == "say"
    }

    /// Any run of blanks will do between its words, a line break too.
    fn headed(heading: &str) -> Option<Self> {
        let heading: String = heading.split_whitespace().collect();
        COLUMNS.iter().copied().find(|column| column.names.iter().any(|name| is_same_name(name, &heading)))
    }
}

pub(super) struct SheetHeader {
    pub row: SheetRow,
    pub delimiter: u8,
}

impl SheetHeader {
    /// Tries each delimiter on the first rows, and picks the first row that has the most known headings.
    pub fn find(file: &File, report: &mut Report) -> Option<Self> {
        let (mut candidates, mut faults) = (Vec::new(), Vec::new());
        for &delimiter in DELIMITERS {
            for row in SheetRows::new(file, delimiter).take(limits::SHEET_TITLE_ROWS + 1) {
                match row {
                    Ok(row) => candidates.push(Self { row, delimiter }),
                    Err(fault) => faults.push(*fault),
                }
            }
        }
        let rank = |header: &Self| (header.missing().len(), usize::MAX - header.known().count());
        match candidates.into_iter().min_by_key(rank).filter(|header| header.known().count() > 1) {
            Some(header) if header.is_of_data_table() => {
                let message =
                    "this is an Unreal data table as CSV, which has each schedule's blocks in one cell";
                let help = "export the table as JSON, and include that".to_owned();
                report.fail(Finding::new(Code::BadValue, header.row.span(), message).help(help))
            }
            None => report.fail(no_headings(file, faults)),
            header => header,
        }
    }

    fn is_of_data_table(&self) -> bool {
        !self.missing().is_empty() && self.row.cells.iter().any(|cell| is_same_name(&cell.text, "Blocks"))
    }

    fn known(&self) -> impl Iterator<Item = SheetColumn> {
        self.row.cells.iter().filter_map(|cell| SheetColumn::headed(&cell.text))
    }

    fn missing(&self) -> Vec<&'static str> {
        REQUIRED.into_iter().filter(|&key| self.known().all(|column| column.key() != key)).collect()
    }

    /// One for each cell of the row, and `None` where there is no heading.
    pub fn columns(&self, report: &mut Report) -> Option<Vec<Option<SheetColumn>>> {
        let (mut columns, mut is_valid) = (Vec::<Option<SheetColumn>>::new(), true);
        for cell in &self.row.cells {
            let column = SheetColumn::headed(&cell.text);
            if let Some(column) = column.filter(|column| column.role != ColumnRole::Nothing)
                && columns.iter().flatten().any(|other| other.key() == column.key())
            {
                report.duplicate(cell.span, "column", column.key());
                is_valid = false;
            } else if column.is_none() && !cell.text.is_empty() {
                let help = if ["day", "days", "date"].iter().any(|name| is_same_name(name, &cell.text)) {
                    Some(r#"head days of the week `weekday`; for a day of the season, write {"day": 3} under `when`"#.into())
                } else {
                    report.suggest(&cell.text, COLUMNS.iter().flat_map(|column| column.names).copied())
                };
                let message = format!("a sheet has no column `{}`, so it is ignored", cell.text);
                report.add(Finding::new(Code::UnknownField, cell.span, message).help(help));
            }
            columns.push(column.or((!cell.text.is_empty()).then_some(NOTES)));
        }
        let missing = self.missing();
        if !missing.is_empty() {
            let message = format!("this sheet has no column {}", either(missing));
            return report.fail(Finding::new(Code::MissingField, self.row.span(), message));
        }
        is_valid.then_some(columns)
    }
}

/// `errors` are those that stopped the search, one for each delimiter at most. A quote may seem unclosed
/// only because the delimiter is wrong.
fn no_headings(file: &File, faults: Vec<Finding>) -> Finding {
    let stops_all = faults.len() == DELIMITERS.len();
    faults.into_iter().find(|fault| stops_all || fault.code == Code::Limit).unwrap_or_else(|| {
        Finding::new(Code::MissingField, file.span(0..0), "this sheet has no row of headings")
            .help("begin it with a row such as `npc,from,to,at,activity`".to_owned())
    })
}
