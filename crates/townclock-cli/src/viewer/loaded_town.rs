//! A town as read from its files, with its layout and the result of its check.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::{Value, json};
use townclock::tools::{NewGame, Unsound};
use townclock::{CheckMemory, CheckOptions, CheckProgress, Content, Issue, Options};

use super::cache::lock;
use super::layout::TownMap;

pub struct LoadedTown {
    pub content: Arc<Content>,
    /// What `--set` and `--seed` ask for.
    pub options: Options,
    pub new_game: NewGame,
    pub map: TownMap,
    /// If errors leave some of it out: how many there are, and whose days they spoil.
    pub left_out: Value,
    check: OnceLock<Arc<Mutex<CheckState>>>,
    /// Each version of the town leaves its proof here for the next.
    proof: Arc<Mutex<CheckMemory>>,
}

#[derive(Clone)]
pub enum CheckState {
    Running(Option<CheckProgress>),
    Done(Arc<[Issue]>),
}

impl LoadedTown {
    pub fn new(content: Arc<Content>, options: Options) -> Result<Self, townclock::Error> {
        Ok(Self::of(NewGame::new(content, &options)?, options, Arc::default()))
    }

    /// As [`new`](Self::new), but keeps the work of `old` that the edits since then cannot have changed.
    pub fn after(old: &Self, content: Arc<Content>, options: Options) -> Result<Self, townclock::Error> {
        Ok(Self::of(old.new_game.after_edit(content, &options)?, options, old.proof.clone()))
    }

    fn of(new_game: NewGame, options: Options, proof: Arc<Mutex<CheckMemory>>) -> Self {
        let content = new_game.content().clone();
        let (errors, npcs) =
            (crate::issues::errors(content.warnings()), Vec::from_iter(Unsound::of(&content).npcs()));
        Self {
            left_out: (errors > 0).then(|| json!({"errors": errors, "npcs": npcs})).into(),
            new_game,
            map: TownMap::new(content.clone()),
            content,
            options,
            check: OnceLock::new(),
            proof,
        }
    }

    /// Returns how far the check is. The first call starts it on a thread, which stops if this town is dropped.
    pub fn check(&self) -> CheckState {
        let check = self.check.get_or_init(|| {
            let check = Arc::new(Mutex::new(CheckState::Running(None)));
            let (content, proof, weak) = (self.content.clone(), self.proof.clone(), Arc::downgrade(&check));
            let publish = move |state| match weak.upgrade() {
                Some(check) => {
                    *lock(&check) = state;
                    ControlFlow::Continue(())
                }
                None => ControlFlow::Break(()),
            };
            std::thread::spawn(move || {
                let report = content.check_with(
                    CheckOptions::new()
                        .memory(&mut lock(&proof))
                        .progress(|progress| publish(CheckState::Running(Some(progress)))),
                );
                _ = publish(CheckState::Done(report.issues.into()));
            });
            check
        });
        lock(check).clone()
    }
}
