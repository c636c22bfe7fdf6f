//! The test suites.

use anyhow::{Context, ensure};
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
    /// The language server in Neovim, and the extension for VS Code
    Editors,
    /// The NuGet package, under .NET
    Csharp,
    /// The npm package, in Node.js and Chromium
    Js,
    /// The Bevy plugin, with no window
    Bevy,
    /// The command line, the C example and Godot's DLL, under Wine
    Windows,
}

/// What came of a suite that did not fail.
pub enum Outcome {
    Passed,
    /// It lacks a program, for this reason.
    Skipped(anyhow::Error),
}

/// A suite that lacks its programs fails in CI. Elsewhere it is skipped, and named at the end.
pub fn run(only: &[Suite]) -> anyhow::Result<()> {
    let mut skipped = String::new();
    for suite in Suite::value_variants().iter().filter(|suite| only.is_empty() || only.contains(suite)) {
        let name = suite.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        println!("\nRunning the {name} suite.");
        let outcome = match suite {
            Suite::Rust => {
                let elsewhere = ["--exclude=townclock-godot", "--exclude=townclock-js"];
                cargo::run(&[&["test", "--workspace"], &elsewhere[..]].concat()).map(|()| Outcome::Passed)
            }
            Suite::C => crate::c::test(),
            Suite::Godot => crate::godot::test(),
            Suite::Viewer => crate::viewer::test(),
            Suite::Editors => crate::editors::test(),
            Suite::Csharp => crate::csharp::test(),
            Suite::Js => crate::js::test(),
            Suite::Bevy => crate::bevy::test(),
            Suite::Windows => crate::windows::test(),
        };
        if let Outcome::Skipped(cause) = outcome.with_context(|| format!("the {name} suite failed"))? {
            ensure!(std::env::var_os("CI").is_none(), "the {name} suite cannot run: {cause:#}");
            skipped += &format!("  {name}: {cause:#}\n");
        }
    }
    if !skipped.is_empty() {
        eprintln!("\n{0}\nTHESE SUITES DID NOT RUN:\n{skipped}{0}", "!".repeat(80));
    }
    Ok(())
}

/// Runs one test of a suite, and prints what came of it.
pub fn step(name: &str, test: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<()> {
    let outcome = test();
    println!("test {name} ... {}", if outcome.is_ok() { "ok" } else { "FAILED" });
    outcome
}
