//! The smallest parts of JSON: blanks, comments, texts, numbers and words.

use std::collections::HashSet;

use super::JsonKind;
use crate::text::{Code, Finding, Name, Span};

pub(super) struct Scanner<'a> {
    text: &'a str,
    file: u32,
    pub offset: usize,
    /// A town repeats a few keys and names very many times, so equal texts share their memory.
    names: HashSet<Name>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, file: u32) -> Self {
        Self { text, file, offset: 0, names: HashSet::new() }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn eat(&mut self, wanted: char) -> bool {
        let found = self.rest().starts_with(wanted);
        self.offset += if found { wanted.len_utf8() } else { 0 };
        found
    }

    pub fn span_from(&self, start: usize) -> Span {
        Span::new(self.file, start..self.offset)
    }

    /// A syntax error from `start` to here.
    pub fn error_from(&self, start: usize, message: impl Into<String>) -> Finding {
        Finding::new(Code::Syntax, self.span_from(start), message)
    }

    /// Passes white space and comments. Text pasted from a web page may hold no-break spaces.
    pub fn skip_blanks(&mut self) -> Result<(), Finding> {
        loop {
            let rest = self.rest().trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            self.offset = self.text.len() - rest.len();
            if rest.starts_with("//") {
                self.offset += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                self.offset += 2;
                let unclosed = || self.error_from(self.offset - 2, "this comment is never closed with `*/`");
                self.offset += comment.find("*/").ok_or_else(unclosed)? + 2;
            } else {
                return Ok(());
            }
        }
    }

    /// Says what stands here in place of what should.
    pub fn unexpected(&self, wanted: &str) -> Finding {
        let Some(next) = self.peek() else {
            return self.error_from(self.offset, format!("expected {wanted}, but the text ends here"));
        };
        let word = self.word();
        let found = if word.is_empty() { &self.rest()[..next.len_utf8()] } else { word };
        let help = match next {
            '“' | '”' | '„' | '‘' | '’' => {
                Some("write straight quotes (\") in place of curly ones".into())
            }
            '\'' => Some("write double quotes (\") in place of single ones".into()),
            '#' => Some("a comment starts with //".into()),
            '<' if self.rest().starts_with("<<<<<<<") => Some("finish merging this file".into()),
            _ if ["true", "false", "null"].contains(&&*word.to_lowercase()) && next.is_uppercase() => {
                Some(format!("write `{}` in lower case", word.to_lowercase()))
            }
            _ if next.is_alphabetic() => Some(format!("a text needs double quotes: \"{word}\"")),
            _ => None,
        };
        let shown: String = if next.is_control() { found.escape_debug().collect() } else { found.into() };
        let span = Span::new(self.file, self.offset..self.offset + found.len());
        Finding::new(Code::Syntax, span, format!("expected {wanted}, but found `{shown}`")).help(help)
    }

    fn word(&self) -> &'a str {
        let is_part = |c: &char| c.is_alphanumeric() || "_-+.".contains(*c);
        let length = self.rest().chars().take(60).take_while(is_part).map(char::len_utf8).sum();
        &self.rest()[..length]
    }

    /// Reads any value but a list or an object.
    pub fn scalar(&mut self) -> Result<JsonKind, Finding> {
        match self.peek() {
            Some('"') => return self.text().map(JsonKind::Text),
            Some('-' | '+' | '.' | '0'..='9') => return self.number().map(JsonKind::Number),
            _ => {}
        }
        let word = self.word();
        let kind = match word {
            "true" => JsonKind::Bool(true),
            "false" => JsonKind::Bool(false),
            "null" => JsonKind::Null,
            _ => return Err(self.unexpected("a value")),
        };
        self.offset += word.len();
        Ok(kind)
    }

    fn number(&mut self) -> Result<Name, Finding> {
        let (start, rest) = (self.offset, self.rest());
        let is_part = |c: char| c.is_ascii_alphanumeric() || "-+.:_".contains(c);
        let word = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
        self.offset += word.len();
        let unsigned = word.strip_prefix('-').unwrap_or(word);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
        let are_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        if ![whole, fraction, exponent.strip_prefix(['-', '+']).unwrap_or(exponent)]
            .into_iter()
            .all(are_digits)
        {
            let help = if word.contains(':') {
                format!("a time needs double quotes: \"{word}\"")
            } else {
                "write a number as 7, -3 or 0.5, and a text in double quotes".into()
            };
            return Err(self.error_from(start, format!("`{word}` is not a number")).help(help));
        }
        let zeros = whole.len() - whole.trim_start_matches('0').len().max(1);
        let sign = &word[..word.len() - unsigned.len()];
        Ok(if zeros == 0 { self.share(word) } else { self.share(&format!("{sign}{}", &unsigned[zeros..])) })
    }

    /// Reads a text, from its opening quote.
    pub fn text(&mut self) -> Result<Name, Finding> {
        let start = self.offset;
        self.offset += 1;
        let mut unescaped = String::new();
        loop {
            let rest = self.rest();
            let plain = &rest[..rest.find(['"', '\\', '\n', '\r']).unwrap_or(rest.len())];
            self.offset += plain.len();
            if self.eat('"') {
                let is_plain = unescaped.is_empty();
                return Ok(if is_plain { self.share(plain) } else { self.share(&(unescaped + plain)) });
            }
            if !self.eat('\\') {
                let help = if plain.contains(['“', '”']) {
                    "close it with a straight quote (\"), not a curly one"
                } else {
                    "close it with \" on the same line; a line break within a text is \\n"
                };
                return Err(self.error_from(start, "this text is never closed").help(help.to_owned()));
            }
            unescaped.push_str(plain);
            let backslash = self.offset - 1;
            unescaped.push(self.escape().ok_or_else(|| {
                let written = &self.text[backslash..self.offset];
                self.error_from(backslash, format!("`{}` is not an escape that JSON has", written.trim_end()))
                    .help("write \\\\ for a backslash; in a path, write /".to_owned())
            })?);
        }
    }

    fn escape(&mut self) -> Option<char> {
        let letter = self.peek()?;
        self.offset += letter.len_utf8();
        match letter {
            '"' | '\\' | '/' | '\'' => Some(letter),
            'b' => Some('\u{8}'),
            'f' => Some('\u{c}'),
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            'u' => {
                let first = self.code_unit()?;
                let is_pair = (0xd800..0xdc00).contains(&first) && self.eat('\\') && self.eat('u');
                let second = if is_pair { Some(self.code_unit()?) } else { None };
                char::decode_utf16([first].into_iter().chain(second)).next()?.ok()
            }
            _ => None,
        }
    }

    fn code_unit(&mut self) -> Option<u16> {
        let digits = self.rest().get(..4).filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
        self.offset += 4;
        u16::from_str_radix(digits, 16).ok()
    }

    fn share(&mut self, text: &str) -> Name {
        if let Some(name) = self.names.get(text) {
            return name.clone();
        }
        let name = Name::from(text);
        self.names.insert(name.clone());
        name
    }
}
