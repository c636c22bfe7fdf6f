//! The test suites.

use clap::ValueEnum;

use crate::cargo;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Suite {
    /// The library's and the command line's tests, and the docs' examples
    Rust,
    /// C and C++ callers of the C library, under valgrind
    C,
    /// The addon and its demo, in the real engine
    Godot,
    /// The viewer's page, in Chromium and Firefox
    Viewer,
}

pub fn run(only: Option<Suite>) -> anyhow::Result<()> {
    for suite in Suite::value_variants().iter().filter(|&&suite| only.is_none_or(|only| only == suite)) {
        match suite {
            Suite::Rust => cargo::run(&["test", "--workspace", "--exclude", "townclock-godot"])?,
            Suite::C => crate::c::test()?,
            Suite::Godot => crate::godot::test()?,
            Suite::Viewer => crate::viewer::test()?,
        }
    }
    Ok(())
}
