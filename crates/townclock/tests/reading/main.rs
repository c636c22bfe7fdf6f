//! Reading towns through the public API: what is refused, where, and what just works.

mod builder;
#[cfg(feature = "csv")]
mod encodings;
mod faults;
mod files;
#[cfg(feature = "ldtk")]
mod ldtk;
mod manual;
mod records;
mod sample;
#[cfg(feature = "csv")]
mod sheets;
mod spoil;
#[cfg(feature = "tiled")]
mod tiled;
#[cfg(feature = "tiled")]
mod tiled_placing;
#[cfg(feature = "tiled")]
mod tiled_properties;
mod timetables;
