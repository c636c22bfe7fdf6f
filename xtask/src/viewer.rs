//! The viewer's page: its linters, its tests in Chromium and Firefox, and its frame times.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;

use crate::cargo::{self, Profile};
use crate::files;
use crate::node::{CHROMIUM, FIREFOX, Paths, install_packages, npm, programs};
use crate::test::Outcome;
use crate::tools::{succeed, watch};

const FOLDER: &str = "crates/townclock-cli/viewer";

pub fn test() -> anyhow::Result<Outcome> {
    let browsers = [CHROMIUM, FIREFOX];
    // A variable that names no file is a slip, and no reason to skip.
    browsers.iter().try_for_each(|browser| browser.find().map(drop))?;
    let paths = match programs(&browsers) {
        Ok(paths) => paths,
        Err(lack) => return Ok(Outcome::Skipped(lack)),
    };
    install_packages(FOLDER)?;
    page_is_packaged()?;
    watch(npm(FOLDER).args(["run", "lint"]))?;
    cargo::build("townclock-cli", "--example=scripted_game", Profile::Dev)?;
    watch(driving(npm(FOLDER).args(["exec", "--no", "playwright", "test"]), paths, Profile::Dev)?)?;
    Ok(Outcome::Passed)
}

/// Prints a table of frame times, and one of what an attached game costs. Without `shared`, it leaves out The Mana World.
pub fn bench(shared: Option<&Path>) -> anyhow::Result<()> {
    let paths = programs(&[CHROMIUM])?;
    install_packages(FOLDER)?;
    let mut node = Command::new("node");
    node.current_dir(folder()).arg("bench/frames.js").args(shared.map(std::path::absolute).transpose()?);
    watch(driving(&mut node, paths.clone(), Profile::Release)?)?;
    cargo::run(&[
        "build",
        "--release",
        "--package=townclock-cli",
        "--example=scripted_game",
        "--features=townclock/attach",
    ])?;
    watch(driving(
        Command::new("node").current_dir(folder()).arg("bench/attach.js"),
        paths,
        Profile::Release,
    )?)
}

/// A crate that lacked one of the page's files would not build for whoever installs it.
fn page_is_packaged() -> anyhow::Result<()> {
    let list = ["package", "--list", "--allow-dirty", "--package", "townclock-cli"];
    let listed = succeed(cargo::cargo().args(list).current_dir(cargo::workspace()))?.replace('\\', "/");
    let packaged: Vec<_> = listed.lines().filter_map(|line| line.strip_prefix("viewer/page/")).collect();
    for file in files::files_in(&folder().join("page"))? {
        ensure!(packaged.contains(&&*file), "`cargo package` leaves out viewer/page/{file}");
    }
    Ok(())
}

/// Builds the command line, and tells a script where it and the browsers are.
fn driving(script: &mut Command, browsers: Paths, profile: Profile) -> anyhow::Result<&mut Command> {
    let binary = cargo::build_cli(profile)?;
    Ok(script.env("TOWNCLOCK", binary).envs(browsers).env("CARGO_TARGET_DIR", cargo::target()))
}

fn folder() -> PathBuf {
    cargo::workspace().join(FOLDER)
}
