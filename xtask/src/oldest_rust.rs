//! The oldest Rust that the workspace allows, from conda-forge, which has it for other CPUs too.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, ensure};

use crate::{cargo, tools};

const VERSION: &str = concat!(env!("CARGO_PKG_RUST_VERSION"), ".0");
pub const X86_64: &str = "x86_64-unknown-linux-gnu";
pub const ARM: &str = "aarch64-unknown-linux-gnu";
pub const WASM: &str = "wasm32-unknown-unknown";

/// Where its builds are put.
pub fn target() -> PathBuf {
    cargo::target().join("oldest")
}

/// Runs its Cargo in the workspace. It does not optimise, which is quick and stops at any overflow.
pub fn run(arguments: &[&str], variables: &[(&str, &str)]) -> anyhow::Result<()> {
    let programs = install()?.join("bin");
    let mut command = Command::new(programs.join("cargo"));
    command.args(arguments).current_dir(cargo::workspace()).env("CARGO_TARGET_DIR", target());
    command.env("RUSTC", programs.join("rustc")).env("RUSTDOC", programs.join("rustdoc"));
    command.envs(variables.iter().copied()).envs([
        ("CARGO_PROFILE_DEV_OPT_LEVEL", "0"),
        ("CARGO_PROFILE_DEV_DEBUG", "false"),
        ("CARGO_INCREMENTAL", "0"),
        ("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc"),
        ("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc"),
    ]);
    ensure!(command.status()?.success(), "`cargo {}` failed under Rust {VERSION}", arguments.join(" "));
    Ok(())
}

fn install() -> anyhow::Result<PathBuf> {
    ensure!(cfg!(all(target_os = "linux", target_arch = "x86_64")), "this task needs Linux on x86-64");
    let (home, targets) = (tools::cache().join(format!("rust-{VERSION}")), [X86_64, ARM, WASM]);
    if !targets.iter().all(|target| home.join("lib/rustlib").join(target).is_dir()) {
        let hint = "there is no micromamba on PATH, which installs the compilers from conda-forge";
        let mut command = Command::new(tools::on_path("micromamba").context(hint)?);
        println!("Installing Rust {VERSION} in {}.", home.display());
        // Without `--no-deps` a second C compiler comes too.
        command.args(["create", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix"]).arg(&home);
        command.arg(format!("rust={VERSION}"));
        tools::succeed(command.args(targets.map(|target| format!("rust-std-{target}={VERSION}"))))?;
    }
    Ok(home)
}
