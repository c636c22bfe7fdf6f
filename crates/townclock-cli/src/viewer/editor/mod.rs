//! The page's requests that write files. They come one at a time, and never during a reload.

mod access;
mod history;

use std::sync::{Mutex, MutexGuard};

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use townclock::tools::editing::{Change, Edited, Shared};

pub use access::Access;
use history::{Direction, History};

use super::answers::{self, QuestionRequest, ResponseBody};
use super::cache::lock;
use super::error::{CancelFlag, Refusal, ViewResult};
use super::loaded_town::CheckState;
use super::state::{Revision, Viewer};
use crate::starter;
use crate::town::TownFiles;

pub struct Editor {
    pub access: Access,
    files: TownFiles,
    /// It is held for as long as the files are read or written.
    turn: Mutex<()>,
    history: Mutex<History>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum EditRequest {
    Edit(Edit),
    /// Answers a question as if the change were made, and writes nothing.
    Preview {
        change: Box<RawValue>,
        into: Option<String>,
        ask: Box<QuestionRequest>,
    },
    Step(Direction),
    Starter {},
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    /// The revision of the town that the page has. Its indexes mean nothing in another.
    revision: String,
    /// The id of the mod that it goes to.
    into: Option<String>,
    what: What,
    /// Its name in the history.
    label: String,
    /// What the user has agreed to change for all who share it.
    #[serde(default)]
    for_everyone: Vec<String>,
    #[serde(default)]
    for_her_only: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum What {
    Change(Box<RawValue>),
    /// The index of a finding, and of one of its fixes.
    Fix(usize, usize),
}

impl Editor {
    pub fn new(files: TownFiles) -> Result<Self, getrandom::Error> {
        Ok(Self { access: Access::new()?, files, turn: Mutex::default(), history: Mutex::default() })
    }

    /// Holds edits back, so that a town which is being read cannot replace a later one.
    pub fn pause(&self) -> MutexGuard<'_, ()> {
        lock(&self.turn)
    }

    pub(super) fn status(&self, revision: Option<&Revision>) -> Value {
        let history = lock(&self.history);
        json!({
            "session": self.access.session,
            "undo": history.next_label(Direction::Undo),
            "redo": history.next_label(Direction::Redo),
            "mods": Vec::from_iter(revision.iter().flat_map(|revision| revision.loaded.content.mods())),
            "isEmptyFolder": revision.is_none() && starter::is_empty(&self.files.path),
        })
    }

    pub(super) fn answer(
        &self,
        viewer: &Viewer,
        request: EditRequest,
        cancel: &CancelFlag,
    ) -> ViewResult<ResponseBody> {
        let stale = || Ok(json!({"stale": true}).into());
        match request {
            EditRequest::Preview { change, into, ask } => {
                let Some(now) = viewer.revision().filter(|now| now.id == ask.revision) else {
                    return stale();
                };
                let (town, change) =
                    (Edited::new(now.loaded.content.clone(), into.as_deref())?, Change::parse(change.get())?);
                let mut content = town.with(&change, false)?.content;
                if let Some(npc) = ask.only_npc() {
                    content = townclock::tools::with_only_npc(&content, npc).into();
                }
                let tried = viewer.next_revision(content, now.loaded.options.clone())?;
                return answers::answer_from(viewer, &tried, *ask, cancel);
            }
            EditRequest::Edit(edit) => {
                let _turn = self.pause();
                let Some(now) = viewer.revision().filter(|now| now.id == edit.revision) else {
                    return stale();
                };
                if let Some(Shared { what, npcs, can_be_copied }) = self.edit(viewer, &now, edit)? {
                    return Ok(
                        json!({"shared": {"what": what, "npcs": npcs, "canBeCopied": can_be_copied}}).into()
                    );
                }
            }
            EditRequest::Step(direction) => {
                let _turn = self.pause();
                lock(&self.history).go(direction)?;
                // If the town cannot be read, the watcher will say why.
                if let (Ok(content), Some(old)) = (self.files.read_in_part(), viewer.revision()) {
                    viewer.show(content, old.loaded.options.clone())?;
                }
            }
            EditRequest::Starter {} if starter::is_empty(&self.files.path) => {
                starter::write(&self.files.path, &starter::TOWN).map_err(Refusal)?;
            }
            EditRequest::Starter {} => return Err(Refusal("the folder is not empty any more".into())),
        }
        Ok(json!({"status": viewer.status()}).into())
    }

    /// Writes an edit, unless it returns something shared that the user must first be asked about.
    fn edit(&self, viewer: &Viewer, now: &Revision, edit: Edit) -> ViewResult<Option<Shared>> {
        if viewer.has_errors() {
            return Err(Refusal("the town's files cannot be read as they are; mend them first".into()));
        }
        let town = Edited::new(now.loaded.content.clone(), edit.into.as_deref())?;
        let must_ask = |shared: &Shared| {
            !(edit.for_her_only && shared.can_be_copied || edit.for_everyone.contains(&shared.what))
        };
        let edited = match &edit.what {
            What::Change(change) => {
                let change = Change::parse(change.get())?;
                if let Some(shared) = town.shared_by(&change)?.filter(must_ask) {
                    return Ok(Some(shared));
                }
                town.with(&change, edit.for_her_only)?
            }
            &What::Fix(finding, fix) => {
                let found = if let CheckState::Done(found) = now.loaded.check() { found } else { [].into() };
                let chosen = found.get(finding).and_then(|issue| Some((issue, issue.fixes.get(fix)?)));
                let (issue, fix) =
                    chosen.ok_or_else(|| Refusal("the check has no such fix any more".into()))?;
                if let Some(shared) = town.shared_by_fix(issue, fix)?.filter(must_ask) {
                    return Ok(Some(shared));
                }
                town.with_fix(issue, fix, edit.for_her_only)?
            }
        };
        let edited = edited.tidied();
        if edited.draft.changes().next().is_some() {
            // Nothing is written unless a game can start in it.
            let next = viewer.next_revision(edited.content, now.loaded.options.clone())?;
            lock(&self.history).add(edit.label, edited.draft.write()?);
            viewer.publish(next);
        }
        Ok(None)
    }
}
