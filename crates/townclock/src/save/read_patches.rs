//! Gives content the patches of a save. One that no longer fits is set aside, and tried again by each later load into
//! other content, and after each later patch.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::records::{NamedState, SavedPatch, SavedTown, if_any};
use super::report::{LoadNote, LoadNoteKind};
use super::{damaged, envelope};
use crate::content::{Content, Patch};
use crate::text::{Json, Severity};
use crate::{Error, Issues, Town};

pub(super) struct PatchedContent {
    pub content: Arc<Content>,
    pub set_aside: Vec<SavedPatch>,
    pub notes: Vec<LoadNote>,
}

/// `content` may have patches of its own, which go.
pub(super) fn apply(
    content: &Arc<Content>,
    saved: &SavedTown,
    is_same_content: bool,
) -> Result<PatchedContent, Error> {
    let [known, carried] =
        [&saved.known, &saved.carried].map(|state| state.patches.as_deref().unwrap_or_default());
    let is_known = |id: &str| known.iter().any(|patch| patch.id == id);
    let (retried, mut set_aside): (Vec<_>, Vec<_>) =
        carried.iter().filter(|patch| !is_known(&patch.id)).cloned().partition(|_| !is_same_content);
    let is_had =
        |(saved, own): (&SavedPatch, &Arc<Patch>)| (&*saved.id, &saved.json) == (&*own.id, &*own.text);
    if retried.is_empty()
        && known.len() == content.patches().len()
        && known.iter().zip(content.patches()).all(is_had)
    {
        return Ok(PatchedContent { content: content.clone(), set_aside, notes: Vec::new() });
    }

    let all = in_their_turns(known, &retried);
    let mut patches: Vec<_> = all.iter().copied().map(read).collect::<Result<_, _>>().map_err(damaged)?;
    let (mut notes, mut left_out) = (Vec::new(), Vec::new());
    let content = loop {
        let issues = match content.with_patches(patches.clone()) {
            Ok(content) => break content,
            Err(issues) => issues,
        };
        for (index, cause) in at_fault(&patches, &issues).into_iter().rev() {
            let patch = patches.remove(index);
            if is_known(&patch.id) {
                let message = format!(
                    "the patch `{}` does not fit this content, and is carried along: {cause}",
                    patch.id
                );
                notes.push(LoadNote { kind: LoadNoteKind::Carried, id: patch.id.clone(), message });
            }
            left_out.push(patch.id.clone());
        }
    };
    for (turn, &saved) in all.iter().enumerate() {
        if left_out.iter().any(|id| **id == saved.id) {
            let follows = if_any(all[..turn].iter().map(|earlier| earlier.id.clone()));
            set_aside.push(SavedPatch { follows, ..saved.clone() });
        } else if !is_known(&saved.id) {
            let message = format!("the patch `{}` fits again, and is back", saved.id);
            notes.push(LoadNote { kind: LoadNoteKind::Added, id: saved.id.as_str().into(), message });
        }
    }
    Ok(PatchedContent { content, set_aside, notes })
}

fn read(saved: &SavedPatch) -> Result<Arc<Patch>, Error> {
    crate::author::read_patch(&saved.id, &Json::parse(&saved.json)?)
}

/// Puts each patch that is tried again back where it was, so that it does not undo one that was made after it.
fn in_their_turns<'s>(known: &'s [SavedPatch], retried: &'s [SavedPatch]) -> Vec<&'s SavedPatch> {
    let mut all = Vec::from_iter(known);
    for patch in retried {
        let follows = BTreeSet::from_iter(patch.follows.iter().flatten());
        let turn = all.iter().rposition(|other| follows.contains(&other.id)).map_or(0, |last| last + 1);
        all.insert(turn, patch);
    }
    all
}

impl Town {
    /// The patches that have been set aside, each with the ids of those that applied before it.
    pub(crate) fn carried_patches(&self) -> Vec<(Arc<Patch>, Vec<String>)> {
        let carried: NamedState = minicbor::decode(&self.state.orphaned.encoded).unwrap_or_default();
        let with_turn = |saved: SavedPatch| Some((read(&saved).ok()?, saved.follows.unwrap_or_default()));
        carried.patches.into_iter().flatten().filter_map(with_turn).collect()
    }

    /// Drops a patch that has been set aside, if there is one with this id.
    pub(crate) fn forget_carried_patch(&mut self, id: &str) {
        if self.state.orphaned.patches.contains_key(id) {
            let orphaned = Arc::make_mut(&mut self.state.orphaned);
            orphaned.patches.remove(id);
            let mut carried: NamedState = minicbor::decode(&orphaned.encoded).unwrap_or_default();
            carried.patches = if_any(carried.patches.into_iter().flatten().filter(|patch| patch.id != id));
            orphaned.encoded = encode_carried(&carried);
        }
    }
}

/// See [`OrphanedState::encoded`](crate::state::OrphanedState::encoded).
pub(super) fn encode_carried(carried: &NamedState) -> Vec<u8> {
    let bytes = envelope::encode(carried);
    if bytes == envelope::encode(&NamedState::default()) { Vec::new() } else { bytes }
}

/// The indexes of the patches that have errors, in order, each with its first. If all errors are in the town's own files,
/// it is the last patch that could have removed or changed something there. There is always one.
fn at_fault<'i>(patches: &[Arc<Patch>], issues: &'i Issues) -> Vec<(usize, &'i str)> {
    let errors = || issues.iter().filter(|issue| issue.severity == Severity::Error);
    let own = |(index, patch): (usize, &Arc<Patch>)| {
        let file = format!("patch `{}`", patch.id);
        Some((index, &*errors().find(|issue| issue.file == file)?.message))
    };
    let faulty = Vec::from_iter(patches.iter().enumerate().filter_map(own));
    let last = patches.iter().rposition(|patch| !patch.is_only_cells).unwrap_or(patches.len() - 1);
    if faulty.is_empty() { vec![(last, errors().next().map_or("", |issue| &issue.message))] } else { faulty }
}
