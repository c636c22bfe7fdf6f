//! Reading and checking a town's files.

use std::ffi::{CString, c_char, c_void};
use std::ops::ControlFlow;
use std::sync::Arc;

use townclock::{CheckOptions, CheckProgress, Content, Issues, Severity};

use crate::arguments::{self, Growing, handle, text};
use crate::files::TownclockFiles;
use crate::output::{List, NewHandle, Out};
use crate::report::TownclockReport;
use crate::result::{Failure, Outcome, TownclockError, TownclockResult, guard};
use crate::texts::SharedTexts;

/// A town as its designers wrote it, validated. It never changes, and many running towns can share it.
pub struct TownclockContent {
    pub content: Arc<Content>,
    texts: SharedTexts,
}

/// Options for `townclock_content_check`.
#[repr(C)]
pub struct TownclockCheckOptions {
    pub size: u32,
    pub reserved: u32,
    /// The work allowed for each NPC; by default 4,000,000. What is left is reported as "unproved".
    pub budget: u64,
    /// Passed to `progress`.
    pub context: *mut c_void,
    /// Called on the calling thread as the check goes on, if not NULL. Returning false stops the check. `stage`
    /// lasts until it returns. It must not throw or `longjmp`.
    pub progress: Option<
        unsafe extern "C" fn(context: *mut c_void, stage: *const c_char, done: usize, total: usize) -> bool,
    >,
}

impl Growing for TownclockCheckOptions {}

unsafe fn read(
    content: *mut *mut TownclockContent,
    report: *mut *mut TownclockReport,
    error: *mut TownclockError,
    read: impl FnOnce() -> Outcome<Result<Content, Issues>>,
) -> TownclockResult {
    guard(error, || {
        let (report, content) = (NewHandle::optional(report), NewHandle::new(content, "content")?);
        match read()? {
            Ok(read) => {
                report.put(TownclockReport::new(read.warnings().iter().cloned().collect()));
                content.put(TownclockContent { content: read.into(), texts: SharedTexts::default() });
                Ok(())
            }
            Err(issues) => {
                let errors = issues.iter().filter(|issue| issue.severity == Severity::Error);
                let message = errors.map(ToString::to_string).collect::<Vec<_>>().join("\n");
                report.put(TownclockReport::new(issues.into_iter().collect()));
                Err(Failure(TownclockResult::BadContent, message))
            }
        }
    })
}

/// Reads a town from the file system: a folder with a town.json, or that file.
///
/// `report` may be NULL. Otherwise it gets every error and warning, on TOWNCLOCK_BAD_CONTENT too, and is yours to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_content_open(
    path: *const c_char,
    content: *mut *mut TownclockContent,
    report: *mut *mut TownclockReport,
    error: *mut TownclockError,
) -> TownclockResult {
    townclock_content_open_with_mods(path, std::ptr::null(), 0, content, report, error)
}

/// As `townclock_content_open`, with the mods in `mod_count` folders. They apply in that order, but for what their
/// `needs` and `after` require.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_content_open_with_mods(
    path: *const c_char,
    mods: *const *const c_char,
    mod_count: usize,
    content: *mut *mut TownclockContent,
    report: *mut *mut TownclockReport,
    error: *mut TownclockError,
) -> TownclockResult {
    read(content, report, error, || {
        Ok(Content::open_with_mods(text(path, "path")?, folders(mods, mod_count)?))
    })
}

unsafe fn folders<'a>(mods: *const *const c_char, count: usize) -> Outcome<Vec<&'a str>> {
    arguments::items(mods, count, "mods")?.iter().map(|&folder| text(folder, "mods")).collect()
}

/// Reads the town file at `path`, which is not its folder, and the files that it names, through `files`. `report`
/// is as above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_content_read(
    files: *const TownclockFiles,
    path: *const c_char,
    content: *mut *mut TownclockContent,
    report: *mut *mut TownclockReport,
    error: *mut TownclockError,
) -> TownclockResult {
    townclock_content_read_with_mods(files, path, std::ptr::null(), 0, content, report, error)
}

/// As `townclock_content_read`, with the mods in `mod_count` folders, which are read through `files` too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_content_read_with_mods(
    files: *const TownclockFiles,
    path: *const c_char,
    mods: *const *const c_char,
    mod_count: usize,
    content: *mut *mut TownclockContent,
    report: *mut *mut TownclockReport,
    error: *mut TownclockError,
) -> TownclockResult {
    read(content, report, error, || {
        let files = arguments::sized(files, "files")?;
        files.read.ok_or_else(|| Failure::null("files.read"))?;
        Ok(Content::read_with_mods(&files, text(path, "path")?, folders(mods, mod_count)?))
    })
}

/// Reads a town that is all in one text. `report` is as above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_content_from_json(
    json: *const c_char,
    content: *mut *mut TownclockContent,
    report: *mut *mut TownclockReport,
    error: *mut TownclockError,
) -> TownclockResult {
    read(content, report, error, || Ok(Content::from_json(text(json, "json")?)))
}

/// Towns that were made from it go on working. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_content_free(content: *mut TownclockContent) {
    arguments::free(content);
}

/// The town's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_content_name(
    content: *const TownclockContent,
    name: *mut *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    guard(error, || {
        let TownclockContent { content, texts } = handle(content, "content")?;
        Out::new(name, "name").map(|name| name.put(texts.lock().lend(content.name())))
    })
}

/// The id of every world, in authored order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_content_worlds(
    content: *const TownclockContent,
    ids: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    guard(error, || {
        let TownclockContent { content, texts } = handle(content, "content")?;
        texts.fill(List::new(ids, capacity, count)?, content.worlds())
    })
}

/// The ids of its mods, in the order in which they apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_content_mods(
    content: *const TownclockContent,
    ids: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    guard(error, || {
        let TownclockContent { content, texts } = handle(content, "content")?;
        texts.fill(List::new(ids, capacity, count)?, content.mods())
    })
}

/// The paths of the files that it was read from, for watching them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_content_files(
    content: *const TownclockContent,
    paths: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    guard(error, || {
        let TownclockContent { content, texts } = handle(content, "content")?;
        texts.fill(List::new(paths, capacity, count)?, content.files())
    })
}

/// Proves that the town's routines work, on every day and whatever its facts are. What it finds is in the report,
/// and does not fail the call. A large town may take seconds. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_content_check(
    content: *const TownclockContent,
    options: *const TownclockCheckOptions,
    report: *mut *mut TownclockReport,
    error: *mut TownclockError,
) -> TownclockResult {
    guard(error, || {
        let report = NewHandle::new(report, "report")?;
        let (content, options) =
            (&handle(content, "content")?.content, arguments::sized_or_default(options, "options")?);
        let watcher = |CheckProgress { stage, done, total, .. }| {
            let goes_on = options.progress.is_none_or(|progress| {
                progress(options.context, CString::new(stage).unwrap_or_default().as_ptr(), done, total)
            });
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let budget = if options.budget == 0 { CheckOptions::DEFAULT_BUDGET } else { options.budget };
        report.put(TownclockReport::new(
            content.check_with(CheckOptions::new().budget(budget).progress(watcher)),
        ));
        Ok(())
    })
}
