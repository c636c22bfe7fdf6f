//! Every script under `cases/` passes in the town beside it.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use townclock::{Content, Town, script};

use super::{Tally, files, label};
use crate::moving_ai::read_text;

pub fn check(shared: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    for script in files(&shared.join("cases"), "jsonl")? {
        tally.record(&label(shared, &script), play(&script));
    }
    Ok(())
}

fn play(path: &Path) -> anyhow::Result<String> {
    let mut town = Town::new(Content::open(path.parent().context("the script is in no folder")?)?)?;
    let mut answered = 0;
    for (number, line) in (1..).zip(read_text(path)?.lines()) {
        let Some(answer) = script::run_line(&mut town, line) else { continue };
        if let Some(failure) = answer.failure {
            bail!("line {number}: {failure}");
        }
        answered += 1;
    }
    ensure!(answered > 0, "the script is empty");
    Ok(format!("{answered} lines"))
}
