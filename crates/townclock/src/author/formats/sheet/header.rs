//! The columns that a sheet may have, and the row that names them.

use super::cells::Kind;
use super::table::{Row, Rows};
use crate::author::files::File;
use crate::author::formats::spelling::is_same_name;
use crate::author::limits;
use crate::author::report::{Report, either};
use crate::text::{Code, Finding};

const DELIMITERS: &[u8] = b",;\t|";
const REQUIRED: [&str; 3] = ["npc", "from", "at"];

/// What a column's cells belong to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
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
pub(super) struct Column {
    /// Its field's name, and then other headings for it.
    names: &'static [&'static str],
    pub part: Part,
    pub kind: Kind,
}

const fn column(names: &'static [&'static str], part: Part, kind: Kind) -> Column {
    Column { names, part, kind }
}

const NOTES: Column = column(&["notes", "note", "comment", "comments"], Part::Nothing, Kind::Text);
const COLUMNS: &[Column] = &[
    column(&["npc", "npc_id"], Part::Npc, Kind::Text),
    column(&["schedule", "schedule_id"], Part::ScheduleId, Kind::Text),
    column(&["source"], Part::Schedule, Kind::Text),
    column(&["when"], Part::Schedule, Kind::Condition),
    column(&["decide"], Part::Schedule, Kind::Text),
    column(&["full_day"], Part::Schedule, Kind::Flag),
    column(&["season", "seasons"], Part::Calendar, Kind::Texts),
    column(&["weekday", "weekdays", "day_of_week"], Part::Calendar, Kind::Texts),
    column(&["from", "start", "start_time"], Part::Block, Kind::Time),
    column(&["to", "end", "end_time"], Part::Block, Kind::Time),
    column(&["at", "place", "location"], Part::Block, Kind::Locations),
    column(&["id", "block", "block_id"], Part::Block, Kind::Text),
    column(&["activity"], Part::Block, Kind::Text),
    column(&["tag"], Part::Block, Kind::Text),
    column(&["behavior", "behaviour"], Part::Block, Kind::Text),
    column(&["interaction"], Part::Block, Kind::Text),
    column(&["dialogue"], Part::Block, Kind::Text),
    column(&["tags"], Part::Block, Kind::Texts),
    column(&["facing"], Part::Block, Kind::Text),
    column(&["timing"], Part::Block, Kind::Text),
    column(&["interrupt"], Part::Block, Kind::Text),
    column(&["reserve"], Part::Block, Kind::Text),
    column(&["else"], Part::Block, Kind::Text),
    column(&["priority"], Part::Block, Kind::Number),
    column(&["jitter"], Part::Block, Kind::Number),
    column(&["speed"], Part::Block, Kind::Number),
    column(&["wander"], Part::Block, Kind::Number),
    column(&["allow"], Part::Block, Kind::Texts),
    column(&["animation"], Part::Hook, Kind::Text),
    column(&["visible"], Part::Hook, Kind::Flag),
    column(&["say"], Part::Hook, Kind::Text),
    NOTES,
];

impl Column {
    pub fn key(self) -> &'static str {
        self.names[0]
    }

    /// Any run of blanks will do between its words, a line break too.
    fn headed(heading: &str) -> Option<Self> {
        let heading: String = heading.split_whitespace().collect();
        COLUMNS.iter().copied().find(|column| column.names.iter().any(|name| is_same_name(name, &heading)))
    }
}

pub(super) struct Header {
    pub row: Row,
    pub delimiter: u8,
}

impl Header {
    /// Of the first rows, cut by each delimiter, the first that has the most known headings.
    pub fn find(file: &File, report: &mut Report) -> Option<Self> {
        let candidates = DELIMITERS.iter().flat_map(|&delimiter| {
            let rows = Rows::new(file, delimiter).map_while(Result::ok);
            rows.take(limits::SHEET_TITLE_ROWS + 1).map(move |row| Self { row, delimiter })
        });
        let rank = |header: &Self| (header.missing().len(), usize::MAX - header.known().count());
        let header = candidates.min_by_key(rank).filter(|header| header.known().count() > 1);
        header.or_else(|| {
            let finding =
                Finding::new(Code::MissingField, file.span(0..0), "this sheet has no row of headings");
            report.fail(finding.help("begin it with a row such as `npc,from,to,at,activity`".to_owned()))
        })
    }

    fn known(&self) -> impl Iterator<Item = Column> {
        self.row.cells.iter().filter_map(|cell| Column::headed(&cell.text))
    }

    fn missing(&self) -> Vec<&'static str> {
        REQUIRED.into_iter().filter(|&key| self.known().all(|column| column.key() != key)).collect()
    }

    /// One for each cell of the row, and `None` where there is no heading.
    pub fn columns(&self, report: &mut Report) -> Option<Vec<Option<Column>>> {
        let (mut columns, mut is_sound) = (Vec::<Option<Column>>::new(), true);
        for cell in &self.row.cells {
            let column = Column::headed(&cell.text);
            if let Some(column) = column.filter(|column| column.part != Part::Nothing)
                && columns.iter().flatten().any(|other| other.key() == column.key())
            {
                report.duplicate(cell.span, "column", column.key());
                is_sound = false;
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
        is_sound.then_some(columns)
    }
}
