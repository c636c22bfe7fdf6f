//! Builds a [`Json`] tree from `jsonc-parser`'s tokens, by recursive descent.
//!
//! The crate's own `parse_to_ast` cannot do this job. It refuses `07`, it either stops at a missing comma
//! or passes it in silence, and its tree would have to be built in full and then copied.

use std::collections::BTreeSet;

use super::tokens::{Parsed, Tokens};
use super::{Json, JsonKind, Member};
use crate::Error;
use crate::text::{Code, Finding, Span};

/// How deep lists and objects may nest. Everything that walks a tree relies on it to bound its stack.
pub(crate) const MAX_NESTING: usize = 128;

impl Json {
    /// Reads one value, such as a line of a script. Its spans are in no file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut findings = Vec::new();
        let json = parse_file(text, 0, &mut findings);
        let Some(first) = findings.first() else { return Ok(json.unwrap_or_default()) };
        let before = text.get(..first.span.start as usize).unwrap_or_default();
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        let breaks = before.matches('\n').count();
        let line = if breaks == 0 { String::new() } else { format!("line {}, ", breaks + 1) };
        Err(Error::bad_value(format!("{line}column {column}: {}", first.sentence())))
    }

    /// Reads the value that starts at a span of a file which has been read before.
    #[cfg(all(feature = "fs", not(all(target_family = "wasm", target_os = "unknown"))))]
    pub fn parse_at(text: &str, span: Span) -> Self {
        parse_at(text, span)
    }

    /// As [`parse`](Self::parse), for a text that must be an object.
    pub fn parse_object(text: &str) -> Result<Self, Error> {
        let json = Self::parse(text)?;
        if json.is_object() {
            return Ok(json);
        }
        Err(Error::bad_value(format!("expected an object, not {}", json.describe())))
    }
}

/// Reads on past missing commas and repeated keys, and gives up at any other error.
pub(crate) fn parse_file(text: &str, file: u32, findings: &mut Vec<Finding>) -> Option<Json> {
    parse_file_with(text, file, &|npc| npc, &|_, _| None, findings)
}

/// It is given the start and the depth of a file's value, of each value right inside that, and of each item of `npcs`.
/// If it returns a value, that stands for the text of its span.
pub(crate) type Skip<'a> = &'a dyn Fn(usize, usize) -> Option<Json>;

/// As [`parse_file`], but each item of the file's `npcs` goes through `keep_npc` as soon as it is read.
pub(super) fn parse_file_with(
    text: &str,
    file: u32,
    keep_npc: &dyn Fn(Json) -> Json,
    skip: Skip,
    findings: &mut Vec<Finding>,
) -> Option<Json> {
    let parsed = Parser { tokens: Tokens::of_file(text, file), keep_npc, skip, findings }.document();
    parsed.map_err(|finding| findings.push(*finding)).ok()
}

/// Reads a value again. Its slips were reported the first time.
pub(super) fn parse_at(text: &str, span: Span) -> Json {
    let mut parser = Parser {
        tokens: Tokens::at(text, span),
        keep_npc: &|npc| npc,
        skip: &|_, _| None,
        findings: &mut Vec::new(),
    };
    parser.value(0).unwrap_or_default()
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    keep_npc: &'a dyn Fn(Json) -> Json,
    skip: Skip<'a>,
    findings: &'a mut Vec<Finding>,
}

