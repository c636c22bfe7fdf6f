//! Adds and removes NPCs, who may have a file each.

use std::collections::BTreeMap;

use super::edited::Edited;
use super::errors::{error_text, use_text};
use super::schedules::Npc;
use crate::Error;
use crate::text::{Json, Name};

impl Edited {
    /// She gets a file of her own if another NPC has one, and a pattern in `include` takes it in.
    pub(super) fn with_npc(&self, npc: &Json) -> Result<Self, Error> {
        let is_plain =
            |id: &&Name| id.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
        let in_own_file = npc.id().filter(is_plain).and_then(|id| {
            let draft = self.look(|into| {
                let npcs = into.content.entities.iter().filter(|def| def.npc.is_some() && def.span.file > 0);
                let one_of_each_file = BTreeMap::from_iter(npcs.map(|def| (def.span.file, def.span)));
                let mut models = one_of_each_file.into_values().rev().filter(|&span| into.owns(span));
                models.find_map(|model| self.draft.with_file_like(into.content, model, id, npc))
            })?;
            let has_her = |edited: &Self| edited.content.files().count() > self.content.files().count();
            Some(self.read(draft, error_text)).filter(|read| read.as_ref().map_or(true, has_her))
        });
        in_own_file.unwrap_or_else(|| self.edit(|editor| editor.add_to_section("npcs", npc)))
    }

    /// A file that holds only her goes with her.
    pub(super) fn without_npc(&self, id: &str) -> Result<Self, Error> {
        let own_file = self.look(|into| {
            let json = Npc::find(into, id)?.written.json;
            let is_whole_file =
                into.obstacle_in_place(&json).is_none() && into.ancestors(json.span).is_empty();
            Ok::<_, Error>(is_whole_file.then_some(json.span.file))
        })?;
        match own_file {
            Some(file) => self.read(self.draft.without_file(&self.content, file)?, use_text),
            None => self.edit_or(|editor| editor.remove(&Npc::find(editor.into, id)?.written), use_text),
        }
    }
}
