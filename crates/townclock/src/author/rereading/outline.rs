//! Tells whether trees are as they were, and have only moved with the text around them.

use crate::text::{Json, JsonKind, Revision, Span};

/// Trees, flattened.
#[derive(Default)]
pub(super) struct Outline {
    values: Vec<u8>,
    spans: Vec<Span>,
}

impl Outline {
    pub fn add_all<'j>(&mut self, trees: impl IntoIterator<Item = &'j Json>) {
        self.values.push(b'[');
        trees.into_iter().for_each(|json| self.add(json));
        self.values.push(b']');
    }

    pub fn add(&mut self, json: &Json) {
        self.add_span(json.span);
        match &json.kind {
            JsonKind::Null => self.values.push(b'n'),
            JsonKind::Bool(flag) => self.values.push(if *flag { b't' } else { b'f' }),
            JsonKind::Number(number) => {
                self.values.push(b'0');
                self.add_text(number);
            }
            JsonKind::Text(text) => self.add_text(text),
            JsonKind::List(items) => self.add_all(items),
            JsonKind::Object(members) => {
                self.values.push(b'{');
                members
                    .iter()
                    .for_each(|member| self.add_member(&member.key, member.key_span, &member.value));
                self.values.push(b'}');
            }
            JsonKind::Unparsed { .. } => self.add(&json.parsed()),
        }
    }

    pub fn add_member(&mut self, key: &str, key_span: Span, value: &Json) {
        self.add_text(key);
        self.add_span(key_span);
        self.add(value);
    }

    /// No text has the byte that ends it.
    pub fn add_text(&mut self, text: &str) {
        self.values.push(b'"');
        self.values.extend(text.as_bytes());
        self.values.push(0xff);
    }

    pub fn add_span(&mut self, span: Span) {
        self.spans.push(span);
    }

    /// If this holds, the revision moves every span of the old trees to its right place.
    pub fn is_revision_of(&self, old: &Self, revision: &Revision) -> bool {
        self.values == old.values
            && old.spans.iter().map(|&span| revision.moved(span)).eq(self.spans.iter().copied())
    }
}
