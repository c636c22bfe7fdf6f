//! Saves, and what a load reports.

use std::ffi::c_void;

use townclock::{LoadReport, Town};

use crate::arguments::{self, handle};
use crate::content::TownclockContent;
use crate::output::{List, NewHandle, Out};
use crate::result::{TownclockError, TownclockResult, guard};
use crate::texts::SharedTexts;
use crate::town::{TownclockOptions, TownclockTown, ask, change, read_options};
use crate::types::TownclockLoadNote;

/// What a load had to change.
pub struct TownclockLoadReport {
    report: LoadReport,
    texts: SharedTexts,
}

impl From<LoadReport> for TownclockLoadReport {
    fn from(report: LoadReport) -> Self {
        Self { report, texts: SharedTexts::default() }
    }
}

/// The town's state as bytes, whole or not at all. The same state gives the same bytes, on every CPU.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_save(
    town: *const TownclockTown,
    bytes: *mut c_void,
    capacity: usize,
    length: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| List::for_bytes(bytes.cast(), capacity, length)?.put_bytes(&town.save()))
}

/// Replaces the town's state with a save's. Observers stay, puppets come and go as they must, and catch-up
/// follows. `report` may be NULL; otherwise it is yours to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_load(
    town: *mut TownclockTown,
    bytes: *const c_void,
    length: usize,
    report: *mut *mut TownclockLoadReport,
    error: *mut TownclockError,
) -> TownclockResult {
    let report = NewHandle::optional(report);
    change(town, error, |town, _| {
        report.put(town.load(arguments::items(bytes.cast(), length, "bytes")?)?.into());
        Ok(())
    })
}

/// Plays on in other content, as an editor does when a file has been saved. It is a load of the present state into
/// that content. Observers stay, and every puppet is despawned and spawned again. `report` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_reload(
    town: *mut TownclockTown,
    content: *const TownclockContent,
    report: *mut *mut TownclockLoadReport,
    error: *mut TownclockError,
) -> TownclockResult {
    let report = NewHandle::optional(report);
    change(town, error, |town, _| {
        report.put(town.reload(handle(content, "content")?.content.clone())?.into());
        Ok(())
    })
}

/// Starts a town from a save, with no new game compiled first. A save has its own seed and facts, so those of
/// `options` are not used. `options` and `report` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_town_from_save(
    content: *const TownclockContent,
    bytes: *const c_void,
    length: usize,
    options: *const TownclockOptions,
    town: *mut *mut TownclockTown,
    report: *mut *mut TownclockLoadReport,
    error: *mut TownclockError,
) -> TownclockResult {
    guard(error, || {
        let (report, town) = (NewHandle::optional(report), NewHandle::new(town, "town")?);
        let bytes = arguments::items(bytes.cast(), length, "bytes")?;
        let content = handle(content, "content")?.content.clone();
        let (loaded, notes) = Town::from_save(content, bytes, &read_options(options)?)?;
        town.put(TownclockTown::new(loaded));
        report.put(notes.into());
        Ok(())
    })
}

/// Whether the save was made with other content, or under another version of the routing or random rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_load_report_content_changed(
    report: *const TownclockLoadReport,
    content_changed: *mut bool,
    error: *mut TownclockError,
) -> TownclockResult {
    guard(error, || {
        Out::new(content_changed, "content_changed")?.put(handle(report, "report")?.report.content_changed);
        Ok(())
    })
}

/// Each thing that is not as it was saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_load_report_notes(
    report: *const TownclockLoadReport,
    notes: *mut TownclockLoadNote,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    guard(error, || {
        let TownclockLoadReport { report, texts } = handle(report, "report")?;
        let mut texts = texts.lock();
        List::sized(notes, item_size, capacity, count)?
            .fill(report.notes.iter().map(|note| TownclockLoadNote::new(note, &mut texts)))
    })
}

/// NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_load_report_free(report: *mut TownclockLoadReport) {
    arguments::free(report);
}