impl Parser<'_> {
    fn document(&mut self) -> Parsed<Json> {
        let json = self.value_or_skipped(0)?;
        match self.tokens.peek() {
            None => Ok(json),
            Some(_) => Err(self.tokens.unexpected("nothing after the value").into()),
        }
    }

    fn value_or_skipped(&mut self, depth: usize) -> Parsed<Json> {
        let Some(json) = (self.skip)(self.tokens.start(), depth) else { return self.value(depth) };
        self.tokens.skip_to(json.span.end as usize);
        Ok(json)
    }

    fn value(&mut self, depth: usize) -> Parsed<Json> {
        let start = self.tokens.start();
        let kind = if self.tokens.eat(b'[') {
            let item = |parser: &mut Self| {
                if depth == 0 { parser.value_or_skipped(1) } else { parser.value(depth + 1) }
            };
            JsonKind::List(self.sequence(b']', depth, item)?)
        } else if self.tokens.eat(b'{') {
            let members = self.sequence(b'}', depth, |parser| parser.member(depth + 1))?;
            JsonKind::Object(self.without_repeats(members))
        } else {
            self.tokens.scalar()?
        };
        Ok(Json { kind, span: self.tokens.span_from(start) })
    }

    /// Reads from just after an opening bracket to just after `close`.
    fn sequence<T>(
        &mut self,
        close: u8,
        depth: usize,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let opening = self.tokens.span_from(self.tokens.previous_end - 1);
        if depth >= MAX_NESTING {
            let message = format!("lists and objects nest more than {MAX_NESTING} deep");
            return Err(Finding::new(Code::Limit, opening, message).into());
        }
        let (mut items, mut lacks_comma) = (Vec::new(), false);
        while !self.tokens.eat(close) {
            let Some(next) = self.tokens.peek() else {
                let message = format!("this bracket is never closed with `{}`", char::from(close));
                return Err(Finding::new(Code::Syntax, opening, message).into());
            };
            if lacks_comma {
                let starts_list_item = next.is_ascii_alphanumeric() || b"{[-".contains(&next);
                if next != b'"' && !(close == b']' && starts_list_item) {
                    return Err(self.tokens.unexpected(&format!("`,` or `{}`", char::from(close))).into());
                }
                let span = self.tokens.span_from(self.tokens.previous_end);
                self.findings.push(Finding::new(Code::Syntax, span, "a comma is missing here"));
            }
            items.push(item(self)?);
            lacks_comma = !self.tokens.eat(b',');
        }
        items.shrink_to_fit();
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Parsed<Member> {
        if self.tokens.peek() != Some(b'"') {
            return Err(self.tokens.unexpected("a key or `}`").into());
        }
        let start = self.tokens.start();
        let key = self.tokens.text()?;
        let key_span = self.tokens.span_from(start);
        if !self.tokens.eat(b':') {
            return Err(self.tokens.unexpected("`:` after the key").into());
        }
        let start = self.tokens.start();
        let value = if depth == 1 && &*key == "npcs" && self.tokens.eat(b'[') {
            let npcs =
                self.sequence(b']', depth, |parser| parser.value_or_skipped(depth + 1).map(parser.keep_npc))?;
            Json::from(npcs).at(self.tokens.span_from(start))
        } else if depth == 1 {
            self.value_or_skipped(depth)?
        } else {
            self.value(depth)?
        };
        Ok(Member { key, key_span, value })
    }

    fn without_repeats(&mut self, mut members: Vec<Member>) -> Vec<Member> {
        let is_first = |index: usize| members[..index].iter().all(|other| other.key != members[index].key);
        if members.len() <= 16 && (0..members.len()).all(is_first) {
            return members;
        }
        let mut seen = BTreeSet::new();
        members.retain(|Member { key, key_span, .. }| {
            let is_first = seen.insert(key.clone());
            if !is_first {
                let message = format!("`{key}` is given twice in this object");
                self.findings.push(Finding::new(Code::DuplicateId, *key_span, message).within(key));
            }
            is_first
        });
        members
    }
}

#[cfg(test)]
mod tests {
    use super::Json;

    #[test]
    fn json_as_people_write_it_comes_out_strict() {
        let text = "\u{feff}// a town\r\n{\"a\": [00, -07, 7.50, /* more */ 1e3,], \"b\": \"\\u00e9\\ud83d\\ude00\\n\",}";
        assert_eq!(Json::parse(text).unwrap().to_string(), r#"{"a":[0,-7,7.50,1e3],"b":"é😀\n"}"#);
    }

    #[test]
    fn leading_zeros_escaped_apostrophes_and_stray_byte_order_marks_are_read() {
        let text = "{\"a\": 07,\u{feff} \"b\": [00, -00.50, 007e01], \"c\": \"it\\'s\"}";
        assert_eq!(Json::parse(text).unwrap().to_string(), r#"{"a":7,"b":[0,-0.50,7e01],"c":"it's"}"#);
    }

    #[test]
    fn json5_is_refused() {
        for text in
            ["0x1F", "+1", ".5", "5.", "NaN", "-Infinity", "[1-2]", r#""\x41""#, "\"a\nb\"", "\"a\\\nb\""]
        {
            assert!(Json::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn slips_are_named_with_their_column() {
        for (text, wanted) in [
            (r#"{"a": 1 "b": 2}"#, "column 8: a comma is missing"),
            ("{“a”: 1}", "straight quotes"),
            ("{'a': 1}", "double quotes"),
            ("{a: 1}", "\"a\""),
            (r#"{"a": True}"#, "lower case"),
            (r#"{"é": 09:40}"#, "column 7: `09:40` is not a number; a time needs double quotes"),
            (r#"{"a": 1, "a": 2}"#, "given twice"),
            (r#"{"a": [1}"#, "expected `,` or `]`"),
            (r#"{"a": "maps\x"}"#, "`\\x` is not an escape"),
            ("[\n[1]", "column 1: this bracket is never closed"),
            ("[1]\n/*", "line 2, column 1: this comment"),
            ("\"\\ud83d\"", "not an escape"),
            ("", "the text ends"),
            (&"[".repeat(100_000), "nest more than 128 deep"),
        ] {
            let message = Json::parse(text).unwrap_err().to_string();
            assert!(message.contains(wanted), "{message}");
        }
    }
}
