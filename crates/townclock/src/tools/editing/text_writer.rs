//! Changes JSON values where they are written, and touches as little text as it can.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::document::Document;
use super::draft::Draft;
use super::splices::{Container, Splice, comments_in, indentation};
use super::style::{Style, rank};
use crate::text::{Json, JsonKind, Span};
use crate::{Content, Error};

/// Values are named by their spans in the content, however much has been changed before them.
pub(super) struct TextWriter<'a> {
    content: &'a Content,
    draft: Draft,
    files: BTreeMap<u32, OpenFile>,
}

struct OpenFile {
    path: String,
    number: u32,
    document: Document,
    /// For each splice in turn: where the old text ended, and by how much the file grew.
    shifts: Vec<(usize, isize)>,
}

impl<'a> TextWriter<'a> {
    /// `content` must have been read with `draft`.
    pub fn new(content: &'a Content, draft: &Draft) -> Self {
        Self { content, draft: draft.clone(), files: BTreeMap::new() }
    }

    /// Gives a key of an object a value, or with `None` removes it.
    pub fn set(&mut self, object: Span, key: &str, value: Option<&Json>) -> Result<(), Error> {
        let file = self.file(object)?;
        file.set(file.start_of(object), key, value)
    }

    /// Adds an item to a list, before the one at `before` or else at the end.
    pub fn insert(&mut self, list: Span, item: &Json, before: Option<Span>) -> Result<(), Error> {
        let file = self.file(list)?;
        let list = file.value_at(file.start_of(list));
        file.insert(
            &list,
            before.and_then(|span| file.index_in(&list, span)).unwrap_or(list.one_or_many().len()),
            item,
        )
    }

    pub fn remove(&mut self, list: Span, item: Span) -> Result<(), Error> {
        self.change_items(list, [item], |list, [index]| list.remove(index))
    }

    pub fn swap(&mut self, list: Span, items: [Span; 2]) -> Result<(), Error> {
        self.change_items(list, items, |list, [first, second]| list.swap(first, second))
    }

    /// Returns the draft with all these changes.
    pub fn finish(mut self) -> Result<Draft, Error> {
        self.files.into_values().try_for_each(|file| self.draft.put(&file.path, file.document))?;
        Ok(self.draft)
    }

    fn change_items<const N: usize>(
        &mut self,
        list: Span,
        items: [Span; N],
        change: impl Fn(&Container, [usize; N]) -> Vec<Splice>,
    ) -> Result<(), Error> {
        let file = self.file(list)?;
        let list = file.value_at(file.start_of(list));
        let indexes = items.map(|span| file.index_in(&list, span));
        if indexes.contains(&None) {
            return Err(Error::refused(format!("that is not written in one list of {}", file.path)));
        }
        let splices =
            change(&Container::new(file.document.text(), &list), indexes.map(Option::unwrap_or_default));
        file.splice(splices)
    }

    fn file(&mut self, Span { file: number, .. }: Span) -> Result<&mut OpenFile, Error> {
        Ok(match self.files.entry(number) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(free) => free.insert(OpenFile {
                path: self.content.sources.path(Span::new(number, 0..0)).into(),
                number,
                document: self.draft.document(self.content, number)?,
                shifts: Vec::new(),
            }),
        })
    }
}

impl OpenFile {
    /// Where a value of the content starts now.
    fn start_of(&self, span: Span) -> usize {
        let shift = |start: usize, &(end, growth): &(usize, isize)| {
            if start >= end { start.saturating_add_signed(growth) } else { start }
        };
        self.shifts.iter().fold(span.start as usize, shift)
    }

    fn value_at(&self, start: usize) -> Json {
        Json::parse_at(self.document.text(), Span::new(self.number, start..start))
    }

    fn index_in(&self, list: &Json, item: Span) -> Option<usize> {
        let start = Some(self.start_of(item)).filter(|_| item.file == self.number)?;
        list.as_list()?.iter().position(|own| own.span.start as usize == start)
    }

    fn text(&self) -> Arc<str> {
        self.document.text().clone()
    }

