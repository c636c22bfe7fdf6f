//! Reading towns through the public API: what is refused, where, and what just works.

mod builder;
mod company;
mod crowds;
#[cfg(feature = "csv")]
mod encodings;
mod faults;
mod files;
mod fragments;
#[cfg(feature = "ldtk")]
mod ground;
mod ldtk;
#[cfg(feature = "ldtk")]
mod ldtk_rules;
mod manual;
#[cfg(feature = "tiled")]
mod map_rules;
mod mods;
mod patches;
mod promises;
mod records;
mod sample;
#[cfg(feature = "csv")]
mod sheets;
mod spoil;
mod templates;
#[cfg(feature = "tiled")]
mod tiled;
#[cfg(feature = "tiled")]
mod tiled_orientations;
#[cfg(feature = "tiled")]
mod tiled_placing;
#[cfg(feature = "tiled")]
mod tiled_properties;
mod timetables;
#[cfg(feature = "tiled")]
mod world_files;
