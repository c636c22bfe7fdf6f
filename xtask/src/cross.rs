//! One recorded game, replayed on three CPUs by the oldest Rust that the workspace allows.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, ensure};
use townclock::{Content, Town, script};

use crate::{cargo, files, tools};

const RUST: &str = concat!(env!("CARGO_PKG_RUST_VERSION"), ".0");
const TOWN: &str = "examples/millbrook";
const SEED: u64 = 9;
const RANDOM_LINES: usize = 1_500;
const LINES_BETWEEN_SAVES: usize = 10;
const NEEDS: [(&str, &str); 4] = [
    ("qemu-user", "qemu-aarch64"),
    ("gcc-aarch64-linux-gnu", "aarch64-linux-gnu-gcc"),
    ("libc6-dev-arm64-cross", "/usr/aarch64-linux-gnu/lib/crt1.o"),
    ("nodejs", "node"),
];
/// Each target, the player's file there, and what runs that.
const TARGETS: [(&str, &str, &[&str]); 3] = [
    ("x86_64-unknown-linux-gnu", "replay", &["env"]),
    ("aarch64-unknown-linux-gnu", "replay", &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]),
    ("wasm32-unknown-unknown", "replay.wasm", &["node", "xtask/replay/run.mjs"]),
];

pub fn run() -> anyhow::Result<()> {
    tools::require(&NEEDS)?;
    let scratch = cargo::target().join("cross");
    build(&toolchain()?, &scratch)?;

    let town = Town::new(Content::open(cargo::workspace().join(TOWN))?)?;
    let game = record(town.clone())?;
    let right = answers(town, &game)?;
    let input = scratch.join("input");
    files::write(&input, bundle(&game)?)?;
    for (target, file, runner) in TARGETS {
        let (start, output) = (Instant::now(), scratch.join(format!("{target}.jsonl")));
        let mut command = Command::new(runner[0]);
        command.args(&runner[1..]).arg(scratch.join(target).join("debug").join(file));
        command.current_dir(cargo::workspace()).stdin(File::open(&input)?).stdout(File::create(&output)?);
        ensure!(command.status()?.success(), "the game did not run to its end on {target}");
        compare(&game, &right, &std::fs::read_to_string(output)?)
            .with_context(|| format!("{target} differs"))?;
        println!("{target}: the same, in {:.0} s", start.elapsed().as_secs_f64());
    }
    Ok(())
}

/// The folder of its programs.
fn toolchain() -> anyhow::Result<PathBuf> {
    let home = tools::cache().join(format!("rust-{RUST}"));
    if !TARGETS.iter().all(|(target, ..)| home.join("lib/rustlib").join(target).is_dir()) {
        let hint = "there is no micromamba, which installs the compilers from conda-forge";
        let mut command = Command::new(tools::on_path("micromamba").context(hint)?);
        println!("Installing Rust {RUST} in {}.", home.display());
        // Without `--no-deps` a second C compiler comes too.
        command.args(["create", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix"]).arg(&home);
        command
            .arg(format!("rust={RUST}"))
            .args(TARGETS.map(|(target, ..)| format!("rust-std-{target}={RUST}")));
        tools::succeed(&mut command)?;
    }
    Ok(home.join("bin"))
}

/// Unoptimised, which is quick to build, and stops at any overflow of a 32-bit `usize`.
fn build(toolchain: &Path, scratch: &Path) -> anyhow::Result<()> {
    let mut command = Command::new(toolchain.join("cargo"));
    command.args(["build", "--locked", "--package", "replay", "--target-dir"]).arg(scratch);
    command.args(TARGETS.iter().flat_map(|(target, ..)| ["--target", target]));
    command.env("RUSTC", toolchain.join("rustc")).envs([
        ("CARGO_PROFILE_DEV_OPT_LEVEL", "0"),
        ("CARGO_PROFILE_DEV_DEBUG", "false"),
        ("CARGO_INCREMENTAL", "0"),
        ("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc"),
        ("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc"),
    ]);
    ensure!(
        command.current_dir(cargo::workspace()).status()?.success(),
        "Rust {RUST} cannot build the library"
    );
    Ok(())
}

/// The recording of some random play, with a hash after each line and a save every few.
fn record(mut town: Town) -> anyhow::Result<Vec<String>> {
    town.start_recording();
    for line in script::RandomPlay::new(&town, SEED).take(RANDOM_LINES) {
        script::run_line(&mut town, &line);
    }
    let mut game = Vec::new();
    for (index, line) in town.stop_recording().context("nothing was recorded")?.lines().enumerate() {
        // The first save comes before the recording's own load, so a new game is compared too.
        if index % LINES_BETWEEN_SAVES == 0 {
            game.extend([r#"{"op": "save"}"#, r#"{"op": "puppets"}"#].map(String::from));
        }
        game.extend([line, r#"{"op": "hash"}"#].map(String::from));
    }
    let inputs = game.iter().filter(|line| *line == r#"{"op": "hash"}"#).count();
    let (saves, day) = (inputs.div_ceil(LINES_BETWEEN_SAVES), town.now().day());
    println!("The game has {inputs} inputs, each with its hash, and {saves} saves. It ends on day {day}.");
    Ok(game)
}

fn answers(mut town: Town, game: &[String]) -> anyhow::Result<Vec<String>> {
    let answer = |line: &String| {
        let answer = script::run_line(&mut town, line).context("the recording has a blank line")?;
        ensure!(answer.failure.is_none(), "the recording does not replay here: {:?}", answer.failure);
        Ok(answer.json)
    };
    game.iter().map(answer).collect()
}

/// As `xtask/replay` reads it.
fn bundle(game: &[String]) -> anyhow::Result<String> {
    let mut parts = vec![game.join("\n")];
    for file in files::files_in(&cargo::workspace().join(TOWN))? {
        parts.extend([file.clone(), files::source(&format!("{TOWN}/{file}"))?]);
    }
    Ok(parts.join("\0"))
}

fn compare(game: &[String], right: &[String], given: &str) -> anyhow::Result<()> {
    let mut given = given.lines();
    for (number, (line, right)) in (1..).zip(game.iter().zip(right)) {
        let given = given.next().unwrap_or_default();
        ensure!(given == right, "line {number}, {line:.200}\n  here:  {right:.400}\n  there: {given:.400}");
    }
    ensure!(given.next().is_none(), "it gave more answers than there are lines");
    Ok(())
}
