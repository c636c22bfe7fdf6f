//! Playing a town again quickly, after an edit.

use std::sync::Arc;

use crate::content::EntityDef;
use crate::live::NewGame;
use crate::plan::Links;
use crate::{Content, Error, Options, author};

impl NewGame {
    /// As [`new`](Self::new), for another version of the town. It shares this one's route caches, as far as the ground is the
    /// same. If [`read_changed`](super::read_changed) has led to both, it also keeps the days that the edits cannot affect.
    ///
    /// # Errors
    /// As that has.
    pub fn after_edit(&self, content: Arc<Content>, options: &Options) -> Result<Self, Error> {
        let content = content.base();
        self.after(content.clone(), options, &author::unchanged_npcs(self.content(), content))
    }
}

/// A town whose only NPCs are this one and those who may bear on her days. The rest are left as plain entities, for their
/// fields. She has the same days as in the whole town, as long as the game only sets facts and fields.
pub fn with_only_npc(content: &Content, npc: &str) -> Content {
    let links = Links::new(content);
    let asked_after = links.asked_after_by_the_town();
    let is_needed = |def: &&EntityDef| *def.id == *npc || asked_after.contains(&&def.id);
    let is_kept = links.joined_to(content.entities.iter().map(|def| &**def).filter(is_needed));
    let plain = |def: &EntityDef| {
        let (id, details) = (def.id.clone(), def.details.clone());
        Arc::new(EntityDef { id, npc: None, bound_places: Box::default(), details, span: def.span })
    };
    let entities = content
        .entities
        .iter()
        .zip(is_kept)
        .map(|(def, is_kept)| if is_kept { def.clone() } else { plain(def) });
    Content { entities: entities.collect(), ..content.clone() }
}
