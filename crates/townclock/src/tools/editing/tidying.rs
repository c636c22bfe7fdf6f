//! Takes out of a mod's `patch` what later edits have made pointless.

use super::edited::Edited;
use super::editor::is_within;
use crate::text::{Json, Span};

/// Trying one costs a reading of the town.
const MOST_TRIED: usize = 6;

impl Edited {
    /// Drops each `set` and `cells` of the mod that is about what was changed, if the town is the same without it. So a block
    /// that is dragged away and back leaves nothing behind.
    #[must_use]
    pub fn tidied(self) -> Self {
        let candidates = self.pointless_candidates();
        let digest = (!candidates.is_empty()).then(|| self.content.digest());
        // Each removal renumbers the rest, so they are counted from the last, which is tried last.
        (0..candidates.len()).rev().fold(self, |town, from_last| {
            let Some(&target) = town.pointless_candidates().iter().nth_back(from_last) else { return town };
            let without = town.edit(|editor| editor.remove_patch_edit(target));
            without.ok().filter(|without| Some(without.content.digest()) == digest).unwrap_or(town)
        })
    }

    /// Where their targets are written, in the order of the text.
    fn pointless_candidates(&self) -> Vec<Span> {
        self.look(|into| {
            if into.mod_id.is_none() {
                return Vec::new();
            }
            // These matter to the check, and are in no hash.
            let is_hashed = |&values: &Span| {
                let values = Json::parse_at(&into.content.sources.text(values.file), values);
                ["allow", "full_day"].iter().all(|key| values.get(key).is_none())
            };
            let sets =
                into.written.patch_edits().iter().filter(|edit| edit.set.as_ref().is_some_and(is_hashed));
            let cells =
                into.written.cell_edits().iter().map(|edit| (format!("worlds/{}", edit.world), edit.span));
            let edits = sets.map(|edit| (edit.target.clone(), edit.span)).chain(cells);
            let is_about_it = |(target, span): &(String, Span)| {
                into.owns(*span) && self.touched.iter().any(|own| is_within(target, own))
            };
            let mut spans = Vec::from_iter(edits.filter(is_about_it).map(|(_, span)| span));
            spans.sort();
            spans.split_off(spans.len().saturating_sub(MOST_TRIED))
        })
    }
}
