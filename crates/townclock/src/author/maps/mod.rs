//! Maps that other tools made.

#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod editor;

#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) use editor::read;
#[cfg(all(feature = "fs", feature = "ldtk", feature = "tiled"))]
pub(super) use editor::{art, guess};

#[cfg(not(any(feature = "ldtk", feature = "tiled")))]
pub(super) fn read(
    json: &crate::text::Json,
    _: &mut super::worlds::CellBudget,
    _: &mut super::files::FileLoader,
    report: &mut super::report::Report,
) -> Vec<super::worlds::MapWorld> {
    report.mark_incomplete("world");
    report
        .lacks_feature(json.span, if json.given("ldtk").is_some() { "ldtk" } else { "tiled" })
        .unwrap_or_default()
}
