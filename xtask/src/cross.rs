//! The recorded game on ARM, built by the oldest Rust that the workspace allows.

use std::fs::File;
use std::process::Command;

use anyhow::{Context, ensure};

use crate::oldest_rust::{self, ARM};
use crate::recorded_game::{MILLBROOK, RecordedGame};
use crate::{cargo, files, tools};

const NEEDS: [(&str, &str); 3] = [
    ("qemu-user", "qemu-aarch64"),
    ("gcc-aarch64-linux-gnu", "aarch64-linux-gnu-gcc"),
    ("libc6-dev-arm64-cross", "/usr/aarch64-linux-gnu/lib/crt1.o"),
];

pub fn run() -> anyhow::Result<()> {
    tools::require(&NEEDS)?;
    let mut build = oldest_rust::cargo(&[ARM])?;
    build.args(["build", "--quiet", "--locked", "--package", "replay", "--target", ARM]);
    tools::watch(build.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc"))?;

    let (game, input) = (RecordedGame::new()?, oldest_rust::target().join("input"));
    files::write(&input, bundle(&game.lines)?)?;
    let mut qemu = Command::new("qemu-aarch64");
    qemu.args(["-L", "/usr/aarch64-linux-gnu"]).arg(oldest_rust::target().join(ARM).join("debug/replay"));
    let output = qemu.stdin(File::open(&input)?).output().context("cannot start qemu")?;
    ensure!(output.status.success(), "the game did not end: {}", String::from_utf8_lossy(&output.stderr));
    game.compare(&String::from_utf8(output.stdout)?).context("ARM differs")?;
    println!("{ARM}: every answer is the same");
    Ok(())
}

/// As `xtask/replay` reads it.
fn bundle(game: &[String]) -> anyhow::Result<String> {
    let mut parts = vec![game.join("\n")];
    for file in files::files_in(&cargo::workspace().join(MILLBROOK))? {
        parts.extend([file.clone(), files::source(&format!("{MILLBROOK}/{file}"))?]);
    }
    Ok(parts.join("\0"))
}
