//! One long game of random play, which every system and every language must answer alike.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use townclock::tools::RandomPlay;
use townclock::{Content, Town, script};

use crate::{cargo, files};

pub const MILLBROOK: &str = "examples/millbrook";
const SEED: u64 = 9;
const RANDOM_LINES: usize = 1_500;
const LINES_BETWEEN_SAVES: usize = 10;

pub struct RecordedGame {
    pub lines: Vec<String>,
    /// This machine's.
    answers: Vec<String>,
}

impl RecordedGame {
    pub fn new() -> anyhow::Result<Self> {
        let town = Town::new(Content::open(cargo::workspace().join(MILLBROOK))?)?;
        let lines = record(town.clone())?;
        Ok(Self { answers: answers(town, &lines)?, lines })
    }

    /// Writes it as a script.
    pub fn write(&self, folder: &Path) -> anyhow::Result<PathBuf> {
        let path = folder.join("recorded.jsonl");
        files::write(&path, self.lines.join("\n") + "\n").map(|()| path)
    }

    /// `given` must be the same answers, byte for byte.
    pub fn compare(&self, given: &str) -> anyhow::Result<()> {
        compare(&self.lines, &self.answers, given)
    }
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
