//! Parses JSON that is being typed. It never fails, and for valid text it gives the tree that the strict parser does.

use std::ops::Range;

use crate::text::{Json, JsonKind, Member, Name, Span};

/// Whatever lies deeper is passed over.
const MOST_DEPTH: usize = 128;

/// Returns the tree, and where the comments are.
///
/// A word with no quotes is a text. A value that is missing after its colon is `null`, and spans the gap.
pub(crate) fn parse_tolerantly(text: &str) -> (Json, Vec<Range<usize>>) {
    let mut parser = Parser { text, at: 0, comments: Vec::new(), open: Vec::new() };
    (parser.value(), parser.comments)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    comments: Vec<Range<usize>>,
    /// The closing bracket of each list and object that has begun.
    open: Vec<u8>,
}

impl Parser<'_> {
    /// Passes spaces and comments, and returns the next token's first byte.
    fn peek(&mut self) -> Option<u8> {
        loop {
            let rest = self.text[self.at..].trim_start_matches(is_space);
            self.at = self.text.len() - rest.len();
            let length = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.find(['\n', '\r']),
                [b'/', b'*', ..] => rest[2..].find("*/").map(|end| end + 4),
                bytes => return bytes.first().copied(),
            };
            let end = self.at + length.unwrap_or(rest.len());
            self.comments.push(self.at..end);
            self.at = end;
        }
    }

    fn value(&mut self) -> Json {
        let before = self.at;
        let (next, start) = (self.peek(), self.at);
        let kind = match next {
            Some(b'{' | b'[') if self.open.len() == MOST_DEPTH => {
                self.at = self.text.len();
                JsonKind::Null
            }
            Some(b'{') => JsonKind::Object(self.entries(b'}', Self::member)),
            Some(b'[') => JsonKind::List(self.entries(b']', Self::item)),
            Some(b'"') if !self.is_at_key() => JsonKind::Text(self.quoted()),
            None | Some(b'"' | b',' | b':' | b'}' | b']') => {
                return Json::NULL.at(Span::new(0, before..start));
            }
            Some(_) => match self.word() {
                "null" => JsonKind::Null,
                word @ ("true" | "false") => JsonKind::Bool(word == "true"),
                word if word.starts_with(|first: char| first.is_ascii_digit() || first == '-') => {
                    JsonKind::Number(word.into())
                }
                word => JsonKind::Text(word.into()),
            },
        };
        Json { kind, span: Span::new(0, start..self.at) }
    }

    /// Reads a list or an object. `entry` gives `None` at what can only belong to the one around it.
    fn entries<T>(&mut self, closer: u8, entry: fn(&mut Self) -> Option<T>) -> Vec<T> {
        let mut entries = Vec::new();
        self.at += 1;
        self.open.push(closer);
        while let Some(next) = self.peek() {
            match next {
                b'}' | b']' if self.open.contains(&next) => {
                    self.at += usize::from(next == closer);
                    break;
                }
                b',' | b':' | b'}' | b']' => self.at += 1,
                _ => match entry(self) {
                    Some(one) => entries.push(one),
                    None => break,
                },
            }
        }
        self.open.pop();
        entries
    }

    fn item(&mut self) -> Option<Json> {
        (!self.is_at_key()).then(|| self.value())
    }

    fn member(&mut self) -> Option<Member> {
        let start = self.at;
        let key = match self.peek()? {
            b'{' if self.open.ends_with(b"]}") => return None,
            b'{' | b'[' => {
                return Some(Member { key: "".into(), key_span: Span::default(), value: self.value() });
            }
            b'"' => self.quoted(),
            _ => self.word().into(),
        };
        let key_span = Span::new(0, start..self.at);
        let has_colon = self.peek() == Some(b':');
        self.at += usize::from(has_colon);
        Some(Member { key, key_span, value: if has_colon { self.value() } else { Json::NULL } })
    }

    fn is_at_key(&self) -> bool {
        let rest = &self.text[self.at..];
        rest.starts_with('"') && rest[quoted_length(rest).0..].trim_start_matches(is_space).starts_with(':')
    }

    fn quoted(&mut self) -> Name {
        let rest = &self.text[self.at..];
        let (length, is_closed) = quoted_length(rest);
        self.at += length;
        let inner = &rest[1..length - usize::from(is_closed)];
        let unescaped = inner.contains('\\').then(|| Json::parse(&rest[..length]).ok()).flatten();
        unescaped.as_ref().and_then(Json::as_name).cloned().unwrap_or_else(|| inner.into())
    }

    fn word(&mut self) -> &str {
        let rest = &self.text[self.at..];
        let length =
            rest.find(|letter| is_space(letter) || ",:{}[]\"".contains(letter)).unwrap_or(rest.len());
        let word =
            rest[..length].split("//").next().unwrap_or_default().split("/*").next().unwrap_or_default();
        self.at += word.len();
        word
    }
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}

/// The length of the text that `rest` begins with, and whether it is closed. A quote that a letter follows opens the
/// next text, so this one then ends at its first comma or bracket.
fn quoted_length(rest: &str) -> (usize, bool) {
    let (bytes, mut end) = (rest.as_bytes(), 1);
    while let Some(&byte) = bytes.get(end).filter(|byte| !matches!(byte, b'"' | b'\n' | b'\r')) {
        end += 1 + usize::from(byte == b'\\' && matches!(bytes.get(end + 1), Some(b'"' | b'\\')));
    }
    let opens = |after: &str| after.starts_with(|next: char| next.is_alphanumeric() || "$@_".contains(next));
    match rest[end..].strip_prefix('"') {
        Some(after) if !opens(after) => (end + 1, true),
        _ => (rest[..end].split([',', '}', ']']).next().unwrap_or_default().trim_end().len(), false),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VALID: &str =
        "// é\n{\"a\": [1, true, null, {\"b\\u00e9\\\"\": \"c\\\\\"}], /* \" */ \"d\": \"e, f]\"/**/,}";

    #[test]
    fn valid_text_gives_the_strict_tree_with_its_spans() {
        assert_eq!(format!("{:?}", parse_tolerantly(VALID).0), format!("{:?}", Json::parse(VALID).unwrap()));
    }

    #[test]
    fn a_slip_spoils_only_its_own_value() {
        for (typed, meant) in [
            (r#"{"a": "to, "b": 1}"#, r#"{"a":"to","b":1}"#),
            (r#"[{"a": "to}, {"b": 1}]"#, r#"[{"a":"to"},{"b":1}]"#),
            (r#"{"a": "b": 1}"#, r#"{"a":null,"b":1}"#),
            (r#"{"ac "b": 1}"#, r#"{"ac":null,"b":1}"#),
            (r#"[{"a": 1, {"b": [2, "c": to"#, r#"[{"a":1},{"b":[2],"c":"to"}]"#),
        ] {
            assert_eq!(parse_tolerantly(typed).0.to_string(), meant);
        }
    }

    #[test]
    fn any_cut_of_a_text_and_any_depth_parse_within_it() {
        let cuts = || VALID.char_indices().map(|(at, _)| at);
        let texts = cuts().flat_map(|from| cuts().map(move |to| [&VALID[..from], &VALID[to..]].concat()));
        for text in texts.chain(["[{".repeat(9_999)]) {
            assert!(parse_tolerantly(&text).0.span.end as usize <= text.len());
        }
    }
}
