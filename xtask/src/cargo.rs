//! Running Cargo in the workspace.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

#[derive(Clone, Copy)]
pub enum Profile {
    Dev,
    Release,
}

impl Profile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dev => "dev",
            Self::Release => "release",
        }
    }

    pub fn folder_name(self) -> &'static str {
        if matches!(self, Self::Dev) { "debug" } else { self.name() }
    }

    /// Where its builds are put.
    pub fn folder(self) -> PathBuf {
        target().join(self.folder_name())
    }
}

pub fn workspace() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

pub fn target() -> PathBuf {
    let target = workspace().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()));
    std::fs::canonicalize(&target).unwrap_or(target)
}

pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Hands this very task to an optimised build with the feature `peers`, and exits as that does.
pub fn rerun_optimised() -> anyhow::Result<()> {
    let status = cargo()
        .args(["run", "--release", "--package", "xtask", "--features", "peers", "--manifest-path"])
        .arg(workspace().join("Cargo.toml"))
        .arg("--")
        .args(std::env::args_os().skip(1))
        .env("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "false")
        .status()
        .context("cannot start cargo")?;
    std::process::exit(status.code().unwrap_or(1))
}

/// `target` is Cargo's flag for the one wanted, such as `--lib`.
pub fn build(package: &str, target: &str, profile: Profile) -> anyhow::Result<()> {
    let mut args = vec!["build", "--package", package, target, "--profile", profile.name()];
    // With xtask's features, the core library is the one that is built already.
    args.extend(matches!(profile, Profile::Dev).then_some("--package=xtask"));
    run(&args)
}

/// Builds the command line, and gives its path.
pub fn build_cli(profile: Profile) -> anyhow::Result<PathBuf> {
    build("townclock-cli", "--bin=townclock", profile)?;
    Ok(profile.folder().join("townclock").with_extension(std::env::consts::EXE_EXTENSION))
}

pub fn run(args: &[&str]) -> anyhow::Result<()> {
    let status = cargo().args(args).current_dir(workspace()).status().context("cannot start cargo")?;
    ensure!(status.success(), "`cargo {}` failed", args.join(" "));
    Ok(())
}
