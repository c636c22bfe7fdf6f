//! The Bevy plugin, which is a workspace of its own: its tests, its example and its benchmark.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, anyhow};

use crate::test::{Outcome, step};
use crate::tools::{succeed, watch};
use crate::{cargo, files, manual, scripts};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// What Bevy's small crates need.
const OLDEST_RUST: u32 = 95;

fn cargo_in(folder: &Path, task: &str) -> Command {
    let mut command = cargo::cargo();
    command.arg(task).current_dir(folder).env("CARGO_TARGET_DIR", cargo::target().join("bevy"));
    command
}

fn own_cargo(task: &str) -> Command {
    let mut command = cargo_in(&cargo::workspace().join("bevy"), task);
    command.arg("--locked");
    command
}

pub fn demo() -> anyhow::Result<()> {
    // The `bevy` crate asks for the latest Rust, though what the example uses of it builds with less.
    watch(own_cargo("run").args(["--package=millbrook", "--release", "--ignore-rust-version"]))
}

/// Gives what the benchmark of frames prints.
pub fn bench(town: &Path) -> anyhow::Result<String> {
    let arguments = ["--bench=frames", "--no-default-features"];
    watch(own_cargo("bench").args(arguments).args(["--no-run", "--quiet"]))?;
    succeed(own_cargo("bench").args(arguments).args(["--quiet", "--"]).arg(town))
}

pub fn test() -> anyhow::Result<Outcome> {
    let version = succeed(Command::new("rustc").arg("--version"))?;
    if version.split('.').nth(1).context("rustc has no version")?.parse::<u32>()? < OLDEST_RUST {
        return Ok(Outcome::Skipped(anyhow!("Bevy needs Rust 1.{OLDEST_RUST} or later")));
    }
    // The tests run on the two crates as they are packaged, outside the checkout.
    let home = files::outside("bevy")?;
    for (folder, name) in [("crates/townclock", "townclock"), ("bevy", "bevy_townclock")] {
        let flags = ["--no-verify", "--allow-dirty", "--exclude-lockfile"];
        succeed(cargo_in(&cargo::workspace().join(folder), "package").args(flags))?;
        let archive = cargo::target().join(format!("bevy/package/{name}-{VERSION}.crate"));
        // With `-m` the files are new, so that Cargo sees a change.
        succeed(Command::new("tar").arg("-xzmf").arg(archive).current_dir(&home))?;
    }
    let plugin = home.join(format!("bevy_townclock-{VERSION}"));
    files::copy(&cargo::workspace().join("bevy/Cargo.lock"), &plugin.join("Cargo.lock"))?;
    files::copy_folder(&cargo::workspace().join("examples/millbrook"), &plugin.join("assets/millbrook"))?;
    let installed = |task: &str| {
        let mut command = cargo_in(&plugin, task);
        command.arg("--config").arg(format!("patch.crates-io.townclock.path='../townclock-{VERSION}'"));
        command
    };
    let cases = scripts::cases_with_game(&home)?.as_flattened().join("\n");
    watch(installed("test").args(["--", "--include-ignored"]).env("TOWNCLOCK_SCRIPTS", cases))?;
    step("the manual's program", || {
        manual::check_programs("docs/bevy.md", "rust", |program| {
            // The page is written for the `bevy` crate, whose prelude these make up.
            let crates =
                ["app", "asset", "ecs", "time", "transform"].map(|name| format!("bevy_{name}::prelude::*"));
            let program = program.replace(
                "use bevy::prelude::*;",
                &format!("#![allow(missing_docs, unused_imports)]\nuse {{{}}};", crates.join(", ")),
            );
            let plugins = "(bevy_app::TaskPoolPlugin::default(), bevy_time::TimePlugin, bevy_app::ScheduleRunnerPlugin::default(),";
            files::write(&plugin.join("examples/manual.rs"), program.replace("(MinimalPlugins,", plugins))?;
            files::write(&plugin.join("Cargo.toml"), with_example(&plugin)?)?;
            succeed(installed("run").args(["--quiet", "--example", "manual"]))
        })
    })?;
    std::fs::remove_dir_all(home)?;
    Ok(Outcome::Passed)
}

/// A packaged manifest lists its targets, and looks for no others.
fn with_example(plugin: &Path) -> anyhow::Result<String> {
    Ok(std::fs::read_to_string(plugin.join("Cargo.toml"))?
        .replace("autoexamples = false", "autoexamples = true"))
}
