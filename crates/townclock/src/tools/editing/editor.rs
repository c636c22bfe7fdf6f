//! Makes the edits that a mod's `patch` can say: in place where the thing is written, or else as a patch of the chosen mod.

use super::destination::{Destination, set_by_mod};
use super::draft::Draft;
use super::text_writer::TextWriter;
use crate::Error;
use crate::author::{PatchEdit, Written};
use crate::text::{Json, Member, Span};

pub(super) struct Editor<'a> {
    pub into: Destination<'a>,
    writer: TextWriter<'a>,
    /// These go at the end of the mod's `patch`.
    patch: Vec<Json>,
    /// The targets of what has been changed.
    touched: Vec<String>,
}

/// Where a new item goes in its list.
#[derive(Clone, Copy)]
pub(super) enum Position<'a> {
    Before(&'a Written),
    After(&'a Written),
    First,
    Last,
}

impl<'a> Editor<'a> {
    pub fn new(into: Destination<'a>, draft: &Draft) -> Self {
        Self { into, writer: TextWriter::new(into.content, draft), patch: Vec::new(), touched: Vec::new() }
    }

    /// Sets keys of an object. `null` removes one.
    pub fn set(&mut self, object: &Written, values: &Json) -> Result<(), Error> {
        let obstacle = self.into.obstacle_in_place(&object.json);
        let mut patched = Json::empty_object();
        for member @ Member { key, value, .. } in values.members() {
            let old = object.json.members().iter().find(|old| old.key == *key);
            if old.map_or(value.is_null(), |old| old.value.canonical() == value.canonical()) {
                continue;
            }
            self.into.check_copy(value)?;
            self.touched.push(object.target.clone());
            let old_span = old.map(|old| old.key_span);
            if let Some(id) = old_span.and_then(|span| self.into.later_mod(span)) {
                return Err(Error::refused(set_by_mod(id)));
            }
            match (self.home_of_key(object, old_span, obstacle.is_none()), &obstacle) {
                (Some((home, is_patch)), _) => {
                    self.writer.set(home, key, (is_patch || !value.is_null()).then_some(value))?
                }
                (None, _) if self.into.mod_id.is_some() => patched.put(member.clone()),
                (None, _) => {
                    return Err(Error::refused(
                        self.into.where_to_edit(old_span.unwrap_or(object.json.span)),
                    ));
                }
            }
        }
        if !patched.members().is_empty() {
            self.add_patch_edit(&object.target, [("set", patched)]);
        }
        Ok(())
    }

    /// The object in whose text a key is to be set, and whether that is the `set` of a patch.
    fn home_of_key(&self, object: &Written, old: Option<Span>, is_in_place: bool) -> Option<(Span, bool)> {
        let into = self.into;
        if is_in_place && old.is_none_or(|key| object.json.span.holds(key)) {
            return Some((object.json.span, false));
        }
        if into.mod_id.is_none() {
            // The town may add places to a map.
            return into
                .ancestors(old?)
                .pop()
                .filter(|parent| parent.members().iter().any(|own| Some(own.key_span) == old))
                .map(|parent| (parent.span, false));
        }
        let is_same_target = |edit: &&PatchEdit| into.owns(edit.span) && edit.target == object.target;
        let earlier = into.written.patch_edits().iter().rfind(is_same_target)?.set?;
        // An edit to something within the value would apply after this one.
        let refines = |target: &str| target != object.target && is_within(target, &object.target);
        let is_refined =
            into.written.patch_edits().iter().any(|edit| edit.span > earlier && refines(&edit.target));
        (!is_refined && old.is_none_or(|key| earlier.holds(key) || !into.owns(key)))
            .then_some((earlier, true))
    }

    /// Sets keys of the object that `owner` has, or may have, under a key.
    pub fn set_within(&mut self, owner: &Written, key: &str, values: &Json) -> Result<(), Error> {
        match owner.child(key) {
            Some(object) => self.set(&object, values),
            None => self.set(owner, &Json::object([(key, values.clone())])),
        }
    }

    /// Adds items to the list that `owner` has, or may have, under a key.
    pub fn add(
        &mut self,
        owner: &Written,
        key: &str,
        items: Vec<Json>,
        position: Position,
    ) -> Result<(), Error> {
        items.iter().try_for_each(|item| self.into.check_copy(item))?;
        let list = owner.json.given(key);
        match (self.into.obstacle_in_place(list.unwrap_or(&owner.json)), list) {
            (None, None) => self.writer.set(owner.json.span, key, Some(&items.into())),
            (None, Some(list)) => {
                let mut own =
                    list.one_or_many().iter().map(|item| item.span).filter(|&span| list.span.holds(span));
                let before = match position {
                    Position::Before(next) => Some(next.json.span),
                    Position::After(last) => own.skip_while(|&span| span != last.json.span).nth(1),
                    Position::First => own.next(),
                    Position::Last => None,
                };
                items.iter().try_for_each(|item| self.writer.insert(list.span, item, before))
            }
            (Some(obstacle), _) if self.into.mod_id.is_none() => Err(Error::refused(obstacle)),
            _ => {
                let anchor = match position {
                    // The order of blocks does not matter, and their names change as they move.
                    _ if key != "schedules" => None,
                    Position::Before(next) => Some(("before", next.name().into())),
                    Position::After(last) => Some(("after", last.name().into())),
                    Position::First => None,
                    Position::Last => owner.items(key).pop().map(|last| ("after", last.name().into())),
                };
                let added = if let [only] = &items[..] { only.clone() } else { items.into() };
                self.add_patch_edit(
                    &format!("{}/{key}", owner.target),
                    anchor.into_iter().chain([("add", added)]),
                );
                Ok(())
            }
        }
    }

    /// Adds an item to a section, after the last that is in a list of the destination's.
    pub fn add_to_section(&mut self, section: &'static str, item: &Json) -> Result<(), Error> {
        let items = self.into.written.section(section);
        self.append(section, items.iter().map(|item| item.json.span), 0, std::slice::from_ref(item))
    }

    /// Removes an item of a list.
    pub fn remove(&mut self, item: &Written) -> Result<(), Error> {
        let obstacle = self.into.obstacle_in_place(&item.json);

        let edits = self.into.written.patch_edits().iter().filter(|edit| self.into.owns(edit.span));
        // The mod's other edits may need it to be there.
        let is_needed = edits
            .flat_map(|edit| edit.anchor.iter().chain([&edit.target]))
            .any(|target| is_within(target, &item.target));
        let mut ancestors =
            if obstacle.is_none() && !is_needed { self.into.ancestors(item.json.span) } else { Vec::new() };
        let mut gone = item.json.span;
        // What a mod's edit adds goes with that edit.
        if let Some(edit) = ancestors.pop_if(|parent| parent.get("add").is_some()) {
            gone = edit.span;
        }
        match (ancestors.pop().filter(|parent| parent.as_list().is_some()), self.into.mod_id) {
            (Some(list), _) => self.writer.remove(list.span, gone),
            (None, Some(_)) => {
                self.add_patch_edit(&item.target, [("remove", true.into())]);
                Ok(())
            }
            (None, None) => Err(Error::refused(obstacle.unwrap_or_else(|| {
                format!("this is the whole of {}; delete that file", self.into.content.sources.path(gone))
            }))),
        }
    }

    /// Has two items of the list under a key change places. `first` is the earlier.
    pub fn swap(&mut self, owner: &Written, key: &str, [first, second]: [&Written; 2]) -> Result<(), Error> {
        let (list, spans) =
            (owner.json.given(key).unwrap_or(&owner.json), [first.json.span, second.json.span]);
        match self.into.obstacle_in_place(list) {
            None if spans.iter().all(|&span| list.span.holds(span)) => self.writer.swap(list.span, spans),
            obstacle if self.into.mod_id.is_none() => {
                let moved = spans.into_iter().find(|&span| !list.span.holds(span)).unwrap_or(list.span);
                Err(Error::refused(obstacle.unwrap_or_else(|| self.into.where_to_edit(moved))))
            }
            _ => {
                self.add_patch_edit(
                    &format!("{}/{key}/{}", owner.target, second.name()),
                    [("remove", true.into())],
                );
                self.into.check_copy(&second.json)?;
                let given = second.json.members().iter().filter(|own| !own.value.is_null());
                let fields = [
                    ("before", first.name().into()),
                    ("add", Json::object(given.map(|own| (own.key.clone(), own.value.clone())))),
                ];
                self.add_patch_edit(&format!("{}/{key}", owner.target), fields);
                Ok(())
            }
        }
    }

    /// Writes an item's id into its text, if it has only been going by that.
    pub fn pin_id(&mut self, item: &Written) -> Result<(), Error> {
        let is_implied =
            item.json.members().iter().any(|own| &*own.key == "id" && own.key_span == item.json.span);
        match is_implied && self.into.obstacle_in_place(&item.json).is_none() {
            true => self.writer.set(item.json.span, "id", item.json.get("id")),
            false => Ok(()),
        }
    }

    pub fn add_patch_edit(&mut self, target: &str, fields: impl IntoIterator<Item = (&'static str, Json)>) {
        self.touched.push(target.into());
        self.patch.push(Json::object([("target", target.into())].into_iter().chain(fields)));
    }

    /// Takes an edit out of the mod's `patch`. `target` is where its target is written.
    pub fn remove_patch_edit(&mut self, target: Span) -> Result<(), Error> {
        match &self.into.ancestors(target)[..] {
            [.., list, edit] if list.as_list().is_some() => self.writer.remove(list.span, edit.span),
            _ => Ok(()),
        }
    }

    /// Returns the draft, and the targets of what has been changed.
    pub fn finish(mut self) -> Result<(Draft, Vec<String>), Error> {
        let patch = std::mem::take(&mut self.patch);
        if !patch.is_empty() {
            let written = self.into.written;
            self.append("patch", written.patch_edits().iter().map(|edit| edit.span), 1, &patch)?;
        }
        Ok((self.writer.finish()?, self.touched))
    }

    /// `others` are within the items that the list under `key` has in any file, `depth` levels down.
    fn append(
        &mut self,
        key: &str,
        others: impl DoubleEndedIterator<Item = Span>,
        depth: usize,
        items: &[Json],
    ) -> Result<(), Error> {
        let (into, mut last_file) = (self.into, 0);
        let mut lists = others
            .rev()
            .filter(|span| std::mem::replace(&mut last_file, span.file) != span.file)
            .filter_map(|span| {
                let mut ancestors = into.ancestors(span);
                ancestors.truncate(ancestors.len().checked_sub(depth)?);
                // It is a section, or a file that is a list, and not the `add` of an edit.
                (ancestors.len() <= 2).then(|| ancestors.pop())?.filter(|list| list.as_list().is_some())
            });
        let list = lists.next().or_else(|| into.root().given(key).cloned());
        match list {
            Some(list) if list.as_list().is_some() => {
                items.iter().try_for_each(|item| self.writer.insert(list.span, item, None))
            }
            only => self.writer.set(
                into.root().span,
                key,
                Some(&only.into_iter().chain(items.iter().cloned()).collect()),
            ),
        }
    }
}

/// Whether a target is another, or names something in that.
pub(super) fn is_within(target: &str, outer: &str) -> bool {
    target.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
