//! Has the parser pass over the sections whose text is as it was. Copying a tree takes a fraction of parsing it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::author::schema::fields::SECTIONS;
use crate::text::{Json, Revision, Span};

/// By file, start and depth. A tree has the spans that it was first parsed with.
pub(super) type KeptTrees = BTreeMap<(u32, u32, usize), Arc<Json>>;

pub(super) struct TreeCache<'a> {
    earlier: Option<&'a KeptTrees>,
    kept: RefCell<KeptTrees>,
}

impl<'a> TreeCache<'a> {
    pub fn new(earlier: Option<&'a KeptTrees>) -> Self {
        Self { earlier, kept: RefCell::default() }
    }

    /// The tree whose whole text is as it was, and now begins here.
    pub fn at(
        &self,
        Span { file, start, .. }: Span,
        depth: usize,
        change: Option<[Span; 2]>,
    ) -> Option<Json> {
        let unchanged = Revision::unchanged_from(start, change);
        let tree = self.earlier?.get(&(file, unchanged.start, depth))?;
        (unchanged.start + (tree.span.end - tree.span.start) <= unchanged.end).then_some(())?;
        self.kept.borrow_mut().insert((file, start, depth), tree.clone());
        let mut json = Json::clone(tree);
        let moved = |offset: u32| offset - tree.span.start + start;
        json.move_spans(&|span| Span { file, start: moved(span.start), end: moved(span.end) });
        Some(json)
    }

    /// Keeps each section of a file but `npcs`, or the whole of a file that is one world.
    pub fn keep(&self, file: &Json) {
        let keep = |json: &Json, depth| {
            let key = (json.span.file, json.span.start, depth);
            self.kept.borrow_mut().entry(key).or_insert_with(|| Arc::new(json.clone()));
        };
        if file.get("npcs").is_none() && ["grid", "network", "mesh"].iter().any(|key| file.get(key).is_some())
        {
            keep(file, 0);
        }
        for member in
            file.members().iter().filter(|member| SECTIONS.contains(&&*member.key) && &*member.key != "npcs")
        {
            // What follows a number or a word may become part of it.
            if member.value.is_object() || member.value.as_list().is_some() {
                keep(&member.value, 1);
            }
        }
    }

    pub fn into_kept(self) -> KeptTrees {
        self.kept.into_inner()
    }
}
