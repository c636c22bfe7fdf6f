//! The Godot addon: its zip, its demo and its tests.

mod bench;
mod engine;
mod project;
mod suite;
mod tally;
mod tutorial;

use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::cargo::{self, Profile};
use crate::platform::{Part, Targets};
pub use bench::Bench;
use engine::Engine;
pub use suite::test;

/// Builds the addon's zip.
pub fn package(targets: &Targets) -> anyhow::Result<()> {
    let builds = targets.build(&[Part::Godot])?;
    let zip = scratch().join(format!("townclock-{}.zip", env!("CARGO_PKG_VERSION")));
    project::zip_addon(&zip, &builds)?;
    println!("Unpack this in a Godot project's folder: {}", zip.display());
    Ok(())
}

/// Starts the demo. `arguments` go to Godot, such as `--editor`.
pub fn demo(is_release: bool, arguments: &[String]) -> anyhow::Result<()> {
    let engine = Engine::find()?.context(engine::HOW_TO_GET)?;
    let import = project::prepare(&engine, if is_release { Profile::Release } else { Profile::Dev })?;
    ensure!(import.succeeded, "Godot could not import the project:\n{}", import.text);
    let status =
        engine.windowed(&project::folder()).args(arguments).status().context("cannot start Godot")?;
    ensure!(status.success(), "Godot ended with {status}");
    Ok(())
}

fn scratch() -> PathBuf {
    cargo::target().join("godot")
}
