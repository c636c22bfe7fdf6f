//! The benchmarks: one table of ratios, each measured within one run.

mod bindings;
mod building;
mod city;
mod cliffs;
mod company;
mod crowds;
mod editing;
mod frames;
mod grid_peers;
mod grids;
mod heap;
#[cfg(feature = "peers")]
mod heavy_peers;
mod meshes;
mod mods;
mod network;
mod proof;
mod puppets;
mod race;
mod routes;
mod shapes;
mod spacing;
mod table;
mod tilings;
mod timetables;

use std::path::Path;
use std::time::{Duration, Instant};

use clap::ValueEnum;

use self::heap::{allocations, bytes_in_use};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Rows {
    /// One-off routes
    Routes,
    /// One-off routes over meshes and hexagons, and to solid places
    Ground,
    /// Days, jumps and saves in the city, up to 100,000 NPCs
    Days,
    /// The city on two threads
    Threads,
    /// Single frames in the city, up to 100,000 NPCs
    Frames,
    /// Days in the city, with opening hours and ferries
    Timetables,
    /// A companion, escorts, meetings and `where` conditions
    Company,
    /// Building in play, in the city
    Building,
    /// Reading mods, and the memory of templates
    Mods,
    /// Blocking cells one by one
    Fence,
    /// Houses with a back door
    Doors,
    /// Patrollers and wanderers
    Roaming,
    /// Many items, timed beats, and changes of one fact
    Growth,
    /// Jumps of years in which one NPC does not repeat her days
    Years,
    /// A large map with terrain costs
    Terrain,
    /// A seat given up in a crowded tavern
    Seats,
    /// The city of 1,000,000 NPCs, from templates
    Million,
    /// Offsets and meetings, for a crowd in one square
    Spacing,
    /// A crowd of puppets in Godot
    Puppets,
    /// A crowd of puppets in C#, Bevy and JavaScript
    Bindings,
    /// The proof of large towns, and after an edit
    Proof,
    /// The day and the diagnostics that follow an edit
    Editing,
}

pub fn run(shared: Option<&Path>, only: &[Rows]) -> anyhow::Result<()> {
    table::heading();
    for rows in Rows::value_variants().iter().filter(|rows| only.is_empty() || only.contains(rows)) {
        match rows {
            Rows::Routes => routes::run(shared)?,
            Rows::Ground => meshes::run(shared).and_then(|()| tilings::run())?,
            Rows::Days => crowds::days(shared)?,
            Rows::Threads => crowds::threads()?,
            Rows::Frames => frames::run()?,
            Rows::Timetables => timetables::run()?,
            Rows::Company => company::run()?,
            Rows::Building => building::run()?,
            Rows::Mods => mods::run()?,
            Rows::Fence => cliffs::fence()?,
            Rows::Doors => cliffs::doors()?,
            Rows::Roaming => cliffs::roaming()?,
            Rows::Growth => cliffs::growth()?,
            Rows::Years => cliffs::years()?,
            Rows::Terrain => cliffs::terrain()?,
            Rows::Seats => cliffs::seats()?,
            Rows::Million => crowds::million()?,
            Rows::Spacing => spacing::run()?,
            Rows::Puppets => puppets::run()?,
            Rows::Bindings => bindings::run()?,
            Rows::Proof => proof::run()?,
            Rows::Editing => editing::run()?,
        }
    }
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed())
}
