//! One reading of the town's files, and all that has been worked out from it.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use townclock::{CheckOptions, CheckProgress, Content, Issue, Options, Town};

use super::lock;
use super::play::{Play, Scenario};
use super::recent::Recent;

/// The one in view, the same without its what-ifs, one to compare with, and one to go back to.
const PLAYS: usize = 4;

pub struct Edition {
    /// Differs from that of any earlier edition, even of an earlier run on the same port.
    pub revision: String,
    pub content: Arc<Content>,
    /// What `--set` and `--seed` ask for.
    pub options: Options,
    pub new_game: Town,
    /// Each world's index, as the page numbers them.
    pub worlds: HashMap<String, usize>,
    pub plays: Recent<Scenario, Arc<Play>>,
    /// Held while a play is set up, so that questions that come together share it.
    pub setting_up: Mutex<()>,
    check: OnceLock<Arc<Mutex<Check>>>,
}

#[derive(Clone)]
pub enum Check {
    Running(Option<CheckProgress>),
    Done(Arc<[Issue]>),
}

impl Edition {
    pub fn new(content: Arc<Content>, options: Options) -> Result<Self, townclock::Error> {
        Ok(Self {
            revision: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos().to_string(),
            new_game: Town::with_options(content.clone(), &options)?,
            worlds: content.worlds().map(String::from).zip(0..).collect(),
            content,
            options,
            plays: Recent::new(PLAYS),
            setting_up: Mutex::default(),
            check: OnceLock::new(),
        })
    }

    /// How the check stands. The first call starts it, and it stops if the edition is dropped.
    pub fn check(&self) -> Check {
        let check = self.check.get_or_init(|| {
            let check = Arc::new(Mutex::new(Check::Running(None)));
            let (content, wanted) = (self.content.clone(), Arc::downgrade(&check));
            let publish = move |state| match wanted.upgrade() {
                Some(check) => {
                    *lock(&check) = state;
                    ControlFlow::Continue(())
                }
                None => ControlFlow::Break(()),
            };
            std::thread::spawn(move || {
                let report = content.check_with(
                    CheckOptions::new().progress(|progress| publish(Check::Running(Some(progress)))),
                );
                _ = publish(Check::Done(report.issues.into()));
            });
            check
        });
        lock(check).clone()
    }
}
