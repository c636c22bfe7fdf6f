//! Townclock's own chores. Run them as `cargo xtask TASK`.

mod api;
mod bench;
mod c;
mod cargo;
mod conformance;
mod cross;
mod dist;
mod files;
mod godot;
mod moving_ai;
mod oldest_rust;
#[cfg(test)]
mod schema_tests;
mod test;
mod tools;
mod viewer;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Run the test suites
    Test {
        /// Only this suite
        suite: Option<test::Suite>,
    },
    /// Replay one game on x86-64, ARM and 32-bit wasm, and compare every hash and save
    Cross,
    /// Compare the library's public API with its committed listing
    Api {
        /// Write the listing anew
        #[arg(long)]
        write: bool,
    },
    /// Build the archives of the command line and the C library, in target/dist
    Dist {
        /// Use a quick build with little optimisation
        #[arg(long)]
        debug: bool,
    },
    /// Build the Godot addon's zip
    Godot,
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
        Task::Test { suite } => test::run(suite),
        Task::BenchViewer { shared } => viewer::bench(shared.as_deref()),
        Task::Cross => cross::run(),
        Task::Api { write } => api::run(write),
        Task::Dist { debug } => dist::run(if debug { cargo::Profile::Dev } else { cargo::Profile::Release }),
        Task::Godot => godot::package(),
        Task::Demo { release, arguments } => godot::demo(release, &arguments),
        Task::Bench { .. } if cfg!(debug_assertions) => cargo::rerun_optimised(),
        Task::Conformance { shared } => conformance::run(&shared),
        Task::Bench { shared, only } => bench::run(shared.as_deref(), &only),
    }
}

fn existing_folder(path: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(path)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}
