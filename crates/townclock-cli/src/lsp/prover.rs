//! Proves a town on a thread of its own, once the typing has paused.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use townclock::{CheckMemory, CheckOptions, Content, Issue};

use super::survive;

/// A proof begins when there has been no edit for this long.
const QUIET_TIME: Duration = Duration::from_millis(150);

pub struct Prover {
    jobs: mpsc::Sender<(u64, Arc<Content>)>,
    version: Arc<AtomicU64>,
}

impl Prover {
    /// `report` is given each proof's version, and what it found beyond the issues of reading.
    pub fn start(report: impl Fn(u64, Vec<Issue>) + Send + 'static) -> Self {
        let ((jobs, queue), version) = (mpsc::channel::<(u64, Arc<Content>)>(), Arc::new(AtomicU64::new(0)));
        let latest = version.clone();
        std::thread::spawn(move || {
            let mut memory = CheckMemory::default();
            while let Ok(first) = queue.recv() {
                let newer = std::iter::from_fn(|| queue.recv_timeout(QUIET_TIME).ok());
                let (version, content) = newer.last().unwrap_or(first);
                let is_current = || latest.load(Ordering::Relaxed) == version;
                let progress =
                    |_| if is_current() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
                let prove = || content.check_with(CheckOptions::new().memory(&mut memory).progress(progress));
                if let Some(mut proof) =
                    is_current().then(|| survive(prove)).flatten().filter(|_| is_current())
                {
                    report(version, proof.issues.split_off(content.warnings().len()));
                }
            }
        });
        Self { jobs, version }
    }

    /// Stops the proof under way.
    pub fn cancel(&self) {
        self.version.fetch_add(1, Ordering::Relaxed);
    }

    pub fn prove(&self, content: Arc<Content>) {
        _ = self.jobs.send((self.version(), content));
    }

    /// Only a proof of this version is of the town as it stands.
    pub fn version(&self) -> u64 {
        self.version.load(Ordering::Relaxed)
    }
}
