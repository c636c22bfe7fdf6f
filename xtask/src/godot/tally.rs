//! Counting the tests in what Godot prints.

use anyhow::{bail, ensure};

use crate::tools::Output;

const TROUBLE: [&str; 4] = ["ERROR:", "WARNING:", "leaked", "still in use"];

#[derive(Default)]
pub struct Tally {
    passed: usize,
    failed: usize,
}

impl Tally {
    pub fn record(&mut self, test: &str, outcome: anyhow::Result<()>) {
        self.count(&format!("test {test} ... {}", if outcome.is_ok() { "ok" } else { "FAILED" }));
        if let Err(cause) = outcome {
            println!("{cause:#}");
        }
    }

    /// Counts the tests that a run of `godot/tests/support/runner.gd` reports. The run itself is one more.
    pub fn record_run(&mut self, run: &str, output: anyhow::Result<Output>) {
        let outcome = output.and_then(|output| {
            let Some((before, during, after)) = parts(&output.text) else {
                bail!("its tests did not run to their end:\n{}", output.text)
            };
            let (counted, failed) = (self.passed + self.failed, self.failed);
            during.lines().for_each(|line| self.count(line));
            ensure!(self.passed + self.failed > counted, "it has no tests");
            // The runner itself fails a test for any error during it, and then exits with 1.
            quiet(&Output {
                text: [before, after].concat(),
                succeeded: output.succeeded || self.failed > failed,
            })
        });
        self.record(&format!("{run}: starts and ends with no error or leak"), outcome);
    }

    pub fn finish(self) -> anyhow::Result<()> {
        println!("{} passed, {} failed", self.passed, self.failed);
        ensure!(self.failed == 0, "the Godot suite failed");
        Ok(())
    }

    fn count(&mut self, line: &str) {
        if line.starts_with("test ") || line.starts_with("  because ") {
            println!("{line}");
        }
        if line.starts_with("test ") {
            *if line.ends_with(" ... ok") { &mut self.passed } else { &mut self.failed } += 1;
        }
    }
}

/// Requires that Godot succeeded, and reported no error, warning or leak.
pub fn quiet(output: &Output) -> anyhow::Result<()> {
    ensure!(output.succeeded && !TROUBLE.iter().any(|word| output.text.contains(word)), "{}", output.text);
    Ok(())
}

fn parts(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("tests begin")?;
    rest.split_once("tests end").map(|(during, after)| (before, during, after))
}
