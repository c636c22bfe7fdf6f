//! One recorded game, replayed on three CPUs by the oldest Rust that the workspace allows.

use std::fs::File;
use std::process::Command;

use anyhow::{Context, ensure};
use townclock::tools::RandomPlay;
use townclock::{Content, Town, script};

use crate::oldest_rust::{self, ARM, WASM, X86_64};
use crate::{cargo, files, tools};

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
    (X86_64, "replay", &["env"]),
    (ARM, "replay", &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]),
    (WASM, "replay.wasm", &["node", "xtask/replay/run.mjs"]),
];

pub fn run() -> anyhow::Result<()> {
    tools::require(&NEEDS)?;
    let mut build = vec!["build", "--quiet", "--locked", "--package", "replay"];
    build.extend(TARGETS.iter().flat_map(|(target, ..)| ["--target", target]));
    oldest_rust::run(&build, &[])?;
    let scratch = oldest_rust::target();

    let town = Town::new(Content::open(cargo::workspace().join(TOWN))?)?;
    let game = record(town.clone())?;
    let right = answers(town, &game)?;
    let input = scratch.join("input");
    files::write(&input, bundle(&game)?)?;
    let mut players = Vec::new();
    for (target, file, runner) in TARGETS {
        let output = scratch.join(format!("{target}.jsonl"));
        let mut command = Command::new(runner[0]);
        command.args(&runner[1..]).arg(scratch.join(target).join("debug").join(file));
        command.current_dir(cargo::workspace()).stdin(File::open(&input)?).stdout(File::create(&output)?);
        players.push((
            target,
            output,
            command.spawn().with_context(|| format!("cannot start {}", runner[0]))?,
        ));
    }
    // All end before any is judged, so that none is left running.
    let endings: Vec<_> = players.iter_mut().map(|(.., player)| player.wait()).collect();
    for ((target, output, _), ending) in players.iter().zip(endings) {
        ensure!(ending?.success(), "the game did not run to its end on {target}");
        compare(&game, &right, &std::fs::read_to_string(output)?)
            .with_context(|| format!("{target} differs"))?;
        println!("{target}: every answer is the same");
    }
    Ok(())
}

/// The recording of some random play, with a hash after each line and a save every few.
fn record(mut town: Town) -> anyhow::Result<Vec<String>> {
    town.start_recording();
    for line in RandomPlay::new(&town, SEED).take(RANDOM_LINES) {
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

#[test]
fn a_changed_missing_or_extra_answer_is_a_difference() {
    let (game, right) = (["hash", "save"].map(String::from), ["1", "2"].map(String::from));
    assert!(compare(&game, &right, "1\n2\n").is_ok());
    for wrong in ["1\n3\n", "1\n", "1\n2\n3\n"] {
        assert!(compare(&game, &right, wrong).is_err(), "{wrong}");
    }
}
