//! Townclock's own chores. Run them as `cargo xtask TASK`.

mod cargo;
mod test;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Run the test suites
    Test {
        /// Only this suite
        suite: Option<test::Suite>,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Test { suite } => test::run(suite),
    }
}
