//! What is wrong with a town's files.

use std::ffi::c_char;

use townclock::{CheckReport, Example, Issue, Severity};

use crate::arguments::{self, Growing, handle};
use crate::output::List;
use crate::result::{TownclockError, TownclockResult, guard};
use crate::texts::{SharedTexts, Texts};

/// What reading or checking a town found.
pub struct TownclockReport {
    report: CheckReport,
    texts: SharedTexts,
}

/// Whether an issue must be mended.
#[repr(u32)]
pub enum TownclockSeverity {
    Warning = 0,
    Error = 1,
}

/// One thing that is wrong with a town, and where.
#[repr(C)]
pub struct TownclockIssue {
    /// All of it, for a log: "town.json:12:30: error[unknown-name]: ...".
    pub text: *const c_char,
    /// The kind of issue, such as "unknown-name". Codes do not change between versions.
    pub code: *const c_char,
    /// The cause, in a sentence.
    pub message: *const c_char,
    /// Empty if it is about no one file.
    pub file: *const c_char,
    /// The path to the value within its file, such as "npcs[0].schedules[1]".
    pub field: *const c_char,
    /// The NPC whom it concerns, or NULL.
    pub npc: *const c_char,
    /// How to mend it, or NULL.
    pub help: *const c_char,
    /// A case in which it happens, as JSON, or NULL.
    pub example: *const c_char,
    /// Counts from 1. It is 0 if the file could not be read at all.
    pub line: u32,
    /// Counts characters from 1.
    pub column: u32,
    pub severity: TownclockSeverity,
    pub reserved: u32,
    /// The id of the mod that it comes from, or NULL.
    pub mod_id: *const c_char,
    /// Whether the town would not have it without its mods.
    pub is_brought_by_mods: bool,
    pub reserved_after_mods: [u8; 7],
}

impl Growing for TownclockIssue {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, mod_id);
}

impl TownclockReport {
    pub fn new(report: CheckReport) -> Self {
        Self { report, texts: SharedTexts::default() }
    }
}

fn issue(issue: &Issue, texts: &mut Texts) -> TownclockIssue {
    TownclockIssue {
        text: texts.lend(&issue.to_string()),
        code: texts.lend(issue.code),
        message: texts.lend(&issue.message),
        file: texts.lend(&issue.file),
        field: texts.lend(&issue.field),
        npc: texts.optional(issue.npc.as_deref()),
        help: texts.optional(issue.help.as_deref()),
        example: texts.optional(issue.example.as_ref().map(Example::to_json).as_deref()),
        line: issue.line,
        column: issue.column,
        severity: if issue.severity == Severity::Error {
            TownclockSeverity::Error
        } else {
            TownclockSeverity::Warning
        },
        reserved: 0,
        mod_id: texts.optional(issue.mod_id.as_deref()),
        is_brought_by_mods: issue.is_brought_by_mods,
        reserved_after_mods: [0; _],
    }
}

/// Its issues, in the order of the files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_report_issues(
    report: *const TownclockReport,
    issues: *mut TownclockIssue,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    guard(error, || {
        let TownclockReport { report, texts } = handle(report, "report")?;
        let texts = &mut texts.lock();
        List::sized(issues, item_size, capacity, count)?
            .fill(report.issues.iter().map(|one| issue(one, texts)))
    })
}

/// One JSON object, with `issues` and `schedules`, as `townclock check --json` has them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_report_to_json(
    report: *const TownclockReport,
    text: *mut c_char,
    capacity: usize,
    length: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    guard(error, || {
        List::for_text(text, capacity, length)?.put_text(handle(report, "report")?.report.to_json())
    })
}

/// NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_report_free(report: *mut TownclockReport) {
    arguments::free(report);
}
