//! Shows on a terminal that a command is still at work.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// A command that has said nothing for this long gets a spinner.
const PATIENCE: Duration = Duration::from_millis(800);
const TICK: Duration = Duration::from_millis(100);

/// It draws on standard error, and only if that is a terminal.
#[derive(Clone)]
pub struct Spinner(Arc<Mutex<State>>);

struct State {
    /// It is `None` while the command waits for somebody, or shows progress of its own.
    silent_since: Option<Instant>,
    task: String,
    bar: Option<ProgressBar>,
}

impl Spinner {
    pub fn start() -> Self {
        let state = State { silent_since: Some(Instant::now()), task: "Working".into(), bar: None };
        let spinner = Self(Arc::new(Mutex::new(state)));
        if io::stderr().is_terminal() {
            let shared = spinner.clone();
            std::thread::spawn(move || {
                loop {
                    std::thread::sleep(TICK);
                    shared.state().tick();
                }
            });
        }
        spinner
    }

    /// Says what the command is doing now.
    pub fn set_task(&self, task: impl Into<String>) {
        self.state().task = task.into();
    }

    /// Takes the spinner off the screen while `work` writes there or waits. The silence then begins again.
    pub fn hidden_for<R>(&self, work: impl FnOnce() -> R) -> R {
        let was_running = self.stop();
        let result = work();
        self.state().silent_since = was_running.then(Instant::now);
        result
    }

    /// Returns whether it was running.
    pub fn stop(&self) -> bool {
        let mut state = self.state();
        state.bar.take().inspect(ProgressBar::finish_and_clear);
        state.silent_since.take().is_some()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn tick(&mut self) {
        let Some(silence) =
            self.silent_since.map(|since| since.elapsed()).filter(|&silence| silence >= PATIENCE)
        else {
            return;
        };
        let bar = self.bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template("{spinner} {msg} ({elapsed})").expect("the template is valid");
            ProgressBar::new_spinner().with_style(style.tick_chars("-\\|/ ")).with_elapsed(silence)
        });
        bar.set_message(self.task.clone());
        bar.tick();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_shows_its_task_after_a_silence_and_goes_while_something_is_written() {
        let state = State { silent_since: Some(Instant::now() - PATIENCE), task: String::new(), bar: None };
        let spinner = Spinner(Arc::new(Mutex::new(state)));
        let shown = || {
            let mut state = spinner.state();
            state.tick();
            state.bar.as_ref().map(ProgressBar::message)
        };
        spinner.set_task("Playing line 7");
        assert_eq!(shown().as_deref(), Some("Playing line 7"));
        assert_eq!(spinner.hidden_for(shown), None);
        assert!(spinner.stop(), "the silence begins again afterwards");
        spinner.hidden_for(|| ());
        assert!(!spinner.stop(), "one that was stopped stays so");
    }
}
