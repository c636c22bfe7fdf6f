//! Reading towns through the public API: what is refused, where, and what just works.

mod builder;
mod crowds;
#[cfg(feature = "csv")]
mod encodings;
mod faults;
mod files;
mod fragments;
#[cfg(feature = "ldtk")]
mod ldtk;
mod manual;
mod mods;
mod patches;
mod records;
mod sample;
#[cfg(feature = "csv")]
mod sheets;
mod spoil;
mod templates;
#[cfg(feature = "tiled")]
mod tiled;
#[cfg(feature = "tiled")]
mod tiled_placing;
#[cfg(feature = "tiled")]
mod tiled_properties;
mod timetables;
