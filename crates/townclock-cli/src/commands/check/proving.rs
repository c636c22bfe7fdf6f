//! Runs the proof, and shows its progress.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use townclock::{CheckMemory, CheckOptions, CheckReport, Content};

/// A check that is over sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// One serves every round of `--watch`, and every trial of `--fix`.
pub struct Prover {
    budget: u64,
    memory: CheckMemory,
}

impl Prover {
    pub fn new(budget: u64) -> Self {
        Self { budget, memory: CheckMemory::default() }
    }

    pub fn prove(&mut self, content: &Content) -> CheckReport {
        let (start, mut bar) = (Instant::now(), None);
        let report = content.check_with(
            CheckOptions::new().budget(self.budget).memory(&mut self.memory).progress(|progress| {
                if start.elapsed() > PATIENCE {
                    // It draws on standard error, and only if that is a terminal.
                    let bar = bar.get_or_insert_with(|| {
                        let style = ProgressStyle::with_template("Proving [{bar:30}] {pos}/{len} {msg}");
                        ProgressBar::no_length()
                            .with_style(style.expect("the template is valid").progress_chars("=> "))
                    });
                    bar.set_length(progress.total as u64);
                    bar.set_position(progress.done as u64);
                    bar.set_message(progress.stage);
                }
                ControlFlow::Continue(())
            }),
        );
        bar.inspect(ProgressBar::finish_and_clear);
        report
    }
}
