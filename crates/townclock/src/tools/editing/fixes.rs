//! Makes a finding's fix as a change like any other, so that it can go to a mod, or be for one NPC alone.

use super::change::ScheduleChange;
use super::edited::Edited;
use super::schedule_changes::{change_schedule, shifted};
use super::schedules::{Npc, Shared};
use crate::text::{Json, Span};
use crate::{Content, Error, Fix, Issue, TextEdit};

/// The blocks that a fix changes, each as its schedule's index and a `SetBlock`.
type BlockChanges = Vec<(usize, ScheduleChange)>;

impl Edited {
    /// As [`shared_by`](Self::shared_by), for a fix of a finding of this content.
    ///
    /// # Errors
    /// As that has.
    pub fn shared_by_fix(&self, issue: &Issue, fix: &Fix) -> Result<Option<Shared>, Error> {
        self.look(|into| {
            let Some(npc) = issue.npc.as_deref().and_then(|id| Npc::find(into, id).ok()) else {
                return Ok(None);
            };
            for (index, change) in block_changes(into.content, &npc, fix).unwrap_or_default() {
                let schedule = npc.schedule(index)?;
                if let Some(shared) = schedule
                    .layer_changed_by(&change)?
                    .and_then(|layer| self.shared(layer, schedule.is_hers()))
                {
                    return Ok(Some(shared));
                }
            }
            Ok(None)
        })
    }

    /// As [`with`](Self::with), for a fix of a finding of this content.
    ///
    /// # Errors
    /// As that has, and if the fix must be made by hand.
    pub fn with_fix(&self, issue: &Issue, fix: &Fix, for_her_only: bool) -> Result<Self, Error> {
        if let Some(reason) = &fix.by_hand {
            return Err(Error::refused(reason));
        }
        let foreign = self.look(|into| {
            fix.edits
                .iter()
                .map(|edit| span_of(into.content, edit))
                .find(|&span| !into.owns(span))
                .map(|span| into.where_to_edit(span))
        });
        if foreign.is_none() && !for_her_only {
            return self.with_text_edits(&fix.edits);
        }
        let id = issue.npc.as_deref().unwrap_or_default();
        let (changes, names) = self
            .look(|into| {
                let npc = Npc::find(into, id).ok()?;
                let changes = block_changes(into.content, &npc, fix)?;
                let names = Vec::from_iter(
                    changes.iter().map(|(index, _)| npc.schedules[*index].schedule.id.clone()),
                );
                Some((changes, names))
            })
            .ok_or_else(|| {
                Error::refused(foreign.unwrap_or_else(|| format!("this fix is not to a block of `{id}`")))
            })?;
        let copied = names
            .iter()
            .filter(|_| for_her_only)
            .try_fold(self.clone(), |town, name| town.with_own_copy(id, name))?;
        // The blocks change together, since one alone might overlap its neighbour.
        copied.edit(|editor| {
            let npc = Npc::find(editor.into, id)?;
            names
                .iter()
                .zip(&changes)
                .try_for_each(|(name, (_, change))| change_schedule(editor, &npc, npc.index_of(name), change))
        })
    }
}

fn span_of(content: &Content, edit: &TextEdit) -> Span {
    Span::new(
        content.files().position(|path| path == edit.file).map_or(0, |index| index as u32 + 1),
        edit.bytes.clone(),
    )
}

/// Returns `None` if any of its edits is to something else than a block of hers.
fn block_changes(content: &Content, npc: &Npc, fix: &Fix) -> Option<BlockChanges> {
    let (mut changes, mut left) = (BlockChanges::new(), Vec::from_iter(&fix.edits));
    for (index, schedule) in npc.schedules.iter().enumerate() {
        for (number, block) in schedule.schedule.blocks.iter().enumerate() {
            let edits = Vec::from_iter(left.extract_if(.., |edit| block.span.holds(span_of(content, edit))));
            if edits.is_empty() {
                continue;
            }
            let mut text = content.sources.text(block.span.file)[block.span.bytes()].to_owned();
            let (old, start) = (Json::parse(&text).ok()?, block.span.start as usize);
            edits.iter().rev().for_each(|edit| {
                text.replace_range(edit.bytes.start - start..edit.bytes.end - start, &edit.new_text)
            });
            let new = Json::parse(&text).ok()?;
            let changed = new.members().iter().filter(|member| old.get(&member.key) != Some(&member.value));
            let values = Json::object(changed.map(|member| (member.key.clone(), member.value.clone())));
            let shift = schedule.layers[schedule.origin(block)?.0].shift;
            changes
                .push((index, ScheduleChange::SetBlock { block: number, values: shifted(&values, shift) }));
        }
    }
    left.is_empty().then_some(changes)
}
