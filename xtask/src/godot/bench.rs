//! Running the scripts in `godot/bench`. Each prints one line of JSON.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;
use serde_json::Value;

use super::engine::{self, Engine};
use super::project;
use super::tally::quiet;
use crate::cargo::Profile;
use crate::{files, tools};

pub struct Bench {
    engine: Engine,
    folder: PathBuf,
}

impl Bench {
    /// With no Godot, it says which `rows` are lost.
    pub fn find(rows: &str) -> anyhow::Result<Option<Self>> {
        let Some(engine) = Engine::find()? else {
            eprintln!("Leaving out {rows}, since {}.", engine::HOW_TO_GET);
            return Ok(None);
        };
        Ok(Some(Self { engine, folder: files::empty_folder(super::scratch().join("bench"))? }))
    }

    /// For a script's input.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs a script that needs no project.
    pub fn run_alone(&self, script: &str, input: &Path) -> anyhow::Result<Value> {
        answer(self.command(&self.folder, script).arg("--").arg(input))
    }

    /// Runs a script in the demo's project, with an optimised build of the extension.
    pub fn run_with_addon(&self, script: &str) -> anyhow::Result<Value> {
        quiet(&project::prepare(&self.engine, Profile::Release)?)?;
        answer(&mut self.command(&project::folder(), script))
    }

    /// Frames come as fast as they can.
    fn command(&self, folder: &Path, script: &str) -> Command {
        let mut command = self.engine.headless(folder);
        command.args(["--fixed-fps", "60", "--script"]).arg(project::folder().join("bench").join(script));
        command
    }
}

fn answer(command: &mut Command) -> anyhow::Result<Value> {
    let output = tools::run(command)?;
    quiet(&output)?;
    let answer = output.text.lines().find_map(|line| serde_json::from_str(line).ok());
    answer.with_context(|| format!("Godot printed no answer:\n{}", output.text))
}