    fn set(&mut self, object_start: usize, key: &str, value: Option<&Json>) -> Result<(), Error> {
        let (object, text) = (self.value_at(object_start), self.text());
        let (members, container) = (object.members(), Container::new(&text, &object));
        match (members.iter().position(|member| &*member.key == key), value) {
            (Some(index), Some(value)) => self.replace(&members[index].value, value),
            (Some(index), None) => self.splice_around_comments(container.remove(index)),
            (None, Some(value)) => {
                let index = members
                    .iter()
                    .rposition(|other| rank(&other.key) <= rank(key))
                    .map_or(0, |last| last + 1);
                let line_break = container.line_break(false, Style(&text).unit());
                let indent = indent_of_entry(line_break.as_deref(), &text, object_start);
                let entry = format!("{}: {}", Json::from(key), Style(&text).write(value, None, indent));
                self.splice(container.insert(index, &entry, line_break.as_deref()))
            }
            (None, None) => Ok(()),
        }
    }

    fn insert(&mut self, list: &Json, index: usize, item: &Json) -> Result<(), Error> {
        let (text, items) = (self.text(), list.as_list().unwrap_or_default());
        let container = Container::new(&text, list);
        let line_break = container.line_break(item.is_object(), Style(&text).unit());
        let indent = indent_of_entry(line_break.as_deref(), &text, list.span.start as usize);
        let entry = Style(&text).write(item, items.get(index.saturating_sub(1)), indent);
        self.splice(container.insert(index, &entry, line_break.as_deref()))
    }

    /// What the two have in common keeps its text, and so its comments.
    fn replace(&mut self, old: &Json, new: &Json) -> Result<(), Error> {
        let start = old.span.start as usize;
        match (&old.kind, &new.kind) {
            _ if old.canonical() == new.canonical() => Ok(()),
            (JsonKind::Object(olds), JsonKind::Object(news)) => {
                news.iter().try_for_each(|member| self.set(start, &member.key, Some(&member.value)))?;
                olds.iter()
                    .filter(|old| new.get(&old.key).is_none())
                    .try_for_each(|old| self.set(start, &old.key, None))
            }
            (JsonKind::List(olds), JsonKind::List(news)) => self.replace_items(start, olds, news),
            _ => {
                let text = self.text();
                self.splice_around_comments(vec![(
                    old.span.bytes(),
                    Style(&text).write(new, None, indentation(&text, start)),
                )])
            }
        }
    }

    /// It works from the end, so that the spans of `olds` stay right.
    fn replace_items(&mut self, list_start: usize, olds: &[Json], news: &[Json]) -> Result<(), Error> {
        let pairs = olds.iter().rev().zip(news.iter().rev());
        let tail = pairs.take_while(|(old, new)| old.canonical() == new.canonical()).count();
        let (olds, news) = (&olds[..olds.len() - tail], &news[..news.len() - tail]);
        for index in (news.len()..olds.len()).rev() {
            self.splice_around_comments(
                Container::new(&self.text(), &self.value_at(list_start)).remove(index),
            )?;
        }
        for (index, item) in news.iter().enumerate().skip(olds.len()) {
            self.insert(&self.value_at(list_start), index, item)?;
        }
        olds.iter().zip(news).rev().try_for_each(|(old, new)| self.replace(old, new))
    }

    /// A value that takes another form, as a condition may, leaves its comments where it was.
    fn splice_around_comments(&mut self, mut splices: Vec<Splice>) -> Result<(), Error> {
        for (old, new) in &mut splices {
            new.insert_str(0, &comments_in(&self.document.text()[old.clone()]));
        }
        self.splice(splices)
    }

    fn splice(&mut self, splices: Vec<Splice>) -> Result<(), Error> {
        for splice in splices.into_iter().rev() {
            let (end, length) = (splice.0.end, self.document.text().len());
            let edited = self.document.with_splices(&[splice]);
            self.document = edited.map_err(|why| Error::refused(format!("{}: {why}", self.path)))?;
            self.shifts.push((end, self.document.text().len() as isize - length as isize));
        }
        Ok(())
    }
}

/// The indentation of the line on which a new entry of the container at `start` will begin.
fn indent_of_entry<'t>(line_break: Option<&'t str>, text: &'t str, start: usize) -> &'t str {
    line_break.map_or_else(|| indentation(text, start), |own| own.trim_start_matches(['\r', '\n']))
}
