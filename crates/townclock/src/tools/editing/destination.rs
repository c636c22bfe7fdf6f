//! Where edits go, and what can be edited there.

use crate::author::WrittenTown;
use crate::text::{Json, JsonKind, Name, Span};
use crate::{Content, Error};

/// The town's own files, or one mod's.
#[derive(Clone, Copy)]
pub(super) struct Destination<'a> {
    pub content: &'a Content,
    pub written: &'a WrittenTown<'a>,
    pub mod_id: Option<&'a str>,
}

impl Destination<'_> {
    /// Why an object's or a list's own text cannot be edited, if it cannot.
    pub fn obstacle_in_place(&self, json: &Json) -> Option<String> {
        let (sources, span) = (&self.content.sources, json.span);
        if span.file == 0 {
            // An NPC whom only a sheet names is written nowhere but in her rows.
            return Some(self.where_to_edit(find_span(json, &|span| span.file > 0).unwrap_or(span)));
        } else if !self.owns(span) || sources.edited_in(span.file).is_some() {
            return Some(self.where_to_edit(span));
        }
        let is_a_mods_set = self.written.patch_edits().iter().any(|edit| edit.set == Some(span));
        let own = Json::parse_at(&sources.text(span.file), span);
        // A command or a block record is read into other keys than it is written with.
        let has_own_keys = own.members().iter().any(|member| json.get(&member.key).is_some());
        let is_as_written = match &own.kind {
            JsonKind::Object(members) => json.is_object() && (has_own_keys || members.is_empty()),
            JsonKind::List(_) => json.as_list().is_some(),
            _ => false,
        };
        (is_a_mods_set || !is_as_written).then(|| self.where_to_edit(span))
    }

    /// The same, but a mod can patch whatever it cannot edit in place.
    pub fn obstacle(&self, json: &Json) -> Option<String> {
        self.mod_id.is_none().then(|| self.obstacle_in_place(json)).flatten()
    }

    /// Says where to edit what cannot be edited here.
    pub fn where_to_edit(&self, span: Span) -> String {
        let sources = &self.content.sources;
        match (sources.edited_in(span.file), sources.mod_of(span)) {
            (Some(program), _) => format!("this comes from {}; edit it in {program}", self.place(span)),
            (_, Some(owner)) if Some(&**owner) != self.mod_id => set_by_mod(owner),
            _ => format!("this is not written in Townclock's own format; edit it at {}", self.place(span)),
        }
    }

    /// The town file, or the mod's `mod.json`.
    pub fn root(&self) -> Json {
        let sources = &self.content.sources;
        let file = (1..sources.next_number()).find(|&file| self.owns(Span::new(file, 0..0))).unwrap_or(1);
        Json::parse_at(&sources.text(file), Span::new(file, 0..0))
    }

    pub fn owns(&self, span: Span) -> bool {
        self.content.sources.mod_of(span).map(|id| &**id) == self.mod_id
    }

    /// The lists and objects that hold a value, outermost first.
    pub fn ancestors(&self, span: Span) -> Vec<Json> {
        let sources = &self.content.sources;
        if span.file == 0 || !self.owns(span) || sources.edited_in(span.file).is_some() {
            return Vec::new();
        }
        let (mut node, mut found) =
            (Json::parse_at(&sources.text(span.file), Span::new(span.file, 0..0)), Vec::new());
        while node.span != span {
            let children =
                node.as_list().unwrap_or_default().iter().chain(node.members().iter().map(|one| &one.value));
            let child = children.into_iter().find(|child| child.span.holds(span)).cloned();
            // A key is in its object, and in none of the values.
            found.push(std::mem::replace(&mut node, child.unwrap_or_else(|| Json::NULL.at(span))));
        }
        found
    }

    fn place(&self, span: Span) -> String {
        let (file, line, _) = self.content.sources.locator().position(span);
        format!("{file}:{line}")
    }

    /// Refuses a copy of what a later mod has given, which would then stay when that mod is gone.
    pub fn check_copy(&self, json: &Json) -> Result<(), Error> {
        let foreign = find_span(json, &|span| self.later_mod(span).is_some());
        foreign.map_or(Ok(()), |span| Err(Error::refused(self.where_to_edit(span))))
    }

    /// The mod that a span is in, if that applies after the destination.
    pub fn later_mod(&self, span: Span) -> Option<&Name> {
        let turn = |id: Option<&str>| self.content.mods().position(|own| Some(own) == id);
        self.content.sources.mod_of(span).filter(|id| turn(Some(id)) > turn(self.mod_id))
    }
}

pub(super) fn set_by_mod(id: &str) -> String {
    format!("the mod `{id}` decides this; have edits go to that mod")
}

/// The first span within a value that passes a test.
fn find_span(json: &Json, test: &impl Fn(Span) -> bool) -> Option<Span> {
    let mut children =
        json.as_list().unwrap_or_default().iter().chain(json.members().iter().map(|member| &member.value));
    Some(json.span).filter(|&span| test(span)).or_else(|| children.find_map(|child| find_span(child, test)))
}
