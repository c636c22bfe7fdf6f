//! Maps that other tools made.

#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod editor;
mod warp;

#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) use editor::read;
pub(super) use warp::Warp;

#[cfg(not(any(feature = "ldtk", feature = "tiled")))]
pub(super) fn read(
    json: &crate::text::Json,
    _: &mut super::worlds::Worlds,
    _: &mut super::files::FileLoader,
    report: &mut super::report::Report,
) -> Vec<Warp> {
    report.mark_incomplete("world");
    report
        .lacks_feature(json.span, if json.given("ldtk").is_some() { "ldtk" } else { "tiled" })
        .unwrap_or_default()
}
