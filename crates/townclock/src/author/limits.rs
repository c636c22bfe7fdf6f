//! Bounds on what a town may ask for, far above real use. `docs/limits.md` lists them.

pub(super) const FILE_BYTES: usize = 512 << 20;
pub(super) const ID_BYTES: usize = 1_000;
/// The folders that one pattern may search.
pub(super) const FOLDERS_SEARCHED: usize = 100_000;
/// The cells of all grids together.
pub(super) const TOWN_CELLS: u64 = 1 << 28;
/// The spots of one place in a world with no geometry.
pub(super) const SPOTS: u32 = 10_000;
/// How many cells a counted spot, or a portal that a map makes, weighs against [`TOWN_CELLS`].
pub(super) const CELLS_A_RECORD: u64 = 64;
/// Distance a game minute.
pub(super) const SPEED: i64 = 1_000_000;
/// Cells or units.
pub(super) const MEET_DISTANCE: i64 = 1_000_000;
/// Weekdays, and seasons.
pub(super) const CALENDAR_NAMES: usize = 1_000;
pub(super) const SEASON_DAYS: u32 = 100_000;
/// Minutes.
pub(super) const JITTER: u32 = 720;
/// The parts of a condition, with its named conditions written out.
pub(super) const CONDITION_PARTS: usize = 10_000;
pub(super) const CONDITION_DEPTH: usize = 100;
/// A template, its template, and so on.
pub(super) const TEMPLATE_DEPTH: usize = 100;
/// The issues of one code that are listed. The rest are counted.
pub(super) const ISSUES_A_CODE: usize = 10_000;
/// The names compared in search of suggestions, so that a large town full of typos is still refused quickly.
pub(super) const NAMES_COMPARED: usize = 2_000_000;
/// The bad cells for which the nearest walkable one is sought, since each search may cross a whole grid.
pub(super) const CELLS_HELPED: usize = 1_000;
/// As many as Excel has.
#[cfg(feature = "csv")]
pub(super) const SHEET_COLUMNS: usize = 16_384;
/// The rows above a sheet's headings.
#[cfg(feature = "csv")]
pub(super) const SHEET_TITLE_ROWS: usize = 100;
