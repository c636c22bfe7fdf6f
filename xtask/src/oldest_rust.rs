//! The oldest Rust that the workspace allows, from conda-forge, which has it for other systems too.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;

use crate::{cargo, tools};

const VERSION: &str = concat!(env!("CARGO_PKG_RUST_VERSION"), ".0");
pub const X86_64: &str = "x86_64-unknown-linux-gnu";
pub const ARM: &str = "aarch64-unknown-linux-gnu";
pub const WASM: &str = "wasm32-unknown-unknown";
/// The standard library's source, in place of a target for which it is not prebuilt.
pub const SOURCE: &str = "src";

/// Where its builds are put.
pub fn target() -> PathBuf {
    cargo::target().join("oldest")
}

/// Its Cargo, in the workspace, for these targets.
pub fn cargo(targets: &[&str]) -> anyhow::Result<Command> {
    program(&install(targets)?.join("cargo"), targets)
}

/// A program that builds with it. A dev build does not optimise, which is quick and stops at any overflow.
pub fn program(path: &Path, targets: &[&str]) -> anyhow::Result<Command> {
    let (programs, mut command) = (install(targets)?, Command::new(path));
    command.current_dir(cargo::workspace()).env("CARGO_TARGET_DIR", target());
    command.envs(
        [("CARGO", "cargo"), ("RUSTC", "rustc"), ("RUSTDOC", "rustdoc")]
            .map(|(key, name)| (key, programs.join(name))),
    );
    command.envs([
        ("CARGO_PROFILE_DEV_OPT_LEVEL", "0"),
        ("CARGO_PROFILE_DEV_DEBUG", "false"),
        ("CARGO_PROFILE_RELEASE_STRIP", "symbols"),
        ("CARGO_INCREMENTAL", "0"),
        // Its own default is conda-forge's C compiler. This is for build scripts, so a target can have another linker.
        ("CARGO_HOST_LINKER", "cc"),
        ("CARGO_TARGET_APPLIES_TO_HOST", "false"),
        ("CARGO_UNSTABLE_HOST_CONFIG", "true"),
        ("CARGO_UNSTABLE_TARGET_APPLIES_TO_HOST", "true"),
        // Those need it, and so do building the standard library and rustdoc's JSON.
        ("RUSTC_BOOTSTRAP", "1"),
    ]);
    tools::add_to_path(&mut command, path.parent().unwrap_or(path).into())?;
    tools::add_to_path(&mut command, programs)?;
    Ok(command)
}

/// Gives the folder of its programs.
pub fn install(targets: &[&str]) -> anyhow::Result<PathBuf> {
    ensure!(cfg!(all(target_os = "linux", target_arch = "x86_64")), "this needs Linux on x86-64");
    let package = |target: &&str| match *target {
        SOURCE => format!("rust-src={VERSION}"),
        target => format!("rust-std-{target}={VERSION}"),
    };
    let packages =
        Vec::from_iter([X86_64].iter().chain(targets).map(package).chain([format!("rust={VERSION}")]));
    // Without `--no-deps` a second C compiler comes too.
    let arguments = Vec::from_iter(packages.iter().map(String::as_str).chain(["--no-deps"]));
    Ok(tools::conda(&format!("rust-{VERSION}"), &arguments)?.join("bin"))
}
