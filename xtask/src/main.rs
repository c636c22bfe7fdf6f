//! Townclock's own chores. Run them as `cargo xtask TASK`.

mod api;
mod bench;
mod bevy;
mod c;
mod cargo;
mod conformance;
mod cross;
mod csharp;
mod dist;
mod editors;
mod files;
mod godot;
mod js;
mod manual;
mod moving_ai;
mod node;
mod oldest_rust;
mod platform;
mod published_mesh;
mod recorded_game;
#[cfg(test)]
mod schema_tests;
mod scripts;
mod test;
mod tools;
mod viewer;
mod windows;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Run the test suites
    Test {
        /// Only these suites
        suites: Vec<test::Suite>,
    },
    /// Replay one game on ARM, and compare every hash and save
    Cross,
    /// Compare the library's public API with its committed listing
    Api {
        /// Write the listing anew
        #[arg(long)]
        write: bool,
    },
    /// Build the archives of the command line and the C library, in target/dist
    Dist(platform::Targets),
    /// Build the Godot addon's zip, in target/godot
    Godot(platform::Targets),
    /// Build the NuGet package and the Unity package, in target/csharp
    Csharp(platform::Targets),
    /// Build the npm package and its example page, in target/js
    Js,
    /// Start the Bevy example
    DemoBevy,
    /// Start the Godot demo
    Demo {
        /// Use an optimised build of the extension
        #[arg(long)]
        release: bool,
        /// Arguments for Godot, such as --editor
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Measure the viewer's frame times
    BenchViewer {
        /// The folder that holds `data`; without it, only a generated map is used
        #[arg(value_parser = existing_folder)]
        shared: Option<PathBuf>,
    },
    /// Check the library against other people's maps
    Conformance {
        /// The folder that holds `data`
        #[arg(value_parser = existing_folder)]
        shared: PathBuf,
    },
    /// Print the table of benchmarks
    Bench {
        /// The folder that holds `data`; without it, the maps are generated
        #[arg(value_parser = existing_folder)]
        shared: Option<PathBuf>,
        /// Only these rows
        #[arg(long, value_delimiter = ',')]
        only: Vec<bench::Rows>,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Test { suites } => test::run(&suites),
        Task::BenchViewer { shared } => viewer::bench(shared.as_deref()),
        Task::Cross => cross::run(),
        Task::Api { write } => api::run(write),
        Task::Dist(targets) => dist::run(&targets),
        Task::Godot(targets) => godot::package(&targets),
        Task::Csharp(targets) => csharp::package(&targets),
        Task::Js => js::package(),
        Task::DemoBevy => bevy::demo(),
        Task::Demo { release, arguments } => godot::demo(release, &arguments),
        Task::Bench { .. } if cfg!(debug_assertions) => cargo::rerun_optimised(),
        Task::Conformance { shared } => conformance::run(&shared),
        Task::Bench { shared, only } => bench::run(shared.as_deref(), &only),
    }
}

fn existing_folder(path: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(path)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}
