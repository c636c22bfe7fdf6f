//! What an editor's cursor is on.

use super::{Object, Outline, Position, Type};
use crate::text::{Json, JsonKind, Member, Span};

pub(crate) struct Cursor<'a> {
    pub focus: Focus<'a>,
    /// The field whose key or value it is in, as the schema declares it.
    pub field: Option<(&'a Member, &'static Type)>,
    /// The block or the meeting that it is in, unless it is on a field that has nothing to do with the walk there.
    pub block: Option<Span>,
}

pub(crate) enum Focus<'a> {
    /// It is on a member's key, or else between members.
    Key(Box<Object>, &'a Json, Option<&'a Member>),
    /// It is on a text, a number or a word, or else where one would go.
    Value(Position, Option<&'a Json>),
}

impl Outline {
    pub fn cursor(&self, offset: usize) -> Option<Cursor<'_>> {
        let text = &**self.source.text;
        let is_in = |comment: &std::ops::Range<usize>| {
            comment.start < offset
                && (offset < comment.end || offset == comment.end && !text[..offset].ends_with("*/"))
        };
        if self.comments.iter().any(is_in) {
            return None;
        }
        let touches =
            |span: Span| span.end > 0 && (span.start as usize..=span.end as usize).contains(&offset);
        let holds = |json: &Json| match json.kind {
            JsonKind::List(_) | JsonKind::Object(_) => {
                touches(json.span)
                    && !(offset == json.span.end as usize && text[..offset].ends_with(['}', ']']))
            }
            _ => touches(json.span),
        };
        let mut json = self.tree.one_or_many().iter().find(|json| json.is_object() && holds(json))?;
        let (mut position, mut earlier, mut field, mut block) = (self.position_of(json), &[][..], None, None);
        let focus = loop {
            if let Some(items) = json.as_list() {
                position = position.item()?;
                let Some(index) = items.iter().position(holds) else { break Focus::Value(position, None) };
                (json, earlier) = (&items[index], &items[..index]);
            } else if json.is_object() {
                let (object, members) = (position.object(json, earlier), json.members());
                // A value whose quote is still open may end right where the next key begins.
                let in_value = members.iter().find(|member| holds(&member.value));
                let on_key = members.iter().find(|member| in_value.is_none() && touches(member.key_span));
                let member = on_key.or(in_value);
                let is_block = ["blocks", "commands", "Blocks", "meetings"].contains(&position.field)
                    || position.field.is_empty() && position.of_type.resolved().name == "block";
                if is_block {
                    let is_of_walk = |key: &str| {
                        ["at", "from", "timing", "speed", "end_location", "LocationId"].contains(&key)
                    };
                    block = member.is_none_or(|member| is_of_walk(&member.key)).then_some(json.span);
                }
                let inner = member.and_then(|member| object.field(&member.key));
                field = member.zip(inner.as_ref().and_then(|inner| inner.declared));
                let Some(member) = member.filter(|_| on_key.is_none()) else {
                    let is_after_colon =
                        |one: &Member| (one.key_span.end..one.value.span.start).contains(&(offset as u32));
                    if on_key.is_none() && members.iter().any(is_after_colon) {
                        return None;
                    }
                    break Focus::Key(Box::new(object), json, on_key);
                };
                (json, earlier, position) = (&member.value, &[], inner?.value);
            } else {
                let is_missing = json.is_null() && !text[json.span.start as usize..].starts_with("null");
                break Focus::Value(position, Some(json).filter(|_| !is_missing));
            }
        };
        Some(Cursor { focus, field, block })
    }
}
